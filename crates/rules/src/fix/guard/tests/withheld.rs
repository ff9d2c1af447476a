//! Code that gets advice, because a guard would be wrong.

use super::*;

#[test]
fn advice_in_place_of_a_guard_that_would_be_wrong() {
    for (base, signature, advice) in [
        ("UObject", "void", "No authority test is known to compile here"),
        ("UUnindexedBase", "void", "No authority test is known to compile here"),
        ("AActor", "int32&", "Put the change inside `if (HasAuthority())`"),
    ] {
        let code = format!("{signature} ULamp::Dim() {{ return Show(--Glow); }}");
        let finding = finding(base, &format!("{signature} Dim();"), &code);
        assert_eq!(finding.fixes, []);
        assert!(finding.help.unwrap().contains(advice), "{base}");
    }
}

#[test]
fn none_where_a_components_constructor_needs_the_write() {
    let found = finding(
        "UActorComponent",
        "ULamp(); UFUNCTION(BlueprintCallable) void SetGlow(int32 Value);",
        "ULamp::ULamp() { SetGlow(3); }\nvoid ULamp::SetGlow(int32 Value) { Glow = Value; }\n",
    );
    assert_eq!(found.fixes, []);
    assert!(found.help.unwrap().contains("A constructor calls this"));
}

#[test]
fn no_guards_around_scattered_steps_of_one_change() {
    let members = "void Tick(float Delta) override { Dim(); } void Dim();";
    let code = "void ULamp::Dim()\n{\n\tGlow = 0;\n\tPool.Release();\n\tGlow = 1;\n}";
    assert_eq!(finding("AActor", members, code).fixes, []);
}

#[test]
fn no_guard_where_a_blueprint_may_finish_a_prediction() {
    let members =
        "UFUNCTION(BlueprintCallable) void Dim(); UFUNCTION(Server, Reliable) void ServerFlash();
void Flash() { Glow = 9; ServerFlash(); }";
    let finding = finding("AActor", members, "void ULamp::Dim() { Glow = 0; }");
    assert!(finding.fixes.is_empty() && finding.help.unwrap().contains("predict `Glow`"));
}

#[test]
fn no_guard_where_teardown_needs_the_function() {
    let members = "void Dim(); void EndPlay(EEndPlayReason::Type Reason) override { Dim(); }";
    let finding = finding("AActor", members, "void ULamp::Dim() { Glow = 0; }");
    assert!(finding.help.unwrap().contains("`EndPlay` runs this on clients to clean up"));
}

#[test]
fn none_where_the_editor_needs_the_write() {
    let found = finding(
        "UActorComponent",
        "void PostEditChangeProperty(FEvent& Event); void SetGlow(int32 Value);",
        "void ULamp::PostEditChangeProperty(FEvent& Event) { SetGlow(3); }\nvoid ULamp::SetGlow(int32 Value) { Glow = Value; }\n",
    );
    assert_eq!(found.fixes, []);
    assert!(found.help.unwrap().contains("The editor runs this"));
}

#[test]
fn none_for_a_function_with_a_branch_for_clients() {
    let code = "void ULamp::Dim()\n{\n\tif (!HasAuthority()) { ++Guesses; }\n\tGlow = 0;\n}";
    let found = finding("AActor", "void Dim(); int32 Guesses;", code);
    assert_eq!(found.fixes, []);
    assert!(found.help.unwrap().contains("written for them too"));
}

#[test]
fn none_for_what_a_button_calls() {
    let code = "void ULamp::Dim()\n{\n\tGlow = 0;\n}
UCLASS() class USwitch : public UUserWidget { ULamp* Lamp; void OnClicked() { Lamp->Dim(); } };";
    let found = finding("AActor", "void Dim();", code);
    assert_eq!(found.fixes, []);
    assert!(found.help.unwrap().contains("Send a Server RPC"));
}

