use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser, Tree};

use crate::edits::{around_errors, difference, rewritten};
use crate::mask::{Doubt, mask_as};
use crate::{Masked, Span, mask};

/// Code nested deeper than this is skipped, so that no walk of it can exhaust the stack.
pub const MAX_NESTING: usize = 512;
const TIME_LIMIT: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    #[error("parsing it took more than {} seconds", TIME_LIMIT.as_secs())]
    TooSlow,
}

#[derive(Clone, Debug)]
pub struct Parsed {
    tree: Tree,
    mask: Masked,
    /// The tree and its text before anything was hidden or rewritten for a second try, if anything was.
    first_attempt: Option<(Tree, Vec<u8>)>,
}

impl Parsed {
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The text that the tree was parsed from.
    pub fn masked(&self) -> &[u8] {
        &self.mask.text
    }

    pub fn mask(&self) -> &Masked {
        &self.mask
    }

    /// Hides the macro arguments that are not C++, then the bodies whose errors spread.
    fn contain_bodies(&mut self, deadline: Instant) -> Result<(), ParseError> {
        if !self.tree.root_node().has_error() {
            return Ok(());
        }
        let faulty = faulty_macro_arguments(self.tree.root_node(), &self.mask.macro_arguments);
        self.retry_without(&faulty, deadline)?;
        self.mask.broken.extend(burst_bodies(self.tree.root_node(), &self.mask.bodies));
        self.retry_without(&self.mask.broken.clone(), deadline)
    }

    /// Starts again with each half-typed declaration ended, if errors remain among declarations and there is one.
    fn contain_declarations(&mut self, text: &str, deadline: Instant) -> Result<(), ParseError> {
        let may_help =
            has_error_outside_bodies(self.tree.root_node()) && self.mask.too_deep.is_empty();
        let mask = may_help.then(|| mask_as(text, true));
        let Some(mask) = mask.filter(|it| !it.unfinished.is_empty()) else { return Ok(()) };
        let old = std::mem::replace(&mut self.mask, mask).text;
        self.retry(old, deadline)?;
        self.contain_bodies(deadline)
    }

    fn retry_without(&mut self, faulty: &[Span], deadline: Instant) -> Result<(), ParseError> {
        let old = self.mask.text.clone();
        faulty.iter().for_each(|&span| self.mask.hide(span));
        self.retry(old, deadline)
    }

    /// Rewrites what the grammar took for a cast or a template. One mend can uncover the next.
    fn settle_doubts(&mut self, deadline: Instant) -> Result<(), ParseError> {
        const MOST_ROUNDS: usize = 4;
        for _ in 0..MOST_ROUNDS {
            let (root, text) = (self.tree.root_node(), &self.mask.text);
            let misread =
                Vec::from_iter(self.mask.doubts.extract_if(.., |it| is_misread(root, text, *it)));
            if misread.is_empty() {
                break;
            }
            let (old, text) = (self.mask.text.clone(), &mut self.mask.text);
            for doubt in misread {
                match doubt {
                    Doubt::Group(group) => {
                        text[group.start as usize] = b' ';
                        text[group.end as usize - 1] = b' ';
                    }
                    // Both bind alike, and an operator's name is read from the original text.
                    Doubt::Less(sign) => text[sign.start as usize] = b'>',
                }
            }
            self.retry(old, deadline)?;
        }
        Ok(())
    }

    /// Parses again if the mask is no longer the `old` one.
    fn retry(&mut self, old: Vec<u8>, deadline: Instant) -> Result<(), ParseError> {
        if old != self.mask.text {
            let tree = reparse(&self.tree, &old, &self.mask.text, deadline)?;
            self.first_attempt.get_or_insert((std::mem::replace(&mut self.tree, tree), old));
        }
        Ok(())
    }

    fn first_attempt(&self) -> (&Tree, &[u8]) {
        self.first_attempt.as_ref().map_or((&self.tree, self.masked()), |(tree, text)| (tree, text))
    }
}

fn has_error_outside_bodies(root: Node<'_>) -> bool {
    let mut pending = Vec::from_iter(Some(root).filter(Node::has_error));
    while let Some(node) = pending.pop() {
        if node.is_error() || node.child_count() == 0 {
            return true;
        }
        let is_suspect = |it: &Node<'_>| it.has_error() && it.kind() != "compound_statement";
        pending.extend(node.children(&mut node.walk()).filter(is_suspect));
    }
    false
}

