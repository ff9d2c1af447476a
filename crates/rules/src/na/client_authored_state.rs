use uelint_model::{
    Class, Flow, Function, Hop, Node, Property, Role, Sink, Write, has_phrase, has_word,
};

use super::cheat_rpc_in_shipping::{is_developers_tool, is_locked};
use super::client_supplied_damage::damage_flows;
use super::owner::{Owner, owner_of, players_can_send, runs_for_clients};
use crate::prose::list;
use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "NA-01",
    name: "client-authored-state",
    level: Level::Warning,
    summary: "A Server RPC's parameter becomes replicated state with no test or clamp.",
    problem: "The server copies what a client sent into a replicated property, directly or through setters, and neither the \
              validator nor the code on the way limits it. It is a warning when the property decides outcomes, as health, score, \
              ammunition, money and teams do, and info otherwise, or behind a test for an administrator or the host. A switch, a look, a preference, a player's name or chat, a number that a real validator lets through, or one that the sender \
              first sets on its own copy is shown only when the rule is selected.",
    silence: "The write runs on the server and replicates, so all machines agree and the value passes for the server's own.",
    symptom: "A modified client picks its own value, and everyone else sees it as the truth.",
    guardrail: "Decide for each value whether it is predicted, relayed or validated. For those that matter, send the request and \
                let the server work out the result.",
    bad: "void AMiner::ServerSellOre_Implementation(int32 Earned)\n{\n\tGold += Earned;\n}",
    good: "void AMiner::ServerSellOre_Implementation()\n{\n\tGold += Ore * OrePrice;\n\tOre = 0;\n}",
    limits: "Whether a test is the right one, and values that travel through plain members, delegates or Blueprints. A property \
             that skips its owner is taken to be relayed on purpose, unless it decides outcomes. An untested field of a struct \
             whose other fields are tested is never more than an info.",
    fix: None,
};

const OUTCOMES: &[&str] = &[
    "Health",
    "HP",
    "Damage",
    "Score",
    "Ammo",
    "Gold",
    "Money",
    "Coin",
    "Coins",
    "Currency",
    "Credits",
    "Cash",
    "Team",
    "Kills",
    "XP",
    "Exp",
    "Experience",
    "Shield",
    "Mana",
    "Stamina",
    "Lives",
];
const PRESENTATION: &[&str] = &[
    "Color",
    "Colour",
    "Name",
    "Text",
    "Icon",
    "Mesh",
    "Material",
    "Widget",
    "Bar",
    "Direction",
    "Preferred",
    "Requested",
    "Voted",
    "Ack",
    "Spectated",
];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    cx.functions().filter(|&function| takes_client_input(function)).flat_map(findings).collect()
}

/// A Server RPC that a player can send, and that is not a cheat, which NA-10 covers.
pub(super) fn takes_client_input(function: Function<'_>) -> bool {
    players_can_send(function)
        && function.class().and_then(owner_of) != Some(Owner::Ai)
        && !is_developers_tool(function)
        && function.parameters().flat_map(Node::uses).any(runs_for_clients)
}

/// A flow that ends in replicated state.
struct Relay<'a> {
    flow: Flow<'a>,
    state: &'a str,
    site: Node<'a>,
    decides_outcomes: bool,
}

impl<'a> Relay<'a> {
    fn of(flow: Flow<'a>) -> Option<Self> {
        if flow.own_check.is_some() && !only_tests_funds(&flow) || flow.value.ships() == Some(false)
        {
            return None;
        }
        // An author who tests one field of a struct may limit another in a way that is not known here.
        let is_sure = flow.own_check.is_some() || flow.check.is_none();
        match flow.sink {
            Sink::Write(write) => {
                let (property, site) = write.replicated().filter(|_| !is_clamped_next(write))?;
                // Where players keep their own saves, the server has no value to work out.
                let is_save = has_word(flow.parameter.declared_type().name(), &["Save"]);
                // Picking a side is the player's to do.
                let is_pick =
                    has_word(flow.parameter.root().name(), &["Join", "Choose", "Select", "Pick"])
                        && [flow.parameter.root(), flow.parameter]
                            .iter()
                            .any(|it| has_word(it.name(), &["Team"]));
                let decides_outcomes = is_sure
                    && !is_save
                    && !is_pick
                    && write.path().first().is_some_and(|&(it, _)| is_outcome(it))
                    && !is_locked(write.node);
                let relay = Relay { flow, state: property.name(), site, decides_outcomes };
                let is_clients_own =
                    property.skips_owner() || has_word(property.name(), &["Ready"]);
                (decides_outcomes || !is_clients_own).then_some(relay)
            }
            Sink::Argument { call, position } => {
                let state = attribute_set_by(call, position).or_else(|| score_set_by(call))?;
                let decides_outcomes = is_sure && has_word(state, OUTCOMES);
                Some(Relay { flow, state, site: call, decides_outcomes })
            }
            _ => None,
        }
    }
}

