use super::RULE;
use crate::testing::check;

fn validator(body: &str) -> String {
    format!(
        "//- Gun.h
UCLASS() class AGun : public AActor {{
    UFUNCTION(Server, Reliable, WithValidation) void ServerFire(FVector From, int32 Slot);
    AGun() {{ Range = 900; }}
    bool CanFire() const {{ return Ammo > 0; }}
    void Spend() {{ Ammo--; Slots.Pop(); }}
    int32 Ammo;
    float Range;
    TArray<int32> Slots;
}};
//- Gun.cpp
bool AGun::ServerFire_Validate(FVector From, int32 Slot) {{ {body} }}"
    )
}

#[test]
fn state_time_and_distance() {
    for (body, token) in [
        ("return Ammo > 0;", "Ammo"),
        ("bool bIsOk = Slot > 0; bIsOk &= Ammo > 0; return bIsOk;", "Ammo"),
        ("bool bIsOk = true; if (Ammo <= 0) bIsOk = false; return bIsOk;", "Ammo"),
        ("return !GetRules()->HasMatchEnded();", "HasMatchEnded"),
        ("if (!CanFire()) { return false; } return true;", "CanFire"),
        ("const float Now = GetWorld()->GetTimeSeconds(); return Now > 1;", "GetTimeSeconds"),
        (
            "RPC_VALIDATE(FVector::Dist(From, GetActorLocation()) < Range); return true;",
            "GetActorLocation",
        ),
    ] {
        check(&RULE, &format!("{}\n// ^ warning `{token}`", validator(body)));
    }
}

#[test]
fn quiet_for_limits_sizes_and_state_that_decides_nothing() {
    for body in [
        "return From.Size() < Range && Slot >= 0;",
        "return Slots.IsValidIndex(Slot);",
        "return Slot < Slots.Max();",
        "return Definition->HasMatchingGameplayTag(Usable);",
        "UAbilitySystemComponent* Own = Find(); return Own->HasMatchingGameplayTag(TAG_Role_Admin);",
        "UAbilitySystemComponent* Own = Find(); return Own->GetTagCount(Tag(\"Team.Red\")) > 0;",
        "if (Ammo == 0) { Click(); } return !From.ContainsNaN();",
    ] {
        check(&RULE, &validator(body));
    }
}

#[test]
fn quiet_for_an_rpc_that_no_client_sends() {
    let caller = "void AGun::Burst() { if (HasAuthority()) ServerFire(Muzzle, 0); }";
    check(&RULE, &format!("{}\n{caller}", validator("return Ammo > 0;")));
}

#[test]
fn a_field_of_the_argument_cannot_lag_but_one_behind_a_pointer_can() {
    let shot = "\nstruct FShot { int32 Power; void Charge() { Power++; } bool IsFair() const { return Power < 9; } };";
    let code = |ty, body| validator(body).replace("FVector From", ty);
    check(&RULE, &(code("FShot From", "return From.Power < 9;") + shot));
    check(&RULE, &(code("FShot From", "return From.IsFair();") + shot));
    let each = "for (const FShot& Shot : From) { if (Shot.Power > 9) return false; } return true;";
    check(&RULE, &(code("TArray<FShot> From", each) + shot));
    check(&RULE, &(code("AGun* From", "return From->Ammo < 9;") + "\n// ^ warning `Ammo`"));
}

#[test]
fn quiet_for_a_sum_of_what_the_client_sent() {
    let code =
        validator("const float Claimed = Range + Slot; return Claimed < GetWorld()->TimeSeconds;");
    let adds =
        "\nvoid AGun::ServerFire_Implementation(FVector From, int32 Slot) { Range += Slot; }";
    check(&RULE, &format!("{code}{adds}"));
    check(&RULE, &format!("{code}{}", adds.replace("+=", "= Range +")));
    check(
        &RULE,
        &format!("{code}\n// ^ warning `Range`{adds}\nvoid AGun::Cool() {{ Range -= 1; }}"),
    );
}

#[test]
fn acceptance_nested_in_tests_of_state() {
    let code = validator("if (Slot >= 0) { if (Ammo > 0) { return true; } } return false;");
    check(&RULE, &format!("{code}\n// ^ warning `Ammo`"));
    check(&RULE, &validator("if (Ammo > 0) { return true; } return Slot >= 0;"));
}

#[test]
fn quiet_for_a_distance_that_no_lag_covers() {
    for (test, expected) in [
        ("FVector::Dist(From, GetActorLocation()) < 20000.f", ""),
        ("FVector::DistSquared(From, GetActorLocation()) <= FMath::Square(12000.f)", ""),
        (
            "FVector::DistSquared(From, GetActorLocation()) < 40000.f",
            "\n// ^ warning `GetActorLocation`",
        ),
    ] {
        check(&RULE, &(validator(&format!("return {test};")) + expected));
    }
}

