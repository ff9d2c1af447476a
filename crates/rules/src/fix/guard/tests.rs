use crate::testing::{check_fix, project};
use crate::{Finding, Rule};

fn rule() -> &'static Rule {
    crate::find("NA-04").unwrap()
}

fn header(base: &str, members: &str) -> String {
    format!(
        "//- Lamp.h\nUCLASS() class ULamp : public {base} {{\npublic:\n{members}\nUPROPERTY(Replicated) int32 Glow;\n}};\n"
    )
}

#[track_caller]
fn guards(base: &str, members: &str, before: &str, after: &str) {
    check_fix(
        rule(),
        &format!("{}//- Lamp.cpp\n{before}", header(base, members)),
        &format!("//- Lamp.cpp\n{after}"),
    );
}

fn finding(base: &str, members: &str, code: &str) -> Finding {
    let project = project(&format!("{}//- Lamp.cpp\n{code}", header(base, members)));
    crate::check(&project, &[rule()], None).findings.remove(0)
}

#[test]
fn uses_the_test_that_compiles_in_the_class() {
    for (base, test, include) in [
        ("AActor", "!HasAuthority()", ""),
        ("UPawnComponent", "!HasAuthority()", ""),
        ("UActorComponent", "GetOwnerRole() != ROLE_Authority", ""),
        ("UAbilitySystemComponent", "!IsOwnerActorAuthoritative()", ""),
        ("UGameplayAbility", "!HasAuthority(&CurrentActivationInfo)", ""),
        (
            "UAttributeSet",
            "!GetOwningActor()->HasAuthority()",
            "#include \"GameFramework/Actor.h\"\n",
        ),
        (
            "UWorldSubsystem",
            "GetWorld()->GetNetMode() == NM_Client",
            "#include \"Engine/World.h\"\n",
        ),
        (
            "UAbilityTask",
            "!Ability || !Ability->GetCurrentActorInfo() || !Ability->GetCurrentActorInfo()->IsNetAuthority()",
            "#include \"Abilities/GameplayAbility.h\"\n",
        ),
    ] {
        guards(
            base,
            "void Dim();",
            "#include \"Lamp.h\"\n\nvoid ULamp::Dim()\n{\n\tGlow = 0;\n}",
            &format!(
                "#include \"Lamp.h\"\n{include}\nvoid ULamp::Dim()\n{{\n\tif ({test})\n\t{{\n\t\treturn;\n\t}}\n\n\tGlow = 0;\n}}"
            ),
        );
    }
}

#[test]
fn avoids_a_has_authority_that_means_something_else() {
    guards(
        "AActor",
        "void Dim(); bool HasAuthority() const { return bMine; }",
        "void ULamp::Dim() { Glow = 0; }",
        "void ULamp::Dim() { if (GetLocalRole() != ROLE_Authority) { return; } Glow = 0; }",
    );
}

#[test]
fn returns_a_value_of_the_right_type() {
    for (ty, value) in [
        ("bool", "false"),
        ("int32", "0"),
        ("float", "0.f"),
        ("AActor*", "nullptr"),
        ("FName", "{}"),
    ] {
        guards(
            "AActor",
            &format!("{ty} Dim();"),
            &format!("{ty} ULamp::Dim() {{ Glow = 0; return Last; }}"),
            &format!(
                "{ty} ULamp::Dim() {{ if (!HasAuthority()) {{ return {value}; }} Glow = 0; return Last; }}"
            ),
        );
    }
}

#[test]
fn keeps_a_leading_super_call_and_the_files_style() {
    guards(
        "ABulb",
        "void Dim() override;",
        "void ULamp::Dim() {\n  Super::Dim();\n  Glow = 0;\n}\n//- Bulb.h\nUCLASS() class ABulb : public AActor { public: virtual void Dim(); };",
        "void ULamp::Dim() {\n  Super::Dim();\n\n  if (!HasAuthority()) {\n    return;\n  }\n  Glow = 0;\n}",
    );
}

#[test]
fn wraps_the_write_where_clients_need_the_rest() {
    guards(
        "AActor",
        "void BeginPlay() override; void Dim();",
        "void ULamp::BeginPlay() { Dim(); }\nvoid ULamp::Dim()\n{\n\tGlow = 0;\n\tPlayFizzle();\n}",
        "void ULamp::BeginPlay() { Dim(); }\nvoid ULamp::Dim()\n{\n\tif (HasAuthority())\n\t{\n\t\tGlow = 0;\n\t}\n\tPlayFizzle();\n}",
    );
}

