//! Tells a test or clamp that limits a value from one that only mentions it.

use super::parts::{Part, PartCheck};
use crate::{Function, Kind, Node, Role, Write, has_word};

/// How many locals a test is followed through.
const DEPTH: u32 = 3;

/// A test or clamp of a value.
#[derive(Clone, Copy, Debug)]
pub struct Check<'a> {
    pub node: Node<'a>,
    /// It rules out some values and leaves the size open, as `> 0` and `IsFinite` do.
    pub is_partial: bool,
}

/// The clamp that `expression` puts on its operand `value`.
pub(super) fn clamp<'a>(expression: Node<'a>, value: Node<'a>) -> Option<Check<'a>> {
    let name = expression.name();
    let is_clamp = match expression.kind() {
        Kind::Binary if name == "&" => expression.children().any(Node::is_literal),
        Kind::Binary => name == "%" && value.role() == Role::Left,
        Kind::Call => {
            matches!(name, "Min" | "Max" | "Sign" | "FilterByPredicate")
                || name == "SmoothStep" && expression.argument(2) == Some(value)
                || has_word(name, &["Clamp", "Clamped", "Wrap"])
                || matches!(name, "Fmod" | "Frac" | "NormalizeAxis")
                    && expression.argument(0) == Some(value)
        }
        _ => false,
    };
    // `Clamp(Health - Amount, 0, Max)` bounds the health, and lets any amount through.
    let is_sum = value.kind() == Kind::Binary && matches!(value.name(), "+" | "-");
    is_clamp.then_some(Check { node: expression, is_partial: name == "Max" || is_sum })
}

