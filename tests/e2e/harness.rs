//! A throwaway project folder, and the binary run inside it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A temporary folder with a cache of its own, so that tests share nothing.
pub struct Sandbox {
    folder: TempDir,
}

impl Sandbox {
    /// A folder that holds `files`, given as (relative path, text).
    pub fn new(files: &[(&str, &str)]) -> Self {
        let sandbox = Self { folder: TempDir::new().unwrap() };
        fs::create_dir(sandbox.root()).unwrap();
        for (path, text) in files {
            sandbox.write(path, text);
        }
        sandbox
    }

    /// The same, with a `Game.uproject` at its root.
    pub fn project(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new(files);
        sandbox.write("Game.uproject", r#"{ "FileVersion": 3 }"#);
        sandbox
    }

    /// A project that is a copy of this folder of the repository.
    pub fn copy_of(folder: &str) -> Self {
        let sandbox = Self::new(&[]);
        sandbox.copy_from(&repository().join(folder), Path::new(""));
        sandbox
    }

    pub fn sample_game() -> Self {
        Self::copy_of("tests/sample-game")
    }

    pub fn root(&self) -> PathBuf {
        self.folder.path().join("game")
    }

    pub fn cache(&self) -> PathBuf {
        self.folder.path().join("cache")
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root().join(relative)
    }

    pub fn write(&self, relative: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// The binary, set to run at the root with this sandbox's cache and no colour.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_uelint"));
        command.args(arguments).current_dir(self.root());
        command.env("UELINT_CACHE_DIR", self.cache()).env("NO_COLOR", "1");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// The document that `check --format json` prints with these further arguments.
    pub fn check_json(&self, arguments: &[&str]) -> Value {
        self.run(&[&["check", "--format", "json"], arguments].concat()).json()
    }

    /// Each finding as `RULE path:line`.
    pub fn findings(&self, arguments: &[&str]) -> Vec<String> {
        let line = |finding: &Value| {
            let text = |field: &str| finding[field].as_str().unwrap();
            format!("{} {}:{}", text("rule"), text("path"), finding["line"])
        };
        self.check_json(arguments)["findings"].as_array().unwrap().iter().map(line).collect()
    }

    fn copy_from(&self, source: &Path, relative: &Path) {
        for entry in fs::read_dir(source).unwrap().map(Result::unwrap) {
            let target = relative.join(entry.file_name());
            if entry.path().is_dir() {
                self.copy_from(&entry.path(), &target);
            } else {
                self.write(target, fs::read(entry.path()).unwrap());
            }
        }
    }
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// What one run of the binary did.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:#?}"))
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    /// Asserts that stdout holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in stdout:\n{}", self.stdout);
        self
    }

    /// Asserts that stderr holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in stderr:\n{}", self.stderr);
        self
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code().expect("the binary was killed by a signal"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}
