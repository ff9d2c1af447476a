//! The ways by which a Server RPC's arguments become replicated state.

use uelint_model::{Change, Check, Flow, Function, Hop, Node, Property, Sink, changes_sent_field};

use super::Collector;
use crate::data::{Control, InputPath, Step};

/// A longer test is cut short in its label. Its link leads to the rest.
const TEST_CHARS: usize = 60;

impl<'a> Collector<'a> {
    /// For each parameter and property, the least checked way from one to the other.
    pub(super) fn flows(&self, rpc: Function<'a>) -> Vec<InputPath> {
        let flows = [rpc].into_iter().chain(rpc.overriders()).flat_map(Function::flows);
        let mut paths: Vec<InputPath> = Vec::new();
        for path in flows.flat_map(|flow| self.paths_of(flow)) {
            let has_same_ends = |other: &&mut InputPath| {
                other.parameter == path.parameter && other.property == path.property
            };
            match paths.iter_mut().find(has_same_ends) {
                Some(other) if path.control < other.control => *other = path,
                Some(_) => {}
                None => paths.push(path),
            }
        }
        paths
    }

    fn paths_of(&self, flow: Flow<'a>) -> Vec<InputPath> {
        let through_damage = self.through_damage(&flow).into_iter();
        [flow].into_iter().chain(through_damage).filter_map(|flow| self.path(&flow)).collect()
    }

    /// Carries an amount of damage on through the engine, into the functions that take it.
    fn through_damage(&self, flow: &Flow<'a>) -> Vec<Flow<'a>> {
        let Sink::Argument { call, position } = flow.sink else { return Vec::new() };
        let mut continued = Vec::new();
        for handler in self.events.damage_handlers(call) {
            let amount = handler.function.parameters().nth(handler.parameter);
            let Some(parameter) = amount.filter(|_| handler.argument == position) else { continue };
            let rests = handler.function.flows().into_iter();
            continued.extend(rests.filter(|rest| rest.parameter == parameter).map(|rest| Flow {
                parameter: flow.parameter,
                hops: [&flow.hops[..], &[Hop::Call { site: call, parameter }], &rest.hops].concat(),
                own_check:
                    flow.own_check.into_iter().chain(rest.own_check).min_by_key(|it| it.is_partial),
                ..rest
            }));
        }
        continued
    }

    fn path(&self, flow: &Flow<'a>) -> Option<InputPath> {
        let (property, write) = destination(flow)?;
        let is_limited = flow.own_check.is_some_and(|check| !check.is_partial);
        Some(InputPath {
            parameter: Some(flow.parameter.name().to_owned()),
            steps: flow.hops.iter().map(|&hop| self.hop(hop)).collect(),
            property: property.qualified_name(),
            write: self.places.of(&write.location()),
            control: if is_limited { Control::Validated } else { Control::Relayed },
            check: flow.own_check.map(|check| self.check(check)),
        })
    }

    fn hop(&self, hop: Hop<'_>) -> Step {
        let (label, site) = match hop {
            Hop::Local { site, variable } => (format!("`{}`", variable.name()), site),
            Hop::Call { site, .. } => (format!("`{}()`", site.name()), site),
            Hop::Return { site } => (format!("result of `{}()`", site.name()), site),
        };
        self.places.step(label, &site.location())
    }

    fn check(&self, check: Check<'_>) -> Step {
        let code = check.node.text().split_whitespace().collect::<Vec<_>>().join(" ");
        let shown: String = code.chars().take(TEST_CHARS).collect();
        let ellipsis = if shown.len() < code.len() { "…" } else { "" };
        self.places.step(format!("`{shown}{ellipsis}`"), &check.node.location())
    }
}

/// The replicated property that keeps the value, and the write. A struct's method writes to the
/// property that it was called on.
fn destination<'a>(flow: &Flow<'a>) -> Option<(Property<'a>, Node<'a>)> {
    let write = match flow.sink {
        Sink::Write(write) => write,
        Sink::Argument { call, .. } => {
            let (property, value) = Change::stored_by(call)?;
            return (value == flow.value && property.is_replicated()).then_some((property, call));
        }
        _ => return None,
    };
    let through_method = || {
        let mut calls = flow.hops.iter().rev().filter_map(|hop| match *hop {
            Hop::Call { site, .. } => Some(site),
            _ => None,
        });
        let entry = calls.find(|site| !site.is_on_self())?;
        Change::at(entry).filter(|_| changes_sent_field(write.node))
    };
    let change = Change::at(write.node).or_else(through_method)?;
    Some((change.property, write.node))
}
