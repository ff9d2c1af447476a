use super::RULE;
use crate::testing::{check, check_fix};

const TURRET: &str = "
//- Turret.h
UCLASS() class ATurret : public APawn {
    UFUNCTION(Server, Reliable) void ServerAim();
    UFUNCTION(Server, Unreliable) void ServerSwivel();
    UFUNCTION(NetMulticast, Reliable) void MulticastSwivel();
    void Tick(float Dt) override;
    void Aim(bool bSend = false);
    void OnInput(const FInputActionValue& Value);
    bool IsIdle() const { return !bSent; }
    bool bManned; bool bSent; float Waited; float Heat; float LastHeat;
    float Period = 0.02f;
    FRotator Facing; FRotator LastFacing;
    APawn* Gunner;
    TArray<float> Samples;
};
//- Turret.cpp
";
const WARNING: &str = "\n// ^ warning `ServerAim`";

fn tick(body: &str) -> String {
    format!("{TURRET}void ATurret::Tick(float Dt) {{ {body} }}")
}

#[test]
fn sent_from_a_tick() {
    for body in [
        "ServerAim();",
        "if (IsLocallyControlled() && !HasAuthority()) ServerAim();",
        "if (!Gunner || Heat > 9) return; if (bManned) ServerAim();",
        "Gunner = FindGunner(); if (Gunner) ServerAim();",
        "if (SeesAnything()) ServerAim(); else ServerAim();",
        "const bool bSees = SeesAnything(); if (bSees) ServerAim(); else ServerAim();",
        "const bool bIsHot = Heat > 9; if (bIsHot) return; ServerAim();",
        "Waited += Dt; if (Waited >= Period) { Waited = 0; ServerAim(); }",
        "if (World->GetTimeSeconds() > Waited + 1.f / 60) ServerAim();",
        "Waited += Dt; if (Period <= Waited) { Waited = 0; ServerAim(); }",
        "if (0.f != Heat) ServerAim();",
        "if (0 < Heat) ServerAim();",
        "if (FMath::IsNearlyEqual(Heat, 0.f) || !Gunner) return; ServerAim();",
        "if (not Gunner or not bManned) return; if (LIKELY(bManned and Gunner)) ServerAim();",
    ] {
        check(&RULE, &(tick(body) + WARNING));
    }
}

#[test]
fn quiet_behind_a_latch_a_cooldown_or_a_test_for_change() {
    for body in [
        "if (!bSent) { bSent = true; ServerAim(); }",
        "if (!IsIdle()) return; ServerAim(); bSent = true;",
        "Waited += Dt; if (Waited < 1) return; Waited = 0; ServerAim();",
        "Waited += Dt; const bool bIsDue = IsLocallyControlled() && Waited > 5; if (bIsDue) { Waited = 0; ServerAim(); }",
        "const bool bIsHot = Heat > 9; if (bIsHot) ServerAim();",
        "if (Heat == LastHeat) return; LastHeat = Heat; ServerAim();",
        "if (!Facing.Equals(LastFacing, 5.f)) { LastFacing = Facing; ServerAim(); }",
        "if (Player->WasInputKeyJustPressed(Key)) ServerAim();",
        "ServerAim(); SetActorTickEnabled(false);",
        "if (Heat > 0.01f) { Heat = 0; ServerAim(); }",
    ] {
        check(&RULE, &tick(body));
    }
}

#[test]
fn a_long_press_sends_in_every_frame_unless_its_time_starts_again() {
    let press = "\nvoid ATurret::OnInput(const FInputActionValue& Value) { Waited = 0; }
        void ATurret::Bind() { Input->BindAction(Hold, ETriggerEvent::Started, this, &ATurret::OnInput); }";
    let held = |sent: &str| {
        tick(&format!("if (bManned) {{ Waited += Dt; if (Waited > 0.2f) {{ {sent} }} }}"))
    };
    check(&RULE, &(held("ServerAim();") + WARNING + press));
    for sent in
        ["ServerAim(); Waited = 0;", "ServerAim(); bManned = false;", "ServerAim(); OnInput({});"]
    {
        check(&RULE, &(held(sent) + press));
    }
    // With no input in sight, it may be a time-out that ends the actor.
    check(&RULE, &held("ServerAim();"));
}

#[test]
fn quiet_when_the_rpc_closes_the_latch_or_stays_on_one_machine() {
    let closes = "\nvoid ATurret::ServerAim_Implementation() { bSent = true; }";
    check(&RULE, &(tick("if (!bSent) ServerAim();") + closes));
    check(&RULE, &tick("if (HasAuthority()) ServerAim();"));
    check(&RULE, &tick("ServerSwivel();"));
}

