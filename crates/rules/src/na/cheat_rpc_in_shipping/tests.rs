use super::RULE;
use crate::testing::{check, check_fix, count_fixes};

fn rpc(name: &str, annotation: &str, body: &str) -> String {
    format!(
            "
//- Pilot.h
#define WITH_PILOT_TOOLS (1 && !UE_BUILD_SHIPPING)
UCLASS() class APilot : public APlayerController {{ UFUNCTION(Server, Reliable) void {name}(const FString& Text); }};
//- Pilot.cpp
void APilot::{name}_Implementation(const FString& Text)
{annotation}{{
{body}
}}"
        )
}

#[test]
fn command_from_the_client() {
    check(
        &RULE,
        &rpc("ServerRun", "// ^ warning `ServerRun_Implementation`\n", "ConsoleCommand(Text);"),
    );
}

#[test]
fn cheat_by_name_and_effect() {
    check(
        &RULE,
        &rpc("ServerCheatFuel", "// ^ warning `ServerCheatFuel_Implementation`\n", "Fuel = 100;"),
    );
}

#[test]
fn only_selected_when_only_the_declaration_ships() {
    check(
        &RULE,
        &rpc(
            "ServerRun",
            "// ^ off `ServerRun_Implementation`\n",
            "#if WITH_PILOT_TOOLS\nConsoleCommand(Text);\n#endif",
        ),
    );
}

#[test]
fn quiet_for_a_fixed_command_a_log_or_a_report() {
    check(&RULE, &rpc("ServerRestart", "", "ConsoleCommand(TEXT(\"restartlevel\"));"));
    check(&RULE, &rpc("ServerDebugNote", "", "UE_LOG(LogNet, Log, TEXT(\"%s\"), *Text);"));
    check(&RULE, &rpc("ServerReportCheat", "", "Reports.Add(Text);"));
}

#[test]
fn fix_wraps_the_inside_of_the_body() {
    check_fix(
        &RULE,
        &rpc("ServerRun", "", "\tConsoleCommand(Text);"),
        "//- Pilot.cpp\nvoid APilot::ServerRun_Implementation(const FString& Text)\n{\n#if !UE_BUILD_SHIPPING\n\tConsoleCommand(Text);\n#endif\n}",
    );
}

#[test]
fn info_where_only_the_class_or_the_word_dev_marks_it() {
    let info = |name: &str| format!("// ^ info `{name}_Implementation`\n");
    check(&RULE, &rpc("ServerDevFuel", &info("ServerDevFuel"), "Fuel = 100;"));
    let refuel = |expected: &str| rpc("ServerFuel", expected, "Fuel = 100;");
    check(&RULE, &refuel(&info("ServerFuel")).replace("APilot", "ADebugPilot"));
    check(&RULE, &refuel("").replace("APilot", "AAntiCheatPilot"));
}

#[test]
fn a_validator_protects_only_by_testing_the_caller() {
    for (test, level) in
        [("Text.Len() < 99", "warning"), ("bTrusted", "info"), ("IsAdmin(Text)", "info")]
    {
        let annotation = format!("// ^ {level} `ServerRun_Implementation`\n");
        let code = rpc("ServerRun", &annotation, "ConsoleCommand(Text);")
            .replace("Reliable", "Reliable, WithValidation");
        check(
            &RULE,
            &format!(
                "{code}\nbool APilot::ServerRun_Validate(const FString& Text) {{ return {test}; }}"
            ),
        );
    }
}

#[test]
fn ifdef_compiles_nothing_out_since_the_engine_defines_its_flags_as_0_or_1() {
    for test in ["#ifdef WITH_EDITOR", "#if defined(UE_BUILD_DEVELOPMENT)"] {
        let body = format!("{test}\nConsoleCommand(Text);\n#endif");
        check(&RULE, &rpc("ServerRun", "// ^ warning `ServerRun_Implementation`\n", &body));
    }
    check(&RULE, &rpc("ServerRun", "", "#ifndef UE_BUILD_SHIPPING\nConsoleCommand(Text);\n#endif"));
}

#[test]
fn info_and_no_fix_for_the_client_half_of_an_ordinary_setter() {
    for (setter, level) in [("SetCargo", "info"), ("CheatCargo", "warning")] {
        let annotation = format!("// ^ {level} `ServerCheatCrate_Implementation`\n");
        let code = rpc("ServerCheatCrate", &annotation, &format!("{setter}(Text);"));
        let own = format!(
            "void APilot::{setter}(FString Text) {{ if (HasAuthority()) Cargo = Text; else ServerCheatCrate(Text); }}"
        );
        let findings = check(&RULE, &format!("{code}\n{own}"));
        assert_eq!(findings[0].fixes.is_empty(), level == "info");
    }
}

