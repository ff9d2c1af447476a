use uelint_model::{Function, Kind, Machines, Node, Role, has_phrase, has_word};

use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "NA-06",
    name: "constant-validity-flag",
    level: Level::Warning,
    summary: "A flag named like a check is a constant, and gates a branch on a network path.",
    problem: "A local bool whose name asserts validity or permission starts as a literal, never changes, and decides a branch in \
              code that handles network traffic. It reads as validation and performs none.",
    silence: "A constant condition is legal, and honest clients always send what the real check would pass.",
    symptom: "The server accepts whatever a modified client reports, and reviewers believe that it is checked.",
    guardrail: "Compute the flag, or name it for what it is.",
    bad: "const bool bHitIsValid = true;\nif (bHitIsValid)\n{\n\tApplyHit(Hit);\n}",
    good: "const bool bHitIsValid = IsInRange(Hit) && HasLineOfSight(Hit);\nif (bHitIsValid)\n{\n\tApplyHit(Hit);\n}",
    limits: "Constants kept in members, and functions that only return one.",
    fix: None,
};

const ASSERTING: &[&str] = &[
    "Valid",
    "Validated",
    "Verified",
    "Legit",
    "Legal",
    "Allowed",
    "Permitted",
    "Authorized",
    "Trusted",
    "Approved",
    "Accepted",
    "Can",
    "Permission",
    "Enough",
    "In Range",
    "Line Of Sight",
];
const SWITCHES: &[&str] = &[
    "Debug", "Draw", "Show", "Log", "Verbose", "Editor", "PIE", "UI", "Require", "Ignore", "Skip",
];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let locals =
        cx.functions().flat_map(Function::nodes).filter(|node| node.kind() == Kind::Variable);
    locals.filter(|_| cx.project.is_networked()).filter_map(finding).collect()
}

fn finding(flag: Node<'_>) -> Option<Finding> {
    let (value, name) = (flag.initializer()?.as_bool()?, flag.name());
    if !has_phrase(name, ASSERTING)
        || has_word(name, SWITCHES)
        || flag.is_static()
        || depends_on_build(flag)
        || may_change(flag)
    {
        return None;
    }
    let (branch, function) =
        (flag.uses().find(|&mention| decides_branch(mention))?, flag.function()?);
    let message = format!(
        "`{name}` is always {value}, so the branch that it gates in `{}` only looks like validation. Compute it, or name it for what it is.",
        function.name()
    );
    let finding = Finding::new(
        &RULE,
        flag.location(),
        format!("{}::{name}", function.qualified_name()),
        message,
    );
    is_network_path(function).then(|| finding.related(branch.location(), "gates this branch"))
}

/// Whether each arm of an `#if` declares the flag in its own way.
fn depends_on_build(flag: Node<'_>) -> bool {
    let arm = flag.file().branch_around(flag.span());
    arm.is_some_and(|arm| {
        flag.root().descendants().any(|it| it.name() == flag.name() && !arm.contains(it.span()))
    })
}

fn may_change(flag: Node<'_>) -> bool {
    let is_passed_by_reference = |mention: Node<'_>| {
        let call = mention.parent().filter(|_| mention.role() == Role::Argument);
        let parameter = || call?.callee()?.parameters().nth(mention.argument_position()?);
        call.is_some_and(|call| !call.is_logging())
            && parameter().is_none_or(|parameter| parameter.is_reference() && !parameter.is_const())
    };
    // An archive that is loading writes what it is given.
    let is_streamed = |it: Node<'_>| it.parent().is_some_and(|op| matches!(op.name(), "<<" | ">>"));
    !flag.is_const()
        && (flag.is_reassigned()
            || flag.uses().any(|it| is_passed_by_reference(it) || is_streamed(it)))
}

/// As an operand of the test itself, not as an argument of a call in it.
fn decides_branch(mention: Node<'_>) -> bool {
    let operators =
        mention.ancestors().take_while(|node| matches!(node.kind(), Kind::Unary | Kind::Binary));
    let test = operators.last().unwrap_or(mention);
    let is_verdict = test.parent().is_some_and(|parent| parent.kind() == Kind::Return)
        && test.root().name().ends_with("_Validate");
    test.role() == Role::Condition && test.parent().is_some_and(|parent| parent.kind() == Kind::If)
        || is_verdict && test != mention
}

fn is_network_path(function: Function<'_>) -> bool {
    let follows_rpc = function
        .evidence(Machines::AUTHORITY)
        .is_some_and(|evidence| evidence.origin().rpc().is_some());
    let takes_target_data = function.parameters().any(|parameter| {
        parameter.declared_type().name().starts_with("FGameplayAbilityTargetData")
    });
    follows_rpc
        || takes_target_data
        || function.rpc().is_some()
        || function.validated().is_some()
        || function.calls().any(|call| call.rpc().is_some() || call.name().contains("Replicated"))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check;

    fn hit(body: &str) -> String {
        format!(
            "
//- Gun.h
UCLASS() class AGun : public AActor {{
    UFUNCTION(Server, Reliable) void ServerHit(FVector At);
    void Paint() {{ const bool bCanPaint = true; if (bCanPaint) Splat(); }}
}};
//- Gun.cpp
void AGun::ServerHit_Implementation(FVector At) {{
{body}
}}"
        )
    }

    #[test]
    fn literal_that_gates_a_server_rpc() {
        check(
            &RULE,
            &hit(
                "bool bHitIsValid = true;\n// ^ warning `bHitIsValid`\nif (Ammo > 0 && bHitIsValid) Hurt(At);",
            ),
        );
    }

    #[test]
    fn quiet_when_it_can_change() {
        check(
            &RULE,
            &hit("bool bValid = true; if (Far(At)) bValid = false; if (bValid) Hurt(At);"),
        );
        check(&RULE, &hit("bool bValid = false; Retrace(At, bValid); if (bValid) Hurt(At);"));
    }

    #[test]
    fn quiet_for_a_named_argument_or_a_debug_switch() {
        check(
            &RULE,
            &hit("const bool bCanRicochet = true; if (Trace(At, bCanRicochet)) Hurt(At);"),
        );
        check(&RULE, &hit("const bool bCanDraw = false; if (bCanDraw) Sketch(At);"));
    }

    #[test]
    fn other_names_for_a_check() {
        for name in ["bHasPermission", "bInRange", "bHasLineOfSight", "bHasEnoughGold"] {
            let body =
                format!("const bool {name} = true;\n// ^ warning `{name}`\nif ({name}) Hurt(At);");
            check(&RULE, &hit(&body));
        }
    }

    #[test]
    fn quiet_for_a_flag_that_each_build_sets() {
        let flag = "#if UE_BUILD_SHIPPING\nconst bool bAllowed = false;\n#else\nconst bool bAllowed = true;\n#endif";
        check(&RULE, &hit(&format!("{flag}\nif (bAllowed) Hurt(At);")));
    }

    #[test]
    fn quiet_for_an_option_of_a_real_check() {
        check(
            &RULE,
            &hit(
                "constexpr bool bRequireLineOfSight = true; if (bRequireLineOfSight && !Sees(At)) return;",
            ),
        );
    }
}
