//! Finds a macro that heads a statement, as `for` does, where only one statement may stand.

use super::{Masker, is_macro_name};

/// Words in the names of macros that head nothing. Editors indent the line after one that lacks its `;`.
const STATEMENT_WORDS: [&str; 10] = [
    "LOG",
    "CLOG",
    "VLOG",
    "LOGFMT",
    "PRINT",
    "PRINTF",
    "MESSAGE",
    "MSG",
    "DOREPLIFETIME",
    "DIRTY",
];

impl Masker<'_> {
    /// Whether the macro at `first..=last` is `EACH(Gem)` in `if (bLit) EACH(Gem) Gem->Shine();`.
    /// As a statement of its own, it would take the rest out of the branch.
    pub(super) fn heads_braceless_body(&self, first: usize, last: usize) -> bool {
        let (tokens, name, next) = (&self.tokens, self.tokens.text(first), last + 1);
        let is_block = tokens.is(next, b'{');
        let goes_on =
            is_block || tokens.is_word(next) && !matches!(tokens.text(next), "else" | "and" | "or");
        // A bare word is a type as often as a macro.
        let may_be_head = is_macro_name(name)
            && (last > first || name.contains('_'))
            && !name.split('_').any(|it| STATEMENT_WORDS.contains(&it));
        let Some(keyword) = (goes_on && may_be_head).then(|| self.keyword_before(first)).flatten()
        else {
            return false;
        };
        let outer = tokens.indentation(if tokens.starts_line(first) { first } else { keyword });
        // Where tabs and spaces are mixed, widths say nothing.
        let step = tokens.indentation(next).strip_prefix(outer);
        !tokens.starts_line(next) || step.is_some_and(|it| is_block || !it.is_empty())
    }

    /// The `if`, `else`, loop or hidden head whose body starts at `body`.
    fn keyword_before(&self, body: usize) -> Option<usize> {
        let tokens = &self.tokens;
        let is_hidden = |name: usize| {
            self.masked.text[tokens.span(name).start as usize] == b' '
                && is_macro_name(tokens.text(name))
                && tokens.text(name) != "TEXT"
        };
        match tokens.before(body) {
            "else" => Some(body - 1),
            ")" => {
                (0..body).rfind(|&name| tokens.call_end(name) == Some(body - 1)).filter(|&name| {
                    matches!(tokens.text(name), "if" | "for" | "while") || is_hidden(name)
                })
            }
            _ => None,
        }
    }
}
