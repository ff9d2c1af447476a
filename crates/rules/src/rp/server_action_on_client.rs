use uelint_model::{
    Condition, Evidence, Function, Kind, Link, Machines, Node, Property, ReplicatedWrite, Rpc,
    SPAWN_FUNCTIONS, has_word,
};

use super::lone_call::{ground, is_predicted_by_engine};
use super::offline::{is_in_host_panel, may_have_no_clients};
use super::own_spawn::{is_preview, may_be_for_show};
use super::replicated_spawn_everywhere::makes_ghost;
use crate::na::unguarded_replicated_write::judges;
use crate::prose::list;
use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "RP-03",
    name: "server-action-on-client",
    level: Level::Warning,
    summary: "Code that only clients run does something that only the server can do.",
    problem: "An input handler, a widget, a Client RPC or an OnRep calls a multicast or Client RPC, grants an ability, applies \
              damage or writes replicated state, and nothing on the way asks the server. So does an input handler that spawns a replicated class which no Server RPC spawns; that is info for a pawn that may be for show, or where a Server RPC spawns some unknown class. \
              A multicast is a fault even where other code shares its function or another Server RPC goes with it, unless that RPC may lead to the same multicast or other machines run the line too, or send it from a tick or a callback. \
              It is info where only a test of local control shows a client, or a request from elsewhere runs the same line. A Client RPC may store what it is sent, or reset a predicted value. An RPC that already runs where it would have \
              been sent, such as a Client RPC on the caller's own player, is shown only when the rule is selected.",
    silence: "On a client, each of these runs locally or returns at once. On a listen host the same code is on the server, and works.",
    symptom: "The feature works for the host. A client sees it alone, or not at all.",
    guardrail: "Send a Server RPC, and act there.",
    bad: "void AHero::OnWavePressed()\n{\n\tMulticastWave();\n}",
    good: "void AHero::OnWavePressed()\n{\n\tServerWave();\n}\n\nvoid AHero::ServerWave_Implementation()\n{\n\tMulticastWave();\n}",
    limits: "A Server RPC sent from a Blueprint, input that a Blueprint handles, and a widget that only the host is ever shown.",
    fix: None,
};

const GRANTS: [&str; 3] = ["GiveAbility", "GiveAbilityAndActivateOnce", "K2_GiveAbility"];
const DAMAGE: [&str; 5] = [
    "ApplyDamage",
    "ApplyPointDamage",
    "ApplyRadialDamage",
    "ApplyRadialDamageWithFalloff",
    "TakeDamage",
];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    // Gameplay in a cue is GC-01's.
    let may_offend = |function: &Function<'_>| {
        cx.project.is_networked()
            && !function.runs_on().is_server_only()
            && !function.is_in_cue_notify()
    };
    let findings = |function: Function<'_>| -> Vec<Finding> {
        let stray_write = function.runs_on().reaches_client().then(|| writes(function)).flatten();
        let spawn = function.calls().find_map(ghost_spawn);
        function.calls().filter_map(server_call).chain(spawn).chain(stray_write).collect()
    };
    cx.functions().filter(may_offend).flat_map(findings).collect()
}

/// How a client gets to `node`, if no server does and nothing on the way asks one.
fn lone_client_path(node: Node<'_>) -> Option<Evidence<'_>> {
    let (function, reach) = (node.function()?, node.runs_on());
    let is_input_handler = || function.callers().any(|caller| caller.link == Link::Input);
    let is_client_code = reach.is_client_only()
        || reach.reaches_client() && !reach.is_on_both_sides() && is_input_handler();
    if !is_client_code || node.ships() == Some(false) {
        return None;
    }
    function.unasking_path(reach.known).filter(|path| !is_in_host_panel(path.origin()))
}

fn call_finding(call: Node<'_>, reason: &str, consequence: &str) -> Option<Finding> {
    let function = call.function()?;
    let message = format!(
        "`{}` calls `{}` on a client ({reason}), where {consequence}. Send a Server RPC, and call it there.",
        function.name(),
        call.name(),
    );
    Some(Finding::new(&RULE, call.location(), function.qualified_name(), message))
}

/// A widget or a Client RPC often spawns a copy only for show, so this asks for an input handler.
fn ghost_spawn(call: Node<'_>) -> Option<Finding> {
    let spawn = Some(call).filter(|it| it.is_call_to(&SPAWN_FUNCTIONS))?;
    let path = lone_client_path(spawn).filter(|it| it.starts_at_input() && it.can_reach(spawn))?;
    let class =
        spawn.spawned_class().filter(|&it| makes_ghost(spawn) && !is_preview(spawn, it, &path))?;
    let consequence = format!("no other machine gets the replicated `{}`", class.name());
    let finding = call_finding(spawn, &path.reason(), &consequence)?.because(&path);
    Some(
        finding.warning_if(!may_have_no_clients(spawn.project()) && !may_be_for_show(spawn, class)),
    )
}

fn server_call(call: Node<'_>) -> Option<Finding> {
    let consequence = consequence(call)?;
    if call.rpc() == Some(Rpc::Multicast)
        && let Some(ground) = ground(call)
    {
        return Some(ground.support(call_finding(call, &ground.reason(), consequence)?));
    }
    let path = lone_client_path(call)?;
    // What the server told this client, it may pass to another of its own Client RPCs.
    let stays_home = call.rpc() == Some(Rpc::Client) && is_on_own_player(call);
    if stays_home && path.origin().is_replay() {
        return None;
    }
    // Code that every client runs gives each of them the multicast's effect.
    let is_run_by_all =
        call.rpc() == Some(Rpc::Multicast) && call.runs_on().known.intersects(Machines::OTHERS);
    let level = if stays_home || is_run_by_all { Level::Off } else { Level::Warning };
    Some(call_finding(call, &path.reason(), consequence)?.level(level).because(&path))
}

/// A Client RPC on the caller's own player runs just where the server would have sent it.
fn is_on_own_player(call: Node<'_>) -> bool {
    let is_own = |receiver: Node<'_>| {
        let source = receiver.uncast();
        source.is_on_self() && source.kind() != Kind::Index
            || has_word(source.name(), &["Owning", "Owner", "Local", "First"])
    };
    // A client has no player controller but its own.
    let mut holders = std::iter::successors(call.object(), |it| it.uncast().object());
    call.is_behind_machine_test()
        || call.object().is_none_or(is_own)
        || holders.any(|it| it.is_a("APlayerController"))
}

