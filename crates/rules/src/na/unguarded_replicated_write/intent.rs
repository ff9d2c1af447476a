//! Whether a write that clients can reach was written for the server, or for clients too.

use uelint_model::{
    Caller, Evidence, Function, Increment, Kind, Link, Node, ReplicatedWrite, Rpc, has_phrase,
    has_word, words,
};

use super::harm::{is_from_begin_play, only_fills_in};

/// Whether clients make the write on purpose, and nothing says that it is the server's alone.
pub(super) fn is_mirrored<'a>(found: &ReplicatedWrite<'a>, path: &Evidence<'a>) -> bool {
    let is_servers = || {
        is_servers_work(found)
            || lacks_servers_value(found, path)
            || counts_twice(found, path)
            || path.origin().is_set_up() && makes_a_twin(found)
    };
    is_echo(found, path) && !is_named_for_server(found) && !counts_twice(found, path)
        || is_called_for_clients(path)
        || (is_set_up(found, path) || is_replayed(found, path) || is_predicted(found, path))
            && !is_servers()
}

/// Whether the first replicated values replace the write, or it leaves them as they are.
fn is_set_up(found: &ReplicatedWrite<'_>, path: &Evidence<'_>) -> bool {
    path.is_all_calls() && path.origin().is_set_up()
        || is_from_begin_play(path)
            && only_fills_in(found)
            && !path.function.is_blueprint_callable()
}

/// Whether each machine makes an object of its own, which on a client is left over once the server's arrives.
fn makes_a_twin(found: &ReplicatedWrite<'_>) -> bool {
    let is_made = |value: Node<'_>| {
        let made = value.local().and_then(Node::initializer).unwrap_or(value);
        made.is_call_to(&["NewObject", "DuplicateObject"])
    };
    let write = found.write;
    let mut tested = write.node.conditions().into_iter().flat_map(|it| it.test.descendants());
    write.value().into_iter().chain(write.node.arguments()).any(is_made)
        && !tested.any(|it| it.property() == Some(found.property))
}

/// Whether clients repeat the server's work, and no guard elsewhere says that the property is its alone.
fn is_replayed(found: &ReplicatedWrite<'_>, path: &Evidence<'_>) -> bool {
    path.is_deliberate()
        && (found.property.is_owner_only() || !found.later_writes().any(Node::is_guarded))
}

/// A replayed `++Kills` adds to a value that may hold the server's step already.
fn counts_twice(found: &ReplicatedWrite<'_>, path: &Evidence<'_>) -> bool {
    found.write.as_increment().is_some_and(Increment::is_by_one) && path.origin().is_replay()
}

/// `if (!HasAuthority()) SetHeat(Value);`
fn is_called_for_clients(path: &Evidence<'_>) -> bool {
    path.chain.first().is_some_and(|caller| caller.site.shuts_out_authority())
}

/// Whether the client is ahead of the server by design: in movement or an ability, or beside a request for the same change.
fn is_predicted<'a>(found: &ReplicatedWrite<'a>, path: &Evidence<'a>) -> bool {
    let asks_for_it = |caller: &Caller<'a>| {
        let mut rpcs = caller
            .function
            .calls()
            .filter(|call| call.rpc() == Some(Rpc::Server))
            .filter_map(Node::callee);
        caller.link == Link::Call && rpcs.any(|rpc| rpc.with_callees(2).contains(&path.function))
    };
    path.function.is_in("UMovementComponent")
        || path.origin().is_in("UGameplayAbility")
        || path.chain.first().is_some_and(asks_for_it)
            && !found.later_writes().any(Node::is_guarded)
}

/// Whether the client writes what it has just received: from the property's OnRep, or as `SetItem(Item)`.
fn is_echo<'a>(found: &ReplicatedWrite<'a>, path: &Evidence<'a>) -> bool {
    let passed = path.chain.first().zip(parameter_position(found));
    let passed = passed.and_then(|(caller, position)| caller.site.argument(position));
    passed.is_some_and(|value| value.is_on_self() && value.property() == Some(found.property))
        || path.is_all_calls() && path.starts_at_on_rep_of(found.property)
}

