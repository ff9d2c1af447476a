//! Which projects are loaded, and keeping them in step with the disk.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};
use std::{fs, thread};

use crate::cache::Cache;
use crate::index::Index;
use crate::kind::Kind;
use crate::progress::OnProgress;
use crate::root::{self, Extent, Root};
use crate::settings::Settings;
use crate::{Error, Progress, Workspace, normalize, walk};

/// Each path that the user asked for, and the project around it.
pub(crate) type Requests = BTreeMap<PathBuf, Root>;

/// A folder in which a change can change findings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FolderRead {
    Deep(PathBuf),
    /// Only its own files count.
    Shallow(PathBuf),
    /// A link to a folder, which a watch on the folder that holds it may not follow.
    Link(PathBuf),
}

impl FolderRead {
    fn root(root: &Root) -> Self {
        let folder = root.folder.to_path_buf();
        if root.extent == Extent::Folder { Self::Shallow(folder) } else { Self::Deep(folder) }
    }
}

impl Workspace {
    /// Indexes the project that encloses `path`, and those below it. Fails only if the path cannot
    /// be found: faulty settings fall back to defaults, and show in [`Self::errors`].
    pub fn load(&self, path: &Path, progress: &(dyn Fn(Progress) + Sync)) -> Result<(), Error> {
        static WARM_UP: Once = Once::new();
        WARM_UP.call_once(|| drop(thread::spawn(uelint_syntax::warm_up)));

        let path = normalize(path);
        let is_folder =
            fs::metadata(&path).map_err(|cause| Error::not_found(&path, cause))?.is_dir();
        let mut requests = self.requests.lock();
        // A changelist names thousands of files in one project.
        if let Some(index) = self.owner(&path).filter(|it| !is_folder && it.admits(&path)) {
            requests.entry(path).or_insert_with(|| index.root.clone());
        } else if !requests.contains_key(&path) {
            requests.insert(path.clone(), Root::enclosing(&path));
            self.reindex(&requests, |_| false, progress);
        }
        Ok(())
    }

    /// Reads the assets of every loaded project that has not read them yet.
    pub fn load_assets(&self, progress: &(dyn Fn(Progress) + Sync)) {
        let _loading = self.requests.lock();
        self.load_missing_assets(progress);
    }

    /// Drops the projects that were loaded only for paths in this folder.
    pub fn unload(&self, folder: &Path) {
        let (folder, mut requests) = (normalize(folder), self.requests.lock());
        requests.retain(|path, _| *path != folder && (path.is_dir() || !path.starts_with(&folder)));
        self.reindex(&requests, |_| false, &|_| {});
    }

    /// Follows files and folders that were created, changed or deleted; a rename is both its paths.
    /// Returns whether findings may have changed.
    pub fn disk_changed(&self, paths: &[PathBuf]) -> bool {
        let paths = self.changed_keys(paths);
        let mut requests = self.requests.lock();
        paths.iter().for_each(|path| self.store.forget(path));

        let indexes = self.indexes();
        let mut changed = false;
        let mut reshaped = Vec::new();
        for index in &indexes {
            let folders: Vec<_> =
                paths.iter().filter(|path| is_moved_folder(index, path)).collect();
            if !folders.is_empty() {
                self.store.retain_saved(|file| !folders.iter().any(|it| file.starts_with(it)));
            }
            if !folders.is_empty() || paths.iter().any(|path| shapes(index, path)) {
                reshaped.push(index.root.clone());
            }
            changed |= index.refresh(paths.clone(), &self.store);
            changed |= index.refresh_assets(&paths);
        }
        if !reshaped.is_empty() {
            requests.iter_mut().for_each(|(path, root)| *root = Root::enclosing(path));
            self.reindex(&requests, |root| reshaped.contains(root), &|_| {});
            if indexes.iter().any(|index| index.peek().content.is_some()) {
                self.load_missing_assets(&|_| {});
            }
        }
        changed || !reshaped.is_empty()
    }

    /// The folders that findings depend on, with those of the project around `next`, which is
    /// about to be loaded.
    pub fn folders_read(&self, next: Option<&Path>) -> Vec<FolderRead> {
        let indexes = self.indexes();
        let next = next.map(normalize).filter(|it| it.exists() && self.owner(it).is_none());
        let next = next.map(|path| Root::enclosing(&path));
        let mut folders = Vec::from_iter(next.iter().map(FolderRead::root));
        let next_settings = next.and_then(|root| root.settings_file());
        let mut settings = Vec::from_iter(&next_settings);
        for index in &indexes {
            folders.push(FolderRead::root(&index.root));
            let state = index.peek();
            let links = index.links.iter().chain(&state.content_edges.links);
            folders.extend(links.cloned().map(FolderRead::Link));
            settings.extend(index.settings.file.iter().chain(&index.settings.depends_on));
        }
        let holder = |path: &PathBuf| path.ancestors().find(|it| it.is_dir()).map(Path::to_owned);
        folders.extend(settings.into_iter().filter_map(holder).map(FolderRead::Shallow));
        folders
    }

