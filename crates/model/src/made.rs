//! Objects that a machine made itself, and so has authority over.

use crate::{Function, Kind, Node, Property, has_word};

/// How many factories and assignments an object is followed through.
const DEPTH: u32 = 4;

const MAKERS: [&str; 6] = [
    "SpawnActor",
    "NewObject",
    "NewAbilityTask",
    "DuplicateObject",
    "BeginDeferred",
    "CreateDefaultSubobject",
];

impl Node<'_> {
    /// Whether this object was made in the same function, so that this machine is its authority.
    pub fn is_new_object(self) -> bool {
        is_new(self, DEPTH)
    }

    /// Whether this object is new, comes from a pool, or is kept in a member that only ever holds what its own machine made.
    pub(crate) fn is_made_here(self) -> bool {
        self.is_new_object()
            || may_be_from_pool(self)
            || self.uncast().callee().is_some_and(hands_on_from_pool)
            || self.uncast().property_read().is_some_and(holds_own_objects)
    }
}

fn is_new(object: Node<'_>, depth: u32) -> bool {
    let Some(deeper) = depth.checked_sub(1) else { return false };
    let made = object.uncast();
    if made.kind() != Kind::Call {
        let values = values_held(made);
        return !values.is_empty() && values.into_iter().all(|it| is_new(it, deeper));
    }
    let is_factory = |callee: Function<'_>| {
        callee
            .returns()
            .filter_map(Node::value)
            .any(|it| it.property().is_none() && is_new(it, deeper))
    };
    MAKERS.iter().any(|maker| made.name().starts_with(maker))
        || made.callee().is_some_and(is_factory)
}

/// Whether each value that `object` can hold is new, or is handed out by a pool.
fn may_be_from_pool(object: Node<'_>) -> bool {
    let is_pooled = |value: Node<'_>| {
        let call = value.uncast();
        call.kind() == Kind::Call
            && call
                .callee()
                .and_then(Function::class)
                .is_some_and(|it| has_word(it.name(), &["Pool", "Pooling"]))
    };
    let values = values_held(object);
    !values.is_empty() && values.into_iter().all(|it| is_pooled(it) || it.is_new_object())
}

fn hands_on_from_pool(factory: Function<'_>) -> bool {
    let mut results =
        factory.returns().filter_map(Node::value).filter(|it| it.kind() != Kind::Null);
    results.next().is_some_and(may_be_from_pool) && results.all(may_be_from_pool)
}

/// The objects that a local or member can hold at `mention`, where its own function shows them all.
fn values_held(mention: Node<'_>) -> Vec<Node<'_>> {
    let local = mention.local().filter(|it| it.kind() == Kind::Variable);
    if local.is_none() && mention.property().is_none() {
        return Vec::new();
    }
    let is_same = |place: Node<'_>| place.reads_as(mention) && place.local() == local;
    let assignments: Vec<_> = mention
        .root()
        .descendants()
        .filter(|it| it.kind() == Kind::Assign && it.precedes(mention))
        .filter(|it| it.operands().is_some_and(|(place, _)| is_same(place)))
        .collect();
    if local.is_none() && !assignments.iter().any(|it| it.always_precedes(mention)) {
        return Vec::new();
    }
    let assigned = assignments.iter().filter_map(|it| Some(it.operands()?.1));
    assigned.chain(local.and_then(Node::initializer)).filter(|it| it.kind() != Kind::Null).collect()
}

/// A component, or an object made during set-up, is matched to the server's by its name.
fn holds_own_objects(member: Property<'_>) -> bool {
    // A class's defaults cannot point to an object in the world.
    let is_set_elsewhere = member.is_editable() && !member.has_specifier("EditDefaultsOnly")
        || member.is_blueprint_writable();
    if member.is_replicated()
        || is_set_elsewhere
        || has_word(member.ty().pointee().name(), &["Component"])
    {
        return false;
    }
    let assignments = member.uses().filter(|it| it.is_assigned()).filter_map(Node::parent);
    let values = assignments.filter_map(|it| Some(it.operands()?.1));
    let mut values = values.filter(|it| it.kind() != Kind::Null).peekable();
    values.peek().is_some()
        && values.all(|it| it.is_new_object() && !it.function().is_some_and(Function::is_set_up))
}
