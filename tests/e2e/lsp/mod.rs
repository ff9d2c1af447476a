//! `uelint server`, driven over stdio as an editor would. Tests wait for messages, never for time.

mod build_file;
mod clients;
mod diagnostics;
pub mod disk;
pub mod editor;
mod fixes;
mod game;
mod hover;
mod lifecycle;
mod robustness;
mod settings;
mod text;
#[cfg(windows)]
mod windows;
mod wire;
