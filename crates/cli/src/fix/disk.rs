//! Writes fixed text back, changing no byte that a fix did not ask to change.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use tempfile::{NamedTempFile, TempPath};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Why a file is left untouched.
#[derive(Debug, thiserror::Error)]
pub enum Obstacle {
    #[error("it is read-only. Check it out (`p4 edit`) or make it writable, then run again")]
    ReadOnly,
    #[error("it changed after it was read. Run again")]
    Changed,
    #[error("it is not UTF-8, so writing it would change other text. Save it as UTF-8 first")]
    NotUtf8,
    #[error("it is fixed by another of its paths")]
    Linked,
    #[error("{0}")]
    Io(#[from] io::Error),
}

/// A file's whole content, with any byte-order mark, before and after fixing.
pub struct Rewrite {
    /// Where the file is, past any links.
    pub real_path: PathBuf,
    before: String,
    after: String,
    mark_length: usize,
}

impl Rewrite {
    /// `checked` is the text that the findings' offsets refer to.
    pub fn read(path: &Path, checked: &str) -> Result<Self, Obstacle> {
        let before = String::from_utf8(fs::read(path)?).map_err(|_| Obstacle::NotUtf8)?;
        let text = before.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&before);
        if text != checked {
            return Err(Obstacle::Changed);
        }
        let (real_path, mark_length) = (fs::canonicalize(path)?, before.len() - text.len());
        Ok(Self { real_path, mark_length, after: before.clone(), before })
    }

    /// The text so far, as rules see it.
    pub fn text(&self) -> &str {
        &self.after[self.mark_length..]
    }

    pub fn set_text(&mut self, text: &str) {
        self.after.replace_range(self.mark_length.., text);
    }

    pub fn before(&self) -> &str {
        &self.before
    }

    pub fn after(&self) -> &str {
        &self.after
    }

    pub fn is_change(&self) -> bool {
        self.before != self.after
    }
}

/// A rename would replace a read-only file without complaint, so ask first.
pub fn writable(path: &Path) -> Result<fs::Permissions, Obstacle> {
    let permissions = fs::metadata(path)?.permissions();
    if permissions.readonly() { Err(Obstacle::ReadOnly) } else { Ok(permissions) }
}

/// Writes every file, or none and returns those that stood in the way.
pub fn write_all(
    files: &BTreeMap<Arc<Path>, Rewrite>,
) -> anyhow::Result<Vec<(Arc<Path>, Obstacle)>> {
    let mut staged = Vec::new();
    let mut obstacles = Vec::new();
    for (path, rewrite) in files {
        match Staged::new(&rewrite.real_path, &rewrite.before, &rewrite.after) {
            Ok(replacement) => staged.push(replacement),
            Err(obstacle) => obstacles.push((path.clone(), obstacle)),
        }
    }
    if !obstacles.is_empty() {
        return Ok(obstacles);
    }
    for (written, (replacement, path)) in staged.into_iter().zip(files.keys()).enumerate() {
        if let Err(obstacle) = replacement.commit() {
            for (path, rewrite) in files.iter().take(written) {
                restore(path, rewrite)?;
            }
            return Ok(vec![(path.clone(), obstacle)]);
        }
    }
    Ok(Vec::new())
}

fn restore(path: &Path, rewrite: &Rewrite) -> anyhow::Result<()> {
    Staged::new(&rewrite.real_path, &rewrite.after, &rewrite.before)
        .and_then(Staged::commit)
        .with_context(|| format!("cannot take back part of a fix in {}", path.display()))
}

/// New content in a temporary file, one rename away from its target.
struct Staged<'a> {
    /// Not a symbolic link, which the rename would cut.
    target: &'a Path,
    expected: &'a str,
    temporary: TempPath,
}

impl<'a> Staged<'a> {
    fn new(target: &'a Path, expected: &'a str, content: &str) -> Result<Self, Obstacle> {
        let permissions = writable(target)?;
        let mut file = NamedTempFile::new_in(target.parent().unwrap_or(target))?;
        file.write_all(content.as_bytes())?;
        file.as_file().set_permissions(permissions)?;
        file.as_file().sync_all()?;
        Ok(Self { target, expected, temporary: file.into_temp_path() })
    }

    fn commit(self) -> Result<(), Obstacle> {
        if fs::read(self.target)? != self.expected.as_bytes() {
            return Err(Obstacle::Changed);
        }
        Ok(self.temporary.persist(self.target).map_err(io::Error::from)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_saved_since_the_check_is_not_admitted() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("Gun.h");
        fs::write(&path, "saved later").unwrap();
        assert!(matches!(Rewrite::read(&path, "checked"), Err(Obstacle::Changed)));
    }

    #[test]
    fn a_file_saved_during_fixing_keeps_its_text_and_the_others_are_restored() {
        let folder = tempfile::tempdir().unwrap();
        let [source, header] = ["Gun.cpp", "Gun.h"].map(|name| folder.path().join(name));
        let files = BTreeMap::from([&source, &header].map(|path| {
            fs::write(path, "old").unwrap();
            let mut rewrite = Rewrite::read(path, "old").unwrap();
            rewrite.set_text("fixed");
            (Arc::from(path.as_path()), rewrite)
        }));
        fs::write(&header, "saved later").unwrap();

        let obstacles = write_all(&files).unwrap();

        assert!(matches!(&obstacles[..], [(path, Obstacle::Changed)] if **path == *header));
        assert_eq!(fs::read_to_string(source).unwrap(), "old");
        assert_eq!(fs::read_to_string(header).unwrap(), "saved later");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2, "a temporary file was left");
    }
}
