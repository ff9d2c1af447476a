//! Settles the expressions that the grammar, which knows no types, takes for a cast or a template.

use super::Masker;
use crate::lexer::Kind;

/// How many tokens an operand is read for. It keeps a long line of `<` from costing its square.
const LONGEST_OPERAND: usize = 64;

impl Masker<'_> {
    pub(super) fn operator(&mut self, at: usize) {
        match (self.tokens.kind(at), self.tokens.closer(at)) {
            (Some(Kind::Punct(b'(')), Some(close)) if self.looks_like_cast(at, close) => {
                self.hide(at, at);
                self.hide(close, close);
            }
            // Both bind alike, and an operator's name is read from the original text.
            (Some(Kind::Punct(b'<')), _) if self.looks_like_template(at) => {
                self.overwrite(at, b">")
            }
            _ => {}
        }
    }

    /// `(bReady) && Other` reads as a cast of `&&Other`, and `(GetSpeed()) * Scale` as one of `*Scale`.
    fn looks_like_cast(&self, open: usize, close: usize) -> bool {
        let tokens = &self.tokens;
        let is_group =
            matches!(tokens.before(open), "return" | "(" | "," | "=" | "!" | "&" | "|" | "?" | ":");
        let is_name = |at: &usize| tokens.is_word(*at) || tokens.is(*at, b':');
        let name_end = (open + 1..close).take_while(is_name).last();
        let is_call = name_end.and_then(|it| tokens.call_end(it)) == Some(close - 1);
        is_group
            && (name_end == Some(close - 1) && self.is_logical(close + 1)
                || is_call && matches!(tokens.text(close + 1), "&" | "*" | "+" | "-"))
    }

    /// In `Slot < 0 || Slot >= Size`, the grammar can find `Slot<..> = Size`.
    fn looks_like_template(&self, less: usize) -> bool {
        let tokens = &self.tokens;
        let is_type = |name: &str| {
            let mut letters = name.bytes();
            letters.next() == Some(b'T') && letters.next().is_some_and(|it| it.is_ascii_uppercase())
                || tokens.text(less.wrapping_sub(4)) == "std"
        };
        if matches!(tokens.text(less + 1), "<" | "=")
            || matches!(tokens.before(less), "<" | "]" | "template")
            || is_type(tokens.before(less))
        {
            return false;
        }
        let operand =
            std::iter::successors(Some(less + 1), |&at| Some(tokens.closer(at).unwrap_or(at) + 1));
        let ends = |&at: &usize| {
            matches!(tokens.text(at), "" | ";" | ")" | "}" | "," | "<")
                || tokens.is(at, b'>') && tokens.before(at) != "-"
        };
        operand.take(LONGEST_OPERAND).take_while(|at| !ends(at)).any(|at| self.is_logical(at))
    }

    /// Whether `&&` or `||` starts here and has an operand after it, as the `&&` of a type has not.
    fn is_logical(&self, at: usize) -> bool {
        let sign = self.tokens.text(at);
        matches!(sign, "&" | "|")
            && self.tokens.text(at + 1) == sign
            && !matches!(self.tokens.text(at + 2), ">" | "," | ")" | ".")
    }
}
