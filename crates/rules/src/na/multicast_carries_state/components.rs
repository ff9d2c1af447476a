//! The settings of a component that a late joiner never gets.

use uelint_model::{Class, Function, Node, Property, has_word};

use super::MOMENTARY;

/// Setters of a component that the engine does not replicate by default.
pub(super) const LASTING_SETTERS: &[&str] = &[
    "SetVisibility",
    "SetHiddenInGame",
    "SetStaticMesh",
    "SetSkeletalMesh",
    "SetSkeletalMeshAsset",
    "SetMaterial",
    "SetCollisionEnabled",
    "SetCollisionProfileName",
    "SetCollisionResponseToChannel",
    "SetCollisionResponseToAllChannels",
    "SetActorEnableCollision",
    "SetSimulatePhysics",
    "SetAllBodiesSimulatePhysics",
    "SetAllBodiesBelowSimulatePhysics",
    "AttachToComponent",
];

pub(super) fn sets_component(call: Node<'_>) -> bool {
    let Some(receiver) = call.object() else { return call.name() == "SetActorEnableCollision" };
    let is_widget = receiver.is_a("UWidget")
        || call.argument(0).is_some_and(|it| it.qualifier() == "ESlateVisibility");
    // The engine sends an actor's own attachment, and some settings of a replicated component.
    let is_replicated = call.name() == "AttachToComponent" && !receiver.is_a("USceneComponent")
        || call.is_call_to(&["AttachToComponent", "SetStaticMesh", "SetVisibility"])
            && receiver.property().is_some_and(is_set_to_replicate)
        || call.name() == "SetSimulatePhysics" && moves_with_its_actor(receiver);
    let is_momentary = has_word(receiver.name(), MOMENTARY) || receiver.is_a("UFXSystemComponent");
    !is_widget && !is_replicated && !is_momentary
}

/// Replicated movement also says whether the root component simulates.
fn moves_with_its_actor(component: Node<'_>) -> bool {
    const SWITCHES: [&str; 2] = ["SetReplicateMovement", "SetReplicatingMovement"];
    let is_root = |it: Node<'_>| {
        matches!(it.uncast().name(), "RootComponent" | "GetRootComponent")
            && it.uncast().is_on_self()
    };
    let makes_root = |mention: Node<'_>| {
        mention.parent().is_some_and(|user| match user.operands() {
            Some((left, right)) => user.name() == "=" && (is_root(left) || is_root(right)),
            None => user.is_call_to(&["SetRootComponent"]),
        })
    };
    let sends_movement = |class: Class<'_>| {
        let calls = class.lineage().flat_map(Class::functions).flat_map(Function::calls);
        let given = calls.filter(|it| it.is_call_to(&SWITCHES)).filter_map(|it| it.argument(0));
        let mut settings = given.chain(class.default("bReplicateMovement")).peekable();
        (settings.peek().is_some() || class.is_a("APawn"))
            && settings.all(|it| it.as_bool() == Some(true))
    };
    (is_root(component) || component.property().is_some_and(|it| it.uses().any(makes_root)))
        && component.uncast().is_on_self()
        && component.class().is_some_and(sends_movement)
}

fn is_set_to_replicate(component: Property<'_>) -> bool {
    let mut calls =
        component.uses().filter_map(Node::parent).filter(|it| it.is_call_to(&["SetIsReplicated"]));
    calls.any(|call| call.argument(0).and_then(Node::as_bool) == Some(true))
}
