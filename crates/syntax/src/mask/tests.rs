use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::declarations::MAX_SCOPE_DEPTH;
use crate::{MAX_NESTING, mask, parse};

#[track_caller]
fn parses(text: &str) {
    for text in [text.to_owned(), text.replace('\n', "\r\n")] {
        let parsed = parse(&text, None).unwrap();
        let masked = String::from_utf8_lossy(parsed.masked());
        assert!(
            !parsed.tree().root_node().has_error(),
            "{masked}\n{}",
            parsed.tree().root_node().to_sexp()
        );
        assert!(parsed.mask().broken.is_empty() && parsed.mask().unfinished.is_empty());
    }
}

fn visible(text: &str) -> String {
    String::from_utf8(mask(text).text).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn operators_that_could_be_a_cast_or_a_template() {
    let parsed = |code: &str| {
        let text = format!("void F() {{ {code}; }}");
        let parsed = parse(&text, None).unwrap();
        assert!(!parsed.tree().root_node().has_error(), "{code}");
        (parsed.tree().root_node().to_sexp(), parsed.masked() == text.as_bytes())
    };
    for code in [
        "Go((bLit) && Fuel)",
        "Go(((IsLit()) && (Fuel)) && Air)",
        "Go((Slot < 0 || Slot >= Size))",
        "Go(X >= 0 && X < Width && Y >= 0 && Y < Height)",
    ] {
        let (tree, _) = parsed(code);
        assert!(["cast", "template", "assignment"].iter().all(|it| !tree.contains(it)), "{tree}");
    }
    // House rules query the tree, so what reads rightly stays as it is.
    for kept in [
        "Go((float) -Speed, (uint8*) &Byte, (decltype(Size)) -1)",
        "Go(IsSet(bLit) && Fuel, (Size > 0) && Fuel)",
        "Go(Health < 0 || bDead)",
        "Go(Forward<FGem&&>(Gem), Cast<AGem>(Hit) && Size >= 0)",
        "Run<bA || bB>()",
        "Go(std::is_same_v<FGem&, FRock>==true)",
        "RGB{1, 2, 3}",
    ] {
        assert!(parsed(kept).1, "{kept}");
    }
}

#[test]
fn a_macro_in_any_case_with_no_semicolon() {
    parses("void F()\n{\n\tgamecheck(Gun)\n\t\tFire();\n}");
    parses(
        "void F()\n{\n\tgamecheck(Gun)\n\tint32 Rounds = 0;\n\tif (Gun)\n\t\tFire();\n\tGameLog_Error(1)\n}",
    );
    parses(
        "void F()\n{\n\tTArray<FGem> Gems =\n\t{\n\t\tMakeGem(1)\n\t};\n\tdecltype(Gems)\n\tCopy;\n}",
    );
}

#[test]
fn a_call_that_ends_a_line_within_a_statement() {
    parses("void F()\n{\n\tnew (Lines)\n\t\tFLine(A, B);\n}");
    assert!(!visible("void F()\n{\n\tForEachGem(Gem)\n\t\tGo(Gem)\n}").contains("; Go"));
    parses(
        "void F()\n{\nalignas(16)\nfloat Lanes[4];\n__attribute__((aligned(16)))\nfloat Rows[4];\n}",
    );
    parses(
        "void F()\n{\nFGem Gem = {\nbRed ? Red(1) :\nBlue(2)\n};\nFGem Other = {\n(int32)\nSize(2)\n};\n}",
    );
}

#[test]
fn macros_that_touch_their_neighbours() {
    parses(
        "void F() { ON_SCOPE_EXIT{ Heat = 0; }; Build(IN OUT Cell); Log += TEXT(\"a\") LINE_TERMINATOR; }",
    );
}

#[test]
fn reflected_class() {
    parses(
        r#"
UENUM() enum class EMode : uint8 { Slow UMETA(DisplayName = "Slow"), Fast UMETA(Hidden) };
DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FOnHit, const FHitResult&, Hit);
PRAGMA_DISABLE_OPTIMIZATION
UCLASS(Abstract, meta = (ShortTooltip = "a ) b"))
class ARENA_API AGun final : public AActor
{
    GENERATED_BODY()
public:
    UE_API AGun();
    UE_DEPRECATED(5.1, "gone") FORCEINLINE int32 Old() const { return 1; }
    STUDIO_INLINE const FVector& Aim() const;
    virtual void Fire(UPARAM(ref) TArray<int32>& Shots, const FTags& Tags = {}) PURE_VIRTUAL(AGun::Fire, )
    ATTRIBUTE_ACCESSORS(AGun, Heat)
    UPROPERTY(Replicated) uint8 bHot : 1;
    DWORD Handle;
};"#,
    );
}

