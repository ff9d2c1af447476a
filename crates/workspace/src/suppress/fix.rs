//! Fixes that add and remove `allow` comments.

use std::path::Path;
use std::sync::Arc;

use uelint_model::{Location, Span};
use uelint_rules::{Edit, Finding, Fix, Safety};

use super::RULES;
use super::comment::before_directive;
use super::scope::Lines;
use crate::parse::Parse;

/// Adds a comment above the finding. A faulty comment is mended, not silenced by another.
pub(crate) fn allow_fix(finding: &Finding, parse: &Parse) -> Option<Fix> {
    let lines = Lines::new(parse).filter(|_| !RULES.contains(&finding.rule))?;
    let line = lines.line_to_annotate(finding.location.span.start);
    let written = lines.text.line(line);
    let code = written.trim_start_matches('\u{feff}');
    let indentation = &code[..code.len() - code.trim_start().len()];
    let (marker, id) = (if lines.facts.is_some() { "//" } else { ";" }, finding.rule.id);
    let text = format!("{indentation}{marker} uelint: allow({id}){}", lines.text.line_ending(line));
    let span = Span::at(lines.text.line_start(line) + (written.len() - code.len()) as u32);
    let edit = Edit { location: Location { path: finding.location.path.clone(), span }, text };
    Some(Fix::new(format!("Allow {id} here"), Safety::Safe, [edit]))
}

/// Deletes the line comment around the rule's `name`, and its line if nothing else is on it.
pub(super) fn removal(
    path: &Arc<Path>,
    lines: &Lines<'_>,
    comment: Span,
    name: Span,
) -> Option<Fix> {
    let (text, line) = (lines.text.as_str(), lines.text.line_of(comment.start));
    let start = lines.text.line_start(line);
    // In `// NOLINT // uelint: ..`, or the reverse, one part is another tool's.
    let end =
        comment.start + before_directive(Span { end: name.start, ..comment }.of(text)).len() as u32;
    let code = Span { start, end }.of(text).trim_end();
    let ends_macro =
        line.checked_sub(1).is_some_and(|it| lines.text.line(it).trim_end().ends_with('\\'));
    let reason = Span { start: name.end, ..comment }.of(text);
    let next = [" //", "\t//"].iter().filter_map(|it| reason.find(it)).min();
    let next = next.filter(|_| lines.facts.is_some());
    let span = match (code.len() as u32, next) {
        (_, Some(next)) => Span { start: end, end: name.end + next as u32 + 1 },
        (0, _) if !ends_macro => {
            Span { start, end: lines.text.line_start(lines.text.line_of(comment.end - 1) + 1) }
        }
        (length, _) => {
            Span { start: start + length, end: start + lines.text.line(line).len() as u32 }
        }
    };
    let edit = Edit { location: Location { path: path.clone(), span }, text: String::new() };
    // The comment's reason goes with it, and may be worth keeping.
    let fix = Fix::new("Remove the comment", Safety::Unsafe, [edit]);
    // A backslash that came to end the line would take in the next.
    (!code.ends_with('\\')).then_some(fix)
}
