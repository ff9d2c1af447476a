//! Findings that a team has accepted for now.
//!
//! The file is JSON with one entry on each line, in order and with no line numbers or totals, so
//! that two branches conflict only where they touch neighbouring entries.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fs, mem};

use serde::{Deserialize, Serialize};
use uelint_model::Span;
use uelint_rules::{Finding, Level};

use crate::error::Origin;
use crate::paths::{relative, shown};
use crate::root::Root;
use crate::{Error, Position, Unit};

const VERSION: u32 = 1;

pub(crate) struct Baseline {
    pub file: PathBuf,
    counts: BTreeMap<Key, Count>,
}

/// How many findings an entry accepts, and how many of those may be warnings.
#[derive(Clone, Copy, Default)]
struct Count {
    all: usize,
    warnings: usize,
}

impl Count {
    fn of(findings: &[Finding]) -> Self {
        let warnings = findings.iter().filter(|it| it.level == Level::Warning).count();
        Self { all: findings.len(), warnings }
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Key {
    /// The descriptor's name, so that projects can share a file wherever each is checked out.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    project: String,
    path: String,
    rule: String,
    symbol: String,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    key: Key,
    count: usize,
    /// How many of them are accepted only while they are not warnings.
    #[serde(skip_serializing_if = "Option::is_none")]
    infos: Option<usize>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Deserialize)]
struct Stored {
    entries: Vec<Entry>,
}

/// Whether a run would have reported this rule ID at this path and symbol, had there been a finding.
pub(crate) type Examined<'a> = &'a dyn Fn(&str, &Path, &str) -> bool;

impl Baseline {
    pub fn read_or_new(file: &Path) -> Result<Self, Error> {
        if file.exists() {
            return Self::read(file);
        }
        Ok(Self { file: file.to_owned(), counts: BTreeMap::new() })
    }

    pub fn read(file: &Path) -> Result<Self, Error> {
        // A large game's baseline may pass the limit on source files.
        let bytes = fs::read(file)
            .map_err(|cause| Error::about(file, format!("cannot read the baseline: {cause}")))?;
        let origin = Origin::new(file, &encoding_rs::UTF_8.decode(&bytes).0);
        let mut baseline = Self { file: file.to_owned(), counts: BTreeMap::new() };
        for Entry { key, count, infos } in parse(&origin)? {
            let (path, rule) = (key.path.replace('\\', "/"), key.rule.to_ascii_uppercase());
            let warnings = count.saturating_sub(infos.unwrap_or_default());
            baseline.accept(Key { path, rule, ..key }, Count { all: count, warnings });
        }
        Ok(baseline)
    }

    /// Takes the accepted findings out of `findings`, and returns them.
    pub fn take_accepted(&self, root: &Root, findings: &mut Vec<Finding>) -> Vec<Finding> {
        let mut accepted = Vec::new();
        for (key, mut group) in self.grouped(root, mem::take(findings)) {
            let (most, found) = (self.count(&key), Count::of(&group));
            group.sort_by_key(|finding| Reverse(finding.level));
            let mut new =
                Vec::from_iter(group.drain(most.warnings.min(found.warnings)..found.warnings));
            new.extend(group.drain(most.all.min(group.len())..));
            for mut finding in new {
                // Nothing tells which of them is the new one, so show the way to the others.
                for old in &group {
                    let message = "the baseline accepts this one, but it may be the new one";
                    finding = finding.related(old.location.clone(), message);
                }
                findings.push(finding);
            }
            accepted.extend(group);
        }
        accepted
    }

    /// A note for each examined entry that accepts more than was `found`.
    pub fn stale(&self, root: &Root, found: Vec<Finding>, examined: Examined<'_>) -> Vec<String> {
        let found = self.grouped(root, found);
        let notes = self.counts.iter().filter_map(|(key, &Count { all: count, .. })| {
            let left = found.get(key).map_or(0, Vec::len);
            let Key { path, rule, symbol, .. } = key;
            (left < count && self.is_examined(root, key, examined)).then(|| {
                format!(
                    "stale baseline entry: {rule} on `{symbol}` in {path} (accepts {count}, found \
                     {left}); --write-baseline updates it"
                )
            })
        });
        notes.collect()
    }

    pub fn forget(&mut self, root: &Root, examined: Examined<'_>) {
        let counts = mem::take(&mut self.counts).into_iter();
        self.counts = counts.filter(|(key, _)| !self.is_examined(root, key, examined)).collect();
    }

