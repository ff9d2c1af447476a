//! The state of one editor's session, and what each notification does to it.

mod handle;
mod publishing;
mod requests;
mod schedule;
mod shown;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use serde_json::Value;
use tower_lsp::lsp_types::*;
use uelint_workspace::{Change, Options, Workspace};

pub(crate) use self::handle::SessionHandle;
use self::schedule::Schedule;
use self::shown::Shown;
use crate::documents::{Document, Documents};
use crate::editor::{Editor, State};
use crate::indexer::{Indexer, Task};
use crate::locator::{Locator, from_lsp};
use crate::progress::ProgressBar;
use crate::settings::Settings;
use crate::uri;

pub(crate) struct Session {
    workspace: Arc<Workspace>,
    editor: Editor,
    indexer: Indexer,
    documents: Documents,
    settings: Settings,
    schedule: Schedule,
    shown: Shown,
    /// Loads that the indexer has yet to finish.
    loading: usize,
    /// Shown from the start of a load until its findings are published.
    progress: Option<ProgressBar>,
    /// Why each of the editor's folders that could not be read failed.
    failures: Vec<(PathBuf, String)>,
    hints_stale: bool,
}

impl Session {
    pub(crate) fn spawn(editor: Editor, folders: Vec<Url>) -> SessionHandle {
        let options = Options { cache: uelint_workspace::cache_dir(), ..Options::default() };
        let workspace = Arc::new(Workspace::new(options));
        let mut documents = Documents::default();
        for folder in folders {
            documents.folders.add(folder);
        }
        SessionHandle::spawn(|handle| Self {
            indexer: Indexer::spawn(workspace.clone(), handle),
            shown: Shown::new(editor.clone()),
            workspace,
            editor,
            documents,
            settings: Settings::default(),
            schedule: Schedule::default(),
            loading: 0,
            progress: None,
            failures: Vec::new(),
            hints_stale: false,
        })
    }

    /// The editor is ready to hear from us.
    pub(crate) fn start(&mut self, settings: &Value) {
        self.configure(settings);
        if self.editor.support.file_watching {
            let indexer = self.indexer.clone();
            self.editor.watch_files(move || indexer.send(Task::WatchEverything));
        } else {
            self.indexer.send(Task::WatchEverything);
        }
        for folder in self.documents.folders.paths().map(Path::to_owned).collect::<Vec<_>>() {
            self.load(folder);
        }
        self.invalidate();
    }

    /// After `shutdown` the editor expects silence.
    pub(crate) fn stop(&mut self) {
        self.schedule.stop();
    }

    pub(crate) fn configure(&mut self, json: &Value) {
        let before = self.settings.clone();
        for fault in self.settings.update(json) {
            self.editor.show(MessageType::ERROR, &fault);
        }
        if self.settings != before {
            self.workspace
                .set_selection(self.settings.select.clone(), self.settings.ignore.clone());
            self.everything_changed();
        }
    }

    pub(crate) fn open(&mut self, TextDocumentItem { uri, version, text, .. }: TextDocumentItem) {
        let Some(path) = uri::to_path(&uri) else {
            return self.editor.publish(uri, Vec::new(), Some(version));
        };
        self.workspace.open(&path, &text);
        self.follow_renames();
        self.documents.add(path.clone(), Document { uri, version, was_skipped: false });
        if self.belongs_elsewhere(&path) {
            self.load(path.clone());
        }
        self.text_changed(path);
    }

    pub(crate) fn edit(&mut self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        self.follow_rename(&uri);
        let Some(path) = self.documents.path_of(&uri) else {
            return self.editor.publish(uri, Vec::new(), Some(version));
        };
        let Some(document) = self.documents.open.get_mut(&path) else { return };
        document.version = version;
        let changes = params.content_changes.into_iter().map(|change| Change {
            range: change.range.map(|range| from_lsp(range.start)..from_lsp(range.end)),
            text: change.text,
        });
        self.workspace.edit(&path, &changes.collect::<Vec<_>>());
        self.text_changed(path);
    }

