//! The root of the model.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::facts::name_hash;
use crate::index::Index;
use crate::memo::Memo;
use crate::net::Net;
use crate::{
    Class, ConfigFile, Content, File, Function, Inputs, Kind, Node, Property, SourceFile, Span,
    purpose,
};

/// One Unreal project with its plugins. All views into it are cheap `Copy` handles.
pub struct Project {
    pub(crate) inputs: Inputs,
    pub(crate) index: Index,
    pub(crate) memos: Vec<Memo>,
    pub(crate) net: Net,
    files_by_path: FxHashMap<Arc<Path>, u32>,
    /// For each name's hash, the files that mention it or once did, in order.
    pub(crate) files_by_mention: FxHashMap<u32, Vec<u32>>,
    is_networked: bool,
    pub(crate) game_name: Option<String>,
}

impl Project {
    pub fn new(inputs: Inputs) -> Project {
        let sources = &inputs.sources;
        let (index, files_by_mention) = rayon::join(
            || Index::new(sources),
            || {
                let mut files = FxHashMap::default();
                sources
                    .iter()
                    .zip(0..)
                    .for_each(|(source, file)| note_mentions(&mut files, source, file));
                files
            },
        );
        let mut project = Project {
            index,
            memos: sources.par_iter().map(|source| Memo::new(&source.facts)).collect(),
            net: Net::default(),
            files_by_path: sources.iter().map(|source| source.path.clone()).zip(0..).collect(),
            files_by_mention,
            is_networked: false,
            game_name: purpose::game_name(&inputs).map(str::to_owned),
            inputs,
        };
        project.is_networked = project.properties().any(Property::is_replicated)
            || project.functions().any(|f| f.rpc().is_some());
        project.net = Net::new(&project);
        project
    }

    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    pub fn content(&self) -> &Content {
        &self.inputs.content
    }

    pub fn configs(&self) -> impl Iterator<Item = &ConfigFile> {
        self.inputs.configs.iter().map(Arc::as_ref)
    }

    /// Whether the project has any RPC or replicated property. If not, net context means nothing.
    pub fn is_networked(&self) -> bool {
        self.is_networked
    }

    /// The text of a source or config file.
    pub fn text(&self, path: &Path) -> Option<&str> {
        let config =
            || self.configs().find(|config| *config.path == *path).map(|config| &*config.text);
        self.file(path).map(File::text).or_else(config)
    }

    pub fn file(&self, path: &Path) -> Option<File<'_>> {
        self.files_by_path.get(path).map(|&id| self.file_by_id(id))
    }

    pub(crate) fn file_by_id(&self, id: u32) -> File<'_> {
        File { project: self, id }
    }

    pub fn files(&self) -> impl Iterator<Item = File<'_>> {
        (0..self.inputs.sources.len() as u32).map(|id| self.file_by_id(id))
    }

    /// The classes and structs that the project declares.
    pub fn classes(&self) -> impl Iterator<Item = Class<'_>> {
        self.files().flat_map(File::classes)
    }

    /// A class of the project or of the engine.
    pub fn class(&self, name: &str) -> Option<Class<'_>> {
        self.index
            .class_named(name, None, &self.inputs.sources)
            .map(|id| Class { project: self, id })
    }

    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        (0..self.index.functions.len() as u32).map(|id| Function { project: self, id })
    }

    /// Member variables, and variables outside any class.
    pub fn properties(&self) -> impl Iterator<Item = Property<'_>> {
        (0..self.index.properties.len() as u32).map(|id| Property { project: self, id })
    }

    /// Every name, member access and call spelled `name`. Costs as much as it finds, not as the project is large.
    pub fn mentions<'a>(&'a self, name: &str) -> impl Iterator<Item = Node<'a>> {
        let hash = name_hash(name);
        let files = self.files_by_mention.get(&hash).into_iter().flatten();
        files.flat_map(move |&file| self.file_by_id(file).mentions(name))
    }

    pub fn calls_named<'a>(&'a self, name: &str) -> impl Iterator<Item = Node<'a>> {
        self.mentions(name).filter(|node| node.kind() == Kind::Call)
    }

    /// The body of each `#define` of `name`.
    pub fn defines<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.index.defines.get(name).into_iter().flatten().map(|at| {
            let file = self.file_by_id(at.file);
            file.facts().directives.defines[at.index as usize].body.of(file.text()).trim()
        })
    }

    pub(crate) fn first_parameter_of_macro(&self, name: &str) -> Option<&str> {
        let at = self.index.defines.get(name)?.first()?;
        let file = self.file_by_id(at.file);
        let define = file.facts().directives.defines[at.index as usize];
        crate::identifiers(Span { start: define.name.end, end: define.body.start }.of(file.text()))
            .next()
    }

    /// The innermost node that covers `span`.
    pub fn node_at(&self, path: &Path, span: Span) -> Option<Node<'_>> {
        self.file(path)?.nodes().filter(|node| node.span().contains(span)).last()
    }

    /// The function whose declaration or definition covers `offset`.
    pub fn function_at(&self, path: &Path, offset: u32) -> Option<Function<'_>> {
        self.file(path)?.function_nodes().find(|root| root.span().touches(offset))?.function()
    }

    /// The class whose declaration, or whose member's definition, covers `offset`.
    pub fn class_at(&self, path: &Path, offset: u32) -> Option<Class<'_>> {
        let declared =
            || self.file(path)?.classes().filter(|class| class.span().touches(offset)).last();
        self.function_at(path, offset).and_then(Function::class).or_else(declared)
    }
}

pub(crate) fn note_mentions(
    files_by_mention: &mut FxHashMap<u32, Vec<u32>>,
    source: &SourceFile,
    file: u32,
) {
    for same_name in source.facts.mentions.chunk_by(|a, b| a.0 == b.0) {
        let files = files_by_mention.entry(same_name[0].0).or_default();
        if let Err(position) = files.binary_search(&file) {
            files.insert(position, file);
        }
    }
}
