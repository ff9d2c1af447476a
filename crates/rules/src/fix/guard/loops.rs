//! Loops that a client might never leave, once a guard skips a step of theirs.

use uelint_model::{Kind, Node, Role, Write};

/// Whether `site` is in a loop that is not sure to end without the `skipped` statements.
pub(super) fn may_hang<'a>(site: Node<'a>, skipped: &[Node<'a>]) -> bool {
    site.ancestors().any(|it| it.kind() == Kind::Loop && !is_counted(it, skipped))
}

/// Whether the loop tests a variable that each turn steps, and that nothing else changes.
fn is_counted<'a>(around: Node<'a>, skipped: &[Node<'a>]) -> bool {
    let body = around.child(Role::Body);
    let can_skip = |step: Node<'a>| {
        around.descendants().any(|it| it.kind() == Kind::Continue && it.precedes(step))
    };
    let is_each_turn = |step: Node<'a>| match body.filter(|it| it.contains(step)) {
        Some(body) => body.statements().any(|it| it.value() == Some(step)) && !can_skip(step),
        None => true,
    };
    let is_counter = |name: Node<'a>| {
        let is_step = |write: &Write<'a>| {
            write.place.reads_as(name)
                && write.place.local() == name.local()
                && write.node.statement().is_none_or(|it| it.role() != Role::Init)
        };
        let steps: Vec<_> = around.writes().filter(is_step).map(|it| it.node).collect();
        matches!(steps[..], [step] if step.kind() != Kind::Call && is_each_turn(step))
            && !skipped.iter().flat_map(|it| it.writes()).any(|it| is_step(&it))
    };
    let test = around.child(Role::Condition);
    let is_once = test.is_some_and(|it| it.as_bool() == Some(false) || it.as_number() == Some(0.0));
    let needed = test.into_iter().flat_map(|it| it.implied_conditions(true));
    let mut limits = needed.filter(|it| !matches!(it.test.name(), "||" | "&&"));
    is_once || limits.any(|it| it.test.descendants().any(is_counter))
}
