//! The changes to the items of an `FFastArraySerializer`, and their marks.

use super::items::{
    FUEL, are_picked_apart, array_of_item, as_array, gives_mutable, instanced_struct, is_appended,
    source,
};
use super::{DEPTH, Marking, needs_mark, shares_a_mark};
use crate::{Function, Kind, Node, Property, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemEdit {
    Add,
    Change,
    Remove,
}

/// An item added to, changed in or removed from a fast array.
#[derive(Clone, Copy)]
pub struct ItemChange<'a> {
    pub node: Node<'a>,
    pub edit: ItemEdit,
    /// The serializer's array of items.
    pub items: Property<'a>,
    /// The expression that stands for that array. It lies in another function when the item came from there.
    pub array: Node<'a>,
    /// For a change, the expression that stands for the item.
    pub item: Option<Node<'a>>,
    /// The token that best shows the change.
    pub token: Node<'a>,
}

impl<'a> ItemChange<'a> {
    /// The changes that `node` makes: two for a swap, else at most one.
    fn all_of(node: Node<'a>) -> impl Iterator<Item = Self> {
        let is_swap = node.is_swap();
        let swapped = node.arguments().take_while(move |_| is_swap);
        let swapped = swapped.filter_map(move |place| Self::of_item(node, place));
        swapped.chain(Self::of(node).filter(|_| !is_swap))
    }

    fn of(node: Node<'a>) -> Option<Self> {
        let whole =
            |edit, (items, array)| ItemChange { node, edit, items, array, item: None, token: node };
        if !matches!(node.kind(), Kind::Call | Kind::Assign | Kind::Update) {
            return None;
        }
        if node.is_call_to(&["RemoveCurrent", "RemoveCurrentSwap"]) {
            return Some(whole(ItemEdit::Remove, array_of_item(node.object()?, FUEL)?));
        }
        let write = node.as_write()?;
        let Some(found) = as_array(write.place, FUEL) else {
            return Self::of_item(node, write.place);
        };
        let name = node.name();
        let starts_with =
            |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        if node.callee().is_some() {
            // A method of the serializer is judged by its own body.
            None
        } else if starts_with(&["Add", "Emplace", "Insert", "Push", "Append"]) {
            Some(whole(ItemEdit::Add, found))
        } else if starts_with(&["Remove", "Empty", "Reset", "Pop", "SetNum", "Init"])
            || node.kind() == Kind::Assign
                && write.place.local().is_none()
                && !write.place.is_existence_test()
        {
            let token = if node.kind() == Kind::Call { node } else { write.place };
            Some(ItemChange { token, ..whole(ItemEdit::Remove, found) })
        } else {
            None
        }
    }

    /// Takes fields and subscripts off `place` until an item is left.
    fn of_item(node: Node<'a>, place: Node<'a>) -> Option<Self> {
        let (mut item, mut field) = (place, None);
        let mut is_behind_pointer = node.is_arrow();
        let (items, array) = loop {
            if let Some(found) = array_of_item(item, FUEL) {
                break found;
            }
            if let Some(holder) = instanced_struct(item) {
                (item, is_behind_pointer) = (holder, false);
                continue;
            }
            if is_behind_pointer || !matches!(item.kind(), Kind::Member | Kind::Index) {
                return None;
            }
            (field, is_behind_pointer) = (Some(item.name()), item.is_arrow());
            item = item.object()?;
        };
        let is_sent = match field {
            Some(name) => {
                !items.ty().element().and_then(Type::class)?.find_property(name)?.stays_local()
            }
            // An item that moves takes its ID along, and order is not sent.
            None if node.is_swap() => false,
            // Moving a pointer or an iterator changes no item.
            None => node.kind() == Kind::Call || item.local().is_none_or(Node::is_reference),
        };
        is_sent.then_some(ItemChange {
            node,
            edit: ItemEdit::Change,
            items,
            array,
            item: Some(item),
            token: if node.kind() == Kind::Call && !node.is_swap() { node } else { place },
        })
    }

    /// The expression for the serializer, unless that is `this`.
    fn holder(self) -> Option<Node<'a>> {
        let is_member = self.array.property() == Some(self.items);
        if is_member { self.array.object() } else { Some(self.array) }
    }

    /// Whether a find-or-add hands the new item out to be filled in, and some caller marks it.
    fn is_left_to_callers(self) -> bool {
        let Some(function) = self.node.function().filter(|&it| gives_mutable(it)) else {
            return false;
        };
        let items = Items { items: self.items, holder: self.holder(), changed: None };
        let mut handed = function.returns().filter_map(Node::value);
        function.returns().count() > 1
            && handed.all(|value| array_of_item(value, FUEL).is_some())
            && function.callers().any(|caller| items.is_marked_nearby(caller.site, true))
    }

    /// Whether a whole item is assigned. That clears its ID, so the engine sends it as a new one.
    fn replaces_item(self) -> bool {
        self.node.name() == "=" && self.node.as_write().map(|write| write.place) == self.item
    }

    /// Whether the changed item was added, or the array made afresh, earlier in the same function.
    fn is_of_new_item(self) -> bool {
        let scopes = self.node.ancestors().filter(|scope| scope.kind() == Kind::Block);
        let mut earlier = scopes
            .flat_map(Node::statements)
            .filter(|statement| matches!(statement.kind(), Kind::Statement | Kind::Declaration))
            .filter(|statement| !self.node.precedes(*statement))
            .flat_map(Node::calls);
        // A serializer may forward these to its array under the same names.
        let refills = |call: Node<'_>| {
            let array = call.object().and_then(|array| as_array(array, FUEL));
            call.is_call_to(&["SetNum", "Init", "Empty", "Reset"])
                && array.is_some_and(|(items, _)| items == self.items)
        };
        let adds = |other: ItemChange<'_>| other.edit == ItemEdit::Add && other.items == self.items;
        earlier.any(|call| refills(call) || ItemChange::of(call).is_some_and(adds))
    }
}

