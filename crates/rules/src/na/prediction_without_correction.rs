use uelint_model::{
    Condition, Function, Kind, Link, Machines, Node, Property, ReplicatedWrite, Role, Rpc,
    is_macro_name,
};

use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "NA-19",
    name: "prediction-without-correction",
    level: Level::Info,
    summary: "A client predicts a replicated value, and the server can refuse without saying so.",
    problem: "A client writes a replicated property and asks the server to do the same. The server does so only if a test passes, \
              and otherwise sends nothing back.",
    silence: "Replication sends changes. A refusal changes nothing on the server, so nothing arrives to undo the guess, and \
              without latency the two sides seldom disagree.",
    symptom: "The player sees a state that the server refused, such as sprinting or an equipped item, until the value next changes.",
    guardrail: "Decide what the player sees after a wrong guess. Usually a Client RPC on refusal restores the server's value.",
    bad: "void ARunner::Sprint()\n{\n\tbSprinting = true;\n\tServerSprint();\n}\n\nvoid ARunner::ServerSprint_Implementation()\n{\n\tif (Stamina > 0)\n\t{\n\t\tbSprinting = true;\n\t}\n}",
    good: "void ARunner::ServerSprint_Implementation()\n{\n\tif (Stamina > 0)\n\t{\n\t\tbSprinting = true;\n\t}\n\telse\n\t{\n\t\tClientSetSprinting(bSprinting);\n\t}\n}",
    limits: "Predicted values that are not replicated properties, and corrections made by a timeout or in Blueprints.",
    fix: None,
};

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    cx.senders().filter(|it| it.rpc().is_none()).filter_map(finding).collect()
}

fn on_owner(node: Node<'_>) -> bool {
    node.runs_on().possible.intersects(Machines::OWNER)
        || node.runs_on().possible.is_empty() && !node.is_guarded()
}

fn finding(function: Function<'_>) -> Option<Finding> {
    let mut requests =
        function.calls().filter(|call| call.rpc() == Some(Rpc::Server) && on_owner(*call));
    let (request, guess, refusal) = requests.find_map(|request| {
        let rpc = request.callee()?;
        let mut guesses = guesses(function, request).into_iter();
        guesses.find_map(|(site, property)| {
            let refusal = silent_refusal(rpc, property).filter(|&it| !is_foreseen(it, site))?;
            Some((request, (site, property), refusal))
        })
    })?;
    let (site, property) = guess;
    let message = format!(
        "`{}` predicts `{}` and asks `{}`, which can refuse and send nothing back, so the client keeps its wrong value. Tell the owner when the server refuses.",
        function.name(),
        property.name(),
        request.name()
    );
    let finding = Finding::new(&RULE, site.location(), function.qualified_name(), message);
    Some(finding.related(refusal.location(), "the server can refuse here"))
}

/// The replicated properties that a client writes on the same path as `request`, each with its site.
fn guesses<'a>(function: Function<'a>, request: Node<'a>) -> Vec<(Node<'a>, Property<'a>)> {
    let leads_to =
        |first: Node<'a>, second: Node<'a>| first.following().iter().any(|it| it.contains(second));
    let direct = function.replicated_writes().map(|it| (it.mention, it));
    let helpers = function.calls().filter(|call| call.rpc().is_none() && call.is_on_self());
    let indirect = helpers.flat_map(|call| {
        call.callee().into_iter().flat_map(Function::replicated_writes).map(move |it| (call, it))
    });
    let is_guess = |(site, found): &(Node<'a>, ReplicatedWrite<'a>)| {
        !site.is_guarded()
            && !found.mention.is_guarded()
            && !is_reset_locally(*found)
            && !is_only_a_pulse(*found)
            && (*site == found.mention || !is_incidental(*found))
            && (leads_to(*site, request) || leads_to(request, *site))
    };
    direct.chain(indirect).filter(is_guess).map(|(site, found)| (site, found.property)).collect()
}

/// Whether a helper sets a constant in one of its branches, as a state machine does, whatever it was called for.
fn is_incidental(guess: ReplicatedWrite<'_>) -> bool {
    guess.write.value().is_some_and(Node::is_literal)
        && guess.write.as_increment().is_none()
        && guess.write.node.ancestors().any(|it| matches!(it.kind(), Kind::If | Kind::Switch))
}

/// A counter that is stepped only to set off its OnRep has no right value.
fn is_only_a_pulse(guess: ReplicatedWrite<'_>) -> bool {
    let property = guess.property;
    let is_wiring = |user: Node<'_>| user.kind() == Kind::Call && is_macro_name(user.name());
    let is_step = |user: Node<'_>| {
        user.as_write().is_some_and(|it| it.property() == Some(property))
            && user.parent().is_some_and(|it| it.kind() == Kind::Statement)
    };
    guess.write.as_increment().is_some()
        && property.rep_notify().is_some()
        && !property.is_blueprint_visible()
        && property.uses().filter_map(Node::parent).all(|user| is_wiring(user) || is_step(user))
}

