use uelint_model::{Function, Kind, Machines, Node, Role, Rpc, has_word};

use super::offline::is_outside_matches;
use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "RP-10",
    name: "first-player-on-server",
    level: Level::Info,
    summary: "Server code acts on player 0 as if there were only one player.",
    problem: "On a client, player 0 is the local player. On the server it is the host, or whoever joined first, or nobody. A game \
              mode may mean its host as it starts, so that case is shown only when the rule is selected. The rule is info \
              because real code often means it: any player will do, or the feature is for one player alone.",
    silence: "With one player, or in the host's window, player 0 is the player that you meant.",
    symptom: "Enemies chase only the host, or one player gets everyone's reward.",
    guardrail: "Use the player that the event is about, or loop over all of them.",
    bad: "void AHero::ServerCollect_Implementation()\n{\n\tReward(UGameplayStatics::GetPlayerPawn(this, 0));\n}",
    good: "void AHero::ServerCollect_Implementation()\n{\n\tReward(this);\n}",
    limits: "Code whose machine is unknown, and a single-player mode inside a multiplayer project.",
    fix: None,
};

const BY_INDEX: [&str; 5] = [
    "GetPlayerController",
    "GetPlayerPawn",
    "GetPlayerCharacter",
    "GetPlayerState",
    "GetPlayerCameraManager",
];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    if !cx.project.is_networked() {
        return Vec::new();
    }
    let asks_for_zero = |call: &Node<'_>| {
        call.qualifier() == "UGameplayStatics"
            && call.argument(1).and_then(|index| index.origin().as_number()) == Some(0.0)
    };
    let by_index = cx.calls_named(&BY_INDEX).into_iter().filter(asks_for_zero);
    by_index.chain(cx.calls_named(&["GetFirstPlayerController"])).filter_map(finding).collect()
}

/// Whether the code wants the host, or any player at all, and so gets what it asks for.
fn is_deliberate(call: Node<'_>) -> bool {
    const SCREEN: [&str; 8] =
        ["HUD", "UI", "Widget", "Viewport", "Mouse", "Cursor", "Input", "Screen"];
    let usages: Vec<_> = call.copies().into_iter().filter_map(Node::parent).collect();
    // A cast to the game's own controller is mostly for the host's menus, but a Client RPC is for anyone.
    let is_sent_to = usages.iter().any(|it| it.rpc() == Some(Rpc::Client));
    let is_for_the_host = |usage: Node<'_>| {
        let is_local = usage.rpc().is_none() && has_word(usage.name(), &SCREEN);
        let is_own_controller = usage.uncast() != usage && usage.is_a("APlayerController");
        matches!(usage.kind(), Kind::Call | Kind::Member)
            && (is_local
                || is_own_controller && !is_sent_to
                || usage.is_net_test() && !usage.is_existence_test()
                || usage.is_call_to(&[
                    "GetLocalPlayer",
                    "ConsoleCommand",
                    "SetPause",
                    "ClientTravel",
                ]))
    };
    let is_compared = |usage: Node<'_>| {
        matches!(usage.name(), "==" | "!=")
            && usage.children().all(|side| side.kind() != Kind::Null)
    };
    usages.iter().any(|&usage| is_for_the_host(usage) || is_compared(usage))
        || call.comments_around().any(|it| it.says(&["listen server", "host"]))
        || call.avoids_dedicated_servers()
        || is_fallback(call)
        || stands_in_for_on_rep(call)
        || is_only_tested(call)
}

/// Whether the function writes a property whose OnRep fetches the player in the same way. A host gets no OnRep.
fn stands_in_for_on_rep(call: Node<'_>) -> bool {
    let writes = call.function().into_iter().flat_map(Function::replicated_writes);
    let on_reps = writes.filter_map(|it| it.property.rep_notify());
    on_reps.flat_map(Function::calls).any(|it| it.reads_as(call))
}

/// Whether this runs only once a search for the right player has come to nothing.
fn is_fallback(call: Node<'_>) -> bool {
    let was_sought = |local: Node<'_>| {
        local.sources().any(|source| source.precedes(call) && source.origin().kind() == Kind::Call)
    };
    let branch = call.ancestors().filter(|it| it.role() == Role::Then);
    let filled: Vec<_> = branch.flat_map(Node::writes).filter_map(|it| it.place.local()).collect();
    let failed = call.conditions().into_iter().filter(|it| !it.holds);
    failed
        .filter_map(|it| it.test.tested_pointer().local())
        .any(|local| filled.contains(&local) && was_sought(local))
}

