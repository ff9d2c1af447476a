//! One project: its files, its settings and the model made of them.

mod content;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::{Mutex, RwLock, RwLockReadGuard, RwLockWriteGuard};
use rayon::prelude::*;
use uelint_model::{ConfigFile, Content, Inputs, Module, Project};

use self::content::Edges;
use crate::cache::Cache;
use crate::kind::Kind;
use crate::parse::Parse;
use crate::paths::is_outdated;
use crate::progress::{OnProgress, ticker};
use crate::root::Root;
use crate::settings::Settings;
use crate::store::Store;
use crate::threads::{self, FEW_FILES};
use crate::walk::{self, Layout};
use crate::{Skipped, Stage, normalize};

pub(crate) struct Index {
    pub root: Root,
    pub settings: Settings,
    pub nested: Vec<Root>,
    /// The links to folders that the walk for sources followed, or would have.
    pub links: Vec<PathBuf>,
    /// Folders and links that the walk could not enter.
    pub unwalked: Vec<Skipped>,
    engine_version: Option<(u32, u32)>,
    state: RwLock<State>,
    /// Files to read again at the next question. Closing one must not wait for a check to end.
    stale: Mutex<Vec<Arc<Path>>>,
}

#[derive(Default)]
pub(crate) struct State {
    pub files: BTreeMap<Arc<Path>, Parse>,
    /// `None` until the assets are read.
    pub content: Option<Arc<Content>>,
    /// What the walk for assets met on its way.
    pub content_edges: Edges,
    /// The revision of each open file, as of when `files` was last brought up to date.
    revisions: HashMap<Arc<Path>, u64>,
    /// Built when first asked for, or why that failed.
    model: Option<Result<Project, String>>,
}

impl State {
    pub fn project(&self) -> Result<&Project, &str> {
        let model = self.model.as_ref().expect("`Index::current` builds the model");
        model.as_ref().map_err(String::as_str)
    }

    fn configs(&self) -> impl Iterator<Item = &ConfigFile> {
        self.files.values().filter_map(|parse| match parse {
            Parse::Config(config) => Some(config.as_ref()),
            _ => None,
        })
    }
}

impl Index {
    pub fn new(root: Root, settings: Settings) -> Self {
        let (nested, links, unwalked, state, stale) = Default::default();
        let engine_version = root.engine_version();
        Self { root, settings, nested, links, unwalked, engine_version, state, stale }
    }

    /// Walks and parses a project. Files that the store already holds are not read again.
    /// Unsaved text is left to [`Self::current`], since its file may be closed before this ends.
    pub fn load(
        root: Root,
        settings: Settings,
        store: &Store,
        cache: Cache,
        on: OnProgress<'_>,
    ) -> Self {
        let Layout { files, nested, links, skipped } = walk::sources(&root, &settings.exclusions);
        let mut index = Self { nested, links, unwalked: skipped, ..Self::new(root, settings) };
        let tick = ticker(Stage::Sources, files.len(), on);
        let saved = |path: &Arc<Path>| {
            let parse = store.parse_saved(path, &index.settings.house, &cache);
            tick();
            parse
        };
        let parses = threads::in_bulk(|| index.parse(files, store, &saved)).into_iter();
        let state = index.state.get_mut();
        state.files = parses.filter_map(|(path, parse)| Some((path, parse?))).collect();
        cache.save(&state.files.values().filter_map(Parse::source).collect::<Vec<_>>());
        index
    }

    /// Whether a path is in this project's part of the tree, excluded or not.
    pub fn covers(&self, path: &Path) -> bool {
        self.root.contains(path) && !self.nested.iter().any(|inner| inner.contains(path))
    }

    /// The walk passes by a link to something inside the project, so that is known by its real place.
    pub fn respell_as_indexed(&self, paths: &mut [PathBuf]) {
        let Ok(top) = dunce::canonicalize(&self.root.folder) else { return };
        for path in paths.iter_mut().filter(|path| self.covers(path)) {
            if let Ok(real) = dunce::canonicalize(&path)
                && let Ok(inside) = real.strip_prefix(&top)
            {
                *path = normalize(&self.root.folder.join(inside));
            }
        }
    }

