//! Code that means the same gets the same finding. Each table starts with a case that fires.

use super::{EMPTY_VALIDATOR, PUSHED, each};

const IN_TICK: &str = "void AForge::Tick(float Seconds) { PART Heat = 1; }";

#[test]
fn a_guard_that_reads_like_a_cast() {
    each(
        "NA-04",
        "",
        "void AForge::Tick(float Seconds) { if (PART) Heat = 1; }",
        &[
            ("(Seconds) && Sparks", "warning"),
            ("(HasAuthority()) && Sparks", ""),
            ("Sparks && (HasAuthority()) && Seconds", ""),
            ("(bLit) && Sparks", "info"),
        ],
    );
}

#[test]
fn comparisons_that_read_like_a_template_write_nothing() {
    each(
        "NA-04",
        "void Look();",
        "void AForge::Look() { PART }",
        &[
            ("Ingots = MaxIngots;", "info"),
            ("if ((Ingots < 0 || Ingots >= MaxIngots)) return;", ""),
            ("Show(Ingots < MaxIngots && Heat >= 0);", ""),
        ],
    );
}

#[test]
fn a_state_test_in_a_scope_or_a_helper() {
    each(
        "NA-04",
        "bool IsCold() const { return !bLit || !Smith; }",
        IN_TICK,
        &[
            ("{ if (Seconds > 1) return; }", "warning"),
            ("if (!bLit) return;", "info"),
            ("{ FScopeLock Lock(&Mutex); if (!bLit) return; }", "info"),
            ("if (IsCold()) return;", "info"),
            ("ON_SCOPE_EXIT { if (!bLit) return; Glow(); };", "warning"),
        ],
    );
}

#[test]
fn set_up_that_waits_for_its_object() {
    let members = "void Cool() { Heat = 0; } bool IsAlone() const { return !Smith; }";
    each(
        "NA-04",
        members,
        "void AForge::Tick(float Seconds) { PART Cool(); } }",
        &[
            ("if (Seconds > 0) { Smith = FindSmith();", "warning"),
            ("if (!Smith) { Smith = FindSmith();", "info"),
            ("if (!IsValid(Smith)) { Smith = FindSmith();", "info"),
            ("if (IsAlone()) { Smith = FindSmith();", "info"),
            ("if (!Smith) { AActor* Found = FindSmith(); Smith = Found;", "info"),
        ],
    );
}

#[test]
fn a_literal_with_a_name() {
    let code = "void AForge::MulticastGlow_Implementation(bool bOn) { bBusy = true; Work(); PART }";
    each(
        "NA-11",
        "bool bBusy; bool IsBusy() const { return bBusy; }",
        code,
        &[
            ("", "warning"),
            ("bBusy = false;", ""),
            ("{ bBusy = false; }", ""),
            ("constexpr bool bIdle = false; bBusy = bIdle;", ""),
            ("bool bStill = false; bStill = Ask(); bBusy = bStill;", "warning"),
            (
                "\n#if UE_SERVER\nconst bool bOff = true;\n#else\nconst bool bOff = false;\n#endif\nbBusy = bOff;",
                "warning",
            ),
        ],
    );
}

#[test]
fn a_parameter_that_is_tested_through_a_later_assignment() {
    let code = format!(
        "void AForge::ServerOrder_Implementation(int32 Count) {{ PART Ingots = Count; }}{EMPTY_VALIDATOR}"
    );
    each(
        "NA-02",
        "",
        &code,
        &[
            ("FOrder* Order = nullptr; Order = Orders.Find(Count);", "warning"),
            ("int32 Sum = Ingots; if (Sum > 9) return; Sum += Count;", "warning"),
            ("if ((Count -= 1) < 0) return;", "info"),
            ("FOrder* Order = Orders.Find(Count); if (!Order) return;", "info"),
            ("FOrder* Order = nullptr; Order = Orders.Find(Count); if (!Order) return;", "info"),
        ],
    );
}

#[test]
fn a_pointer_that_a_setter_only_stores() {
    let members = "UFUNCTION(Server, Reliable, WithValidation) void ServerHire(AActor* Who);
        void SetSmith(AActor* Who) { if (!HasAuthority()) ServerHire(Who); Smith = Who; }
        void Fire(AActor* Who) { Who->Destroy(); }";
    let code = "void AForge::ServerHire_Implementation(AActor* Who) { PART; }
        bool AForge::ServerHire_Validate(AActor* Who) { return true; }";
    each(
        "NA-02",
        members,
        code,
        &[("Fire(Who)", "warning"), ("Smith = Who", "info"), ("SetSmith(Who)", "info")],
    );
}

