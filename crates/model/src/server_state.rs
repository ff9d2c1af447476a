//! Code that waits for a plain member which only the server sets, so that no client gets to it.

use crate::held::Held;
use crate::{Condition, Evidence, Function, Kind, Node, Property, Role, Write, words};

impl Node<'_> {
    /// Whether this runs only once a plain member is set, and no client is known to set it.
    pub fn waits_for_server_state(self) -> bool {
        // Another object's answer is as often given by a Blueprint that drives it.
        let (own, others): (Vec<_>, Vec<_>) =
            self.conditions().into_iter().partition(|it| it.test.origin().is_on_self());
        let tests = own.into_iter().flat_map(Condition::with_helpers_tests).chain(others);
        tests.filter_map(needed_flag).any(is_set_by_no_client) || self.needs_servers_member()
    }

    /// Whether this runs only once a plain member is set, and the server alone is seen to set it.
    fn needs_servers_member(self) -> bool {
        Held(&|member| is_set_by_server(member).then(|| member.start())?).keeps_from(self)
    }
}

impl Evidence<'_> {
    /// Whether some step on the way to `site` needs a member that the server alone sets.
    pub fn needs_servers_member(&self, site: Node<'_>) -> bool {
        self.chain.iter().map(|caller| caller.site).chain([site]).any(Node::needs_servers_member)
    }
}

/// The flag or pointer that must be set.
fn needed_flag(Condition { test, holds }: Condition<'_>) -> Option<Property<'_>> {
    test.tested_pointer().property().filter(|_| holds)
}

/// Whether nothing but the C++ gives a machine's copy of `member` its value.
fn is_plain(member: Property<'_>) -> bool {
    member.class().is_some() && !member.is_replicated() && !member.may_be_preset()
}

fn is_set_by_no_client(flag: Property<'_>) -> bool {
    let may_set_for_clients = |write: Write<'_>| {
        !write.value().is_some_and(Node::is_blank)
            && (write.node.function().is_some_and(Function::is_constructor)
                || write.node.runs_on().reaches_client())
    };
    is_plain(flag)
        && flag.declaration().value().is_none_or(|it| it.is_blank() || it.kind() == Kind::List)
        && !flag.writes().into_iter().any(may_set_for_clients)
}

fn is_set_by_server(member: Property<'_>) -> bool {
    // An engine function can fill a container that it is given.
    let is_lent = |mention: Node<'_>| {
        mention.role() == Role::Argument
            && member.ty().element().is_some()
            && !mention.runs_on().is_server_only()
    };
    let is_servers = |write: Write<'_>| {
        let asks_authority = |value: Node<'_>| value.machines_where(true).is_server_only();
        write.node.runs_on().is_server_only()
            || member.ty().name() == "bool" && write.value().is_some_and(asks_authority)
    };
    // A struct's field comes with whatever holds the struct.
    let is_of_object = member.class().is_some_and(|it| it.is_a("UObject"));
    is_plain(member)
        && is_of_object
        && if member.ty().name() == "FTimerHandle" {
            is_started_by_server(member)
        } else {
            let mut writes = member.writes().into_iter().filter(|&it| wakes(it, member)).peekable();
            writes.peek().is_some() && writes.all(is_servers) && !member.uses().any(is_lent)
        }
}

fn is_started_by_server(handle: Property<'_>) -> bool {
    let may_start = |mention: &Node<'_>| {
        let only_asks_or_stops = mention.parent().is_some_and(|call| {
            let verb = words(call.name()).next().unwrap_or_default();
            call.kind() == Kind::Call
                && call.callee().is_none()
                && ["Is", "Get", "Timer", "Clear", "Invalidate", "Pause"].contains(&verb)
        });
        !only_asks_or_stops
    };
    let mut starts = handle.uses().filter(may_start).peekable();
    starts.peek().is_some() && starts.all(|start| start.runs_on().is_server_only())
}

/// Whether `write` can move `member` from the value that it starts with.
fn wakes<'a>(write: Write<'a>, member: Property<'a>) -> bool {
    let node = write.node;
    let at_start = |other: Property<'_>| (other.id == member.id).then(|| member.start())?;
    let idle = Held(&at_start);
    let takes_away = match node.kind() {
        Kind::Call => {
            node.name().starts_with("Remove")
                || node.is_call_to(&["Empty", "Reset", "Pop", "Dequeue"])
        }
        _ => write.value().and_then(|it| idle.value(it)).is_some_and(|it| {
            (write.replaces_value() || node.kind() == Kind::Initializer)
                && Some(it) == member.start()
        }),
    };
    let is_in_element = member.ty().element().is_some() && write.place.property() != Some(member);
    !takes_away && !is_in_element && !idle.keeps_from(node)
}
