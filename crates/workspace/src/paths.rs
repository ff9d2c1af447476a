//! One spelling for each path, so that a path can be a key.

use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};

pub(crate) const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

/// The absolute path with no `.` or `..` and, on Windows, an upper-case drive, backslashes and no
/// `\\?\`. Links are not followed: findings are shown where the user sees the file.
pub fn normalize(path: &Path) -> PathBuf {
    let respelled = path.to_str().and_then(|text| respell_drive(text, cfg!(windows)));
    let path = respelled.as_ref().map_or(path, Path::new);
    let absolute = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into());
    let mut clean = PathBuf::new();
    for component in dunce::simplified(&absolute).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(clean.pop()),
            _ => clean.push(component),
        }
    }
    if IGNORES_CASE { in_stored_case(&clean) } else { clean }
}

/// Whether a path that was normalized has since been renamed to another letter case.
pub(crate) fn is_outdated(key: &Path) -> bool {
    IGNORES_CASE && in_stored_case(key) != key
}

/// Editors send `c:`, `C:` and `/c:` for one drive. Elsewhere than Windows only the last is a path.
fn respell_drive(path: &str, windows: bool) -> Option<String> {
    let path = path.replace('\\', "/");
    let rooted = path.strip_prefix("//?/").or_else(|| path.strip_prefix('/'));
    let (drive, rest) = rooted.or(windows.then_some(&path))?.split_once(":/")?;
    if drive.len() != 1 || !drive.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
        return None;
    }
    let path = format!("{}:/{rest}", drive.to_ascii_uppercase());
    Some(if windows { path.replace('/', "\\") } else { format!("/{path}") })
}

/// Where the file system ignores case, `source\gun.cpp` must be the `Source\Gun.cpp` of a listing.
/// Behind a link or a `subst` drive the real path is another, so only its last name can be taken.
fn in_stored_case(path: &Path) -> PathBuf {
    let Some((folder, typed)) = path.parent().zip(path.file_name()) else { return path.into() };
    let real = dunce::canonicalize(path).ok();
    if let Some(real) = real.as_ref().filter(|real| is_alike(real.as_os_str(), path.as_os_str())) {
        return real.clone();
    }
    let links_name = || {
        let entries = fs::read_dir(folder).ok()?.flatten();
        entries.map(|entry| entry.file_name()).find(|name| is_alike(name, typed))
    };
    let stored = real.and_then(|real| {
        real.file_name()
            .filter(|name| is_alike(name, typed))
            .map(OsStr::to_owned)
            .or_else(links_name)
    });
    in_stored_case(folder).join(stored.as_deref().unwrap_or(typed))
}

fn is_alike(a: &OsStr, b: &OsStr) -> bool {
    folded(a) == folded(b)
}

pub(crate) fn folded(text: &OsStr) -> String {
    text.to_string_lossy().to_lowercase()
}

/// `path` from `base`, with `/` separators on every platform.
pub(crate) fn relative(path: &Path, base: &Path) -> String {
    let parts = path.strip_prefix(base).unwrap_or(path).iter();
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// A path for a message: short if it is in the working directory.
pub(crate) fn shown(path: &Path) -> String {
    match normalize(Path::new(".")) {
        here if here.parent().is_some() && path != here && path.starts_with(&here) => {
            relative(path, &here)
        }
        _ => path.display().to_string(),
    }
}

/// The last part of a path, in lower case: Unreal projects come from file systems that ignore it.
pub(crate) fn lower_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_windows_path_is_one_key() {
        for spelling in [
            r"C:\My Game\Größe\Gun.cpp",
            r"c:\My Game\Größe\Gun.cpp",
            r"c:/My Game/Größe\Gun.cpp",
            r"/c:/My Game/Größe/Gun.cpp",
            r"\\?\c:\My Game\Größe\Gun.cpp",
        ] {
            assert_eq!(respell_drive(spelling, true).unwrap(), r"C:\My Game\Größe\Gun.cpp");
        }
        assert_eq!(normalize(Path::new("/c:/Game/Gun.h")), normalize(Path::new(r"/C:\Game\Gun.h")));
    }

    #[test]
    fn paths_without_a_drive_are_not_respelled() {
        assert_eq!(respell_drive(r"\\server\share\Gun.cpp", true), None);
        assert_eq!(respell_drive("/home/odd:/Gun.cpp", false), None);
        assert_eq!(respell_drive("c:/Gun.cpp", false), None);
    }

    #[test]
    fn dots_and_relative_paths_are_resolved() {
        let here = normalize(&std::env::current_dir().unwrap());
        assert_eq!(normalize(Path::new("./Source/../Config/.")), here.join("Config"));
        assert_eq!(normalize(Path::new("")), here);
    }

    #[cfg(unix)]
    #[test]
    fn respelling_a_path_follows_no_link() {
        let home = tempfile::tempdir().unwrap();
        fs::create_dir_all(home.path().join("Game/Source")).unwrap();
        std::os::unix::fs::symlink("Game", home.path().join("Link")).unwrap();
        for path in ["Link", "Link/Source", "Link/Source/Deleted.h"].map(|it| home.path().join(it))
        {
            assert_eq!(in_stored_case(&path), path);
        }
    }

    #[cfg(any(windows, target_os = "macos"))]
    #[test]
    fn any_letter_case_gives_the_stored_one_as_far_as_the_path_exists() {
        let temporary = tempfile::tempdir().unwrap();
        let home = normalize(temporary.path());
        fs::create_dir_all(home.join("Übung/Source")).unwrap();
        assert_eq!(normalize(&home.join("übung/SOURCE")), home.join("Übung/Source"));
        assert_eq!(normalize(&home.join("übung/source/New.h")), home.join("Übung/Source/New.h"));
    }
}