#[test]
fn a_new_object_that_is_assigned_after_its_declaration() {
    let code =
        "void AForge::Tick(float Seconds) { AForge* Other = nullptr; PART Other->Heat = 1; }";
    each(
        "NA-04",
        "",
        code,
        &[("Other = FindForge();", "warning"), ("Other = NewObject<AForge>();", "")],
    );
    let code =
        "void AForge::Tick(float Seconds) { AGameModeBase* Mode = nullptr; PART Mode->Start(); }";
    each("RP-04", "", code, &[("Mode = GetWorld()->GetAuthGameMode();", "warning")]);
}

#[test]
fn a_place_with_other_spacing() {
    let code = "void AForge::ServerPour_Implementation(float Amount) { Health = Amount; PART }";
    each(
        "NA-01",
        "UFUNCTION(Server, Reliable) void ServerPour(float Amount);",
        code,
        &[
            ("Heat = FMath::Clamp(Health, 0.f, 9.f);", "warning"),
            ("Health = FMath::Clamp(Health, 0.f, 9.f);", ""),
            ("this -> Health = FMath::Clamp(Health, 0.f, 9.f);", ""),
        ],
    );
}

#[test]
fn a_comment_inside_a_type() {
    let code = "USTRUCT() struct FOre { bool NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOk); };
        template<> struct TStructOpsTypeTraits<PART> : TStructOpsTypeTraitsBase2<FOre> { enum { WithNetSerializer = true }; };";
    each(
        "RP-15",
        "",
        code,
        &[("FSlag", "warning"), ("FOre", ""), (" /* raw */ FOre", ""), ("// raw\nFOre", "")],
    );
}

#[test]
fn a_mark_or_a_stop_in_a_scope() {
    let code =
        format!("{PUSHED} void AForge::ServerPump_Implementation() {{ {{ Ingots = 1; }} PART }}");
    each(
        "RP-08",
        "",
        &code,
        &[
            ("", "warning"),
            ("{ MARK_PROPERTY_DIRTY_FROM_NAME(AForge, Ingots, this); }", ""),
            (
                "\n#if !WITH_PUSH_MODEL\n{ return; }\n#endif\nMARK_PROPERTY_DIRTY_FROM_NAME(AForge, Ingots, this);",
                "",
            ),
        ],
    );
    each(
        "NA-12",
        "",
        "void AForge::Tick(float Seconds) { { ServerPump(); } PART }",
        &[("", "warning"), ("{ SetActorTickEnabled(false); }", "")],
    );
}

#[test]
fn a_permission_that_ends_in_an_else() {
    each(
        "NA-09",
        "bool CanSmelt();",
        "bool AForge::CanSmelt() { PART }",
        &[
            ("if (!GetPlayerState()) return true; return bLit;", "info"),
            ("if (!GetPlayerState()) return true; if (bLit) return false; return true;", ""),
            (
                "if (!GetPlayerState()) return true; else { if (bLit) return false; return true; }",
                "",
            ),
        ],
    );
}

#[test]
fn a_tally_that_a_private_step_keeps() {
    let code = "void AForge::ServerOrder_Implementation(int32 Count) { Add(Count); }
        void AForge::Add(int32 Count) { Ordered += Count; }
        bool AForge::ServerOrder_Validate(int32 Count) { return Ordered + Count < GetWorld()->TimeSeconds; }";
    each(
        "RP-13",
        "int32 Ordered; PART: void Add(int32 Count);",
        code,
        &[("public", "warning"), ("private", "")],
    );
}

#[test]
fn a_private_step_of_begin_play() {
    let code = format!(
        "{PUSHED} void AForge::BeginPlay() {{ Stock(); }} void AForge::Stock() {{ Ingots = 3; }}"
    );
    each("RP-08", "PART: void Stock();", &code, &[("public", "warning"), ("private", "")]);
}

