//! What a guarded function tells its caller.

use super::*;

#[test]
fn returns_a_value_of_the_right_type() {
    for (ty, value) in [
        ("bool", "false"),
        ("int32", "0"),
        ("float", "0.f"),
        ("AActor*", "nullptr"),
        ("FName", "{}"),
    ] {
        guards(
            "AActor",
            &format!("{ty} Dim();"),
            &format!("{ty} ULamp::Dim() {{ Glow = 0; return Last; }}"),
            &format!(
                "{ty} ULamp::Dim() {{ if (!HasAuthority()) {{ return {value}; }} Glow = 0; return Last; }}"
            ),
        );
    }
}

#[test]
fn an_early_return_answers_through_a_flag_and_leaves_no_output_unset() {
    guards(
        "AActor",
        "void Dim(bool& bDone);",
        "void ULamp::Dim(bool& bDone)\n{\n\tGlow = 0;\n\tbDone = true;\n}",
        "void ULamp::Dim(bool& bDone)\n{\n\tif (!HasAuthority())\n\t{\n\t\tbDone = false;\n\t\treturn;\n\t}\n\n\tGlow = 0;\n\tbDone = true;\n}",
    );
    guards(
        "AActor",
        "void Dim(int32& Was);",
        "void ULamp::Dim(int32& Was)\n{\n\tWas = Glow;\n\tGlow = 0;\n}",
        "void ULamp::Dim(int32& Was)\n{\n\tWas = Glow;\n\tif (HasAuthority())\n\t{\n\t\tGlow = 0;\n\t}\n}",
    );
}

#[test]
fn refuses_with_no_index_where_zero_would_be_one() {
    for (last, refusal) in [
        ("return Bulbs.Add(Glow);", "INDEX_NONE"),
        ("const int32 Index = Pick();\n\treturn Index;", "INDEX_NONE"),
        ("if (bBroken) return -1;\n\treturn Pick();", "INDEX_NONE"),
        ("return Bulbs.Num();", "0"),
    ] {
        let lamp =
            |guard: &str| format!("int32 ULamp::Dim()\n{{\n{guard}\tGlow = 0;\n\t{last}\n}}");
        let guard = format!("\tif (!HasAuthority())\n\t{{\n\t\treturn {refusal};\n\t}}\n\n");
        guards("AActor", "int32 Dim();", &lamp(""), &lamp(&guard));
    }
}

#[test]
fn never_reports_success_for_what_it_refuses() {
    for (ty, parameter, result) in [
        ("EDimmed", "int32 By", "EDimmed::Success"),
        ("int32", "int32 By", "By - Taken"),
        ("int32", "int32 By", "FMath::Max(0, By - Taken)"),
        ("bool", "int32& Left", "(Left = 1)"),
    ] {
        let code = format!(
            "enum class EDimmed {{ Success, TooDark }};\n{ty} ULamp::Dim({parameter})\n{{\n\tGlow = 0;\n\treturn {result};\n}}"
        );
        let found = finding("AActor", &format!("{ty} Dim({parameter});"), &code);
        assert_eq!(found.fixes, [], "{ty}");
    }
    guards(
        "AActor",
        "EDimmed Dim();",
        "enum class EDimmed { Failed, Done };\nEDimmed ULamp::Dim() { Glow = 0; return EDimmed::Done; }",
        "enum class EDimmed { Failed, Done };\nEDimmed ULamp::Dim() { if (!HasAuthority()) { return {}; } Glow = 0; return EDimmed::Done; }",
    );
}

#[test]
fn no_error_is_success() {
    for first in ["NoError", "None"] {
        let code = format!(
            "enum class EDimError {{ {first}, TooDark }};\nEDimError ULamp::Dim() {{ Glow = 0; return Last; }}"
        );
        assert_eq!(finding("AActor", "EDimError Dim();", &code).fixes, [], "{first}");
    }
}

#[test]
fn no_empty_result_that_means_success_or_does_not_compile() {
    let types = "enum EDone { Done, Failed }; enum ELit { NotLit, Lit };
struct FDone { bool bOk = true; }; struct FLit { bool bOk = false; };
struct FDoneToo : FDone {}; struct FCode { ECode Code = ECode::Success; };
enum ECode { Success }; struct FBare { ECode Code; }; struct FRest { int32 Remainder = 0; };
struct FTry { bool bFailed; }; struct FView { FLit& Lit; };
class FKey { FKey(); }; struct FLock { FLock() = delete; }; struct FPin { explicit FPin(); };\n";
    for (ty, fixes) in [
        ("TEnumAsByte<EDone>", 0),
        ("TEnumAsByte<ELit>", 1),
        ("EBTNodeResult::Type", 0),
        ("EDataValidationResult", 0),
        ("FDone", 0),
        ("FLit", 1),
        ("FDoneToo", 0),
        ("FCode", 0),
        ("FBare", 0),
        ("FRest", 0),
        ("FTry", 0),
        ("FView", 0),
        ("FKey", 0),
        ("FLock", 0),
        ("FPin", 0),
        ("TCoroutine<>", 0),
        ("TNotNull<AActor*>", 0),
        ("TArray<int32>", 1),
        ("TWeakObjectPtr<AActor>", 1),
    ] {
        let code = format!("{types}{ty} ULamp::Dim() {{ Glow = 0; return Make(); }}");
        assert_eq!(finding("AActor", &format!("{ty} Dim();"), &code).fixes.len(), fixes, "{ty}");
    }
}

#[test]
fn no_guard_around_a_change_that_is_then_reported_as_made() {
    for (result, rest, fixes) in [
        ("void", "Outcome = EOutcome::Succeeded;", 0),
        ("void", "Outcome = Ask();", 1),
        ("ABulb*", "return New;", 0),
        ("int32", "return Bulbs.Num() - 1;", 0),
        ("bool", "const bool bOk = Ask(); return bOk;", 0),
        ("int32", "return Glow;", 1),
    ] {
        let signature = "Dim(ABulb* New, EOutcome& Outcome)";
        let code = format!(
            "{result} ULamp::{signature}\n{{\n\tBulbs.Add(New);\n\tif (HasAuthority()) Tell();\n\t{rest}\n}}"
        );
        let members = format!("{result} {signature}; UPROPERTY(Replicated) TArray<ABulb*> Bulbs;");
        assert_eq!(finding("AActor", &members, &code).fixes.len(), fixes, "{rest}");
    }
}

#[test]
fn a_result_keeps_its_early_return_beside_a_comparison_of_roles() {
    let code = |guard: &str| {
        format!(
            "int32 ULamp::Dim(int32 By)\n{{\n{guard}\tGlow -= By;\n\tif (GetLocalRole() == ROLE_Authority) Tell();\n\treturn By;\n}}"
        )
    };
    let guard = "\tif (!HasAuthority())\n\t{\n\t\treturn 0;\n\t}\n\n";
    guards("AActor", "int32 Dim(int32 By);", &code(""), &code(guard));
}
