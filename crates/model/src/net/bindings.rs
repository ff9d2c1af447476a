//! How a function or lambda that is handed to a delegate, timer or input comes to run.

use super::{Machines, Reach};
use crate::engine::ENGINE;
use crate::words::has_word;
use crate::{Kind, Node, Role};

/// How one function leads to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Link {
    /// A plain or virtual call, on the same machine.
    Call,
    /// A call that sends an RPC.
    Rpc,
    /// A call of the same name on an object whose type the source does not show.
    PossibleCall,
    Timer,
    Input,
    /// Bound to a delegate, or handed to something else that may call it.
    Delegate,
}

/// The call that a function's address or a lambda is an argument of, looking through delegate factories.
pub(super) fn binder(callback: Node<'_>) -> Option<Node<'_>> {
    let mut calls = callback
        .ancestors()
        .take_while(|node| !node.kind().is_statement())
        .filter(|node| node.kind() == Kind::Call);
    calls.find(|call| {
        !call.name().starts_with("Create")
            && !matches!(call.name(), "FName" | "GET_FUNCTION_NAME_CHECKED")
    })
}

/// What code binds by hand to pass a payload to an input handler.
const INPUT_DELEGATES: [&str; 2] = ["FInputActionHandlerSignature", "FInputAxisHandlerSignature"];

pub(super) fn link_of(binder: Node<'_>) -> Link {
    let name = binder.name();
    if name.contains("SetTimer")
        || binder.object().is_some_and(|delegate| delegate.is_a("FTimerDelegate"))
    {
        Link::Timer
    } else if name.starts_with("Bind")
        && has_word(name, &["Action", "Actions", "Axis", "Key", "Touch", "Gesture"])
        || binder.object().and_then(Node::ty).is_some_and(|ty| INPUT_DELEGATES.contains(&ty.name()))
    {
        Link::Input
    } else {
        Link::Delegate
    }
}

/// Where a callback fires, among the machines that bound it.
pub(super) fn firing(binder: Node<'_>) -> Reach {
    match link_of(binder) {
        Link::Timer => Reach::EVERYWHERE,
        Link::Input => Reach::exactly(Machines::LOCAL),
        _ => {
            let delegate = binder.object().map_or("", |delegate| delegate.origin().name());
            let known =
                ENGINE.delegates.iter().find(|delegates| delegates.names.contains(delegate));
            known.map_or(Reach::at_least(Machines::AUTHORITY), |delegates| {
                Reach::exactly(delegates.on)
            })
        }
    }
}

/// A lambda that is bound runs when its delegate fires. Any other is taken to run where it stands.
pub(super) fn lambda_filter(lambda: Node<'_>) -> Reach {
    // One with a name is a local struct's method, which does not run where it is written.
    if !lambda.name().is_empty() {
        return Reach::at_least(Machines::NONE);
    }
    let is_bound = |call: &Node<'_>| {
        lambda.role() == Role::Argument
            && (call.name().ends_with("Lambda") || link_of(*call) != Link::Delegate)
    };
    binder(lambda).filter(is_bound).map_or(Reach::EVERYWHERE, firing)
}
