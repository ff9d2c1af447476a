//! Finds writes, and follows each through fields, elements and references to the properties that it changes.

mod outputs;

use crate::engine::ENGINE;
use crate::{Function, Kind, Node, Property, Role, Type, words};

/// How many references, getters and struct methods a write is followed through.
const DEPTH: u32 = 4;

/// The push model's setter, whose arguments are the class, the property, the value and the object.
pub(crate) const ASSIGNING_MACRO: &str = "COMPARE_ASSIGN_AND_MARK_PROPERTY_DIRTY";

/// An assignment, `++`, member initialiser, or call that changes its receiver or an output argument.
#[derive(Clone, Copy, Debug)]
pub struct Write<'a> {
    pub node: Node<'a>,
    /// The expression that changes.
    pub place: Node<'a>,
}

impl<'a> Write<'a> {
    /// The properties that change, each with its mention, innermost first: `Count`, `Items`, `List`
    /// for `List.Items[0].Count = 1`. The path stops at a pointer to another object.
    pub fn path(self) -> Vec<(Property<'a>, Node<'a>)> {
        let mut path = Vec::new();
        if self.node.is_arrow() && self.place.role() == Role::Object {
            pointee_path(self.place, DEPTH, &mut path);
        } else {
            place_path(self.place, DEPTH, &mut path);
        }
        path
    }

    /// What is left of the place without its fields and subscripts.
    fn variable(self) -> Node<'a> {
        let whole = |part: &Node<'a>| {
            part.object()
                .filter(|_| matches!(part.kind(), Kind::Member | Kind::Index) && !part.is_arrow())
        };
        std::iter::successors(Some(self.place), whole).last().unwrap_or(self.place)
    }

    /// Whether no field on its path is one that replication leaves out.
    fn is_sent(self) -> bool {
        self.path().iter().all(|(field, _)| !field.stays_local())
    }

    /// The outermost property that changes.
    pub fn property(self) -> Option<Property<'a>> {
        self.path().last().map(|&(property, _)| property)
    }

    /// The replicated property that changes, with its mention. A field that is not sent does not count.
    pub fn replicated(self) -> Option<(Property<'a>, Node<'a>)> {
        self.path()
            .into_iter()
            .find(|(property, _)| property.is_replicated() || property.stays_local())
            .filter(|(p, _)| p.is_replicated())
    }

    /// Whether the write changes a member of `this`.
    pub fn is_on_self(self) -> bool {
        self.path()
            .last()
            .is_some_and(|(property, mention)| property.class().is_some() && mention.is_on_self())
    }

    /// The assigned value, or the last argument of the method or initialiser that is not the place itself.
    pub fn value(self) -> Option<Node<'a>> {
        if self.node.name() == ASSIGNING_MACRO {
            return self.node.argument(2);
        }
        let is_output = self.place.role() == Role::Argument && self.node.callee().is_some();
        let given = || self.node.arguments().filter(|&it| it != self.place && !is_output).last();
        self.node.child(Role::Right).or_else(given)
    }
}

fn place_path<'a>(place: Node<'a>, depth: u32, path: &mut Vec<(Property<'a>, Node<'a>)>) {
    let Some(deeper) = depth.checked_sub(1) else { return };
    match place.kind() {
        Kind::Name | Kind::Member | Kind::Initializer => {
            if let Some(referent) =
                place.local().filter(|local| local.is_reference()).and_then(Node::initializer)
            {
                return place_path(referent, deeper, path);
            }
            path.extend(place.property().map(|property| (property, place)));
        }
        Kind::Index => {}
        Kind::Unary if place.name() == "*" => {
            return place
                .value()
                .into_iter()
                .for_each(|pointer| pointee_path(pointer, deeper, path));
        }
        Kind::Call => match place.callee() {
            Some(getter) => {
                path.extend(getter.exposed_path(deeper).into_iter().map(|(it, _)| (it, place)))
            }
            None if ENGINE.element_accessors.contains(place.name()) => {}
            None => return,
        },
        _ => return,
    }
    match place.object() {
        Some(_) if place.kind() == Kind::Call && place.callee().is_some() && path.is_empty() => {}
        Some(object) if place.is_arrow() => pointee_path(object, depth, path),
        Some(object) => place_path(object, depth, path),
        None => {}
    }
}

/// Follows a pointer only where it plainly points into a property: `&Items[0]`, `Items.FindByPredicate(..)`.
fn pointee_path<'a>(pointer: Node<'a>, depth: u32, path: &mut Vec<(Property<'a>, Node<'a>)>) {
    let source = pointer
        .local()
        .filter(|local| !local.is_reference())
        .and_then(Node::value)
        .unwrap_or(pointer);
    let inner = match (source.kind(), source.name()) {
        (Kind::Unary, "&") => source.value(),
        (Kind::Call, "Find" | "FindByKey" | "FindByPredicate") if source.callee().is_none() => {
            Some(source)
        }
        _ => None,
    };
    if let Some((inner, deeper)) = inner.zip(depth.checked_sub(1)) {
        place_path(inner, deeper, path);
    }
}

