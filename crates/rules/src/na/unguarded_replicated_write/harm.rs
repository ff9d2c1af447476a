//! How much harm one unguarded write can do on a client.

use uelint_model::{
    Class, Condition, Evidence, Function, Kind, Lifetime, Machines, Node, Reach, ReplicatedWrite,
    Write, has_word,
};

/// Whether the write leaves a client's copy as good as it was, however the client gets there.
pub(super) fn is_harmless(found: &ReplicatedWrite<'_>) -> bool {
    found.property.is_replication_switch()
        || only_clears_stale_pointer(found)
        || is_fixed_at_start(found)
        || notes_frame_time(found)
        || needs_damage_dealt(found)
        || caches_common_object(found)
        || simulates_from_first_value(found)
}

/// Whether a client that comes by `path` ends up with a value that the server does not have.
pub(super) fn can_drift(found: &ReplicatedWrite<'_>, path: &Evidence<'_>) -> bool {
    let node = found.write.node;
    // A plain object may be a client's own, such as a widget's copy of an item.
    let is_shared_object =
        |class: Class<'_>| class.is_any(&["AActor", "UActorComponent", "UAttributeSet"]);
    node.gate() == Reach::EVERYWHERE
        && found.property.class().is_some_and(is_shared_object)
        && path.can_reach(node)
        && !path.depends_on_state(node)
        && !found.property.skips_owner()
        && !node.waits_for_server_state()
        && !is_shared(found)
        && !is_clock(found)
        && !gives_servers_value(found)
        && (is_from_begin_play(path) || !is_scratch(found))
        && !follows_known_state(found)
        && !is_left_out_on_purpose(found, path)
        && !is_left_unregistered(found)
        && !(path.starts_at_input() && found.property.is_sent_to_server())
        && (!is_from_begin_play(path) || overwrites_progress(found))
}

/// Whether the write waits for the result of the engine's `APawn::TakeDamage`, which is zero on a client.
fn needs_damage_dealt(found: &ReplicatedWrite<'_>) -> bool {
    let node = found.write.node;
    let is_dealt =
        |it: Node<'_>| it.is_super_call() && it.name() == "TakeDamage" && it.callee().is_none();
    let needs_some = |Condition { test, holds }: Condition<'_>| {
        test.operands().is_some_and(|(amount, limit)| {
            matches!((test.name(), holds), (">" | "!=", true) | ("<=" | "==", false))
                && limit.constant_number() == Some(0.0)
                && amount.influences().into_iter().any(is_dealt)
        })
    };
    node.root().name() == "TakeDamage"
        && node.class().is_some_and(|it| it.is_a("APawn"))
        && node.conditions().into_iter().any(needs_some)
}

/// Whether the write puts a flag back to its default, and the server is never seen to move it from there.
fn gives_servers_value(found: &ReplicatedWrite<'_>) -> bool {
    let property = found.property;
    let default = property.class().and_then(|class| class.default(property.name()));
    let Some(default) = default.map_or(Some(false), Node::as_bool) else { return false };
    let restores = |write: Write<'_>| {
        write.node.name() == "="
            && write.place.property() == Some(property)
            && write.value().and_then(Node::as_bool) == Some(default)
    };
    let moves_on_server = |it: Write<'_>| {
        !restores(it)
            && (it.node.is_guarded() || it.node.runs_on().known.intersects(Machines::SERVER))
    };
    restores(found.write)
        && !property.may_be_set_outside_code()
        && !property.writes().into_iter().any(moves_on_server)
}

/// `Remaining -= DeltaSeconds` keeps step with the server, which corrects it as it does the same.
fn is_clock(found: &ReplicatedWrite<'_>) -> bool {
    let parts = || found.write.value().into_iter().flat_map(Node::descendants);
    let is_old_value = |it: Node<'_>| it.property() == Some(found.property);
    has_word(found.property.name(), &["Time", "Timer", "Seconds", "Countdown"])
        && (found.write.as_increment().is_some() || parts().any(is_old_value))
        && parts().any(|it| it.names_parameter() && has_word(it.name(), &["Delta", "Dt"]))
}