/// The checks that an RPC's validator makes of the parameter at `position`.
pub(super) fn in_validator(validator: Function<'_>, position: usize) -> Option<Vec<PartCheck<'_>>> {
    let parameter = [validator.parameters().nth(position)?];
    let tests = validator.nodes().filter_map(|node| match node.kind() {
        Kind::Return => node.value(),
        Kind::Call if node.name() == "RPC_VALIDATE" => node.argument(0),
        _ => node.child(Role::Condition),
    });
    let checks = tests.flat_map(|test| either_way(test, &parameter));
    Some(checks.map(|it| PartCheck::among(it, &parameter, &[Part::default()])).collect())
}

/// The checks that a value held in `holders` has passed, in this function, by `mention`.
pub(super) fn before<'a>(mention: Node<'a>, holders: &[Node<'a>]) -> Vec<Check<'a>> {
    let conditions = mention.conditions().into_iter();
    let dominating = conditions.flat_map(|it| judge(it.test, it.holds, holders, DEPTH));
    let earlier = mention.root().descendants().take_while(|&node| node != mention);
    let corrections = earlier.flat_map(|node| match node.kind() {
        Kind::If if node.precedes(mention) && corrects_or_leaves(node, holders) => {
            left_alone_by(node, holders)
        }
        Kind::Switch
            if node.contains(mention)
                || node.precedes(mention) && returns_or_corrects(node, holders) =>
        {
            let subject = node.child(Role::Condition).filter(|&it| involves(it, holders));
            Vec::from_iter(subject.map(|node| Check { node, is_partial: false }))
        }
        Kind::Assign if masks(node, mention) && node.always_precedes(mention) => {
            vec![Check { node, is_partial: false }]
        }
        Kind::Call if node.precedes(mention) && sanitises(node, holders) => {
            vec![Check { node, is_partial: false }]
        }
        _ => Vec::new(),
    });
    dominating.chain(corrections).collect()
}

/// `Slot &= 3` or `Slot %= Count`.
fn masks<'a>(assignment: Node<'a>, mention: Node<'a>) -> bool {
    assignment.operands().is_some_and(|(place, mask)| {
        (assignment.name() == "%=" || assignment.name() == "&=" && mask.is_literal())
            && place.local().is_some_and(|it| mention.local() == Some(it))
    })
}

/// `if (Count > Most) Count = Most;`, or a branch that may return from deeper inside.
fn corrects_or_leaves<'a>(branch: Node<'a>, holders: &[Node<'a>]) -> bool {
    let always_leaves = branch.children().any(Node::always_exits);
    // In a loop it is a search for a reason to refuse, which dominates nothing.
    (!always_leaves || branch.enclosing_loop().is_some()) && returns_or_corrects(branch, holders)
}

/// What is known of the values that such a branch lets through as they are.
fn left_alone_by<'a>(branch: Node<'a>, holders: &[Node<'a>]) -> Vec<Check<'a>> {
    let Some(test) = branch.child(Role::Condition) else { return Vec::new() };
    let acts = |role| branch.child(role).is_some_and(|arm| returns_or_corrects(arm, holders));
    let (when_true, when_false) = (acts(Role::Then), acts(Role::Else));
    if when_true == when_false {
        return either_way(test, holders);
    }
    // `if (Known.Id == Id) return;` in a search takes only a few values out.
    let taken = judge(test, when_true, holders, DEPTH).into_iter();
    let left = judge(test, when_false, holders, DEPTH).into_iter();
    left.chain(taken.map(|it| Check { is_partial: true, ..it })).collect()
}

fn returns_or_corrects<'a>(statement: Node<'a>, holders: &[Node<'a>]) -> bool {
    let corrects = |node: Node<'a>| {
        node.kind() == Kind::Assign
            && node.child(Role::Left).is_some_and(|place| names_any(place, holders))
    };
    statement.descendants().any(|node| node.kind() == Kind::Return || corrects(node))
}

/// A call made for its effect on the value, such as `Sanitize(Name);`.
fn sanitises<'a>(call: Node<'a>, holders: &[Node<'a>]) -> bool {
    let corrects = |(argument, parameter): (Node<'a>, Node<'a>)| {
        let clamps = |write: Write<'a>| write.place.local() == Some(parameter) && write.is_capped();
        parameter.is_reference()
            && names_any(argument, holders)
            && parameter.root().writes().any(clamps)
    };
    let parameters = call.callee().into_iter().flat_map(Function::parameters);
    call.parent().is_some_and(|parent| parent.kind() == Kind::Statement)
        && (call.arguments().zip(parameters).any(corrects)
            || has_word(call.name(), &["Clamp", "Sanitize", "Sanitise", "Validate", "Limit"])
            || call.is_call_to(&["RemoveAll", "RemoveAllSwap", "LeftInline"]))
        && names_any(call, holders)
}

fn names_any<'a>(expression: Node<'a>, holders: &[Node<'a>]) -> bool {
    expression.descendants().filter_map(Node::local).any(|local| holders.contains(&local))
}

fn involves<'a>(expression: Node<'a>, holders: &[Node<'a>]) -> bool {
    let mut locals = expression.influences().into_iter().filter_map(Node::local);
    locals.any(|local| holders.contains(&local))
}

fn either_way<'a>(test: Node<'a>, holders: &[Node<'a>]) -> Vec<Check<'a>> {
    [true, false].into_iter().flat_map(|holds| judge(test, holds, holders, DEPTH)).collect()
}

/// What it says about the value that `test` gave `holds`.
fn judge<'a>(test: Node<'a>, holds: bool, holders: &[Node<'a>], depth: u32) -> Vec<Check<'a>> {
    let crate::Condition { test, holds } = test.as_condition(holds);
    let deeper = |node: Option<Node<'a>>, holds: bool| {
        let next = node.zip(depth.checked_sub(1));
        next.map_or(Vec::new(), |(node, depth)| judge(node, holds, holders, depth))
    };
    match (test.kind(), test.name()) {
        (Kind::Binary, "&&" | "||") => {
            test.children().flat_map(|side| judge(side, holds, holders, depth)).collect()
        }
        (Kind::Variable, _) => deeper(test.initializer(), holds),
        (Kind::Name, _) => {
            let local = test.local().filter(|local| !holders.contains(local));
            let sources = local.into_iter().flat_map(Node::sources).filter(|it| it.precedes(test));
            // `if (Count > Most) bIsLegal = false;`
            let choices = |source: Node<'a>| {
                let is_taken = source.as_bool().map(|value| value == holds);
                let arms = source.arms_apart_from(test);
                arms.filter_map(move |(choice, arm)| Some((choice, arm == is_taken?)))
            };
            let tests = sources.flat_map(|it| std::iter::once((it, holds)).chain(choices(it)));
            tests.flat_map(|(test, holds)| deeper(Some(test), holds)).collect()
        }
        (Kind::Call, "IsValid" | "Cast" | "Get") => {
            deeper(test.argument(0).or(test.object()), holds)
        }
        _ => {
            let grade = leaves_size_open(test, holds, holders).filter(|_| involves(test, holders));
            Vec::from_iter(grade.map(|is_partial| Check { node: test, is_partial }))
        }
    }
}

/// Whether a simple test of the value is only a partial check. `None` if it is no check at all.
fn leaves_size_open<'a>(test: Node<'a>, holds: bool, holders: &[Node<'a>]) -> Option<bool> {
    match (test.kind(), test.name()) {
        // Differing from another variable is a test for change, which every new value passes.
        (Kind::Binary, operator @ ("==" | "!=")) if holds == (operator == "!=") => {
            let is_constant = |side: Node<'_>| side.is_literal() || !side.qualifier().is_empty();
            test.children().any(is_constant).then_some(true)
        }
        (Kind::Call, "Equals" | "IsNearlyEqual") if !holds => None,
        (Kind::Binary, _) => Some(
            test.children().any(|side| side.as_number() == Some(0.0))
                || is_past_the_end(test, holds, holders),
        ),
        (Kind::Call, "GetActor" | "GetComponent" | "FindComponentByClass") => None,
        (Kind::Call, "IsFinite" | "IsNaN" | "IsA" | "ActorHasTag") => Some(true),
        // Not being on a list, as in a test for duplicates, leaves every other value.
        (Kind::Call, "Contains" | "ContainsByPredicate") => {
            Some(!holds && !test.object().is_some_and(|list| names_any(list, holders)))
        }
        (Kind::Call, "StartsWith" | "EndsWith") => Some(!holds),
        // A question put to the value itself, such as `Target->IsAlive()`.
        (Kind::Call | Kind::Member, _) if test.argument(0).is_none() => {
            Some(test.object().is_some_and(|object| names_any(object, holders)))
        }
        _ => Some(false),
    }
}

/// Whether this result of a comparison says that the value is too large for a list, as before the list is grown.
fn is_past_the_end<'a>(test: Node<'a>, holds: bool, holders: &[Node<'a>]) -> bool {
    let Some((larger, smaller)) = test.ordered_operands(holds) else { return false };
    larger.local().is_some_and(|it| holders.contains(&it)) && smaller.is_call_to(&["Num"])
}
