use uelint_model::{Kind, Node, Property, Role, has_identifier, has_word, words};

use super::hooks::cases_run_from;
use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "GC-11",
    name: "constant-mode-disables-code",
    level: Level::Info,
    summary: "A mode variable that nothing changes always picks a branch that returns early.",
    problem: "The variable looks like a setting, but no code writes it and no console variable is bound to it. Its initial value \
              selects an early return, so the rest of the function has never run.",
    silence: "The variable is not `const`, so the compiler does not call the rest unreachable.",
    symptom: "Breakpoints that never hit, delegates that are never bound and counters that stay at zero, in code that looks live.",
    guardrail: "Bind the variable to a console variable or a setting, or delete the code that it turns off.",
    bad: "static bool bPreload = false;\n\nvoid UCueLoader::Start()\n{\n\tif (!bPreload)\n\t{\n\t\treturn;\n\t}\n\tBindLoadEvents();\n}",
    good: "static bool bPreload = false;\nstatic FAutoConsoleVariableRef CVarPreload(TEXT(\"Cues.Preload\"), bPreload, TEXT(\"Preload cues\"));",
    limits: "Values changed in a debugger. Constants, a function's own statics, and switches named for debugging or logging, are taken as deliberate.",
    fix: None,
};

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for variable in cx.properties().filter(|it| is_mode(*it)) {
        let Some(value) = variable.declaration().initializer().filter(|it| is_constant(*it)) else {
            continue;
        };
        let mentions =
            || variable.file().mentions(variable.name()).filter(|it| it.local().is_none());
        let dead_ends: Vec<_> =
            mentions().filter_map(|it| Some((it, code_cut_off(it, value)?))).collect();
        if !dead_ends.is_empty() && never_changes(variable) {
            findings.extend(
                dead_ends.into_iter().filter_map(|(test, dead)| finding(test, value, dead)),
            );
        }
    }
    findings
}

fn is_mode(variable: Property<'_>) -> bool {
    let declaration = variable.declaration();
    (variable.class().is_none() || declaration.is_static())
        && !declaration.is_const()
        && !has_word(variable.name(), &["Debug", "Log", "Logging", "Draw", "Verbose", "Trace"])
}

/// A bool, a number or an enumerator.
fn is_constant(value: Node<'_>) -> bool {
    let is_enumerator = value.kind() == Kind::Name
        && value.property().is_none()
        && !uelint_model::is_macro_name(value.name());
    value.as_bool().is_some() || value.as_number().is_some() || is_enumerator
}

fn never_changes(variable: Property<'_>) -> bool {
    let (file, name) = (variable.file(), variable.name());
    let is_read = |mention: Node<'_>| {
        mention.parent().is_some_and(|parent| match parent.kind() {
            Kind::Binary | Kind::If | Kind::Switch | Kind::Ternary | Kind::Cast => true,
            Kind::Unary => parent.name() != "&",
            Kind::Assign => mention.role() == Role::Right,
            Kind::Variable => mention.role() == Role::Value && !parent.is_reference(),
            _ => parent.is_logging() || parent.name() == "static_cast",
        })
    };
    // Outside a function, a macro or a registration that parses as a prototype leaves no mention.
    let holds_name = |text: &str| has_identifier(text, name);
    let is_hidden = file.macros().any(|call| call.arguments().any(holds_name))
        || file
            .function_nodes()
            .any(|root| root.child(Role::Body).is_none() && holds_name(root.text()));
    // A class's `static` with no value only declares the variable that is defined outside it.
    let defines = |it: Node<'_>| !it.is_static() || it.initializer().is_some();
    let has_twin = file
        .properties()
        .any(|other| other != variable && other.name() == name && defines(other.declaration()));
    !is_hidden
        && !has_twin
        && file.functions().all(|it| it.definition().is_none() || it.is_sound())
        && file.project().mentions(name).filter(|it| it.local().is_none()).all(is_read)
}

/// The first statement that never runs because `mention` has `value`.
fn code_cut_off<'a>(mention: Node<'a>, value: Node<'a>) -> Option<Node<'a>> {
    let branch = mention.statement().filter(|_| mention.is_tested())?;
    let test = branch.child(Role::Condition)?;
    let arm = match branch.kind() {
        Kind::Switch if test == mention => {
            let cases = || branch.child(Role::Body).into_iter().flat_map(Node::children);
            let chosen = cases()
                .find(|case| case.value().is_some_and(|it| is_equal(it, value) == Some(true)));
            *cases_run_from(chosen.or_else(|| cases().find(|case| case.value().is_none()))?)
                .last()?
        }
        Kind::If => {
            branch.child(if outcome(test, mention, value)? { Role::Then } else { Role::Else })?
        }
        _ => return None,
    };
    let file = branch.file();
    let exit = first_exit(arm).filter(|exit| exit.kind() == Kind::Return)?;
    let is_in_every_build =
        file.branch_around(exit.span()) == file.branch_around(branch.root().span());
    // Code beyond the enclosing block can be reached without passing the branch.
    let block = branch.parent()?;
    let mut rest = branch.following().into_iter().filter(|&statement| block.contains(statement));
    rest.find(|statement| statement.calls().any(|call| !call.is_logging()))
        .filter(|_| is_in_every_build)
}

