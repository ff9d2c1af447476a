use uelint_model::{Condition, Function, Kind, Link, Machines, Node, Role, Rpc, has_word};

use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "NA-17",
    name: "readiness-needs-controller",
    level: Level::Warning,
    summary: "Initialisation that runs on every machine waits for a controller.",
    problem: "A pawn's initialisation is held back, or retried, until the pawn has a controller, with no test of role or locality. \
              Only the server and the owning client ever have that controller.",
    silence: "The host and your own pawn initialise. Waiting is not an error, so the other pawns wait without a word.",
    symptom: "On a client, other players' pawns never finish setting up: no cosmetics, no abilities, or a retry that runs for ever.",
    guardrail: "Require the controller only with authority or local control, and say what other clients do instead.",
    bad: "void AScout::FinishSetup()\n{\n\tif (!GetController())\n\t{\n\t\tGetWorldTimerManager().SetTimerForNextTick(this, &AScout::FinishSetup);\n\t\treturn;\n\t}\n\tApplySkin();\n}",
    good: "void AScout::FinishSetup()\n{\n\tif (GetLocalRole() != ROLE_SimulatedProxy && !GetController())\n\t{\n\t\tGetWorldTimerManager().SetTimerForNextTick(this, &AScout::FinishSetup);\n\t\treturn;\n\t}\n\tApplySkin();\n}",
    limits: "Waits in Blueprints, and whether other clients need what the initialisation does. Set-up of input and of the local \
             player's interface is left alone, as is work that only the server or the controller can do.",
    fix: None,
};

const INITIALISING: &[&str] = &["Init", "Initialize", "Initialise", "Setup"];
/// Set-up that only the local player needs.
const LOCAL_SET_UP: &[&str] = &["Input", "Mapping", "HUD", "Viewport", "Camera", "Cursor", "Local"];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let in_pawns = cx.functions().filter(|it| {
        it.is_in("APawn") || it.is_in("UActorComponent") && !it.is_in("UControllerComponent")
    });
    in_pawns.filter(|_| cx.project.is_networked()).filter_map(finding).collect()
}

fn finding(function: Function<'_>) -> Option<Finding> {
    let mut tests = function.nodes().filter_map(|node| Some((node, required_controller(node)?)));
    let (_, controller) =
        tests.find(|&(node, controller)| waits(function, node) && !asks_role(controller))?;
    let evidence = function.evidence_avoiding(Machines::OTHERS, |caller| {
        caller.function.name() == "OnRep_Controller" || asks_role(caller.site)
    });
    if !decides_init_state(function)
        && (evidence.is_none()
            || function.name() == "OnRep_Controller"
            || is_local_set_up(function))
    {
        return None;
    }
    let message = format!(
        "`{}` waits for a controller on every machine, but other players' pawns never get one on a client, so they never finish initialising there. Require it only with authority or local control.",
        function.name()
    );
    let finding = Finding::new(&RULE, controller.location(), function.qualified_name(), message);
    Some(evidence.iter().fold(finding, Finding::because))
}

/// `CanChangeInitState`, or a helper whose result only that returns, with no test of role on the way.
fn decides_init_state(function: Function<'_>) -> bool {
    const GATE: &str = "CanChangeInitState";
    let returns_it = |call: Node<'_>| {
        call.root().name() == GATE
            && call.parent().is_some_and(|it| it.kind() == Kind::Return)
            && !asks_role(call)
    };
    let mut calls =
        function.callers().map(|it| it.site).filter(|it| !it.is_super_call()).peekable();
    function.name() == GATE
        || calls.peek().is_some() && calls.all(returns_it) && !is_local_set_up(function)
}

