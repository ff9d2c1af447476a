//! Which expressions stand for a fast array's items, and for which item.

use crate::engine::ENGINE;
use crate::{Class, Function, Kind, Node, Property, Role, Type, has_word};

/// How many references, iterators and finders an item is followed through.
pub(super) const FUEL: u32 = 8;

fn holds_items(property: Property<'_>) -> bool {
    property.class().is_some_and(|class| class.is_a("FFastArraySerializer"))
        && !property.stays_local()
        && property.ty().element().is_some_and(|item| item.is_a("FFastArraySerializerItem"))
}

/// The array of items that `node` stands for, and where it is named.
pub(super) fn as_array(node: Node<'_>, fuel: u32) -> Option<(Property<'_>, Node<'_>)> {
    let fuel = fuel.checked_sub(1)?;
    if let Some(local) = node.local().filter(|it| it.is_reference() && it.role() != Role::Init)
        && let Some(found) = local.initializer().and_then(|value| as_array(value, fuel))
    {
        return Some(found);
    }
    if node.kind() == Kind::Ternary {
        return node.children().skip(1).find_map(|choice| as_array(choice, fuel));
    }
    if let Some(getter) = node.callee().filter(|getter| gives_mutable(*getter)) {
        let returned = getter.returns().last().and_then(Node::value);
        if let Some((items, _)) = returned.and_then(|value| as_array(value, fuel)) {
            return Some((items, node));
        }
    }
    // A serializer may forward `->`, `*` and `[]` to its array.
    let forwarded = || {
        let serializer = node.ty()?.class().filter(|class| class.is_a("FFastArraySerializer"))?;
        serializer.lineage().flat_map(Class::properties).find(|&property| holds_items(property))
    };
    Some((node.property().filter(|&property| holds_items(property)).or_else(forwarded)?, node))
}

pub(super) fn gives_mutable(function: Function<'_>) -> bool {
    let declaration = function.declaration();
    (declaration.is_reference() || declaration.is_pointer()) && !declaration.is_const()
}

/// The array that `node` is an item of, a pointer into, or an iterator over. A copy of an item is none of these.
pub(super) fn array_of_item(node: Node<'_>, fuel: u32) -> Option<(Property<'_>, Node<'_>)> {
    let fuel = fuel.checked_sub(1)?;
    match node.kind() {
        Kind::Index => as_array(node.object()?, fuel),
        Kind::Ternary => node.children().skip(1).find_map(|choice| array_of_item(choice, fuel)),
        Kind::Unary if matches!(node.name(), "*" | "&") => array_of_item(node.value()?, fuel),
        Kind::Call => match node.callee() {
            Some(finder) if gives_mutable(finder) => {
                let mut returned = finder.returns().filter_map(Node::value);
                Some((returned.find_map(|value| array_of_item(value, fuel))?.0, node))
            }
            None if node.name() == "const_cast" => array_of_item(node.argument(0)?, fuel),
            None if node.name() == "CreateIterator"
                || ENGINE.element_accessors.contains(node.name()) && node.name() != "Pop" =>
            {
                as_array(node.object()?, fuel)
            }
            _ => None,
        },
        Kind::Name | Kind::Member => match node.local() {
            Some(local) => array_of_local(local, fuel),
            None => Some((array_behind(node.property()?.declaration())?, node)),
        },
        _ => None,
    }
}

/// The one array that holds what the `pointer` is declared to point to. Copies of an item go by value or reference.
fn array_behind(pointer: Node<'_>) -> Option<Property<'_>> {
    let item = pointer.declared_type().class().filter(|_| pointer.is_pointer())?;
    let serializer = pointer.file().class_named("FFastArraySerializer");
    let serializers = serializer.filter(|_| item.is_a("FFastArraySerializerItem"))?.descendants();
    let holds = |it: &Property<'_>| {
        holds_items(*it) && it.ty().element().and_then(Type::class) == Some(item)
    };
    let mut arrays = serializers.into_iter().flat_map(Class::properties).filter(holds);
    arrays.next().filter(|_| arrays.next().is_none())
}

/// Whether `parameter` is an output to fill in, or is `passed` an address that is not known to be in an array.
fn may_point_to_a_copy(parameter: Node<'_>, passed: &[Node<'_>]) -> bool {
    let mut users = parameter.uses().filter_map(Node::parent);
    has_word(parameter.name(), &["Out"])
        || users.any(|it| it.name() == "*" && it.is_assigned())
        || passed.iter().map(|it| it.origin()).any(|it| it.name() == "&" || it.names_parameter())
}