/// `Rounds = Sent;`, then `Rounds = FMath::Clamp(Rounds, 0, Most);` or `if (Rounds > Most) Rounds = Most;`.
fn is_clamped_next(write: Write<'_>) -> bool {
    let is_place = |it: Node<'_>| it.reads_as(write.place);
    let clamps = |later: Write<'_>| is_place(later.place) && later.is_capped();
    let caps = |branch: Node<'_>| {
        let (larger, cap) = branch.child(Role::Condition)?.ordered_operands(true)?;
        let is_capping =
            |it: Write<'_>| is_place(it.place) && it.value().is_some_and(|it| it.reads_as(cap));
        Some(is_place(larger) && branch.child(Role::Then)?.writes().any(is_capping))
    };
    let limits = |it: Node<'_>| {
        it.value().and_then(Node::as_write).is_some_and(clamps) || caps(it) == Some(true)
    };
    write.replaces_value() && write.node.following().into_iter().any(limits)
}

/// The replicated attribute that takes the argument at `position`, through the engine's setters.
fn attribute_set_by(call: Node<'_>, position: usize) -> Option<&str> {
    let (set, name) = match (call.name(), position) {
        ("SetNumericAttributeBase", 1) | ("ApplyModToAttribute", 2) => {
            let getter = call.argument(0)?.origin();
            (
                getter.receiver_class()?,
                getter.name().strip_prefix("Get")?.strip_suffix("Attribute")?,
            )
        }
        (setter, 0) if call.callee().is_none() => {
            (call.receiver_class()?, setter.strip_prefix("Set")?)
        }
        _ => return None,
    };
    let mut attributes =
        set.lineage().filter(|it| it.is_a("UAttributeSet")).flat_map(Class::properties);
    attributes.any(|it| it.name() == name && it.is_replicated()).then_some(name)
}

/// The engine's own replicated score.
fn score_set_by(call: Node<'_>) -> Option<&'static str> {
    let is_engine_setter = call.is_call_to(&["SetScore"]) && call.callee().is_none();
    (is_engine_setter && call.receiver_class()?.is_a("APlayerState")).then_some("Score")
}

/// `if (Gold >= Price)` asks whether the buyer can pay, and leaves the price to the buyer.
fn only_tests_funds(flow: &Flow<'_>) -> bool {
    let (Sink::Write(write), Some(check)) = (flow.sink, flow.check) else { return false };
    let mut tests = write.node.conditions().into_iter().map(|it| it.test);
    let is_funds = |side: Node<'_>| side.reads_as(write.place);
    let is_about_price =
        |test: Node<'_>| test.descendants().any(|it| it.local() == Some(flow.parameter));
    has_word(flow.parameter.name(), &["Price", "Cost"])
        && check.node.children().any(is_funds)
        && !tests.any(|test| test != check.node && is_about_price(test))
}

fn is_outcome(property: Property<'_>) -> bool {
    has_word(property.name(), OUTCOMES)
        && !has_word(property.name(), PRESENTATION)
        && (!property.name().ends_with("Type") || property.ty().element().is_some())
        && !matches!(property.ty().name(), "bool" | "FVector" | "FRotator" | "TSubclassOf")
        && !property.declaration().is_existence_test()
}

fn findings(rpc: Function<'_>) -> Vec<Finding> {
    let flows = rpc.flows();
    let damaging: Vec<_> = damage_flows(&flows).map(|(flow, _)| flow.parameter).collect();
    let others = flows.into_iter().filter(|flow| !damaging.contains(&flow.parameter));
    let relays: Vec<_> = others.filter_map(Relay::of).filter(|it| !is_scratch(rpc, it)).collect();
    // An outcome is the gravest use, so it is the one shown.
    let shown = relays.iter().find(|relay| relay.decides_outcomes).or(relays.first());
    shown.map(|shown| finding(rpc, shown, &relays)).into_iter().collect()
}

/// Whether the RPC goes on to empty the property, so that the value is gone before it could be sent.
fn is_scratch<'a>(rpc: Function<'a>, relay: &Relay<'a>) -> bool {
    let Some((property, site)) = relay.flow.replicated() else { return false };
    let empties = |write: &Write<'a>| {
        write.node.is_call_to(&["Empty", "Reset"]) && write.place.property() == Some(property)
    };
    let calls = relay.flow.hops.iter().filter_map(|hop| match hop {
        Hop::Call { site, .. } => Some(*site),
        _ => None,
    });
    let later: Vec<_> = calls.chain([site]).flat_map(Node::following).collect();
    let callees =
        later.iter().flat_map(|it| it.calls()).filter_map(Node::callee).filter(|&it| it != rpc);
    later
        .iter()
        .flat_map(|it| it.writes())
        .chain(callees.flat_map(Function::writes))
        .any(|it| empties(&it))
}

