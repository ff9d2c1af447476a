mod exposure;
mod harm;
mod intent;

use uelint_model::{Class, Evidence, Function, Node, ReplicatedWrite, has_word};

use self::exposure::{
    is_exposed, is_open_door, looks_deliberate, only_fills_new_objects, takes_damage_unchecked,
};
use self::harm::{can_drift, is_from_begin_play, is_harmless};
use self::intent::{is_guarded_elsewhere, is_mirrored, is_servers_work};
use super::owner::{Owner, owner_of};
use crate::fix::with_guard;
use crate::prose::list;
use crate::rp::offline::is_in_host_panel;
use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "NA-04",
    name: "unguarded-replicated-write",
    level: Level::Warning,
    summary: "A function that anyone can call writes a replicated property with no authority guard.",
    problem: "A public, virtual or Blueprint-callable function changes a replicated property and never asks whether it runs on the \
              authority. It is right only while every caller asks. A private helper can count too, where its callers are not all on the server. \
              It is a warning when a short chain of calls shows that a \
              client gets there and keeps a wrong value, and info otherwise. From `BeginPlay`, only the reset of a number that play \
              changes is a warning, since other set-up there is as often meant. A write that clients make on purpose, to mirror, \
              predict or set up, is shown only when the rule is selected, unless the code around it is plainly the server's: it \
              forces a net update, calls the OnRep by hand, or makes or destroys the object that the property holds. A protected \
              step, or a method of a plain object, that only server code calls is also shown only when the rule is selected, unless \
              every other write of the property is guarded. So is a C++ function that only the game mode calls, in a class that \
              guards none of its writes, and a write under a test of local control, unless the others are guarded. `TakeDamage` counts unless a pawn's override uses the result of `Super`, \
              which is zero on a client.",
    silence: "A client may write its own copy of any property. The server is not told, and it resends a value only when its own copy \
              changes.",
    symptom: "One player sees a value that nobody else has, until the server next changes it. It never shows on a listen host.",
    guardrail: "Let the function that changes the state test authority itself.",
    bad: "void AGun::SetAmmo(int32 NewAmmo)\n{\n\tAmmo = NewAmmo;\n}",
    good: "void AGun::SetAmmo(int32 NewAmmo)\n{\n\tif (!HasAuthority())\n\t{\n\t\treturn;\n\t}\n\n\tAmmo = NewAmmo;\n}",
    limits: "Writes made in Blueprints, through pointers or through the output parameters of engine functions, and a caller's condition that only happens to \
             be false on clients. A write behind a test that picks clients out, or admits the server and its owner, is taken as meant.",
    fix: Some(
        "Adds the authority test that compiles in the class. None is offered where clients run the function on purpose, as from an OnRep, or where no result is known that would tell the caller of a refusal. \
         In an ability it tests the current activation, so a client still passes before the first one.",
    ),
};

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    cx.writers().filter_map(finding).collect()
}

/// Whether the writes in `function` are this rule's to judge. Client-only entry points are RP-03's.
pub(crate) fn judges(function: Function<'_>) -> bool {
    let is_lifecycle = function.is_constructor()
        || function.is_teardown() && !function.unguarded_writes().any(|it| is_servers_work(&it))
        || function.class().is_some_and(Class::is_attribute_set)
            && has_word(function.name(), &["Init"])
        || function.is_set_up() && !has_word(function.name(), &["Components", "Component"]);
    let is_server_entry = function.entry().is_some_and(|(reach, _)| reach.is_server_only())
        && function.runs_on().is_server_only()
        && !takes_damage_unchecked(function);
    !is_lifecycle
        && !is_server_entry
        && function.rpc().is_none()
        && !function.is_client_entry()
        // A project's macro may be what names it in `ReplicatedUsing`.
        && !function.name().starts_with("OnRep_")
        && !function.has_specifier("BlueprintAuthorityOnly")
        && (is_exposed(function) || !function.runs_on().is_client_only())
}

/// What the evidence says about clients running the function.
enum Clients<'a> {
    Stray(Evidence<'a>),
    /// They get there by a way that looks intended: an OnRep, prediction, set-up.
    Intended(Evidence<'a>),
    Unseen,
}

impl<'a> Clients<'a> {
    fn of(function: Function<'a>, writes: &[ReplicatedWrite<'a>]) -> Self {
        let stray = function.stray_client_path().filter(|path| {
            !path.origin().is_in("UGameplayAbility")
                && !path.origin().is_in_cue_notify()
                && !is_in_host_panel(path.origin())
                && !function.is_predicted()
                && writes.iter().any(|found| can_drift(found, path))
        });
        let is_shown = |path: &Evidence<'a>| {
            let mut sites = writes.iter().map(|found| found.write.node);
            sites.any(|site| path.can_reach(site) && !path.waits_in_tick(site))
                && !is_in_host_panel(path.origin())
        };
        let is_unmirrored = |path: &Evidence<'a>| !writes.iter().all(|it| is_mirrored(it, path));
        // Where the class guards the property, one mirroring caller does not excuse the others.
        let unexcused = || function.client_paths().filter(is_shown).find(is_unmirrored);
        let unexcused = writes.iter().any(is_guarded_elsewhere).then(unexcused).flatten();
        match (stray, unexcused.or_else(|| function.client_path().filter(is_shown))) {
            (Some(path), _) => Self::Stray(path),
            (None, Some(path)) => Self::Intended(path),
            (None, None) => Self::Unseen,
        }
    }
}

