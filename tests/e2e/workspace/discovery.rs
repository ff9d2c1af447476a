use super::*;

const GUN: [&str; 2] = ["--select", "NA-02"];

#[test]
fn a_file_is_checked_with_its_whole_project() {
    let files = [("Plugins/Arms/Arms.uplugin", "{}"), ("Plugins/Arms/Source/Weapon.h", HEADER)];
    let sandbox = Sandbox::project(&files);
    sandbox.write("Source/Gun.cpp", SOURCE);
    let report = sandbox.check_json(&["Source/Gun.cpp", "--select", "NA-02"]);
    assert_eq!(report["findings"][0]["level"], "warning");
    assert_eq!(report["summary"]["files"], 1);
    assert_eq!(sandbox.findings(&["Plugins", "--select", "NA-02"]), NONE);
}

#[test]
fn projects_in_one_tree_do_not_see_each_other() {
    let sandbox = Sandbox::new(&[
        ("One/One.uproject", "{}"),
        ("One/Source/Gun.h", HEADER),
        ("One/Source/Gun.cpp", SOURCE),
        ("One/Samples/Inner/Inner.UPROJECT", "{}"),
        ("One/Samples/Inner/Source/Gun.cpp", "void ABase::Run() { Banned(); }"),
        ("One/Source/Base.h", "class ABase : public AActor { void Run(); };"),
        ("One/Source/Base.cpp", "void ABase::Run() { Banned(); }"),
        ("Two/Two.uplugin", "{}"),
        ("Two/Source/Gun.cpp", "void ABase::Run() { Banned(); }"),
        ("Lint/banned.scm", &BANNED.replace("(#eq?", "(#in-class? @finding AActor) (#eq?")),
    ]);
    configure(&sandbox, "select = ['NA-02', 'GAME']");
    let expected = ["GAME-01 One/Source/Base.cpp:1", "NA-02 One/Source/Gun.cpp:1"];
    assert_eq!(sandbox.findings(&[]), expected);
    assert_eq!(sandbox.check_json(&[])["summary"]["files"], 6);
    assert_eq!(sandbox.check_json(&["One", "One/Source", "One"])["summary"]["files"], 5);
}

#[test]
fn no_descriptor_is_needed() {
    let sandbox = Sandbox::new(&[("Gun.h", HEADER), ("Gun.cpp", SOURCE)]);
    assert_eq!(sandbox.findings(&GUN), ["NA-02 Gun.cpp:1"]);
    assert_eq!(sandbox.findings(&["Gun.cpp", "--select", "NA-02"]), ["NA-02 Gun.cpp:1"]);
    assert_eq!(sandbox.findings(&["Gun.cpp", ".", "--select", "NA-02"]), ["NA-02 Gun.cpp:1"]);
}

#[test]
fn a_lone_file_is_checked_with_its_module() {
    let files = [("Arms.Build.cs", ""), ("Public/Gun.h", HEADER), ("Private/Gun.cpp", SOURCE)];
    let report = Sandbox::new(&files).check_json(&["Private/Gun.cpp", "--select", "NA-02"]);
    assert_eq!(report["findings"][0]["level"], "warning");
}

#[test]
fn vendored_and_generated_code_is_left_out_until_a_setting_lifts_that() {
    let paths = [
        ".vs/A.cpp",
        "Binaries/A.cpp",
        "Plugins/P/INTERMEDIATE/A.cpp",
        "Source/A.gen.cpp",
        "Source/A.generated.h",
        "Source/Saved/A.cpp",
        "Source/thirdparty/A.cpp",
    ];
    let sandbox = with_ban("", &paths.map(|path| (path, CALL)));
    sandbox.write("Saved/StagedBuilds/A.cpp", CALL);
    sandbox.write(".gitignore", "*.cpp");
    let found = paths.map(|path| format!("GAME-01 {path}:1"));
    assert_eq!(sandbox.findings(&[]), found[5..6]);
    configure(&sandbox, "exclude = ['!ThirdParty']");
    assert_eq!(sandbox.findings(&[]), found[5..]);
    configure(&sandbox, "default-excludes = false");
    assert_eq!(sandbox.findings(&[]), found);
}

