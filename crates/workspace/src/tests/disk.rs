use uelint_formats::asset::Writer;

use super::*;

#[test]
fn files_and_folders_are_followed() {
    let game = Game::loaded(&[]);
    assert!(game.save("Source/Old/A.cpp", CALL));
    assert_eq!(game.all(), ["GAME-01 Source/Old/A.cpp:1"]);
    game.rename("Source/Old/A.cpp", "Source/Old/B.cpp");
    assert_eq!(game.all(), ["GAME-01 Source/Old/B.cpp:1"]);
    game.rename("Source/Old", "Source/New.v2");
    assert_eq!(game.all(), ["GAME-01 Source/New.v2/B.cpp:1"]);
    game.rename("Source/New.v2", "Source/ThirdParty");
    assert_eq!(game.all(), NONE);
}

#[test]
fn what_cannot_matter_changes_nothing() {
    let game = Game::loaded(&[("Source/A.cpp", CALL)]);
    assert!(!game.save("Source/A.cpp", CALL));
    for path in ["Intermediate/B.cpp", "Saved/Autosaves/Map.umap", "Notes.txt", ".git/index"] {
        assert!(!game.save(path, CALL), "{path}");
    }
}

#[test]
fn the_editors_text_outlasts_a_change_on_disk() {
    let game = Game::loaded(&[("Source/A.cpp", "")]);
    game.workspace.open(&game.path("Source/A.cpp"), CALL);
    fs::remove_file(game.path("Source/A.cpp")).unwrap();
    game.tell(&["Source/A.cpp", "uelint.toml"]);
    assert_eq!(game.file("Source/A.cpp"), ["GAME-01 Source/A.cpp:1"]);
}

#[test]
fn settings_house_rules_and_the_baseline_are_followed() {
    let game =
        Game::loaded(&[("Source/A.cpp", CALL), ("Source/B.cpp", "void AGun::B() { Bad(); }")]);
    game.save("Lint/banned.scm", BANNED.replace("\"Banned\"", "\"Bad\""));
    assert_eq!(game.all(), ["GAME-01 Source/B.cpp:1"]);
    game.save("uelint.toml", "house-rules = 'Lint'\nexclude = ['B.cpp']");
    assert_eq!(game.all(), NONE);
    game.save("uelint.toml", "house-rules = 'Lint'\nbaseline = 'CI/accepted.txt'");
    assert_eq!(game.all(), ["GAME-01 Source/B.cpp:1"]);
    game.workspace.write_baseline(&game.path("CI/accepted.txt"), &[game.path("")]).unwrap();
    game.tell(&["CI/accepted.txt"]);
    assert_eq!(game.file("Source/B.cpp"), NONE);
}

#[test]
fn a_faulty_house_rule_costs_only_itself_until_it_is_mended() {
    let game = Game::loaded(&[("Source/A.cpp", CALL)]);
    let second = BANNED.replace("GAME-01", "GAME-02");
    game.save("Lint/a.scm", second.trim_end().trim_end_matches(')'));
    let errors = game.workspace.errors();
    assert_eq!(*errors[0].location().unwrap().path, game.path("Lint/a.scm"));
    assert_eq!((errors.len(), game.all().len()), (1, 1));
    game.save("Lint/a.scm", second);
    assert_eq!((game.workspace.errors().len(), game.all().len()), (0, 2));
}

#[test]
fn a_new_descriptor_splits_a_project_and_its_removal_joins_it() {
    let game = Game::loaded(&[("Samples/A.cpp", CALL)]);
    game.save("Samples/Sample.uproject", "{}");
    assert_eq!((game.workspace.roots().len(), game.all().len()), (2, 0));
    fs::remove_file(game.path("Samples/Sample.uproject")).unwrap();
    game.tell(&["Samples/Sample.uproject"]);
    assert_eq!((game.workspace.roots().len(), game.all().len()), (1, 1));
}

#[test]
fn a_project_stays_loaded_while_any_folder_needs_it() {
    let game = Game::loaded(&[]);
    game.workspace.load(&game.path("Source"), &|_| {}).unwrap();
    game.workspace.unload(&game.path(""));
    assert!(game.workspace.is_loaded(&game.path("Lint")));
    game.workspace.unload(&game.path("Source"));
    assert!(game.workspace.roots().is_empty());
}

