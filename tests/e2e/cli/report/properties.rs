//! Each property's writers, and where its value comes from.

use serde_json::{Value, json};

use super::{HEADER, SOURCE, fields, gun, report};
use crate::harness::Sandbox;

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

/// The `source` of the property `Mana`, and its first writer's `runs_on` and `why`.
fn mana(code: &str) -> Value {
    let properties = &report(&Sandbox::project(&[("Mage.h", code)]))["properties"];
    let found = fields(properties, "Mana", &["source", "writers"]);
    json!([found[0], found[1][0]["runs_on"], found[1][0]["why"]])
}

#[test]
fn a_default_a_refresh_and_an_output_argument_are_told_apart() {
    let mage = |members: &str| {
        mana(&format!(
            "UCLASS() class AMage : public APawn {{
                UPROPERTY(Replicated) int32 Health;
                UPROPERTY(Replicated) int32 Mana;
                UFUNCTION(Server, Reliable) void ServerRest();
                {members}
            }};"
        ))
    };
    assert_eq!(mage("AMage() { Mana = 5; }"), json!(["unknown", null, null]));
    let refresh = "void Tick(float) override { Gain(0); } void Gain(int32 More) { Mana += More; }";
    assert_eq!(mage(refresh)[0], "server-computed");
    assert_eq!(mage(&refresh.replace("(0)", "(1)"))[0], "predicted");
    let fill = "void ServerRest_Implementation() { Fill(Health, Mana); }
        void Fill(int32& A, int32& B) { A = 9; B = 9; }";
    assert_eq!(mage(fill), json!(["server-computed", "server", "it is a Server RPC"]));
    let dry_run = fill
        .replace("Mana);", "Mana, false);")
        .replace("B) { A = 9;", "B, bool bBoth) { A = 9; if (bBoth)");
    assert_eq!(mage(&dry_run)[0], "unknown");
    let shared = "void ServerRest_Implementation() { Rest(); }
        UFUNCTION(BlueprintCallable) void Rest() { Mana = 9; }";
    let why = "called from `ServerRest`, a Server RPC; a Blueprint can call it too";
    assert_eq!(mage(shared), json!(["server-computed", "unknown", why]));
}

#[test]
fn an_attribute_that_follows_its_maximum_is_not_predicted() {
    let vitals = |change: &str| {
        mana(&format!(
            "UCLASS() class UVitals : public UAttributeSet {{
                UPROPERTY(Replicated) FGameplayAttributeData Mana;
                void PostAttributeChange(const FGameplayAttribute& Which, float Old, float New) override {{ {change} }}
            }};"
        ))
    };
    assert_eq!(vitals("SetMana(New);")[0], "server-computed");
    assert_eq!(vitals("System->ApplyModToAttribute(GetManaAttribute(), Op, New);")[1], "server");
}

#[test]
fn a_registration_in_a_macro_is_not_called_missing() {
    for (body, is_missing) in [("", true), ("SEND_TO_ALL(Mana);", false)] {
        let code = format!(
            "UCLASS() class AMage : public APawn {{
                UPROPERTY(Replicated) int32 Mana;
                void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override {{ {body} }}
            }};"
        );
        let game = Sandbox::project(&[("Mage.h", &code)]);
        let found = fields(&report(&game)["properties"], "Mana", &["condition", "unregistered"]);
        assert_eq!(found, json!([null, is_missing]));
        assert_eq!(game.run(&["report"]).stdout.contains("not registered"), is_missing);
    }
}