    pub fn record(&mut self, root: &Root, findings: Vec<Finding>) {
        for (key, group) in self.grouped(root, findings) {
            self.accept(key, Count::of(&group));
        }
    }

    pub fn write(&self) -> Result<(), Error> {
        let lines = self.counts.iter().map(|(key, &count)| {
            let infos = Some(count.all - count.warnings).filter(|&infos| infos > 0);
            let entry = serde_json::to_string(&Entry { key: key.clone(), count: count.all, infos });
            format!("\n    {}", entry.expect("strings and a number serialize"))
        });
        let entries = lines.collect::<Vec<_>>().join(",");
        let text = format!("{{\n  \"version\": {VERSION},\n  \"entries\": [{entries}\n  ]\n}}\n");
        replace_file(&self.file, &text).map_err(|cause| {
            Error::about(&self.file, format!("cannot write the baseline: {cause}"))
        })
    }

    /// A merge that keeps both sides repeats an entry, which must not double it.
    fn accept(&mut self, key: Key, count: Count) {
        let Count { all, warnings } = self.counts.entry(key).or_default();
        (*all, *warnings) = (count.all.max(*all), count.warnings.max(*warnings));
    }

    fn count(&self, key: &Key) -> Count {
        self.counts.get(key).copied().unwrap_or_default()
    }

    /// Where paths start. Without a descriptor the root moves with the path given, and this must not.
    fn base<'a>(&'a self, root: &'a Root) -> &'a Path {
        let above = self.file.parent().filter(|folder| root.folder.starts_with(folder));
        above.filter(|_| root.name().is_none()).unwrap_or(&root.folder)
    }

    fn is_examined(&self, root: &Root, key: &Key, examined: Examined<'_>) -> bool {
        key.project == root.name().unwrap_or_default()
            && examined(&key.rule, &self.base(root).join(&key.path), &key.symbol)
    }

    fn grouped(&self, root: &Root, findings: Vec<Finding>) -> BTreeMap<Key, Vec<Finding>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for finding in findings {
            let key = Key {
                project: root.name().unwrap_or_default().to_owned(),
                path: relative(&finding.location.path, self.base(root)),
                rule: finding.rule.id.to_ascii_uppercase(),
                symbol: finding.symbol.clone(),
            };
            groups.entry(key).or_default().push(finding);
        }
        groups
    }

    /// What to say if the file that `uelint.toml` names has not been written.
    pub fn absence(&self) -> Option<String> {
        (!self.file.exists()).then(|| {
            let file = shown(&self.file);
            format!("the baseline does not exist yet; `--write-baseline {file}` creates it")
        })
    }
}

fn parse(origin: &Origin) -> Result<Vec<Entry>, Error> {
    let text = origin.text.as_str();
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let fault = |error: serde_json::Error| {
        let [line, column] = [error.line(), error.column()].map(|n| n.saturating_sub(1) as u32);
        let at = Span::at(origin.text.offset(Position { line, column }, Unit::Chars));
        if origin.text.line(line).starts_with(['<', '=', '>']) && line > 0 {
            return origin.error(at, "the baseline has an unresolved merge conflict");
        }
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
        origin.error(at, format!("not a valid baseline: {cause}"))
    };
    let Versioned { version } = serde_json::from_str(text).map_err(fault)?;
    if version != VERSION {
        let cause = format!("this uelint reads baselines of version {VERSION}, not {version}");
        return Err(Error::about(&origin.path, cause));
    }
    Ok(serde_json::from_str::<Stored>(text).map_err(fault)?.entries)
}

/// Writes all of the file or none of it, keeping its permissions and line ends.
fn replace_file(file: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(file.parent().unwrap_or(file))?;
    if fs::metadata(file).is_ok_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::Error::other("it is read-only; check it out first"));
    }
    // Creating it, rather than the temporary file alone, gives it the usual permissions.
    let permissions = fs::File::options().append(true).create(true).open(file)?.metadata()?;
    // This keeps a link whole, and is the form in which Windows takes a long path.
    let file = fs::canonicalize(file).unwrap_or_else(|_| file.to_owned());
    let ending = if fs::read(&file)?.contains(&b'\r') { "\r\n" } else { "\n" };
    let mut temporary = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(&file))?;
    temporary.write_all(text.replace('\n', ending).as_bytes())?;
    temporary.as_file().set_permissions(permissions.permissions())?;
    temporary.persist(&file)?;
    Ok(())
}
