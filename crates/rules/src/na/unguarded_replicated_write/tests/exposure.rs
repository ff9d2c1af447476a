//! Functions that only the server is seen to run, and that anyone could still call.

use super::{RULE, SETTER, turret};
use crate::Level;
use crate::testing::check;

#[track_caller]
fn kiln(base: &str, members: &str) {
    let class = format!("UCLASS() class AKiln : public {base} {{");
    check(
        &RULE,
        &format!("//- Kiln.h\n{class}\nUPROPERTY(Replicated) float Fuel;\n{members}\n}};"),
    );
}

#[test]
fn take_damage_is_guarded_only_by_a_pawns_answer() {
    let take =
        |body: &str| format!("float TakeDamage(float Amount) override {{ {body} return 0; }}");
    let heeds = take("const float Dealt = Super::TakeDamage(Amount); Fuel -= Dealt;");
    let ignores = take("Super::TakeDamage(Amount); Fuel -= Amount;");
    kiln("APawn", &heeds);
    kiln("APawn", &take("if (ShouldTakeDamage(Amount)) Fuel -= Amount;"));
    kiln("APawn", &format!("{ignores}\n// ^ info `Fuel`"));
    kiln("AActor", &format!("{heeds}\n// ^ info `Fuel`"));
}

#[test]
fn a_step_or_a_foreign_hook_that_breaks_the_habit_of_its_class() {
    let habit = "public: void Stoke() { if (HasAuthority()) { Fuel++; Burn(); } }";
    kiln(
        "AActor",
        &format!("{habit}\nprotected: virtual void Burn() {{ Fuel--; }}\n// ^ info `Fuel`"),
    );
    kiln(
        "AActor",
        &format!("{habit}\nprivate: virtual void Burn() {{ Fuel--; }}\n// ^ off `Fuel`"),
    );
    kiln("AVendorOven", &format!("{habit}\nvoid Bake() override {{ Fuel--; }}\n// ^ info `Fuel`"));
}

#[test]
fn a_public_handler_bound_on_the_server_counts_where_it_does_the_servers_work() {
    let binding = "void BeginPlay() override {
    if (HasAuthority()) GetWorldTimerManager().SetTimer(Wait, this, &AKiln::Burn, 1); }";
    let burn = "void Burn() { Fuel--; ForceNetUpdate(); }";
    kiln("AActor", &format!("{binding}\npublic: {burn}\n// ^ info `Fuel`"));
    kiln("AActor", &format!("{binding}\nprotected: {burn}"));
    kiln("AActor", &format!("{binding}\npublic: void Burn() {{ Fuel--; }}"));
}

#[test]
fn a_public_initialiser_counts_where_it_does_the_servers_work() {
    let maker = "public: static void Build(UWorld* In) { AKiln* Kiln = In->SpawnActor<AKiln>(); Kiln->InitKiln(); }";
    kiln("AActor", &format!("{maker}\nvoid InitKiln() {{ Fuel = 1; }}"));
    kiln(
        "AActor",
        &format!("{maker}\nvoid InitKiln() {{ Fuel = 1; ForceNetUpdate(); }}\n// ^ info `Fuel`"),
    );
}

#[test]
fn an_actor_with_an_unseen_base_stays_open_after_its_spawn() {
    let members = "public: static void Build(UWorld* In) { AKiln* Kiln = In->SpawnActor<AKiln>(); Kiln->SetFuel(); }
void SetFuel() { Fuel = 1; }\n// ^ info `Fuel`";
    kiln("AVendorOven", members);
}

#[test]
fn quiet_in_an_animation_instance_which_is_never_sent() {
    kiln("UAnimInstance", "public: void Burn() { Fuel--; }");
}

#[test]
fn a_free_function_that_no_header_declares_is_a_private_helper() {
    let header = "//- Kiln.h\nUCLASS() class AKiln : public AActor { public: UPROPERTY(Replicated) int32 Fuel; void Load(); };\n";
    let source = "//- Kiln.cpp\nvoid AKiln::Load() { if (HasAuthority()) Stoke(this); }\nvoid Stoke(AKiln* Kiln) { Kiln->Fuel = 1; }";
    check(&RULE, &format!("{header}{source}"));
    check(&RULE, &format!("{header}void Stoke(AKiln* Kiln);\n{source}\n// ^ info `Fuel`"));
}

#[test]
fn a_simulated_task_sets_its_own_copy() {
    let burn = "public: void Burn() { Fuel--; }";
    kiln("UAbilityTask", &format!("{burn}\n// ^ info `Fuel`"));
    kiln("UAbilityTask", &format!("void TickTask(float Delta) override; {burn}\n// ^ off `Fuel`"));
}

