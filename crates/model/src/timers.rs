//! Code that a timer runs later.

use crate::{Function, Node};

impl<'a> Node<'a> {
    /// The function that this call sets a timer for.
    pub fn timer_callback(self) -> Option<Function<'a>> {
        let arguments = self.name().starts_with("SetTimer").then(|| self.arguments())?;
        arguments.filter(|it| it.name() == "&").find_map(|it| it.value()?.callee())
    }

    /// `Rate` of `SetTimer(.., Rate, true)`.
    pub fn looping_period(self) -> Option<Node<'a>> {
        let mut pairs = self
            .is_call_to(&["SetTimer"])
            .then(|| self.arguments().zip(self.arguments().skip(1)))?;
        pairs.find(|(_, looping)| looping.origin().as_bool() == Some(true)).map(|(rate, _)| rate)
    }

    /// The code that the statements after this one put off: their lambdas, and their timers' callbacks.
    pub fn deferred_after(self) -> Vec<Node<'a>> {
        let later: Vec<_> = self.following().into_iter().flat_map(Node::descendants).collect();
        let callbacks = later.iter().filter_map(|it| it.timer_callback());
        let in_lambdas = later.iter().copied().filter(|it| it.lambda().is_some());
        in_lambdas.chain(callbacks.flat_map(Function::nodes)).collect()
    }
}
