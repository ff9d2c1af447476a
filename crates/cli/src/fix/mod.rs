//! `--fix` and `--diff`.
//!
//! Fixes are applied in memory, as if in an editor, and the project is checked again until none is
//! left. Only the settled result is shown or written.

mod disk;
mod pass;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use similar::TextDiff;
use uelint_rules::{Finding, Fix, Safety};
use uelint_workspace::{Workspace, normalize};

use self::disk::{Obstacle, Rewrite};
use self::pass::{Pass, Verdict};
use crate::places::Places;
use crate::terminal::{self, count};

/// Insertions at one spot take a pass each. Past this many, fixes are undoing each other.
const MAX_PASSES: usize = 500;

pub struct Fixer<'a> {
    pub workspace: &'a Workspace,
    pub paths: &'a [PathBuf],
    /// `Unsafe` allows every fix.
    pub allowed: Safety,
}

/// What identifies a finding after edits have moved it: rule, file and symbol.
type Key = (&'static str, Arc<Path>, String);

fn key(finding: &Finding) -> Key {
    (finding.rule.id, finding.location.path.clone(), finding.symbol.clone())
}

/// What must be left alone, and why.
#[derive(Default)]
struct Refused {
    files: BTreeMap<Arc<Path>, Obstacle>,
    findings: BTreeMap<Key, &'static str>,
}

#[derive(Default)]
struct Plan {
    files: BTreeMap<Arc<Path>, Rewrite>,
    fixed: usize,
    /// Fixes left out because they need `--unsafe-fixes`.
    withheld: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Write,
    /// Includes read-only files, so that a Perforce user sees what to check out.
    Show,
}

impl Fixer<'_> {
    pub fn write(&self) -> Result<()> {
        let mut refused = Refused::default();
        // A file that fails takes its fixes' edits in other files with it, so plan again without it.
        let plan = loop {
            let plan = self.plan(Purpose::Write, &mut refused)?;
            let obstacles = disk::write_all(&plan.files)?;
            if obstacles.is_empty() {
                break plan;
            }
            refused.files.extend(obstacles);
        };
        let touched = plan.files.keys().chain(refused.files.keys());
        self.workspace.disk_changed(&touched.map(|path| path.to_path_buf()).collect::<Vec<_>>());
        self.tell("fixed", &plan, &refused);
        Ok(())
    }

    pub fn print_diff(&self) -> Result<()> {
        let mut refused = Refused::default();
        let plan = self.plan(Purpose::Show, &mut refused)?;
        let places = Places::new(self.workspace);
        let here = std::fs::canonicalize(".")?;
        let patch = plan.files.iter().map(|(path, rewrite)| {
            // `git apply` follows no link.
            let unlinked = rewrite.real_path.strip_prefix(&here).map(normalize);
            diff(&places.path(unlinked.as_deref().unwrap_or(path)), rewrite)
        });
        terminal::print_document(&patch.collect::<String>())?;
        self.tell("would fix", &plan, &refused);
        if plan.withheld > 0 {
            terminal::note(&format!("`--unsafe-fixes` would fix {} more", plan.withheld));
        }
        Ok(())
    }

    /// Leaves the workspace as it found it.
    fn plan(&self, purpose: Purpose, refused: &mut Refused) -> Result<Plan> {
        loop {
            let mut plan = Plan::default();
            let futile = self.settle(&mut plan, purpose, refused);
            for path in plan.files.keys() {
                self.workspace.close(path);
            }
            let futile = futile?;
            if futile.is_empty() {
                plan.files.retain(|_, rewrite| rewrite.is_change());
                return Ok(plan);
            }
            refused.findings.extend(futile.into_iter().map(|key| (key, "does not clear it")));
        }
    }

    /// Applies passes until no fix is left. Stops early, and names them, when some findings offer
    /// their fix again once it is applied: every run would add another copy.
    fn settle(&self, plan: &mut Plan, purpose: Purpose, refused: &mut Refused) -> Result<Vec<Key>> {
        let mut findings = self.workspace.check(self.paths)?.findings;
        for _ in 0..MAX_PASSES {
            let mut applied = self.apply_pass(&findings, plan, purpose, refused);
            if applied.is_empty() {
                let fixes = findings.iter().filter_map(|finding| finding.fixes.first());
                plan.withheld = fixes.filter(|fix| !self.allows(fix)).count();
                return Ok(Vec::new());
            }
            plan.fixed += applied.len();
            let before = self.tally(&findings);
            findings = self.workspace.check(self.paths)?.findings;
            let after = self.tally(&findings);
            applied.retain(|key| after.get(key) >= before.get(key));
            if !applied.is_empty() {
                return Ok(applied);
            }
        }
        bail!("the fixes keep changing each other, so none was applied. Narrow them with --select")
    }

    fn allows(&self, fix: &Fix) -> bool {
        fix.safety == Safety::Safe || self.allowed == Safety::Unsafe
    }

    fn fix_for<'f>(&self, finding: &'f Finding) -> Option<&'f Fix> {
        finding.fixes.first().filter(|fix| self.allows(fix))
    }

    /// Counts only findings with a fix, since a fix may leave a milder finding in its place.
    fn tally(&self, findings: &[Finding]) -> HashMap<Key, usize> {
        let mut counts = HashMap::new();
        for finding in findings.iter().filter(|finding| self.fix_for(finding).is_some()) {
            *counts.entry(key(finding)).or_default() += 1;
        }
        counts
    }

    /// Applies every fix that fits beside the earlier ones, and returns what they were for.
    fn apply_pass(
        &self,
        findings: &[Finding],
        plan: &mut Plan,
        purpose: Purpose,
        refused: &mut Refused,
    ) -> Vec<Key> {
        let mut pass = Pass::default();
        let mut applied = Vec::new();
        for finding in findings {
            let Some(fix) = self.fix_for(finding) else { continue };
            let key = key(finding);
            if refused.findings.contains_key(&key) || !self.admit(fix, plan, purpose, refused) {
                continue;
            }
            match pass.add(fix, |path| plan.files[path].text()) {
                Verdict::Added => applied.push(key),
                Verdict::Overlaps => {}
                Verdict::BreaksSyntax => {
                    refused.findings.insert(key, "would add a syntax error");
                }
            }
        }
        for (path, text) in pass.into_texts() {
            self.workspace.open(&path, &text);
            plan.files.entry(path).and_modify(|rewrite| rewrite.set_text(&text));
        }
        applied
    }

    /// Adds the files that `fix` edits to the plan. False if any of them must be left alone.
    fn admit(&self, fix: &Fix, plan: &mut Plan, purpose: Purpose, refused: &mut Refused) -> bool {
        let paths = || fix.edits.iter().map(|edit| &edit.location.path);
        for path in paths() {
            if plan.files.contains_key(path) || refused.files.contains_key(path) {
                continue;
            }
            match self.read(path, purpose) {
                Ok(rewrite) if plan.files.values().any(|it| it.real_path == rewrite.real_path) => {
                    drop(refused.files.insert(path.clone(), Obstacle::Linked))
                }
                Ok(rewrite) => drop(plan.files.insert(path.clone(), rewrite)),
                Err(obstacle) => drop(refused.files.insert(path.clone(), obstacle)),
            }
        }
        paths().all(|path| plan.files.contains_key(path))
    }

    fn read(&self, path: &Path, purpose: Purpose) -> Result<Rewrite, Obstacle> {
        let checked = self.workspace.text(path).ok_or(Obstacle::Changed)?;
        let rewrite = Rewrite::read(path, checked.as_str())?;
        if purpose == Purpose::Write {
            disk::writable(path)?;
        }
        Ok(rewrite)
    }

    fn tell(&self, verb: &str, plan: &Plan, refused: &Refused) {
        let places = Places::new(self.workspace);
        for (path, obstacle) in
            refused.files.iter().filter(|(_, it)| !matches!(it, Obstacle::Linked))
        {
            terminal::note(&format!("did not fix {}: {obstacle}", places.path(path)));
        }
        for ((rule, path, symbol), reason) in &refused.findings {
            let path = places.path(path);
            terminal::note(&format!(
                "did not fix {rule} on `{symbol}` in {path}: the fix {reason}"
            ));
        }
        let (findings, files) = (count(plan.fixed, "finding"), count(plan.files.len(), "file"));
        terminal::note(&format!("{verb} {findings} in {files}"));
    }
}

/// A patch that `git apply` and `patch -p1` take.
fn diff(path: &str, rewrite: &Rewrite) -> String {
    // A tab ends a name that has spaces in it.
    let end = if path.contains(' ') { "\t" } else { "" };
    TextDiff::from_lines(rewrite.before(), rewrite.after())
        .unified_diff()
        .header(&format!("a/{path}{end}"), &format!("b/{path}{end}"))
        .to_string()
}
