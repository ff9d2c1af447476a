//! The compact tree that stands in for tree-sitter's once a file is parsed.

use serde::{Deserialize, Serialize};
use uelint_syntax::{MAX_NESTING, Span};

/// What a node is. Each variant lists its name, and its children by [`Role`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// A declaration or definition: `Parameter`s, `Initializer`s, then a `Body`.
    Function,
    /// Its name, and a default `Value`.
    Parameter,
    /// A local, member or global: its name, and a `Value` or constructor `Argument`s.
    Variable,
    /// `Member(Argument, ..)` in a constructor's list.
    Initializer,

    Block,
    /// An expression with its semicolon: `Value`.
    Statement,
    /// A statement that holds `Variable`s.
    Declaration,
    /// `Init`, `Condition`, `Then`, `Else`. The condition may be a `Variable`.
    If,
    /// `for`, `while` or `do`, named by its keyword: `Init`, `Condition`, `Update`, `Body`.
    Loop,
    /// `Init` (the `Variable`), `Range`, `Body`.
    RangeFor,
    /// `Condition`, `Body`.
    Switch,
    /// `Value` unless it is `default`, then its statements.
    Case,
    /// `Value`.
    Return,
    Break,
    Continue,
    Goto,

    /// An identifier, with any qualifier.
    Name,
    This,
    /// `Object.name` or `Object->name`.
    Member,
    /// The callee's name and qualifier, `Object` for a method, `Argument`s. Macros and constructors too.
    Call,
    /// `Object[Argument]`.
    Index,
    /// Named by its operator: `Left`, `Right`.
    Assign,
    /// `++` or `--`: `Value`.
    Update,
    /// Named by its operator: `Value`.
    Unary,
    /// Named by its operator: `Left`, `Right`.
    Binary,
    /// `Condition ? Then : Else`.
    Ternary,
    /// `(Type)Value`. `static_cast` and `Cast` are calls.
    Cast,
    /// `Parameter`s, `Body`.
    Lambda,
    /// `{Argument, ..}`.
    List,
    Number,
    /// A string, with or without `TEXT()`. Its name is what stands between the quotes.
    Text,
    /// Named `true` or `false`.
    Bool,
    Null,
    /// Any other syntax, with its children.
    Other,
}

impl Kind {
    pub fn is_statement(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Block
                | Statement
                | Declaration
                | If
                | Loop
                | RangeFor
                | Switch
                | Case
                | Return
                | Break
                | Continue
                | Goto
        )
    }
}

/// The part that a node plays in its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Item,
    Init,
    Condition,
    Then,
    Else,
    Update,
    Range,
    Body,
    Value,
    Object,
    Argument,
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Flags(u16);

impl Flags {
    pub const CONST: Flags = Flags(1);
    pub const STATIC: Flags = Flags(1 << 1);
    /// A statement after a macro with no semicolon, such as the block of `ON_SCOPE_EXIT`.
    pub const AFTER_MACRO: Flags = Flags(1 << 2);
    pub const POINTER: Flags = Flags(1 << 3);
    pub const REFERENCE: Flags = Flags(1 << 4);
    pub const ARRAY: Flags = Flags(1 << 5);
    pub const VIRTUAL: Flags = Flags(1 << 6);
    pub const OVERRIDE: Flags = Flags(1 << 7);
    pub const CONST_METHOD: Flags = Flags(1 << 8);
    pub const ARROW: Flags = Flags(1 << 9);

    pub fn has(self, flag: Flags) -> bool {
        self.0 & flag.0 != 0
    }

    pub fn set(&mut self, flag: Flags) {
        self.0 |= flag.0;
    }
}

pub(crate) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct NodeData {
    pub kind: Kind,
    pub role: Role,
    pub flags: Flags,
    pub span: Span,
    pub name: Span,
    /// A declaration's or cast's type, or a name's qualifier.
    pub extra: Span,
    /// How many nodes back the parent is; 0 at a root.
    pub parent: u32,
    /// How many nodes the subtree has, this one included.
    pub size: u32,
    /// For a name, the node of the local that it refers to. For a root, the index of its fact.
    pub link: u32,
}

impl NodeData {
    pub fn new(kind: Kind, role: Role, syntax: tree_sitter::Node<'_>) -> Self {
        let span = span(syntax);
        let (name, extra) = (Span::at(span.start), Span::default());
        Self {
            kind,
            role,
            flags: Flags::default(),
            span,
            name,
            extra,
            parent: 0,
            size: 1,
            link: NONE,
        }
    }
}

pub(super) fn span(syntax: tree_sitter::Node<'_>) -> Span {
    syntax.byte_range().into()
}

/// Builds the tree, and binds names to the locals in scope.
pub(super) struct Lowering<'a> {
    pub text: &'a str,
    pub nodes: Vec<NodeData>,
    /// Set when something was left out for nesting too deeply.
    pub too_deep: bool,
    /// The ID of the syntax that follows the last macro with no semicolon.
    pub after_macro: Option<usize>,
    open: Vec<u32>,
    locals: Vec<(&'a str, u32)>,
}

impl<'a> Lowering<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            nodes: Vec::new(),
            too_deep: false,
            after_macro: None,
            open: Vec::new(),
            locals: Vec::new(),
        }
    }

    /// Adds a node, then whatever `children` adds beneath it.
    pub fn add(&mut self, mut data: NodeData, children: impl FnOnce(&mut Self)) -> u32 {
        let index = self.nodes.len() as u32;
        data.parent = self.open.last().map_or(0, |parent| index - parent);
        self.nodes.push(data);
        let in_scope = self.locals.len();
        if self.open.len() < MAX_NESTING {
            self.open.push(index);
            children(self);
            self.open.pop();
        } else {
            self.too_deep = true;
        }
        self.nodes[index as usize].size = self.nodes.len() as u32 - index;
        match data.kind {
            Kind::Variable | Kind::Parameter if !self.open.is_empty() => {
                self.locals.push((data.name.of(self.text), index))
            }
            Kind::Declaration | Kind::Case => {}
            _ => self.locals.truncate(in_scope),
        }
        index
    }

    pub fn local_named(&self, name: Span) -> u32 {
        let name = name.of(self.text);
        self.locals.iter().rfind(|(local, _)| *local == name).map_or(NONE, |&(_, index)| index)
    }
}

/// The named children of `parent`, each with its field name.
pub(super) fn fields<'t>(
    parent: tree_sitter::Node<'t>,
) -> impl Iterator<Item = (&'t str, tree_sitter::Node<'t>)> {
    let mut cursor = parent.walk();
    let mut more = cursor.goto_first_child();
    std::iter::from_fn(move || {
        while more {
            let node = cursor.node();
            let found = node.is_named().then(|| (cursor.field_name().unwrap_or_default(), node));
            more = cursor.goto_next_sibling();
            if found.is_some() {
                return found;
            }
        }
        None
    })
}
