//! The join between C++ and binary assets, with assets from our own writer.

use std::fs;

use uelint_formats::asset::Writer;

use crate::harness::Sandbox;
use crate::lsp::editor::Editor;

const HEADER: &str = "Source/Game/Door.h";
const SOURCE: &str = "Source/Game/Door.cpp";
const TAGS: &str = "Config/DefaultGameplayTags.ini";
const SLAM_NOTIFY: &str = "Content/Cues/GC_Slam.uasset";
const BURN_NOTIFY: &str = "Content/Cues/GC_Burn.uasset";
const BURN_EFFECT: &str = "Content/Effects/GE_Burn.uasset";
const LEVER: &str = "Content/B_Lever.uasset";
const SLAM: &str = "GameplayCue.Door.Slam";
const BURN: &str = "GameplayCue.Burn";
const ASSET_RULES: &[&str] = &["--select", "GC-02,GC-03,GC-18"];

const HEADER_TEXT: &str = "UCLASS()
class ADoor : public AActor
{
	GENERATED_BODY()

	UFUNCTION(BlueprintCallable)
	void Shut();
};
";

const SOURCE_TEXT: &str = r#"void ADoor::Shut()
{
	AbilitySystem->ExecuteGameplayCue(FGameplayTag::RequestGameplayTag("GameplayCue.Door.Slam"));
}
"#;

const TAGS_TEXT: &str = r#"[/Script/GameplayTags.GameplayTagsSettings]
+GameplayTagList=(Tag="GameplayCue.Burn",DevComment="")
+GameplayTagList=(Tag="GameplayCue.Door.Slam",DevComment="")
"#;

fn notify(tag: &str) -> Vec<u8> {
    Writer::new().cue(tag).bytes()
}

fn naming(names: &[&str]) -> Vec<u8> {
    Writer::new().names(names).bytes()
}

fn effect(tag: &str) -> Vec<u8> {
    naming(&["GameplayCues", "GameplayCueTags", tag])
}

/// C++ fires one cue and an effect another. Each has a notify, and a Blueprint calls `Shut`.
fn game() -> Sandbox {
    let game = Sandbox::project(&[(HEADER, HEADER_TEXT), (SOURCE, SOURCE_TEXT), (TAGS, TAGS_TEXT)]);
    game.write(SLAM_NOTIFY, notify(SLAM));
    game.write(BURN_NOTIFY, notify(BURN));
    game.write(BURN_EFFECT, effect(BURN));
    game.write(LEVER, naming(&["Shut"]));
    game
}

fn without(assets: &[&str]) -> Sandbox {
    let game = game();
    assets.iter().for_each(|asset| fs::remove_file(game.path(asset)).unwrap());
    game
}

#[test]
fn a_joined_project_is_clean() {
    let report = game().check_json(ASSET_RULES);
    assert_eq!(report["findings"].as_array().unwrap().len(), 0, "{report}");
    assert_eq!(report["summary"]["assets"], 4, "{report}");
}

#[test]
fn each_missing_asset_is_noticed() {
    for (asset, expected) in [
        (SLAM_NOTIFY, format!("GC-02 {SOURCE}:3")),
        (BURN_NOTIFY, format!("GC-02 {TAGS}:2")),
        (BURN_EFFECT, format!("GC-03 {TAGS}:2")),
        (LEVER, format!("GC-18 {HEADER}:7")),
    ] {
        assert_eq!(without(&[asset]).findings(ASSET_RULES), [expected]);
    }
}

#[test]
fn a_finding_can_sit_on_an_asset_in_every_format() {
    let game = without(&[BURN_NOTIFY, TAGS]);
    assert_eq!(game.findings(ASSET_RULES), [format!("GC-02 {BURN_EFFECT}:1")]);
    for format in ["text", "github", "sarif"] {
        game.run(&["check", "--format", format]).exits(1).prints(BURN_EFFECT).prints(BURN);
    }
}

#[test]
fn one_unreadable_asset_withholds_every_claim_of_absence() {
    let game = without(&[SLAM_NOTIFY, BURN_EFFECT, LEVER]);
    assert_eq!(game.findings(ASSET_RULES).len(), 3);

    let whole = notify(SLAM);
    for (bytes, reason) in [
        (whole[..whole.len() - 1].to_vec(), "truncated"),
        (Vec::new(), "truncated"),
        (Writer::new().cooked().bytes(), "cooked"),
        (Writer::new().version(-9, 522, 9000).bytes(), "saved by a newer engine"),
        (b"version https://git-lfs.github.com/spec/v1\r\n".to_vec(), "a Git LFS pointer"),
        (b"<<<<<<< ours".to_vec(), "not an Unreal package"),
    ] {
        game.write("Content/Arena.umap", bytes);
        assert_eq!(game.findings(ASSET_RULES), [""; 0], "{reason}");
        let run = game.run(&["check"]).exits(0).says(&format!("Content/Arena.umap: {reason}"));
        assert_eq!(run.stderr.matches("were not checked").count(), 1, "{}", run.stderr);
    }
}

#[test]
fn the_folder_around_a_project_lacks_no_assets() {
    let game = Sandbox::new(&[("Game/Game.uproject", "{}"), ("Game/Source/Fire.cpp", "")]);
    game.write("Game/Content/GC_Burn.uasset", notify(BURN));
    assert!(!game.run(&["check"]).stderr.contains("no assets"));
}

