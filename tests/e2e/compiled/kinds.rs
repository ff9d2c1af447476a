//! Every rule's fix compiles, and so does every form of the authority guard.

use super::{compile, fix, has_a_fix};
use crate::harness::Sandbox;

const SYNTAX_ONLY: &str = "-fsyntax-only";
/// `placement` runs these, where they can go.
const MARKS: &str = "RP-08";

#[test]
#[ignore = "needs a C++ compiler"]
fn the_fix_of_each_rule_alone_and_all_together() {
    let game = || Sandbox::copy_of("tests/stand-in/game");
    let all = game();
    compile(&all, &[SYNTAX_ONLY]);
    let rules = all.run(&["rules", "--format", "json"]).json();
    let fixable = rules.as_array().unwrap().iter().filter(|it| it["fix"] == true);
    for id in fixable.map(|it| it["id"].as_str().unwrap()).filter(|&id| id != MARKS) {
        let game = game();
        // The struct must be able to serialise itself first.
        if id == "AB-06" {
            fix(&game, "RP-15");
        }
        assert!(has_a_fix(&game.check_json(&["--select", id])), "the game needs a fault for {id}");
        fix(&game, id);
        compile(&game, &[SYNTAX_ONLY]);
    }
    fix(&all, "ALL");
    for shipping in ["-DUE_BUILD_SHIPPING=0", "-DUE_BUILD_SHIPPING=1"] {
        compile(&all, &[SYNTAX_ONLY, shipping]);
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn the_guard_in_each_kind_of_class() {
    for (name, base, header) in [
        ("ALamp", "AActor", "GameFramework/Actor.h"),
        ("ULamp", "UActorComponent", "Components/ActorComponent.h"),
        ("ULamp", "UAbilitySystemComponent", "AbilitySystemComponent.h"),
        ("ULamp", "UGameplayAbility", "Abilities/GameplayAbility.h"),
        ("ULamp", "UAbilityTask", "Abilities/Tasks/AbilityTask.h"),
        ("ULamp", "UAttributeSet", "AttributeSet.h"),
    ] {
        let class = format!(
            "#include \"{header}\"\nUCLASS()\nclass {name} : public {base}\n{{\n\tGENERATED_BODY()\npublic:\n\tvoid Dim();\n\tUPROPERTY(Replicated) int32 Glow;\n}};\n"
        );
        let source = format!("#include \"Lamp.h\"\n\nvoid {name}::Dim()\n{{\n\tGlow = 0;\n}}\n");
        let game = Sandbox::project(&[("Lamp.h", &class), ("Lamp.cpp", &source)]);
        fix(&game, "NA-04");
        assert_ne!(game.read("Lamp.cpp"), source, "{base}");
        compile(&game, &[SYNTAX_ONLY]);
    }
}
