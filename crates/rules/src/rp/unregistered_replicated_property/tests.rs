use super::RULE;
use crate::testing::{check, check_fix, count_fixes};

const START: &str =
    "void AGun::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const";

/// A gun whose `Heat` is reported or not, and whose list is filled by `body`.
fn gun(is_reported: bool, before: &str, body: &str) -> String {
    let mark = if is_reported { "// ^ warning `Heat`\n" } else { "" };
    format!(
        "//- Gun.h
UCLASS() class AGun : public AActor {{
    UPROPERTY(Replicated) int32 Ammo;
    UPROPERTY(EditAnywhere, replicatedUsing = OnRep_Heat) float Heat;
{mark}    UPROPERTY(NotReplicated) float Spread;
}};
//- Gun.cpp
{before}{START}
{{
{body}
}}"
    )
}

#[test]
fn property_left_out_of_the_list() {
    for other in [
        "",
        "// DOREPLIFETIME(AGun, Heat);",
        "DOREPLIFETIME_ACTIVE_OVERRIDE(AGun, Heat, true);",
        "DISABLE_ALL_CLASS_REPLICATED_PROPERTIES(AActor, EFieldIteratorFlags::IncludeSuper);",
        "Blueprint->GetLifetimeBlueprintReplicationList(OutLifetimeProps);",
    ] {
        check(&RULE, &gun(true, "", &format!("DOREPLIFETIME(AGun, Ammo);\n{other}")));
    }
}

#[test]
fn quiet_when_registered_or_disabled_in_any_form() {
    for form in [
        "DOREPLIFETIME_CONDITION(ThisClass, Heat, COND_OwnerOnly)",
        "DISABLE_REPLICATED_PROPERTY(AGun, Heat);",
        "DISABLE_ALL_CLASS_REPLICATED_PROPERTIES(AGun, EFieldIteratorFlags::ExcludeSuper);",
        "STUDIO_REPLICATE(Heat);",
        "STUDIO_REPLICATE_ALL;",
        "Tools::RegisterAll(GetClass(), OutLifetimeProps);",
    ] {
        check(&RULE, &gun(false, "", &format!("DOREPLIFETIME(AGun, Ammo);\n{form}")));
    }
}

#[test]
fn helpers_and_macros_of_the_project_are_read() {
    let helper = |lines: &str| {
        format!("static void Fill(TArray<FLifetimeProperty>& OutLifetimeProps) {{ {lines} }}\n")
    };
    let (ammo, heat) = ("DOREPLIFETIME(AGun, Ammo);", "DOREPLIFETIME(AGun, Heat);");
    check(&RULE, &gun(true, &helper(ammo), "Fill(OutLifetimeProps);"));
    check(&RULE, &gun(false, &helper(&format!("{ammo} {heat}")), "Fill(OutLifetimeProps);"));
    check(&RULE, &gun(true, &format!("#define FILL() {ammo}\n"), "FILL();"));
    check(&RULE, &gun(false, &format!("#define FILL() {ammo} {heat}\n"), "FILL();"));
}

#[test]
fn quiet_when_the_definition_is_not_indexed() {
    for member in
        ["AGun();", "void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& L) const;"]
    {
        let class = "UCLASS() class AGun : public AActor { UPROPERTY(Replicated) int32 Ammo;";
        check(&RULE, &format!("//- Gun.h\n{class} {member} }};"));
    }
}

#[track_caller]
fn check_body_fix(before: &str, after: &str) {
    let fixed = gun(false, "", after);
    check_fix(&RULE, &gun(true, "", before), &fixed[fixed.find("//- Gun.cpp").unwrap()..]);
}

#[test]
fn fix_follows_the_last_registration_that_always_runs() {
    let rest = "#if WITH_EDITOR\n\tDISABLE_REPLICATED_PROPERTY(AActor, Owner);\n#endif
\tif (IsTemplate()) return;\n\tDISABLE_REPLICATED_PROPERTY(AActor, Role);";
    check_body_fix(
        &format!("\tDOREPLIFETIME(ThisClass, Ammo); // rounds\n{rest}"),
        &format!(
            "\tDOREPLIFETIME(ThisClass, Ammo); // rounds\n\tDOREPLIFETIME(ThisClass, Heat);\n{rest}"
        ),
    );
}

#[test]
fn fix_follows_a_macro_with_no_semicolon() {
    check_body_fix(
        "\tDOREPLIFETIME(AGun, Ammo)",
        "\tDOREPLIFETIME(AGun, Ammo)\n\tDOREPLIFETIME(AGun, Heat);",
    );
}

