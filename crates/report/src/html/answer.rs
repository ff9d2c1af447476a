//! The top of the page: what a modified client can change, in one table.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::badge::Badge;
use super::{Page, anchor, list, name};
use crate::data::{Channel, Control, Finding, InputPath, Rpc, Validation};

impl Page<'_> {
    /// `rpcs` are the Server RPCs.
    pub(super) fn answer(&self, rpcs: &[&Rpc]) -> Markup {
        let inputs = &self.report.engine_inputs;
        let findings = |rules: &[&str]| {
            let on_rpcs = rpcs.iter().flat_map(|rpc| &rpc.findings);
            let on_inputs = inputs.iter().flat_map(|input| &input.findings);
            let all = on_rpcs.chain(on_inputs).chain(&self.report.findings);
            all.filter(|finding| rules.contains(&finding.rule)).collect::<Vec<_>>()
        };
        let unguarded: Vec<_> =
            rpcs.iter().filter(|rpc| rpc.validation == Validation::Empty).collect();
        let by_rpc = rpcs.iter().map(|rpc| (rpc.name.as_str(), &rpc.paths[..]));
        let by_input = by_rpc.chain(inputs.iter().map(|it| (it.name.as_str(), &it.paths[..])));
        let reached = reached(by_input.clone());
        let has_path = |control: Control| {
            by_input.clone().flat_map(|(_, paths)| paths).any(|path| path.control == control)
        };
        html! {
            p {
                @match rpcs.len() {
                    0 => "This project declares no Server RPC in C++.",
                    1 => "It can call one Server RPC on an actor that it owns, at any time, with any arguments.",
                    count => { "It can call " (count) " Server RPCs on the actors that it owns, at any time, with any arguments." }
                }
            }
            dl.answer {
                @for &control in Control::ALL { (properties_row(control, &reached, has_path(control))) }
                (self.channel_row("Choose an ability's targets", Channel::TargetData))
                (self.channel_row("Send its own movement state", Channel::Movement))
                (self.findings_row("Decide hits and damage", &findings(&["NA-05", "NA-08"])))
                (self.findings_row("Cheat or run commands", &findings(&["NA-10"])))
                (self.findings_row("Pass a constant check", &findings(&["NA-06"])))
                @if !unguarded.is_empty() {
                    dt.plain { "Pass an empty validator" }
                    dd { @for rpc in unguarded { (chip(&rpc.name, &rpc.name)) } }
                }
            }
            p.faint {
                "Read from C++ only: RPCs declared in Blueprints are not shown. Through the engine, a client "
                "also steers its own character and asks to activate the abilities that it was granted."
            }
        }
    }

    fn channel_row(&self, power: &str, channel: Channel) -> Markup {
        let inputs = self.report.engine_inputs.iter().filter(|input| input.channel == channel);
        html! {
            @if inputs.clone().next().is_some() {
                dt class=(channel.tone()) { (power) }
                dd { @for input in inputs { (chip(&input.name, &input.name)) } }
            }
        }
    }

    fn findings_row(&self, power: &str, findings: &[&Finding]) -> Markup {
        html! {
            @if let Some(level) = findings.iter().map(|finding| finding.level).max() {
                dt class=(level) { (power) }
                dd { (list(findings.iter().map(|finding| self.finding(finding)))) }
            }
        }
    }
}

/// A property is only in the row of its strongest path, so a row can have a path and no property.
fn properties_row(control: Control, reached: &Reached, has_path: bool) -> Markup {
    let properties: Vec<_> = reached.iter().filter(|(_, (most, _))| *most == control).collect();
    html! {
        dt class=(if properties.is_empty() { "plain" } else { control.tone() }) { (power(control)) }
        dd {
            @for (property, (_, rpc)) in &properties { (chip(property, rpc)) }
            @if properties.is_empty() {
                span.faint { @if has_path { "None besides those above." } @else { "No replicated property found." } }
            }
        }
    }
}

/// A name that leads to an RPC's paths.
fn chip(label: &str, rpc: &str) -> Markup {
    html! { a.chip href={ "#" (anchor(rpc)) } title={ "See " (rpc) } { (name(label)) } }
}

fn power(control: Control) -> &'static str {
    match control {
        Control::Relayed => "Set to any value",
        Control::Validated => "Set, within a check",
        Control::Triggered => "Trigger a change to",
    }
}

/// Each property in a client's reach, with the most control that it has and the input that gives it.
type Reached<'a> = BTreeMap<&'a str, (Control, &'a str)>;

fn reached<'a>(inputs: impl Iterator<Item = (&'a str, &'a [InputPath])>) -> Reached<'a> {
    let mut reached = BTreeMap::new();
    for (input, paths) in inputs {
        for path in paths {
            let reach = (path.control, input);
            let best = reached.entry(path.property.as_str()).or_insert(reach);
            *best = reach.min(*best);
        }
    }
    reached
}
