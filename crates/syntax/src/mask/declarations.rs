//! Masks file, namespace and class scopes, where a macro stands for a declaration or a specifier.

use std::ops::Range;

use super::{MacroCall, Masker, is_macro_name};
use crate::MAX_NESTING;
use crate::lexer::Kind;

/// Scopes that hold declarations nest far less than this in any real file.
pub(super) const MAX_SCOPE_DEPTH: usize = 64;
/// How far to look for the end of an array's bound.
const MAX_BOUND_TOKENS: usize = 32;

/// What the tokens of the current declaration have shown so far.
#[derive(Default)]
struct Head {
    /// The declaration has begun with something other than specifiers.
    has_type: bool,
    has_parameters: bool,
    /// A `{` here opens more declarations.
    opens_scope: bool,
    is_enum: bool,
    /// Its head may wrap anywhere, so layout does not show where it ends.
    is_template: bool,
    /// Past the `=` of an initialiser, or the `:` of a constructor.
    in_initialiser: bool,
    parentheses: usize,
}

fn is_specifier(word: &str) -> bool {
    matches!(
        word,
        "static"
            | "virtual"
            | "inline"
            | "explicit"
            | "extern"
            | "friend"
            | "constexpr"
            | "const"
            | "mutable"
            | "class"
            | "struct"
            | "union"
            | "enum"
            | "namespace"
            | "typedef"
    )
}

/// Macros that the engine, or its build tool, defines to a specifier or to nothing.
pub(super) fn is_decoration(word: &str) -> bool {
    word.ends_with("_API")
        || word.starts_with("FORCEINLINE")
        || word.starts_with("PRAGMA_")
        || matches!(
            word,
            "FORCENOINLINE" | "RESTRICT" | "UE_LIFETIMEBOUND" | "STDCALL" | "WINAPI" | "CALLBACK"
        )
}

