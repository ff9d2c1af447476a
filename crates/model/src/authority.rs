//! Questions about who changes replicated state, shared by the authority rules and the report.

use rustc_hash::FxHashSet;

use crate::{
    Evidence, Function, Increment, Link, Machines, Node, Property, Role, Rpc, Type, Write,
};

/// A write of a replicated property.
#[derive(Clone, Copy)]
pub struct ReplicatedWrite<'a> {
    pub write: Write<'a>,
    pub property: Property<'a>,
    /// Where the write names the property.
    pub mention: Node<'a>,
}

impl<'a> ReplicatedWrite<'a> {
    /// Whether no client in a match is sent the property, or its owner is not and keeps its own value.
    fn is_client_owned(self) -> bool {
        let is_unsent = self.property.registration().is_some_and(|registration| {
            registration.is_never_sent() || registration.condition() == Some("COND_ReplayOnly")
        });
        // Where every other write is guarded, the condition only saves bandwidth.
        let is_servers = || {
            let mut others = self.property.writes();
            others.retain(|it| it.node.function().is_some_and(|f| !f.is_set_up()));
            others.retain(|it| it.node.root() != self.mention.root());
            !others.is_empty() && others.iter().all(|it| it.node.is_guarded())
        };
        let may_have_owner = !self.property.class().is_some_and(|it| it.is_a("AGameStateBase"));
        is_unsent
            || self.is_withheld_by_subclass()
            || self.property.class().is_some_and(|it| it.is_a("UAnimInstance"))
            || may_have_owner
                && self.property.skips_owner()
                && !is_servers()
                && !self.steps_on_own_notice()
    }

    /// Whether the written object is of a subclass that switches the property off.
    pub(crate) fn is_withheld_by_subclass(self) -> bool {
        let class = match self.mention.object().filter(|_| !self.mention.is_on_self()) {
            Some(object) => object.ty().and_then(Type::class),
            None => self.mention.class(),
        };
        class.is_some_and(|class| class.withholds(self.property))
    }

    /// Whether the property's own OnRep leads here, and the write moves it on from the value that has just arrived.
    pub fn steps_on_own_notice(self) -> bool {
        let node = self.write.node;
        let is_notice =
            |path: Evidence<'_>| path.starts_at_on_rep_of(self.property) && path.can_reach(node);
        self.write.as_increment().is_some_and(Increment::is_by_one)
            && node.function().is_some_and(|it| it.client_paths().any(is_notice))
    }

    /// The writes of the same property that other functions make in play.
    pub fn later_writes(self) -> impl Iterator<Item = Node<'a>> {
        let own = self.write.node.root();
        let is_in_play = |function: Function<'_>| !function.runs_at_start();
        let writes = self.property.writes().into_iter().map(|write| write.node);
        writes.filter(move |write| write.root() != own && write.function().is_some_and(is_in_play))
    }

    /// Whether the object was made in the same function, so that this machine is its authority.
    pub fn is_on_new_object(self) -> bool {
        self.mention.object().is_some_and(Node::is_new_object)
    }

    pub(crate) fn is_on_defaults(self) -> bool {
        self.mention.object().is_some_and(is_defaults)
    }
}

/// A class's default object is never sent.
fn is_defaults(object: Node<'_>) -> bool {
    object.uncast().is_call_to(&["GetDefaultObject", "GetMutableDefault"])
}

