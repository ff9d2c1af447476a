//! Keeps a half-typed declaration from running into the next one. Nearly all of this goes by layout, so it waits
//! until a file is known not to parse.

use super::{Masker, is_macro_name};
use crate::lexer::Kind;

/// What may follow a function's parameters on a line of its own.
const SUFFIXES: [&str; 8] =
    ["const", "override", "final", "noexcept", "throw", "try", "requires", "volatile"];

impl Masker<'_> {
    /// Ends or hides the declaration before `at`, if another starts there.
    pub(super) fn ends_unfinished(&mut self, at: usize) -> bool {
        // The grammar would take `int32` and a label after it for a bit field.
        let is_label = matches!(self.tokens.text(at), "public" | "protected" | "private")
            && self.tokens.is(at + 1, b':')
            && !self.tokens.is(at + 2, b':');
        let is_unfinished = self.tokens.starts_line(at)
            && (is_label || self.is_half_typed && self.starts_another(at));
        if is_unfinished && self.is_cut_short(at - 1) {
            self.hide_line(at - 1, at);
        } else if is_unfinished {
            self.append(at - 1, b';');
            self.masked.has_unfinished = true;
        }
        is_unfinished
    }

    /// Whether no declaration can end in this token.
    fn is_cut_short(&self, last: usize) -> bool {
        self.tokens.is(last, b'<') || self.tokens.is(last, b':') && self.tokens.before(last) == ":"
    }

    fn starts_another(&self, at: usize) -> bool {
        let (tokens, word, next) = (&self.tokens, self.tokens.text(at), self.tokens.text(at + 1));
        if matches!(word, "UPROPERTY" | "UFUNCTION" | "UCLASS" | "USTRUCT" | "UENUM") {
            return true;
        }
        let may_end = matches!(tokens.kind(at - 1), Some(Kind::Word | Kind::Number))
            || matches!(tokens.before(at), ")" | ">" | "*")
            || self.is_cut_short(at - 1);
        let has_type_and_name =
            tokens.is_word(at + 1) && !SUFFIXES.contains(&next) || matches!(next, "*" | "&" | "<");
        let is_past_parameters =
            tokens.before(at) == ")" && !SUFFIXES.contains(&word) && !is_macro_name(word);
        may_end
            && tokens.is_word(at)
            && (has_type_and_name || is_past_parameters)
            && tokens.indentation(at).len() <= tokens.indentation(at - 1).len()
    }

    /// Hides a token's line, within `..end`, and returns the line's last token.
    pub(super) fn hide_line(&mut self, token: usize, end: usize) -> usize {
        let first = (0..=token).rfind(|&at| self.tokens.starts_line(at)).unwrap_or(0);
        let last = (token + 1..end).find(|&at| self.tokens.starts_line(at)).unwrap_or(end) - 1;
        self.hide(first, last);
        // Its `UFUNCTION` must not pass to the next declaration.
        self.overwrite(token, b";");
        self.masked.has_unfinished = true;
        last
    }
}
