mod components;

use uelint_model::{
    Caller, Class, Function, Kind, Link, Machines, Node, Property, Rpc, Write, has_word, read_alike,
};

use self::components::{LASTING_SETTERS, sets_component};
use crate::prose::list;
use crate::rp::rpc_cannot_travel::unroutable_kind;
use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "NA-11",
    name: "multicast-carries-state",
    level: Level::Warning,
    summary: "A multicast sets lasting state that no replicated property carries.",
    problem: "A multicast reaches only the clients that have the actor at that moment. This one sets something that stays set: a \
              plain member, visibility, a mesh or material, collision, physics or an attachment. It is a warning when its own body \
              stores a member that other code reads, and info otherwise, or where it is named for an effect, belongs to a projectile, stores a deadline or adds to a list.",
    silence: "In a test everyone is connected and nearby from the start, so everyone gets the call.",
    symptom: "A player who joins late, or comes back into range, sees an opened door shut or a dead character standing.",
    guardrail: "Keep state in a replicated property. Apply it in the OnRep, and on the server after the write. Multicast only what is over in a moment.",
    bad: "void AGate::MulticastOpen_Implementation()\n{\n\tbOpen = true;\n\tBars->SetVisibility(false);\n}",
    good: "UPROPERTY(ReplicatedUsing = OnRep_Open)\nbool bOpen;\n\nvoid AGate::Open()\n{\n\tif (HasAuthority())\n\t{\n\t\tbOpen = true;\n\t\tOnRep_Open();\n\t}\n}\n\n\
           void AGate::OnRep_Open()\n{\n\tBars->SetVisibility(!bOpen);\n}",
    limits: "Whether the game lets players join late, and state that Blueprints set, restore or destroy. What a timer sends again every few seconds is taken to reach them.",
    fix: None,
};

const MOMENTARY: &[&str] = &[
    "Sound",
    "Audio",
    "Particle",
    "Particles",
    "Niagara",
    "FX",
    "VFX",
    "Effect",
    "Montage",
    "Timer",
    "Flash",
    "Muzzle",
    "Trail",
    "Last",
    "Message",
    "Messages",
    "Chat",
    "Feed",
    "History",
    "Shake",
    "Widget",
];
const DEATH: &[&str] = &["Dead", "Death", "Die", "Died", "Elim", "Eliminated", "Killed", "Downed"];
const UNDOING: &[&str] = &[
    "Stop", "End", "Reset", "Restore", "Revive", "Respawn", "Drop", "Release", "Detach", "Unequip",
];
const ENDINGS: &[&str] = &["Destroy", "K2_DestroyActor", "SetLifeSpan", "TearOff"];
/// How many calls away code still belongs to the multicast, or to an OnRep.
const DEPTH: usize = 2;

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    cx.functions().filter(|it| it.rpc() == Some(Rpc::Multicast)).filter_map(finding).collect()
}

/// Something that stays as the multicast left it.
struct Change<'a> {
    site: Node<'a>,
    /// The member of the project's own, if it is one.
    member: Option<Property<'a>>,
}

fn finding(multicast: Function<'_>) -> Option<Finding> {
    let class = multicast.class().filter(|&it| {
        !it.is_a("AGameModeBase") && !it.reaches_only_its_player() && unroutable_kind(it).is_none()
    })?;
    let changes = changes(multicast);
    let is_needed = |change: &&Change<'_>| {
        // A list is as often emptied again within moments.
        change.site.function() == Some(multicast)
            && !change.site.parent().is_some_and(keeps_argument)
            && change.member.is_some_and(|member| is_read_elsewhere(member, multicast))
    };
    let needed: Vec<_> = changes.iter().filter(is_needed).collect();
    let shown = if needed.is_empty() { changes.iter().collect() } else { needed.clone() };
    let first = shown.first().filter(|first| {
        !is_about_to_end(multicast)
            && multicast.sent_every_frame().is_none()
            && !is_resent(multicast, DEPTH)
            && !undoes_another(multicast, class, first)
    })?;
    let message = format!(
        "Multicast `{}` leaves lasting state ({}) that no replicated property carries, so a player who joins later or comes into range never gets it. Replicate the state and apply it in an OnRep.",
        multicast.name(),
        list(shown.iter().map(|change| change.site.name()))
    );
    let finding = Finding::new(&RULE, multicast.location(), multicast.qualified_name(), message);
    Some(
        finding
            .warning_if(!needed.is_empty() && !may_be_fleeting(multicast))
            .related(first.site.location(), "set here"),
    )
}

