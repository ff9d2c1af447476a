use super::*;

const FILE: &str = "accepted.json";

/// Two findings in `Source/A.cpp` and one in `Source/B.cpp`, all accepted.
fn accepted() -> Sandbox {
    let files = [("Source/A.cpp", "void Run() { Banned(); Banned(); }\n"), ("Source/B.cpp", CALL)];
    let sandbox = with_ban("baseline = 'accepted.json'", &files);
    write(&sandbox, &[]);
    sandbox
}

fn write(sandbox: &Sandbox, arguments: &[&str]) -> String {
    sandbox.run(&[&["check", "--write-baseline", FILE], arguments].concat()).exits(0);
    sandbox.read(FILE)
}

#[test]
fn the_file_is_versioned_and_sorted_with_one_entry_on_each_line() {
    let expected = r#"{
  "version": 1,
  "entries": [
    {"project":"Game","path":"Source/A.cpp","rule":"GAME-01","symbol":"Run","count":2},
    {"project":"Game","path":"Source/B.cpp","rule":"GAME-01","symbol":"Run","count":1}
  ]
}
"#;
    assert_eq!(accepted().read(FILE), expected);
}

#[test]
fn accepted_findings_survive_moved_lines_and_a_moved_checkout() {
    let sandbox = gun();
    write(&sandbox, &[]);
    let moved = Sandbox::new(&[("Main/Game.uproject", "{}"), ("Main/Source/Gun.h", HEADER)]);
    moved.write("Main/Source/Gun.cpp", format!("// New\n\n{}", SOURCE.replace(" { ", "\n{\n\t")));
    moved.write("CI/accepted.json", sandbox.read(FILE));
    moved.run(&["check"]).exits(1);
    assert_eq!(moved.findings(&["--baseline", "CI/accepted.json"]), NONE);
}

#[test]
fn one_finding_more_than_was_accepted_is_reported() {
    let sandbox = accepted();
    sandbox.write("Source/B.cpp", "void Run() { Banned();\nBanned(); }\nvoid Walk() { Banned(); }");
    assert_eq!(sandbox.findings(&[]), ["GAME-01 Source/B.cpp:2", "GAME-01 Source/B.cpp:3"]);
    assert_eq!(sandbox.check_json(&[])["findings"][0]["related"][0]["line"], 1);
}

#[test]
fn stale_entries_are_noted_only_where_the_check_looked() {
    let sandbox = accepted();
    sandbox.write("Source/A.cpp", CALL);
    std::fs::remove_file(sandbox.path("Source/B.cpp")).unwrap();
    sandbox
        .run(&["check"])
        .exits(0)
        .says("stale baseline entry: GAME-01 on `Run` in Source/A.cpp (accepts 2, found 1)")
        .says("in Source/B.cpp (accepts 1, found 0)");
    assert!(!sandbox.run(&["check", "Source/A.cpp"]).stderr.contains("B.cpp"));
    assert!(!sandbox.run(&["check", "--select", "NA"]).stderr.contains("stale"));
    assert_eq!(write(&sandbox, &[]).matches("GAME-01").count(), 1);
    assert!(!sandbox.run(&["check"]).stderr.contains("stale"));
}

#[test]
fn writing_for_some_paths_or_rules_loses_no_other_entry() {
    let sandbox = accepted();
    let all = sandbox.read(FILE);
    assert_eq!(write(&sandbox, &[]), all, "the baseline in force does not hide what is recorded");
    sandbox.write("Source/A.cpp", "");
    assert_eq!(write(&sandbox, &["Source/B.cpp"]), all);
    assert_eq!(write(&sandbox, &["--select", "NA"]), all);
    assert_eq!(write(&sandbox, &["--ignore", "GAME"]), all);
    sandbox.write("Source/A.cpp", "\0");
    assert_eq!(write(&sandbox, &[]), all, "a skipped file was not examined");
}

