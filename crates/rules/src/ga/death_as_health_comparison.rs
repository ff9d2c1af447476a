use uelint_model::{
    Class, Function, Kind, Machines, Node, Property, Role, Write, has_word, is_macro_name,
    names_death, names_health,
};

use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "GA-13",
    name: "death-as-health-comparison",
    level: Level::Info,
    summary: "Code tests health against zero to learn whether something is dead.",
    problem: "Zero health starts a death but is not one: health is also zero before attributes are initialised, and a late heal \
              can raise it again. Reported when the same actor keeps a death state that every player can read, and otherwise only when the rule is selected.",
    silence: "The two agree except for a few frames around spawning and dying.",
    symptom: "Systems disagree about who is alive: a corpse is targeted, or a fresh pawn counts as dead.",
    guardrail: "Keep one replicated death state, and read that everywhere.",
    bad: "if (Target->GetHealth() > 0.0f)\n{\n\tAttack(Target);\n}",
    good: "if (!Target->IsDead())\n{\n\tAttack(Target);\n}",
    limits: "Health and death states are recognised by their names.",
    fix: None,
};

const DEATH_STATES: &[&str] = &[
    "bIsDead",
    "bDead",
    "bIsDying",
    "bDying",
    "bIsAlive",
    "bAlive",
    "bHasDied",
    "bEliminated",
    "bIsEliminated",
    "DeathState",
    "LifeState",
    "DeadTag",
    "State_Dead",
    "State_Death",
    "Status_Dead",
    "Status_Death",
];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let tests =
        cx.functions().flat_map(Function::nodes).filter(|node| node.as_health_test().is_some());
    tests.filter_map(finding).collect()
}

fn finding(test: Node<'_>) -> Option<Finding> {
    let (health, function) = (test.as_health_test()?.health, test.function()?);
    if function.class().is_some_and(Class::is_attribute_set) || starts_death(test, function) {
        return None;
    }
    // A predicate that the death itself rests on cannot read the death state.
    if function.callers().any(|caller| {
        caller.function.is_in("UAttributeSet") || starts_death(caller.site, caller.function)
    }) {
        return None;
    }
    if is_diagnostic(test) || guards_arithmetic(test, health) {
        return None;
    }
    let state = death_state(test, health);
    let advice = state
        .map_or("Keep one replicated death state, and read that.".to_owned(), |state| {
            format!("Read the death state, `{}`, instead.", state.name())
        });
    let message = format!(
        "`{}` takes zero health to mean dead, but health is also zero before it is initialised, and can rise again during a death. {advice}",
        function.name()
    );
    let finding = Finding::new(&RULE, test.location(), function.qualified_name(), message);
    Some(match state {
        Some(state) => finding.related(state.location(), "the death state"),
        None => finding.level(Level::Off),
    })
}

/// The death state of whatever has this health. A flag that only copies the comparison is none.
fn death_state<'a>(test: Node<'a>, health: Node<'a>) -> Option<Node<'a>> {
    let subject = health.origin().receiver_class()?;
    let holds = |whole: Class<'_>, part: Class<'_>| {
        let mut members = whole.lineage().flat_map(Class::properties);
        (part.is_a("UActorComponent") || part.is_attribute_set())
            && members.any(|member| member.ty().class() == Some(part))
    };
    let is_of_subject = |class: Class<'a>| {
        !class.is_any(&["UAnimInstance", "UWidget"])
            && (subject.derives_from(class) || holds(class, subject) || holds(subject, class))
    };
    let is_copy = |flag: Property<'_>| {
        flag.writes().iter().any(|write| write.value().and_then(Node::as_health_test).is_some())
    };
    let mut mentions = DEATH_STATES.iter().flat_map(|name| test.project().mentions(name));
    mentions.find(|mention| {
        mention.local().is_none()
            && mention.kind() != Kind::Call
            && mention.statement() != test.statement()
            && !mention.property().is_some_and(is_copy)
            && mention.class().is_some_and(is_of_subject)
            && !mention.property().is_some_and(is_unknown_to_others)
            && !is_never_added(*mention)
    })
}

/// Whether the other players would read a flag that nothing sets for them.
fn is_unknown_to_others(state: Property<'_>) -> bool {
    let is_set_for_them = |write: &Write<'_>| {
        write.node.runs_on().known.intersects(Machines::OTHERS)
            && write.node.function().is_some_and(|it| !it.is_set_up())
    };
    state.ty().name() != "FGameplayTag"
        && state.class().is_some_and(Class::has_network_members)
        && (!state.is_replicated() || state.is_owner_only())
        && !state.writes().iter().any(is_set_for_them)
}

/// Whether a tag is added only by functions that nothing calls. One that no code adds comes from an asset.
fn is_never_added(tag: Node<'_>) -> bool {
    let users = tag.project().mentions(tag.name()).filter_map(Node::parent);
    let mut adders =
        users.filter(|it| it.name().starts_with("Add")).filter_map(Node::function).peekable();
    let is_unused = |it: Function<'_>| {
        it.reflection().is_none() && !it.overrides_external() && it.all_callers().next().is_none()
    };
    adders.peek().is_some() && adders.all(is_unused)
}

