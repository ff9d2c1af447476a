//! Answers to the editor's questions, each computed afresh from the current text.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use tower_lsp::lsp_types::*;
use uelint_model::Location;
use uelint_rules::{Finding, Rule};

use super::Session;
use crate::{actions, hover};

impl Session {
    pub(crate) fn hover(&self, params: &HoverParams) -> Option<Hover> {
        let at = &params.text_document_position_params;
        let path = self.documents.path_of(&at.text_document.uri)?;
        let mut findings = self.workspace.check_file(&path);
        let mut locator = self.locator();
        let offset = locator.offset(&path, at.position)?;
        findings.retain(|finding| finding.location.span.touches(offset));
        let description = self
            .workspace
            .with_project(&path, |project| uelint_rules::describe(project, &path, offset))
            .flatten();

        let span = findings.first().map(|finding| finding.location.span);
        let span = span.or(description.as_ref().map(|description| description.span))?;
        let description = description.map(|description| description.markdown);
        let content = hover::content(&findings, description, self.editor.support);
        let range = locator.range(&Location { path: path.into(), span });
        Some(Hover { contents: HoverContents::Markup(content), range: Some(range) })
    }

    pub(crate) fn hints(&self, params: &InlayHintParams) -> Option<Vec<InlayHint>> {
        let path = self
            .documents
            .path_of(&params.text_document.uri)
            .filter(|_| self.settings.inlay_hints)?;
        let hints = self.workspace.with_project(&path, |it| uelint_rules::hints(it, &path))?;
        let mut locator = self.locator();
        let hints = hints.into_iter().map(|hint| InlayHint {
            position: locator.position(&path, hint.offset),
            label: hint.label.into(),
            tooltip: (!hint.tooltip.is_empty()).then(|| hint.tooltip.into()),
            padding_left: Some(true),
            padding_right: None,
            kind: None,
            text_edits: None,
            data: None,
        });
        let Range { start, end } = params.range;
        Some(hints.filter(|hint| (start..=end).contains(&hint.position)).collect())
    }

    pub(crate) fn actions(&mut self, params: &CodeActionParams) -> Option<Vec<CodeAction>> {
        let wanted = |kind: &CodeActionKind| matches!(kind.as_str(), "" | "quickfix");
        if params.context.only.as_ref().is_some_and(|kinds| !kinds.iter().any(wanted)) {
            return None;
        }
        let path = self.documents.path_of(&params.text_document.uri)?;
        let mut findings = self.findings_near(&path, params.range);
        // A closed file has no version to protect it, and news of a change on disk takes time.
        let closed = self.closed_files_edited_by(&findings);
        if !closed.is_empty() {
            self.reread_if_stale(closed);
            findings = self.findings_near(&path, params.range);
        }
        let versioned = self.editor.support.versioned_edits;
        Some(actions::for_findings(&findings, &self.workspace, &mut self.locator(), versioned))
    }

    /// The built-in rules, then each project's house rules.
    pub(crate) fn rules(&self) -> Vec<&'static Rule> {
        let roots = self.workspace.roots();
        let places = self.documents.folders.paths().chain(roots.iter().map(AsRef::as_ref));
        let mut rules: Vec<_> = places.flat_map(|place| self.workspace.rules(place)).collect();
        if rules.is_empty() {
            rules = self.workspace.rules(Path::new("."));
        }
        let mut seen = HashSet::new();
        rules.retain(|rule| seen.insert(rule.id));
        rules
    }

    /// The findings that `range` touches or, if it touches none, those on its lines.
    fn findings_near(&self, path: &Path, range: Range) -> Vec<Finding> {
        let mut findings = self.workspace.check_file(path);
        let mut locator = self.locator();
        let mut touches = |finding: &Finding, wanted: Range| {
            let found = locator.range(&finding.location);
            found.start <= wanted.end && wanted.start <= found.end
        };
        let lines =
            Range::new(Position::new(range.start.line, 0), Position::new(range.end.line, u32::MAX));
        let wanted = if findings.iter().any(|it| touches(it, range)) { range } else { lines };
        findings.retain(|finding| touches(finding, wanted));
        findings
    }

    fn closed_files_edited_by(&self, findings: &[Finding]) -> BTreeSet<PathBuf> {
        let edits = findings.iter().flat_map(|finding| &finding.fixes).flat_map(|fix| &fix.edits);
        let paths = edits.map(|edit| edit.location.path.to_path_buf());
        paths.filter(|path| !self.documents.is_open(path)).collect()
    }

    fn reread_if_stale(&mut self, paths: BTreeSet<PathBuf>) {
        let is_stale = |path: &PathBuf| {
            let indexed = self.workspace.text(path);
            let on_disk = uelint_workspace::read_text(path).ok();
            indexed.as_ref().map(|text| text.as_str()) != on_disk.as_deref()
        };
        let stale: Vec<_> = paths.into_iter().filter(is_stale).collect();
        if !stale.is_empty() {
            self.workspace.disk_changed(&stale);
            self.everything_changed();
        }
    }
}
