//! The questions that the server and the command line ask. `loading` has the rest of the type.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use uelint_model::{Content, Project};
use uelint_rules::{Finding, Fix, Rule};

use crate::baseline::Baseline;
use crate::check::{Asked, Check};
use crate::index::Index;
use crate::kind::Kind;
use crate::loading::Requests;
use crate::policy::Selection;
use crate::root::{Extent, Root};
use crate::selector::Selector;
use crate::settings::Settings;
use crate::store::Store;
use crate::{Change, Error, Report, Text, normalize, report, suppress};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Rule IDs, names, families or `ALL`. If there are any, they replace those of `uelint.toml`.
    pub select: Vec<String>,
    /// Added to those of `uelint.toml`.
    pub ignore: Vec<String>,
    /// Where to keep facts between runs: usually [`crate::cache_dir`].
    pub cache: Option<PathBuf>,
    /// Replaces the baseline that `uelint.toml` names.
    pub baseline: Option<PathBuf>,
}

/// Any number of projects, and the files open in an editor. Paths may be in any spelling.
pub struct Workspace {
    pub(crate) store: Store,
    pub(crate) indexes: RwLock<Vec<Arc<Index>>>,
    /// Held while projects are loaded or follow the disk. Edits and checks never take it.
    pub(crate) requests: Mutex<Requests>,
    pub(crate) cache: Option<PathBuf>,
    pub(crate) baseline: Option<PathBuf>,
    selection: RwLock<Selection>,
}

impl Workspace {
    pub fn new(options: Options) -> Self {
        Self {
            store: Store::default(),
            indexes: RwLock::default(),
            requests: Mutex::default(),
            cache: options.cache,
            baseline: options.baseline.as_deref().map(normalize),
            selection: Selection::new(&options.select, &options.ignore).into(),
        }
    }

    /// Replaces the selection in [`Options`]. An unknown rule shows in [`Self::errors`].
    pub fn set_selection(&self, select: Vec<String>, ignore: Vec<String>) {
        *self.selection.write() = Selection::new(&select, &ignore);
    }

    /// What is wrong with the loaded projects' settings, and with the selection.
    pub fn errors(&self) -> Vec<Error> {
        let (indexes, selection) = (self.indexes(), self.selection());
        let mut errors = Vec::new();
        // Projects can share one `uelint.toml`.
        for error in indexes.iter().flat_map(|index| &index.settings.errors) {
            errors.extend((!errors.contains(error)).then(|| error.clone()));
        }
        // Until a project is loaded, any name might be one of its house rules.
        let rules: Vec<_> = indexes.iter().flat_map(|it| it.settings.rules.clone()).collect();
        let selectors =
            selection.select.iter().chain(&selection.ignore).filter(|_| !rules.is_empty());
        errors.extend(selectors.filter_map(|selector| selector.complaint(&rules)).map(Error::new));
        errors
    }

    /// The folder of each loaded project.
    pub fn roots(&self) -> Vec<Arc<Path>> {
        self.indexes().iter().map(|index| index.root.folder.clone()).collect()
    }

    /// Whether this root is only a lone file's folder, whose subfolders do not matter.
    pub fn is_shallow(&self, root: &Path) -> bool {
        self.owner(&normalize(root)).is_some_and(|index| index.root.extent == Extent::Folder)
    }

    /// The name of the `.uproject` or `.uplugin` in this root, if it has one.
    pub fn project_name(&self, root: &Path) -> Option<String> {
        let indexes = self.indexes();
        let mut here = indexes.iter().filter(|index| *index.root.folder == *root);
        here.find_map(|index| index.root.name().map(str::to_owned))
    }

    /// Whether the project around `path` has an `exclude` setting that may leave files out.
    pub fn has_exclusions(&self, path: &Path) -> bool {
        self.with_settings(path, |settings| settings.exclusions.patterns.may_cover())
    }

