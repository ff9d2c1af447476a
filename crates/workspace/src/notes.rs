//! Stray copies in a project, which change a check's result with no finding to say so.

use std::collections::BTreeSet;
use std::path::Path;

use uelint_model::{Class, Project};

use crate::kind::Kind;
use crate::paths::shown;
use crate::root::{Root, files_in};

/// Rules read a function's bodies as one, so a guard or a registration in a backup stands in for the real file's.
pub(crate) fn defined_twice(
    project: &Project,
    is_checked: &dyn Fn(&Path) -> bool,
) -> Option<String> {
    let mut pairs = BTreeSet::new();
    for function in project.functions() {
        // A header's body beside a source file's is an overload that was taken for the same function.
        let files = function.definitions().map(|it| it.file()).filter(|it| !it.is_header());
        let mut paths = files.map(|it| &**it.path());
        let Some(first) = paths.next() else { continue };
        let second = paths.find(|&it| it != first && (is_checked(first) || is_checked(it)));
        let matters = |class: Class<'_>| class.has_network_members() || class.is_ability();
        pairs
            .extend(second.filter(|_| function.class().is_some_and(matters)).map(|it| [first, it]));
    }
    let [first, second] = pairs.first()?.map(shown);
    let others = if pairs.len() > 1 { ", as do other files" } else { "" };
    Some(format!(
        "{first} and {second} define the same functions{others}, so one can hide a fault in the other. If one is a copy, exclude it"
    ))
}

/// A baseline's entries belong to the project's name, which a second `.uproject` can change.
pub(crate) fn second_descriptor(root: &Root) -> Option<String> {
    let mut descriptors = files_in(&root.folder);
    descriptors.retain(|file| Kind::of(file) == Some(Kind::Project));
    let (name, folder) = (root.name()?, shown(&root.folder));
    (descriptors.len() > 1).then(|| {
        format!("{folder} holds several .uproject files, and only the baseline's entries for `{name}` apply")
    })
}