#[test]
fn so_does_a_missing_content_folder_even_when_a_plugin_has_one() {
    let game = game();
    fs::remove_dir_all(game.path("Content")).unwrap();
    assert_eq!(game.findings(ASSET_RULES), [""; 0]);
    game.run(&["check"]).exits(0).says("no assets were found");

    game.write("Plugins/Fire/Fire.uplugin", "{}");
    game.write("Plugins/Fire/Content/GC_Burn.uasset", notify(BURN));
    assert_eq!(game.findings(ASSET_RULES), [""; 0]);
    game.run(&["check"]).exits(0).says("only part of the project's content");
}

#[test]
fn so_does_content_that_lacks_all_that_the_game_starts_with() {
    let game = without(&[SLAM_NOTIFY]);
    let whole = game.findings(ASSET_RULES);
    assert_ne!(whole, [""; 0]);
    let settings = "[/Script/EngineSettings.GameMapsSettings]
GameDefaultMap=/Game/Maps/Hall.Hall
EditorStartupMap=/Game/Maps/Hall.Hall
GameInstanceClass=/Script/Engine.GameInstance
";
    game.write("Config/DefaultEngine.ini", settings);
    assert_eq!(game.findings(ASSET_RULES), whole);

    let mode = "GlobalDefaultGameMode=\"/Game/B_Mode.B_Mode_C\"";
    game.write("Config/DefaultEngine.ini", format!("{settings}{mode}"));
    assert_eq!(game.findings(ASSET_RULES), [""; 0]);
    game.run(&["check"]).exits(0).says("only part of the project's content");

    game.write("Content/maps/HALL.umap", Writer::new().bytes());
    assert_eq!(game.findings(ASSET_RULES), whole);
}

#[test]
fn a_missing_submodule_withholds_claims_only_if_it_could_hold_assets() {
    let game = without(&[SLAM_NOTIFY]);
    let whole = game.findings(ASSET_RULES);
    for (folder, expected) in
        [("Docs/Wiki", whole), ("Mods/Locks", Vec::new()), ("Plugins/Doors", Vec::new())]
    {
        fs::create_dir_all(game.path(folder)).unwrap();
        game.write(".gitmodules", format!("[submodule \"A\"]\n\tpath = {folder}\n"));
        assert_eq!(game.findings(ASSET_RULES), expected);
    }

    let mut editor = Editor::ready(&game);
    game.write("Plugins/Doors/Hinge.h", "");
    editor.sees(SOURCE, "GC-02", 1);
    fs::remove_file(game.path("Plugins/Doors/Hinge.h")).unwrap();
    editor.sees(SOURCE, "GC-02", 0);
    fs::remove_dir(game.path("Plugins/Doors")).unwrap();
    editor.sees(SOURCE, "GC-02", 1);
}

#[cfg(target_os = "linux")]
#[test]
fn the_server_watches_linked_content_even_if_it_comes_late() {
    use crate::lsp::disk::{editor_watches, report_changes};

    let game = without(&[SLAM_NOTIFY]);
    std::os::unix::fs::symlink("../../Art", game.path("Content/Art")).unwrap();
    let mut editor = Editor::ready_with(&game, editor_watches);
    fs::create_dir(game.path("../Art")).unwrap();
    report_changes(&mut editor, &[SOURCE]);
    editor.sees(SOURCE, "GC-02", 1);
    game.write("../Art/GC_Slam.uasset", Writer::new().cue(SLAM).bytes());
    editor.sees(SOURCE, "GC-02", 0);

    let mut editor = Editor::ready_with(&game, editor_watches);
    fs::remove_file(game.path("../Art/GC_Slam.uasset")).unwrap();
    editor.sees(SOURCE, "GC-02", 1);
    fs::remove_dir(game.path("../Art")).unwrap();
    editor.sees(SOURCE, "GC-02", 0);
}

#[test]
fn the_label_of_an_animation_notify_is_not_a_cue() {
    let game = game();
    let labels = ["GameplayCue.Step (Burst)", "GameplayCue.Hum (Looping)"];
    game.write("Content/Hero_Skeleton.uasset", Writer::new().names(&labels).bytes());
    assert_eq!(game.findings(ASSET_RULES), [""; 0]);
}

#[test]
fn saved_assets_update_the_servers_findings() {
    let game = without(&[SLAM_NOTIFY]);
    let mut editor = Editor::ready(&game);
    editor.open(SOURCE);
    editor.sees(SOURCE, "GC-02", 1);
    game.write(SLAM_NOTIFY, notify(SLAM));
    editor.sees(SOURCE, "GC-02", 0);

    game.write(BURN_EFFECT, naming(&["Duration"]));
    editor.sees(TAGS, "GC-03", 1);
    game.write(LEVER, b"cut off while saving");
    editor.sees(TAGS, "GC-03", 0);
    fs::remove_file(game.path(LEVER)).unwrap();
    editor.sees(TAGS, "GC-03", 1);
}

#[test]
fn the_server_clears_a_finding_on_an_asset_that_is_deleted() {
    let game = without(&[BURN_NOTIFY, TAGS]);
    let mut editor = Editor::ready(&game);
    editor.sees(BURN_EFFECT, "GC-02", 1);
    fs::remove_file(game.path(BURN_EFFECT)).unwrap();
    editor.sees(BURN_EFFECT, "GC-02", 0);
}

#[test]
fn hover_lists_the_assets_that_name_a_function() {
    let game = without(&[SLAM_NOTIFY]);
    let mut editor = Editor::ready(&game);
    editor.open(HEADER);
    editor.sees(SOURCE, "GC-02", 1);
    assert!(editor.hover_text(HEADER, "Shut").contains("B_Lever"));
}
