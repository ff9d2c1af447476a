//! Which project a path belongs to.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use uelint_formats::descriptor;

use crate::kind::Kind;
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Root {
    pub folder: Arc<Path>,
    pub extent: Extent,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Extent {
    /// A `.uproject` of this name. Its plugins belong to it.
    Project(String),
    /// A `.uplugin` of this name, outside any project.
    Plugin(String),
    /// A folder with no descriptor in or above it.
    Tree,
    /// A lone file's folder, without subfolders: it could be the user's whole home.
    Folder,
}

impl Root {
    /// The nearest project, else plugin, else the folder given, else the file's module or folder.
    pub fn enclosing(path: &Path) -> Self {
        let is_folder = path.is_dir();
        let start = if is_folder { path } else { path.parent().unwrap_or(path) };
        let (mut plugin, mut module) = (None, None);
        for folder in start.ancestors() {
            let files = files_in(folder);
            match Self::described_by(folder, &files) {
                Some(root @ Self { extent: Extent::Project(_), .. }) => return root,
                root => plugin = plugin.or(root),
            }
            if !is_folder && files.iter().any(|file| Kind::of(file) == Some(Kind::Module)) {
                module = module.or(Some(Self { folder: folder.into(), extent: Extent::Tree }));
            }
        }
        let extent = if is_folder { Extent::Tree } else { Extent::Folder };
        plugin.or(module).unwrap_or(Self { folder: start.into(), extent })
    }

    /// The project or plugin whose descriptor is among a folder's `files`.
    pub fn described_by(folder: &Path, files: &[PathBuf]) -> Option<Self> {
        let name = |kind| {
            let descriptor = files.iter().filter(|file| Kind::of(file) == Some(kind)).min()?;
            Some(descriptor.file_stem()?.to_string_lossy().into_owned())
        };
        let project = name(Kind::Project).map(Extent::Project);
        let extent = project.or_else(|| name(Kind::Plugin).map(Extent::Plugin))?;
        Some(Self { folder: folder.into(), extent })
    }

    pub fn is_game(&self) -> bool {
        matches!(self.extent, Extent::Project(_))
    }

    /// The descriptor's name.
    pub fn name(&self) -> Option<&str> {
        match &self.extent {
            Extent::Project(name) | Extent::Plugin(name) => Some(name),
            Extent::Tree | Extent::Folder => None,
        }
    }

    /// Whether `inner`, found below this root, is part of it rather than a project of its own.
    pub fn absorbs(&self, inner: &Root) -> bool {
        match (&self.extent, &inner.extent) {
            (Extent::Project(_), Extent::Plugin(_)) => true,
            (Extent::Tree, Extent::Tree | Extent::Folder) => inner.folder.starts_with(&self.folder),
            _ => false,
        }
    }

    pub fn contains(&self, path: &Path) -> bool {
        match self.extent {
            Extent::Folder => *path == *self.folder || path.parent() == Some(&self.folder),
            _ => path.starts_with(&self.folder),
        }
    }

    pub fn engine_version(&self) -> Option<(u32, u32)> {
        let mut files = files_in(&self.folder).into_iter();
        let kind = if self.is_game() { Kind::Project } else { Kind::Plugin };
        let descriptor = files.find(|file| Kind::of(file) == Some(kind))?;
        descriptor::engine_version(&text::read(&descriptor).ok()?)
    }

    /// The nearest `uelint.toml`: one at the top of a repository serves every project in it.
    pub fn settings_file(&self) -> Option<PathBuf> {
        let files = self.folder.ancestors().flat_map(files_in);
        files.into_iter().find(|file| Kind::of(file) == Some(Kind::Settings))
    }
}

/// A `.uproject` or `.uplugin` directly in this folder. Loading it leaves out the projects below.
pub fn descriptor_in(folder: &Path) -> Option<PathBuf> {
    let mut files = files_in(folder).into_iter();
    files.find(|file| matches!(Kind::of(file), Some(Kind::Project | Kind::Plugin)))
}

/// The files directly in a folder, in order, or none if it cannot be read.
pub(crate) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_dir()));
    let mut files: Vec<_> = files.map(|entry| entry.path()).collect();
    files.sort();
    files
}

/// A source file's header or the reverse: its namesakes beside it and across `Public`/`Private`.
pub(crate) fn companions(path: &Path) -> Vec<PathBuf> {
    const SIDES: [&str; 3] = ["Public", "Private", "Classes"];
    let folder = path.parent().unwrap_or(path);
    let mut folders = vec![folder.to_owned()];
    let is_side = |above: &&Path| SIDES.iter().any(|side| above.ends_with(side));
    if let Some(side) = folder.ancestors().find(is_side) {
        let below = folder.strip_prefix(side).unwrap_or(folder);
        folders.extend(SIDES.map(|other| side.with_file_name(other).join(below)));
    }
    let stem = path.file_stem().unwrap_or_default();
    let is_namesake =
        |file: &PathBuf| file.file_stem().is_some_and(|s| s.eq_ignore_ascii_case(stem));
    folders.iter().flat_map(|folder| files_in(folder)).filter(is_namesake).collect()
}