#[test]
fn fix_names_the_list_and_notifies_an_attribute_always() {
    check_fix(
        &RULE,
        r#"
//- Vitals.h
UCLASS() class UVitals : public UAttributeSet {
    UPROPERTY(ReplicatedUsing = OnRep_Mana) FGameplayAttributeData Mana;
};
//- Vitals.cpp
#include "Vitals.h"
void UVitals::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& Out) const
{
    Super::GetLifetimeReplicatedProps(Out);
}"#,
        r#"
//- Vitals.cpp
#include "Vitals.h"
#include "Net/UnrealNetwork.h"
void UVitals::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
    Super::GetLifetimeReplicatedProps(OutLifetimeProps);

    DOREPLIFETIME_CONDITION_NOTIFY(UVitals, Mana, COND_None, REPNOTIFY_Always);
}"#,
    );
}

#[test]
fn fix_adds_the_override_once_for_all_properties() {
    check_fix(
        &RULE,
        r#"
//- Gun.h
UCLASS()
class AGun : public AActor
{
	GENERATED_BODY()
	AGun();
	UPROPERTY(Replicated) int32 Ammo;
	UPROPERTY(Replicated) float Heat;
};
//- Gun.cpp
#include "Gun.h"

AGun::AGun() {}"#,
        r#"
//- Gun.h
UCLASS()
class AGun : public AActor
{
	GENERATED_BODY()
	AGun();
	UPROPERTY(Replicated) int32 Ammo;
	UPROPERTY(Replicated) float Heat;

public:
	virtual void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override;
};
//- Gun.cpp
#include "Gun.h"
#include "Net/UnrealNetwork.h"

AGun::AGun() {}

void AGun::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);

	DOREPLIFETIME(AGun, Ammo);
	DOREPLIFETIME(AGun, Heat);
}"#,
    );
}

#[test]
fn restoring_a_commented_out_registration_is_unsafe() {
    let code = "//- Flag.h
UCLASS() class AFlag : public AActor {
    UPROPERTY(Replicated) int32 Height;
    // ^ warning `Height`
    void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override {
        // DOREPLIFETIME(AFlag, Height);
    }
};";
    assert_eq!(check(&RULE, code)[0].fixes[0].safety, crate::Safety::Unsafe);
    for form in ["_CONDITION(AFlag, Height, COND_OwnerOnly)", "_WITH_PARAMS(AFlag, Height, Params)"]
    {
        assert!(check(&RULE, &code.replace("(AFlag, Height)", form))[0].fixes.is_empty());
    }
}

#[test]
fn one_info_and_no_fix_in_a_class_that_is_never_sent() {
    let pose = |expected: &str, extra: &str| {
        format!(
            "//- Pose.h
UCLASS() class UPose : public UAnimInstance {{
    UPROPERTY(Replicated) float Lean;
    // ^ {expected}
    {extra}
    void Settle();
}};
//- Pose.cpp
void UPose::Settle() {{}}"
        )
    };
    let findings = check(&RULE, &pose("info `Lean`", "UPROPERTY(Replicated) float Sway;"));
    assert!(findings[0].message.contains("`Lean` and `Sway`"));
    assert_eq!(findings[0].fixes, []);
    let sent = "bool IsSupportedForNetworking() const override { return true; }";
    check(&RULE, &pose("warning `Lean`", sent));
}

#[test]
fn what_an_on_rep_keeps_is_not_registered() {
    for (on_rep, fixes) in [("Seen = FSeen();", 0), ("Seen.Last = Ammo;", 0), ("Show(Seen);", 1)] {
        let code = format!(
            "//- Gun.h
USTRUCT() struct FSeen {{ UPROPERTY() int32 Last; }};
UCLASS() class AGun : public AActor {{
    UPROPERTY(ReplicatedUsing = OnRep_Ammo) int32 Ammo;
    UPROPERTY(Replicated) FSeen Seen;
    // ^ warning `Seen`
    UFUNCTION() void OnRep_Ammo() {{ {on_rep} }}
    void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override {{ DOREPLIFETIME(AGun, Ammo); }}
}};"
        );
        assert_eq!(check(&RULE, &code)[0].fixes.len(), fixes);
    }
}

#[test]
fn a_plain_registration_is_unsafe_where_all_others_have_a_condition() {
    for (condition, safety) in
        [("COND_OwnerOnly", crate::Safety::Unsafe), ("COND_None", crate::Safety::Safe)]
    {
        let code = format!(
            "//- Flag.h
UCLASS() class AFlag : public AActor {{
    UPROPERTY(Replicated) int32 Code;
    UPROPERTY(Replicated) int32 Height;
    // ^ warning `Height`
    void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override {{
        DOREPLIFETIME_CONDITION(AFlag, Code, {condition});
    }}
}};"
        );
        assert_eq!(check(&RULE, &code)[0].fixes[0].safety, safety);
    }
}

