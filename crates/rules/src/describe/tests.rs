use std::path::Path;

use super::{describe, hints};
use crate::testing::project;

const CART: &str = "
//- Cart.h
UCLASS() class ACart : public APawn {
public:
    void BeginPlay() override;
    void PossessedBy(AController* By) override;
    void SetupPlayerInputComponent(UInputComponent* Input) override;
    void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override;
    UFUNCTION(Server, Reliable) void ServerBrake();
    UFUNCTION(BlueprintCallable) void Honk();
    UFUNCTION() void OnRep_Speed();
    virtual void Roll();
    void Work();
    void Again();
    UPROPERTY(ReplicatedUsing = OnRep_Speed) float Speed;
    FOnBump OnBump;
};
UCLASS() class ATrolley : public ACart { void Roll() override; };
//- Cart.cpp
void ACart::Work() { Again(); }
void ACart::Again() { Work(); }
";

#[track_caller]
fn hover(code: &str, file: &str, name: &str) -> String {
    let (project, path) = (project(&format!("{CART}{code}")), Path::new(file));
    let offset = project.text(path).unwrap().find(name).unwrap() as u32;
    describe(&project, path, offset + 1).unwrap().markdown
}

#[test]
fn context_flows_over_calls_bindings_and_overrides() {
    for (code, expected) in [
        (
            "void ACart::PossessedBy(AController* By) { Work(); }",
            "server only: called from `PossessedBy`",
        ),
        (
            "void ACart::ServerBrake_Implementation() { Work(); }",
            "server only: called from `ServerBrake`, a Server RPC",
        ),
        ("void ACart::BeginPlay() { Work(); }", "everywhere: called from `BeginPlay`"),
        (
            "void ACart::BeginPlay() { if (HasAuthority()) Work(); }",
            "server only: called only on the authority",
        ),
        ("void ACart::BeginPlay() { if (IsLocallyControlled()) Work(); }", "owning client:"),
        (
            "void ACart::BeginPlay() { if (GetLocalRole() == ROLE_SimulatedProxy) Work(); }",
            "other clients:",
        ),
        ("void ACart::OnRep_Speed() { Work(); }", "clients: called from `OnRep_Speed`, an OnRep"),
        ("void ACart::Honk() { Work(); }", "unknown: it is reached from"),
        (
            "void ACart::PossessedBy(AController* By) { Roll(); }\nvoid ATrolley::Roll() { Work(); }",
            "server only: reached from `PossessedBy`",
        ),
        (
            "void ACart::PossessedBy(AController* By) { GetWorldTimerManager().SetTimer(Handle, this, &ACart::Work, 1.f); }",
            "server only: set on a timer in `PossessedBy`",
        ),
        (
            "void ACart::PossessedBy(AController* By) { GetWorldTimerManager().SetTimerForNextTick([this] { Work(); }); }",
            "server only:",
        ),
        (
            "void ACart::SetupPlayerInputComponent(UInputComponent* Input) { Input->BindAction(Go, ETriggerEvent::Started, this, &ThisClass::Work); }",
            "owning client: it is an input handler",
        ),
        (
            "void ACart::BeginPlay() { OnBump.AddUObject(this, &ACart::Work); }\nvoid ACart::ServerBrake_Implementation() { OnBump.Broadcast(); }",
            "server only:",
        ),
    ] {
        let text = hover(code, "Cart.cpp", "Work");
        assert!(text.starts_with(&format!("**Runs on:** {expected}")), "{code}\n{text}");
    }
}

