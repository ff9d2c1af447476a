use uelint_model::{Class, Function, Kind, Machines, Node};

use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "AB-01",
    name: "actor-info-on-server-only",
    level: Level::Warning,
    summary: "A player's ability actor info is set up only on the server.",
    problem: "Every call of `InitAbilityActorInfo` for a player's pawn is reached only from server code. The owning client keeps \
              whatever the engine cached as the actors arrived, which may be before its controller did. It is info where the pawn \
              owns the ability system and the engine is not known to be Unreal 4: later versions ask that pawn whether it is local, so \
              abilities activate, and only code that reads the cached controller fails.",
    silence: "A standalone game and a listen host run the server's path. On a client the outcome depends on the order of replication.",
    symptom: "On clients, predicted abilities refuse to activate, always or only after some spawns.",
    guardrail: "Call it on the client too: from `OnRep_PlayerState` when the player state owns the ability system, and from \
                `AcknowledgePossession` or `OnRep_Controller` when the pawn does.",
    bad: "void AHero::PossessedBy(AController* NewController)\n{\n\tSuper::PossessedBy(NewController);\n\tBindAbilities();\n}",
    good: "void AHero::PossessedBy(AController* NewController)\n{\n\tSuper::PossessedBy(NewController);\n\tBindAbilities();\n}\n\n\
           void AHero::OnRep_PlayerState()\n{\n\tSuper::OnRep_PlayerState();\n\tBindAbilities();\n}",
    limits: "Pawns that only a Blueprint marks as a player's, and helpers that AI and players share.",
    fix: None,
};

const INIT: &str = "InitAbilityActorInfo";

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let calls = cx.calls_named(&[INIT]).into_iter().filter(|_| cx.project.is_networked());
    calls.filter_map(finding).collect()
}

fn finding(call: Node<'_>) -> Option<Finding> {
    let player = players_set_up_by(call).into_iter().find(|&player| {
        let set_ups = set_ups(player);
        let first = set_ups.iter().find(|&&other| players_set_up_by(other).contains(&player));
        first == Some(&call)
            && set_ups.iter().all(|other| other.runs_on().is_server_only())
            && !may_be_set_up_unseen(player)
    })?;
    let (function, evidence) = (call.function()?, call.evidence(Machines::AUTHORITY)?);
    let is_fatal = !may_ask_its_pawn(call);
    let harm = match is_fatal {
        true => "and unable to activate predicted abilities",
        false => "which fails code that reads it, and on older engines predicted abilities",
    };
    let message = format!(
        "Only the server sets up the ability actor info of `{}`, so its owning client can be left without a controller there, {harm}. Call `{INIT}` from `OnRep_PlayerState` or `AcknowledgePossession` too.",
        player.name()
    );
    let finding = Finding::new(&RULE, call.location(), function.qualified_name(), message);
    Some(finding.warning_if(is_fatal).because(&evidence))
}

/// Whether code that cannot be read may be the client's half.
fn may_be_set_up_unseen(player: Class<'_>) -> bool {
    let kin = player.lineage().chain(player.descendants());
    kin.flat_map(Class::functions).any(|it| it.is_client_entry() && it.is_unread())
}

/// With no controller cached, later releases of Unreal 5 ask a pawn that owns the ability system whether it is local.
fn may_ask_its_pawn(call: Node<'_>) -> bool {
    call.argument(0).is_some_and(|owner| owner.is_a("APawn")) && !call.project().is_on_unreal_4()
}

