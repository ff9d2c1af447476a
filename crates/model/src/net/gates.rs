//! Works out which machines the guards in a function let through to each of its nodes.

use super::bindings::lambda_filter;
use super::helpers::helper_truth;
use super::roles::{case_filter, fall_filter, past_switch};
use super::stops::passes;
use super::truth::{DEPTH, either, truth};
use super::{Machines, Reach};
use crate::{Condition, Function, Kind, Node, Role, has_word};

pub(super) struct Gates<'a> {
    root: Node<'a>,
    by_node: Box<[Reach]>,
    depth: u32,
    /// How many of the first nodes have their guards read.
    read: u32,
}

impl<'a> Gates<'a> {
    pub fn of(root: Node<'a>, depth: u32) -> Self {
        Gates::of_first(root, root.data.size, depth)
    }

    pub fn of_first(root: Node<'a>, read: u32, depth: u32) -> Self {
        let by_node = vec![Reach::EVERYWHERE; root.data.size as usize].into();
        let mut gates = Gates { root, by_node, depth, read };
        gates.fill(root, Reach::EVERYWHERE);
        let holds_callback = |local: &Node<'_>| {
            local.kind() == Kind::Variable
                && (local.value().is_some_and(|it| it.kind() == Kind::Lambda)
                    || local.declared_type().name() == "FTimerDelegate")
        };
        root.descendants().filter(holds_callback).for_each(|local| gates.defer(local));
        gates
    }

    /// A lambda or a timer's delegate that is kept in a local runs only for those who call it or hand it on.
    fn defer(&mut self, local: Node<'a>) {
        let named = self.root.descendants().filter(|it| *it != local && it.name() == local.name());
        let binding = |mention: Node<'a>| {
            mention.parent().filter(|it| {
                mention.is_assigned()
                    || it.name().starts_with("Bind") && it.object() == Some(mention)
            })
        };
        let (bindings, uses): (Vec<_>, Vec<_>) = named.partition(|&it| binding(it).is_some());
        let Some(users) = uses.into_iter().map(|it| self.at(it)).reduce(|a, b| a | b) else {
            return;
        };
        for code in bindings.into_iter().filter_map(binding).chain(local.value()) {
            self.fill(code, self.at(code) & users);
        }
    }

    pub fn at(&self, node: Node<'_>) -> Reach {
        self.by_node[(node.id - self.root.id) as usize]
    }

    /// Records `gate` for `node` and narrows it for the nodes beneath. Returns who can get past `node`.
    fn fill(&mut self, node: Node<'a>, gate: Reach) -> Reach {
        let position = node.id - self.root.id;
        if position >= self.read {
            self.by_node[position as usize..][..node.data.size as usize].fill(gate);
            return if node.always_exits() { Reach::NOWHERE } else { Reach::EVERYWHERE };
        }
        self.by_node[position as usize] = gate;
        match node.kind() {
            Kind::Block | Kind::Case => self.sequence(node, gate),
            Kind::If | Kind::Ternary => self.branches(node, gate),
            Kind::Loop if node.name() != "do" => {
                let test = node.child(Role::Condition).map(|test| truth(test, self.depth));
                let inside = test.map_or(gate, |test| gate & test.when_true);
                for child in node.children() {
                    let follows_test = matches!(child.role(), Role::Body | Role::Update);
                    self.fill(child, if follows_test { inside } else { gate });
                }
                Reach::EVERYWHERE
            }
            Kind::Binary if node.continues_on().is_some() => {
                if let Some((left, right)) = node.operands() {
                    let test = truth(left, self.depth);
                    self.fill(left, gate);
                    self.fill(
                        right,
                        gate & if node.continues_on() == Some(true) {
                            test.when_true
                        } else {
                            test.when_false
                        },
                    );
                }
                Reach::EVERYWHERE
            }
            kind => {
                let inner = if kind == Kind::Lambda { gate & lambda_filter(node) } else { gate };
                for child in node.children() {
                    self.fill(child, inner);
                }
                match kind {
                    Kind::Return | Kind::Break | Kind::Continue | Kind::Goto => Reach::NOWHERE,
                    Kind::Switch => past_switch(node),
                    Kind::Statement => {
                        node.value().map_or(Reach::EVERYWHERE, |value| passes(value, self.depth))
                    }
                    _ => Reach::EVERYWHERE,
                }
            }
        }
    }

    fn sequence(&mut self, list: Node<'a>, gate: Reach) -> Reach {
        let file = list.file();
        let has_branches = !file.facts().directives.branches.is_empty();
        let (mut passing, mut falling) = (Reach::EVERYWHERE, Reach::NOWHERE);
        for statement in list.children() {
            if statement.kind() == Kind::Case {
                let filter = case_filter(statement) | falling;
                falling = filter & self.fill(statement, gate & filter) & fall_filter(statement);
                continue;
            }
            let is_conditional = has_branches
                && file.branch_around(statement.span()) != file.branch_around(list.span());
            let is_built = |for_server: bool| {
                let flags = |name: &str| (name == "UE_SERVER").then_some(for_server);
                is_conditional.then(|| file.is_compiled(statement.span(), &flags)).flatten()
            };
            let for_clients = is_built(false);
            let build =
                if for_clients == Some(false) { Machines::AUTHORITY } else { Machines::ALL };
            let past = self.fill(statement, gate & passing & Reach::exactly(build));
            // A `return` under `#if` leaves the rest alive in other builds.
            if past != Reach::NOWHERE || !is_conditional {
                passing = passing & past;
            } else if for_clients == Some(true) && is_built(true) == Some(false) {
                passing = passing & Reach::exactly(Machines::AUTHORITY);
            }
        }
        passing
    }

    fn branches(&mut self, node: Node<'a>, gate: Reach) -> Reach {
        let Some(test) = node.child(Role::Condition).map(|test| truth(test, self.depth)) else {
            return Reach::EVERYWHERE;
        };
        let (mut past_then, mut past_else) = (Reach::EVERYWHERE, Reach::EVERYWHERE);
        for child in node.children() {
            match child.role() {
                Role::Then => past_then = self.fill(child, gate & test.when_true),
                Role::Else => past_else = self.fill(child, gate & test.when_false),
                _ => _ = self.fill(child, gate),
            }
        }
        if past_then == past_else {
            past_then
        } else if is_there_to_be_asked(node) {
            // As with `if (Owner && !Owner->HasAuthority()) return;`, nothing shows that a client lacks it.
            either(test.when_true & past_then, test.when_false & past_else)
        } else {
            test.when_true & past_then | test.when_false & past_else
        }
    }
}

