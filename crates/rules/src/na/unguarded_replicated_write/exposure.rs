//! Who can call a function that writes with no guard, and whether that looks like its design.

use uelint_model::{
    Access, Caller, Class, Evidence, Function, Kind, Link, Node, ReplicatedWrite, has_phrase,
    has_word, words,
};

use super::intent::{
    is_clients_too, is_guarded_elsewhere, is_servers_work, lacks_servers_value, wants_guard,
};

pub(super) fn is_exposed(function: Function<'_>) -> bool {
    function.access() == Some(Access::Public)
        || function.is_virtual()
        || function.is_blueprint_callable()
}

/// `TakeDamage` runs wherever it is called. Only a pawn's base version refuses on a client, by returning zero.
pub(super) fn takes_damage_unchecked(function: Function<'_>) -> bool {
    let is_used = |call: Node<'_>| {
        call.parent().is_some_and(|it| !matches!(it.kind(), Kind::Statement | Kind::Return))
    };
    let asks = function.super_calls().any(is_used)
        || function.calls().any(|call| call.is_call_to(&["ShouldTakeDamage"]));
    let may_be_pawn = |class: Class<'_>| class.is_a("APawn") || !class.has_known_ancestry();
    function.name() == "TakeDamage" && !(asks && function.class().is_some_and(may_be_pawn))
}

/// A constructor in all but name: each caller is one, or has just made the object, and no one else could ask it for the server's work.
pub(super) fn only_fills_new_objects(
    function: Function<'_>,
    writes: &[ReplicatedWrite<'_>],
) -> bool {
    let is_initialiser =
        has_word(function.name(), &["Init", "Initialize", "Initialise", "Construct", "Setup"]);
    let is_in_actor = function.class().is_some_and(Class::has_actor_prefix);
    // Anyone can find an actor later, and call its setter.
    let is_out_of_reach = !is_in_actor || !is_exposed(function);
    let is_new =
        |caller: Caller<'_>| match caller.site.object().filter(|it| it.kind() != Kind::This) {
            _ if caller.link != Link::Call => false,
            Some(receiver) => receiver.is_new_object() && (is_initialiser || is_out_of_reach),
            None => caller.function.is_constructor(),
        };
    // A test makes its own objects, whatever the game does.
    let mut callers = function.callers().filter(|it| !it.site.file().is_test_code()).peekable();
    (is_initialiser || !function.is_blueprint_callable())
        && callers.peek().is_some()
        && callers.all(is_new)
        && !(is_exposed(function) && is_in_actor && writes.iter().any(is_servers_work))
}

/// Whether new code could call the function on a client by mistake. A handler that is only ever
/// bound on the server is no such door unless it is public and plainly the server's, nor is a function that exists for clients.
pub(super) fn is_open_door<'a>(function: Function<'a>, writes: &[ReplicatedWrite<'a>]) -> bool {
    let is_called =
        function.callers().any(|caller| caller.link == Link::Call && !caller.site.is_super_call());
    let invites_calls = || {
        function.is_blueprint_callable()
            || takes_damage_unchecked(function)
            || function.access() == Some(Access::Public) && writes.iter().any(wants_guard)
    };
    let is_server_hook = function.runs_on().is_server_only() && !is_called && !invites_calls();
    // A helper is as open as its callers.
    let has_open_caller = is_called && function.runs_on().is_unknown();
    (is_exposed(function) || has_open_caller || lets_clients_in(function, writes))
        && !is_server_hook
        && !function.runs_on().is_client_only()
}

/// Whether clients are known to get into a helper that was not written for them.
fn lets_clients_in<'a>(function: Function<'a>, writes: &[ReplicatedWrite<'a>]) -> bool {
    let is_unasked = |path: Evidence<'a>| {
        let predicts = || function.is_predicted() || has_predicting_caller(function);
        !path.is_deliberate() && !predicts()
            || writes.iter().any(|it| lacks_servers_value(it, &path) || is_guarded_elsewhere(it))
    };
    function.runs_on().reaches_client()
        && (writes.iter().any(is_servers_work) || function.client_path().is_some_and(is_unasked))
}