impl<'a> Function<'a> {
    pub fn replicated_writes(self) -> impl Iterator<Item = ReplicatedWrite<'a>> {
        self.writes().filter_map(|write| {
            write.replicated().map(|(property, mention)| ReplicatedWrite {
                write,
                property,
                mention,
            })
        })
    }

    /// The writes of server-owned state that ship with no test of the machine before them, here or in the getter that hands the state out.
    /// A test of local control is none: it keeps out the server, and not the client.
    pub fn unguarded_writes(self) -> impl Iterator<Item = ReplicatedWrite<'a>> {
        self.replicated_writes().filter(move |found| {
            let node = found.write.node;
            let handed_out = found.mention.callee().and_then(|getter| getter.returns().last());
            let is_mistaken = || node.is_left_to_own_player() && !self.is_predicted();
            (!node.is_behind_machine_test() || is_mistaken())
                && !handed_out.is_some_and(Node::is_guarded)
                && node.ships() != Some(false)
                && !found.is_client_owned()
                && !found.mention.object().is_some_and(Node::is_made_here)
                && !found.is_on_defaults()
        })
    }

    /// Whether a client that runs this also tells the server, here or in a callee. A write beside that is prediction.
    pub fn asks_server(self) -> bool {
        self.requests().next().is_some()
    }

    /// Whether a write of `property` here goes with a request for the same change.
    pub fn predicts(self, property: Property<'a>) -> bool {
        let changes_it = |rpc: Function<'a>| {
            let mut writes = rpc.with_callees(1).into_iter().flat_map(Function::replicated_writes);
            !rpc.is_sound() || writes.any(|it| it.property == property)
        };
        // One that is sent only in some further state is about that state.
        let goes_with_write = |call: Node<'a>| {
            let mut tests = call.conditions();
            tests.retain(|it| !it.test.is_net_test() && !it.test.is_existence_test());
            let is_shared = |write: Node<'a>| {
                let known = write.conditions();
                tests.iter().all(|it| known.iter().any(|other| other.test == it.test))
            };
            let mut writes =
                self.replicated_writes().filter(|it| it.property == property).peekable();
            writes.peek().is_none() || writes.any(|it| is_shared(it.write.node))
        };
        let is_own_request = |call: Node<'a>| {
            call.function() == Some(self) && call.is_on_self() && goes_with_write(call)
        };
        // The RPC of an unseen class knows nothing of the project's properties.
        let is_unseen = |ty: Type<'a>| ty.class().is_none_or(|class| class.file().is_none());
        let may_be_ours = |call: Node<'a>| !call.object().and_then(Node::ty).is_some_and(is_unseen);
        self.requests().any(|call| {
            is_own_request(call) || call.callee().map_or_else(|| may_be_ours(call), changes_it)
        })
    }

    /// The Server RPCs that a client can send from here or from a callee.
    fn requests(self) -> impl Iterator<Item = Node<'a>> {
        let sends = |call: &Node<'_>| {
            let is_engine_rpc = call.callee().is_none()
                && (call.name().starts_with("Server") || call.name().starts_with("CallServer"));
            (call.rpc() == Some(Rpc::Server) || is_engine_rpc)
                && call.gate().possible.intersects(Machines::CLIENTS)
        };
        self.with_callees(1).into_iter().flat_map(Function::calls).filter(sends)
    }

    /// For a Server RPC: whether only the server itself is seen to call it.
    pub fn is_called_only_by_server(self) -> bool {
        let mut callers = self.all_callers().peekable();
        !self.is_blueprint_callable()
            && callers.peek().is_some()
            && callers.all(|it| !it.site.runs_on().possible.intersects(Machines::CLIENTS))
    }

    /// The functions from which a client is known to reach this one, nearest first.
    pub fn client_callers(self) -> Vec<Function<'a>> {
        let mut seen = FxHashSet::from_iter([self]);
        let mut found = vec![self];
        let mut next = 0;
        while let Some(&function) = found.get(next) {
            let callers = function
                .callers()
                .filter(|caller| caller.carries.reaches_client() && caller.link != Link::Input);
            found.extend(
                callers.map(|caller| caller.function).filter(|&caller| seen.insert(caller)),
            );
            next += 1;
        }
        found.split_off(1)
    }

    /// Whether only clients enter this function of their own accord: an input handler, a Client RPC, a widget, an OnRep.
    pub fn is_client_entry(self) -> bool {
        self.entry().is_some_and(|(reach, _)| reach.is_client_only())
            || self.callers().any(|caller| caller.link == Link::Input)
    }
}

impl<'a> Property<'a> {
    /// The functions that write it on a client ahead of the server.
    pub fn predictors(self) -> impl Iterator<Item = Function<'a>> {
        let open = self.writes().into_iter().filter(|write| !write.node.is_guarded());
        open.filter_map(|write| write.node.function())
            .filter(move |it| it.rpc().is_none() && it.predicts(self))
    }

    /// Whether some client writes it ahead of the server, or the server holds it back for one that does.
    pub fn is_predicted(self) -> bool {
        self.predictors().next().is_some() || self.is_owner_only() && self.can_stop_replicating()
    }

    /// Whether a client hands its own copy to a Server RPC, as it does with input that it gathers for each frame, or to a saved move.
    pub fn is_sent_to_server(self) -> bool {
        let is_unpacked =
            |it: Node<'_>| it.is_assigned() && it.root().name() == "UpdateFromCompressedFlags";
        let calls = self.uses().filter(|it| it.role() == Role::Argument).filter_map(Node::parent);
        calls
            .filter(|call| call.rpc() == Some(Rpc::Server))
            .any(|call| call.runs_on().reaches_client())
            || self.uses().any(is_unpacked)
    }

    /// Whether the project turns its replication on and off, and so leaves clients their own copy at times.
    pub fn can_stop_replicating(self) -> bool {
        self.uses().filter_map(Node::parent).any(|call| call.name().contains("ACTIVE_OVERRIDE"))
    }
}
