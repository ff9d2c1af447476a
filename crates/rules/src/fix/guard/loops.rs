//! Loops that a client might never leave, once a guard skips a step of theirs.

use uelint_model::{Function, Kind, Node, Role, Write};

/// Whether `site` is in a loop whose end may depend on the `skipped` statements.
pub(super) fn may_hang<'a>(site: Node<'a>, skipped: &[Node<'a>]) -> bool {
    let mut loops = site.ancestors().filter(|it| it.kind() == Kind::Loop);
    loops.any(|around| {
        let changed = changed_by(skipped);
        let depends = |value: Node<'a>| {
            let mut read = with_callees(value).filter_map(Node::variable);
            value.contains(site) || read.any(|it| changed.contains(&it))
        };
        !is_counted(around, &changed) && deciders(around).into_iter().any(depends)
    })
}

/// The nodes of `code`, and of the functions that it calls.
fn with_callees(code: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let callees = code.calls().filter_map(Node::callee).flat_map(|it| it.with_callees(1));
    code.descendants().chain(callees.flat_map(Function::nodes))
}

/// The declarations of the variables that `statements` write.
fn changed_by<'a>(statements: &[Node<'a>]) -> Vec<Node<'a>> {
    let writes = statements.iter().flat_map(|&it| with_callees(it)).filter_map(Node::as_write);
    let variables = |write: Write<'a>| {
        let members = write.path().into_iter().map(|(member, _)| member.declaration());
        members.chain(write.place.variable())
    };
    writes.flat_map(variables).collect()
}

/// Each test in the loop, and each value that it gives to a variable of those tests.
fn deciders(around: Node<'_>) -> Vec<Node<'_>> {
    let tests = Vec::from_iter(around.descendants().filter(|it| it.role() == Role::Condition));
    let tested = tests.iter().flat_map(|it| it.descendants()).filter_map(Node::variable);
    let tested = Vec::from_iter(tested);
    let steps =
        around.writes().filter(|it| it.place.variable().is_some_and(|it| tested.contains(&it)));
    let starts = tested.iter().filter(|&&it| around.contains(it)).filter_map(|it| it.initializer());
    steps.filter_map(Write::value).chain(starts).chain(tests).collect()
}

/// Whether the loop tests a variable that each turn counts on, and that nothing else changes.
fn is_counted<'a>(around: Node<'a>, changed: &[Node<'a>]) -> bool {
    let can_skip = |step: Node<'a>| {
        around.descendants().any(|it| it.kind() == Kind::Continue && it.precedes(step))
    };
    let is_each_turn =
        |step: Node<'a>| match around.child(Role::Body).filter(|it| it.contains(step)) {
            Some(body) => body.statements().any(|it| it.value() == Some(step)) && !can_skip(step),
            None => true,
        };
    let is_counter = |variable: Node<'a>| {
        let is_step = |write: &Write<'a>| {
            write.place.variable() == Some(variable)
                && write.node.statement().is_none_or(|it| it.role() != Role::Init)
        };
        let steps: Vec<_> = around.writes().filter(is_step).map(|it| it.node).collect();
        let counts = |step: Node<'a>| {
            matches!(step.name(), "++" | "--" | "+=" | "-=")
                && step.descendants().filter_map(Node::variable).all(|it| !changed.contains(&it))
        };
        matches!(steps[..], [step] if counts(step) && is_each_turn(step))
    };
    let test = around.child(Role::Condition);
    let is_once = test.is_some_and(|it| it.as_bool() == Some(false) || it.as_number() == Some(0.0));
    let needed = test.into_iter().flat_map(|it| it.implied_conditions(true));
    let limits = needed.filter(|it| !matches!(it.test.name(), "||" | "&&"));
    is_once
        || limits.flat_map(|it| it.test.descendants()).filter_map(Node::variable).any(is_counter)
}
