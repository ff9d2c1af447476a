use super::RULE;
use crate::ab::{ability, activation};
use crate::testing::{check, check_fix, project};

fn dash(body: &str) -> String {
    ability("void Abort() { K2_CancelAbility(); }", &activation(body))
}

#[test]
fn failure_branch_that_falls_through() {
    for test in [
        "if (!CommitAbility(Spec, Actor, Info))",
        "if (CommitAbility(Spec, Actor, Info) == false)",
        "if (!IsActive()) return; if (!CommitAbility(Spec, Actor, Info))",
        "if (!Actor || !CommitAbility(Spec, Actor, Info))",
        "if (bCosts && !CommitAbility(Spec, Actor, Info))",
        "const bool bPaid = CommitAbility(Spec, Actor, Info); if (!bPaid)",
    ] {
        check(
            &RULE,
            &dash(&format!("{test}\n// ^ warning `CommitAbility`\n{{ Abort(); }} Leap();")),
        );
    }
}

#[test]
fn quiet_when_the_work_is_skipped() {
    for body in [
        "if (!K2_CommitAbility()) { Abort(); return; } Leap();",
        "if (!K2_CommitAbility()) { Abort(); } else { Leap(); }",
        "if (K2_CommitAbility()) { Leap(); } K2_EndAbility();",
        "const bool bFailed = !K2_CommitAbility(); if (bFailed) { Abort(); return; } Leap();",
        "if (!K2_CommitAbility()) { Abort(); } if (IsActive()) { Leap(); }",
        "bool bOk = true; if (!K2_CommitAbility()) { bOk = false; } if (bOk) { Leap(); }",
        "const bool bOk = K2_CommitAbility(); if (!bOk) { Abort(); } if (bOk) { Leap(); }",
    ] {
        check(&RULE, &dash(body));
    }
}

#[test]
fn quiet_when_no_work_follows() {
    check(&RULE, &dash("Leap(); if (!K2_CommitAbility()) { Abort(); } UE_LOG(L, Log, Name());"));
    check(&RULE, &dash("Leap(); K2_CommitAbility(); K2_EndAbility();"));
}

#[test]
fn discarded_result_is_info() {
    check(&RULE, &dash("K2_CommitAbility();\n// ^ info `K2_CommitAbility`\nLeap();"));
    check(&RULE, &dash("K2_CommitAbilityCooldown(); Leap();"));
    check(&RULE, &dash("if (CommitCheck(Spec, Actor, Info)) { K2_CommitAbility(); Leap(); }"));
}

#[test]
fn fix_adds_the_return() {
    let fix = |before: &str, after: &str| {
        check_fix(&RULE, &dash(before), &format!("//- Dash.cpp\n{}", activation(after)));
    };
    fix(
        "\tif (!K2_CommitAbility())\n\t{\n\t\tAbort();\n\t}\n\tLeap();",
        "\tif (!K2_CommitAbility())\n\t{\n\t\tAbort();\n\t\treturn;\n\t}\n\tLeap();",
    );
    fix(
        "\tif (!K2_CommitAbility()) Abort();\n\tLeap();",
        "\tif (!K2_CommitAbility()) { Abort(); return; }\n\tLeap();",
    );
}

#[test]
fn no_fix_that_would_leave_the_ability_active() {
    let body = "if (!K2_CommitAbility()) {}\n// ^ warning `K2_CommitAbility`\nLeap();";
    assert!(check(&RULE, &dash(body))[0].fixes.is_empty());
}

#[test]
fn quiet_when_the_ability_means_to_go_on() {
    check(&RULE, &dash("if (!K2_CommitAbilityCooldown()) { Note(); } Leap();"));
    check(&RULE, &ability("void EndAbility() override { K2_CommitAbility(); Land(); }", ""));
}

#[test]
fn message_names_the_action() {
    let body = "if (!K2_CommitAbility()) Abort();\n// ^ warning `K2_CommitAbility`\nauto Way = FVector(1); Leap(Way);";
    assert!(check(&RULE, &dash(body))[0].message.contains("carries on to `Leap`"));
}

