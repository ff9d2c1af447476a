//! What `GetLifetimeReplicatedProps` says about each replicated property.

use crate::{Class, Function, Kind, Node, Property, Role, is_macro_name};

const LIFETIME_FUNCTION: &str = "GetLifetimeReplicatedProps";
const DISABLE_ALL: &str = "DISABLE_ALL_CLASS_REPLICATED_PROPERTIES";
/// The fields of `FDoRepLifetimeParams`, in order.
const FIELDS: [&str; 3] = ["Condition", "RepNotifyCondition", "bIsPushBased"];
/// How many helpers and copies are followed.
const DEPTH: u32 = 4;

/// One `DOREPLIFETIME…`, `DISABLE_REPLICATED…` or `RESET_REPLIFETIME…` of a property.
#[derive(Clone, Copy)]
pub struct Registration<'a> {
    pub call: Node<'a>,
}

impl<'a> Registration<'a> {
    /// The registration that `call` is, if it is one.
    pub fn of(call: Node<'a>) -> Option<Self> {
        let name = call.name();
        let is_macro = ["DOREPLIFETIME", "DISABLE_REPLICATED_", "RESET_REPLIFETIME"]
            .iter()
            .any(|prefix| name.starts_with(prefix));
        (call.kind() == Kind::Call && is_macro && !name.contains("ACTIVE_OVERRIDE"))
            .then_some(Self { call })
    }

    pub fn property_name(self) -> &'a str {
        self.call.argument(1).map_or("", Node::name)
    }

    pub fn is_disabled(self) -> bool {
        self.call.name().starts_with("DISABLE_")
    }

    /// Whether no client is ever sent the property.
    pub fn is_never_sent(self) -> bool {
        self.is_disabled() || self.condition() == Some("COND_Never")
    }

    /// Whether this adds the property, rather than changing or disabling an earlier entry.
    pub fn adds(self) -> bool {
        self.call.name().starts_with("DOREPLIFETIME") && !self.call.name().contains("CHANGE")
    }

    /// `COND_OwnerOnly` and the like, given directly or through the params object.
    pub fn condition(self) -> Option<&'a str> {
        self.constant("COND_", "Condition")
    }

    /// `REPNOTIFY_Always` or `REPNOTIFY_OnChanged`, given directly or through the params object.
    pub fn notify_policy(self) -> Option<&'a str> {
        self.constant("REPNOTIFY_", "RepNotifyCondition")
    }

    pub fn is_push_based(self) -> bool {
        self.field("bIsPushBased").and_then(|value| value.origin().as_bool()) == Some(true)
    }

    fn constant(self, prefix: &str, field: &str) -> Option<&'a str> {
        let find = |node: Node<'a>| {
            node.origin().descendants().map(Node::name).find(|name| name.starts_with(prefix))
        };
        self.field(field).and_then(find).or_else(|| self.call.arguments().skip(2).find_map(find))
    }

    fn field(self, name: &str) -> Option<Node<'a>> {
        field_of(self.call.argument(2)?, name, DEPTH)
    }
}

/// The value that a field has where `params` stands. The object changes between registrations.
fn field_of<'a>(params: Node<'a>, name: &str, depth: u32) -> Option<Node<'a>> {
    let deeper = depth.checked_sub(1)?;
    let initial = |variable: Node<'a>| field_of(variable.value().unwrap_or(variable), name, deeper);
    if let Some(local) = params.local() {
        let assigned = |mention: Node<'a>| {
            let field = mention.parent().filter(|access| access.name() == name);
            let place = Some(field.unwrap_or(mention)).filter(|it| it.is_assigned())?;
            let value = place.parent().filter(|it| it.precedes(params))?.child(Role::Right)?;
            Some(if field.is_some() { Some(value) } else { field_of(value, name, deeper) })
        };
        return local.uses().filter_map(assigned).last().unwrap_or_else(|| initial(local));
    }
    if let Some(shared) = params.property() {
        return initial(shared.with_value());
    }
    if let Some(factory) = params.callee() {
        return field_of(factory.returns().last()?.value()?, name, deeper);
    }
    let list = params.descendants().find(|node| node.kind() == Kind::List).unwrap_or(params);
    let is_designated = |item: &Node<'_>| item.text().starts_with('.');
    if list.arguments().any(|item| is_designated(&item)) {
        let pair = list.arguments().find(|item| item.text().starts_with(&format!(".{name}")))?;
        return pair.children().last();
    }
    list.argument(FIELDS.iter().position(|field| *field == name)?)
}

