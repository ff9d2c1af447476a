//! What a local holds.

use crate::{Kind, Node, Role};

/// How many locals a value is followed through.
const MOST_LOCALS: usize = 8;

impl<'a> Node<'a> {
    /// What a variable starts as. For a loop variable, the range that it is an element of.
    pub fn initializer(self) -> Option<Node<'a>> {
        let range = || self.parent().filter(|_| self.role() == Role::Init)?.child(Role::Range);
        let value = self
            .value()
            .or_else(|| self.argument(0).filter(|_| self.argument(1).is_none()))
            .or_else(range)?;
        Some(if value.kind() == Kind::List && value.children().count() == 1 {
            value.argument(0)?
        } else {
            value
        })
    }

    /// Whether this mentions a parameter of its function.
    pub fn names_parameter(self) -> bool {
        self.local().is_some_and(|local| local.kind() == Kind::Parameter)
    }

    /// Whether this is the target of an assignment. The left side of a comparison or a sum has the same role.
    pub fn is_assigned(self) -> bool {
        self.role() == Role::Left && self.parent().is_some_and(|it| it.kind() == Kind::Assign)
    }

    /// For a local or parameter: whether it is assigned again, or its address is taken.
    pub fn is_reassigned(self) -> bool {
        self.reassignments().next().is_some()
    }

    fn reassignments(self) -> impl Iterator<Item = Node<'a>> {
        self.uses().filter_map(|mention| {
            mention.parent().filter(|parent| match parent.kind() {
                Kind::Assign => mention.role() == Role::Left,
                Kind::Update => true,
                Kind::Unary => parent.name() == "&",
                _ => false,
            })
        })
    }

    /// What this expression stands for, looking through locals that take one value.
    pub fn origin(self) -> Node<'a> {
        std::iter::successors(Some(self), |it| it.held()).take(MOST_LOCALS).last().unwrap_or(self)
    }

    /// For the name of a local: its initialiser, or its only assignment if that has surely run.
    fn held(self) -> Option<Node<'a>> {
        let local = self.local().filter(|local| {
            self.kind() == Kind::Name
                && local.kind() == Kind::Variable
                && local.role() != Role::Init
        })?;
        let mut changes = local.reassignments();
        let Some(change) = changes.next() else { return local.initializer() };
        let is_set = change.name() == "="
            && change.parent().is_some_and(|it| it.kind() == Kind::Statement)
            && change.always_precedes(self)
            && self.file.branch_around(change.span()) == self.file.branch_around(local.span())
            && !local.is_reference();
        change.child(Role::Right).filter(|_| is_set && changes.next().is_none())
    }
}