#[test]
fn saved_and_moved_assets_are_followed() {
    let game = Game::loaded(&[]);
    let may_name = |name: &str| {
        game.workspace
            .with_project(&game.path(""), |it| it.inputs().content.may_name(name))
            .unwrap()
    };
    assert!(may_name("Reload"), "with no assets, anything may be called");
    game.save("Content/ThirdParty/Gun.uasset", Writer::new().names(&["Fire"]).bytes());
    assert_eq!((may_name("Fire"), may_name("Reload")), (true, false));
    game.save("Content/Arms/Rifle.uasset", Writer::new().names(&["Reload"]).bytes());
    assert!(may_name("Reload"));
    game.rename("Content/Arms", "Saved");
    assert_eq!((may_name("Fire"), may_name("Reload")), (true, false));
}

#[test]
fn text_that_is_discarded_during_indexing_is_not_kept() {
    let game = Game::new(&[("Source/A.cpp", CALL)]);
    game.workspace.open(&game.path("Source/A.cpp"), "");
    let close_at_the_end = |progress: crate::Progress| {
        if progress.done == progress.total {
            game.workspace.close(&game.path("Source/A.cpp"));
        }
    };
    game.workspace.load(&game.path(""), &close_at_the_end).unwrap();
    assert_eq!(game.all(), ["GAME-01 Source/A.cpp:1"]);
}

#[test]
fn a_folder_of_content_is_followed_with_no_new_walk_of_the_rest() {
    let game = Game::new(&[]);
    game.write("Content/Hall.umap", Writer::new().bytes());
    game.load(&game.workspace);
    game.write("Source/Untold.cpp", CALL);
    game.write("Content/Untold.uasset", Writer::new().bytes());
    let assets = || {
        let mut paths = game.workspace.assets();
        paths.sort();
        Vec::from_iter(paths.iter().map(|path| relative(path, &game.path("Content"))))
    };

    game.write("Content/Actors/A/Door.uasset", Writer::new().bytes());
    game.write("Content/Actors/Stray.cpp", CALL);
    game.tell(&["Content/Actors", "Content/Actors/Stray.cpp"]);
    assert_eq!(assets(), ["Actors/A/Door.uasset", "Hall.umap"]);
    game.rename("Content/Actors/A", "Content/B");
    assert_eq!(assets(), ["B/Door.uasset", "Hall.umap"]);
    assert_eq!(game.all(), NONE);
}

#[test]
fn whether_the_content_is_whole_is_judged_after_each_change() {
    let game = Game::new(&[]);
    game.write("Content/Hall.umap", Writer::new().bytes());
    game.write("Plugins/Doors/Content/Door.uasset", Writer::new().bytes());
    game.load(&game.workspace);
    let is_whole = || game.workspace.asset_notes().is_empty();
    for (map, exists) in [("Cellar", false), ("Hall", true)] {
        let maps = format!("GameDefaultMap=/Game/{map}.{map}\nServerDefaultMap=/Game/Roof.Roof");
        let section = "[/Script/EngineSettings.GameMapsSettings]";
        game.save("Config/DefaultEngine.ini", format!("{section}\n{maps}"));
        assert_eq!(is_whole(), exists);
    }
    fs::remove_file(game.path("Content/Hall.umap")).unwrap();
    game.tell(&["Content/Hall.umap"]);
    assert!(!is_whole());
}

#[test]
fn a_change_of_a_folder_above_the_project_has_its_assets_read_again() {
    let game = Game::loaded(&[]);
    game.write("Content/Hall.umap", Writer::new().bytes());
    game.tell(&[".."]);
    assert_eq!(game.workspace.assets().len(), 1);
}

#[test]
fn the_folder_of_a_project_is_known_before_it_is_loaded() {
    let game = Game::new(&[]);
    let folders = game.workspace.folders_read(Some(&game.path("Source")));
    assert!(folders.contains(&crate::FolderRead::Deep(game.path(""))), "{folders:?}");
}
