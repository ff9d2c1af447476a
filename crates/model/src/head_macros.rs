//! Macros that head the next statement, as `for` and `if` do. The tree shows two statements.

use crate::facts::Flags;
use crate::{Kind, Node, has_identifier, identifiers};

impl Node<'_> {
    /// Whether this statement seems to be the braceless body of the macro before it.
    pub fn is_macros_body(self) -> bool {
        let head = || {
            let before = self.parent()?.children().take_while(|&it| it != self).last()?;
            before.value().filter(|it| !it.is_logging() && it.asserted().is_none())
        };
        let is_after_macro =
            self.data.flags.has(Flags::AFTER_MACRO) && self.kind() != Kind::Declaration;
        is_after_macro
            && head().is_some_and(|head| {
                self.is_laid_out_under(head)
                    || self.project().defines(head.name()).any(wants_a_body)
            })
    }

    /// On the same line, or further in.
    fn is_laid_out_under(self, head: Node<'_>) -> bool {
        let line = |node: Node<'_>| {
            let before = &self.file.text()[..node.span().start as usize];
            before.rsplit('\n').next().unwrap_or_default()
        };
        !line(self).trim().is_empty()
            || line(self).strip_prefix(line(head)).is_some_and(|it| !it.is_empty())
    }
}

/// Whether a macro's body ends in the head of a branch or loop.
fn wants_a_body(body: &str) -> bool {
    let last = body.rsplit(['}', ';']).next().unwrap_or(body);
    let opens = |it: &str| matches!(it, "if" | "while") && identifiers(body).all(|it| it != "do");
    body.ends_with("else")
        || body.ends_with(')')
            && (identifiers(last).any(opens) || has_identifier(body, "for") && !body.contains('}'))
}