fn first_exit(arm: Node<'_>) -> Option<Node<'_>> {
    arm.statements().find(|statement| statement.always_exits())
}

/// The result of `test`, where the variable's value settles it.
fn outcome(test: Node<'_>, mention: Node<'_>, value: Node<'_>) -> Option<bool> {
    let condition = test.as_condition(true);
    let result = match (condition.test.name(), condition.test.operands()) {
        _ if condition.test == mention => {
            value.as_bool().or(value.as_number().map(|it| it != 0.0))?
        }
        (operator @ ("&&" | "||"), Some((left, right))) => {
            let side = if left.contains(mention) { left } else { right };
            outcome(side, mention, value).filter(|&result| result == (operator == "||"))?
        }
        (operator @ ("==" | "!="), Some((left, right))) if left == mention || right == mention => {
            is_equal(if left == mention { right } else { left }, value)? == (operator == "==")
        }
        ("<=", Some((left, right))) if left == mention => {
            value.as_number()? <= right.as_number()?
        }
        (">", Some((left, right))) if left == mention => value.as_number()? > right.as_number()?,
        _ => return None,
    };
    Some(result == condition.holds)
}

fn is_equal(a: Node<'_>, b: Node<'_>) -> Option<bool> {
    match a.as_number().zip(b.as_number()) {
        Some((a, b)) => Some(a == b),
        None => (a.kind() == b.kind() && is_constant(a)).then(|| a.name() == b.name()),
    }
}

fn finding(test: Node<'_>, value: Node<'_>, dead: Node<'_>) -> Option<Finding> {
    let function = test.function()?;
    let shown = if words(value.name()).next().is_some() { value.name() } else { value.text() };
    let message = format!(
        "Nothing changes `{}` from `{shown}`, so `{}` always returns here and the rest of it has never run. \
         Bind the variable to a setting, or delete the dead code.",
        test.name(),
        function.name()
    );
    let finding = Finding::new(&RULE, test.location(), function.qualified_name(), message)
        .related(value.location(), "its only value")
        .related(dead.calls().next()?.location(), "this never runs");
    Some(finding)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check;

    fn loader(globals: &str, branch: &str) -> String {
        format!(
            "//- Loader.cpp\n{globals}\nvoid ULoader::Start() {{\n{branch}\n    BindEvents();\n}}"
        )
    }

    const MODE: &str = "namespace Tuning { static EMode Mode = EMode::Eager; }";
    const SWITCH: &str = "switch (Tuning::Mode) { case EMode::Lazy: break; case EMode::Eager: case EMode::Never: return; }";

    #[test]
    fn a_switch_arm_that_falls_to_a_return() {
        check(&RULE, &loader(MODE, &format!("{SWITCH}\n// ^ info `Mode`")));
        check(&RULE, &loader(&MODE.replace("Eager", "Lazy"), SWITCH));
    }

    #[test]
    fn if_statements() {
        check(
            &RULE,
            &loader("static bool bOn = false;", "if (!bOn || !World) { return; }\n// ^ info `bOn`"),
        );
        check(&RULE, &loader(MODE, "if (Tuning::Mode != EMode::Lazy) return;\n// ^ info `Mode`"));
        check(&RULE, &loader("static bool bOn = false;", "if (!bOn && !World) return;"));
        check(&RULE, &loader("static bool bOn = true;", "if (bOn == false) return;"));
    }

    #[test]
    fn quiet_when_anything_writes_or_binds_it() {
        for change in [
            "void SetLazy() { Tuning::Mode = EMode::Lazy; }",
            "static FAutoConsoleVariableRef CVarMode(TEXT(\"Mode\"), Tuning::Mode, TEXT(\"\"));",
            "BIND_SETTING(Tuning::Mode);",
        ] {
            check(&RULE, &loader(&format!("{MODE}\n{change}"), SWITCH));
        }
    }

    #[test]
    fn quiet_for_deliberate_switches() {
        check(&RULE, &loader("static const bool bOn = false;", "if (!bOn) return;"));
        check(&RULE, &loader("static bool bDebugDraw = false;", "if (!bDebugDraw) return;"));
    }

    #[test]
    fn quiet_when_the_rest_can_be_reached_round_the_branch() {
        check(&RULE, &loader("static bool bOn = false;", "if (IsReady()) { if (!bOn) return; }"));
    }
}
