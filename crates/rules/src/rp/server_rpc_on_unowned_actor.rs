use uelint_model::{Class, File, Function, Machines, Node, Rpc, read_alike};

use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "RP-05",
    name: "server-rpc-on-unowned-actor",
    level: Level::Warning,
    summary: "A client calls a Server RPC on an actor that it does not own.",
    problem: "A Server RPC travels on the connection of the actor's owner. The game state has none, which is a warning. A pawn found \
              by a trace, or an actor that no C++ gives an owner or asks for one, probably has none or another player's, which is info.",
    silence: "The client drops the call, with at most a line in its own log. On a listen host the call never needs to travel.",
    symptom: "A door, pickup or vote works for the host and does nothing for anyone else.",
    guardrail: "Put the RPC on the player's controller or pawn, and pass the target as an argument.",
    bad: "void AHero::OnUsePressed()\n{\n\tFocusedDoor->ServerOpen();\n}",
    good: "void AHero::OnUsePressed()\n{\n\tServerUse(FocusedDoor);\n}",
    limits: "Owners set in Blueprints or by the game that uses a plugin, and the actor that a component sits on.",
    fix: None,
};

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let may_run_on_client = |function: &Function<'_>| !function.runs_on().is_server_only();
    let calls = cx.senders().filter(may_run_on_client).flat_map(Function::calls);
    calls.filter(|call| call.rpc() == Some(Rpc::Server)).filter_map(finding).collect()
}

/// Whether a client depends on the call. Where the server runs the same line, its own call does the work.
fn is_left_to_a_client(call: Node<'_>) -> bool {
    let reach = call.runs_on();
    reach.reaches_client() && !reach.is_on_both_sides()
        || call.shuts_out_authority() && reach.possible.intersects(Machines::CLIENTS)
}

fn tests_ownership(call: Node<'_>) -> bool {
    const TESTS: [&str; 5] =
        ["HasLocalNetOwner", "HasNetOwner", "IsOwnedBy", "GetOwner", "GetNetConnection"];
    let conditions = call.conditions();
    let mut asked = conditions.iter().flat_map(|condition| condition.test.calls());
    asked.any(|test| test.is_call_to(&TESTS) && read_alike(test.object(), call.object()))
}

fn is_from_trace(call: Node<'_>) -> bool {
    call.object().map(Node::uncast).is_some_and(|actor| {
        actor.is_call_to(&["GetActor"]) && actor.object().is_some_and(|hit| hit.is_a("FHitResult"))
    })
}

/// The game that uses a plugin spawns its actors, and chooses their owners.
fn is_left_to_users(class: Class<'_>) -> bool {
    let is_library =
        |file: File<'_>| file.is_in_plugin() && file.folders().all(|it| it != "GameFeatures");
    class.file().is_some_and(is_library) && !class.is_spawned_ownerless()
}

