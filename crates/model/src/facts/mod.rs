//! What one file says, with no knowledge of any other.
//!
//! Facts hold spans into the file's text and no strings, so they are small and quick to cache.

/// The number of a field of the grammar. tree-sitter would search its list at every use of the name.
macro_rules! field {
    ($name:literal) => {{
        static ID: std::sync::LazyLock<u16> = std::sync::LazyLock::new(|| {
            uelint_syntax::language()
                .field_id_for_name($name)
                .expect("a field of the grammar")
                .get()
        });
        *ID
    }};
}

mod declarations;
mod declarator;
mod expressions;
mod scopes;
mod statements;
mod tree;

use std::hash::Hasher;

use rustc_hash::FxHasher;
use serde::{Deserialize, Serialize};
use uelint_syntax::{Directives, MAX_NESTING, MacroCall, Parsed, Span};

pub(crate) use self::tree::{Flags, NONE, NodeData};
pub use self::tree::{Kind, Role};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    pub(crate) classes: Vec<ClassFact>,
    pub(crate) functions: Vec<FunctionFact>,
    pub(crate) variables: Vec<VariableFact>,
    /// Each `using` or `typedef`: its name and the type it stands for.
    pub(crate) aliases: Vec<(Span, Span)>,
    /// Each enum's name and enumerators.
    pub(crate) enums: Vec<(Span, Vec<Span>)>,
    pub(crate) namespaces: Vec<Span>,
    /// Every function and variable as a tree, in preorder.
    pub(crate) nodes: Vec<NodeData>,
    /// The hash of each name that code mentions, with its node, sorted.
    pub(crate) mentions: Vec<(u32, u32)>,
    pub(crate) macros: Vec<MacroCall>,
    pub(crate) directives: Directives,
    comments: Vec<Span>,
    has_syntax_errors: bool,
    skipped: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Access {
    Public,
    Protected,
    Private,
}

/// Where a declaration stands.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Scope {
    /// An index into [`Facts::classes`].
    pub class: Option<u32>,
    /// The name of the innermost named namespace.
    pub namespace: Span,
    pub access: Access,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ClassFact {
    pub name: Span,
    pub span: Span,
    pub body: Span,
    pub bases: Vec<Span>,
    /// For a template specialisation, its arguments.
    pub specialises: Span,
    pub scope: Scope,
    /// An index into [`Facts::macros`].
    pub reflection: Option<u32>,
    pub has_errors: bool,
}

/// A declaration or a definition.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FunctionFact {
    pub node: u32,
    /// The class or namespace before `::`.
    pub owner: Span,
    pub body: Option<Span>,
    pub scope: Scope,
    pub reflection: Option<u32>,
    /// Some of the body did not parse or was skipped.
    pub has_errors: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct VariableFact {
    pub node: u32,
    pub scope: Scope,
    pub reflection: Option<u32>,
}

pub(crate) fn name_hash(name: &str) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(name.as_bytes());
    hasher.finish() as u32
}

impl Facts {
    pub fn extract(parsed: &Parsed, text: &str) -> Facts {
        let mask = parsed.mask();
        let (mut facts, too_deep) = declarations::extract(parsed, text);
        let is_mention = |node: &NodeData| {
            matches!(node.kind, Kind::Name | Kind::Member | Kind::Call | Kind::Initializer)
        };
        let mentions = facts.nodes.iter().zip(0..).filter(|(node, _)| is_mention(node));
        facts.mentions =
            mentions.map(|(node, index)| (name_hash(node.name.of(text)), index)).collect();
        facts.mentions.sort_unstable();
        facts.nodes.shrink_to_fit();
        facts.macros = mask.macros.clone();
        facts.directives = mask.directives.clone();
        facts.comments = mask.comments.clone();
        let is_unclosed = |it: &Span| it.of(text).starts_with("/*") && !it.of(text).ends_with("*/");
        facts.has_syntax_errors = parsed.tree().root_node().has_error()
            || !mask.broken.is_empty()
            || !mask.unfinished.is_empty()
            || mask.comments.last().is_some_and(is_unclosed);
        facts.skipped = mask.too_deep.first().copied().or(too_deep).map(|span| {
            let line =
                text.bytes().take(span.start as usize).filter(|&byte| byte == b'\n').count() + 1;
            format!("the code at line {line} nests more than {MAX_NESTING} levels deep, or more than {} classes and namespaces", declarations::MAX_SCOPE_DEPTH)
        });
        facts
    }

    pub fn has_syntax_errors(&self) -> bool {
        self.has_syntax_errors
    }

    /// Why part of the file was left out, if it was.
    pub fn skipped(&self) -> Option<&str> {
        self.skipped.as_deref()
    }

    pub fn comments(&self) -> &[Span] {
        &self.comments
    }

    /// The simple statement that starts before `line` and ends in it, unless it holds a lambda.
    pub fn wrapped_into(&self, line: Span) -> Option<Span> {
        let is_simple =
            |it: &&NodeData| matches!(it.kind, Kind::Statement | Kind::Declaration | Kind::Return);
        let mut spans = self.nodes.iter().filter(is_simple).map(|node| node.span);
        let found = spans
            .find(|it| it.start < line.start && (line.start + 1..=line.end).contains(&it.end))?;
        (!self.nodes.iter().any(|it| it.kind == Kind::Lambda && found.contains(it.span)))
            .then_some(found)
    }

    /// The first declaration or statement that starts at or after `offset`, with its reflection macro and body.
    pub fn statement_after(&self, offset: u32) -> Option<Span> {
        let reflected = |span: Span, reflection: Option<u32>| {
            reflection
                .map(|index| self.macros[index as usize].span.to(span))
                .filter(|whole| whole.start >= offset)
                .unwrap_or(span)
        };
        let span_of = |node: u32| self.nodes[node as usize].span;
        let classes = self.classes.iter().map(|class| reflected(class.span, class.reflection));
        let functions = self
            .functions
            .iter()
            .map(|function| reflected(span_of(function.node), function.reflection));
        let variables = self
            .variables
            .iter()
            .map(|variable| reflected(span_of(variable.node), variable.reflection));
        let statements =
            self.nodes.iter().filter(|node| node.kind.is_statement()).map(|node| node.span);
        let macros = self.macros.iter().map(|call| call.span);
        let all = classes.chain(functions).chain(variables).chain(statements).chain(macros);
        all.filter(|span| span.start >= offset).min_by_key(|span| (span.start, u32::MAX - span.end))
    }
}
