mod exposure;
mod helpers;
mod intent;
mod spellings;
mod toggles;

use super::RULE;
use crate::Finding;
use crate::testing::check;

const TURRET: &str = "
//- Turret.h
USTRUCT() struct FMagazine {
    UPROPERTY() int32 Rounds;
    UPROPERTY(NotReplicated) int32 LastSeen;
    void Spend() { --Rounds; }
};
UCLASS() class ATurret : public APawn {
public:
    ATurret();
    void BeginPlay() override;
    void EndPlay(const EEndPlayReason::Type Reason) override;
    void Tick(float Delta) override;
    void OnRegister() override;
    void PreNetReceive() override;
    void PossessedBy(AController* By) override;
    void SetupPlayerInputComponent(UInputComponent* Input) override;
    void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override;
    void SetHeat(float Value);
    void AddHeat(float Value);
    UFUNCTION(Server, Reliable) void ServerSetHeat(float Value);
    UFUNCTION(Client, Reliable) void ClientCorrect(float Value);
    UFUNCTION() void OnRep_Heat();
    UPROPERTY(ReplicatedUsing = OnRep_Heat) float Heat;
    UPROPERTY(Replicated) TArray<FMagazine> Magazines;
private:
    void OnFirePressed();
    void Cool();
    UFUNCTION() void OnTouched(AActor* Self, AActor* Other);
    bool IsBoss() const;
    bool bCooling = false;
};
//- Turret.cpp
";
const SETTER: &str = "void ATurret::SetHeat(float Value) { Heat = Value; }\n";
const COOLING: &str = "void ATurret::Cool() { if (HasAuthority()) Heat -= 1; }\n";
const INPUT: &str = "void ATurret::SetupPlayerInputComponent(UInputComponent* Input) {
    Input->BindAction(\"Fire\", IE_Pressed, this, &ATurret::OnFirePressed); }\n";

#[track_caller]
fn turret(code: &str) -> Vec<Finding> {
    check(&RULE, &format!("{TURRET}{code}"))
}

#[test]
fn every_kind_of_write() {
    for (write, token) in [
        ("Heat += Value;", "Heat"),
        ("this->Heat++;", "Heat"),
        ("Magazines[0].Rounds = 1;", "Magazines"),
        ("Magazines.RemoveAt(0);", "Magazines"),
        ("Magazines.Last().Spend();", "Magazines"),
        ("for (FMagazine& Each : Magazines) { Each.Rounds = 0; }", "Magazines"),
    ] {
        turret(&format!("void ATurret::SetHeat(float Value) {{ {write} }}\n// ^ info `{token}`"));
    }
}

#[test]
fn a_write_through_an_output_parameter() {
    let call = "void ATurret::SetHeat(float Value) { Gauge(Value, Heat); }";
    for helper in [
        "void Gauge(float In, float& Out) { Out = In; }",
        "void Store(float& To) { To = 1; } void Gauge(float In, float& Out) { Store(Out); }",
    ] {
        turret(&format!("{helper}\n{call}\n// ^ info `Heat`"));
    }
    for helper in [
        "void Gauge(float In, float Copy) { Copy = In; }",
        "void Gauge(float In, float& Read) { Show(Read); }",
        "void Gauge(float In, float& Out) { if (GWorld->GetNetMode() != NM_Client) Out = In; }",
        "void Gauge(float In, float& Out);",
    ] {
        turret(&format!("{helper}\n{call}"));
    }
    turret(
        "void Note(FMagazine& Each) { Each.LastSeen = 1; }
void ATurret::SetHeat(float Value) { for (FMagazine& Each : Magazines) Note(Each); }",
    );
}

#[test]
fn quiet_for_what_only_looks_like_a_write() {
    for code in [
        "float Heat = Value; Heat *= 2;",
        "if (Heat == Value) { Log(Magazines.Num()); }",
        "Magazines[0].LastSeen = 1;",
        "for (FMagazine Copy : Magazines) { Copy.Rounds = 0; }",
        "ATurret* Twin = GetWorld()->SpawnActor<ATurret>(); Twin->Heat = Value;",
    ] {
        turret(&format!("void ATurret::SetHeat(float Value) {{ {code} }}"));
    }
}

#[test]
fn quiet_behind_every_spelling_of_a_guard() {
    let helper = "bool ATurret::IsBoss() const { return GetLocalRole() == ROLE_Authority; }\n";
    for guard in [
        "if (!HasAuthority()) return;",
        "if (HasAuthority() == false) { Warn(); return; }",
        "if (Value > 0 && HasAuthority())",
        "if (Value < 0 || !GetOwner()->HasAuthority()) return;",
        "if (GetLocalRole() < ROLE_Authority) return;",
        "if (ROLE_Authority == Role)",
        "if (GetLocalRole() >= ENetRole::ROLE_Authority)",
        "if (GetNetMode() != NM_Client)",
        "if (IsNetMode(NM_Client)) return;",
        "if (!HasAuthority()) { Ask(); } else",
        "if (AGameModeBase* Mode = GetWorld()->GetAuthGameMode())",
        "check(HasAuthority());",
        "GAME_CHECK(GetLocalRole() == ROLE_Authority);",
        "studioensure(HasAuthority());",
        "if (!ensureMsgf(HasAuthority(), TEXT(\"server\"))) return;",
        "const bool bMine = HasAuthority(); if (bMine)",
        "if (IsBoss())",
    ] {
        turret(&format!("{helper}void ATurret::SetHeat(float Value) {{ {guard} Heat = Value; }}"));
    }
}

#[test]
fn a_test_that_does_not_dominate_is_no_guard() {
    let helper = "bool ATurret::IsBoss() const { return Rank > 3; }\n";
    for guard in [
        "if (HasAuthority()) { Warn(); }",
        "if (!HasAuthority()) { Warn(); }",
        "if (IsBoss())",
        "SetChecked(HasAuthority());",
        "GAME_TRACE(HasAuthority());",
        "GAME_CHECK_FALSE(HasAuthority());",
        "\n#if WITH_SERVER_CODE\nWarn();\n#endif\n",
    ] {
        turret(&format!(
            "{helper}void ATurret::SetHeat(float Value) {{ {guard} Heat = Value; }}\n// ^ info `Heat`"
        ));
    }
}

#[test]
fn a_client_that_reaches_it_makes_a_warning_with_the_chain() {
    let code = format!(
        "{INPUT}void ATurret::OnFirePressed() {{ SetHeat(1); }}\n{SETTER}// ^ warning `Heat`"
    );
    let finding = &turret(&code)[0];
    assert!(finding.message.contains("called from `OnFirePressed`, an input handler"));
    assert!(finding.related.iter().any(|step| step.message.contains("bound to input")));
    let shared = format!("{code}\nvoid ATurret::PossessedBy(AController* By) {{ SetHeat(0); }}");
    assert!(turret(&shared)[0].help.as_ref().unwrap().contains("until a Server RPC asks"));
}

#[test]
fn overlaps_and_begin_play_run_on_clients() {
    turret(
        "void ATurret::BeginPlay() { OnActorBeginOverlap.AddDynamic(this, &ATurret::OnTouched); }
void ATurret::OnTouched(AActor* Self, AActor* Other) { Heat = 0; }
// ^ warning `Heat`",
    );
    let findings =
        turret(&format!("{COOLING}void ATurret::BeginPlay() {{ Heat = 9; }}\n// ^ warning `Heat`"));
    assert!(findings[0].message.contains("joins late"));
}

#[test]
fn no_warning_in_a_function_that_is_written_for_clients() {
    turret(&format!(
        "void ATurret::BeginPlay() {{ SetHeat(1); }}\nvoid ATurret::OnRep_Heat() {{ SetHeat(Heat); }}\n{SETTER}// ^ info `Heat`"
    ));
    turret(
        "void ATurret::BeginPlay() { SetHeat(1); }
void ATurret::SetHeat(float Value) { Heat = Value; if (IsLocallyControlled()) ShowGauge(); }
// ^ info `Heat`",
    );
}

#[test]
fn quiet_for_an_attribute_initialiser() {
    check(
        &RULE,
        "//- Vitals.h
UCLASS() class UVitals : public UAttributeSet {
public:
    UPROPERTY(Replicated) FGameplayAttributeData Grit;
    void InitGrit(float Value) { Grit.SetBaseValue(Value); }
};",
    );
}

#[test]
fn quiet_where_only_the_server_or_the_engine_writes() {
    turret(
        "ATurret::ATurret() { Heat = 0; }
void ATurret::OnRegister() { Heat = 0; }
void ATurret::EndPlay(const EEndPlayReason::Type Reason) { Magazines.Empty(); }
void ATurret::PossessedBy(AController* By) { Heat = 0; }
void ATurret::OnRep_Heat() { Heat = FMath::Max(Heat, 0); }
void ATurret::ServerSetHeat_Implementation(float Value) { Heat = Value; }
void ATurret::Tick(float Delta) { if (HasAuthority()) Cool(); }
void ATurret::Cool() { Heat -= 1; }",
    );
}

#[test]
fn quiet_for_prediction_and_its_correction() {
    turret(
        "void ATurret::SetHeat(float Value) { Heat = Value; if (!HasAuthority()) ServerSetHeat(Value); }",
    );
    turret(&format!(
        "void ATurret::ClientCorrect_Implementation(float Value) {{ SetHeat(Value); }}\n{SETTER}"
    ));
}

#[test]
fn quiet_for_a_replay_only_property() {
    turret(&format!(
        "void ATurret::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const {{
    DOREPLIFETIME_CONDITION(ThisClass, Heat, COND_ReplayOnly); }}\n{SETTER}"
    ));
}

