//! Puts fixed code through a C++ compiler, against the headers in `tests/stand-in/engine`.
//!
//! They need GCC or Clang, so they run only with `--ignored`. `CXX` names the compiler.

mod kinds;
mod placement;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

use crate::harness::{Run, Sandbox, repository};

/// Unreal too takes these warnings as errors.
const FLAGS: [&str; 5] = ["-std=c++20", "-Wall", "-Wshadow", "-Werror", "-Wno-unused"];

/// Compiles the sources at the root of `game`, and returns the folder that it worked in.
#[track_caller]
fn compile(game: &Sandbox, options: &[&str]) -> PathBuf {
    let folder = game.path("Intermediate");
    let mut command = Command::new(env::var_os("CXX").unwrap_or("c++".into()));
    command.args(FLAGS).args(options).arg("-I").arg(repository().join("tests/stand-in/engine"));
    for name in fs::read_dir(game.root()).unwrap().map(|it| it.unwrap().file_name()) {
        let name = name.to_str().unwrap();
        if name.ends_with(".h") || name.ends_with(".cpp") {
            game.write(Path::new("Intermediate").join(name), with_generated_code(&game.read(name)));
            command.args(name.ends_with(".cpp").then_some(name));
        }
    }
    let run = Run::from(command.current_dir(&folder).output().expect("a C++ compiler"));
    assert_eq!(run.code, 0, "{}", run.stderr);
    folder
}

/// Does the header tool's part: `Super` and `ThisClass`.
fn with_generated_code(source: &str) -> String {
    let (mut code, mut body) = (String::new(), String::new());
    for line in source.lines() {
        if let ["class", name, ":", "public", base] = line.split(' ').collect::<Vec<_>>()[..] {
            body = format!("public: using Super = {base}; using ThisClass = {name}; private:");
        }
        if !line.contains(".generated.h") {
            code += &line.replace("GENERATED_BODY()", &body);
        }
        code.push('\n');
    }
    code
}

/// Applies every fix of `rules`, and asserts that none had to be left out.
#[track_caller]
fn fix(game: &Sandbox, rules: &str) {
    let left = game.check_json(&["--select", rules, "--fix", "--unsafe-fixes"]);
    assert!(!has_a_fix(&left), "{left:#}");
}

fn has_a_fix(document: &Value) -> bool {
    document["findings"].as_array().unwrap().iter().any(|it| !it["fix"].is_null())
}
