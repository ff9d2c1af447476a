//! What runs every frame: code that a tick, a continuous input, a fast timer or an endless loop
//! reaches with nothing on the way that limits its rate.

mod limits;
mod sources;
#[cfg(test)]
pub(crate) mod tests;

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use self::limits::Pace;
pub use self::sources::Driver;
use crate::{Function, Link, Machines, Node, Rpc, Step};

/// How many calls back a driver is looked for.
const MOST_CALLS: usize = 8;

/// Why a node runs every frame.
#[derive(Clone)]
pub struct EveryFrame<'a> {
    pub driver: Driver,
    /// The tick function's root, the name or lambda that is bound, or the loop.
    pub origin: Node<'a>,
    /// The node itself, then each call that leads to it, back to the driven code.
    pub chain: Vec<Node<'a>>,
    /// A test on the way that a position or rotation has changed, which passes for as long as it moves.
    pub while_moving: Option<Node<'a>>,
}

impl<'a> EveryFrame<'a> {
    /// The function that the driver runs, or that holds its lambda or loop.
    pub fn function(&self) -> Option<Function<'a>> {
        self.chain.last()?.function()
    }

    /// Whether the driver is a timer that its own callback can clear, as a poll does once its wait is over.
    pub fn stops_itself(&self) -> bool {
        let binder = self.origin.ancestors().find(|it| it.is_call_to(&["SetTimer"]));
        let handle = binder.and_then(|it| it.argument(0)?.property());
        let clears = |call: Node<'a>| {
            call.is_call_to(&["ClearTimer"]) && call.argument(0).and_then(Node::property) == handle
        };
        let callback = self.chain.last().map(|site| site.lambda().unwrap_or(site.root()));
        handle.is_some() && callback.is_some_and(|it| it.calls().any(clears))
    }

    /// "`Tick`, which runs every frame".
    pub fn reason(&self) -> String {
        let name = self.function().map_or("", Function::name);
        match self.driver {
            Driver::Tick if self.origin.parent().is_some() => {
                format!("a callback in `{name}` that runs every frame")
            }
            Driver::Tick => format!("`{name}`, which runs every frame"),
            Driver::Input => format!("`{name}`, which continuous input runs every frame"),
            Driver::Timer => format!("a fast looping timer in `{name}`"),
            Driver::Loop => format!("a loop in `{name}` that has no bound"),
        }
    }

    /// From the node back to its driver.
    pub fn steps(&self) -> Vec<Step> {
        let call = |site: &Node<'_>| Step {
            location: site.location(),
            message: format!("`{}` calls `{}`", site.root().callee_name(), site.name()),
        };
        let origin = Step { location: self.origin.location(), message: self.reason() };
        self.chain.iter().map(call).chain([origin]).collect()
    }
}

impl<'a> Node<'a> {
    /// The shortest way by which this node runs every frame on one of `machines`.
    pub fn every_frame(self, machines: Machines) -> Option<EveryFrame<'a>> {
        let mut seen = FxHashSet::from_iter([self]);
        let mut paths = VecDeque::from([(vec![self], machines, None)]);
        while let Some((chain, machines, while_moving)) = paths.pop_front() {
            let site = *chain.last()?;
            let machines = machines & site.runs_on().possible;
            let while_moving = match Some(site).filter(|_| !machines.is_empty()).map(limits::pace) {
                None | Some(Pace::Limited) => continue,
                Some(Pace::WhileMoving(test)) => Some(test),
                Some(Pace::Steady) => while_moving,
            };
            if let Some((driver, origin)) = sources::driver_of(site) {
                return Some(EveryFrame { driver, origin, chain, while_moving });
            }
            let function = site.function().filter(|_| site.lambda().is_none());
            for caller in function.into_iter().flat_map(Function::callers) {
                let machines = match caller.link {
                    Link::Call => machines,
                    Link::Rpc => Machines::ALL,
                    _ => continue,
                };
                let chain = [&chain[..], &[caller.site]].concat();
                let is_open = chain.len() <= MOST_CALLS
                    && !caller.site.rules_out(site)
                    && self.function().is_some_and(|it| it.can_be_dispatched_by(&chain[1..]));
                if is_open && seen.insert(caller.site) {
                    paths.push_back((chain, machines, while_moving));
                }
            }
        }
        None
    }

    /// For the call of an RPC: how it comes to cross the network every frame.
    pub fn sent_every_frame(self) -> Option<EveryFrame<'a>> {
        let is_from_client = self.rpc()? == Rpc::Server;
        self.every_frame(if is_from_client { Machines::CLIENTS } else { Machines::AUTHORITY })
    }
}

impl<'a> Function<'a> {
    /// For an RPC: the first of its calls that is sent every frame.
    pub fn sent_every_frame(self) -> Option<EveryFrame<'a>> {
        self.callers().find_map(|caller| caller.site.sent_every_frame())
    }

    /// Whether the engine calls this function every frame.
    pub fn is_tick(self) -> bool {
        sources::is_tick(self)
    }
}

impl<'a> Node<'a> {
    /// The project's functions that the code at this node sets off, to `depth` calls away: callees
    /// and their overrides, the bodies of RPCs, and the callbacks that it binds.
    pub fn consequences(self, depth: usize) -> Vec<Function<'a>> {
        let mut seen = FxHashSet::default();
        let (mut found, mut code) = (Vec::new(), vec![self]);
        for _ in 0..depth {
            let named = code.iter().flat_map(|code| code.descendants()).filter_map(Node::callee);
            let targets = named.flat_map(|callee| [callee].into_iter().chain(callee.overriders()));
            let next: Vec<_> = targets.filter(|&target| seen.insert(target)).collect();
            code = next.iter().flat_map(|function| function.definitions()).collect();
            found.extend(next);
        }
        found
    }
}