/// The controller without which an `if` takes its waiting branch, or a `return` gives false.
fn required_controller(node: Node<'_>) -> Option<Node<'_>> {
    let required = match node.kind() {
        Kind::If => {
            let test = node.child(Role::Condition)?;
            [false, true].into_iter().flat_map(|holds| test.implied_conditions(holds)).collect()
        }
        Kind::Return => node.value()?.implied_conditions(true),
        _ => return None,
    };
    required.into_iter().find(|it| it.holds && is_controller(it.test)).map(|it| it.test)
}

fn is_controller(node: Node<'_>) -> bool {
    let node = node.origin();
    match (node.kind(), node.name()) {
        (Kind::Variable, _) => node.initializer().is_some_and(is_controller),
        (Kind::Call, "IsValid" | "Cast" | "Get") => {
            node.argument(0).or(node.object()).is_some_and(is_controller)
        }
        (Kind::Call, "GetController") => true,
        (Kind::Name | Kind::Member, "Controller") => {
            node.local().is_none() && node.property().is_none()
        }
        _ => false,
    }
}

/// Whether lacking the controller at `node` holds initialisation back.
fn waits<'a>(function: Function<'a>, node: Node<'a>) -> bool {
    let name = function.name();
    let is_gate = decides_init_state(function)
        || has_word(name, &["Ready", "Try", "Can"]) && has_word(name, INITIALISING);
    let Some(test) = node.child(Role::Condition) else { return is_gate };
    let lacks_in_then =
        test.implied_conditions(false).iter().any(|it| it.holds && is_controller(it.test));
    let (lacking, having) =
        if lacks_in_then { (Role::Then, Role::Else) } else { (Role::Else, Role::Then) };
    let path = |arm: Role, other: Role| {
        let is_only_way_on = node.child(other).is_some_and(Node::always_exits);
        let after = node.following().into_iter().filter(move |_| is_only_way_on);
        node.child(arm).into_iter().flat_map(Node::statements).chain(after)
    };
    let refuses = |exit: Node<'a>| {
        exit.kind() == Kind::Return && exit.value().is_none_or(|it| it.as_bool() == Some(false))
    };
    let waiting = || path(lacking, having);
    let mut timers =
        waiting().flat_map(Node::calls).filter(|call| call.name().starts_with("SetTimer"));
    let retries = timers.any(|timer| timer.descendants().any(|it| it.callee() == Some(function)));
    let stops_polling = |statement: Node<'a>| statement.calls().any(|it| it.name() == "ClearTimer");
    let polls = function.callers().any(|caller| caller.link == Link::Timer)
        && has_word(name, INITIALISING)
        && path(having, lacking).any(stops_polling)
        && !waiting().any(stops_polling);
    let is_for_the_controlled = || {
        let mut work = path(having, lacking).flat_map(Node::descendants).filter(is_work).peekable();
        work.peek().is_some() && work.all(|it| asks_role(it) || needs_control(it))
    };
    (retries || polls || is_gate && waiting().any(refuses)) && !is_for_the_controlled()
}

/// Whether the statement works on the controller, or does something else that only its machines can.
fn needs_control(statement: Node<'_>) -> bool {
    let Some(work) = statement.value() else { return false };
    let subject = work.child(Role::Left).or(work.object());
    work.rpc() == Some(Rpc::Server)
        || work.name() == "RefreshAbilityActorInfo"
        || work.child(Role::Right).is_some_and(is_controller)
        || subject.into_iter().flat_map(Node::influences).any(is_controller)
}

fn is_work(node: &Node<'_>) -> bool {
    node.kind() == Kind::Statement && !node.is_logging()
        || node.kind() == Kind::Return && node.value().is_some()
}

/// Whether a test of role or locality stands before or beside `node`.
fn asks_role(node: Node<'_>) -> bool {
    let own = node.ancestors().take_while(|it| !it.kind().is_statement()).last();
    let known = node.conditions().into_iter().filter(|it| !lets_other_players_in(it));
    let tests = known.map(|it| it.test).chain(own);
    let is_about_role = |it: Node<'_>| {
        has_word(it.name(), &["Role", "Authority", "Locally", "Simulated", "Proxy", "NM"])
            || it.callee().is_some() && it.is_net_test() && !it.is_existence_test()
    };
    tests.flat_map(Node::influences).any(is_about_role)
}

/// `HasAuthority() || IsPlayerControlled()`: the second reads the player state, which every client has.
fn lets_other_players_in(known: &Condition<'_>) -> bool {
    known.holds
        && known.test.name() == "||"
        && known.test.implied_conditions(false).iter().any(|it| {
            !it.holds && it.test.is_call_to(&["IsPlayerControlled"]) && it.test.callee().is_none()
        })
}

