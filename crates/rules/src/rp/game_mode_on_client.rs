use uelint_model::{Class, Condition, Function, Machines, Node, Property, Rpc, names_front_end};

use super::offline::{
    ROLE_TESTS, is_among_network_code, is_in_host_panel, is_outside_matches, may_have_no_clients,
};
use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "RP-04",
    name: "game-mode-on-client",
    level: Level::Warning,
    summary: "Code that runs on clients relies on the game mode, which only the server has.",
    problem: "The game mode is fetched in code that only clients run, or is used or asserted with no null test in code that they run too. \
              So is the result of a helper that returns null without it. \
              For the same reason, an RPC or a replicated property of a game mode has nowhere to go. A Server RPC \
              there that only server code calls works as a plain function, and is info. So is a fetch in a large project \
              with no RPC and no test of authority beyond the set-up of an ability system, which may have no clients, \
              and a tested fetch for the local player in code that the server runs too, which may be meant for the host.",
    silence: "In a standalone game and on a listen host the game mode is there, so every test on one machine passes.",
    symptom: "A client crashes on a null pointer, or a button and its display work for the host alone.",
    guardrail: "Put what clients read on the game state, and send their requests through the player controller.",
    bad: "void UScoreWidget::Refresh()\n{\n\tShow(GetWorld()->GetAuthGameMode<AArenaMode>()->Score);\n}",
    good: "void UScoreWidget::Refresh()\n{\n\tShow(GetWorld()->GetGameState<AArenaState>()->Score);\n}",
    limits: "Whether a widget is shown only offline or to the host. Classes named for a title screen, main menu or login, and \
             menus that save, load, travel, or host or join a session, are taken to be offline. A helper's result is followed \
             one call up, and only in a module that has a test of its role or a replicated member.",
    fix: None,
};

const FETCHES: [&str; 2] = ["GetAuthGameMode", "GetGameMode"];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    if !cx.project.is_networked() {
        return Vec::new();
    }
    let fetches = cx.calls_named(&FETCHES).into_iter().filter(is_engines).map(|it| (it, None));
    let relayed = cx.calls_relaying(&FETCHES).into_iter();
    let relayed = relayed.filter(|(_, fetch)| is_engines(fetch) && fetch.leaves_result_null());
    let relayed = relayed.map(|(call, fetch)| (call, Some(fetch)));
    // On engines that split a world among servers, the game mode replicates between them.
    let spans_servers = || cx.project.functions().any(|it| it.has_specifier("CrossServer"));
    let game_modes = cx.classes().filter(|class| {
        class.is_a("AGameModeBase") && class.has_network_members() && !spans_servers()
    });
    let uses = fetches.chain(relayed).filter_map(|(call, fetch)| client_use(call, fetch));
    uses.chain(game_modes.flat_map(networked_members)).collect()
}

fn is_engines(call: &Node<'_>) -> bool {
    call.callee().is_none() && (call.name() == "GetAuthGameMode" || call.argument(0).is_some())
}