/// Whether the code only asks whether there is a player at all.
fn is_only_tested(call: Node<'_>) -> bool {
    call.copies().into_iter().all(|copy| {
        let is_kept = |user: Node<'_>| user.kind() == Kind::Variable || user.uncast() == call;
        let tests = |user: Node<'_>| {
            user.as_condition(true).test == copy
                || user.is_call_to(&["IsValid"])
                || matches!(user.name(), "&&" | "||")
        };
        copy.role() == Role::Condition || copy.parent().is_some_and(|it| is_kept(it) || tests(it))
    })
}

fn finding(call: Node<'_>) -> Option<Finding> {
    let reach = call.runs_on();
    let serves_remote_players =
        reach.is_server_only() && reach.possible.intersects(Machines::SERVER);
    if !serves_remote_players || is_outside_matches(call) || is_deliberate(call) {
        return None;
    }
    let (function, path) = (call.function()?, call.evidence(Machines::SERVER));
    // A null test of an AI controller keeps clients out too, but nobody would call it an authority test.
    let mut tests = call.conditions().into_iter().map(|known| known.test);
    let is_tested =
        call.is_guarded() && tests.any(|it| it.is_net_test() && !it.is_existence_test());
    let reason = match &path {
        _ if is_tested => "behind an authority test".to_owned(),
        Some(path) if path.origin().runs_on().is_server_only() => path.reason(),
        _ => "only server code gets here".to_owned(),
    };
    // When a game mode starts, the host is the only player, and may well be the one meant.
    let is_at_start =
        function.is_in("AGameModeBase") && matches!(function.name(), "BeginPlay" | "StartPlay");
    let message = format!(
        "`{}` takes the first player on the server ({reason}), which is the host or whoever joined first. Use the player that this is about, or loop over all players.",
        function.name()
    );
    let finding = Finding::new(&RULE, call.location(), function.qualified_name(), message)
        .level(if is_at_start { Level::Off } else { Level::Info });
    Some(path.iter().fold(finding, Finding::because))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check;

    const GAME: &str = "
//- Game.h
UCLASS() class ACoin : public AActor { UFUNCTION(Server, Reliable) void ServerCollect(); void Glow(); };
UCLASS() class UChase : public UBTService { void Think(); void DebugJump(); };
UCLASS() class UScore : public UUserWidget { void Refresh(); };
//- Game.cpp
";

    #[test]
    fn server_code_takes_the_first_player() {
        let code = "void ACoin::ServerCollect_Implementation() { Reward(GetWorld()->GetFirstPlayerController()); }
// ^ info `GetFirstPlayerController`
void UChase::Think() { Follow(UGameplayStatics::GetPlayerPawn(this, 0)); }
// ^ info `GetPlayerPawn`";
        check(&RULE, &format!("{GAME}{code}"));
    }

    #[test]
    fn quiet_for_local_players_loops_and_cheats() {
        for code in [
            "void UScore::Refresh() { Show(UGameplayStatics::GetPlayerPawn(this, 0)); }",
            "void ACoin::Glow() { Face(UGameplayStatics::GetPlayerPawn(this, 0)); }",
            "void UChase::Think() { for (int32 I = 0; I < 4; ++I) Follow(UGameplayStatics::GetPlayerPawn(this, I)); }",
            "void UChase::Think() { auto* PC = GetWorld()->GetFirstPlayerController(); if (PC->IsLocalController()) Show(PC); }",
            "void UChase::Think() { if (auto* PC = GetWorld()->GetFirstPlayerController()) PC->SetHUDScore(1); }",
            "void UChase::Think() { CreateWidget<UScore>(UGameplayStatics::GetPlayerController(this, 0)); }",
            "void UChase::Think() { bIsHost = Player == GetWorld()->GetFirstPlayerController(); }",
            "//- Variant_Arena/Chase.cpp\nvoid UChase::Think() { Follow(UGameplayStatics::GetPlayerPawn(this, 0)); }",
            "void UChase::Think() {\n// The listen server's own player.\nFollow(UGameplayStatics::GetPlayerPawn(this, 0)); }",
            "void UChase::DebugJump() { Follow(UGameplayStatics::GetPlayerPawn(this, 0)); }",
        ] {
            check(&RULE, &format!("{GAME}{code}"));
        }
    }

    #[test]
    fn quiet_where_the_code_has_asked_whether_there_is_a_host() {
        for (test, expected) in [
            ("GetWorld()->GetNetMode() != NM_DedicatedServer", ""),
            ("!IsRunningDedicatedServer()", ""),
            ("IsRunningDedicatedServer()", "// ^ info `GetPlayerPawn`"),
        ] {
            let body = format!("if ({test}) Follow(UGameplayStatics::GetPlayerPawn(this, 0));");
            check(&RULE, &format!("{GAME}void UChase::Think() {{ {body} }}\n{expected}"));
        }
    }

    #[test]
    fn a_game_mode_may_mean_its_host_as_it_starts() {
        check(
            &RULE,
            "//- Arena.h
UCLASS() class ARunner : public APawn { UPROPERTY(Replicated) int32 Lap; };
UCLASS() class AArena : public AGameMode {
    void BeginPlay() override { Seat(GetWorld()->GetFirstPlayerController()); }
    // ^ off `GetFirstPlayerController`
    void Hold() { GetWorld()->GetFirstPlayerController()->SetPause(true); }
};",
        );
    }

    #[test]
    fn quiet_for_the_local_players_travel_and_for_a_fallback() {
        let think = |body: &str| format!("{GAME}void UChase::Think() {{ {body} }}");
        check(&RULE, &think("GetWorld()->GetFirstPlayerController()->ClientTravel(Address);"));
        let first = "if (!Player) Player = GetWorld()->GetFirstPlayerController(); Follow(Player);";
        check(&RULE, &think(&format!("APlayerController* Player = FindById(Id); {first}")));
        let lazy = think(&format!("APlayerController* Player = nullptr; {first}"));
        check(&RULE, &format!("{lazy}\n// ^ info `GetFirstPlayerController`"));
    }

    #[test]
    fn quiet_where_it_is_a_last_resort_or_only_tested() {
        for body in [
            "AActor* Prey = nullptr; if (bKeyed) Prey = Board->Find(); if (!Prey) { if (auto* PC = GetWorld()->GetFirstPlayerController()) Prey = PC->GetPawn(); }",
            "auto* PC = Cast<AHost>(GetWorld()->GetFirstPlayerController()); if (!PC) return; Count++;",
            "if (GetWorld()->GetFirstPlayerController()) Count++;",
        ] {
            check(&RULE, &format!("{GAME}void UChase::Think() {{ {body} }}"));
        }
    }

    #[test]
    fn only_a_real_authority_test_is_given_as_the_reason() {
        for (test, is_given) in [("HasAuthority()", true), ("Cast<AAIController>(Owner)", false)] {
            let code = format!(
                "{GAME}void ACoin::Glow() {{ if ({test}) Follow(UGameplayStatics::GetPlayerPawn(this, 0)); }}\n// ^ info `GetPlayerPawn`"
            );
            assert_eq!(
                check(&RULE, &code)[0].message.contains("authority test"),
                is_given,
                "{test}"
            );
        }
    }

    #[test]
    fn quiet_where_the_host_is_shown_what_an_on_rep_shows_clients() {
        let show = "GetWorld()->GetFirstPlayerController()->SetGoals(Goals);";
        for (on_rep, expected) in [(show, ""), ("Cheer();", "// ^ info `GetFirstPlayerController`")]
        {
            check(
                &RULE,
                &format!(
                    "//- Match.h
UCLASS() class AMatch : public AGameStateBase {{
    UPROPERTY(ReplicatedUsing = OnRep_Goals) int32 Goals;
    void OnRep_Goals() {{ {on_rep} }}
    void AddGoal() {{ if (!HasAuthority()) return; Goals++; {show} }}
    {expected}
}};"
                ),
            );
        }
    }

    #[test]
    fn a_cast_controller_counts_when_it_is_sent_a_client_rpc() {
        let pad = "UCLASS() class APad : public APlayerController { UFUNCTION(Client, Reliable) void Tell(); void Open(); };";
        for (call, expected) in [("Tell", "// ^ info `GetFirstPlayerController`"), ("Open", "")] {
            let think = format!(
                "void UChase::Think() {{ if (APad* Pad = Cast<APad>(GetWorld()->GetFirstPlayerController())) Pad->{call}(); }}"
            );
            check(&RULE, &format!("{GAME}{pad}\n{think}\n{expected}"));
        }
    }

    #[test]
    fn a_validity_test_does_not_ask_for_the_host() {
        let code = "void UChase::Think() { APlayerController* PC = GetWorld()->GetFirstPlayerController(); if (IsValid(PC)) Reward(PC); }
// ^ info `GetFirstPlayerController`";
        check(&RULE, &format!("{GAME}{code}"));
    }

    #[test]
    fn a_callback_on_every_machine_is_not_given_as_the_reason() {
        let code = "void ACoin::BeginPlay() { if (HasAuthority()) Spin(); }
void ACoin::Spin() { Face(UGameplayStatics::GetPlayerPawn(this, 0)); }
// ^ info `GetPlayerPawn`";
        let game = GAME.replace("void Glow();", "void BeginPlay() override; void Spin();");
        let found = check(&RULE, &format!("{game}{code}"));
        assert!(found[0].message.contains("(only server code gets here)"), "{}", found[0].message);
    }
}
