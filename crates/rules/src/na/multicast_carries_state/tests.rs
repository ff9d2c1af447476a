use super::RULE;
use crate::testing::check;

fn gate(level: &str, body: &str, rest: &str) -> String {
    let expected = match level {
        "" => String::new(),
        _ => format!("// ^ {level} `MulticastOpen_Implementation`"),
    };
    format!(
        "
//- Gate.h
UCLASS() class AGate : public AActor {{
    UFUNCTION(NetMulticast, Reliable) void MulticastOpen();
    UPROPERTY(ReplicatedUsing = OnRep_Lifted) bool bLifted;
    UFUNCTION() void OnRep_Lifted();
    bool IsOpen() const {{ return bOpen; }}
    void Shut() {{ bOpen = false; }}
    bool bOpen;
    UStaticMeshComponent* Bars;
    UAudioComponent* Creak;
}};
//- Gate.cpp
void AGate::MulticastOpen_Implementation() {{ {body} }}
{expected}
{rest}"
    )
}

#[test]
fn member_that_other_code_reads() {
    check(&RULE, &gate("warning", "bOpen = true;", ""));
}

#[test]
fn info_for_a_lasting_look() {
    check(&RULE, &gate("info", "Bars->SetVisibility(false);", ""));
}

#[test]
fn quiet_for_moments() {
    check(
        &RULE,
        &gate("", "Creak = UGameplayStatics::SpawnSound2D(this, Cue); PlayAnimMontage(Lift);", ""),
    );
    let undone = "bOpen = true; GetWorldTimerManager().SetTimer(Handle, this, &AGate::Shut, 1.f);";
    check(&RULE, &gate("", undone, ""));
}

#[test]
fn quiet_for_what_lasts_as_long_as_a_montage_or_a_frame() {
    check(&RULE, &gate("", "bOpen = true; PlayAnimMontage(Swing);", ""));
    let streamed = "void AGate::Tick(float Dt) { Super::Tick(Dt); MulticastOpen(); }";
    check(&RULE, &gate("", "bOpen = true;", streamed));
    let death = gate("warning", "bOpen = true; PlayAnimMontage(Fall);", "");
    check(&RULE, &death.replace("bOpen", "bDead"));
}

#[test]
fn the_end_of_a_state_is_not_reported_again() {
    let both = gate(
        "warning",
        "bOpen = true;",
        "void AGate::MulticastReset_Implementation() { bOpen = false; }",
    );
    let declared = "UFUNCTION(NetMulticast, Reliable) void MulticastReset(); bool bOpen;";
    check(&RULE, &both.replace("bool bOpen;", declared));
}

#[test]
fn another_actor_s_end_does_not_count() {
    let key = "class AKey : public AActor { void Use(AGate* Gate) { Gate->MulticastOpen(); Destroy(); } };";
    check(&RULE, &gate("warning", "bOpen = true;", key));
}

#[test]
fn quiet_when_replicated_state_does_the_same() {
    let body = "bOpen = true; Bars->SetVisibility(false);";
    check(&RULE, &gate("", body, &format!("void AGate::OnRep_Lifted() {{ {body} }}")));
    check(&RULE, &gate("", "bLifted = true;", ""));
}

#[test]
fn quiet_when_the_actor_is_about_to_go() {
    check(
        &RULE,
        &gate("", "bOpen = true;", "void AGate::Break() { MulticastOpen(); SetLifeSpan(2); }"),
    );
}

#[test]
fn quiet_for_a_latch_of_its_own() {
    let once = gate("", "if (bSeen) return; bSeen = true; Wave();", "");
    check(&RULE, &once.replace("bool bOpen;", "bool bOpen; bool bSeen;"));
}

#[test]
fn quiet_for_a_member_that_is_only_logged() {
    let code = gate("", "Began = Now();", "void AGate::Done() { UE_LOG(L, Log, Began); }");
    check(&RULE, &code.replace("bool bOpen;", "bool bOpen; float Began;"));
}

