//! Ticks and collisions that a class keeps switched off on clients. Neither setting replicates.

use smol_str::SmolStr;

use super::Machines;
use crate::{Class, Condition, Function, Kind, Node, Role, has_word};

#[derive(Clone, PartialEq)]
enum Feature {
    Tick,
    CanTick,
    ActorCollision,
    /// Of the component in this member, or from this getter.
    Collision(SmolStr),
    Overlaps(SmolStr),
}

/// One place that switches a feature.
#[derive(PartialEq)]
pub(super) struct Toggle {
    feature: Feature,
    is_in_constructor: bool,
    /// Whether its function runs by the time that play starts.
    is_at_start: bool,
    /// Where it may leave the feature on.
    on: Machines,
    /// Where it is sure to switch the feature off, if its function runs.
    off: Machines,
}

const TICK_SETTERS: [&str; 3] =
    ["SetActorTickEnabled", "SetComponentTickEnabled", "SetTickFunctionEnable"];

/// The feature that `node` switches, and the value that it gives.
fn setting(node: Node<'_>) -> Option<(Feature, Node<'_>)> {
    if node.kind() == Kind::Assign {
        let (place, value) = node.operands()?;
        let is_own = || place.object().is_some_and(Node::is_on_self);
        let feature = match place.name() {
            "bStartWithTickEnabled" => Feature::Tick,
            "bCanEverTick" => Feature::CanTick,
            _ => return None,
        };
        return is_own().then_some((feature, value));
    }
    if node.kind() != Kind::Call {
        return None;
    }
    let component = || Some(node.object()?.origin().name().into());
    let feature = match node.name() {
        name if TICK_SETTERS.contains(&name) => {
            let is_own_tick = |it: Node<'_>| it.name().starts_with("Primary") && it.is_on_self();
            (node.is_on_self() || node.object().is_some_and(is_own_tick))
                .then_some(Feature::Tick)?
        }
        "SetActorEnableCollision" if node.is_on_self() => Feature::ActorCollision,
        "SetCollisionEnabled" | "SetCollisionProfileName" => Feature::Collision(component()?),
        "SetGenerateOverlapEvents" => Feature::Overlaps(component()?),
        _ => return None,
    };
    Some((feature, node.argument(0)?))
}

/// The machines that get to `value` and may find it to mean "on".
fn on_where(value: Node<'_>) -> Machines {
    if value.kind() == Kind::Ternary {
        let choices = [Role::Then, Role::Else].into_iter().filter_map(|role| value.child(role));
        return choices.map(on_where).fold(Machines::NONE, |all, some| all | some);
    }
    match value.descendants().any(|it| it.name().starts_with("NoCollision")) {
        true => Machines::NONE,
        false => (value.gate() & value.machines_where(true)).possible,
    }
}

/// Who is sure to get to `node` once its function is entered.
fn sure_to_run(node: Node<'_>) -> Machines {
    let is_receiver = |test: Node<'_>| {
        node.object().is_some_and(|it| it.reads_as(test) || it.local() == Some(test))
    };
    let is_plain = |it: &Condition<'_>| {
        it.test.is_net_test() || it.test.is_existence_test() || it.holds && is_receiver(it.test)
    };
    let is_sure = node.lambda().is_none() && node.conditions().iter().all(is_plain);
    if is_sure { node.gate().known } else { Machines::NONE }
}

impl Toggle {
    /// Those in the function and, for one that starts play, what its own helpers switch off.
    pub fn all_in(function: Function<'_>) -> Vec<Toggle> {
        let mut toggles = Toggle::written_in(function);
        if function.runs_at_start() && !function.is_constructor() {
            let own_calls = function.calls().filter(|it| it.is_on_self() && it.rpc().is_none());
            for (call, helper) in own_calls.filter_map(|it| Some((it, it.callee()?))) {
                let lent = Toggle::written_in(helper).into_iter().filter(|it| !it.is_at_start);
                toggles.extend(lent.map(|it| Toggle {
                    is_at_start: true,
                    on: Machines::NONE,
                    off: it.off & sure_to_run(call),
                    ..it
                }));
            }
        }
        toggles
    }

