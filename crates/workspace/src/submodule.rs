//! Tells a Git submodule that was never checked out from a folder that is just empty.

use std::path::Path;

use uelint_formats::ini;

use crate::text;

/// Whether `folder` is empty, and a `.gitmodules` above it lists it.
pub(crate) fn is_missing_submodule(folder: &Path) -> bool {
    folder.read_dir().is_ok_and(|mut entries| entries.next().is_none())
        && folder.ancestors().skip(1).any(|top| {
            let Ok(list) = text::read(&top.join(".gitmodules")) else { return false };
            let entries = ini::parse(&list).entries;
            entries
                .iter()
                .any(|entry| entry.key == "path" && top.join(entry.value.text()) == folder)
        })
}
