use uelint_model::{Function, Kind, Node, Role, has_word};

use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "GA-07",
    name: "static-scratch-on-activation",
    level: Level::Info,
    summary: "Ability activation works in a container that all calls share.",
    problem: "A function on the activation path refills a `static` container. If one activation leads to another before the first \
              is done, both use it. The engine saves allocations in the same way, so this is an assumption to state rather than a fault. \
              Where nothing that the function calls can start an activation, or no activation leads to the function, it is shown only when the rule is selected.",
    silence: "It is correct as long as nothing re-enters the function or calls it from another thread.",
    symptom: "Rarely, an ability is allowed, blocked or skipped on the strength of another's data.",
    guardrail: "Use a local or a member, or say in a comment that the function is never re-entered.",
    bad: "static FGameplayTagContainer OwnedTags;\nOwnedTags.Reset();\nAbilities.GetOwnedGameplayTags(OwnedTags);",
    good: "FGameplayTagContainer OwnedTags;\nAbilities.GetOwnedGameplayTags(OwnedTags);",
    limits: "Whether re-entry really happens.",
    fix: None,
};

const HOOKS: &[&str] = &[
    "ActivateAbility",
    "ApplyAbilityBlockAndCancelTags",
    "ApplyCooldown",
    "ApplyCost",
    "CanActivateAbility",
    "CheckCooldown",
    "CheckCost",
    "CommitAbility",
    "DoesAbilitySatisfyTagRequirements",
    "GetCooldownTags",
    "NotifyAbilityActivated",
    "PreActivate",
    "ShouldAbilityRespondToEvent",
];
const ASSUMPTIONS: &[&str] = &[
    "reentrant",
    "re-entrant",
    "reentrancy",
    "re-entrancy",
    "reentry",
    "re-entry",
    "re-enter",
    "re-entered",
    "reentered",
    "recursive",
    "recursively",
    "recursion",
    "thread",
    "threaded",
];
/// How many calls away from a hook a function still counts as part of activation.
const DEPTH: u32 = 2;

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let nodes = cx.functions().flat_map(Function::nodes);
    nodes
        .filter(|node| node.kind() == Kind::Variable && node.is_static())
        .filter_map(finding)
        .collect()
}

fn finding(scratch: Node<'_>) -> Option<Finding> {
    let (ty, function) = (scratch.declared_type(), scratch.function()?);
    let is_container = ty.element().is_some() || ty.name() == "FGameplayTagContainer";
    if scratch.is_const()
        || !is_container
        || !is_refilled(scratch)
        || !is_below_a_hook(function, DEPTH) && !starts_abilities(function)
    {
        return None;
    }
    if states_assumption(scratch) {
        return None;
    }
    let message = format!(
        "`{}` is static, so an activation that re-enters `{}` overwrites it mid-use. The engine makes the same bet; use a local, or say in a comment that nothing re-enters.",
        scratch.name(),
        function.name()
    );
    let symbol = format!("{}::{}", function.qualified_name(), scratch.name());
    let can_reenter = is_below_a_hook(function, DEPTH) && may_activate(function);
    let is_thrown_away = has_word(scratch.name(), &["Dummy", "Unused", "Ignored"]);
    let level = if can_reenter && !is_thrown_away { Level::Info } else { Level::Off };
    Some(Finding::new(&RULE, scratch.location(), symbol, message).level(level))
}

/// Whether the function calls anything that can lead to another activation.
fn may_activate(function: Function<'_>) -> bool {
    const ACTIONS: &[&str] = &[
        "Activate",
        "Broadcast",
        "Cancel",
        "End",
        "Apply",
        "Event",
        "Execute",
        "Pressed",
        "Released",
    ];
    let calls = function.with_callees(DEPTH as usize).into_iter().flat_map(Function::calls);
    let mut names = calls.filter(|call| !call.is_logging()).map(Node::name);
    names.any(|name| has_word(name, ACTIONS) || name.starts_with("K2_"))
}

/// A table that is only ever filled is a cache, and sharing it is the point.
fn is_refilled(scratch: Node<'_>) -> bool {
    scratch.uses().any(|mention| {
        mention.parent().is_some_and(|parent| match mention.role() {
            Role::Left => parent.kind() == Kind::Assign,
            Role::Object => parent.is_call_to(&["Reset", "Empty", "SetNum"]),
            _ => false,
        })
    })
}

/// As an input pump does, which no activation leads back to.
fn starts_abilities(function: Function<'_>) -> bool {
    function.calls().any(|call| call.name().starts_with("TryActivateAbilit"))
}

fn is_below_a_hook(function: Function<'_>, depth: u32) -> bool {
    let is_hook = HOOKS.contains(&function.name())
        && function.class().is_some_and(|class| class.belongs_to_ability_system());
    let mut callers = function.direct_callers();
    is_hook || depth > 0 && callers.any(|caller| is_below_a_hook(caller.function, depth - 1))
}

/// One comment may cover a run of statics.
fn states_assumption(scratch: Node<'_>) -> bool {
    let statics = scratch
        .root()
        .descendants()
        .filter(|node| node.kind() == Kind::Variable && node.is_static());
    statics.flat_map(Node::comments_around).any(|comment| comment.says(ASSUMPTIONS))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::ab::ability;
    use crate::testing::check;

    fn helper(caller: &str, body: &str) -> String {
        ability(
            &format!(
                "bool {caller}() const {{ return Scan(); }}\nbool Scan() const {{\n{body}\n}}"
            ),
            "",
        )
    }

    #[test]
    fn scratch_below_a_hook() {
        check(
            &RULE,
            &helper(
                "CheckCost",
                "static TArray<int32> Found;\n// ^ info `Found`\nFound.Reset(); OnScan.Broadcast();",
            ),
        );
        check(
            &RULE,
            &helper("CheckCost", "static TArray<int32> Found;\n// ^ off `Found`\nFound.Reset();"),
        );
    }

    #[test]
    fn quiet_off_the_path() {
        check(&RULE, &helper("Describe", "static TArray<int32> Found; Found.Reset();"));
    }

    #[test]
    fn quiet_for_a_table_or_a_stated_assumption() {
        check(
            &RULE,
            &helper("CheckCost", "static TArray<int32> Costs; if (Costs.IsEmpty()) Costs.Add(3);"),
        );
        check(
            &RULE,
            &helper(
                "CheckCost",
                "// Never re-entered.\nstatic TArray<int32> Found; Found.Reset();",
            ),
        );
    }

    #[test]
    fn a_profiler_event_starts_no_activation() {
        let body = "TRACE_CPUPROFILER_EVENT_SCOPE(Scan); static TArray<int32> Found;\n// ^ off `Found`\nFound.Reset();";
        check(&RULE, &helper("CheckCost", body));
    }

    #[test]
    fn an_input_pump_is_not_entered_again() {
        let body =
            "static TArray<int32> Due;\n// ^ off `Due`\nDue.Reset(); TryActivateAbility(Due[0]);";
        check(&RULE, &helper("Describe", body));
    }

    #[test]
    fn a_dummy_holds_nothing_to_lose() {
        let body =
            "static TArray<int32> Dummy;\n// ^ off `Dummy`\nDummy.Reset(); OnScan.Broadcast();";
        check(&RULE, &helper("CheckCost", body));
    }
}
