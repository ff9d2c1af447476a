use uelint_model::{
    Class, Function, Machines, Node, Reach, SPAWN_FUNCTIONS, has_word, names_front_end,
};

use super::offline::{is_template_sample, may_have_no_clients};
use crate::fix::with_guard;
use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "RP-11",
    name: "replicated-spawn-everywhere",
    level: Level::Warning,
    summary: "A replicated actor is spawned by code that runs on the server and on clients.",
    problem: "The server's actor replicates to each client, and each client also spawns one of its own that the server knows nothing of. \
              The spawn may be in a library function that returns an actor of whatever class it is given. A spawner or trigger in a level runs on clients even if it does not replicate. It is info where a flag or a mode on the \
              way might keep clients out, or where a large project has no RPC, hardly tests authority, and may have no clients.",
    silence: "Any machine may spawn any actor. The client's copy even has authority over itself, so its own guards pass.",
    symptom: "Clients see two of the actor. One never updates and never goes away.",
    guardrail: "Spawn replicated actors on the authority only.",
    bad: "void AChest::BeginPlay()\n{\n\tSuper::BeginPlay();\n\tGetWorld()->SpawnActor<ACoin>(CoinClass);\n}",
    good: "void AChest::BeginPlay()\n{\n\tSuper::BeginPlay();\n\tif (HasAuthority())\n\t{\n\t\tGetWorld()->SpawnActor<ACoin>(CoinClass);\n\t}\n}",
    limits: "Classes whose replication or loading on clients is set in a Blueprint, and a condition that only happens to be false on clients, unless it tests a plain member that only the server sets. \
             A template's samples, in `Variant_` folders, and classes named for a front end are taken to be for one player.",
    fix: Some(
        "Adds the authority test that compiles in the class. None is offered where clients would then be left with a null pointer that they use, \
         or would finish the server's deferred spawn.",
    ),
};

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    if !cx.project.is_networked() {
        return Vec::new();
    }
    let relayed = cx.calls_relaying(&SPAWN_FUNCTIONS).into_iter();
    let asked_for =
        relayed.filter_map(|(call, spawn)| leaves_all_to_callers(spawn).then_some(call));
    cx.calls_named(&SPAWN_FUNCTIONS).into_iter().chain(asked_for).filter_map(finding).collect()
}

/// Whether only a helper's callers show that the actor replicates, and the helper has no say in that.
fn leaves_all_to_callers(spawn: Node<'_>) -> bool {
    let helpers = spawn.function().into_iter().flat_map(|it| it.with_callees(1));
    spawn.spawns_for_its_caller()
        && spawn.spawned_class().is_none_or(|class| class.replicates_by_default().is_none())
        && !is_local_on_purpose(spawn)
        && !helpers.flat_map(Function::calls).any(|it| it.name() == "SetReplicates")
}

/// Whether the code shows that each machine is meant to have its own copy, or keeps it only for a moment.
fn is_local_on_purpose(spawn: Node<'_>) -> bool {
    const WORDS: [&str; 9] = [
        "Predicted",
        "Predict",
        "Fake",
        "Cosmetic",
        "Preview",
        "Local",
        "Dummy",
        "Ghost",
        "Hologram",
    ];
    let copies = spawn.copies();
    let mut names = copies
        .iter()
        .copied()
        .chain(spawn.arguments().take(if spawn.callee().is_some() { 2 } else { 1 }))
        .chain([spawn.root()])
        .map(Node::name);
    let is_destroyed = |copy: &Node<'_>| {
        let is_about_copy = |test: Node<'_>| {
            let holder = test.descendants().last().and_then(Node::local);
            test.is_existence_test() && holder == copy.local()
        };
        let mut later_tests = copy.conditions().into_iter().filter(|it| spawn.precedes(it.test));
        copy.parent().is_some_and(|method| method.is_call_to(&["Destroy"]))
            && copy.local().is_some()
            && spawn.precedes(*copy)
            && later_tests.all(|it| is_about_copy(it.test))
    };
    copies.iter().any(|copy| copy.parent().is_some_and(makes_local) || is_destroyed(copy))
        || names.any(|name| has_word(name, &WORDS))
        || spawn.root().parameters().any(|it| it.declared_type().name() == "FPredictionKey")
}

/// Whether this use of a new actor stops its replication, or marks it as a preview.
fn makes_local(usage: Node<'_>) -> bool {
    let assigned = || usage.parent()?.as_write()?.value()?.as_bool();
    match usage.name() {
        "SetReplicates" => usage.argument(0).and_then(Node::as_bool) != Some(true),
        "bReplicates" => assigned() == Some(false),
        name => name.starts_with("Set") && has_word(name, &["Preview", "Ghost"]),
    }
}

/// Whether a client that ran `spawn` would get a copy of a replicated class that it is not meant to have.
pub(super) fn makes_ghost(spawn: Node<'_>) -> bool {
    // Other clients never get a controller, and a client's own is spawned by the engine.
    let is_sent = |class: Class<'_>| {
        class.replicates_by_default() == Some(true) && !class.is_a("AController")
    };
    spawn.ships() != Some(false)
        && !is_template_sample(spawn)
        && !spawn.class().is_some_and(|it| names_front_end(it.own_name()))
        && spawn.spawned_class().is_some_and(is_sent)
        && !is_local_on_purpose(spawn)
}

fn finding(spawn: Node<'_>) -> Option<Finding> {
    if !spawn.runs_on().is_on_both_sides()
        || spawn.gate() != Reach::EVERYWHERE
        || !makes_ghost(spawn)
    {
        return None;
    }
    let (function, class) = (spawn.function()?, spawn.spawned_class()?);
    // A multicast on an actor that does not replicate stays on the server.
    let arrives = |origin: Function<'_>| {
        origin.rpc().is_none() || origin.class().is_some_and(Class::is_seen_to_replicate)
    };
    let path = function
        .unasking_path(Machines::CLIENTS)
        .filter(|path| arrives(path.origin()) && path.can_reach(spawn))
        .filter(|path| !path.needs_servers_member(spawn))?;
    let message = format!(
        "`{}` spawns replicated `{}` on clients too ({}), so a client gets a ghost that no other machine has. Spawn it on the authority only.",
        function.name(),
        class.name(),
        path.reason()
    );
    let finding = Finding::new(&RULE, spawn.location(), function.qualified_name(), message);
    let finding = finding
        .warning_if(!path.depends_on_state(spawn) && !may_have_no_clients(spawn.project()))
        .because(&path);
    Some(with_guard(finding, function, &[spawn]))
}

#[cfg(test)]
mod tests;