/// Whether the client later puts a passing state back itself, as when its own animation ends.
fn is_reset_locally(guess: ReplicatedWrite<'_>) -> bool {
    let is_enumerator = guess.write.value().is_some_and(|it| !it.qualifier().is_empty());
    let is_timed = |it: Function<'_>| it.callers().any(|caller| caller.link == Link::Timer);
    let is_callback = |it: Function<'_>| {
        is_enumerator && it.is_blueprint_callable() && !it.asks_server()
            || is_timed(it)
            || it.callers().any(|caller| is_timed(caller.function) && on_owner(caller.site))
    };
    let mut others = guess.property.writes().into_iter().map(|write| write.node);
    others.any(|other| {
        other != guess.write.node && on_owner(other) && other.function().is_some_and(is_callback)
    })
}

/// Whether the client has made the same test before its `guess`, on settings that both sides share.
fn is_foreseen(test: Node<'_>, guess: Node<'_>) -> bool {
    let is_shared = |input: Node<'_>| {
        input.callee().is_none()
            && input.property().is_none_or(|it| it.has_specifier("EditDefaultsOnly"))
    };
    guess.conditions().iter().any(|own| own.test.origin().reads_as(test.origin()))
        && test.influences().into_iter().all(is_shared)
}

/// A test that can keep the RPC from writing `property`, when nothing answers the client.
fn silent_refusal<'a>(rpc: Function<'a>, property: Property<'a>) -> Option<Node<'a>> {
    let reached = rpc.with_callees(2);
    let answers = |call: Node<'a>| matches!(call.rpc(), Some(Rpc::Client | Rpc::Multicast));
    if reached.iter().flat_map(|it| it.calls()).any(answers) {
        return None;
    }
    let writes =
        reached.iter().flat_map(|it| it.replicated_writes()).filter(|it| it.property == property);
    let refusal = |found: ReplicatedWrite<'a>| {
        let writer = found.mention.function();
        let entries = rpc.calls().filter(|call| call.callee() == writer);
        let mut tests = entries.chain([found.mention]).flat_map(Node::conditions);
        tests.find(|&it| can_refuse(it, property)).map(|it| it.test)
    };
    // A write on every path, or one for each outcome, leaves the server's answer in the property.
    let refusals: Vec<_> = writes.map(refusal).collect::<Option<_>>()?;
    let has_other_outcome = |test: &Node<'a>| {
        let other = test.statement().and_then(|choice| choice.child(Role::Else));
        let helpers = other.into_iter().flat_map(Node::calls).filter_map(Node::callee);
        let mut writes =
            other.into_iter().flat_map(Node::writes).chain(helpers.flat_map(Function::writes));
        writes.any(|write| write.property() == Some(property))
    };
    refusals.first().copied().filter(|_| !refusals.iter().any(has_other_outcome))
}

/// Whether a test is about game state that the two sides can disagree on.
fn can_refuse<'a>(Condition { test, .. }: Condition<'a>, property: Property<'a>) -> bool {
    let test = test.origin().as_condition(true).test;
    if test.kind() == Kind::Binary && matches!(test.name(), "&&" | "||") {
        return test.children().any(|side| can_refuse(side.as_condition(true), property));
    }
    let inputs = test.influences();
    let can_vary =
        |helper: Function<'a>| helper.is_virtual() || !helper.is_sound() || helper.can_refuse();
    let is_state = |input: &Node<'a>| {
        input.property().is_some_and(|it| it.class().is_some())
            || input.callee().is_some_and(can_vary)
    };
    !test.is_net_test()
        && !test.is_existence_test()
        && !test.is_call_to(&["IsValidIndex"])
        && !asks_if_changed(test)
        && !inputs.iter().any(|input| input.property() == Some(property))
        && inputs.iter().any(is_state)
}