pub fn language() -> Language {
    tree_sitter_cpp::LANGUAGE.into()
}

/// Parses `text`. With the `previous` parse of the same file, only what changed is parsed again.
pub fn parse(text: &str, previous: Option<&Parsed>) -> Result<Parsed, ParseError> {
    let deadline = Instant::now() + TIME_LIMIT;
    let mask = mask(text);
    let tree = match previous.map(Parsed::first_attempt) {
        Some((tree, old)) => reparse(tree, old, &mask.text, deadline)?,
        None => parse_masked(&mask.text, None, deadline)?,
    };
    let mut parsed = Parsed { tree, mask, first_attempt: None };
    parsed.contain_bodies(deadline)?;
    parsed.contain_declarations(text, deadline)?;
    parsed.settle_doubts(deadline)?;
    Ok(parsed)
}

fn is_misread(root: Node<'_>, text: &[u8], doubt: Doubt) -> bool {
    let (Doubt::Group(span) | Doubt::Less(span)) = doubt;
    let start = span.start as usize;
    // The node that starts with the bracket or sign, and goes on past it.
    let node =
        root.descendant_for_byte_range(start, start + 2).filter(|it| it.start_byte() == start);
    node.is_some_and(|it| match doubt {
        Doubt::Group(_) => it.kind() == "cast_expression",
        Doubt::Less(_) => {
            it.kind() == "template_argument_list"
                && matches!(text[it.end_byte()..], [b'=', next, ..] if next != b'=')
        }
    })
}

/// The tree that parsing `new` afresh would give, made with the help of the `tree` of `old`.
fn reparse(tree: &Tree, old: &[u8], new: &[u8], deadline: Instant) -> Result<Tree, ParseError> {
    let mut tree = tree.clone();
    tree.edit(&difference(old, new));
    let mut tree = parse_masked(new, Some(&tree), deadline)?;
    if !tree.root_node().has_error() {
        return Ok(tree);
    }
    // Error recovery depends on what was reused, and results must not depend on editing history.
    let damaged = around_errors(tree.root_node());
    damaged.iter().for_each(|range| tree.edit(&rewritten(range)));
    let tree = parse_masked(new, Some(&tree), deadline)?;
    let is_settled = around_errors(tree.root_node()) == damaged;
    if is_settled { Ok(tree) } else { parse_masked(new, None, deadline) }
}

fn parse_masked(text: &[u8], old: Option<&Tree>, deadline: Instant) -> Result<Tree, ParseError> {
    let mut parser = Parser::new();
    parser.set_language(&language()).expect("the grammar matches the tree-sitter version");
    let mut keep_going = |_: &ParseState| {
        if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut keep_going);
    parser
        .parse_with_options(&mut |at, _| text.get(at..).unwrap_or_default(), old, Some(options))
        .ok_or(ParseError::TooSlow)
}

/// The macro arguments that did not parse as arguments: types, statements or loose tokens.
fn faulty_macro_arguments(root: Node<'_>, candidates: &[Span]) -> Vec<Span> {
    let is_faulty = |inside: &Span| {
        let list =
            root.descendant_for_byte_range(inside.start as usize - 1, inside.end as usize + 1);
        !inside.is_empty()
            && list.is_none_or(|list| list.has_error() || list.kind() != "argument_list")
    };
    candidates.iter().copied().filter(is_faulty).collect()
}

/// The bodies whose error has swallowed their closing brace, and so would cost the code after them too.
fn burst_bodies(root: Node<'_>, bodies: &[Span]) -> Vec<Span> {
    let has_burst = |inside: &Span| {
        let braces = inside.start as usize - 1..inside.end as usize + 1;
        let block = root.descendant_for_byte_range(braces.start, braces.end);
        block.is_some_and(|block| block.has_error() && block.byte_range() != braces)
    };
    bodies.iter().copied().filter(has_burst).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_typed_statement_stays_inside_its_function() {
        let statement = "int32 Total = Items.Num() + Other->Size; if (!Ready()) { Go(Total); }";
        for typed in (0..statement.len()).map(|length| &statement[..length]) {
            let text = format!("void A::One()\n{{\n{typed}\n}}\n\nvoid A::Two()\n{{\nGo();\n}}\n");
            let parsed = parse(&text, None).unwrap();
            let last = parsed.tree().root_node().named_child(1).expect(typed);
            assert!(
                !last.has_error() && text[last.byte_range()].starts_with("void A::Two"),
                "{typed}"
            );
        }
    }
}
