use std::process::Stdio;

use super::{HEADER, SOURCE, gun};
use crate::harness::{Run, Sandbox};

#[test]
fn text_shows_the_code_its_related_places_and_the_fix() {
    gun()
        .run(&["check", "--select", "NA-02,RP-02"])
        .exits(1)
        .prints("warning[NA-02]: ")
        .prints("--> Source/Gun.cpp:9:12\n")
        .prints("bool AGun::ServerAim_Validate(float Pitch)\n   |            ^^^^^^^^^^^^^^^^^^")
        .prints("::: Source/Gun.h:")
        .prints("= help: ")
        .prints("Checked 2 C++ files: 2 warnings, 0 infos.\n")
        .prints("`--fix` can mend 1");
}

#[test]
fn only_warnings_fail_a_check() {
    let game = gun();
    game.run(&["check", "--select", "NA-10"]).exits(0).prints("0 warnings, 0 infos");
    game.run(&["check", "--select", "NA-02", "--exit-zero"]).exits(0).prints("1 warning,");
    game.write("Source/Gun.h", HEADER.replace("float Pitch", ""));
    game.write("Source/Gun.cpp", SOURCE.replace("float Pitch", "").replace("Pitch", "0"));
    game.run(&["check", "--select", "NA-02"]).exits(0).prints("info[NA-02]: ");
}

#[test]
fn rules_are_chosen_by_id_name_or_family_in_any_case() {
    let game = gun();
    let both = ["RP-02 Source/Gun.cpp:4", "NA-02 Source/Gun.cpp:9"];
    assert_eq!(game.findings(&["--select", "rp-02,Empty-Validator"]), both);
    assert_eq!(game.findings(&["--select", "RP-02", "--select", "NA-02"]), both);
    assert_eq!(game.findings(&["--select", "NA-02,RP-02", "--ignore", "na"]), both[..1]);
}

#[test]
fn paths_are_relative_to_the_working_folder() {
    let game = gun();
    game.write("Config/DefaultGame.ini", "");
    let mut command = game.command(&["check", "..", "--select", "NA-02", "--format", "json"]);
    let run = Run::from(command.current_dir(game.path("Config")).output().unwrap());
    assert_eq!(run.json()["findings"][0]["path"], "../Source/Gun.cpp");
}

#[test]
fn a_named_file_is_reported_alone_and_once() {
    let game = gun();
    assert_eq!(game.findings(&["--select", "RP-02", "Source/Gun.h"]), [""; 0]);
    let twice = game.findings(&["--select", "RP-02", "Source/Gun.cpp", "Source"]);
    assert_eq!(twice, ["RP-02 Source/Gun.cpp:4"]);
}

#[test]
fn a_run_that_cannot_start_names_the_cause_and_exits_2() {
    let game = gun();
    let fails = |arguments: &[&str], cause| {
        let run = game.run(&[&["check", "--exit-zero"], arguments].concat()).exits(2).says(cause);
        assert_eq!(run.stdout, "");
    };
    fails(&["Source/Missing.cpp"], "Missing.cpp");
    fails(&["--select", "NA-99"], "NA-99");
    fails(&["--ignore", "no-such-rule"], "no-such-rule");
    fails(&["--format", "xml"], "xml");
    fails(&["--fix", "--diff"], "--diff");
    fails(&["--unsafe-fixes"], "--fix");
    fails(&["--baseline", "absent.txt"], "absent.txt");
    game.write("uelint.toml", "selekt = []\n");
    fails(&[], "selekt");
    fails(&["--fix"], "uelint.toml");
    assert_eq!(game.read("Source/Gun.cpp"), SOURCE);
}

#[test]
fn a_folder_with_no_source_says_so() {
    let folder = Sandbox::new(&[("notes.txt", "")]);
    folder.run(&["check", "--format", "github"]).exits(0).says("found no C++ file");
    for format in ["json", "sarif"] {
        folder.run(&["check", "--format", format]).exits(0).prints("found no C++ file");
    }
}

#[test]
fn many_findings_are_counted_by_rule() {
    let validator =
        |number| format!("bool ABow::ServerShot{number}_Validate() {{ return true; }}\n");
    let game = gun();
    game.write("Source/Bow.cpp", (0..8).map(validator).collect::<String>());
    let table = [
        "warnings  infos",
        "       1      8  NA-02 empty-validator",
        "       1      0  RP-02 missing-super-lifetime-props",
    ];
    game.run(&["check", "--select", "NA-02,RP-02"]).prints(&table.join("\n"));
}

#[test]
fn the_summary_admits_to_code_that_did_not_parse() {
    let game = gun();
    game.write("Source/Bow.cpp", "void ABow::Draw() { Pull(1 +); }");
    game.run(&["check"]).prints("Parts of 1 file could not be parsed");
}

#[test]
fn no_cache_leaves_no_cache() {
    let game = gun();
    let uncached = game.run(&["check", "--no-cache"]).stdout;
    assert!(!game.cache().exists());
    assert_eq!(game.run(&["check"]).stdout, uncached);
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_exit_status() {
    let game = gun();
    let commands: [(&[&str], i32); 3] =
        [(&["check"], 1), (&["check", "--diff"], 1), (&["rules"], 0)];
    for (arguments, code) in commands {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = game.command(arguments).stdout(writer).stderr(Stdio::piped()).output();
        let run = Run::from(output.unwrap()).exits(code);
        assert!(run.stderr.lines().all(|line| line.starts_with("note: ")), "{run:#?}");
    }
}

#[test]
#[cfg(unix)]
fn control_characters_in_names_and_code_are_never_printed_raw() {
    let controls = "\x1b]0;title\x07\u{9b}2J\u{202e}";
    let source = SOURCE.replace("bool AGun", &format!("/* {controls} */ bool AGun"));
    let game = Sandbox::project(&[("Gun.h", HEADER), (&format!("Gun{controls}\n.cpp"), &source)]);
    let run = |arguments: &[&str]| {
        // With colour on, nothing strips escape sequences on our behalf.
        let mut command = game.command(arguments);
        let run =
            Run::from(command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").output().unwrap());
        let all = run.stdout + &run.stderr;
        assert!(!all.contains(['\x07', '\u{9b}', '\u{202e}']) && !all.contains("\x1b]"), "{all:?}");
        assert!(all.contains("]0;title"), "{all:?}");
    };
    for format in ["text", "json", "github", "msvc"] {
        run(&["check", "--format", format]);
    }
    run(&["check", controls]);
    run(&["explain", controls]);
}
