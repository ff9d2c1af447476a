//! Code that means the same gets the same finding.

use super::{INPUT, RULE, turret};
use crate::testing::{check, project};

#[test]
fn a_local_in_braces_or_parentheses() {
    for local in [
        "auto* First = &Magazines[0];",
        "auto* First{ &Magazines[0] };",
        "FMagazine* First(&Magazines[0]);",
        "auto First(Magazines.FindByKey(Value));",
        "auto* First{ Magazines.FindByKey(Value) };",
    ] {
        turret(&format!(
            "void ATurret::SetHeat(float Value) {{ {local} First->Rounds = 1; }}\n// ^ info `Magazines`"
        ));
    }
    turret(
        "void ATurret::SetHeat(float Value) { auto* Twin{ NewObject<ATurret>() }; Twin->Heat = Value; }",
    );
}

#[test]
fn a_guard_in_words_or_with_a_hint() {
    for guard in [
        "not HasAuthority() or Value < 0",
        "UNLIKELY(!HasAuthority())",
        "GetLocalRole() not_eq ROLE_Authority",
    ] {
        turret(&format!(
            "void ATurret::SetHeat(float Value) {{ if ({guard}) return; Heat = Value; }}"
        ));
    }
}

#[test]
fn adding_nothing_is_no_drift() {
    for sum in ["Heat += Value", "Heat = Heat + Value", "this->Heat = Value + Heat"] {
        let code = |amount: u8, mark: &str| {
            format!(
                "{INPUT}void ATurret::OnFirePressed() {{ AddHeat({amount}); }}
void ATurret::PossessedBy(AController* By) {{ AddHeat(5); }}
void ATurret::AddHeat(float Value) {{ {sum}; }}{mark}"
            )
        };
        turret(&code(0, "\n// ^ off `Heat`"));
        turret(&code(1, "\n// ^ warning `Heat`"));
    }
}

#[test]
fn a_step_of_the_constructor_through_this() {
    for call in ["SetHeat(1);", "this->SetHeat(1);"] {
        turret(&format!(
            "ATurret::ATurret() {{ {call} }}\nvoid ATurret::SetHeat(float Value) {{ Heat = Value; }}"
        ));
    }
}

#[test]
fn a_state_that_a_local_flag_names() {
    for test in ["if (!bCooling) return;", "const bool bIsIdle = !bCooling; if (bIsIdle) return;"] {
        turret(&format!(
            "void ATurret::Tick(float Delta) {{ {test} SetHeat(0); }}
void ATurret::OnFirePressed() {{ bCooling = true; }}
{INPUT}void ATurret::SetHeat(float Value) {{ Heat = Value; }}\n// ^ info `Heat`"
        ));
    }
}

#[test]
fn a_write_by_a_free_function_or_an_iterator() {
    for (write, token) in [
        ("Swap(Heat, Value);", "Heat"),
        ("std::swap(Value, Heat);", "Heat"),
        ("Exchange(Value, this->Heat);", "Heat"),
        ("std::exchange(Heat, 0.f);", "Heat"),
        ("Algo::Reverse(Magazines);", "Magazines"),
        ("FMemory::Memzero(Magazines[0]);", "Magazines"),
        ("Magazines.HeapPush(FMagazine());", "Magazines"),
        ("for (auto It = Magazines.CreateIterator(); It; ++It) It.RemoveCurrent();", "Magazines"),
    ] {
        turret(&format!("void ATurret::SetHeat(float Value) {{ {write} }}\n// ^ info `{token}`"));
    }
    for read in [
        "std::exchange(Value, Heat);",
        "Reverse(Magazines);",
        "Other.Swap(Heat, Value);",
        "auto Copy = Magazines; Algo::Reverse(Copy);",
        "auto Copy = Magazines; for (auto It = Copy.CreateIterator(); It; ++It) It.RemoveCurrent();",
    ] {
        turret(&format!("void ATurret::SetHeat(float Value) {{ {read} }}"));
    }
}

#[test]
fn a_bounce_is_a_contact_like_an_overlap() {
    turret(
        "void ATurret::BeginPlay() { Flight->OnProjectileBounce.AddDynamic(this, &ATurret::OnTouched); }
void ATurret::OnTouched(AActor* Self, AActor* Other) { Heat = 0; }\n// ^ warning `Heat`",
    );
}