fn finding(function: Function<'_>) -> Option<Finding> {
    let mut writes: Vec<_> = function.unguarded_writes().collect();
    // An AI is locally controlled on the server.
    let is_ai = || function.class().and_then(owner_of) == Some(Owner::Ai);
    writes.retain(|it| !(it.write.node.is_left_to_own_player() && is_ai()));
    writes.retain(|it| {
        !is_harmless(it) && (!function.predicts(it.property) || it.steps_on_own_notice())
    });
    let first = writes
        .first()
        .filter(|_| judges(function) && !only_fills_new_objects(function, &writes))?;
    let clients = Clients::of(function, &writes);
    let (name, properties) =
        (function.name(), list(writes.iter().map(|found| found.property.name())));
    let (message, advice) = match &clients {
        Clients::Stray(path) if is_from_begin_play(path) => (
            format!(
                "`{name}` writes replicated {properties} on clients too ({}). The server's values arrive before `BeginPlay`, so a client that joins late overwrites them.",
                path.reason()
            ),
            Some("Guard the write."),
        ),
        Clients::Stray(path) => (
            format!(
                "`{name}` writes replicated {properties} on clients too ({}), so their copy drifts from the server's.",
                path.reason()
            ),
            Some("Guard the write, or send a Server RPC."),
        ),
        _ if !is_open_door(function, &writes) => return None,
        Clients::Intended(path) => (
            format!(
                "`{name}` writes replicated {properties} with no authority guard, and clients run it too ({}). Keep the write on the server, unless clients are meant to mirror or predict it.",
                path.reason()
            ),
            None,
        ),
        Clients::Unseen if function.is_tick() || name == "BeginPlay" => (
            format!(
                "`{name}` writes replicated {properties} with no authority guard, and the engine runs it on any client that has the object. Keep the write on the server."
            ),
            None,
        ),
        Clients::Unseen => (
            format!(
                "`{name}` writes replicated {properties} with no authority guard, so it is right only while every caller is on the server."
            ),
            Some("Test authority in the function itself."),
        ),
    };
    let finding = Finding::new(&RULE, first.mention.location(), function.qualified_name(), message)
        .related(first.property.location(), format!("`{}` is replicated", first.property.name()));
    let finding = match &clients {
        Clients::Stray(path) if function.runs_on().is_client_only() || path.starts_at_input() => finding.because(path).help(
            "Once guarded, this does nothing for a remote player until a Server RPC asks for it.",
        ),
        Clients::Stray(path) => finding.because(path),
        Clients::Intended(path) if writes.iter().all(|found| is_mirrored(found, path)) => {
            with_callers(finding.level(Level::Off), function)
        }
        _ if looks_deliberate(function, &writes) => {
            with_callers(finding.level(Level::Off), function)
        }
        _ => with_callers(finding.level(Level::Info), function),
    };
    let sites: Vec<Node<'_>> = writes.iter().map(|found| found.write.node).collect();
    let mut finding = with_guard(finding, function, &sites);
    // A guard must not end what clients do on purpose.
    finding.fixes.retain(|_| finding.level != Level::Off);
    if let Clients::Stray(path) = &clients
        && let Some(earlier) = earlier_writer(first, path)
    {
        finding.fixes.clear();
        finding = finding.help(format!(
            "`{}` writes it first, so a guard here alone would leave that value in place. Move the whole action to a Server RPC.",
            earlier.name()
        ));
    }
    Some(match advice {
        Some(advice) => advising(finding, advice),
        None => finding,
    })
}

/// Ends the message. It asks for a guard only where one is offered, since a reader may never see the help that warns against it.
pub(super) fn advising(finding: Finding, guard: &str) -> Finding {
    let advice = if finding.fixes.is_empty() { "Keep the change on the server." } else { guard };
    Finding { message: format!("{} {advice}", finding.message), ..finding }
}

/// What sets the same property first on a client: a caller, or the start of an action that this write resets.
fn earlier_writer<'a>(found: &ReplicatedWrite<'a>, path: &Evidence<'a>) -> Option<Function<'a>> {
    let is_reset = has_word(path.function.name(), &["Reset", "Clear", "Stop", "End", "Cancel"]);
    let starters = found.later_writes().filter(|_| is_reset).filter_map(Node::function);
    let starters = starters.filter(|it| it.is_blueprint_callable() || it.is_run_by_clients());
    let starters = starters.filter(|it| !it.runs_on().is_server_only());
    let mut writers = path.chain.iter().map(|caller| caller.function).chain(starters);
    writers.find(|writer| writer.unguarded_writes().any(|it| it.property == found.property))
}

pub(super) fn with_callers(finding: Finding, function: Function<'_>) -> Finding {
    const MOST_CALLERS: usize = 6;
    function.callers().take(MOST_CALLERS).fold(finding, |finding, caller| {
        let context = caller.carries.label().unwrap_or("context unknown");
        finding.related(
            caller.site.location(),
            format!("called from `{}` ({context})", caller.function.name()),
        )
    })
}

#[cfg(test)]
mod tests;
