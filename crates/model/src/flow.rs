//! Where a parameter's value goes: through expressions, locals, calls and returns, to the writes and
//! calls that use it. For a Server RPC, that is what a modified client controls.

mod carriers;
mod checks;
mod influence;
mod parts;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use self::carriers::{
    is_dead_end, is_other_field, is_overwritten, keeps_value, local_behind, stores_argument,
};
pub use self::checks::Check;
use self::parts::{Part, PartCheck, strictest_around, strictest_for};
use crate::{Function, Kind, Node, Property, Role, Rpc, Step, Write};

/// How many locals, calls and returns a value is followed through.
const MOST_HOPS: usize = 12;

/// One way from a parameter to a use of its value.
#[derive(Clone)]
pub struct Flow<'a> {
    pub parameter: Node<'a>,
    pub hops: Vec<Hop<'a>>,
    /// The expression that carries the value into the sink.
    pub value: Node<'a>,
    pub sink: Sink<'a>,
    /// The strictest test or clamp on the way, or in the RPC's validator. It may be of another field of the
    /// parameter. That is enough to withhold a warning, since not every way to limit a field is known.
    pub check: Option<Check<'a>>,
    /// The strictest that bears on this very value. It is partial for a struct with an untested field.
    pub own_check: Option<Check<'a>>,
}

#[derive(Clone, Copy)]
pub enum Hop<'a> {
    /// Stored in a local, by a declaration or an assignment at `site`.
    Local { site: Node<'a>, variable: Node<'a> },
    /// Passed to a function of the project.
    Call { site: Node<'a>, parameter: Node<'a> },
    /// Handed back to the call at `site`.
    Return { site: Node<'a> },
}

#[derive(Clone, Copy)]
pub enum Sink<'a> {
    /// Stored in a member or a global, or in a part of one.
    Write(Write<'a>),
    Argument {
        call: Node<'a>,
        position: usize,
    },
    /// The value is an object, and this call or member access is made on it.
    Receiver(Node<'a>),
}

impl<'a> Flow<'a> {
    /// The replicated property that takes the value, with its mention.
    pub fn replicated(&self) -> Option<(Property<'a>, Node<'a>)> {
        match self.sink {
            Sink::Write(write) => write.replicated(),
            _ => None,
        }
    }

    /// Whether `mention` names the parameter, or one of a helper that was handed the value.
    pub fn is_parameter(&self, mention: Node<'a>) -> bool {
        let handed = self.hops.iter().filter_map(|hop| match *hop {
            Hop::Call { parameter, .. } => Some(parameter),
            _ => None,
        });
        handed.chain([self.parameter]).any(|it| mention.local() == Some(it))
    }

    /// The hops between the parameter and the sink, ready to show.
    pub fn steps(&self) -> Vec<Step> {
        let step = |hop: &Hop<'_>| {
            let (site, message) = match *hop {
                Hop::Local { site, variable } => (site, format!("stored in `{}`", variable.name())),
                Hop::Call { site, .. } => (site, format!("passed to `{}`", site.name())),
                Hop::Return { site } => (site, format!("returned by `{}`", site.name())),
            };
            Step { location: site.location(), message }
        };
        self.hops.iter().map(step).collect()
    }
}

impl<'a> Function<'a> {
    /// Every use that the server makes of this function's parameters: by parameter, nearest first.
    /// An override has flows of its own.
    pub fn flows(self) -> Vec<Flow<'a>> {
        let follow = |(position, parameter)| {
            let validated = self.validator().and_then(|it| checks::in_validator(it, position));
            Tracer::follow(parameter, validated.unwrap_or_default())
        };
        self.parameters().enumerate().flat_map(follow).collect()
    }
}

/// How the value got to where it is.
#[derive(Clone)]
struct Trail<'a> {
    hops: Vec<Hop<'a>>,
    /// The calls that have not returned yet, innermost last.
    calls: Vec<Node<'a>>,
    /// The variables that have held the value.
    holders: Vec<Node<'a>>,
    /// What of the parameter each of them held.
    held: Vec<Part<'a>>,
    /// What of the parameter the value is now.
    part: Part<'a>,
    checks: Vec<PartCheck<'a>>,
}

impl<'a> Trail<'a> {
    /// [`Flow::check`] and [`Flow::own_check`].
    fn checks(&self) -> [Option<Check<'a>>; 2] {
        [strictest_around, strictest_for].map(|strictest| strictest(&self.part, &self.checks))
    }

    /// Adds the checks that the value has passed by `mention`.
    fn up_to(&self, mention: Node<'a>) -> Self {
        let is_new = |it: &Check<'a>| {
            self.checks
                .iter()
                .all(|old| (old.check.node, old.check.is_partial) != (it.node, it.is_partial))
        };
        let tests = checks::before(mention, &self.holders).into_iter().filter(is_new);
        let mut next = self.clone();
        next.checks.extend(tests.map(|it| PartCheck::among(it, &self.holders, &self.held)));
        next.checks.extend(PartCheck::resets(mention, &self.part));
        next
    }

    fn then(&self, hop: Hop<'a>) -> Self {
        let mut next = self.clone();
        next.hops.push(hop);
        match hop {
            Hop::Local { variable, .. } => next.holders.push(variable),
            Hop::Call { site, parameter } => {
                next.calls.push(site);
                next.holders.push(parameter);
            }
            Hop::Return { .. } => _ = next.calls.pop(),
        }
        next.held.resize(next.holders.len(), self.part.clone());
        next
    }
}

