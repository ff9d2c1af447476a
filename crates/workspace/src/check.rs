//! Runs the rules on one project, then applies its suppressions, baseline and levels.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use uelint_model::{File, Project};
use uelint_rules::{Checked, Finding, Level, Rule};

use crate::baseline::Baseline;
use crate::index::{Index, State};
use crate::kind::Kind;
use crate::parse::Parse;
use crate::paths::shown;
use crate::policy::{Policy, Selection};
use crate::suppress::Suppressions;
use crate::{Error, Report, Skipped, assets, notes, threads};

/// The rules that may miss findings for want of assets.
const READ_ASSETS: [&str; 4] = ["GC-02", "GC-03", "GC-07", "GC-18"];

/// The files and folders to report on.
pub(crate) type Asked = BTreeSet<PathBuf>;

pub(crate) struct Check<'a> {
    index: &'a Index,
    state: &'a State,
    project: &'a Project,
    policy: Policy<'a>,
    /// False when only a few of the project's files have been read.
    is_whole: bool,
}

impl<'a> Check<'a> {
    pub fn new(index: &'a Index, state: &'a State, user: &'a Selection) -> Result<Self, Error> {
        let project = state.project().map_err(|cause| Error::about(&index.root.folder, cause))?;
        let policy = Policy { project: &index.settings.preferences, user };
        Ok(Self { index, state, project, policy, is_whole: true })
    }

    pub fn provisional(self) -> Self {
        Self { is_whole: false, ..self }
    }

    /// What to show in these files, at a cost that does not grow with the project.
    pub fn files(&self, files: &[Arc<Path>]) -> Vec<Finding> {
        let Checked { mut findings, failures, .. } = self.run(Some(files));
        failures.iter().for_each(|failure| tracing::error!("{failure}"));
        if let Some(baseline) = &self.index.settings.baseline {
            baseline.take_accepted(&self.index.root, &mut findings);
        }
        self.shown(findings)
    }

    /// Everything at or below `paths`, with the baseline applied.
    pub fn report(&self, paths: &Asked) -> Report {
        let Checked { mut findings, withheld, failures } = self.run_within(paths);
        let mut report = self.coverage(paths, failures);
        if let Some(baseline) = &self.index.settings.baseline {
            let (root, found) = (&self.index.root, [findings.clone(), withheld].concat());
            let examined =
                |rule: &str, path: &Path, symbol: &str| self.examined(paths, rule, path, symbol);
            report.notes.extend(baseline.stale(root, found, &examined));
            report.notes.extend(baseline.absence());
            report.notes.extend(notes::second_descriptor(root));
            report.baselined = self.shown(baseline.take_accepted(root, &mut findings)).len();
        }
        Report { findings: self.shown(findings), ..report }
    }

    /// What `baseline` should accept at or below `paths`. That includes findings that are withheld,
    /// and those of an audit that it accepts already.
    pub fn to_accept(&self, paths: &Asked, baseline: &Baseline) -> Vec<Finding> {
        let Checked { findings, withheld, .. } = self.run_within(paths);
        let mut new = [findings, withheld].concat();
        let accepted = baseline.take_accepted(&self.index.root, &mut new);
        new.retain(|finding| self.level(finding).is_some());
        [accepted, new].concat()
    }

    fn run_within(&self, paths: &Asked) -> Checked {
        let files =
            paths.iter().map(|path| Some(self.state.files.get_key_value(&**path)?.0.clone()));
        let mut checked = self.run(files.collect::<Option<Vec<_>>>().as_deref());
        for list in [&mut checked.findings, &mut checked.withheld] {
            list.retain(|finding| is_within(&finding.location.path, paths));
        }
        checked
    }

    /// The level at which a finding shows, if it does.
    fn level(&self, finding: &Finding) -> Option<Level> {
        let path = &finding.location.path;
        let is_excluded = assets::is_asset(path) && self.index.excludes(path, false);
        self.policy.level(finding).filter(|_| !is_excluded)
    }

    fn shown(&self, findings: Vec<Finding>) -> Vec<Finding> {
        findings
            .into_iter()
            .filter_map(|it| Some(Finding { level: self.level(&it)?, ..it }))
            .collect()
    }

    /// A report of what was and was not read, with no findings yet.
    fn coverage(&self, paths: &Asked, mut notes: Vec<String>) -> Report {
        let content = self.state.content.as_deref();
        let reads_assets = |rule: &&Rule| READ_ASSETS.contains(&rule.id) && self.policy.runs(rule);
        // The folder around a project is a root too, with nothing in it to check.
        if !self.state.files.is_empty() && self.index.settings.rules.iter().any(reads_assets) {
            notes.extend(content.and_then(assets::note));
        }
        notes.extend(paths.iter().filter_map(|path| self.why_unchecked(path)));
        notes.extend(notes::defined_twice(self.project, &|path| is_within(path, paths)));

        let files = || self.state.files.iter().filter(|(path, _)| is_within(path, paths));
        let sources = || files().filter_map(|(_, parse)| parse.source());
        let skipped = files().filter_map(|(path, parse)| Some((path, parse.skipped()?)));
        let skipped = skipped.chain(content.into_iter().flat_map(|content| content.skipped()));
        let skipped = skipped.map(|(path, why)| Skipped { path: path.clone(), reason: why.into() });
        let skipped = skipped.chain(self.index.unwalked.iter().cloned());
        Report {
            files: sources().count(),
            files_with_syntax_errors: sources()
                .filter(|it| it.file.facts.has_syntax_errors())
                .count(),
            assets: content.map_or(0, |content| content.len()),
            skipped: skipped.filter(|skipped| is_within(&skipped.path, paths)).collect(),
            notes,
            ..Report::default()
        }
    }

