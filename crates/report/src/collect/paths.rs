//! The ways from a Server RPC to replicated properties.

use std::collections::{HashMap, HashSet, VecDeque};

use uelint_model::{Change, Function, Kind, Link, Machines, Node, Reach, Rpc};

use super::Collector;
use crate::data::{Control, InputPath};

/// How many calls away a write still counts as caused by the RPC.
const CALL_DEPTH: usize = 8;

/// How many ways to one call are followed on. Each may bring other objects, and so other overrides.
const MOST_VISITS: usize = 6;

impl<'a> Collector<'a> {
    /// Every flow of a parameter, then the shortest way to each other property that the call changes.
    pub(super) fn paths(&self, rpc: Function<'a>) -> Vec<InputPath> {
        let mut paths = self.flows(rpc);
        let mut reached: HashSet<_> = paths.iter().map(|path| path.property.clone()).collect();
        let triggered = self.triggered(rpc).into_iter();
        paths.extend(triggered.filter(|path| reached.insert(path.property.clone())));
        paths
    }

    /// The replicated writes that the server runs because of the call, nearest first.
    fn triggered(&self, rpc: Function<'a>) -> Vec<InputPath> {
        let mut visits: HashMap<_, usize> = HashMap::new();
        // Each function has the steps to it, and their sites with the nearest first.
        let mut pending: VecDeque<_> =
            with_overriders(rpc).map(|body| (body, Vec::new(), Vec::new())).collect();
        let mut paths = Vec::new();
        while let Some((function, calls, sites)) = pending.pop_front() {
            let is_open = |node| !sites.first().is_some_and(|it: &Node<'_>| it.rules_out(node));
            let changes = function.nodes().flat_map(Change::all_at);
            let changes = changes.filter(|it| includes_server(it.runs_on()) && is_open(it.node));
            paths.extend(changes.map(|change| InputPath {
                parameter: None,
                steps: calls.clone(),
                property: change.property.qualified_name(),
                write: self.places.of(&change.node.location()),
                control: Control::Triggered,
                check: None,
            }));
            for site in function.nodes().filter(|_| calls.len() < CALL_DEPTH) {
                let targets = self.set_off_by(site);
                if targets.is_empty() || !includes_server(site.runs_on()) || !is_open(site) {
                    continue;
                }
                let way = [&[site], &sites[..]].concat();
                for (next, label) in targets {
                    let count = visits.entry((next, site)).or_default();
                    if *count < MOST_VISITS && next.can_be_dispatched_by(&way) {
                        *count += 1;
                        let step = self.places.step(label, &site.location());
                        pending.push_back((next, [&calls[..], &[step]].concat(), way.clone()));
                    }
                }
            }
        }
        paths
    }

    /// The functions that run because this node does, each with a label for the step.
    fn set_off_by(&self, site: Node<'a>) -> Vec<(Function<'a>, String)> {
        let labelled = |cause: &str, function: Function<'a>| {
            (function, format!("{cause}`{}()`", function.name()))
        };
        match site.callee() {
            // A multicast runs on the server too, and a Client RPC leaves it.
            Some(_) if site.rpc() == Some(Rpc::Client) => Vec::new(),
            Some(callee) if site.kind() == Kind::Call => {
                site.dispatch(callee).map(|it| labelled("", it)).collect()
            }
            Some(callee) if is_on_timer(callee, site) => {
                with_overriders(callee).map(|it| labelled("a timer, then ", it)).collect()
            }
            None if site.kind() == Kind::Call => {
                let cause = || format!("`{}()`, then ", site.name());
                self.events.handlers(site).into_iter().map(|it| labelled(&cause(), it)).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn with_overriders(function: Function<'_>) -> impl Iterator<Item = Function<'_>> {
    [function].into_iter().chain(function.overriders())
}

fn includes_server(reach: Reach) -> bool {
    reach.possible.intersects(Machines::SERVER)
}

fn is_on_timer(callback: Function<'_>, site: Node<'_>) -> bool {
    callback.callers().any(|caller| caller.site == site && caller.link == Link::Timer)
}
