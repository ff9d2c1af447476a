//! Tells a client that strays into server code from one that runs it on purpose.

use crate::engine::ENGINE;
use crate::{
    Caller, Class, Evidence, Function, Kind, Link, Machines, Node, Property, Reach,
    ReplicatedWrite, Write,
};

/// The longer a chain of calls, the likelier that some condition on the way rules clients out.
const LONGEST_CHAIN: usize = 4;

impl<'a> Function<'a> {
    /// How a client comes to run this, leaving out the calls that only the server's state lets through.
    pub fn client_path(self) -> Option<Evidence<'a>> {
        self.client_paths().next()
    }

    /// Such a way through each of its callers, shortest first.
    pub fn client_paths(self) -> impl Iterator<Item = Evidence<'a>> {
        let mut taken = Vec::new();
        let mut is_done = false;
        std::iter::from_fn(move || {
            let avoid =
                |caller: Caller<'a>| is_server_matter(caller.site) || taken.contains(&caller.site);
            let path = (!is_done).then(|| self.evidence_avoiding(Machines::CLIENTS, avoid))??;
            is_done = path.chain.is_empty();
            taken.extend(path.chain.first().map(|caller| caller.site));
            Some(path)
        })
    }

    /// Whether there is such a way, or one through an object that the client made and keeps, which
    /// may go on to act on the server's objects.
    pub fn is_run_by_clients(self) -> bool {
        let avoid = |Caller { site, .. }: Caller<'_>| {
            site.object().is_some_and(Node::is_new_object) || site.waits_for_server_state()
        };
        self.evidence_avoiding(Machines::CLIENTS, avoid).is_some()
    }

    /// How a client comes to run this on its own: not to replay what the server did, not to
    /// predict what it will do, and not to set up or tear down its own copy.
    pub fn stray_client_path(self) -> Option<Evidence<'a>> {
        if self.is_set_up() || self.is_teardown() {
            return None;
        }
        self.evidence_avoiding(Machines::CLIENTS, is_deliberate)
            .filter(|path| path.chain.len() <= LONGEST_CHAIN && !self.is_written_for_clients())
    }

    /// Whether clients also run this at the server's word, or it asks whether it is on the owner's machine.
    fn is_written_for_clients(self) -> bool {
        let asks_if_local = |call: Node<'_>| call.machines_where(true).known == Machines::LOCAL;
        self.client_callers().into_iter().any(Function::is_replay)
            || self.calls().any(asks_if_local)
    }

    /// How one of the clients among `machines` comes to run this with no Server RPC sent on the way,
    /// and past no test that was written for the server and for some clients.
    pub fn unasking_path(self, machines: Machines) -> Option<Evidence<'a>> {
        let is_for_both = |site: Node<'_>| {
            site.is_behind_machine_test()
                && site.gate().possible.intersects(Machines::SERVER)
                && !site.is_left_to_own_player()
        };
        let asks = |caller: Caller<'_>| {
            caller.link != Link::Input && caller.function.asks_server() || is_for_both(caller.site)
        };
        self.evidence_avoiding(Machines::CLIENTS & machines, asks).filter(|_| !self.asks_server())
    }

    /// Whether the engine runs this before the first replicated values arrive and replace what it wrote.
    pub fn is_set_up(self) -> bool {
        self.is_constructor() || ENGINE.set_up.contains(self.name())
    }

    /// Whether this has run by the time that play starts: set-up, or `BeginPlay`.
    pub fn runs_at_start(self) -> bool {
        self.is_set_up() || self.name() == "BeginPlay"
    }

    /// Whether the engine runs this as the object goes away.
    pub fn is_teardown(self) -> bool {
        self.name().starts_with('~') || ENGINE.teardown.contains(self.name())
    }

    /// Whether the engine has a callback of this name, in some class.
    pub fn is_named_as_callback(self) -> bool {
        ENGINE.callbacks.iter().any(|callbacks| callbacks.names.contains(self.name()))
    }

    /// Whether clients enter this function to act on what the server sent.
    pub fn is_replay(self) -> bool {
        let is_client_callback = |reach: Reach| !reach.possible.intersects(Machines::AUTHORITY);
        self.rpc().is_some() || self.entry().is_some_and(|(reach, _)| is_client_callback(reach))
    }

    /// Whether a client runs this ahead of the server.
    pub fn is_predicted(self) -> bool {
        self.is_in("UGameplayAbility")
            || self.is_in("UCharacterMovementComponent")
            || self.asks_server()
    }
}

fn is_deliberate(caller: Caller<'_>) -> bool {
    let (from, site) = (caller.function, caller.site);
    match caller.link {
        Link::Input => return false,
        Link::Call if from.is_set_up() || from.is_teardown() => return true,
        // On a client, most delegates announce something that has just replicated.
        Link::Delegate if !caller.binder().is_some_and(binds_contact_event) => return true,
        _ => {}
    }
    from.is_replay()
        || site.gate() != Reach::EVERYWHERE
        || from.is_predicted()
        || caller.leaves_play_alone()
}