    /// Why all or part of a file is left out of the analysis, if it is.
    pub fn skipped(&self, path: &Path) -> Option<String> {
        let path = normalize(path);
        Some(self.index_for(&path).current(&self.store).files.get(&*path)?.skipped()?.to_owned())
    }

    /// Whether a loaded project encloses this path.
    pub fn is_loaded(&self, path: &Path) -> bool {
        self.owner(&normalize(path)).is_some()
    }

    /// Every indexed C++ and .ini file.
    pub fn files(&self) -> Vec<Arc<Path>> {
        let of =
            |index: &Arc<Index>| Vec::from_iter(index.current(&self.store).files.keys().cloned());
        let mut files: Vec<_> = self.indexes().iter().flat_map(of).collect();
        files.retain(|file| Kind::of(file) != Some(Kind::Module));
        files
    }

    /// Every asset that was read.
    pub fn assets(&self) -> Vec<Arc<Path>> {
        let contents = self.contents();
        contents
            .iter()
            .flat_map(|content| content.assets())
            .map(|asset| asset.path.clone())
            .collect()
    }

    /// For each project, what cannot be checked for want of assets.
    pub fn asset_notes(&self) -> Vec<String> {
        self.contents().iter().filter_map(|content| crate::assets::note(content)).collect()
    }

    fn contents(&self) -> Vec<Arc<Content>> {
        self.indexes()
            .iter()
            .filter_map(|index| index.current(&self.store).content.clone())
            .collect()
    }

    /// From now on this text stands for the file. Parsing waits until something asks about it.
    pub fn open(&self, path: &Path, text: &str) {
        self.store.open(self.key(path), text);
    }

    /// Does nothing to a file that is not open.
    pub fn edit(&self, path: &Path, changes: &[Change]) {
        self.store.edit(&self.key(path), changes);
    }

    pub fn close(&self, path: &Path) {
        let path = self.key(path);
        self.store.close(&path);
        if let Some(index) = self.owner(&path) {
            index.mark_stale(path);
        }
    }

    /// Checks what is at or below `paths`, which must be loaded. Fails if there are [`Self::errors`].
    pub fn check(&self, paths: &[PathBuf]) -> Result<Report, Error> {
        let mut report = Report::default();
        self.each_check(paths, |_, check, paths| report.merge(check.report(paths)))?;
        Ok(report)
    }

    /// The findings that [`Self::check`] gives in one file, at a cost that does not grow with the
    /// project. Until its project is loaded, the file is judged with its header or source alone.
    pub fn check_file(&self, path: &Path) -> Vec<Finding> {
        let files = [self.key(path)];
        if self.owner(&files[0]).is_some() {
            return self.check_files(&files);
        }
        let (index, selection) = (self.provisional_index(&files[0]), self.selection());
        let state = index.current(&self.store);
        let check = Check::new(&index, &state, &selection).map(Check::provisional);
        let mut findings = check.map(|check| check.files(&files)).unwrap_or_default();
        report::sort(&mut findings);
        findings
    }

    /// [`Self::check_file`] for several of [`Self::files`] at once.
    pub fn check_files(&self, files: &[Arc<Path>]) -> Vec<Finding> {
        let (mut findings, selection) = (Vec::new(), self.selection());
        for index in self.indexes() {
            let own: Vec<_> = files.iter().filter(|file| index.covers(file)).cloned().collect();
            if !own.is_empty() {
                match Check::new(&index, &index.current(&self.store), &selection) {
                    Ok(check) => findings.extend(check.files(&own)),
                    Err(error) => tracing::error!("{error}"),
                }
            }
        }
        report::sort(&mut findings);
        findings
    }

