use std::collections::BTreeSet;

use uelint_model::{
    Access, Class, Function, Kind, Node, Property, Registration, Span, has_identifier,
};

use crate::fix::{
    append_definition, declare_member, exception_promise, include, insert_after, macros_given,
    prepend_to_block, replace,
};
use crate::prose::list;
use crate::{Context, Edit, Finding, Fix, Level, Rule, Safety};

pub(super) static RULE: Rule = Rule {
    id: "RP-01",
    name: "unregistered-replicated-property",
    level: Level::Warning,
    summary: "A replicated property is missing from `GetLifetimeReplicatedProps`.",
    problem: "The `Replicated` or `ReplicatedUsing` specifier is only half of the wiring. The class must also register the \
              property, or disable it on purpose, and this one does neither. In a class that is never sent, such as a widget or \
              an animation instance, it is one info, since the specifier is the slip.",
    silence: "The compiler never compares the header with the list. Older engines leave the property out, and recent ones register \
              it for you with no condition.",
    symptom: "On an older engine, clients keep the default and the OnRep never runs. On a recent one, every client gets the value, \
              even one meant for its owner alone.",
    guardrail: "Register each replicated property, with the condition that it needs.",
    bad: "UPROPERTY(Replicated)\nint32 Ammo;\n\nvoid AGun::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const\n{\n\tSuper::GetLifetimeReplicatedProps(OutLifetimeProps);\n}",
    good: "void AGun::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const\n{\n\tSuper::GetLifetimeReplicatedProps(OutLifetimeProps);\n\n\tDOREPLIFETIME(AGun, Ammo);\n}",
    limits: "A class that hands its list to code outside the project, or whose source file is not indexed.",
    fix: Some(
        "Adds `DOREPLIFETIME`, and the override and the include where they are missing. It is unsafe where the registration is commented out, or \
         all others have a condition. None is offered for what another property's OnRep writes, in place of a commented-out conditional form, or while the class registers a name that it lacks.",
    ),
};

const HEADER: &str = "Net/UnrealNetwork.h";
/// The engine's macros refer to the list by this name.
const LIST: &str = "OutLifetimeProps";

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for class in cx.classes() {
        let missing = class.unregistered_properties();
        match never_sent_as(class).filter(|_| !missing.is_empty()) {
            Some(kind) => findings.push(idle_specifiers(class, kind, &missing)),
            None => findings.extend(missing.iter().map(|&it| finding(class, it, &missing))),
        }
    }
    findings
}

/// What the class is, if every machine makes its own and none is sent.
fn never_sent_as(class: Class<'_>) -> Option<&'static str> {
    const KINDS: [(&str, &str); 4] = [
        ("UAnimInstance", "an animation instance"),
        ("UWidget", "a widget"),
        ("USubsystem", "a subsystem"),
        ("UGameInstance", "a game instance"),
    ];
    let (_, kind) = KINDS.into_iter().find(|(base, _)| class.is_a(base))?;
    class.find_function("IsSupportedForNetworking").is_none().then_some(kind)
}

/// One cause for them all, which no registration would cure.
fn idle_specifiers(class: Class<'_>, kind: &str, missing: &[Property<'_>]) -> Finding {
    let message = format!(
        "`{}` marks {} as replicated, but {kind} is never sent, so each machine keeps its own values. Remove the specifier, or replicate the value on an actor.",
        class.name(),
        list(missing.iter().map(|property| property.name()))
    );
    Finding::new(&RULE, missing[0].location(), missing[0].qualified_name(), message)
        .level(Level::Info)
}

