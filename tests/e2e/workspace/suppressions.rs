use super::*;

/// Checks a source in which each line that should be reported ends in `@RULE`.
#[track_caller]
fn check(marked: &str) {
    let lines = marked.lines().map(|line| line.split_once(" @").unwrap_or((line, "")));
    let source: String = lines.clone().map(|(code, _)| format!("{code}\n")).collect();
    let marks = lines.zip(1..).filter(|((_, rule), _)| !rule.is_empty());
    let expected: Vec<_> = marks.map(|((_, rule), line)| format!("{rule} A.cpp:{line}")).collect();
    assert_eq!(with_ban("", &[("A.cpp", &source)]).findings(&[]), expected);
}

#[test]
fn a_comment_on_its_own_line_covers_the_next_statement() {
    check(
        "void Run() {
            // uelint: allow(GAME-01) the reason
            // goes on

            if (Ready) {
                Banned();
            }
            Banned(); @GAME-01
        }",
    );
}

#[test]
fn a_comment_above_a_function_covers_all_of_it() {
    check(
        "/** uelint: allow(banned) */
        void Run()
        {
            Banned();
        }
        void Walk() { Banned(); } @GAME-01",
    );
}

#[test]
fn a_comment_beside_code_covers_only_its_line() {
    check(
        "void Run() {
            Banned(); // uelint: allow(game)
            Banned(); @GAME-01
            /* uelint: allow(ALL) */ Banned();
            Banned(); @GAME-01
        }",
    );
}

#[test]
fn a_comment_after_a_wrapped_statement_covers_all_of_it() {
    check(
        "void Run() {
            Banned(); @GAME-01
            Banned(1,
                2); // uelint: allow(GAME-01)
            if (Ready) {
                Banned(); @GAME-01
            } // uelint: allow(GAME-01) @UL-02
            Later([] {
                Banned(); @GAME-01
            }); // uelint: allow(GAME-01) @UL-02
        }",
    );
}

#[test]
fn a_comment_reaches_past_else_and_the_start_of_a_region() {
    check(
        "void Run() {
            if (Ready) {}
            // uelint: allow(GAME-01)
            else
            {
                Banned();
            }
            Banned(); @GAME-01
        }
        // uelint: allow(GAME-01)
        #pragma region Moves
        void Walk() { Banned(); }
        void Swim() { Banned(); } @GAME-01",
    );
}

#[test]
fn a_comment_in_code_that_was_commented_out_covers_nothing() {
    check(
        "// void Walk() {
        //     Banned(); // uelint: allow(GAME-01)
        // }
        void Run() { Banned(); } @GAME-01
        void Swim() { Banned(); } // Old(); // uelint: allow(GAME-01)",
    );
}

#[test]
fn a_comment_inside_a_statement_does_not_reach_the_next() {
    check(
        "void Run() {
            Use(1,
                // uelint: allow(GAME-01)
                Banned());
            Banned(); @GAME-01
        }",
    );
}

#[test]
fn a_comment_at_the_end_of_a_block_does_not_leave_it() {
    check(
        "void Run() {
            // uelint: allow(GAME-01) @UL-02
        }
        void Walk() { Banned(); } @GAME-01",
    );
}

#[test]
fn allow_file_covers_the_file_from_anywhere() {
    check("void Run() { Banned(); }\n// uelint: allow-file(GAME-01)");
}

#[test]
fn a_string_is_not_a_comment() {
    check("void Run() { Banned(\"// uelint: allow-file(GAME-01)\"); } @GAME-01");
}

#[test]
fn each_rule_in_a_comment_is_judged_alone() {
    check("// uelint: allow(NA-02, GAME-01) @UL-02\nvoid Run() { Banned(); }");
    check("// uelint: allow(NA-02, GAME-01, UL-02)\nvoid Run() { Banned(); }");
    check("// uelint: allow(ALL-01, GAME-01) @UL-01\nvoid Run() { Banned(); }");
    check("// uelint: allow GAME-01 @UL-01\nvoid Run() { Banned(); } @GAME-01");
}

#[test]
fn a_comment_is_not_called_unused_when_its_rule_could_not_judge() {
    let unused = "// uelint: allow(GAME-01)\nvoid Run() {}\n";
    let sandbox = with_ban("", &[("A.cpp", unused)]);
    assert_eq!(sandbox.findings(&[]), ["UL-02 A.cpp:1"]);
    assert_eq!(sandbox.findings(&["--ignore", "GAME"]), NONE);
    sandbox.write("A.cpp", unused.replace("{}", "{ int = ; }"));
    assert_eq!(sandbox.findings(&[]), NONE);
    sandbox.write("A.cpp", unused.replace("GAME-01", "GC-02"));
    assert_eq!(sandbox.findings(&[]), NONE, "there are no assets");
}

