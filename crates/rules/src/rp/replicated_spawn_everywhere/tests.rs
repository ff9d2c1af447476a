use super::RULE;
use crate::testing::{check, check_fix, project};

const GAME: &str = "
//- Game.h
UCLASS() class ACoin : public AActor { ACoin() { bReplicates = true; } };
UCLASS() class ASpark : public AActor { UFUNCTION(NetMulticast, Unreliable) void Pop(); };
UCLASS() class AChest : public AActor {
    void BeginPlay() override;
    UPROPERTY(Replicated) bool bOpen;
    TSubclassOf<ACoin> CoinClass;
};
";

fn begin_play(body: &str) -> String {
    format!("//- Chest.cpp\nvoid AChest::BeginPlay()\n{{\n\t{body}\n}}")
}

#[test]
fn class_named_in_any_way() {
    for spawn in [
        "SpawnActor<ACoin>()",
        "SpawnActor<AActor>(CoinClass)",
        "SpawnActor<AActor>(CoinClass.Get())",
        "SpawnActor(ACoin::StaticClass())",
    ] {
        let body = format!("GetWorld()->{spawn};\n// ^ warning `SpawnActor`");
        check(&RULE, &format!("{GAME}{}", begin_play(&body)));
    }
}

#[test]
fn quiet_when_guarded_cosmetic_or_predicted() {
    for body in [
        "if (HasAuthority()) GetWorld()->SpawnActor<ACoin>();",
        "GetWorld()->SpawnActor<ASpark>();",
        "ACoin* Predicted = GetWorld()->SpawnActor<ACoin>(); Predicted->Spin();",
        "ACoin* Coin = GetWorld()->SpawnActor<ACoin>(); Coin->SetReplicates(false);",
    ] {
        check(&RULE, &format!("{GAME}{}", begin_play(body)));
    }
}

#[test]
fn fix_guards_only_the_spawn() {
    check_fix(
        &RULE,
        &format!("{GAME}{}", begin_play("GetWorld()->SpawnActor<ACoin>();\n\tShine();")),
        &begin_play(
            "if (HasAuthority())\n\t{\n\t\tGetWorld()->SpawnActor<ACoin>();\n\t}\n\tShine();",
        ),
    );
}

#[test]
fn quiet_in_a_multicast_that_never_leaves_the_server() {
    let code =
        "//- Spark.cpp\nvoid ASpark::Pop_Implementation() { GetWorld()->SpawnActor<ACoin>(); }";
    check(&RULE, &format!("{GAME}{code}"));
}

#[test]
fn info_behind_a_state_that_clients_may_never_be_in() {
    let body =
        "if (bOpen) return; bOpen = true; GetWorld()->SpawnActor<ACoin>();\n// ^ info `SpawnActor`";
    check(&RULE, &format!("{GAME}{}", begin_play(body)));
}

#[test]
fn quiet_when_the_callers_flag_turns_the_spawn_off() {
    let helpers = "
void AChest::Spill() { GetWorld()->SpawnActor<ACoin>(); }";
    for branch in ["Spill()", "GetWorld()->SpawnActor<ACoin>()"] {
        let clear = format!("\nvoid AChest::Clear(bool bSpill) {{ if (bSpill) {branch}; }}");
        check(&RULE, &format!("{GAME}{}{clear}{helpers}", begin_play("Clear(false);")));
    }
    let clear = "\nvoid AChest::Clear(bool bSpill) { if (bSpill) Spill(); }";
    let caller = begin_play("Clear(true);");
    check(&RULE, &format!("{GAME}{caller}{clear}{helpers}\n// ^ warning `SpawnActor`"));
}

#[test]
fn no_fix_where_clients_use_their_own_copy_later() {
    let spawn = begin_play("Coin = GetWorld()->SpawnActor<ACoin>();\n// ^ warning `SpawnActor`");
    let game =
        GAME.replace("TSubclassOf", "ACoin* Coin; void Open() { Coin->Spin(); } TSubclassOf");
    assert_eq!(check(&RULE, &format!("{game}{spawn}"))[0].fixes, []);
}

