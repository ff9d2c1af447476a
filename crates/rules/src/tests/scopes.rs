//! Names that hide a member without a plain declaration.

use super::{PUSHED, each, fixed_texts};

const IN_TICK: &str = "void AForge::Tick(float Seconds) { PART }";

#[test]
fn a_structured_binding() {
    each(
        "NA-04",
        "TMap<int32, float> Bars;",
        IN_TICK,
        &[
            ("for (auto& [Id, Glow] : Bars) Heat = Glow;", "warning"),
            ("for (auto& [Id, Heat] : Bars) Heat = 1;", ""),
            ("auto [Id, Heat] = Pick(); Heat = 1;", ""),
            ("auto [bHasAuthority, Id] = Pick(); if (bHasAuthority) Heat = 1;", ""),
            ("{ auto [Id, Heat] = Pick(); } Heat = 1;", "warning"),
        ],
    );
}

#[test]
fn a_capture_with_a_value() {
    each(
        "NA-04",
        "",
        IN_TICK,
        &[
            ("auto Run = [this] { Heat = 1; }; Run();", "warning"),
            ("auto Run = [Heat = Heat]() mutable { Heat = 1; }; Run();", ""),
            ("auto Run = [this, bMay = HasAuthority()] { if (bMay) Heat = 1; }; Run();", ""),
            ("auto Run = [&Own = Heat] { Own = 1; }; Run();", "warning"),
        ],
    );
    each(
        "RP-08",
        "void Fill();",
        &format!("{PUSHED}void AForge::Fill() {{ Later([Self = PART] {{ Self->Ingots = 1; }}); }}"),
        &[("this", "warning"), ("TWeakObjectPtr<AForge>(this)", "warning"), ("Smith", "")],
    );
}

#[test]
fn a_struct_inside_a_function() {
    each(
        "NA-04",
        "",
        IN_TICK,
        &[
            ("struct FTally { void Add(float More) { Heat += More; } float Heat = 0; };", ""),
            (
                "struct FCool { static void Go(AForge& It) { It.Heat = 0; } }; if (HasAuthority()) FCool::Go(*this);",
                "",
            ),
            ("struct FTally { float Heat; bool IsHot() { return true; } }; Heat = 1;", "warning"),
        ],
    );
}

#[test]
fn a_local_structs_list_is_not_known_to_be_empty() {
    each(
        "GC-13",
        "",
        IN_TICK,
        &[
            ("TArray<AActor*> All; for (AActor* It : All) It->Destroy();", "warning"),
            (
                "struct FBatch { TArray<AActor*> All; void Go() { for (AActor* It : All) It->Destroy(); } };",
                "",
            ),
        ],
    );
}

#[test]
fn a_pragma_is_not_a_branchs_body() {
    let code = "void AForge::Fill()\n{\n\tif (bLit)\n\t\tPRAGMA_DISABLE_DEPRECATION_WARNINGS\n\t\tIngots = 1;
\t\tPRAGMA_ENABLE_DEPRECATION_WARNINGS\n\telse\n\t\tGlow();\n}";
    let added = fixed_texts("RP-08", "void Fill();", &format!("{PUSHED}{code}"));
    assert!(
        added.contains("{ Ingots = 1; MARK_PROPERTY_DIRTY_FROM_NAME(AForge, Ingots, this); }"),
        "{added}"
    );
}
