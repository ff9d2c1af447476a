//! Finds, reads and checks the projects in a tree.
//!
//! The server and the command line both go through [`Workspace`], so they cannot disagree.

mod assets;
mod baseline;
mod cache;
mod check;
mod config;
mod document;
mod error;
mod house;
mod index;
mod kind;
mod loading;
mod notes;
mod parse;
mod paths;
mod patterns;
mod policy;
mod progress;
mod report;
mod respelling;
mod root;
mod selector;
mod settings;
mod spelling;
mod store;
mod submodule;
mod suppress;
#[cfg(test)]
mod tests;
mod text;
mod threads;
mod walk;
mod workspace;

pub use cache::cache_dir;
pub use document::Change;
pub use error::Error;
pub use kind::{WATCHED, is_relevant};
pub use loading::FolderRead;
pub use paths::normalize;
pub use progress::{Progress, Stage};
pub use report::{Report, Skipped};
pub use root::descriptor_in;
pub use text::{Position, Text, Unit, read_text};
pub use workspace::{Options, Workspace};
