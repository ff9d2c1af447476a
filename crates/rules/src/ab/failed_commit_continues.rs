use uelint_model::{Class, Function, Kind, Node, Role, has_phrase, has_word, words};

use crate::fix::{are_built_together, insert_after};
use crate::{Context, Finding, Fix, Level, Rule, Safety};

pub(super) static RULE: Rule = Rule {
    id: "AB-02",
    name: "failed-commit-continues",
    level: Level::Warning,
    summary: "An ability does its work even though its commit failed.",
    problem: "The branch for a failed `CommitAbility` does not leave the function, so the code below it runs. `EndAbility` is an \
              ordinary call and does not return for you. A commit whose result is thrown away, or a commit of only the cost or \
              cooldown with an empty failure branch, is reported as info. A discarded result is passed over once an effect is already applied.",
    silence: "Cost and cooldown are checked once before activation, so the commit fails only when they change in between.",
    symptom: "Now and then an ability fires with no cost or cooldown, or starts a task on an ability that has already ended.",
    guardrail: "End the ability and return.",
    bad: "if (!CommitAbility(Handle, ActorInfo, ActivationInfo))\n{\n\tK2_CancelAbility();\n}\nThrowGrenade();",
    good: "if (!CommitAbility(Handle, ActorInfo, ActivationInfo))\n{\n\tK2_CancelAbility();\n\treturn;\n}\nThrowGrenade();",
    limits: "Commits made in a Blueprint, or in a helper that hands the result on.",
    fix: Some("Adds `return;` to a failure branch that ends the ability on every path."),
};

const FULL_COMMITS: &[&str] = &["CommitAbility", "K2_CommitAbility"];
const PARTIAL_COMMITS: &[&str] = &[
    "CommitCheck",
    "CommitAbilityCost",
    "CommitAbilityCooldown",
    "K2_CommitAbilityCost",
    "K2_CommitAbilityCooldown",
];

/// What is put away after a commit has to go whether or not it succeeded.
const TIDYING: &[&str] = &["Clear", "Clean", "Cleanup", "Hide", "Stop", "Unbind"];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let commits = cx.calls_named(&[FULL_COMMITS, PARTIAL_COMMITS].concat()).into_iter();
    // A commit on the way out starts a cooldown, and the clean-up must run either way.
    let commits =
        commits.filter(|commit| commit.function().is_some_and(|f| f.name() != "EndAbility"));
    commits.filter_map(|commit| fall_through(commit).or_else(|| discarded(commit))).collect()
}

fn fall_through(commit: Node<'_>) -> Option<Finding> {
    let branch = failure_test(commit)?;
    let failure = branch.child(Role::Then)?;
    if failure.always_exits() || branch.child(Role::Else).is_some() {
        return None;
    }
    let gives_up = failure.calls().any(Node::ends_ability);
    // An ability may well go on without its cooldown or an upkeep.
    let may_be_optional = !gives_up && !commit.is_call_to(FULL_COMMITS);
    if may_be_optional && failure.statements().next().is_some() {
        return None;
    }
    let (work, function) = (work_after(branch, commit)?, commit.function()?);
    let message = format!(
        "When `{}` fails, `{}` carries on to `{}`, so the ability acts without being paid for. End it and return.",
        commit.name(),
        function.name(),
        work.name()
    );
    let finding = Finding::new(&RULE, commit.location(), function.qualified_name(), message)
        .warning_if(!may_be_optional)
        .related(work.location(), "runs after the failure too");
    Some(if !gives_up {
        finding.help("End the ability in this branch, then return. A bare return leaves it active.")
    } else if function.returns_void() && commit.lambda().is_none() {
        finding.fix(add_return(failure))
    } else {
        finding
    })
}

