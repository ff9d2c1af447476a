//! The changes to replicated properties, as the report and hovers list them.
//!
//! A struct's method is a [`Write`] only if it has no guard, which suits rules. A list of writers
//! needs the guarded ones too: they are how most fast arrays change. It also counts an attribute's
//! setters, and dirty marks.

use crate::{Function, Kind, Machines, Node, Property, Reach, Write};

/// How many of a struct's own methods a change is followed through.
const METHOD_DEPTH: u32 = 3;

const FAST_ARRAY_MARKS: &[&str] = &["MarkItemDirty", "MarkArrayDirty"];

#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub node: Node<'a>,
    pub property: Property<'a>,
    /// What the guards inside the called method let through.
    pub inner_gate: Reach,
}

impl<'a> Change<'a> {
    pub fn at(node: Node<'a>) -> Option<Self> {
        let by_call = || Self::whole(node, Self::stored_by(node)?.0);
        Self::by_write(node).or_else(by_call).or_else(|| Self::whole(node, marked_by(node)?))
    }

    /// [`Change::at`], and the rest of a call that changes several of its arguments.
    pub fn all_at(node: Node<'a>) -> impl Iterator<Item = Self> {
        let more = node.own_writes().skip(1).filter_map(Write::replicated);
        Self::at(node).into_iter().chain(more.filter_map(move |(it, _)| Self::whole(node, it)))
    }

    fn whole(node: Node<'a>, property: Property<'a>) -> Option<Self> {
        // The engine tests authority inside this one.
        let on =
            if node.name() == "ApplyModToAttribute" { Machines::AUTHORITY } else { Machines::ALL };
        property.is_replicated().then_some(Self { node, property, inner_gate: Reach::exactly(on) })
    }

    fn by_write(node: Node<'a>) -> Option<Self> {
        let (write, inner_gate) = match node.as_write() {
            Some(write) => (write, Reach::EVERYWHERE),
            None if node.kind() == Kind::Call => {
                let gate = changing_gate(node.callee()?, METHOD_DEPTH)?;
                (Write { node, place: node.object()? }, gate)
            }
            None => return None,
        };
        Some(Self { node, property: write.replicated()?.0, inner_gate })
    }

    /// The property that an attribute's setter or the push model's assigning macro sets, and the value.
    pub fn stored_by(call: Node<'a>) -> Option<(Property<'a>, Node<'a>)> {
        if call.is_call_to(&["COMPARE_ASSIGN_AND_MARK_PROPERTY_DIRTY"]) {
            return Some((named_by_macro(call)?, call.argument(2)?));
        }
        let access = call.as_attribute_use()?;
        Some((access.attribute, access.written_value()?))
    }

    /// In source order, without constructors, which set the same default on every machine.
    pub fn all_of(property: Property<'a>) -> Vec<Self> {
        let writes = property.writes().into_iter().map(|write| write.node);
        let mentions = property.declaration().project().mentions(property.name());
        let mut nodes: Vec<_> = writes.chain(mentions.filter_map(Node::parent)).collect();
        if property.is_attribute() {
            nodes.extend(property.attribute_uses().iter().map(|access| access.node));
        }
        nodes.retain(|it| it.function().is_some_and(|it| !it.is_constructor()));
        nodes.sort();
        nodes.dedup();
        let changes = nodes.into_iter().flat_map(Self::all_at).filter(|it| it.property == property);
        let (marks, mut changes): (Vec<_>, Vec<_>) =
            changes.partition(|change| marked_by(change.node).is_some());
        // A mark stands in for a write only where the write itself could not be followed.
        let written: Vec<_> = changes.iter().map(|change| change.node.root()).collect();
        changes.extend(marks.into_iter().filter(|mark| !written.contains(&mark.node.root())));
        changes.sort_by_key(|change| change.node);
        changes
    }

    pub fn runs_on(self) -> Reach {
        self.node.runs_on() & self.inner_gate
    }
}

/// The property that this call marks as changed.
fn marked_by(call: Node<'_>) -> Option<Property<'_>> {
    if call.is_call_to(FAST_ARRAY_MARKS) {
        return call.object()?.property();
    }
    call.is_call_to(&["MARK_PROPERTY_DIRTY_FROM_NAME"]).then(|| named_by_macro(call))?
}

/// The property in `MACRO(Class, Property, ..)`.
fn named_by_macro(call: Node<'_>) -> Option<Property<'_>> {
    let class = call.project().class(call.argument(0)?.name()).or(call.class())?;
    class.find_property(call.argument(1)?.name())
}

/// Where a struct's method changes what the struct sends. Nothing if it never does.
fn changing_gate(method: Function<'_>, depth: u32) -> Option<Reach> {
    let is_of_struct = method.class()?.reflection()?.name() == "USTRUCT";
    let deeper = depth.checked_sub(1).filter(|_| is_of_struct && !method.is_const())?;
    let gate = |node: Node<'_>| {
        if node.is_call_to(FAST_ARRAY_MARKS) || changes_sent_field(node) {
            return Some(node.gate());
        }
        let sibling = node.callee().filter(|_| node.kind() == Kind::Call && node.is_on_self())?;
        Some(node.gate() & changing_gate(sibling, deeper)?)
    };
    method.nodes().filter_map(gate).reduce(|a, b| a | b)
}

/// Whether this writes a field of `this` that is sent with it.
pub fn changes_sent_field(node: Node<'_>) -> bool {
    node.as_write().is_some_and(|write| {
        write.is_on_self() && write.path().iter().all(|(field, _)| !field.stays_local())
    })
}