#[test]
fn projects_can_share_a_file() {
    let files = ["One/One.uproject", "One/A.cpp", "Two/Two.uproject", "Two/A.cpp"];
    let sandbox = with_ban("baseline = 'accepted.json'", &files.map(|path| (path, CALL)));
    write(&sandbox, &["One"]);
    assert_eq!(sandbox.findings(&[]), ["GAME-01 Two/A.cpp:1"]);
    write(&sandbox, &["Two"]);
    assert_eq!(sandbox.findings(&[]), NONE);
}

#[test]
fn without_a_descriptor_the_path_given_does_not_matter() {
    let sandbox = accepted();
    std::fs::remove_file(sandbox.path("Game.uproject")).unwrap();
    write(&sandbox, &["Source"]);
    for path in [".", "Source", "Source/A.cpp"] {
        assert_eq!(sandbox.findings(&[path]), NONE);
    }
}

#[test]
fn an_entry_that_a_merge_repeats_counts_once() {
    let sandbox = accepted();
    let text = sandbox.read(FILE);
    let entry = text.lines().nth(3).unwrap();
    sandbox.write(FILE, text.replace(entry, &format!("{entry}\n{entry}")));
    sandbox.write("Source/A.cpp", "void Run() { Banned(); Banned(); Banned(); }");
    assert_eq!(sandbox.findings(&[]), ["GAME-01 Source/A.cpp:1"]);
}

#[test]
fn a_file_that_cannot_be_understood_is_neither_used_nor_overwritten() {
    let sandbox = accepted();
    let good = sandbox.read(FILE);
    for (text, message) in [
        (
            good.replacen("    {", "<<<<<<< ours\n    {", 1),
            ":4:1: the baseline has an unresolved merge",
        ),
        (good.replace("\"version\": 1", "\"version\": 2"), "version 1, not 2"),
        (good.replace("\"count\"", "\"cuont\""), "not a valid baseline: missing field `count`"),
        (CALL.to_owned(), "accepted.json:1:1: not a valid baseline"),
    ] {
        sandbox.write(FILE, &text);
        sandbox.run(&["check"]).exits(2).says(message);
        sandbox.run(&["check", "--write-baseline", FILE]).exits(2).says(message);
        assert_eq!(sandbox.read(FILE), text);
    }
}

#[test]
fn a_missing_file_is_an_error_on_the_command_line_and_a_note_in_the_settings() {
    let sandbox = with_ban("baseline = 'accepted.json'", &[]);
    sandbox.run(&["check"]).exits(0).says("`--write-baseline accepted.json` creates it");
    sandbox.run(&["check", "--baseline", "other.json"]).exits(2).says("other.json: cannot read");
}

#[test]
fn writing_keeps_line_ends_and_respects_a_read_only_file() {
    let sandbox = accepted();
    let windows = sandbox.read(FILE).replace('\n', "\r\n");
    sandbox.write(FILE, &windows);
    assert_eq!(write(&sandbox, &[]), windows);
    let mut permissions = sandbox.path(FILE).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(sandbox.path(FILE), permissions).unwrap();
    sandbox.run(&["check", "--write-baseline", FILE]).exits(2).says("read-only");
}

#[test]
fn a_syntax_error_costs_no_entry() {
    let sandbox = accepted();
    let before = sandbox.read(FILE);
    sandbox.write("Source/B.cpp", "void Run() { if ( Banned(); }\n");
    assert_eq!(write(&sandbox, &[]), before);
    sandbox.write("Source/B.cpp", "void Walk() {}\nvoid Run(int32 Far,\n{\nBanned();\n}\n");
    assert_eq!(write(&sandbox, &[]), before);
    sandbox.write("Source/B.cpp", "void Run() {}\nvoid Walk() { if ( }\n");
    assert!(!write(&sandbox, &[]).contains("B.cpp"));
}

