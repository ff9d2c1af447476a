use uelint_model::{Class, Function, Node};

use crate::fix::{declare_member, exception_promise, replace};
use crate::rp::missing_serializer_trait::may_have_trait;
use crate::{Context, Finding, Fix, Level, Rule, Safety};

pub(super) static RULE: Rule = Rule {
    id: "AB-06",
    name: "script-struct-not-overridden",
    level: Level::Warning,
    summary: "An effect context or target data struct passes itself off as its parent.",
    problem: "A subclass of `FGameplayEffectContext` or `FGameplayAbilityTargetData` has no `GetScriptStruct`, or returns another \
              struct from it. The engine asks that function which type to serialise.",
    silence: "On one machine the object is passed by pointer and keeps its fields.",
    symptom: "The added fields arrive as defaults or garbage on the other machine, and type checks on the struct fail. \
              Target data that derives straight from the base stops the game when it is first sent.",
    guardrail: "Return the struct's own `StaticStruct()`, and give it `NetSerialize` with the `WithNetSerializer` trait. \
                For an effect context, also override `Duplicate`, and create it in `AllocGameplayEffectContext`.",
    bad: "virtual UScriptStruct* GetScriptStruct() const override\n{\n\treturn FGameplayEffectContext::StaticStruct();\n}",
    good: "virtual UScriptStruct* GetScriptStruct() const override\n{\n\treturn FHitContext::StaticStruct();\n}",
    limits: "Structs whose base is outside the project, and overrides that a macro writes.",
    fix: Some(
        "Adds the override, or makes it return the struct's own type. It is offered once the struct has `NetSerialize` and its trait: without them, the first send would be fatal.",
    ),
};

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let is_polymorphic = |class: &Class<'_>| {
        class.is_any(&["FGameplayEffectContext", "FGameplayAbilityTargetData"])
            && class.reflection().is_some()
            && class.is_sound()
    };
    let finding = |class: Class<'_>| match class.function("GetScriptStruct") {
        Some(getter) => returns_another(class, getter),
        None => missing(class),
    };
    cx.classes().filter(is_polymorphic).filter_map(finding).collect()
}

fn missing(class: Class<'_>) -> Option<Finding> {
    let is_only_a_base =
        !class.descendants().is_empty() && class.function("NetSerialize").is_none();
    let defined_by_macro = class.macros().any(|call| {
        class.project().defines(call.name()).any(|body| body.contains("GetScriptStruct"))
    });
    if is_only_a_base || defined_by_macro {
        return None;
    }
    let name = class.name();
    let message = format!(
        "`{name}` does not override `GetScriptStruct`, so the engine treats it as its parent, and its own fields do not cross the network. Return `{name}::StaticStruct()` from it."
    );
    let promise = exception_promise(class, "GetScriptStruct");
    let getter = format!(
        "virtual UScriptStruct* GetScriptStruct() const{promise} override\n{{\n\treturn {name}::StaticStruct();\n}}"
    );
    let fix = declare_member(class, &getter)
        .map(|edit| Fix::new("Override `GetScriptStruct`", Safety::Unsafe, [edit]));
    Some(with_cure(Finding::new(&RULE, class.location()?, name, message), fix, class))
}

fn returns_another(class: Class<'_>, getter: Function<'_>) -> Option<Finding> {
    let name = class.name();
    let is_another = |value: &Node<'_>| {
        value.is_call_to(&["StaticStruct", "GetScriptStruct"])
            && !["", "ThisClass", name].contains(&value.qualifier())
    };
    let value = getter.returns().filter_map(Node::value).find(is_another)?;
    let message = format!(
        "`{name}` reports its type as `{}`, so the engine serialises and checks it as that struct. Return `{name}::StaticStruct()`.",
        value.qualifier()
    );
    let edit = replace(value.file(), value.span(), format!("{name}::StaticStruct()"));
    let finding = Finding::new(&RULE, value.location(), getter.qualified_name(), message);
    let fix = Fix::new(format!("Return `{name}`'s own struct"), Safety::Unsafe, [edit]);
    Some(with_cure(finding, Some(fix), class))
}