#[test]
fn a_misspelt_rule_gets_a_suggestion() {
    let sandbox = gun();
    sandbox.write("Source/Gun.cpp", format!("// uelint: allow(empty-validater)\n{SOURCE}"));
    sandbox.run(&["check"]).exits(1).prints("did you mean `empty-validator`?");
    sandbox.write("Source/Gun.cpp", format!("// uelint: allow(Empty-Validator)\n{SOURCE}"));
    assert_eq!(sandbox.findings(&["--select", "NA-02,UL"]), NONE);
}

#[test]
fn unused_comments_can_be_removed_in_bulk() {
    let before =
        "void Run() {\r\n\t// uelint: allow(GAME-01) old\r\n\tGo(); // uelint: allow(GAME-01)\r\n}";
    let sandbox = with_ban("", &[("A.cpp", before)]);
    sandbox.run(&["check", "--fix", "--unsafe-fixes"]).exits(0);
    assert_eq!(sandbox.read("A.cpp"), "void Run() {\r\n\tGo();\r\n}");
}

#[test]
fn comments_work_in_ini_files() {
    let path = "Config/DefaultEditorPerProjectUserSettings.ini";
    let section = "[/Script/UnrealEd.LevelEditorPlaySettings]\n";
    let settings = "PlayNetMode=PIE_ListenServer\nRunUnderOneProcess=True\n";
    let sandbox = gun();
    sandbox.write(path, format!("{section}{settings}"));
    let findings = || sandbox.findings(&["--select", "NA-20,UL"]);
    assert_eq!(findings(), [format!("NA-20 {path}:2")]);
    sandbox.write(path, format!("{section}; uelint: allow(NA-20) a co-op game\n{settings}"));
    assert_eq!(findings(), NONE);
    sandbox.write(path, format!("; uelint: allow-file(NA-20)\n{section}{settings}"));
    assert_eq!(findings(), NONE);
}

#[test]
fn a_comment_is_still_needed_while_a_broken_helper_withholds_its_finding() {
    let sandbox = oven("// uelint: allow(NA-04) each machine heats up");
    assert_eq!(sandbox.findings(&[]), NONE);
    sandbox.write("Source/Glow.cpp", BROKEN_GLOW);
    assert_eq!(sandbox.findings(&[]), NONE);
}

#[test]
fn a_comment_is_still_needed_while_its_header_is_broken() {
    let sandbox = oven("// uelint: allow(NA-04) each machine heats up");
    break_oven_header(&sandbox);
    assert_eq!(sandbox.findings(&[]), NONE);
}

#[test]
fn removing_a_comment_takes_nothing_else_with_it() {
    for (before, after) in [
        ("int A; // NOLINT // uelint: allow(GAME-01)\n", "int A; // NOLINT\n"),
        ("int A; // uelint: allow(GAME-01) why // NOLINT\n", "int A; // NOLINT\n"),
        ("int A; // uelint: allow(GAME-01)\t// NOLINT\n", "int A; // NOLINT\n"),
        ("int A; // NOLINT(x); uelint: allow(GAME-01)\n", "int A; // NOLINT(x)\n"),
        ("int A; // Old(); //uelint:allow(GAME-01)\n", "int A; // Old();\n"),
        (
            "int A; // in C:\\ // uelint: allow(GAME-01)\n",
            "int A; // in C:\\ // uelint: allow(GAME-01)\n",
        ),
        ("/// uelint: allow(GAME-01)\nint A;\n", "int A;\n"),
        ("#define ONE 1 \\\n\t// uelint: allow(GAME-01)\nint A;\n", "#define ONE 1 \\\n\nint A;\n"),
    ] {
        let sandbox = with_ban("", &[("A.cpp", before)]);
        sandbox.run(&["check", "--fix", "--unsafe-fixes"]).exits(0);
        assert_eq!(sandbox.read("A.cpp"), after);
    }
}

#[test]
fn removing_a_comment_from_an_ini_file_leaves_a_comment_or_nothing() {
    for (before, after) in [
        (";Size=1 ; uelint: allow(NA-20)\n", ";Size=1\n"),
        ("; see a://b ; uelint: allow(NA-20)\n", "; see a://b\n"),
        ("; uelint: allow(NA-20) // why\n", ""),
    ] {
        let sandbox = Sandbox::project(&[("Config/DefaultGame.ini", before)]);
        sandbox.run(&["check", "--fix", "--unsafe-fixes"]).exits(0);
        assert_eq!(sandbox.read("Config/DefaultGame.ini"), after);
    }
}
