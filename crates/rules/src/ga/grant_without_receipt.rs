use uelint_model::{Class, Function, Kind, Node, has_word};

use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "GA-01",
    name: "grant-without-receipt",
    level: Level::Info,
    summary: "An ability set is granted in a way that cannot be taken back.",
    problem: "A grant function is given nowhere to put its handles, or the handles that it returns are dropped. No comment says \
              how long the grant should last. Grant functions are the methods of data assets that give abilities, and those in the \
              `grant-functions` setting. What an ability system gives itself as it starts is left alone, and so are grants by an \
              actor that creates its own, unless that is an `AInfo` such as a player state.",
    silence: "The handles are optional, and nothing needs them until the first swap of pawn, class or feature.",
    symptom: "Abilities and effects from an earlier loadout stay, or are granted twice.",
    guardrail: "Keep the handles, or say in a comment why the grant is permanent.",
    bad: "Kit->GiveToAbilitySystem(Abilities, nullptr);",
    good: "Kit->GiveToAbilitySystem(Abilities, &KitHandles);",
    limits: "Grant functions declared outside the project, and comments that are not in English.",
    fix: None,
};

const LIFETIMES: &[&str] = &[
    "permanent",
    "permanently",
    "lifetime",
    "life of",
    "forever",
    "for good",
    "as long as",
    "until",
    "never",
    "no need to",
    "whole match",
    "dies with",
];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let names = &cx.project.inputs().conventions.grant_functions;
    let givers = cx.project.calls_named("GiveAbility").filter_map(Node::function);
    let of_sets = givers.filter(|giver| giver.is_in("UDataAsset")).map(Function::name);
    let mut names: Vec<&str> = names.iter().map(String::as_str).chain(of_sets).collect();
    names.sort_unstable();
    names.dedup();
    cx.calls_named(&names).into_iter().filter_map(finding).collect()
}

fn finding(call: Node<'_>) -> Option<Finding> {
    let (grant, function) = (call.callee()?, call.function()?);
    // What an ability system gives itself as it starts lasts as long as it does.
    let is_own_start = function.is_in("UAbilitySystemComponent") && function.runs_at_start();
    // So does what an actor gives to its own, unless it outlasts rounds as a player state does.
    let is_own_actor = !function.is_in("AInfo") && function.class().is_some_and(has_its_own_system);
    // An overload that takes no handles leaves the choice to its callers.
    let is_overload = function.name() == grant.name() && function.class() == grant.class();
    if is_own_start
        || is_overload
        || is_own_actor
        || !drops_handles(call, grant)
        || states_lifetime(call, function)
    {
        return None;
    }
    let message = format!(
        "`{}` keeps no handles from `{}`, so nothing can take this grant back. Keep them, or say in a comment that the grant is permanent.",
        function.name(),
        call.name()
    );
    Some(Finding::new(&RULE, call.location(), function.qualified_name(), message))
}

/// Whether it makes one in a constructor, or later with itself as the outer.
fn has_its_own_system(class: Class<'_>) -> bool {
    let makes_one = |call: Node<'_>| {
        call.is_call_to(&["NewObject"])
            && call.template_argument().is_some_and(|ty| ty.is_a("UAbilitySystemComponent"))
            && call.argument(0).is_some_and(|outer| outer.kind() == Kind::This)
    };
    class.creates_ability_system() || class.functions().flat_map(Function::calls).any(makes_one)
}

fn drops_handles(call: Node<'_>, grant: Function<'_>) -> bool {
    let is_receipt = |name: &str| has_word(name, &["Handle", "Handles", "Receipt"]);
    let takes_receipt = |parameter: Node<'_>| {
        parameter.is_pointer()
            && (is_receipt(parameter.name()) || is_receipt(parameter.declared_type().name()))
    };
    match grant.declaration().parameters().position(takes_receipt) {
        Some(position) => {
            call.argument(position).is_none_or(|given| given.origin().kind() == Kind::Null)
        }
        None => {
            is_receipt(grant.return_type().name())
                && call.parent().is_some_and(|parent| parent.kind() == Kind::Statement)
        }
    }
}

