//! A test that only the server passes is a guard, wherever the project has put it.

use super::RULE;
use crate::testing::check;

/// A chest that every machine touches, with `test` before its write.
#[track_caller]
fn expect(is_guard: bool, declarations: &str, test: &str) {
    let mark = if is_guard { "" } else { "\n// ^ warning `Gold`" };
    check(
        &RULE,
        &format!(
            "//- Chest.h
enum class EAnswer {{ Ok, NoAuthority, Full }};
{declarations}
UCLASS() class AChest : public AActor {{
    UPROPERTY(Replicated) int32 Gold;
    bool Take(); EAnswer Ask();
    void NotifyActorBeginOverlap(AActor* Other) override {{
{test}
        Gold = 0;{mark}
    }} }};"
        ),
    );
}

#[test]
fn a_helper_that_refuses_with_an_enumerator() {
    let refuses = "if (!HasAuthority()) return EAnswer::NoAuthority; if (IsFull()) return EAnswer::Full; return EAnswer::Ok;";
    let unless_ok = "if (Ask() != EAnswer::Ok) return;";
    for (is_guard, body, test) in [
        (true, refuses, unless_ok),
        (true, refuses, "if (EAnswer::NoAuthority == Ask()) return;"),
        (true, refuses, "const EAnswer Got = Ask(); if (Got != EAnswer::Ok) return;"),
        (true, "return HasAuthority() ? EAnswer::Ok : EAnswer::NoAuthority;", unless_ok),
        (true, "if (!HasAuthority()) return EAnswer::NoAuthority; return Other();", unless_ok),
        (false, refuses, "if (Ask() == EAnswer::Full) return;"),
        (false, refuses, "if (Ask() == Expected) return;"),
        (false, "if (!HasAuthority()) return Guess(); return EAnswer::Ok;", unless_ok),
        (false, "if (IsFull()) return EAnswer::Full; return EAnswer::Ok;", unless_ok),
    ] {
        expect(is_guard, &format!("EAnswer AChest::Ask() {{ {body} }}"), test);
    }
}

#[test]
fn a_long_helper_that_starts_by_refusing_clients() {
    let work = "Count = Count + Weight * 2; ".repeat(40);
    for (is_guard, start) in [
        (true, "if (!HasAuthority()) return false;"),
        (false, "if (!HasAuthority()) return true;"),
        (false, "if (IsEmpty()) return true; if (!HasAuthority()) return false;"),
    ] {
        let helper = format!("bool AChest::Take() {{ {start} {work} return Count > 0; }}");
        expect(is_guard, &helper, "if (!Take()) return;");
    }
}

#[test]
fn a_lambda_as_the_test() {
    for (is_guard, body) in [(true, "return HasAuthority() && Other;"), (false, "return !!Other;")]
    {
        for test in [
            format!("auto MayOpen = [&] {{ {body} }}; if (!MayOpen()) return;"),
            format!("const bool bMayOpen = [&]() {{ {body} }}(); if (!bMayOpen) return;"),
        ] {
            expect(is_guard, "", &test);
        }
    }
    expect(true, "", "auto IsAuthority = [&] { return bOwns; }; if (!IsAuthority()) return;");
    expect(
        false,
        "",
        "auto Pc = [&] { return Cast<APlayerController>(Other); }; if (!Pc()) return;",
    );
}

#[test]
fn a_subsystem_that_only_the_server_creates() {
    let test = "auto* Loot = World->GetSubsystem<ULoot>(); if (!Loot) return;";
    for (is_guard, creation) in [
        (true, "Super::ShouldCreateSubsystem(World) && World->GetNetMode() != NM_Client"),
        (true, "IsRunningDedicatedServer()"),
        (false, "!IsRunningDedicatedServer()"),
        (false, "World->IsGameWorld()"),
    ] {
        let subsystem = format!(
            "class ULoot : public UWorldSubsystem {{
    bool ShouldCreateSubsystem(UObject* World) const override {{ return {creation}; }} }};"
        );
        expect(is_guard, &subsystem, test);
        expect(false, &subsystem.replace("UWorldSubsystem", "UGameInstanceSubsystem"), test);
    }
}

#[test]
fn a_return_in_every_build_but_the_servers() {
    for (is_guard, condition) in
        [(true, "!UE_SERVER"), (false, "UE_SERVER"), (false, "!UE_SERVER && WITH_EDITOR")]
    {
        expect(is_guard, "", &format!("#if {condition}\nreturn;\n#endif"));
    }
}

#[test]
fn a_helper_that_calls_itself_in_many_cases_is_judged_once() {
    let cases = "if (Next()) return Take() && Take(); ".repeat(40);
    expect(
        false,
        &format!("bool AChest::Take() {{ {cases} return true; }}"),
        "if (!Take()) return;",
    );
}

#[test]
fn an_output_argument_changes_only_where_its_flag_lets_it() {
    for (flag, mark) in [("true", "// ^ warning `Heat`"), ("false", ""), ("HasAuthority()", "")] {
        super::turret(&format!(
            "void Drain(int32& Rest, int32& Pool, bool bCommit) {{ Rest = 1; if (bCommit) Pool = 2; }}
void ATurret::Tick(float Delta) {{ Drain(Spare, Heat, {flag}); }}\n{mark}"
        ));
    }
}

#[test]
fn a_flag_that_the_helper_overwrites_guards_nothing() {
    super::turret(
        "void Drain(int32& Pool, bool bCommit) { bCommit = true; if (bCommit) Pool = 2; }
void ATurret::Tick(float Delta) { Drain(Heat, HasAuthority()); }
// ^ warning `Heat`",
    );
}
