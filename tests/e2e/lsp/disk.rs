//! Files that change on disk, whoever does the watching.

use std::fs;

use serde_json::{Value, json};

use super::editor::Editor;
use super::game::*;
use super::text;
use crate::harness::Sandbox;

const REGISTER: &str = "client/registerCapability";

pub fn editor_watches(params: &mut Value) {
    let support = json!({ "dynamicRegistration": true });
    params["capabilities"]["workspace"]["didChangeWatchedFiles"] = support;
}

/// An editor that has, and watches, only this folder of the sandbox.
fn watching_only<'a>(sandbox: &'a Sandbox, folder: &str) -> Editor<'a> {
    Editor::ready_with(sandbox, |params| {
        editor_watches(params);
        params["rootUri"] = text::uri(&sandbox.path(folder)).into();
    })
}

pub fn report_changes(editor: &mut Editor<'_>, paths: &[&str]) {
    let changes: Vec<_> =
        paths.iter().map(|it| json!({ "uri": editor.uri(it), "type": 2 })).collect();
    editor.wire.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
}

/// Changes, creates, renames and deletes, telling `report` which paths an editor would name.
fn follow_changes(
    sandbox: &Sandbox,
    editor: &mut Editor<'_>,
    report: fn(&mut Editor<'_>, &[&str]),
) {
    editor.sees(SOURCE, "NA-02", 1);
    sandbox.write(SOURCE, SOURCE_TEXT.replace(EMPTY, CHECKED));
    report(editor, &[SOURCE]);
    editor.sees(SOURCE, "NA-02", 0);

    sandbox.write("Source/Game/Door.cpp", lone_validator("ADoor"));
    report(editor, &["Source/Game/Door.cpp"]);
    editor.sees("Source/Game/Door.cpp", "NA-02", 1);

    fs::rename(sandbox.path("Source/Game"), sandbox.path("Source/Core")).unwrap();
    report(editor, &["Source/Game", "Source/Core"]);
    editor.sees("Source/Core/Door.cpp", "NA-02", 1);
    editor.sees("Source/Game/Door.cpp", "NA-02", 0);

    fs::remove_file(sandbox.path("Source/Core/Door.cpp")).unwrap();
    report(editor, &["Source/Core/Door.cpp"]);
    editor.sees("Source/Core/Door.cpp", "NA-02", 0);
}

#[test]
fn the_editors_watcher_is_used_where_there_is_one() {
    let sandbox = game();
    let mut editor = Editor::ready_with(&sandbox, editor_watches);
    let request = editor.wire.first(|message| message["method"] == REGISTER);
    let registration = &request["params"]["registrations"][0];
    assert_eq!(registration["method"], "workspace/didChangeWatchedFiles");
    for kind in ["cpp", "ini", "uasset", "toml"] {
        assert!(registration["registerOptions"].to_string().contains(kind), "{registration}");
    }
    follow_changes(&sandbox, &mut editor, report_changes);
}

#[test]
fn the_server_watches_for_an_editor_that_cannot() {
    let sandbox = game();
    let mut editor = Editor::ready(&sandbox);
    follow_changes(&sandbox, &mut editor, |_, _| {});
    assert_eq!(editor.wire.calls(REGISTER).count(), 0);
}

#[test]
fn the_server_watches_for_an_editor_that_refuses() {
    let sandbox = game();
    let mut editor = Editor::start(&sandbox, editor_watches);
    editor.wire.obliging = false;
    let request = editor.wire.first(|message| message["method"] == REGISTER);
    editor.wire.send(json!({ "id": request["id"], "error": { "code": -32601, "message": "no" } }));
    follow_changes(&sandbox, &mut editor, |_, _| {});
}

#[test]
fn the_server_watches_the_part_of_a_project_outside_the_editors_folder() {
    let sandbox = game();
    let mut editor = watching_only(&sandbox, "Source");
    editor.sees(SOURCE, "NA-02", 1);
    sandbox.write("uelint.toml", "ignore = [\"NA-02\"]\n");
    editor.sees(SOURCE, "NA-02", 0);
}

#[test]
fn the_server_watches_settings_above_the_project() {
    let sandbox = Sandbox::new(&[("uelint.toml", "baseline = 'Lint/accepted.json'")]);
    add_project(&sandbox, "Game");
    sandbox.write("Lint/Notes.txt", "");
    let mut editor = watching_only(&sandbox, "Game");
    let source = format!("Game/{SOURCE}");
    editor.sees(&source, "NA-02", 1);
    sandbox.run(&["check", "--write-baseline", "Lint/accepted.json"]).exits(0);
    editor.sees(&source, "NA-02", 0);
    sandbox.write("uelint.toml", "");
    editor.sees(&source, "NA-02", 1);
}

#[cfg(unix)]
#[test]
fn the_server_watches_a_linked_plugin() {
    const DOOR: &str = "Game/Plugins/Door.cpp";
    let sandbox = Sandbox::new(&[("Common/Door.cpp", &lone_validator("ADoor"))]);
    add_project(&sandbox, "Game");
    std::os::unix::fs::symlink("../Common", sandbox.path("Game/Plugins")).unwrap();
    let mut editor = watching_only(&sandbox, "Game");
    editor.sees(DOOR, "NA-02", 1);
    fs::remove_file(sandbox.path("Common/Door.cpp")).unwrap();
    editor.sees(DOOR, "NA-02", 0);

    sandbox.write("Fork/Door.cpp", lone_validator("ADoor"));
    fs::remove_file(sandbox.path("Game/Plugins")).unwrap();
    std::os::unix::fs::symlink("../Fork", sandbox.path("Game/Plugins")).unwrap();
    report_changes(&mut editor, &["Game/Plugins"]);
    editor.sees(DOOR, "NA-02", 1);
    fs::remove_file(sandbox.path("Fork/Door.cpp")).unwrap();
    editor.sees(DOOR, "NA-02", 0);
}

#[cfg(target_os = "linux")]
#[test]
fn the_server_watches_a_folder_that_takes_the_projects_place() {
    let sandbox = Sandbox::new(&[]);
    ["Game", "Clone"].iter().for_each(|folder| add_project(&sandbox, folder));
    let mut editor = Editor::ready_with(&sandbox, |params| {
        params["rootUri"] = text::uri(&sandbox.path("Game")).into();
    });
    let source = format!("Game/{SOURCE}");
    editor.sees(&source, "NA-02", 1);
    fs::rename(sandbox.path("Game"), sandbox.path("Old")).unwrap();
    editor.sees(&source, "NA-02", 0);
    fs::rename(sandbox.path("Clone"), sandbox.path("Game")).unwrap();
    editor.sees(&source, "NA-02", 1);
    sandbox.write(&source, SOURCE_TEXT.replace(EMPTY, CHECKED));
    editor.sees(&source, "NA-02", 0);
}

#[test]
fn a_new_file_outside_the_editors_folders_gets_its_project_when_it_is_saved() {
    const DOOR: &str = "Source/Game/Door.cpp";
    let sandbox = game();
    let mut editor = Editor::start(&sandbox, |params| params["rootUri"] = Value::Null);
    editor.open_with(DOOR, &lone_validator("ADoor"));
    editor.sees(DOOR, "NA-02", 1);
    sandbox.write(DOOR, lone_validator("ADoor"));
    let saved = json!({ "textDocument": { "uri": editor.uri(DOOR) } });
    editor.wire.notify("textDocument/didSave", saved);
    editor.status(|status| status["files"] == 3);
}

#[test]
fn an_open_file_keeps_the_editors_text_until_it_is_closed() {
    let sandbox = game();
    let mut editor = Editor::ready(&sandbox);
    editor.open(SOURCE);
    sandbox.write(SOURCE, SOURCE_TEXT.replace(EMPTY, CHECKED));
    // Changes are read in order, so once this one shows, the one before has been seen.
    sandbox.write("Source/Game/Door.cpp", lone_validator("ADoor"));
    editor.sees("Source/Game/Door.cpp", "NA-02", 1);
    assert!(editor.hover_text(SOURCE, VALIDATOR).contains("NA-02"));
    editor.close(SOURCE);
    editor.sees(SOURCE, "NA-02", 0);
}

#[test]
fn a_branch_switch_rewrites_2000_files_while_the_user_types() {
    const FILES: usize = 2000;
    let sandbox = game();
    let switch_to = |body| write_doors(&sandbox, FILES, body);
    let findings = |it: &Value| it["warnings"].as_u64().unwrap() + it["infos"].as_u64().unwrap();
    switch_to("return Slot >= 0;");
    let mut editor = Editor::ready_with(&sandbox, |params| {
        params["initializationOptions"] = json!({ "select": ["NA-02"] });
    });
    assert_eq!(findings(&editor.status(|_| true)), 1);
    editor.open(SOURCE);

    switch_to(EMPTY);
    editor.replace(SOURCE, EMPTY, CHECKED);
    editor.sees(SOURCE, "NA-02", 0);
    editor.wire.until(|wire| {
        let last = wire.log.last().filter(|message| message["method"] == "uelint/status")?;
        (findings(&last["params"]) == FILES as u64).then_some(())
    });
}
