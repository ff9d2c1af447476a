//! Who calls a function, and the chain of calls that shows where it runs.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::bindings::{Link, binder};
use super::solve::EdgeRef;
use super::{Machines, Reach};
use crate::{Function, Location, Node, Project};

/// One way into a function.
#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub function: Function<'a>,
    /// The call, or the name that is bound.
    pub site: Node<'a>,
    pub link: Link,
    /// Where the callee runs by this way in. Nowhere for an RPC, which runs by its own specifier.
    pub carries: Reach,
}

impl<'a> Caller<'a> {
    fn at(project: &'a Project, (file, position): EdgeRef) -> Self {
        let edges = &project.net.files[file as usize];
        let edge = &edges.edges[position as usize];
        Caller {
            function: Function { project, id: edge.from },
            site: project.file_by_id(file).node(edges.sites[position as usize]),
            link: edge.link,
            carries: project.net.solution.carried(edge),
        }
    }

    /// For a timer, input or delegate, the call that binds it: `SetTimer(..)`, `BindAction(..)`.
    pub fn binder(self) -> Option<Node<'a>> {
        matches!(self.link, Link::Timer | Link::Input | Link::Delegate)
            .then(|| binder(self.site))?
    }

    fn phrase(self) -> &'static str {
        match self.link {
            Link::Timer => "set on a timer in",
            Link::Input => "bound to input in",
            Link::Delegate => "bound in",
            _ => "called from",
        }
    }
}

/// One link of a chain, ready to show as a related location.
pub struct Step {
    pub location: Location,
    pub message: String,
}

/// Why a function runs on some machine.
pub struct Evidence<'a> {
    pub function: Function<'a>,
    /// From the function's own caller back to the origin.
    pub chain: Vec<Caller<'a>>,
}

impl<'a> Evidence<'a> {
    /// The function where the chain starts: an RPC, an engine callback, an input handler.
    pub fn origin(&self) -> Function<'a> {
        self.calls().last().map_or(self.function, |caller| caller.function)
    }

    pub fn starts_at_input(&self) -> bool {
        self.chain.last().is_some_and(|caller| caller.link == Link::Input)
    }

    /// Whether the function runs before its origin returns, with no timer or delegate between them.
    pub fn is_all_calls(&self) -> bool {
        self.chain.iter().all(|caller| caller.link == Link::Call)
    }

    /// Whether the last call's arguments leave the way to `node` open.
    pub fn can_reach(&self, node: Node<'_>) -> bool {
        !self.chain.first().is_some_and(|caller| caller.site.rules_out(node))
    }

    /// The chain, without the binding of an input handler at its start.
    pub fn calls(&self) -> &[Caller<'a>] {
        &self.chain[..self.chain.len() - usize::from(self.starts_at_input())]
    }

    fn what_origin_is(&self) -> &'static str {
        if self.starts_at_input() {
            "an input handler"
        } else {
            self.origin().entry().map_or("", |(_, why)| why)
        }
    }

    /// "called from `OnFirePressed`, an input handler".
    pub fn reason(&self) -> String {
        self.reason_naming(|origin| origin.name().to_owned())
    }

    /// [`Evidence::reason`], with another way to name the origin.
    pub fn reason_naming(&self, name: impl Fn(Function<'a>) -> String) -> String {
        let (origin, what) = (name(self.origin()), self.what_origin_is());
        match self.calls() {
            [] => format!("it is {what}"),
            [only] => format!("{} `{origin}`, {what}", only.phrase()),
            [.., last] if last.link == Link::Delegate => {
                format!("reached from a handler bound in `{origin}`, {what}")
            }
            _ => format!("reached from `{origin}`, {what}"),
        }
    }

    pub fn steps(&self) -> Vec<Step> {
        let callees =
            std::iter::once(self.function).chain(self.chain.iter().map(|caller| caller.function));
        let step = |(caller, callee): (&Caller<'_>, Function<'_>)| Step {
            location: caller.site.location(),
            message: format!(
                "`{}` is {} `{}`",
                callee.name(),
                caller.phrase(),
                caller.function.name()
            ),
        };
        let mut steps: Vec<Step> = self.chain.iter().zip(callees).map(step).collect();
        if !self.starts_at_input() && !self.chain.is_empty() {
            let origin = self.origin();
            steps.push(Step {
                location: origin.location(),
                message: format!("`{}` is {}", origin.name(), self.what_origin_is()),
            });
        }
        steps
    }
}

impl<'a> Function<'a> {
    /// Every call and binding that can lead here, through a base class's virtual function too.
    pub fn callers(self) -> impl Iterator<Item = Caller<'a>> {
        self.all_callers().filter(|caller| caller.link != Link::PossibleCall)
    }

    /// The [`Function::callers`] that call it on their own machine: no RPC, and no binding.
    pub fn direct_callers(self) -> impl Iterator<Item = Caller<'a>> {
        self.callers().filter(|caller| caller.link == Link::Call)
    }

    /// [`Function::callers`], and the calls that might be meant for this function.
    pub fn all_callers(self) -> impl Iterator<Item = Caller<'a>> {
        let edges = &self.project.net.solution.incoming[self.id as usize];
        edges.iter().map(move |&edge| Caller::at(self.project, edge))
    }

    /// Why this function is known to run on one of `machines`.
    pub fn evidence(self, machines: Machines) -> Option<Evidence<'a>> {
        let known = self.runs_on().known & machines;
        let machine = Machines::EACH.into_iter().find(|&machine| known.intersects(machine))?;
        self.evidence_avoiding(machine, |_| false)
    }

    /// The shortest way that one of `machines` is known to get here without a caller to `avoid`.
    pub fn evidence_avoiding(
        self,
        machines: Machines,
        avoid: impl Fn(Caller<'a>) -> bool,
    ) -> Option<Evidence<'a>> {
        let mut seen = FxHashSet::from_iter([self]);
        let mut paths = VecDeque::from([(self, machines, Vec::new())]);
        while let Some((function, machines, chain)) = paths.pop_front() {
            if function.entry().is_some_and(|(reach, _)| reach.known.intersects(machines)) {
                return Some(Evidence { function: self, chain });
            }
            let is_open = |&caller: &Caller<'a>| {
                caller.carries.known.intersects(machines)
                    && !avoid(caller)
                    && !chain
                        .last()
                        .is_some_and(|next: &Caller<'_>| caller.site.rules_out(next.site))
            };
            for caller in function.callers().filter(is_open) {
                let chain = [chain.as_slice(), &[caller]].concat();
                let sites: Vec<_> = chain.iter().map(|caller| caller.site).collect();
                if !self.can_be_dispatched_by(&sites) {
                    continue;
                }
                if caller.link == Link::Input {
                    return Some(Evidence { function: self, chain });
                }
                if seen.insert(caller.function) {
                    paths.push_back((caller.function, machines & caller.carries.known, chain));
                }
            }
        }
        None
    }
}

impl<'a> Node<'a> {
    /// Why this node is known to run on one of `machines`.
    pub fn evidence(self, machines: Machines) -> Option<Evidence<'a>> {
        self.function()?.evidence(machines & self.gate().known).filter(|path| path.can_reach(self))
    }
}