/// Whether a looping timer keeps running `function`, so that a late joiner has only a moment to wait.
fn is_resent(function: Function<'_>, depth: usize) -> bool {
    const LONGEST_SECONDS: f64 = 5.0;
    let stops = function.calls().any(|it| it.is_call_to(&["ClearTimer", "PauseTimer"]));
    let repeats = |caller: Caller<'_>| match caller.binder() {
        Some(binder) => binder
            .looping_period()
            .and_then(Node::constant_number)
            .is_some_and(|it| it <= LONGEST_SECONDS),
        None => {
            let mut tests = caller.site.conditions().into_iter().map(|it| it.test);
            tests.all(|it| it.is_net_test() || it.is_existence_test())
                && !caller.site.arguments().any(Node::is_literal)
                && depth > 0
                && is_resent(caller.function, depth - 1)
        }
    };
    !stops && function.callers().any(repeats)
}

/// Whether the multicast is named for an effect, belongs to a projectile, or notes when what it stores runs out.
fn may_be_fleeting(multicast: Function<'_>) -> bool {
    let is_deadline = |value: Node<'_>| {
        value.name() == "+" && value.calls().any(|call| has_word(call.name(), &["Time"]))
    };
    let mut members =
        multicast.class().into_iter().flat_map(Class::lineage).flat_map(Class::properties);
    has_word(multicast.name(), &["FX", "VFX", "Sound", "Flash"])
        || members.any(|it| it.ty().is_a("UProjectileMovementComponent"))
        || multicast.writes().filter_map(Write::value).any(is_deadline)
}

fn changes(multicast: Function<'_>) -> Vec<Change<'_>> {
    let reached = multicast.with_callees(DEPTH);
    let mirrors: Vec<_> = reached.iter().filter_map(|it| it.class()).flat_map(mirrors).collect();
    let animates = reached.iter().copied().any(plays_montage);
    let is_reached = |site: Node<'_>| {
        let callers = site.function().into_iter().flat_map(Function::callers);
        let mut calls = callers.filter(|it| reached.contains(&it.function));
        site.function() == Some(multicast) || calls.any(|it| !it.site.rules_out(site))
    };
    let code = reached.iter().copied();
    let code = code.filter(|it| !mirrors.contains(it) && !it.is_in("UWidget") && !it.is_in("AHUD"));
    code.flat_map(Function::nodes)
        .filter_map(|node| lasting_change(node, multicast))
        .filter(|change| change.site.gate().possible.intersects(Machines::OTHERS))
        .filter(|change| is_reached(change.site))
        .filter(|change| !is_mirrored(change, &mirrors) && !is_only_bookkeeping(change, multicast))
        .filter(|change| {
            !animates && !change.member.is_some_and(starts_with_animation)
                || outlasts_animation(change, multicast)
        })
        .collect()
}

fn plays_montage(function: Function<'_>) -> bool {
    function.calls().any(|it| has_word(it.name(), &["Montage"]) && has_word(it.name(), &["Play"]))
}

/// Whether a flag is raised afresh with a montage that every client is told to play.
fn starts_with_animation(member: Property<'_>) -> bool {
    let raised =
        member.writes().into_iter().filter(|it| it.value().and_then(Node::as_bool) == Some(true));
    raised.filter_map(|it| it.node.function()).any(|raiser| {
        plays_montage(raiser)
            && raiser.callers().any(|it| it.function.rpc() == Some(Rpc::Multicast))
    })
}

/// A member that only the multicast reads is scratch, or keeps it from playing twice. One that is only logged is no state.
fn is_only_bookkeeping<'a>(change: &Change<'a>, multicast: Function<'a>) -> bool {
    change.member.is_some_and(|member| {
        let is_scratch = |it: Node<'_>| {
            change.site.precedes(it) && !is_written(it) && !member.is_blueprint_visible()
        };
        let is_read_outside = |it: Node<'_>| {
            it.function() != Some(multicast) && !it.is_in_logging() && !is_written(it)
        };
        member.uses().any(|it| it.is_tested() || it.is_in_logging() || is_scratch(it))
            && !member.uses().any(is_read_outside)
    })
}