    pub(crate) fn close(&mut self, uri: &Url) {
        self.follow_rename(uri);
        let Some(path) = self.documents.remove(uri) else { return };
        self.workspace.close(&path);
        self.publish_just_closed(&path);
        self.everything_changed();
    }

    pub(crate) fn files_changed(&mut self, uris: impl IntoIterator<Item = Url>) {
        let paths = Vec::from_iter(uris.into_iter().filter_map(|uri| uri::to_path(&uri)));
        for path in &paths {
            // A new file has no project until it is first saved.
            if self.documents.is_open(path) && self.belongs_elsewhere(path) {
                self.load(path.clone());
            }
        }
        self.indexer.send(Task::Reread(paths));
    }

    pub(crate) fn change_folders(&mut self, event: WorkspaceFoldersChangeEvent) {
        for folder in &event.removed {
            if let Some(path) = self.documents.folders.remove(&folder.uri) {
                self.failures.retain(|(failed, _)| *failed != path);
                self.indexer.send(Task::Unload(path));
            }
        }
        for folder in event.added {
            self.documents.folders.add(folder.uri);
        }
        // A project that was just unloaded may still have another folder, or a file, open.
        let folders = self.documents.folders.paths();
        let files = self.documents.open.keys().map(PathBuf::as_path);
        let wanted = folders.chain(files.filter(|file| !self.documents.folders.hold(file)));
        for path in wanted.map(Path::to_owned).collect::<Vec<_>>() {
            self.load(path);
        }
    }

    /// Something other than an edit may have changed any finding or hint.
    pub(crate) fn everything_changed(&mut self) {
        self.follow_renames();
        self.hints_stale = true;
        self.invalidate();
    }

    pub(crate) fn loaded(&mut self, path: PathBuf, failure: Option<String>) {
        self.loading -= 1;
        self.failures.retain(|(failed, _)| *failed != path);
        // A new file that was never saved cannot be loaded, and is checked all the same.
        if self.documents.folders.paths().any(|folder| folder == path) {
            self.failures.extend(failure.map(|failure| (path, failure)));
        }
        self.everything_changed();
    }

    pub(crate) fn warn(&self, message: &str) {
        self.editor.log(message);
    }

    fn follow_renames(&mut self) {
        let open = Vec::from_iter(self.documents.open.values().map(|it| it.uri.clone()));
        open.iter().for_each(|uri| self.follow_rename(uri));
    }

    /// A tab keeps its URI when its file is renamed to another letter case, and the file's path changes.
    fn follow_rename(&mut self, uri: &Url) {
        if let Some((old, new)) = self.documents.path_of(uri).zip(uri::to_path(uri))
            && old != new
            && new.exists()
            && let Some(document) = self.documents.open.remove(&old)
        {
            self.shown.publish(&old, uri.clone(), None, Vec::new());
            self.documents.open.insert(new, document);
        }
    }

    fn belongs_elsewhere(&self, path: &Path) -> bool {
        uelint_workspace::is_relevant(path)
            && !self.documents.folders.hold(path)
            && !self.workspace.is_loaded(path)
    }

    fn load(&mut self, path: PathBuf) {
        self.loading += 1;
        let progress = self.progress.get_or_insert_with(|| self.editor.begin_progress()).clone();
        let is_editor_folder = self.documents.folders.hold(&path);
        self.indexer.send(Task::Load { path, is_editor_folder, progress });
        self.report(State::Indexing, None);
    }

    fn text_changed(&mut self, path: PathBuf) {
        self.schedule.edited(path, Instant::now());
        // An editor asks again by itself for the hints of the file that it edits.
        self.hints_stale |= self.documents.open.len() > 1;
        self.invalidate();
    }

    fn invalidate(&mut self) {
        self.schedule.invalidate(self.documents.open.keys());
    }

    fn locator(&self) -> Locator<'_> {
        Locator::new(&self.workspace, &self.documents)
    }
}
