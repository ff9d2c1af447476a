//! Lists a project's files.
//!
//! Ignore files are not read: results must not depend on version control, and `Saved/Config` is
//! in every project's.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use rayon::prelude::*;

use crate::kind::Kind;
use crate::paths::lower_name;
use crate::patterns::{Exclusions, is_by_product};
use crate::root::{Extent, Root, descriptor_in};
use crate::submodule::is_missing_submodule;
use crate::{Skipped, threads};

#[derive(Default)]
pub(crate) struct Layout {
    pub files: Vec<Arc<Path>>,
    /// Projects of their own below this one.
    pub nested: Vec<Root>,
    /// The links to folders that were followed, and those whose target is yet to come.
    pub links: Vec<PathBuf>,
    pub skipped: Vec<Skipped>,
}

/// A project's C++, config and module files.
pub(crate) fn sources(root: &Root, exclusions: &Exclusions) -> Layout {
    if exclusions.patterns.cover(&root.folder, true) {
        return Layout::default();
    }
    walk(root, &|entry| {
        let wanted = match entry.is_folder {
            // Thousands of folders with no code in them.
            true => !(entry.beside_descriptor && lower_name(entry.path) == "content"),
            false => Kind::of(entry.path).is_some_and(Kind::is_parsed),
        };
        wanted && !exclusions.skip_entry(&root.folder, entry.path, entry.is_folder)
    })
}

/// Whether this is in or is a `Content` folder that [`sources`] passes by.
pub(crate) fn is_in_content(root: &Path, path: &Path) -> bool {
    let folders = path.ancestors().take_while(|above| *above != root);
    let named = folders.filter(|folder| lower_name(folder) == "content");
    named.filter_map(Path::parent).any(|holder| descriptor_in(holder).is_some())
}

/// A project's assets in these `folders`. Exclusions do not apply: one unread asset could be the
/// cue notify that we would then call missing.
pub(crate) fn assets(root: &Root, folders: &[&Path]) -> Layout {
    let is_inside = |path: &Path| folders.iter().any(|folder| path.starts_with(folder));
    let leads_in = |path: &Path| folders.iter().any(|folder| folder.starts_with(path));
    // A submodule of documents or tools is no loss. Any other may be a plugin.
    let is_needless = |path: &Path| {
        let top = path.strip_prefix(&root.folder).unwrap_or(path).iter().next().unwrap_or_default();
        let aids = ["Build", "Doc", "Docs", "Documentation", "Scripts", "Tools", "Wiki"];
        aids.iter().any(|it| top.eq_ignore_ascii_case(it)) && is_missing_submodule(path)
    };
    walk(root, &|Entry { path, is_folder, .. }| match is_folder {
        true => {
            may_hold_assets(&root.folder, path)
                && (is_inside(path) || leads_in(path))
                && !is_needless(path)
        }
        false => Kind::of(path) == Some(Kind::Asset) && is_inside(path),
    })
}

/// Whether the walk for assets enters this folder and all those above it.
pub(crate) fn may_hold_assets(root: &Path, folder: &Path) -> bool {
    let below = folder.strip_prefix(root).unwrap_or(folder).iter();
    let names = below.map(|part| lower_name(Path::new(part)));
    let mut outside_content = names.take_while(|name| name != "content");
    !outside_content.any(|name| is_by_product(&name) || name == "saved" || name == "source")
}

struct Entry<'a> {
    path: &'a Path,
    is_folder: bool,
    beside_descriptor: bool,
}

type Wanted<'a> = &'a (dyn Fn(Entry<'_>) -> bool + Sync);

#[derive(Default)]
struct Listing {
    files: Vec<PathBuf>,
    folders: Vec<PathBuf>,
    links: Vec<PathBuf>,
    nested: Option<Root>,
}

/// Reads each level in parallel and takes it in order, so the result is always the same.
fn walk(root: &Root, wanted: Wanted<'_>) -> Layout {
    let mut layout = Layout::default();
    let mut visited = Vec::from_iter(dunce::canonicalize(&root.folder));
    let mut level = vec![root.folder.to_path_buf()];
    while !level.is_empty() {
        let read = |folder: PathBuf| (list(root, &folder, wanted), folder);
        let listings: Vec<_> = threads::in_bulk(|| level.into_par_iter().map(read).collect());
        level = Vec::new();
        for (listing, folder) in listings {
            let mut listing = listing.unwrap_or_else(|error| {
                // One that was deleted since it was listed has nothing left to read.
                if error.kind() != io::ErrorKind::NotFound {
                    layout.skip(&folder, error);
                }
                Listing::default()
            });
            for link in listing.links {
                match follow(root, &link, &mut visited) {
                    Ok(true) if link.is_dir() => {
                        layout.links.push(link.clone());
                        listing.folders.push(link);
                    }
                    Ok(true) => listing.files.push(link),
                    Ok(false) => {}
                    Err(error) => {
                        layout.links.extend((!link.exists()).then(|| link.clone()));
                        layout.skip(&link, error);
                    }
                }
            }
            layout.files.extend(listing.files.into_iter().map(Arc::from));
            layout.nested.extend(listing.nested);
            level.extend(listing.folders);
        }
    }
    layout
}

fn list(root: &Root, folder: &Path, wanted: Wanted<'_>) -> io::Result<Listing> {
    let mut listing = Listing::default();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        match entry.file_type()? {
            kind if kind.is_dir() => listing.folders.push(entry.path()),
            kind if kind.is_symlink() => listing.links.push(entry.path()),
            _ => listing.files.push(entry.path()),
        }
    }
    let is_empty =
        [&listing.files, &listing.folders, &listing.links].iter().all(|it| it.is_empty());
    if is_empty && is_missing_submodule(folder) {
        return Err(io::Error::other("a Git submodule that is not checked out"));
    }
    let described = Root::described_by(folder, &listing.files)
        .or_else(|| Root::described_by(folder, &listing.links));
    let beside_descriptor = described.is_some();
    let nested = described.filter(|inner| inner.folder != root.folder && !root.absorbs(inner));
    if nested.is_some() {
        return Ok(Listing { nested, ..Listing::default() });
    }
    let keep = |path: &Path, is_folder: bool| {
        !(is_folder && root.extent == Extent::Folder)
            && wanted(Entry { path, is_folder, beside_descriptor })
    };
    listing.files.retain(|path| keep(path, false));
    listing.folders.retain(|path| keep(path, true));
    // A broken link with no extension was most likely a folder.
    let is_folder =
        |link: &Path| link.metadata().map_or(link.extension().is_none(), |m| m.is_dir());
    listing.links.retain(|link| keep(link, is_folder(link)));
    listing.folders.sort();
    listing.links.sort();
    Ok(listing)
}

/// Whether a link leads somewhere new. Reading a class twice would make it ambiguous.
fn follow(root: &Root, link: &Path, visited: &mut Vec<PathBuf>) -> io::Result<bool> {
    let target = dunce::canonicalize(link)?;
    let holder = dunce::canonicalize(link.parent().unwrap_or(link))?;
    if holder.starts_with(&target) || visited.first().is_some_and(|top| top.starts_with(&target)) {
        return Err(io::Error::other("a link that loops back to a folder above it"));
    }
    let is_new = root.extent == Extent::Folder || !visited.iter().any(|at| target.starts_with(at));
    if is_new {
        visited.push(target);
    }
    Ok(is_new)
}

impl Layout {
    fn skip(&mut self, path: &Path, cause: io::Error) {
        self.skipped.push(Skipped { path: path.into(), reason: cause.to_string() });
    }
}