#[test]
fn info_when_only_a_rotation_has_to_change() {
    for test in [
        "Facing != LastFacing",
        "!Facing.Equals(LastFacing, 0.001f)",
        "!Facing.Equals(LastFacing) || Heat != LastHeat",
    ] {
        let body = format!("if ({test}) {{ LastFacing = Facing; ServerAim(); }}");
        check(&RULE, &(tick(&body) + "\n// ^ info `ServerAim`"));
    }
}

#[test]
fn quiet_when_the_tick_is_slow_or_off() {
    for setting in [
        "PrimaryActorTick.TickInterval = 0.5f;",
        "SetActorTickInterval(Configured);",
        "PrimaryActorTick.bCanEverTick = false;",
    ] {
        check(&RULE, &format!("{}\nATurret::ATurret() {{ {setting} }}", tick("ServerAim();")));
    }
}

#[test]
fn a_literal_argument_decides_a_helper_s_branch() {
    let helper = "\nvoid ATurret::Aim(bool bSend) { if (bSend) ServerAim(); }";
    check(&RULE, &(tick("Aim(true);") + helper + WARNING));
    check(&RULE, &(tick("Aim();") + helper));
}

#[test]
fn reached_through_another_rpc() {
    let relay = "\nvoid ATurret::ServerSwivel_Implementation() { MulticastSwivel(); }";
    check(&RULE, &(tick("ServerSwivel();") + relay + "\n// ^ warning `MulticastSwivel`"));
}

fn bound(binding: &str) -> String {
    format!(
        "{TURRET}void ATurret::BeginPlay() {{ {binding}; }}
            void ATurret::OnInput(const FInputActionValue& Value) {{ ServerAim(); }}"
    )
}

#[test]
fn continuous_input_and_fast_timers() {
    for binding in [
        "Input->BindAxis(\"Pan\", this, &ATurret::OnInput)",
        "Input->BindAction(LookAction, ETriggerEvent::Triggered, this, &ATurret::OnInput)",
        "GetWorldTimerManager().SetTimer(Handle, this, &ATurret::OnInput, Period, true)",
    ] {
        check(&RULE, &(bound(binding) + WARNING));
    }
}

#[test]
fn quiet_for_buttons_and_slow_or_single_timers() {
    for binding in [
        "Input->BindAction(LookAction, ETriggerEvent::Started, this, &ATurret::OnInput)",
        "Input->BindAction(ReloadAction, ETriggerEvent::Triggered, this, &ATurret::OnInput)",
        "Input->BindAction(MoveOrderAction, ETriggerEvent::Triggered, this, &ATurret::OnInput)",
        "Input->BindAction(EndTurnAction, ETriggerEvent::Triggered, this, &ATurret::OnInput)",
        "GetWorldTimerManager().SetTimer(Handle, this, &ATurret::OnInput, 1.f, true)",
        "GetWorldTimerManager().SetTimer(Handle, this, &ATurret::OnInput, Period, false)",
    ] {
        check(&RULE, &bound(binding));
    }
}

#[test]
fn an_endless_loop_counts_unless_the_call_leaves_it() {
    let looping = |rest| {
        format!("{TURRET}void ATurret::BeginPlay() {{ while (true) {{ ServerAim(); {rest} }} }}")
    };
    check(&RULE, &(looping("if (Done()) break;") + WARNING));
    check(&RULE, &looping("return;"));
}

#[test]
fn fix_makes_it_unreliable() {
    let header = TURRET.replace("//- Turret.cpp\n", "");
    check_fix(
        &RULE,
        &tick("ServerAim();"),
        &header.replace("Server, Reliable", "Server, Unreliable"),
    );
}

#[test]
fn no_fix_when_a_single_call_relies_on_it() {
    let once = "\nvoid ATurret::BeginPlay() { ServerAim(); }";
    assert_eq!(check(&RULE, &(tick("ServerAim();") + WARNING + once))[0].fixes, []);
}

#[test]
fn no_fix_for_a_handler_of_every_action() {
    let code = format!(
            "{TURRET}void ATurret::Bind() {{ for (UInputAction* Look : Actions) Input->BindAction(Look, ETriggerEvent::Triggered, this, &ATurret::OnInput); }}
void ATurret::OnInput(const FInputActionValue& Value) {{ Turn(Value.Get<FVector2D>()); ServerAim(); }}{WARNING}"
        );
    assert_eq!(check(&RULE, &code)[0].fixes, []);
}

