use uelint_model::{
    Condition, Evidence, Function, Kind, Link, Machines, Node, Property, ReplicatedWrite, Rpc,
    has_word,
};

use super::offline::is_in_host_panel;
use crate::na::unguarded_replicated_write::judges;
use crate::prose::list;
use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "RP-03",
    name: "server-action-on-client",
    level: Level::Warning,
    summary: "Code that only clients run does something that only the server can do.",
    problem: "An input handler, a widget, a Client RPC or an OnRep calls a multicast or Client RPC, grants an ability, applies \
              damage or writes replicated state, and nothing on the way asks the server. A Client RPC may store what it is sent, or reset a predicted value. An RPC that already runs where it would have \
              been sent, such as a Client RPC on the caller's own player, is shown only when the rule is selected.",
    silence: "On a client, each of these runs locally or returns at once. On a listen host the same code is on the server, and works.",
    symptom: "The feature works for the host. A client sees it alone, or not at all.",
    guardrail: "Send a Server RPC, and act there.",
    bad: "void AHero::OnWavePressed()\n{\n\tMulticastWave();\n}",
    good: "void AHero::OnWavePressed()\n{\n\tServerWave();\n}\n\nvoid AHero::ServerWave_Implementation()\n{\n\tMulticastWave();\n}",
    limits: "A Server RPC sent from a Blueprint, and a widget that only the host is ever shown.",
    fix: None,
};

const GRANTS: [&str; 3] = ["GiveAbility", "GiveAbilityAndActivateOnce", "K2_GiveAbility"];
const DAMAGE: [&str; 5] = [
    "ApplyDamage",
    "ApplyPointDamage",
    "ApplyRadialDamage",
    "ApplyRadialDamageWithFalloff",
    "TakeDamage",
];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    // Gameplay in a cue is GC-01's.
    let may_offend = |function: &Function<'_>| {
        cx.project.is_networked()
            && function.runs_on().reaches_client()
            && !function.is_in_cue_notify()
    };
    let findings = |function| calls(function).chain(writes(function));
    cx.functions().filter(may_offend).flat_map(findings).collect()
}

/// How a client gets to `node`, if no server does and nothing on the way asks one.
fn lone_client_path(node: Node<'_>) -> Option<Evidence<'_>> {
    let (function, reach) = (node.function()?, node.runs_on());
    let is_input_handler = || function.callers().any(|caller| caller.link == Link::Input);
    let is_client_code = reach.is_client_only()
        || reach.reaches_client() && !reach.is_on_both_sides() && is_input_handler();
    if !is_client_code || node.ships() == Some(false) {
        return None;
    }
    function.unasking_path(reach.known).filter(|path| !is_in_host_panel(path.origin()))
}

fn calls(function: Function<'_>) -> impl Iterator<Item = Finding> {
    function.calls().filter_map(move |call| {
        let consequence = consequence(call)?;
        let path = lone_client_path(call)?;
        // What the server told this client, it may pass to another of its own Client RPCs.
        let stays_home = call.rpc() == Some(Rpc::Client) && is_on_own_player(call);
        if stays_home && path.origin().is_replay() {
            return None;
        }
        let message = format!(
            "`{}` calls `{}` on a client ({}), where {consequence}. Send a Server RPC, and call it there.",
            function.name(),
            call.name(),
            path.reason()
        );
        let finding = Finding::new(&RULE, call.location(), function.qualified_name(), message);
        // Code that every client runs gives each of them the multicast's effect.
        let is_run_by_all = call.rpc() == Some(Rpc::Multicast) && call.runs_on().known.intersects(Machines::OTHERS);
        Some(finding.level(if stays_home || is_run_by_all { Level::Off } else { Level::Warning }).because(&path))
    })
}

/// A Client RPC on the caller's own player runs just where the server would have sent it.
fn is_on_own_player(call: Node<'_>) -> bool {
    let is_own = |receiver: Node<'_>| {
        let source = receiver.uncast();
        source.is_on_self() && source.kind() != Kind::Index
            || has_word(source.name(), &["Owning", "Owner", "Local", "First"])
    };
    // A client has no player controller but its own.
    let mut holders = std::iter::successors(call.object(), |it| it.uncast().object());
    call.is_behind_machine_test()
        || call.object().is_none_or(is_own)
        || holders.any(|it| it.is_a("APlayerController"))
}