#[test]
fn a_finding_that_a_broken_helper_withholds_keeps_its_entry() {
    let sandbox = oven("");
    let before = write(&sandbox, &[]);
    assert!(before.contains("NA-04"), "{before}");
    sandbox.write("Source/Glow.cpp", BROKEN_GLOW);
    assert_eq!(sandbox.findings(&[]), NONE);
    assert_eq!(write(&sandbox, &[]), before);
    sandbox.write(FILE, r#"{"version": 1, "entries": []}"#);
    assert_eq!(write(&sandbox, &[]), before);
}

/// A project whose `Heat` gets an NA-04 info, or a warning once a tick calls it.
fn stove(tick: &str) -> String {
    format!(
        "UCLASS() class AStove : public APawn {{
            UPROPERTY(Replicated) float Warmth;
            UFUNCTION(BlueprintCallable) void Heat(float By) {{ Warmth += By; }}
            void Tick(float Seconds) override {{ {tick} }}
        }};"
    )
}

#[test]
fn an_accepted_info_is_reported_when_it_becomes_a_warning() {
    let sandbox = Sandbox::project(&[("Stove.h", &stove(""))]);
    let check = || sandbox.run(&["check", "--select", "NA-04", "--baseline", FILE]);
    let written = write(&sandbox, &["--select", "NA-04"]);
    assert!(written.contains(r#""count":1,"infos":1}"#), "{written}");
    sandbox.write("uelint.toml", "[levels]\nNA-04 = 'warning'");
    check().exits(0);
    sandbox.write("Stove.h", stove("Heat(Seconds);"));
    assert!(!check().exits(1).stderr.contains("stale"));

    // An entry that says nothing of levels accepts any.
    sandbox.write(FILE, written.replace(r#","infos":1"#, ""));
    check().exits(0);
}

#[test]
fn an_accepted_warning_may_become_an_info() {
    let sandbox = Sandbox::project(&[("Stove.h", &stove("Heat(Seconds);"))]);
    write(&sandbox, &[]);
    sandbox.write("Stove.h", stove(""));
    assert_eq!(sandbox.findings(&["--baseline", FILE]), NONE);
}

#[test]
fn a_plain_run_keeps_the_entries_of_an_audit_and_adds_none() {
    let sandbox = Sandbox::project(&[("StoveTests/Stove.h", &stove(""))]);
    assert!(!write(&sandbox, &[]).contains("NA-04"));
    let audited = write(&sandbox, &["--select", "NA-04"]);
    assert!(audited.contains("NA-04"), "{audited}");
    assert!(!sandbox.run(&["check", "--baseline", FILE]).stderr.contains("stale"));
    assert_eq!(write(&sandbox, &[]), audited);
}

#[test]
fn a_broken_header_costs_no_entry() {
    let sandbox = oven("");
    let before = write(&sandbox, &[]);
    break_oven_header(&sandbox);
    assert!(!sandbox.run(&["check", "--baseline", FILE]).stderr.contains("stale"));
    assert_eq!(write(&sandbox, &[]), before);
}

#[test]
fn the_entries_of_a_submodule_that_is_not_checked_out_are_kept() {
    let sandbox = with_ban("baseline = 'accepted.json'", &[("Plugins/Doors/A.cpp", CALL)]);
    let whole = write(&sandbox, &[]);
    std::fs::remove_file(sandbox.path("Plugins/Doors/A.cpp")).unwrap();
    assert_eq!(skipped(&sandbox.check_json(&[])), NONE);

    sandbox.write(
        ".gitmodules",
        "[submodule \"Doors\"]\r\n\tpath = Plugins/Doors\r\n\turl = ../Doors.git\r\n",
    );
    sandbox.run(&["check"]).says("Plugins/Doors: a Git submodule that is not checked out");
    assert_eq!(write(&sandbox, &[]), whole);
}

#[test]
fn a_second_descriptor_that_renames_the_project_is_noted() {
    let sandbox = accepted();
    sandbox.write("Game - Copy.uproject", "{}");
    sandbox.run(&["check"]).exits(1).says("only the baseline's entries for `Game - Copy` apply");
}
