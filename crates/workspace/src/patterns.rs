//! Which paths a setting names, and which files are left out.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use toml::Spanned;

use crate::Error;
use crate::config::plain_path;
use crate::error::Origin;
use crate::paths::{lower_name, normalize, relative};

/// Patterns as in a `.gitignore`, from the folder of `uelint.toml`, in any letter case.
#[derive(Default)]
pub(crate) struct Patterns(Option<Gitignore>);

impl Patterns {
    pub fn new(
        origin: &Origin,
        setting: &str,
        patterns: &[Spanned<String>],
    ) -> Result<Self, Error> {
        let Some(first) = patterns.first() else { return Ok(Self(None)) };
        let fault = |pattern: &Spanned<String>, cause: ignore::Error| {
            origin.error(pattern.span(), format!("in `{setting}`: {cause}"))
        };
        let mut builder = GitignoreBuilder::new(origin.folder());
        builder.allow_unclosed_class(false);
        builder.case_insensitive(true).map_err(|cause| fault(first, cause))?;
        for pattern in patterns {
            let line = plain_path(origin, setting, pattern)?;
            let (sign, line) = line.split_at(usize::from(line.starts_with('!')));
            let line = anchored(line, origin.folder());
            builder
                .add_line(None, &format!("{sign}{line}"))
                .map_err(|cause| fault(pattern, cause))?;
        }
        Ok(Self(Some(builder.build().map_err(|cause| fault(first, cause))?)))
    }

    /// Whether there is a pattern that does not start with `!`.
    pub fn may_cover(&self) -> bool {
        self.0.as_ref().is_some_and(|patterns| patterns.num_ignores() > 0)
    }

    /// `Some(true)` if a pattern names this very path, and `Some(false)` if a `!` pattern does.
    fn verdict(&self, path: &Path, is_folder: bool) -> Option<bool> {
        let found = self.0.as_ref()?.matched(path, is_folder);
        (!found.is_none()).then(|| found.is_ignore())
    }

    /// Whether a pattern names this path or a folder that it is in.
    pub fn cover(&self, path: &Path, is_folder: bool) -> bool {
        self.0.as_ref().is_some_and(|patterns| {
            let inside = path.strip_prefix(patterns.path()).ok();
            inside.filter(|inside| !inside.as_os_str().is_empty()).is_some_and(|inside| {
                patterns.matched_path_or_any_parents(inside, is_folder).is_ignore()
            })
        })
    }
}

/// `./Source`, and a Windows path such as `C:/Game/Source`, as the pattern `/Source`.
fn anchored(pattern: &str, folder: &Path) -> String {
    let has_drive = cfg!(windows) && Path::new(pattern).is_absolute();
    match pattern.strip_prefix("./") {
        Some(rest) => format!("/{rest}"),
        None if has_drive => format!("/{}", relative(&normalize(Path::new(pattern)), folder)),
        None => pattern.to_owned(),
    }
}

pub(crate) struct Exclusions {
    pub patterns: Patterns,
    pub defaults: bool,
}

impl Exclusions {
    /// Whether this entry is left out, given that the folder it is in is not.
    pub fn skip_entry(&self, root: &Path, path: &Path, is_folder: bool) -> bool {
        self.patterns.verdict(path, is_folder).unwrap_or_else(|| {
            let name = lower_name(path);
            let by_default = match is_folder {
                true => name == "thirdparty" || is_by_product(&name),
                false => name.ends_with(".generated.h") || name.ends_with(".gen.cpp"),
            };
            self.defaults && by_default || is_scratch(root, path)
        })
    }

    /// Whether a path below `root` is left out, itself or by a folder that it is in.
    pub fn skip(&self, root: &Path, path: &Path, is_folder: bool) -> bool {
        let mut below = path.ancestors().take_while(|above| *above != root);
        below.any(|above| self.skip_entry(root, above, is_folder || above != path))
            || self.patterns.cover(root, true)
    }
}

/// A folder that the engine or another tool fills.
pub(crate) fn is_by_product(lower_name: &str) -> bool {
    matches!(lower_name, "intermediate" | "binaries" | "deriveddatacache")
        || lower_name.starts_with('.')
}

/// `Saved` holds autosaves and staged copies of the project. Only its play settings matter.
fn is_scratch(root: &Path, path: &Path) -> bool {
    let below = path.strip_prefix(root).unwrap_or(path).iter();
    let mut parts = below.take_while(|part| !part.eq_ignore_ascii_case("Source"));
    parts.any(|part| part.eq_ignore_ascii_case("Saved"))
        && (parts.next().is_some_and(|part| !part.eq_ignore_ascii_case("Config"))
            || parts.next().is_some_and(|part| part.eq_ignore_ascii_case("CrashReportClient")))
}
