//! `uelint check`.

use std::mem::ManuallyDrop;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use uelint_rules::{Level, Safety};
use uelint_workspace::{Options, Report, Workspace, cache_dir};

use crate::args::Check;
use crate::fix::Fixer;
use crate::places::Places;
use crate::terminal::{self, count};
use crate::{format, load};

/// A checkout without its large files skips thousands of assets, which would bury the findings.
const SKIPS_SHOWN: usize = 10;

pub fn run(arguments: &Check) -> Result<ExitCode> {
    // Freeing a project piece by piece takes time, and the process is about to end.
    let workspace = ManuallyDrop::new(load::workspace(options(arguments), &arguments.paths)?);
    let allowed = if arguments.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
    let fixer = Fixer { workspace: &workspace, paths: &arguments.paths, allowed };
    if arguments.fix {
        fixer.write()?;
    }
    if let Some(file) = &arguments.write_baseline {
        write_baseline(&workspace, file, arguments)?;
    }
    let mut report = workspace.check(&arguments.paths)?;
    let places = Places::new(&workspace);
    let shows_findings = arguments.write_baseline.is_none() || arguments.format.is_some();
    if !shows_findings {
        // Notes on the old baseline would be out of date as they are printed.
        report.notes.clear();
    }
    // In CI, a wrong path or an empty checkout would otherwise pass without a word.
    if workspace.files().is_empty() {
        report.notes.push(
            "found no C++ file. Run uelint in an Unreal project's folder, or name one".to_owned(),
        );
    }
    if arguments.diff {
        fixer.print_diff()?;
    } else if shows_findings {
        terminal::print(&format::render(arguments.format.unwrap_or_default(), &report, &places)?)?;
    }
    for note in skips(&report, &places).iter().chain(&report.notes) {
        terminal::note(note);
    }

    let warned = report.findings.iter().any(|finding| finding.level == Level::Warning);
    let excused = arguments.exit_zero || arguments.write_baseline.is_some();
    Ok(if warned && !excused { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn options(arguments: &Check) -> Options {
    Options {
        select: arguments.select.clone(),
        ignore: arguments.ignore.clone(),
        cache: if arguments.no_cache { None } else { cache_dir() },
        baseline: arguments.baseline.clone(),
    }
}

fn write_baseline(workspace: &Workspace, file: &Path, arguments: &Check) -> Result<()> {
    let recorded = workspace.write_baseline(file, &arguments.paths)?;
    terminal::note(&format!("recorded {} in {}", count(recorded, "finding"), file.display()));
    Ok(())
}

/// What was skipped and why, in a few lines.
pub fn skips(report: &Report, places: &Places) -> Vec<String> {
    let shown = report.skipped.iter().take(SKIPS_SHOWN);
    let lines = shown.map(|it| format!("skipped {}: {}", places.path(&it.path), it.reason));
    let rest = report.skipped.len().saturating_sub(SKIPS_SHOWN);
    let more = format!("skipped {rest} more; `uelint check --format json` lists them all");
    lines.chain((rest > 0).then_some(more)).collect()
}