fn finding(class: Class<'_>, property: Property<'_>, missing: &[Property<'_>]) -> Finding {
    let message = format!(
        "`{}` is marked as replicated, but `{}` never registers it, so by engine version it either stays on the server or goes to every client with no condition. Add it to `GetLifetimeReplicatedProps`.",
        property.name(),
        class.name()
    );
    let finding = Finding::new(&RULE, property.location(), property.qualified_name(), message);
    let lifetime = class.lifetime_function();
    match (lifetime, lifetime.and_then(|it| idle_registration(it.body()?.text(), property))) {
        (Some(function), Some(line)) => {
            // A plain registration would send it to clients that the author's form left out.
            let is_plain = !line.contains("DOREPLIFETIME_");
            let fix = register(class, function, property).filter(|_| is_plain);
            finding
                .fix(fix.map(|fix| Fix { safety: Safety::Unsafe, ..fix }))
                .help("Its registration is commented out. Restore that line, or remove the specifier if it should stay on the server.")
        }
        (Some(_), _) if has_stale_registration(class) => finding.help(
            "A registration names a property that the class does not declare. If this is its new name, rename it there, so that it keeps its condition.",
        ),
        (Some(_), _) if is_kept_by_clients(property) => finding.help(
            "Another property's OnRep writes it. If it is each client's own copy, remove the specifier instead.",
        ),
        (Some(function), _) => finding
            .related(function.location(), "the class registers its properties here")
            .fix(register(class, function, property)),
        (None, _) => match closed_parent(class) {
            Some(advice) => finding.help(advice),
            None => finding.fix(add_override(class, missing)),
        },
    }
}

/// Whether the class registers a name that it does not declare, as halfway through a rename.
fn has_stale_registration(class: Class<'_>) -> bool {
    let is_stale = |found: Registration<'_>| {
        (found.adds() || found.property_name().is_empty())
            && found
                .call
                .argument(0)
                .is_some_and(|it| [class.name(), "ThisClass"].contains(&it.name()))
            && class.find_property(found.property_name()).is_none()
    };
    class.registrations().any(is_stale)
}

/// Whether the OnRep of another property writes it, as it would a cache of the last value seen.
fn is_kept_by_clients(property: Property<'_>) -> bool {
    let class = property.class().into_iter().flat_map(Class::properties);
    let on_reps = class.filter(|&other| other != property).filter_map(Property::rep_notify);
    let mut writes = on_reps.flat_map(|it| it.with_callees(1)).flat_map(Function::writes);
    writes.any(|write| write.path().iter().any(|(member, _)| *member == property))
}

/// The line in `text` that would register the property, were it not commented out or out of place.
fn idle_registration<'a>(text: &'a str, property: Property<'_>) -> Option<&'a str> {
    text.lines()
        .find(|line| line.contains("DOREPLIFETIME") && has_identifier(line, property.name()))
}

/// Whether a file with the class's code registers the property to no effect, as in a misspelt override or past a stray brace.
fn is_registered_astray(class: Class<'_>, property: Property<'_>) -> bool {
    let is_code_of_class = |line: &str| {
        line.trim_start().starts_with("DOREPLIFETIME")
            && !line.contains("ACTIVE_OVERRIDE")
            && [class.name(), "ThisClass"].iter().any(|it| has_identifier(line, it))
    };
    let files = class.functions().flat_map(Function::definitions).map(Node::file);
    BTreeSet::from_iter(files)
        .into_iter()
        .any(|file| idle_registration(file.text(), property).is_some_and(is_code_of_class))
}

/// Whether the property exists in every build that has its class.
fn is_always_declared(class: Class<'_>, property: Property<'_>) -> bool {
    let file = property.file();
    file.branch_around(property.location().span) == file.branch_around(class.span())
}

fn registering_line(class: &str, property: Property<'_>) -> String {
    let name = property.name();
    // A predicted attribute must hear of a server value even when it equals the client's.
    if property.ty().is_a("FGameplayAttributeData") && property.has_specifier("ReplicatedUsing") {
        format!("DOREPLIFETIME_CONDITION_NOTIFY({class}, {name}, COND_None, REPNOTIFY_Always);")
    } else {
        format!("DOREPLIFETIME({class}, {name});")
    }
}