    pub fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        self.settings.exclusions.skip(&self.root.folder, path, is_folder)
    }

    /// Whether a file at this path would be part of the model.
    pub fn admits(&self, path: &Path) -> bool {
        self.covers(path)
            && Kind::of(path).is_some_and(Kind::is_parsed)
            && !self.excludes(path, false)
            && !walk::is_in_content(&self.root.folder, path)
    }

    /// The state as it was last left, which may lack the model and the latest edits.
    pub fn peek(&self) -> RwLockReadGuard<'_, State> {
        self.state.read()
    }

    /// The state with every edit so far, and its model. The cost of finding what changed grows
    /// with the number of open files, not with the project.
    pub fn current(&self, store: &Store) -> RwLockReadGuard<'_, State> {
        let open = || store.revisions().into_iter().filter(|(path, _)| self.covers(path)).collect();
        let state = self.state.read();
        if state.model.is_some() && state.revisions == open() && self.stale.lock().is_empty() {
            return state;
        }
        drop(state);

        let mut state = self.state.write();
        let revisions: HashMap<_, _> = open();
        let edited = revisions.iter().filter(|&(path, now)| state.revisions.get(path) != Some(now));
        let closed = state.revisions.iter().filter(|(path, _)| !revisions.contains_key(*path));
        let mut changed = std::mem::take(&mut *self.stale.lock());
        changed.extend(edited.chain(closed).map(|(path, _)| path.clone()));
        changed.sort();
        changed.dedup();
        state.revisions = revisions;
        Self::apply(&mut state, self.reparse(changed, store));
        if state.model.is_none() {
            let inputs = self.inputs(&state);
            state.model = Some(threads::for_edit(|| threads::contained(|| Project::new(inputs))));
        }
        RwLockWriteGuard::downgrade(state)
    }

    pub fn mark_stale(&self, path: Arc<Path>) {
        self.stale.lock().push(path);
    }

    /// Brings these files up to date, adding and dropping as needed. Returns whether any differed.
    pub fn refresh(&self, paths: Vec<Arc<Path>>, store: &Store) -> bool {
        // Parsing first fills the store, so the lock is short even when a branch switch rewrites all.
        self.reparse(paths.clone(), store);
        let mut state = self.state.write();
        Self::apply(&mut state, self.reparse(paths, store))
    }

    pub fn set_content(&self, content: Arc<Content>, edges: Edges) {
        let mut state = self.state.write();
        (state.content, state.content_edges, state.model) = (Some(content), edges, None);
    }

    fn reparse(&self, mut paths: Vec<Arc<Path>>, store: &Store) -> Vec<(Arc<Path>, Option<Parse>)> {
        paths.retain(|path| self.admits(path));
        let (renamed, paths): (Vec<_>, Vec<_>) = paths.into_iter().partition(|it| is_outdated(it));
        let latest = |path: &Arc<Path>| store.parse(path, &self.settings.house);
        let mut parses = threads::for_files(paths.len(), || self.parse(paths, store, &latest));
        parses.extend(renamed.into_iter().map(|path| (path, None)));
        parses
    }

    fn parse(
        &self,
        paths: Vec<Arc<Path>>,
        store: &Store,
        read: &(dyn Fn(&Arc<Path>) -> Option<Parse> + Sync),
    ) -> Vec<(Arc<Path>, Option<Parse>)> {
        let one = |path| {
            let parse = read(&path);
            if matches!(parse, Some(Parse::Skipped(_))) && !store.holds(&path) {
                self.mark_stale(path.clone());
            }
            (path, parse)
        };
        // Sizes vary a thousandfold, so files are handed out singly.
        paths.into_par_iter().with_max_len(1).map(one).collect()
    }

    /// Edited sources go into the model in place. Anything else has it built afresh.
    fn apply(state: &mut State, mut parses: Vec<(Arc<Path>, Option<Parse>)>) -> bool {
        parses.retain(|(path, new)| state.files.get(path) != new.as_ref());
        let count = parses.len();
        for (path, new) in parses {
            let was_source = state.files.get(&path).and_then(Parse::source).is_some();
            let edited = new.as_ref().and_then(Parse::source).filter(|_| was_source);
            state.model = match (state.model.take(), edited) {
                (Some(Ok(mut project)), Some(source)) if count <= FEW_FILES => {
                    let replace =
                        || threads::contained(|| project.replace_source(source.file.clone()));
                    threads::for_edit(replace).ok().map(|()| Ok(project))
                }
                _ => None,
            };
            match new {
                Some(parse) => state.files.insert(path, parse),
                None => state.files.remove(&path),
            };
        }
        count > 0
    }

    fn inputs(&self, state: &State) -> Inputs {
        let mut inputs = Inputs {
            root: self.root.folder.clone(),
            content: state.content.clone().unwrap_or_default(),
            conventions: self.settings.conventions.clone(),
            engine_version: self.engine_version,
            ..Inputs::default()
        };
        for parse in state.files.values() {
            match parse {
                Parse::Source(source) => inputs.sources.push(source.file.clone()),
                Parse::Config(config) => inputs.configs.push(config.clone()),
                Parse::Module(module) => inputs.modules.push(Module::clone(module)),
                Parse::Skipped(_) => {}
            }
        }
        inputs
    }
}
