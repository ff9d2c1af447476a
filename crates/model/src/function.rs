use rustc_hash::FxHashSet;

use crate::facts::{Flags, FunctionFact};
use crate::index::{FactRef, FunctionData};
use crate::{
    Access, Class, File, Kind, Link, Location, Macro, Node, Project, Property, Role, Type,
};

/// A function, joined across its declaration and definitions. `Fire_Implementation` is the body of `Fire`.
#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub(crate) project: &'a Project,
    pub(crate) id: u32,
}

identity!(Function, |function| function.id);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rpc {
    Server,
    Client,
    Multicast,
}

impl<'a> Function<'a> {
    fn data(self) -> &'a FunctionData {
        &self.project.index.functions[self.id as usize]
    }

    fn fact_at(self, at: FactRef) -> &'a FunctionFact {
        &self.project.file_by_id(at.file).facts().functions[at.index as usize]
    }

    fn fact(self) -> &'a FunctionFact {
        self.fact_at(self.data().first)
    }

    fn root(self, at: FactRef) -> Node<'a> {
        self.project.file_by_id(at.file).node(self.fact_at(at).node)
    }

    pub fn project(self) -> &'a Project {
        self.project
    }

    /// Without `_Implementation`.
    pub fn name(self) -> &'a str {
        &self.data().name
    }

    /// `AGun::Fire`.
    pub fn qualified_name(self) -> String {
        self.class().map_or_else(
            || self.name().to_owned(),
            |class| format!("{}::{}", class.name(), self.name()),
        )
    }

    pub fn class(self) -> Option<Class<'a>> {
        self.data().class.map(|id| Class { project: self.project, id })
    }

    /// Whether this is a member of `ancestor` or of a class derived from it.
    pub fn is_in(self, ancestor: &str) -> bool {
        self.class().is_some_and(|class| class.is_a(ancestor))
    }

    /// The innermost named namespace around the declaration.
    pub fn namespace(self) -> &'a str {
        self.fact().scope.namespace.of(self.declaration().file().text())
    }

    /// The root node of the declaration, or of the definition where there is nothing else.
    pub fn declaration(self) -> Node<'a> {
        self.root(self.data().first)
    }

    /// The root node of each definition. There are several only under `#if`.
    pub fn definitions(self) -> impl Iterator<Item = Node<'a>> {
        self.data().definitions.iter().map(move |&at| self.root(at))
    }

    pub fn definition(self) -> Option<Node<'a>> {
        self.definitions().next()
    }

    /// The block of the first definition.
    pub fn body(self) -> Option<Node<'a>> {
        self.definition()?.child(Role::Body)
    }

    /// Whether the function is defined in the project and all of it parsed. Only then is an absence evidence.
    pub fn is_sound(self) -> bool {
        let definitions = &self.data().definitions;
        !definitions.is_empty() && definitions.iter().all(|&at| !self.fact_at(at).has_errors)
    }

    fn main_node(self) -> Node<'a> {
        self.definition().unwrap_or_else(|| self.declaration())
    }

    /// The file of the definition, else of the declaration.
    pub fn file(self) -> File<'a> {
        self.main_node().file()
    }

    /// The name in the definition, else in the declaration.
    pub fn location(self) -> Location {
        self.main_node().location()
    }

    /// The parameters as the definition names them, else as the declaration does.
    pub fn parameters(self) -> impl Iterator<Item = Node<'a>> {
        self.main_node().parameters()
    }

    /// `const`, `*` and `&` are reported by [`Function::declaration`].
    pub fn return_type(self) -> Type<'a> {
        self.declaration().declared_type()
    }

    pub fn returns_void(self) -> bool {
        matches!(self.return_type().name(), "void" | "") && !self.declaration().is_pointer()
    }

    /// Every node of every definition.
    pub fn nodes(self) -> impl Iterator<Item = Node<'a>> {
        self.definitions().flat_map(Node::descendants)
    }

    pub fn calls(self) -> impl Iterator<Item = Node<'a>> {
        self.nodes().filter(|node| node.kind() == Kind::Call)
    }

    /// The `return` statements, leaving out those of lambdas.
    pub fn returns(self) -> impl Iterator<Item = Node<'a>> {
        self.nodes().filter(|node| node.kind() == Kind::Return && node.lambda().is_none())
    }

    /// Whether some `return` gives anything but a plain `true`.
    pub fn can_refuse(self) -> bool {
        self.returns().any(|exit| exit.value().and_then(Node::as_bool) != Some(true))
    }

    /// What this returns, where it does nothing else and no override can answer in its place.
    pub fn only_result(self) -> Option<Node<'a>> {
        let first = self.body()?.statements().next().filter(|it| it.kind() == Kind::Return)?;
        first.value().filter(|_| self.overriders().next().is_none())
    }

    /// The calls of this same function on a base class, through `Super` or by the base's name.
    pub fn super_calls(self) -> impl Iterator<Item = Node<'a>> {
        self.calls().filter(move |call| call.is_super_call() && call.callee_name() == self.name())
    }

    /// This function, then those that it calls on the same machine, to `depth` calls away.
    pub fn with_callees(self, depth: usize) -> Vec<Function<'a>> {
        let mut seen = FxHashSet::from_iter([self]);
        let mut found = vec![self];
        let mut done = 0;
        for _ in 0..depth {
            let calls = found[done..].iter().flat_map(|function| function.calls());
            let next: Vec<_> = calls
                .filter(|call| call.rpc().is_none())
                .filter_map(Node::callee)
                .filter(|&f| seen.insert(f))
                .collect();
            done = found.len();
            found.extend(next);
        }
        found
    }

    /// Whether this function is `whole`, or a private step that only such functions call.
    pub fn is_part_of(self, whole: impl Fn(Function<'a>) -> bool) -> bool {
        let is_its_step = || {
            let mut callers = self.all_callers().peekable();
            self.access() != Some(Access::Public)
                && self.entry().is_none()
                && callers.peek().is_some()
                && callers.all(|it| it.link == Link::Call && whole(it.function))
        };
        whole(self) || is_its_step()
    }

    /// Unknown for a member whose class is not indexed. A free function that no header declares is private.
    pub fn access(self) -> Option<Access> {
        match self.class() {
            None if !self.declaration().file().is_header() => Some(Access::Private),
            Some(_) if self.fact().scope.class.is_none() => None,
            _ => Some(self.fact().scope.access),
        }
    }

    pub fn is_constructor(self) -> bool {
        self.class().is_some_and(|class| class.name() == self.name())
    }

    pub fn is_static(self) -> bool {
        self.declaration().is_static()
    }

    pub fn is_const(self) -> bool {
        self.declaration().data.flags.has(Flags::CONST_METHOD)
    }

    pub fn is_virtual(self) -> bool {
        let says_so = |function: Function<'_>| {
            let root = function.declaration();
            root.data.flags.has(Flags::VIRTUAL)
                || root.data.flags.has(Flags::OVERRIDE)
                || root.name() != function.name()
        };
        self.with_overridden().any(says_so)
            || self.has_specifier("BlueprintNativeEvent")
            || self.rpc().is_some()
    }

    /// Whether this overrides a function of a class that the project does not declare, so that unseen code calls it.
    pub fn overrides_external(self) -> bool {
        let says_so = |function: Function<'_>| {
            let root = function.declaration();
            root.data.flags.has(Flags::OVERRIDE)
                || root.name() != function.name()
                || function.access().is_none()
                || function.super_calls().next().is_some()
        };
        self.with_overridden()
            .any(|function| function.data().overrides.is_empty() && says_so(function))
    }

    /// This function, then the project's functions that it overrides, nearest first.
    pub fn with_overridden(self) -> impl Iterator<Item = Function<'a>> {
        std::iter::once(self)
            .chain(self.data().overrides.iter().map(move |&id| Function { id, ..self }))
    }

    /// The functions that override this one, at any depth.
    pub fn overriders(self) -> impl Iterator<Item = Function<'a>> {
        let ids = &self.data().overriders;
        let count = if ids.is_empty() || self.is_virtual() { ids.len() } else { 0 };
        ids[..count].iter().map(move |&id| Function { id, ..self })
    }

    /// Its own `UFUNCTION`.
    pub fn reflection(self) -> Option<Macro<'a>> {
        Macro::at(self.declaration().file(), self.fact().reflection)
    }

    /// Whether its `UFUNCTION`, or that of a function that it overrides, has the specifier.
    pub fn has_specifier(self, key: &str) -> bool {
        self.with_overridden()
            .find_map(Function::reflection)
            .is_some_and(|reflection| reflection.has(key))
    }

    pub fn is_blueprint_callable(self) -> bool {
        ["BlueprintCallable", "BlueprintPure", "BlueprintSetter", "BlueprintGetter"]
            .iter()
            .any(|key| self.has_specifier(key))
    }

    pub fn rpc(self) -> Option<Rpc> {
        let reflection = self.with_overridden().find_map(Function::reflection)?;
        let kinds =
            [("Server", Rpc::Server), ("Client", Rpc::Client), ("NetMulticast", Rpc::Multicast)];
        kinds.into_iter().find(|(key, _)| reflection.has(key)).map(|(_, rpc)| rpc)
    }

    pub fn is_reliable(self) -> bool {
        self.has_specifier("Reliable")
    }

    /// The `_Validate` function of this RPC, own or inherited.
    pub fn validator(self) -> Option<Function<'a>> {
        self.class()?.find_function(&format!("{}_Validate", self.name()))
    }

    /// For a `_Validate` function, the RPC that it belongs to.
    pub fn validated(self) -> Option<Function<'a>> {
        self.class()?.find_function(self.name().strip_suffix("_Validate")?)
    }

    /// The project's properties that name this function in `ReplicatedUsing`.
    pub fn notified_properties(self) -> impl Iterator<Item = Property<'a>> {
        let is_reflected = self.with_overridden().any(|function| function.reflection().is_some());
        let classes = self.class().filter(|_| is_reflected).into_iter().flat_map(Class::lineage);
        classes
            .flat_map(Class::properties)
            .filter(move |property| property.rep_notify_name() == Some(self.name()))
    }

    /// Whether replication calls this: for a property of the project, or of a base that is not indexed.
    pub fn is_rep_notify(self) -> bool {
        self.name().starts_with("OnRep_") && self.overrides_external()
            || self.notified_properties().next().is_some()
    }
}