/// The classes of player pawn that this call makes the avatar.
fn players_set_up_by(call: Node<'_>) -> Vec<Class<'_>> {
    let avatar = call.argument(1).filter(|_| is_engine_call(call)).and_then(|pawn| pawn.ty());
    let Some(pawn) = avatar.and_then(|ty| ty.class()).filter(|class| class.is_a("APawn")) else {
        return Vec::new();
    };
    let is_for_player = call.argument(0).is_some_and(|owner| owner.is_a("APlayerState"))
        || call.class().is_some_and(|class| class.is_a("APlayerController"));
    let mut players: Vec<_> = std::iter::once(pawn).chain(pawn.descendants()).collect();
    players.retain(|&class| takes_input(class) && class.has_known_ancestry());
    // A template's leftover pawn takes input too.
    let has_abilities =
        |class: &Class<'_>| class.find_function("GetAbilitySystemComponent").is_some();
    if pawn.descendants().iter().any(has_abilities) {
        players.retain(has_abilities);
    }
    // A bot can have a player state too.
    let is_bot = pawn.default("AutoPossessAI").is_some_and(|it| it.name() != "Disabled");
    if players.is_empty() && is_for_player && !is_bot && pawn.has_known_ancestry() {
        players.push(pawn);
    }
    players
}

/// The editor's class template overrides the input hook in every pawn, so it must bind something.
fn takes_input(pawn: Class<'_>) -> bool {
    pawn.function("SetupPlayerInputComponent").is_some_and(|hook| {
        let mut calls = hook.with_callees(1).into_iter().flat_map(Function::calls);
        calls.any(|call| call.name().starts_with("Bind"))
    })
}

/// Every call that might set up or refresh the actor info of this pawn.
fn set_ups(player: Class<'_>) -> Vec<Node<'_>> {
    let could_be_player = |actor: Node<'_>| {
        let is_kin = |class: Class<'_>| class.is_kin_of(player);
        actor.kind() != Kind::Null && actor.ty().and_then(|ty| ty.class()).is_none_or(is_kin)
    };
    let mut calls = Vec::new();
    for name in [INIT, "SetAvatarActor", "RefreshAbilityActorInfo"] {
        let named = player.project().calls_named(name).filter(|&call| is_engine_call(call));
        calls.extend(named.filter(|call| call.arguments().last().is_none_or(could_be_player)));
    }
    calls
}

/// Projects give the same name to helpers of their own, and an override only passes the call on.
fn is_engine_call(call: Node<'_>) -> bool {
    !call.is_super_call()
        && call.callee().is_none_or(|callee| callee.is_in("UAbilitySystemComponent"))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check;

    fn hero(owner: &str, mark: &str, more: &str) -> String {
        format!(
            "
//- Hero.h
UCLASS() class AHero : public ACharacter {{
    UPROPERTY(Replicated) int32 Team;
    UAbilitySystemComponent* Abilities;
    virtual void PossessedBy(AController* By) override {{ InitAbilityActorInfo(); }}
    void InitAbilityActorInfo() {{
        Abilities->InitAbilityActorInfo({owner}, this);
        {mark}
    }}
    {more}
}};
"
        )
    }

    const WARNING: &str = "// ^ warning `InitAbilityActorInfo`";
    const INFO: &str = "// ^ info `InitAbilityActorInfo`";
    const INPUT: &str =
        "void SetupPlayerInputComponent(UInputComponent* In) override { In->BindAxis(Turn); }";

    #[test]
    fn player_set_up_only_when_possessed() {
        check(&RULE, &hero("GetPlayerState()", WARNING, ""));
    }

    #[test]
    fn a_pawn_that_owns_its_abilities_is_info() {
        let findings = check(&RULE, &hero("this", INFO, INPUT));
        assert!(findings[0].message.contains("on older engines"));
    }

    #[test]
    fn quiet_for_a_leftover_pawn_with_no_ability_system() {
        let others = format!(
            "UCLASS() class AWalker : public ACharacter {{ {INPUT} }};
            UCLASS() class APilot : public APlayerController {{
                void OnPossess(APawn* P) override {{ Find(P)->InitAbilityActorInfo(PlayerState, P); }} }};"
        );
        let more = format!(
            "{INPUT} UAbilitySystemComponent* GetAbilitySystemComponent() const;
            void OnRep_PlayerState() override {{ InitAbilityActorInfo(); }}"
        );
        check(&RULE, &(hero("GetPlayerState()", "", &more) + &others));
    }

    #[test]
    fn another_actor_that_sets_itself_up_is_no_client_path() {
        let turret = "UCLASS() class ATurret : public APawn { UAbilitySystemComponent* Abilities;
            void BeginPlay() override { Abilities->InitAbilityActorInfo(this, this); } };";
        check(&RULE, &(hero("this", INFO, INPUT) + turret));
    }

    #[test]
    fn quiet_for_a_pawn_that_binds_no_input() {
        let template = "void SetupPlayerInputComponent(UInputComponent* In) override {}";
        check(&RULE, &hero("this", "", template));
    }

    #[test]
    fn quiet_with_any_client_path() {
        for path in [
            "void OnRep_PlayerState() override { InitAbilityActorInfo(); }",
            "void OnRep_Controller() override { Abilities->RefreshAbilityActorInfo(); }",
            "UFUNCTION(BlueprintCallable) void Prepare() { InitAbilityActorInfo(); }",
        ] {
            check(&RULE, &hero("GetPlayerState()", "", path));
        }
        let controller = "UCLASS() class APilot : public APlayerController {
            void AcknowledgePossession(APawn* P) override { Find(P)->InitAbilityActorInfo(P, P); } };";
        check(&RULE, &(hero("this", "", INPUT) + controller));
    }

    #[test]
    fn quiet_for_a_bot_with_a_player_state() {
        let bot = "AHero() { AutoPossessAI = EAutoPossessAI::Spawned; }";
        check(&RULE, &hero("GetPlayerState()", "", bot));
        check(&RULE, &hero("GetPlayerState()", WARNING, &format!("{bot} {INPUT}")));
    }
}
