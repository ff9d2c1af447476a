use std::fs;

use super::{HEADER, SOURCE, gun};
use crate::harness::Sandbox;

const SUPER_CALL: &str = "Super::GetLifetimeReplicatedProps(OutLifetimeProps);";

/// Registering these properties takes edits in both files, and each fix wants the same spot.
const CHEST: [(&str, &str); 2] = [
    (
        "Chest.h",
        "\
UCLASS()
class AChest : public AActor
{
	GENERATED_BODY()

public:
	AChest();

	UPROPERTY(Replicated)
	int32 Gold;

	UPROPERTY(Replicated)
	bool bOpen;
};
",
    ),
    ("Chest.cpp", "#include \"Chest.h\"\n\nAChest::AChest()\n{\n\tbReplicates = true;\n}\n"),
];

fn make_read_only(game: &Sandbox, path: &str) {
    let mut permissions = fs::metadata(game.path(path)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(game.path(path), permissions).unwrap();
}

#[test]
fn fix_applies_safe_fixes_and_reports_what_is_left() {
    let game = gun();
    let run = game.run(&["check", "--fix", "--select", "NA-02,RP-02"]);
    // The validator is two lines further down by now.
    run.exits(1)
        .says("fixed 1 finding in 1 file")
        .prints("Source/Gun.cpp:11:12")
        .prints("1 warning,");
    let fixed = game.read("Source/Gun.cpp");
    assert!(fixed.contains(SUPER_CALL) && fixed.contains("return true;"), "{fixed}");
}

#[test]
fn fixes_that_change_behaviour_need_their_flag() {
    let game = gun();
    game.run(&["check", "--select", "NA-02", "--diff"]).says("`--unsafe-fixes` would fix 1 more");
    game.run(&["check", "--select", "NA-02", "--fix", "--unsafe-fixes"]).exits(0);
    assert!(game.read("Source/Gun.cpp").contains("IsFinite(Pitch)"));
}

#[test]
fn a_fix_may_leave_a_milder_finding() {
    let game = Sandbox::sample_game();
    let run = game.run(&["check", "--select", "NA-10", "--fix", "--unsafe-fixes"]);
    run.exits(0).says("fixed 1 finding in 1 file").prints("0 warnings, 1 info");
}

#[test]
fn diff_prints_a_patch_and_writes_nothing() {
    let game = gun();
    make_read_only(&game, "Source/Gun.cpp");
    let run = game.run(&["check", "--diff", "--select", "RP-02"]).exits(1);
    assert!(run.stdout.starts_with("--- a/Source/Gun.cpp\n+++ b/Source/Gun.cpp\n@@ "), "{run:#?}");
    run.prints(&format!("\n+\t{SUPER_CALL}\n")).says("would fix 1 finding in 1 file");
    assert_eq!(game.read("Source/Gun.cpp"), SOURCE);
}

#[test]
fn fixes_that_want_the_same_spot_settle_in_one_run() {
    let game = Sandbox::project(&CHEST);
    game.run(&["check", "--fix", "--select", "RP-01"]).exits(0).says("fixed 2 findings in 2 files");
    let both = game.read("Chest.h") + &game.read("Chest.cpp");
    let once =
        ["UnrealNetwork.h", "const override;", "void AChest::", "AChest, Gold", "AChest, bOpen"];
    for text in once {
        assert_eq!(both.matches(text).count(), 1, "{text} in {both}");
    }
}

#[test]
fn fixing_the_sample_game_adds_no_syntax_error_and_a_second_run_changes_nothing() {
    let game = Sandbox::sample_game();
    let before = game.findings(&[]).len();
    let run = game.run(&["check", "--fix", "--unsafe-fixes", "--format", "json"]);
    assert!(!run.stderr.contains("did not fix"), "{}", run.stderr);
    let after = run.json();
    assert!(after["findings"].as_array().unwrap().len() < before);
    assert_eq!(after["summary"]["files_with_syntax_errors"], 0);
    assert_eq!(game.check_json(&[])["findings"], after["findings"]);
    game.run(&["check", "--fix", "--unsafe-fixes"]).says("fixed 0 findings in 0 files");
}

#[test]
fn the_byte_order_mark_and_line_ends_are_kept() {
    let as_saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let (plain, marked) = (gun(), gun());
    marked.write("Source/Gun.cpp", as_saved(SOURCE));
    for game in [&plain, &marked] {
        game.run(&["check", "--fix", "--select", "RP-02"]).exits(0);
    }
    assert_eq!(marked.read("Source/Gun.cpp"), as_saved(&plain.read("Source/Gun.cpp")));
}

#[test]
fn a_file_that_is_not_utf8_is_left_untouched() {
    let legacy = [b"// Caf\xe9\n", SOURCE.as_bytes()].concat();
    let utf16 = format!("\u{feff}{SOURCE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let game = gun();
    for bytes in [legacy, utf16] {
        game.write("Source/Gun.cpp", &bytes);
        let run = game.run(&["check", "--fix", "--select", "RP-02"]);
        run.exits(1).says("did not fix Source/Gun.cpp: it is not UTF-8");
        assert_eq!(fs::read(game.path("Source/Gun.cpp")).unwrap(), bytes);
    }
}

#[test]
fn a_read_only_file_holds_back_the_whole_of_its_fixes_and_no_others() {
    for (locked, _) in CHEST {
        let game = Sandbox::project(&[CHEST[0], CHEST[1], ("Gun.h", HEADER), ("Gun.cpp", SOURCE)]);
        make_read_only(&game, locked);
        let run = game.run(&["check", "--fix", "--select", "RP-01,RP-02"]).exits(1);
        run.says(&format!("did not fix {locked}: it is read-only"))
            .says("fixed 1 finding in 1 file");
        for (path, text) in CHEST {
            assert_eq!(game.read(path), text);
        }
        assert!(game.read("Gun.cpp").contains(SUPER_CALL));
    }
}

#[test]
#[cfg(unix)]
fn permissions_and_symbolic_links_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let shared = "../Linked.cpp";
    let game = Sandbox::project(&[("Gun.h", HEADER), (shared, SOURCE)]);
    fs::set_permissions(game.path(shared), fs::Permissions::from_mode(0o664)).unwrap();
    symlink(shared, game.path("Gun.cpp")).unwrap();
    game.run(&["check", "--fix", "--select", "RP-02"]).exits(0);
    assert!(game.path("Gun.cpp").is_symlink());
    assert!(game.read(shared).contains(SUPER_CALL));
    assert_eq!(fs::metadata(game.path(shared)).unwrap().permissions().mode() & 0o777, 0o664);
}

#[test]
#[cfg(unix)]
fn a_plugin_that_several_games_link_is_fixed_once() {
    let games = Sandbox::new(&[
        ("Arena/Arena.uproject", "{}"),
        ("Race/Race.uproject", "{}"),
        ("Weapons/Weapons.uplugin", "{}"),
        ("Weapons/Gun.h", HEADER),
        ("Weapons/Gun.cpp", SOURCE),
    ]);
    for link in ["Arena/Weapons", "Race/Weapons"] {
        std::os::unix::fs::symlink("../Weapons", games.path(link)).unwrap();
    }
    let patch = games.run(&["check", "--diff", "--select", "RP-02"]).stdout;
    let patched = Vec::from_iter(patch.lines().filter(|line| line.starts_with("+++")));
    assert_eq!(patched, ["+++ b/Weapons/Gun.cpp"]);

    let run = games.run(&["check", "--fix", "--select", "RP-02"]).exits(0);
    assert_eq!(run.stderr, "note: fixed 1 finding in 1 file\n");
    assert_eq!(games.read("Weapons/Gun.cpp").matches(SUPER_CALL).count(), 1);
}

#[test]
fn marks_add_their_module_to_the_build_file_once() {
    let build = "\u{feff}class Game : ModuleRules {\r\n\tGame(ReadOnlyTargetRules T) : base(T) {\r\n\
                 \t\tPublicDependencyModuleNames.Add(\"Engine\");\r\n\t}\r\n}\r\n";
    let source = "\
void AChest::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	FDoRepLifetimeParams Params;
	Params.bIsPushBased = true;
	DOREPLIFETIME_WITH_PARAMS_FAST(AChest, Gold, Params);
}
void AChest::Fill() { Gold = 9; }
void AChest::Rob() { Gold = 0; }
";
    let game = Sandbox::project(&[CHEST[0], ("Chest.cpp", source), ("Game.Build.cs", build)]);
    game.run(&["check", "--fix", "--select", "RP-08"]).exits(1).says("fixed 0 findings");
    let run = game.run(&["check", "--fix", "--unsafe-fixes", "--select", "RP-08"]);
    run.exits(0).says("fixed 2 findings in 2 files");
    let added = "\");\r\n\t\tPrivateDependencyModuleNames.Add(\"NetCore\");";
    assert_eq!(game.read("Game.Build.cs"), build.replace("\");", added));
}

#[test]
fn no_override_is_added_to_a_half_typed_class() {
    for typed in ["virtual void GetLifetimeReplicatedProps(", "UPROPERTY(Replicated) int32 Fu"] {
        let header = format!(
            "UCLASS() class ALamp : public APawn {{\nGENERATED_BODY()\n{typed}\nUPROPERTY(Replicated) int32 Oil;\nvoid Light();\n}};"
        );
        let sandbox =
            Sandbox::project(&[("Lamp.h", &header), ("Lamp.cpp", "void ALamp::Light() {}")]);
        sandbox.run(&["check", "--fix", "--exit-zero"]).exits(0);
        assert_eq!(sandbox.read("Lamp.h"), header);
    }
}