fn is_local_set_up(function: Function<'_>) -> bool {
    let mut calls = function.with_callees(1).into_iter().flat_map(Function::calls);
    has_word(function.name(), LOCAL_SET_UP)
        || calls.any(|call| has_word(call.name(), LOCAL_SET_UP) || call.name() == "CreateWidget")
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check;

    fn scout(test: &str, expected: &str, work: &str) -> String {
        format!(
            "
//- Scout.h
UCLASS() class AScout : public APawn {{
    UPROPERTY(Replicated) int32 Skin;
    void BeginPlay() override {{ Finish(); }}
    void Finish() {{
        {test} {{ GetWorldTimerManager().SetTimerForNextTick(this, &AScout::Finish); return; }}
        {expected}
        {work}
    }}
}};"
        )
    }

    #[test]
    fn retry_until_there_is_a_controller() {
        let expected = "// ^ warning `GetController`";
        check(
            &RULE,
            &scout("if (!GetPlayerState() || GetController() == nullptr)", expected, "Paint();"),
        );
    }

    #[test]
    fn quiet_with_a_role_test_or_for_input() {
        check(&RULE, &scout("if (HasAuthority() && !GetController())", "", "Paint();"));
        check(
            &RULE,
            &scout("if (!IsLocallyControlled()) return; if (!Controller)", "", "Paint();"),
        );
        check(&RULE, &scout("if (!GetController())", "", "Keys->AddMappingContext(Map, 0);"));
    }

    #[test]
    fn retry_after_the_success_branch_or_by_a_looping_timer() {
        let pawn = |start: &str, body: &str| {
            format!(
                "
//- Scout.h
UCLASS() class AScout : public APawn {{
    UPROPERTY(Replicated) int32 Skin;
    void BeginPlay() override {{ {start} }}
    void InitSkin() {{ {body} }}
    // ^ warning `GetController`
}};"
            )
        };
        let timer = "Timers.SetTimer(Handle, this, &AScout::InitSkin, 0.1f, true);";
        let retry = format!("if (GetController()) {{ Paint(); return; }} {timer}");
        check(&RULE, &pawn("InitSkin();", &retry));
        check(&RULE, &pawn(timer, "if (!GetController()) return; Timers.ClearTimer(Handle);"));
    }

    fn component(body: &str) -> String {
        format!(
            "
//- Kit.h
UCLASS() class UKit : public UPawnComponent {{
    UPROPERTY(Replicated) int32 Skin;
    bool CanChangeInitState(FGameplayTag From, FGameplayTag To) const override {{
{body}
    }}
}};"
        )
    }

    #[test]
    fn init_state_gate() {
        check(
            &RULE,
            &component(
                "return Skin > 0 && GetController<AController>();\n// ^ warning `GetController`",
            ),
        );
        let by_local = "const bool bMine = Pawn->IsLocallyControlled() || Pawn->HasAuthority();
            if (bMine) { if (!GetController<AController>()) return false; } return true;";
        check(&RULE, &component(by_local));
    }

    #[test]
    fn quiet_where_only_a_controlled_pawn_has_work_left() {
        for work in [
            "if (HasAuthority()) { Skin = 1; }",
            "Abilities->RefreshAbilityActorInfo();",
            "GetController()->SetControlRotation(Facing);",
        ] {
            check(&RULE, &scout("if (!GetController())", "", work));
        }
    }

    #[test]
    fn a_value_read_through_the_controller_is_still_needed_by_others() {
        let work =
            "auto* State = GetController()->PlayerState; Mesh->SetMaterial(0, State->Paint);";
        check(&RULE, &scout("if (!GetController())", "// ^ warning `GetController`", work));
    }

    #[test]
    fn a_helper_of_the_init_state_gate() {
        let with = |call: &str, test: &str, expected: &str| {
            format!(
                "//- Boot.h
UCLASS() class UBoot : public UPawnComponent {{
    UPROPERTY(Replicated) int32 Skin;
    bool CanChangeInitState(FGameplayTag Next) const override {{ {call} return true; }}
    bool HasData() const {{
        if ({test}) {{ if (!GetController<AController>()) return false; }}
        {expected}
        return true;
    }}
}};"
            )
        };
        let (call, warning) =
            ("if (Next == Data) return HasData();", "// ^ warning `GetController`");
        let players = "Pawn->HasAuthority() || Pawn->IsPlayerControlled()";
        check(&RULE, &with(call, "bWaits", warning));
        check(&RULE, &with(call, "bWaits", "").replace("HasData", "HasInput"));
        check(&RULE, &with(call, "bWaits", "").replace("UPawnComponent", "UControllerComponent"));
        check(&RULE, &with(call, players, warning));
        let child = "\nclass UKit : public UBoot { bool HasData() const override { return Super::HasData(); } };";
        check(&RULE, &(with(call, players, warning) + child));
        check(&RULE, &with(call, "Pawn->HasAuthority() || Pawn->IsLocallyControlled()", ""));
        check(&RULE, &with(call, "Pawn->HasAuthority() && Pawn->IsPlayerControlled()", ""));
        check(&RULE, &with("if (HasAuthority()) return HasData();", players, ""));
        check(&RULE, &with("if (HasData()) Greet();", players, ""));
    }
}