#[test]
fn declarations_that_the_grammar_lacks() {
    parses(
        r#"
extern ENGINE_API int32 GLevel;
static TAutoConsoleVariable<int32> CVarAim(TEXT("a.Aim"), 0, TEXT("one") TEXT("two"));
static void __cdecl Hook(int Level);
class AGun {
    typedef void (AGun::*FHandler)(int32);
    void Gather(OUT TArray<int32>& Shots) const;
PACKAGE_SCOPE:
    int32 Counts[(uint8)EMode::MAX];
    uint8 bHot : 1 {false};
    uint8 bJammed : 1 = true;
};
HUD::HUD() {}
void AGun::Fire() {
    Gather(OUT Shots);
    ON_SCOPE_EXIT
    {
        Shots.Reset();
    };
    const FShot Shot{.From{Origin}, .Count = 1};
}"#,
    );
}

#[test]
fn statement_macros() {
    parses(
        r#"
void AGun::Fire() {
    DOREPLIFETIME(AGun, Ammo)
    check(Ammo > 0)
    if ensure(Owner) { UE_LOG(LogTemp, Log, TEXT("a") TEXT("b")) }
    else RETURN_QUIETLY(Owner, , 1)
    (Owner->*Callback)(1);
    TRACE_BLOCK(unsigned int, for each)
    TArray<FString> Names = { NAME_OF(Ammo) };
}"#,
    );
}

#[test]
fn slate_arguments_and_test_classes() {
    parses(
        "class SBar { SLATE_BEGIN_ARGS(SBar) : _Size(1) {} SLATE_ARGUMENT(int32, Size) SLATE_END_ARGS() void F(); };",
    );
    parses(
        "TEST_CLASS(GunTest, \"Arena.Gun\") { int32 Count; BEFORE_EACH() { Count = 0; } TEST_METHOD(Fires) { ++Count; } };",
    );
}

#[test]
fn macro_names_in_comments_and_strings_are_left_alone() {
    let masked = mask("// UCLASS(\nauto A = R\"x(UCLASS() \")x\"; auto B = \"/* UFUNCTION(\";");
    assert!(masked.macros.is_empty());
    assert_eq!(masked.comments.len(), 1);
}

#[test]
fn whole_branches_are_all_kept_and_dead_ones_dropped() {
    assert_eq!(
        visible("#if A\nint a;\n#else\nint b;\n#endif\n#if 0\nint c;\n#endif"),
        "int a; int b;"
    );
    assert_eq!(visible("#if 0\nint a;\n#elif 1\nint b;\n#else\nint c;\n#endif"), "int b;");
}

#[test]
fn of_fragments_only_the_first_is_kept() {
    assert_eq!(visible("#if A\nvoid F(int) {\n#else\nvoid F() {\n#endif\n}"), "void F(int) { }");
}

#[test]
fn a_half_typed_body_costs_only_itself() {
    assert_eq!(
        visible("void A() {\n  Fire(1,\n}\nvoid B() { b(); }"),
        "void A() { } void B() { b(); }"
    );
    assert_eq!(
        visible("void A() {\n  if (x) {\n}\nvoid B() { b(); }"),
        "void A() { } void B() { b(); }"
    );
}

#[test]
fn odd_spacing_is_spacing() {
    parses("\u{feff}int\u{a0}A =\u{3000}1;");
}

