//! Moving about the tree of a function. See [`Kind`] for its shape.

use std::fmt;

use crate::facts::{Flags, NONE, NodeData};
use crate::index::without_implementation;
use crate::{Class, File, Function, Kind, Location, Project, Property, Role, Span, Type};

/// A declaration, statement or expression.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(crate) file: File<'a>,
    pub(crate) id: u32,
    pub(crate) data: &'a NodeData,
}

identity!(Node, |node| (node.file.id, node.id));

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} `{}`", self.kind(), self.text())
    }
}

impl<'a> Node<'a> {
    pub fn kind(self) -> Kind {
        self.data.kind
    }

    pub fn role(self) -> Role {
        self.data.role
    }

    pub fn file(self) -> File<'a> {
        self.file
    }

    pub fn project(self) -> &'a Project {
        self.file.project
    }

    pub fn span(self) -> Span {
        self.data.span
    }

    pub fn text(self) -> &'a str {
        self.span().of(self.file.text())
    }

    /// The identifier, operator, keyword or literal. An operator written as a word gives its symbol.
    pub fn name(self) -> &'a str {
        let written = self.data.name.of(self.file.text());
        match (self.kind(), written) {
            (Kind::Binary, "and") => "&&",
            (Kind::Binary, "or") => "||",
            (Kind::Binary, "not_eq") => "!=",
            (Kind::Unary, "not") => "!",
            _ => written,
        }
    }

    /// A call's name without `_Implementation`.
    pub fn callee_name(self) -> &'a str {
        without_implementation(self.name())
    }

    /// The smallest token that stands for this node: its name if it has one.
    pub fn location(self) -> Location {
        self.file.location(if self.data.name.is_empty() { self.span() } else { self.data.name })
    }

    /// `Super` in `Super::Tick(..)`; empty when there is none.
    pub fn qualifier(self) -> &'a str {
        if matches!(self.kind(), Kind::Name | Kind::Member | Kind::Call) {
            self.data.extra.of(self.file.text())
        } else {
            ""
        }
    }

    pub fn parent(self) -> Option<Node<'a>> {
        (self.data.parent != 0).then(|| self.file.node(self.id - self.data.parent))
    }

    /// The parent, its parent, and so on up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'a>> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    pub fn children(self) -> impl Iterator<Item = Node<'a>> {
        let end = self.id + self.data.size;
        let at = move |id: u32| (id < end).then(|| self.file.node(id));
        std::iter::successors(at(self.id + 1), move |child| at(child.id + child.data.size))
    }

    /// This node and all beneath it, in source order.
    pub fn descendants(self) -> impl Iterator<Item = Node<'a>> {
        let nodes = &self.file.facts().nodes[self.id as usize..][..self.data.size as usize];
        nodes.iter().zip(self.id..).map(move |(data, id)| Node { id, data, ..self })
    }

    /// The calls at or beneath this node.
    pub fn calls(self) -> impl Iterator<Item = Node<'a>> {
        self.descendants().filter(|node| node.kind() == Kind::Call)
    }

    /// Whether `other` is this node or lies beneath it.
    pub fn contains(self, other: Node<'_>) -> bool {
        self.file.id == other.file.id && (self.id..self.id + self.data.size).contains(&other.id)
    }

    /// Whether this node ends before `other` starts, in the same file.
    pub fn precedes(self, other: Node<'_>) -> bool {
        self.file.id == other.file.id && self.id + self.data.size <= other.id
    }

    pub fn child(self, role: Role) -> Option<Node<'a>> {
        self.children().find(|child| child.role() == role)
    }

    /// The receiver of a call, member access or subscript.
    pub fn object(self) -> Option<Node<'a>> {
        self.children().next().filter(|child| child.role() == Role::Object)
    }

    /// The operand, the returned or initial value, or a statement's expression.
    pub fn value(self) -> Option<Node<'a>> {
        self.child(Role::Value)
    }

    /// Both sides of an assignment or a binary operator.
    pub fn operands(self) -> Option<(Node<'a>, Node<'a>)> {
        Some((self.child(Role::Left)?, self.child(Role::Right)?))
    }

    pub fn arguments(self) -> impl Iterator<Item = Node<'a>> {
        self.children().filter(|child| child.role() == Role::Argument)
    }

    pub fn argument(self, position: usize) -> Option<Node<'a>> {
        self.arguments().nth(position)
    }

    /// The parameters of a function's root or of a lambda.
    pub fn parameters(self) -> impl Iterator<Item = Node<'a>> {
        self.children().take_while(|child| child.kind() == Kind::Parameter)
    }

    /// For a parameter of a function, which one it is. A lambda's has none.
    pub fn parameter_position(self) -> Option<usize> {
        self.root().parameters().position(|parameter| parameter == self)
    }

    /// Which argument of its call this is.
    pub fn argument_position(self) -> Option<usize> {
        self.parent()?.arguments().position(|it| it == self)
    }

    /// The statements of a block or case, with those of a bare `{ }` in its place. For any other statement, itself.
    pub fn statements(self) -> impl Iterator<Item = Node<'a>> {
        let end = self.id + self.data.size;
        let at = move |id: u32| (id < end).then(|| self.file.node(id));
        let is_opened = move |node: &Node<'a>| node.is_scope() || *node == self && self.is_list();
        let next = move |it: &Node<'a>| at(it.id + if is_opened(it) { 1 } else { it.data.size });
        let is_label = move |node: &Node<'a>| *node != self && node.role() == Role::Value;
        std::iter::successors(Some(self), next).filter(move |it| !is_opened(it) && !is_label(it))
    }

    /// Whether this is a block or a case.
    pub fn is_list(self) -> bool {
        matches!(self.kind(), Kind::Block | Kind::Case)
    }

    /// Whether this is a bare `{ }` among other statements, which runs whenever they do.
    fn is_scope(self) -> bool {
        self.kind() == Kind::Block
            && self.role() == Role::Item
            && !self.data.flags.has(Flags::AFTER_MACRO)
            && self.parent().is_some_and(Node::is_list)
    }

    /// The block or case that has this among its [`Node::statements`].
    pub fn list(self) -> Option<Node<'a>> {
        self.ancestors().find(|it| !it.is_scope()).filter(|it| it.is_list())
    }

    /// The innermost statement that holds this node, or the node itself if it is one.
    pub fn statement(self) -> Option<Node<'a>> {
        std::iter::once(self).chain(self.ancestors()).find(|node| node.kind().is_statement())
    }

    /// This node, then each that holds it within its statement.
    pub fn expressions_around(self) -> impl Iterator<Item = Node<'a>> {
        std::iter::once(self).chain(self.ancestors()).take_while(|it| !it.kind().is_statement())
    }

    /// The innermost lambda around this node.
    pub fn lambda(self) -> Option<Node<'a>> {
        self.ancestors().find(|node| node.kind() == Kind::Lambda)
    }

    /// The function or variable declaration that this node belongs to.
    pub fn root(self) -> Node<'a> {
        self.ancestors().last().unwrap_or(self)
    }

    /// The function that this node is in.
    pub fn function(self) -> Option<Function<'a>> {
        let (root, project) = (self.root(), self.project());
        let functions = &project.index.files[self.file.id as usize].functions;
        (root.kind() == Kind::Function)
            .then(|| Function { project, id: functions[root.data.link as usize] })
    }

    /// The member or global whose declaration this node is in.
    pub fn declared_property(self) -> Option<Property<'a>> {
        let (root, project) = (self.root(), self.project());
        let properties = &project.index.files[self.file.id as usize].properties;
        (root.kind() == Kind::Variable)
            .then(|| Property { project, id: properties[root.data.link as usize] })
    }

    /// The class whose code this is.
    pub fn class(self) -> Option<Class<'a>> {
        self.function().map_or_else(|| self.declared_property()?.class(), Function::class)
    }

    /// For a name or call, the local or parameter that it refers to.
    pub fn local(self) -> Option<Node<'a>> {
        (matches!(self.kind(), Kind::Name | Kind::Call) && self.data.link != NONE)
            .then(|| self.file.node(self.data.link))
    }

    /// For a local or parameter, every mention of it.
    pub fn uses(self) -> impl Iterator<Item = Node<'a>> {
        self.file.mentions(self.name()).filter(move |node| node.data.link == self.id)
    }

    /// Whether a name, member access or call has no receiver other than `this`.
    pub fn is_on_self(self) -> bool {
        self.local().is_none() && self.object().is_none_or(|object| object.kind() == Kind::This)
    }

    pub fn is_call_to(self, names: &[&str]) -> bool {
        self.kind() == Kind::Call && names.contains(&self.name())
    }

    /// Whether the receiver is reached through `->`.
    pub fn is_arrow(self) -> bool {
        self.data.flags.has(Flags::ARROW)
    }

    /// The type as written on a variable, parameter, function or cast.
    pub fn declared_type(self) -> Type<'a> {
        Type::at(self.data.extra.of(self.file.text()), self)
    }

    /// `APawn` in `Cast<APawn>(..)`.
    pub fn template_argument(self) -> Option<Type<'a>> {
        Type::at(self.data.name.to(self.span()).of(self.file.text()), self).argument(0)
    }

    /// Whether a declaration says `const` or `constexpr`.
    pub fn is_const(self) -> bool {
        self.data.flags.has(Flags::CONST)
    }

    pub fn is_static(self) -> bool {
        self.data.flags.has(Flags::STATIC)
    }

    pub fn is_pointer(self) -> bool {
        self.data.flags.has(Flags::POINTER)
    }

    pub fn is_reference(self) -> bool {
        self.data.flags.has(Flags::REFERENCE)
    }

    /// Whether a declaration is of a C array.
    pub fn is_array(self) -> bool {
        self.data.flags.has(Flags::ARRAY)
    }
}