fn has_predicting_caller(function: Function<'_>) -> bool {
    function.client_callers().into_iter().any(Function::is_predicted)
}

/// Whether the missing guard looks chosen, so that only an audit should mention it.
pub(super) fn looks_deliberate(function: Function<'_>, writes: &[ReplicatedWrite<'_>]) -> bool {
    // Whoever wrote the base class decides where its hooks run. A setter is for anyone to call.
    let is_foreign_hook = function.overrides_external()
        && !function.is_named_as_callback()
        && !is_plain_setter(function, writes)
        && function.class().is_some_and(|class| !class.has_known_ancestry());
    let only_server_calls = !function.is_blueprint_callable()
        && function.runs_on().is_server_only()
        && !takes_damage_unchecked(function);
    let is_inner_step = only_server_calls
        && (function.access() != Some(Access::Public)
            || function.class().is_some_and(leaves_guards_to_its_owner));
    let breaks_habit =
        || function.access() != Some(Access::Private) && writes.iter().any(is_guarded_elsewhere);
    (is_foreign_hook || is_inner_step) && !breaks_habit()
        || only_server_calls && is_left_to_game_mode(function) && !writes.iter().any(wants_guard)
        || function.parameters().any(|it| it.declared_type().is_a("AGameModeBase"))
        || function.class().is_some_and(|it| {
            is_local_variant(it) || it.is_simulated_task() || may_be_game_mode(it)
        })
        || function.is_set_up()
            && function.client_path().is_none()
            && !writes.iter().any(is_servers_work)
        || writes.iter().all(|it| it.property.is_sent_to_server() && !wants_guard(it))
        || writes
            .iter()
            .all(|it| it.write.node.is_left_to_own_player() && !is_guarded_elsewhere(it))
        || only_tears_down(function) && !writes.iter().any(wants_guard)
        || function.is_blueprint_callable() && writes.iter().all(|it| is_clients_too(function, it))
        || function.client_path().is_none() && has_predicting_caller(function)
}

/// The engine's own way with a game or player state: only the game mode calls its setters, and none of them asks.
fn is_left_to_game_mode(function: Function<'_>) -> bool {
    let mut callers = function.callers().peekable();
    let siblings = function.class().into_iter().flat_map(Class::lineage).flat_map(Class::functions);
    let mut writes = siblings.flat_map(Function::replicated_writes);
    callers.peek().is_some()
        && callers.all(|it| it.function.is_in("AGameModeBase"))
        && !writes.any(|it| it.write.node.is_guarded())
}

fn is_plain_setter(function: Function<'_>, writes: &[ReplicatedWrite<'_>]) -> bool {
    words(function.name()).next() == Some("Set")
        && function.parameters().count() == 1
        && writes.iter().all(|it| it.write.value().is_some_and(Node::names_parameter))
}

/// Whether it is a step of its own object's teardown, and of nothing else.
fn only_tears_down(function: Function<'_>) -> bool {
    let mut callers = function.callers().peekable();
    !function.is_blueprint_callable()
        && callers.peek().is_some()
        && callers
            .all(|it| it.link == Link::Call && it.site.is_on_self() && it.function.is_teardown())
}

/// A plain object has no authority test of its own, and this one never asks its owner's.
fn leaves_guards_to_its_owner(class: Class<'_>) -> bool {
    let mut calls = class.lineage().flat_map(Class::functions).flat_map(Function::calls);
    class.has_known_ancestry()
        && !class.is_any(&["AActor", "UActorComponent", "UAttributeSet", "UGameplayAbility"])
        && !calls.any(|call| call.is_net_test() || call.gate().is_server_only())
}

/// Whether its line ends in an unindexed parent that is named as a game mode.
fn may_be_game_mode(class: Class<'_>) -> bool {
    let mut unindexed = class.lineage().filter(|it| it.file().is_none() && !it.is_engine());
    unindexed.any(|it| has_phrase(it.name(), &["Game Mode"]))
}

/// A child that turns off the replication of its parent.
fn is_local_variant(class: Class<'_>) -> bool {
    class.replicates_by_default() == Some(false) && class.parent().is_some_and(Class::is_networked)
}