/// Once the engine sees the real type, it needs that type's own serialiser, and stops the game without one.
fn with_cure(finding: Finding, fix: Option<Fix>, class: Class<'_>) -> Finding {
    if class.function("NetSerialize").is_some() && may_have_trait(class, "WithNetSerializer") {
        return finding.fix(fix);
    }
    finding.help("Give the struct `NetSerialize` and the `WithNetSerializer` trait as well: the engine cannot send it without them.")
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{check, check_fix};

    const SERIALISER: &str = "\tbool NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOk);\n";

    const TRAITS: &str = "template<> struct TStructOpsTypeTraits<FAim> : TStructOpsTypeTraitsBase2<FAim> { enum { WithNetSerializer = true }; };";

    fn aim(mark: &str, members: &str) -> String {
        format!(
            "//- Aim.h\nUSTRUCT()\nstruct FAim : public FGameplayAbilityTargetData_SingleTargetHit\n{mark}{{\n\tGENERATED_BODY()\n\tfloat Charge;\n{SERIALISER}{members}}};\n{TRAITS}"
        )
    }

    fn getter(value: &str) -> String {
        format!("\tUScriptStruct* GetScriptStruct() const override {{ return {value}; }}\n")
    }

    #[test]
    fn no_override() {
        let before = aim("// ^ warning `FAim`\n", "");
        check(&RULE, &before);
        let added = "\npublic:\n\tvirtual UScriptStruct* GetScriptStruct() const override\n\t{\n\t\treturn FAim::StaticStruct();\n\t}\n";
        check_fix(&RULE, &before, &aim("", added));
    }

    #[test]
    fn the_override_repeats_the_parents_noexcept() {
        let below_shot = |members: &str| {
            aim("", members).replace("FGameplayAbilityTargetData_SingleTargetHit", "FShot")
                + "\nUSTRUCT() struct FShot : public FGameplayAbilityTargetData {
                    UScriptStruct* GetScriptStruct() const noexcept override { return StaticStruct(); }
                };"
        };
        let added = "\npublic:\n\tvirtual UScriptStruct* GetScriptStruct() const noexcept override\n\t{\n\t\treturn FAim::StaticStruct();\n\t}\n";
        check_fix(&RULE, &below_shot(""), &below_shot(added));
    }

    #[test]
    fn returns_the_parent() {
        let before = aim(
            "",
            &(getter("FGameplayAbilityTargetData::StaticStruct()")
                + "// ^ warning `StaticStruct`\n"),
        );
        check(&RULE, &before);
        check_fix(&RULE, &before, &aim("", &getter("FAim::StaticStruct()")));
    }

    #[test]
    fn quiet_for_its_own_struct() {
        check(&RULE, &aim("", &getter("StaticStruct()")));
        check(&RULE, &aim("", "\tUScriptStruct* GetScriptStruct() const override;\n"));
    }

    #[test]
    fn quiet_for_a_mere_base() {
        let child =
            format!("\nUSTRUCT() struct FLob : public FAim {{\n{}}};", getter("StaticStruct()"));
        check(&RULE, &(aim("", "").replace(SERIALISER, "") + &child));
    }

    #[test]
    fn no_fix_before_the_struct_can_serialise_itself() {
        let parents =
            getter("FGameplayAbilityTargetData::StaticStruct()") + "// ^ warning `StaticStruct`\n";
        for code in [aim("// ^ warning `FAim`\n", ""), aim("", &parents)] {
            for (part, other) in [(SERIALISER, ""), (TRAITS, ""), ("= true", "= false")] {
                assert_eq!(check(&RULE, &code.replace(part, other))[0].fixes, []);
            }
        }
    }
}