/// Something has to turn zero health into a death: the code that changes health, hears of it, or acts on it.
fn starts_death(test: Node<'_>, function: Function<'_>) -> bool {
    let changes_health = function
        .writes()
        .filter_map(|write| write.property())
        .any(|member| names_health(member.name()));
    let is_handler = function.is_attribute_listener()
        || function.is_rep_notify()
        || has_word(function.name(), &["Health", "HP"])
            && has_word(function.name(), &["Changed", "Change", "Update", "Updated", "Set"]);
    let kills = |node: Node<'_>| {
        let is_action = node.parent().is_some_and(|parent| parent.kind() == Kind::Statement);
        let subject = node.child(Role::Left).unwrap_or(node);
        is_action
            && names_death(subject.name())
            && node.conditions().iter().any(|known| known.test.origin() == test)
    };
    changes_health || is_handler || function.nodes().any(kills)
}

fn is_diagnostic(test: Node<'_>) -> bool {
    let asserts = |node: Node<'_>| {
        node.kind() == Kind::Call
            && (is_macro_name(node.name())
                || node.asserted().is_some()
                || node.name().starts_with("Test"))
    };
    test.ancestors().any(asserts)
        || test.ships() == Some(false)
        || test.class().is_some_and(|class| {
            class.lineage().any(|class| has_word(class.own_name(), &["Test", "Tests", "Spec"]))
        })
}

/// The test keeps a division safe, or checks an amount that was passed in.
fn guards_arithmetic(test: Node<'_>, health: Node<'_>) -> bool {
    let divides = |node: Node<'_>| {
        node.name() == "/"
            && node.child(Role::Right).is_some_and(|divisor| divisor.reads_as(health))
    };
    health.names_parameter() || test.root().descendants().any(divides)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check;

    const STATE: &str = "bool bIsDead; void Die() { bIsDead = true; }";

    fn hero(members: &str) -> String {
        format!("//- Hero.h\nclass AHero : public APawn {{\nfloat Health;\n{members}\n}};")
    }

    #[test]
    fn comparison_beside_a_death_state() {
        let query = "bool CanAct() const { return Health > 0.f; }";
        check(&RULE, &hero(&format!("{STATE}\n{query}\n// ^ info `>`")));
        check(&RULE, &hero(&format!("{query}\n// ^ off `>`")));
    }

    #[test]
    fn quiet_for_the_code_that_starts_the_death() {
        check(
            &RULE,
            &hero(&format!(
                "{STATE} void Hurt(float By) {{ Health -= By; if (Health <= 0) Fall(); }}"
            )),
        );
        check(&RULE, &hero(&format!("{STATE} void Tick() {{ if (Health <= 0) Die(); }}")));
    }

    #[test]
    fn quiet_for_other_comparisons() {
        for body in [
            "return MaxHealth > 0;",
            "return Health > 20;",
            "return Health > 0 ? Armour / Health : 0;",
            "check(Health > 0);",
        ] {
            check(&RULE, &hero(&format!("{STATE} float Ask() {{ {body} }}")));
        }
        check(
            &RULE,
            "//- Vitals.h\nclass UVitals : public UAttributeSet { bool Empty() { return GetHealth() <= 0; } };",
        );
    }

    #[test]
    fn only_the_state_of_the_same_actor_counts() {
        let parts = "\nclass ULife : public UActorComponent { float GetHealth(); };\nclass AGate : public AActor { float GetHealth(); };\n";
        let ask = |ty: &str, level: &str| {
            let query =
                format!("bool Up({ty}* It) {{ return It->GetHealth() > 0; }}\n// ^ {level} `>`");
            check(&RULE, &(hero(&format!("{STATE} ULife* Life;")) + parts + &query));
        };
        ask("ULife", "info");
        ask("AGate", "off");
    }

    #[test]
    fn quiet_for_a_predicate_that_starts_the_death() {
        let code = "bool IsAlive() { return Health > 0; } void Tick() { if (!IsAlive()) Die(); }";
        check(&RULE, &hero(&format!("{STATE} {code}")));
    }

    #[test]
    fn a_flag_that_copies_the_comparison_is_no_death_state() {
        let copy =
            "bool bIsDead; void Hurt() { Health--; bIsDead = Health <= 0; if (bIsDead) Fall(); }";
        check(
            &RULE,
            &hero(&format!("{copy}\nbool CanAct() const {{ return Health > 0.f; }}\n// ^ off `>`")),
        );
    }

    #[test]
    fn a_state_that_others_never_get_is_not_offered() {
        let ask = |members: &str, level: &str| {
            let query = "bool CanAct() const { return Health > 0.f; }";
            check(&RULE, &hero(&format!("{members}\n{query}\n// ^ {level} `>`")));
        };
        ask(&format!("UPROPERTY(Replicated) {STATE}"), "info");
        ask(&format!("UPROPERTY(Replicated) int32 Mood; {STATE}"), "off");
        let tag = "FGameplayTag DeadTag; void Fall() { System->AddLooseGameplayTag(DeadTag); }";
        ask(tag, "off");
        ask(&format!("{tag} void FellOutOfWorld() override {{ Fall(); }}"), "info");
    }
}
