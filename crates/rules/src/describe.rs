//! What the editor shows about code that has no finding: hovers and inlay hints.

mod context;

use std::path::Path;

use uelint_model::{Change, File, Function, Kind, Node, Project, Property, Span};

use self::context::Context;
use crate::gc::blueprint_use;
use crate::na::empty_validator;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    pub span: Span,
    /// The only text from the project in it is identifiers, in backticks.
    pub markdown: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub offset: u32,
    pub label: String,
    pub tooltip: String,
}

/// Describes the function or replicated property whose name is at `offset`.
pub fn describe(project: &Project, path: &Path, offset: u32) -> Option<Description> {
    let is_named = |node: &Node<'_>| {
        matches!(
            node.kind(),
            Kind::Function | Kind::Variable | Kind::Name | Kind::Member | Kind::Call
        )
    };
    let node = project
        .file(path)?
        .nodes()
        .filter(is_named)
        .find(|node| !node.name().is_empty() && node.location().span.touches(offset))?;
    let (function, property) = match node.parent() {
        None => (node.function(), node.declared_property()),
        Some(_) => (node.callee(), node.property()),
    };
    let paragraphs: Vec<String> = match (function, property) {
        (Some(function), _) => {
            FUNCTION_PARAGRAPHS.iter().filter_map(|paragraph| paragraph(function)).collect()
        }
        (_, Some(property)) if property.is_replicated() => replication(property),
        _ => Vec::new(),
    };
    (!paragraphs.is_empty())
        .then(|| Description { span: node.location().span, markdown: paragraphs.join("\n\n") })
}

const FUNCTION_PARAGRAPHS: &[fn(Function<'_>) -> Option<String>] =
    &[net_context, empty_validator::describe, blueprint_use::describe];

fn net_context(function: Function<'_>) -> Option<String> {
    if !function.project().is_networked() {
        return None;
    }
    let context = Context::of(function);
    let label = context.reach.label().unwrap_or("unknown");
    Some(format!("**Runs on:** {label}: {}.", context.reasons()))
}

fn replication(property: Property<'_>) -> Vec<String> {
    let how = match property.registration() {
        None if property.is_unregistered() => "with no registration in its class".to_owned(),
        None => "under a condition that is out of sight".to_owned(),
        Some(registration) if registration.is_disabled() => "but switched off".to_owned(),
        Some(registration) => {
            let condition = registration.condition().filter(|&condition| condition != "COND_None");
            let push = if registration.is_push_based() { ", push-based" } else { "" };
            condition
                .map_or("with no condition".to_owned(), |condition| format!("under `{condition}`"))
                + push
        }
    };
    let notify = property
        .rep_notify()
        .map(|notify| format!(" Clients then run `{}`.", notify.name()))
        .unwrap_or_default();
    let writer = |change: Change<'_>| {
        let label = change.runs_on().label().unwrap_or("unknown");
        Some(format!("- `{}`: {label}", change.node.function()?.qualified_name()))
    };
    let mut writers: Vec<_> = Change::all_of(property).into_iter().filter_map(writer).collect();
    writers.dedup();
    let writers = if writers.is_empty() {
        "No C++ function is seen to write it.".to_owned()
    } else {
        format!("Written by:\n{}", writers.join("\n"))
    };
    vec![format!("**Replicated** {how}.{notify}"), writers]
}

/// The net context of each function defined in the file, where it is known and its name does not say it.
pub fn hints(project: &Project, path: &Path) -> Vec<Hint> {
    let roots = project
        .file(path)
        .filter(|_| project.is_networked())
        .into_iter()
        .flat_map(File::function_nodes);
    roots.filter_map(hint).collect()
}

fn hint(root: Node<'_>) -> Option<Hint> {
    let (function, body) = (root.function()?, root.child(uelint_model::Role::Body)?);
    let context = Context::of(function);
    let reach = context.reach;
    let says_so = match uelint_model::words(function.name()).next()? {
        "Server" => reach.is_server_only(),
        "Client" => reach.is_client_only(),
        "Multicast" => function.rpc().is_some(),
        _ => function.name().starts_with("OnRep") && reach.is_client_only(),
    };
    // In a class that clients do not have, an OnRep runs only if something calls it.
    let never_runs =
        function.is_rep_notify() && reach.is_server_only() && function.callers().next().is_none();
    let label = reach.label().filter(|_| !says_so && !never_runs)?;
    let place = if label == "everywhere" { label.to_owned() } else { format!("on {label}") };
    // The end of the signature, leaving out a comment between it and the body.
    let signature = Span { start: root.location().span.end, end: body.span().start };
    let last_parameter =
        root.parameters().last().map_or(signature.start, |parameter| parameter.span().end);
    let end = root
        .file()
        .comments_in(Span { start: last_parameter, ..signature })
        .next()
        .map_or(signature.end, |comment| comment.span.start);
    let offset =
        signature.start + Span { end, ..signature }.of(root.file().text()).trim_end().len() as u32;
    Some(Hint {
        offset,
        label: label.to_owned(),
        tooltip: format!("Runs {place}: {}.", context.reasons()),
    })
}

#[cfg(test)]
mod tests;
