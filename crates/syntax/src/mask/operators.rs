//! Finds the operators at which the grammar, which knows no types, may see a cast or a template.

use super::Masker;
use crate::Span;
use crate::lexer::Kind;

/// How many tokens an operand is read for. It keeps a long line of `<` from costing its square.
const LONGEST_OPERAND: usize = 64;

/// A place that has one meaning in C++, and may get another from the grammar.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Doubt {
    /// The brackets of `(bReady) && Gun`, which can read as a cast of `&&Gun`.
    Group(Span),
    /// The `<` of `Slot < 0 || Slot >= Size`, which can read as `Slot<..> = Size`.
    Less(Span),
}

impl Masker<'_> {
    pub(super) fn note_doubt(&mut self, at: usize) {
        let tokens = &self.tokens;
        let doubt = match (tokens.kind(at), tokens.closer(at)) {
            (Some(Kind::Punct(b'(')), Some(close)) if self.is_before_and(at, close) => {
                Doubt::Group(tokens.span(at).to(tokens.span(close)))
            }
            (Some(Kind::Punct(b'<')), _) if self.is_before_at_least(at) => {
                Doubt::Less(tokens.span(at))
            }
            _ => return,
        };
        self.masked.doubts.push(doubt);
    }

    fn is_before_and(&self, open: usize, close: usize) -> bool {
        let is_call = self.tokens.is_word(open - 1) && self.tokens.before(open) != "return";
        !is_call && self.tokens.is(close + 1, b'&') && self.tokens.is(close + 2, b'&')
    }

    /// Whether `&&` or `||` follows, and then `>=`.
    fn is_before_at_least(&self, less: usize) -> bool {
        let tokens = &self.tokens;
        let next = |&at: &usize| Some(tokens.closer(at).unwrap_or(at) + 1);
        let operand = std::iter::successors(Some(less + 1), next).take(LONGEST_OPERAND);
        let mut operand = operand.take_while(|&at| !matches!(tokens.text(at), "" | ";" | ")"));
        operand.any(|at| matches!(tokens.text(at), "&" | "|"))
            && operand.any(|at| tokens.is(at, b'>') && tokens.is(at + 1, b'='))
    }
}
