//! Whether a chain of calls can pick an override. The call graph sends a virtual call to every
//! override, but the callers before it may show that the object is of another class.

use super::bindings::binder;
use crate::{Class, Function, Kind, Node};

/// Where a function has the object from.
#[derive(Clone, Copy)]
enum Slot {
    This,
    Parameter(usize),
}

impl<'a> Function<'a> {
    /// Whether each override on the way can be the one that runs, when `sites` lead here, the nearest first.
    pub fn can_be_dispatched_by(self, sites: &[Node<'a>]) -> bool {
        let targets = std::iter::once(Some(self)).chain(sites.iter().map(|site| site.function()));
        targets.zip(sites).enumerate().all(|(at, (target, site))| {
            let overrider = target.filter(|&it| site.callee().is_some_and(|named| named != it));
            let class = overrider.and_then(Function::class);
            class.is_none_or(|class| can_pass(class, Slot::This, &sites[at..]))
        })
    }
}

/// Whether the first of `sites` can give its callee an object of `class` in `slot`.
fn can_pass<'a>(class: Class<'a>, slot: Slot, sites: &[Node<'a>]) -> bool {
    let Some((&site, outer)) = sites.split_first() else { return true };
    let can_be = |declared: Option<Class<'a>>| {
        // Only reflected classes are sure to have a single line of parents.
        let is_single = |it: Class<'_>| it.is_a("UObject") && it.has_known_ancestry();
        declared.is_none_or(|it| it.is_kin_of(class) || !is_single(it) || !is_single(class))
    };
    let passed = match (slot, site.kind()) {
        (Slot::Parameter(position), Kind::Call) => site.argument(position),
        (Slot::Parameter(_), _) => None,
        (Slot::This, Kind::Call) => site.object().or(Some(site)),
        (Slot::This, _) => {
            binder(site).and_then(|call| call.arguments().find(|it| it.kind() == Kind::This))
        }
    };
    let Some(passed) = passed else { return true };
    if passed == site || passed.kind() == Kind::This {
        return can_be(site.class()) && can_pass(class, Slot::This, outer);
    }
    let parameter = passed.local().filter(|it| passed.kind() == Kind::Name && !it.is_reassigned());
    let position = parameter.and_then(Node::parameter_position);
    can_be(passed.ty().and_then(|ty| ty.class()))
        && position.is_none_or(|position| can_pass(class, Slot::Parameter(position), outer))
}
