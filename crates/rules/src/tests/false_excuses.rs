//! Tests and names that only seem to excuse a fault.

use super::{each, fixed_texts, levels};

const GUARDED: &str = "void Cool() { if (HasAuthority()) Heat = 0; }";

#[test]
fn a_test_of_local_control_is_no_guard() {
    let bound = "void AForge::SetupPlayerInputComponent(UInputComponent* Input) {
        Input->BindAction(\"Pump\", IE_Pressed, this, &AForge::OnPump);
    }";
    each(
        "RP-03",
        "private: void OnPump(); void Spend() { Ingots--; }",
        &format!("{bound} void AForge::OnPump() {{ PART }}"),
        &[
            ("if (!IsLocallyControlled()) return; Heat++;", "warning"),
            ("if (IsLocallyControlled()) Spend();", "warning"),
            ("if (IsLocallyControlled()) { Heat++; ServerPump(); }", ""),
            ("if (IsLocallyControlled() && HasAuthority()) Heat++;", ""),
            ("if (HasAuthority() || IsLocallyControlled()) Spend();", ""),
        ],
    );
    each(
        "RP-03",
        &format!("{GUARDED} private: void OnPump(); void Warm() {{ Heat = 1; }}"),
        &format!("{bound} void AForge::OnPump() {{ PART }}"),
        &[
            ("Heat = 1;", "warning"),
            ("if (IsLocallyControlled()) Heat = 1;", ""),
            ("if (IsLocallyControlled()) Warm();", ""),
        ],
    );
    each(
        "NA-04",
        GUARDED,
        "void AForge::Tick(float Seconds) { if (PART) Heat++; }",
        &[
            ("IsLocallyControlled()", "info"),
            ("HasAuthority() || IsLocallyControlled()", ""),
            ("IsLocallyControlled() && !IsPlayerControlled()", ""),
            ("IsLocallyControlled() && IsBotControlled()", ""),
        ],
    );
    each(
        "NA-04",
        GUARDED,
        "UCLASS() class APART : public AForge { void Tick(float) override { if (IsLocallyControlled()) Heat++; } };",
        &[("Kiln", "info"), ("Monster", "")],
    );
    let ability = "UCLASS() class UStoke : public UGameplayAbility {
        public: void Stoke(AForge* Forge) { if (IsLocallyControlled()) Forge->Heat = 1; }
    };";
    assert_eq!(levels("NA-04", GUARDED, ability), "");
    let own_state = "void AForge::Tick(float) { if (IsLocallyControlled()) Heat++; }";
    assert_eq!(levels("NA-04", "", own_state), "off");
    let setter = "void Stoke(AForge* Other) { if (Other->IsLocallyControlled()) Other->Heat = 1; }";
    assert_eq!(fixed_texts("NA-04", &format!("{GUARDED} {setter}"), ""), "");
    assert_eq!(fixed_texts("NA-04", GUARDED, own_state), "");
}

#[test]
fn a_validator_that_only_asks_if_it_is_on_the_server() {
    each(
        "NA-02",
        "bool IsOpen() const { return HasAuthority() && bLit; }",
        "bool AForge::ServerOrder_Validate(int32 Count) { return PART; }
         void AForge::ServerOrder_Implementation(int32 Count) { Ingots += Count; }",
        &[
            ("HasAuthority()", "warning"),
            ("GetLocalRole() == ROLE_Authority", "warning"),
            ("HasAuthority() && Count > 0", ""),
            ("Smith->Role == ROLE_Authority", ""),
            ("!HasAuthority()", ""),
            ("IsOpen()", ""),
            ("Smith->HasAuthority()", ""),
            ("GetOwner() && GetOwner()->HasAuthority()", ""),
            ("GetWorld()->GetAuthGameMode<AArena>() != nullptr", ""),
            ("Cast<AAIController>(GetController()) != nullptr", ""),
            ("GetNetMode() == NM_DedicatedServer", ""),
        ],
    );
    each(
        "NA-02",
        "",
        "UCLASS() class UBellows : public UActorComponent {
            UFUNCTION(Server, Reliable, WithValidation) void ServerBlow();
            bool ServerBlow_Validate() { return GetOwner() && GetOwner()->PART(); }
        };",
        &[("HasAuthority", "info"), ("IsHidden", "")],
    );
}

#[test]
fn the_games_name_says_nothing_of_a_class() {
    let found = |game: &str, module: &str, class: &str| {
        let project = crate::testing::project(&format!(
            "//- Config/DefaultEngine.ini\n//- Source/{game}/{game}.Build.cs\n{}//- Source/{module}/Walker.h
            UCLASS() class A{class} : public ACharacter {{
                UPROPERTY(Replicated) int32 Gold;
                UFUNCTION(Server, Reliable) void ServerPay(int32 Count);
                void ServerPay_Implementation(int32 Count) {{ Gold += Count; }}
                void BeginPlay() override {{ GetWorld()->GetAuthGameMode()->ResetLevel(); }}
            }};",
            if module == game { String::new() } else { format!("//- Source/{module}/{module}.Build.cs\n") }
        ));
        let rules = ["NA-01", "NA-10", "RP-04"].map(|id| crate::find(id).unwrap());
        let findings = crate::check(&project, &rules, None).findings;
        let mut ids = Vec::from_iter(findings.iter().map(|it| it.rule.id));
        ids.sort();
        ids.join(" ")
    };
    for game in ["Forge", "GameDev", "NetTest", "NetTutorial", "ZombieSiege"] {
        assert_eq!(found(game, game, &format!("{game}Character")), "NA-01 RP-04", "{game}");
    }
    assert_eq!(found("Forge", "Forge", "ForgeZombie"), "RP-04");
    assert_eq!(found("Forge", "Enemy", "EnemyCharacter"), "RP-04");
    assert_eq!(found("Forge", "ForgeDebug", "ForgeDebugPawn"), "NA-10");
}
