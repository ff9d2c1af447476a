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
fn a_path_runs_from_the_parameter_to_the_write() {
    let report = report(&gun());
    assert_eq!([&report["version"], &report["project"]], [&json!(1), &json!("Game")]);
    assert_eq!(
        report["rpcs"][0]["paths"],
        json!([{
            "parameter": "Pitch", "steps": [], "property": "AGun::Aim", "control": "relayed",
            "check": null,
            "write": { "path": "Source/Gun.cpp", "line": 16, "code": "Aim = Pitch;" },
        }])
    );
}

#[test]
fn a_property_is_classed_by_where_its_value_comes_from() {
    let game = gun();
    let callbacks = "public:\nvoid BeginPlay() override;\nvoid Tick(float) override;";
    game.write("Source/Gun.h", HEADER.replace("public:", callbacks));
    let cases = [
        ("Aim = Pitch;", "", "relayed"),
        ("if (Pitch > 0) { Aim = Pitch; }", "", "relayed"),
        ("Aim = FMath::Clamp(Pitch, -90.f, 90.f);", "", "validated"),
        ("Aim = 0;", "", "server-computed"),
        ("Aim = 0;", "Tick(float) { Aim = 1; }", "predicted"),
        ("", "Tick(float) { if (HasAuthority()) { Aim = 1; } }", "server-computed"),
        ("", "BeginPlay() { Aim = 1; }", "server-computed"),
        ("", "", "unknown"),
    ];
    for (in_rpc, other, source) in cases {
        let rest = SOURCE.replace("Aim = Pitch;", in_rpc);
        let other = if other.is_empty() { String::new() } else { format!("void AGun::{other}") };
        game.write("Source/Gun.cpp", rest + &other);
        assert_eq!(report(&game)["properties"][0]["source"], source, "{in_rpc} {other}");
    }
}

/// Each path of the first RPC in `code`, as `parameter > steps > property: control`.
fn paths(code: &str) -> Vec<String> {
    let line = |path: &Value| {
        let text = |value: &Value| value.as_str().unwrap_or("call").replace('`', "");
        let steps = path["steps"].as_array().unwrap().iter().map(|step| text(&step["label"]));
        let parts = [text(&path["parameter"])].into_iter().chain(steps);
        let route = parts.chain([text(&path["property"])]).collect::<Vec<_>>().join(" > ");
        format!("{route}: {}", text(&path["control"]))
    };
    let report = report(&Sandbox::project(&[("Game.h", code)]));
    report["rpcs"][0]["paths"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_validated_path_names_its_check() {
    let game = gun();
    game.write("Source/Gun.cpp", SOURCE.replace("true", "FMath::Abs(Pitch) <= 90"));
    let path = &report(&game)["rpcs"][0]["paths"][0];
    assert_eq!(path["control"], "validated");
    assert_eq!(path["check"]["label"], "`FMath::Abs(Pitch) <= 90`");
    assert_eq!(path["check"]["line"], 11);
}

#[test]
fn damage_is_followed_through_the_engine_to_its_handlers() {
    let code = "UCLASS() class ATank : public APawn {
        UFUNCTION(Server, Reliable) void ServerHit(AActor* Victim, float Force);
        void ServerHit_Implementation(AActor* Victim, float Force) {
            UGameplayStatics::ApplyDamage(Victim, Force, nullptr, this, nullptr);
        }
        void BeginPlay() override {
            OnTakeAnyDamage.AddDynamic(this, &ATank::OnHurt);
            OnTakeRadialDamage.AddDynamic(this, &ATank::OnBlast);
        }
        void OnHurt(AActor* Self, float Amount) { Armour -= Amount; Dents++; }
        void OnBlast(AActor* Self, float Amount) { Scorch += Amount; }
        UPROPERTY(Replicated) float Armour;
        UPROPERTY(Replicated) float Scorch;
        UPROPERTY(Replicated) int32 Dents;
    };";
    assert_eq!(
        paths(code),
        [
            "Force > ApplyDamage() > ATank::Armour: relayed",
            "call > ApplyDamage(), then OnHurt() > ATank::Dents: triggered",
        ]
    );
}

#[test]
fn timers_and_the_projects_delegates_are_followed() {
    let code = "UCLASS() class ATrap : public AActor {
        UFUNCTION(Server, Reliable) void ServerArm();
        void ServerArm_Implementation() {
            GetWorldTimerManager().SetTimer(Fuse, this, &ATrap::Spring, 2.f);
            OnArmed.Broadcast();
            OnReset.AddUObject(this, &ATrap::Rewind);
        }
        void BeginPlay() override { OnArmed.AddUObject(this, &ATrap::Glow); }
        void Spring() { bSprung = true; }
        void Glow() { bLit = true; }
        void Rewind() { Resets++; }
        FSimpleMulticastDelegate OnArmed;
        FSimpleMulticastDelegate OnReset;
        UPROPERTY(Replicated) bool bSprung;
        UPROPERTY(Replicated) bool bLit;
        UPROPERTY(Replicated) int32 Resets;
    };";
    assert_eq!(
        paths(code),
        [
            "call > a timer, then Spring() > ATrap::bSprung: triggered",
            "call > Broadcast(), then Glow() > ATrap::bLit: triggered",
        ]
    );
}

