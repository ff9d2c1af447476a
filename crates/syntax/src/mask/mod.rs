//! Rewrites Unreal C++ into plain C++ of the same length.
//!
//! Repairs go by the shape of the code, never by a project's macro names.

mod bodies;
mod declarations;
mod heads;
mod operators;
mod tokens;
mod unfinished;

#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub(crate) use self::operators::Doubt;
use self::tokens::Tokens;
use crate::lexer::lex;
use crate::preprocessor::preprocess;
use crate::{Directives, Span};

/// The text to parse, and what was taken out of it.
#[derive(Clone, Debug, Default)]
pub struct Masked {
    /// As long as the original, with each kept token at its original offset.
    pub text: Vec<u8>,
    pub comments: Vec<Span>,
    pub directives: Directives,
    /// The macros called among declarations, `UFUNCTION(..)` and its kin included, in order.
    pub macros: Vec<MacroCall>,
    /// Function bodies that were hidden because their brackets do not pair up, or their errors spread.
    pub broken: Vec<Span>,
    /// The last token of each half-typed declaration that was ended or hidden.
    pub unfinished: Vec<Span>,
    /// Blocks that were hidden because they nest too deeply.
    pub too_deep: Vec<Span>,
    /// The arguments of each macro called in a body. They need not be C++.
    pub(crate) macro_arguments: Vec<Span>,
    /// The places to check in the tree, in case the grammar misread them.
    pub(crate) doubts: Vec<Doubt>,
    /// What is inside the braces of each body that was kept.
    pub(crate) bodies: Vec<Span>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MacroCall {
    pub name: Span,
    /// From the name to the closing parenthesis.
    pub span: Span,
    pub arguments: Vec<Span>,
}

pub fn mask(text: &str) -> Masked {
    mask_as(text, false)
}

pub(crate) fn mask_as(text: &str, is_half_typed: bool) -> Masked {
    let lexed = lex(text);
    let (code, hidden, directives) = preprocess(text, lexed.tokens);
    let mut masked = Masked { text: text.as_bytes().to_vec(), directives, ..Masked::default() };
    for &span in lexed.comments.iter().chain(&lexed.odd_spaces).chain(&hidden) {
        masked.hide(span);
    }
    masked.comments = lexed.comments;
    let mut masker = Masker { tokens: Tokens::new(text, code), masked, is_half_typed };
    masker.declarations(0..masker.tokens.len(), 0);
    masker.masked
}

impl Masked {
    /// Line ends stay here, but `append` may take one: use offsets, never the tree's rows.
    pub(crate) fn hide(&mut self, span: Span) {
        for byte in &mut self.text[span.range()] {
            *byte = if *byte == b'\n' { b'\n' } else { b' ' };
        }
    }
}

struct Masker<'a> {
    tokens: Tokens<'a>,
    masked: Masked,
    /// The text is known not to parse.
    is_half_typed: bool,
}

impl Masker<'_> {
    fn hide(&mut self, first: usize, last: usize) {
        self.masked.hide(self.tokens.span(first).to(self.tokens.span(last)));
    }

    /// Hides what lies between a pair of brackets, and returns its span. An unclosed bracket that
    /// ends the text is its own `close`, and holds nothing.
    fn hide_inside(&mut self, open: usize, close: usize) -> Span {
        let start = self.tokens.span(open).end;
        let inside = Span { start, end: self.tokens.span(close).start.max(start) };
        self.masked.hide(inside);
        inside
    }

    fn overwrite(&mut self, token: usize, bytes: &[u8]) {
        let start = self.tokens.span(token).start as usize;
        self.masked.text[start..start + bytes.len()].copy_from_slice(bytes);
    }

    /// Puts `byte` in the space after a token, if there is one.
    fn append(&mut self, token: usize, byte: u8) {
        let next = self.masked.text.get_mut(self.tokens.span(token).end as usize);
        if let Some(space) = next.filter(|next| next.is_ascii_whitespace()) {
            *space = byte;
        }
    }
}

/// Whether `word` is spelled as macros are: `UFUNCTION`, `UE_LOG`, `DECLARE_DELEGATE_OneParam`.
pub fn is_macro_name(word: &str) -> bool {
    let head = word.trim_start_matches('_').split('_').next().unwrap_or_default();
    let shouts =
        |part: &str| !part.bytes().any(|byte| byte.is_ascii_lowercase() || !byte.is_ascii());
    let upper_parts = word.split('_').take_while(|part| shouts(part)).count();
    head.starts_with(|first: char| first.is_ascii_uppercase())
        && (shouts(word) && word.len() > 2 || upper_parts >= 2)
}
