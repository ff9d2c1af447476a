//! Code that is half typed, or not in the project, gives no finding elsewhere. Each table starts with a case that fires.

use super::{EMPTY_VALIDATOR, PUSHED, each, levels};

/// Leaves a bracket open, so that none of the body is read.
const TYPING: &str = "if ( /* half-typed */";

#[test]
fn a_helper_that_may_guard_or_ask_the_server() {
    let members = "bool IsDue(); void Cool() { Heat = 0; }";
    let code = "void AForge::Tick(float Seconds) { if (IsDue()) Cool(); } bool AForge::IsDue() { PART return true; }";
    each("NA-04", members, code, &[("", "warning"), (TYPING, "")]);
    let code =
        "void AForge::Tick(float Seconds) { Heat = 0; Tell(); } void AForge::Tell() { PART }";
    each("NA-04", "void Tell();", code, &[("", "warning"), (TYPING, "")]);
}

#[test]
fn a_function_that_has_no_part_in_the_finding_leaves_it() {
    let code = format!(
        "void AForge::Tick(float Seconds) {{ Heat = 0; }} void AForge::Tell() {{ {TYPING} Heat = 1; /* Tick */ }}"
    );
    assert_eq!(levels("NA-04", "void Tell();", &code), "warning");
}

#[test]
fn a_helper_that_may_test_the_parameter() {
    let code = format!(
        "void AForge::ServerOrder_Implementation(int32 Count) {{ Order(Count); }} PART {EMPTY_VALIDATOR}"
    );
    each(
        "NA-02",
        "void Order(int32 Count);",
        &code,
        &[
            ("void AForge::Order(int32 Count) { Ingots = Count; }", "warning"),
            (&format!("void AForge::Order(int32 Count) {{ {TYPING} Ingots = Count; }}"), "info"),
        ],
    );
    let code = format!(
        "void AForge::ServerOrder_Implementation(int32 Count) {{ Store->Order(Count); }} PART {EMPTY_VALIDATOR}"
    );
    each(
        "NA-02",
        "UStore* Store;",
        &format!("class UStore {{ void Order(int32 Count); }};\n{code}"),
        &[("void UStore::Order(int32 Count) { Take(Count); }", "warning"), ("", "info")],
    );
}

#[test]
fn an_enum_of_the_engine_or_a_plugin() {
    let code = "void AForge::ServerSet_Implementation(PART Mode) { Apply(Mode); }
        bool AForge::ServerSet_Validate(PART Mode) { return true; }";
    each(
        "NA-02",
        "using ECount = int32; UFUNCTION(Server, Reliable, WithValidation) void ServerSet(PART Mode);",
        code,
        &[
            ("FMode", "warning"),
            ("ECount", "warning"),
            ("EOS_ProductUserId", "warning"),
            ("EMovementMode", "info"),
            ("TEnumAsByte<EMovementMode>", "info"),
        ],
    );
}

#[test]
fn the_validator_of_a_client_rpc_with_no_header() {
    let code = "void AAnvil::PART_Implementation(float Force) { Ring(Force); }
        bool AAnvil::PART_Validate(float Force) { return true; }";
    each(
        "NA-02",
        "",
        code,
        &[("ServerRing", "warning"), ("ClientRing", "info"), ("Multicast_Ring", "info")],
    );
}

#[test]
fn a_helper_or_a_caller_that_may_mark() {
    let code = format!(
        "class UStore {{ PART }}; {PUSHED} void AForge::ServerPump_Implementation() {{ Ingots = 1; Store->Changed(); }}"
    );
    each(
        "RP-08",
        "UStore* Store;",
        &code,
        &[
            ("void Changed() {}", "warning"),
            ("UFUNCTION(BlueprintImplementableEvent) void Changed();", "warning"),
            ("static void Changed();", "warning"),
            ("virtual void Changed() = 0;", "warning"),
            ("void Changed();", ""),
        ],
    );
    let code = format!(
        "{PUSHED} void AForge::Stock() {{ Ingots = 1; }} void AForge::ServerPump_Implementation() {{ PART Stock(); }}"
    );
    each("RP-08", "void Stock();", &code, &[("", "warning"), (TYPING, "")]);
}

#[test]
fn a_macro_out_of_sight_that_may_build_a_name() {
    let code = "void AForge::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const {
        DOREPLIFETIME(AForge, Heat); DOREPLIFETIME(AForge, Health); PART; }";
    each(
        "RP-01",
        "",
        code,
        &[
            ("DOREPLIFETIME(AForge, Ingots)", "warning"),
            ("GAME_REPLICATE(AForge, Ingots)", "warning"),
            ("REPLICATE_WITH_MAX(Ingots)", ""),
        ],
    );
}

#[test]
fn a_reader_that_is_half_typed() {
    let code = format!(
        "void AForge::BeginPlay() {{ Soot = 1; }}\n//- Sweep.cpp\nvoid Sweep(AForge* Forge) {{ Show(Forge->PART {TYPING} }}"
    );
    let others = levels("GA-06", "", &code).split_whitespace().count();
    for (part, expected) in [("Heat", 1), ("Heat /* Soot */", 1), ("Soot", 0)] {
        let found = levels("GA-06", "int32 Soot;", &code.replace("PART", part));
        assert_eq!(found.split_whitespace().count() - others, expected, "{part}");
    }
}

#[test]
fn the_clients_half_of_an_ability_set_up() {
    let members = "void PossessedBy(AController* Controller) override; void OnRep_PlayerState() override; void Join();";
    let code = "void AForge::PossessedBy(AController* Controller) { System->InitAbilityActorInfo(GetPlayerState(), this); } PART";
    each(
        "AB-01",
        members,
        code,
        &[
            ("void AForge::OnRep_PlayerState() {}", "warning"),
            (&format!("void AForge::Join() {{ {TYPING} }}"), "warning"),
            (
                &format!(
                    "void AForge::Join() {{ {TYPING} System->InitAbilityActorInfo(State, this); }}"
                ),
                "",
            ),
            (&format!("void AForge::OnRep_PlayerState() {{ {TYPING} }}"), ""),
        ],
    );
}

#[test]
fn a_half_typed_member_leaves_the_next_as_it_is() {
    let code = "void AForge::Tick(float Seconds) { Soot = 0; }";
    for (members, level) in [
        ("UPROPERTY(Replicated) int32\nint32 Soot;", ""),
        ("UPROPERTY(Replicated) int32 Ash\nUPROPERTY() int32 Soot;", ""),
        ("UFUNCTION() void Stoke(\nUPROPERTY(Replicated) int32 Soot;", "warning"),
        ("void Stoke()\nUPROPERTY(Replicated) int32 Soot;", "warning"),
        ("UPROPERTY(Replicated) int32 Soot\nint32 Ash;", "warning"),
    ] {
        assert_eq!(
            levels("NA-04", &format!("/* half-typed */\n{members}"), code),
            level,
            "{members}"
        );
    }
}

#[test]
fn a_test_whose_body_was_cut_out() {
    let code = "void AForge::Tick(float Seconds) { if (!IsDue()) return; Heat = 0; } PART";
    let parts = [("bool AForge::IsDue() { return Ingots > 1; }", "warning"), ("", "")];
    each("NA-04", "bool IsDue();", code, &parts);
}
