//! Follows a pointer through casts and variables, within one function.

use crate::{Condition, Function, Kind, Node, Role};

const CASTS: [&str; 6] =
    ["const_cast", "Cast", "CastChecked", "ExactCast", "static_cast", "dynamic_cast"];
/// These give the pointer that they take, in or out of a smart pointer.
const WRAPPERS: [&str; 4] = ["GetValid", "ToRawPtr", "MakeWeakObjectPtr", "TWeakObjectPtr"];
/// More copies than this are not worth following.
const MOST_COPIES: usize = 64;

impl<'a> Node<'a> {
    fn is_pointer_cast(self) -> bool {
        let unwraps = || {
            let holder = self.object().filter(|_| self.is_call_to(&["Get", "LoadSynchronous"]));
            holder.and_then(Node::ty).is_some_and(|ty| ty.is_smart_pointer() || ty.holds_a_class())
        };
        self.kind() == Kind::Cast
            || self.is_call_to(&CASTS)
            || self.is_call_to(&WRAPPERS)
            || unwraps()
    }

    /// Where this pointer came from, looking through casts and locals that never change.
    pub fn uncast(self) -> Node<'a> {
        let operand = |cast: &Node<'a>| {
            cast.is_pointer_cast().then(|| cast.children().last())?.map(Node::origin)
        };
        std::iter::successors(Some(self.origin()), operand).take(MOST_COPIES).last().unwrap_or(self)
    }

    /// This expression, then each later one that holds its value: casts, and mentions of what it is stored in.
    pub fn copies(self) -> Vec<Node<'a>> {
        let mut found = vec![self];
        let mut next = 0;
        while let Some(&copy) = found.get(next).filter(|_| next < MOST_COPIES) {
            let fresh: Vec<_> =
                copy.next_copies().into_iter().filter(|n| !found.contains(n)).collect();
            found.extend(fresh);
            next += 1;
        }
        found
    }

    fn next_copies(self) -> Vec<Node<'a>> {
        let Some(parent) = self.parent() else { return Vec::new() };
        match (parent.kind(), self.role()) {
            _ if parent.is_pointer_cast() => vec![parent],
            (Kind::Ternary, Role::Then | Role::Else) => vec![parent],
            (Kind::Variable, _) => parent.uses().collect(),
            (Kind::Assign, Role::Right) => {
                let Some(target) = parent.child(Role::Left) else { return Vec::new() };
                let is_same = |node: &Node<'a>| parent.precedes(*node) && node.reads_as(target);
                std::iter::once(target).chain(self.root().descendants().filter(is_same)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether this pointer's function returns null wherever this pointer is null.
    pub fn leaves_result_null(self) -> bool {
        let is_plain = |it: &Function<'_>| {
            it.declaration().is_pointer()
                && it.overriders().next().is_none()
                && it.definitions().count() == 1
                && it.is_sound()
        };
        let Some(function) = self.function().filter(is_plain) else { return false };
        let copies = self.copies();
        let may_be_another = |copy: &Node<'a>| {
            copy.property().is_some()
                || copy.local().is_some_and(Node::is_reassigned)
                || copy.kind() == Kind::Ternary
        };
        if copies.iter().any(|it| may_be_another(it) || it.is_checked()) {
            return false;
        }
        let is_set = |known: &Condition<'a>| {
            let pointer = known.test.tested_pointer();
            known.holds && copies.iter().any(|&it| it == pointer || it.local() == Some(pointer))
        };
        let is_settled = |result: Node<'a>| {
            result.kind() == Kind::Null
                || copies.contains(&result)
                || result.conditions().iter().any(is_set)
        };
        let results = || {
            let values = function.returns().filter_map(Node::value);
            values.flat_map(|value| match value.kind() {
                Kind::Ternary => value.children().skip(1).collect(),
                _ => vec![value],
            })
        };
        results().all(is_settled) && results().any(|it| it.kind() != Kind::Null)
    }

    /// Whether the code asks here if this pointer is null, and is ready for either answer.
    pub fn is_null_tested(self) -> bool {
        let wraps = |it: &Node<'_>| it.is_call_to(&["IsValid"]) || it.asserted().is_some();
        let test = self.ancestors().take_while(wraps).last().unwrap_or(self);
        let is_operand = |it: Node<'_>| matches!(it.name(), "!" | "&&" | "||" | "==" | "!=");
        (test.role() == Role::Condition
            || test.is_call_to(&["IsValid"])
            || test.parent().is_some_and(is_operand))
            && self.statement().and_then(Node::value).and_then(Node::asserted).is_none()
    }

    /// Whether the game stops here if this pointer is null, as it does at `check` and not at `ensure`.
    pub fn is_checked(self) -> bool {
        self.parent()
            .is_some_and(|it| it.asserted() == Some(self) && !it.name().starts_with("ensure"))
    }

    /// Whether this pointer is followed here, so that it must not be null.
    pub fn is_dereferenced(self) -> bool {
        self.parent().is_some_and(|user| {
            self.role() == Role::Object && user.is_arrow()
                || user.kind() == Kind::Unary && user.name() == "*" && !user.is_in_logging()
        })
    }
}