#[test]
fn a_tick_warns_only_when_no_state_stands_in_its_way() {
    let tick =
        "void ATurret::Tick(float Delta) { if (!bCooling) return; SetHeat(Heat - Delta); }\n";
    turret(&format!(
        "{tick}void ATurret::PossessedBy(AController* By) {{ bCooling = true; }}\n{SETTER}// ^ info `Heat`"
    ));
    turret(&format!(
        "{tick}void ATurret::BeginPlay() {{ bCooling = true; }}\n{SETTER}// ^ info `Heat`"
    ));
    turret(&format!(
        "void ATurret::Tick(float Delta) {{ SetHeat(Heat - Delta); }}\n{SETTER}// ^ warning `Heat`"
    ));
}

#[test]
fn no_warning_where_the_client_cannot_drift() {
    for caller in ["OnRegister()", "EndPlay(const EEndPlayReason::Type Reason)"] {
        turret(&format!("void ATurret::{caller} {{ SetHeat(0); }}\n{SETTER}// ^ off `Heat`"));
    }
    turret(
        "void ATurret::Cool() { if (HasAuthority()) Magazines.Pop(); }
void ATurret::BeginPlay() { if (Magazines.IsEmpty()) Magazines.SetNum(2); }\n// ^ off `Magazines`",
    );
    turret(
        "void ATurret::BeginPlay() { AddHeat(0); }\nvoid ATurret::AddHeat(float Value) { Heat += Value; }\n// ^ off `Heat`",
    );
}

