//! Properties registered with `bIsPushBased`.

use super::owner::Owner;
use super::{DEPTH, Marking, needs_mark};
use crate::{Function, Kind, Node, Property, ReplicatedWrite, Rpc, Write, has_word, is_macro_name};

struct Pushed<'a> {
    property: Property<'a>,
    /// Where the write in question names it.
    mention: Node<'a>,
}

impl<'a> Marking<'a> for Pushed<'a> {
    fn is_mark(&self, call: Node<'a>) -> bool {
        let (name, property) = (call.name(), self.property.name());
        let names_it = || call.descendants().any(|node| node.name() == property);
        let names_none = || call.descendants().all(|node| node.kind() != Kind::Text);
        if name.starts_with("MarkPropertyDirty") {
            return names_it() || names_none();
        }
        if !is_macro_name(name) || self.is_for_another_object(call) {
            return false;
        }
        // These forms take a reflected property, which could be any.
        if name.starts_with("MARK_PROPERTY_DIRTY") && !name.contains("FROM_NAME") {
            return true;
        }
        let mut bodies = call.project().defines(name).filter(|body| has_word(body, &["Dirty"]));
        has_word(name, &["Dirty"]) && names_it()
            || bodies.any(|body| names_it() || crate::has_identifier(body, property))
    }

    fn is_change(&self, node: Node<'a>) -> bool {
        node.own_writes()
            .filter_map(Write::replicated)
            .any(|(property, _)| property == self.property)
    }
}

impl<'a> Pushed<'a> {
    /// Whether `mark` names a second object, whose property the same function writes too.
    fn is_for_another_object(&self, mark: Node<'a>) -> bool {
        let is_beside =
            mark.name().ends_with("DIRTY_FROM_NAME") && mark.root() == self.mention.root();
        let marked = mark.argument(2).filter(|_| is_beside).map(Owner::named_by);
        marked.filter(|it| *it != Owner::of(self.mention)).is_some_and(|marked| {
            let mut written = mark.root().writes().filter_map(Write::replicated);
            written.any(|(it, mention)| it == self.property && Owner::of(mention) == marked)
        })
    }

    fn marks_in(&self, function: Function<'a>) -> impl Iterator<Item = Node<'a>> {
        function.calls().filter(|&call| self.is_mark(call))
    }

    /// Whether the engine waits for a mark before it sends the property.
    fn waits_for_marks(&self) -> bool {
        // What is sent only at first is compared afresh for each new client.
        let is_pushed = self.property.registration().is_some_and(|registration| {
            registration.is_push_based()
                && !matches!(registration.condition(), Some("COND_Never" | "COND_InitialOnly"))
        });
        // By default the engine checks a fast array by its own keys, so only a project that marks one relies on it.
        let is_marked_somewhere = || {
            let mut mentions = self.property.project.mentions(self.property.name());
            mentions.any(|mention| mention.parent().is_some_and(|call| self.is_mark(call)))
        };
        is_pushed && (!self.property.ty().is_a("FFastArraySerializer") || is_marked_somewhere())
    }

    /// A client's pointer clears itself when its target is destroyed.
    fn is_destroyed_before(&self, site: Node<'a>) -> bool {
        site.root().calls().any(|call| {
            call.name() == "Destroy"
                && call.precedes(site)
                && call.object().and_then(Node::property) == Some(self.property)
        }) && (site.name() == "Reset" || site.children().any(|it| it.kind() == Kind::Null))
    }

    /// Whether a callback marks the property apart from any change, as a tick does to limit the rate of updates.
    fn is_marked_by(&self, is_callback: impl Fn(Function<'a>) -> bool) -> bool {
        let stands_alone = |mark: Node<'a>| {
            let block = mark.statement().and_then(Node::parent);
            let mut beside = block
                .into_iter()
                .flat_map(Node::statements)
                .filter(|statement| statement.kind() == Kind::Statement)
                .flat_map(Node::descendants);
            !has_word(mark.name(), &["Assign"]) && !beside.any(|node| self.is_change(node))
        };
        let functions = self.property.class().into_iter().flat_map(|class| class.functions());
        let marks = |call: Node<'a>| {
            self.is_mark(call)
                || call.callee().is_some_and(|it| self.marks_in(it).any(stands_alone))
        };
        let mut calls = functions.filter(|&it| is_callback(it)).flat_map(Function::calls);
        calls.any(|call| marks(call) && stands_alone(call))
    }
}

