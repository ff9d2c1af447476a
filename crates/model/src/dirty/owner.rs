//! Tells apart the objects whose state one function changes.

use crate::{Kind, Node};

/// How many locals and members an object is followed through.
const DEPTH: u32 = 8;

/// An object, by the names that lead to it. `this` has none.
#[derive(PartialEq)]
pub(super) struct Owner<'a>(Vec<&'a str>);

impl<'a> Owner<'a> {
    /// The object that `member` is used on.
    pub fn of(member: Node<'a>) -> Self {
        member.object().map_or(Owner(Vec::new()), Self::named_by)
    }

    pub fn named_by(object: Node<'a>) -> Self {
        Owner(names(object, DEPTH))
    }
}

fn names(object: Node<'_>, depth: u32) -> Vec<&str> {
    let (object, Some(deeper)) = (object.uncast(), depth.checked_sub(1)) else { return Vec::new() };
    let is_only_access = matches!(object.kind(), Kind::This | Kind::Unary)
        || object.is_call_to(&["Get"]) && object.object().is_some();
    let own = Some(object.name()).filter(|_| !is_only_access);
    object.children().flat_map(|part| names(part, deeper)).chain(own).collect()
}
