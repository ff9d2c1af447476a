use super::*;
use crate::harness::repository;

/// A rule of each level, all on one call in `Source/A.cpp` and one in `Source/Tests/B.cpp`.
fn three_rules(settings: &str) -> Sandbox {
    let sandbox = with_ban(settings, &[("Source/A.cpp", CALL), ("Source/Tests/B.cpp", CALL)]);
    for (id, level) in [("GAME-02", "info"), ("GAME-03", "off")] {
        let rule = format!("; level: {level}\n{}", BANNED.replace("GAME-01", id));
        sandbox.write(format!("Lint/{level}-rule.scm"), rule);
    }
    sandbox
}

/// The last digit of each rule that fires in a file, with `w` or `i` for its level.
fn shown(sandbox: &Sandbox, path: &str, arguments: &[&str]) -> String {
    let report = sandbox.check_json(&[&[path], arguments].concat());
    let brief = |finding: &serde_json::Value| {
        let [rule, level] = ["rule", "level"].map(|field| finding[field].as_str().unwrap());
        format!("{}{}", &rule[rule.len() - 1..], &level[..1])
    };
    report["findings"].as_array().unwrap().iter().map(brief).collect::<Vec<_>>().join(" ")
}

#[test]
fn selections_and_levels_decide_what_shows() {
    let cases: &[(&str, &[&str], &str)] = &[
        ("", &[], "1w 2i"),
        ("", &["--select", "all"], "1w 2i 3i"),
        ("", &["--select", "game", "--ignore", "BANNED"], "2i 3i"),
        ("", &["--select", "game-03, info-rule"], "2i 3i"),
        ("select = ['GAME-02']", &[], "2i"),
        ("select = ['GAME-02']", &["--select", "GAME-01"], "1w"),
        ("ignore = ['GAME-01']", &["--ignore", "GAME-02"], ""),
        ("ignore = ['GAME-01']", &["--select", "ALL"], "2i 3i"),
        ("ignore = ['GAME']", &["--select", "GAME-01"], "1w"),
        ("levels = { GAME-01 = 'off' }", &["--select", "ALL"], "2i 3i"),
        ("levels = { GAME-01 = 'off' }", &["--select", "banned"], "1w"),
        ("levels = { GAME = 'warning' }", &[], "1w 2w"),
        ("levels = { GAME = 'info', GAME-03 = 'warning' }", &[], "1i 2i 3w"),
        ("levels = { ALL = 'off', game = 'info' }", &[], "1i 2i"),
    ];
    let sandbox = three_rules("");
    for (settings, arguments, expected) in cases {
        configure(&sandbox, settings);
        assert_eq!(
            shown(&sandbox, "Source/A.cpp", arguments),
            *expected,
            "{settings} {arguments:?}"
        );
    }
}

#[test]
fn overrides_apply_to_their_paths_in_order() {
    let sandbox = three_rules(
        "[[overrides]]\npaths = ['source\\TESTS']\nlevels = { ALL = 'off' }\n\
         [[overrides]]\npaths = ['B.*']\nlevels = { GAME-03 = 'warning' }\n",
    );
    assert_eq!(shown(&sandbox, "Source/A.cpp", &[]), "1w 2i");
    assert_eq!(shown(&sandbox, "Source/Tests/B.cpp", &[]), "3w");
}

#[test]
fn an_override_turns_on_what_was_turned_off_no_more_exactly() {
    for (project, tests, expected) in [
        ("ALL = 'off'", "ALL = 'warning'", "1w 2w"),
        ("ALL = 'off'", "GAME = 'info'", "1i 2i"),
        ("GAME = 'off'", "ALL = 'warning'", ""),
        ("GAME-01 = 'off'", "GAME = 'warning'", "2w"),
    ] {
        let later = format!("[[overrides]]\npaths = ['Tests']\nlevels = {{ {tests} }}");
        for earlier in ["", "[[overrides]]\npaths = ['Source']\n"] {
            let sandbox = three_rules(&format!("{earlier}levels = {{ {project} }}\n{later}"));
            assert_eq!(shown(&sandbox, "Source/Tests/B.cpp", &[]), expected, "{project} {tests}");
        }
    }
}

#[test]
fn only_a_warning_fails_the_check() {
    let sandbox = gun();
    sandbox.run(&["check", "--select", "NA-02"]).exits(1);
    sandbox.write("uelint.toml", "[levels]\nempty-validator = \"info\"");
    sandbox.run(&["check", "--select", "NA-02"]).exits(0).prints("NA-02");
}

