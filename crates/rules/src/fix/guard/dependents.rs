//! Code that counts on a guarded statement having run, and that would go wrong on a client without it.

use std::cell::LazyCell;

use uelint_model::{Function, Kind, Node, Property, Role, Write};

use super::is_getter;
use super::loops::may_hang;
use super::pointers::in_later_helpers;
use super::refusal::means_success;

/// Why clients cannot do without the `skipped` statements of `function`.
pub(super) fn relied_on<'a>(function: Function<'a>, skipped: &[Node<'a>]) -> Option<String> {
    let is_left = |node: &Node<'_>| {
        !skipped.iter().any(|it| it.contains(*node)) && !node.runs_on().is_server_only()
    };
    let later = LazyCell::new(|| {
        let calls = function.direct_callers().map(|it| it.site).filter(is_left);
        let following = skipped.iter().copied().chain(calls).flat_map(Node::following);
        Vec::from_iter(following.flat_map(Node::descendants).chain(in_later_helpers(skipped)))
    });
    if may_hang(function, skipped, &is_left) {
        return Some("A loop or a recursion may wait for this change, so with a guard here a client might never leave it. Guard the whole of it.".into());
    }
    if skipped.iter().any(|&it| is_reported_as_done(it)) {
        return Some("The code after this tells the caller that the change was made. Give clients a result that means failure.".into());
    }
    let mut unset = skipped.iter().flat_map(|it| it.descendants()).filter_map(unset_local);
    if let Some(local) = unset.find(|local| local.uses().any(|it| is_left(&it))) {
        return Some(format!(
            "A guard would leave `{}` with no value on clients. Give it one, then keep this on the server.",
            local.name()
        ));
    }
    skipped.iter().flat_map(|it| it.writes()).find_map(|write| {
        let name = write.place.name();
        let member = write.property()?;
        let mut rest = write.node.following().into_iter().flat_map(Node::calls);
        if closes_latch(write) && rest.any(|it| is_left(&it) && !it.is_in_logging()) {
            return Some(format!(
                "`{name}` keeps the code after it from running twice, so a guard on the write alone would let clients repeat that. Guard all that is the server's."
            ));
        }
        if let Some(copy) = copy_at_start(write, member).filter(|it| is_left(&it.node)) {
            return Some(format!(
                "`{}` is copied from `{name}`, so with a guard a client that joins late would take the current value for the first. Set it apart, then guard this.",
                copy.place.name()
            ));
        }
        // A replicated array fills up in time for all but the code that comes straight after.
        let is_too_soon = |it: &Node<'a>| later.contains(it) || !member.is_replicated();
        let mut reads = member.uses().filter(|_| grows(write)).filter(is_left).filter(is_too_soon);
        let read = reads.find(|&it| needs_an_element(it, member))?;
        Some(format!(
            "A guard would leave `{}` short on clients, and `{}` takes an element with no test. Test it there, then keep this on the server.",
            member.name(),
            read.root().name()
        ))
    })
}

/// Whether the code after `statement` may report success. A member or a constant for failure cannot.
fn is_reported_as_done(statement: Node<'_>) -> bool {
    let may_say_done = |value: Node<'_>| {
        let is_constant =
            value.is_literal() || value.kind() == Kind::Name && value.local().is_none();
        means_success(value) || !is_constant && !statement.function().is_some_and(is_getter)
    };
    let sets_output = |(place, value): (Node<'_>, Node<'_>)| {
        place.names_parameter() && place.is_assigned() && means_success(value)
    };
    let reports = |next: Node<'_>| match next.kind() {
        Kind::Return => next.value().is_some_and(may_say_done),
        _ => next.value().and_then(Node::operands).is_some_and(sets_output),
    };
    let is_engines = statement.function().is_some_and(Function::overrides_external);
    !is_engines && statement.following().into_iter().any(reports)
}

/// The local that gets its first value at `mention`, if it is of a type that has no default.
fn unset_local(mention: Node<'_>) -> Option<Node<'_>> {
    let local = mention.local().filter(|it| it.kind() == Kind::Variable)?;
    // A local that is first mentioned as an argument is an output.
    if !mention.is_assigned() && local.uses().min() != Some(mention) {
        return None;
    }
    let is_plain = local.is_pointer() || !local.declared_type().name().starts_with(['F', 'T']);
    (is_plain && local.initializer().is_none()).then_some(local)
}

/// `Fuel = 100; FullTank = Fuel;` in `BeginPlay`.
fn copy_at_start<'a>(write: Write<'a>, member: Property<'a>) -> Option<Write<'a>> {
    let mut later = write.node.following().into_iter().flat_map(Node::writes);
    let is_copy = |it: &Write<'a>| {
        it.property().is_some() && it.value().and_then(Node::property) == Some(member)
    };
    later.find(is_copy).filter(|_| write.node.root().name() == "BeginPlay")
}

/// `if (bDone) return; bDone = true;`
fn closes_latch(write: Write<'_>) -> bool {
    let value = write.value().and_then(Node::as_bool);
    let mut known = write.node.conditions().into_iter();
    known.any(|it| it.test.reads_as(write.place) && value == Some(!it.holds))
}

fn grows(write: Write<'_>) -> bool {
    const VERBS: [&str; 7] = ["Add", "Append", "Emplace", "Init", "Insert", "Push", "SetNum"];
    write.node.kind() == Kind::Call && VERBS.iter().any(|verb| write.node.name().starts_with(verb))
}

/// Whether `mention` asserts unless the container `member` has an element, and nothing has asked.
fn needs_an_element(mention: Node<'_>, member: Property<'_>) -> bool {
    let takes = |it: Node<'_>| {
        it.kind() == Kind::Index || it.is_call_to(&["Last", "Top", "Pop", "FindChecked"])
    };
    let loop_tests = mention.ancestors().filter_map(|it| it.child(Role::Condition));
    let tests = mention.conditions().into_iter().map(|it| it.test).chain(loop_tests);
    let mut asked = tests.filter(|it| !it.contains(mention)).flat_map(Node::influences);
    mention.role() == Role::Object
        && mention.parent().is_some_and(takes)
        && !asked.any(|it| it.property() == Some(member))
}