/// Whether the property holds a working value: each function that sets it does so afresh, on any machine, and uses it at once.
fn is_scratch(found: &ReplicatedWrite<'_>) -> bool {
    let property = found.property;
    let is_read =
        |it: Node<'_>| it.property() == Some(property) && !it.is_assigned() && !it.is_in_logging();
    let is_used_at_once = |write: Node<'_>| {
        write.as_write().is_some_and(Write::replaces_value)
            && write.gate() == Reach::EVERYWHERE
            && !write.runs_on().is_server_only()
            && write.following().into_iter().flat_map(Node::descendants).any(is_read)
    };
    property.rep_notify().is_none()
        && is_used_at_once(found.write.node)
        && found.later_writes().all(is_used_at_once)
}

/// What is sent only once, each machine's tick has to move on for itself.
fn simulates_from_first_value(found: &ReplicatedWrite<'_>) -> bool {
    found.property.registration().is_some_and(|it| it.condition() == Some("COND_InitialOnly"))
        && found.write.node.function().is_some_and(|it| it.is_part_of(Function::is_tick))
}

/// A component's actor and the game state are the same object on every machine.
fn caches_common_object(found: &ReplicatedWrite<'_>) -> bool {
    let node = found.write.node;
    let is_in_component = node.class().is_some_and(|it| it.is_a("UActorComponent"));
    found.write.value().filter(|_| node.name() == "=").map(Node::uncast).is_some_and(|value| {
        value.is_call_to(&["GetGameState"])
            || value.is_call_to(&["GetOwner"]) && value.is_on_self() && is_in_component
    })
}

/// `FrameTime = DeltaSeconds;` is each machine's own, and is set again before anything reads it.
fn notes_frame_time(found: &ReplicatedWrite<'_>) -> bool {
    let node = found.write.node;
    node.name() == "="
        && has_word(found.property.name(), &["Frame", "Delta"])
        && node.function().is_some_and(|it| it.is_part_of(Function::is_tick))
        && found.write.value().is_some_and(Node::names_parameter)
        && found.later_writes().next().is_none()
}

/// Whether each machine works the value out from what it has already: it limits the old one, or notes how its own actor stands or moves.
fn follows_known_state(found: &ReplicatedWrite<'_>) -> bool {
    let Some(value) = found.write.value().map(Node::origin) else { return false };
    let is_old_value = |it: Node<'_>| {
        it.descendants().all(|part| part.kind() != Kind::Binary)
            && it
                .descendants()
                .any(|part| part.name().trim_start_matches("Get") == found.property.name())
    };
    let is_own = |object: Node<'_>| object.is_on_self() && object.kind() != Kind::Call;
    let is_length = value.is_call_to(&["Size", "Size2D", "Length"]);
    let pose = value.object().filter(|_| is_length).unwrap_or(value);
    let is_place = pose.kind() == Kind::Call
        && pose.callee().is_none()
        && has_word(pose.name(), &["Location", "Rotation", "Transform", "Velocity"])
        && pose.argument(0).is_none()
        && pose.object().is_none_or(is_own);
    found.write.node.name() == "=" && is_place
        || value.is_call_to(&["Clamp", "Min"]) && value.argument(0).is_some_and(is_old_value)
}

/// Whether a tick keeps another replicated write on the server, and so was written with clients in mind.
fn is_left_out_on_purpose(found: &ReplicatedWrite<'_>, path: &Evidence<'_>) -> bool {
    let tick = path.origin();
    tick.is_tick()
        && tick.class() == found.write.node.class()
        && tick.replicated_writes().any(|other| other.write.node.is_guarded())
}