/// A rifle with no list of its own, below a gun with these members.
fn rifle(inherited: &str, sources: &str) -> String {
    format!(
        "//- Rifle.h\nUCLASS() class AGun : public AActor {{ {inherited} }};
UCLASS() class ARifle : public AGun {{\n\tvoid Aim(); void Rumble();\n\tUPROPERTY(Replicated) int32 Zoom;\n}};\n{sources}"
    )
}

const AIM: &str = "//- Rifle.cpp\nvoid ARifle::Aim() {}";

#[test]
fn no_override_that_the_parent_or_a_macro_rules_out() {
    let signature = START.replace("AGun::", "");
    for (inherited, change) in
        [(format!("{signature};"), "private"), (format!("public: {signature} final;"), "final")]
    {
        let fixture = rifle(&inherited, AIM).replace("Zoom;\n", "Zoom;\n// ^ warning `Zoom`\n");
        let found = check(&RULE, &fixture).remove(0);
        assert!(found.fixes.is_empty() && found.help.unwrap().contains(change));
    }
    assert_eq!(count_fixes(&RULE, &rifle(&format!("protected: {signature};"), AIM)), 1);
    let by_macro = "\n#define LIST(Class) void Class::GetLifetimeReplicatedProps(FList& Out) const {}\nLIST(ARifle)";
    assert_eq!(count_fixes(&RULE, &rifle("", &format!("{AIM}{by_macro}"))), 0);
}

#[test]
fn the_override_repeats_the_parents_noexcept() {
    let inherited = format!("public: {} noexcept;", START.replace("AGun::", ""));
    let fixture = rifle(&inherited, AIM).replace("Zoom;\n", "Zoom;\n// ^ warning `Zoom`\n");
    let found = check(&RULE, &fixture).remove(0);
    let written = String::from_iter(found.fixes[0].edits.iter().map(|edit| edit.text.as_str()));
    assert!(
        written.contains(") const noexcept override;") && written.contains(") const noexcept\n{")
    );
}

#[test]
fn the_override_goes_in_the_classes_own_file_and_in_no_comment() {
    let sources = format!(
        "{AIM}/* Old:\nvoid Old();\n*/\n//- Windows/RifleWindows.cpp\nvoid ARifle::Rumble() {{}}"
    );
    let fixture = rifle("", &sources).replace("Zoom;\n", "Zoom;\n// ^ warning `Zoom`\n");
    let place = check(&RULE, &fixture).remove(0).fixes.remove(0).edits.remove(1).location;
    assert_eq!(place.path.to_str(), Some("Rifle.cpp"));
    assert_eq!(place.span.start as usize, "void ARifle::Aim() {}".len());
}

#[test]
fn no_rename_to_a_name_that_is_taken() {
    let body = "auto& OutLifetimeProps = Out;\nDOREPLIFETIME(AGun, Ammo);";
    let fixture = gun(true, "", body).replace("& OutLifetimeProps)", "& Out)");
    assert_eq!(count_fixes(&RULE, &fixture), 0);
}

#[test]
fn no_fix_halfway_through_a_rename() {
    let body = "DOREPLIFETIME(AGun, Ammo); DOREPLIFETIME_CONDITION(AGun, Warmth, COND_OwnerOnly);";
    assert_eq!(count_fixes(&RULE, &gun(true, "", body)), 0);
    let body =
        "DOREPLIFETIME(AGun, Ammo); DOREPLIFETIME_CONDITION(AActor, bHidden, COND_OwnerOnly);";
    assert_eq!(count_fixes(&RULE, &gun(true, "", body)), 1);
}

#[test]
fn a_half_typed_line_hides_no_registration() {
    let body = "DOREPLIFETIME(AGun, Ammo);\nFDoRepLifetimeParams\nDOREPLIFETIME(AGun, Heat);";
    check(&RULE, &gun(false, "", body));
}

#[test]
fn no_fix_beside_a_registration_that_is_idle_or_half_typed() {
    let owner_only = "DOREPLIFETIME_CONDITION(AGun, Heat, COND_OwnerOnly);";
    for rest in [
        &format!("#if 0\n{owner_only}\n#endif"),
        "DOREPLIFETIME_CONDITION(AGun, Wa);",
        "DISABLE_REPLICATED_PROPERTY(AGun);",
    ] {
        let code = gun(true, "", &format!("DOREPLIFETIME(AGun, Ammo);\n{rest}"));
        assert_eq!(count_fixes(&RULE, &code.replace("AActor", "AUnseen")), 0, "{rest}");
    }
    let misspelt = gun(true, "", owner_only).replace("GetLifetime", "GetLifeTime");
    assert_eq!(count_fixes(&RULE, &misspelt), 0);
}
