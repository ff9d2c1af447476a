//! Less usual ways to make code right. Each table starts with the fault.

use super::{PUSHED, each};

#[test]
fn a_timer_that_only_the_server_starts() {
    for test in ["GetWorldTimerManager().IsTimerActive(Burn)", "Burn.IsValid()"] {
        each(
            "RP-04",
            "FTimerHandle Burn; void Stop() { GetWorldTimerManager().ClearTimer(Burn); }",
            &format!(
                "void AForge::BeginPlay() {{ PART GetWorldTimerManager().SetTimer(Burn, 5.f, false); }}
                 void AForge::Tick(float Seconds) {{ if ({test}) GetWorld()->GetAuthGameMode()->ResetLevel(); }}"
            ),
            &[("", "warning"), ("if (HasAuthority())", "")],
        );
    }
}

#[test]
fn only_a_client_has_a_server_connection() {
    each(
        "NA-04",
        "",
        "void AForge::Tick(float Seconds) { if (PART) return; Heat = 1; }",
        &[
            ("Seconds > 1", "warning"),
            ("GetNetDriver() && GetNetDriver()->ServerConnection", ""),
            ("GetNetDriver()->ServerConnection != nullptr", ""),
        ],
    );
}

#[test]
fn a_push_based_write_that_is_never_sent() {
    each(
        "RP-08",
        "void Fill(); void PreSave(FObjectPreSaveContext Context) override;",
        &format!("{PUSHED} void AForge::PART"),
        &[
            ("Fill() { Ingots = 4; }", "warning"),
            ("Fill() { GetMutableDefault<AForge>()->Ingots = 4; }", ""),
            ("PreSave(FObjectPreSaveContext Context) { Ingots = 4; }", ""),
        ],
    );
}

#[test]
fn a_base_that_registers_for_its_heirs() {
    let code = "UCLASS() class AKiln : public AActor {
            void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& Out) const override { PART }
            virtual void AddProps(TArray<FLifetimeProperty>& Out) const {}
        };
        UCLASS() class ABigKiln : public AKiln {
            UPROPERTY(Replicated) int32 Bricks;
            UPROPERTY(Replicated) int32 Tiles;
            void AddProps(TArray<FLifetimeProperty>& Out) const override { DOREPLIFETIME(ABigKiln, Bricks); }
        };";
    let by_reflection = "for (TFieldIterator<FProperty> It(GetClass()); It; ++It)
        RegisterReplicatedLifetimeProperty(*It, Out, {});";
    each(
        "RP-01",
        "",
        code,
        &[("", "warning warning"), ("AddProps(Out);", "warning"), (by_reflection, "")],
    );
}