#[test]
fn quiet_for_a_probe_that_is_always_destroyed() {
    let probe = |rest: &str| {
        GAME.to_owned()
            + &begin_play(&format!("ACoin* Coin = GetWorld()->SpawnActor<ACoin>();{rest}"))
    };
    check(&RULE, &probe("if (Coin && IsValid(Coin->Box)) Coin->Destroy();"));
    check(&RULE, &probe("if (IsValid(Coin)) { Measure(Coin); Coin->Destroy(); }"));
    check(&RULE, &probe("\n// ^ warning `SpawnActor`\nif (IsStuck(Coin)) Coin->Destroy();"));
}

#[test]
fn quiet_where_a_prediction_key_comes_with_the_spawn() {
    let code = |key: &str| {
        format!(
            "{GAME}{}\nvoid Mint(UWorld* World, {key} Key) {{ World->SpawnActor<ACoin>(); }}",
            begin_play("Mint(GetWorld(), {});")
        )
    };
    check(&RULE, &code("FPredictionKey"));
    check(&RULE, &(code("FName") + "\n// ^ warning `SpawnActor`"));
}

#[test]
fn an_override_counts_only_for_an_object_of_its_class() {
    let code = |start: &str, expected: &str| {
        format!(
                "{GAME}
UCLASS() class UOrder : public UObject {{
    virtual void Run() {{}}
    void Start() {{ Run(); }}
    void Delay() {{ Timers().SetTimer(Handle, this, &UOrder::Run, 1); }}
}};
UCLASS() class UPaint : public UOrder {{ void Go() {{ Start(); }} }};
UCLASS() class UMint : public UOrder {{ void Run() override {{ GetWorld()->SpawnActor<ACoin>(); }} }};{expected}
void Submit(UOrder* Order) {{ Order->Start(); }}
{}",
                begin_play(start)
            )
    };
    for call in ["Submit(Order);", "Order->Start();", "Order->Delay();"] {
        for class in ["UMint", "UOrder"] {
            let start = format!("{class}* Order = Next(); {call}");
            check(&RULE, &code(&start, "\n// ^ warning `SpawnActor`"));
        }
        check(&RULE, &code(&format!("UPaint* Order = Next(); {call}"), ""));
    }
    check(&RULE, &code("UPaint* Order = Next(); Order->Go();", ""));
}

#[test]
fn an_interface_call_reaches_the_object_that_it_names() {
    let code = "class IUse { UFUNCTION(BlueprintNativeEvent) void Use(APawn* By); };
UCLASS() class AMint : public AActor, public IUse {
    void BeginPlay() override { APawn* By = Nearest(); IUse::Execute_Use(this, By); }
    void Use_Implementation(APawn* By) override { GetWorld()->SpawnActor<ACoin>(); }
    // ^ warning `SpawnActor`
    UPROPERTY(Replicated) bool bUsed;
};";
    check(&RULE, &format!("{GAME}{code}"));
}

#[test]
fn no_fix_until_a_pointer_that_clients_use_replicates() {
    let spawn = begin_play("Coin = GetWorld()->SpawnActor<ACoin>();\n// ^ warning `SpawnActor`");
    for (specifier, fixes) in [("", 0), ("Replicated", 1)] {
        let members = format!(
            "UPROPERTY({specifier}) ACoin* Coin; void Tick(float) override {{ if (Coin) Coin->Spin(); }} TSubclassOf"
        );
        let game = GAME.replace("TSubclassOf", &members);
        assert_eq!(check(&RULE, &format!("{game}{spawn}"))[0].fixes.len(), fixes);
    }
}

#[test]
fn no_fix_that_a_client_would_crash_after() {
    let members = "ACoin* Coin; TArray<ACoin*> Coins; ACoin* GetCoin() { return Coin; }
void Mount(ACoin* In) { In->Spin(); } void Note(ACoin* In) { if (In) In->Spin(); } TSubclassOf";
    for (before, after, fixes) in [
        ("Coin = ", ";\n\tcheck(Coin);", 0),
        ("Coin = ", ";\n\tensure(Coin);\n\tCoin->Spin();", 0),
        ("Coin = ", ";\n\tMount(Coin);", 0),
        ("Coin = ", ";\n\tShine();\n\tGetCoin()->Spin();", 0),
        ("ACoin* Made;\n\tMade = ", ";\n\tif (Made) Shine();", 0),
        ("Coins.Add(", ");\n\tCoins.Last()->Spin();", 0),
        ("Coin = ", ";\n\tNote(Coin);", 1),
        ("ACoin* Made = nullptr;\n\tMade = ", ";\n\tif (Made) Shine();", 1),
        ("Coins.Add(", ");\n\tif (Coins.Num() > 0) Coins.Last()->Spin();", 1),
    ] {
        let body = format!("{before}GetWorld()->SpawnActor<ACoin>(){after}");
        let project = project(&(GAME.replace("TSubclassOf", members) + &begin_play(&body)));
        let findings = crate::check(&project, &[&RULE], None).findings;
        assert_eq!(findings[0].fixes.len(), fixes, "{body}");
    }
}