#[test]
fn a_setter_of_an_unseen_base_is_no_hook() {
    kiln(
        "AUnseen",
        "public: void SetFuel(float Value) override { Fuel = Value; }\n// ^ info `Fuel`",
    );
    kiln(
        "AUnseen",
        "public: void SetPlace(FHit Hit) override { Fuel = Hit.Depth; }\n// ^ off `Fuel`",
    );
    kiln("AUnseen", "public: void Refill(float Value) override { Fuel = Value; }\n// ^ off `Fuel`");
}

#[test]
fn a_method_of_an_unseen_struct_counts_by_its_verb() {
    let logs = "public: UPROPERTY(Replicated) FLogPile Logs;";
    kiln("AActor", &format!("{logs} void Load() {{ Logs.AddLog(1); }}\n// ^ info `Logs`"));
    kiln("AActor", &format!("{logs} void Load() {{ Logs.Settle(); Show(Logs.AddedToday()); }}"));
}

#[test]
fn input_that_the_client_sends_is_its_own() {
    let sends = "UFUNCTION(Server) void ServerBurn(float Value); void Tick(float Delta) override { ServerBurn(Fuel); }";
    kiln("APawn", &format!("public: {sends} void Damp() {{ Fuel = 0; }}\n// ^ off `Fuel`"));
}

#[test]
fn a_test_that_makes_its_own_object_hides_nothing() {
    let code = |folder: &str, mark: &str| {
        format!(
            "//- Pouch.h
UCLASS() class UPouch : public UActorComponent {{
public:
    void Fill() {{ Coins = 9; }}{mark}
    UPROPERTY(Replicated) int32 Coins;
}};
//- {folder}/Make.cpp
void Make() {{ UPouch* Pouch = NewObject<UPouch>(); Pouch->Fill(); }}"
        )
    };
    check(&RULE, &code("Tests", "\n// ^ info `Coins`"));
    check(&RULE, &code("Shop", ""));
}

#[test]
fn an_unindexed_parent_makes_no_new_findings() {
    kiln("AVendorPawn", "public: void PossessedBy(AController* By) override { Fuel = 1; }");
    kiln(
        "AVendorPawn",
        "public: float TakeDamage(float Amount) override { Fuel -= Super::TakeDamage(Amount); return 0; }",
    );
    kiln(
        "AVendorPawn",
        "public: void PostInitializeComponents() override { Fuel = 1; }\n// ^ off `Fuel`",
    );
    kiln("AVendorGameMode", "public: void Stoke() { Fuel++; }\n// ^ off `Fuel`");
    kiln("AVendorPawn", "public: void Stoke() { Fuel++; }\n// ^ info `Fuel`");
    kiln(
        "UVendorSet",
        "public: UPROPERTY() FGameplayAttributeData Heat; void InitFuel(float To) { Fuel = To; }",
    );
}

/// The level of the finding in a setter that a widget's `OnClicked` may call.
fn set_from_widget(members: &str) -> Option<Level> {
    let widget = format!(
        "//- Panel.h
UCLASS() class AFlag : public AActor {{ public: UPROPERTY(Replicated) int32 Side; void SetSide(int32 New) {{ Side = New; }} }};
UCLASS() class UPanel : public UUserWidget {{ void OnClicked() {{ Flag->SetSide(1); }} {members} }};"
    );
    let project = crate::testing::project(&widget);
    crate::check(&project, &[&RULE], None).findings.first().map(|it| it.level)
}

#[test]
fn a_button_that_only_the_host_can_press() {
    let bind = "Button->OnClicked.AddDynamic(this, &UPanel::OnClicked);";
    for (set_up, level) in [
        (bind.to_owned(), Some(Level::Warning)),
        (format!("if (GetOwningPlayer()->HasAuthority()) {bind}"), None),
        (format!("Button->SetIsEnabled(GetOwningPlayer()->HasAuthority()); {bind}"), None),
    ] {
        assert_eq!(set_from_widget(&format!("AFlag* Flag; void Start() {{ {set_up} }}")), level);
    }
}

#[test]
fn a_preview_that_the_client_made_and_keeps() {
    let spawn =
        "void Start() { Flag = World->SpawnActor<AFlag>(); } void Stop() { Flag = nullptr; }";
    for (members, level) in [
        ("AFlag* Flag;", None),
        ("AFlag* Flag; void Show(AFlag* Real) { Flag = Real; }", Some(Level::Warning)),
        ("UPROPERTY(BlueprintReadWrite) AFlag* Flag;", Some(Level::Warning)),
    ] {
        assert_eq!(set_from_widget(&format!("{members} {spawn}")), level);
    }
}

#[test]
fn a_kept_object_stays_its_makers_through_a_cast() {
    turret(
        "UCLASS() class UStudio : public UObject { public: AActor* Model;
    void Start() { Model = World->SpawnActor<ATurret>(); }
    void Warm() { ATurret* Turret = Cast<ATurret>(Model); Turret->Heat = 1; } };",
    );
}

