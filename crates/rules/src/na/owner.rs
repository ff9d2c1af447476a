//! Whose actor a class is, as far as its name and its code show.

use uelint_model::{Class, Function, Machines, Node, Rpc, has_word};

use crate::rp::rpc_cannot_travel::unroutable_kind;

const AI_WORDS: &[&str] = &[
    "AI", "Enemy", "NPC", "Monster", "Minion", "Bot", "Mob", "Creep", "Zombie", "Boss", "Creature",
];
/// Actors that are usually given to a player.
const CARRIED: &[&str] = &["Weapon", "Item", "Equipment", "Gun", "Tool", "Vehicle", "Player"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    Player,
    Ai,
    Nobody,
}

/// `None` when there is no evidence, or the children of the class disagree with it.
pub(super) fn owner_of(class: Class<'_>) -> Option<Owner> {
    let own = own_evidence(class)?;
    let agrees = |child: &Class<'_>| own_evidence(*child).is_none_or(|other| other == own);
    class.descendants().iter().all(agrees).then_some(own)
}

/// Whether this is a Server RPC on an object through which a client's call can arrive.
pub(super) fn clients_can_send(function: Function<'_>) -> bool {
    // Unlike `is_called_only_by_server`, this lets Blueprints call it: with no owner, theirs would not arrive either.
    let is_servers_own_call = || {
        let mut callers = function.callers().peekable();
        callers.peek().is_some() && callers.all(|it| it.site.runs_on().is_server_only())
    };
    let is_closed = |class: Class<'_>| {
        class.is_any(&["AGameStateBase", "AGameModeBase"])
            || unroutable_kind(class).is_some()
            || class.is_spawned_ownerless()
            || is_servers_own_call() && class.is_ownerless()
    };
    function.rpc() == Some(Rpc::Server) && !function.class().is_some_and(is_closed)
}

/// Whether clients can send it in a shipping game.
pub(super) fn players_can_send(function: Function<'_>) -> bool {
    clients_can_send(function)
        && !function.class().is_some_and(Class::replicates_only_in_development)
}

/// Whether the server gets to `node` for a remote player, as it does not behind `IsLocalController()`.
pub(super) fn runs_for_clients(node: Node<'_>) -> bool {
    node.gate().possible.intersects(Machines::SERVER)
}

fn own_evidence(class: Class<'_>) -> Option<Owner> {
    let lineage = || class.lineage().filter(|it| it.file().is_some());
    // An interface may name who deals with the class, as `IAITarget` does.
    let is_named = |words: &[&str]| {
        lineage().filter(|it| !it.name().starts_with('I')).any(|it| has_word(it.own_name(), words))
    };
    let nodes = || lineage().flat_map(Class::functions).flat_map(Function::nodes);
    if class.is_any(&["APlayerState", "APlayerController"]) {
        return (!is_named(AI_WORDS)).then_some(Owner::Player);
    }
    if class.is_any(&["AGameStateBase", "AWorldSettings"]) {
        return Some(Owner::Nobody);
    }
    if !class.is_a("APawn") {
        let may_be_owned = is_named(CARRIED)
            || class.expects_an_owner()
            || class.functions().any(|it| it.rpc().is_some_and(|rpc| rpc != Rpc::Multicast))
            || class.may_get_an_owner();
        return (!may_be_owned).then_some(if is_named(AI_WORDS) {
            Owner::Ai
        } else {
            Owner::Nobody
        });
    }
    let takes_input = || nodes().any(|node| node.is_call_to(&["BindAction", "BindAxis"]));
    let is_possessed_by_ai =
        || class.default("AutoPossessAI").is_some_and(|it| it.name() != "Disabled");
    let has_brain =
        || lineage().flat_map(Class::properties).any(|it| it.ty().is_a("UBehaviorTree"));
    if is_named(AI_WORDS) {
        (!takes_input() && !is_named(&["Player"])).then_some(Owner::Ai)
    } else if is_named(&["Player", "Hero"]) || takes_input() {
        Some(Owner::Player)
    } else {
        (is_possessed_by_ai() || has_brain()).then_some(Owner::Ai)
    }
}
