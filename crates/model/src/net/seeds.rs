//! Where a function runs before any call is followed: by its specifiers, its name and its class.

use super::homes::Home;
use super::toggles::is_off_on_clients;
use super::truth::DEPTH;
use super::{Machines, Reach};
use crate::engine::ENGINE;
use crate::placement::OwnCopies;
use crate::{Class, Function, Rpc};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Seed {
    pub reach: Reach,
    /// Completes "`Fire` is …".
    pub why: &'static str,
    /// The machines on which the function's object exists.
    pub limit: Machines,
}

impl Seed {
    pub fn of<'a>(function: Function<'a>, copies: &OwnCopies<'a>) -> Seed {
        let class =
            function.class().filter(|_| !function.is_static() && !function.is_constructor());
        let policy = class.and_then(execution_policy);
        // Every machine asks whether to create the object.
        let home = class.filter(|_| !function.decides_home()).and_then(|it| Home::of(it, DEPTH));
        let limit = home.as_ref().map_or(Machines::ALL, |home| home.on);
        let at_home = home.and_then(|home| Some((Reach::exactly(home.on), home.why?)));
        let (reach, why) = specified(function)
            .or_else(|| offline_screen(class?))
            .or(at_home)
            .or_else(|| construction(function))
            .or_else(|| activation(function, policy?))
            .or_else(|| callback(function, class?, limit, copies))
            .unwrap_or_else(|| exposure(function));
        Seed { reach: reach & Reach::exactly(limit), why, limit }
    }
}

fn specified(function: Function<'_>) -> Option<(Reach, &'static str)> {
    let (machines, why) = match function.rpc() {
        Some(Rpc::Server) => (Machines::AUTHORITY, "a Server RPC"),
        Some(Rpc::Client) => (Machines::LOCAL, "a Client RPC"),
        Some(Rpc::Multicast) => (Machines::ALL, "a multicast RPC"),
        None if function.is_in("AGameState") && function.is_named_as_callback() => return None,
        None if function.is_rep_notify() => (Machines::CLIENTS, "an OnRep"),
        None if function.name().ends_with("_Validate")
            && function.validated()?.rpc() == Some(Rpc::Server) =>
        {
            (Machines::AUTHORITY, "the validator of a Server RPC")
        }
        None => return None,
    };
    Some((Reach::exactly(machines), why))
}

fn offline_screen(class: Class<'_>) -> Option<(Reach, &'static str)> {
    class.is_session_screen().then_some((Reach::UNKNOWN, "a menu shown before any connection"))
}

fn construction(function: Function<'_>) -> Option<(Reach, &'static str)> {
    let class = function.class().filter(|_| function.is_constructor())?;
    (class.is_any(&["AActor", "UActorComponent"]) && class.is_networked())
        .then_some((Reach::EVERYWHERE, "a constructor, which runs on every machine"))
}

/// An ability's `NetExecutionPolicy`, and whether the class sets it itself.
pub(super) fn execution_policy(class: Class<'_>) -> Option<(&str, bool)> {
    class.is_a("UGameplayAbility").then(|| {
        let own = class.own_default("NetExecutionPolicy");
        (
            own.or_else(|| class.default("NetExecutionPolicy"))
                .map_or("LocalPredicted", |value| value.name()),
            own.is_some(),
        )
    })
}

fn activation(
    function: Function<'_>,
    (policy, is_own): (&str, bool),
) -> Option<(Reach, &'static str)> {
    if !matches!(
        function.name(),
        "ActivateAbility" | "EndAbility" | "CancelAbility" | "ActivateAbilityFromEvent"
    ) {
        return None;
    }
    Some(match policy {
        "ServerOnly" => (Reach::exactly(Machines::AUTHORITY), "part of a server-only ability"),
        "LocalOnly" => (Reach::exactly(Machines::LOCAL), "part of a local-only ability"),
        _ if is_own => (
            Reach::at_least(Machines::AUTHORITY | Machines::OWNER),
            "part of an ability that its owner runs too",
        ),
        // A Blueprint child often sets the policy, and an AI's abilities never leave the server.
        _ => (Reach::at_least(Machines::AUTHORITY), "part of an ability"),
    })
}

fn callback<'a>(
    function: Function<'a>,
    class: Class<'a>,
    limit: Machines,
    copies: &OwnCopies<'a>,
) -> Option<(Reach, &'static str)> {
    let mut named =
        ENGINE.callbacks.iter().filter(|callbacks| callbacks.names.contains(function.name()));
    // Below an unindexed parent, an override with such a name is enough to say that no client runs it.
    let is_servers = |on: Machines| {
        on == Machines::AUTHORITY && !class.has_known_ancestry() && function.overrides_external()
    };
    let callbacks = named.find(|it| class.is_any(&it.classes) || is_servers(it.on))?;
    // A project's own function may share a callback's name.
    if class.is_a("UObject") && !function.is_virtual() && !function.overrides_external() {
        return None;
    }
    if is_off_on_clients(class, function.name()) {
        return Some((
            Reach::exactly(Machines::AUTHORITY),
            "a callback that is switched off on clients",
        ));
    }
    let is_uncertain =
        callbacks.networked && !class.is_networked() && !copies.run_on_clients(class, function);
    let why = match (callbacks.on, limit == Machines::AUTHORITY | Machines::OWNER) {
        (Machines::ALL, true) => "an engine callback in a class that other clients do not have",
        _ => &callbacks.why,
    };
    Some((if is_uncertain { Reach::UNKNOWN } else { Reach::exactly(callbacks.on) }, why))
}

/// Who else, unseen, may call the function.
fn exposure(function: Function<'_>) -> (Reach, &'static str) {
    let blueprints_may_call =
        function.is_blueprint_callable() && function.project().content().may_name(function.name());
    if function.overrides_external() || function.is_constructor() || function.has_specifier("Exec")
    {
        (Reach::UNKNOWN, "called by the engine")
    } else if blueprints_may_call && function.has_specifier("BlueprintAuthorityOnly") {
        (Reach::exactly(Machines::AUTHORITY), "a BlueprintAuthorityOnly function")
    } else if blueprints_may_call {
        (Reach::UNKNOWN, "callable from Blueprints")
    } else {
        (Reach::NOWHERE, "")
    }
}
