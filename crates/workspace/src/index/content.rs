//! Keeps a project's assets in step with the disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use uelint_model::Content;

use super::Index;
use crate::kind::Kind;
use crate::progress::OnProgress;
use crate::submodule::is_missing_submodule;
use crate::walk::{self, Layout};
use crate::{Progress, Stage, assets, threads};

/// Each of these costs a pass over the assets. For more, reading all again is quicker.
const FEW_FOLDERS: usize = 16;

/// Where a project's assets lead out of its folder, or out of sight.
#[derive(Clone, Default)]
pub(crate) struct Edges {
    pub links: BTreeSet<PathBuf>,
    /// Folders and links that could not be entered.
    unwalked: BTreeSet<PathBuf>,
}

impl Edges {
    fn add(&mut self, layout: &Layout) {
        self.links.extend(layout.links.iter().cloned());
        self.unwalked.extend(layout.skipped.iter().map(|it| it.path.to_path_buf()));
    }

    /// Whether a change at `path` may have filled or removed a folder that could not be entered.
    fn may_have_moved(&self, path: &Path) -> bool {
        self.unwalked.iter().any(|folder| path.starts_with(folder) || folder.starts_with(path))
    }
}

impl Index {
    pub fn load_assets(&self, progress: OnProgress<'_>) {
        let (layout, mut edges) =
            (walk::assets(&self.root, &[&self.root.folder]), Edges::default());
        edges.add(&layout);
        let paths: Vec<PathBuf> = layout.files.iter().map(|path| path.to_path_buf()).collect();
        let tell = |done| progress(Progress { stage: Stage::Assets, done, total: paths.len() });
        let content = threads::in_bulk(|| assets::read(&paths, &tell));
        self.adopt(content.into(), edges);
    }

    /// Follows files and folders that changed. Returns whether any of them concerned the assets.
    pub fn refresh_assets(&self, paths: &[Arc<Path>]) -> bool {
        let Some(mut content) = self.peek().content.clone() else { return false };
        let (root, mut edges) = (&*self.root.folder, self.peek().content_edges.clone());
        let mut paths = paths.iter().map(|path| &**path);
        let own = paths.clone().filter(|it| self.covers(it) && walk::may_hold_assets(root, it));
        let is_out_of_sight = |it: &Path| {
            !it.exists() && (it.is_symlink() || it.parent().is_some_and(is_missing_submodule))
        };
        let is_reshaped = paths.clone().any(|path| root.starts_with(path))
            || own.clone().any(|path| edges.may_have_moved(path) || is_out_of_sight(path));
        let (files, mut folders): (Vec<_>, Vec<_>) =
            own.partition(|it| Kind::of(it) == Some(Kind::Asset));
        let held_assets = |folder: &Path| known(&content).any(|it| it.starts_with(folder));
        folders.retain(|it| it.is_dir() || !it.exists() && held_assets(it));

        // The game's settings name its maps.
        let bears_on_wholeness = paths.any(|path| assets::is_own_config(root, path));
        if !is_reshaped && !bears_on_wholeness && files.is_empty() && folders.is_empty() {
            return false;
        }
        // What was missing may have arrived.
        let was_partial =
            self.root.is_game() && !content.is_complete() && content.skipped().next().is_none();
        let is_local =
            folders.len() <= FEW_FOLDERS && folders.iter().all(|it| walk::is_in_content(root, it));
        if is_reshaped || was_partial || !is_local {
            self.load_assets(&|_| {});
            return true;
        }

        // Unreal makes a folder for nearly every actor that a partitioned world saves.
        let layout = walk::assets(&self.root, &folders);
        edges.add(&layout);
        let was_there = |path: &&Path| folders.iter().any(|it| path.starts_with(it));
        let mut moved = BTreeSet::from_iter(layout.files);
        moved.extend(known(&content).filter(was_there).map(Arc::from));
        let changed = Arc::make_mut(&mut content);
        moved.iter().map(|it| &**it).chain(files).for_each(|it| assets::update(changed, it));
        self.adopt(content, edges);
        true
    }

    fn adopt(&self, mut content: Arc<Content>, edges: Edges) {
        if !edges.unwalked.is_empty() || !self.has_own(&content) {
            Arc::make_mut(&mut content).mark_partial();
        }
        self.set_content(content, edges);
    }

    fn has_own(&self, content: &Content) -> bool {
        let state = self.peek();
        self.root.is_game()
            && assets::has_own_content(&self.root.folder, known(content), state.configs())
    }
}

/// Every asset that was found, readable or not.
fn known(content: &Content) -> impl Iterator<Item = &Path> {
    let read = content.assets().map(|asset| &*asset.path);
    read.chain(content.skipped().map(|(path, _)| &**path))
}
