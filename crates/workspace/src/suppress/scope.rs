//! What an `allow` comment covers, and so where one must go.

use std::borrow::Cow;

use uelint_model::{Facts, Span};

use crate::Text;
use crate::parse::Parse;

/// A file seen as lines of code and comments.
pub(super) struct Lines<'a> {
    pub text: Text,
    comments: Cow<'a, [Span]>,
    /// `None` in an .ini file.
    pub facts: Option<&'a Facts>,
}

impl<'a> Lines<'a> {
    pub fn new(parse: &'a Parse) -> Option<Self> {
        let facts = parse.source().map(|source| &source.file.facts);
        Some(Self { text: Text::new(parse.text()?.clone()), comments: parse.comments(), facts })
    }

    /// A comment beside code covers that line, and all of a wrapped statement that ends there. One on a line
    /// of its own covers the next line of code, and all of a declaration or statement that starts there.
    pub fn covered_by(&self, comment: Span) -> Span {
        let first = self.first_of_continued(self.text.line_of(comment.start));
        let start = self.text.line_start(first);
        let code = self.code_from(start);
        let line = self.text.line_of(code);
        let is_beside_code = line <= self.text.line_of(comment.end);
        let line_end = self.end_of_continued(line);
        if is_beside_code && !self.is_reflection_macro(line) {
            let wrapped =
                self.facts.and_then(|it| it.wrapped_into(Span { start, end: comment.start }));
            return Span { start: wrapped.map_or(start, |it| it.start), end: line_end };
        }
        let statement = self.facts.and_then(|facts| facts.statement_after(code));
        let written = self.text.line(line).trim();
        let leads_in = written.starts_with("#if")
            || written.starts_with("#pragma region")
            || uelint_model::identifiers(written).next() == Some("else");
        let statement = statement.filter(|next| next.start <= line_end || leads_in);
        Span { start, end: statement.map_or(line_end, |next| next.end.max(line_end)) }
    }

    /// The line above which a comment covers `offset` and breaks nothing.
    pub fn line_to_annotate(&self, offset: u32) -> u32 {
        let line = self.first_of_continued(self.text.line_of(offset));
        // Keeps `UFUNCTION(..)` next to what it marks.
        line - u32::from(line > 0 && self.is_macro_of(line - 1, offset))
    }

    /// The first offset from here that is neither space nor comment.
    fn code_from(&self, mut offset: u32) -> u32 {
        let text = self.text.as_str();
        loop {
            let rest = text[offset as usize..].trim_start_matches(is_blank);
            offset = (text.len() - rest.len()) as u32;
            match self.comment_at(offset) {
                Some(comment) => offset = comment.end,
                None => return offset,
            }
        }
    }

    fn comment_at(&self, offset: u32) -> Option<Span> {
        let next = self.comments.partition_point(|comment| comment.end <= offset);
        self.comments.get(next).copied().filter(|comment| comment.start <= offset)
    }

    fn first_of_continued(&self, line: u32) -> u32 {
        (0..line).rev().take_while(|&above| self.is_continued(above)).last().unwrap_or(line)
    }

    fn end_of_continued(&self, line: u32) -> u32 {
        let last = (line..).find(|&line| !self.is_continued(line)).unwrap_or(line);
        self.text.line_start(last) + self.text.line(last).len() as u32
    }

    /// After a backslash or inside a block comment, the next line is part of this one.
    fn is_continued(&self, line: u32) -> bool {
        let next = self.text.line_start(line + 1);
        self.text.line(line).trim_end().ends_with('\\')
            || self.comment_at(next).is_some_and(|comment| comment.start < next)
    }

    fn is_reflection_macro(&self, line: u32) -> bool {
        let name = self.text.line(line).split('(').next().unwrap_or_default().trim();
        matches!(name, "UFUNCTION" | "UPROPERTY" | "UCLASS" | "USTRUCT" | "UINTERFACE" | "UENUM")
    }

    fn is_macro_of(&self, line: u32, offset: u32) -> bool {
        let marked = || self.facts?.statement_after(self.text.line_start(line));
        self.is_reflection_macro(line) && marked().is_some_and(|marked| marked.touches(offset))
    }
}

/// An editor may leave the byte-order mark in the text that it sends.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}