impl Masker<'_> {
    pub(super) fn declarations(&mut self, range: Range<usize>, depth: usize) {
        let mut head = Head::default();
        let mut at = range.start;
        while at < range.end {
            let may_end = head.has_type && head.parentheses == 0 && !head.is_template;
            if may_end && self.ends_unfinished(at) {
                head = Head::default();
            }
            if let Some(last) = self.ends_unclosed(at, range.end) {
                (at, head) = (last + 1, Head::default());
                continue;
            }
            at = match self.tokens.kind(at) {
                _ if head.parentheses > MAX_NESTING => {
                    let rest = self.tokens.span(at).to(self.tokens.span(range.end - 1));
                    self.masked.hide(rest);
                    return self.masked.too_deep.push(rest);
                }
                Some(Kind::Word) => self.declaration_word(at, range.end, &mut head),
                Some(Kind::Punct(b'{')) => self.declaration_block(at, range.end, depth, &mut head),
                Some(Kind::Punct(punct)) => self.declaration_punct(at, punct, &mut head),
                _ => at,
            } + 1;
        }
    }

    /// Like its siblings, returns the last token that it dealt with.
    fn declaration_word(&mut self, at: usize, end: usize, head: &mut Head) -> usize {
        let word = self.tokens.text(at);
        if head.in_initialiser {
            return self.expression_token(at);
        }
        if word == "TEXT"
            || is_decoration(word) && !self.tokens.is(at + 1, b'(')
            || self.is_annotation(at)
        {
            return self.expression_token(at);
        }
        if is_macro_name(word)
            && !self.continues_name(at)
            && let Some(last) = self.declaration_macro(at, end, head)
        {
            return last;
        }
        match word {
            "template" => {
                head.is_template = true;
                return self.template_header_end(at, end);
            }
            "operator" if self.tokens.is(at + 1, b'=') => {
                head.has_type = true;
                return at + 1 + usize::from(self.tokens.is(at + 2, b'='));
            }
            "typedef" => {
                if let Some(last) = self.member_pointer_alias_end(at, end) {
                    self.hide(at, last);
                    return last;
                }
            }
            "__cdecl" | "__stdcall" => {
                self.hide(at, at);
                return at;
            }
            "enum" => head.is_enum = true,
            "class" | "struct" | "union" | "namespace" | "extern" => head.opens_scope = true,
            _ => {}
        }
        head.has_type |= !is_specifier(word);
        at
    }

    /// Whether the word follows `::` or `~`, as the constructor of a class named in capitals does.
    fn continues_name(&self, at: usize) -> bool {
        let is_cut_off = self.is_half_typed && self.tokens.starts_line(at);
        self.tokens.before(at) == "~"
            || self.tokens.ends_qualifier(at.wrapping_sub(1)) && !is_cut_off
    }

    /// Whether the macro stands where `public:` would.
    fn names_access(&self, at: usize, head: &Head) -> bool {
        !head.has_type
            && !head.opens_scope
            && !head.is_enum
            && self.tokens.is(at + 1, b':')
            && !self.tokens.is(at + 2, b':')
    }

    /// The grammar has no alias for a pointer to a member function.
    fn member_pointer_alias_end(&self, keyword: usize, end: usize) -> Option<usize> {
        let last =
            (keyword + 1..end).find(|&at| matches!(self.tokens.text(at), ";" | "{" | "typedef"))?;
        let points = |at: usize| self.tokens.is(at, b'*') && self.tokens.before(at) == ":";
        (self.tokens.is(last, b';') && (keyword..last).any(points)).then_some(last)
    }

    fn template_header_end(&self, keyword: usize, end: usize) -> usize {
        let mut depth = 0;
        let closes = |&at: &usize| {
            depth += i32::from(self.tokens.is(at, b'<')) - i32::from(self.tokens.is(at, b'>'));
            depth <= 0 || self.tokens.is(at + 1, b'{') || self.tokens.is(at + 1, b';')
        };
        (keyword + 1..end).find(closes).unwrap_or(end)
    }

    fn declaration_macro(&mut self, at: usize, end: usize, head: &mut Head) -> Option<usize> {
        let word = self.tokens.text(at);
        let trails_parameters = head.has_parameters && head.parentheses == 0;
        let Some(close) = self.tokens.call_end(at) else {
            if self.names_access(at, head) {
                self.hide(at, at + 1);
                return Some(at + 1);
            }
            let is_noise = trails_parameters || !head.has_type && self.precedes_declaration(at);
            return is_noise.then(|| self.hide(at, at)).map(|()| at);
        };
        if trails_parameters || word == "UPARAM" {
            self.hide(at, close);
            if word == "PURE_VIRTUAL" && !self.tokens.is(close + 1, b';') {
                self.overwrite(close, b";");
                *head = Head::default();
            }
            return Some(close);
        }
        if head.has_type {
            return None;
        }
        if word == "SLATE_BEGIN_ARGS" {
            let last = (close..end).find(|&at| self.tokens.text(at) == "SLATE_END_ARGS");
            let last = last.map_or(end - 1, |name| self.tokens.call_end(name).unwrap_or(name));
            self.hide(at, last);
            return Some(last);
        }
        if self.tokens.is(close + 1, b'{') || self.tokens.is(close + 1, b':') {
            self.macro_with_block(at, close, head);
            return Some(close);
        }
        let name = self.tokens.span(at);
        let arguments = self.tokens.arguments(at + 1, close);
        self.masked.macros.push(MacroCall {
            name,
            span: name.to(self.tokens.span(close)),
            arguments,
        });
        let last = close + usize::from(self.tokens.is(close + 1, b';'));
        self.hide(at, last);
        Some(last)
    }

    /// Whether a whole declaration follows the word at `at`, which therefore cannot be its type.
    fn precedes_declaration(&self, at: usize) -> bool {
        let (next, after) = (self.tokens.text(at + 1), self.tokens.text(at + 2));
        if matches!(self.tokens.before(at), "class" | "struct") {
            return self.tokens.is_word(at + 1)
                && next != "final"
                && matches!(after, "{" | ":" | "final");
        }
        let stands_alone =
            self.tokens.starts_line(at) && self.tokens.starts_line(at + 1) && next != "{";
        let type_follows = self.tokens.is_word(at + 2) || matches!(after, "*" | "&" | "<");
        stands_alone
            || next == "~"
            || self.tokens.is_word(at + 1) && next != "operator" && next != "const" && type_follows
            || next == "const"
                && self.tokens.is_word(at + 2)
                && !matches!(self.tokens.text(at + 3), "=" | ";")
    }

    /// A macro that heads a block defines a class, as test frameworks do, or else a function.
    fn macro_with_block(&mut self, at: usize, close: usize, head: &mut Head) {
        let word = self.tokens.text(at);
        let ends_in_semicolon =
            self.tokens.closer(close + 1).is_some_and(|end| self.tokens.is(end + 1, b';'));
        if ends_in_semicolon
            && word.len() >= "struct".len()
            && word.contains("TEST")
            && !word.contains("METHOD")
        {
            self.hide(at, close);
            self.overwrite(at, b"struct");
            head.opens_scope = true;
        } else {
            self.hide_inside(at + 1, close);
            head.has_parameters = true;
        }
        head.has_type = true;
    }

    fn declaration_punct(&mut self, at: usize, punct: u8, head: &mut Head) -> usize {
        match punct {
            b';' => *head = Head::default(),
            b':' if self.is_label(at.wrapping_sub(1)) => *head = Head::default(),
            b':' if self.tokens.is(at + 1, b':') => return at + 1,
            b':' if head.has_parameters && head.parentheses == 0 => head.in_initialiser = true,
            b':' if self.is_initialised_bit_field(at) => {
                self.hide(at, at + 1);
                return at + 1;
            }
            b'=' if head.parentheses == 0 => head.in_initialiser = true,
            b'[' => {
                let close = (at..self.tokens.len())
                    .take(MAX_BOUND_TOKENS)
                    .find(|&at| self.tokens.is(at, b']'));
                return close.unwrap_or(at);
            }
            b'(' => {
                head.parentheses += 1;
                head.has_parameters = true;
            }
            b')' => head.parentheses = head.parentheses.saturating_sub(1),
            _ => return self.expression_token(at),
        }
        at
    }

    /// The grammar has no `uint8 bFlag : 1 {false}`.
    fn is_initialised_bit_field(&self, colon: usize) -> bool {
        self.tokens.kind(colon + 1) == Some(Kind::Number)
            && matches!(self.tokens.text(colon + 2), "{" | "=")
    }

    fn is_function_body(&self, open: usize, head: &Head) -> bool {
        head.parentheses == 0
            && !head.opens_scope
            && !head.is_enum
            && !head.in_initialiser
            && matches!(self.tokens.before(open), ")" | "const" | "override" | "final" | "noexcept")
    }

    fn declaration_block(
        &mut self,
        open: usize,
        end: usize,
        depth: usize,
        head: &mut Head,
    ) -> usize {
        let holds_declarations =
            head.opens_scope && !head.is_enum && !head.has_parameters && !head.in_initialiser;
        let close = if holds_declarations {
            self.tokens.closer(open).unwrap_or(end)
        } else {
            self.tokens.block_end(open, end)
        };
        if head.parentheses > 0 && !head.in_initialiser && self.tokens.before(open) == "=" {
            // The grammar has no braced default argument.
            self.hide(open, close);
            self.overwrite(open, b"0");
        } else if !holds_declarations {
            self.body(open, close);
            // The grammar takes `void Dim() {};` for a variable with an empty initialiser.
            if self.is_function_body(open, head) && self.tokens.is(close + 1, b';') {
                self.hide(close + 1, close + 1);
            }
        } else if depth < MAX_SCOPE_DEPTH {
            self.declarations(open + 1..close, depth + 1);
        } else {
            let inside = self.hide_inside(open, close.min(end - 1).max(open));
            self.masked.too_deep.push(inside);
        }
        if head.parentheses == 0 && !matches!(self.tokens.text(close + 1), "," | "{") {
            *head = Head::default();
        }
        close
    }
}