#[test]
fn a_structs_guarded_method_writes_the_property_that_it_is_called_on() {
    let code = "USTRUCT() struct FPurse {
        void Earn(int32 Amount) { if (Owner->HasAuthority()) { Coins += Amount; } }
        UPROPERTY() int32 Coins;
        UPROPERTY(NotReplicated) AActor* Owner;
    };
    UCLASS() class AMiner : public APawn {
        UFUNCTION(Server, Reliable) void ServerSell(int32 Price);
        void ServerSell_Implementation(int32 Price) { Purse.Earn(Price); }
        void Tick(float) override { Wages.Earn(1); }
        UPROPERTY(Replicated) FPurse Purse;
        UPROPERTY(Replicated) TArray<TObjectPtr<AActor>> Tools;
        UPROPERTY(Replicated) FPurse Wages;
    };";
    assert_eq!(paths(code), ["Price > Earn() > AMiner::Purse: relayed"]);
    let properties = &report(&Sandbox::project(&[("Miner.h", code)]))["properties"];
    let wages = fields(properties, "Wages", &["source", "writers"]);
    assert_eq!([&wages[0], &wages[1][0]["runs_on"]], ["server-computed", "server"]);
    assert_eq!(fields(properties, "Tools", &["type"])[0], "TArray<TObjectPtr<AActor>>");
}

#[test]
fn attribute_setters_and_the_assigning_macro_are_writes() {
    let code = "UCLASS() class UVitals : public UAttributeSet {
        ATTRIBUTE_ACCESSORS(UVitals, Mana)
        UPROPERTY(Replicated) FGameplayAttributeData Mana;
    };
    UCLASS() class AMage : public APawn {
        UFUNCTION(Server, Reliable) void ServerRest(float Amount, float Angle);
        void ServerRest_Implementation(float Amount, float Angle) {
            Vitals->SetMana(Amount);
            COMPARE_ASSIGN_AND_MARK_PROPERTY_DIRTY(ThisClass, Facing, Angle, this);
        }
        UVitals* Vitals;
        UPROPERTY(Replicated) float Facing;
    };";
    assert_eq!(paths(code), ["Amount > UVitals::Mana: relayed", "Angle > AMage::Facing: relayed"]);
    let properties = &report(&Sandbox::project(&[("Mage.h", code)]))["properties"];
    for (name, is_attribute) in [("Mana", true), ("Facing", false)] {
        let found = fields(properties, name, &["attribute", "writers"]);
        assert_eq!(found[0], is_attribute);
        assert_eq!(found[1][0]["function"], "AMage::ServerRest");
    }
}

