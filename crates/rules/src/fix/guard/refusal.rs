//! What a function hands back when its guard turns a client away.

use uelint_model::{
    Access, Class, Function, Kind, Node, Property, Role, Type, has_identifier, has_word, words,
};

const SUCCESS: [&str; 2] = ["Success", "Succeeded"];
const LEFTOVER: [&str; 4] = ["Leftover", "Remainder", "Overflow", "Excess"];

/// The lines that answer "no" through output parameters. An output other than a flag has no such answer.
pub(super) fn failed_outputs(function: Function<'_>) -> Option<String> {
    let is_set = |mention: Node<'_>| {
        mention.role() == Role::Left && mention.parent().is_some_and(|it| it.name() == "=")
    };
    let outputs = function.parameters().filter(|it| it.is_reference() && it.uses().any(is_set));
    let line = |output: Node<'_>| match output.declared_type().name() {
        _ if output.is_pointer() => None,
        "bool" => Some(format!("\t{} = false;\n", output.name())),
        // A caller's object of a class type has a value already.
        _ if output.declared_type().name().starts_with(['F', 'T']) => Some(String::new()),
        _ => None,
    };
    outputs.map(line).collect()
}

/// What follows `return` when the function refuses.
pub(super) fn refusal(function: Function<'_>) -> Option<String> {
    // A function that always answers with a member, such as the new balance, still does.
    let mut members = function
        .returns()
        .map(|exit| exit.value().filter(|value| value.kind() == Kind::Name)?.property());
    match members.next().flatten().filter(|&first| members.all(|other| other == Some(first))) {
        Some(member) => Some(format!(" {}", member.name())),
        None => empty_value(function).map(str::to_owned),
    }
}

fn empty_value(function: Function<'_>) -> Option<&'static str> {
    let (root, ty) = (function.declaration(), function.return_type().resolved());
    let ty = if ty.name() == "TEnumAsByte" { ty.argument(0)? } else { ty };
    Some(match ty.name() {
        _ if root.is_reference() => return None,
        _ if root.is_pointer() || ty.name() == "TObjectPtr" => " nullptr",
        "void" => "",
        "bool" => " false",
        // An enum in a namespace, as `EOutcome::Type` is, has no name to be found by.
        name if name == "Type" || ty.is_enum() && !starts_with_failure(ty) => return None,
        _ if returns_a_leftover(function) => return None,
        "float" => " 0.f",
        "int" | "int32" | "int64" if returns_an_index(function) => " INDEX_NONE",
        "double" | "int" | "int8" | "int16" | "int32" | "int64" | "uint8" | "uint16" | "uint32"
        | "uint64" => " 0",
        _ if has_empty_value(ty) => " {}",
        _ => return None,
    })
}

/// Whether `{}` makes a `ty`, and one that does not report success.
fn has_empty_value(ty: Type<'_>) -> bool {
    const TEMPLATES: [&str; 9] = [
        "TArray",
        "TArrayView",
        "TMap",
        "TSet",
        "TOptional",
        "TPair",
        "TTuple",
        "TSubclassOf",
        "TSoftClassPtr",
    ];
    // Other templates may be coroutines, or never null.
    if ty.argument(0).is_some() || ty.name() == "auto" {
        return TEMPLATES.contains(&ty.name())
            || ty.is_smart_pointer() && !matches!(ty.name(), "TSharedRef" | "TNotNull");
    }
    let Some(class) = ty.class() else { return !has_word(ty.name(), &["Coroutine"]) };
    let is_default = |constructor: Function<'_>| {
        let declaration = constructor.declaration();
        declaration.parameters().all(|parameter| parameter.value().is_some())
            && constructor.access() == Some(Access::Public)
            && !["explicit", "delete"].iter().any(|it| has_identifier(declaration.text(), it))
    };
    let rules_it_out = |field: Property<'_>| {
        let value = class.default(field.name()).or_else(|| field.declaration().initializer());
        let first = || field.ty().enumerators()?.first().copied();
        field.declaration().is_reference()
            || value.is_none() && first().is_some_and(|it| has_word(it, &SUCCESS))
            || has_word(field.name(), &LEFTOVER)
            || value.is_some_and(means_success)
            || field.ty().name() == "bool"
                && has_word(field.name(), &["Failed", "Failure", "Error"])
    };
    (class.constructors().next().is_none() || class.constructors().any(is_default))
        && !class.lineage().flat_map(Class::properties).any(rules_it_out)
}

/// `true`, or an enumerator such as `Success`.
pub(super) fn means_success(value: Node<'_>) -> bool {
    value.as_bool() == Some(true)
        || value.kind() == Kind::Name
            && value.variable().is_none()
            && has_word(value.name(), &SUCCESS)
}

/// Whether the first enumerator, which `{}` gives, says that nothing was done.
fn starts_with_failure(ty: Type<'_>) -> bool {
    const WORDS: [&str; 8] =
        ["Not", "Invalid", "Unknown", "Fail", "Failed", "Failure", "Denied", "Rejected"];
    let lists_errors = has_word(ty.name(), &["Error", "Failure", "Reason"]);
    let first = ty.enumerators().and_then(|all| all.first().copied());
    first.is_some_and(|it| has_word(it, &WORDS) || it == "None" && !lists_errors)
}

/// Whether the result counts what could not be taken, so that zero would mean that all of it was.
fn returns_a_leftover<'a>(function: Function<'a>) -> bool {
    let is_rest = |value: Node<'_>| {
        let difference = value.operands().filter(|_| value.name() == "-");
        difference.is_some_and(|(whole, _)| whole.names_parameter())
            || has_word(value.name(), &LEFTOVER)
            || value.local().and_then(Node::initializer).is_some_and(Node::names_parameter)
                && has_word(value.name(), &["Remaining", "Left"])
    };
    let values = function.returns().filter_map(Node::value);
    let bounded = |it: Node<'a>| it.arguments().filter(move |_| it.is_call_to(&["Max", "Clamp"]));
    values.flat_map(|it| bounded(it).chain([it])).any(is_rest)
}

/// Whether zero would name the first element, and so look like success.
fn returns_an_index(function: Function<'_>) -> bool {
    let is_index = |value: Node<'_>| {
        value.name() == "INDEX_NONE"
            || value.as_number() == Some(-1.0)
            || words(value.name()).last() == Some("Index")
            || value.is_call_to(&[
                "Add",
                "AddUnique",
                "AddDefaulted",
                "Emplace",
                "Find",
                "IndexOfByKey",
                "IndexOfByPredicate",
            ]) && value.callee().is_none()
    };
    let values = function.with_overridden().flat_map(Function::returns).filter_map(Node::value);
    values.flat_map(|it| [it, it.origin()]).any(is_index)
}