#[test]
fn no_warning_for_a_property_that_both_sides_keep() {
    turret(
        "void ATurret::ClientCorrect_Implementation(float Value) { Heat = Value; }
void ATurret::Tick(float Delta) { Heat -= Delta; }
// ^ info `Heat`",
    );
}

#[test]
fn no_guard_for_a_function_that_its_on_rep_replays() {
    let findings = turret(&format!(
        "void ATurret::OnRep_Heat() {{ SetHeat(Heat); }}\nvoid ATurret::PossessedBy(AController* By) {{ SetHeat(0); }}\n{SETTER}// ^ off `Heat`"
    ));
    assert_eq!(findings[0].fixes, []);
    assert!(
        findings[0].help.as_ref().unwrap().contains("`OnRep_Heat` runs this on clients on purpose")
    );
}

#[test]
fn no_guard_for_a_function_that_a_client_predicts_with() {
    let caller = "void ATurret::OnFirePressed() { SetHeat(1); ServerSetHeat(1); }
void ATurret::ServerSetHeat_Implementation(float Value) { SetHeat(Value); }\n";
    let findings = turret(&format!("{INPUT}{caller}{SETTER}// ^ off `Heat`"));
    assert_eq!(findings[0].fixes, []);
    let findings = turret(&format!("{COOLING}{INPUT}{caller}{SETTER}// ^ info `Heat`"));
    assert_eq!(findings[0].fixes, []);
    assert!(findings[0].help.as_ref().unwrap().contains("prediction"));
}

