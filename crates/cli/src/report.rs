//! `uelint report`.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use uelint_workspace::{Options, Workspace, cache_dir, descriptor_in};

use crate::args::{Report, ReportFormat};
use crate::places::Places;
use crate::{check, load, terminal};

/// Where the page goes when stdout is a terminal, which cannot show it.
const DEFAULT_PAGE: &str = "authority-report.html";
const EXCLUDED: &str = "RPCs and writes in the files that `exclude` names are not shown";

pub fn run(arguments: &Report) -> Result<()> {
    // Any check says what was skipped, and stops at a bad setting. One rule keeps it quick.
    let select = vec!["NA-02".to_owned()];
    let options = Options { select, cache: cache_dir(), ..Options::default() };
    let path = descriptor_in(&arguments.path).unwrap_or_else(|| arguments.path.clone());
    let workspace = load::workspace(options, &[path])?;
    let (root, name) = only_project(&workspace, &arguments.path)?;
    let checked = workspace.check(&[root.to_path_buf()])?;
    let mut notes = check::skips(&checked, &Places::new(&workspace));
    notes.extend(workspace.asset_notes());
    notes.extend(workspace.has_exclusions(&root).then(|| EXCLUDED.to_owned()));
    let report = workspace
        .with_project(&root, |project| uelint_report::Report::new(name, project, notes))
        .with_context(|| format!("cannot analyse {}", root.display()))?;

    let (document, default_file) = match format(arguments) {
        ReportFormat::Html => {
            (report.to_html(), io::stdout().is_terminal().then_some(Path::new(DEFAULT_PAGE)))
        }
        ReportFormat::Json => (terminal::json(&report)?, None),
    };
    let Some(file) = arguments.output.as_deref().or(default_file) else {
        return terminal::print_document(&document);
    };
    fs::write(file, document).with_context(|| format!("cannot write {}", file.display()))?;
    terminal::note(&format!("wrote {}", file.display()));
    Ok(())
}

fn format(arguments: &Report) -> ReportFormat {
    let extension = arguments.output.as_deref().and_then(Path::extension).unwrap_or_default();
    let is_json = extension.eq_ignore_ascii_case("json");
    arguments.format.unwrap_or(if is_json { ReportFormat::Json } else { ReportFormat::Html })
}

/// The folder and name of the one project that was loaded.
fn only_project(workspace: &Workspace, path: &Path) -> Result<(Arc<Path>, String)> {
    let roots = workspace.roots();
    // A repository's top folder is a root too, and counts only if no descriptor is below it.
    let mut projects: Vec<_> = roots
        .iter()
        .filter_map(|root| Some((root.clone(), workspace.project_name(root)?)))
        .collect();
    if projects.len() > 1 {
        let places = Places::new(workspace);
        let folders: Vec<_> = projects.iter().map(|(root, _)| places.path(root)).collect();
        bail!("a report covers one project. Name one of these: {}", folders.join(", "));
    }
    let bare_folder = roots.first().filter(|_| !workspace.files().is_empty()).map(|root| {
        (root.clone(), root.file_name().unwrap_or_default().to_string_lossy().into_owned())
    });
    let project = projects.pop().or(bare_folder);
    project
        .with_context(|| format!("found no Unreal project and no C++ file in {}", path.display()))
}
