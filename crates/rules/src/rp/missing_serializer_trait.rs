use uelint_model::{Access, Class, File, Function, Kind, Node, Property, Span, Type, identifiers};

use crate::fix::{Layout, linking_with, macros_given, replace};
use crate::{Context, Edit, Finding, Fix, Level, Rule, Safety};

pub(super) static RULE: Rule = Rule {
    id: "RP-15",
    name: "missing-serializer-trait",
    level: Level::Warning,
    summary: "A struct has `NetSerialize` or `NetDeltaSerialize`, and no trait that enables it.",
    problem: "The engine calls these functions only when `TStructOpsTypeTraits` for that very struct says so. A parent's trait does \
              not count.",
    silence: "The function compiles and is never called. The engine sends the struct's properties one by one instead.",
    symptom: "Fields that only the function writes arrive as defaults, packing is lost, and a fast array's callbacks never fire. \
              For target data or an effect context, the first send is a fatal error.",
    guardrail: "Keep the trait directly below the struct.",
    bad: "USTRUCT()\nstruct FAim\n{\n\tGENERATED_BODY()\n\tbool NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOutSuccess);\n};",
    good: "template<>\nstruct TStructOpsTypeTraits<FAim> : public TStructOpsTypeTraitsBase2<FAim>\n{\n\tenum { WithNetSerializer = true };\n};",
    limits: "A struct that is serialized by hand in one place and by the engine in another.",
    fix: Some(
        "Adds the trait, or the missing flag. This changes what is sent, so it is unsafe. It is not offered where `NetSerialize` leaves out a field that is sent now. \
         An inline serializer that packs vectors needs `NetCore` in Unreal 5, so the fix adds that to a `Build.cs` that lacks it.",
    ),
};

/// Each function, its number of parameters, and the flag that enables it.
const SERIALIZERS: [(&str, usize, &str); 2] =
    [("NetSerialize", 3, "WithNetSerializer"), ("NetDeltaSerialize", 1, "WithNetDeltaSerializer")];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for class in
        cx.classes().filter(|class| class.reflection().is_some_and(|m| m.name() == "USTRUCT"))
    {
        for (name, parameters, flag) in SERIALIZERS {
            let function =
                class.functions_named(name).find(|f| f.parameters().count() == parameters);
            findings.extend(function.and_then(|function| finding(class, function, flag)));
        }
    }
    findings
}

fn traits_of(class: Class<'_>) -> Vec<Class<'_>> {
    let bases = ["TStructOpsTypeTraitsBase2", "TStructOpsTypeTraitsBase", "TStructOpsTypeTraits"];
    let all = bases.into_iter().filter_map(|base| class.project().class(base));
    let all = all.flat_map(|base| std::iter::once(base).chain(base.descendants()));
    let is_it = |ty: Type<'_>| [ty, ty.resolved()].iter().any(|it| it.name() == class.name());
    let mut found = Vec::from_iter(all.filter(|traits| traits.specialises().is_some_and(is_it)));
    found.sort();
    found.dedup();
    found
}

/// Whether `traits` or a base of it decides the flag, either way.
fn decides(traits: Class<'_>, flag: &str) -> bool {
    let names_flag = |traits: Class<'_>| {
        let Some(file) = traits.file() else { return false };
        let count = |text: &str| text.matches(flag).count();
        let in_comments: usize = file.comments_in(traits.body()).map(|c| count(c.text())).sum();
        count(traits.body().of(file.text())) > in_comments
    };
    let extends_other_traits =
        traits.parent().is_some_and(|base| !base.name().starts_with("TStructOpsTypeTraitsBase"));
    extends_other_traits || names_flag(traits) || traits.macros().next().is_some()
}

fn may_get_traits_from_a_macro(class: Class<'_>) -> bool {
    let is_unseen = |name: &str| {
        class.project().defines(name).next().is_none() && !name.starts_with("DECLARE_")
    };
    let mut later = class
        .file()
        .into_iter()
        .flat_map(|file| file.macros())
        .filter(|m| m.span().start >= class.span().end);
    later.any(|call| {
        call.arguments().any(|argument| argument == class.name()) && is_unseen(call.name())
    }) || macros_given(class).any(|body| body.contains("Traits"))
}

/// Whether the struct's file has traits for it that a syntax error keeps from being read.
fn has_unread_traits(class: Class<'_>) -> bool {
    let file = class.file().filter(|it| it.has_syntax_errors() && traits_of(class).is_empty());
    let mut specialised =
        file.into_iter().flat_map(|it| it.text().split("TStructOpsTypeTraits").skip(1));
    specialised.any(|rest| identifiers(rest).next() == Some(class.name()))
}

/// Whether `flag` is decided, and not plainly off.
pub(crate) fn may_have_trait(class: Class<'_>, flag: &str) -> bool {
    let turns_off = |traits: Class<'_>| {
        let words =
            Vec::from_iter(identifiers(traits.body().of(traits.file().map_or("", File::text))));
        words.windows(2).any(|pair| pair == [flag, "false"])
    };
    is_decided(class, flag) && !traits_of(class).into_iter().any(turns_off)
}

/// Whether traits for this very struct decide `flag`, or a macro or unread code may.
fn is_decided(class: Class<'_>, flag: &str) -> bool {
    traits_of(class).into_iter().any(|it| decides(it, flag))
        || may_get_traits_from_a_macro(class)
        || has_unread_traits(class)
}