const MINT: &str = "void BeginPlay() override { GetWorld()->SpawnActor<ACoin>(); }";

#[test]
fn an_actor_in_a_level_runs_on_clients_though_it_does_not_replicate() {
    for head in [
        "AMint : public ATriggerBox {",
        "ACoinSpawner : public AActor {",
        "ACoinSpawnPoint : public AActor {",
        "AGoalTrigger : public AActor {",
        "AGoalTriggerBox : public AActor {",
        "AMint : public AActor { UPROPERTY(EditInstanceOnly) int32 Count;",
        "AMint : public AActor { UPROPERTY(EditAnywhere) TArray<ATargetPoint*> Spots;",
    ] {
        check(
            &RULE,
            &format!("{GAME}UCLASS() class {head} {MINT}\n// ^ warning `SpawnActor`\n}};"),
        );
    }
}

#[test]
fn quiet_for_an_actor_that_clients_may_not_have() {
    for head in [
        "AMint : public AActor {",
        "ATriggerHappyBot : public AActor {",
        "AMint : public AActor { UPROPERTY(EditAnywhere) TSubclassOf<ATargetPoint> Spot;",
        "ACoinSpawner : public AActor { ACoinSpawner() { bNetLoadOnClient = false; }",
        "ACoinSpawner : public AActor { static void Make() { World->SpawnActor<ACoinSpawner>(); }",
    ] {
        check(&RULE, &format!("{GAME}UCLASS() class {head} {MINT} }};"));
    }
}

#[test]
fn quiet_in_a_templates_single_player_sample() {
    let sample = "//- Variant_Arena/Spawner.h\nUCLASS() class ACoinSpawner : public AActor {";
    check(&RULE, &format!("{GAME}{sample} {MINT} }};"));
}

#[test]
fn info_in_a_large_game_that_replicates_only_attributes() {
    let filler: String = (0..50).map(|at| format!("void Step{at}() {{}}")).collect();
    for (base, test, level) in [
        ("UAttributeSet", "true", "info"),
        ("UAttributeSet", "HasAuthority()", "warning"),
        ("UActorComponent", "true", "warning"),
    ] {
        check(
            &RULE,
            &format!(
                "//- Game.h
UCLASS() class UPurse : public {base} {{ UPROPERTY(Replicated) FGameplayAttributeData Gold; }};
UCLASS() class ACoin : public APawn {{ {filler} bool IsMine() {{ return HasAuthority() && {test}; }} }};
UCLASS() class ACoinSpawner : public AActor {{ {MINT} }};
// ^ {level} `SpawnActor`"
            ),
        );
    }
}

#[test]
fn quiet_behind_what_only_the_server_fills() {
    for (start, wait) in [
        ("Target = Find();", "if (Target)"),
        ("Target = Find();", "APawn* Foe = Cast<APawn>(Target); if (!Foe) return;"),
        ("Target = Find();", "if (HasTarget())"),
        ("Left = 3;", "if (Left <= 0) return; Left = FMath::Max(0, Left - 1);"),
        ("Due = 3;", "if (Due == INDEX_NONE) return; Due = -1;"),
        ("Phase = EPhase::Open;", "if (Phase != EPhase::Open) return;"),
        ("Queue.Add(1);", "for (int32 At = Queue.Num() - 1; At >= 0; --At)"),
        ("Queue.Add(1);", "if (Queue.Remove(1) > 0)"),
        ("Phase = EPhase::Open;", "switch (Phase) { case EPhase::Shut: break; case EPhase::Open:"),
        ("Queue.Add(1);", "if (Queue.IsEmpty()) return;"),
        ("Queue.Add(1);", "for (int32 Wave : Queue)"),
    ] {
        let close = if wait.starts_with("switch") { "}" } else { "" };
        let nest = |test: &str, mark: &str| {
            format!(
                "{GAME}enum class EPhase {{ Shut, Open }};
class ANest : public APawn {{ UPROPERTY(BlueprintReadWrite) AActor* Target; int32 Left = 0; int32 Due = -1; EPhase Phase; TArray<int32> Queue;
bool HasTarget() const {{ return Target != nullptr; }}
void BeginPlay() override {{ if ({test}) {start} }}
void Tick(float) override {{ {wait} GetWorld()->SpawnActor<ACoin>(); {close} }}\n{mark}\n}};"
            )
        };
        check(&RULE, &nest("HasAuthority()", ""));
        let level = if start.starts_with("Phase") { "info" } else { "warning" };
        check(&RULE, &nest("IsReady()", &format!("// ^ {level} `SpawnActor`")));
    }
}

