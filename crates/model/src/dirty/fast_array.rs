//! Whether each change of a fast array gets the mark that it needs.

use super::item_changes::{ItemChange, ItemEdit};
use super::items::{FUEL, are_picked_apart, array_of_item, gives_mutable, is_appended, source};
use super::owner::Owner;
use super::{DEPTH, Marking, needs_mark};
use crate::{Function, Kind, Node, Role, Write, has_word};

impl<'a> ItemChange<'a> {
    /// Whether a find-or-add hands the new item out to be filled in, and some caller marks it.
    fn is_left_to_callers(self) -> bool {
        let Some(function) = self.node.function().filter(|&it| gives_mutable(it)) else {
            return false;
        };
        let items = Items { change: self, changed: None };
        let mut handed = function.returns().filter_map(Node::value);
        function.returns().count() > 1
            && handed.all(|value| array_of_item(value, FUEL).is_some())
            && function.callers().any(|caller| items.is_marked_nearby(caller.site, true))
    }

    /// Whether a flag or a list of the project's own notes the change, and some mark waits on that.
    fn is_noted_for_later(self) -> bool {
        let notes = self.node.following().into_iter().filter_map(|it| it.value()?.as_write());
        let notes = notes.filter_map(|it| it.place.property());
        let marks = |mention: Node<'_>| {
            mention.root() != self.node.root()
                && (mention.is_tested() || mention.role() == Role::Range)
                && mention.root().calls().any(|it| it.is_call_to(&["MarkItemDirty"]))
        };
        notes.filter(|it| has_word(it.name(), &["Dirty", "Pending"])).any(|it| it.uses().any(marks))
    }

    /// The serializer, where the change itself shows which one that is.
    fn owner(self) -> Option<Owner<'a>> {
        let is_named =
            self.array.property() == Some(self.items) && self.array.root() == self.node.root();
        is_named.then(|| Owner::of(self.array))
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
    change: ItemChange<'a>,
    /// The item that needs a mark of its own. Any mark makes the engine look for new and missing items, but not inside known ones.
    changed: Option<Node<'a>>,
}

impl<'a> Items<'a> {
    /// Whether `other` is in a loop that goes on with the change: it fills in new items, or sweeps out emptied ones.
    fn is_finished_by(&self, other: ItemChange<'a>) -> bool {
        let own = self.change.node;
        let goes_on = match other.edit {
            ItemEdit::Change => self.change.edit == ItemEdit::Add || own.name() == "SetNum",
            ItemEdit::Remove => {
                own.name() == "=" && own.operands().is_some_and(|it| it.1.is_blank())
            }
            ItemEdit::Add => false,
        };
        goes_on && other.node.enclosing_loop().is_some_and(|around| !around.contains(own))
    }