/// The `if` whose first branch is the one taken when the commit fails.
fn failure_test(commit: Node<'_>) -> Option<Node<'_>> {
    let decides = |branch: &Node<'_>| {
        let implies = |result: bool, committed: bool| {
            let tests = branch.child(Role::Condition).map(|test| test.implied_conditions(result));
            let mut known = tests.into_iter().flatten();
            known.any(|known| known.test.origin() == commit && known.holds == committed)
        };
        branch.kind() == Kind::If && (implies(true, false) || implies(false, true))
    };
    // One test may only report the failure, and leave the return to a later one.
    let mut branches = commit.root().descendants().filter(decides);
    let first = branches.next()?;
    branches.all(|later| !later.child(Role::Then).is_some_and(Node::always_exits)).then_some(first)
}

/// A call after `statement` that neither winds the ability down nor waits on the outcome.
fn work_after<'a>(statement: Node<'a>, commit: Node<'a>) -> Option<Node<'a>> {
    let changed: Vec<&str> = statement.writes().map(|write| write.place.name()).collect();
    let knows_outcome = |node: Node<'a>| {
        node.is_call_to(&["IsActive"]) && commit.precedes(node)
            || node.kind() == Kind::Name
                && (node.origin() == commit || changed.contains(&node.name()))
    };
    let is_work = |call: &Node<'a>| {
        let winds_down = call.ends_ability() && call.own_helper().is_none()
            || call.name() == "EndAbility"
            || schedules_end(*call)
            || words(call.name()).next().is_some_and(|verb| TIDYING.contains(&verb))
            || call.name().starts_with("Consume") && call.name().contains("Replicated");
        let only_asks =
            |result: Node<'_>| result.writes().next().is_none() && result.calls().all(is_question);
        let is_query = (is_question(*call)
            || call.callee().and_then(Function::only_result).is_some_and(only_asks))
            && call.parent().is_some_and(|parent| parent.kind() != Kind::Statement);
        !winds_down
            && !is_query
            && !redraws(call.name())
            && !call.is_in_logging()
            && call.asserted().is_none()
            && !call.conditions().iter().any(|known| known.test.descendants().any(knows_outcome))
    };
    let work = statement.following().into_iter().flat_map(Node::calls).filter(is_work);
    // A step of the ability's own, or a call that stands alone, says more than one that makes an argument.
    let stands_alone =
        |call: &Node<'a>| call.parent().is_some_and(|it| it.kind() == Kind::Statement);
    let is_payment = |call: &Node<'a>| call.name().contains("Commit");
    let only_listens =
        |call: &Node<'a>| call.is_call_to(&["AddDynamic", "AddUniqueDynamic", "AddUObject"]);
    work.min_by_key(|call| {
        (is_payment(call) || only_listens(call), !stands_alone(call) && call.own_helper().is_none())
    })
}

fn is_question(call: Node<'_>) -> bool {
    words(call.name()).next().is_some_and(|it| ["Get", "Is", "Has", "Find"].contains(&it))
        || call.is_call_to(&["Cast", "CastChecked", "RequestGameplayTag"])
}

/// Bringing the screen up to date is right whichever way the commit went.
fn redraws(name: &str) -> bool {
    matches!(words(name).next(), Some("Update" | "Refresh"))
        && has_word(name, &["UI", "HUD", "Widget", "Widgets", "Display", "Icon", "Icons"])
}

/// Whether the call binds `EndAbility` to a delegate, or sets a timer for that.
fn schedules_end(call: Node<'_>) -> bool {
    let binds_end = |call: Node<'_>| {
        let mut bound = call.arguments().filter(|it| it.name() == "&").filter_map(Node::value);
        bound.any(|it| matches!(it.name(), "EndAbility" | "K2_EndAbility"))
    };
    let delegates = call
        .arguments()
        .filter_map(Node::local)
        .filter(|it| it.declared_type().name() == "FTimerDelegate");
    binds_end(call) || delegates.flat_map(Node::uses).filter_map(Node::parent).any(binds_end)
}

fn add_return(failure: Node<'_>) -> Option<Fix> {
    let last = if failure.is_list() { failure.children().last() } else { Some(failure) };
    // A `return` must follow an ending on every path, and must not be dead code.
    let ends = |it: Node<'_>| it.value().is_some_and(Node::ends_ability);
    let last = last.filter(|&it| are_built_together(it, failure) && always_does(failure, ends))?;
    let edit = insert_after(last, "return;");
    Some(Fix::new("Return after the failed commit", Safety::Unsafe, [edit]))
}

