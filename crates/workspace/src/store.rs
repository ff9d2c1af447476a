//! The parse of every file, open or indexed.
//!
//! No map guard is held while parsing, so an edit never waits for one.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use dashmap::DashMap;

use crate::cache::Cache;
use crate::document::Document;
use crate::house::HouseRules;
use crate::kind::Kind;
use crate::parse::Parse;
use crate::{Change, Text, text};

#[derive(Default)]
pub(crate) struct Store {
    /// Files as they are on disk: text and facts, but no tree, which is 18 times the text.
    saved: DashMap<Arc<Path>, Parse>,
    /// Files as they are in the editor, which hide those on disk.
    open: DashMap<Arc<Path>, Document>,
    revisions: AtomicU64,
}

impl Store {
    pub fn open(&self, path: Arc<Path>, text: &str) {
        self.open.insert(path, Document::new(text, self.next_revision()));
    }

    pub fn edit(&self, path: &Path, changes: &[Change]) {
        if let Some(mut document) = self.open.get_mut(path) {
            document.edit(changes, self.next_revision());
        }
    }

    pub fn close(&self, path: &Path) {
        // The file may have been saved, and not every editor says so.
        self.forget(path);
        self.open.remove(path);
    }

    pub fn rename(&self, old: &Path, new: Arc<Path>) {
        self.forget(old);
        if let Some((_, mut document)) = self.open.remove(old) {
            // A parse knows its path.
            document.parse = None;
            self.open.insert(new, document);
        }
    }

    /// Whether the file's parse is kept. That of one which the system would not open is not.
    pub fn holds(&self, path: &Path) -> bool {
        self.open.contains_key(path) || self.saved.contains_key(path)
    }

    /// Makes the next request for this file read the disk.
    pub fn forget(&self, path: &Path) {
        self.saved.remove(path);
    }

    pub fn retain_saved(&self, keep: impl Fn(&Path) -> bool) {
        self.saved.retain(|path, _| keep(path));
    }

    /// Each open file and its revision.
    pub fn revisions(&self) -> Vec<(Arc<Path>, u64)> {
        self.open.iter().map(|entry| (entry.key().clone(), entry.revision)).collect()
    }

    pub fn text(&self, path: &Path) -> Option<Text> {
        if let Some(rope) = self.open.get(path).map(|document| document.rope.clone()) {
            return Some(Text::new(String::from(rope)));
        }
        let saved = self.saved.get(path).and_then(|parse| parse.text().cloned());
        saved.or_else(|| Some(text::read(path).ok()?.into())).map(Text::new)
    }

    /// The file as the user sees it now, or `None` if it is neither open nor on disk.
    pub fn parse(&self, path: &Arc<Path>, house: &HouseRules) -> Option<Parse> {
        self.parse_open(path, house).or_else(|| self.parse_saved(path, house, &Cache::default()))
    }

    fn parse_open(&self, path: &Arc<Path>, house: &HouseRules) -> Option<Parse> {
        let (rope, revision, mut tree) = {
            let mut document = self.open.get_mut(path)?;
            if let Some(parse) = document.parse.as_ref().filter(|parse| parse.suits(house)) {
                return Some(parse.clone());
            }
            (document.rope.clone(), document.revision, document.tree.take())
        };
        let parse = Parse::new(path, &String::from(rope), house, &mut tree);
        if let Some(mut document) = self.open.get_mut(path) {
            document.tree = tree;
            if document.revision == revision {
                document.parse = Some(parse.clone());
            }
        }
        Some(parse)
    }

    /// The file as it is on disk, whatever the editor holds.
    pub fn parse_saved(
        &self,
        path: &Arc<Path>,
        house: &HouseRules,
        cache: &Cache,
    ) -> Option<Parse> {
        if let Some(parse) = self.saved.get(path).filter(|parse| parse.suits(house)) {
            return Some(parse.clone());
        }
        let parse = match text::read(path) {
            Ok(text) => {
                let is_source = Kind::of(path) == Some(Kind::Source);
                let cached = is_source.then(|| cache.get(path, &text, house)).flatten();
                cached.map_or_else(|| Parse::new(path, &text, house, &mut None), Parse::Source)
            }
            Err(error) if error.kind() == ErrorKind::NotFound => return None,
            // Windows sends no word when the program that locked a file lets go.
            Err(error) if error.raw_os_error().is_some() => {
                return Some(Parse::Skipped(error.to_string()));
            }
            Err(error) => Parse::Skipped(error.to_string()),
        };
        self.saved.insert(path.clone(), parse.clone());
        Some(parse)
    }

    fn next_revision(&self) -> u64 {
        self.revisions.fetch_add(1, Ordering::Relaxed)
    }
}
