//! Watches folders that the editor does not.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use notify::RecursiveMode::{NonRecursive, Recursive};
use notify::event::ModifyKind;
use notify::{
    Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
};
use uelint_workspace::FolderRead;

use crate::indexer::{Indexer, Task};

pub(crate) struct Watcher {
    indexer: Indexer,
    folders: BTreeMap<PathBuf, Watch>,
}

struct Watch {
    mode: RecursiveMode,
    /// Where the folder really is, which changes when a link is pointed elsewhere.
    target: PathBuf,
    /// `None` where watching failed, so that it is tried and reported once.
    _handle: Option<RecommendedWatcher>,
}

impl Watcher {
    pub(crate) fn new(indexer: Indexer) -> Self {
        Self { indexer, folders: BTreeMap::new() }
    }

    pub(crate) fn stop(&mut self, folder: &Path) {
        self.folders.remove(folder);
    }

    /// Starts and stops watches to match `wanted`, and gives the folder of each new one, or why it could not start.
    pub(crate) fn watch_exactly(
        &mut self,
        wanted: BTreeMap<PathBuf, RecursiveMode>,
    ) -> Vec<Result<PathBuf, String>> {
        self.folders.retain(|folder, watch| {
            wanted.get(folder) == Some(&watch.mode)
                && folder.canonicalize().is_ok_and(|now| now == watch.target)
        });
        let mut outcomes = Vec::new();
        for (folder, mode) in wanted {
            if !self.folders.contains_key(&folder)
                && let Ok(target) = folder.canonicalize()
            {
                let watch = watch(&folder, mode, self.indexer.clone());
                outcomes.push(watch.as_ref().map(|_| folder.clone()).map_err(|error| {
                    format!("changes on disk in {} will be missed: {error}", folder.display())
                }));
                self.folders.insert(folder, Watch { mode, target, _handle: watch.ok() });
            }
        }
        outcomes
    }
}

/// An editor watches only its own folders, and not through links. A project or its settings may
/// lie outside them.
pub(crate) fn unwatched(
    read: Vec<FolderRead>,
    editor_folders: &BTreeSet<PathBuf>,
    editor_watches: bool,
) -> BTreeMap<PathBuf, RecursiveMode> {
    let is_outside = |path: &Path| !editor_folders.iter().any(|folder| path.starts_with(folder));
    let mut wanted = BTreeMap::new();
    for folder in read {
        match folder {
            FolderRead::Link(path) => _ = wanted.insert(path, Recursive),
            FolderRead::Deep(path) if is_outside(&path) => _ = wanted.insert(path, Recursive),
            FolderRead::Shallow(path) if is_outside(&path) => {
                wanted.entry(path).or_insert(NonRecursive);
            }
            FolderRead::Deep(_) | FolderRead::Shallow(_) => {}
        }
    }
    if !editor_watches {
        wanted.extend(editor_folders.iter().map(|folder| (folder.clone(), Recursive)));
    }
    wanted
}

fn watch(
    folder: &Path,
    mode: RecursiveMode,
    indexer: Indexer,
) -> notify::Result<RecommendedWatcher> {
    let whole = folder.to_owned();
    let report = move |event: notify::Result<Event>| {
        indexer.send(match event {
            Ok(event) if takes_away(&event, &whole) => Task::Rewatch(whole.clone()),
            Ok(event) if !event.need_rescan() => Task::Reread(changed_paths(event)),
            _lost_events => Task::Reread(vec![whole.clone()]),
        });
    };
    // The default includes every read, our own among them.
    let config = Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(report, config)?;
    watcher.watch(folder, mode)?;
    Ok(watcher)
}

fn takes_away(event: &Event, folder: &Path) -> bool {
    matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)))
        && event.paths.iter().any(|path| path == folder)
}

/// Naming a folder has all of it read again, and Windows calls it modified whenever a file in it is.
fn changed_paths(Event { kind, mut paths, .. }: Event) -> Vec<PathBuf> {
    if kind.is_modify() && !matches!(kind, EventKind::Modify(ModifyKind::Name(_))) {
        paths.retain(|path| !path.is_dir());
    }
    paths
}

#[cfg(test)]
mod tests {
    use std::fs;

    use notify::event::RenameMode;
    use uelint_workspace::{Options, Workspace, normalize};

    use super::*;

    #[test]
    fn a_lone_files_folder_is_watched_without_its_subfolders_and_a_project_with_them() {
        let temporary = tempfile::tempdir().unwrap();
        let home = normalize(temporary.path());
        let (scratch, game) = (home.join("Scratch.cpp"), home.join("Game"));
        fs::create_dir(&game).unwrap();
        fs::write(game.join("Game.uproject"), "{}").unwrap();
        fs::write(&scratch, "").unwrap();

        for order in [[&scratch, &game], [&game, &scratch]] {
            let workspace = Workspace::new(Options::default());
            for path in order {
                workspace.load(path, &|_| {}).unwrap();
            }
            let lone = BTreeMap::from([(home.clone(), NonRecursive)]);
            let both = BTreeMap::from([(home.clone(), NonRecursive), (game.clone(), Recursive)]);
            let editor_folders = BTreeSet::from([game.clone()]);
            assert_eq!(unwatched(workspace.folders_read(None), &BTreeSet::new(), true), both);
            assert_eq!(unwatched(workspace.folders_read(None), &editor_folders, true), lone);
            assert_eq!(unwatched(workspace.folders_read(None), &editor_folders, false), both);
        }
    }

    #[test]
    fn a_folder_counts_when_it_is_renamed_and_not_when_it_is_touched() {
        let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
        let paths =
            |how| changed_paths(Event::new(EventKind::Modify(how)).add_path(folder.clone()));
        assert!(paths(ModifyKind::Any).is_empty());
        assert_eq!(paths(ModifyKind::Name(RenameMode::To)), [folder.as_path()]);
    }
}