    /// Records the findings at or below `paths` in a baseline, and returns how many there are.
    /// The file's entries for paths and rules that this run leaves out stay as they are.
    pub fn write_baseline(&self, file: &Path, paths: &[PathBuf]) -> Result<usize, Error> {
        let mut baseline = Baseline::read_or_new(&normalize(file))?;
        let mut found = Vec::new();
        self.each_check(paths, |root, check, paths| {
            found.push((root.clone(), check.to_accept(paths, &baseline)));
            baseline.forget(root, &|rule, path, symbol| check.examined(paths, rule, path, symbol));
        })?;
        let count = found.iter().map(|(_, findings)| findings.len()).sum();
        found.into_iter().for_each(|(root, findings)| baseline.record(&root, findings));
        baseline.write().map(|()| count)
    }

    /// Asks about the project that `path` is in. `ask` may call only [`Self::text`] meanwhile.
    pub fn with_project<T>(&self, path: &Path, ask: impl FnOnce(&Project) -> T) -> Option<T> {
        self.index_for(&normalize(path)).current(&self.store).project().ok().map(ask)
    }

    /// The editor's text if the file is open, else the text that was indexed, else the disk's.
    pub fn text(&self, path: &Path) -> Option<Text> {
        (Kind::of(path) != Some(Kind::Asset)).then(|| self.store.text(&normalize(path)))?
    }

    /// A fix that adds an `allow` comment, where the finding is in a file that can hold one.
    pub fn allow_fix(&self, finding: &Finding) -> Option<Fix> {
        let index = self.index_for(&finding.location.path);
        suppress::allow_fix(finding, index.current(&self.store).files.get(&finding.location.path)?)
    }

    /// The built-in rules, then the house rules of the project around `path`, loaded or not.
    pub fn rules(&self, path: &Path) -> Vec<&'static Rule> {
        self.with_settings(path, |settings| settings.rules.clone())
    }

    /// Those of [`Self::rules`] that an ID, a name, a family or `ALL` stands for.
    pub fn rules_named(&self, path: &Path, typed: &str) -> Result<Vec<&'static Rule>, Error> {
        let (mut rules, selector) = (self.rules(path), Selector::new(typed));
        if let Some(complaint) = selector.complaint(&rules) {
            return Err(Error::new(complaint));
        }
        rules.retain(|rule| selector.matches(rule));
        Ok(rules)
    }

    /// What is wrong with the settings of the project around `path`, loaded or not.
    pub fn settings_errors(&self, path: &Path) -> Vec<Error> {
        self.with_settings(path, |settings| settings.errors.clone())
    }

    fn with_settings<T>(&self, path: &Path, ask: impl FnOnce(&Settings) -> T) -> T {
        let path = normalize(path);
        match self.owner(&path) {
            Some(index) => ask(&index.settings),
            None => ask(&Settings::load(&Root::enclosing(&path), self.baseline.as_deref())),
        }
    }

    pub(crate) fn indexes(&self) -> Vec<Arc<Index>> {
        self.indexes.read().clone()
    }

    pub(crate) fn owner(&self, path: &Path) -> Option<Arc<Index>> {
        self.indexes.read().iter().rfind(|index| index.covers(path)).cloned()
    }

    fn index_for(&self, path: &Path) -> Arc<Index> {
        self.owner(path).unwrap_or_else(|| self.provisional_index(path).into())
    }

    fn selection(&self) -> Selection {
        self.selection.read().clone()
    }

    /// Visits each project that has something at or below `paths`, with those of them that matter.
    fn each_check(
        &self,
        paths: &[PathBuf],
        mut visit: impl FnMut(&Root, &Check<'_>, &Asked),
    ) -> Result<(), Error> {
        if let Some(error) = self.errors().into_iter().next() {
            return Err(error);
        }
        let selection = self.selection();
        for index in self.indexes() {
            let mut own: Vec<_> = paths.iter().map(|path| normalize(path)).collect();
            own.retain(|path| index.covers(path) || index.root.folder.starts_with(path));
            index.respell_as_indexed(&mut own);
            if !own.is_empty() {
                let state = index.current(&self.store);
                visit(
                    &index.root,
                    &Check::new(&index, &state, &selection)?,
                    &Asked::from_iter(own),
                );
            }
        }
        Ok(())
    }
}