#[test]
fn a_partial_commit_whose_failure_branch_is_empty() {
    let test = "if (!K2_CommitAbilityCooldown())";
    check(&RULE, &dash(&format!("{test}\n// ^ info `K2_CommitAbilityCooldown`\n{{}} Leap();")));
}

#[test]
fn the_work_named_is_the_abilitys_own_and_not_its_payment() {
    let body = "if (!K2_CommitAbility()) { K2_EndAbility(); }
const bool bHit = CastNet(); if (bHit) { CommitExecute(Spec, Actor, Info); }";
    let project =
        crate::testing::project(&ability("bool CastNet() { return Pull(); }", &activation(body)));
    let findings = crate::check(&project, &[&RULE], None).findings;
    assert!(findings[0].message.contains("carries on to `CastNet`"));
}

#[test]
fn a_timer_that_only_ends_the_ability_is_no_work() {
    let body = |mark: &str, bound: &str| {
        dash(&format!("if (!K2_CommitAbility()){mark}{{ Abort(); }}
            FTimerDelegate Later; Later.BindUObject(this, &ThisClass::{bound}); Timers.SetTimer(Handle, Later, 1, false);"))
    };
    check(&RULE, &body("", "K2_EndAbility"));
    check(&RULE, &body("\n// ^ warning `K2_CommitAbility`\n", "Leap"));
}

#[test]
fn tidying_up_is_no_work() {
    check(&RULE, &dash("if (!K2_CommitAbility()) { Abort(); } ClearPreview(); HideReticle();"));
    let body = "if (!K2_CommitAbility()) { Abort(); }\n// ^ warning `K2_CommitAbility`\nClearPreview(); Leap();";
    assert!(check(&RULE, &dash(body))[0].message.contains("carries on to `Leap`"));
}

#[test]
fn no_return_that_only_some_builds_would_have() {
    let body = "if (!K2_CommitAbility()) { Abort();\n// ^ warning `K2_CommitAbility`\n#if WITH_EDITOR\nTrace();\n#endif\n} Leap();";
    assert_eq!(check(&RULE, &dash(body))[0].fixes, []);
}

#[test]
fn redrawing_is_no_work() {
    let failed = "if (!K2_CommitAbility()) { Abort(); }";
    check(&RULE, &dash(&format!("{failed} UpdateCooldownUI(); Screen->RefreshHud();")));
    for work in ["UpdateVelocity();", "ShowTargetingUI();", "UpdateHUD(); Leap();"] {
        check(&RULE, &dash(&format!("{failed}\n// ^ warning `K2_CommitAbility`\n{work}")));
    }
}

#[test]
fn a_discarded_result_is_meant_where_activation_is_always_allowed() {
    let allowing = |answer: &str, mark: &str| {
        let hook = format!("bool CanActivateAbility() const override {{ return {answer}; }}");
        check(&RULE, &ability(&hook, &activation(&format!("K2_CommitAbility();{mark}\nLeap();"))));
    };
    allowing("true", "");
    allowing("Super::CanActivateAbility()", "\n// ^ info `K2_CommitAbility`");
}

#[test]
fn a_discarded_result_is_moot_once_the_effect_is_applied() {
    let apply = "System->ApplyGameplayEffectSpecToSelf(Rage);";
    check(&RULE, &dash(&format!("{apply} K2_CommitAbility(); Leap();")));
    for before in [format!("if (bAngry) {{ {apply} }}"), format!("if (bAngry) {apply}")] {
        check(
            &RULE,
            &dash(&format!("{before} K2_CommitAbility();\n// ^ info `K2_CommitAbility`\nLeap();")),
        );
    }
}

#[test]
fn the_work_named_is_the_task_and_not_its_listener() {
    let body = "K2_CommitAbility();\n// ^ info `K2_CommitAbility`
    Task->OnDone.AddDynamic(this, &ThisClass::Land); Task->ReadyForActivation();";
    assert!(check(&RULE, &dash(body))[0].message.contains("`ReadyForActivation` runs"));
}

#[test]
fn a_macro_that_always_returns_leaves_the_function() {
    let with = |body: &str, mark: &str| {
        dash(&format!(
            "#define GIVE_UP {body}\nif (!K2_CommitAbility()) {{ GIVE_UP; }} Leap();\n{mark}"
        ))
    };
    check(&RULE, &with("do { Abort(); return; } while (0)", ""));
    check(&RULE, &with("if (bIsStrict) return", "// ^ warning `K2_CommitAbility`"));
}

#[test]
fn no_return_on_a_path_that_leaves_the_ability_active() {
    for (failure, fixes) in [
        ("{ if (Event) Abort(); }", 0),
        ("{ if (Event) Abort(); else Tell(); }", 0),
        ("{ if (Event) Abort(); else K2_EndAbility(); }", 1),
        ("{ if (Event) Tell(); Abort(); }", 1),
    ] {
        let body =
            format!("if (!K2_CommitAbility())\n// ^ warning `K2_CommitAbility`\n{failure} Leap();");
        assert_eq!(check(&RULE, &dash(&body))[0].fixes.len(), fixes, "{failure}");
    }
}

#[test]
fn the_return_goes_inside_an_unlikely_branch() {
    let body =
        |end: &str| format!("if (!K2_CommitAbility()) [[unlikely]] {{ Abort();{end} }} Leap();");
    check_fix(&RULE, &dash(&body("")), &format!("//- Dash.cpp\n{}", activation(&body(" return;"))));
}

#[test]
fn an_override_that_carries_on_after_its_parents_commit() {
    const PAYS: &str = "if (!K2_CommitAbility()) { K2_CancelAbility(); return; } bPaid = true;";
    let levels = |parent: &str, rest: &str| {
        let code = format!(
            "//- Dash.h
            UCLASS() class UMove : public UGameplayAbility {{
                bool bPaid; bool bCosts;
                bool WasPaid() const {{ return bPaid; }}
                void TryLeap() {{ if (!IsActive()) return; Leap(); }}
                void Flare() {{ if (Trail->IsActive()) return; Leap(); }}
                bool IsOn() const {{ return IsActive(); }}
                void ActivateAbility() override {{ {parent} }}
            }};
            UCLASS() class UDash : public UMove {{
                void ActivateAbility() override {{ Super::ActivateAbility(); {rest} }}
            }};"
        );
        let findings = crate::check(&project(&code), &[&RULE], None).findings;
        Vec::from_iter(findings.iter().map(|it| format!("{} {}", it.level, it.symbol)))
    };
    for parent in [PAYS, "if (K2_CommitAbility()) Crouch(); else K2_EndAbility();"] {
        assert_eq!(levels(parent, "Leap();"), ["info UDash::ActivateAbility"]);
    }
    assert_eq!(
        levels(
            &format!("bPaid = false; {PAYS}").replace("bPaid = true;", ""),
            "if (WasPaid()) Leap();"
        )
        .len(),
        1
    );
    for rest in ["Flare();", "Weapon->Reset();"] {
        assert_eq!(levels(PAYS, rest), ["info UDash::ActivateAbility"], "{rest}");
    }
    for rest in [
        "K2_EndAbility();",
        "if (!IsActive()) return; Leap();",
        "if (bIsAbilityEnding) return; Leap();",
        "if (IsOn()) Leap();",
        "if (bPaid) Leap();",
        "if (WasPaid()) Leap();",
        "TryLeap();",
        "Struck.Reset();",
        "if (K2_CommitAbility()) Leap();",
    ] {
        assert_eq!(levels(PAYS, rest), [""; 0], "{rest}");
    }
    assert_eq!(levels(&format!("if (bCosts) {{ {PAYS} }}"), "Leap();"), [""; 0]);
    assert_eq!(levels("K2_CommitAbility();", "Leap();"), ["info UMove::ActivateAbility"]);
    assert_eq!(levels("K2_CommitAbility();", "K2_EndAbility();"), [""; 0]);
}
