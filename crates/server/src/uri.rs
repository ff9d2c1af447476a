//! URIs to paths and back.

use std::path::{Path, PathBuf};

use tower_lsp::lsp_types::Url;

/// The one path that all spellings of a `file:` URI stand for.
pub(crate) fn to_path(uri: &Url) -> Option<PathBuf> {
    if uri.scheme() != "file" {
        return None;
    }
    let mut uri = uri.clone();
    // The last slash makes a bare `C:` the drive's root, and is dropped from any other path.
    uri.set_path(&(uri.path().replace("%5C", "/").replace("%5c", "/") + "/"));
    Some(uelint_workspace::normalize(&uri.to_file_path().ok()?))
}

/// The folders open in the editor, each with the URI that the editor gave it.
#[derive(Default)]
pub(crate) struct Folders(Vec<(PathBuf, Url)>);

impl Folders {
    /// Leaves out the engine, which Unreal adds beside the game in the workspaces it generates.
    pub(crate) fn add(&mut self, uri: Url) {
        if let Some(path) = to_path(&uri).filter(|path| !is_engine(path)) {
            self.0.push((path, uri));
        }
    }

    pub(crate) fn remove(&mut self, uri: &Url) -> Option<PathBuf> {
        let path = to_path(uri)?;
        self.0.retain(|(folder, _)| *folder != path);
        Some(path)
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|(path, _)| path.as_path())
    }

    pub(crate) fn hold(&self, path: &Path) -> bool {
        self.paths().any(|folder| path.starts_with(folder))
    }

    /// A URI for `path` that starts the way the editor spells its folder.
    pub(crate) fn uri_of(&self, path: &Path) -> Option<Url> {
        let under = |(folder, uri): &(PathBuf, Url)| {
            let names = path.strip_prefix(folder).ok()?.iter().map(|name| name.to_string_lossy());
            let mut uri = uri.clone();
            uri.path_segments_mut().ok()?.pop_if_empty().extend(names);
            Some(uri)
        };
        self.0.iter().find_map(under).or_else(|| Url::from_file_path(path).ok())
    }
}

fn is_engine(folder: &Path) -> bool {
    let engine = if folder.ends_with("Engine") { folder } else { &folder.join("Engine") };
    engine.join("Build/Build.version").is_file()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(uri: &str) -> Option<PathBuf> {
        to_path(&uri.parse().unwrap())
    }

    #[test]
    fn windows_spellings_name_one_file() {
        let expected = path("file:///C:/My%20Game/Z%C3%BCnder.cpp").unwrap();
        assert!(expected.ends_with("My Game/Zünder.cpp"));
        for uri in [
            "file:///c%3A/My%20Game/Z%C3%BCnder.cpp",
            "file:///c%3a/My%20Game/Z%c3%bcnder.cpp",
            "file:///c:/My Game/Zünder.cpp",
            "file:/C:/My%20Game/Zünder.cpp",
            "file://C:/My%20Game/Zünder.cpp",
            "file://localhost/C:/My%20Game/Zünder.cpp",
            r"file:///C:\My Game\Zünder.cpp",
            "file:///c%3A%5CMy%20Game%5CSource%5C..%5CZünder.cpp",
        ] {
            assert_eq!(path(uri).as_ref(), Some(&expected), "{uri}");
        }
    }

    #[test]
    fn a_drive_needs_no_slash() {
        assert_eq!(path("file:///r%3A").unwrap(), path("file:///R:/").unwrap());
    }

    #[test]
    fn other_schemes_name_no_file() {
        assert_eq!(path("git:/C:/Game/Gun.cpp?ref=HEAD"), None);
        assert_eq!(path("untitled:Untitled-1"), None);
    }

    #[test]
    fn closed_files_are_spelled_like_their_folder() {
        let mut folders = Folders::default();
        folders.add("file:///c%3A/My%20Game/".parse().unwrap());
        let file = folders.paths().next().unwrap().join("100% #1").join("Zünder.h");
        let uri = folders.uri_of(&file).unwrap();
        assert_eq!(uri.as_str(), "file:///c%3A/My%20Game/100%25%20%231/Z%C3%BCnder.h");
        assert_eq!(to_path(&uri), Some(file));
    }
}