#[test]
fn the_reason_accounts_for_each_machine_and_for_those_left_out() {
    let begin = |body: &str| format!("void ACart::BeginPlay() {{ {body} }}");
    let every = "`BeginPlay`, an engine callback on every machine";
    for (code, expected) in [
        (
            begin("if (IsLocallyControlled()) Work();"),
            format!("owning client: called from {every}, past a test in `BeginPlay`."),
        ),
        (
            begin("Roll();") + "void ACart::Roll() { Work(); }",
            format!("everywhere: reached from {every}, through `Roll`."),
        ),
        (
            begin("Work();") + "void ACart::ServerBrake_Implementation() { Work(); }",
            format!("everywhere: called from {every}."),
        ),
        (
            begin("OnBump.AddUObject(this, &ACart::Work);")
                + "void ACart::OnRep_Speed() { OnBump.Broadcast(); }",
            format!("clients: bound in {every}, wherever the delegate fires."),
        ),
        (
            begin("if (HasAuthority()) OnBump.AddUObject(this, &ACart::Work);"),
            "server only: reached only on the authority, from `Again` and `BeginPlay`.".to_owned(),
        ),
        (
            "UCLASS() class APad : public APlayerController { ACart* Cart; void BeginPlay() override { Cart->Work(); } };".to_owned(),
            "server and owning client: called from `APad::BeginPlay`, an engine callback in a class that other clients do not have.".to_owned(),
        ),
        (
            "void ACart::ServerBrake_Implementation() { Work(); } void ACart::OnRep_Speed() { Work(); }".to_owned(),
            "everywhere: called from `ServerBrake`, a Server RPC; called from `OnRep_Speed`, an OnRep.".to_owned(),
        ),
    ] {
        assert_eq!(hover(&code, "Cart.cpp", "Work"), format!("**Runs on:** {expected}"), "{code}");
    }
}

#[test]
fn a_machine_is_not_named_without_a_way_for_it() {
    let notified = |condition: &str| {
        format!(
            "void ACart::OnRep_Speed() {{ Work(); }}
        void ACart::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const {{
            DOREPLIFETIME_CONDITION(ACart, Speed, {condition}); }}"
        )
    };
    let begin = |body: &str| format!("void ACart::BeginPlay() {{\n{body}\n}}");
    for (code, expected) in [
        (notified("COND_SimulatedOnly"), "other clients:"),
        (notified("COND_InitialOnly"), "clients:"),
        (begin("if (IsRunningDedicatedServer()) return; Work();"), "clients, maybe server:"),
        (begin("if (GetNetMode() != NM_DedicatedServer) Work();"), "clients, maybe server:"),
        (begin("#if !UE_SERVER\nWork();\n#endif"), "clients, maybe server:"),
        (begin("if (GetNetMode() == NM_DedicatedServer) Work();"), "server only:"),
        (
            "UCLASS() class UDial : public UUserWidget { ACart* Cart; void Show() { Cart->Work(); } };
            void ACart::ServerBrake_Implementation() { Work(); }".to_owned(),
            "server and clients:",
        ),
        (begin("if (IsRunningDedicatedServer() || IsLocallyControlled()) Work();"), "server and owning client:"),
        (begin("if (!Targets.IsValid(0)) return; Work();"), "everywhere:"),
        (begin("if (Targets.Get(0)) Work();"), "everywhere:"),
        (begin("if (Shown.Get(true)) return; Work();"), "everywhere:"),
        (begin("if (false) Work();"), "unknown: nothing shows that any of its callers"),
        (begin("if (bRunOnDedicatedServer) Work();"), "everywhere:"),
        (begin("if (Owner && Owner->IsNetMode(NM_DedicatedServer)) return; Work();"), "clients, maybe server:"),
        (
            begin("Work();") + "ACart::ACart() { bOnlyRelevantToOwner = true; }",
            "server and owning client: called from `BeginPlay`, an engine callback on every machine, and its actor is relevant only to its owner.",
        ),
        (
            "ACart::ACart() { if (GetLocalRole() < ROLE_Authority) return; Work(); }".to_owned(),
            "unknown: it is reached from the constructor `ACart`, where every machine has authority.",
        ),
        (
            "ACart::ACart() { if (HasAuthority()) OnActorHit.AddDynamic(this, &ACart::Work); }".to_owned(),
            "unknown: it is reached from the constructor `ACart`, where every machine has authority.",
        ),
        (
            "UCLASS() class AHitch : public APawn { ACart* Cart; void BeginPlay() override { Pull(false); }
            void Pull(bool bHard) { if (bHard) Cart->Work(); } };".to_owned(),
            "unknown: it is reached from `Again`, but nothing shows",
        ),
    ] {
        let text = hover(&code, "Cart.cpp", "Work");
        assert!(text.starts_with(&format!("**Runs on:** {expected}")), "{code}\n{text}");
    }
}

