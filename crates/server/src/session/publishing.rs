//! Carries out the schedule: checks files and publishes what changed.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use tower_lsp::lsp_types::{Diagnostic, DiagnosticSeverity, MessageType};
use uelint_rules::Finding;
use uelint_workspace::Error;

use super::Session;
use super::schedule::Step;
use crate::editor::{State, Status};
use crate::worker;

impl Session {
    pub(super) fn take_step(&mut self) {
        match self.schedule.take_step() {
            Step::Edited(path) => self.publish_version(&path),
            Step::Open(path) => self.recheck_open(&path),
            Step::StartSweep => self.start_sweep(),
            Step::Closed(paths) => self.recheck_closed(paths),
            Step::Settled => self.settle(),
        }
    }

    pub(super) fn publish_edited(&mut self) {
        while let Some(path) = self.schedule.take_edited() {
            self.publish_version(&path);
        }
    }

    /// Findings in unsaved text go when it does, without waiting for the next sweep.
    pub(super) fn publish_just_closed(&mut self, path: &Path) {
        self.recheck_closed(vec![path.into()]);
    }

    pub(super) fn report(&mut self, state: State, message: Option<String>) {
        let count = |root: &Arc<Path>| {
            self.workspace.with_project(root, |project| project.inputs().sources.len())
        };
        // Counting waits for the projects, which an opened file must not do.
        let files = match state {
            State::Indexing => 0,
            State::Ready | State::Failed => self.workspace.roots().iter().filter_map(count).sum(),
        };
        let warnings = self.shown.count(DiagnosticSeverity::WARNING);
        let infos = self.shown.count(DiagnosticSeverity::INFORMATION);
        self.shown.report(Status { state, files, warnings, infos, message });
    }

    /// Publishes even when nothing changed, so that the editor knows its version was checked.
    fn publish_version(&mut self, path: &Path) {
        if self.documents.is_open(path) {
            let diagnostics = self.check_open(path);
            self.publish(path, diagnostics);
        }
    }

    fn recheck_open(&mut self, path: &Path) {
        if self.documents.is_open(path) {
            let diagnostics = self.check_open(path);
            self.publish_if_changed(path, diagnostics);
        }
    }

    fn check_open(&mut self, path: &Path) -> Vec<Diagnostic> {
        let findings = worker::survive(|| self.workspace.check_file(path)).unwrap_or_default();
        self.mention_if_skipped(path);
        self.diagnostics(path, &findings, &self.workspace.errors())
    }

    /// No squiggles must not be taken for no faults.
    fn mention_if_skipped(&mut self, path: &Path) {
        if let Some(document) = self.documents.open.get_mut(path).filter(|it| !it.was_skipped)
            && let Some(reason) = self.workspace.skipped(path)
        {
            document.was_skipped = true;
            let name = path.file_name().unwrap_or_default().display();
            self.editor
                .show(MessageType::WARNING, &format!("{name} is not fully checked: {reason}"));
        }
    }

    fn start_sweep(&mut self) {
        if std::mem::take(&mut self.hints_stale) && !self.documents.open.is_empty() {
            self.editor.refresh_hints();
        }
        let errors = self.workspace.errors();
        let faulty = errors.iter().filter_map(|error| Some(error.location()?.path.clone()));
        let (files, assets) = match self.settings.report_closed_files {
            true => (BTreeSet::from_iter(self.workspace.files()), self.workspace.assets()),
            false => Default::default(),
        };
        // Files that are gone come first: an editor may take a new letter case for the old name.
        let others: BTreeSet<_> = self.shown.paths().cloned().chain(faulty).collect();
        let paths = Vec::from_iter(others.difference(&files).chain(&files).cloned());
        self.schedule.sweep(&paths, &assets);

        let failures = self.failures.iter().map(|(_, failure)| failure.clone());
        self.shown.show_errors(errors.iter().map(ToString::to_string).chain(failures).collect());
    }

    fn recheck_closed(&mut self, mut paths: Vec<Arc<Path>>) {
        paths.retain(|path| !self.documents.is_open(path));
        let (reported, hidden): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| self.is_reported_when_closed(path));
        for path in hidden {
            self.publish_if_changed(&path, Vec::new());
        }
        let (findings, errors) = (self.workspace.check_files(&reported), self.workspace.errors());
        for path in reported {
            let diagnostics = self.diagnostics(&path, &findings, &errors);
            self.publish_if_changed(&path, diagnostics);
        }
    }

    /// A glance at an engine header must not fill the problem list with its plugin's findings.
    fn is_reported_when_closed(&self, path: &Path) -> bool {
        self.settings.report_closed_files && self.documents.folders.hold(path)
    }

    /// Those of the `findings`, and of the `errors` in settings, that are in `path`.
    fn diagnostics(&self, path: &Path, findings: &[Finding], errors: &[Error]) -> Vec<Diagnostic> {
        let mut locator = self.locator();
        let here = findings.iter().filter(|finding| *finding.location.path == *path);
        let mut diagnostics: Vec<_> = here.map(|finding| locator.diagnostic(finding)).collect();
        for error in errors {
            if let Some(location) = error.location().filter(|location| *location.path == *path) {
                let severity = DiagnosticSeverity::ERROR;
                diagnostics.push(locator.message_at(location, severity, error.to_string()));
            }
        }
        diagnostics
    }

    fn publish_if_changed(&mut self, path: &Path, diagnostics: Vec<Diagnostic>) {
        if !self.shown.has(path, &diagnostics) {
            self.publish(path, diagnostics);
        }
    }

    fn publish(&mut self, path: &Path, diagnostics: Vec<Diagnostic>) {
        let version = self.documents.version_of(path);
        // A file keeps, once closed, the URI that it was opened under.
        let kept = self.shown.uri_of(path).filter(|_| version.is_none());
        if let Some(uri) = kept.or_else(|| self.documents.uri_of(path)) {
            self.shown.publish(path, uri, version, diagnostics);
        }
    }

    fn settle(&mut self) {
        if self.loading > 0 {
            return;
        }
        if self.progress.take().is_some() {
            self.workspace.asset_notes().iter().for_each(|note| self.editor.log(note));
        }
        match self.failures.first() {
            Some((_, failure)) => self.report(State::Failed, Some(failure.clone())),
            None => {
                let error = self.workspace.errors().first().map(ToString::to_string);
                self.report(State::Ready, error);
            }
        }
    }
}