#[test]
fn a_vector_shows_continuous_input_only_where_it_steers() {
    let input = |action: &str, body: &str| {
        format!(
            "{TURRET}void ATurret::SetupPlayerInputComponent(UInputComponent* Input) {{
    Input->BindAction({action}, ETriggerEvent::Triggered, this, &ATurret::OnInput); }}
void ATurret::OnInput(const FInputActionValue& Value) {{ {body} ServerAim(); }}"
        )
    };
    check(&RULE, &(input("Stick", "AddMovementInput(Value.Get<FVector>());") + WARNING));
    check(&RULE, &input("Arrows", "Nudge(Value.Get<FVector>());"));
    check(&RULE, &input("MoveToCursor", ""));
}

#[test]
fn quiet_on_an_actor_whose_server_rpcs_no_client_can_send() {
    let code = tick("ServerAim();").replace("public APawn", "public AActor");
    check(&RULE, &format!("{code}\nvoid Place(UWorld* World) {{ World->SpawnActor<ATurret>(); }}"));
    check(&RULE, &(code + WARNING));
}

#[test]
fn stays_reliable_where_a_single_event_shares_the_helper() {
    let code = |more: &str| {
        format!(
            "{}\nvoid ATurret::Aim(bool bSend) {{ ServerAim(); }}{WARNING}\n{more}",
            tick("Aim();")
        )
    };
    assert_eq!(check(&RULE, &code(""))[0].fixes.len(), 1);
    assert_eq!(check(&RULE, &code("void ATurret::Park() { Aim(); }"))[0].fixes, []);
}

#[test]
fn stays_reliable_where_each_call_is_a_step() {
    for (body, fixes) in [
        ("Heat = By;", 1),
        ("Heat += By;", 0),
        ("Samples.Add(By);", 0),
        ("AddActorLocalRotation(FRotator(0, By, 0));", 0),
        ("Swing(By);", 0),
        ("Swing(1); Heat = By;", 1),
    ] {
        let code = format!(
            "{}{WARNING}\nvoid ATurret::ServerAim_Implementation(float By) {{ {body} }}
void ATurret::Swing(float Yaw) {{ Barrel->AddWorldRotation(FRotator(0, Yaw, 0)); }}",
            tick("ServerAim(Dt);").replace("void ServerAim()", "void ServerAim(float By)")
        );
        assert_eq!(check(&RULE, &code)[0].fixes.len(), fixes, "{body}");
    }
}

#[test]
fn quiet_when_only_a_sibling_class_ticks() {
    let code = |base: &str| {
        format!(
            "//- Guns.h
UCLASS() class AGun : public APawn {{ virtual void Fire() {{}} void Pull() {{ Fire(); }} }};
UCLASS() class ABeam : public {base} {{ void Tick(float Dt) override {{ Pull(); }} }};
UCLASS() class ARifle : public AGun {{
    UFUNCTION(Server, Reliable) void ServerAim();
    void Fire() override {{ ServerAim(); }} }};"
        )
    };
    check(&RULE, &code("AGun"));
    check(&RULE, &(code("ARifle") + WARNING));
}

#[test]
fn stays_reliable_where_it_carries_a_delta() {
    let code = format!(
        "{}{WARNING}\nvoid ATurret::ServerAim_Implementation(float DeltaTime) {{ Simulate(DeltaTime); }}",
        tick("ServerAim(Dt);").replace("void ServerAim()", "void ServerAim(float DeltaTime)")
    );
    assert_eq!(check(&RULE, &code)[0].fixes, []);
}

#[test]
fn stays_reliable_where_the_release_goes_the_same_way() {
    for (release, fixes) in [("OnInput", 0), ("Centre", 0), ("Honk", 1)] {
        let code = format!(
            "{TURRET}void ATurret::Bind() {{
    Input->BindAction(SteerAction, ETriggerEvent::Triggered, this, &ATurret::OnInput);
    Input->BindAction(SteerAction, ETriggerEvent::Completed, this, &ATurret::{release}); }}
void ATurret::Centre() {{ OnInput(0.f); }}
void ATurret::OnInput(const FInputActionValue& Value) {{ ServerAim(); }}{WARNING}"
        );
        assert_eq!(check(&RULE, &code)[0].fixes.len(), fixes);
    }
}

#[test]
fn quiet_for_a_list_that_is_sent_once_and_emptied() {
    let flush = |body: &str| tick(body).replace("APawn* Gunner;", "TArray<int32> Pending;");
    let sends = "for (int32 Each : Pending) { ServerAim(); }";
    check(&RULE, &flush(&format!("{sends} Pending.Reset();")));
    check(&RULE, &flush("auto Batch = MoveTemp(Pending); for (int32 Each : Batch) ServerAim();"));
    check(&RULE, &(flush(sends) + WARNING));
    check(&RULE, &(flush(&format!("Pending.Reset(); Gather(Pending); {sends}")) + WARNING));
}