fn register(class: Class<'_>, function: Function<'_>, property: Property<'_>) -> Option<Fix> {
    let is_list_name_taken =
        function.nodes().any(|it| it.kind() == Kind::Variable && it.name() == LIST);
    if function.definitions().count() != 1
        || !is_always_declared(class, property)
        || is_list_name_taken
        || is_registered_astray(class, property)
    {
        return None;
    }
    let (body, file) = (function.body()?, function.file());
    let is_registration = |statement: Node<'_>| {
        statement.value().is_some_and(|call| Registration::of(call).is_some())
    };
    let is_anchor = |statement: &Node<'_>| {
        statement.kind() == Kind::Statement
            && file.branch_around(statement.location().span) == file.branch_around(body.span())
            && (is_registration(*statement) || statement.calls().any(Node::is_super_call))
    };
    let always_runs =
        |statement: &Node<'_>| !function.returns().any(|exit| statement.contains(exit));
    let anchor = body.children().take_while(always_runs).filter(is_anchor).last();

    let says_this_class = class.registrations().any(|registration| {
        registration.call.argument(0).is_some_and(|owner| owner.name() == "ThisClass")
    });
    let line = registering_line(if says_this_class { "ThisClass" } else { class.name() }, property);
    let mut edits = vec![match anchor {
        Some(anchor) if is_registration(anchor) => insert_after(anchor, &line),
        Some(anchor) => insert_after(anchor, &format!("\n{line}")),
        None => prepend_to_block(body, &line),
    }];
    edits.extend(name_the_list(function.parameters().next()?));
    edits.extend(include(body, HEADER, class.registrations().map(|it| it.call)));
    // Where every other property is held back from some clients, this one may have to be.
    let mut others = class.registrations().filter(|it| it.adds()).peekable();
    let has_condition = |it: Registration<'_>| it.condition().is_some_and(|it| it != "COND_None");
    let needs_reading = others.peek().is_some() && others.all(has_condition);
    let safety = if needs_reading { Safety::Unsafe } else { Safety::Safe };
    Some(Fix::new(format!("Register `{}`", property.name()), safety, edits))
}

/// Renames the parameter, and each use of it, to what the macros expect.
pub(super) fn name_the_list(parameter: Node<'_>) -> Vec<Edit> {
    let file = parameter.file();
    match parameter.name() {
        LIST => Vec::new(),
        "" => vec![replace(file, Span::at(parameter.span().end), format!(" {LIST}"))],
        _ => std::iter::once(parameter)
            .chain(parameter.uses())
            .map(|mention| replace(file, mention.location().span, LIST))
            .collect(),
    }
}

/// What to change first, where `class` cannot call the function that it inherits, or cannot override it.
pub(super) fn closed_parent(class: Class<'_>) -> Option<String> {
    let inherited = class.parent()?.find_function("GetLifetimeReplicatedProps")?;
    let change = match inherited.access()? {
        Access::Private => "is private. Make it public or protected",
        _ if has_identifier(inherited.declaration().text(), "final") => "is final. Remove `final`",
        _ => return None,
    };
    Some(format!("`{}` {change} first.", inherited.qualified_name()))
}

/// Every finding of the class carries this same fix, so that the override is added once.
fn add_override(class: Class<'_>, missing: &[Property<'_>]) -> Option<Fix> {
    let is_written_by_macro =
        macros_given(class).any(|it| it.contains("GetLifetimeReplicatedProps"));
    let can_add =
        |&it: &Property<'_>| is_always_declared(class, it) && !is_registered_astray(class, it);
    if is_written_by_macro || !missing.iter().all(can_add) {
        return None;
    }
    let promise = exception_promise(class, "GetLifetimeReplicatedProps");
    let signature =
        format!("GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& {LIST}) const{promise}");
    let lines: String = missing
        .iter()
        .map(|&property| format!("\t{}\n", registering_line(class.name(), property)))
        .collect();
    let definition = format!(
        "void {}::{signature}\n{{\n\tSuper::GetLifetimeReplicatedProps({LIST});\n\n{lines}}}",
        class.name()
    );
    let declaration = declare_member(class, &format!("virtual void {signature} override;"))?;
    let (last, definition) = append_definition(class, &definition)?;
    let title = format!(
        "Add `GetLifetimeReplicatedProps` and register {}",
        list(missing.iter().map(|property| property.name()))
    );
    let edits = [declaration, definition].into_iter().chain(include(last, HEADER, []));
    Some(Fix::new(title, Safety::Safe, edits))
}

#[cfg(test)]
mod tests;
