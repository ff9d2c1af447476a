use uelint_model::{Class, Comment, Function, Lifetime, Node, Property, Registration};

use super::unregistered_replicated_property::{closed_parent, name_the_list};
use crate::fix::prepend_to_block;
use crate::{Context, Finding, Fix, Level, Rule, Safety};

pub(super) static RULE: Rule = Rule {
    id: "RP-02",
    name: "missing-super-lifetime-props",
    level: Level::Warning,
    summary: "`GetLifetimeReplicatedProps` never calls its parent's.",
    problem: "Each class registers its own properties and asks its parent for the rest. Without that call, nothing that the \
              class inherits is registered as its parents intend. It is info in a direct child of `UAttributeSet`, which has nothing to register, \
              and where a comment says that the call is left out on purpose.",
    silence: "The override compiles, and the class's own properties replicate as expected.",
    symptom: "By engine version, inherited state such as the owner, attachment or movement either stops arriving or loses its \
              conditions.",
    guardrail: "Call `Super::GetLifetimeReplicatedProps` first, and disable by name what you do not want.",
    bad: "void AGun::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const\n{\n\tDOREPLIFETIME(AGun, Ammo);\n}",
    good: "void AGun::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const\n{\n\tSuper::GetLifetimeReplicatedProps(OutLifetimeProps);\n\n\tDOREPLIFETIME(AGun, Ammo);\n}",
    limits: "Whether a class that registers some inherited properties itself has covered them all.",
    fix: Some(
        "Adds the call. It is unsafe where the call is commented out, and is not offered where a comment says why, the parent's function is private, or the class registers one of its parent's properties under another condition.",
    ),
};

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    cx.functions()
        .filter(|function| function.name() == "GetLifetimeReplicatedProps")
        .filter_map(finding)
        .collect()
}

fn may_inherit_properties(class: Class<'_>) -> bool {
    match class.parent() {
        // These register nothing, and the engine's own tasks leave the call out.
        Some(parent) => !matches!(parent.name(), "UObject" | "UGameplayTask" | "UAbilityTask"),
        // With no header in sight, the prefix that the header tool enforces still tells an actor.
        None => class.file().is_none() && class.name().starts_with('A'),
    }
}

/// Whether the class decides about inherited properties itself, in place of its parent.
fn replaces_parent(class: Class<'_>, lifetime: &Lifetime<'_>) -> bool {
    let names_parent = |found: &Registration<'_>| {
        found
            .call
            .argument(0)
            .is_some_and(|it| it.name() != class.name() && it.name() != "ThisClass")
    };
    let is_inherited = |found: &Registration<'_>| match class.file() {
        Some(_) => {
            class.is_sound() && class.properties().all(|own| own.name() != found.property_name())
        }
        None => names_parent(found),
    };
    let added = || lifetime.registrations().filter(|found| found.adds());
    let is_plain = |found: &Registration<'_>| {
        !found.property_name().is_empty()
            && found.call.file().branch_around(found.call.span()).is_none()
    };
    let inherited: Vec<_> = added().filter(is_plain).filter(is_inherited).collect();
    // Repeating one of a parent's many is a slip, not a replacement. The engine's cannot be
    // counted, so there it takes several, or the parent's name.
    const SEVERAL: usize = 3;
    let mut parents = class
        .lineage()
        .skip(1)
        .flat_map(Class::properties)
        .filter(|it| it.is_replicated())
        .peekable();
    let replaces = match parents.peek() {
        Some(_) => {
            !inherited.is_empty()
                && parents.all(|it| added().any(|found| found.property_name() == it.name()))
        }
        None => inherited.len() >= SEVERAL || inherited.iter().any(names_parent),
    };
    lifetime.disables_a_class() || replaces
}