#[test]
fn no_warning_for_what_only_its_own_timer_reads() {
    let code = gate(
        "info",
        "Angle = 90; Timers().SetTimer(Handle, this, &AGate::Swing, 1.f);",
        "void AGate::Swing() { Turn(Angle); }",
    );
    check(&RULE, &code.replace("bool bOpen;", "bool bOpen; float Angle;"));
}

#[test]
fn quiet_on_a_component_that_only_controllers_have() {
    let owner = |base| {
        format!(
            "class AKeeper : public {base} {{ AKeeper() {{ CreateDefaultSubobject<AGate>(\"Gate\"); }} }};"
        )
    };
    for (base, level) in [("APlayerController", ""), ("APawn", "warning")] {
        let code = gate(level, "bOpen = true;", &owner(base));
        check(&RULE, &code.replace("AGate", "UGate").replace("AActor", "UActorComponent"));
    }
}

#[test]
fn quiet_for_a_reset_to_what_a_late_joiner_starts_with() {
    for (start, expected) in
        [("false", ""), ("true", "// ^ warning `MulticastStow_Implementation`")]
    {
        check(
            &RULE,
            &format!(
                "//- Lens.h
UCLASS() class ALens : public AActor {{
    UFUNCTION(NetMulticast, Reliable) void MulticastStow();
    void MulticastStow_Implementation() {{ bRaised = false; Tint = FLinearColor(); }}
    {expected}
    bool IsRaised() const {{ return bRaised; }}
    UPROPERTY(BlueprintReadOnly) FLinearColor Tint;
    bool bRaised = {start};
}};"
            ),
        );
    }
}

#[test]
fn quiet_for_what_a_replicated_component_sends() {
    let replicated = "AGate::AGate() { Bars->SetIsReplicated(true); }";
    check(&RULE, &gate("", "Bars->SetStaticMesh(Bent);", replicated));
    check(&RULE, &gate("info", "Bars->SetMaterial(0, Rust);", replicated));
}

#[test]
fn quiet_for_a_member_used_as_scratch() {
    let code =
        |level, body| gate(level, body, "").replace("bool bOpen;", "bool bOpen; FVector Spot;");
    check(&RULE, &code("", "Spot = Bars->GetComponentLocation(); PlaySparks(Spot);"));
    check(&RULE, &code("info", "Spot = Bars->GetComponentLocation();"));
}

#[test]
fn quiet_for_a_flag_that_is_lowered_again() {
    check(&RULE, &gate("", "bOpen = true; Swing(); bOpen = false;", ""));
    check(&RULE, &gate("warning", "bOpen = true; if (IsJammed()) bOpen = false;", ""));
}

#[test]
fn quiet_for_a_branch_that_the_argument_rules_out() {
    let helper = "void AGate::Glow(bool bOn) { if (bOn) Bars->SetMaterial(0, Gold); }";
    check(&RULE, &gate("", "Glow(false);", helper));
    check(&RULE, &gate("info", "Glow(true);", helper));
}

#[test]
fn quiet_for_scratch_that_other_code_only_assigns() {
    let code =
        gate("", "Tip = Bars->Top(); Spark(Tip - Base);", "void AGate::Aim() { Tip = Far(); }");
    check(&RULE, &code.replace("bool bOpen;", "bool bOpen; FVector Tip;"));
}

#[test]
fn quiet_for_a_flag_that_its_own_timer_clears() {
    let body = |then: &str| {
        format!("bOpen = true; Timers.SetTimer(Handle, [this] {{ {then} }}, 2, false);")
    };
    check(&RULE, &gate("", &body("bOpen = false;"), ""));
    check(&RULE, &gate("warning", &body("Creak->Stop();"), ""));
}

#[test]
fn info_for_an_effects_own_state_and_for_what_expires() {
    check(&RULE, &gate("info", "bOpen = true; Until = World->GetTimeSeconds() + 3;", ""));
    check(&RULE, &gate("info", "bOpen = !bOpen;", "").replace("MulticastOpen", "MulticastFireFX"));
}

