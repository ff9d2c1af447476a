//! Whether those who listen to a death signal keep it from counting twice.

use uelint_model::{Function, Kind, Node, Role, names_death, read_alike};

/// Whether C++ listens, and each listener ignores a second signal or makes one impossible.
pub(super) fn listeners_latch<'a>(signal: Node<'a>) -> bool {
    let Some(delegate) = signal.object().and_then(Node::property) else { return false };
    let bindings = signal
        .project()
        .mentions(delegate.name())
        .filter(|mention| mention.property().is_none_or(|p| p == delegate));
    let bindings = bindings.filter_map(Node::parent).filter(|call| call.name().starts_with("Add"));
    let body = |bound: Node<'a>| match bound.kind() {
        Kind::Lambda => bound.child(Role::Body).map(|body| handler_behind(body).unwrap_or(body)),
        _ => bound.value()?.callee().map(|it| it.body().unwrap_or(it.declaration())),
    };
    let listeners: Vec<_> = bindings.flat_map(Node::arguments).filter_map(body).collect();
    let latches = |listener: &Node<'_>| {
        let helpers = listener.descendants().filter_map(Node::own_helper).flat_map(Function::nodes);
        let mut nodes = listener.descendants().chain(helpers);
        nodes.any(|node| {
            node.is_tested()
                && names_death(node.name())
                && node
                    .property()
                    .is_none_or(|p| !p.declaration().is_pointer() && !p.ty().is_smart_pointer())
                || decides_early_exit(node) && reads_back_a_change(node)
                || node.is_call_to(&["Destroy", "SetCanBeDamaged"]) && node.is_on_self()
                || node.name().starts_with("Remove")
                    && node.object().is_some_and(|it| it.name() == delegate.name())
        })
    };
    !listeners.is_empty() && listeners.iter().all(|it| latches(it) || only_starts_an_ability(*it))
}

fn decides_early_exit(node: Node<'_>) -> bool {
    let branch = node.statement().and_then(|choice| choice.child(Role::Then));
    node.is_tested() && branch.is_some_and(Node::always_exits)
}

/// Whether `question` asks for engine state that the same function goes on to change, which is a latch too.
pub(super) fn reads_back_a_change(question: Node<'_>) -> bool {
    let change = match question.name() {
        "GetTearOff" => "TearOff",
        "GetLifeSpan" => "SetLifeSpan",
        "IsTimerActive" | "TimerExists" => "SetTimer",
        "IsSimulatingPhysics" => "SetSimulatePhysics",
        "IsHidden" => "SetActorHiddenInGame",
        "IsActive" => "Deactivate",
        _ => return false,
    };
    let changes_it = |call: Node<'_>| {
        call.name() == change
            && question.precedes(call)
            && read_alike(call.object(), question.object())
            && question.argument(0).is_none_or(|it| read_alike(call.argument(0), Some(it)))
    };
    question.root().calls().any(changes_it)
}

/// The body of the method that a lambda only hands the signal on to.
fn handler_behind(lambda_body: Node<'_>) -> Option<Node<'_>> {
    let mut statements = lambda_body.statements();
    let only = statements.next().filter(|_| statements.next().is_none())?;
    only.value()?.own_helper()?.body()
}

/// A death ability is the latch: it is still active, or its tags block it, when the second signal comes.
fn only_starts_an_ability(listener: Node<'_>) -> bool {
    let starts = |call: &Node<'_>| {
        call.name().starts_with("TryActivateAbilit")
            || call.is_call_to(&["HandleGameplayEvent", "SendGameplayEventToActor"])
    };
    let is_scratch = |node: Node<'_>| {
        let mut holders = std::iter::successors(Some(node), |it| it.object());
        holders.clone().all(|it| !it.is_arrow())
            && holders.any(|it| it.local().is_some_and(|local| !local.is_reference()))
    };
    let acts = |call: &Node<'_>| {
        call.parent().is_some_and(|it| it.kind() == Kind::Statement)
            && !call.is_logging()
            && call.asserted().is_none()
            && !is_scratch(*call)
    };
    listener.calls().any(|call| starts(&call))
        && listener.calls().filter(acts).all(|call| starts(&call))
        && listener.writes().all(|write| is_scratch(write.place))
}