#[test]
fn a_dirty_mark_is_a_writer_only_where_no_write_is_seen() {
    let code = "UCLASS() class ADice : public AActor {
        void Tick(float) override {
            if (HasAuthority()) { Rolls++; Shuffle(Faces); Faces.MarkArrayDirty(); }
            MARK_PROPERTY_DIRTY_FROM_NAME(ADice, Rolls, this);
        }
        UPROPERTY(Replicated) FFaces Faces;
        UPROPERTY(Replicated) int32 Rolls;
    };";
    let properties = &report(&Sandbox::project(&[("Dice.h", code)]))["properties"];
    for name in ["Faces", "Rolls"] {
        let writers = &fields(properties, name, &["writers"])[0];
        assert_eq!(writers.as_array().unwrap().len(), 1, "{writers:#}");
        assert_eq!(writers[0]["runs_on"], "server");
    }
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
fn a_clients_target_data_is_followed_like_an_rpcs_argument() {
    let code = "UCLASS() class UMark : public UGameplayAbility {
        void Listen() {
            System->AbilityTargetDataSetDelegate(Spec, Key).AddUObject(this, &UMark::OnData);
            Picker->OnPicked.AddUObject(this, &UMark::OnLocalData);
        }
        void OnData(const FGameplayAbilityTargetDataHandle& Data, FGameplayTag Tag) { Marked = Data; }
        void OnLocalData(const FGameplayAbilityTargetDataHandle& Data) {}
        UPROPERTY(Replicated) FGameplayAbilityTargetDataHandle Marked;
    };";
    let report = report(&Sandbox::project(&[("Mark.h", code)]));
    assert_eq!(report["engine_inputs"].as_array().unwrap().len(), 1);
    let input = fields(&report["engine_inputs"], "::OnData", &["channel", "paths"]);
    assert_eq!([&input[0], &input[1][0]["property"]], ["target-data", "UMark::Marked"]);
    assert_eq!(report["properties"][0]["source"], "relayed");
}

#[test]
fn a_movement_component_lists_what_a_clients_move_sets() {
    let code = "UCLASS() class UWalk : public UCharacterMovementComponent {
        void UpdateFromCompressedFlags(uint8 Flags) override { bSprints = (Flags & 16) != 0; Moves++; }
        void MoveAutonomous(float Time, float Delta, uint8 Flags, const FVector& Push) override {
            auto* Move = static_cast<FWalkMove*>(GetCurrentNetworkMoveData());
            Gait = Move->Gait;
        }
        void Rest(uint8 Flags) { Gait = Flags; }
        bool bSprints; int32 Moves; uint8 Gait;
    };";
    let report = report(&Sandbox::project(&[("Walk.h", code)]));
    let sets = |input: &Value| -> Value {
        input["sets"].as_array().unwrap().iter().map(|member| member["label"].clone()).collect()
    };
    let sets: Value = report["engine_inputs"].as_array().unwrap().iter().map(sets).collect();
    assert_eq!(sets, json!([["Gait"], ["bSprints"]]));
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
fn a_triggered_write_is_followed_through_recursion_but_not_to_the_client() {
    let game = Sandbox::project(&[(
        "Door.h",
        "UCLASS() class ADoor : public AActor {
            UFUNCTION(Server, Reliable) void ServerUse();
            UFUNCTION(Client, Reliable) void ClientUsed();
            void ServerUse_Implementation() { Toggle(); ClientUsed(); }
            void ClientUsed_Implementation() { Uses++; }
            void Toggle() { bOpen = !bOpen; if (!bOpen) { Toggle(); } }
            UPROPERTY(Replicated) bool bOpen;
            UPROPERTY(Replicated) int32 Uses;
        };",
    )]);
    let paths = &report(&game)["rpcs"][0]["paths"];
    assert_eq!(paths.as_array().unwrap().len(), 1, "{paths:#}");
    assert_eq!([&paths[0]["property"], &paths[0]["control"]], ["ADoor::bOpen", "triggered"]);
    assert_eq!(paths[0]["steps"][0]["label"], "`Toggle()`");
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