    fn written_in(function: Function<'_>) -> Vec<Toggle> {
        let toggle = |node: Node<'_>| {
            let (feature, value) = setting(node)?;
            let on = on_where(value);
            Some(Toggle {
                feature,
                is_in_constructor: function.is_constructor(),
                is_at_start: function.runs_at_start(),
                on,
                off: sure_to_run(node).without(on),
            })
        };
        function.nodes().filter_map(toggle).collect()
    }
}

/// Whether the class's own code has a feature that `counts` off on every client, and on for the server.
fn keeps_from_clients(class: Class<'_>, counts: impl Fn(&Feature) -> bool) -> bool {
    let mut classes: Vec<_> = class.lineage().collect();
    classes.reverse();
    let toggles: Vec<_> =
        classes.into_iter().flat_map(Class::functions).flat_map(Toggle::all_in).collect();
    toggles.iter().map(|it| &it.feature).filter(|it| counts(it)).any(|feature| {
        let (defaults, later): (Vec<_>, Vec<_>) =
            toggles.iter().filter(|it| it.feature == *feature).partition(|it| it.is_in_constructor);
        let default = defaults.last().map_or(Machines::NONE, |it| it.off);
        let off = later.iter().filter(|it| it.is_at_start).fold(default, |all, it| all | it.off);
        let on = later.iter().fold(Machines::ALL.without(off), |all, it| all | it.on);
        on.intersects(Machines::AUTHORITY) && !on.intersects(Machines::CLIENTS)
    })
}

impl Feature {
    /// Whether the overlap or hit `event`, of one component or else of the actor, needs this.
    fn allows(&self, event: &str, source: Option<Node<'_>>) -> bool {
        let is_source = |component: &str| source.is_none_or(|it| it.name() == component);
        match self {
            Feature::ActorCollision => source.is_none_or(Node::is_on_self),
            Feature::Collision(component) => is_source(component),
            Feature::Overlaps(component) => is_source(component) && has_word(event, &["Overlap"]),
            Feature::Tick | Feature::CanTick => false,
        }
    }
}

/// Whether only the server has the overlap or hit `event`.
fn keeps_contact(class: Class<'_>, event: &str, source: Option<Node<'_>>) -> bool {
    has_word(event, &["Overlap", "Hit"]) && keeps_from_clients(class, |it| it.allows(event, source))
}

impl Node<'_> {
    /// Whether this binds an overlap or hit of something that a constructor switches off, and that
    /// the class is seen to switch on only where no client is known to run.
    pub(crate) fn binds_dormant_contact(self) -> bool {
        let Some((event, class)) = self.object().zip(self.class()) else { return false };
        let source = event.object().map(Node::origin);
        let nodes = class.lineage().flat_map(Class::functions).flat_map(Function::nodes);
        let settings = nodes.filter_map(setting).filter(|it| it.0.allows(event.name(), source));
        let (off, on): (Vec<_>, Vec<_>) =
            settings.map(|(_, value)| value).partition(|&value| on_where(value).is_empty());
        let is_default = |value: &Node<'_>| value.function().is_some_and(Function::is_constructor);
        off.iter().any(is_default)
            && !on.is_empty()
            && !on.iter().any(|it| is_default(it) || it.runs_on().reaches_client())
    }
}

/// Whether the engine's `callback` in `class` is a tick or a contact that is off on clients.
pub(super) fn is_off_on_clients(class: Class<'_>, callback: &str) -> bool {
    match callback {
        "Tick" | "TickActor" | "TickComponent" => {
            keeps_from_clients(class, |it| matches!(it, Feature::Tick | Feature::CanTick))
        }
        _ => keeps_contact(class, callback, None),
    }
}

/// Whether `binder` listens for overlaps or hits of something that collides only on the server.
pub(super) fn is_servers_contact(binder: Node<'_>) -> bool {
    binder.object().zip(binder.class()).is_some_and(|(event, class)| {
        keeps_contact(class, event.name(), event.object().map(Node::origin))
    })
}
