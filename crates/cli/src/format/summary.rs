//! The last lines of the text format: what was found, and what to do next.

use std::cmp::Reverse;

use uelint_rules::{Finding, Level, Safety};
use uelint_workspace::Report;

use crate::terminal::{count, printable};

/// With this many findings, the first have scrolled away and a count by rule helps.
const MANY_FINDINGS: usize = 10;

pub fn render(report: &Report) -> String {
    let findings = &report.findings;
    let table = if findings.len() >= MANY_FINDINGS { by_rule(findings) } else { String::new() };
    let lines = [Some(totals(report)), unparsed(report), fixable(report), explain(findings)];
    lines.into_iter().flatten().fold(table, |text, line| text + &line + "\n")
}

fn warnings<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> usize {
    findings.into_iter().filter(|finding| finding.level == Level::Warning).count()
}

/// A row for each rule, with the most warnings first.
fn by_rule(findings: &[Finding]) -> String {
    let mut sorted: Vec<_> = findings.iter().collect();
    sorted.sort_by_key(|finding| finding.rule.id);
    let counted = sorted.chunk_by(|a, b| a.rule.id == b.rule.id).map(|group| {
        let warnings = warnings(group.iter().copied());
        (warnings, group.len() - warnings, group[0].rule)
    });
    let mut rows: Vec<_> = counted.collect();
    rows.sort_by_key(|&(warnings, infos, _)| Reverse((warnings, infos)));
    let mut table = "warnings  infos\n".to_owned();
    for (warnings, infos, rule) in rows {
        table += &printable(&format!("{warnings:8}  {infos:5}  {} {}", rule.id, rule.name));
        table += "\n";
    }
    table + "\n"
}

fn totals(report: &Report) -> String {
    let warnings = warnings(&report.findings);
    let infos = report.findings.len() - warnings;
    let mut line = format!("Checked {}", count(report.files, "C++ file"));
    if report.assets > 0 {
        line += &format!(" and {}", count(report.assets, "asset"));
    }
    line += &format!(": {}, {}", count(warnings, "warning"), count(infos, "info"));
    if report.baselined > 0 {
        line += &format!(", and {} in the baseline", report.baselined);
    }
    line + "."
}

fn unparsed(report: &Report) -> Option<String> {
    let files = count(report.files_with_syntax_errors, "file");
    (report.files_with_syntax_errors > 0).then(|| {
        format!("Parts of {files} could not be parsed, so findings in or near them may be missed.")
    })
}

fn fixable(report: &Report) -> Option<String> {
    let fixes = || report.findings.iter().filter_map(|finding| finding.fixes.first());
    let with = |safety| fixes().filter(|fix| fix.safety == safety).count();
    let flags = match (with(Safety::Safe), with(Safety::Unsafe)) {
        (0, 0) => return None,
        (safe, 0) => format!("`--fix` can mend {safe}"),
        (0, risky) => format!("`--fix --unsafe-fixes` can mend {risky}"),
        (safe, risky) => format!("`--fix` can mend {safe}, and {risky} more with `--unsafe-fixes`"),
    };
    Some(format!("{flags}; `--diff` in place of `--fix` shows how."))
}

fn explain(findings: &[Finding]) -> Option<String> {
    let example = findings.iter().min_by_key(|finding| Reverse(finding.level))?.rule.id;
    Some(printable(&format!("For the reasons behind a rule: `uelint explain {example}`.")))
}
