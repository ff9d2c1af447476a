//! What names refer to, where the source shows them.

use crate::index::{Nearness, nearness};
use crate::memo::Target;
use crate::{Class, File, Function, Kind, Node, Property, Role, Rpc, Type};

impl<'a> Node<'a> {
    /// The declaration of the local, parameter, member or global that this names.
    pub fn variable(self) -> Option<Node<'a>> {
        self.local().or_else(|| Some(self.property()?.declaration()))
    }

    /// The member variable or global that a name, member access or initialiser refers to.
    pub fn property(self) -> Option<Property<'a>> {
        match self.target() {
            Target::Property(id) => Some(Property { project: self.project(), id }),
            _ => None,
        }
    }

    /// [`Node::property`], or the member that a call of this object's plain getter gives.
    pub fn property_read(self) -> Option<Property<'a>> {
        let getter = || self.callee().filter(|_| self.kind() == Kind::Call && self.is_on_self());
        let result = || getter()?.only_result().filter(|it| it.is_on_self());
        self.property().or_else(|| result()?.property())
    }

    /// The project's function that a call, or a name such as `&AGun::Fire`, refers to.
    pub fn callee(self) -> Option<Function<'a>> {
        match self.target() {
            Target::Function(id) => Some(Function { project: self.project(), id }),
            _ => None,
        }
    }

    /// The lambda that this call runs: one written in its place, or kept in a local that never changes.
    pub(crate) fn called_lambda(self) -> Option<Node<'a>> {
        let is_lambda = |code: &Node<'a>| self.kind() == Kind::Call && code.kind() == Kind::Lambda;
        match self.local() {
            Some(local) => local.value().filter(|it| is_lambda(it) && !local.is_reassigned()),
            None => self.object().filter(is_lambda),
        }
    }

    /// The kind of RPC that this call sends. Calling an `_Implementation` sends nothing.
    pub fn rpc(self) -> Option<Rpc> {
        (self.kind() == Kind::Call && self.name() == self.callee_name())
            .then(|| self.callee()?.rpc())
            .flatten()
    }

    /// Whether a call names a base of the enclosing class, as `Super::` does.
    pub fn is_super_call(self) -> bool {
        match self.qualifier() {
            "" | "ThisClass" => false,
            "Super" => true,
            name => self.class().is_some_and(|class| {
                // Among unindexed bases, only the function's name tells a parent from a library such as `FMath`.
                let may_be_base = !class.has_known_ancestry()
                    && (self.name() == self.root().name()
                        || class.find_function(self.name()).is_some());
                class.name() != name && (class.is_a(name) || may_be_base) && self.is_on_self()
            }),
        }
    }

    /// `callee`, and each override that this call or binding of it can get to.
    pub fn dispatch(self, callee: Function<'a>) -> impl Iterator<Item = Function<'a>> {
        let is_call = self.kind() == Kind::Call;
        // A qualifier fixes the target, but for an interface's `Execute_`.
        let is_fixed =
            is_call && !self.qualifier().is_empty() && !self.name().starts_with("Execute_");
        let can_be_receiver = move |overrider: &Function<'a>| {
            let receiver = if is_call { self.receiver_class() } else { callee.class() };
            !is_fixed && receiver.zip(overrider.class()).is_some_and(|(on, it)| it.derives_from(on))
        };
        std::iter::once(callee).chain(callee.overriders().filter(can_be_receiver))
    }

    /// The class in which a call or member access looks its name up.
    pub fn receiver_class(self) -> Option<Class<'a>> {
        match (self.qualifier(), self.object()) {
            ("", Some(object)) => object.ty()?.class(),
            ("" | "ThisClass", _) => self.class(),
            ("Super", _) => self.class()?.parent(),
            (name, _) => Type::at(name, self).class(),
        }
    }

    fn target(self) -> Target {
        if !matches!(self.kind(), Kind::Name | Kind::Member | Kind::Call | Kind::Initializer)
            || self.local().is_some()
        {
            return Target::Nothing;
        }
        self.project().memos[self.file.id as usize].target(self.id, || self.resolve())
    }

    fn resolve(self) -> Target {
        let class = self.receiver_class();
        let is_free = self.object().is_none() && (self.qualifier().is_empty() || class.is_none());
        let property = || {
            let member = class.and_then(|class| class.find_property(self.name()));
            member
                .or_else(|| self.global().filter(|_| is_free))
                .map(|property| Target::Property(property.id))
        };
        let function = || {
            let member = class.and_then(|class| self.method(class));
            member
                .or_else(|| is_free.then(|| self.free_function())?)
                .map(|function| Target::Function(function.id))
        };
        let found = match self.kind() {
            Kind::Call => function(),
            Kind::Name => property().or_else(|| {
                (!self.qualifier().is_empty() || self.role() != Role::Object).then(function)?
            }),
            _ => property(),
        };
        found.unwrap_or(Target::Nothing)
    }

    fn method(self, class: Class<'a>) -> Option<Function<'a>> {
        let named = |name: &str| {
            class.lineage().find_map(|class| self.best_overload(class.functions_named(name)))
        };
        named(self.name())
            .or_else(|| self.name().strip_suffix("_Implementation").and_then(named))
            .or_else(|| {
                self.name().strip_prefix("Execute_").and_then(|name| class.find_function(name))
            })
    }

    /// The overload that takes this many arguments, and the most of them by their exact type.
    fn best_overload(self, overloads: impl Iterator<Item = Function<'a>>) -> Option<Function<'a>> {
        let count = self.arguments().count();
        let fitting: Vec<_> = overloads
            .filter(|function| {
                let parameters = || function.declaration().parameters();
                let required = parameters().filter(|parameter| parameter.value().is_none()).count();
                self.kind() != Kind::Call || (required..=parameters().count()).contains(&count)
            })
            .collect();
        if fitting.len() < 2 {
            return fitting.first().copied();
        }
        let types: Vec<_> =
            self.arguments().map(|argument| argument.ty().map(|ty| ty.pointee().name())).collect();
        fitting.into_iter().rev().max_by_key(|function| {
            let pairs = function.parameters().zip(&types);
            pairs
                .filter(|(parameter, ty)| Some(parameter.declared_type().pointee().name()) == **ty)
                .count()
        })
    }

    /// How well a declaration outside any class fits this mention; `None` if it cannot be the one meant.
    fn visibility(self, file: File<'a>, namespace: &str) -> Option<(bool, Nearness)> {
        let is_visible = (file == self.file || file.is_header())
            && (self.qualifier().is_empty() || self.qualifier() == namespace);
        is_visible.then(|| (file == self.file, nearness(file.path(), self.file.path())))
    }

    fn global(self) -> Option<Property<'a>> {
        let project = self.project();
        let namesakes = project
            .index
            .free
            .properties_by_name
            .get(self.name())?
            .iter()
            .map(|&id| Property { project, id });
        let ranked = namesakes.filter_map(|global| {
            Some((self.visibility(global.file(), global.namespace())?, global))
        });
        ranked.max_by_key(|(rank, _)| *rank).map(|(_, global)| global)
    }

    fn free_function(self) -> Option<Function<'a>> {
        let project = self.project();
        let namesakes = project
            .index
            .free
            .functions_by_name
            .get(self.name())?
            .iter()
            .map(|&id| Function { project, id });
        let rank = |function: &Function<'a>| {
            self.visibility(function.declaration().file(), function.namespace())
        };
        let best = namesakes.clone().filter_map(|function| rank(&function)).max()?;
        self.best_overload(namesakes.filter(|function| rank(function) == Some(best)))
    }
}
