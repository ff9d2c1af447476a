//! Why a check cannot run, in words for the user.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use uelint_model::{Location, Span};

use crate::paths::shown;
use crate::{Text, Unit};

/// A missing path, or a fault in the settings, a house rule or a baseline.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    location: Option<Location>,
}

impl Error {
    /// The text at fault, when the error is inside a file.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), location: None }
    }

    pub(crate) fn about(path: &Path, cause: impl Display) -> Self {
        Self::new(format!("{}: {cause}", shown(path)))
    }

    /// For a path from a command line, which a Windows shell may pass on in a form that nobody meant.
    pub(crate) fn not_found(path: &Path, cause: impl Display) -> Self {
        match path.to_string_lossy() {
            text if text.contains('"') => Self::about(
                path,
                "no such path. On Windows, a backslash before the closing quote makes the quote part of it: drop that backslash",
            ),
            text if text.contains('*') => Self::about(
                path,
                "no such path. Wildcards are not expanded: name a file or a folder",
            ),
            _ => Self::about(path, cause),
        }
    }
}

/// A file of settings, kept so that errors can point into it.
pub(crate) struct Origin {
    pub path: Arc<Path>,
    pub text: Text,
}

impl Origin {
    pub fn new(path: &Path, text: &str) -> Self {
        Self { path: path.into(), text: Text::new(text) }
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        Ok(Self::new(path, &crate::read_text(path)?))
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn error(&self, span: impl Into<Span>, cause: impl Display) -> Error {
        let span = span.into();
        let at = self.text.position(span.start, Unit::Chars);
        Error {
            message: format!("{}:{}:{}: {cause}", shown(&self.path), at.line + 1, at.column + 1),
            location: Some(Location { path: self.path.clone(), span }),
        }
    }
}
