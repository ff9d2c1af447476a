//! Writes that move a value on from what it was, however they are spelled.

use crate::{Kind, Node, Write};

/// `++Kills`, `Ammo -= Cost` or `Score = Score + Bonus`.
#[derive(Clone, Copy, Debug)]
pub struct Increment<'a> {
    pub is_up: bool,
    /// `None` for `++` and `--`.
    pub amount: Option<Node<'a>>,
}

impl Increment<'_> {
    /// Whether it counts in ones.
    pub fn is_by_one(self) -> bool {
        self.amount.is_none_or(|amount| amount.as_number() == Some(1.0))
    }
}

impl<'a> Write<'a> {
    pub fn as_increment(self) -> Option<Increment<'a>> {
        let (operator, amount) = match (self.node.kind(), self.node.name()) {
            (Kind::Update, operator) => (operator, None),
            (Kind::Assign, operator @ ("+=" | "-=")) => (operator, self.value()),
            (Kind::Assign, "=") => {
                let sum = self.value()?;
                let (left, right) = sum.operands()?;
                match sum.name() {
                    "+" | "-" if left.reads_as(self.place) => (sum.name(), Some(right)),
                    "+" if right.reads_as(self.place) => ("+", Some(left)),
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some(Increment { is_up: operator.starts_with('+'), amount })
    }

    /// Whether this is an `=` that makes no use of the old value as a sum does.
    pub fn replaces_value(self) -> bool {
        self.node.name() == "=" && self.as_increment().is_none()
    }

    /// Whether the value written is the result of a `Clamp` or a `Min`.
    pub fn is_capped(self) -> bool {
        self.value().is_some_and(|it| it.is_call_to(&["Clamp", "Min"]))
    }
}