#[test]
fn quiet_for_a_pointer_to_an_unindexed_class() {
    let members = "float Range; AVendorScope* Scope; void Fit(AVendorScope* New) { Scope = New; }";
    check(&RULE, &validator("return !Scope || Slot < 4;").replace("float Range;", members));
}

#[test]
fn quiet_for_what_is_settled_at_login() {
    let code =
        |function: &str| format!("\nvoid ARules::{function}(AGun* Gun) {{ Gun->Range = 5; }}");
    let test = validator("return Range > 0;");
    check(&RULE, &(test.clone() + &code("PostLogin")));
    check(&RULE, &(test + "\n// ^ warning `Range`" + &code("Tick")));
}

#[test]
fn an_exact_match_with_an_object_that_the_server_swaps() {
    let code = |specifier: &str, test: &str| {
        let members = format!(
            "float Range; UPROPERTY({specifier}) AGun* Held; void Take(AGun* New) {{ Held = New; }}"
        );
        validator(&format!("return {test};")).replace("float Range;", &members)
    };
    for test in [
        "Held->Range == Slot",
        "Held->GetRange() == Slot",
        "Held == this",
        "FMath::IsNearlyEqual(Slot, Held->Range, 0.1f)",
    ] {
        check(&RULE, &(code("Replicated", test) + "\n// ^ warning `Held`"));
        check(&RULE, &code("EditDefaultsOnly", test).replace("Held = New;", ""));
    }
    check(&RULE, &code("Replicated", "Slot <= Held->Range"));
}

#[test]
fn a_required_object_that_the_server_takes_away() {
    let code = |drop: &str, body: &str| {
        let members =
            format!("float Range; UPROPERTY(Replicated) AGun* Held; {drop} {{ Held = nullptr; }}");
        validator(body).replace("float Range;", &members)
    };
    let on_request =
        "UFUNCTION(Server, Reliable) void ServerDrop(); void ServerDrop_Implementation()";
    for body in [
        "return IsValid(Held);",
        "if (Held) { return true; } return false;",
        "if (Held == nullptr) return false; return Slot > 0;",
    ] {
        check(&RULE, &(code("void Die()", body) + "\n// ^ warning `Held`"));
        check(&RULE, &code(on_request, body));
    }
    check(&RULE, &code("void Die()", "if (!Held) return true; return Slot > 0;"));
}

#[test]
fn tags_and_attributes() {
    let set = "\n//- Vitals.h\nclass UVitals : public UAttributeSet { FGameplayAttributeData Mana, MaxMana; };";
    for (body, token) in [
        (
            "UAbilitySystemComponent* Abilities = Find(); return !Abilities->HasMatchingGameplayTag(Stunned);",
            "HasMatchingGameplayTag",
        ),
        (
            "UAbilitySystemComponent* Own = Find(); return !Own->GetTagCount(TAG_Cooldown_Role_Swap);",
            "GetTagCount",
        ),
        ("UVitals* Vitals = Find(); return Vitals->GetMana() >= 10;", "GetMana"),
    ] {
        check(&RULE, &format!("{}\n// ^ warning `{token}`{set}", validator(body)));
    }
    check(
        &RULE,
        &(validator("UVitals* Vitals = Find(); return Slot < Vitals->GetMaxMana();") + set),
    );
}

#[test]
fn a_wide_margin_in_a_named_constant() {
    for test in [
        "Dist(From, GetActorLocation()) < Far",
        "DistSquared(From, GetActorLocation()) < Far * Far",
    ] {
        let code = validator(&format!("return FVector::{test};"));
        check(&RULE, &format!("{code}\nstatic constexpr float Far = 100000.f;"));
    }
}

#[test]
fn quiet_for_a_count_of_violations() {
    check(&RULE, &validator("return Ammo < 3;").replace("Ammo", "Violations"));
}

#[test]
fn a_local_structs_field_is_not_the_state_of_others_of_its_type() {
    let cell = "\nstruct FCell { int32 Row; void Step() { ++Row; } };";
    check(&RULE, &(validator("FCell Size = SizeOf(Slot); return Size.Row > 0;") + cell));
}

#[test]
fn a_wide_margin_on_a_distance_in_a_local() {
    let test = |limit: &str| {
        validator(&format!(
            "const float Gap = FVector::Dist(From, GetActorLocation()); return Gap < {limit};"
        ))
    };
    check(&RULE, &test("50000"));
    check(&RULE, &(test("500") + "\n// ^ warning `GetActorLocation`"));
}
