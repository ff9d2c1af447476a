//! What a test gives while some members hold known values.

use crate::{Kind, Node, Property, Role, Write};

/// How many locals, getters and operators a value is followed through.
const DEPTH: u32 = 8;

/// What these give for an empty container, a null pointer or an unset value.
const ZERO_WHEN_EMPTY: [&str; 11] = [
    "Num",
    "Contains",
    "IsValidIndex",
    "IsValid",
    "IsSet",
    "Get",
    "Find",
    "Remove",
    "RemoveSingle",
    "RemoveSwap",
    "Dequeue",
];

/// Gives the value of each member whose value is known.
#[derive(Clone, Copy)]
pub(crate) struct Held<'f>(pub &'f dyn Fn(Property<'_>) -> Option<f64>);

const NOTHING: Held<'static> = Held(&|_| None);

impl Write<'_> {
    /// Whether this leaves its member with a constant that keeps code from `site`.
    pub fn rules_out(self, site: Node<'_>) -> bool {
        let left = match self.value() {
            _ if self.node.is_call_to(&["Empty", "Reset"]) => Some(0.0),
            Some(value) if self.replaces_value() => NOTHING.value(value).or_else(|| passed(value)),
            _ => None,
        };
        let Some((member, left)) = self.place.property().zip(left) else { return false };
        Held(&|other| (other.id == member.id).then_some(left)).keeps_from(site)
    }
}

/// The constant that every caller passes for the parameter that `mention` names.
fn passed(mention: Node<'_>) -> Option<f64> {
    let position = mention.local().filter(|it| !it.is_reassigned())?.parameter_position()?;
    let function = mention.function().filter(|it| !it.is_blueprint_callable())?;
    let mut values = function.all_callers().map(|it| NOTHING.value(it.site.argument(position)?));
    let first = values.next()?;
    first.filter(|_| values.all(|value| value == first))
}

impl Property<'_> {
    /// The value that this member starts with, as a number.
    pub(crate) fn start(self) -> Option<f64> {
        let set = self.class()?.default(self.name()).or(self.declaration().initializer());
        let set = set.filter(|it| it.kind() != Kind::List || it.children().next().is_some());
        set.map_or(Some(0.0), |it| NOTHING.value(it))
    }
}

impl Held<'_> {
    /// Whether a test or a loop before `site` lets nothing through.
    pub fn keeps_from(self, site: Node<'_>) -> bool {
        let mut ranges = site.ancestors().filter_map(|around| around.child(Role::Range));
        let fails = |test: Node<'_>, holds: bool| {
            self.decided(test).is_some_and(|value| (value != 0.0) != holds)
        };
        site.conditions().into_iter().any(|known| fails(known.test, known.holds))
            || ranges.any(|range| !range.contains(site) && fails(range, true))
            || site.ancestors().any(|around| self.skips_case(around) == Some(true))
    }

    /// Whether a `switch` goes neither to `case` nor to one that falls into it.
    fn skips_case(self, case: Node<'_>) -> Option<bool> {
        let body = case.parent().filter(|_| case.kind() == Kind::Case)?;
        let subject = self.decided(body.parent()?.child(Role::Condition)?)?;
        let earlier: Vec<_> = body.children().take_while(|&it| it != case).collect();
        let mut ways_in =
            earlier.into_iter().rev().take_while(|it| !it.always_exits()).chain([case]);
        Some(
            ways_in
                .all(|it| it.value().and_then(|it| self.value(it)).is_some_and(|it| it != subject)),
        )
    }

    /// The value of a test, if a known member decides it. A local that only looks constant may be an output argument.
    fn decided(self, test: Node<'_>) -> Option<f64> {
        self.value(test).filter(|_| NOTHING.value(test).is_none())
    }

    /// An expression as a number. Null, false and empty are zero, and an enumerator is its position.
    pub fn value(self, node: Node<'_>) -> Option<f64> {
        self.within(node, DEPTH)
    }

    fn within(self, node: Node<'_>, depth: u32) -> Option<f64> {
        let of = |node: Node<'_>| self.within(node, depth.checked_sub(1)?);
        let node = node.uncast();
        match (node.kind(), node.name()) {
            (Kind::Null, _) | (Kind::Name, "NAME_None") => Some(0.0),
            (Kind::Name, "INDEX_NONE") => Some(-1.0),
            (Kind::Bool, _) => node.as_bool().map(f64::from),
            (Kind::Variable, _) => of(node.initializer()?),
            (Kind::Name | Kind::Member, _) => match (node.local(), node.property()) {
                (Some(local), _) => first_value(local, node).and_then(of),
                (_, Some(member)) => (self.0)(member),
                _ => position_in_enum(node),
            },
            (Kind::Unary, "!") => of(node.value()?).map(|it| f64::from(it == 0.0)),
            (Kind::Binary, operator) => {
                let (left, right) = node.operands()?;
                // What a callback is given exists.
                let side = |it: Node<'_>| {
                    of(it).or((it.names_parameter() && it.is_a("AActor")).then_some(1.0))
                };
                apply(operator, side(left), side(right))
            }
            (Kind::Call, name) => match (node.callee(), node.object()) {
                (Some(getter), _) => of(getter.only_result()?),
                (None, _) if matches!(name, "IsTimerActive" | "TimerExists") => {
                    of(node.argument(0)?).filter(|&handle| handle == 0.0)
                }
                (None, None) => of(node.argument(0).filter(|_| name == "IsValid")?),
                (None, Some(object)) => {
                    let is_question = matches!(name, "IsEmpty" | "IsNone");
                    let is_known = is_question || ZERO_WHEN_EMPTY.contains(&name);
                    (is_known && of(object)? == 0.0).then_some(f64::from(is_question))
                }
            },
            _ => node.as_number(),
        }
    }
}

/// What a loop's counter holds as its test is first made.
fn first_value<'a>(local: Node<'a>, mention: Node<'a>) -> Option<Node<'a>> {
    let head = local.ancestors().find(|it| it.kind() != Kind::Declaration)?;
    let is_first_test = head.child(Role::Condition).is_some_and(|it| it.contains(mention));
    local.value().filter(|_| head.kind() == Kind::Loop && is_first_test)
}

fn position_in_enum(constant: Node<'_>) -> Option<f64> {
    let all = crate::Type::new(constant.qualifier(), constant.file).enumerators()?;
    all.iter().position(|it| *it == constant.name()).map(|it| it as f64)
}

fn apply(operator: &str, left: Option<f64>, right: Option<f64>) -> Option<f64> {
    if operator == "&&" && [left, right].contains(&Some(0.0)) {
        return Some(0.0);
    }
    let (a, b) = left.zip(right)?;
    Some(match operator {
        "+" => a + b,
        "-" => a - b,
        "&&" => 1.0,
        "||" => f64::from(a != 0.0 || b != 0.0),
        "==" => f64::from(a == b),
        "!=" => f64::from(a != b),
        "<" => f64::from(a < b),
        "<=" => f64::from(a <= b),
        ">" => f64::from(a > b),
        ">=" => f64::from(a >= b),
        _ => return None,
    })
}