#[test]
fn quiet_in_a_half_typed_function() {
    turret("void ATurret::SetHeat(float Value) { if (HasAuth /* half-typed */ \n Heat = Value;\n}");
}

#[test]
fn no_warning_where_begin_play_only_fills_in_what_has_not_arrived() {
    for code in [
        "if (Magazines.IsEmpty()) { Magazines.SetNum(2); }",
        "const int32 Had = Magazines.Num(); for (int32 I = Had; I < 2; ++I) { Magazines.AddDefaulted(); }",
        "Magazines.AddUnique(Spare);",
    ] {
        turret(&format!(
            "void ATurret::AddHeat(float Value) {{ if (HasAuthority()) Magazines.Pop(); }}
void ATurret::BeginPlay() {{ Cool(); }}\nvoid ATurret::Cool() {{ {code} }}\n// ^ off `Magazines`"
        ));
    }
}

#[test]
fn quiet_for_a_switch_that_only_the_server_reads() {
    let switch = "void ATurret::PreReplication(IRepChangedPropertyTracker& Tracker) {
        DOREPLIFETIME_ACTIVE_OVERRIDE(ATurret, Magazines, Heat); }";
    turret(&format!("{SETTER}{switch}"));
}

#[test]
fn what_only_looks_like_a_guard_or_a_request() {
    let request = "void ATurret::Cool() { ServerSetHeat(0); }
void ATurret::ServerSetHeat_Implementation(float Value) { Heat = Value; }\n";
    for code in [
        "if (GetController()) Magazines.Empty();",
        "Magazines.Empty(); Cool();",
        "EnumAddFlags(Magazines[0].Rounds, 1);",
    ] {
        turret(&format!(
            "{request}void ATurret::SetHeat(float Value) {{ {code} }}\n// ^ info `Magazines`"
        ));
    }
    turret(&format!("{request}void ATurret::SetHeat(float Value) {{ Heat = Value; Cool(); }}"));
}

#[test]
fn a_private_helper_is_as_open_as_its_callers() {
    let helper = "void ATurret::Cool() { Heat = 0; }";
    turret(&format!(
        "void ATurret::SetHeat(float Value) {{ Cool(); }}\n{helper}\n// ^ info `Heat`"
    ));
}

#[test]
fn a_property_that_skips_its_owner_is_the_servers_if_its_other_writes_are_guarded() {
    let registration = "void ATurret::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const {
    DOREPLIFETIME_CONDITION(ThisClass, Heat, COND_SimulatedOnly); }\n";
    turret(&format!("{registration}{SETTER}"));
    let guarded = "void ATurret::Cool() { if (HasAuthority()) Heat = 0; }\n";
    turret(&format!("{registration}{guarded}{SETTER}// ^ info `Heat`"));
}

#[test]
fn quiet_for_a_stale_pointer_and_for_a_constructor_in_all_but_name() {
    check(
        &RULE,
        "//- Mine.h
UCLASS() class AMine : public AActor {
public:
    UPROPERTY(Replicated) APawn* Layer;
    APawn* GetLayer() { if (!IsValid(Layer)) { Layer = nullptr; } return Layer; }
    void InitMine(APawn* By) { Layer = By; }
    static void Lay(APawn* By) { AMine* Mine = By->GetWorld()->SpawnActor<AMine>(); Mine->InitMine(By); }
};",
    );
}

