//! Joins the declarations of all files into classes, functions and properties.
//!
//! The index never looks inside a body, so editing one leaves it valid.

mod classes;
mod functions;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::SourceFile;

pub(crate) use self::functions::without_implementation;

/// A fact, by its file and its position in that file's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FactRef {
    pub file: u32,
    pub index: u32,
}

#[derive(Default)]
pub(crate) struct ClassData {
    pub name: SmolStr,
    /// Absent for an engine class, and for one whose header is not indexed.
    pub declaration: Option<FactRef>,
    pub is_engine: bool,
    pub bases: Vec<u32>,
    /// This class, then every class that it derives from, depth first and first base first.
    pub lineage: Vec<u32>,
    pub children: Vec<u32>,
    pub members: Members,
}

/// The functions and variables of a class, or those outside any class.
#[derive(Default)]
pub(crate) struct Members {
    pub functions: Vec<u32>,
    pub properties: Vec<u32>,
    pub functions_by_name: FxHashMap<SmolStr, Vec<u32>>,
    pub properties_by_name: FxHashMap<SmolStr, Vec<u32>>,
}

pub(crate) struct FunctionData {
    /// Without `_Implementation`.
    pub name: SmolStr,
    pub class: Option<u32>,
    /// The reflected declaration, else the first, which may be a definition too.
    pub first: FactRef,
    /// Several when `#if` chooses among them.
    pub definitions: Vec<FactRef>,
    pub overrides: Vec<u32>,
    pub overriders: Vec<u32>,
}

pub(crate) struct PropertyData {
    pub class: Option<u32>,
    pub declaration: FactRef,
}

/// For each fact of one file, the item that it belongs to.
#[derive(Default)]
pub(crate) struct FileItems {
    pub classes: Vec<u32>,
    pub functions: Vec<u32>,
    pub properties: Vec<u32>,
}

#[derive(Default)]
pub(crate) struct Index {
    pub classes: Vec<ClassData>,
    pub functions: Vec<FunctionData>,
    pub properties: Vec<PropertyData>,
    pub files: Vec<FileItems>,
    pub free: Members,
    pub aliases: FxHashMap<SmolStr, Vec<FactRef>>,
    pub enums: FxHashMap<SmolStr, FactRef>,
    pub defines: FxHashMap<SmolStr, Vec<FactRef>>,
    pub namespaces: FxHashSet<SmolStr>,
    /// The macro calls that may define a gameplay tag.
    pub tag_macros: Vec<FactRef>,
    classes_by_name: FxHashMap<SmolStr, Vec<u32>>,
}

type Sources = [Arc<SourceFile>];

impl Index {
    pub fn new(sources: &Sources) -> Index {
        let mut index = Index::default();
        index.files.resize_with(sources.len(), FileItems::default);
        index.add_names(sources);
        index.add_classes(sources);
        index.add_properties(sources);
        index.add_functions(sources);
        index.link_classes(sources);
        index.link_overrides(sources);
        index
    }

    fn add_names(&mut self, sources: &Sources) {
        for (source, file) in sources.iter().zip(0..) {
            let (facts, text) = (&source.facts, &*source.text);
            let at = |index| FactRef { file, index };
            for ((name, _), index) in facts.aliases.iter().zip(0..) {
                self.aliases.entry(name.of(text).into()).or_default().push(at(index));
            }
            self.enums.extend(
                facts
                    .enums
                    .iter()
                    .zip(0..)
                    .map(|((name, _), index)| (name.of(text).into(), at(index))),
            );
            self.namespaces.extend(facts.namespaces.iter().map(|name| name.of(text).into()));
            let calls = facts.macros.iter().zip(0..);
            let of_tags = calls.filter(|(call, _)| call.name.of(text).contains("TAG"));
            self.tag_macros.extend(of_tags.map(|(_, index)| at(index)));
            for (define, index) in facts.directives.defines.iter().zip(0..) {
                self.defines.entry(define.name.of(text).into()).or_default().push(at(index));
            }
        }
    }

    fn add_properties(&mut self, sources: &Sources) {
        for (source, file) in sources.iter().zip(0..) {
            for (variable, index) in source.facts.variables.iter().zip(0..) {
                let class = variable
                    .scope
                    .class
                    .map(|class| self.files[file as usize].classes[class as usize]);
                let name = source.facts.nodes[variable.node as usize].name.of(&source.text);
                let id = self.properties.len() as u32;
                self.properties.push(PropertyData { class, declaration: FactRef { file, index } });
                self.files[file as usize].properties.push(id);
                let members = self.members_mut(class);
                members.properties.push(id);
                members.properties_by_name.entry(name.into()).or_default().push(id);
            }
        }
    }

    fn members_mut(&mut self, class: Option<u32>) -> &mut Members {
        match class {
            Some(class) => &mut self.classes[class as usize].members,
            None => &mut self.free,
        }
    }
}

pub(crate) type Nearness = (usize, bool, bool);

/// How much of two paths is the same. When names clash, the nearest declaration is the one meant.
pub(crate) fn nearness(a: &Path, b: &Path) -> Nearness {
    (
        a.components().zip(b.components()).take_while(|(a, b)| a == b).count(),
        a.parent() == b.parent(),
        a.file_stem() == b.file_stem(),
    )
}
