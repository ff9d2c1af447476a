//! The values of literals, written in place or given a name just before.

use crate::{Kind, Node, Role};

impl<'a> Node<'a> {
    /// The literal behind a name such as `const bool bReplicateEnd = true;`, else this node.
    fn literal(self) -> Node<'a> {
        let is_constant = |local: &Node<'a>| {
            local.kind() == Kind::Variable && local.is_const() && !local.is_pointer()
        };
        let local = self.local().filter(|it| self.kind() == Kind::Name && is_constant(it));
        let is_plain = |value: &Node<'a>| {
            let unsigned = value.value().filter(|_| value.name() == "-").unwrap_or(*value);
            matches!(unsigned.kind(), Kind::Bool | Kind::Number)
                // Under `#if`, another build may give the name another value.
                && self.file.branch_around(value.span()) == self.file.branch_around(self.span())
        };
        local.and_then(Node::value).filter(is_plain).unwrap_or(self)
    }

    pub fn as_bool(self) -> Option<bool> {
        let value = self.literal();
        (value.kind() == Kind::Bool).then(|| value.name() == "true")
    }

    /// The value of a numeric literal, or of arithmetic on literals.
    pub fn as_number(self) -> Option<f64> {
        let operands =
            || Some((self.child(Role::Left)?.as_number()?, self.child(Role::Right)?.as_number()?));
        match (self.kind(), self.name()) {
            (Kind::Number, digits) => digits
                .replace('\'', "")
                .trim_end_matches(['f', 'F', 'u', 'U', 'l', 'L'])
                .parse()
                .ok(),
            (Kind::Name, _) => Some(self.literal()).filter(|&it| it != self)?.as_number(),
            (Kind::Unary, "-") => self.value()?.as_number().map(|value| -value),
            (Kind::Binary, "+") => operands().map(|(a, b)| a + b),
            (Kind::Binary, "-") => operands().map(|(a, b)| a - b),
            (Kind::Binary, "*") => operands().map(|(a, b)| a * b),
            (Kind::Binary, "/") => operands().map(|(a, b)| a / b),
            (Kind::Call, "Square") => self.argument(0)?.as_number().map(|value| value * value),
            _ => None,
        }
    }

    pub fn is_literal(self) -> bool {
        matches!(self.literal().kind(), Kind::Text | Kind::Bool | Kind::Null)
            || self.as_number().is_some()
    }

    /// Whether this is `nullptr`, `false` or zero.
    pub fn is_blank(self) -> bool {
        self.kind() == Kind::Null || self.as_bool() == Some(false) || self.as_number() == Some(0.0)
    }
}
