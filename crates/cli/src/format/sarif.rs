//! SARIF 2.1.0.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_sarif::sarif;
use uelint_model::Location;
use uelint_rules::{Finding, Fix, Level, Rule};
use uelint_workspace::Report;
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use crate::places::Places;

const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// A new way to compute fingerprints needs a new key, or dashboards reopen every alert.
const FINGERPRINT_KEY: &str = "uelint/v1";

pub fn log(report: &Report, places: &Places) -> sarif::Sarif {
    let mut rules: Vec<&Rule> = report.findings.iter().map(|finding| finding.rule).collect();
    rules.sort_by_key(|rule| rule.id);
    rules.dedup_by_key(|rule| rule.id);
    let driver = sarif::ToolComponent::builder()
        .name("uelint")
        .version(env!("CARGO_PKG_VERSION"))
        .rules(rules.into_iter().map(descriptor).collect::<Vec<_>>())
        .build();
    let mut seen = HashMap::new();
    let results = report
        .findings
        .iter()
        .map(|finding| result(finding, fingerprint(finding, places, &mut seen), places));
    let run = sarif::Run::builder()
        .tool(driver)
        .column_kind(sarif::ResultColumnKind::UnicodeCodePoints.to_string())
        .invocations([invocation(report, places)])
        .results(results.collect::<Vec<_>>())
        .build();
    sarif::Sarif::builder()
        .schema(sarif::SCHEMA_URL)
        .version(sarif::Version::V2_1_0.to_string())
        .runs([run])
        .build()
}

fn descriptor(rule: &Rule) -> sarif::ReportingDescriptor {
    let plain = |text: &str| sarif::MultiformatMessageString::builder().text(text).build();
    let help = sarif::MultiformatMessageString::builder()
        .text(format!("{}\n\n{}", rule.summary, rule.guardrail))
        .markdown(rule.explanation(2))
        .build();
    let configuration = sarif::ReportingConfiguration::builder()
        .enabled(rule.level != Level::Off)
        .level(level(rule.level).to_string())
        .build();
    sarif::ReportingDescriptor::builder()
        .id(rule.id)
        .name(rule.name)
        .short_description(plain(rule.summary))
        .full_description(plain(if rule.problem.is_empty() { rule.summary } else { rule.problem }))
        .help(help)
        .default_configuration(configuration)
        .build()
}

fn level(level: Level) -> sarif::ResultLevel {
    match level {
        Level::Warning => sarif::ResultLevel::Warning,
        Level::Info | Level::Off => sarif::ResultLevel::Note,
    }
}

/// Like a baseline entry, this names no line, so that it survives moved code.
fn fingerprint(finding: &Finding, places: &Places, seen: &mut HashMap<u64, u32>) -> String {
    let key = [finding.rule.id, &places.path(&finding.location.path), &finding.symbol].join("\0");
    let hash = xxh3_64(key.as_bytes());
    let ordinal = seen.entry(hash).and_modify(|count| *count += 1).or_insert(1);
    format!("{hash:016x}:{ordinal}")
}

fn result(finding: &Finding, fingerprint: String, places: &Places) -> sarif::Result {
    let related = finding.related.iter().zip(1..).map(|(related, id)| sarif::Location {
        id: Some(id),
        message: Some(message(&related.message)),
        ..location(&related.location, places)
    });
    let text = match &finding.help {
        Some(help) => format!("{}\n{help}", finding.message),
        None => finding.message.clone(),
    };
    sarif::Result::builder()
        .rule_id(finding.rule.id)
        .level(level(finding.level))
        .message(message(&text))
        .locations([location(&finding.location, places)])
        .related_locations(related.collect::<Vec<_>>())
        .fixes(finding.fixes.iter().map(|each| fix(each, places)).collect::<Vec<_>>())
        .partial_fingerprints([(FINGERPRINT_KEY.to_owned(), fingerprint)])
        .build()
}

/// In a SARIF message, braces mark a placeholder and square brackets a link.
fn message(text: &str) -> sarif::Message {
    let text = text.replace('{', "{{").replace('}', "}}");
    let text =
        if text.contains("](") { text.replace('[', "\\[").replace(']', "\\]") } else { text };
    sarif::Message::from(&text)
}

fn location(location: &Location, places: &Places) -> sarif::Location {
    let physical = sarif::PhysicalLocation::builder()
        .artifact_location(artifact(&location.path, places))
        .region(region(location, places))
        .build();
    sarif::Location::builder().physical_location(physical).build()
}

fn artifact(path: &Path, places: &Places) -> sarif::ArtifactLocation {
    let path = places.path(path);
    // A path stays absolute only when it is on another drive or share.
    let relative = |()| utf8_percent_encode(&path, ESCAPED_IN_URI).to_string();
    let uri = Url::from_file_path(&path).map_or_else(relative, String::from);
    sarif::ArtifactLocation::builder().uri(uri).build()
}

fn region(location: &Location, places: &Places) -> sarif::Region {
    let place = places.of(location);
    sarif::Region::builder()
        .start_line(place.line)
        .start_column(place.column)
        .end_line(place.end_line)
        .end_column(place.end_column)
        .build()
}

fn fix(fix: &Fix, places: &Places) -> sarif::Fix {
    let mut by_file: BTreeMap<&Path, Vec<sarif::Replacement>> = BTreeMap::new();
    for edit in &fix.edits {
        let replacement = sarif::Replacement::builder()
            .deleted_region(region(&edit.location, places))
            .inserted_content(sarif::ArtifactContent::builder().text(&edit.text).build())
            .build();
        by_file.entry(&edit.location.path).or_default().push(replacement);
    }
    let changes = by_file.into_iter().map(|(path, replacements)| {
        sarif::ArtifactChange::builder()
            .artifact_location(artifact(path, places))
            .replacements(replacements)
            .build()
    });
    sarif::Fix::builder()
        .description(message(&fix.title))
        .artifact_changes(changes.collect::<Vec<_>>())
        .build()
}

fn invocation(report: &Report, places: &Places) -> sarif::Invocation {
    let skipped = report
        .skipped
        .iter()
        .map(|skipped| format!("skipped {}: {}", places.path(&skipped.path), skipped.reason));
    let notifications = report.notes.iter().cloned().chain(skipped).map(|text| {
        sarif::Notification::builder()
            .level(sarif::NotificationLevel::Note.to_string())
            .message(message(&text))
            .build()
    });
    sarif::Invocation::builder()
        .execution_successful(true)
        .tool_execution_notifications(notifications.collect::<Vec<_>>())
        .build()
}

#[cfg(test)]
mod tests {
    #[test]
    fn code_in_a_message_is_neither_placeholder_nor_link() {
        let text = |raw| super::message(raw).text.unwrap();
        assert_eq!(text("`Slots[0]` is {0}"), "`Slots[0]` is {{0}}");
        assert_eq!(text("`Hooks[0](Target)`"), r"`Hooks\[0\](Target)`");
    }
}