/// `if (Pace == NewPace) return; Pace = NewPace;` stops only what would change nothing.
fn asks_if_changed(test: Node<'_>) -> bool {
    let is_compared = |side: Node<'_>| test.children().any(|it| it.reads_as(side));
    let later = test.root().writes().filter(|it| it.node.name() == "=" && test.precedes(it.node));
    let mut passed = later.filter(|it| it.value().is_some_and(Node::names_parameter));
    matches!(test.name(), "==" | "!=") && passed.any(|it| it.node.children().all(is_compared))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check;

    fn runner(client: &str, server: &str) -> String {
        format!(
            "
//- Runner.h
UCLASS() class ARunner : public APawn {{
    UPROPERTY(Replicated) bool bSprinting;
    float Stamina;
    UPROPERTY(EditDefaultsOnly) bool bAthlete;
    UAnimMontage* Dash;
    bool MaySprint() const {{ return true; }}
    void SetSprinting(bool bNow) {{ bSprinting = bNow; }}
    UFUNCTION(Server, Reliable) void ServerSprint();
    UFUNCTION(Client, Reliable) void ClientWalk();
    void Sprint() {{
{client}
    }}
}};
//- Runner.cpp
void ARunner::ServerSprint_Implementation() {{ {server} }}"
        )
    }

    const PREDICTS: &str = "bSprinting = true; ServerSprint();";
    const REFUSES: &str = "if (Stamina <= 0) return; bSprinting = true;";

    #[test]
    fn server_refuses_in_silence() {
        check(&RULE, &runner(&format!("{PREDICTS}\n// ^ info `bSprinting`"), REFUSES));
    }

    #[test]
    fn quiet_when_the_server_answers_or_cannot_refuse() {
        for server in [
            "if (Stamina > 0) bSprinting = true; else ClientWalk();",
            "if (Stamina > 0) bSprinting = true; else bSprinting = false;",
            "if (Dash && !bSprinting) bSprinting = true;",
            "if (MaySprint()) bSprinting = true;",
            "if (Stamina > 0) SetSprinting(true); else SetSprinting(false);",
        ] {
            check(&RULE, &runner(PREDICTS, server));
        }
    }

    #[test]
    fn quiet_when_the_client_only_asks() {
        check(
            &RULE,
            &runner("if (HasAuthority()) bSprinting = true; else ServerSprint();", REFUSES),
        );
        check(
            &RULE,
            &runner("if (!HasAuthority()) { ServerSprint(); return; } bSprinting = true;", REFUSES),
        );
    }

    #[test]
    fn quiet_for_a_state_that_the_client_ends_itself() {
        let predicts = "Gait = EGait::Dash; ServerSprint();";
        let ending = "UPROPERTY(Replicated) EGait Gait; UFUNCTION(BlueprintCallable) void Land() { Gait = EGait::Walk; }";
        let code = runner(predicts, "if (Stamina > 0) Gait = EGait::Dash;");
        check(&RULE, &code.replace("float Stamina;", &format!("float Stamina; {ending}")));
    }

    #[test]
    fn a_helper_predicts_only_what_it_always_sets() {
        let with = |helper: &str, expected: &str| {
            let code = runner(&format!("Settle(); ServerSprint();{expected}"), REFUSES);
            code.replace("float Stamina;", &format!("float Stamina; void Settle() {{ {helper} }}"))
        };
        check(&RULE, &with("bSprinting = true;", "\n// ^ info `Settle`"));
        check(&RULE, &with("if (Stamina < 1) bSprinting = false;", ""));
    }

    #[test]
    fn quiet_when_a_timers_helper_puts_it_back() {
        let members = "void Rest() { Walk(); } void Walk() { bSprinting = false; } float Stamina;";
        let client = format!("{PREDICTS} Timers().SetTimer(Handle, this, &ARunner::Rest, 2);");
        check(&RULE, &runner(&client, REFUSES).replace("float Stamina;", members));
    }

    #[test]
    fn quiet_for_a_counter_that_only_sets_off_its_on_rep() {
        let code = |on_rep: &str, expected: &str| {
            let members = format!(
                "UPROPERTY(ReplicatedUsing = OnRep_Dashes) int32 Dashes; void OnRep_Dashes() {{ {on_rep} }} float Stamina;"
            );
            runner(&format!("++Dashes; ServerSprint();{expected}"), "if (Stamina > 0) ++Dashes;")
                .replace("float Stamina;", &members)
        };
        check(&RULE, &code("Puff();", ""));
        check(&RULE, &code("Show(Dashes);", "\n// ^ info `Dashes`"));
    }

    #[test]
    fn quiet_when_the_client_makes_the_same_test_of_a_setting() {
        for (test, expected) in [("bAthlete", ""), ("Stamina > 0", "// ^ info `bSprinting`")] {
            let client = format!("if ({test}) {{ {PREDICTS} }}\n{expected}");
            check(&RULE, &runner(&client, &format!("if ({test}) bSprinting = true;")));
        }
    }

    #[test]
    fn quiet_when_the_server_only_passes_over_what_it_has_already() {
        let asking = |test: &str, mark: &str| {
            let server = format!("if ({test}) return; Stamina = Sent; bSprinting = true;");
            runner(&format!("{PREDICTS}{mark}"), &server)
                .replace("void ServerSprint()", "void ServerSprint(float Sent = 0)")
                .replace("_Implementation()", "_Implementation(float Sent)")
        };
        check(&RULE, &asking("Sent == Stamina", ""));
        check(&RULE, &asking("Sent > Stamina", "\n// ^ info `bSprinting`"));
    }

    #[test]
    fn a_write_for_the_server_or_a_recording_is_no_guess() {
        let client = "if (ShouldRecordMontageReplication()) bSprinting = true; ServerSprint();";
        let code = runner(client, "if (Stamina > 0) bSprinting = true;");
        check(&RULE, &code.replace("APawn", "UAbilitySystemComponent"));
    }
}