/// A switch has no illegal value, a look, a view angle or a preference decides nothing, and what the sender first sets on its own copy is the sender's to choose.
fn is_relayed_on_purpose<'a>(rpc: Function<'a>, relay: &Relay<'a>) -> bool {
    let sets_it_first = |sender: Function<'a>| {
        sender
            .replicated_writes()
            .any(|it| it.property.name() == relay.state && !it.mention.is_guarded())
    };
    const SENDERS_OWN: [&str; 19] = [
        "Pitch",
        "Yaw",
        "Aim",
        "Look",
        "Rotation",
        "Color",
        "Colour",
        "Emote",
        "Pose",
        "Tab",
        "Widget",
        "Settings",
        "Options",
        "Preferences",
        "Clipboard",
        "Vote",
        "Swatch",
        "Skin",
        "Cosmetic",
    ];
    let ty = relay.flow.parameter.declared_type().name();
    let is_own_text = matches!(ty, "FString" | "FText")
        && has_phrase(relay.state, &["Player Name", "Nickname", "Username", "Chat", "Message"]);
    matches!(ty, "bool" | "FRotator")
        || is_own_text
        || has_word(relay.state, &SENDERS_OWN)
        || has_word(rpc.name(), &SENDERS_OWN)
        // An author who wrote a real validator has chosen what to check.
        || !ty.starts_with(['F', 'T']) && rpc.validator().is_some_and(Function::can_refuse)
        || rpc.callers().any(|caller| sets_it_first(caller.function))
}

fn finding(rpc: Function<'_>, shown: &Relay<'_>, all: &[Relay<'_>]) -> Finding {
    let alike = || all.iter().filter(|relay| relay.decides_outcomes == shown.decides_outcomes);
    let message = format!(
        "`{}` puts the client's {} into replicated {} with nothing to limit it, so a modified client chooses the value. {}",
        rpc.name(),
        list(alike().map(|relay| relay.flow.parameter.name())),
        list(alike().map(|relay| relay.state)),
        if shown.decides_outcomes {
            "Let the server work the value out, or check it."
        } else {
            "Check it, unless it is meant to be relayed as sent."
        }
    );
    let finding =
        Finding::new(&RULE, shown.flow.parameter.location(), rpc.qualified_name(), message).level(
            match shown.decides_outcomes {
                true => Level::Warning,
                false if all.iter().all(|relay| is_relayed_on_purpose(rpc, relay)) => Level::Off,
                false => Level::Info,
            },
        );
    finding
        .via(shown.flow.steps())
        .related(shown.site.location(), format!("`{}` takes the value here", shown.state))
}

#[cfg(test)]
mod tests;
