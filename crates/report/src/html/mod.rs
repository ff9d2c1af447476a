//! The report as one page that needs no network.
//!
//! The page is complete without its script, since CI servers often block scripts in artifacts. The
//! script adds tabs, sorting, filters and editor links.

mod answer;
mod badge;
mod input;
mod tables;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::data::{Direction, Finding, Place, Report, Step};

const STYLE: &str = include_str!("../../page/report.css");
const SCRIPT: &str = include_str!("../../page/report.js");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// A longer list is folded.
const LIST_SHOWN: usize = 4;

const ESCAPED_IN_URL: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');

impl Report {
    /// One self-contained HTML page.
    pub fn to_html(&self) -> String {
        let page = Page { report: self };
        let markup = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.project) ": authority report" }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    (page.header())
                    main {
                        section #input { (page.client_input()) }
                        section #properties { (page.properties()) }
                        section #rpcs { (page.rpcs()) }
                        section #cues { (page.cues()) }
                    }
                    (page.footer())
                    script type="module" { (PreEscaped(SCRIPT)) }
                }
            }
        };
        markup.into_string()
    }
}

struct Page<'a> {
    report: &'a Report,
}

impl Page<'_> {
    fn header(&self) -> Markup {
        let Report { project, root, properties, rpcs, engine_inputs, cues, .. } = self.report;
        let inputs = rpcs.iter().filter(|rpc| rpc.direction == Direction::Server).count()
            + engine_inputs.len();
        html! {
            header {
                h1 { (project) " " span.faint { "authority report" } }
                div.links.scripted {
                    label { "Open links in "
                        select #editor {
                            option value="vscode" { "VS Code" }
                            option value="rider" { "Rider" }
                            option value="file" { "the browser" }
                        }
                    }
                    label { "from " input #root value=(root) data-project=(project) spellcheck="false"; }
                }
                nav {
                    a href="#input" { "Client input " span.count { (inputs) } }
                    a href="#properties" { "Replicated properties " span.count { (properties.len()) } }
                    a href="#rpcs" { "RPCs " span.count { (rpcs.len()) } }
                    a href="#cues" { "Gameplay cues " span.count { (cues.len()) } }
                }
            }
        }
    }

    fn footer(&self) -> Markup {
        html! {
            footer {
                @for note in &self.report.notes { p { "Note: " (prose(note)) } }
                p { "Written by uelint " (env!("CARGO_PKG_VERSION")) "." }
            }
        }
    }

    /// `label`, linked to a place. Hovering shows the code there.
    fn link(&self, place: &Place, label: Markup) -> Markup {
        let absolute = format!("{}/{}", self.report.root.trim_start_matches('/'), place.path);
        // The server of a network share is the address's host.
        let scheme = if self.report.root.starts_with("//") { "file://" } else { "file:///" };
        let href = format!("{scheme}{}", utf8_percent_encode(&absolute, ESCAPED_IN_URL));
        let code = place.code.iter().map(|code| format!("\n{code}"));
        let title: String = [with_line(&place.path, place)].into_iter().chain(code).collect();
        html! { a href=(href) data-path=(place.path) data-line=[place.line] title=(title) { (label) } }
    }

    /// `Gun.cpp:12`, linked.
    fn file_link(&self, place: &Place) -> Markup {
        let name = place.path.rsplit('/').next().unwrap_or_default();
        self.link(place, html! { (with_line(name, place)) })
    }

    fn step_link(&self, step: &Step) -> Markup {
        self.link(&step.place, prose(&step.label))
    }

    fn finding(&self, finding: &Finding) -> Markup {
        html! {
            p.finding {
                span class={ "badge " (finding.level) } { (finding.rule) } " "
                span { (prose(&finding.message)) " " (self.file_link(&finding.place)) }
            }
        }
    }
}

fn with_line(file: &str, place: &Place) -> String {
    place.line.map_or_else(|| file.to_owned(), |line| format!("{file}:{line}"))
}

/// `AGun::Ammo` with the class faint, and a line break allowed after it.
fn name(qualified: &str) -> Markup {
    match qualified.rsplit_once("::") {
        Some((class, member)) => html! { span.faint { (class) "::" } wbr; b { (member) } },
        None => html! { b { (qualified) } },
    }
}

/// Text in which backticks mark code.
fn prose(text: &str) -> Markup {
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

/// The ID of an RPC's or engine input's card.
fn anchor(name: &str) -> String {
    format!("input-{}", name.replace(|c: char| !c.is_alphanumeric() && c != '_', "-"))
}

/// One item to a line, with the end of a long list folded away.
fn list(items: impl Iterator<Item = Markup>) -> Markup {
    let items: Vec<Markup> = items.collect();
    // A fold around one item would take as much room as the item.
    let shown = if items.len() > LIST_SHOWN + 1 { LIST_SHOWN } else { items.len() };
    let (first, rest) = items.split_at(shown);
    html! {
        @for item in first { div { (item) } }
        @if !rest.is_empty() {
            details { summary { (rest.len()) " more" } @for item in rest { div { (item) } } }
        }
    }
}
