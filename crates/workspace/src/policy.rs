//! Which rules run, and at what level their findings show.

use std::path::Path;

use uelint_rules::{Finding, Level, Rule};

use crate::patterns::Patterns;
use crate::selector::{Fit, Selector};

#[derive(Clone, Default)]
pub(crate) struct Selection {
    pub select: Vec<Selector>,
    pub ignore: Vec<Selector>,
}

impl Selection {
    pub fn new(select: &[String], ignore: &[String]) -> Self {
        let list = |items: &[String]| items.iter().flat_map(|item| Selector::list(item)).collect();
        Self { select: list(select), ignore: list(ignore) }
    }
}

#[derive(Default)]
pub(crate) struct Levels(pub Vec<(Selector, Level)>);

impl Levels {
    fn closest(&self, rule: &Rule) -> Option<(Fit, Level)> {
        self.0.iter().filter_map(|(selector, level)| Some((selector.fit(rule)?, *level))).max()
    }
}

/// What `uelint.toml` says about rules.
#[derive(Default)]
pub(crate) struct Preferences {
    pub selection: Selection,
    pub levels: Levels,
    pub overrides: Vec<(Patterns, Levels)>,
}

/// A project's preferences under the selection of the command line or the editor.
#[derive(Clone, Copy)]
pub(crate) struct Policy<'a> {
    pub project: &'a Preferences,
    pub user: &'a Selection,
}

#[derive(Clone, Copy)]
struct Standing {
    /// For a rule that is off, how closely a level must name it to turn it on.
    off: Option<Fit>,
    level: Option<Level>,
}

impl Standing {
    fn is_on(self) -> bool {
        self.off.is_none()
    }

    /// A family's level does not wake an audit, nor a rule that was turned off by its own name.
    fn under(self, setting: Option<(Fit, Level)>) -> Self {
        match setting {
            None => self,
            Some((fit, Level::Off)) => Self { off: self.off.max(Some(fit)), ..self },
            Some((fit, level)) => Self { off: self.off.filter(|&it| it > fit), level: Some(level) },
        }
    }
}

impl Policy<'_> {
    /// Whether the rule is on anywhere in the project.
    pub fn runs(&self, rule: &Rule) -> bool {
        self.project_standing(rule).is_some_and(|standing| {
            let mut overrides = self.project.overrides.iter();
            standing.is_on()
                || overrides.any(|(_, levels)| standing.under(levels.closest(rule)).is_on())
        })
    }

    pub fn applies(&self, rule: &Rule, path: &Path) -> bool {
        self.standing(rule, path).is_some()
    }

    /// The level at which a finding shows, if it does.
    pub fn level(&self, finding: &Finding) -> Option<Level> {
        let set = self.standing(finding.rule, &finding.location.path)?.level;
        match (finding.level, finding.rule.level) {
            (_, Level::Off) => set.or(Some(Level::Info)),
            (Level::Off, _) => self.is_selected(finding.rule).then_some(Level::Info),
            (level, _) => set.or(Some(level)),
        }
    }

    fn select(&self) -> &[Selector] {
        if self.user.select.is_empty() { &self.project.selection.select } else { &self.user.select }
    }

    fn is_selected(&self, rule: &Rule) -> bool {
        any_matches(self.select(), rule)
    }

    /// `None` for a rule that the selection leaves out, which no level brings back.
    fn project_standing(&self, rule: &Rule) -> Option<Standing> {
        // Whoever types `--select NA-04` wants NA-04, whatever the project prefers.
        let demanded = self.user.select.iter().any(|name| name.fit(rule) == Some(Fit::Rule));
        let selected = self.is_selected(rule);
        let ignored = any_matches(&self.user.ignore, rule)
            || !demanded && any_matches(&self.project.selection.ignore, rule);
        if ignored || !selected && !self.select().is_empty() {
            return None;
        }
        let off = (!selected && rule.level == Level::Off).then_some(Fit::Rule);
        let standing = Standing { off, level: None }.under(self.project.levels.closest(rule));
        Some(Standing { off: standing.off.filter(|_| !demanded), ..standing })
    }

    fn standing(&self, rule: &Rule, path: &Path) -> Option<Standing> {
        let overrides = self.project.overrides.iter().filter(|(paths, _)| paths.cover(path, false));
        let settings = overrides.map(|(_, levels)| levels.closest(rule));
        Some(settings.fold(self.project_standing(rule)?, Standing::under)).filter(|it| it.is_on())
    }
}

fn any_matches(selectors: &[Selector], rule: &Rule) -> bool {
    selectors.iter().any(|selector| selector.matches(rule))
}