#[test]
fn a_trace_that_a_helper_makes_for_the_target() {
    let members = "UFUNCTION(Server, Reliable) void ServerStrike(AActor* Target);
        void Strike(AActor* Victim);
        float Confirm(AActor* Victim) { return GetWorld()->LineTraceTestByChannel(A, B, C) ? 5 : 0; }";
    let code = "void AForge::ServerStrike_Implementation(AActor* Target) { Strike(Target); }
        void AForge::Strike(AActor* Victim) { UGameplayStatics::ApplyDamage(Victim, PART, nullptr, this, nullptr); }";
    each("NA-05", members, code, &[("5.f", "warning"), ("Confirm(Victim)", "")]);
}

const ABILITY: &str = "UCLASS() class USmelt : public UGameplayAbility {
    bool IsHot() const { return Heat > 0; }
    bool Pours() const { return ApplyGameplayEffectToOwner(Slag).IsValid(); }
    void ActivateAbility(FGameplayAbilitySpecHandle Handle, const FGameplayAbilityActorInfo* ActorInfo,
        FGameplayAbilityActivationInfo Info, const FGameplayEventData* Event) override { PART } };";

#[test]
fn a_question_after_a_failed_commit_is_no_work() {
    let code = ABILITY
        .replace("IsHot", "RunsHot")
        .replace("PART", "if (!K2_CommitAbility()) { K2_EndAbility(); } PART");
    each(
        "AB-02",
        "",
        &code,
        &[
            ("Pour();", "warning"),
            ("if (RunsHot()) { K2_EndAbility(); }", ""),
            ("if (Pours()) { K2_EndAbility(); }", "warning"),
        ],
    );
}

#[test]
fn a_null_test_with_a_name() {
    each(
        "AB-05",
        "",
        ABILITY,
        &[
            ("if (IsHot()) return; K2_EndAbility();", "info"),
            ("const bool bLost = !ActorInfo; if (bLost) return; K2_EndAbility();", ""),
        ],
    );
}

#[test]
fn each_scope_changes_an_item_of_its_own() {
    let code =
        "USTRUCT() struct FBar : public FFastArraySerializerItem { UPROPERTY() int32 Size; };
        USTRUCT() struct FBars : public FFastArraySerializer {
            UPROPERTY() TArray<FBar> Items;
            void Move(int32 From, int32 To) { { FBar& Bar = Items[From]; Bar.Size--; } PART } };";
    each(
        "RP-07",
        "",
        code,
        &[("", "warning"), ("{ FBar& Bar = Items[To]; Bar.Size++; }", "warning warning")],
    );
}

#[test]
fn a_privilege_that_is_assigned_after_its_declaration() {
    let code =
        "void AForge::ServerRun_Implementation(const FString& Line) { PART ConsoleCommand(Line); }";
    each(
        "NA-10",
        "UFUNCTION(Server, Reliable) void ServerRun(const FString& Line);",
        code,
        &[
            ("", "warning"),
            (
                "bool bIsAdmin = false; bIsAdmin = Roster.Contains(this); if (!bIsAdmin) return;",
                "info",
            ),
        ],
    );
}

#[test]
fn a_member_behind_its_getter() {
    let members = "UPROPERTY(Replicated) AActor* Tongs; AActor* GetTongs() const { return Tongs; } void Drop() { Tongs = nullptr; }";
    let code = "bool AForge::ServerOrder_Validate(int32 Count) { return PART != nullptr; }";
    each("RP-13", members, code, &[("Tongs", "warning"), ("GetTongs()", "warning"), ("Smith", "")]);

    let members = "AForge* Model; AForge* GetModel() const { return Model; } void Build() { Model = NewObject<AForge>(); }
        AForge* FindForge();";
    let code = "void AForge::Tick(float Seconds) { PART->Heat = 1; }";
    each("NA-04", members, code, &[("FindForge()", "warning"), ("Model", ""), ("GetModel()", "")]);
}

#[test]
fn a_listener_behind_a_lambda() {
    let members = "FOnDied OnDied; bool bDead; void Hurt(float Amount); void Cheer() { Clap(); }
        void Mourn() { Bury(); } void Bury() { if (bDead) return; bDead = true; }";
    let code = "void AForge::BeginPlay() { OnDied.PART; }
        void AForge::Hurt(float Amount) { Health -= Amount; if (Health <= 0) OnDied.Broadcast(); }";
    each(
        "GA-10",
        members,
        code,
        &[
            ("AddWeakLambda(this, [this] { Cheer(); })", "warning"),
            ("AddUObject(this, &AForge::Mourn)", ""),
            ("AddWeakLambda(this, [this] { Mourn(); })", ""),
        ],
    );
}
