//! What the body of an RPC does with a parameter.

use uelint_model::{Function, Kind, Node, Role, Rpc, has_word};

use crate::na::owner::runs_for_clients;

/// How many calls and locals a parameter is followed through.
const MOST_HANDOVERS: u32 = 4;

/// Whether, in a shipping build, a parameter does more than go to a log, go back to its sender, or name what to take out of a container.
pub(super) fn is_acted_on(parameter: Node<'_>, depth: u32) -> bool {
    let is_idle = |mention: Node<'_>| {
        if let Some(text) = text_made_of(mention) {
            return Some(!is_acted_on(text, depth.checked_sub(1)?));
        }
        let parent = mention.parent()?;
        if let Some(place) = parent.child(Role::Left).filter(|_| parent.kind() == Kind::Assign) {
            return Some(place.local()?.kind() == Kind::Parameter);
        }
        let position = mention.argument_position()?;
        let is_container = |object: Node<'_>| object.ty().is_some_and(|ty| ty.element().is_some());
        if parent.is_call_to(&["Remove"]) && parent.object().is_some_and(is_container) {
            return Some(true);
        }
        // The ability system ignores whatever it has not granted.
        if ["TryActivateAbilit", "AbilityLocalInput"].iter().any(|it| parent.name().starts_with(it))
        {
            return Some(true);
        }
        let callee =
            parent.callee().filter(|it| it.is_sound() && it.overriders().next().is_none())?;
        let onward = callee.parameters().nth(position)?;
        let is_echo = parent.rpc() == Some(Rpc::Client) && parent.is_on_self();
        Some(is_echo || !is_acted_on(onward, depth.checked_sub(1)?))
    };
    let mut shipped = parameter
        .uses()
        .filter(|mention| mention.ships() == Some(true) && runs_for_clients(*mention));
    shipped.any(|mention| !mention.is_in_logging() && is_idle(mention) != Some(true))
}

/// The local in `FString Text = FString::FromInt(Sent.Count);`.
fn text_made_of(mention: Node<'_>) -> Option<Node<'_>> {
    let only_formats = |it: &Node<'_>| {
        it.kind() == Kind::Member
            || it.is_call_to(&["FromInt", "SanitizeFloat", "Printf", "ToString"])
    };
    let holder = mention.ancestors().find(|it| !only_formats(it))?;
    (holder.kind() == Kind::Variable && holder.declared_type().name() == "FString")
        .then_some(holder)
}

/// Whether a parameter, or a local made from it, is compared, branched on or limited, here or in a callee.
pub(super) fn is_tested(function: Function<'_>, position: usize) -> bool {
    let mut holders = Vec::from_iter(function.parameters().nth(position).map(Holder::from_start));
    let mut done = 0;
    for _ in 0..=MOST_HANDOVERS {
        let mentions: Vec<_> = holders[done..].iter().flat_map(|it| it.mentions()).collect();
        if mentions.iter().any(|&it| it.is_tested() || it.expressions_around().any(may_limit)) {
            return true;
        }
        done = holders.len();
        for taker in mentions.into_iter().flat_map(Node::expressions_around).flat_map(takers) {
            holders.extend((!holders.contains(&taker)).then_some(taker));
        }
    }
    false
}

/// A variable that has the value, and the declaration or assignment from which it does.
#[derive(Clone, Copy, PartialEq)]
struct Holder<'a> {
    variable: Node<'a>,
    since: Node<'a>,
}

impl<'a> Holder<'a> {
    fn from_start(variable: Node<'a>) -> Self {
        Self { variable, since: variable }
    }

    /// `if (Slots[Index].bFull)` has used the index before it tests anything, so that mention is left out.
    fn mentions(self) -> impl Iterator<Item = Node<'a>> {
        let later = self.variable.uses().filter(move |&it| self.since.precedes(it));
        later.filter(|&it| !is_subscript(it) && !it.is_in_logging())
    }
}

fn may_limit(value: Node<'_>) -> bool {
    limits(value)
        || value.kind() == Kind::Assign && is_member_tested_next(value)
        || callees_given(value).any(Function::is_unread)
}

/// A comparison, a clamp, or the cutting of a string.
fn limits(node: Node<'_>) -> bool {
    const CLAMPS: [&str; 8] =
        ["Clamp", "Clamped", "Min", "Safe", "Valid", "Sanitize", "Sanitise", "Truncate"];
    match node.kind() {
        Kind::Call => {
            node.is_call_to(&["Max", "Left", "LeftInline", "Mid", "Right", "Sign", "Wrap"])
                || has_word(node.name(), &CLAMPS)
        }
        Kind::Binary => {
            matches!(node.name(), "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" | "%")
        }
        _ => false,
    }
}

/// The local, loop variable or callee's parameters that take `value`.
fn takers(value: Node<'_>) -> Vec<Holder<'_>> {
    let local = match (value.kind(), value.role()) {
        (Kind::Variable, _) => Some(value),
        (_, Role::Range) => value.parent().and_then(|it| it.child(Role::Init)),
        (Kind::Assign, _) => value.child(Role::Left).and_then(Node::local),
        _ => None,
    };
    let position = value.argument_position();
    let parameters = callees_given(value).filter_map(|it| it.parameters().nth(position?));
    let local = local.map(|variable| Holder { variable, since: value });
    local.into_iter().chain(parameters.map(Holder::from_start)).collect()
}

/// `Target = Sent; if (!IsTargetLegal()) return;`
fn is_member_tested_next(assignment: Node<'_>) -> bool {
    let Some(member) = assignment.child(Role::Left).and_then(Node::property) else { return false };
    let next = assignment.following().into_iter().find_map(|it| it.child(Role::Condition));
    let mut helpers = next
        .into_iter()
        .flat_map(Node::calls)
        .filter(|it| it.is_on_self())
        .filter_map(Node::callee);
    helpers.any(|helper| helper.nodes().any(|node| node.property() == Some(member)))
}

/// The function that takes `argument`, and its overrides.
fn callees_given(argument: Node<'_>) -> impl Iterator<Item = Function<'_>> {
    let call = argument.parent().filter(|_| argument.role() == Role::Argument);
    call.and_then(Node::callee).into_iter().flat_map(|it| [it].into_iter().chain(it.overriders()))
}

pub(super) fn is_subscript(mention: Node<'_>) -> bool {
    mention.role() == Role::Argument
        && mention.parent().is_some_and(|parent| parent.kind() == Kind::Index)
}

/// Whether the RPC hands a client's move to the engine, which limits it, plays it again and corrects the result.
pub(super) fn replays_a_move(rpc: Function<'_>) -> bool {
    const STEPS: [&str; 3] =
        ["VerifyClientTimeStamp", "MoveAutonomous", "ServerMove_PerformMovement"];
    rpc.with_callees(2).into_iter().flat_map(Function::calls).any(|call| call.is_call_to(&STEPS))
}
