//! Follows a rename that changes only letter case. Where the file system ignores case, the old name
//! still opens the file, and would stay in the project as its twin.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::paths::{IGNORES_CASE, folded, is_outdated};
use crate::{Workspace, normalize};

impl Workspace {
    /// Normalizes `path`, and moves to it any text that is open under an earlier spelling.
    pub(crate) fn key(&self, path: &Path) -> Arc<Path> {
        let key = Arc::from(normalize(path));
        let open = self.store.revisions().into_iter().map(|(path, _)| path);
        for old in outdated_among(open, std::slice::from_ref(&key)) {
            self.store.rename(&old, key.clone());
        }
        key
    }

    /// The keys of these changed paths, then any earlier spellings that a project still lists.
    pub(crate) fn changed_keys(&self, paths: &[PathBuf]) -> Vec<Arc<Path>> {
        let mut keys: Vec<_> = paths.iter().map(|path| self.key(path)).collect();
        for index in self.indexes() {
            keys.extend(outdated_among(index.peek().files.keys().cloned(), &keys));
        }
        keys
    }
}

fn outdated_among(known: impl Iterator<Item = Arc<Path>>, keys: &[Arc<Path>]) -> Vec<Arc<Path>> {
    if !IGNORES_CASE {
        return Vec::new();
    }
    let wanted: HashSet<_> = keys.iter().map(|key| folded(key.as_os_str())).collect();
    known.filter(|path| wanted.contains(&folded(path.as_os_str())) && is_outdated(path)).collect()
}