#[test]
fn a_poll_that_clears_its_own_timer_is_an_info_with_no_fix() {
    let poll = |cleared: &str, level: &str| {
        let code = format!(
                "{}void ATurret::BeginPlay() {{ Timers.SetTimer(Poll, this, &ATurret::Aim, Period, true); }}
void ATurret::Aim(bool bSend) {{ if (Gunner) Timers.ClearTimer({cleared}); ServerAim(); }}
// ^ {level} `ServerAim`",
                TURRET.replace("APawn* Gunner;", "APawn* Gunner; FTimerHandle Poll; FTimerHandle Fuse;")
            );
        check(&RULE, &code).remove(0)
    };
    assert_eq!(poll("Poll", "info").fixes, []);
    assert_eq!(poll("Fuse", "warning").fixes.len(), 1);
}

#[test]
fn a_dead_zone_limits_nothing() {
    let code = format!(
            "{TURRET}void ATurret::Bind() {{ Input->BindAxis(\"Turn\", this, &ATurret::Turn); }}
void ATurret::Turn(float Axis) {{ if (FMath::Abs(Axis) > KINDA_SMALL_NUMBER) ServerAim(); }}{WARNING}"
        );
    check(&RULE, &code);
}

#[test]
fn quiet_for_a_tick_that_stops_and_a_loop_that_counts() {
    check(&RULE, &tick("ServerAim(); PrimaryActorTick.SetTickFunctionEnable(false);"));
    let burst = "void ATurret::Aim(bool) { int32 Shot = 0; while (true) { if (Shot >= 4) break; ServerAim(); ++Shot; } }";
    check(&RULE, &format!("{TURRET}{burst}"));
}

#[test]
fn no_fix_for_a_handler_that_may_be_a_button() {
    let code = format!(
            "{TURRET}void ATurret::Bind() {{ Input->BindAction(MoveUnit, ETriggerEvent::Triggered, this, &ATurret::Send); }}
void ATurret::Send() {{ ServerAim(); }}{WARNING}"
        );
    assert_eq!(check(&RULE, &code)[0].fixes, []);
}

#[test]
fn quiet_behind_a_flag_that_a_later_test_narrows() {
    let flag = "bool bSend = IsLocallyControlled(); bSend &= Heat != LastHeat;";
    check(&RULE, &tick(&format!("{flag} if (bSend) ServerAim();")));
}

#[test]
fn only_its_own_deactivation_stops_a_tick() {
    check(&RULE, &tick("ServerAim(); Deactivate();"));
    check(&RULE, &(tick("ServerAim(); Smoke->Deactivate();") + WARNING));
}

#[test]
fn quiet_behind_a_helper_that_asks_for_the_machine_and_for_the_time() {
    let due = "if (!IsLocallyControlled() || GetTimeSeconds() < Waited) return false; Waited += 2; return true;";
    let helper = |body: &str| format!("\nbool ATurret::MayAim() {{ {body} }}");
    check(&RULE, &(tick("if (MayAim()) ServerAim();") + &helper(due)));
    let deeper = helper("return IsLocallyControlled() && IsDue();")
        + "\nbool ATurret::IsDue() const { return GetTimeSeconds() > Waited; }";
    check(&RULE, &(tick("if (!MayAim()) return; ServerAim();") + &deeper));
    let only_asks = helper("return IsLocallyControlled() && Heat > 0;");
    check(&RULE, &(tick("if (MayAim()) ServerAim();") + WARNING + &only_asks));
    let lambda = "auto IsDue = [&] { return HasAuthority() && Queue.Dequeue(Next); };";
    check(&RULE, &tick(&format!("{lambda} if (!IsDue()) ServerAim();")));
}

#[test]
fn quiet_for_an_rpc_that_never_leaves_its_machine() {
    let with = |members: &str| {
        let sight = format!(
            "UCLASS() class USight : public UObject {{ UFUNCTION(Server, Reliable) void ServerAim(); {members} }};"
        );
        tick("USight* Sight = Find(); Sight->ServerAim();")
            .replace("//- Turret.cpp", &format!("{sight}\n//- Turret.cpp"))
    };
    check(&RULE, &with(""));
    check(
        &RULE,
        &(with("int32 GetFunctionCallspace(UFunction* F, FFrame* S) override;") + WARNING),
    );
}
