use super::RULE;
use crate::testing::{build_file, check, check_fix, count_fixes};

const AIM: &str = "//- Aim.h
USTRUCT() struct FAim { bool NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOk); };";

fn traits(flags: &str) -> String {
    format!(
        "template<> struct TStructOpsTypeTraits<FAim> : TStructOpsTypeTraitsBase2<FAim> {{ enum {{ {flags} }}; }};"
    )
}

#[test]
fn no_trait_or_no_flag() {
    for rest in [String::new(), traits("WithCopy = true /* WithNetSerializer = true */")] {
        check(&RULE, &format!("{AIM}\n// ^ warning `NetSerialize`\n{rest}"));
    }
}

#[test]
fn traits_are_not_inherited() {
    let child = "USTRUCT() struct FFineAim : FAim { bool NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOk); };";
    check(
        &RULE,
        &format!(
            "{AIM}\n{}\n{child}\n// ^ warning `NetSerialize`",
            traits("WithNetSerializer = true")
        ),
    );
}

#[test]
fn quiet_when_enabled_elsewhere_or_called_by_hand() {
    for rest in [
        format!("//- Traits.h\n{}", traits("WithNetSerializer = true")),
        "STUDIO_NET_TRAITS(FAim)".to_owned(),
        "struct FShot { FAim Aim; void Pack(FArchive& Ar, bool bOk) { Aim.NetSerialize(Ar, nullptr, bOk); } };".to_owned(),
    ] {
        check(&RULE, &format!("{AIM}\n{rest}"));
    }
}

#[test]
fn fix_adds_the_trait_or_the_flag() {
    let added = "template<>
struct TStructOpsTypeTraits<FAim> : public TStructOpsTypeTraitsBase2<FAim>
{\n\tenum\n\t{\n\t\tWithNetSerializer = true,\n\t};\n};";
    check_fix(&RULE, AIM, &format!("{AIM}\n\n{added}"));
    check_fix(
        &RULE,
        &format!("{AIM}\n{}", traits("WithCopy = true")),
        &format!("{AIM}\n{}", traits("WithNetSerializer = true, WithCopy = true")),
    );
}

#[test]
fn no_fix_for_a_serialiser_that_returns_nothing() {
    for (result, fixes) in [("bool", 1), ("void", 0)] {
        let code = format!(
            "//- Aim.h\nUSTRUCT() struct FAim {{\n{result} NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOk);\n// ^ warning `NetSerialize`\n}};\n"
        );
        assert_eq!(check(&RULE, &code)[0].fixes.len(), fixes);
    }
}

#[test]
fn no_fix_that_would_stop_sending_a_field() {
    let aim = |body: &str| {
        format!(
            "//- Aim.h
USTRUCT() struct FAim {{ UPROPERTY() int32 Seed; UPROPERTY() float Spread;
bool NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOk) {{ {body} return true; }}
// ^ warning `NetSerialize`
}};"
        )
    };
    assert_eq!(check(&RULE, &aim("Ar << Seed;"))[0].fixes, []);
    assert_eq!(check(&RULE, &aim("Ar << Seed << Spread;"))[0].fixes.len(), 1);
}

#[test]
fn quiet_for_an_element_that_the_engines_array_helper_sends() {
    let volley = "struct FVolley { TArray<FAim> Aims;
        void Send(FArchive& Ar) { SafeNetSerializeTArray_WithNetSerialize<31>(Ar, Aims, Map); } };";
    check(&RULE, &format!("{AIM}\n{volley}"));
}

#[test]
fn the_flag_is_set_in_every_build() {
    let editor = "\n#if WITH_EDITOR\nWithPostSerialize = true,\n#endif\n";
    let with = |flags: &str| format!("{AIM}\n{}", traits(&format!("{editor}{flags}")));
    check_fix(&RULE, &with("WithCopy = true"), &with("WithNetSerializer = true,\nWithCopy = true"));
    let twice =
        |flags: &str| format!("{AIM}\n#if WITH_IRIS\n{0}\n#else\n{0}\n#endif", traits(flags));
    check_fix(
        &RULE,
        &twice("WithCopy = true"),
        &twice("WithNetSerializer = true, WithCopy = true"),
    );
}

#[test]
fn quiet_for_traits_through_an_alias_or_a_pasted_name() {
    let aliased = traits("WithNetSerializer = true").replace("FAim", "FSight");
    let pasted =
        "#define SENT(Name) template<> struct TStructOpsTypeTraits<F##Name> {};\nSENT(Aim)";
    for rest in [&format!("using FSight = FAim;\n{aliased}"), pasted] {
        check(&RULE, &format!("{AIM}\n{rest}"));
    }
}

#[test]
fn no_fix_for_a_serialiser_that_the_engine_cannot_call() {
    assert_eq!(count_fixes(&RULE, &AIM.replace("bool& bOk", "bool* bOk")), 0);
    let undefined = AIM.replace("bool Net", "void Reset(); bool Net");
    assert_eq!(
        count_fixes(&RULE, &format!("{undefined}\n//- Aim.cpp\nvoid FAim::Reset() {{}}")),
        0
    );
}

#[test]
fn no_fix_for_a_serialiser_that_its_module_never_defines() {
    assert_eq!(count_fixes(&RULE, &format!("{AIM}{}", build_file(&[]))), 0);
}

#[test]
fn fix_adds_the_module_that_packs_vectors() {
    let aim = |field: &str, flags: &str| {
        format!(
            "//- Aim.h\nUSTRUCT() struct FAim {{ UPROPERTY() {field} At;
bool NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOk) {{ return At.NetSerialize(Ar, Map, bOk); }} }};\n{}",
            traits(&format!("{flags}WithCopy = true"))
        )
    };
    for (field, rest) in [
        ("FVector_NetQuantize10", build_file(&["NetCore"])),
        ("FVector_NetQuantizeNormal", "\n".to_owned()),
    ] {
        let after = aim(field, "WithNetSerializer = true, ") + &rest;
        check_fix(&RULE, &(aim(field, "") + &build_file(&[])), &after);
    }
}

#[test]
fn quiet_while_half_typed_code_hides_the_traits() {
    for typed in ["USTRUCT() struct FNew { } /* half-typed */", "/* half-typed"] {
        check(&RULE, &format!("{AIM}\n{typed}\n{}", traits("WithNetSerializer = true")));
    }
}