/// What is set beside a montage is put back by its notifies, unless it is the last one played.
fn outlasts_animation(change: &Change<'_>, multicast: Function<'_>) -> bool {
    has_word(multicast.name(), DEATH) || has_word(change.site.name(), DEATH)
}

/// Whether this only ends a state that another multicast starts, and that is reported there.
fn undoes_another<'a>(multicast: Function<'a>, class: Class<'a>, change: &Change<'a>) -> bool {
    let others = class.functions().filter(|it| it.rpc() == Some(Rpc::Multicast));
    let starters = others.filter(|it| !has_word(it.name(), UNDOING));
    has_word(multicast.name(), UNDOING)
        && starters.flat_map(changes).any(|other| other.site.name() == change.site.name())
}

fn lasting_change<'a>(node: Node<'a>, multicast: Function<'a>) -> Option<Change<'a>> {
    if node.ships() == Some(false) {
        return None;
    }
    let is_direct = node.function() == Some(multicast);
    if node.is_call_to(LASTING_SETTERS) && node.callee().is_none() {
        // A helper that works on someone else's component is that actor's business.
        let is_own = is_direct || node.object().is_none_or(|it| is_own_part(it.origin()));
        let undoes = |later: Node<'_>| {
            later.name() == node.name()
                && read_alike(later.object(), node.object())
                && !read_alike(later.argument(0), node.argument(0))
        };
        let lasts = !node.deferred_after().into_iter().any(undoes);
        return (is_own && lasts && sets_component(node))
            .then_some(Change { site: node, member: None });
    }
    let write = node.as_write().filter(|it| {
        node.name() == "=" || it.as_increment().is_some() || is_direct && keeps_argument(node)
    })?;
    let member = plain_member(write)?;
    let following = node.following();
    let on_a_timer = node.deferred_after().into_iter().filter_map(Node::as_write);
    let later = following.iter().filter_map(|it| it.value()?.as_write()).chain(on_a_timer);
    let mut own = later.filter(|it| plain_member(*it) == Some(member)).chain([write]);
    if own.any(|it| restores_default(it, member)) {
        return None;
    }
    // Helpers keep the books of whatever the call starts; only a value that it carried is its state.
    let is_carried = || is_passed_value(write, multicast);
    (is_direct || is_carried()).then_some(Change { site: write.place, member: Some(member) })
}

/// Whether `call` adds what was sent to a container. Lines of text, and IDs that only stop a repeat, are no state.
fn keeps_argument(call: Node<'_>) -> bool {
    let is_state = |it: Node<'_>| it.names_parameter() && !it.is_a("FString") && !it.is_a("FText");
    let stops_a_repeat = || {
        let mut tests = call.conditions().into_iter().map(|it| it.test);
        tests.any(|it| it.is_call_to(&["Contains"]))
    };
    call.is_call_to(&["Add", "AddUnique", "Emplace"])
        && call.arguments().all(is_state)
        && !stops_a_repeat()
}

/// Whether the write gives the member the empty value that a late joiner starts with.
fn restores_default(write: Write<'_>, member: Property<'_>) -> bool {
    let is_empty = |value: Node<'_>| {
        let is_default_made = value.kind() == Kind::Call
            && value.children().next().is_none()
            && value.name() == member.ty().name();
        is_default_made || value.is_blank()
    };
    let is_clearing =
        |write: &Write<'_>| write.node.name() == "=" && write.value().is_some_and(is_empty);
    let is_in_play =
        |write: &Write<'_>| write.node.function().is_some_and(|it| !it.runs_at_start());
    is_clearing(&write)
        && member.declaration().value().is_none_or(is_empty)
        && !member.may_be_preset()
        && member.writes().iter().all(|other| is_clearing(other) || is_in_play(other))
}

/// A member, or what a getter with no arguments gives.
fn is_own_part(part: Node<'_>) -> bool {
    part.local().is_none() && part.argument(0).is_none()
}