fn consequence(call: Node<'_>) -> Option<&'static str> {
    let is_engine =
        || call.callee().is_none_or(Function::overrides_external) && !call.is_super_call();
    match call.rpc() {
        Some(Rpc::Multicast) => Some("a multicast reaches no other machine"),
        Some(Rpc::Client) => Some("a Client RPC reaches no other machine"),
        _ if call.is_call_to(&GRANTS) && is_engine() => Some("no ability can be granted"),
        _ if call.is_call_to(&DAMAGE) && is_engine() => {
            Some("the server never hears of the damage")
        }
        _ => None,
    }
}

fn writes(function: Function<'_>) -> Option<Finding> {
    let is_for_another_rule =
        || judges(function) || function.has_specifier("BlueprintAuthorityOnly");
    let is_lifecycle = function.is_outside_replication();
    if function.runs_on().is_on_both_sides()
        || is_lifecycle
        || is_for_another_rule()
        || is_predicted_by_engine(function)
    {
        return None;
    }
    let stray = |found: ReplicatedWrite<'_>| {
        let path = lone_client_path(found.write.node)?;
        let rewinds = path.starts_at_on_rep_of(found.property);
        let is_meant = path.origin().is_teardown()
            || path.starts_at_input()
                && (found.property.is_sent_to_server() || only_steers_input(found.property))
            || path.origin().is_replay() && mirrors_the_server(found, path.origin());
        (!rewinds && !is_meant).then_some(())
    };
    let writes: Vec<_> =
        function.unguarded_writes().filter(|&found| stray(found).is_some()).collect();
    let first = writes.first()?;
    let path = lone_client_path(first.write.node)?;
    let outcome = match path.origin().is_replay() {
        true => {
            "it overwrites the server's value, which is not sent again. Write it on the server, or use a plain member"
        }
        false => {
            "the server and the other players never see the change. Send a Server RPC, and write it there"
        }
    };
    let message = format!(
        "`{}` writes replicated {} on a client ({}), so {outcome}.",
        function.name(),
        list(writes.iter().map(|found| found.property.name())),
        path.reason()
    );
    let finding = Finding::new(&RULE, first.mention.location(), function.qualified_name(), message);
    let note = format!("`{}` is replicated", first.property.name());
    Some(finding.related(first.property.location(), note).because(&path))
}

/// Whether only input code reads the property, so that no other machine has a use for it.
fn only_steers_input(property: Property<'_>) -> bool {
    let written: Vec<_> = property.writes().iter().map(|write| write.place).collect();
    let is_read = |mention: &Node<'_>| {
        !written.iter().any(|place| place.contains(*mention))
            && mention.function().is_some_and(|it| it.name() != "GetLifetimeReplicatedProps")
    };
    let is_input = |read: Node<'_>| {
        let path = read.function().and_then(Function::client_path);
        read.runs_on().known == Machines::LOCAL && path.is_some_and(|it| it.starts_at_input())
    };
    let mut reads = property.uses().filter(is_read).peekable();
    property.rep_notify().is_none()
        && !property.is_blueprint_visible()
        && reads.peek().is_some()
        && reads.all(is_input)
}

/// Whether the client stores what a Client RPC brought, takes back a prediction there, or repeats a write that the server makes too.
fn mirrors_the_server(found: ReplicatedWrite<'_>, origin: Function<'_>) -> bool {
    let own = found.write.node;
    let mut values = found.write.value().into_iter().flat_map(|value| value.origin().descendants());
    let is_verdict = |it: Condition<'_>| {
        let sent = found.write.value().and_then(Node::as_bool);
        it.test.names_parameter() && sent == Some(it.holds)
    };
    let is_passed_in =
        values.any(Node::names_parameter) || own.conditions().into_iter().any(is_verdict);
    let is_repeated = |other: Node<'_>| !other.runs_on().is_client_only() && other.reads_as(own);
    origin.rpc().is_some()
        && (is_passed_in || found.write.replaces_value() && found.property.is_predicted())
        || found.property.writes().iter().any(|other| is_repeated(other.node))
}

