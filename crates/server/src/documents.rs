//! What the editor has open, and what it calls each file.

use std::collections::BTreeMap;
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
}

impl Documents {
    /// The path under which the document at `uri` was opened.
    pub(crate) fn opened_as(&self, uri: &Url) -> Option<PathBuf> {
        self.open.iter().find(|(_, document)| document.uri == *uri).map(|(path, _)| path.clone())
    }

    /// The path of the open document that `uri` names.
    pub(crate) fn find(&self, uri: &Url) -> Option<PathBuf> {
        uri::to_path(uri).filter(|path| self.is_open(path))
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
