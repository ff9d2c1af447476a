//! A token list with paired brackets, where looking past either end is harmless.

use crate::Span;
use crate::lexer::{Kind, Token};

pub(super) struct Tokens<'a> {
    text: &'a str,
    list: Vec<Token>,
    /// For each opening bracket, the index of its partner; 0 when it has none.
    closers: Vec<u32>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, list: Vec<Token>) -> Self {
        let mut closers = vec![0; list.len()];
        let mut braces: Vec<(usize, usize)> = Vec::new();
        let mut parentheses: Vec<usize> = Vec::new();
        for (index, token) in list.iter().enumerate() {
            // A parenthesis never pairs across a brace, so a half-typed call spoils only its block.
            let floor = braces.last().map_or(0, |&(_, floor)| floor);
            let open = match token.kind {
                Kind::Punct(b'{') => {
                    braces.push((index, parentheses.len()));
                    None
                }
                Kind::Punct(b'(') => {
                    parentheses.push(index);
                    None
                }
                Kind::Punct(b'}') => {
                    parentheses.truncate(floor);
                    braces.pop().map(|(open, _)| open)
                }
                Kind::Punct(b')') if parentheses.len() > floor => parentheses.pop(),
                _ => None,
            };
            if let Some(open) = open {
                closers[open] = index as u32;
            }
        }
        Self { text, list, closers }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn span(&self, index: usize) -> Span {
        self.list[index].span
    }

    pub fn kind(&self, index: usize) -> Option<Kind> {
        self.list.get(index).map(|token| token.kind)
    }

    pub fn text(&self, index: usize) -> &'a str {
        self.list.get(index).map_or("", |token| token.span.of(self.text))
    }

    /// The text of the token before `index`.
    pub fn before(&self, index: usize) -> &'a str {
        self.text(index.wrapping_sub(1))
    }

    pub fn is(&self, index: usize, punct: u8) -> bool {
        self.kind(index) == Some(Kind::Punct(punct))
    }

    pub fn is_word(&self, index: usize) -> bool {
        self.kind(index) == Some(Kind::Word)
    }

    /// True past the last token too.
    pub fn starts_line(&self, index: usize) -> bool {
        self.list.get(index).is_none_or(|token| token.starts_line)
    }

    /// How many bytes of its line come before a token.
    pub fn column(&self, index: usize) -> usize {
        let before = self.text[..self.span(index).start as usize].bytes().rev();
        before.take_while(|byte| !matches!(byte, b'\n' | b'\r')).count()
    }

    pub fn first_on_line(&self, index: usize) -> usize {
        (0..=index).rfind(|&at| self.starts_line(at)).unwrap_or(0)
    }

    /// Whether this is the second colon of a `::`.
    pub fn ends_qualifier(&self, index: usize) -> bool {
        self.is(index, b':') && self.before(index) == ":"
    }

    /// What stands before the first token on this one's line.
    pub fn indentation(&self, index: usize) -> &'a str {
        let first = self.first_on_line(index);
        let start = self.span(first).start as usize;
        &self.text[start - self.column(first)..start]
    }

    pub fn closer(&self, open: usize) -> Option<usize> {
        self.closers.get(open).filter(|&&close| close != 0).map(|&close| close as usize)
    }

    /// The closing parenthesis of the call whose name is at `name`.
    pub fn call_end(&self, name: usize) -> Option<usize> {
        self.closer(name + 1).filter(|_| self.is(name + 1, b'('))
    }

    /// The spans between the commas of a bracket pair.
    pub fn arguments(&self, open: usize, close: usize) -> Vec<Span> {
        let mut arguments = Vec::new();
        let (mut first, mut at) = (open + 1, open + 1);
        while at <= close {
            if at == close || self.is(at, b',') {
                if first < at {
                    arguments.push(self.span(first).to(self.span(at - 1)));
                }
                first = at + 1;
            }
            at = self.closer(at).unwrap_or(at) + 1;
        }
        arguments
    }

    /// The last token of the block that opens at `open`, within `..end`.
    ///
    /// While its closing brace is not typed yet, a function ends at the first brace in column 0.
    pub fn block_end(&self, open: usize, end: usize) -> usize {
        let in_first_column = |index: &usize| {
            self.is(*index, b'}')
                && self.text[..self.span(*index).start as usize].ends_with(['\n', '\r'])
        };
        self.closer(open).or_else(|| (open..end).find(in_first_column)).unwrap_or(end - 1)
    }
}
