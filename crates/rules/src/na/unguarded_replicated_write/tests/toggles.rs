//! A tick or a collision that is off on clients is as good as a guard.

use super::turret;

const TICK: &str = "void ATurret::Tick(float Delta) { Heat = Delta; }";
const TOUCH: &str = "void ATurret::OnTouched(AActor* Self, AActor* Other) { Heat = 0; }";
const BINDING: &str = "Zone->OnComponentBeginOverlap.AddDynamic(this, &ATurret::OnTouched);";
const WARNING: &str = "\n// ^ warning `Heat`";

fn starting(constructor: &str, begin_play: &str) -> String {
    format!(
        "ATurret::ATurret() {{ {constructor} }}\nvoid ATurret::BeginPlay() {{ {begin_play} }}\n"
    )
}

#[test]
fn quiet_in_a_tick_that_is_off_on_clients() {
    for (constructor, begin_play) in [
        ("", "SetActorTickEnabled(HasAuthority());"),
        ("", "if (GetLocalRole() < ROLE_Authority) { SetActorTickEnabled(false); return; }"),
        ("", "PrimaryActorTick.SetTickFunctionEnable(GetNetMode() != NM_Client);"),
        (
            "PrimaryActorTick.bStartWithTickEnabled = false;",
            "if (HasAuthority() && bCooling) SetActorTickEnabled(true);",
        ),
    ] {
        turret(&(starting(constructor, begin_play) + TICK));
    }
}

#[test]
fn a_tick_that_some_client_may_run() {
    for begin_play in [
        "if (HasAuthority()) SetActorTickEnabled(true);",
        "if (!HasAuthority() && bCooling) SetActorTickEnabled(false);",
        "SetActorTickEnabled(HasAuthority() || IsLocallyControlled());",
        "Barrel->SetComponentTickEnabled(HasAuthority());",
    ] {
        turret(&(starting("", begin_play) + TICK + WARNING));
    }
    let woken = "void ATurret::OnRep_Heat() { SetActorTickEnabled(true); }\n";
    turret(&(starting("", "SetActorTickEnabled(HasAuthority());") + woken + TICK + WARNING));
}

#[test]
fn quiet_for_a_contact_that_only_the_server_can_have() {
    for (constructor, begin_play) in [
        (
            "Zone->SetCollisionEnabled(ECollisionEnabled::NoCollision);",
            "if (HasAuthority()) Zone->SetCollisionEnabled(ECollisionEnabled::QueryOnly);",
        ),
        (
            "",
            "if (IsValid(Zone) && !HasAuthority()) Zone->SetCollisionProfileName(TEXT(\"NoCollision\"));",
        ),
        ("", "Zone->SetCollisionEnabled(HasAuthority() ? QueryOnly : NoCollision);"),
        ("", "Zone->SetGenerateOverlapEvents(HasAuthority());"),
        ("", "SetActorEnableCollision(HasAuthority());"),
        (
            "",
            "if (!HasAuthority()) { if (auto Part = Zone; ensure(Part)) Part->SetGenerateOverlapEvents(false); }",
        ),
    ] {
        turret(&(starting(&format!("{constructor} {BINDING}"), begin_play) + TOUCH));
    }
}

#[test]
fn a_contact_that_clients_have_too() {
    for (constructor, begin_play) in [
        ("Zone->SetCollisionEnabled(NoCollision);", "Zone->SetCollisionEnabled(QueryOnly);"),
        ("", "if (HasAuthority()) Zone->SetCollisionEnabled(QueryOnly);"),
        ("", "if (!HasAuthority()) Hull->SetCollisionEnabled(NoCollision);"),
    ] {
        turret(&(starting(&format!("{constructor} {BINDING}"), begin_play) + TOUCH + WARNING));
    }
}

#[test]
fn quiet_in_engine_callbacks_that_are_off_on_clients() {
    let code = |callback: &str, switch: &str| {
        format!(
            "UCLASS() class APad : public AActor {{
    UPROPERTY(Replicated) int32 Heat;
    void PostInitializeComponents() override {{ if (!HasAuthority()) {switch}; }}
    void {callback}(AActor* Other) override {{ Heat = 0; }} }};"
        )
    };
    let (no_tick, no_overlaps) =
        ("PrimaryActorTick.bCanEverTick = false", "Zone->SetGenerateOverlapEvents(false)");
    turret(&code("Tick", no_tick));
    turret(&code("NotifyActorBeginOverlap", no_overlaps));
    let untyped = "if (auto Brush = GetBrushComponent()) Brush->SetGenerateOverlapEvents(false)";
    turret(&code("NotifyActorBeginOverlap", &untyped.replace("())", "(); Brush)")));
    turret(&code("NotifyActorBeginOverlap", untyped));
    turret(&(code("NotifyActorBeginOverlap", no_tick) + WARNING));
    turret(&(code("NotifyHit", no_overlaps) + WARNING));
}

#[test]
fn no_warning_for_a_contact_that_no_client_is_seen_to_switch_on() {
    let start = starting("Zone->SetCollisionEnabled(NoCollision);", BINDING);
    let warns = |switcher: &str| {
        let on = format!("void ATurret::{switcher} {{ Zone->SetCollisionEnabled(QueryOnly); }}");
        let project = crate::testing::project(&format!("{}{start}{on}{TOUCH}", super::TURRET));
        let found = crate::check(&project, &[&super::RULE], None).findings;
        found.iter().any(|it| it.level == crate::Level::Warning)
    };
    assert!(!warns("SetHeat(float Value)"));
    assert!(warns("OnRep_Heat()"));
}

#[test]
fn a_helper_of_begin_play_may_switch_the_tick() {
    for (begin_play, helper, mark) in [
        ("Cool();", "SetActorTickEnabled(HasAuthority());", ""),
        ("if (!HasAuthority()) Cool();", "SetActorTickEnabled(false);", ""),
        ("if (bCooling) Cool();", "SetActorTickEnabled(HasAuthority());", WARNING),
        ("Cool();", "if (bCooling) SetActorTickEnabled(HasAuthority());", WARNING),
        ("", "SetActorTickEnabled(HasAuthority());", WARNING),
    ] {
        let helper = format!("void ATurret::Cool() {{ {helper} }}\n");
        turret(&(starting("", begin_play) + &helper + TICK + mark));
    }
}
