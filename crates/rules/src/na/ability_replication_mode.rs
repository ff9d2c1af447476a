use uelint_model::{Class, Function, Kind, Node, Role, Type};

use super::owner::{Owner, owner_of};
use crate::fix::{insert_after, replace};
use crate::{Context, Finding, Fix, Level, Rule, Safety};

pub(super) static RULE: Rule = Rule {
    id: "NA-16",
    name: "ability-replication-mode",
    level: Level::Warning,
    summary: "An ability system's replication mode does not suit its owner.",
    problem: "Full, the default, sends every active effect to every client: on an AI that is a warning. Mixed on an actor that no \
              player owns is cheap but misleading, and Minimal on a player's system keeps effects from that player: both are info.",
    silence: "Each mode works. The difference shows in bandwidth, or in what the owning client knows.",
    symptom: "Bandwidth grows with every enemy on the map. With Minimal on a player, cooldown times and effect durations are \
              missing from that player's interface.",
    guardrail: "Use Mixed for players and Minimal for everything else. Where Full is needed, say why in a comment.",
    bad: "AEnemyGrunt::AEnemyGrunt()\n{\n\tAbilities = CreateDefaultSubobject<UAbilitySystemComponent>(TEXT(\"Abilities\"));\n}",
    good: "AEnemyGrunt::AEnemyGrunt()\n{\n\tAbilities = CreateDefaultSubobject<UAbilitySystemComponent>(TEXT(\"Abilities\"));\n\tAbilities->SetReplicationMode(EGameplayEffectReplicationMode::Minimal);\n}",
    limits: "Components added in Blueprints, and pawns that neither their name nor their code shows to be an AI or a player.",
    fix: Some("Sets the mode that suits the owner."),
};

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    cx.classes().filter(|class| class.is_a("AActor")).filter_map(finding).collect()
}

fn finding(class: Class<'_>) -> Option<Finding> {
    let creation = class.lineage().find_map(creation_in)?;
    let owner = owner_of(class)?;
    let system = class.lineage().find_map(substitute_in).or(creation.template_argument())?.class();
    let systems_own = system.and_then(|it| it.lineage().find_map(mode_set_in));
    let setting = match class.lineage().find_map(mode_set_in) {
        Some(_) if system.is_some_and(sets_mode_as_it_starts) => systems_own,
        Some(mode) => Some(mode),
        None => system.map(|_| systems_own)?,
    };
    let is_own = |node: &Node<'_>| node.class() == Some(class);
    let place = setting.filter(is_own).or(Some(creation).filter(is_own));
    // An inherited choice is reported once, on the first class whose owner is known.
    if place.is_none() && class.parent().and_then(owner_of) == Some(owner) {
        return None;
    }
    let mode = setting.map_or("Full", Node::name);
    let (wanted, cost) = match (owner, mode) {
        (Owner::Player, "Minimal") => {
            ("Mixed", "the player's own client never sees its active effects")
        }
        (Owner::Ai | Owner::Nobody, "Full") => {
            ("Minimal", "every active effect is sent to every client")
        }
        (Owner::Ai | Owner::Nobody, "Mixed") => {
            ("Minimal", "the owning client that Mixed serves does not exist")
        }
        _ => return None,
    };
    let has_reason = setting.is_some_and(|it| it.comments_around().any(|note| note.says(&[mode])));
    if mode == "Full" && has_reason
        || setting.and_then(Node::class).is_some_and(varies_mode)
        || !replicates(class)
        || setting.is_none() && has_a_helper_set_mode(class)
        || place.is_some() && children_choose(class)
    {
        return None;
    }
    let message = format!(
        "`{}` is {}, and its ability system replicates in {mode} mode{}, so {cost}. Use {wanted}.",
        class.name(),
        match owner {
            Owner::Player => "a player's",
            Owner::Ai => "an AI",
            Owner::Nobody => "owned by no player",
        },
        if setting.is_none() { " (the default)" } else { "" },
    );
    let location = place.map(Node::location).or(class.location())?;
    let symbol =
        place.and_then(Node::function).map_or(class.name().to_owned(), Function::qualified_name);
    let is_costly = owner == Owner::Ai && mode == "Full" && class.project().is_networked();
    let finding = Finding::new(&RULE, location, symbol, message).warning_if(is_costly);
    let finding =
        finding.related(setting.unwrap_or(creation).location(), "the mode comes from here");
    Some(finding.fix(place.and_then(|place| set_mode(place, wanted))))
}