#[test]
fn a_pawn_from_the_ai_library() {
    let body = "UAIBlueprintHelperLibrary::SpawnAIFromClass(this, CoinClass, nullptr, At);";
    let marked = format!("{body}\n// ^ warning `SpawnAIFromClass`");
    check(&RULE, &format!("{GAME}{}", begin_play(&marked)));
}

#[test]
fn a_test_that_an_idle_member_passes_keeps_no_client_out() {
    let nest = "class ANest : public APawn { int32 Left = 0;
void BeginPlay() override { if (HasAuthority()) Left = 3; }
void Tick(float) override { if (Left > 0) return; GetWorld()->SpawnActor<ACoin>(); }
// ^ warning `SpawnActor`
};";
    check(&RULE, &format!("{GAME}{nest}"));
}

#[test]
fn guards_in_less_common_spellings() {
    for guard in [
        "bool bGo = HasAuthority(); bGo &= !IsHidden(); if (!bGo) return;",
        "bool bGo = HasAuthority(); bGo = bGo && !IsHidden(); if (!bGo) return;",
        "bool bGo = false; if (HasAuthority()) bGo = !IsHidden(); if (!bGo) return;",
        "if (AActor* Boss = GetOwner()) { if (!Boss->HasAuthority()) { return; } }",
        "AActor* Boss = HasAuthority() ? GetOwner() : nullptr; if (!Boss) return;",
        "switch (GetNetMode()) { case NM_Client: return; default: break; }",
        "switch (GetLocalRole()) { case ROLE_Authority: break; default: return; }",
        "\n#define RETURN_IF(Test) if (Test) { return; }\nRETURN_IF(!HasAuthority());",
        "if (Info.ActivationMode != EGameplayAbilityActivationMode::Authority) return;",
    ] {
        check(
            &RULE,
            &format!("{GAME}{}", begin_play(&format!("{guard} GetWorld()->SpawnActor<ACoin>();"))),
        );
    }
    for open in [
        "bool bGo = HasAuthority(); bGo |= IsHidden(); if (!bGo) return;",
        "int32 Found = 0; Count(Found); if (Found == 0) return;",
        "if (APawn* Foe = Find()) { if (!HasAuthority()) { return; } Foe->Destroy(); }",
        "switch (GetNetMode()) { case NM_Client: if (IsReady()) break; return; default: break; }",
        "switch (GetNetMode()) { case NM_Client: Greet(); break; default: break; }",
    ] {
        let body = format!("{open} GetWorld()->SpawnActor<ACoin>();\n// ^ warning `SpawnActor`");
        check(&RULE, &format!("{GAME}{}", begin_play(&body)));
    }
}

#[test]
fn quiet_behind_a_cached_authority_test_of_any_name() {
    let nest = "class ANest : public APawn { bool bIsBoss;
void BeginPlay() override { bIsBoss = HasAuthority(); }
void Tick(float) override { if (bIsBoss) GetWorld()->SpawnActor<ACoin>(); } };";
    check(&RULE, &format!("{GAME}{nest}"));
}

#[test]
fn a_callback_made_early_runs_only_where_it_is_handed_on() {
    let spawn = "[this] { GetWorld()->SpawnActor<ACoin>(); }";
    for made in
        [format!("auto Drop = {spawn};"), format!("FTimerDelegate Drop; Drop.BindLambda({spawn});")]
    {
        let with = |mark: &str, test: &str| {
            let body = format!("{made}\n{mark}\nif ({test}) Timers.SetTimerForNextTick(Drop);");
            format!("{GAME}{}", begin_play(&body))
        };
        check(&RULE, &with("", "HasAuthority()"));
        check(&RULE, &with("// ^ warning `SpawnActor`", "IsReady()"));
    }
}

