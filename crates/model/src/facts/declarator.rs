//! Takes names and declarators apart.

use tree_sitter::Node as Syntax;
use uelint_syntax::Span;

use super::Flags;
use super::tree::{fields, span};

/// A possibly qualified name: `Super::Tick`, `Cast<APawn>`.
#[derive(Clone, Copy, Default)]
pub(super) struct Path {
    pub name: Span,
    /// The last scope before the name.
    pub qualifier: Span,
}

impl Path {
    pub fn of(mut syntax: Syntax<'_>) -> Path {
        let mut qualifier = Span::default();
        loop {
            let inner = match syntax.kind() {
                "qualified_identifier" => {
                    if let Some(scope) = syntax.child_by_field_id(field!("scope")) {
                        qualifier = span(scope.child_by_field_id(field!("name")).unwrap_or(scope));
                    }
                    syntax.child_by_field_id(field!("name"))
                }
                "template_function" | "template_method" | "template_type" => {
                    syntax.child_by_field_id(field!("name"))
                }
                "dependent_name" => syntax.named_child(0),
                _ => None,
            };
            match inner {
                Some(inner) => syntax = inner,
                None => return Path { name: span(syntax), qualifier },
            }
        }
    }
}

/// One declared thing, with the type and specifiers that it shares with its neighbours.
#[derive(Clone, Copy, Default)]
pub(super) struct Declarator<'t> {
    pub path: Path,
    pub ty: Span,
    pub flags: Flags,
    pub parameters: Option<Syntax<'t>>,
    pub value: Option<Syntax<'t>>,
    /// `[Id, Count]` of a structured binding.
    pub bindings: Option<Syntax<'t>>,
}

impl<'t> Declarator<'t> {
    /// Everything that a declaration, parameter or definition declares. An unnamed parameter has an empty name.
    pub fn all(declaration: Syntax<'t>, text: &str) -> Vec<Declarator<'t>> {
        let mut shared = Declarator::default();
        let mut found: Vec<Declarator<'t>> = Vec::new();
        for (field, child) in fields(declaration) {
            match (field, found.last_mut()) {
                ("type", _) => shared.ty = span(child),
                ("declarator", _) => found.push(shared.with(child, text)),
                ("value" | "default_value", Some(last)) => last.value = Some(child),
                ("", None) => shared.specifier(span(child).of(text)),
                _ => {}
            }
        }
        if found.is_empty() {
            shared.path.name = Span::at(shared.ty.end);
            found.push(shared);
        }
        if declaration.child(0).is_some_and(|first| first.kind() == "virtual") {
            found[0].flags.set(Flags::VIRTUAL);
        }
        found
    }

    /// The initialiser. Where no constructor can run, `Count{1}` and `Count(1)` are read as `Count = 1`.
    pub fn plain_value(self, text: &str) -> Option<Syntax<'t>> {
        const SCALARS: [&str; 15] = [
            "auto", "bool", "float", "double", "int", "int8", "int16", "int32", "int64", "uint8",
            "uint16", "uint32", "uint64", "unsigned", "size_t",
        ];
        let value = self.value?;
        let is_scalar = self.flags.has(Flags::POINTER)
            || self.flags.has(Flags::REFERENCE)
            || SCALARS.contains(&self.ty.of(text));
        let is_wrapped = matches!(value.kind(), "initializer_list" | "argument_list")
            && value.named_child_count() == 1;
        let is_plain = is_scalar && is_wrapped && !self.flags.has(Flags::ARRAY);
        if is_plain { value.named_child(0) } else { Some(value) }
    }

    fn specifier(&mut self, word: &str) {
        match word {
            "const" | "constexpr" => self.flags.set(Flags::CONST),
            "static" | "thread_local" => self.flags.set(Flags::STATIC),
            _ => {}
        }
    }

    fn with(mut self, mut syntax: Syntax<'t>, text: &str) -> Self {
        loop {
            match syntax.kind() {
                "pointer_declarator" | "abstract_pointer_declarator" => {
                    self.flags.set(Flags::POINTER)
                }
                "reference_declarator" | "abstract_reference_declarator" => {
                    self.flags.set(Flags::REFERENCE)
                }
                "array_declarator" => self.flags.set(Flags::ARRAY),
                "init_declarator" => self.value = syntax.child_by_field_id(field!("value")),
                "function_declarator" => self.function(syntax, text),
                // `void (*Callback)()` declares a variable.
                "parenthesized_declarator" => self.parameters = None,
                "attributed_declarator" => {}
                _ => break,
            }
            match syntax.child_by_field_id(field!("declarator")).or_else(|| syntax.named_child(0)) {
                Some(inner) => syntax = inner,
                None => {
                    self.path.name = Span::at(span(syntax).end);
                    return self;
                }
            }
        }
        self.path = Path::of(syntax);
        self.bindings = Some(syntax).filter(|it| it.kind() == "structured_binding_declarator");
        self
    }

    /// `-> const FVector&`, which takes the place of a leading `auto`.
    fn trailing_type(&mut self, syntax: Syntax<'t>, text: &str) {
        let written = syntax.named_child(0).map(|descriptor| Declarator::all(descriptor, text));
        if let Some(written) = written.and_then(|mut all| all.pop()) {
            self.ty = written.ty;
            self.flags.set(written.flags);
        }
    }

    fn function(&mut self, syntax: Syntax<'t>, text: &str) {
        for (field, child) in fields(syntax) {
            match (field, span(child).of(text)) {
                ("parameters", _) => self.parameters = Some(child),
                _ if child.kind() == "trailing_return_type" => self.trailing_type(child, text),
                ("", "const") => self.flags.set(Flags::CONST_METHOD),
                ("", "override" | "final") => self.flags.set(Flags::OVERRIDE),
                _ => {}
            }
        }
    }
}
