//! Where the fixes of the dirty-mark rules put their line.

use uelint_model::{Function, Kind, Node, Role, Write};

use crate::fix::{are_built_together, is_built_whole, is_in_list};

/// The statement that holds `change`, if another can stand beside it and see the same objects.
pub(super) fn markable_statement(change: Node<'_>) -> Option<Node<'_>> {
    let statement = change.statement()?;
    let is_plain = match statement.kind() {
        Kind::Statement => statement.role() != Role::Init,
        Kind::Declaration => statement.role() == Role::Item,
        // A mark that came first could be spent during the wait.
        Kind::Return => !statement.descendants().skip(1).any(Node::is_coroutine_step),
        _ => false,
    };
    // In `Item && Item->Spend()`, the test that makes the object safe to use ends with the statement.
    let mut parts = change.ancestors().take_while(|&it| it != statement).chain([change]);
    let is_conditional = parts.any(|it| match it.role() {
        Role::Right => it.parent().is_some_and(|it| matches!(it.name(), "&&" | "||")),
        role => matches!(role, Role::Then | Role::Else),
    });
    // A lambda may not have captured what the mark needs.
    let sees_it = change.lambda().is_none() && !change.function()?.is_const();
    (is_plain && !is_conditional && sees_it && is_built_whole(statement)).then_some(statement)
}

/// The last of the neighbouring statements that go on with the same change.
pub(super) fn end_of_run<'a>(first: Node<'a>, goes_on: impl Fn(Node<'a>) -> bool) -> Node<'a> {
    let list = first.parent().filter(|_| is_in_list(first));
    let later = list.into_iter().flat_map(Node::children).filter(|&next| first.precedes(next));
    let continues = |&next: &Node<'a>| {
        next.kind() == Kind::Statement && are_built_together(next, first) && goes_on(next)
    };
    later.take_while(continues).last().unwrap_or(first)
}

/// Whether evaluating the expression a second time is harmless and gives the same object.
pub(super) fn can_repeat(expression: Node<'_>) -> bool {
    expression.descendants().all(|node| {
        matches!(
            node.kind(),
            Kind::Name | Kind::This | Kind::Member | Kind::Index | Kind::Number | Kind::Unary
        )
    })
}

/// Whether `expression`, written again after `last`, may mean another object: a pointer or an index in it has changed by then.
pub(super) fn may_move<'a>(expression: Node<'a>, last: Node<'a>) -> bool {
    let is_index = |part: Node<'a>| {
        let mut around = part.expressions_around().take_while(|&it| it != expression);
        around.any(|it| {
            it.role() != Role::Object && it.parent().is_some_and(|it| it.kind() == Kind::Index)
        })
    };
    let parts: Vec<_> =
        expression.descendants().filter(|&it| it.is_dereferenced() || is_index(it)).collect();
    if parts.is_empty() {
        return false;
    }
    let first = expression.statement().unwrap_or(expression);
    let later = last.root().descendants().skip_while(|&it| it < first);
    let changes_part = |node: Node<'a>| {
        let is_part =
            |it: Write<'a>| !it.node.is_arrow() && parts.iter().any(|part| part.reads_as(it.place));
        let mut in_helper = node.own_helper().into_iter().flat_map(Function::writes);
        node.own_writes().any(is_part) || in_helper.any(|it| it.is_on_self() && is_part(it))
    };
    later.take_while(|&it| !last.precedes(it)).any(changes_part)
}