fn consequence(call: Node<'_>) -> Option<&'static str> {
    let is_engine =
        || call.callee().is_none_or(Function::overrides_external) && !call.is_super_call();
    match call.rpc() {
        Some(Rpc::Multicast) => Some("a multicast reaches no other machine"),
        Some(Rpc::Client) => Some("a Client RPC reaches no other machine"),
        _ if call.is_call_to(&GRANTS) && is_engine() => Some("no ability can be granted"),
        _ if call.is_call_to(&DAMAGE) && is_engine() => {
            Some("the server never hears of the damage")
        }
        _ => None,
    }
}

fn writes(function: Function<'_>) -> Option<Finding> {
    let is_for_another_rule =
        || judges(function) || function.has_specifier("BlueprintAuthorityOnly");
    let is_lifecycle = function.is_outside_replication();
    if function.runs_on().is_on_both_sides()
        || is_lifecycle
        || is_for_another_rule()
        || is_predicted_by_engine(function)
    {
        return None;
    }
    let stray = |found: ReplicatedWrite<'_>| {
        let path = lone_client_path(found.write.node)?;
        let rewinds = path.starts_at_on_rep_of(found.property);
        let is_meant = path.origin().is_teardown()
            || is_own_forecast(found)
            || path.starts_at_input()
                && (found.property.is_sent_to_server() || only_steers_input(found.property))
            || path.origin().is_replay() && mirrors_the_server(found, path.origin());
        (!rewinds && !is_meant).then_some(())
    };
    let writes: Vec<_> =
        function.unguarded_writes().filter(|&found| stray(found).is_some()).collect();
    let first = writes.first()?;
    let path = lone_client_path(first.write.node)?;
    let outcome = match path.origin().is_replay() {
        true => {
            "it overwrites the server's value, which is not sent again. Write it on the server, or use a plain member"
        }
        false => {
            "the server and the other players never see the change. Send a Server RPC, and write it there"
        }
    };
    let message = format!(
        "`{}` writes replicated {} on a client ({}), so {outcome}.",
        function.name(),
        list(writes.iter().map(|found| found.property.name())),
        path.reason()
    );
    let finding = Finding::new(&RULE, first.mention.location(), function.qualified_name(), message);
    let note = format!("`{}` is replicated", first.property.name());
    Some(finding.related(first.property.location(), note).because(&path))
}

/// Whether the author asks for local control, and the server has a write of its own for this one to run ahead of.
fn is_own_forecast(found: ReplicatedWrite<'_>) -> bool {
    let node = found.write.node;
    let mut callers = node.function().into_iter().flat_map(Function::callers);
    let is_asked =
        node.is_left_to_own_player() || callers.any(|it| it.site.is_left_to_own_player());
    is_asked && found.later_writes().any(|it| !it.runs_on().is_client_only())
}

/// Whether only input code reads the property, so that no other machine has a use for it.
fn only_steers_input(property: Property<'_>) -> bool {
    let written: Vec<_> = property.writes().iter().map(|write| write.place).collect();
    let is_read = |mention: &Node<'_>| {
        !written.iter().any(|place| place.contains(*mention))
            && mention.function().is_some_and(|it| it.name() != "GetLifetimeReplicatedProps")
    };
    let is_input = |read: Node<'_>| {
        let path = read.function().and_then(Function::client_path);
        read.runs_on().known == Machines::LOCAL && path.is_some_and(|it| it.starts_at_input())
    };
    let mut reads = property.uses().filter(is_read).peekable();
    property.rep_notify().is_none()
        && !property.is_blueprint_visible()
        && reads.peek().is_some()
        && reads.all(is_input)
}

/// Whether the client stores what a Client RPC brought, takes back a prediction there, or repeats a write that the server makes too.
fn mirrors_the_server(found: ReplicatedWrite<'_>, origin: Function<'_>) -> bool {
    let own = found.write.node;
    let mut values = found.write.value().into_iter().flat_map(|value| value.origin().descendants());
    let is_verdict = |it: Condition<'_>| {
        let sent = found.write.value().and_then(Node::as_bool);
        it.test.names_parameter() && sent == Some(it.holds)
    };
    let is_passed_in =
        values.any(Node::names_parameter) || own.conditions().into_iter().any(is_verdict);
    let is_repeated = |other: Node<'_>| !other.runs_on().is_client_only() && other.reads_as(own);
    origin.rpc().is_some()
        && (is_passed_in || found.write.replaces_value() && found.property.is_predicted())
        || found.property.writes().iter().any(|other| is_repeated(other.node))
}

#[cfg(test)]
mod tests;
