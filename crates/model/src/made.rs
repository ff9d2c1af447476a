//! Objects that a machine made itself, and so has authority over.

use crate::{Function, Kind, Node, Property, has_word};

impl Node<'_> {
    /// Whether this object was made in the same function, so that this machine is its authority.
    pub fn is_new_object(self) -> bool {
        const MAKERS: [&str; 6] = [
            "SpawnActor",
            "NewObject",
            "NewAbilityTask",
            "DuplicateObject",
            "BeginDeferred",
            "CreateDefaultSubobject",
        ];
        let mut made = self.origin();
        if made.is_call_to(&["Cast", "CastChecked"]) {
            made = made.argument(0).map_or(made, Node::origin);
        }
        let is_made = |node: Node<'_>| {
            node.kind() == Kind::Call && MAKERS.iter().any(|maker| node.name().starts_with(maker))
        };
        let is_factory = |callee: Function<'_>| {
            callee.returns().filter_map(Node::value).any(|value| is_made(value.origin()))
        };
        is_made(made) || made.kind() == Kind::Call && made.callee().is_some_and(is_factory)
    }

    /// Whether this object is new, or is kept in a member that only ever holds what its own machine made.
    pub(crate) fn is_made_here(self) -> bool {
        self.is_new_object() || self.uncast().property().is_some_and(holds_own_objects)
    }
}

/// A component, or an object made during set-up, is matched to the server's by its name.
fn holds_own_objects(member: Property<'_>) -> bool {
    let is_set_elsewhere = ["EditAnywhere", "EditInstanceOnly", "BlueprintReadWrite"]
        .iter()
        .any(|key| member.has_specifier(key));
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