/// The engine predicts and corrects these itself.
fn is_predicted_by_engine(function: Function<'_>) -> bool {
    function.is_in("UGameplayAbility") || function.is_in("UCharacterMovementComponent")
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check;

    const HERO: &str = "
//- Hero.h
UCLASS() class AHero : public ACharacter {
public:
    void SetupPlayerInputComponent(UInputComponent* Input) override { Input->BindAction(\"Wave\", IE_Pressed, this, &AHero::OnWave); }
    void Cheer();
    UFUNCTION(Server, Reliable) void ServerWave();
    UFUNCTION(NetMulticast, Unreliable) void MulticastWave();
    UFUNCTION() void OnRep_Mood(int32 Old);
    UFUNCTION(Client, Reliable) void ClientGreet(int32 Value);
    void PreDestroyFromReplication() override;
    UPROPERTY(ReplicatedUsing = OnRep_Mood) int32 Mood;
    UPROPERTY(Replicated) bool bHappy;
private:
    void OnWave();
};
//- Hero.cpp
";

    #[test]
    fn input_handler_acts_as_if_it_were_the_server() {
        for (action, token) in [
            ("MulticastWave();", "MulticastWave"),
            ("Abilities->GiveAbility(Spec);", "GiveAbility"),
            ("UGameplayStatics::ApplyDamage(Target, 5.f, nullptr, this, nullptr);", "ApplyDamage"),
            ("Mood = 1;", "Mood"),
        ] {
            check(
                &RULE,
                &format!("{HERO}void AHero::OnWave() {{ {action} }}\n// ^ warning `{token}`"),
            );
        }
    }

    #[test]
    fn quiet_for_prediction_and_for_the_host() {
        for code in [
            "void AHero::OnWave() { Mood = 1; ServerWave(); }",
            "void AHero::OnWave() { Cheer(); ServerWave(); } void AHero::Cheer() { MulticastWave(); }",
            "void AHero::OnWave() { if (HasAuthority()) { MulticastWave(); } }",
        ] {
            check(&RULE, &format!("{HERO}{code}"));
        }
    }

    #[test]
    fn quiet_for_an_on_rep_that_rewinds_or_that_the_server_calls() {
        check(&RULE, &format!("{HERO}void AHero::OnRep_Mood(int32 Old) {{ Mood = Old; }}"));
        let code = "void AHero::OnRep_Mood(int32 Old) { MulticastWave(); }
void AHero::ServerWave_Implementation() { OnRep_Mood(0); }";
        check(&RULE, &format!("{HERO}{code}"));
    }

    #[test]
    fn an_on_rep_overwrites_another_property() {
        let code = "void AHero::OnRep_Mood(int32 Old) { bHappy = Mood > 0; }";
        let findings = check(&RULE, &format!("{HERO}{code}\n// ^ warning `bHappy`"));
        assert!(findings[0].message.contains("overwrites the server's value"));
        let server = "void AHero::ServerWave_Implementation() { bHappy = Mood > 0; }";
        check(&RULE, &format!("{HERO}{code} {server}"));
    }

    #[test]
    fn quiet_when_a_client_follows_the_server_or_tears_down() {
        for code in [
            "void AHero::ClientGreet_Implementation(int32 Value) { Mood = Value; }",
            "void AHero::ClientGreet_Implementation(int32 Value) { if (Value) Smile(); else bHappy = false; }",
            "void AHero::OnRep_Mood(int32 Old) { ClientGreet(Mood); }",
            "void AHero::PreDestroyFromReplication() { Mood = 0; }",
        ] {
            check(&RULE, &format!("{HERO}{code}"));
        }
    }

    #[test]
    fn a_button_is_the_hosts_if_its_widget_tests_the_role() {
        let panel = |set_up: &str| {
            format!(
                "{HERO}UCLASS() class UPanel : public UUserWidget {{ AHero* Hero; void Build() {{ {set_up} }}
void OnClick() {{ Hero->MulticastWave(); }} }};"
            )
        };
        check(&RULE, &(panel("Button->SetIsEnabled(true);") + "\n// ^ warning `MulticastWave`"));
        check(&RULE, &panel("Button->SetIsEnabled(Hero->HasAuthority());"));
        check(&RULE, &panel("if (!Hero->HasAuthority()) Button->SetVisibility(Hidden);"));
    }

    #[test]
    fn a_public_setter_is_left_to_the_guard_rule() {
        check(
            &RULE,
            &format!(
                "{HERO}void AHero::OnWave() {{ Cheer(); }} void AHero::Cheer() {{ Mood = 1; }}"
            ),
        );
    }

    #[test]
    fn a_client_rpc_is_a_fault_only_on_another_player() {
        let wave = |body: &str| format!("{HERO}void AHero::OnWave() {{ {body} }}\n");
        check(&RULE, &format!("{}// ^ off `ClientGreet`", wave("ClientGreet(1);")));
        let others = wave("for (AHero* Other : Nearby()) Other->ClientGreet(1);");
        check(&RULE, &format!("{others}// ^ warning `ClientGreet`"));
    }

    #[test]
    fn a_multicast_that_every_client_calls_for_itself_is_only_audited() {
        let code = "void AHero::OnRep_Mood(int32 Old) { MulticastWave(); }";
        check(&RULE, &format!("{HERO}{code}\n// ^ off `MulticastWave`"));
    }

    #[test]
    fn quiet_for_input_that_another_function_sends() {
        let hero = HERO
            .replace("ServerWave();", "ServerWave(int32 Value); void Tick(float Delta) override;");
        let code = |sent: &str| {
            format!(
                "{hero}void AHero::Tick(float Delta) {{ ServerWave({sent}); }}\nvoid AHero::OnWave() {{ Mood = 1; }}"
            )
        };
        check(&RULE, &code("Mood"));
        check(&RULE, &(code("1") + "\n// ^ warning `Mood`"));
    }

    #[test]
    fn quiet_past_a_test_that_lets_in_the_server_and_only_some_clients() {
        let code = |test: &str| {
            format!(
                "{HERO}void AHero::OnRep_Mood(int32 Old) {{ if ({test}) Cheer(); }}\nvoid AHero::Cheer() {{ Target->TakeDamage(1); }}"
            )
        };
        check(&RULE, &code("HasAuthority() || bPredicts && IsLocallyControlled()"));
        check(&RULE, &(code("IsLocallyControlled()") + "\n// ^ warning `TakeDamage`"));
    }

    #[test]
    fn quiet_for_a_flag_that_only_input_reads() {
        let code = |reader: &str, mark: &str| {
            format!("{HERO}void AHero::OnWave() {{ bHappy = true; Cheer(); }}{mark}\n{reader}")
        };
        let steers = "void AHero::Cheer() { AddMovementInput(Forward, bHappy ? 2 : 1); }";
        check(&RULE, &code(steers, ""));
        let server = "void AHero::ServerWave_Implementation() { Reward(bHappy); }";
        let warning = "\n// ^ warning `bHappy`";
        check(&RULE, &code(&format!("{steers}\n{server}"), warning));
        check(
            &RULE,
            &code(steers, warning).replace("(Replicated)", "(Replicated, BlueprintReadOnly)"),
        );
    }

    #[test]
    fn quiet_for_a_flag_that_travels_in_saved_moves() {
        let moves = "void UHeroMoves::UpdateFromCompressedFlags(uint8 Flags) { AHero* Hero = Owner(); Hero->bHappy = Flags & 1; }";
        check(&RULE, &format!("{HERO}void AHero::OnWave() {{ bHappy = true; }}\n{moves}"));
    }

    #[test]
    fn a_client_rpc_reached_through_a_player_controller_stays_with_its_player() {
        let code = "UCLASS() class UBag : public UActorComponent { public: UFUNCTION(Client, Reliable) void ClientSort(); };
UCLASS() class APilot : public APlayerController { public: UBag* Bag; };
UCLASS() class AChest : public AActor { public: UBag* Bag; };
UCLASS() class UBagPanel : public UUserWidget {
    void Sort(APilot* Pilot) { Pilot->Bag->ClientSort(); }
    // ^ off `ClientSort`
    void Loot(AChest* Chest) { Chest->Bag->ClientSort(); }
    // ^ warning `ClientSort`
};";
        check(&RULE, &format!("{HERO}{code}"));
    }

    #[test]
    fn an_input_handler_that_is_bound_by_hand() {
        check(
            &RULE,
            "//- Mime.h
UCLASS() class AMime : public APawn {
    UFUNCTION(NetMulticast, Reliable) void MulticastPose(int32 Slot);
    void SetupPlayerInputComponent(UInputComponent* Keys) override {
        FInputActionHandlerSignature Handler;
        Handler.BindUFunction(this, TEXT(\"Pose\"), 2);
    }
    UFUNCTION() void Pose(int32 Slot) { MulticastPose(Slot); }
    // ^ warning `MulticastPose`
};",
        );
    }

    #[test]
    fn a_client_rpc_may_take_back_a_prediction() {
        let undo = "void AHero::ClientGreet_Implementation(int32 Value) { bHappy = false; }\n";
        let predict = "void AHero::OnWave() { bHappy = true; ServerWave(); }";
        check(&RULE, &format!("{HERO}{undo}{predict}"));
        check(&RULE, &format!("{HERO}{undo}// ^ warning `bHappy`"));
    }
}
