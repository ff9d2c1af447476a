//! Keeps a project's assets in step with the disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use uelint_model::Content;

use super::Index;
use crate::kind::Kind;
use crate::progress::OnProgress;
use crate::walk::{self, Layout};
use crate::{Progress, Stage, assets, threads};

/// Each of these costs a pass over the assets. For more, reading all again is quicker.
const FEW_FOLDERS: usize = 16;

impl Index {
    pub fn load_assets(&self, progress: OnProgress<'_>) {
        let Layout { files, skipped, .. } = walk::assets(&self.root, &[&self.root.folder]);
        let paths: Vec<PathBuf> = files.iter().map(|path| path.to_path_buf()).collect();
        let tell = |done| progress(Progress { stage: Stage::Assets, done, total: paths.len() });
        let mut content = threads::in_bulk(|| assets::read(&paths, &tell));
        if !skipped.is_empty() || !self.has_own(&content) {
            content.mark_partial();
        }
        self.set_content(content.into());
    }

    /// Follows files and folders that changed. Returns whether any of them concerned the assets.
    pub fn refresh_assets(&self, paths: &[Arc<Path>]) -> bool {
        let Some(mut content) = self.peek().content.clone() else { return false };
        let root = &*self.root.folder;
        let paths = paths.iter().map(|path| &**path);
        let own = paths.clone().filter(|it| self.covers(it) && walk::may_hold_assets(root, it));
        let (files, mut folders): (Vec<_>, Vec<_>) =
            own.partition(|it| Kind::of(it) == Some(Kind::Asset));
        let held_assets = |folder: &Path| known(&content).any(|it| it.starts_with(folder));
        folders.retain(|it| it.is_dir() || !it.exists() && held_assets(it));

        let is_replaced = paths.clone().any(|path| root.starts_with(path));
        // The game's settings name its maps, and a plugin may be a submodule that was missing.
        let bears_on_wholeness = paths.clone().any(|path| {
            assets::is_own_config(root, path)
                || self.covers(path) && Kind::of(path) == Some(Kind::Plugin)
        });
        if !is_replaced && !bears_on_wholeness && files.is_empty() && folders.is_empty() {
            return false;
        }
        // What was missing may have arrived.
        let was_partial =
            self.root.is_game() && !content.is_complete() && content.skipped().next().is_none();
        let is_local =
            folders.len() <= FEW_FOLDERS && folders.iter().all(|it| walk::is_in_content(root, it));
        if is_replaced || was_partial || !is_local {
            self.load_assets(&|_| {});
            return true;
        }

        // Unreal makes a folder for nearly every actor that a partitioned world saves.
        let Layout { files: mut moved, skipped, .. } = walk::assets(&self.root, &folders);
        let was_there = |path: &&Path| folders.iter().any(|it| path.starts_with(it));
        moved.extend(known(&content).filter(was_there).map(Arc::from));
        moved.sort();
        moved.dedup();
        let changed = Arc::make_mut(&mut content);
        moved.iter().map(|it| &**it).chain(files).for_each(|it| assets::update(changed, it));
        if !skipped.is_empty() || !self.has_own(changed) {
            changed.mark_partial();
        }
        self.set_content(content);
        true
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