#[test]
fn quiet_for_what_a_timers_callback_puts_back() {
    for (now, then, level) in [
        ("bOpen = true;", "bOpen = false;", ""),
        ("bOpen = true;", "Creak->Stop();", "warning"),
        ("SetActorEnableCollision(false);", "SetActorEnableCollision(true);", ""),
        ("SetActorEnableCollision(false);", "Wall->SetActorEnableCollision(true);", "info"),
    ] {
        let body = format!("{now} Timers.SetTimer(Handle, this, &AGate::Settle, 2, false);");
        check(&RULE, &gate(level, &body, &format!("void AGate::Settle() {{ {then} }}")));
    }
}

#[test]
fn quiet_for_a_flag_that_each_replayed_montage_raises_again() {
    let swinging = |level: &str, step: &str| {
        let rest = format!(
            "void AGate::MulticastSwing_Implementation() {{ Swing(); }}
void AGate::Swing() {{ bOpen = true; {step} }}"
        );
        gate(level, "bOpen = Pick();", &rest).replace(
            "    bool bOpen;",
            "    bool bOpen; void Swing(); UFUNCTION(NetMulticast, Reliable) void MulticastSwing();",
        )
    };
    check(&RULE, &swinging("", "Anim->Montage_Play(Sweep);"));
    check(&RULE, &swinging("warning", ""));
}

#[test]
fn quiet_for_a_switch_of_replication() {
    check(&RULE, &gate("", "bOpen = true;", "").replace("bOpen", "bReplicates"));
}

#[test]
fn an_argument_kept_in_a_container() {
    let code = gate("info", "Opened.AddUnique(Door);", "")
        .replace("MulticastOpen()", "MulticastOpen(int32 Door)")
        .replace("_Implementation()", "_Implementation(int32 Door)")
        .replace(
            "bool bOpen;",
            "bool bOpen; TArray<int32> Opened; int32 Count() { return Opened.Num(); }",
        );
    check(&RULE, &code);
    let unmarked = code.replace("// ^ info `MulticastOpen_Implementation`", "");
    for (from, to) in [
        ("Opened", "ChatHistory"),
        ("int32 Door", "FString Door"),
        ("Opened.AddUnique", "if (Opened.Contains(Door)) return; Opened.Add"),
    ] {
        check(&RULE, &unmarked.replace(from, to));
    }
}

fn barrel(base: &str, members: &str, body: &str, level: &str) -> String {
    let mark = if level.is_empty() {
        String::new()
    } else {
        format!("// ^ {level} `MulticastTip_Implementation`")
    };
    format!(
        "//- Barrel.cpp
UCLASS() class ABarrel : public {base} {{
    UFUNCTION(NetMulticast, Reliable) void MulticastTip(float To);
    UPROPERTY(BlueprintReadOnly) float Tilt;
    UStaticMeshComponent* Staves;
    {members}
}};
void ABarrel::MulticastTip_Implementation(float To) {{ {body} }}
{mark}"
    )
}

#[test]
fn replicated_movement_carries_the_physics_of_the_root() {
    for (base, set_up, level) in [
        ("APawn", "RootComponent = Staves;", ""),
        ("AActor", "SetRootComponent(Staves); SetReplicatingMovement(true);", ""),
        ("AActor", "RootComponent = Staves;", "info"),
        ("APawn", "RootComponent = Staves; SetReplicateMovement(false);", "info"),
        ("APawn", "Staves->SetupAttachment(RootComponent);", "info"),
    ] {
        let constructor = format!("ABarrel() {{ {set_up} }}");
        check(&RULE, &barrel(base, &constructor, "Staves->SetSimulatePhysics(true);", level));
    }
    let members = "ABarrel* Next; ABarrel() { RootComponent = Staves; }";
    check(&RULE, &barrel("APawn", members, "Next->Staves->SetSimulatePhysics(true);", "info"));
}

#[test]
fn a_projectile_gets_info_and_an_object_with_no_connection_nothing() {
    check(&RULE, &barrel("AActor", "", "Tilt = To;", "warning"));
    check(&RULE, &barrel("AActor", "UProjectileMovementComponent* Flight;", "Tilt = To;", "info"));
    check(&RULE, &barrel("UObject", "", "Tilt = To;", ""));
}
