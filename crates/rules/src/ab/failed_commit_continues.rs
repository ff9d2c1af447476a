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
              cooldown with an empty failure branch, is reported as info. So is an override that carries on after its parent's commit. \
              A discarded result is passed over once an effect is already applied.",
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

/// What tells that the ability has ended.
const STILL_ACTIVE: &[&str] = &["IsActive", "bIsActive", "bIsAbilityEnding", "IsEndAbilityValid"];

/// What is put away after a commit has to go whether or not it succeeded.
const TIDYING: &[&str] = &["Clear", "Clean", "Cleanup", "Hide", "Stop", "Unbind"];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let commits = cx.calls_named(&[FULL_COMMITS, PARTIAL_COMMITS].concat()).into_iter();
    let to_parents = cx.calls_named(&["ActivateAbility"]).into_iter();
    // A commit on the way out starts a cooldown, and the clean-up must run either way.
    let commits =
        commits.filter(|commit| commit.function().is_some_and(|f| f.name() != "EndAbility"));
    commits.filter_map(in_own_function).chain(to_parents.filter_map(after_parent)).collect()
}

fn in_own_function(commit: Node<'_>) -> Option<Finding> {
    fall_through(commit).or_else(|| discarded(commit))
}

/// The parent's `return` leaves only the parent.
fn after_parent(call: Node<'_>) -> Option<Finding> {
    let ((commit, work), function) = (work_after_parent(call)?, call.function()?);
    let choice = failure_test(commit).or_else(|| commit.statement())?;
    if !choice.calls().any(Node::ends_ability) || in_own_function(commit).is_some() {
        return None;
    }
    let message = format!(
        "When the commit in its parent fails, `{}` carries on to `{}`, though the ability has ended. Return unless `IsActive()`.",
        function.qualified_name(),
        work.name()
    );
    let finding = Finding::new(&RULE, call.location(), function.qualified_name(), message)
        .level(Level::Info)
        .related(commit.location(), "the parent commits here");
    Some(finding.related(work.location(), "runs after the failure too"))
}

/// The commit that an override's `call` of its parent makes, and what the override does next.
fn work_after_parent(call: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let parent = call.callee().filter(|it| call.is_super_call() && it.is_sound())?;
    let commit = parent.calls().find(|it| it.is_call_to(FULL_COMMITS) && it.lambda().is_none())?;
    // A child may switch the commit off, or make its own.
    let mut settings = commit.conditions().into_iter().flat_map(|it| it.test.influences());
    let own = call.function()?.with_own_helpers(1).into_iter().filter(|&it| it != parent);
    let is_optional = settings.any(|it| it.property().is_some() || it.callee().is_some())
        || own.flat_map(Function::calls).any(|it| it.name().contains("Commit"))
        || was_checked(call)
        || call.class().is_some_and(is_always_allowed);
    if is_optional {
        return None;
    }
    Some((commit, work_after(call.statement()?, call)?))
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
    let parent = commit.callee().filter(|_| commit.is_super_call());
    let payment = parent.and_then(|it| it.calls().find(|call| call.is_call_to(FULL_COMMITS)));
    let after_payment =
        payment.into_iter().flat_map(|it| it.statement().into_iter().chain(it.following()));
    let in_parent = after_payment.flat_map(|it| {
        let helpers = it.calls().filter_map(Node::own_helper).flat_map(Function::writes);
        it.writes().chain(helpers)
    });
    let changed = Vec::from_iter(statement.writes().chain(in_parent).map(|it| it.place.name()));
    let knows_outcome = |node: Node<'a>| {
        let mut helper = node.own_helper().into_iter().flat_map(Function::nodes);
        let is_set = |it: Node<'_>| it.property().is_some() && changed.contains(&it.name());
        (STILL_ACTIVE.contains(&node.name()) || helper.any(|it| asks_if_active(it) || is_set(it)))
            && commit.precedes(node)
            || node.kind() == Kind::Name
                && (node.origin() == commit || changed.contains(&node.name()))
    };
    let is_work = |call: &Node<'a>| {
        let winds_down = call.ends_ability() && call.own_helper().is_none()
            || call.name() == "EndAbility"
            || schedules_end(*call)
            || words(call.name()).next().is_some_and(|verb| TIDYING.contains(&verb))
            || call.is_call_to(&["Empty", "Reset"])
                && call.argument(0).is_none()
                && !call.is_arrow()
            || call.own_helper().is_some_and(starts_by_asking)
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

/// Whether a helper first makes sure that the ability is still active.
fn starts_by_asking(helper: Function<'_>) -> bool {
    let mut statements = helper.body().into_iter().flat_map(Node::statements);
    let Some(first) = statements.next() else { return false };
    let mut tested = first.child(Role::Condition).into_iter().flat_map(Node::descendants);
    tested.any(asks_if_active)
        && (first.child(Role::Then).is_some_and(Node::always_exits) || statements.next().is_none())
}

fn asks_if_active(node: Node<'_>) -> bool {
    STILL_ACTIVE.contains(&node.name()) && node.is_on_self()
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

fn was_checked(commit: Node<'_>) -> bool {
    commit.conditions().iter().any(|known| {
        known.holds && known.test.is_call_to(&["CommitCheck", "CheckCost", "K2_CheckAbilityCost"])
    })
}

fn discarded(commit: Node<'_>) -> Option<Finding> {
    let parent = commit.parent().filter(|_| commit.is_call_to(FULL_COMMITS))?;
    let is_dropped = parent.kind() == Kind::Statement
        || parent.kind() == Kind::Variable
            && parent.role() != Role::Condition
            && parent.uses().all(Node::is_in_logging);
    if !is_dropped
        || was_checked(commit)
        || pays_afterwards(commit)
        || commit.class().is_some_and(is_always_allowed)
    {
        return None;
    }
    let function = commit.function()?;
    let in_child = || function.callers().find_map(|it| Some(work_after_parent(it.site)?.1));
    let work = work_after(commit.statement()?, commit).or_else(in_child)?;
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
mod tests;
