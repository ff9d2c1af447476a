//! The types of expressions, where the source shows them.

use crate::engine::ENGINE;
use crate::{Function, Kind, Node, Property, Role, Type};

/// How many `auto`s and getters a type is followed through.
const FUEL: u32 = 24;
const ITERATOR_MAKERS: &[&str] = &["CreateIterator", "CreateConstIterator"];

impl<'a> Node<'a> {
    /// The type of an expression or variable, where the source shows it.
    pub fn ty(self) -> Option<Type<'a>> {
        self.type_within(FUEL)
    }

    /// Whether this expression's type is `ancestor`, derives from it, or points to one that does.
    pub fn is_a(self, ancestor: &str) -> bool {
        self.ty().is_some_and(|ty| ty.is_a(ancestor))
    }

    fn type_within(self, fuel: u32) -> Option<Type<'a>> {
        let of = |node: Node<'a>| node.type_within(fuel.checked_sub(1)?);
        let named = |name: &'a str| Some(Type::new(name, self.file));
        let from_engine = || named(ENGINE.class_given_by(self.name())?);
        match self.kind() {
            Kind::Variable | Kind::Parameter if self.declared_type().name() == "auto" => {
                match self.parent().and_then(|parent| parent.child(Role::Range)) {
                    Some(range) => match Type::new(range.text(), self.file) {
                        made if matches!(made.name(), "TActorRange" | "TObjectRange") => {
                            made.argument(0)
                        }
                        _ => of(range)?.item(),
                    },
                    None => of(self.value()?),
                }
            }
            // A capture or a structured binding has no type written.
            Kind::Variable if self.declared_type().name().is_empty() => of(self.value()?),
            Kind::Variable | Kind::Parameter | Kind::Cast => Some(self.declared_type()),
            Kind::Name | Kind::Member => match self.local() {
                Some(local) => of(local),
                None => self
                    .property()
                    .map(Property::ty)
                    .or_else(|| self.pair_part(of))
                    .or_else(from_engine),
            },
            Kind::This => named(self.class()?.name()),
            Kind::Bool => named("bool"),
            Kind::Unary if matches!(self.name(), "*" | "&") => of(self.value()?),
            Kind::Index => self.subscript_type(of),
            Kind::Assign => of(self.child(Role::Left)?),
            Kind::Ternary => {
                self.child(Role::Then).and_then(of).or_else(|| of(self.child(Role::Else)?))
            }
            Kind::Call => self.result_type(of).or_else(from_engine),
            _ => None,
        }
    }

    fn subscript_type(self, of: impl Fn(Node<'a>) -> Option<Type<'a>>) -> Option<Type<'a>> {
        let object = self.object()?;
        let container = of(object)?;
        let declaration = object.variable().or_else(|| Some(object.callee()?.declaration()));
        // The type of a C array or a pointer is that of its elements already.
        if declaration.is_some_and(|it| it.is_array() || it.is_pointer()) {
            return Some(container);
        }
        let operator = || container.class()?.find_function("operator[]");
        container.element().or_else(|| operator().map(Function::return_type))
    }

    /// For `Pair.Value` or `It.Key()`, that argument of the pair's type, or of the map that it comes from.
    fn pair_part(self, of: impl Fn(Node<'a>) -> Option<Type<'a>>) -> Option<Type<'a>> {
        let position = ["Key", "Value"].iter().position(|name| *name == self.name())?;
        let pair = self.object()?;
        let declared = of(pair).filter(|ty| matches!(ty.name(), "TPair" | "TTuple"));
        let map = || {
            let source = pair.local()?.initializer()?;
            let iterated = source.object().filter(|_| source.is_call_to(ITERATOR_MAKERS));
            of(iterated.unwrap_or(source)).map(Type::resolved).filter(|ty| ty.is_map())
        };
        declared.or_else(map)?.argument(position)
    }

    fn result_type(self, of: impl Fn(Node<'a>) -> Option<Type<'a>>) -> Option<Type<'a>> {
        let declared =
            self.callee().filter(|callee| !callee.is_constructor()).map(Function::return_type);
        if let Some(argument) = self.template_argument() {
            // `Cast<T>`, `GetPawn<T>` and their kin give a `T`.
            let is_concrete =
                |ty: &Type<'_>| ty.class().is_some() || matches!(ty.name(), "bool" | "void");
            return declared.filter(is_concrete).or(Some(argument));
        }
        declared.or_else(|| match (self.object(), self.name()) {
            (Some(object), "Get" | "Pin" | "LoadSynchronous") => {
                of(object).filter(|ty| ty.is_smart_pointer()).map(Type::pointee)
            }
            (Some(object), name) if ENGINE.element_accessors.contains(name) => {
                of(object)?.element()
            }
            // An iterator stands for its item, as a pointer does.
            (Some(object), name) if ITERATOR_MAKERS.contains(&name) => of(object)?.item(),
            (Some(_), "Key" | "Value") => self.pair_part(of),
            (None, "MoveTemp" | "ToRawPtr" | "GetValid") => of(self.argument(0)?),
            (None, name) => {
                self.file.class_named(name).map(|class| Type::new(class.name(), self.file))
            }
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::frame::tests::project;
    use crate::{Kind, Type};

    #[test]
    fn a_subscript_gives_an_element_and_never_its_container() {
        for (member, expected) in [
            ("TArray<FGem> Gems", Some("FGem")),
            ("TStaticArray<FGem, 2> Gems", Some("FGem")),
            ("FGem Gems[2]", Some("FGem")),
            ("FGem* Gems", Some("FGem")),
            ("TArray<FGem> Gems[2]", Some("TArray")),
            ("FRack Gems", Some("FGem")),
            ("FSack Gems", None),
        ] {
            let project = project(&format!(
                "struct FRack {{ FGem& operator[](int32 Index); }};
                struct FSack {{ int32 Size; }};
                class UBag {{ {member}; void Use() {{ Show(Gems[0]); }} }};"
            ));
            let mut nodes = project.class("UBag").unwrap().function("Use").unwrap().nodes();
            let subscript = nodes.find(|it| it.kind() == Kind::Index).unwrap();
            assert_eq!(subscript.ty().map(Type::name), expected, "{member}");
        }
    }

    #[test]
    fn this_class_is_the_class_of_the_code() {
        for body in [
            "ThisClass* Other = Find(); Other->Shine();",
            "Cast<ThisClass>(Owner)->Shine();",
            "TWeakObjectPtr<ThisClass> Weak(this); Later([Weak] { Weak->Shine(); });",
            "Next()->Shine();",
        ] {
            let project = project(&format!(
                "class AGem : public AActor {{ void Shine(); ThisClass* Next(); void Use() {{ {body} }} }};"
            ));
            assert!(project.calls_named("Shine").all(|it| it.callee().is_some()), "{body}");
        }
    }

    #[test]
    fn an_alias_is_that_of_the_nearest_class() {
        for body in [
            "Self* Other = Find(); Other->Shine();",
            "Cast<Self>(Owner)->Shine();",
            "TWeakObjectPtr<Self> Weak(this); Weak->Shine();",
            "Self::Shine();",
        ] {
            let project = project(&format!(
                "class AGem : public AActor {{ using Self = AGem; void Shine(); void Use() {{ {body} }} }};
                class ARuby : public AGem {{ typedef ARuby Self; void Shine(); void Wear() {{ {body} }} }};
                class AOpal : public AGem {{ void Cut() {{ {body} }} }};
                class ALamp : public AActor {{ using Self = ALamp; void Shine(); }};"
            ));
            let owners: Vec<_> =
                project.calls_named("Shine").map(|it| Some(it.callee()?.class()?.name())).collect();
            assert_eq!(owners, ["AGem", "ARuby", "AGem"].map(Some), "{body}");
        }
    }

    #[test]
    fn another_classs_alias_counts_only_when_it_is_named() {
        let project = project(
            "class AGem { void Shine(); }; class ALamp { void Shine(); };
            using FLight = AGem;
            class URoom { using FLight = ALamp; };
            class UBag { void Use(FLight* Near, const URoom::FLight* Far) { Near->Shine(); Far->Shine(); } };",
        );
        let owners: Vec<_> =
            project.calls_named("Shine").map(|it| Some(it.callee()?.class()?.name())).collect();
        assert_eq!(owners, ["AGem", "ALamp"].map(Some));
    }

    #[test]
    fn a_call_resolves_through_ranges_iterators_and_pairs() {
        for body in [
            "for (auto* Gem : TActorRange<AGem>(World)) Gem->Shine();",
            "for (auto Gem : TActorRange<AGem>{World}) Gem->Shine();",
            "for (TActorIterator<AGem> It(World); It; ++It) It->Shine();",
            "for (TActorIterator<AGem> It(World); It; ++It) { auto* Gem = *It; Gem->Shine(); }",
            "for (auto It = Gems.CreateIterator(); It; ++It) (*It)->Shine();",
            "for (TNotNull<const AGem*> Gem : Gems) Gem->Shine();",
            "for (auto& Pair : ByName) Pair.Value->Shine();",
            "for (const auto& Pair : Worth) Pair.Key->Shine();",
            "for (const TPair<FName, AGem*>& Pair : Unseen) Pair.Value->Shine();",
            "for (auto It = ByName.CreateConstIterator(); It; ++It) It.Value()->Shine();",
            "for (auto It = ByName.CreateIterator(); It; ++It) It->Value->Shine();",
        ] {
            let project = project(&format!(
                "class AGem : public AActor {{ void Shine(); }};
                class UBag {{
                    TArray<AGem*> Gems; TMap<FName, AGem*> ByName; TMap<AGem*, int32> Worth;
                    void Use() {{ {body} }}
                }};"
            ));
            assert!(project.calls_named("Shine").all(|it| it.callee().is_some()), "{body}");
        }
    }
}