/// Whether `serializer` is a local, or a member that its class does not replicate.
fn is_unsent_copy(serializer: Node<'_>) -> bool {
    serializer.local().is_some_and(|local| !local.is_reference() && !local.is_pointer())
        || serializer.property().is_some_and(|member| {
            member.class().is_some_and(|class| class.is_a("UObject"))
                && !member.is_replicated()
                && !member.declaration().is_pointer()
        })
}

struct Items<'a> {
    items: Property<'a>,
    /// The expression for the serializer where the change is made, unless that is `this`.
    holder: Option<Node<'a>>,
    /// The item that needs a mark of its own. Any mark makes the engine look for new and missing items, but not inside known ones.
    changed: Option<Node<'a>>,
}

impl<'a> Items<'a> {
    /// Whether a parameter picks the `changed` item, and `caller` passes it after adding one.
    fn may_be_added_by(&self, changed: Node<'a>, caller: Node<'a>) -> bool {
        let mut calls = caller.calls().skip_while(|&call| {
            !ItemChange::of(call)
                .is_some_and(|it| it.edit == ItemEdit::Add && it.items == self.items)
        });
        changed.influences().into_iter().any(Node::names_parameter)
            && calls.any(|call| call.callee().is_some() && call.callee() == changed.function())
    }

    /// Whether `marked` is plainly not the changed item: it is added later, or is picked apart and has a change of its own.
    fn is_another(&self, marked: Node<'a>) -> bool {
        let Some(changed) = self.changed else { return false };
        let has_own_change = || {
            let changes = marked.root().descendants().flat_map(ItemChange::all_of);
            let mut items = changes.filter_map(|change| change.item);
            items.any(|it| are_picked_apart(it, changed) && !are_picked_apart(it, marked))
        };
        is_appended(marked) && comes_only_after(marked, changed)
            || are_picked_apart(marked, changed) && has_own_change()
    }
}

/// Whether the function of `first` gets to `later`, itself or in a helper, and never before `first`.
fn comes_only_after<'a>(later: Node<'a>, first: Node<'a>) -> bool {
    let Some(function) = later.function() else { return false };
    let leads_there = |call: &Node<'a>| {
        call.callee().is_some_and(|it| it.with_callees(DEPTH as usize).contains(&function))
    };
    let earliest = match later.root() == first.root() {
        true => Some(source(later)),
        false => first.root().calls().find(leads_there),
    };
    earliest.is_some_and(|it| first.precedes(it))
}

impl<'a> Marking<'a> for Items<'a> {
    fn is_mark(&self, call: Node<'a>) -> bool {
        let is_this_array = || {
            let (receiver, own) = (call.receiver_class(), self.items.class());
            let receiver = receiver.filter(|class| class.is_a("FFastArraySerializer"));
            receiver.zip(own).is_none_or(|(a, b)| a.is_kin_of(b))
        };
        let is_removal =
            || ItemChange::of(call).is_some_and(|other| other.edit == ItemEdit::Remove);
        match call.name() {
            "MarkItemDirty" => {
                call.argument(0).is_some_and(|item| !self.is_another(item)) && is_this_array()
            }
            "MarkArrayDirty" => {
                self.changed.is_none_or(|it| self.may_be_added_by(it, call.root()))
                    && is_this_array()
            }
            // An item that goes away need not send its last change.
            name if name.starts_with("Remove") || matches!(name, "Empty" | "Reset") => {
                self.changed.is_some() && is_removal()
            }
            name => call
                .project()
                .defines(name)
                .any(|body| body.contains("MarkItemDirty") || body.contains("MarkArrayDirty")),
        }
    }

    fn changes_a_copy(&self, call: Node<'a>) -> bool {
        let passed = match self.holder {
            None => call.object(),
            Some(holder) => {
                let position = holder.root().parameters().position(|it| Some(it) == holder.local());
                position
                    .filter(|_| call.callee() == holder.function())
                    .and_then(|it| call.argument(it))
            }
        };
        passed.is_some_and(|it| it.is_a("FFastArraySerializer") && is_unsent_copy(it))
    }

    fn is_change(&self, node: Node<'a>) -> bool {
        ItemChange::all_of(node).any(|change| change.items == self.items)
    }
}

impl<'a> Function<'a> {
    /// The changes to fast arrays that get no mark. Of those that one mark would serve, only the first.
    pub fn unmarked_item_changes(self) -> Vec<ItemChange<'a>> {
        let mut found: Vec<ItemChange<'a>> = Vec::new();
        for change in self.nodes().flat_map(ItemChange::all_of) {
            let changed =
                change.item.filter(|_| !change.replaces_item() && !change.is_of_new_item());
            let is_repeat = found.iter().any(|first| {
                first.items == change.items
                    && shares_a_mark(first.node, change.node)
                    && !first.item.zip(changed).is_some_and(|(a, b)| are_picked_apart(a, b))
            });
            if !is_repeat
                && needs_mark(change.node)
                && !change.holder().is_some_and(is_unsent_copy)
                && !change.is_left_to_callers()
                && !(Items { items: change.items, holder: change.holder(), changed })
                    .is_marked(change.node, DEPTH)
            {
                found.push(change);
            }
        }
        found
    }
}