impl Caller<'_> {
    /// Whether a client that gets to this call only sets something up, or changes nothing of the server's.
    pub fn leaves_play_alone(self) -> bool {
        is_server_matter(self.site) || changes_by_zero(self.site) || is_late_set_up(self.site)
    }
}

/// `if (!State) { State = Find(); ... }` is set-up that waits for its object to arrive.
fn is_late_set_up(call: Node<'_>) -> bool {
    let is_filled_first = |member: Property<'_>| {
        let mut writes = call.root().writes().filter(|it| it.property() == Some(member));
        writes.any(|it| {
            it.node.precedes(call) && it.value().is_some_and(|v| v.origin().kind() == Kind::Call)
        })
    };
    let missing = call.conditions_through_helpers().filter(|it| !it.holds).map(|it| it.test);
    let pointers = missing.filter(|it| it.is_existence_test()).map(Node::tested_pointer);
    pointers.filter_map(Node::property).any(is_filled_first)
}

/// Whether the call is on an object that this machine made, or waits for state that only the server has.
fn is_server_matter(call: Node<'_>) -> bool {
    call.object().is_some_and(Node::is_made_here) || call.waits_for_server_state()
}

fn binds_contact_event(binder: Node<'_>) -> bool {
    let is_contact = |event: &str| crate::has_word(event, &["Overlap", "Hit", "Bounce"]);
    binder.object().is_some_and(|event| is_contact(event.origin().name()))
}

/// `AddScore(0)`, a common way to refresh a display.
fn changes_by_zero(call: Node<'_>) -> bool {
    let is_zero = |argument: Node<'_>| argument.as_number() == Some(0.0);
    let is_passed_zero = |amount: Node<'_>| {
        let parameters = amount.influences().into_iter().filter_map(Node::local);
        let mut positions = parameters.filter_map(Node::parameter_position).peekable();
        positions.peek().is_some() && positions.all(|at| call.argument(at).is_some_and(is_zero))
    };
    let adds_nothing = |found: ReplicatedWrite<'_>| {
        found.write.as_increment().and_then(|it| it.amount).is_some_and(is_passed_zero)
    };
    // One with no write of its own may hand its only argument on.
    let is_idle = |callee: Function<'_>| match callee.replicated_writes().next() {
        Some(_) => callee.replicated_writes().all(adds_nothing),
        None => call.argument(1).is_none(),
    };
    call.arguments().any(is_zero) && call.callee().is_some_and(is_idle)
}

impl Evidence<'_> {
    /// Whether a callback on every machine gets here only in some state, which clients may never be in.
    pub fn depends_on_state(&self, site: Node<'_>) -> bool {
        let is_everywhere =
            self.origin().entry().is_some_and(|(reach, _)| reach.is_on_both_sides());
        let mut steps = self.chain.iter().map(|caller| caller.site).chain([site]);
        let origin = self.origin();
        let is_switched = || {
            origin.is_tick() && origin.class().is_some_and(Class::starts_without_tick)
                || self.chain.iter().filter_map(|it| it.binder()).any(Node::binds_dormant_contact)
        };
        is_everywhere
            && !self.starts_at_input()
            && (steps.any(Node::is_behind_state) || is_switched())
    }

    /// Whether the way starts in the OnRep of `property`.
    pub fn starts_at_on_rep_of(&self, property: Property<'_>) -> bool {
        self.origin().notified_properties().any(|own| own == property)
    }

    /// Whether a tick gets here only in some state, so that nothing shows that a client ever does.
    pub fn waits_in_tick(&self, site: Node<'_>) -> bool {
        self.origin().is_tick() && !self.chain.is_empty() && self.depends_on_state(site)
    }

    /// Whether the way starts where clients are meant to do the server's work over again.
    pub fn is_deliberate(&self) -> bool {
        let origin = self.origin();
        // What is only bound there runs later, for reasons of its own.
        let is_bound = self.chain.iter().any(|caller| caller.link == Link::Delegate);
        origin.is_replay() && !is_bound
            || (origin.is_set_up() || origin.is_teardown()) && self.is_all_calls()
            || self.chain.iter().any(|caller| changes_by_zero(caller.site))
    }
}

impl Node<'_> {
    /// Whether a `switch`, or a test of a flag or mode that play changes, stands before this.
    fn is_behind_state(self) -> bool {
        let is_state = |member: Property<'_>| {
            let is_in_play =
                |write: &Write<'_>| write.node.function().is_some_and(|it| !it.is_set_up());
            (matches!(member.ty().name(), "bool" | "uint8") || member.ty().is_enum())
                && member.writes().iter().any(is_in_play)
        };
        let tests = self.conditions_through_helpers().flat_map(|known| known.test.descendants());
        self.ancestors().any(|around| around.kind() == Kind::Switch)
            || tests.filter_map(Node::property).any(is_state)
    }
}