    /// Whether `removal` came first, or takes out only the items in which a stepped number has run out.
    fn leaves_survivors(&self, removal: Node<'a>) -> bool {
        let own = self.change.node;
        let is_chosen = |step: Write<'a>| {
            let later = own.following().into_iter().filter_map(|it| it.child(Role::Condition));
            let mut tested = later.flat_map(Node::influences);
            removal.name().starts_with("RemoveAll")
                || own.is_tested()
                || tested.any(|it| it.name() == step.place.name())
        };
        let leaves_some = |write: &Write<'a>| {
            let is_all = |it: Node<'_>| {
                it.reads_as(write.place) && it.parent().is_some_and(|it| it.name() != "-=")
            };
            write.as_increment().is_some_and(|step| {
                !step.amount.and_then(Node::local).into_iter().flat_map(Node::sources).any(is_all)
            })
        };
        removal.root() == own.root() && removal.precedes(own)
            || own.as_write().filter(leaves_some).is_some_and(is_chosen)
    }

    /// Whether `mark` is called on a second serializer, which the same function changes too.
    fn is_for_another_array(&self, mark: Node<'a>) -> bool {
        let marked = Some(Owner::of(mark));
        let mut changes = mark.root().descendants().flat_map(ItemChange::all_of);
        mark.root() == self.change.node.root()
            && self.change.owner().is_some()
            && self.change.owner() != marked
            && changes.any(|it| it.owner() == marked)
    }

    /// Whether a parameter picks the `changed` item, and `caller` passes it after adding one.
    fn may_be_added_by(&self, changed: Node<'a>, caller: Node<'a>) -> bool {
        let mut calls = caller.calls().skip_while(|&call| {
            !ItemChange::of(call)
                .is_some_and(|it| it.edit == ItemEdit::Add && it.items == self.change.items)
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
        // A find-or-add marks only what it adds.
        let is_in_finder = || {
            let finder = source(changed).callee().filter(|it| {
                let mut handed = it.returns().filter_map(Node::value);
                handed.any(|value| array_of_item(value, FUEL).is_some() && !is_appended(value))
            });
            finder.is_some() && finder == marked.function()
        };
        is_appended(marked) && (comes_only_after(marked, changed) || is_in_finder())
            || are_picked_apart(marked, changed) && has_own_change()
    }
}

/// Whether `removal` may take out the `changed` item, and no path leaves between the two.
fn may_remove<'a>(removal: Node<'a>, changed: Node<'a>) -> bool {
    let code = || changed.root().descendants();
    let is_between = |it: &Node<'a>| changed.precedes(*it) && it.precedes(removal);
    let leaves = |it: Node<'a>| matches!(it.kind(), Kind::Return | Kind::Continue);
    let index = removal.argument(0).filter(|_| removal.name().starts_with("RemoveAt"));
    let is_removed = |item: &Node<'a>| {
        item.kind() == Kind::Index && crate::read_alike(item.children().last(), index)
    };
    if removal.name() == "Pop" {
        return source(changed).is_call_to(&["Last", "Top"]);
    }
    removal.root() != changed.root()
        || !code().filter(is_between).any(leaves)
            && !code().filter(is_removed).any(|it| are_picked_apart(it, changed))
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
            let (receiver, own) = (call.receiver_class(), self.change.items.class());
            let receiver = receiver.filter(|class| class.is_a("FFastArraySerializer"));
            receiver.zip(own).is_none_or(|(a, b)| a.is_kin_of(b))
                && !self.is_for_another_array(call)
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
            name if name.starts_with("Remove") || matches!(name, "Empty" | "Reset" | "Pop") => {
                self.changed.is_some_and(|it| may_remove(call, it))
                    && is_removal()
                    && !self.leaves_survivors(call)
            }
            name => call
                .project()
                .defines(name)
                .any(|body| body.contains("MarkItemDirty") || body.contains("MarkArrayDirty")),
        }
    }

    fn changes_a_copy(&self, call: Node<'a>) -> bool {
        let passed = match self.change.holder() {
            None => call.object(),
            Some(holder) => {
                let position = holder.local().and_then(Node::parameter_position);
                position
                    .filter(|_| call.callee() == holder.function())
                    .and_then(|it| call.argument(it))
            }
        };
        passed.is_some_and(|it| it.is_a("FFastArraySerializer") && is_unsent_copy(it))
    }

    fn is_change(&self, node: Node<'a>) -> bool {
        ItemChange::all_of(node).any(|it| it.items == self.change.items && !self.is_finished_by(it))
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
                    && first.owner().zip(change.owner()).is_none_or(|(a, b)| a == b)
                    && first.node.shares_block_with(change.node)
                    && !first.item.zip(changed).is_some_and(|(a, b)| are_picked_apart(a, b))
            });
            if !is_repeat
                && needs_mark(change.node)
                && !change.holder().is_some_and(is_unsent_copy)
                && !change.is_left_to_callers()
                && !change.is_noted_for_later()
                && !(Items { change, changed }).is_marked(change.node, DEPTH)
            {
                found.push(change);
            }
        }
        found
    }
}
