//! Where the fixes of the dirty-mark rules put their line.

use uelint_model::{Kind, Node, Role};

use crate::fix::are_built_together;

/// The statement that holds `change`, if another can stand beside it and see the same objects.
pub(super) fn markable_statement(change: Node<'_>) -> Option<Node<'_>> {
    let statement = change.statement()?;
    let is_plain = match statement.kind() {
        Kind::Statement => statement.role() != Role::Init,
        Kind::Declaration => statement.role() == Role::Item,
        Kind::Return => true,
        _ => false,
    };
    // In `Item && Item->Spend()`, the test that makes the object safe to use ends with the statement.
    let mut parts = change.ancestors().take_while(|&it| it != statement).chain([change]);
    let is_conditional = parts.any(|it| match it.role() {
        Role::Right => it.parent().is_some_and(|it| matches!(it.name(), "&&" | "||")),
        role => matches!(role, Role::Then | Role::Else),
    });
    // A lambda may not have captured what the mark needs.
    (is_plain && !is_conditional && change.lambda().is_none() && !change.function()?.is_const())
        .then_some(statement)
}

/// The last of the neighbouring statements that go on with the same change.
pub(super) fn end_of_run<'a>(first: Node<'a>, goes_on: impl Fn(Node<'a>) -> bool) -> Node<'a> {
    let list = first.parent().filter(|parent| parent.is_list());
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
