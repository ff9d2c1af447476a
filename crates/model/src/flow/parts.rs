//! Which fields of a parameter a value is, and which a test is about. A test of one field says nothing of another.

use super::checks::Check;
use crate::{Kind, Node, Role};

/// A parameter, or the field of it at the end of `fields`.
#[derive(Clone, Default)]
pub(super) struct Part<'a> {
    fields: Vec<Node<'a>>,
    /// The value was worked out from the part, or put into something else, so its fields are not the part's.
    is_mixed: bool,
}

impl<'a> Part<'a> {
    /// Follows the value out to `expression`, which keeps it.
    pub fn enter(&mut self, expression: Node<'a>) {
        match expression.kind() {
            Kind::Member if !self.is_mixed => self.fields.push(expression),
            Kind::Index | Kind::Ternary | Kind::Cast => {}
            _ => self.mix(),
        }
    }

    pub fn mix(&mut self) {
        self.is_mixed = true;
    }

    /// The name of the innermost field, which is empty for the whole parameter.
    pub fn field(&self) -> &'a str {
        self.fields.last().map_or("", |it| it.name())
    }

    fn contains(&self, other: &Part<'_>) -> bool {
        self.fields.len() <= other.fields.len()
            && self.fields.iter().zip(&other.fields).all(|(a, b)| a.name() == b.name())
    }

    /// Whether a test of this limits `other`. The fields of an engine struct, such as a hit, bear on one
    /// another. So may a place on the actor that is said to be there, and a flag has no illegal value.
    fn may_stand_for(&self, other: &Part<'_>) -> bool {
        let shared =
            self.fields.iter().zip(&other.fields).take_while(|(a, b)| a.name() == b.name());
        self.fields.get(shared.count()).is_none_or(|own| own.property().is_none())
            || other
                .fields
                .last()
                .is_some_and(|it| ["AActor", "FHitResult", "bool"].iter().any(|ty| it.is_a(ty)))
    }

    /// The part that the code around `mention` reads, where that variable holds this one.
    fn read_at(&self, mention: Node<'a>) -> Part<'a> {
        let mut part = self.clone();
        let mut value = mention;
        while let Some(outer) = value
            .parent()
            .filter(|it| value.role() == Role::Object && it.kind() != Kind::Call && !it.is_arrow())
        {
            part.enter(outer);
            value = outer;
        }
        part
    }
}

/// A check, with the parts of the parameter that it looks at.
#[derive(Clone)]
pub(super) struct PartCheck<'a> {
    pub check: Check<'a>,
    parts: Vec<Part<'a>>,
    /// It gives the part another value, and so says nothing of any other.
    is_reset: bool,
}

impl<'a> PartCheck<'a> {
    pub fn of(check: Check<'a>, part: &Part<'a>) -> Self {
        PartCheck { check, parts: vec![part.clone()], is_reset: false }
    }

    /// Each `Shot.Damage = Most;` before `mention`, whose variable holds `part`. What the field is given has a flow of its own.
    pub fn resets(mention: Node<'a>, part: &Part<'a>) -> impl Iterator<Item = Self> {
        let reset = move |earlier: Node<'a>| {
            let part = part.read_at(earlier);
            let place = part.fields.last().filter(|it| it.contains(earlier) && it.is_assigned())?;
            let node =
                place.parent().filter(|it| it.name() == "=" && it.always_precedes(mention))?;
            Some(PartCheck { is_reset: true, ..Self::of(Check { node, is_partial: false }, &part) })
        };
        mention.local().into_iter().flat_map(Node::uses).filter_map(reset)
    }

    /// `held` has the part that each of the `holders` holds.
    pub fn among(check: Check<'a>, holders: &[Node<'a>], held: &[Part<'a>]) -> Self {
        let fills_holder = |mention: Node<'a>| {
            let user = mention.parent().map(|it| it.child(Role::Init).unwrap_or(it));
            user.is_some_and(|it| it != check.node && holders.contains(&it))
        };
        let read = |mention: Node<'a>| {
            let at = holders.iter().position(|&it| Some(it) == mention.local())?;
            (!fills_holder(mention)).then(|| held[at].read_at(mention))
        };
        let mut parts: Vec<_> = check.node.influences().into_iter().filter_map(read).collect();
        if parts.is_empty() {
            parts.push(Part::default());
        }
        PartCheck { check, parts, is_reset: false }
    }
}

/// The strictest of the checks that bear on `value`, and of the tests of any other part.
pub(super) fn strictest_around<'a>(
    value: &Part<'a>,
    checks: &[PartCheck<'a>],
) -> Option<Check<'a>> {
    let bearing = checks.iter().filter(|it| !it.is_reset || it.parts[0].contains(value));
    bearing.map(|it| it.check).min_by_key(|check| check.is_partial)
}

/// The strictest of the checks that bear on `value`.
pub(super) fn strictest_for<'a>(value: &Part<'a>, checks: &[PartCheck<'a>]) -> Option<Check<'a>> {
    // The field of the value that a test goes into.
    let inside = |part: &Part<'a>| {
        part.fields.get(value.fields.len()).filter(|_| value.contains(part)).copied()
    };
    let tested: Vec<_> = checks.iter().flat_map(|it| &it.parts).filter_map(inside).collect();
    let leaves_a_field = |field: Node<'_>| {
        let class = field.property().and_then(|it| it.class());
        let mut sent = class.into_iter().flat_map(|it| it.properties()).filter(|it| {
            it.reflection().is_some() && !it.stays_local() && it.ty().name() != "bool"
        });
        !value.is_mixed && sent.any(|it| tested.iter().all(|other| other.name() != it.name()))
    };
    let graded = |PartCheck { check, parts, is_reset }: &PartCheck<'a>| {
        if *is_reset {
            return parts[0].contains(value).then_some(*check);
        }
        if parts.iter().any(|part| part.may_stand_for(value)) {
            return Some(*check);
        }
        let field = parts.iter().find_map(inside)?;
        Some(Check { is_partial: check.is_partial || leaves_a_field(field), ..*check })
    };
    checks.iter().filter_map(graded).min_by_key(|check| check.is_partial)
}