fn creation_in(class: Class<'_>) -> Option<Node<'_>> {
    class.constructors().flat_map(Function::calls).find(|call| {
        call.is_call_to(&["CreateDefaultSubobject", "CreateOptionalDefaultSubobject"])
            && call.template_argument().is_some_and(|ty| ty.is_a("UAbilitySystemComponent"))
    })
}

/// The class that a constructor puts in place of its parent's ability system.
fn substitute_in(class: Class<'_>) -> Option<Type<'_>> {
    let calls = class.constructors().flat_map(Function::calls);
    let swaps = calls.filter(|call| call.is_call_to(&["SetDefaultSubobjectClass"]));
    swaps.filter_map(Node::template_argument).find(|ty| ty.is_a("UAbilitySystemComponent"))
}

/// Whether the class hands its ability system to other code that sets a mode.
fn has_a_helper_set_mode(class: Class<'_>) -> bool {
    let calls = class.lineage().flat_map(Class::functions).flat_map(Function::calls);
    let given = calls.filter(|call| call.arguments().any(|it| it.is_a("UAbilitySystemComponent")));
    let mut inner = given.filter_map(Node::callee).flat_map(Function::calls);
    inner.any(|call| call.name() == "SetReplicationMode")
}

/// The last mode that an actor, or an ability system's own class, sets.
fn mode_set_in(class: Class<'_>) -> Option<Node<'_>> {
    let calls = class.functions().flat_map(Function::calls);
    let by_call = calls.filter(|call| call.name() == "SetReplicationMode").last();
    let mode =
        by_call.and_then(|call| call.argument(0)).or_else(|| class.own_default("ReplicationMode"));
    mode.map(Node::origin)
}

/// Whether an ability system's own class sets the mode after every constructor has run.
fn sets_mode_as_it_starts(system: Class<'_>) -> bool {
    let starts = |it: &Function<'_>| !it.is_constructor() && it.runs_at_start();
    let functions = system.lineage().flat_map(Class::functions).filter(starts);
    functions.flat_map(Function::calls).any(|it| it.name() == "SetReplicationMode")
}

/// Whether the class picks between modes as it runs, as one for both players and bots does.
fn varies_mode(class: Class<'_>) -> bool {
    let calls = class.functions().flat_map(Function::calls);
    let setters = calls.filter(|call| call.name() == "SetReplicationMode");
    let mut modes = setters.filter_map(|call| Some(call.argument(0)?.origin().name()));
    modes.next().is_some_and(|first| modes.any(|other| other != first))
}

/// Whether the class is only a base, and each of its children sets a mode of its own.
fn children_choose(class: Class<'_>) -> bool {
    let children = class.descendants();
    let chooses = |child: &Class<'_>| {
        child.lineage().take_while(|&it| it != class).any(|it| mode_set_in(it).is_some())
    };
    !children.is_empty() && children.iter().all(chooses)
}

fn replicates(class: Class<'_>) -> bool {
    let calls = class.lineage().flat_map(Class::constructors).flat_map(Function::calls);
    let mut switches = calls.filter(|call| {
        call.name() == "SetIsReplicated"
            && call.object().is_some_and(|it| it.is_a("UAbilitySystemComponent"))
    });
    let stated = switches.next().and_then(|call| call.argument(0)?.as_bool());
    class.is_networked() && stated.unwrap_or(class.project().is_networked())
}

/// `place` is the mode as written, or the call that creates the component.
fn set_mode(place: Node<'_>, mode: &str) -> Option<Fix> {
    let edit = if place.kind() == Kind::Name {
        replace(place.file(), place.location().span, mode)
    } else {
        let member = place.parent().filter(|it| it.kind() == Kind::Assign)?.operands()?.0;
        let call = format!(
            "{}->SetReplicationMode(EGameplayEffectReplicationMode::{mode});",
            member.text()
        );
        let is_sure =
            place.name() == "CreateDefaultSubobject" && member.is_a("UAbilitySystemComponent");
        insert_after(
            place
                .statement()
                .filter(|it| is_sure && it.value() == place.parent() && it.role() != Role::Init)?,
            &call,
        )
    };
    Some(Fix::new(format!("Use {mode} mode"), Safety::Unsafe, [edit]))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{check, check_fix, count_fixes};

    fn actor(name: &str, base: &str, lines: &str) -> String {
        format!(
            "
//- Actor.h
UCLASS() class {name} : public {base} {{
    UPROPERTY(Replicated) int32 Rank;
    UAbilitySystemComponent* Abilities;
    {name}() {{
        Abilities = CreateDefaultSubobject<UAbilitySystemComponent>(\"Abilities\");{lines}
    }}
}};"
        )
    }

    fn mode(mode: &str) -> String {
        format!("\n        Abilities->SetReplicationMode(EGameplayEffectReplicationMode::{mode});")
    }

    #[test]
    fn an_ai_left_on_the_default() {
        let expected = "\n// ^ warning `CreateDefaultSubobject`";
        check(&RULE, &actor("AEnemyGrunt", "ACharacter", expected));
        let possessed = format!("{expected}\nAutoPossessAI = EAutoPossessAI::Spawned;");
        check(&RULE, &actor("AGrunt", "ACharacter", &possessed));
    }

    #[test]
    fn info_for_a_mode_that_only_misleads_or_withholds() {
        check(&RULE, &actor("AMatch", "AGameState", &(mode("Mixed") + "\n// ^ info `Mixed`")));
        check(&RULE, &actor("ASeat", "APlayerState", &(mode("Minimal") + "\n// ^ info `Minimal`")));
    }

    #[test]
    fn the_systems_own_start_overrules_the_actors_constructor() {
        for (function, expected) in
            [("void InitializeComponent()", ""), ("UPowers()", "\n// ^ info `Mixed`")]
        {
            let code = actor("AMatch", "AGameState", &(mode("Mixed") + expected));
            let system = format!(
                "\nclass UPowers : public UAbilitySystemComponent {{ {function} {{ SetReplicationMode(Chosen); }} }};"
            );
            check(&RULE, &(code.replace("<UAbilitySystemComponent>", "<UPowers>") + &system));
        }
    }

    #[test]
    fn an_ai_that_inherits_its_system() {
        let child = "\nclass ABossOgre : public AFighter {};\n// ^ warning `ABossOgre`\nclass AElder : public ABossOgre {};";
        check(&RULE, &(actor("AFighter", "ACharacter", "") + child));
    }

    #[test]
    fn quiet_when_it_suits_or_the_owner_is_unknown() {
        check(&RULE, &actor("AEnemyGrunt", "ACharacter", &mode("Minimal")));
        check(&RULE, &actor("ASeat", "APlayerState", &mode("Mixed")));
        check(&RULE, &actor("AFighter", "ACharacter", ""));
        check(&RULE, &actor("AMagicWeapon", "AActor", &mode("Mixed")));
    }

    #[test]
    fn quiet_when_players_control_it_or_the_mode_varies() {
        let steered =
            mode("Mixed") + "}\nvoid Bind() { Input->BindAction(Bite, this, &AZombie::Bite);";
        check(&RULE, &actor("AZombie", "ACharacter", &steered));
        let varied = format!("if (bBoss) {{ {} }} else {{ {} }}", mode("Minimal"), mode("Full"));
        check(&RULE, &actor("AEnemyGrunt", "ACharacter", &varied));
    }

    #[test]
    fn quiet_for_full_with_a_reason() {
        let explained = mode("Full") + " // Full, so that all raiders see its debuff timers.";
        check(&RULE, &actor("ABossOgre", "ACharacter", &explained));
    }

    #[test]
    fn fix_sets_or_corrects_the_mode() {
        let grunt = |lines: &str| actor("AEnemyGrunt", "ACharacter", lines);
        check_fix(&RULE, &grunt(""), &grunt(&mode("Minimal")));
        check_fix(&RULE, &grunt(&mode("Full")), &grunt(&mode("Minimal")));
    }

    #[test]
    fn quiet_for_an_actor_that_is_spawned_with_an_owner() {
        let code = |owner: &str, expected: &str| {
            format!(
                "{}\nclass AMine : public ATrap {{}};
void Lay(UWorld* World, APawn* By) {{ World->SpawnActorDeferred<AMine>(Class, At, {owner}); }}",
                actor("ATrap", "AActor", &(mode("Mixed") + expected))
            )
        };
        check(&RULE, &code("By", ""));
        check(&RULE, &code("nullptr", "\n// ^ info `Mixed`"));
        let compared = code("Owner == By ? Far : Near", "\n// ^ info `Mixed`");
        check(&RULE, &compared.replace("SpawnActorDeferred", "SpawnActor"));
    }

    #[test]
    fn a_mode_set_by_a_helper_or_by_a_substituted_class() {
        let minimal = "SetReplicationMode(EGameplayEffectReplicationMode::Minimal);";
        let helper = format!("\nvoid Trim(UAbilitySystemComponent* It) {{ It->{minimal} }}");
        check(&RULE, &(actor("AEnemyGrunt", "ACharacter", " Trim(Abilities);") + &helper));
        let child = format!(
            "
class ULean : public UAbilitySystemComponent {{ ULean() {{ {minimal} }} }};
UCLASS() class AEnemyGrunt : public ABody {{
    AEnemyGrunt(const FObjectInitializer& With) : Super(With.SetDefaultSubobjectClass<ULean>(\"Abilities\")) {{}}
}};"
        );
        check(&RULE, &(actor("ABody", "ACharacter", "") + &child));
    }

    #[test]
    fn no_fix_inside_the_head_of_an_if() {
        let code = actor("AEnemyGrunt", "ACharacter", " Abilities) {}")
            .replace("Abilities = ", "if (Abilities = ");
        assert_eq!(count_fixes(&RULE, &code), 0);
    }
}
