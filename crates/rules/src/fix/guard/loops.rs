//! Loops that a client might never leave, once a guard skips a step of theirs.
//!
//! State can reach a loop's test in too many ways to follow, so a loop must be seen to end.

use std::cell::LazyCell;

use uelint_model::{Function, Kind, Node, Role, Write};

const CALLER_DEPTH: u32 = 3;

/// Whether `function` runs in a loop, or calls itself, in a way that may not end without the `skipped` statements.
/// Only the calls that are `left` still run on clients.
pub(super) fn may_hang<'a>(
    function: Function<'a>,
    skipped: &[Node<'a>],
    is_left: &impl Fn(&Node<'a>) -> bool,
) -> bool {
    let calls = |callee: Function<'a>| callee.direct_callers().map(|it| it.site).filter(is_left);
    let (mut sites, mut level) = (Vec::new(), vec![function]);
    for _ in 0..CALLER_DEPTH {
        let found = Vec::from_iter(level.into_iter().flat_map(calls));
        level = found.iter().filter_map(|it| it.function()).collect();
        level.sort();
        level.dedup();
        sites.extend(found);
    }
    let recurses = |site: &Node<'a>| {
        site.is_on_self() && [Some(function), site.callee()].contains(&site.function())
    };
    let around = sites.iter().chain(skipped).flat_map(|it| it.ancestors());
    let mut loops = around.filter(|it| it.kind() == Kind::Loop);
    let changed = LazyCell::new(|| changed_by(skipped));
    sites.iter().any(recurses) || loops.any(|it| !ends(it, &changed))
}

/// The declarations of the variables that `statements` write, themselves or in what they call.
fn changed_by<'a>(statements: &[Node<'a>]) -> Vec<Node<'a>> {
    let callees = statements.iter().flat_map(|it| it.calls()).filter_map(Node::callee);
    let below = callees.flat_map(|it| it.with_callees(1)).flat_map(Function::writes);
    let variables = |write: Write<'a>| {
        let members = write.path().into_iter().map(|(member, _)| member.declaration());
        members.chain(write.place.variable())
    };
    statements.iter().flat_map(|it| it.writes()).chain(below).flat_map(variables).collect()
}

/// Whether the loop runs once, empties a queue or counts, whatever becomes of the `changed` variables.
fn ends<'a>(around: Node<'a>, changed: &[Node<'a>]) -> bool {
    let Some(test) = around.child(Role::Condition) else { return false };
    let is_own = |variable: Node<'a>| {
        !changed.contains(&variable)
            && (variable.root() == around.root() || is_plain(test, changed))
    };
    // In `!Place(Slot)` or `Slots[At] < 5`, no value of the variable is sure to end the loop.
    let is_bounded = |part: Node<'a>| {
        let mut inner = part.ancestors().take_while(|&it| it != around);
        inner.all(|it| {
            !matches!(it.kind(), Kind::Call | Kind::Index)
                || it.is_call_to(&["IsValidIndex"])
                || it.kind() == Kind::Call && it.object() == Some(part)
        })
    };
    let limits = |part: Node<'a>| {
        part.is_call_to(&["Dequeue"])
            || is_bounded(part)
                && part.variable().is_some_and(|it| is_own(it) && is_counter(it, around, changed))
    };
    let needed = test.implied_conditions(true).into_iter().map(|it| it.test);
    test.as_bool() == Some(false)
        || test.as_number() == Some(0.0)
        || needed
            .filter(|it| !matches!(it.name(), "||" | "&&"))
            .flat_map(Node::descendants)
            .any(limits)
}

/// Whether `value` calls nothing, and reads none of the `changed` variables.
fn is_plain<'a>(value: Node<'a>, changed: &[Node<'a>]) -> bool {
    let mut read = value.descendants().filter_map(Node::variable);
    value.calls().next().is_none() && read.all(|it| !changed.contains(&it))
}

/// Whether each turn of the loop moves `variable` on by a fixed step, and nothing else there writes it.
fn is_counter<'a>(variable: Node<'a>, around: Node<'a>, changed: &[Node<'a>]) -> bool {
    let steps = around.writes().filter(|it| {
        it.place.variable() == Some(variable)
            && it.node.statement().is_none_or(|it| it.role() != Role::Init)
    });
    let [step] = Vec::from_iter(steps.map(|it| it.node))[..] else { return false };
    let varies = |read: Node<'a>| {
        around.contains(read) || around.writes().any(|it| it.place.variable() == Some(read))
    };
    let is_fixed = |amount: Node<'a>| {
        is_plain(amount, changed) && !amount.descendants().filter_map(Node::variable).any(varies)
    };
    let is_each_turn = |body: Node<'a>| {
        body.statements().any(|it| it.value() == Some(step))
            && !body.descendants().any(|it| it.kind() == Kind::Continue && it.precedes(step))
    };
    matches!(step.name(), "++" | "--" | "+=" | "-=")
        && step.child(Role::Right).is_none_or(is_fixed)
        && around.child(Role::Body).filter(|it| it.contains(step)).is_none_or(is_each_turn)
}