fn finding(function: Function<'_>) -> Option<Finding> {
    let class = function.class().filter(|&class| may_inherit_properties(class))?;
    let lifetime = Lifetime::of(function);
    if lifetime.calls_base() || replaces_parent(class, &lifetime) {
        return None;
    }
    let parent = class.parent().map_or("its parent".to_owned(), |p| format!("`{}`", p.name()));
    let loses_nothing = class.parent().is_some_and(|it| it.name() == "UAttributeSet");
    let outcome = match loses_nothing {
        true => format!(
            ". {parent} registers nothing, but a parent put between them would lose its attributes"
        ),
        false => format!(
            ", so whatever it inherits from {parent} stops replicating or loses its conditions"
        ),
    };
    let message = format!(
        "`{}` never calls `Super::GetLifetimeReplicatedProps`{outcome}. Call it first.",
        class.name()
    );
    let finding = Finding::new(&RULE, function.location(), function.qualified_name(), message);
    let comments: Vec<_> = function.body().into_iter().flat_map(Node::comments).collect();
    let Some(call) =
        comments.iter().position(|it| it.text().contains("::GetLifetimeReplicatedProps("))
    else {
        let finding = finding.warning_if(!loses_nothing).fix(add_call(function));
        return Some(closed_parent(class).into_iter().fold(finding, Finding::help));
    };
    // Words above the call that was taken out give the author's reason.
    let is_reason =
        |it: &Comment<'_>| it.says(&["skip", "skipping", "not", "don't", "omit", "omitting"]);
    let is_meant = comments[..call].iter().any(is_reason);
    let fix = add_call(function).filter(|_| !is_meant);
    Some(
        finding
            .warning_if(!loses_nothing && !is_meant)
            .fix(fix.map(|fix| Fix { safety: Safety::Unsafe, ..fix }))
            .help("The call is commented out. To hold back some inherited properties, call it and name them in `DISABLE_REPLICATED_PROPERTY`."),
    )
}