    /// Whether a run on `paths` would have found this rule's finding in this file, were it there.
    pub fn examined(&self, paths: &Asked, rule: &str, path: &Path, symbol: &str) -> bool {
        if !is_within(path, paths) || !self.index.covers(path) || self.is_broken(path, symbol) {
            return false;
        }
        let Some(rule) = self.index.settings.rules.iter().find(|known| known.answers_to(rule))
        else {
            // A rule that is gone can only be judged by a run that left none out.
            return self.policy.user.select.is_empty();
        };
        let is_readable = match self.state.files.get(path) {
            Some(parse) => parse.skipped().is_none(),
            None => !self.index.unwalked.iter().any(|folder| path.starts_with(&folder.path)),
        };
        is_readable && self.judges(rule, path) && !self.rests_on_broken_header(path)
    }

    /// Whether `symbol` names a function of this file that does not parse, or something in it.
    fn is_broken(&self, path: &Path, symbol: &str) -> bool {
        let roots = self.project.file(path).into_iter().flat_map(|file| file.broken_functions());
        roots.filter_map(|root| root.function()).any(|function| {
            let rest = symbol.strip_prefix(&function.qualified_name());
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
        })
    }

    fn judges(&self, rule: &Rule, path: &Path) -> bool {
        let has_assets =
            || self.state.content.as_ref().is_some_and(|content| content.is_complete());
        self.policy.applies(rule, path) && (!READ_ASSETS.contains(&rule.id) || has_assets())
    }

    fn rests_on_broken_header(&self, path: &Path) -> bool {
        self.project.file(path).is_some_and(File::rests_on_broken_header)
    }

    /// A path that was asked for by name and that nothing will be said about.
    fn why_unchecked(&self, path: &Path) -> Option<String> {
        let cause = if !self.index.covers(path) || self.state.files.contains_key(path) {
            return None;
        } else if self.index.excludes(path, path.is_dir()) {
            "it is excluded"
        } else if path.is_dir() || assets::is_asset(path) {
            return None;
        } else if matches!(Kind::of(path), Some(Kind::Project | Kind::Plugin)) {
            "to check what it describes, name its folder"
        } else {
            "it is not one of the project's C++ or .ini files"
        };
        Some(format!("{} was not checked: {cause}", shown(path)))
    }

    /// Checks these files, or all. Each finding has the level that its rule gave it.
    fn run(&self, files: Option<&[Arc<Path>]>) -> Checked {
        let parses: Vec<_> = match files {
            Some(files) => {
                files.iter().filter_map(|it| self.state.files.get_key_value(it)).collect()
            }
            None => self.state.files.iter().collect(),
        };
        let rules: Vec<_> = uelint_rules::catalogue().filter(|it| self.policy.runs(it)).collect();
        let mut checked = threads::for_files(parses.len(), || {
            let mut checked = uelint_rules::check(self.project, &rules, files);
            for source in parses.iter().filter_map(|(_, parse)| parse.source()) {
                match threads::contained(|| self.index.settings.house.check(self.project, source)) {
                    Ok(findings) => checked.findings.extend(findings),
                    Err(cause) => {
                        checked.failures.push(format!("{}: {cause}", shown(&source.file.path)))
                    }
                }
            }
            checked
        });
        self.suppress(&mut checked, &parses);
        checked
    }

    /// Drops the findings that comments allow, and adds those about the comments.
    fn suppress(&self, checked: &mut Checked, files: &[(&Arc<Path>, &Parse)]) {
        let Checked { findings, withheld, failures } = checked;
        let complete = self.is_whole && failures.is_empty();
        let found =
            files.iter().filter_map(|&(path, it)| Some((path, (Suppressions::of(path, it)?, it))));
        let mut by_file: HashMap<_, _> = found.collect();
        for list in [&mut *findings, withheld] {
            list.retain(|finding| {
                !by_file
                    .get_mut(&finding.location.path)
                    .is_some_and(|(file, _)| file.allow(finding))
            });
        }
        for (path, (suppressions, parse)) in by_file {
            let is_broken = parse.source().is_some_and(|it| it.file.facts.has_syntax_errors());
            let was_read = complete
                && !is_broken
                && parse.skipped().is_none()
                && !self.rests_on_broken_header(path);
            let judged = |rule: &Rule| was_read && self.judges(rule, path);
            findings.extend(suppressions.faults(&self.index.settings.rules, judged));
        }
    }
}

fn is_within(path: &Path, paths: &Asked) -> bool {
    path.ancestors().any(|above| paths.contains(above))
}
