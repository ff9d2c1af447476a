//! Comments, for the rules that take them as evidence.

use crate::{File, Location, Node, Span, has_phrase, has_word};

#[derive(Clone, Copy)]
pub struct Comment<'a> {
    pub file: File<'a>,
    pub span: Span,
}

impl<'a> Comment<'a> {
    /// With its `//` or `/* */`.
    pub fn text(self) -> &'a str {
        self.span.of(self.file.text())
    }

    pub fn location(self) -> Location {
        self.file.location(self.span)
    }

    /// Whether the comment holds one of `phrases` as whole words, in any letter case.
    pub fn says(self, phrases: &[&str]) -> bool {
        has_phrase(self.text(), phrases)
    }

    /// Whether the comment marks its code as a stopgap. A name in it, such as `LogTemp` or a variable `Temp`, does not.
    pub fn is_provisional(self) -> bool {
        const MARKS: [&str; 7] =
            ["temp", "temporary", "temporarily", "placeholder", "hack", "stopgap", "fixme"];
        let has_mark = |line: &str| {
            let is_code = line.trim_end().ends_with(';');
            let words = line.split(|c: char| !c.is_ascii_alphabetic()).filter(|it| !it.is_empty());
            words.enumerate().any(|(position, word)| {
                let is_name = is_code && position > 0 && matches!(word, "Temp" | "Placeholder");
                let is_label = position == 0 && !is_code && has_word(word, &MARKS);
                is_label || !is_name && MARKS.iter().any(|mark| word.eq_ignore_ascii_case(mark))
            })
        };
        self.text().lines().any(has_mark) || self.says(&["for now"])
    }
}

impl<'a> File<'a> {
    /// Suppression comments are left out: they speak to this tool, not about the code.
    pub fn comments_in(self, span: Span) -> impl Iterator<Item = Comment<'a>> {
        let all = self.facts().comments();
        let inside = all[all.partition_point(|comment| comment.start < span.start)..]
            .iter()
            .take_while(move |c| c.end <= span.end);
        inside
            .map(move |&span| Comment { file: self, span })
            .filter(|comment| !comment.text().contains("uelint:"))
    }

    /// The run of comments on the lines just above `span`, those inside it, and any that ends its last line.
    pub fn comments_around(self, span: Span) -> impl Iterator<Item = Comment<'a>> {
        let (text, all) = (self.text(), self.facts().comments());
        let mut start = span.start;
        for comment in all[..all.partition_point(|comment| comment.end <= span.start)].iter().rev()
        {
            let gap = Span { start: comment.end, end: start }.of(text);
            let has_own_line = text[..comment.start as usize]
                .rsplit('\n')
                .next()
                .is_some_and(|before| before.trim().is_empty());
            if !has_own_line || !gap.trim().is_empty() || gap.matches('\n').count() > 1 {
                break;
            }
            start = comment.start;
        }
        let rest = text.get(span.end as usize..).unwrap_or_default();
        self.comments_in(Span {
            start,
            end: span.end + rest.find('\n').unwrap_or(rest.len()) as u32,
        })
    }
}

impl<'a> Node<'a> {
    /// The comments inside this node.
    pub fn comments(self) -> impl Iterator<Item = Comment<'a>> {
        self.file.comments_in(self.span())
    }

    /// The comments above, inside and beside this node's statement or declaration.
    pub fn comments_around(self) -> impl Iterator<Item = Comment<'a>> {
        let reflection = match (self.parent(), self.function()) {
            (None, Some(function)) if function.declaration() == self => function.reflection(),
            (None, None) => self.declared_property().and_then(|property| property.reflection()),
            _ => None,
        };
        let span = self.statement().unwrap_or(self).span();
        self.file.comments_around(reflection.map_or(span, |reflection| reflection.span().to(span)))
    }
}