fn add_call(function: Function<'_>) -> Option<Fix> {
    // The engine asserts where one property is registered twice with different conditions.
    let class = function.class()?;
    let repeats_parent = |found: Registration<'_>| {
        let inherited = class.parent().and_then(|it| it.find_property(found.property_name()));
        let differs = |it: Property<'_>| {
            it.registration().is_none_or(|first| first.condition() != found.condition())
        };
        found.adds() && inherited.is_some_and(differs)
    };
    // The header tool declares `Super`.
    let has_super = class.file().is_none() || class.reflection().is_some();
    if Lifetime::of(function).registrations().any(repeats_parent)
        || !has_super
        || closed_parent(class).is_some()
    {
        return None;
    }
    let body = function.body().filter(|_| function.definitions().count() == 1)?;
    let parameter = function.parameters().next()?;
    let (list, naming) = match parameter.name() {
        "" => ("OutLifetimeProps", name_the_list(parameter)),
        name => (name, Vec::new()),
    };
    let call = prepend_to_block(body, &format!("Super::GetLifetimeReplicatedProps({list});\n"));
    let edits = naming.into_iter().chain([call]);
    Some(Fix::new("Call `Super::GetLifetimeReplicatedProps`", Safety::Safe, edits))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{check, check_fix, count_fixes};

    fn gun(parent: &str, mark: &str, body: &str) -> String {
        format!(
            "//- Gun.h
UCLASS() class AGun : public {parent} {{ UPROPERTY(Replicated) int32 Ammo; }};
//- Gun.cpp
#define CALL_PARENT() Super::GetLifetimeReplicatedProps(OutLifetimeProps)
void AGun::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{mark}
{{
    {body}
    DOREPLIFETIME(AGun, Ammo);
}}"
        )
    }

    #[test]
    fn parent_is_never_called() {
        let mark = "// ^ warning `GetLifetimeReplicatedProps`";
        check(
            &RULE,
            &gun("AActor", mark, "// Super::GetLifetimeReplicatedProps(OutLifetimeProps);"),
        );
        check(&RULE, &gun("APlayerState", mark, "DOREPLIFETIME(AGun, bIsSpectator);"));
        check(&RULE, &gun("AStudioActor", mark, "DISABLE_REPLICATED_PROPERTY(AActor, Owner);"));
    }

    #[test]
    fn quiet_when_the_parent_is_called_or_replaced() {
        for body in [
            "Super::GetLifetimeReplicatedProps(OutLifetimeProps);",
            "AActor::GetLifetimeReplicatedProps(OutLifetimeProps);",
            "CALL_PARENT();",
            "DOREPLIFETIME(AActor, Owner);",
            "DOREPLIFETIME(AGun, Owner); DOREPLIFETIME(AGun, Role); DOREPLIFETIME(AGun, Controller);",
        ] {
            check(&RULE, &gun("APawn", "", body));
        }
    }

    #[test]
    fn quiet_for_a_parent_with_nothing_to_register() {
        check(&RULE, &gun("UObject", "", ""));
        check(&RULE, &gun("UAbilityTask", "", ""));
    }

    #[test]
    fn fix_uses_the_name_of_the_parameter() {
        let start = "//- Gun.cpp\nvoid AGun::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>&";
        check_fix(
            &RULE,
            &format!("{start} Out) const\n{{\n  Fill(Out);\n}}"),
            &format!(
                "{start} Out) const\n{{\n  Super::GetLifetimeReplicatedProps(Out);\n\n  Fill(Out);\n}}"
            ),
        );
        check_fix(
            &RULE,
            &format!("{start}) const\n{{\n}}"),
            &format!(
                "{start} OutLifetimeProps) const\n{{\n\tSuper::GetLifetimeReplicatedProps(OutLifetimeProps);\n}}"
            ),
        );
    }

    #[test]
    fn changing_or_repeating_one_inherited_property_replaces_nothing() {
        for line in [
            "DOREPLIFETIME(AScout, Grit);",
            "DOREPLIFETIME_CHANGE_CONDITION(AScout, Role, COND_None);",
        ] {
            let code = format!(
                "//- Scout.h
UCLASS() class AUnit : public APawn {{ UPROPERTY(Replicated) int32 Grit; UPROPERTY(Replicated) int32 Side; }};
UCLASS() class AScout : public AUnit {{
    void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override {{ {line} }}
    // ^ warning `GetLifetimeReplicatedProps`
}};"
            );
            check(&RULE, &code);
        }
    }

    #[test]
    fn two_copies_of_a_class_stay_apart() {
        let copy = |folder: &str, body: &str| {
            format!(
                "//- {folder}Door.h\nUCLASS() class ADoor : public AActor {{ void GetLifetimeReplicatedProps(FList& Out) const; }};
//- {folder}Door.cpp\nvoid ADoor::GetLifetimeReplicatedProps(FList& Out) const {{ {body} }}\n"
            )
        };
        let sound = copy("Backup/", "Super::GetLifetimeReplicatedProps(Out);");
        check(&RULE, &format!("{sound}{}// ^ warning `GetLifetimeReplicatedProps`", copy("", "")));
    }

    #[test]
    fn a_plain_attribute_set_loses_nothing_yet() {
        check(&RULE, &gun("UAttributeSet", "// ^ info `GetLifetimeReplicatedProps`", ""));
    }

    #[test]
    fn a_call_that_was_commented_out_is_never_restored_as_safe() {
        let call = "// Super::GetLifetimeReplicatedProps(OutLifetimeProps);";
        for (above, level) in [
            ("", "warning"),
            ("// The parent comes first.", "warning"),
            ("// Do not send the attachment.", "info"),
        ] {
            let mark = format!("// ^ {level} `GetLifetimeReplicatedProps`");
            let findings = check(&RULE, &gun("AActor", &mark, &format!("{above}\n{call}")));
            let safety = findings[0].fixes.first().map(|fix| fix.safety);
            assert_eq!(safety, (level == "warning").then_some(crate::Safety::Unsafe));
        }
    }

    #[test]
    fn no_fix_that_would_register_a_property_twice() {
        let mark = "// ^ warning `GetLifetimeReplicatedProps`";
        let code = gun("ATool", mark, "DOREPLIFETIME_CONDITION(AGun, Wear, COND_OwnerOnly);");
        let tool = "UCLASS() class ATool : public AActor {
            UPROPERTY(Replicated) int32 Wear; UPROPERTY(Replicated) int32 Team; };";
        assert_eq!(check(&RULE, &format!("{code}\n{tool}"))[0].fixes, []);
    }

    #[test]
    fn no_call_of_a_private_function_or_with_no_super() {
        let base = |access: &str| {
            format!(
                "\n//- Tool.h\nUCLASS() class ATool : public AActor {{ {access}: void GetLifetimeReplicatedProps(FList& Out) const override; }};"
            )
        };
        assert_eq!(count_fixes(&RULE, &(gun("ATool", "", "") + &base("private"))), 0);
        assert_eq!(count_fixes(&RULE, &(gun("ATool", "", "") + &base("protected"))), 1);
        assert_eq!(count_fixes(&RULE, &gun("AActor", "", "").replace("UCLASS() ", "")), 0);
    }
}
