//! What the editor has open, and what it calls each file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use tower_lsp::lsp_types::Url;

use crate::uri::{self, Folders};

/// An open file. Its text is in the workspace.
pub(crate) struct Document {
    pub uri: Url,
    pub version: i32,
    /// The user has been told that some of it is past our limits.
    pub was_skipped: bool,
}

#[derive(Default)]
pub(crate) struct Documents {
    pub open: BTreeMap<PathBuf, Document>,
    pub folders: Folders,
    /// Tabs whose file has since been opened under another spelling.
    superseded: BTreeSet<Url>,
}

impl Documents {
    /// The path of the document that is open at `uri`, else of the file that `uri` names.
    pub(crate) fn path_of(&self, uri: &Url) -> Option<PathBuf> {
        let opened = self.open.iter().find(|(_, document)| document.uri == *uri);
        opened.map(|(path, _)| path.clone()).or_else(|| uri::to_path(uri))
    }

    pub(crate) fn add(&mut self, path: PathBuf, document: Document) {
        let uri = document.uri.clone();
        self.superseded.extend(self.open.insert(path, document).map(|earlier| earlier.uri));
        self.superseded.retain(|earlier| *earlier != uri);
    }

    /// Gives the path of the document that closing `uri` ends, if it ends one.
    pub(crate) fn remove(&mut self, uri: &Url) -> Option<PathBuf> {
        let path = self.path_of(uri).filter(|_| !self.superseded.remove(uri))?;
        self.open.remove(&path).map(|_| path)
    }

    pub(crate) fn is_open(&self, path: &Path) -> bool {
        self.open.contains_key(path)
    }

    pub(crate) fn version_of(&self, path: &Path) -> Option<i32> {
        self.open.get(path).map(|document| document.version)
    }

    pub(crate) fn uri_of(&self, path: &Path) -> Option<Url> {
        match self.open.get(path) {
            Some(document) => Some(document.uri.clone()),
            None => self.folders.uri_of(path),
        }
    }
}
