use std::path::Path;
use std::sync::Arc;

use crate::facts::name_hash;
use crate::{
    Class, Facts, Function, Location, Macro, Module, Node, Project, Property, SourceFile, Span,
};

/// A C++ file of a project.
#[derive(Clone, Copy)]
pub struct File<'a> {
    pub(crate) project: &'a Project,
    pub(crate) id: u32,
}

identity!(File, |file| file.id);

impl<'a> File<'a> {
    pub fn project(self) -> &'a Project {
        self.project
    }

    fn source(self) -> &'a SourceFile {
        &self.project.inputs.sources[self.id as usize]
    }

    pub(crate) fn facts(self) -> &'a Facts {
        &self.source().facts
    }

    pub fn path(self) -> &'a Arc<Path> {
        &self.source().path
    }

    pub fn text(self) -> &'a str {
        &self.source().text
    }

    pub fn location(self, span: Span) -> Location {
        Location { path: self.path().clone(), span }
    }

    pub fn is_header(self) -> bool {
        !self.path().extension().is_some_and(|extension| {
            ["cpp", "cc", "cxx"].iter().any(|e| extension.eq_ignore_ascii_case(e))
        })
    }

    /// The module whose folder holds this file.
    pub fn module(self) -> Option<&'a Module> {
        let holds = |module: &&Module| {
            module.build_file.parent().is_some_and(|folder| self.path().starts_with(folder))
        };
        self.project
            .inputs
            .modules
            .iter()
            .filter(holds)
            .max_by_key(|module| module.build_file.components().count())
    }

    /// Each `#include`: the span of its line, and the path that it names.
    pub fn includes(self) -> impl Iterator<Item = (Span, &'a str)> {
        self.facts().directives.includes.iter().map(move |&line| {
            (line, line.of(self.text()).split(['"', '<', '>']).nth(1).unwrap_or_default())
        })
    }

    /// The macros called outside function bodies.
    pub fn macros(self) -> impl Iterator<Item = Macro<'a>> {
        self.facts().macros.iter().map(move |call| Macro { file: self, call })
    }

    pub fn classes(self) -> impl Iterator<Item = Class<'a>> {
        self.project.index.files[self.id as usize]
            .classes
            .iter()
            .map(move |&id| Class { project: self.project, id })
    }

    /// The function of each declaration and definition here; one that has both comes twice.
    pub fn functions(self) -> impl Iterator<Item = Function<'a>> {
        self.project.index.files[self.id as usize]
            .functions
            .iter()
            .map(move |&id| Function { project: self.project, id })
    }

    pub fn properties(self) -> impl Iterator<Item = Property<'a>> {
        self.project.index.files[self.id as usize]
            .properties
            .iter()
            .map(move |&id| Property { project: self.project, id })
    }

    /// The root node of each function declaration and definition.
    pub fn function_nodes(self) -> impl Iterator<Item = Node<'a>> {
        self.facts().functions.iter().map(move |function| self.node(function.node))
    }

    pub fn nodes(self) -> impl Iterator<Item = Node<'a>> {
        (0..self.facts().nodes.len() as u32).map(move |id| self.node(id))
    }

    /// Every name, member access and call here that is spelled `name`.
    pub fn mentions(self, name: &str) -> impl Iterator<Item = Node<'a>> {
        let (hash, mentions) = (name_hash(name), &self.facts().mentions);
        let same_hash = mentions[mentions.partition_point(|entry| entry.0 < hash)..]
            .iter()
            .take_while(move |entry| entry.0 == hash);
        same_hash.map(move |entry| self.node(entry.1)).filter(move |node| node.name() == name)
    }

    pub(crate) fn node(self, id: u32) -> Node<'a> {
        Node { file: self, id, data: &self.facts().nodes[id as usize] }
    }

    /// The class that `name` means in this file.
    pub fn class_named(self, name: &str) -> Option<Class<'a>> {
        let id =
            self.project.index.class_named(name, Some(self.id), &self.project.inputs.sources)?;
        Some(Class { project: self.project, id })
    }
}
