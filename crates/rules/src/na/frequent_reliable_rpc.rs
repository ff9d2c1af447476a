use uelint_model::{Caller, Driver, EveryFrame, Function, Link, Machines, Node, Rpc, has_word};

use crate::fix::replace;
use crate::rp::rpc_cannot_travel::unroutable_kind;
use crate::{Context, Finding, Fix, Level, Rule, Safety};

pub(super) static RULE: Rule = Rule {
    id: "NA-12",
    name: "frequent-reliable-rpc",
    level: Level::Warning,
    summary: "A reliable RPC is sent every frame.",
    problem: "A tick, an axis or continuous input action, a looping timer of 50 ms or less, or a loop with no bound reaches a \
              reliable RPC, and no latch, cooldown or test for change limits it. Waiting for a long press is no cooldown. It is info when the only limit is a test that a \
              position or rotation has changed, if only by 0.01, which passes on every frame of a movement, or where the timer's callback can clear it.",
    silence: "On a good connection each call is acknowledged before many more are queued.",
    symptom: "Under packet loss or load, everything reliable waits behind the backlog. When the queue fills, the player is \
              disconnected.",
    guardrail: "Make a stream of values unreliable, since the next one replaces a lost one. Otherwise send on change, or at a set rate.",
    bad: "UFUNCTION(Server, Reliable)\nvoid ServerSetAim(FRotator Aim);\n\nvoid ATurret::Tick(float DeltaSeconds)\n{\n\tServerSetAim(GetControlRotation());\n}",
    good: "UFUNCTION(Server, Unreliable)\nvoid ServerSetAim(FRotator Aim);\n\nvoid ATurret::Tick(float DeltaSeconds)\n{\n\tServerSetAim(GetControlRotation());\n}",
    limits: "Calls from Blueprints, a tick interval that a Blueprint sets, and an input action's triggers: an action counts as continuous by its name, or \
             when its handler reads a vector and uses it as movement input or with the frame time. A test that the rule cannot read is taken to limit the rate.",
    fix: Some(
        "Declares the RPC `Unreliable`, when every call of it is such a stream, and it neither takes a delta nor adds up what it is sent. An input handler that takes no value may be a button, and gets none.",
    ),
};

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    cx.senders().flat_map(findings).collect()
}

/// One for each RPC that the function floods.
fn findings(function: Function<'_>) -> Vec<Finding> {
    let mut flooded: Vec<(Function<'_>, Node<'_>, EveryFrame<'_>)> = Vec::new();
    for call in function.calls() {
        let rpc = call.callee().filter(|rpc| rpc.is_reliable());
        if let Some(rpc) = rpc.filter(|rpc| flooded.iter().all(|(other, ..)| other != rpc)) {
            flooded.extend(
                call.sent_every_frame().filter(|_| !is_dropped(call)).map(|why| (rpc, call, why)),
            );
        }
    }
    flooded.into_iter().map(|(rpc, call, why)| finding(function, rpc, call, &why)).collect()
}

/// A Server RPC that no client can send never joins a queue, nor does any RPC of an object that has no connection.
fn is_dropped(call: Node<'_>) -> bool {
    call.receiver_class().is_some_and(|class| {
        call.rpc() == Some(Rpc::Server) && class.is_spawned_ownerless()
            || unroutable_kind(class).is_some()
    })
}

fn finding(from: Function<'_>, rpc: Function<'_>, call: Node<'_>, why: &EveryFrame<'_>) -> Finding {
    let when = match why.while_moving {
        Some(_) => ", for as long as its value keeps changing",
        None if why.stops_itself() => ", until that clears the timer",
        None => "",
    };
    let message = format!(
        "Reliable `{}` is sent from {}{when}. Under packet loss the reliable queue can fill and disconnect the player. Make it unreliable, or limit its rate.",
        rpc.name(),
        why.reason()
    );
    let symbol = format!("{}::{}", from.qualified_name(), rpc.name());
    let finding = Finding::new(&RULE, call.location(), symbol, message).warning_if(when.is_empty());
    finding
        .via(why.steps())
        .related(rpc.declaration().location(), "declared `Reliable` here")
        .fix(make_unreliable(rpc))
}

/// A single call elsewhere, a loop's items, a poll's last call, or a press of one of many inputs that a loop binds, would
/// have nothing after it to make up for a loss.
fn make_unreliable(rpc: Function<'_>) -> Option<Fix> {
    let is_stream = |site: Node<'_>| {
        site.sent_every_frame().is_some_and(|it| {
            it.driver != Driver::Loop
                && !it.stops_itself()
                && it.origin.enclosing_loop().is_none()
                && !has_one_off_caller(&it)
                && !also_reports_release(&it)
                && !may_be_a_button(&it)
        })
    };
    let mut sends = rpc.callers().map(|caller| caller.site).filter(|site| site.rpc().is_some());
    let reflection = rpc.with_overridden().find_map(Function::reflection)?;
    let edit = replace(reflection.file(), reflection.specifier("Reliable")?, "Unreliable");
    let title = format!("Make `{}` unreliable", rpc.name());
    (sends.all(is_stream) && !adds_up_its_input(rpc))
        .then(|| Fix::new(title, Safety::Unsafe, [edit]))
}