fn zone(members: &str, level: &str) -> String {
    format!(
        "//- Zone.h
UCLASS() class AZone : public APawn {{ public: UPROPERTY(Replicated) float Time; TArray<float> Burns;
{members}
// ^ {level} `Time`
}};"
    )
}

#[test]
fn a_tick_that_cannot_drift_is_info() {
    let tick = |body: &str| format!("void Tick(float Delta) override {{ {body} }}");
    check(&RULE, &zone(&tick("Time = Rate * Delta;"), "warning"));
    check(&RULE, &zone(&tick("Time = FMath::Max(0.f, Time - Delta);"), "info"));
    check(&RULE, &zone(&tick("Time = GetVelocity().Size();"), "info"));
    let fill = "void Burn() { if (HasAuthority()) Burns.Add(1); }";
    let burn = tick("for (float Burn : Burns) Time += Burn;");
    check(&RULE, &zone(&format!("{fill} {burn}"), "info"));
}

#[test]
fn the_push_models_setter_is_a_write() {
    let set =
        "void Set(float To) { COMPARE_ASSIGN_AND_MARK_PROPERTY_DIRTY(AZone, Time, To, this); }";
    check(&RULE, &zone(set, "info"));
}

#[test]
fn returning_the_parents_damage_tests_nothing() {
    let hook = "float TakeDamage(float By) override { Time -= By; return Super::TakeDamage(By); }";
    check(&RULE, &zone(hook, "info"));
}

#[test]
fn a_cue_that_calls_the_setter_gets_the_warning_itself() {
    let cue = "\nclass UBlast : public UGameplayCueNotify_Static {
        bool OnExecute_Implementation(AActor* On) const override { Cast<AZone>(On)->Set(1); } };";
    let setter = zone("void Set(float To) { Time = To; }", "info");
    check(&RULE, &(setter.replace("// ^ info `Time`", "") + cue));
}

#[test]
fn a_tick_may_move_on_what_is_sent_only_once() {
    let members =
        "void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const {
        DOREPLIFETIME_CONDITION(AZone, Time, COND_InitialOnly); }
        void Tick(float Delta) override { Time *= 2; }";
    check(&RULE, &zone(members, "warning").replace("COND_InitialOnly", "COND_None"));
    check(&RULE, &zone(members, "warning").replace("// ^ warning `Time`", ""));
}

#[test]
fn a_flag_set_behind_a_null_test_is_no_guard() {
    let set = "void Set(APlayerController* By) { bool bIsMet = false; if (By) bIsMet = true; if (bIsMet) Time = 1; }";
    check(&RULE, &zone(set, "info"));
}

#[test]
fn a_case_for_the_authority_guards_unless_clients_fall_into_it() {
    let is_guarded = |above: &str| {
        let project = project(&format!(
            "//- Gun.cpp\nclass AGun : public APawn {{ void Use() {{
switch (GetLocalRole()) {{ case ROLE_SimulatedProxy: {above} case ROLE_Authority: Cool(); }} }} }};"
        ));
        project.calls_named("Cool").all(|call| call.is_guarded())
    };
    assert!(is_guarded("break;") && is_guarded("{ Hum(); return; }"));
    assert!(is_guarded("break; case ROLE_None:") && is_guarded("checkNoEntry();"));
    assert!(
        is_guarded("LEAVE();") && is_guarded("switch (Mode) { case 0: return; default: return; }")
    );
    assert!(!is_guarded("") && !is_guarded("Hum();"));
}

#[test]
fn an_attribute_change_names_its_effect_only_on_the_server() {
    let changed = |body: &str| {
        format!(
            "void ATurret::BeginPlay() {{
    System->GetGameplayAttributeValueChangeDelegate(Armour).AddUObject(this, &ATurret::OnArmour); }}
void ATurret::OnArmour(const FOnAttributeChangeData& Change) {{ {body} Heat = 0; }}"
        )
    };
    let warns = |body: &str| {
        let project = crate::testing::project(&format!("{}{}", super::TURRET, changed(body)));
        !crate::check(&project, &[&super::RULE], None).findings.is_empty()
    };
    assert!(!warns("if (Change.GEModData == nullptr) return;"));
    assert!(warns("if (Change.GEModData) return;"));
}
