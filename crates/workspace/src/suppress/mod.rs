//! `uelint: allow(...)` comments.

mod comment;
mod fix;
mod rules;
mod scope;

use std::path::Path;
use std::sync::Arc;

use uelint_model::{Location, Span};
use uelint_rules::{Finding, Rule};

use self::comment::Directive;
pub(crate) use self::fix::allow_fix;
pub(crate) use self::rules::RULES;
use self::rules::{UNKNOWN, UNUSED};
use self::scope::Lines;
use crate::parse::Parse;
use crate::selector::{Fit, Selector};

/// One file's suppressions.
pub(crate) struct Suppressions<'a> {
    path: &'a Arc<Path>,
    lines: Lines<'a>,
    allowances: Vec<Allowance>,
    malformed: Vec<Span>,
}

/// One rule named in one comment.
struct Allowance {
    selector: Selector,
    /// Where the rule is named.
    name: Span,
    covers: Span,
    /// The comment, if it is a line comment that names nothing else.
    sole_comment: Option<Span>,
    used: bool,
}

impl<'a> Suppressions<'a> {
    /// `None` for the many files that have none.
    pub fn of(path: &'a Arc<Path>, parse: &'a Parse) -> Option<Self> {
        let text = parse.text()?;
        let comments = parse.comments();
        let found =
            comments.iter().flat_map(|&at| comment::directives(text, at).map(move |it| (at, it)));
        let found: Vec<_> = found.collect();
        let lines = if found.is_empty() { return None } else { Lines::new(parse)? };
        let (mut allowances, mut malformed) = (Vec::new(), Vec::new());
        for (comment, directive) in found {
            let (covers, names) = match directive {
                Directive::Allow(names) => (lines.covered_by(comment), names),
                Directive::AllowFile(names) => (Span::new(0, usize::MAX), names),
                Directive::Malformed(span) => {
                    malformed.push(span);
                    continue;
                }
            };
            let is_sole = names.len() == 1 && !comment.of(text).starts_with("/*");
            allowances.extend(names.into_iter().map(|name| Allowance {
                selector: Selector::new(name.of(text)),
                name,
                covers,
                sole_comment: is_sole.then_some(comment),
                used: false,
            }));
        }
        Some(Self { path, lines, allowances, malformed })
    }

    /// Whether a comment silences this finding, which is then on record as that comment's use.
    pub fn allow(&mut self, finding: &Finding) -> bool {
        // `ALL` would silence the report that it is unused.
        let least = if RULES.contains(&finding.rule) { Fit::Family } else { Fit::All };
        let mut allowed = false;
        for allowance in &mut self.allowances {
            if allowance.covers.touches(finding.location.span.start)
                && allowance.selector.fit(finding.rule) >= Some(least)
            {
                (allowance.used, allowed) = (true, true);
            }
        }
        allowed
    }

    /// Findings about the comments themselves. `judged` says whether a rule looked at this file
    /// with all its evidence, so that its silence means something.
    pub fn faults(
        mut self,
        rules: &[&'static Rule],
        judged: impl Fn(&Rule) -> bool,
    ) -> Vec<Finding> {
        let malformed = self.malformed.iter().map(|&span| {
            let message = "This comment silences nothing. Write `uelint: allow(RULE)` or \
                           `uelint: allow-file(RULE)`.";
            self.finding(&UNKNOWN, span, message.to_owned())
        });
        let named = self.allowances.iter().filter_map(|it| self.fault_in(it, rules, &judged));
        let mut faults: Vec<_> = malformed.chain(named).collect();
        faults.retain(|fault| !self.allow(fault));
        faults
    }

    fn fault_in(
        &self,
        allowance: &Allowance,
        rules: &[&'static Rule],
        judged: impl Fn(&Rule) -> bool,
    ) -> Option<Finding> {
        let Allowance { selector, name, .. } = allowance;
        if let Some(complaint) = selector.complaint(rules) {
            let message = format!("This comment silences nothing: {complaint}");
            return Some(self.finding(&UNKNOWN, *name, message));
        }
        // A family's audits are off in most runs, and must not keep its comments from being judged.
        let counts = |rule: &&&Rule| match selector.fit(rule) {
            Some(Fit::Rule) => !RULES.contains(rule),
            Some(_) => !RULES.contains(rule) && rule.level != uelint_rules::Level::Off,
            None => false,
        };
        let mut named = rules.iter().filter(counts).peekable();
        let is_unused = !allowance.used && named.peek().is_some() && named.all(|rule| judged(rule));
        is_unused.then(|| {
            let message = format!(
                "`{}` reports nothing here, so this comment could only hide a later fault. Remove it.",
                selector.as_str()
            );
            let removal = allowance.sole_comment.and_then(|it| fix::removal(self.path, &self.lines, it, *name));
            self.finding(&UNUSED, *name, message).fix(removal)
        })
    }

    fn finding(&self, rule: &'static Rule, span: Span, message: String) -> Finding {
        let location = Location { path: self.path.clone(), span };
        Finding::new(rule, location, span.of(self.lines.text.as_str()), message)
    }
}