    /// Just enough of a project to answer for one file before the rest is read.
    pub(crate) fn provisional_index(&self, path: &Path) -> Index {
        let root = Root::enclosing(path);
        let settings = Settings::load(&root, self.baseline.as_deref());
        let index = Index::new(root, settings);
        index.refresh(root::companions(path).into_iter().map(Arc::from).collect(), &self.store);
        index
    }

    fn load_missing_assets(&self, progress: OnProgress<'_>) {
        let mut indexes = self.indexes();
        indexes.retain(|index| index.peek().content.is_none());
        indexes.iter().for_each(|index| index.load_assets(progress));
    }

    /// Makes the loaded projects exactly those that `requests` need, keeping any that is not stale.
    fn reindex(&self, requests: &Requests, is_stale: impl Fn(&Root) -> bool, on: OnProgress<'_>) {
        let old = self.indexes();
        let mut wanted: Vec<_> = requests.values().cloned().collect();
        // Outermost first, so that a folder is loaded before the folders that it absorbs.
        wanted.sort_by(|a, b| b.cmp(a));
        let mut new = Vec::<Arc<Index>>::new();
        while let Some(root) = wanted.pop() {
            if new
                .iter()
                .any(|it| it.root == root || root.name().is_none() && it.root.absorbs(&root))
            {
                continue;
            }
            let previous = old.iter().find(|index| index.root == root);
            let index = match previous {
                Some(index) if !is_stale(&root) => index.clone(),
                _ => self.build(root, previous, on).into(),
            };
            let is_wanted =
                |inner: &&Root| inner.folder.ancestors().any(|it| requests.contains_key(it));
            wanted.extend(index.nested.iter().filter(is_wanted).cloned());
            new.push(index);
        }
        new.sort_by(|a, b| a.root.cmp(&b.root));
        *self.indexes.write() = new.clone();

        if old.iter().any(|index| !new.iter().any(|kept| Arc::ptr_eq(index, kept))) {
            let states: Vec<_> = new.iter().map(|index| index.peek()).collect();
            self.store.retain_saved(|path| states.iter().any(|it| it.files.contains_key(path)));
        }
    }

    fn build(&self, root: Root, previous: Option<&Arc<Index>>, on: OnProgress<'_>) -> Index {
        let settings = Settings::load(&root, self.baseline.as_deref());
        let cache = Cache::new(self.cache.as_deref(), &root.folder);
        let index = Index::load(root, settings, &self.store, cache, on);
        let previous = previous.filter(|previous| previous.nested == index.nested);
        if let Some(state) = previous.map(|previous| previous.peek())
            && let Some(content) = &state.content
        {
            index.set_content(content.clone(), state.content_edges.clone());
        }
        index
    }
}

/// Whether this file decides which files a project has, or how they are checked.
fn shapes(index: &Index, path: &Path) -> bool {
    let (kind, folder) = (Kind::of(path), path.parent().unwrap_or(path));
    let is_above = index.root.folder.starts_with(folder);
    let is_named = |named: &PathBuf| {
        named.starts_with(path) || kind == Some(Kind::HouseRule) && named == folder
    };
    index.settings.depends_on.iter().any(is_named)
        || match kind {
            Some(Kind::Settings) => is_above,
            Some(Kind::Project | Kind::Plugin) => {
                is_above || index.root.contains(path) && !index.excludes(path, false)
            }
            _ => false,
        }
}

/// Whether this is a folder that may have brought or taken some of the project's code.
/// A watcher names only the folder, not what was in it.
fn is_moved_folder(index: &Index, path: &Path) -> bool {
    let held_files = || {
        let (state, onwards) = (index.peek(), (Bound::Included(path), Bound::Unbounded));
        state.files.range::<Path, _>(onwards).next().is_some_and(|(file, _)| file.starts_with(path))
    };
    let may_hold_files = Kind::of(path).is_none()
        && index.covers(path)
        && !index.excludes(path, true)
        && !walk::is_in_content(&index.root.folder, path);
    index.nested.iter().chain([&index.root]).any(|root| root.folder.starts_with(path))
        || may_hold_files && (path.is_dir() || held_files())
}
