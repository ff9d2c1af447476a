//! Keeps a half-typed declaration or statement from running into the next one. This goes by layout, so most
//! of it waits until a file is known not to parse.

use super::{Masker, is_macro_name};
use crate::Span;

/// What may follow a function's parameters on a line of its own.
const SUFFIXES: [&str; 8] =
    ["const", "override", "final", "noexcept", "throw", "try", "requires", "volatile"];
const REFLECTION: [&str; 5] = ["UPROPERTY", "UFUNCTION", "UCLASS", "USTRUCT", "UENUM"];
/// Words after which a statement or an operand is to be expected.
const LEADING_WORDS: [&str; 9] =
    ["else", "do", "try", "return", "co_return", "new", "and", "or", "not"];

impl Masker<'_> {
    /// Ends or hides the declaration before `at`, if another starts there.
    pub(super) fn ends_unfinished(&mut self, at: usize) -> bool {
        // The grammar would take `int32` and a label after it for a bit field.
        let is_unfinished = self.tokens.starts_line(at)
            && (self.is_label(at)
                || self.is_half_typed && !self.goes_on(at - 1) && self.starts_another(at));
        if is_unfinished && self.is_cut_short(at - 1) {
            self.hide_line(at - 1);
        } else if is_unfinished {
            self.append(at - 1, b';');
            self.masked.unfinished.push(self.tokens.span(at - 1));
        }
        is_unfinished
    }

    /// Deals with a parenthesis that nothing closes, and returns the last token of its line.
    pub(super) fn ends_unclosed(&mut self, open: usize, end: usize) -> Option<usize> {
        let is_unclosed =
            self.is_half_typed && self.tokens.is(open, b'(') && self.tokens.closer(open).is_none();
        let next = is_unclosed.then(|| (open + 1..end).find(|&at| self.tokens.starts_line(at)))?;
        let last = next.unwrap_or(end) - 1;
        if next.is_none_or(|at| self.is_label(at) || self.starts_another(at)) {
            self.hide_line(last);
        } else if matches!(self.tokens.text(last + 1), "{" | ":") {
            // The function stays, so that it is known to be broken.
            self.hide(open, last);
            self.overwrite(open, b"(");
            self.append(open, b')');
            self.masked.broken.push(Span::at(self.tokens.span(open).start));
            self.masked.unfinished.push(self.tokens.span(last));
        } else {
            return None;
        }
        Some(last)
    }

    /// Ends a line such as `FParams` or `Super::`, where the next surely starts a statement at `at`.
    /// The two would parse as one declaration or expression that nobody meant.
    pub(super) fn end_unfinished_statement(&mut self, at: usize) {
        let (tokens, word) = (&self.tokens, self.tokens.text(at));
        let is_statement = || {
            matches!(word, "if" | "Super")
                || is_macro_name(word)
                    && tokens.is(at + 1, b'(')
                    && !matches!(word, "UMETA" | "TEXT")
        };
        let is_in_path = |&it: &usize| {
            let part = tokens.text(it);
            tokens.is_word(it) && !LEADING_WORDS.contains(&part) && !is_macro_name(part)
                || matches!(part, "." | "-" | ">" | ":")
        };
        let first = || (0..at).rev().take_while(is_in_path).find(|&it| tokens.starts_line(it));
        let is_open = || {
            tokens.is_word(at - 1)
                || self.is_cut_short(at - 1)
                || tokens.is(at - 1, b'.')
                || tokens.before(at - 1) == "-"
        };
        let is_own_line = |first: usize| {
            matches!(tokens.before(first), ";" | "{" | "}")
                && tokens.indentation(first) == tokens.indentation(at)
        };
        if tokens.starts_line(at) && is_statement() && first().is_some_and(is_own_line) && is_open()
        {
            self.append(at - 1, b';');
        }
    }

    /// `public:`, and not the start of `public ::AActor`.
    pub(super) fn is_label(&self, at: usize) -> bool {
        matches!(self.tokens.text(at), "public" | "protected" | "private")
            && self.tokens.is(at + 1, b':')
            && (!self.tokens.is(at + 2, b':') || self.tokens.is(at + 3, b':'))
    }

    /// Whether a list or an expression wraps after this token.
    fn goes_on(&self, last: usize) -> bool {
        matches!(self.tokens.text(last), "," | "=" | ":" | "|" | "&" | "+" | "-" | "?")
            && !self.is_cut_short(last)
            && !REFLECTION.contains(&self.tokens.text(last + 1))
    }

    /// Whether no declaration can end in this token.
    fn is_cut_short(&self, last: usize) -> bool {
        self.tokens.is(last, b'<') || self.tokens.ends_qualifier(last)
    }

    fn starts_another(&self, at: usize) -> bool {
        let (tokens, word, next) = (&self.tokens, self.tokens.text(at), self.tokens.text(at + 1));
        let has_type_and_name =
            tokens.is_word(at + 1) && !SUFFIXES.contains(&next) || matches!(next, "*" | "&" | "<");
        let is_past_parameters =
            tokens.before(at) == ")" && !SUFFIXES.contains(&word) && !is_macro_name(word);
        REFLECTION.contains(&word)
            || tokens.is_word(at)
                && (has_type_and_name || is_past_parameters)
                && tokens.indentation(at - 1).starts_with(tokens.indentation(at))
    }

    fn hide_line(&mut self, last: usize) {
        self.hide(self.tokens.first_on_line(last), last);
        // Its `UFUNCTION` must not pass to the next declaration.
        self.overwrite(last, b";");
        self.masked.unfinished.push(self.tokens.span(last));
    }
}