fn soup() -> impl Strategy<Value = String> {
    let piece = prop::sample::select(vec![
        "UFUNCTION",
        "TEST_CLASS",
        "PURE_VIRTUAL",
        "SLATE_BEGIN_ARGS",
        "TEXT",
        "check",
        "class ",
        "template",
        "if ",
        "void F()",
        "(",
        ")",
        "{",
        "}",
        "<",
        ";",
        ",",
        "=",
        ":",
        "->*",
        " ",
        "\n",
        "\r\n",
        "\"",
        "'",
        "R\"(",
        "/*",
        "*/",
        "//",
        "\\",
        "é",
        "\u{a0}",
        "\n#if 0\n",
        "\n#if A\n",
        "\n#else\n",
        "\n#endif\n",
        "\n#define A(",
        "x",
        "1",
    ]);
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..Config::default() })]

    #[test]
    fn masking_keeps_every_offset(text in soup()) {
        let masked = mask(&text).text;
        prop_assert_eq!(masked.len(), text.len());
        for (new, old) in masked.iter().zip(text.bytes()) {
            prop_assert!(*new == old || b" ;()0struct".contains(new));
        }
    }

    #[test]
    fn any_text_may_follow_the_deepest_nesting(text in soup()) {
        let (scopes, parentheses) = ("struct A {".repeat(MAX_SCOPE_DEPTH), "(".repeat(MAX_NESTING));
        for head in [format!("{scopes} struct A {{"), format!("void A() {{ {parentheses}"), scopes, parentheses] {
            let text = head + &text;
            prop_assert_eq!(mask(&text).text.len(), text.len());
        }
    }
}

#[test]
fn a_scope_that_is_too_deep_may_end_the_file_unclosed() {
    let head = "struct A {".repeat(MAX_SCOPE_DEPTH + 1);
    for rest in ["", "\n", " int B;"] {
        let masked = mask(&format!("{head}{rest}"));
        let starts: Vec<_> = masked.too_deep.iter().map(|span| span.start as usize).collect();
        assert_eq!(starts, [head.len()], "{rest:?}");
    }
}

#[test]
fn reparsing_gives_the_tree_of_a_fresh_parse() {
    let before = "void A() { a(); }\n/* note */\nvoid B() { check(b)\n b(); }";
    for after in
        [before.replace("*/", ""), before.replace("a();", "a(1, 2);"), before.replace("a();", "a.")]
    {
        let reparsed = parse(&after, Some(&parse(before, None).unwrap())).unwrap();
        assert_eq!(
            reparsed.tree().root_node().to_sexp(),
            parse(&after, None).unwrap().tree().root_node().to_sexp()
        );
    }
}

#[test]
fn a_direct_initialiser_is_no_prototype() {
    let body = |statement: &str| visible(&format!("void F() {{ {statement} }}"));
    assert_eq!(body("const AGun* Gun(Find(Slot));"), "void F() { const AGun* Gun=Find(Slot) ; }");
    assert_eq!(body("auto Copy(Guns);"), "void F() { auto Copy=Guns ; }");
    for other in [
        "AGun* Find(int32 Slot);",
        "AGun* Find();",
        "return *Find(Slot);",
        "Heat = Heat * Rate(Slot);",
    ] {
        assert_eq!(body(other), format!("void F() {{ {other} }}"));
    }
}

#[test]
fn a_macro_that_heads_a_braceless_body_leaves_that_body_in_its_branch() {
    for (code, kept) in [
        (
            "if (bLit)\n\t\tEACH(Gem)\n\t\t\tShine();\n\telse Dim();",
            "if (bLit) Shine(); else Dim();",
        ),
        ("if (bLit) PRINT(Gem)\n\t\tShine();", "if (bLit) PRINT(Gem); Shine();"),
        ("if (bLit) EACH(Gem) Shine();", "if (bLit) Shine();"),
        ("if (bLit) EACH(Box) EACH_DIALOG(Gem) Shine();", "if (bLit) Shine();"),
        ("if (bLit)\n\t\tTELL(Gem)\n    Shine();", "if (bLit) TELL(Gem); Shine();"),
        ("if (bLit) Dim(); else EACH_GEM\n\t{ Shine(); }", "if (bLit) Dim(); else { Shine(); }"),
        ("if (bLit)\n\t\tTELL(Gem)\n\tShine();", "if (bLit) TELL(Gem); Shine();"),
        ("if (bLit) TELL(Gem)\n\tShine();", "if (bLit) TELL(Gem); Shine();"),
        ("if (bLit) TELL(Gem) else Shine();", "if (bLit) TELL(Gem);else Shine();"),
        ("TELL(Gem)\n\tEACH(Gem)\n\t\tShine();", "TELL(Gem); EACH(Gem); Shine();"),
    ] {
        let text = format!("void F()\n{{\n\t{code}\n}}");
        parses(&text);
        assert_eq!(visible(&text), format!("void F() {{ {kept} }}"));
    }
}