/// Whether its class registers other properties and not this one, which may then never be sent. That is RP-01's to say.
fn is_left_unregistered(found: &ReplicatedWrite<'_>) -> bool {
    let lifetime = found.property.class().and_then(Class::lifetime_function);
    lifetime.is_some_and(|it| it.is_sound() && !Lifetime::of(it).may_handle(found.property))
}

pub(super) fn is_from_begin_play(path: &Evidence<'_>) -> bool {
    path.origin().name() == "BeginPlay" && path.is_all_calls()
}

/// Whether a late joiner's `BeginPlay` resets a number that the match has changed so far. Containers,
/// objects and flags are as often worked out again from what has arrived.
fn overwrites_progress(found: &ReplicatedWrite<'_>) -> bool {
    const NUMBERS: [&str; 8] =
        ["float", "double", "int", "int16", "int32", "int64", "uint16", "uint32"];
    NUMBERS.contains(&found.property.ty().name())
        && found.write.replaces_value()
        && !only_fills_in(found)
        && (found.later_writes().next().is_some() || is_random(found))
        && !found.property.is_owner_only()
        && !found.property.class().is_some_and(Class::reaches_only_its_player)
}

/// Whether the write leaves what has already arrived as it is, as `if (Slots.IsEmpty()) Slots.SetNum(3)`
/// does, or only clears it for a helper to work out again.
pub(super) fn only_fills_in(found: &ReplicatedWrite<'_>) -> bool {
    let (write, property) = (found.write, found.property);
    // Comparing it with a parameter is a test for change, which the server's value fails.
    let tests = write.node.conditions().into_iter().map(|it| it.test.influences());
    let inputs = tests.filter(|inputs| !inputs.iter().any(|it| it.names_parameter())).flatten();
    let mut helpers =
        write.node.following().into_iter().flat_map(Node::calls).filter_map(Node::callee);
    let sets_again =
        |helper: Function<'_>| helper.replicated_writes().any(|it| it.property == property);
    write.node.is_call_to(&["AddUnique", "AddTag"])
        || inputs.filter_map(Node::property).any(|input| input.is_replicated())
        || write.value().is_some_and(|value| value.kind() == Kind::Null) && helpers.any(sets_again)
}

/// Whether `BeginPlay` gives it, on every machine, a constant that nothing changes later.
fn is_fixed_at_start(found: &ReplicatedWrite<'_>) -> bool {
    let is_constant = |node: Node<'_>| {
        let is_enumerator = node.kind() == Kind::Name && node.qualifier().starts_with('E');
        node.is_literal()
            || is_enumerator
            || node.kind() == Kind::Call && node.argument(0).is_some()
    };
    found.write.node.function().is_some_and(|it| it.is_part_of(|whole| whole.name() == "BeginPlay"))
        && found.write.value().is_some_and(|value| value.descendants().all(is_constant))
        && !is_random(found)
        && found.later_writes().next().is_none()
}

fn is_random(found: &ReplicatedWrite<'_>) -> bool {
    found.write.node.calls().any(|call| has_word(call.name(), &["Rand", "Random"]))
}

/// `if (!IsValid(Target)) Target = nullptr;`
fn only_clears_stale_pointer(found: &ReplicatedWrite<'_>) -> bool {
    let is_invalid = |Condition { test, holds }: Condition<'_>| {
        !holds && test.tested_pointer().property() == Some(found.property)
    };
    found.write.value().is_some_and(|value| value.kind() == Kind::Null)
        && found.write.node.conditions().into_iter().any(is_invalid)
}

/// Whether another function has clients write the property at the server's word, so that it is meant to be kept on both sides.
fn is_shared(found: &ReplicatedWrite<'_>) -> bool {
    let writes = found.property.writes().into_iter().map(|write| write.node);
    let others =
        writes.filter(|write| write.root() != found.write.node.root() && !write.is_guarded());
    others
        .filter_map(|write| write.function()?.client_path())
        .any(|path| path.origin().is_replay() && !path.origin().is_rep_notify())
}