#[test]
fn a_multicast_that_a_timer_sends_again_and_again() {
    each(
        "NA-11",
        "void Tell(); bool bGlows; bool Glows() const { return bGlows; }",
        "void AForge::MulticastGlow_Implementation(bool bOn) { bGlows = bOn; }
         void AForge::BeginPlay() { if (HasAuthority()) Timers().SetTimer(Handle, this, &AForge::Tell, 1.f, PART }",
        &[
            ("false); } void AForge::Tell() { MulticastGlow(bLit);", "warning"),
            ("true); } void AForge::Tell() { if (Heat > 9) MulticastGlow(bLit);", "warning"),
            ("true); } void AForge::Tell() { MulticastGlow(false);", "warning"),
            ("true); } void AForge::Tell() { Timers().ClearTimer(Handle); MulticastGlow(bLit);", "warning"),
            ("true); } void AForge::Tell() { MulticastGlow(bLit);", ""),
        ],
    );
}

#[test]
fn a_queue_that_is_sent_from_a_copy() {
    each(
        "NA-12",
        "TArray<int32> Orders;",
        "void AForge::Tick(float Seconds) { PART for (int32 Count : Batch) ServerOrder(Count); }",
        &[
            ("TArray<int32> Batch = Orders;", "warning"),
            ("Orders.Reset(); Orders.Add(1); TArray<int32> Batch = Orders;", "warning"),
            ("const TArray<int32> Batch = Orders; Orders.Reset();", ""),
            ("TArray<int32> Batch; Swap(Batch, Orders);", ""),
            ("TArray<int32> Batch; std::swap(Batch, Orders);", ""),
        ],
    );
}

#[test]
fn a_list_that_is_swapped_out_afterwards_is_no_queue() {
    each(
        "NA-12",
        "TArray<int32> Orders;",
        "void AForge::Tick(float Seconds) { TArray<int32> Seen; Scan(Seen); for (int32 Count : Seen) ServerOrder(Count); PART }",
        &[("Swap(Orders, Seen);", "warning")],
    );
}

#[test]
fn a_loop_that_only_the_server_enters() {
    each(
        "NA-04",
        "",
        "void AForge::Tick(float Seconds) { PART }",
        &[
            ("while (Heat > 9) Heat -= 9;", "warning"),
            ("do Heat -= 9; while (HasAuthority() && Heat > 9);", "warning"),
            ("while (HasAuthority() && Seconds-- > 9) {} Heat -= 9;", "warning"),
            ("while (HasAuthority() && Heat > 9) Heat -= 9;", ""),
            ("for (; HasAuthority() && Heat > 9; Heat -= 9) Light();", ""),
        ],
    );
}

#[test]
fn a_branch_that_stops_the_game() {
    each(
        "NA-04",
        "auto IsBoss() const { return HasAuthority(); }",
        "void AForge::Tick(float Seconds) { if (!IsBoss()) { PART; } Heat = 1; }",
        &[
            ("UE_LOG(LogForge, Error, TEXT(\"No\"))", "warning"),
            ("UE_LOG(LogForge, Fatal, TEXT(\"No\"))", ""),
            ("checkNoEntry()", ""),
            ("check(Smith); checkNoEntry()", ""),
            ("return", ""),
        ],
    );
    each(
        "NA-04",
        "",
        "void AForge::Tick(float Seconds) { if (PART) checkNoEntry(); Heat = 1; }",
        &[
            ("!Smith", "warning"),
            ("Smith && !Smith->HasAuthority()", ""),
            ("!GetWorld()->GetAuthGameMode() || !HasAuthority()", ""),
        ],
    );
    each(
        "RP-04",
        "",
        "void AForge::BeginPlay() { AGameModeBase* Mode = GetWorld()->GetAuthGameMode(); if PART; Mode->ResetLevel(); }",
        &[
            ("(!Mode) checkNoEntry()", "warning"),
            ("(!Mode || bLit) checkNoEntry()", "warning"),
            ("(!Mode) return", ""),
        ],
    );
}

#[test]
fn a_validator_that_lag_cannot_fail() {
    each(
        "RP-13",
        "",
        "bool AForge::ServerOrder_Validate(int32 Count) { PART }",
        &[
            ("return Count >= GetWorld()->GetTimeSeconds() - 1;", "warning"),
            ("return Count <= GetWorld()->GetTimeSeconds();", "warning"),
            ("return Count >= GetWorld()->GetTimeSeconds() + 60;", "warning"),
            ("return Count <= GetWorld()->GetTimeSeconds() + KINDA_SMALL_NUMBER;", "warning"),
            (
                "if (Count < GetWorld()->GetTimeSeconds() + 60) return false; return true;",
                "warning",
            ),
            ("if (Count > GetWorld()->GetTimeSeconds() + 60) return false; return true;", ""),
            ("return Count <= GetWorld()->GetTimeSeconds() + 60;", ""),
            ("const float Now = GetWorld()->GetTimeSeconds(); return Count <= Now + 60;", ""),
            (
                "const float Now = GetWorld()->GetTimeSeconds(); return Count <= Now + 9 && Count > Now - 1;",
                "warning",
            ),
            ("return GetDistanceTo(Smith) < HALF_WORLD_MAX;", ""),
        ],
    );
}

#[test]
fn a_value_that_arithmetic_bounds() {
    each(
        "NA-01",
        "",
        "void AForge::ServerOrder_Implementation(int32 Count) { PART; Health = Count; }",
        &[
            ("Count *= 2", "warning"),
            ("if (bLit) Count &= 3", "warning"),
            ("int32 Asked = Count; Count %= 60; Health = Asked", "warning"),
            ("Count &= 3", ""),
            ("Count %= MaxIngots", ""),
            ("Count = FMath::Sign(Count)", ""),
            ("Count = 9 * FMath::SmoothStep(0, 1, Count)", ""),
        ],
    );
}

#[test]
fn a_wish_or_a_receipt_is_no_outcome() {
    each(
        "NA-01",
        "UPROPERTY(Replicated) int32 PART;",
        "void AForge::ServerOrder_Implementation(int32 Count) { PART = Count; }",
        &[
            ("TeamId", "warning"),
            ("RequestedTeamId", "info"),
            ("VotedTeam", "info"),
            ("AmmoAckId", "info"),
        ],
    );
}

#[test]
fn a_flag_that_an_archive_fills() {
    each(
        "NA-06",
        "",
        "void AForge::ServerPump_Implementation() { bool bValid = false; PART if (bValid) Glow(); }",
        &[("", "warning"), ("Reader << bValid;", "")],
    );
}

#[test]
fn a_task_that_a_lambda_takes_under_another_name() {
    each(
        "AB-04",
        "",
        "class UStoke : public UGameplayAbility { void Begin() {
            auto* Wait = UAbilityTask_WaitDelay::WaitDelay(this, 1);
            Later([Weak = MakeWeakObjectPtr(PART)] { Weak->ReadyForActivation(); });
        } };",
        &[("Other", "warning"), ("Wait", "")],
    );
}