/// The macros and calls that fill one class's list of replicated properties.
pub struct Lifetime<'a> {
    /// Those of `GetLifetimeReplicatedProps`, and of the helpers that it hands the list to.
    steps: Vec<Node<'a>>,
    /// Whether the list also goes where it cannot be followed.
    escapes: bool,
}

impl<'a> Lifetime<'a> {
    pub fn of(function: Function<'a>) -> Self {
        let mut lifetime = Lifetime { steps: Vec::new(), escapes: false };
        lifetime.follow(function, DEPTH);
        lifetime
    }

    fn follow(&mut self, function: Function<'a>, depth: u32) {
        self.escapes |= !function.is_sound();
        let is_step = |node: &Node<'_>| {
            node.kind() == Kind::Call
                || node.kind() == Kind::Name
                    && node.parent().is_some_and(|parent| parent.kind() == Kind::Statement)
        };
        for step in function.nodes().filter(is_step) {
            self.steps.push(step);
            if step.children().any(is_list) && !adds_nothing_of_its_own(step) {
                match step.callee().zip(depth.checked_sub(1)) {
                    Some((helper, deeper)) => self.follow(helper, deeper),
                    None => self.escapes = true,
                }
            }
        }
    }

    pub fn registrations(&self) -> impl Iterator<Item = Registration<'a>> {
        self.steps.iter().copied().filter_map(Registration::of)
    }

    /// Whether anything here registers or disables `property`, or could without showing it.
    pub fn may_handle(&self, property: Property<'_>) -> bool {
        self.escapes || self.steps.iter().any(|&step| may_handle(step, property.name()))
    }

    /// Whether a base's list takes in a property of its `heir`: by reflection, or through a hook that the heir overrides.
    fn may_handle_for(&self, heir: Class<'a>, property: Property<'_>) -> bool {
        self.steps.iter().any(|&step| {
            let is_hook =
                step.is_on_self() && step.qualifier().is_empty() && step.children().any(is_list);
            let hook = heir.function(step.name()).filter(|_| is_hook);
            hook.is_some_and(|it| Lifetime::of(it).may_handle(property))
                || step.is_call_to(&["RegisterReplicatedLifetimeProperty"])
                    && step.enclosing_loop().is_some()
        })
    }

    /// Whether a base class's `GetLifetimeReplicatedProps` is called, by any name or through a macro.
    pub fn calls_base(&self) -> bool {
        self.steps.iter().any(|step| {
            step.name() == LIFETIME_FUNCTION
                || step.project().defines(step.name()).any(|body| body.contains(LIFETIME_FUNCTION))
        })
    }

    /// Whether every property of some class is switched off at once.
    pub fn disables_a_class(&self) -> bool {
        self.steps.iter().any(|step| step.name().starts_with(DISABLE_ALL))
    }
}

fn is_list(node: Node<'_>) -> bool {
    let element = node.local().and_then(|local| local.declared_type().element());
    element.is_some_and(|element| element.name() == "FLifetimeProperty")
}

/// Engine functions that take the list but register none of the calling class's C++ properties.
fn adds_nothing_of_its_own(call: Node<'_>) -> bool {
    call.is_call_to(&[
        LIFETIME_FUNCTION,
        "GetLifetimeBlueprintReplicationList",
        "ResetReplicatedLifetimeProperty",
        "DisableReplicatedLifetimeProperty",
        "Num",
        "Reserve",
    ])
}

fn may_handle(step: Node<'_>, property: &str) -> bool {
    let name = step.name();
    if name.starts_with(DISABLE_ALL) {
        let class = step.argument(0).map_or("", Node::name);
        return class == "ThisClass" || step.class().is_some_and(|own| own.name() == class);
    }
    if name.contains("ACTIVE_OVERRIDE") {
        return false;
    }
    let mut bodies = step.project().defines(name).peekable();
    let is_unseen_list = step.kind() == Kind::Name && bodies.peek().is_none();
    // A plugin's `REPLICATE_WITH_MAX(Health)` may make `MaxHealth` of its argument.
    let is_unseen_wrapper = bodies.peek().is_none()
        && !step.is_logging()
        && step
            .argument(0)
            .is_some_and(|it| it.kind() == Kind::Name && property.contains(it.name()));
    let builds_the_name = |body: &str| {
        body.contains("##") && body.contains("REPLIFETIME") || crate::has_identifier(body, property)
    };
    step.arguments().any(|argument| argument.name() == property)
        || is_macro_name(name)
            && (is_unseen_list || is_unseen_wrapper || bodies.any(builds_the_name))
}