#[test]
fn every_usual_way_to_exclude_a_folder_works() {
    let sandbox = with_ban("", &[("Source/A.cpp", CALL), ("Source/Old Code/B.cpp", CALL)]);
    for pattern in ["Old Code", "old code/", "./Source/Old*", r"Source\Old Code", "**/Old Code/**"]
    {
        configure(&sandbox, &format!("exclude = ['{pattern}']"));
        assert_eq!(sandbox.findings(&[]), ["GAME-01 Source/A.cpp:1"], "{pattern}");
    }
}

#[test]
fn one_file_serves_the_projects_below_it() {
    let files = ["One/One.uproject", "One/A.cpp", "Two/Two.uproject", "Two/A.cpp"];
    let sandbox = with_ban("exclude = ['/Two']", &files.map(|path| (path, CALL)));
    assert_eq!(sandbox.findings(&["One", "Two"]), ["GAME-01 One/A.cpp:1"]);
}

#[test]
fn a_studios_own_guards_count_as_guards() {
    let source = "void AGun::BeginPlay() { if (UNet::IsServerSide(this)) { Banned(); } }\n\
                  void AGun::Tick(float Delta) { ONLY_SERVER(); Banned(); }\n";
    let sandbox = with_ban("", &[("Source/Gun.h", HEADER), ("Source/Gun.cpp", source)]);
    sandbox.write("Lint/banned.scm", BANNED.replace("(#eq?", "(#runs-on? @finding client) (#eq?"));
    let findings = || sandbox.findings(&["--select", "GAME"]);
    assert_eq!(findings(), ["GAME-01 Source/Gun.cpp:1", "GAME-01 Source/Gun.cpp:2"]);
    configure(&sandbox, "conventions.authority-tests = ['UNet::IsServerSide()']");
    assert_eq!(findings(), ["GAME-01 Source/Gun.cpp:2"]);
    configure(&sandbox, "conventions.authority-guards = ['ONLY_SERVER']");
    assert_eq!(findings(), ["GAME-01 Source/Gun.cpp:1"]);
}

#[test]
fn a_mistake_names_its_line_its_setting_and_the_remedy() {
    let cases = [
        ("\nexlude = []", "uelint.toml:2:1: unknown setting `exlude`; did you mean `exclude`?"),
        ("house_rules = 'x'", "did you mean `house-rules`?"),
        ("zebra = 1", "unknown setting `zebra`; expected one of `select`, "),
        ("[conventions]\nauthority-test = []", "2:1: in `conventions`: unknown setting"),
        ("select = 'NA'", "1:10: in `select`: invalid type: string \"NA\", expected a list"),
        ("ignore = [\n'NA',\n3]", "3:1: in `ignore`: invalid type: integer"),
        ("ignore = ['NA2']", "in `ignore`: unknown rule `NA2`; did you mean `NA-02`?"),
        ("[levels]\nempty-validater = 'off'", "did you mean `empty-validator`?"),
        ("[levels]\nNA = 'warn'", "in `levels.NA`: unknown level `warn`; did you mean `warning`?"),
        ("[levels]\nNA = 'off'\nselect = []", "in `levels.select`"),
        ("[[overrides]]\nlevels = {}", "in `overrides`: missing field `paths`"),
        ("exclude = ['[a']", "1:12: in `exclude`: "),
        (r#"exclude = ["Source\Old"]"#, "write the path with `/`"),
        (r#"exclude = ["Source\tests"]"#, "write the path with `/`"),
        ("house-rules = 'Lint'", "in `house-rules`: there is no folder `Lint`"),
        ("conventions.authority-tests = ['a == b']", "is not the name of a function or macro"),
        ("ignore = []\nignore = []", "`ignore` is set twice"),
        ("select = [", "uelint.toml:1:"),
    ];
    let sandbox = Sandbox::project(&[]);
    for (settings, message) in cases {
        sandbox.write("uelint.toml", settings);
        sandbox.run(&["check"]).exits(2).says(message);
    }
    sandbox.write("uelint.toml", "");
    sandbox.run(&["check", "--ignore", "na-2"]).exits(2).says("did you mean `NA-02`?");
}

#[test]
fn the_examples_in_the_manual_are_valid() {
    let page = std::fs::read_to_string(repository().join("docs/configuration.md")).unwrap();
    let examples = examples(&page, "toml");
    assert_eq!(examples.len(), 2);
    for example in examples {
        Sandbox::project(&[("uelint.toml", example)]).run(&["check"]).exits(0);
    }
}