/// Whether the value is a parameter that some caller works out, and that the client's replay leaves at a constant.
pub(super) fn lacks_servers_value<'a>(found: &ReplicatedWrite<'a>, path: &Evidence<'a>) -> bool {
    let Some(position) = parameter_position(found) else { return false };
    let is_call = |caller: &Caller<'_>| caller.link == Link::Call;
    let is_constant =
        |caller: Caller<'_>| caller.site.argument(position).is_none_or(Node::is_literal);
    path.origin().is_replay()
        && path.chain.first().copied().filter(is_call).is_some_and(is_constant)
        && !path.function.callers().filter(is_call).all(is_constant)
}

/// Which of its function's parameters the write assigns as it stands.
fn parameter_position(found: &ReplicatedWrite<'_>) -> Option<usize> {
    let value = found
        .write
        .value()
        .filter(|it| it.kind() == Kind::Name && found.write.node.name() == "=")?;
    value.local()?.parameter_position()
}

/// Whether clients keep their own copy of the property at times, and `function` may be part of that.
/// Where other writes are guarded, only the function named after a prediction is taken to finish it.
pub(super) fn is_clients_too(function: Function<'_>, found: &ReplicatedWrite<'_>) -> bool {
    let finishes =
        |start: Function<'_>| words(start.name()).all(|word| has_word(function.name(), &[word]));
    (found.property.is_predicted() || found.property.can_stop_replicating())
        && !is_servers_work(found)
        && (!found.later_writes().any(Node::is_guarded)
            || found.property.predictors().any(finishes))
}

/// Whether the write or its class shows that a guard belongs here, however deliberate its absence looks.
pub(super) fn wants_guard(found: &ReplicatedWrite<'_>) -> bool {
    is_servers_work(found) || is_guarded_elsewhere(found)
}

/// Whether other functions write the property in play, and each of them guards it.
pub(super) fn is_guarded_elsewhere(found: &ReplicatedWrite<'_>) -> bool {
    let mut others = found.later_writes().peekable();
    others.peek().is_some() && others.all(Node::is_guarded)
}

/// Whether the code around the write makes sense only on the server.
pub(super) fn is_servers_work(found: &ReplicatedWrite<'_>) -> bool {
    is_sent_on(found) || has_own_value(found) || destroys_it(found) || is_named_for_server(found)
}

/// Whether the code goes on to hurry the value to clients, or to stand in for their OnRep.
fn is_sent_on(found: &ReplicatedWrite<'_>) -> bool {
    let sends = |call: Node<'_>| {
        call.is_call_to(&["ForceNetUpdate", "FlushNetDormancy"])
            || found.property.rep_notify().is_some_and(|notify| notify.name() == call.name())
    };
    let later = found.write.node.following().into_iter().filter_map(Node::value);
    later.filter(|value| value.kind() == Kind::Call && !value.is_behind_machine_test()).any(sends)
}

/// Whether a client would come to another value than the server: it reads its own clock, makes its own ID or actor, or is refused an ability.
fn has_own_value(found: &ReplicatedWrite<'_>) -> bool {
    const SOURCES: [&str; 5] =
        ["NewGuid", "TimeSeconds", "GetTimeSeconds", "UtcNow", "GiveAbility"];
    let differs =
        |node: Node<'_>| SOURCES.contains(&node.name()) || node.name().starts_with("SpawnActor");
    found.write.value().is_some_and(|value| value.influences().into_iter().any(differs))
}

/// `Weapon->Destroy(); Weapon = nullptr;`. A client cannot destroy a replicated actor.
fn destroys_it(found: &ReplicatedWrite<'_>) -> bool {
    let is_held = |actor: Node<'_>| {
        actor.influences().into_iter().any(|it| it.property() == Some(found.property))
    };
    let mut calls = found.write.node.root().calls();
    calls.any(|call| call.is_call_to(&["Destroy"]) && call.object().is_some_and(is_held))
}

fn is_named_for_server(found: &ReplicatedWrite<'_>) -> bool {
    let starts_with = |name: &str, word: &str| words(name).next() == Some(word);
    let function = found.write.node.function().map_or("", Function::name);
    starts_with(function, "Server")
        || has_phrase(function, &["Authority", "IfServer", "OnServer", "ServerOnly"])
            && !has_word(function, &["No", "Non", "Without", "Client", "Local"])
        || starts_with(found.property.name(), "Authority")
}
