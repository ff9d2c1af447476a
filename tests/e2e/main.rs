//! End-to-end tests: each runs the real binary on files in a temporary folder.

mod assets;
mod cli;
mod compiled;
mod harness;
mod lsp;
mod workspace;