/// Whether a helper between the driver and the send is also called for single events.
fn has_one_off_caller(stream: &EveryFrame<'_>) -> bool {
    let helpers = stream.chain.iter().rev().skip(1).filter_map(|site| site.function());
    let mut calls = helpers.flat_map(Function::direct_callers);
    calls.any(|call| {
        let is_start = call.function.runs_at_start();
        !is_start && !call.function.is_replay() && call.site.every_frame(Machines::ALL).is_none()
    })
}

/// Whether the handler of a held input also runs as it is let go. That last value is sent only once.
fn also_reports_release(stream: &EveryFrame<'_>) -> bool {
    let is_release = |caller: Caller<'_>| {
        let mut events = caller.binder().into_iter().flat_map(Node::arguments);
        events.any(|it| matches!(it.name(), "Completed" | "Canceled" | "IE_Released"))
    };
    let mut ways_in = stream.function().into_iter().flat_map(Function::callers);
    ways_in
        .any(|it| is_release(it) || it.link == Link::Call && it.function.callers().any(is_release))
}

/// An input handler that takes no value counts as continuous by its name alone.
fn may_be_a_button(stream: &EveryFrame<'_>) -> bool {
    stream.driver == Driver::Input
        && stream.function().is_some_and(|it| it.parameters().next().is_none())
}

/// Whether each call carries a step, which no later one repeats.
fn adds_up_its_input<'a>(rpc: Function<'a>) -> bool {
    const STEPS: [&str; 10] = [
        "AddActorWorldOffset",
        "AddActorLocalOffset",
        "AddActorWorldRotation",
        "AddActorLocalRotation",
        "AddRelativeRotation",
        "AddLocalRotation",
        "AddWorldRotation",
        "AddRelativeLocation",
        "AddLocalOffset",
        "AddWorldOffset",
    ];
    let step = |node: Node<'a>| match node.is_call_to(&STEPS) {
        true => node.argument(0),
        false if node.is_call_to(&["Append", "Add", "Enqueue"]) => {
            node.object().and_then(Node::property).and(node.argument(0))
        }
        false => node.as_write().filter(|it| it.property().is_some())?.as_increment()?.amount,
    };
    let is_sent = |value: Node<'a>| value.influences().into_iter().any(Node::names_parameter);
    let helpers = rpc.calls().filter(|call| call.arguments().any(is_sent)).filter_map(Node::callee);
    let is_difference =
        |it: Node<'a>| has_word(it.name(), &["Delta"]) && it.uses().next().is_some();
    rpc.parameters().any(is_difference)
        || helpers.chain([rpc]).flat_map(Function::nodes).filter_map(step).any(is_sent)
}

#[cfg(test)]
mod tests;
