//! What holds for all rules alike.

mod coroutines;
mod false_excuses;
mod right_code;
mod scopes;
mod spellings;
mod unread;

use crate::Finding;
use crate::testing::project;

const HEADER: &str = "
//- Forge.h
UCLASS() class AForge : public ACharacter {
public:
    UPROPERTY(Replicated) float Heat;
    UPROPERTY(Replicated) float Health;
    UPROPERTY(Replicated) int32 Ingots;
    UPROPERTY(Replicated) int32 MaxIngots;
    bool bLit;
    AActor* Smith;
    void Tick(float Seconds) override;
    void BeginPlay() override;
    void Light() { bLit = true; }
    UFUNCTION(Server, Reliable, WithValidation) void ServerOrder(int32 Count);
    UFUNCTION(Server, Reliable) void ServerPump();
    UFUNCTION(NetMulticast, Reliable) void MulticastGlow(bool bOn);
MEMBERS
};
//- Forge.cpp
";

/// The findings of `rule`, in a class with these further `members` and this `code`.
#[track_caller]
fn findings(rule: &str, members: &str, code: &str) -> Vec<Finding> {
    let project = project(&(HEADER.replace("MEMBERS", members) + code));
    let checked = crate::check(&project, &[crate::find(rule).unwrap()], None);
    assert_eq!(checked.failures, Vec::<String>::new());
    checked.findings
}

#[track_caller]
fn levels(rule: &str, members: &str, code: &str) -> String {
    Vec::from_iter(findings(rule, members, code).iter().map(|it| it.level.to_string())).join(" ")
}

/// All that the fixes of the first finding write.
#[track_caller]
fn fixed_texts(rule: &str, members: &str, code: &str) -> String {
    let findings = findings(rule, members, code);
    findings[0].fixes.iter().flat_map(|fix| &fix.edits).map(|edit| edit.text.as_str()).collect()
}

/// Puts each of the `parts` in place of `PART` in `code`, and asserts the levels that go with it.
#[track_caller]
fn each(rule: &str, members: &str, code: &str, parts: &[(&str, &str)]) {
    for (part, expected) in parts {
        let [members, code] = [members, code].map(|it| it.replace("PART", part));
        assert_eq!(levels(rule, &members, &code), *expected, "{part}");
    }
}

/// Registers `Ingots` as push-based.
const PUSHED: &str = "
void AForge::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const {
    FDoRepLifetimeParams Params;
    Params.bIsPushBased = true;
    DOREPLIFETIME_WITH_PARAMS_FAST(AForge, Ingots, Params);
}
";

const EMPTY_VALIDATOR: &str = "\nbool AForge::ServerOrder_Validate(int32 Count) { return true; }";
