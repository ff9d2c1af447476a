//! Masks function bodies and initialisers, where a macro stands for a statement or a value.

use super::declarations::is_decoration;
use super::{Masker, is_macro_name};
use crate::lexer::Kind;
use crate::{MAX_NESTING, Span};

/// The engine's assertions are macros too, though they are spelled like functions. So is a studio's `gamecheck`.
fn is_assertion(word: &str) -> bool {
    let is_studios = word.ends_with("check") && word.bytes().all(|byte| byte.is_ascii_lowercase());
    is_studios || ["check", "ensure", "verify"].iter().any(|prefix| word.starts_with(prefix))
}

impl Masker<'_> {
    pub(super) fn body(&mut self, open: usize, close: usize) {
        if open == close {
            return;
        }
        let (mut depth, mut deepest, mut paired) = (0_isize, 0, true);
        for at in open + 1..close {
            match self.tokens.kind(at) {
                Some(Kind::Punct(bracket @ (b'{' | b'(' | b'['))) => {
                    depth += 1;
                    paired &= bracket == b'[' || self.tokens.closer(at).is_some();
                }
                Some(Kind::Punct(b'}' | b')' | b']')) => depth -= 1,
                _ => {}
            }
            deepest = deepest.max(depth);
        }
        if deepest > MAX_NESTING as isize {
            let inside = self.hide_inside(open, close);
            self.masked.too_deep.push(inside);
        } else if depth != 0 || !paired {
            let inside = self.hide_inside(open, close);
            self.masked.broken.push(inside);
        } else {
            let (start, end) = (self.tokens.span(open).end, self.tokens.span(close).start);
            self.masked.bodies.push(Span { start, end });
            let mut at = open + 1;
            while at < close {
                at = self.statement_token(at) + 1;
            }
        }
    }

    fn statement_token(&mut self, at: usize) -> usize {
        if !self.tokens.is_word(at) {
            self.note_doubt(at);
            return self.expression_token(at);
        }
        self.end_unfinished_statement(at);
        let word = self.tokens.text(at);
        let call_end = self.tokens.call_end(at);
        if let ("UMETA", Some(close)) = (word, call_end) {
            self.hide(at, close);
            return close;
        }
        // As a statement, it would be the whole of a braceless branch, or part one from its `else`.
        if word.starts_with("PRAGMA_")
            && call_end.is_none()
            && (matches!(self.tokens.before(at), ")" | "else")
                || self.tokens.text(at + 1) == "else")
        {
            self.hide(at, at);
            return at;
        }
        if let ("if" | "while", true, Some(close)) = (
            word,
            self.tokens.is_word(at + 1) && !self.tokens.starts_line(at + 1),
            self.tokens.call_end(at + 1),
        ) {
            // `if ensure(x)` borrows its parentheses from the macro.
            if self.tokens.text(at + 1) != "constexpr" {
                self.append(at, b'(');
                self.append(close, b')');
            }
            return at + 1;
        }
        if let Some(close) = call_end.filter(|&close| self.is_direct_initialiser(at, close)) {
            self.masked.text[self.tokens.span(at + 1).start as usize] = b'=';
            self.hide(close, close);
            return at + 1;
        }
        let is_macro = is_macro_name(word) || is_assertion(word) || self.is_bare_call(at);
        if is_macro && self.starts_statement(at) {
            let last = call_end.unwrap_or(at);
            if self.heads_braceless_body(at, last) {
                self.hide(at, last);
                return last;
            }
            let next = self.tokens.text(last + 1);
            let next_is_statement = self.tokens.is_word(last + 1)
                && self.tokens.starts_line(last + 1)
                || call_end.is_some()
                    && (self.tokens.is_word(last + 1) || matches!(next, "{" | "}"))
                || next == "{"
                    && self
                        .tokens
                        .closer(last + 1)
                        .is_some_and(|end| self.tokens.is(end + 1, b';'))
                || next == "}" && self.tokens.before(at) == ";";
            if next_is_statement && !self.is_list_item(at, last) {
                self.end_statement(last);
            }
        }
        self.expression_token(at)
    }

    /// In `ON_SCOPE_EXIT{` there is no space for a semicolon, so it takes the last letter.
    fn end_statement(&mut self, last: usize) {
        let end = self.tokens.span(last).end as usize;
        if self.tokens.text(last).contains('_') && self.masked.text.get(end) == Some(&b'{') {
            self.masked.text[end - 1] = b';';
        } else {
            self.append(last, b';');
        }
    }

    /// A call with no semicolon and a statement on the next line. Only a macro compiles so, whatever its letter case.
    fn is_bare_call(&self, name: usize) -> bool {
        const KEYWORDS: [&str; 9] =
            ["if", "for", "while", "switch", "constexpr", "decltype", "alignas", "return", "new"];
        let (tokens, word) = (&self.tokens, self.tokens.text(name));
        let ends_line = |close: usize| match tokens.text(close + 1) {
            "and" | "or" => false,
            "}" => tokens.before(name) == ";",
            // A loop's macro, or a statement that goes on, has its next line further in.
            _ => {
                tokens.is_word(close + 1)
                    && tokens.starts_line(close + 1)
                    && tokens.starts_line(name)
                    && tokens.column(close + 1) <= tokens.column(name)
            }
        };
        tokens.call_end(name).is_some_and(ends_line)
            && !KEYWORDS.contains(&word)
            && !word.starts_with("__")
    }

    /// `AGun* Gun(FindGun());`, which the grammar would take for a prototype.
    fn is_direct_initialiser(&self, name: usize, close: usize) -> bool {
        let words = match self.tokens.before(name) {
            "*" | "&" => 2,
            "auto" => 1,
            _ => return false,
        };
        let Some(ty) = name.checked_sub(words).filter(|&ty| self.tokens.is_word(ty)) else {
            return false;
        };
        let first = name + 2;
        let declares_parameter = self.tokens.is_word(first)
            && (self.tokens.is_word(first + 1) || matches!(self.tokens.text(first + 1), "*" | "&"));
        matches!(self.tokens.before(ty), ";" | "{" | "}" | "const")
            && !matches!(self.tokens.text(ty), "return" | "delete" | "else" | "co_return")
            && self.tokens.is(close + 1, b';')
            && first < close
            && !declares_parameter
    }

    fn starts_statement(&self, at: usize) -> bool {
        let before = self.tokens.before(at);
        matches!(before, ";" | "{" | "}" | ")" | "else")
            || before == ":" && self.tokens.starts_line(at) && self.tokens.before(at - 1) != ":"
            || is_macro_name(before) && self.tokens.starts_line(at)
    }

    /// Whether the macro is all that a braced initialiser holds, as in `= { TEXT("a") }`.
    fn is_list_item(&self, at: usize, last: usize) -> bool {
        self.tokens.text(at) == "TEXT"
            || self.tokens.before(at) == "{"
                && self.tokens.is(last + 1, b'}')
                && !matches!(
                    self.tokens.before(at - 1),
                    ")" | "else" | "const" | "override" | "do" | ";" | ":"
                )
    }

    /// `OUT` and its kin mark a parameter or an argument, and expand to nothing.
    pub(super) fn is_annotation(&self, at: usize) -> bool {
        matches!(self.tokens.text(at), "OUT" | "IN" | "INOUT")
            && matches!(self.tokens.before(at), "(" | "," | "const" | "IN")
            && !matches!(self.tokens.text(at + 1), "," | ")" | "=" | "}")
    }

    /// `LINE_TERMINATOR` in `TEXT("a") LINE_TERMINATOR`.
    fn continues_text(&self, at: usize) -> bool {
        let tokens = &self.tokens;
        tokens.text(at.wrapping_sub(4)) == "TEXT"
            && tokens.before(at) == ")"
            && is_macro_name(tokens.text(at))
    }

    /// Repairs that apply to any expression.
    pub(super) fn expression_token(&mut self, at: usize) -> usize {
        match self.tokens.kind(at) {
            Some(Kind::Word) => {
                let word = self.tokens.text(at);
                match self.tokens.call_end(at) {
                    // Bare literals may stand side by side; calls may not.
                    Some(close)
                        if word == "TEXT" && self.tokens.kind(at + 2) == Some(Kind::Quoted) =>
                    {
                        self.hide(at, at + 1);
                        self.hide(close, close);
                        return close;
                    }
                    Some(close) if is_macro_name(word) || is_assertion(word) => {
                        let inside = self.tokens.span(at + 1).end as usize
                            ..self.tokens.span(close).start as usize;
                        self.masked.macro_arguments.push(inside.into());
                    }
                    None if is_decoration(word)
                        || self.is_annotation(at)
                        || self.continues_text(at) =>
                    {
                        self.hide(at, at)
                    }
                    _ => {}
                }
            }
            // A call through a member pointer becomes a plain member call.
            Some(Kind::Punct(b'*'))
                if self.tokens.before(at) == ">" && self.tokens.before(at - 1) == "-" =>
            {
                let is_name = self.tokens.is_word(at + 1);
                if !is_name {
                    self.hide(at - 1, at - 1);
                }
                self.hide(at, at);
            }
            // The grammar has no `.Field{Value}` among designated initialisers.
            Some(Kind::Punct(b'.'))
                if matches!(self.tokens.before(at), "{" | ",") && self.tokens.is(at + 2, b'{') =>
            {
                self.hide(at, at);
            }
            // An empty macro argument.
            Some(Kind::Punct(b','))
                if matches!(self.tokens.text(at + 1), "," | ")")
                    || self.tokens.before(at) == "(" =>
            {
                self.hide(at, at);
            }
            _ => {}
        }
        at
    }
}