#[test]
fn a_movement_component_runs_on_both_sides_by_design() {
    check(
        &RULE,
        "//- Gait.h
UCLASS() class UGait : public UCharacterMovementComponent {
    UPROPERTY(Replicated) bool bWinded;
    void TickComponent(float Delta) override { bWinded = false; }
    // ^ off `bWinded`
};",
    );
}

#[test]
fn begin_play_harms_only_what_play_changes() {
    turret("void ATurret::BeginPlay() { Heat = FMath::Square(3); }");
    turret("void ATurret::BeginPlay() { Heat = FMath::FRandRange(0, 9); }\n// ^ warning `Heat`");
    let code =
        format!("{TURRET}{COOLING}void ATurret::BeginPlay() {{ Heat = 9; }}\n// ^ info `Heat`");
    check(&RULE, &code.replace("APawn", "APlayerController"));
}

#[test]
fn quiet_behind_a_helper_that_reads_a_cached_role() {
    let code = "bool ATurret::HasNetAuthority() const { return !bCooling; }
void ATurret::SetHeat(float Value) { if (!HasNetAuthority()) return; Heat = Value; }";
    turret(code);
}

#[test]
fn no_warning_on_a_plain_object_which_may_be_the_clients_own() {
    check(
        &RULE,
        "//- Gem.h
UCLASS() class UGem : public UObject {
public:
    UPROPERTY(Replicated) int32 Count;
    void SetCount(int32 New) { Count = New; }
    // ^ info `Count`
    UFUNCTION(BlueprintCallable) void Double() { SetCount(Count * 2); }
};
UCLASS() class UGemIcon : public UUserWidget { UGem* Shown; void Refresh() { Shown->SetCount(1); } };",
    );
}

#[test]
fn begin_play_that_fills_a_container_is_info() {
    turret(
        "void ATurret::Cool() { if (HasAuthority()) Magazines.Pop(); }
void ATurret::BeginPlay() { Magazines.Add(Spare()); }\n// ^ info `Magazines`",
    );
}

#[test]
fn a_named_lambda_is_guarded_by_its_calls() {
    let tick = "void ATurret::Tick(float Delta) { auto Vent = [&] { Heat = 0; };";
    turret(&format!("{tick} if (HasAuthority()) Vent(); }}"));
    turret(&format!("{tick} if (HasAuthority()) Vent(); else Vent(); }}\n// ^ warning `Heat`"));
}

#[test]
fn a_game_state_has_no_owner_to_skip() {
    let registration =
        "void ATurret::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& Out) const {
    DOREPLIFETIME_CONDITION(ATurret, Heat, COND_SimulatedOnly); }\n";
    turret(&format!("{registration}{SETTER}"));
    let code = format!("{TURRET}{registration}{SETTER}// ^ info `Heat`");
    check(&RULE, &code.replace("APawn", "AGameStateBase"));
}

#[test]
fn a_private_helper_is_quiet_behind_the_cached_role_of_its_callers() {
    turret(
        "bool ATurret::IsBoss() const { return !bCachedIsNetSimulated; }
void ATurret::AddHeat(float Value) { if (IsBoss()) Cool(); }
void ATurret::Cool() { Heat = 0; }",
    );
}

#[test]
fn quiet_after_a_macro_that_forwards_to_the_server() {
    turret(
        "#define FORWARD(Name, ...) if (MustAsk()) { Server##Name(__VA_ARGS__); return; }
void ATurret::SetHeat(float Value) { FORWARD(SetHeat, Value); Heat = Value; }",
    );
}

#[test]
fn quiet_on_objects_that_were_just_made() {
    check(
        &RULE,
        "//- Aim.h
UCLASS() class UAim : public UAbilityTask {
public:
    static UAim* Begin(UGameplayAbility* Owner) { UAim* Aim = NewAbilityTask<UAim>(Owner); Aim->Range = 9; return Aim; }
    void SetRange(int32 Value) { Range = Value; }
    UPROPERTY(Replicated) int32 Range;
};
void Prepare() { UAim* Aim = NewObject<UAim>(); Aim->SetRange(3); }",
    );
}