/// `call` fetches the game mode, or calls a helper whose result is null without the fetch `in_helper`.
fn client_use<'a>(call: Node<'a>, in_helper: Option<Node<'a>>) -> Option<Finding> {
    let reach = call.runs_on();
    if !reach.reaches_client() || is_outside_matches(call) {
        return None;
    }
    let copies = copies_in_class(call);
    let is_front_end = |copy: &Node<'_>| {
        copy.ty().is_some_and(|ty| names_front_end(ty.class().map_or(ty.name(), Class::own_name)))
    };
    if copies.iter().chain(&in_helper.map(Node::copies).unwrap_or_default()).any(is_front_end) {
        return None;
    }
    let (function, path) = (call.function()?, call.evidence(Machines::CLIENTS)?);
    if is_in_host_panel(path.origin())
        || is_session_menu(function)
        || path.needs_servers_member(call)
    {
        return None;
    }
    let (name, reason) = (function.name(), path.reason());
    let mut uses = copies.iter().filter(|copy| copy.is_dereferenced() || copy.is_checked());
    let is_tested = |copy: &Node<'_>| {
        let conditions = copy.conditions();
        let mut tested = conditions.iter().flat_map(|condition| condition.test.influences());
        tested.any(|node| copies.contains(&node))
    };
    let has_fallback = |copy: &Node<'_>| {
        let places = copies.iter().filter(|it| it.is_assigned() && it.reads_as(*copy));
        let mut values = places.filter_map(|it| it.parent()?.operands()).map(|(_, value)| value);
        values.any(|it| call.precedes(it) && it.precedes(*copy) && !copies.contains(&it))
    };
    // Far from the fetch, any state on the way may stand for the null test.
    let is_reached = |copy: Node<'_>| match copy.root() == call.root() {
        true => copy.runs_on().reaches_client(),
        false => copy.evidence(Machines::CLIENTS).is_some_and(|path| {
            !path.needs_servers_member(copy)
                && !path.depends_on_state(copy)
                && !copy.waits_for_server_state()
        }),
    };
    let unchecked =
        uses.clone().find(|copy| is_reached(**copy) && !is_tested(copy) && !has_fallback(copy));
    let is_for_clients = |call: Node<'_>| {
        let is_missing = |it: &Condition<'_>| {
            !it.holds && it.test.descendants().any(|node| copies.contains(&node))
        };
        let is_report = call.is_in_logging() || call.asserted().is_some();
        !is_report && call.conditions().iter().any(is_missing)
    };
    let expects_both_sides = || {
        function.asks_server()
            || function.calls().any(|call| call.is_call_to(&ROLE_TESTS))
            || function.calls().any(is_for_clients)
    };
    let message = if in_helper.is_some() {
        unchecked.filter(|_| is_among_network_code(call))?;
        format!(
            "`{name}` uses the result of `{}` with no null test, and clients run it ({reason}). It is null without a game mode, which they lack, so they crash. Test authority first, or use the game state.",
            call.name()
        )
    } else if unchecked.is_some() {
        format!(
            "`{name}` uses the game mode with no null test, and clients run it ({reason}). They have no game mode, so they crash. Test authority first, or use the game state."
        )
    } else if reach.is_client_only() && uses.next().is_some() && !expects_both_sides() {
        format!(
            "`{name}` asks for the game mode in client code ({reason}). Clients have none, so this works only for a listen host. Read the game state, or send a Server RPC."
        )
    } else {
        return None;
    };
    let finding = Finding::new(&RULE, call.location(), function.qualified_name(), message);
    let places = unchecked.map(|copy| (*copy, "used here")).into_iter();
    let places = places.chain(in_helper.map(|fetch| (fetch, "the game mode is fetched here")));
    let noted = places.fold(finding, |f, (place, note)| f.related(place.location(), note));
    // In code that the server runs too, the null test may be there to pick the host.
    let may_pick_host = unchecked.is_none() && !function.runs_on().is_client_only();
    Some(noted.warning_if(!may_pick_host && !may_have_no_clients(call.project())).because(&path))
}

/// The fetch's copies, with every mention of a member in which only this fetch puts anything.
fn copies_in_class(fetch: Node<'_>) -> Vec<Node<'_>> {
    let mut copies = fetch.copies();
    let is_own = |member: &Property<'_>| {
        let mut values = member.writes().into_iter().filter_map(|it| it.value());
        !member.may_be_set_outside_code() && values.all(|it| it.is_blank() || copies.contains(&it))
    };
    let member = copies.iter().filter(|it| it.is_assigned()).find_map(|it| it.property());
    let mentions = member.filter(is_own).into_iter().flat_map(Property::uses);
    let elsewhere = mentions.filter(|it| it.root() != fetch.root() && it.class() == fetch.class());
    copies.extend(Vec::from_iter(elsewhere.flat_map(Node::copies)));
    copies
}

/// Whether this is user-interface code that saves, loads or starts a game, as only its own host can.
fn is_session_menu(function: Function<'_>) -> bool {
    const CALLS: [&str; 7] = [
        "SaveGameToSlot",
        "LoadGameFromSlot",
        "DoesSaveGameExist",
        "DeleteGameInSlot",
        "OpenLevel",
        "OpenLevelBySoftObjectPtr",
        "ServerTravel",
    ];
    let calls = || function.with_callees(2).into_iter().flat_map(Function::calls);
    function.entry().is_some_and(|(reach, _)| reach.is_client_only())
        && calls().any(|call| call.is_call_to(&CALLS))
}

fn networked_members(class: Class<'_>) -> impl Iterator<Item = Finding> {
    let properties = class.properties().filter(|p| p.is_replicated()).map(|property| {
        let message = format!(
            "`{}` is replicated, but a game mode exists only on the server, so no client ever gets it. Move it to the game state.",
            property.name()
        );
        Finding::new(&RULE, property.location(), property.qualified_name(), message)
    });
    let rpcs = class.functions().filter(|f| f.reflection().is_some() && f.rpc().is_some());
    properties.chain(rpcs.map(|function| {
        let message = format!(
            "`{}` is an RPC, but a game mode exists only on the server, so it never crosses the network. Move it to the game state or a player controller, or make it a plain function.",
            function.name()
        );
        let is_editors = function.has_specifier("CallInEditor") && function.callers().next().is_none();
        let works = function.rpc() == Some(Rpc::Server) && (is_editors || function.is_called_only_by_server());
        Finding::new(&RULE, function.declaration().location(), function.qualified_name(), message).warning_if(!works)
    }))
}

#[cfg(test)]
mod tests;