#[test]
fn none_that_leaves_clients_a_null_pointer_to_follow() {
    let begin = |rest: &str| {
        format!("void ULamp::BeginPlay()\n{{\n\tBulb = Order();\n\tHum();\n\t{rest}\n}}\n")
    };
    let tick = |body: &str| format!("{}void ULamp::Tick(float Delta) {{ {body} }}", begin(""));
    let fit = |body: &str| {
        format!(
            "ABulb* ULamp::Fit()\n{{\n\tBulb = Order();\n\treturn Bulb.Get();\n}}\nvoid ULamp::BeginPlay() {{ {body} }}"
        )
    };
    for code in [begin("Bulb->Screw();"), tick("Bulb->Warm();"), fit("Fit()->Screw();")] {
        let found = finding("AActor", BULB, &code);
        assert_eq!(found.fixes, [], "{code}");
        assert!(found.help.unwrap().contains("null on clients"));
    }
    for code in [
        begin("if (Bulb) Bulb->Screw();"),
        tick("if (HasAuthority()) Bulb->Warm();"),
        fit("if (ABulb* New = Fit()) New->Screw();"),
    ] {
        assert_eq!(finding("AActor", BULB, &code).fixes.len(), 1, "{code}");
    }
}

#[test]
fn none_in_code_that_clients_run_by_design() {
    let members = "void Aim(); void InitSimulatedTask(UOwner& Owner) override;";
    let found = finding("UAbilityTask", members, "void ULamp::Aim()\n{\n\tGlow = 0;\n}");
    assert_eq!(found.fixes, []);
    assert!(found.help.unwrap().contains("by design"));
}

#[test]
fn none_where_a_caller_of_unknown_place_asks_the_server_first() {
    let members = "void Dim(); void Ask(); UFUNCTION(Server, Reliable) void ServerDim();";
    let code = |ask: &str| {
        format!("void ULamp::Dim()\n{{\n\tGlow = 0;\n}}\nvoid ULamp::Ask() {{ {ask} Dim(); }}")
    };
    let found = finding(
        "AActor",
        members,
        &code("if (!HasAuthority()) { ServerDim(); if (!bEager) return; }"),
    );
    assert_eq!(found.fixes, []);
    assert!(found.help.unwrap().contains("`Ask` can run this on a client"));
    assert_eq!(finding("AActor", members, &code("")).fixes.len(), 1);
}

#[test]
fn none_for_what_an_editor_module_calls() {
    let code = "void ULamp::Dim()\n{\n\tGlow = 0;\n}\n//- LampEditor/Preview.cpp\nvoid Show(ULamp* Lamp) { Lamp->Dim(); }";
    let found = finding("UActorComponent", "void Dim();", code);
    assert_eq!(found.fixes, []);
    assert!(found.help.unwrap().contains("The editor runs this"));
}

