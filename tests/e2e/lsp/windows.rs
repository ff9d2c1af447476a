//! What only Windows does to files: it ignores letter case, and lets a program lock a file against readers.

use std::fs;
use std::os::windows::fs::OpenOptionsExt;

use serde_json::json;

use super::disk::{editor_watches, report_changes};
use super::editor::Editor;
use super::game::*;
use crate::harness::Sandbox;

const LOWER: &str = "Source/Game/gun.cpp";

/// By way of another name, since Wine takes the direct rename for no change.
fn lower_its_case(sandbox: &Sandbox) {
    fs::rename(sandbox.path(SOURCE), sandbox.path("Aside")).unwrap();
    fs::rename(sandbox.path("Aside"), sandbox.path(LOWER)).unwrap();
}

fn open_and_rename(sandbox: &Sandbox) -> Editor<'_> {
    let mut editor = Editor::ready_with(sandbox, editor_watches);
    editor.open(SOURCE);
    editor.sees(SOURCE, "NA-02", 1);
    lower_its_case(sandbox);
    editor
}

/// The same, with the empty validator mended in unsaved text.
fn mend_and_rename(sandbox: &Sandbox) -> Editor<'_> {
    let mut editor = Editor::ready_with(sandbox, editor_watches);
    editor.open(SOURCE);
    editor.replace(SOURCE, EMPTY, CHECKED);
    editor.sees(SOURCE, "NA-02", 0);
    lower_its_case(sandbox);
    editor
}

#[test]
fn a_closed_file_that_changes_case_leaves_no_twin() {
    let sandbox = game();
    let mut editor = Editor::ready_with(&sandbox, editor_watches);
    editor.sees(SOURCE, "NA-02", 1);
    lower_its_case(&sandbox);
    report_changes(&mut editor, &[SOURCE, LOWER]);
    editor.sees(LOWER, "NA-02", 1);
    editor.sees(SOURCE, "NA-02", 0);
}

#[test]
fn an_open_file_that_changes_case_keeps_its_tab() {
    for is_reported in [true, false] {
        let sandbox = game();
        let mut editor = mend_and_rename(&sandbox);
        if is_reported {
            report_changes(&mut editor, &[SOURCE, LOWER]);
        }
        editor.replace(SOURCE, CHECKED, EMPTY);
        editor.sees(SOURCE, "NA-02", 1);
        editor.status(|status| status["files"] == json!(2));
    }
}

#[test]
fn unsaved_text_goes_with_a_tab_that_is_closed_under_its_old_name() {
    let sandbox = game();
    let mut editor = mend_and_rename(&sandbox);
    editor.close(SOURCE);
    editor.sees(LOWER, "NA-02", 1);
    editor.sees(SOURCE, "NA-04", 0);
}

#[test]
fn a_file_that_was_locked_is_read_at_the_next_edit() {
    let sandbox = game();
    let mut editor = Editor::ready_with(&sandbox, editor_watches);
    editor.open(SOURCE);
    editor.sees(SOURCE, "NA-04", 1);
    let lock = fs::File::options().read(true).share_mode(0).open(sandbox.path(HEADER)).unwrap();
    report_changes(&mut editor, &[HEADER]);
    editor.sees(SOURCE, "NA-04", 0);
    drop(lock);
    editor.replace(SOURCE, "30", "31");
    editor.sees(SOURCE, "NA-04", 1);
}

#[test]
fn a_tab_outlives_a_change_of_case_and_then_its_file() {
    let sandbox = game();
    let mut editor = open_and_rename(&sandbox);
    editor.replace(SOURCE, EMPTY, CHECKED);
    editor.sees(SOURCE, "NA-02", 0);
    fs::remove_file(sandbox.path(LOWER)).unwrap();
    editor.replace(SOURCE, CHECKED, EMPTY);
    editor.sees(SOURCE, "NA-02", 1);
}

#[test]
fn the_new_tab_may_open_before_the_old_one_closes() {
    let sandbox = game();
    let mut editor = open_and_rename(&sandbox);
    editor.open(LOWER);
    editor.sees(LOWER, "NA-02", 1);
    editor.close(SOURCE);
    editor.replace(LOWER, EMPTY, CHECKED);
    editor.sees(LOWER, "NA-02", 0);
}
