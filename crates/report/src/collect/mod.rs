//! Fills in the report from the model.

mod cues;
mod engine_inputs;
mod events;
mod flows;
mod paths;
mod places;
mod properties;
mod rpcs;

use uelint_model::{Function, Location, Node, Project, Type};
use uelint_rules::Level;

use self::events::Events;
use self::places::{Places, slashed};
use crate::data::{Finding, Report, VERSION};

const EMPTY_VALIDATOR: &str = "NA-02";

/// The rules about trust in a client. Suppressions and baselines do not apply to them here: an
/// accepted risk is still part of the answer.
const TRUST_RULES: [&str; 6] = ["NA-01", EMPTY_VALIDATOR, "NA-05", "NA-06", "NA-08", "NA-10"];

struct Collector<'a> {
    project: &'a Project,
    places: Places<'a>,
    events: Events<'a>,
    /// Each with the RPC or engine input that it is about, if any.
    findings: Vec<(uelint_rules::Finding, Option<Function<'a>>)>,
}

impl Report {
    /// `notes` say what could not be read.
    pub fn new(name: String, project: &Project, mut notes: Vec<String>) -> Self {
        let rules: Vec<_> = TRUST_RULES.into_iter().filter_map(uelint_rules::find).collect();
        let checked = uelint_rules::check(project, &rules, None);
        notes.extend(checked.failures);
        let findings = checked.findings.into_iter().map(|finding| {
            let owner = owner_at(project, &finding.location);
            (finding, owner)
        });
        let collector = Collector {
            project,
            places: Places::new(project),
            events: Events::new(project),
            findings: findings.collect(),
        };
        let rpcs = collector.rpcs();
        let engine_inputs = collector.engine_inputs();
        let others = collector.findings.iter().filter(|(_, owner)| owner.is_none());
        Self {
            version: VERSION,
            project: name,
            root: slashed(&project.inputs().root),
            properties: collector.properties(&rpcs, &engine_inputs),
            rpcs,
            engine_inputs,
            cues: collector.cues(),
            findings: others.map(|(finding, _)| collector.finding(finding)).collect(),
            notes,
        }
    }
}

impl<'a> Collector<'a> {
    fn findings_on(&self, function: Function<'a>) -> Vec<Finding> {
        let findings = self.findings.iter().filter(|(_, owner)| *owner == Some(function));
        findings.map(|(finding, _)| self.finding(finding)).collect()
    }

    fn finding(&self, finding: &uelint_rules::Finding) -> Finding {
        Finding {
            rule: finding.rule.id,
            level: finding.level.max(Level::Info),
            place: self.places.of(&finding.location),
            message: finding.message.clone(),
        }
    }
}

/// The RPC or engine input whose declaration, body or validator holds this place.
fn owner_at<'a>(project: &'a Project, location: &Location) -> Option<Function<'a>> {
    let function = project.function_at(&location.path, location.span.start)?;
    if engine_inputs::channel(function).is_some() {
        return Some(function);
    }
    let function = function.validated().unwrap_or(function);
    let declared = function.with_overridden().find(|function| function.reflection().is_some())?;
    declared.rpc().map(|_| declared)
}

/// `TArray<FItem>` or `AActor*`, without `const` and `&`.
fn type_name(declaration: Node<'_>) -> String {
    let pointer = if declaration.is_pointer() { "*" } else { "" };
    with_arguments(declaration.declared_type()) + pointer
}

fn with_arguments(ty: Type<'_>) -> String {
    let arguments: Vec<_> = (0..).map_while(|at| ty.argument(at)).map(with_arguments).collect();
    if arguments.is_empty() {
        ty.name().to_owned()
    } else {
        format!("{}<{}>", ty.name(), arguments.join(", "))
    }
}