#[test]
fn quiet_after_a_count_that_is_zero_on_clients() {
    let take = "\nint32 AChest::Take() { if (!HasAuthority()) return 0; return Room; }";
    let body = "const int32 Taken = Take(); if (Taken > 0) GetWorld()->SpawnActor<ACoin>();";
    check(&RULE, &format!("{GAME}{}{take}", begin_play(body)));
}

#[test]
fn what_a_constructor_or_a_struct_brings_reaches_clients() {
    for (members, wait) in [
        (
            "TArray<int32> Waves; ANest() { Waves.Add(1); } void Arm() { if (HasAuthority()) Waves.Add(2); }",
            "for (int32 Wave : Waves)",
        ),
        (
            "UPROPERTY(Replicated) FEggs Eggs; void Arm() { if (HasAuthority()) Eggs.Left = 2; }",
            "if (Eggs.Left > 0)",
        ),
    ] {
        let nest = format!(
            "struct FEggs {{ UPROPERTY() int32 Left; }}; class ANest : public APawn {{ {members}
void BeginPlay() override {{ {wait} GetWorld()->SpawnActor<ACoin>(); }}\n// ^ warning `SpawnActor`\n}};"
        );
        check(&RULE, &format!("{GAME}{nest}"));
    }
}

#[test]
fn flags_that_feed_each_other_come_to_an_end() {
    let steps =
        "if (!bOk || bWarn) { return; } bOk = Step() || bOk; bWarn = Warn() && bOk;".repeat(40);
    let body = format!(
        "bool bOk = true; bool bWarn = false; {steps} GetWorld()->SpawnActor<ACoin>();\n// ^ warning `SpawnActor`"
    );
    check(&RULE, &format!("{GAME}{}", begin_play(&body)));
}

#[test]
fn multicast_of_a_component_that_its_actor_replicates() {
    let with = |switch: &str| {
        format!(
            "{GAME}//- Purse.cpp
UCLASS() class UPurse : public UActorComponent {{ UFUNCTION(NetMulticast, Reliable) void Spill(); }};
UCLASS() class AThief : public APawn {{ UPurse* Purse; AThief() {{ {switch} }} }};
void UPurse::Spill_Implementation() {{ GetWorld()->SpawnActor<ACoin>(); }}"
        )
    };
    check(&RULE, &(with("Purse->SetIsReplicated(true);") + "\n// ^ warning `SpawnActor`"));
    check(&RULE, &with("Purse->SetIsReplicated(false);"));
    check(&RULE, &with("GetRootComponent()->SetIsReplicated(true);"));
}

#[test]
fn no_guard_that_leaves_a_client_to_finish_the_servers_spawn() {
    let code = "//- Chest.cpp
UCLASS() class ASafe : public AActor { UPROPERTY(Replicated) ACoin* Coin; void BeginPlay() override; };
void ASafe::BeginPlay()
{
	Coin = GetWorld()->SpawnActorDeferred<ACoin>(ACoin::StaticClass(), Place);
// ^ warning `SpawnActorDeferred`
	if (Coin)
	{
		Coin->FinishSpawning(Place);
	}
	Shine();
}";
    let found = check(&RULE, &format!("{GAME}{code}"));
    assert_eq!(found[0].fixes, []);
    assert!(found[0].help.as_ref().unwrap().contains("FinishSpawning"));
    let plain =
        code.replace("UPROPERTY(Replicated) ACoin*", "UPROPERTY(Replicated) int32 Pin; ACoin*");
    assert_eq!(check(&RULE, &format!("{GAME}{plain}"))[0].fixes.len(), 1);
}

#[test]
fn a_helper_that_spawns_the_class_that_it_is_given() {
    let with = |first: &str, call: &str| {
        let helper = format!(
            "//- Library.h
static AActor* Place(TSubclassOf<AActor> Class, AActor* Near, bool bNow = false) {{
    {first}
    return Near->GetWorld()->SpawnActor(Class);
}}\n"
        );
        format!("{GAME}{helper}{}", begin_play(call))
    };
    let call = "Place(CoinClass, this);";
    for first in ["", "if (Class == nullptr || !Near) return nullptr;"] {
        check(&RULE, &with(first, &format!("{call}\n// ^ warning `Place`")));
    }
    check(&RULE, &with("if (!Near->HasAuthority()) return nullptr;", call));
    check(&RULE, &with("if (!bNow) return nullptr;", call));
    check(&RULE, &with("", "Place(ASpark::StaticClass(), this);"));
    check(&RULE, &with("", "if (HasAuthority()) Place(CoinClass, this);"));
}

