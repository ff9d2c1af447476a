//! Whether two expressions say the same, however each is laid out.

use crate::{Kind, Node, Role, Type};

impl Node<'_> {
    /// Whether `other` is this expression again, but for spacing, comments, parentheses and `this->`.
    pub fn reads_as(self, other: Node<'_>) -> bool {
        let (mut own, mut others) = (parts(self), parts(other));
        is_alike(self, other)
            && own.all(|part| others.next().is_some_and(|it| part.reads_as(it)))
            && others.next().is_none()
    }
}

/// [`Node::reads_as`] for parts that may be absent, such as a receiver.
pub fn read_alike(one: Option<Node<'_>>, other: Option<Node<'_>>) -> bool {
    match [one, other].map(|it| it.filter(|it| !is_implied(*it))) {
        [Some(one), Some(other)] => one.reads_as(other),
        [one, other] => one.is_none() && other.is_none(),
    }
}

fn is_implied(part: Node<'_>) -> bool {
    part.kind() == Kind::This && part.role() == Role::Object
}

fn parts(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.children().filter(|part| !is_implied(*part))
}

fn is_alike(one: Node<'_>, other: Node<'_>) -> bool {
    let words = |it: Node<'_>| it.text().split_whitespace().collect::<String>();
    match (one.kind(), other.kind()) {
        (Kind::Name | Kind::Member, Kind::Name | Kind::Member) | (Kind::Call, Kind::Call) => {
            one.name() == other.name()
                && one.qualifier() == other.qualifier()
                && one.local().is_some() == other.local().is_some()
                && one.object().is_some_and(|it| !is_implied(it))
                    == other.object().is_some_and(|it| !is_implied(it))
                && one.template_argument().map(Type::name)
                    == other.template_argument().map(Type::name)
        }
        (a, b) if a != b => false,
        (Kind::Number, _) if one.as_number().is_some() => one.as_number() == other.as_number(),
        (Kind::Cast, _) => one.declared_type().name() == other.declared_type().name(),
        (Kind::Other, _) => words(one) == words(other),
        _ => one.name() == other.name(),
    }
}

#[cfg(test)]
mod tests {
    use crate::frame::tests::project;

    fn read_alike(one: &str, other: &str) -> bool {
        let project = project(&format!(
            "class UBag {{ int32 Slot; void Use(int32 Index) {{ Compare({one}, {other}); }} }};"
        ));
        let call = project.calls_named("Compare").next().unwrap();
        let [one, other] = [0, 1].map(|at| call.argument(at).unwrap());
        assert_eq!(one.reads_as(other), other.reads_as(one));
        one.reads_as(other)
    }

    #[test]
    fn layout_makes_no_difference() {
        for (one, other) in [
            ("Gems[Index].Size", "Gems[ Index ] . Size"),
            ("Gems[Index + 1]", "this->Gems[(Index+1) /* next */]"),
            ("Find(Slot, 0.f)", "this->Find(this->Slot, 0.0f)"),
            ("Cast<AGem>(Hit)", "Cast< AGem >( Hit )"),
        ] {
            assert!(read_alike(one, other), "{one}");
        }
    }

    #[test]
    fn any_other_part_does() {
        for (one, other) in [
            ("Index", "this->Index"),
            ("Slot", "Other->Slot"),
            ("Find(Slot)", "Slot.Find()"),
            ("Find(Slot)", "Find(Slot, 1)"),
            ("Find(this)", "Find()"),
            ("Gems[0x1]", "Gems[0x2]"),
            ("Cast<AGem>(Hit)", "Cast<ARock>(Hit)"),
            ("(int32)Size", "(uint8)Size"),
            ("EGem::Red", "ERock::Red"),
            ("sizeof(FGem*)", "sizeof(FRock*)"),
        ] {
            assert!(!read_alike(one, other), "{one}");
        }
    }
}
