//! The tabs that list every property, RPC and cue.

use maud::{Markup, html};

use super::badge::{Badge, filters};
use super::input::signature;
use super::{Page, anchor, list, name, prose};
use crate::data::{Cue, CueUser, Direction, Property, Rpc, Validation, Writer};

impl Page<'_> {
    pub(super) fn properties(&self) -> Markup {
        let properties = &self.report.properties;
        let headings =
            ["Property", "Value is", "Condition", "OnRep", "Writers, and where they run"];
        let rows = properties.iter().map(|each| (each.source, self.property_cells(each)));
        table("Replicated properties", &headings, rows.collect())
    }

    fn property_cells(&self, property: &Property) -> Markup {
        html! {
            td.name {
                (self.link(&property.place, name(&property.name)))
                div.faint { (property.type_name) }
            }
            (property.source.cell())
            td {
                @match property.condition.as_deref() {
                    Some("COND_None") => span.faint { "none" },
                    Some(condition) => code { (condition) },
                    None if property.unregistered => span.badge.bad { "not registered" },
                    None => span.faint title="It may be registered by a macro, or by code that is not indexed" { "unknown" },
                }
            }
            td { @if let Some(on_rep) = &property.on_rep { code { (on_rep) } } }
            td.wide data-sort=(property.writers.len()) {
                (list(property.writers.iter().map(|writer| self.writer(writer))))
                @if property.attribute {
                    div.faint { "gameplay effects, which are not followed" }
                } @else if property.writers.is_empty() {
                    span.faint { "none in C++" }
                }
            }
        }
    }

    fn writer(&self, writer: &Writer) -> Markup {
        html! {
            (writer.runs_on.badge()) " " span.name { (self.link(&writer.place, name(&writer.function))) }
            @if let Some(why) = &writer.why { div.why.faint { (prose(why)) } }
        }
    }

    pub(super) fn rpcs(&self) -> Markup {
        let headings =
            ["RPC", "Direction", "Reliability", "Validation", "Sent each frame", "C++ callers"];
        let rows = self.report.rpcs.iter().map(|rpc| (rpc.direction, self.rpc_cells(rpc)));
        table("RPCs", &headings, rows.collect())
    }

    fn rpc_cells(&self, rpc: &Rpc) -> Markup {
        let from_client = rpc.direction == Direction::Server;
        html! {
            td.name {
                (self.link(&rpc.place, name(&rpc.name))) (signature(rpc))
                @if !rpc.paths.is_empty() {
                    div { a.jump href={ "#" (anchor(&rpc.name)) } { "What it can change" } }
                }
            }
            (rpc.direction.cell())
            td { @if rpc.reliable { "reliable" } @else { "unreliable" } }
            @if from_client || rpc.validation != Validation::None { (rpc.validation.cell()) } @else { td {} }
            td data-sort=(u8::from(rpc.per_frame.is_empty())) {
                @if !rpc.per_frame.is_empty() {
                    span.badge.bad[rpc.reliable].plain[!rpc.reliable] { "each frame" }
                    (list(rpc.per_frame.iter().map(|step| self.step_link(step))))
                }
            }
            td.name data-sort=(rpc.callers.len()) {
                (list(rpc.callers.iter().map(|step| self.link(&step.place, name(&step.label)))))
            }
        }
    }

    pub(super) fn cues(&self) -> Markup {
        let rows = self.report.cues.iter().map(|cue| (cue.status, self.cue_cells(cue)));
        table("Gameplay cues", &["Tag", "Status", "Notify", "Users"], rows.collect())
    }

    fn cue_cells(&self, cue: &Cue) -> Markup {
        let tag = html! { b { (cue.tag) } };
        let notifies = cue.notifies.iter().map(|notify| {
            html! {
                (self.file_link(&notify.place))
                @if !notify.tag.eq_ignore_ascii_case(&cue.tag) {
                    div.why.faint { "through " code { (notify.tag) } }
                }
                @if !notify.scanned { " " span.badge.bad { "outside the scanned folders" } }
            }
        });
        let handlers = cue.handlers.iter().map(|handler| {
            html! { (self.step_link(handler)) " " span.why.faint { "a cue-interface handler" } }
        });
        let user =
            |user: &CueUser| html! { (user.route.badge()) " " (self.file_link(&user.place)) };
        html! {
            td.name { @match &cue.declaration { Some(place) => (self.link(place, tag)), None => (tag) } }
            (cue.status.cell())
            td { (list(notifies.chain(handlers))) }
            td data-sort=(cue.users.len()) { (list(cue.users.iter().map(user))) }
        }
    }
}

/// Each row is its kind, which the legend filters by, and its cells.
fn table<B: Badge>(title: &str, headings: &[&str], rows: Vec<(B, Markup)>) -> Markup {
    html! {
        h2.unscripted { (title) }
        @if rows.is_empty() {
            p.faint { "None was found." }
        } @else {
            (filters(rows.iter().map(|row| row.0)))
            table {
                thead { tr { @for heading in headings { th scope="col" { button type="button" { (heading) } } } } }
                tbody { @for (kind, cells) in rows { tr.item data-kind=(kind.label()) { (cells) } } }
            }
            p.nothing hidden { "Nothing matches the filter." }
        }
    }
}