const VITALS: &str = "UCLASS() class UVitals : public UAttributeSet {
    FGameplayAttributeData Health;
    FGameplayAttributeData Burn;
    FEvent OnGone;
    void Zero(FGameplayAttributeData& Any) { Any.SetBaseValue(0); Any.SetCurrentValue(0); }
    void PostGameplayEffectExecute(const FGameplayEffectModCallbackData& Data) override { BODY }
    MORE
};";

#[test]
fn an_amount_that_is_reset_out_of_sight_or_only_caps() {
    let body = "if (Data.EvaluatedData.Attribute == GetBurnAttribute()) { PART }";
    each(
        "GA-09",
        "",
        &VITALS.replace("BODY", body).replace("MORE", ""),
        &[
            ("SetHealth(GetHealth() - GetBurn());", "warning"),
            ("SetHealth(FMath::Max(GetHealth() - GetBurn(), 0));", "warning"),
            ("SetHealth(FMath::Min(GetHealth(), GetHealth() - GetBurn()));", "warning"),
            (
                "SetHealth(GetHealth() - GetBurn()); Abilities->SetNumericAttributeBase(URage::GetRageAttribute(), 0);",
                "warning",
            ),
            ("SetHealth(GetHealth() - GetBurn()); Zero(Burn);", ""),
            ("SetHealth(FMath::Min(GetHealth(), 100 - GetBurn()));", ""),
        ],
    );
}

#[test]
fn a_death_that_is_latched_elsewhere() {
    let listen = |body| {
        format!(
            "void Listen() {{ OnGone.AddUObject(this, &UVitals::Die); }} void Die() {{ {body} }}"
        )
    };
    let watch = "Abilities->GetGameplayAttributeValueChangeDelegate(GetHealthAttribute())";
    each(
        "GA-10",
        "",
        &VITALS
            .replace("BODY", "if (GetHealth() <= 0) { Stop(); OnGone.Broadcast(); }")
            .replace("MORE", "PART"),
        &[
            ("void Stop() { Sparks.RemoveAll(this); }", "warning"),
            (&format!("void Stop() {{ {watch}.RemoveAll(this); }}"), ""),
            ("bool PreGameplayEffectExecute(FData& Data) override { return GetHealth() > 0; }", ""),
            (&listen("if (Body->GetTearOff()) return; Drop();"), "warning"),
            (&listen("if (Body->GetTearOff()) return; Hat->TearOff();"), "warning"),
            (&listen("if (Trail->IsActive()) Trail->Deactivate(); Drop();"), "warning"),
            (
                &format!("void Stop() {{ {}.RemoveAll(this); }}", watch.replace("Health", "Burn")),
                "warning",
            ),
            (&listen("if (Body->GetTearOff()) return; Body->TearOff();"), ""),
            (&listen("if (Body->GetLifeSpan() > 0) return; Body->SetLifeSpan(5);"), ""),
        ],
    );
}