/// The comment may stand above the loop or test around the call, or above the function.
fn states_lifetime(call: Node<'_>, function: Function<'_>) -> bool {
    let mut places =
        call.ancestors().filter(|node| node.kind() != Kind::Block).chain([function.declaration()]);
    let before = |place: Node<'_>| {
        let mut comments = place.comments_around();
        let is_own = Some(place) == call.statement();
        comments.any(|comment| {
            (is_own || comment.span.end <= place.span().start) && comment.says(LIFETIMES)
        })
    };
    places.any(before)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check;

    fn equip(signature: &str, body: &str) -> String {
        format!("//- Kit.h\nclass UKit {{ {signature}; }};\nvoid Equip(UKit* Kit) {{\n{body}\n}}")
    }

    const OUT: &str = "void GiveToAbilitySystem(UAbilitySystemComponent* To, FKitHandles* Out = nullptr, UObject* From = nullptr)";
    const MARK: &str = "\n// ^ info `GiveToAbilitySystem`";

    #[test]
    fn null_omitted_or_dropped_handles() {
        check(&RULE, &equip(OUT, &format!("Kit->GiveToAbilitySystem(To, nullptr, Kit);{MARK}")));
        check(&RULE, &equip(OUT, &format!("Kit->GiveToAbilitySystem(To);{MARK}")));
        let returning = "FKitHandles GiveToAbilitySystem(UAbilitySystemComponent* To)";
        check(&RULE, &equip(returning, &format!("Kit->GiveToAbilitySystem(To);{MARK}")));
        check(&RULE, &equip(returning, "Kept = Kit->GiveToAbilitySystem(To);"));
    }

    #[test]
    fn quiet_when_another_argument_is_null() {
        check(&RULE, &equip(OUT, "Kit->GiveToAbilitySystem(To, &Kept, nullptr);"));
    }

    #[test]
    fn quiet_when_a_comment_gives_the_lifetime() {
        check(&RULE, &equip(OUT, "// Permanent.\nif (Kit) {\nKit->GiveToAbilitySystem(To);\n}"));
    }

    #[test]
    fn any_method_of_a_data_asset_that_gives_abilities() {
        let fixture = "//- Kit.h\nclass UKit : public UPrimaryDataAsset {
            void Bestow(UAbilitySystemComponent* To, FKitHandles* Out) { To->GiveAbility(Spec); } };
            void Equip(UKit* Kit) { Kit->Bestow(To, nullptr); }
            // ^ info `Bestow`";
        check(&RULE, fixture);
    }

    #[test]
    fn quiet_for_what_an_ability_system_starts_with() {
        let system = "class UPowers : public UAbilitySystemComponent {
            UKit* Kit; void InitializeComponent() override { Kit->GiveToAbilitySystem(this); } };";
        check(&RULE, &format!("{}\n{system}", equip(OUT, "")));
    }

    #[test]
    fn quiet_for_what_a_pawn_gives_its_own_ability_system() {
        let pawn = "class AGrunt : public APawn {
            AGrunt() { Powers = CreateDefaultSubobject<UAbilitySystemComponent>(Name); }
            UKit* Kit; void Arm() { Kit->GiveToAbilitySystem(Powers); } };";
        check(&RULE, &format!("{}\n{pawn}", equip(OUT, "")));
    }

    #[test]
    fn quiet_in_an_overload_that_takes_no_handles() {
        let short = "void GiveToAbilitySystem(UAbilitySystemComponent* To, UObject* From) { GiveToAbilitySystem(To, nullptr, From); }";
        check(&RULE, &equip(&format!("{}; {short}", OUT.replace(" = nullptr", "")), ""));
    }

    #[test]
    fn quiet_for_an_actor_that_makes_its_system_late() {
        for (outer, expected) in [("this", ""), ("PlayerState", MARK)] {
            let pawn = format!(
                "\nclass ARat : public APawn {{ void Make() {{ Own = NewObject<UAbilitySystemComponent>({outer}); }}
void Arm(UKit* Kit) {{ Kit->GiveToAbilitySystem(Own); }} }};{expected}"
            );
            check(&RULE, &(equip(OUT, "") + &pawn));
        }
    }
}