#[test]
fn a_component_runs_wherever_the_actor_that_makes_it_does() {
    let with = |base: &str, making: &str| {
        format!(
            "{GAME}//- Purse.cpp
UCLASS() class UPurse : public UActorComponent {{ void BeginPlay() override; }};
UCLASS() class AThief : public {base} {{ UPurse* Purse; AThief() {{
{making}
}} }};
void UPurse::BeginPlay() {{ GetWorld()->SpawnActor<ACoin>(); }}"
        )
    };
    let making = "Purse = CreateDefaultSubobject<UPurse>(Name);";
    check(&RULE, &(with("APawn", making) + "\n// ^ warning `SpawnActor`"));
    for base in ["AActor", "AGameModeBase", "AAIController"] {
        check(&RULE, &with(base, making));
    }
    check(&RULE, &with("APawn", making).replace("AThief", "AMainMenuPawn"));
    check(&RULE, &with("APawn", making).replace("BeginPlay", "TickComponent"));
    check(&RULE, &with("APawn", &format!("#if UE_SERVER\n{making}\n#endif")));
    check(&RULE, &with("APawn", &format!("if (IsRunningDedicatedServer()) {making}")));
}

#[test]
fn quiet_where_a_helper_does_more_than_spawn() {
    let with = |body: &str, call: &str| {
        let helper = format!(
            "//- Library.h
static void Silence(AActor* It) {{ It->SetReplicates(false); }}
static ACoin* Place(AActor* Near, TSubclassOf<AActor> Class) {{ {body} }}\n"
        )
        .replace(
            "ACoin* Place",
            if body.contains("Kept") { "ACoin* Place" } else { "AActor* Place" },
        );
        format!("{GAME}{helper}{}", begin_play(call))
    };
    let (spawn, call) =
        ("AActor* Made = Near->GetWorld()->SpawnActor(Class);", "Place(this, CoinClass);");
    let plain = format!("{spawn} return Made;");
    check(&RULE, &with(&plain, &format!("{call}\n// ^ warning `Place`")));
    check(&RULE, &with(&plain, "TSubclassOf<ACoin> PreviewClass; Place(this, PreviewClass);"));
    check(&RULE, &with(&format!("{spawn} Silence(Made); return Made;"), call));
    check(&RULE, &with(&format!("{spawn} return Kept;"), "Place(this, ASpark::StaticClass());"));
    let refusal = "if (!Near->HasAuthority()) { if (IsSent(Class)) return nullptr; }";
    check(&RULE, &with(&format!("{refusal} {plain}"), call));
}

#[test]
fn a_default_case_runs_where_no_other_case_does() {
    let switch = |code: &str| {
        format!("{GAME}{}", begin_play(&code.replace("SPAWN", "GetWorld()->SpawnActor<ACoin>()")))
    };
    for code in [
        "switch (GetNetMode()) { case NM_Client: break; default: SPAWN; }",
        "switch (GetNetMode()) { default: SPAWN; break; case NM_Client: break; }",
        "switch (GetLocalRole()) { case ROLE_SimulatedProxy: case ROLE_AutonomousProxy: break; default: SPAWN; }",
    ] {
        check(&RULE, &switch(code));
    }
    check(
        &RULE,
        &switch("switch (Mode) { case 0: break; default: SPAWN; }\n// ^ info `SpawnActor`"),
    );
}

#[test]
fn a_name_of_a_player_states_callback_means_nothing_in_another_class() {
    let trap = "UCLASS() class ATrap : public APawn { void Tick(float Seconds) override { if (IsLocallyControlled()) OnDeactivated(); }
virtual void OnDeactivated() { GetWorld()->SpawnActor<ACoin>(); } };";
    check(&RULE, &format!("{GAME}{trap}"));
}

#[test]
fn quiet_in_a_front_end() {
    let pawn = "class AStagePawn : public APawn { void BeginPlay() override { GetWorld()->SpawnActor<ACoin>(); } };";
    check(&RULE, &format!("{GAME}{pawn}\n// ^ warning `SpawnActor`"));
    check(&RULE, &format!("{GAME}{}", pawn.replace("Stage", "MainMenu")));
}
