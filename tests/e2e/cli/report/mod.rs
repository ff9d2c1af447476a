mod paths;
mod properties;

use serde_json::{Value, json};

use super::{HEADER, SOURCE, gun};
use crate::harness::Sandbox;

fn report(game: &Sandbox) -> Value {
    game.run(&["report", "--format", "json"]).exits(0).json()
}

/// The given fields of the entry in `list` whose `name` or `tag` ends with `name`.
fn fields(list: &Value, name: &str, fields: &[&str]) -> Value {
    let is_named =
        |entry: &&Value| entry["name"].as_str().or(entry["tag"].as_str()).unwrap().ends_with(name);
    let entry = list.as_array().unwrap().iter().find(is_named).expect(name);
    fields.iter().map(|&field| entry[field].clone()).collect()
}

#[test]
fn an_output_named_json_gets_json_unless_a_format_is_given() {
    let game = gun();
    game.run(&["report", "--output", "Report.JSON"]).exits(0);
    assert_eq!(serde_json::from_str::<Value>(&game.read("Report.JSON")).unwrap(), report(&game));
    game.run(&["report", "--output", "Report.JSON", "--format", "html"]).exits(0);
    assert!(game.read("Report.JSON").starts_with("<!DOCTYPE html>"));
}

#[test]
fn a_cue_has_its_users_and_notify_and_no_absence_is_claimed_without_assets() {
    let code = r#"UCLASS() class UBoomCue : public UGameplayCueNotify_Static {
        UBoomCue() { GameplayCueTag = FGameplayTag::RequestGameplayTag("GameplayCue.Boom"); }
    };
    void Detonate(UAbilitySystemComponent* System) {
        System->ExecuteGameplayCue(FGameplayTag::RequestGameplayTag("GameplayCue.Boom.Big"));
        System->ExecuteGameplayCue(FGameplayTag::RequestGameplayTag("GameplayCue.Fizz"));
    }"#;
    let cues = &report(&Sandbox::project(&[("Boom.h", code)]))["cues"];
    let big = fields(cues, "Boom.Big", &["users", "notifies"]);
    assert_eq!([&big[0][0]["route"], &big[0][0]["line"]], [&json!("call"), &json!(5)]);
    assert_eq!(big[1][0]["tag"], "GameplayCue.Boom");
    assert_eq!(fields(cues, "Fizz", &["status", "notifies"]), json!(["unknown", []]));
}

#[test]
fn the_sample_game_has_its_conditions_validators_and_per_frame_rpc() {
    let report = report(&Sandbox::sample_game());
    let property = |name| fields(&report["properties"], name, &["condition", "on_rep"]);
    assert_eq!(property("::Ammo")[0], "COND_OwnerOnly");
    assert_eq!(property("::Wave"), json!(["COND_None", "OnRep_Wave"]));
    assert_eq!(property("::EnemiesLeft"), json!([null, null]));

    let rpc =
        |name| fields(&report["rpcs"], name, &["direction", "reliable", "validation", "per_frame"]);
    assert_eq!(rpc("::ServerFire"), json!(["server", true, "empty", []]));
    assert_eq!(rpc("::ServerBuyRounds"), json!(["server", true, "checks", []]));
    assert!(rpc("::ServerSetFlashlightPitch")[3].to_string().contains("Tick"));
}

#[test]
fn a_suppressed_finding_is_still_shown_on_its_rpc() {
    let game = gun();
    game.write("Source/Gun.cpp", format!("// uelint: allow-file(NA-02) known\n{SOURCE}"));
    assert!(report(&game)["rpcs"][0]["findings"].to_string().contains("NA-02"));
}

#[test]
fn the_page_is_the_same_on_stdout_and_in_a_file() {
    let game = gun();
    game.run(&["report", "--output", "page.html"]).exits(0).says("wrote page.html");
    let run = game.run(&["report", "Source"]).exits(0).prints("<!DOCTYPE html>");
    assert_eq!(run.stdout, game.read("page.html"));
}

#[test]
fn the_only_project_below_a_folder_is_found() {
    let files = [("Game/Arena.uproject", "{}"), ("Game/Gun.h", HEADER), ("Tools/Cook.cpp", "")];
    let report = report(&Sandbox::new(&files));
    assert_eq!([&report["project"], &report["rpcs"][0]["path"]], ["Arena", "Gun.h"]);
}

#[test]
fn a_game_that_holds_another_project_is_reported_alone() {
    let game = gun();
    let alone = report(&game);
    game.write("Plugins/Maps/Example/Example.uproject", "{}");
    game.write("Plugins/Maps/Example/Gun.h", HEADER);
    assert_eq!(report(&game), alone);
}

#[test]
fn a_report_says_when_files_are_excluded() {
    let game = gun();
    for (pattern, is_noted) in [("Legacy", true), ("!ThirdParty", false)] {
        game.write("uelint.toml", format!("exclude = ['{pattern}']"));
        assert_eq!(report(&game)["notes"].to_string().contains("`exclude`"), is_noted);
    }
}

#[test]
fn a_report_that_cannot_be_made_names_the_cause() {
    let tree = Sandbox::new(&[("One/One.uproject", "{}"), ("Two/Two.uproject", "{}")]);
    tree.run(&["report"]).exits(2).says("Name one of these: One, Two");
    Sandbox::new(&[]).run(&["report"]).exits(2).says("found no Unreal project");
    tree.run(&["report", "Three"]).exits(2).says("Three");
    tree.run(&["report", "One", "--output", "absent/page.html"]).exits(2).says("absent/page.html");
}

#[test]
fn the_project_is_named_by_its_own_descriptor() {
    let game = gun();
    game.write("._Game.uproject", "");
    game.write("Arsenal.uplugin", "{}");
    assert_eq!(report(&game)["project"], "Game");
}