/// An expression, its calling site, the field that it carries, and whether each kind of check is partial.
type State<'a> = (Node<'a>, Option<Node<'a>>, &'a str, [Option<bool>; 2]);

struct Tracer<'a> {
    parameter: Node<'a>,
    /// Expressions that hold the value and have not been followed outwards yet.
    pending: VecDeque<(Node<'a>, Trail<'a>)>,
    /// An expression is followed once in each state, so recursion ends.
    seen: FxHashSet<State<'a>>,
    flows: Vec<Flow<'a>>,
}

impl<'a> Tracer<'a> {
    fn follow(parameter: Node<'a>, checks: Vec<PartCheck<'a>>) -> Vec<Flow<'a>> {
        let (pending, seen, flows) = Default::default();
        let mut tracer = Tracer { parameter, pending, seen, flows };
        let (hops, calls, part) = Default::default();
        let (holders, held) = (vec![parameter], vec![Part::default()]);
        let trail = Trail { hops, calls, holders, held, part, checks };
        tracer.hold(parameter, parameter, &trail);
        while let Some((value, trail)) = tracer.pending.pop_front() {
            tracer.climb(value, trail);
        }
        tracer.flows
    }

    fn queue(&mut self, value: Node<'a>, trail: Trail<'a>) {
        let strictness = trail.checks().map(|check| check.map(|it| it.is_partial));
        let key = (value, trail.calls.last().copied(), trail.part.field(), strictness);
        if trail.hops.len() <= MOST_HOPS && self.seen.insert(key) {
            self.pending.push_back((value, trail));
        }
    }

    /// Follows the reads of `variable` that come after it took the value at `site`.
    fn hold(&mut self, variable: Node<'a>, site: Node<'a>, trail: &Trail<'a>) {
        for mention in variable.uses().filter(|&mention| site.precedes(mention)) {
            // Finding the checks before a mention is the costly part.
            if !is_dead_end(mention)
                && !mention.shuts_out_authority()
                && !is_overwritten(variable, site, mention)
                && !is_other_field(site, mention)
            {
                self.queue(mention, trail.up_to(mention));
            }
        }
    }

    fn reach(&mut self, value: Node<'a>, sink: Sink<'a>, trail: &Trail<'a>) {
        let (parameter, hops, [check, own_check]) =
            (self.parameter, trail.hops.clone(), trail.checks());
        self.flows.push(Flow { parameter, hops, value, sink, check, own_check });
    }

    /// Goes outwards through the expressions that keep the value, to whatever takes it.
    fn climb(&mut self, mut value: Node<'a>, mut trail: Trail<'a>) {
        while let Some(parent) = value.parent().filter(|&parent| keeps_value(parent, value)) {
            trail
                .checks
                .extend(checks::clamp(parent, value).map(|it| PartCheck::of(it, &trail.part)));
            trail.part.enter(parent);
            value = parent;
        }
        let Some(parent) = value.parent() else { return };
        match (parent.kind(), value.role()) {
            (Kind::Variable, _) => self.store_in(parent, parent, &trail),
            (Kind::RangeFor, Role::Range) => {
                if let Some(element) = parent.child(Role::Init) {
                    self.store_in(element, element, &trail);
                }
            }
            (Kind::Assign, Role::Right) => self.write(value, parent, &trail),
            (Kind::Call | Kind::Member, Role::Object) => {
                self.reach(value, Sink::Receiver(parent), &trail);
            }
            (Kind::Call, Role::Argument) => self.pass(value, parent, &trail),
            (Kind::Return, _) if parent.lambda().is_none() => {
                if let Some(&site) = trail.calls.last() {
                    self.queue(site, trail.then(Hop::Return { site }));
                }
            }
            _ => {}
        }
    }

    fn store_in(&mut self, variable: Node<'a>, site: Node<'a>, trail: &Trail<'a>) {
        self.hold(variable, site, &trail.then(Hop::Local { site, variable }));
    }

    fn write(&mut self, value: Node<'a>, site: Node<'a>, trail: &Trail<'a>) {
        let Some(write) = site.as_write() else { return };
        if let Some(variable) = local_behind(write) {
            let mut trail = trail.clone();
            if write.place.local().is_none() || site.name() != "=" {
                trail.part.mix();
            }
            self.store_in(variable, site, &trail);
        } else {
            self.reach(value, Sink::Write(write), trail);
        }
    }

    fn pass(&mut self, value: Node<'a>, call: Node<'a>, trail: &Trail<'a>) {
        let Some(position) = value.argument_position() else { return };
        self.reach(value, Sink::Argument { call, position }, trail);
        if stores_argument(call, value) {
            self.write(value, call, trail);
        }
        // Another Server RPC has flows of its own, and a Client RPC leaves the server.
        let callee = call.callee().filter(|_| matches!(call.rpc(), None | Some(Rpc::Multicast)));
        for target in callee.into_iter().flat_map(|it| call.dispatch(it)) {
            if let Some(parameter) = target.parameters().nth(position) {
                self.hold(parameter, parameter, &trail.then(Hop::Call { site: call, parameter }));
            }
        }
    }
}
