//! Reads what a comment asks of us.

use uelint_model::Span;

use crate::spelling;

const MARKER: &str = "uelint";

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Directive {
    /// With the span of each rule's name.
    Allow(Vec<Span>),
    AllowFile(Vec<Span>),
    /// Meant as one of the others.
    Malformed(Span),
}

/// A directive starts a comment or one of its lines, so prose can quote one.
pub(super) fn directives(text: &str, comment: Span) -> impl Iterator<Item = Directive> {
    let is_beside_code = move || {
        let line = text[..comment.start as usize].rsplit('\n').next().unwrap_or_default();
        line.contains(|it: char| it.is_ascii_graphic())
    };
    let body = comment.of(text);
    body.match_indices(':').filter_map(move |(colon, _)| {
        let before = body[..colon].trim_end_matches([' ', '\t']);
        let (lead, marker) = before.split_at_checked(before.len().checked_sub(MARKER.len())?)?;
        let opens =
            || lead.trim_end_matches([' ', '\t']).ends_with(['/', '*', ';', '#', '!', '\n']);
        if !marker.eq_ignore_ascii_case(MARKER) || !opens() || lead.matches('`').count() % 2 == 1 {
            return None;
        }
        if is_commented_out(lead) && !is_beside_code() {
            return None;
        }
        let rest = body[colon + 1..].lines().next()?;
        directive(rest, comment.start as usize + colon + 1)
    })
}

/// What a comment holds before its last directive, and before the marks that open that.
pub(super) fn before_directive(comment: &str) -> &str {
    let lead = comment.rsplit_once(':').unwrap_or_default().0.trim_end();
    let lead = lead[..lead.len().saturating_sub(MARKER.len())].trim_end();
    let marks = if lead.ends_with(';') { &[';'][..] } else { &['/', '*', '#', '!'] };
    lead.trim_end_matches(marks)
}

/// Whether `lead`, a comment up to a directive, holds code that was commented out with its own `//` comment.
fn is_commented_out(lead: &str) -> bool {
    let Some(outer) = lead.trim_end().strip_suffix("//") else { return false };
    let line = outer.rsplit('\n').next().unwrap_or(outer).trim();
    let is_bare = line == "//" || line.is_empty() && outer.starts_with("/*");
    is_bare || line.ends_with([';', '{', '}'])
}

/// `rest` is what follows the colon, from the file offset `start`.
fn directive(rest: &str, start: usize) -> Option<Directive> {
    let from = rest.len() - rest.trim_start().len();
    let word =
        rest[from..].split(|it: char| !it.is_alphabetic() && it != '-' && it != '_').next()?;
    let list = rest[from + word.len()..].trim_start().strip_prefix('(');
    let names = list.and_then(|list| names(list, start + rest.len() - list.len()));
    match (word.to_ascii_lowercase().as_str(), names) {
        ("allow", Some(names)) => Some(Directive::Allow(names)),
        ("allow-file", Some(names)) => Some(Directive::AllowFile(names)),
        (word, _) => {
            let attempts = ["allow", "allow-file", "disable", "disable-next-line", "ignore", "off"];
            let is_attempt = list.is_some() || spelling::nearest(word, attempts).is_some();
            let span = Span::new(start + from, start + from + word.len());
            is_attempt.then_some(Directive::Malformed(span))
        }
    }
}

/// The names before the closing bracket, if there are any and it is there.
fn names(list: &str, start: usize) -> Option<Vec<Span>> {
    let (mut names, mut at) = (Vec::new(), start);
    for name in list.split_once(')')?.0.split([',', ' ', '\t']) {
        names.extend((!name.is_empty()).then(|| Span::new(at, at + name.len())));
        at += name.len() + 1;
    }
    (!names.is_empty()).then_some(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(comment: &str) -> Vec<String> {
        let list =
            |names: &[Span]| names.iter().map(|it| it.of(comment)).collect::<Vec<_>>().join("+");
        let shown = directives(comment, Span::new(0, comment.len())).map(|it| match it {
            Directive::Allow(names) => format!("allow {}", list(&names)),
            Directive::AllowFile(names) => format!("file {}", list(&names)),
            Directive::Malformed(span) => format!("bad {}", span.of(comment)),
        });
        shown.collect()
    }

    #[test]
    fn spacing_and_letter_case_are_free() {
        assert_eq!(read("// uelint: allow(NA-04) because: (reasons)"), ["allow NA-04"]);
        assert_eq!(read("//UELint :Allow ( na-04 ,some-name RP )"), ["allow na-04+some-name+RP"]);
        assert_eq!(read("/* Größe\r\n * uelint: allow-file(A)\r\n */"), ["file A"]);
        assert_eq!(read("; uelint: allow(NA-20)"), ["allow NA-20"]);
        assert_eq!(read("// NOLINT // uelint: allow(A)"), ["allow A"]);
    }

    #[test]
    fn a_failed_attempt_is_noticed() {
        assert_eq!(read("// uelint: allow NA-04"), ["bad allow"]);
        assert_eq!(read("// uelint: allow(NA-04"), ["bad allow"]);
        assert_eq!(read("// uelint: allow()"), ["bad allow"]);
        assert_eq!(read("// uelint: alow(NA-04)"), ["bad alow"]);
        assert_eq!(read("// uelint: disable NA-04"), ["bad disable"]);
    }

    #[test]
    fn one_that_was_commented_out_with_its_code_is_not_read() {
        for comment in [
            "// \tAmmo -= 1; // uelint: allow(A)",
            "// // uelint: allow(A)",
            "//// uelint: allow-file(A)",
            "/*\r\n\t// uelint: allow(A)\r\n\tAmmo -= 1;\r\n*/",
            "/* if (bLit) { // uelint: allow(A)\n } */",
        ] {
            assert_eq!(read(comment), [""; 0], "{comment}");
        }
    }

    #[test]
    fn prose_is_not_a_directive() {
        for prose in [
            "// Silence it with uelint: allow(NA-04)",
            "// Write `// uelint: allow(NA-04)` above it",
            "// uelint: this file shows a fault on purpose",
            "// éééé: allow(A)",
            "// uelint:",
        ] {
            assert_eq!(read(prose), [""; 0], "{prose}");
        }
    }
}
