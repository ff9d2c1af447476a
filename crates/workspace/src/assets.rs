//! Reads a project's assets from disk into the model's [`Content`].

use std::collections::BTreeSet;
use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::iter::Either;
use rayon::prelude::*;
use uelint_formats::asset::{self, Error};
use uelint_model::{Asset, ConfigFile, Content};

use crate::kind::Kind;

/// Reporting each file would cost more than reading it.
const PROGRESS_STEP: usize = 128;

pub fn is_asset(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        extension.eq_ignore_ascii_case("uasset") || extension.eq_ignore_ascii_case("umap")
    })
}

/// Reads the files in parallel, and now and then tells `progress` how many are done.
pub fn read(paths: &[PathBuf], progress: &(dyn Fn(usize) + Sync)) -> Content {
    let done = AtomicUsize::new(0);
    let (assets, skipped): (Vec<_>, Vec<_>) = paths.par_iter().partition_map(|path| {
        let result = read_one(path);
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        if done.is_multiple_of(PROGRESS_STEP) || done == paths.len() {
            progress(done);
        }
        result.map_or_else(|error| Either::Right((path, error)), Either::Left)
    });
    let mut content = Content::from_iter(assets);
    for (path, error) in skipped {
        content.skip(path.as_path().into(), error.to_string());
    }
    content
}

/// Follows one asset that was saved, added or deleted.
pub fn update(content: &mut Content, path: &Path) {
    match read_one(path) {
        Ok(asset) => content.insert(asset),
        Err(Error::Io(error)) if error.kind() == ErrorKind::NotFound => content.remove(path),
        Err(error) => content.skip(path.into(), error.to_string()),
    }
}

fn read_one(path: &Path) -> Result<Asset, Error> {
    Ok(Asset::new(Arc::from(path), asset::read(&mut File::open(path)?)?))
}

/// Whether the game's own `Content` folder is among `paths`. It is not where it lacks all the maps and classes
/// that the game starts with, as in a repository that holds only code and icons. One missing name may just be stale.
pub fn has_own_content<'a>(
    root: &Path,
    paths: impl Iterator<Item = &'a Path>,
    configs: impl Iterator<Item = &'a ConfigFile>,
) -> bool {
    const SECTION: &str = "/Script/EngineSettings.GameMapsSettings";
    let package = |path: &Path| {
        let name = path.strip_prefix(root).ok()?.with_extension("");
        let name = name.to_string_lossy().replace('\\', "/").to_lowercase();
        Some(name.strip_prefix("content/")?.to_owned())
    };
    let own = configs.filter(|config| is_own_config(root, &config.path));
    let settings = own.flat_map(|config| &config.ini.entries).filter(|it| it.is(SECTION, &it.key));
    let named = BTreeSet::from_iter(settings.filter_map(|setting| {
        Some(setting.value.text().strip_prefix("/Game/")?.split('.').next()?.to_lowercase())
    }));
    paths.filter_map(package).any(|name| named.len() < 2 || named.contains(&name))
}

/// An .ini file of the game itself, not of a plugin or a platform.
pub fn is_own_config(root: &Path, path: &Path) -> bool {
    Kind::of(path) == Some(Kind::Config) && path.parent().and_then(Path::parent) == Some(root)
}

/// What could not be checked for want of assets, to be said once.
pub fn note(content: &Content) -> Option<String> {
    let skipped = content.skipped().count();
    let cause = match content.skipped().next() {
        _ if content.is_complete() => return None,
        Some((path, reason)) => {
            let name = path.file_name().unwrap_or_default().display();
            let such_as = if skipped == 1 { "" } else { "such as " };
            let total = skipped + content.len();
            format!("{skipped} of {total} assets could not be read ({such_as}{name}: {reason})")
        }
        None if content.is_empty() => "no assets were found".to_owned(),
        None => "only part of the project's content was found".to_owned(),
    };
    Some(format!(
        "{cause}, so missing cue notifies and unused Blueprint functions were not checked"
    ))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use uelint_formats::asset::Writer;

    use super::*;

    #[test]
    fn an_unreadable_asset_is_noted_until_it_is_mended_or_deleted() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["GC_Hit.uasset", "Arena.UMAP"].map(|name| folder.path().join(name));
        fs::write(&paths[0], Writer::new().cue("GameplayCue.Hit").bytes()).unwrap();
        fs::write(&paths[1], Writer::new().cooked().bytes()).unwrap();
        assert!(paths.iter().all(|path| is_asset(path)));

        let mut content = read(&paths, &|done| assert_eq!(done, 2));
        assert_eq!(content.notifies().map(|(_, tag)| tag).collect::<Vec<_>>(), ["GameplayCue.Hit"]);
        let said = note(&content).unwrap();
        assert!(said.starts_with("1 of 2 assets could not be read (Arena.UMAP: cooked"), "{said}");

        fs::write(&paths[1], Writer::new().bytes()).unwrap();
        update(&mut content, &paths[1]);
        assert_eq!((content.len(), note(&content)), (2, None));

        fs::remove_file(&paths[0]).unwrap();
        update(&mut content, &paths[0]);
        assert_eq!((content.notifies().count(), content.is_complete()), (0, true));
    }

    #[test]
    fn no_assets_is_not_proof_of_none() {
        assert!(note(&read(&[], &|_| {})).unwrap().starts_with("no assets were found"));
    }
}
