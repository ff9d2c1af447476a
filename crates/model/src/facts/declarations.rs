//! Turns the captures of the declarations query into facts.

use tree_sitter::Node as Syntax;
use uelint_syntax::{Masked, Parsed, Shape, Span, declarations};

use super::declarator::{Declarator, Path};
use super::tree::{Lowering, fields, span};
use super::{Access, ClassFact, Facts, FunctionFact, Kind, NodeData, Role, Scope, VariableFact};

pub(super) const MAX_SCOPE_DEPTH: usize = 64;

struct Extractor<'a> {
    text: &'a str,
    mask: &'a Masked,
    facts: Facts,
    lowering: Lowering<'a>,
    too_deep: Option<Span>,
    depth: usize,
}

/// Also returns the first function that nests too deeply to lower.
pub(super) fn extract(parsed: &Parsed, text: &str) -> (Facts, Option<Span>) {
    let (mask, lowering) = (parsed.mask(), Lowering::new(text));
    let mut extractor =
        Extractor { text, mask, facts: Facts::default(), lowering, too_deep: None, depth: 0 };
    extractor.scope(
        parsed.tree().root_node(),
        Scope { class: None, namespace: Span::default(), access: Access::Public },
    );
    (Facts { nodes: extractor.lowering.nodes, ..extractor.facts }, extractor.too_deep)
}