#[test]
fn quiet_on_an_actor_that_no_client_owns() {
    let code = rpc("ServerRun", "", "ConsoleCommand(Text);");
    check(&RULE, &code.replace("APlayerController", "AGameState"));
}

#[test]
fn quiet_on_an_actor_that_replicates_only_in_development() {
    let code = |switch: &str, mark: &str| {
        let rpc =
            rpc("ServerRun", mark, "ConsoleCommand(Text);").replace("APlayerController", "AActor");
        format!("{rpc}\nAPilot::APilot()\n{{\n{switch}\n}}")
    };
    check(&RULE, &code("#if !UE_BUILD_SHIPPING\nbReplicates = true;\n#endif", ""));
    for switch in [
        "bReplicates = true;",
        "#if !UE_BUILD_SHIPPING\nbReplicates = false;\n#endif",
        "#if !UE_BUILD_SHIPPING\nProbe->SetReplicates(true);\n#endif",
    ] {
        check(&RULE, &code(switch, "// ^ warning `ServerRun_Implementation`\n"));
    }
}

#[test]
fn only_selected_after_a_shipping_return_or_through_an_emptied_helper() {
    let cheat = |level: &str, body: &str, helper: &str| {
        let annotation = format!("// ^ {level} `ServerCheatFuel_Implementation`\n");
        let code = rpc("ServerCheatFuel", &annotation, body);
        check(&RULE, &format!("{code}\nvoid APilot::Fill() {{\n{helper}\n}}"));
    };
    cheat("off", "#if UE_BUILD_SHIPPING\nreturn;\n#endif\nFuel = 100;", "");
    cheat("warning", "#if WITH_EDITOR\nreturn;\n#endif\nFuel = 100;", "");
    cheat("off", "Fill();", "#if !UE_BUILD_SHIPPING\nFuel = 100;\n#endif");
    cheat("warning", "Fill();", "#if !UE_BUILD_SHIPPING\nTrace();\n#endif\nFuel = 100;");
}

#[test]
fn no_fix_that_takes_remote_administration_away() {
    for (lock, fixes) in [("bIsAdmin", 0), ("CheatManager", 1)] {
        let body = format!("if (!{lock}) return; ConsoleCommand(Text);");
        let code = rpc("ServerRun", "// ^ info `ServerRun_Implementation`\n", &body);
        assert_eq!(check(&RULE, &code)[0].fixes.len(), fixes);
    }
}

#[test]
fn no_fix_for_a_feature_of_the_released_game() {
    for (body, level) in [
        ("if (!IsLocalController()) return; ConsoleCommand(Text);", "info"),
        ("if (Given != Password) return; ConsoleCommand(Text);", "info"),
        ("if (!Rules->Admins.Contains(this)) return; ConsoleCommand(Text);", "info"),
        ("ConsoleCommand(TEXT(\"servertravel \") + Text);", "warning"),
    ] {
        let mark = format!("// ^ {level} `ServerRun_Implementation`\n");
        assert_eq!(check(&RULE, &rpc("ServerRun", &mark, body))[0].fixes, [], "{body}");
    }
}

#[test]
fn a_category_marks_a_cheat() {
    let code = rpc("ServerRefuel", "// ^ info `ServerRefuel_Implementation`\n", "Fuel = 100;");
    check(&RULE, &code.replace("Reliable", "Reliable, Category = \"Cheats\""));
}

#[test]
fn info_where_the_helper_has_the_test() {
    let code = rpc("ServerCheatFuel", "// ^ info `ServerCheatFuel_Implementation`\n", "Refuel();");
    check(&RULE, &(code + "\nvoid APilot::Refuel() { if (!AllowCheats()) return; Fuel = 100; }"));
}

#[test]
fn a_test_that_keeps_the_privileged_out_protects_nothing() {
    let mark = "// ^ warning `ServerRun_Implementation`\n";
    for test in [
        "GIsEditor",
        "Text.Contains(TEXT(\"password\"))",
        "Text.StartsWith(TEXT(\"servertravel\"))",
    ] {
        let found = check(
            &RULE,
            &rpc("ServerRun", mark, &format!("if ({test}) return; ConsoleCommand(Text);")),
        );
        assert_eq!(found[0].fixes.len(), 1, "{test}");
    }
}

#[test]
fn no_fix_that_would_hide_a_macro_from_the_rest_of_the_file() {
    let fixes = |body: &str| count_fixes(&RULE, &rpc("ServerCheatFuel", "", body));
    assert_eq!((fixes("#define FULL 100\nFuel = FULL;"), fixes("Fuel = 100;")), (0, 1));
}