#[test]
fn none_around_a_method_that_fills_unsent_fields_each_frame() {
    let code = |field: &str| {
        format!("USTRUCT() struct FWick {{ UPROPERTY() float Length; {field} float Flicker; void Burn() {{ Length--; Flicker = 1; }} }};
void ULamp::Tick(float Delta)\n{{\n\tWick.Burn();\n}}")
    };
    let members = "void Tick(float Delta) override; UPROPERTY(Replicated) FWick Wick;";
    assert_eq!(finding("AActor", members, &code("")).fixes, []);
    assert_eq!(finding("AActor", members, &code("UPROPERTY()")).fixes.len(), 1);
}

#[test]
fn no_early_return_from_a_getter_or_before_a_request() {
    guards(
        "AActor",
        "int32 GetRange();",
        "int32 ULamp::GetRange()\n{\n\tGlow = 1;\n\treturn Glow * 2;\n}",
        "int32 ULamp::GetRange()\n{\n\tif (HasAuthority())\n\t{\n\t\tGlow = 1;\n\t}\n\treturn Glow * 2;\n}",
    );
    let report =
        "UCLASS() class AMeter : public APawn { UFUNCTION(Server, Reliable) void ServerNote(); };
void AMeter::ServerNote_Implementation() { Count(); }\n";
    guards(
        "AActor",
        "void Dim(AMeter* Meter);",
        &format!(
            "{report}void ULamp::Dim(AMeter* Meter)\n{{\n\tGlow = 0;\n\tMeter->ServerNote();\n}}"
        ),
        &format!(
            "{report}void ULamp::Dim(AMeter* Meter)\n{{\n\tif (HasAuthority())\n\t{{\n\t\tGlow = 0;\n\t}}\n\tMeter->ServerNote();\n}}"
        ),
    );
}

#[test]
fn no_guard_that_leaves_a_caller_hanging_or_out_of_range() {
    let members = "UPROPERTY(Replicated) TArray<int32> Bulbs; void Edit(); void Use(); int32 Count() { return Bulbs.Num(); }";
    for (edit, caller, fixes) in [
        ("Bulbs.Pop();", "while (Bulbs.Num() > 0) Edit();", 0),
        ("Bulbs.Pop();", "while (Count() > 0) Edit();", 0),
        ("Bulbs.Add(1);", "Edit(); Show(Bulbs.Last());", 0),
        ("Bulbs.SetNum(4);", "Edit(); Show(Bulbs[0]);", 0),
        ("Bulbs.Pop();", "for (int32 At = 0; At < Bulbs.Num(); ++At) Edit();", 1),
        (
            "for (int32 At = 0; At < 2; ++At) Bulbs.Pop();",
            "for (int32 At = 0; At < 3; ++At) Edit();",
            1,
        ),
        ("Bulbs.Pop();", "if (HasAuthority()) while (Bulbs.Num() > 0) Edit();", 1),
        ("Bulbs.Add(1);", "Edit(); for (int32 At = 0; At < Bulbs.Num(); ++At) Show(Bulbs[At]);", 1),
    ] {
        let code = format!("void ULamp::Edit() {{ {edit} }}\nvoid ULamp::Use() {{ {caller} }}");
        assert_eq!(finding("AActor", members, &code).fixes.len(), fixes, "{caller}");
    }
}

#[test]
fn no_guard_in_code_that_steers_a_pawn() {
    let code = "void ULamp::Drift() {\nGlow = Sample();\nAddMovementInput(Ahead, Glow);\n}";
    let found = finding("APawn", "void Drift();", code);
    assert!(found.fixes.is_empty());
    assert!(found.help.unwrap().contains("steers the pawn"));
}

#[test]
fn the_help_names_a_replay_as_certain_only_with_a_path_from_it() {
    let members = "UFUNCTION(NetMulticast, Reliable) void MulticastDim(); void Dim(); void Pick(); bool bArmed;";
    let help = |call: &str| {
        let code = format!(
            "void ULamp::MulticastDim_Implementation() {{ {call} }}
void ULamp::Pick() {{ if (HasAuthority()) {{ bArmed = true; Glow = 1; }} }}
void ULamp::BeginPlay() {{ Dim(); }}
void ULamp::Dim() {{ Glow = 0; }}"
        );
        finding("AActor", &format!("{members} void BeginPlay() override;"), &code).help.unwrap()
    };
    assert!(help("Dim();").starts_with("`MulticastDim` runs"));
    assert!(help("if (bArmed) Dim();").starts_with("`MulticastDim` may run"));
}

#[test]
fn a_caller_in_test_code_is_no_prediction() {
    let caller = |folder: &str| {
        let code = format!(
            "void ULamp::Dim() {{ Glow = 0; }}
//- Source/Game/{folder}/Rig.h
UCLASS() class ARig : public AActor {{
    UFUNCTION(Server, Reliable) void ServerTry();
    void Try(ULamp* Lamp) {{ Lamp->Dim(); ServerTry(); }}
}};"
        );
        finding("AActor", "UFUNCTION(BlueprintCallable) void Dim();", &code)
    };
    assert_eq!(caller("Tests").fixes.len(), 1);
    assert_eq!(caller("Rigs").fixes, []);
}

#[test]
fn advice_speaks_of_clients_only_where_they_may_run_the_code() {
    let help = |caller: &str| {
        let code = format!("int32& ULamp::Dim() {{ Glow = 0; return Spare; }} {caller}");
        finding("AActor", "int32& Dim(); void Rest();", &code).help.unwrap()
    };
    assert!(help("").starts_with("An early return would skip code that clients may need."));
    let guarded = help("void ULamp::Rest() { if (HasAuthority()) Dim(); }");
    assert!(guarded.starts_with("No early return fits here."), "{guarded}");
}

#[test]
fn no_guard_around_a_latch_alone() {
    let fixes = |test: &str| {
        let members = "void Tick(float Dt) override; UPROPERTY(Replicated) bool bBlown; bool bOff;";
        let code = format!(
            "void ULamp::Tick(float Dt)\n{{\n\tif ({test}) return;\n\tbBlown = true;\n\tShatter();\n}}"
        );
        finding("AActor", members, &code).fixes.len()
    };
    assert_eq!((fixes("bBlown"), fixes("bOff")), (0, 1));
}

#[test]
fn no_guard_where_begin_play_goes_on_to_copy_the_start_value() {
    let starting = |next: &str| {
        let code = format!("void ULamp::BeginPlay()\n{{\n\tGlow = Roll();\n\t{next}\n}}");
        finding("AActor", "void BeginPlay() override; int32 FullGlow;", &code)
    };
    assert!(starting("FullGlow = Glow;").fixes.is_empty());
    assert!(!starting("Show(Glow);").fixes.is_empty());
}

#[test]
fn no_guard_on_the_reset_alone_of_what_clients_also_start() {
    let starting = |start: &str| {
        let members = format!(
            "void Tick(float Delta) override; void ResetGlow(); UFUNCTION(BlueprintCallable) void Light() {{ {start} }}"
        );
        let code = "void ULamp::Tick(float Delta) { ResetGlow(); }\nvoid ULamp::ResetGlow()\n{\n\tGlow = 0;\n}";
        finding("AActor", &members, code)
    };
    assert!(starting("Glow = 9;").fixes.is_empty());
    assert!(!starting("if (HasAuthority()) Glow = 9;").fixes.is_empty());
}

#[test]
fn no_guard_around_a_statement_that_the_rest_cannot_do_without() {
    for (body, fixes) in [
        ("int32 Rest;\nGlow -= Split(Rest);\nShow(Rest);", 0),
        ("int32 Rest = 0;\nGlow -= Split(Rest);\nShow(Rest);", 1),
        ("while (Queue.Num() > 0) {\nGlow += Queue.Pop();\n}", 0),
        ("for (int32 At = 0; At < 3 || Glow < 9; ++At) {\nGlow += 1;\n}", 0),
        ("while (Glow >= Waited) {\nGlow -= Waited;\nWaited = NextLevel();\n}", 0),
        ("bool bMore = true;\nwhile (bMore) {\nGlow -= 1;\nbMore = Glow > 0;\n}", 0),
        ("int32 Job = 0;\nwhile (Jobs.Dequeue(Job)) {\nGlow += Job;\n}", 1),
        ("for (; Waited > Period; Waited -= Period) {\nGlow += 1;\n}", 1),
        ("Glow =\n#if WITH_EDITOR\n1;\n#else\n2;\n#endif", 0),
    ] {
        let code = format!("void ULamp::Tick(float Delta)\n{{\nHum();\n{body}\n}}");
        let members = "void Tick(float Delta) override; TArray<int32> Queue; float Waited;";
        assert_eq!(finding("AActor", members, &code).fixes.len(), fixes, "{body}");
    }
}

#[test]
fn none_for_what_set_up_an_unbound_on_rep_or_editor_code_calls() {
    for (caller, why) in [
        ("void PostInitProperties() override { Dim(); }", "set a default"),
        ("void OnRep_Glow() { Dim(); }", "on clients on purpose"),
        ("#if WITH_EDITOR\nvoid Preview() { Dim(); }\n#endif", "The editor runs this"),
    ] {
        let found = finding(
            "UActorComponent",
            &format!("void Dim();\n{caller}"),
            "void ULamp::Dim() { Glow = 0; }",
        );
        assert!(found.fixes.is_empty() && found.help.unwrap().contains(why), "{caller}");
    }
}

#[test]
fn none_below_a_loop_that_is_not_seen_to_end() {
    for (caller, fixes) in [
        ("while (Debt > 0) Debt -= Take(Debt);", 0),
        ("int32 Left = 3; while (Left > 0) { const int32 Got = Take(Left); Left -= Got; }", 0),
        ("while (Debt >= Need()) { Debt -= Need(); Take(1); }", 0),
        ("while (Glow > 6 && Debt > 0) { Take(1); Debt--; }", 0),
        ("while (IsLit()) TakeOne();", 0),
        ("if (Glow > 0) { Take(1); Pay(); }", 0),
        ("int32 Slot = 0; while (!Take(Slot)) { ++Slot; }", 0),
        ("for (int32 At = 0; Slots[At % 4] < 5; ++At) TakeOne();", 0),
        ("for (int32 At = 0; Slots.IsValidIndex(At); ++At) TakeOne();", 1),
        ("while (Debt > 0) { Take(1); Debt--; }", 1),
        ("for (int32 At = 0; At < Need(); At += 2) TakeOne();", 1),
        ("if (HasAuthority()) { while (IsLit()) TakeOne(); }", 1),
    ] {
        let members = format!(
            "int32 Debt; int32 Take(int32 By); void TakeOne() {{ Take(1); }} void Pay() {{ {caller} }}"
        );
        let code = "int32 ULamp::Take(int32 By) { Glow -= By; return By; }";
        assert_eq!(finding("AActor", &members, code).fixes.len(), fixes, "{caller}");
    }
}

#[test]
fn none_around_the_step_that_ends_a_recursion_or_closes_a_field() {
    let members = "void Dim(); UPROPERTY(Replicated) FState State;";
    for (test, write, rest, why) in [
        ("Glow < 1", "Glow--;", "Dim();", "never leave"),
        ("State.bDone", "State.bDone = true;", "Burst();", "running twice"),
    ] {
        let code = format!(
            "USTRUCT() struct FState {{ UPROPERTY() bool bDone; }};\nvoid ULamp::Dim()\n{{\n\tif ({test}) return;\n\t{write}\n\tif (HasAuthority()) Tell();\n\t{rest}\n}}"
        );
        let found = finding("AActor", members, &code);
        assert!(found.fixes.is_empty() && found.help.unwrap().contains(why), "{write}");
    }
}

#[test]
fn none_around_what_a_helper_then_takes_for_granted() {
    let members =
        "void Dim(); UPROPERTY(Replicated) ABulb* Bulb; UPROPERTY(Replicated) TArray<int32> Steps;";
    for (write, helper, fixes) in [
        ("Bulb = Find();", "Bulb->Attach();", 0),
        ("Bulb = Find();", "if (Bulb) Bulb->Attach();", 1),
        ("Steps.Add(1);", "Show(Steps[0]);", 0),
    ] {
        let code = format!(
            "void ULamp::Dim()\n{{\n\t{write}\n\tGoOn();\n\tif (HasAuthority()) Tell();\n}}"
        );
        let members = format!("{members} void GoOn() {{ {helper} }}");
        assert_eq!(finding("AActor", &members, &code).fixes.len(), fixes, "{helper}");
    }
}

#[test]
fn none_that_leaves_a_blueprint_getter_null_for_good() {
    let rule = crate::find("RP-11").unwrap();
    let bulb = "UCLASS() class ABulb : public AActor { ABulb() { bReplicates = true; } };\n";
    let code = "void ULamp::BeginPlay()\n{\n\tBulb = GetWorld()->SpawnActor<ABulb>();\n}";
    for (getter, property, fixes) in [
        ("BlueprintPure", "", 0),
        ("BlueprintPure", "Replicated", 1),
        ("BlueprintPure, BlueprintAuthorityOnly", "", 1),
        ("", "", 1),
    ] {
        let members = format!(
            "ULamp() {{ bReplicates = true; }} void BeginPlay() override;
UFUNCTION({getter}) ABulb* GetBulb() {{ return Bulb; }} UPROPERTY({property}) ABulb* Bulb;"
        );
        let text = format!("{}{bulb}//- Lamp.cpp\n{code}", header("AActor", &members));
        let found = crate::check(&project(&text), &[rule], None).findings.remove(0);
        assert_eq!(found.fixes.len(), fixes, "{getter}, {property}");
    }
}