impl Extractor<'_> {
    fn scope(&mut self, syntax: Syntax<'_>, mut scope: Scope) {
        if self.depth == MAX_SCOPE_DEPTH {
            self.too_deep.get_or_insert(span(syntax));
            return;
        }
        self.depth += 1;
        for (shape, child) in declarations(syntax, &self.mask.text) {
            match shape {
                Shape::Class => self.class(child, scope),
                Shape::Enum => self.enumeration(child),
                Shape::Function | Shape::Declaration => self.declaration(child, scope),
                Shape::Alias => self.alias(child),
                Shape::Namespace => self.namespace(child, scope),
                Shape::Group => self.scope(child, scope),
                Shape::Access => {
                    scope.access = match span(child).of(self.text) {
                        "public" => Access::Public,
                        "protected" => Access::Protected,
                        _ => Access::Private,
                    }
                }
            }
        }
        self.depth -= 1;
    }

    fn namespace(&mut self, syntax: Syntax<'_>, mut scope: Scope) {
        if let Some(name) = syntax.child_by_field_id(field!("name")) {
            scope.namespace = span(fields(name).last().map_or(name, |(_, last)| last));
            self.facts.namespaces.push(scope.namespace);
        }
        if let Some(body) = syntax.child_by_field_id(field!("body")) {
            self.scope(body, scope);
        }
    }

    fn class(&mut self, syntax: Syntax<'_>, scope: Scope) {
        let Some(body) = syntax.child_by_field_id(field!("body")) else { return };
        let name = syntax.child_by_field_id(field!("name"));
        let bases = fields(syntax)
            .filter(|(_, child)| child.kind() == "base_class_clause")
            .flat_map(|(_, list)| fields(list));
        let is_own_error = |(_, member): (&str, Syntax<'_>)| {
            member.has_error() && member.kind() != "function_definition"
        };
        let index = self.facts.classes.len() as u32;
        self.facts.classes.push(ClassFact {
            name: name.map_or(Span::at(span(syntax).start), |name| Path::of(name).name),
            span: span(syntax),
            body: span(body),
            bases: bases
                .filter(|(_, base)| base.kind() != "access_specifier")
                .map(|(_, base)| Path::of(base).name)
                .collect(),
            specialises: name
                .and_then(|name| name.child_by_field_id(field!("arguments")))
                .map(span)
                .unwrap_or_default(),
            scope,
            reflection: self.reflection(syntax, &["UCLASS", "USTRUCT", "UINTERFACE"]),
            has_errors: body.has_error() && fields(body).any(is_own_error)
                || self.mask.unfinished.iter().any(|&it| span(body).contains(it)),
        });
        let access = if syntax.kind() == "class_specifier" && !self.has_legacy_body(body) {
            Access::Private
        } else {
            Access::Public
        };
        self.scope(body, Scope { class: Some(index), access, ..scope });
    }

    /// `GENERATED_UCLASS_BODY()` and its kin leave the class public.
    fn has_legacy_body(&self, body: Syntax<'_>) -> bool {
        let next = self.mask.macros.partition_point(|call| call.span.start < span(body).start);
        let call = self.mask.macros.get(next).filter(|call| span(body).contains(call.span));
        call.is_some_and(|call| {
            matches!(call.name.of(self.text), "GENERATED_UCLASS_BODY" | "GENERATED_IINTERFACE_BODY")
        })
    }

    /// The macro, among `names`, that stands right before a declaration.
    fn reflection(&self, syntax: Syntax<'_>, names: &[&str]) -> Option<u32> {
        const MOST_MACROS_BETWEEN: usize = 3;
        let start = span(syntax).start;
        let before =
            &self.mask.macros[..self.mask.macros.partition_point(|call| call.span.end <= start)];
        let (index, call) = before
            .iter()
            .enumerate()
            .rev()
            .take(MOST_MACROS_BETWEEN)
            .find(|(_, call)| names.contains(&call.name.of(self.text)))?;
        self.mask.text[call.span.end as usize..start as usize]
            .iter()
            .all(u8::is_ascii_whitespace)
            .then_some(index as u32)
    }

    fn enumeration(&mut self, syntax: Syntax<'_>) {
        if let (Some(name), Some(body)) =
            (syntax.child_by_field_id(field!("name")), syntax.child_by_field_id(field!("body")))
        {
            let values = fields(body)
                .filter_map(|(_, value)| value.child_by_field_id(field!("name")))
                .map(span);
            self.facts.enums.push((Path::of(name).name, values.collect()));
        }
    }

    fn alias(&mut self, syntax: Syntax<'_>) {
        let name = syntax
            .child_by_field_id(field!("name"))
            .or_else(|| syntax.child_by_field_id(field!("declarator")));
        if let (Some(name), Some(ty)) = (name, syntax.child_by_field_id(field!("type"))) {
            self.facts.aliases.push((span(name), span(ty)));
        }
    }

    fn declaration(&mut self, syntax: Syntax<'_>, scope: Scope) {
        match syntax.child_by_field_id(field!("type")) {
            Some(ty) if matches!(ty.kind(), "class_specifier" | "struct_specifier") => {
                self.class(ty, scope)
            }
            Some(ty) if ty.kind() == "enum_specifier" => self.enumeration(ty),
            _ => {}
        }
        for declarator in Declarator::all(syntax, self.text) {
            let is_named = !declarator.path.name.is_empty();
            if is_named && declarator.parameters.is_some() {
                self.function(syntax, declarator, scope);
            } else if is_named {
                let node = self.lowering.variable(syntax, declarator, Kind::Variable, Role::Item);
                self.lowering.nodes[node as usize].link = self.facts.variables.len() as u32;
                self.facts.variables.push(VariableFact {
                    node,
                    scope,
                    reflection: self.reflection(syntax, &["UPROPERTY"]),
                });
            }
            if std::mem::take(&mut self.lowering.too_deep) {
                self.too_deep.get_or_insert(span(syntax));
            }
        }
    }

    fn function(&mut self, syntax: Syntax<'_>, declarator: Declarator<'_>, scope: Scope) {
        let body = syntax.child_by_field_id(field!("body"));
        let data = NodeData {
            name: declarator.path.name,
            extra: declarator.ty,
            flags: declarator.flags,
            link: self.facts.functions.len() as u32,
            ..NodeData::new(Kind::Function, Role::Item, syntax)
        };
        let node = self.lowering.add(data, |lowering| {
            lowering.parameters(declarator.parameters);
            if let Some(body) = body {
                lowering.initializers(syntax);
                lowering.statement(body, Role::Body);
            }
        });
        let was_hidden = self
            .mask
            .broken
            .iter()
            .chain(&self.mask.too_deep)
            .any(|&hidden| data.span.contains(hidden));
        self.facts.functions.push(FunctionFact {
            node,
            owner: declarator.path.qualifier,
            body: body.map(span),
            scope,
            reflection: self.reflection(syntax, &["UFUNCTION"]),
            has_errors: syntax.has_error() || was_hidden || self.lowering.too_deep,
        });
    }
}