#[test]
fn an_empty_body_is_a_definition_with_or_without_a_semicolon() {
    let definitions = |code: &str| {
        parses(code);
        parse(code, None)
            .unwrap()
            .tree()
            .root_node()
            .to_sexp()
            .matches("function_definition")
            .count()
    };
    for code in [
        "void ALamp::Dim() {};",
        "void ALamp::Dim(int32 By) const\n{\n\t// Nothing yet.\n} ;",
        "class ALamp { virtual void Dim() {}; };",
        "class ALamp { void Dim() const override {}; int32 Glow; };",
        "class ALamp { ALamp() {}; };",
    ] {
        assert_eq!(definitions(code), 1, "{code}");
    }
    for code in [
        "class ALamp { TFunction<void()> OnDim{}; };",
        "auto Dim = []() {};",
        "struct FTag : TBase<decltype(Glow)> {};",
    ] {
        assert_eq!(definitions(code), 0, "{code}");
    }
}

#[test]
fn a_half_typed_declaration_does_not_run_into_the_next() {
    let typed = [
        "int32",
        "int32 Fuel",
        "int32 Fuel = 3",
        "void Light()",
        "void Light(",
        "void ALamp::",
        "TArray<",
        "UFUNCTION(Server,",
    ];
    let next =
        ["UPROPERTY() int32 Wick;", "virtual void Wick();", "AGem* Wick;", "public: int32 Wick;"];
    for (typed, next) in typed.iter().flat_map(|typed| next.map(|next| (typed, next))) {
        for ending in ["\n", "\r\n", " // soon\n"] {
            let text = format!("class ALamp {{\n\t{typed}{ending}\t{next}\n}};");
            let parsed = parse(&text, None).unwrap();
            let root = parsed.tree().root_node();
            assert!(parsed.mask().unfinished.len() == 1 && !root.has_error(), "{text}");
            let name = text.find("Wick").unwrap();
            let around = root.descendant_for_byte_range(name, name + 4);
            let mut around = std::iter::successors(around, |node| node.parent());
            let member = around.find(|node| node.kind() == "field_declaration").unwrap();
            assert!(member.start_byte() >= text.rfind('\t').unwrap(), "{text}");
        }
    }
}

#[test]
fn a_wrapped_declaration_stays_whole_in_a_file_that_does_not_parse() {
    let text =
        "class ALamp :\npublic ::AActor {\nvoid\nLight(\nint32 Hours,\nAGem* Gem)\nconst override;
        unsigned\n            int Fuel;\ntemplate<class T>\nrequires CHot<T>\nvoid Burn();\nint32 Soot = +; };";
    let in_body = "unsigned\nint Fuel;\nvoid Dim() { Go(+); }";
    for text in [text, in_body] {
        let parsed = parse(text, None).unwrap();
        assert!(parsed.tree().root_node().has_error() && parsed.mask().unfinished.is_empty());
    }
}

#[test]
fn an_unfinished_line_does_not_take_in_the_next_statement() {
    let body = |line: &str, next: &str| format!("void Run()\n{{\n\tGo();\n\t{line}\n\t{next}\n}}");
    for line in ["const", "FGem", "Mesh->", "Tick.", "Super::", "Super::Run", "if"] {
        for next in ["REGISTER(Wick);", "Super::Light();", "if (bLit) {}"] {
            assert!(visible(&body(line, next)).contains(&format!("{line};")), "{line} {next}");
        }
    }
    for (line, next) in [
        ("Mesh->", "Light();"),
        ("Mesh->", "\tLIGHT();"),
        ("return", "LIGHT();"),
        ("bLit =", "LIGHT();"),
        ("Heat >", "MOST();"),
        ("Done:", "LIGHT();"),
        ("#if WIDE\n\tdouble\n#else\n\tfloat\n#endif", "Heat = 1;"),
        ("if (bLit) {}\n\telse", "if (bWet) {}"),
        ("enum EHeat {\n\tLow", "UMETA(Hidden) };"),
    ] {
        let text = body(line, next);
        parses(&text);
        assert_eq!(visible(&text).matches(';').count(), text.matches(';').count(), "{text}");
    }
}