#[test]
fn a_project_inside_a_folder_called_thirdparty_is_still_checked() {
    let files = [("ThirdParty/G/G.uproject", "{}"), ("ThirdParty/G/A.cpp", CALL)];
    assert_eq!(with_ban("", &files).findings(&["ThirdParty/G"]), ["GAME-01 ThirdParty/G/A.cpp:1"]);
}

#[test]
fn naming_a_file_that_is_not_checked_says_so() {
    let sandbox = with_ban("", &[("Source/ThirdParty/A.cpp", CALL), ("Notes.txt", CALL)]);
    sandbox
        .run(&["check", "Source/ThirdParty/A.cpp", "Notes.txt"])
        .exits(0)
        .says("Source/ThirdParty/A.cpp was not checked: it is excluded")
        .says("Notes.txt was not checked");
    sandbox.run(&["check", "Sorce"]).exits(2).says("Sorce");
}

#[test]
fn play_settings_are_read_from_saved_config() {
    let path = "Saved/Config/WindowsEditor/EditorPerProjectUserSettings.ini";
    let comment = "; uelint: allow(XX-1)\n";
    let files = [(path, comment), ("Saved/Cooked/Config/DefaultGame.ini", comment)];
    assert_eq!(Sandbox::project(&files).findings(&[]), [format!("UL-01 {path}:1")]);
}

#[test]
fn a_path_that_a_windows_user_may_give_is_explained() {
    let sandbox = gun();
    sandbox.run(&["check", "Source\""]).exits(2).says("drop that backslash");
    sandbox.run(&["check", "Source/*.cpp"]).exits(2).says("Wildcards are not expanded");
    sandbox.run(&["check", "Game.uproject"]).exits(0).says("name its folder");
}

#[cfg(windows)]
#[test]
fn a_pattern_may_start_with_its_drive() {
    let sandbox = with_ban("", &[("Source/A.cpp", CALL), ("Source/Old/B.cpp", CALL)]);
    configure(&sandbox, &format!("exclude = ['{}']", sandbox.path("Source").join("Old").display()));
    assert_eq!(sandbox.findings(&[]), ["GAME-01 Source/A.cpp:1"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_a_bad_one_costs_only_itself() {
    let sandbox = with_ban("", &[("Source/A.cpp", CALL), ("../common/B.cpp", CALL)]);
    let links = [
        ("../common", "Linked"),
        ("../common", "LinkedAgain"),
        ("Source", "SourceAgain"),
        ("..", "Source/Up"),
        ("Self.cpp", "Source/Self.cpp"),
        ("Nowhere.cpp", "Source/Broken.cpp"),
    ];
    for (target, link) in links {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    assert_eq!(sandbox.findings(&[]), ["GAME-01 Linked/B.cpp:1", "GAME-01 Source/A.cpp:1"]);
    let skipped = skipped(&sandbox.check_json(&[]));
    let paths: Vec<_> = skipped.iter().map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!(paths, ["Source/Broken.cpp", "Source/Self.cpp", "Source/Up"]);
    assert!(skipped[2].contains("loops back"), "{skipped:?}");
}

#[cfg(unix)]
#[test]
fn a_path_through_a_link_inside_the_project_is_checked() {
    let sandbox = gun();
    std::os::unix::fs::symlink("Source", sandbox.path("Code")).unwrap();
    for path in ["Code", "Code/Gun.cpp"] {
        assert_eq!(sandbox.findings(&["--select", "NA-02", path]), ["NA-02 Source/Gun.cpp:1"]);
    }
}

#[test]
fn a_copy_of_a_source_file_is_named_until_it_is_excluded() {
    let sandbox = gun();
    sandbox.write("Backup/Gun.cpp", SOURCE);
    sandbox.run(&["check", "Source"]).says("Backup").says("define the same functions");
    sandbox.write("uelint.toml", "exclude = ['Backup']");
    assert!(!sandbox.check_json(&[])["summary"]["notes"].to_string().contains("same functions"));
}
