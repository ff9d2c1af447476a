//! Each replicated property, its writers, and where its value comes from.

use uelint_model::{Caller, Change, Function, Link, Machines as On, Reach};

use super::{Collector, type_name};
use crate::data::{Control, EngineInput, InputPath, Machines, Property, Rpc, Source, Writer};

impl Collector<'_> {
    pub(super) fn properties(&self, rpcs: &[Rpc], inputs: &[EngineInput]) -> Vec<Property> {
        let by_rpc = rpcs.iter().flat_map(|rpc| &rpc.paths);
        let paths: Vec<_> = by_rpc.chain(inputs.iter().flat_map(|input| &input.paths)).collect();
        let replicated = self.project.properties().filter(|property| property.is_replicated());
        let mut properties: Vec<_> = replicated.map(|each| self.property(each, &paths)).collect();
        properties.sort_by(|a, b| (a.source, &a.name).cmp(&(b.source, &b.name)));
        properties
    }

    fn property(&self, property: uelint_model::Property<'_>, paths: &[&InputPath]) -> Property {
        let name = property.qualified_name();
        let changes = Change::all_of(property);
        let mut writers: Vec<_> =
            changes.iter().filter_map(|&change| self.writer(change)).collect();
        writers.dedup_by(|a, b| a.function == b.function && a.runs_on == b.runs_on);
        let paths = paths.iter().filter(|path| path.property == name);
        let condition =
            property.registration().map(|registration| match registration.condition() {
                _ if registration.is_disabled() => "COND_Never",
                condition => condition.unwrap_or("COND_None"),
            });
        Property {
            type_name: type_name(property.declaration()),
            place: self.places.of(&property.location()),
            condition: condition.map(str::to_owned),
            unregistered: condition.is_none() && property.is_unregistered(),
            on_rep: property
                .reflection()
                .and_then(|it| it.value("ReplicatedUsing"))
                .map(str::to_owned),
            source: source(paths.map(|path| path.control).min(), &changes),
            attribute: property.is_attribute(),
            writers,
            name,
        }
    }

    fn writer(&self, change: Change<'_>) -> Option<Writer> {
        let write = change.node;
        let function = write.function()?;
        let runs_on = machines(change.runs_on());
        let evidence = |machines| write.evidence(machines).map(|evidence| evidence.reason());
        let is_guarded = write.is_guarded() || change.inner_gate.is_server_only();
        let why = match runs_on {
            Machines::Server if is_guarded => Some("behind an authority test".to_owned()),
            Machines::Server => evidence(On::AUTHORITY),
            Machines::Clients | Machines::Both => evidence(On::CLIENTS),
            Machines::Unknown => {
                let unseen = function.is_blueprint_callable().then_some("a Blueprint can call it");
                match (evidence(On::SERVER), unseen) {
                    (Some(seen), Some(unseen)) => Some(format!("{seen}; {unseen} too")),
                    (seen, unseen) => seen.or(unseen.map(str::to_owned)),
                }
            }
        };
        let place = self.places.of(&write.location());
        Some(Writer { function: function.qualified_name(), place, runs_on, why })
    }
}

fn machines(reach: Reach) -> Machines {
    match reach {
        _ if reach.is_server_only() => Machines::Server,
        _ if reach.is_client_only() => Machines::Clients,
        _ if reach.reaches_client() => Machines::Both,
        _ => Machines::Unknown,
    }
}

/// `control` is the most that any client has over the property.
fn source(control: Option<Control>, changes: &[Change<'_>]) -> Source {
    let is_on_server = |change: &Change<'_>| {
        let reach = change.runs_on();
        reach.is_server_only() || reach.known.intersects(On::SERVER)
    };
    match control {
        Some(Control::Relayed) => Source::Relayed,
        Some(Control::Validated) => Source::Validated,
        _ if changes.iter().any(is_ahead_of_server) => Source::Predicted,
        Some(Control::Triggered) => Source::ServerComputed,
        None if changes.iter().any(is_on_server) => Source::ServerComputed,
        None => Source::Unknown,
    }
}

/// Whether a client makes this change of its own accord: not to set up or tear down its copy, and
/// not to repeat what the server did.
fn is_ahead_of_server(change: &Change<'_>) -> bool {
    let follows_server = |it: Function<'_>| {
        it.runs_at_start()
            || it.is_teardown()
            || it.is_replay()
            || matches!(it.name(), "PreAttributeChange" | "PostAttributeChange")
    };
    let is_excused = |caller: Caller<'_>| {
        caller.link != Link::Input
            && (follows_server(caller.function) || caller.leaves_play_alone())
    };
    let clients = change.runs_on().known & On::CLIENTS;
    let function = change.node.function().filter(|&function| !follows_server(function));
    function.is_some_and(|function| function.evidence_avoiding(clients, is_excused).is_some())
}
