//! The ways from a client's input to replicated state.

use serde_json::{Value, json};

use super::{SOURCE, fields, gun, report};
use crate::harness::Sandbox;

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
fn a_triggered_path_takes_only_the_branches_and_overrides_that_it_can() {
    let code = "UCLASS() class UOrder : public UObject { public: virtual void Run(); };
    UCLASS() class UDig : public UOrder { void Run() override { Depth++; } UPROPERTY(Replicated) int32 Depth; };
    UCLASS() class UFill : public UOrder { void Run() override { Level++; } UPROPERTY(Replicated) int32 Level; };
    UCLASS() class ACrew : public APawn {
        UFUNCTION(Server, Reliable) void ServerDig();
        void ServerDig_Implementation() { Issue(NewObject<UDig>(), false); }
        void Issue(UOrder* Order, bool bPaid) { Order->Run(); if (bPaid) Wages++; }
        UPROPERTY(Replicated) int32 Wages;
    };";
    let dug = "call > Issue() > Run() > UDig::Depth: triggered";
    assert_eq!(paths(code), [dug]);
    let twice = code.replace("false);", "false); Issue(nullptr, true);");
    assert!(paths(&twice).contains(&"call > Issue() > ACrew::Wages: triggered".to_owned()));
}

#[test]
fn a_triggered_path_goes_through_an_interface() {
    let code = "class IUsable { public: UFUNCTION(BlueprintNativeEvent) void Use(); };
    UCLASS() class ALamp : public AActor, public IUsable {
        void Use_Implementation() override { bLit = true; }
        UPROPERTY(Replicated) bool bLit;
    };
    UCLASS() class AHand : public APawn {
        UFUNCTION(Server, Reliable) void ServerUse();
        void ServerUse_Implementation() { IUsable::Execute_Use(Nearest); }
        AActor* Nearest;
    };";
    assert_eq!(paths(code), ["call > Use() > ALamp::bLit: triggered"]);
}

#[test]
fn each_object_that_shares_a_call_gets_to_its_own_override() {
    let code = "UCLASS() class ATool : public AActor { public: void Use() { Swing(); } void Swing() { Land(); } virtual void Land(); };
    UCLASS() class AAxe : public ATool { void Land() override { Chips++; } UPROPERTY(Replicated) int32 Chips; };
    UCLASS() class AHoe : public ATool { void Land() override { Rows++; } UPROPERTY(Replicated) int32 Rows; };
    UCLASS() class AFarmer : public APawn {
        UFUNCTION(Server, Reliable) void ServerWork();
        void ServerWork_Implementation() { Axe->Use(); Hoe->Use(); }
        AAxe* Axe; AHoe* Hoe;
    };";
    let way = "call > Use() > Swing() > Land()";
    assert_eq!(
        paths(code),
        [format!("{way} > AAxe::Chips: triggered"), format!("{way} > AHoe::Rows: triggered")]
    );
}