/// Whether the object only now joins what replicates, so that all of it is sent.
fn is_sent_whole(found: ReplicatedWrite<'_>) -> bool {
    let Some(object) = found.mention.object().and_then(Node::local) else { return false };
    let enlists = |call: Node<'_>| {
        let is_replicated_list = || call.as_write().is_some_and(|it| it.replicated().is_some());
        call.argument(0).and_then(Node::local) == Some(object)
            && (call.is_call_to(&["AddReplicatedSubObject"])
                || call.is_call_to(&["Add", "AddUnique", "Emplace", "Insert", "Push"])
                    && is_replicated_list())
    };
    is_subobject(found.property)
        && found.write.node.following().into_iter().flat_map(Node::calls).any(enlists)
}

/// Whether the object has just left the replicated list, or the subobjects, that held it.
fn is_no_longer_sent(found: ReplicatedWrite<'_>) -> bool {
    let Some(object) = found.mention.object().and_then(Node::local) else { return false };
    let names_it = |node: Node<'_>| node.local() == Some(object);
    let delists = |call: Node<'_>| {
        let is_replicated_list = || call.as_write().is_some_and(|it| it.replicated().is_some());
        call.name().starts_with("Remove")
            && call.precedes(found.write.node)
            && (call.is_call_to(&["RemoveReplicatedSubObject"]) || is_replicated_list())
            && call.arguments().flat_map(Node::influences).any(names_it)
    };
    is_subobject(found.property) && found.write.node.root().calls().any(delists)
}

/// An actor or a component replicates whether or not a list holds it.
fn is_subobject(property: Property<'_>) -> bool {
    !property.class().is_some_and(|class| class.is_any(&["AActor", "UActorComponent"]))
}

impl<'a> Function<'a> {
    /// The writes of push-based properties that get no mark. Of those that one mark would serve, only the first.
    pub fn unmarked_push_writes(self) -> Vec<ReplicatedWrite<'a>> {
        let mut found: Vec<ReplicatedWrite<'a>> = Vec::new();
        // A multicast makes the same change on each client.
        for write in self.replicated_writes().filter(|_| self.rpc() != Some(Rpc::Multicast)) {
            let (site, pushed) =
                (write.write.node, Pushed { property: write.property, mention: write.mention });
            let is_left_to_callback = || {
                self.rpc().is_none()
                    && !self.is_blueprint_callable()
                    && pushed.is_marked_by(Function::is_tick)
                    || pushed.is_marked_by(|it| it.name() == "PreReplication")
            };
            let is_repeat = found.iter().any(|first| {
                first.property == write.property
                    && Owner::of(first.mention) == Owner::of(write.mention)
                    && first.write.node.shares_block_with(site)
            });
            let is_kept_by_each_machine = || {
                let may_be_unplaced = self.class().is_some_and(|it| !it.has_known_ancestry())
                    && site.runs_on().is_unknown();
                (site.runs_on().reaches_client() || may_be_unplaced)
                    && (self.is_part_of(|it| it.name() == "BeginPlay")
                        || write.property.is_replication_switch())
            };
            // An unseen struct may be a fast array, which marks itself.
            let may_mark_itself = || site.is_unseen_mutator_of(write.write.place);
            if !is_repeat
                && pushed.waits_for_marks()
                && !write.is_withheld_by_subclass()
                && needs_mark(site)
                && !write.is_on_new_object()
                && !write.is_on_defaults()
                && !is_sent_whole(write)
                && !is_no_longer_sent(write)
                && !pushed.is_destroyed_before(site)
                && !pushed.is_marked(site, DEPTH)
                && !is_left_to_callback()
                && !is_kept_by_each_machine()
                && !may_mark_itself()
            {
                found.push(write);
            }
        }
        found
    }
}