#[test]
fn an_audit_where_replication_can_be_turned_off() {
    let header = TURRET.replace("void SetHeat", "UFUNCTION(BlueprintCallable) void SetHeat");
    let switch = "void ATurret::Cool() { DOREPLIFETIME_ACTIVE_OVERRIDE(ATurret, Heat, bCooling); }";
    check(&RULE, &format!("{header}{switch}\n{SETTER}// ^ off `Heat`"));
}

#[test]
fn no_guard_that_would_leave_the_callers_write_in_place() {
    let findings = turret(&format!(
        "{INPUT}void ATurret::OnFirePressed() {{ Heat = 1; SetHeat(0); }}\n{SETTER}// ^ warning `Heat`"
    ));
    assert_eq!(findings[0].fixes, []);
    assert!(findings[0].help.as_ref().unwrap().contains("`OnFirePressed` writes it"));
}

#[test]
fn quiet_in_the_shared_body_of_constructors() {
    turret(&format!("ATurret::ATurret() {{ SetHeat(1); }}\n{SETTER}"));
}

#[test]
fn an_audit_for_a_guarded_inner_step_and_for_a_hook_of_an_unseen_base() {
    check(
        &RULE,
        "//- Pump.h
UCLASS() class APump : public AActor {
    UPROPERTY(Replicated) int32 Flow;
public:
    void Open() { if (HasAuthority()) Adjust(); }
protected:
    virtual void Adjust() { Flow = 1; }
    // ^ off `Flow`
};
UCLASS() class APumpPreview : public AVendorPreview {
    UPROPERTY(Replicated) int32 Size;
public:
    void Place(FVector At) override { Size = 2; }
    // ^ off `Size`
};",
    );
}

#[test]
fn quiet_behind_a_guard_joined_with_the_word_and() {
    turret("void ATurret::SetHeat(float Value) { HasAuthority() and (Heat = Value); }");
}

#[test]
fn an_overlap_that_a_constructor_binds_runs_on_clients() {
    let findings = turret(
        "ATurret::ATurret() { OnActorBeginOverlap.AddDynamic(this, &ATurret::OnTouched); }
void ATurret::OnTouched(AActor* Self, AActor* Other) { Heat = 0; }\n// ^ warning `Heat`",
    );
    assert!(findings[0].message.contains("bound in `ATurret`, a constructor"));
    turret(
        "ATurret::ATurret() { OnTakeAnyDamage.AddDynamic(this, &ATurret::OnTouched); }
void ATurret::OnTouched(AActor* Self, AActor* Other) { Heat = 0; }",
    );
}

#[test]
fn an_actors_public_setter_stays_open_after_its_spawn() {
    check(
        &RULE,
        "//- Flag.h
UCLASS() class AFlag : public AActor {
public:
    UPROPERTY(Replicated) int32 Side;
    void SetSide(int32 New) { Side = New; }
    // ^ info `Side`
};
void Plant(UWorld* World) { AFlag* Flag = World->SpawnActor<AFlag>(); Flag->SetSide(1); }",
    );
}

#[test]
fn an_engine_callback_is_no_hook_of_the_unseen_base() {
    let findings = check(
        &RULE,
        "//- Pump.h
UCLASS() class APump : public AVendorMachine {
    UPROPERTY(Replicated) int32 Flow;
    void Tick(float Delta) override { Flow++; }
    // ^ info `Flow`
};",
    );
    assert!(findings[0].message.contains("the engine runs it on any client"));
}

#[test]
fn no_claim_that_clients_run_what_a_literal_or_a_ticks_state_shuts_off() {
    for code in [
        "void ATurret::BeginPlay() { Vent(true); }
void ATurret::Vent(bool bDryRun) { if (!bDryRun) Heat = 0; }",
        "void ATurret::BeginPlay() { bCooling = IsBoss(); }
void ATurret::Tick(float Delta) { if (bCooling) Vent(false); }
void ATurret::Vent(bool bDryRun) { Heat = 0; }",
    ] {
        let header = TURRET.replace("void AddHeat(float Value)", "void Vent(bool bDryRun)");
        let findings = check(&RULE, &format!("{header}{code}\n// ^ info `Heat`"));
        assert!(findings[0].message.contains("right only while"), "{code}");
    }
}

