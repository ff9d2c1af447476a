//! Which expressions, calls and variables carry a value on.

use crate::writes::ASSIGNING_MACRO;
use crate::{Kind, Node, Role, Write};

/// Whether whoever chooses `value` also chooses the result of `parent`. A look-up by the value
/// gives the server's own data, and so does a member of an object that the value points to.
pub(super) fn keeps_value(parent: Node<'_>, value: Node<'_>) -> bool {
    match (parent.kind(), value.role()) {
        (Kind::Cast | Kind::Unary | Kind::List, _) | (Kind::Index, Role::Object) => true,
        (Kind::Ternary, role) => role != Role::Condition,
        (Kind::Binary, _) => matches!(parent.name(), "+" | "-" | "*" | "/" | "%" | "|" | "&"),
        (Kind::Member | Kind::Call, Role::Object) => !parent.is_arrow(),
        (Kind::Call, Role::Argument) => is_conversion(parent),
        _ => false,
    }
}

/// Whether what `mention` holds goes no further, as it is only compared or given another value.
pub(super) fn is_dead_end(mention: Node<'_>) -> bool {
    let kept = |&value: &_| Node::parent(value).filter(|&parent| keeps_value(parent, value));
    let outermost = std::iter::successors(Some(mention), kept).last().unwrap_or(mention);
    outermost.is_assigned()
        || outermost.role() == Role::Condition
        || outermost.parent().is_some_and(|it| it.kind() == Kind::Binary)
}

/// A cast, a constructor of a value, or the engine's arithmetic.
fn is_conversion(call: Node<'_>) -> bool {
    const CONVERSIONS: &[&str] =
        &["Cast", "CastChecked", "static_cast", "MoveTemp", "float", "double", "int32", "uint8"];
    let constructs = || {
        let rest = call.name().strip_prefix('F').unwrap_or_default();
        rest.starts_with(|c: char| c.is_ascii_uppercase()) && !crate::is_macro_name(call.name())
    };
    call.object().is_none()
        && (CONVERSIONS.contains(&call.name())
            || matches!(call.qualifier(), "FMath" | "UKismetMathLibrary" | "FVector" | "FText")
            || constructs())
}

/// Whether a call keeps `argument` in the container or struct that it is made on, as `Add` does.
pub(super) fn stores_argument(call: Node<'_>, argument: Node<'_>) -> bool {
    let verbs = ["Add", "Append", "Emplace", "Insert", "Push", "Set"];
    let stored = if call.name() == "Insert" { call.argument(0) } else { call.arguments().last() };
    // A helper's flag is not what it puts into its output argument.
    let is_flag = || {
        argument.ty().is_some_and(|it| it.name() == "bool")
            && call.as_write().is_some_and(|it| it.place.role() == Role::Argument)
    };
    verbs.iter().any(|verb| call.name().starts_with(verb)) && stored == Some(argument) && !is_flag()
        || call.name() == ASSIGNING_MACRO && call.argument(2) == Some(argument)
}

/// The local that a write changes a part of, unless it refers to something that outlives the call.
pub(super) fn local_behind(write: Write<'_>) -> Option<Node<'_>> {
    let parts = std::iter::successors(Some(write.place), |place| place.object());
    let local = parts.clone().last()?.local()?;
    let is_indirect = local.is_reference() && local.kind() == Kind::Variable
        || write.node.is_arrow()
        || parts.into_iter().any(Node::is_arrow);
    (!is_indirect).then_some(local)
}

/// Whether `site` stored the value in one field of a struct, and `mention` reads another.
pub(super) fn is_other_field(site: Node<'_>, mention: Node<'_>) -> bool {
    let parts = std::iter::successors(site.child(Role::Left), |place| place.object());
    let stored = parts.filter(|part| part.object().is_some()).last();
    let pair = stored.zip(mention.parent());
    pair.is_some_and(|(stored, read)| {
        stored.kind() == Kind::Member && read.kind() == Kind::Member && stored.name() != read.name()
    })
}

/// Whether every path from `site` to `mention` gives the variable another value.
pub(super) fn is_overwritten(variable: Node<'_>, site: Node<'_>, mention: Node<'_>) -> bool {
    let mut targets = variable.uses().filter(|target| target.role() == Role::Left);
    targets.any(|target| {
        let assignment = target.parent().filter(|parent| parent.name() == "=");
        assignment.is_some_and(|it| site.precedes(it) && it.always_precedes(mention))
    })
}