#[test]
fn a_hints_tooltip_is_a_sentence_and_an_on_rep_that_never_runs_has_none() {
    let code = "void ACart::BeginPlay() {}
        UCLASS() class ABot : public AAIController { void OnRep_PlayerState() override {} };";
    let found = hints(&project(&format!("{CART}{code}")), Path::new("Cart.cpp"));
    let tooltips: Vec<_> = found.into_iter().map(|hint| hint.tooltip).collect();
    assert_eq!(tooltips, ["Runs everywhere: it is an engine callback on every machine."]);
}

#[test]
fn a_replicated_property_shows_its_condition_notify_and_writers() {
    let code = "void ACart::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const {
    DOREPLIFETIME_CONDITION(ACart, Speed, COND_OwnerOnly); }
void ACart::ServerBrake_Implementation() { Speed = 0; }";
    assert_eq!(
        hover(code, "Cart.h", " Speed;"),
        "**Replicated** under `COND_OwnerOnly`. Clients then run `OnRep_Speed`.\n\nWritten by:\n- `ACart::ServerBrake`: server only"
    );
}

#[test]
fn only_a_registration_that_is_surely_missing_is_said_to_be() {
    for (body, expected) in [
        ("", "with no registration"),
        ("SEND_TO_ALL(Speed);", "under a condition that is out of sight"),
    ] {
        let code = format!(
            "void ACart::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const {{ {body} }}"
        );
        let text = hover(&code, "Cart.h", " Speed;");
        assert!(text.starts_with(&format!("**Replicated** {expected}")), "{text}");
    }
}

#[test]
fn an_attributes_setter_and_a_structs_guarded_method_are_writers() {
    let code = "USTRUCT() struct FTank { UPROPERTY() int32 Litres; void Top() { if (Owner->HasAuthority()) Litres++; } };
        UCLASS() class UMotor : public UAttributeSet {
            UPROPERTY(Replicated) FGameplayAttributeData Torque;
            UPROPERTY(Replicated) FTank Reserve;
            void PostGameplayEffectExecute(const FData& Data) override { SetTorque(0); }
            void Refuel() { Reserve.Top(); }
        };";
    for (name, writer) in [("Torque", "PostGameplayEffectExecute"), ("Reserve", "Refuel")] {
        let text = hover(code, "Cart.cpp", name);
        assert!(
            text.ends_with(&format!("Written by:\n- `UMotor::{writer}`: server only")),
            "{text}"
        );
    }
}

#[test]
fn hints_say_only_what_the_name_does_not() {
    let code = "void ACart::ServerBrake_Implementation() { Work(); }\nvoid ACart::OnRep_Speed() {}\nvoid ACart::Honk() {}";
    let (project, path) = (project(&format!("{CART}{code}")), Path::new("Cart.cpp"));
    let text = project.text(path).unwrap();
    let shown: Vec<_> = hints(&project, path)
        .into_iter()
        .map(|hint| {
            format!("{} {}", text[..hint.offset as usize].lines().last().unwrap(), hint.label)
        })
        .collect();
    assert_eq!(shown, ["void ACart::Work() server only", "void ACart::Again() server only"]);
}

#[test]
fn an_inheritance_cycle_ends() {
    let code = "class ALoop : public AKnot { void Spin() { Spin(); } };\nclass AKnot : public ALoop { void Spin() override; };";
    assert!(hover(code, "Cart.cpp", "Spin").contains("unknown"));
}

#[test]
fn nothing_is_said_in_a_project_without_networking() {
    let (project, path) = (
        project("//- Mode.h\nclass AMode : public AGameModeBase { void Start() {} };"),
        Path::new("Mode.h"),
    );
    assert_eq!(hints(&project, path), []);
}