/// A whole member that holds a value, not a handle of something that is playing.
fn plain_member(write: Write<'_>) -> Option<Property<'_>> {
    let member =
        write.place.property().filter(|_| write.place.is_on_self() && write.is_on_self())?;
    let is_handle = member.declaration().is_existence_test()
        && write.value().is_none_or(|value| !value.names_parameter());
    let is_momentary =
        has_word(member.name(), MOMENTARY) || has_word(member.ty().name(), MOMENTARY);
    (!member.is_replicated() && !is_handle && !is_momentary && !member.is_replication_switch())
        .then_some(member)
}

fn is_passed_value<'a>(write: Write<'a>, multicast: Function<'a>) -> bool {
    let mut sinks = multicast.flows().into_iter().map(|flow| flow.sink);
    sinks.any(|sink| matches!(sink, uelint_model::Sink::Write(other) if other.node == write.node))
}

/// The code that gives a late joiner the class's state.
fn mirrors(class: Class<'_>) -> Vec<Function<'_>> {
    let functions = class.lineage().chain(class.descendants()).flat_map(Class::functions);
    functions.filter(|it| it.is_rep_notify()).flat_map(|it| it.with_callees(DEPTH)).collect()
}

/// Whether an OnRep does the same, or the member soon gets another value on every machine anyway.
fn is_mirrored<'a>(change: &Change<'a>, mirrors: &[Function<'a>]) -> bool {
    let Some(member) = change.member else {
        let receiver = |node: Node<'a>| node.object().map(|it| it.origin().name());
        let mut nodes = mirrors.iter().flat_map(|mirror| mirror.nodes());
        return nodes
            .any(|it| it.name() == change.site.name() && receiver(it) == receiver(change.site));
    };
    let mut writers = member.writes().into_iter().filter_map(|write| write.node.function());
    writers.any(|writer| {
        Some(writer) != change.site.function()
            && (mirrors.contains(&writer) || is_periodic(writer, DEPTH))
    })
}

/// Whether a tick, timer or delegate runs the function on clients, as when an animation ends.
fn is_periodic(function: Function<'_>, depth: usize) -> bool {
    function.rpc().is_none()
        && (function.is_tick()
            || function.callers().any(|caller| match caller.link {
                Link::Timer | Link::Delegate => {
                    caller.carries.possible.intersects(Machines::OTHERS)
                }
                Link::Call => depth > 0 && is_periodic(caller.function, depth - 1),
                _ => false,
            }))
}

fn is_written(mention: Node<'_>) -> bool {
    let write = mention.as_write().or_else(|| mention.parent()?.as_write());
    write.is_some_and(|write| write.place == mention)
}

fn is_read_elsewhere<'a>(member: Property<'a>, multicast: Function<'a>) -> bool {
    let is_its_timer = |reader: Function<'a>| {
        reader.callers().any(|it| it.link == Link::Timer && it.function == multicast)
    };
    let is_read_by_watchers = |mention: Node<'a>| {
        mention.function() != Some(multicast)
            && !is_written(mention)
            && !mention.function().is_some_and(is_its_timer)
            && !mention.runs_on().is_server_only()
    };
    member.has_specifier("BlueprintReadOnly") || member.uses().any(is_read_by_watchers)
}

/// Whether the multicast, or the server code around its call, also arranges the actor's end.
fn is_about_to_end(multicast: Function<'_>) -> bool {
    let mut around = vec![multicast];
    for _ in 0..DEPTH {
        let callers: Vec<_> =
            around.iter().flat_map(|it| it.callers()).map(|it| it.function).collect();
        around.extend(callers.into_iter().filter(|caller| !caller.is_tick()));
    }
    let after = multicast.definitions().flat_map(|body| body.consequences(DEPTH + 1));
    let timers = around.iter().flat_map(|it| it.nodes()).filter(|it| it.is_call_to(&["SetTimer"]));
    let timed: Vec<_> = timers.flat_map(|timer| timer.consequences(DEPTH)).collect();
    let mut calls = around.into_iter().chain(after).chain(timed).flat_map(Function::calls);
    let ends_own_actor = |call: Node<'_>| {
        call.receiver_class()
            .zip(multicast.class())
            .is_some_and(|(ended, own)| own.is_kin_of(ended) || !own.is_a("AActor"))
    };
    calls.any(|call| call.is_call_to(ENDINGS) && ends_own_actor(call))
        || multicast.class().and_then(|class| class.default("InitialLifeSpan")).is_some()
}

#[cfg(test)]
mod tests;