fn is_called_another_way(class: Class<'_>, function: Function<'_>) -> bool {
    // The engine reaches most polymorphic structs by a virtual call, but these two by their traits.
    if class.is_any(&["FGameplayAbilityTargetData", "FGameplayEffectContext"]) {
        return !class.descendants().is_empty();
    }
    let mut array_helpers = class.project().calls_named("SafeNetSerializeTArray_WithNetSerialize");
    let sends_it =
        |call: Node<'_>| call.argument(1).and_then(|it| it.ty()?.element()?.class()) == Some(class);
    function.is_virtual()
        || array_helpers.any(sends_it)
        || function.callers().next().is_some()
        || class.descendants().into_iter().any(|child| !traits_of(child).is_empty())
}

fn finding(class: Class<'_>, function: Function<'_>, flag: &str) -> Option<Finding> {
    if is_decided(class, flag) || is_called_another_way(class, function) {
        return None;
    }
    let message = format!(
        "`{}` has `{}`, but no `TStructOpsTypeTraits` sets `{flag}` for it, so the engine never calls it. Add the trait.",
        class.name(),
        function.name()
    );
    let can_be_called = function.access() == Some(Access::Public)
        && !function.returns_void()
        && function.parameters().last().is_some_and(Node::is_reference)
        && (function.definition().is_some() || is_header_alone(class));
    let edits = match &traits_of(class)[..] {
        _ if !can_be_called => None,
        [] => add_traits(class, flag).map(|edit| vec![edit]),
        // Each build may have traits of its own.
        all => all.iter().map(|&traits| add_flag(traits, flag)).collect(),
    };
    let fix = edits.map(|edits| Fix::new(format!("Set `{flag}`"), Safety::Unsafe, edits));
    let fix = fix.map(|fix| match packs_vectors_inline(function) {
        true => linking_with("NetCore", function.file(), fix),
        false => fix,
    });
    let finding =
        Finding::new(&RULE, function.declaration().location(), function.qualified_name(), message);
    Some(match left_out(class, function) {
        Some(field) => finding.help(format!(
            "`{}` leaves out `{}`, which the trait would stop sending. Serialize it first.",
            function.name(),
            field.name()
        )),
        None => finding.fix(fix),
    })
}

/// Whether the struct's code is out of sight, so that a definition may be there.
fn is_header_alone(class: Class<'_>) -> bool {
    !class.is_implemented_here() && class.file().and_then(File::module).is_none()
}

/// Nothing links an inline serializer until the trait calls it, and Unreal 5 packs vectors in `NetCore`.
fn packs_vectors_inline(function: Function<'_>) -> bool {
    const PACKED: [&str; 3] =
        ["FVector_NetQuantize", "FVector_NetQuantize10", "FVector_NetQuantize100"];
    let packs = |it: Node<'_>| {
        it.name().ends_with("PackedVector") || it.ty().is_some_and(|ty| PACKED.contains(&ty.name()))
    };
    let mut code = function.with_callees(2).into_iter().flat_map(Function::nodes);
    function.file().is_header() && function.project().may_be_on_unreal_5() && code.any(packs)
}

/// A field that is sent now, and that the `NetSerialize` in sight never names.
fn left_out<'a>(class: Class<'a>, function: Function<'a>) -> Option<Property<'a>> {
    let code: Vec<_> = function.with_callees(2).into_iter().flat_map(Function::nodes).collect();
    let is_named = |field: Property<'_>| code.iter().any(|it| it.name() == field.name());
    // Given `this`, reflection can write every field.
    let is_by_hand = class.properties().any(is_named)
        && function.name() == "NetSerialize"
        && !code.iter().any(|it| it.kind() == Kind::This);
    let mut sent = class.properties().filter(|it| it.reflection().is_some() && !it.stays_local());
    sent.find(|&field| is_by_hand && !is_named(field))
}

fn add_traits(class: Class<'_>, flag: &str) -> Option<Edit> {
    let (file, name) = (class.file().filter(|_| class.outer().is_none())?, class.name());
    let layout = Layout::of(file);
    let semicolon = class.span().end;
    let snippet = format!(
        "\ntemplate<>\nstruct TStructOpsTypeTraits<{name}> : public TStructOpsTypeTraitsBase2<{name}>\n{{\n\tenum\n\t{{\n\t\t{flag} = true,\n\t}};\n}};"
    );
    (file.text()[semicolon as usize..].starts_with(';') && layout.ends_line(semicolon + 1))
        .then(|| replace(file, Span::at(layout.line_stop(semicolon)), layout.lines(&snippet, "")))
}

/// Puts the flag before the first one that the traits have in every build.
fn add_flag(traits: Class<'_>, flag: &str) -> Option<Edit> {
    let (file, body) = (traits.file()?, traits.body());
    let layout = Layout::of(file);
    let is_code = |&at: &u32| file.comments_in(body).all(|comment| !comment.span.touches(at));
    let starts = |word: &'static str| {
        body.of(file.text())
            .match_indices(word)
            .map(|(at, _)| body.start + at as u32)
            .filter(is_code)
    };
    let list = starts("enum").next()?;
    let is_in_each_build = |at: u32| file.branch_around(Span::at(at)) == file.branch_around(body);
    let first = starts("With").find(|&at| at > list && is_in_each_build(at))?;
    let gap = match layout.starts_line(first) {
        true => format!("{}{}", layout.line_end, layout.indentation(first)),
        false => " ".to_owned(),
    };
    Some(replace(file, Span::at(first), format!("{flag} = true,{gap}")))
}

#[cfg(test)]
mod tests;