fn finding(call: Node<'_>) -> Option<Finding> {
    let (function, class) = (call.function()?, call.receiver_class()?);
    if !is_left_to_a_client(call) || tests_ownership(call) {
        return None;
    }
    let is_game_state = class.is_any(&["AGameStateBase", "UGameStateComponent"]);
    let why = if is_game_state {
        "No client owns the game state".to_owned()
    } else if is_from_trace(call) && class.is_a("APawn") {
        "A pawn found by a trace is not the caller's own".to_owned()
    } else if class.is_ownerless() && !class.expects_an_owner() && !is_left_to_users(class) {
        format!("No C++ gives `{}` an owner", class.name())
    } else {
        return None;
    };
    let message = format!(
        "`{}` calls the Server RPC `{}` from a client. {why}, so the call is dropped. Send it through the player's controller or pawn.",
        function.name(),
        call.name()
    );
    let finding = Finding::new(&RULE, call.location(), function.qualified_name(), message)
        .warning_if(is_game_state);
    Some(match call.evidence(Machines::CLIENTS) {
        Some(path) => finding.because(&path),
        None => finding,
    })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check;

    fn pressing(body: &str, rest: &str) -> String {
        format!(
            "//- Game.h
UCLASS() class ADoor : public AActor {{ UFUNCTION(Server, Reliable) void ServerOpen(); }};
UCLASS() class AArena : public AGameState {{ UFUNCTION(Server, Reliable) void ServerVote(); }};
UCLASS() class AHero : public ACharacter {{
    UFUNCTION(Server, Reliable) void ServerShove();
    void PawnClientRestart() override;
    void Equip();
    ADoor* Door;
}};
//- Hero.cpp
void AHero::PawnClientRestart() {{ {body} }}
{rest}"
        )
    }

    #[test]
    fn receivers_that_the_client_does_not_own() {
        let vote = "GetWorld()->GetGameState<AArena>()->ServerVote();";
        check(&RULE, &pressing(vote, "// ^ warning `ServerVote`"));
        check(&RULE, &pressing("Door->ServerOpen();", "// ^ info `ServerOpen`"));
        let shove =
            "FHitResult Hit; if (auto* Other = Cast<AHero>(Hit.GetActor())) Other->ServerShove();";
        check(&RULE, &pressing(shove, "// ^ info `ServerShove`"));
    }

    #[test]
    fn quiet_for_the_own_pawn_and_on_the_host() {
        check(&RULE, &pressing("ServerShove(); if (HasAuthority()) Door->ServerOpen();", ""));
    }

    #[test]
    fn quiet_behind_a_test_of_ownership() {
        check(&RULE, &pressing("if (Door->HasLocalNetOwner()) Door->ServerOpen();", ""));
    }

    #[test]
    fn quiet_for_a_class_that_gets_an_owner() {
        for equip in [
            "Door->SetOwner(this);",
            "AActor* Found = Nearest(); Found->SetOwner(this); Door = Cast<ADoor>(Found);",
            "FActorSpawnParameters P; P.Owner = this; Door = GetWorld()->SpawnActor<ADoor>(Kind, P);",
            "Door = GetWorld()->SpawnActorDeferred<ADoor>(Kind, Where, this);",
        ] {
            check(
                &RULE,
                &pressing("Door->ServerOpen();", &format!("void AHero::Equip() {{ {equip} }}")),
            );
        }
    }

    #[test]
    fn a_spawn_of_any_actor_owns_the_class_that_it_names() {
        let equip = |class: &str| {
            format!(
                "void AHero::Equip() {{ TSubclassOf<AActor> {class} = Pick(); FActorSpawnParameters How; How.Owner = this; GetWorld()->SpawnActor<AActor>({class}, How); }}"
            )
        };
        check(&RULE, &pressing("Door->ServerOpen();", &equip("DoorClass")));
        let rest = format!("// ^ info `ServerOpen`\n{}", equip("HatClass"));
        check(&RULE, &pressing("Door->ServerOpen();", &rest));
    }

    #[test]
    fn quiet_for_an_actor_that_is_written_to_have_an_owner() {
        for body in ["GetOwner()->Wave();", "if (IsOwnedBy(Viewer)) Glow();"] {
            let own_code = format!("void ADoor::BeginPlay() {{ {body} }}");
            check(&RULE, &pressing("Door->ServerOpen();", &own_code));
        }
        let anothers =
            "// ^ info `ServerOpen`\nvoid ADoor::BeginPlay() { Key->GetOwner()->Wave(); }";
        check(&RULE, &pressing("Door->ServerOpen();", anothers));
        let logged =
            anothers.replace("Key->GetOwner()->Wave()", "UE_LOG(LogDoor, Log, Text, GetOwner())");
        check(&RULE, &pressing("Door->ServerOpen();", &logged));
    }

    #[test]
    fn a_plugins_actor_counts_only_where_its_own_code_spawns_it() {
        let in_plugin = |rest: &str| {
            pressing("Door->ServerOpen();", rest).replace("//- Game.h", "//- Plugins/Doors/Game.h")
        };
        check(&RULE, &in_plugin(""));
        check(
            &RULE,
            &in_plugin("// ^ info `ServerOpen`").replace("/Doors/", "/GameFeatures/Doors/"),
        );
        check(
            &RULE,
            &in_plugin(
                "// ^ info `ServerOpen`\nvoid AHero::Equip() { GetWorld()->SpawnActor<ADoor>(); }",
            ),
        );
    }
}