fn always_does(statement: Node<'_>, is_it: fn(Node<'_>) -> bool) -> bool {
    let in_arm = |it: Node<'_>, role| it.child(role).is_some_and(|arm| always_does(arm, is_it));
    statement.statements().any(|it| is_it(it) || in_arm(it, Role::Then) && in_arm(it, Role::Else))
}

/// An ability that lets itself start whatever its cost and cooldown say is meant to act regardless.
fn is_always_allowed(class: Class<'_>) -> bool {
    let hook = class.find_function("CanActivateAbility");
    hook.is_some_and(|it| it.returns().next().is_some() && !it.can_refuse())
}

/// Whether an effect is already applied, so that the commit only settles up and no test could stop the act.
fn pays_afterwards(commit: Node<'_>) -> bool {
    let applies = |call: Node<'_>| has_phrase(call.name(), &["ApplyGameplayEffect"]);
    commit.root().calls().any(|call| applies(call) && call.always_precedes(commit))
}

fn discarded(commit: Node<'_>) -> Option<Finding> {
    let parent = commit.parent().filter(|_| commit.is_call_to(FULL_COMMITS))?;
    let is_dropped = parent.kind() == Kind::Statement
        || parent.kind() == Kind::Variable
            && parent.role() != Role::Condition
            && parent.uses().all(Node::is_in_logging);
    let was_checked = commit.conditions().iter().any(|known| {
        known.holds && known.test.is_call_to(&["CommitCheck", "CheckCost", "K2_CheckAbilityCost"])
    });
    if !is_dropped
        || was_checked
        || pays_afterwards(commit)
        || commit.class().is_some_and(is_always_allowed)
    {
        return None;
    }
    let (work, function) = (work_after(commit.statement()?, commit)?, commit.function()?);
    let message = format!(
        "`{}` ignores the result of `{}`, so `{}` runs even when the cost or cooldown refuses. Test it, then end the ability and return.",
        function.name(),
        commit.name(),
        work.name()
    );
    let finding = Finding::new(&RULE, commit.location(), function.qualified_name(), message);
    Some(finding.level(Level::Info).related(work.location(), "runs after a failure too"))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::ab::{ability, activation};
    use crate::testing::{check, check_fix};

    fn dash(body: &str) -> String {
        ability("void Abort() { K2_CancelAbility(); }", &activation(body))
    }

    #[test]
    fn failure_branch_that_falls_through() {
        for test in [
            "if (!CommitAbility(Spec, Actor, Info))",
            "if (CommitAbility(Spec, Actor, Info) == false)",
            "if (!IsActive()) return; if (!CommitAbility(Spec, Actor, Info))",
            "if (!Actor || !CommitAbility(Spec, Actor, Info))",
            "if (bCosts && !CommitAbility(Spec, Actor, Info))",
            "const bool bPaid = CommitAbility(Spec, Actor, Info); if (!bPaid)",
        ] {
            check(
                &RULE,
                &dash(&format!("{test}\n// ^ warning `CommitAbility`\n{{ Abort(); }} Leap();")),
            );
        }
    }

    #[test]
    fn quiet_when_the_work_is_skipped() {
        for body in [
            "if (!K2_CommitAbility()) { Abort(); return; } Leap();",
            "if (!K2_CommitAbility()) { Abort(); } else { Leap(); }",
            "if (K2_CommitAbility()) { Leap(); } K2_EndAbility();",
            "const bool bFailed = !K2_CommitAbility(); if (bFailed) { Abort(); return; } Leap();",
            "if (!K2_CommitAbility()) { Abort(); } if (IsActive()) { Leap(); }",
            "bool bOk = true; if (!K2_CommitAbility()) { bOk = false; } if (bOk) { Leap(); }",
            "const bool bOk = K2_CommitAbility(); if (!bOk) { Abort(); } if (bOk) { Leap(); }",
        ] {
            check(&RULE, &dash(body));
        }
    }

    #[test]
    fn quiet_when_no_work_follows() {
        check(
            &RULE,
            &dash("Leap(); if (!K2_CommitAbility()) { Abort(); } UE_LOG(L, Log, Name());"),
        );
        check(&RULE, &dash("Leap(); K2_CommitAbility(); K2_EndAbility();"));
    }

    #[test]
    fn discarded_result_is_info() {
        check(&RULE, &dash("K2_CommitAbility();\n// ^ info `K2_CommitAbility`\nLeap();"));
        check(&RULE, &dash("K2_CommitAbilityCooldown(); Leap();"));
        check(&RULE, &dash("if (CommitCheck(Spec, Actor, Info)) { K2_CommitAbility(); Leap(); }"));
    }

    #[test]
    fn fix_adds_the_return() {
        let fix = |before: &str, after: &str| {
            check_fix(&RULE, &dash(before), &format!("//- Dash.cpp\n{}", activation(after)));
        };
        fix(
            "\tif (!K2_CommitAbility())\n\t{\n\t\tAbort();\n\t}\n\tLeap();",
            "\tif (!K2_CommitAbility())\n\t{\n\t\tAbort();\n\t\treturn;\n\t}\n\tLeap();",
        );
        fix(
            "\tif (!K2_CommitAbility()) Abort();\n\tLeap();",
            "\tif (!K2_CommitAbility()) { Abort(); return; }\n\tLeap();",
        );
    }

    #[test]
    fn no_fix_that_would_leave_the_ability_active() {
        let body = "if (!K2_CommitAbility()) {}\n// ^ warning `K2_CommitAbility`\nLeap();";
        assert!(check(&RULE, &dash(body))[0].fixes.is_empty());
    }

    #[test]
    fn quiet_when_the_ability_means_to_go_on() {
        check(&RULE, &dash("if (!K2_CommitAbilityCooldown()) { Note(); } Leap();"));
        check(&RULE, &ability("void EndAbility() override { K2_CommitAbility(); Land(); }", ""));
    }

    #[test]
    fn message_names_the_action() {
        let body = "if (!K2_CommitAbility()) Abort();\n// ^ warning `K2_CommitAbility`\nauto Way = FVector(1); Leap(Way);";
        assert!(check(&RULE, &dash(body))[0].message.contains("carries on to `Leap`"));
    }

    #[test]
    fn a_partial_commit_whose_failure_branch_is_empty() {
        let test = "if (!K2_CommitAbilityCooldown())";
        check(&RULE, &dash(&format!("{test}\n// ^ info `K2_CommitAbilityCooldown`\n{{}} Leap();")));
    }

    #[test]
    fn the_work_named_is_the_abilitys_own_and_not_its_payment() {
        let body = "if (!K2_CommitAbility()) { K2_EndAbility(); }
const bool bHit = CastNet(); if (bHit) { CommitExecute(Spec, Actor, Info); }";
        let project = crate::testing::project(&ability(
            "bool CastNet() { return Pull(); }",
            &activation(body),
        ));
        let findings = crate::check(&project, &[&RULE], None).findings;
        assert!(findings[0].message.contains("carries on to `CastNet`"));
    }

    #[test]
    fn a_timer_that_only_ends_the_ability_is_no_work() {
        let body = |mark: &str, bound: &str| {
            dash(&format!("if (!K2_CommitAbility()){mark}{{ Abort(); }}
                FTimerDelegate Later; Later.BindUObject(this, &ThisClass::{bound}); Timers.SetTimer(Handle, Later, 1, false);"))
        };
        check(&RULE, &body("", "K2_EndAbility"));
        check(&RULE, &body("\n// ^ warning `K2_CommitAbility`\n", "Leap"));
    }

    #[test]
    fn tidying_up_is_no_work() {
        check(&RULE, &dash("if (!K2_CommitAbility()) { Abort(); } ClearPreview(); HideReticle();"));
        let body = "if (!K2_CommitAbility()) { Abort(); }\n// ^ warning `K2_CommitAbility`\nClearPreview(); Leap();";
        assert!(check(&RULE, &dash(body))[0].message.contains("carries on to `Leap`"));
    }

    #[test]
    fn no_return_that_only_some_builds_would_have() {
        let body = "if (!K2_CommitAbility()) { Abort();\n// ^ warning `K2_CommitAbility`\n#if WITH_EDITOR\nTrace();\n#endif\n} Leap();";
        assert_eq!(check(&RULE, &dash(body))[0].fixes, []);
    }

    #[test]
    fn redrawing_is_no_work() {
        let failed = "if (!K2_CommitAbility()) { Abort(); }";
        check(&RULE, &dash(&format!("{failed} UpdateCooldownUI(); Screen->RefreshHud();")));
        for work in ["UpdateVelocity();", "ShowTargetingUI();", "UpdateHUD(); Leap();"] {
            check(&RULE, &dash(&format!("{failed}\n// ^ warning `K2_CommitAbility`\n{work}")));
        }
    }

    #[test]
    fn a_discarded_result_is_meant_where_activation_is_always_allowed() {
        let allowing = |answer: &str, mark: &str| {
            let hook = format!("bool CanActivateAbility() const override {{ return {answer}; }}");
            check(
                &RULE,
                &ability(&hook, &activation(&format!("K2_CommitAbility();{mark}\nLeap();"))),
            );
        };
        allowing("true", "");
        allowing("Super::CanActivateAbility()", "\n// ^ info `K2_CommitAbility`");
    }

    #[test]
    fn a_discarded_result_is_moot_once_the_effect_is_applied() {
        let apply = "System->ApplyGameplayEffectSpecToSelf(Rage);";
        check(&RULE, &dash(&format!("{apply} K2_CommitAbility(); Leap();")));
        for before in [format!("if (bAngry) {{ {apply} }}"), format!("if (bAngry) {apply}")] {
            check(
                &RULE,
                &dash(&format!(
                    "{before} K2_CommitAbility();\n// ^ info `K2_CommitAbility`\nLeap();"
                )),
            );
        }
    }

    #[test]
    fn the_work_named_is_the_task_and_not_its_listener() {
        let body = "K2_CommitAbility();\n// ^ info `K2_CommitAbility`
        Task->OnDone.AddDynamic(this, &ThisClass::Land); Task->ReadyForActivation();";
        assert!(check(&RULE, &dash(body))[0].message.contains("`ReadyForActivation` runs"));
    }

    #[test]
    fn a_macro_that_always_returns_leaves_the_function() {
        let with = |body: &str, mark: &str| {
            dash(&format!(
                "#define GIVE_UP {body}\nif (!K2_CommitAbility()) {{ GIVE_UP; }} Leap();\n{mark}"
            ))
        };
        check(&RULE, &with("do { Abort(); return; } while (0)", ""));
        check(&RULE, &with("if (bIsStrict) return", "// ^ warning `K2_CommitAbility`"));
    }

    #[test]
    fn no_return_on_a_path_that_leaves_the_ability_active() {
        for (failure, fixes) in [
            ("{ if (Event) Abort(); }", 0),
            ("{ if (Event) Abort(); else Tell(); }", 0),
            ("{ if (Event) Abort(); else K2_EndAbility(); }", 1),
            ("{ if (Event) Tell(); Abort(); }", 1),
        ] {
            let body = format!(
                "if (!K2_CommitAbility())\n// ^ warning `K2_CommitAbility`\n{failure} Leap();"
            );
            assert_eq!(check(&RULE, &dash(&body))[0].fixes.len(), fixes, "{failure}");
        }
    }

    #[test]
    fn the_return_goes_inside_an_unlikely_branch() {
        let body = |end: &str| {
            format!("if (!K2_CommitAbility()) [[unlikely]] {{ Abort();{end} }} Leap();")
        };
        check_fix(
            &RULE,
            &dash(&body("")),
            &format!("//- Dash.cpp\n{}", activation(&body(" return;"))),
        );
    }
}