impl<'a> Node<'a> {
    /// The write that this node makes. Of a swap's two, one that outlives the function.
    pub fn as_write(self) -> Option<Write<'a>> {
        self.write_within(DEPTH)
    }

    /// The writes that this node itself makes: two for a swap, one for each output argument, else at most one.
    pub fn own_writes(self) -> impl Iterator<Item = Write<'a>> {
        let first = self.as_write();
        let other = |it: Write<'a>| Some(Write { node: self, place: it.value()? });
        let filler = first.and_then(|_| self.callee());
        let outputs = filler.into_iter().flat_map(move |it| self.output_arguments(it, DEPTH));
        let more = outputs.filter(move |&it| first.is_some_and(|first| first.place != it));
        let swapped = first.filter(|_| self.is_swap()).and_then(other);
        first.into_iter().chain(swapped).chain(more.map(move |place| Write { node: self, place }))
    }

    pub(crate) fn is_swap(self) -> bool {
        self.kind() == Kind::Call
            && ENGINE.swaps.contains(self.name())
            && self.object().is_none()
            && self.arguments().count() == 2
            && self.callee().is_none()
    }

    fn write_within(self, depth: u32) -> Option<Write<'a>> {
        let place = match self.kind() {
            Kind::Assign => self.child(Role::Left)?,
            Kind::Update => self.value()?,
            Kind::Initializer => self,
            Kind::Call if ENGINE.changes_first_argument(self.qualifier(), self.name()) => {
                self.argument(0)?
            }
            Kind::Call if self.name() == ASSIGNING_MACRO => self.argument(1)?,
            Kind::Call if self.is_swap() => {
                self.arguments().min_by_key(|it| it.local().is_some_and(|it| !it.is_reference()))?
            }
            Kind::Call if self.is_call_to(&["RemoveCurrent", "RemoveCurrentSwap"]) => {
                let iterator = self.object()?.local()?.initializer()?;
                iterator.object().filter(|_| iterator.is_call_to(&["CreateIterator"]))?
            }
            Kind::Call => match self.callee() {
                Some(callee) => self
                    .object()
                    .filter(|_| callee.changes_own_struct(depth))
                    .or_else(|| self.output_arguments(callee, depth).next())?,
                None => self.object().filter(|&it| {
                    ENGINE.mutators.contains(self.name()) || self.is_unseen_mutator_of(it)
                })?,
            },
            _ => return None,
        };
        Some(Write { node: self, place })
    }

    /// `Stacks.AddStack(Tag, 1);` on a struct whose source is elsewhere, such as in another plugin.
    pub(crate) fn is_unseen_mutator_of(self, object: Node<'a>) -> bool {
        let is_unseen = |ty: Type<'_>| ty.name().starts_with('F') && ty.class().is_none();
        matches!(words(self.name()).next(), Some("Add" | "Remove" | "Set"))
            && !ENGINE.mutators.contains(self.name())
            && !self.is_arrow()
            // A binding is never sent.
            && !self.arguments().filter_map(Node::ty).any(|ty| ty.name().starts_with("FOn"))
            && self.parent().is_some_and(|it| it.kind() == Kind::Statement)
            && object.property().is_some_and(|it| it.is_replicated() && is_unseen(it.ty()))
    }

    /// The writes at or beneath this node.
    pub fn writes(self) -> impl Iterator<Item = Write<'a>> {
        self.descendants().flat_map(Node::own_writes)
    }
}

impl<'a> Function<'a> {
    pub fn writes(self) -> impl Iterator<Item = Write<'a>> {
        self.nodes().flat_map(Node::own_writes)
    }

    /// The path of what this getter returns a mutable reference to.
    fn exposed_path(self, depth: u32) -> Vec<(Property<'a>, Node<'a>)> {
        let (declaration, mut path) = (self.declaration(), Vec::new());
        if declaration.is_reference()
            && !declaration.is_const()
            && let Some(place) = self.returns().last().and_then(Node::value)
        {
            place_path(place, depth, &mut path);
            // A member that is returned as it is costs no depth.
            if path.is_empty() {
                path.extend(place.property().map(|property| (property, place)));
            }
        }
        path
    }

    /// Whether what this getter hands out is part of the object that it is called on.
    pub fn exposes_own_state(self) -> bool {
        !self.is_static()
            && self.exposed_path(DEPTH).last().is_some_and(|&(property, mention)| {
                mention.is_on_self() && mention.property() == Some(property)
            })
    }

    /// Whether this method of a struct changes, with no guard of its own, a field that would replicate.
    fn changes_own_struct(self, depth: u32) -> bool {
        let Some(deeper) = depth.checked_sub(1) else { return false };
        let is_struct = self
            .class()
            .and_then(|class| class.reflection())
            .is_some_and(|macro_call| macro_call.name() == "USTRUCT");
        let changes = |node: Node<'a>| match node
            .callee()
            .filter(|_| node.kind() == Kind::Call && node.is_on_self())
        {
            Some(sibling) if sibling.class().is_some() && sibling.changes_own_struct(deeper) => {
                true
            }
            // A mark shows a change, however the item was reached.
            None if node.is_call_to(&["MarkItemDirty", "MarkArrayDirty"]) => node.is_on_self(),
            _ => {
                node.write_within(deeper).is_some_and(|write| write.is_on_self() && write.is_sent())
            }
        };
        is_struct
            && !self.is_const()
            && self.nodes().any(|node| changes(node) && !node.is_guarded())
    }
}

impl<'a> Property<'a> {
    /// Every write that changes this property or a part of it, through a getter's reference too.
    pub fn writes(self) -> Vec<Write<'a>> {
        let mut roots: Vec<Node<'a>> = self.uses().map(Node::root).collect();
        let getters = roots
            .iter()
            .filter_map(|root| root.function())
            .filter(|function| function.exposed_path(DEPTH).iter().any(|&(it, _)| it == self));
        let through_getters: Vec<_> =
            getters.flat_map(Function::callers).map(|caller| caller.site.root()).collect();
        roots.extend(through_getters);
        roots.sort();
        roots.dedup();
        let changes_this =
            |write: &Write<'a>| write.path().iter().any(|&(property, _)| property == self);
        roots.into_iter().flat_map(Node::writes).filter(changes_this).collect()
    }
}
