//! The thread that reads the disk, so that an edit never waits for it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use uelint_workspace::Workspace;

use crate::progress::ProgressBar;
use crate::session::{Session, SessionHandle};
use crate::watcher::{Watcher, unwatched};
use crate::worker;

/// Changes on disk come in bursts, which are read as one when they pause or have lasted this long.
const BURST_PAUSE: Duration = Duration::from_millis(30);
const LONGEST_BURST: Duration = Duration::from_secs(1);

pub(crate) enum Task {
    /// Index the projects at `path`: their C++, then their assets.
    Load {
        path: PathBuf,
        is_editor_folder: bool,
        progress: ProgressBar,
    },
    Unload(PathBuf),
    /// Files or folders that were created, changed, renamed or deleted.
    Reread(Vec<PathBuf>),
    /// A watched folder was moved or deleted. Its watch goes with it, and another may take its name.
    Rewatch(PathBuf),
    /// The editor will not report changes in its folders, so we watch those too.
    WatchEverything,
}

#[derive(Clone)]
pub(crate) struct Indexer(Sender<Task>);

struct Reader {
    workspace: Arc<Workspace>,
    session: SessionHandle,
    watcher: Watcher,
    editor_folders: BTreeSet<PathBuf>,
    editor_watches: bool,
}

impl Indexer {
    pub(crate) fn spawn(workspace: Arc<Workspace>, session: SessionHandle) -> Self {
        let (sender, tasks) = mpsc::channel();
        let indexer = Self(sender);
        let reader = Reader {
            watcher: Watcher::new(indexer.clone()),
            editor_folders: BTreeSet::new(),
            editor_watches: true,
            workspace,
            session,
        };
        worker::spawn("indexer", move || reader.serve(&tasks));
        indexer
    }

    pub(crate) fn send(&self, task: Task) {
        // The thread lasts as long as the process.
        let _ = self.0.send(task);
    }
}

impl Reader {
    fn serve(mut self, tasks: &Receiver<Task>) {
        let mut held_over = None;
        while let Some(mut task) = held_over.take().or_else(|| tasks.recv().ok()) {
            if let Task::Reread(paths) = &mut task {
                held_over = gather_burst(paths, tasks);
            }
            worker::survive(|| self.run(task));
        }
    }

    fn run(&mut self, task: Task) {
        match task {
            Task::Load { path, is_editor_folder, progress } => {
                if is_editor_folder {
                    self.editor_folders.insert(path.clone());
                }
                let failure = worker::survive(|| self.load(&path, &progress).err())
                    .unwrap_or_else(|| Some(format!("indexing {} crashed", path.display())));
                drop(progress);
                self.session.tell(|session| session.loaded(path, failure));
            }
            Task::Unload(folder) => {
                self.editor_folders.remove(&folder);
                self.workspace.unload(&folder);
                self.update_watches(None);
                self.session.tell(Session::everything_changed);
            }
            Task::Reread(paths) => self.reread(paths),
            Task::Rewatch(folder) => {
                self.watcher.stop(&folder);
                self.reread(vec![folder]);
            }
            Task::WatchEverything => {
                self.editor_watches = false;
                self.update_watches(None);
                // Whatever changed before now went unreported.
                self.reread(self.editor_folders.iter().cloned().collect());
            }
        }
    }

    fn load(&mut self, path: &Path, bar: &ProgressBar) -> Result<(), String> {
        // Watching starts first, so that no change falls between the two.
        self.update_watches(Some(path));
        let progress = |progress| bar.set(progress);
        self.workspace.load(path, &progress).map_err(|error| error.to_string())?;
        self.session.tell(Session::everything_changed);
        self.update_watches(None);
        self.workspace.load_assets(&progress);
        self.update_watches(None);
        Ok(())
    }

    fn reread(&mut self, mut paths: Vec<PathBuf>) {
        if paths.is_empty() {
            return;
        }
        paths.sort();
        paths.dedup();
        if self.workspace.disk_changed(&paths) {
            self.session.tell(Session::everything_changed);
        }
        // A folder that is only now watched may have changed since it was read.
        let started = self.update_watches(None);
        self.reread(started);
    }

    /// Returns the folders that were not watched before. `next` is about to be loaded.
    fn update_watches(&mut self, next: Option<&Path>) -> Vec<PathBuf> {
        let read = self.workspace.folders_read(next);
        let wanted = unwatched(read, &self.editor_folders, self.editor_watches);
        let mut started = Vec::new();
        for outcome in self.watcher.watch_exactly(wanted) {
            match outcome {
                Ok(folder) => started.push(folder),
                Err(failure) => self.session.tell(move |session| session.warn(&failure)),
            }
        }
        started
    }
}

/// Adds the rest of the burst to `paths`, and gives back the task that cut it short, if one did.
fn gather_burst(paths: &mut Vec<PathBuf>, tasks: &Receiver<Task>) -> Option<Task> {
    let start = Instant::now();
    while start.elapsed() < LONGEST_BURST {
        match tasks.recv_timeout(BURST_PAUSE).ok()? {
            Task::Reread(more) => paths.extend(more),
            other => return Some(other),
        }
    }
    None
}