#[test]
fn never_skips_a_trailing_super_call_or_end_ability() {
    for last in ["Super::Dim();", "K2_EndAbility();"] {
        guards(
            "UGameplayAbility",
            "void Dim();",
            &format!("void ULamp::Dim()\n{{\n\tGlow = 0;\n\t{last}\n}}"),
            &format!(
                "void ULamp::Dim()\n{{\n\tif (HasAuthority(&CurrentActivationInfo))\n\t{{\n\t\tGlow = 0;\n\t}}\n\t{last}\n}}"
            ),
        );
    }
}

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
fn uses_a_plain_objects_own_test_and_keeps_its_usual_answer() {
    guards(
        "UObject",
        "bool IsAuthority() const { return Holder && Holder->HasAuthority(); }\nint32 Dim();",
        "int32 ULamp::Dim()\n{\n\t--Glow;\n\treturn Glow;\n}",
        "int32 ULamp::Dim()\n{\n\tif (!IsAuthority())\n\t{\n\t\treturn Glow;\n\t}\n\n\t--Glow;\n\treturn Glow;\n}",
    );
}

#[test]
fn also_guards_what_the_on_rep_does_for_clients() {
    let members = "void BeginPlay() override { Dim(); } void Dim(); void Redraw();
UPROPERTY(ReplicatedUsing = OnRep_Lit) bool bLit; UFUNCTION() void OnRep_Lit() { Redraw(); }";
    guards(
        "AActor",
        members,
        "void ULamp::Dim()\n{\n\tbLit = false;\n\tRedraw();\n}",
        "void ULamp::Dim()\n{\n\tif (!HasAuthority())\n\t{\n\t\treturn;\n\t}\n\n\tbLit = false;\n\tRedraw();\n}",
    );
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
fn a_function_that_tests_authority_in_part_keeps_its_other_work() {
    let code = |write: &str| {
        format!("void ULamp::Dim()\n{{\n\t{write}\n\tif (HasAuthority()) Tell();\n\tFade();\n}}")
    };
    guards(
        "AActor",
        "void Dim();",
        &code("Glow = 0;"),
        &code("if (HasAuthority())\n\t{\n\t\tGlow = 0;\n\t}"),
    );
}

#[test]
fn no_guard_where_teardown_needs_the_function() {
    let members = "void Dim(); void EndPlay(EEndPlayReason::Type Reason) override { Dim(); }";
    let finding = finding("AActor", members, "void ULamp::Dim() { Glow = 0; }");
    assert!(finding.help.unwrap().contains("`EndPlay` runs this on clients to clean up"));
}

#[test]
fn an_actor_below_an_unindexed_base_is_known_by_its_prefix() {
    let mill = |guard: &str| {
        format!(
            "//- Mill.h\nUCLASS() class AMill : public AStudioBuilding {{ public: UPROPERTY(Replicated) int32 Ore; void Eat() {{ {guard}Ore--; }} }};"
        )
    };
    check_fix(rule(), &mill(""), &mill("if (!HasAuthority()) { return; } "));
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
fn an_early_return_answers_through_a_flag_and_leaves_no_output_unset() {
    guards(
        "AActor",
        "void Dim(bool& bDone);",
        "void ULamp::Dim(bool& bDone)\n{\n\tGlow = 0;\n\tbDone = true;\n}",
        "void ULamp::Dim(bool& bDone)\n{\n\tif (!HasAuthority())\n\t{\n\t\tbDone = false;\n\t\treturn;\n\t}\n\n\tGlow = 0;\n\tbDone = true;\n}",
    );
    guards(
        "AActor",
        "void Dim(int32& Was);",
        "void ULamp::Dim(int32& Was)\n{\n\tWas = Glow;\n\tGlow = 0;\n}",
        "void ULamp::Dim(int32& Was)\n{\n\tWas = Glow;\n\tif (HasAuthority())\n\t{\n\t\tGlow = 0;\n\t}\n}",
    );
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

const BULB: &str = "void BeginPlay() override; void Tick(float Delta) override; ABulb* Fit(); UPROPERTY(Replicated) ABulb* Bulb;";

#[test]
fn takes_in_the_set_up_of_the_object_that_it_guards() {
    guards(
        "AActor",
        BULB,
        "void ULamp::BeginPlay()\n{\n\tBulb = Order();\n\tBulb->Lamp = this;\n\tBulb->Root()->Screw();\n\tHum();\n}",
        "void ULamp::BeginPlay()\n{\n\tif (HasAuthority())\n\t{\n\t\tBulb = Order();\n\t\tBulb->Lamp = this;\n\t\tBulb->Root()->Screw();\n\t}\n\tHum();\n}",
    );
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
fn a_library_call_is_no_call_of_an_unindexed_parent() {
    let set = |guard: &str| {
        format!(
            "//- Lamp.cpp\nvoid ALamp::Set(int32 To)\n{{\n{guard}\tGlow = FMath::Max(To, 0);\n}}"
        )
    };
    let header = header("AVendorLamp", "void Set(int32 To);").replace("ULamp", "ALamp");
    let guard = "\tif (!HasAuthority())\n\t{\n\t\treturn;\n\t}\n\n";
    check_fix(rule(), &(header + &set("")), &set(guard));
}

#[test]
fn other_work_is_kept_below_the_callback_of_an_unindexed_parent() {
    let build =
        |write: &str| format!("//- Lamp.cpp\nvoid ALamp::Build()\n{{\n{write}\n\tAddMeshes();\n}}");
    let members = "void Build(); void Tick(float Seconds) override { Build(); }";
    let header = header("AVendorLamp", members).replace("ULamp", "ALamp");
    let guarded = "\tif (HasAuthority())\n\t{\n\t\tGlow = 1;\n\t}";
    check_fix(rule(), &(header + &build("\tGlow = 1;")), &build(guarded));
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
fn other_work_is_kept_where_a_client_comes_through_an_object_that_it_made() {
    let timer = "UCLASS() class UEggTimer : public UObject { public: void Ring() { Lamp->Build(); } ULamp* Lamp; };
UCLASS() class ACook : public ACharacter { UEggTimer* Timer; void Wind() { Timer = NewObject<UEggTimer>(); } void BeginPlay() override { Timer->Ring(); } };\n";
    let build =
        |write: &str| format!("{timer}void ULamp::Build()\n{{\n{write}\n\tAddMeshes();\n}}");
    let guarded = "\tif (HasAuthority())\n\t{\n\t\tGlow = 1;\n\t}";
    guards("AActor", "void Build();", &build("\tGlow = 1;"), &build(guarded));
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
fn refuses_with_no_index_where_zero_would_be_one() {
    for (last, refusal) in [
        ("return Bulbs.Add(Glow);", "INDEX_NONE"),
        ("const int32 Index = Pick();\n\treturn Index;", "INDEX_NONE"),
        ("if (bBroken) return -1;\n\treturn Pick();", "INDEX_NONE"),
        ("return Bulbs.Num();", "0"),
    ] {
        let lamp =
            |guard: &str| format!("int32 ULamp::Dim()\n{{\n{guard}\tGlow = 0;\n\t{last}\n}}");
        let guard = format!("\tif (!HasAuthority())\n\t{{\n\t\treturn {refusal};\n\t}}\n\n");
        guards("AActor", "int32 Dim();", &lamp(""), &lamp(&guard));
    }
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
fn leaves_a_client_its_local_effects() {
    for (name, rest) in [
        ("Dim", "PlayAnimMontage(Flicker);"),
        ("Dim", "Movement->MaxWalkSpeed = 900;"),
        ("Initialize", "Holder = By;"),
    ] {
        let code =
            |write: &str| format!("void ULamp::{name}(AActor* By)\n{{\n\t{write}\n\t{rest}\n}}");
        guards(
            "AActor",
            &format!("UFUNCTION(BlueprintCallable) void {name}(AActor* By); AActor* Holder;"),
            &code("Glow = 0;"),
            &code("if (HasAuthority())\n\t{\n\t\tGlow = 0;\n\t}"),
        );
    }
}

#[test]
fn never_reports_success_for_what_it_refuses() {
    for (ty, parameter, result) in [
        ("EDimmed", "int32 By", "EDimmed::Success"),
        ("int32", "int32 By", "By - Taken"),
        ("int32", "int32 By", "FMath::Max(0, By - Taken)"),
        ("bool", "int32& Left", "(Left = 1)"),
    ] {
        let code = format!(
            "enum class EDimmed {{ Success, TooDark }};\n{ty} ULamp::Dim({parameter})\n{{\n\tGlow = 0;\n\treturn {result};\n}}"
        );
        let found = finding("AActor", &format!("{ty} Dim({parameter});"), &code);
        assert_eq!(found.fixes, [], "{ty}");
    }
    guards(
        "AActor",
        "EDimmed Dim();",
        "enum class EDimmed { Failed, Done };\nEDimmed ULamp::Dim() { Glow = 0; return EDimmed::Done; }",
        "enum class EDimmed { Failed, Done };\nEDimmed ULamp::Dim() { if (!HasAuthority()) { return {}; } Glow = 0; return EDimmed::Done; }",
    );
}

#[test]
fn a_sound_does_not_leave_a_client_the_reward_without_the_cost() {
    let code = |guard: &str| {
        format!(
            "void ULamp::Dim() {{ {guard}Glow--; Refill(); PlaySoundAtLocation(this, Pop, At); }}"
        )
    };
    let guarded = code("if (!HasAuthority()) { return; } ");
    guards("AActor", "void Dim(); void Refill();", &code(""), &guarded);
}

#[test]
fn no_error_is_success() {
    for first in ["NoError", "None"] {
        let code = format!(
            "enum class EDimError {{ {first}, TooDark }};\nEDimError ULamp::Dim() {{ Glow = 0; return Last; }}"
        );
        assert_eq!(finding("AActor", "EDimError Dim();", &code).fixes, [], "{first}");
    }
}

#[test]
fn a_long_helper_with_a_guard_of_its_own_leaves_the_early_return() {
    let work = "Count = Count + Weight * 2; ".repeat(40);
    let members = format!(
        "bool Fuel() {{ if (!HasAuthority()) return false; {work} return true; }}\nvoid Light();"
    );
    guards(
        "AActor",
        &members,
        "void ULamp::Light()\n{\n\tGlow -= 1;\n\tFuel();\n}\n",
        "void ULamp::Light()\n{\n\tif (!HasAuthority())\n\t{\n\t\treturn;\n\t}\n\n\tGlow -= 1;\n\tFuel();\n}\n",
    );
}

#[test]
fn no_empty_result_that_means_success_or_does_not_compile() {
    let types = "enum EDone { Done, Failed }; enum ELit { NotLit, Lit };
struct FDone { bool bOk = true; }; struct FLit { bool bOk = false; };
struct FDoneToo : FDone {}; struct FCode { ECode Code = ECode::Success; };
struct FTry { bool bFailed; }; struct FView { FLit& Lit; };
class FKey { FKey(); }; struct FLock { FLock() = delete; }; struct FPin { explicit FPin(); };\n";
    for (ty, fixes) in [
        ("TEnumAsByte<EDone>", 0),
        ("TEnumAsByte<ELit>", 1),
        ("EBTNodeResult::Type", 0),
        ("EDataValidationResult", 0),
        ("FDone", 0),
        ("FLit", 1),
        ("FDoneToo", 0),
        ("FCode", 0),
        ("FTry", 0),
        ("FView", 0),
        ("FKey", 0),
        ("FLock", 0),
        ("FPin", 0),
        ("TCoroutine<>", 0),
        ("TNotNull<AActor*>", 0),
        ("TArray<int32>", 1),
        ("TWeakObjectPtr<AActor>", 1),
    ] {
        let code = format!("{types}{ty} ULamp::Dim() {{ Glow = 0; return Make(); }}");
        assert_eq!(finding("AActor", &format!("{ty} Dim();"), &code).fixes.len(), fixes, "{ty}");
    }
}

#[test]
fn asks_only_a_pointer_that_the_server_has_in_any_case() {
    let test = |members: &str, code: &str| {
        let fix = finding("AActor", members, code).fixes.pop()?;
        Some(fix.edits.last()?.text.split(['!', ' ']).find(|it| it.contains("->"))?.to_owned())
    };
    for body in [
        "if (By) By->Tell(); Lamp->Glow = 0;",
        "if (Lamp) Lamp->Glow = 0;",
        "const bool bKnown = IsValid(By); if (bKnown) By->Tell(); Lamp->Glow = 0;",
    ] {
        let member = format!("static void Dim(AActor* By, ULamp* Lamp) {{ {body} }}");
        assert!(test(&member, "").unwrap().starts_with("Lamp->"), "{body}");
    }
    for (owner, first, is_asked) in
        [("Owner", "", true), ("Owner", "Owner = Lamp;", false), ("OldOwner", "", false)]
    {
        let code = format!(
            "struct FPlug {{ AActor* {owner}; void Pull(ULamp* Lamp) {{ {first} Lamp->Glow = 0; }} }};"
        );
        assert_eq!(test("", &code).is_some(), is_asked, "{code}");
    }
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
fn no_guard_around_a_change_that_is_then_reported_as_made() {
    for (result, rest, fixes) in [
        ("void", "Outcome = EOutcome::Succeeded;", 0),
        ("void", "Outcome = Ask();", 1),
        ("ABulb*", "return New;", 0),
    ] {
        let signature = "Dim(ABulb* New, EOutcome& Outcome)";
        let code = format!(
            "{result} ULamp::{signature}\n{{\n\tBulbs.Add(New);\n\tif (HasAuthority()) Tell();\n\t{rest}\n}}"
        );
        let members = format!("{result} {signature}; UPROPERTY(Replicated) TArray<ABulb*> Bulbs;");
        assert_eq!(finding("AActor", &members, &code).fixes.len(), fixes, "{rest}");
    }
}

#[test]
fn none_for_what_an_unbound_on_rep_or_editor_code_calls() {
    for (caller, why) in [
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
fn a_function_that_compares_its_role_keeps_its_other_work() {
    let code = |write: &str| {
        format!(
            "void ULamp::Dim()\n{{\n\t{write}\n\tif (GetLocalRole() == ROLE_Authority) Tell();\n\tFade();\n}}"
        )
    };
    guards(
        "AActor",
        "void Dim();",
        &code("Glow = 0;"),
        &code("if (HasAuthority())\n\t{\n\t\tGlow = 0;\n\t}"),
    );
}