#[test]
fn a_setter_that_only_the_game_mode_calls_is_left_to_an_audit() {
    let mode = "UCLASS() class ASiege : public AGameModeBase { void Arm(ATurret* Turret) { Turret->SetHeat(0); } };\n";
    turret(&format!("{mode}{SETTER}// ^ off `Heat`"));
    for other in [
        "void ATurret::ServerSetHeat_Implementation(float Value) { SetHeat(Value); }",
        "void ATurret::Cool() { if (HasAuthority()) Magazines.Reset(); }",
    ] {
        turret(&format!("{mode}{other}\n{SETTER}// ^ info `Heat`"));
    }
}

#[test]
fn a_private_helper_that_a_multicast_runs_counts_where_the_class_guards_the_property() {
    let helper = "UFUNCTION(NetMulticast, Reliable) void MulticastLight();
void MulticastLight_Implementation() { Burn(); }
private: void Burn() { Fuel = 0; }";
    let habit = "public: void Stoke() { if (HasAuthority()) Fuel++; }";
    kiln("AActor", helper);
    kiln("AActor", &format!("{habit}\n{helper}\n// ^ info `Fuel`"));
}

#[test]
fn a_pawn_takes_no_damage_on_a_client_that_deals_it() {
    let hit = |body: &str| {
        format!(
            "void Tick(float Dt) override {{ TakeDamage(Dt); }}
            float TakeDamage(float By) override {{ float Dealt = Resist(Super::TakeDamage(By)); {body} return 0; }}"
        )
    };
    let warns = |body: &str| hit(body) + "\n// ^ warning `Fuel`";
    kiln("APawn", &hit("if (Dealt > 0.f) Fuel -= Dealt;"));
    kiln("APawn", &hit("if (Dealt <= 0) return 0; Fuel -= By;"));
    kiln("APawn", &warns("if (By > 0.f) Fuel -= By;"));
    kiln("AActor", &warns("if (Dealt > 0.f) Fuel -= Dealt;"));
}

#[test]
fn a_factory_may_take_its_object_from_a_pool() {
    let with = |source: &str, level: &str| {
        let fixture = format!(
            "//- Bolt.h
UCLASS() class ABolt : public AActor {{ public: UPROPERTY(Replicated) float Speed;
    void SetSpeed(float To) {{ Speed = To; }}
// ^ {level} `Speed`
}};
class UBoltPool : public UObject {{ public: static ABolt* Take(); }};
class UQuiver : public UObject {{ public: static ABolt* Take(); }};
static ABolt* Loose(UWorld* World, bool bReuse) {{
    ABolt* Bolt;
    if (bReuse) Bolt = {source}::Take(); else Bolt = World->SpawnActor<ABolt>();
    return Bolt;
}}
UCLASS() class ABow : public APawn {{ void Tick(float Dt) override {{ Loose(GetWorld(), Dt > 1)->SetSpeed(Dt); }} }};"
        );
        check(&RULE, &fixture);
    };
    with("UBoltPool", "info");
    with("UQuiver", "warning");
}

#[test]
fn a_getter_may_hand_out_a_part_of_the_property() {
    let with = |result: &str| {
        format!(
            "UPROPERTY(Replicated) TArray<FPot> Pots; TArray<FPot> Spares;
            public: {result} Heat(int32 At) {{ return Pots[At].Heat; }} float& SpareHeat() {{ return Spares[0].Heat; }}
            void Cool() {{ SpareHeat() = 0; }}
            void Fire() {{ auto&& Value = Heat(0); Value += 1; }}"
        )
    };
    kiln("AActor", &(with("float&") + "\n// ^ info `Heat`"));
    kiln("AActor", &with("float"));
}

#[test]
fn a_getter_that_gives_clients_their_own_copy() {
    kiln(
        "APawn",
        "float Guess; float& Edit() { if (!HasAuthority()) return Guess; return Fuel; }
        void Tick(float Dt) override { Edit() *= 2; }",
    );
}

#[test]
fn a_getter_costs_no_step_in_a_chain_of_references() {
    kiln(
        "AActor",
        "public: float& Edit() { return Fuel; }
        void Fire() { float& A = Edit(); float& B = A; float& C = B; C++; }\n// ^ info `Edit`",
    );
}

#[test]
fn a_projects_own_parent_may_deal_damage_on_a_client() {
    let parent = "UCLASS() class AOven : public APawn { float TakeDamage(float By) override { return By; } };";
    let members = "void Tick(float Dt) override { TakeDamage(Dt); }
        float TakeDamage(float By) override { float Dealt = Super::TakeDamage(By); if (Dealt > 0) Fuel -= Dealt; return 0; }";
    kiln(
        "AOven",
        &format!("{members}\n// ^ warning `Fuel`\n}};\n{}", parent.trim_end_matches("};")),
    );
}
