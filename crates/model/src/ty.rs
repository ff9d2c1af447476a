//! Types, as the source spells them.

use std::cmp::Reverse;

use crate::engine::ENGINE;
use crate::index::nearness;
use crate::{Class, File, Node, Span};

/// A type without its `const`, `*` and `&`, which the declaring [`Node`](crate::Node) reports.
#[derive(Clone, Copy)]
pub struct Type<'a> {
    /// Starts with the type, and may run on past it.
    text: &'a str,
    file: File<'a>,
    /// The node that spells it, which shows what `ThisClass` or an alias means.
    node: Option<u32>,
}

/// `text` without the spaces and comments that it starts with.
fn past_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_ascii_start();
        let end = match text.as_bytes() {
            [b'/', b'*', ..] => "*/",
            [b'/', b'/', ..] => "\n",
            _ => return text,
        };
        text = text[2..].split_once(end).unwrap_or_default().1;
    }
}

/// Splits off the unqualified name of the type that `text` starts with.
fn split_name(mut text: &str) -> (&str, &str) {
    loop {
        text = past_comments(past_comments(text).trim_start_matches(':'));
        let ends_word = |byte: u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && byte != b'_';
        let (word, rest) = text.split_at(text.bytes().position(ends_word).unwrap_or(text.len()));
        let rest = past_comments(rest);
        if !rest.starts_with("::")
            && !matches!(word, "const" | "class" | "struct" | "enum" | "typename")
        {
            return (word, rest);
        }
        text = rest;
    }
}

pub(crate) fn type_name(text: &str) -> &str {
    split_name(text).0
}

impl<'a> Type<'a> {
    pub(crate) fn new(text: &'a str, file: File<'a>) -> Self {
        Self { text, file, node: None }
    }

    pub(crate) fn at(text: &'a str, node: Node<'a>) -> Self {
        Self { text, file: node.file, node: Some(node.id) }
    }

    /// `TArray` for `const TArray<FItem>&`.
    pub fn name(self) -> &'a str {
        type_name(self.text)
    }

    /// A template argument, counted from 0.
    pub fn argument(self, position: usize) -> Option<Type<'a>> {
        let mut rest = split_name(self.text).1.strip_prefix('<')?;
        for _ in 0..position {
            let mut depth = 0;
            let end = rest.find(|c| {
                depth += i32::from(c == '<') - i32::from(c == '>');
                depth < 0 || depth == 0 && c == ','
            })?;
            rest = rest[end..].strip_prefix(',')?;
        }
        Some(Type { text: rest, ..self })
    }

    /// What a project's `using` or `typedef` of this name stands for, else the type itself.
    pub fn resolved(self) -> Type<'a> {
        let project = self.file.project();
        let Some(aliases) = project.index.aliases.get(self.name()) else { return self };
        let namesakes = aliases.iter().map(|alias| {
            let file = project.file_by_id(alias.file);
            (file, file.facts().aliases[alias.index as usize].1)
        });
        let scope = self.file.class_named(self.qualifier()).or_else(|| self.home());
        // Many classes may each have a `Self` or an `FResult`.
        let closeness = |&(file, span): &(File<'a>, Span)| {
            let owner = file.classes().filter(|it| it.body().contains(span)).last();
            let ancestor = scope.and_then(|it| it.lineage().position(|it| Some(it) == owner));
            let place = (file == self.file, nearness(file.path(), self.file.path()));
            (ancestor.map(Reverse), owner.is_none(), place)
        };
        let nearest = namesakes.max_by_key(closeness);
        nearest.map_or(self, |(file, span)| Type::new(span.of(file.text()), file))
    }

    /// `FBag` for `const FBag::FSlots&`.
    fn qualifier(self) -> &'a str {
        let (name, rest) = split_name(self.text);
        let before = self.text[..self.text.len() - rest.len()].trim_end().strip_suffix(name);
        let path = before.and_then(|it| it.trim_end().strip_suffix("::"));
        path.and_then(|it| crate::identifiers(it).last()).unwrap_or_default()
    }

    /// The class whose code spells this.
    fn home(self) -> Option<Class<'a>> {
        self.file.node(self.node?).class()
    }

    /// Whether this is `TObjectPtr` or another smart pointer.
    pub fn is_smart_pointer(self) -> bool {
        ENGINE.pointers.contains(self.name())
    }

    /// Whether this names a class, as `TSubclassOf` does, and not an object.
    pub(crate) fn holds_a_class(self) -> bool {
        matches!(self.name(), "TSubclassOf" | "TSoftClassPtr")
    }

    /// What a smart pointer points to, else the type itself.
    pub fn pointee(self) -> Type<'a> {
        self.is_smart_pointer().then(|| self.argument(0)).flatten().unwrap_or(self)
    }

    /// The class or struct, seen through aliases and smart pointers.
    pub fn class(self) -> Option<Class<'a>> {
        let named = |ty: Type<'a>| ty.file.class_named(ty.pointee().name());
        match self.pointee().name() {
            "ThisClass" => self.home(),
            _ => named(self).or_else(|| named(self.pointee().resolved())),
        }
    }

    pub fn is_a(self, ancestor: &str) -> bool {
        self.pointee().name() == ancestor || self.class().is_some_and(|class| class.is_a(ancestor))
    }

    /// What an array or set holds, or a map's values.
    pub fn element(self) -> Option<Type<'a>> {
        let container = self.resolved();
        match container.name() {
            "TArray"
            | "TArrayView"
            | "TConstArrayView"
            | "TSet"
            | "TInlineComponentArray"
            | "TStaticArray"
            | "TSparseArray"
            | "TIndirectArray"
            | "TQueue" => container.argument(0),
            _ if container.is_map() => container.argument(1),
            _ => None,
        }
    }

    /// What a loop over an array or set takes each time. One over a map takes pairs.
    pub(crate) fn item(self) -> Option<Type<'a>> {
        self.element().filter(|_| !self.resolved().is_map())
    }

    pub(crate) fn is_map(self) -> bool {
        matches!(self.name(), "TMap" | "TMultiMap" | "TSortedMap")
    }

    /// Whether this is an enum of the project, or is named as those of the engine and its plugins are.
    pub fn is_enum(self) -> bool {
        let is_named_so =
            matches!(self.name().as_bytes(), [b'E', b'A'..=b'Z', ..]) && !self.name().contains('_');
        self.enumerators().is_some()
            || self.name() == "TEnumAsByte"
            || is_named_so && self.class().is_none() && self.resolved().name() == self.name()
    }

    /// The enumerators, when this is an enum of the project.
    pub fn enumerators(self) -> Option<Vec<&'a str>> {
        let project = self.file.project();
        let at = project.index.enums.get(self.name())?;
        let file = project.file_by_id(at.file);
        Some(
            file.facts().enums[at.index as usize]
                .1
                .iter()
                .map(|name| name.of(file.text()))
                .collect(),
        )
    }
}