impl<'a> Class<'a> {
    /// This class's own `GetLifetimeReplicatedProps`.
    pub fn lifetime_function(self) -> Option<Function<'a>> {
        self.function(LIFETIME_FUNCTION)
    }

    pub fn registrations(self) -> impl Iterator<Item = Registration<'a>> {
        let lifetime = self.lifetime_function().map(Lifetime::of);
        lifetime.into_iter().flat_map(|lifetime| lifetime.steps).filter_map(Registration::of)
    }

    /// Its own replicated properties that nothing registers, not even a macro or a helper out of sight.
    pub fn unregistered_properties(self) -> Vec<Property<'a>> {
        let mut missing: Vec<_> = self.properties().filter(|p| p.is_replicated()).collect();
        if missing.is_empty() {
            return missing;
        }
        match self.lifetime_function().map(Lifetime::of) {
            Some(lifetime) => missing.retain(|&property| !lifetime.may_handle(property)),
            None if self.is_sound() && self.is_implemented_here() => {}
            None => missing.clear(),
        }
        missing.retain(|&property| {
            let bases = self.lineage().skip(1).filter_map(Class::lifetime_function);
            !bases.map(Lifetime::of).any(|inherited| inherited.may_handle_for(self, property))
        });
        let is_left_to_a_child = |property: Property<'_>| {
            let mut registrations = self.descendants().into_iter().flat_map(Class::registrations);
            registrations.any(|found| found.adds() && found.property_name() == property.name())
        };
        missing.retain(|&p| p.declaration().ships() != Some(false) && !is_left_to_a_child(p));
        missing
    }

    /// Whether this class, or one between it and the property's, stops an inherited property from being sent.
    pub(crate) fn withholds(self, property: Property<'a>) -> bool {
        let Some(owner) = property.class() else { return false };
        let verdict = |class: Class<'a>| {
            let lifetime = Lifetime::of(class.lifetime_function()?);
            let own = lifetime.registrations().filter(|it| it.property_name() == property.name());
            let disables_owner = |step: &Node<'_>| {
                step.name().starts_with(DISABLE_ALL)
                    && step.argument(0).is_some_and(|it| it.name() == owner.name())
            };
            let all = || lifetime.steps.iter().any(disables_owner).then_some(true);
            own.last().map(Registration::is_never_sent).or_else(all)
        };
        let mut heirs = self.lineage().filter(|&class| class != owner && class.derives_from(owner));
        heirs.find_map(verdict) == Some(true)
    }

    /// Whether the index holds the class's code and not only its header, so that a missing definition is evidence.
    pub fn is_implemented_here(self) -> bool {
        let files = || self.functions().flat_map(Function::definitions).map(Node::file);
        let needs_no_source = || {
            self.file().is_some_and(|file| file.module().is_some())
                && self.functions().all(|function| function.definition().is_some())
        };
        files().all(|file| !file.has_syntax_errors())
            && (files().any(|file| !file.is_header()) || needs_no_source())
    }
}

impl<'a> Property<'a> {
    /// Its registration in the class that declares it.
    pub fn registration(self) -> Option<Registration<'a>> {
        self.class()?
            .registrations()
            .find(|registration| registration.property_name() == self.name())
    }

    /// Whether it surely has no registration. One that is not found may only be out of sight.
    pub fn is_unregistered(self) -> bool {
        self.class().is_some_and(|class| class.unregistered_properties().contains(&self))
    }

    /// Whether it is registered so that only its owner is sent it.
    pub fn is_owner_only(self) -> bool {
        self.registration().and_then(Registration::condition) == Some("COND_OwnerOnly")
    }

    /// Whether it is registered so that its owner is not sent it.
    pub fn skips_owner(self) -> bool {
        let condition = self.registration().and_then(Registration::condition);
        condition.is_some_and(|it| it == "COND_SkipOwner" || it.starts_with("COND_Simulated"))
    }

    /// The declaration that gives a global its value, which an `extern` one does not.
    fn with_value(self) -> Node<'a> {
        let namesakes = self.project.index.free.properties_by_name.get(self.name());
        let definitions = namesakes.into_iter().flatten().map(|&id| Property { id, ..self });
        std::iter::once(self)
            .chain(definitions.filter(|other| other.namespace() == self.namespace()))
            .map(Property::declaration)
            .find(|declaration| declaration.children().next().is_some())
            .unwrap_or(self.declaration())
    }
}