fn array_of_local(local: Node<'_>, fuel: u32) -> Option<(Property<'_>, Node<'_>)> {
    let is_alias = local.is_reference() || local.is_pointer();
    if local.kind() == Kind::Parameter {
        if !is_alias || !local.declared_type().is_a("FFastArraySerializerItem") {
            return None;
        }
        let function = local.function()?;
        let position = local.parameter_position()?;
        let calls = function.direct_callers();
        let passed: Vec<_> = calls.filter_map(|caller| caller.site.argument(position)).collect();
        let from_caller = passed.iter().find_map(|&argument| array_of_item(argument, fuel / 2));
        let by_type = || array_behind(local).filter(|_| !may_point_to_a_copy(local, &passed));
        return from_caller.or_else(|| Some((by_type()?, local)));
    }
    if let Some(range) = local.parent().and_then(|parent| parent.child(Role::Range)) {
        return as_array(range, fuel).filter(|_| is_alias);
    }
    let assigned = local.uses().filter(|mention| local.is_pointer() && mention.is_assigned());
    let assigned = assigned.filter_map(|mention| mention.parent()?.child(Role::Right));
    let is_handle = |value: &Node<'_>| {
        is_alias || value.is_call_to(&["CreateIterator", "FindByPredicate", "FindByKey"])
    };
    let mut values = local.initializer().into_iter().chain(assigned).filter(is_handle);
    values.find_map(|value| array_of_item(value, fuel))
}

/// The `FInstancedStruct` whose value `node` points or refers to: `Data` for `Data.GetMutablePtr<FAmmo>()`.
pub(super) fn instanced_struct(node: Node<'_>) -> Option<Node<'_>> {
    let is_copy = node.local().is_some_and(|it| !it.is_pointer() && !it.is_reference());
    let source = node.local().and_then(Node::initializer).filter(|it| !it.contains(node));
    let source = source.unwrap_or(node);
    let is_access =
        source.is_call_to(&["GetMutable", "GetMutablePtr"]) && source.callee().is_none();
    source.object().filter(|it| is_access && !is_copy && it.kind() == Kind::Member)
}

/// Where `item` comes from, past references, pointers, `*` and `&`.
pub(super) fn source(item: Node<'_>) -> Node<'_> {
    let steps = std::iter::successors(Some(item), |node| match node.kind() {
        Kind::Unary if matches!(node.name(), "*" | "&") => node.value(),
        _ => {
            let is_alias =
                |it: &Node<'_>| it.is_reference() || it.is_pointer() && !it.is_reassigned();
            node.local().filter(is_alias).and_then(Node::value)
        }
    });
    steps.take(FUEL as usize).last().unwrap_or(item)
}

/// Whether `item` is one that its own function appends.
pub(super) fn is_appended(item: Node<'_>) -> bool {
    let appends = |call: Node<'_>| {
        call.kind() == Kind::Call
            && ["Add", "Emplace"].iter().any(|verb| call.name().starts_with(verb))
            && call.callee().is_none()
            && call.object().is_some_and(|array| as_array(array, FUEL).is_some())
    };
    let source = source(item);
    match source.kind() {
        Kind::Index => source.children().last().is_some_and(|index| appends(index.origin())),
        _ if source.is_call_to(&["Last"]) => {
            let block = source.statement().and_then(Node::parent);
            let earlier = block.into_iter().flat_map(Node::statements);
            let mut earlier = earlier.filter(|it| it.precedes(source)).filter_map(Node::value);
            earlier.any(appends)
        }
        _ => appends(source),
    }
}

/// Whether two items of one function are picked in the same way, by different indexes or keys.
pub(super) fn are_picked_apart(one: Node<'_>, other: Node<'_>) -> bool {
    let (one, other) = (source(one), source(other));
    let are_alike = match (one.kind(), other.kind()) {
        (Kind::Index, Kind::Index) => true,
        (Kind::Call, Kind::Call) => one.callee().is_some() && one.callee() == other.callee(),
        _ => false,
    };
    one.root() == other.root() && are_alike && keys(one).ne(keys(other))
}

/// The names and numbers in a subscript or in a finder's arguments.
fn keys<'a>(pick: Node<'a>) -> impl Iterator<Item = &'a str> {
    let keys = pick.children().filter(|it| it.role() != Role::Object).map(Node::origin);
    keys.flat_map(Node::descendants).map(Node::name)
}