/// Whether `choice` tests a pointer only so that its branch can ask that object which machine this is.
fn is_there_to_be_asked(choice: Node<'_>) -> bool {
    let test = choice.child(Role::Condition).filter(|it| it.is_existence_test());
    let is_pointer = |object: Node<'_>| {
        test.into_iter().flat_map(Node::descendants).any(|it| it.name() == object.name())
    };
    let inner = choice.child(Role::Then).into_iter().flat_map(Node::statements);
    let mut asked = inner.filter_map(|it| it.child(Role::Condition)).flat_map(Node::calls);
    test.is_some() && asked.any(|call| call.object().is_some_and(is_pointer))
}

/// Whether `test` asks which machine this is, and does not just need a pointer, itself or in its helper.
fn is_choice(test: Node<'_>, depth: u32) -> bool {
    let helper = test.origin().callee().and_then(Function::body).zip(depth.checked_sub(1));
    let asks_inside =
        |(body, deeper): (Node<'_>, u32)| body.simple_parts().any(|it| is_choice(it, deeper));
    test.is_net_test() && !test.is_existence_test() && helper.is_none_or(asks_inside)
}

impl Function<'_> {
    /// Whether this is named as an authority test, and its body bears that out.
    pub fn is_authority_test(self) -> bool {
        self.return_type().name() == "bool"
            && has_word(self.name(), &["Authority", "Authoritative", "Server"])
            && self.definition().is_some_and(Node::is_short)
            && helper_truth(self, DEPTH).is_some_and(|truth| truth.when_true.is_server_only())
    }
}

impl Node<'_> {
    /// The machines that the guards in this node's own function let through to it.
    pub fn gate(self) -> Reach {
        let root = self.root();
        if root.kind() != Kind::Function {
            return Reach::EVERYWHERE;
        }
        let gates = self.project().memos[self.file.id as usize]
            .gates(root.data.link, || Gates::of(root, DEPTH).by_node);
        gates[(self.id - root.id) as usize]
    }

    /// Whether an authority test in this node's own function dominates it.
    pub fn is_guarded(self) -> bool {
        !self.gate().reaches_client()
    }

    /// Whether the code has chosen its machines. A null test of a controller narrows them only by accident.
    pub fn is_behind_machine_test(self) -> bool {
        self.gate() != Reach::EVERYWHERE
            && (self.gate().known != Machines::AUTHORITY | Machines::OWNER
                || self.conditions().iter().any(|known| is_choice(known.test, DEPTH)))
    }

    /// Whether the tests before this ask for local control, and not for a bot's, which is the server's.
    pub fn is_left_to_own_player(self) -> bool {
        let is_for_bots = |it: Condition<'_>| {
            it.test.name() == if it.holds { "IsBotControlled" } else { "IsPlayerControlled" }
        };
        self.gate().known == Machines::LOCAL && !self.conditions_through_helpers().any(is_for_bots)
    }

    /// Whether this stands behind a test that the authority always fails, whoever calls its function.
    pub fn is_behind_client_test(self) -> bool {
        self.gate().reaches_client() && self.shuts_out_authority()
    }

    /// Whether the tests before this let no authority through. They may let nobody through.
    pub fn shuts_out_authority(self) -> bool {
        !self.gate().possible.intersects(Machines::AUTHORITY)
    }

    /// Whether this expression's result depends on the machine, as an authority or locality test's does.
    /// A long helper may refuse clients too, but it is called for its work.
    pub fn is_net_test(self) -> bool {
        let test = truth(self, DEPTH);
        let helper = || self.as_condition(true).test.origin().callee()?.definition();
        !self.is_literal()
            && (test.when_true != Reach::EVERYWHERE || test.when_false != Reach::EVERYWHERE)
            && helper().is_none_or(Node::is_short)
    }

    /// The machines on which this test can give `result`.
    pub fn machines_where(self, result: bool) -> Reach {
        truth(self, DEPTH).when(result)
    }
}