#[test]
fn an_audit_for_a_plain_object_that_only_server_code_calls() {
    for (member, level) in
        [("", "off"), ("void Crack() { if (Holder->HasAuthority()) Size--; }", "info")]
    {
        check(
            &RULE,
            &format!(
                "//- Gem.h
UCLASS() class UGem : public UObject {{
public:
    UPROPERTY(Replicated) int32 Size;
    {member}
    void Grow() {{ Size++; }}
    // ^ {level} `Size`
}};
UCLASS() class AQuarry : public AGameModeBase {{ UGem* Gem; void Season() {{ Gem->Grow(); }} }};"
            ),
        );
    }
}

#[test]
fn an_audit_for_a_child_that_turns_replication_off() {
    check(
        &RULE,
        "//- Talk.h
UCLASS() class UTalk : public UActorComponent {
public:
    UTalk() { SetIsReplicatedByDefault(true); }
    UPROPERTY(Replicated) int32 Line;
};
UCLASS() class UMutter : public UTalk {
public:
    UMutter() { SetIsReplicatedByDefault(false); }
    void Skip() { Line++; }
    // ^ off `Line`
};",
    );
}

#[test]
fn no_early_return_past_what_clients_do_in_the_same_branch() {
    let findings = turret(
        "void ATurret::BeginPlay() { OnActorBeginOverlap.AddDynamic(this, &ATurret::OnTouched); }
void ATurret::OnTouched(AActor* Self, AActor* Other) { if (Other) {
    Heat = 0;
    // ^ warning `Heat`
    PlayClang();
} }",
    );
    let edits = &findings[0].fixes[0].edits;
    assert!(edits.iter().all(|edit| !edit.text.contains("return")));
    assert!(edits.iter().any(|edit| edit.text.contains("if (HasAuthority())")));
}

#[test]
fn the_reason_says_where_a_handler_was_only_bound() {
    let findings = turret(&format!(
        "ATurret::ATurret() {{ OnActorBeginOverlap.AddDynamic(this, &ATurret::OnTouched); }}
void ATurret::OnTouched(AActor* Self, AActor* Other) {{ SetHeat(0); }}\n{SETTER}// ^ warning `Heat`"
    ));
    assert!(findings[0].message.contains("reached from a handler bound in `ATurret`"));
}

#[test]
fn no_warning_from_a_tick_that_starts_switched_off() {
    let tick = "void ATurret::Tick(float Delta) { SetHeat(Heat - Delta); }\n";
    for start in [
        "ATurret::ATurret() { PrimaryActorTick.bStartWithTickEnabled = false; }\n",
        "void ATurret::BeginPlay() { SetActorTickEnabled(false); }\n",
    ] {
        turret(&format!("{start}{tick}{SETTER}// ^ info `Heat`"));
    }
    let at_times = "void ATurret::BeginPlay() { if (bCooling) SetActorTickEnabled(false); }\n";
    turret(&format!("{at_times}{tick}{SETTER}// ^ warning `Heat`"));
}

#[test]
fn no_warning_for_a_clock_that_every_machine_runs() {
    let code =
        format!("{TURRET}void ATurret::Tick(float Delta) {{ Heat -= Delta; }}\n// ^ info `Heat`");
    check(&RULE, &code.replace("Heat", "SecondsLeft"));
    check(&RULE, &code.replace("info", "warning"));
}

#[test]
fn quiet_for_an_enumerator_that_begin_play_fixes() {
    turret("void ATurret::BeginPlay() { Heat = EHeat::Cold; }");
}

#[test]
fn an_audit_for_a_function_that_needs_the_game_mode() {
    let code = format!("{TURRET}{SETTER}// ^ off `Heat`");
    check(
        &RULE,
        &code.replace("SetHeat(float Value)", "SetHeat(float Value, AGameModeBase* Mode)"),
    );
}
