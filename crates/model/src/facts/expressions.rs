//! Lowers expressions. Parentheses and branch hints leave no node.

use tree_sitter::Node as Syntax;
use uelint_syntax::Span;

use super::declarator::Path;
use super::tree::{Lowering, fields, span};
use super::{Flags, Kind, NodeData, Role};

fn without_parentheses(mut syntax: Syntax<'_>) -> Syntax<'_> {
    while let Some(inner) =
        (syntax.kind() == "parenthesized_expression").then(|| syntax.named_child(0)).flatten()
    {
        syntax = inner;
    }
    syntax
}

impl Lowering<'_> {
    /// `Test` of `LIKELY(Test)`.
    fn hinted<'t>(&self, syntax: Syntax<'t>) -> Option<Syntax<'t>> {
        let callee = syntax.child_by_field_id(field!("function"))?;
        matches!(span(callee).of(self.text), "LIKELY" | "UNLIKELY")
            .then(|| syntax.child_by_field_id(field!("arguments"))?.named_child(0))?
    }

    pub(super) fn expression(&mut self, syntax: Syntax<'_>, role: Role) {
        let mut syntax = without_parentheses(syntax);
        while let Some(test) = self.hinted(syntax) {
            syntax = without_parentheses(test);
        }
        let kind = match syntax.kind() {
            "identifier" | "qualified_identifier" | "template_function" => {
                return self.name(syntax, role);
            }
            "call_expression" => return self.call(syntax, role),
            "field_expression" => {
                return self.member(NodeData::new(Kind::Member, role, syntax), syntax, None);
            }
            "string_literal" | "concatenated_string" | "raw_string_literal" => {
                return self.text_literal(syntax, role);
            }
            "this" => Kind::This,
            "number_literal" | "char_literal" => Kind::Number,
            "true" | "false" => Kind::Bool,
            "null" => Kind::Null,
            "assignment_expression" => Kind::Assign,
            "update_expression" => Kind::Update,
            "unary_expression" | "pointer_expression" => Kind::Unary,
            "binary_expression" => Kind::Binary,
            "conditional_expression" => Kind::Ternary,
            "subscript_expression" => Kind::Index,
            "cast_expression" => Kind::Cast,
            "lambda_expression" => Kind::Lambda,
            "initializer_list" => Kind::List,
            _ => Kind::Other,
        };
        let mut data = NodeData::new(kind, role, syntax);
        match kind {
            Kind::This | Kind::Number | Kind::Bool | Kind::Null => {
                self.add(NodeData { name: data.span, ..data }, |_| {});
                return;
            }
            Kind::Assign | Kind::Update | Kind::Unary | Kind::Binary => {
                data.name = syntax.child_by_field_id(field!("operator")).map_or(data.name, span);
            }
            Kind::Cast => {
                data.extra = syntax.child_by_field_id(field!("type")).map(span).unwrap_or_default()
            }
            _ => {}
        }
        self.add(data, |this| {
            fields(syntax).for_each(|(field, child)| this.operand(kind, field, child))
        });
    }

    fn operand(&mut self, parent: Kind, field: &str, syntax: Syntax<'_>) {
        match (parent, field) {
            (Kind::Other, "type") | (Kind::Cast, "type") => {}
            (Kind::Lambda, "captures") => self.captures(syntax),
            (Kind::Other, _) => self.statement(syntax, Role::Item),
            (Kind::Lambda, "declarator") => {
                self.parameters(syntax.child_by_field_id(field!("parameters")))
            }
            (Kind::Lambda, _) => self.statement(syntax, Role::Body),
            (Kind::Index, "indices") => self.arguments(syntax),
            (Kind::Index, _) => self.expression(syntax, Role::Object),
            (Kind::List, _) => self.expression(syntax, Role::Argument),
            (_, "left") => self.expression(syntax, Role::Left),
            (_, "right") => self.expression(syntax, Role::Right),
            (_, "condition") => self.expression(syntax, Role::Condition),
            (_, "consequence") => self.expression(syntax, Role::Then),
            (_, "alternative") => self.expression(syntax, Role::Else),
            _ => self.expression(syntax, Role::Value),
        }
    }

    pub(super) fn arguments(&mut self, list: Syntax<'_>) {
        fields(list).for_each(|(_, argument)| self.expression(argument, Role::Argument));
    }

    pub(super) fn name(&mut self, syntax: Syntax<'_>, role: Role) {
        self.add(self.named(NodeData::new(Kind::Name, role, syntax), syntax), |_| {});
    }

    fn named(&self, mut data: NodeData, syntax: Syntax<'_>) -> NodeData {
        let Path { name, qualifier } = Path::of(syntax);
        if qualifier.is_empty() {
            data.link = self.local_named(name);
        }
        NodeData { name, extra: qualifier, ..data }
    }

    fn call(&mut self, syntax: Syntax<'_>, role: Role) {
        let data = NodeData::new(Kind::Call, role, syntax);
        let arguments = syntax.child_by_field_id(field!("arguments"));
        let Some(callee) = syntax.child_by_field_id(field!("function")).map(without_parentheses)
        else {
            return;
        };
        match callee.kind() {
            "field_expression" => self.member(data, callee, arguments),
            "identifier" | "qualified_identifier" | "template_function" | "primitive_type" => {
                let data = self.named(data, callee);
                // `IDoor::Execute_Open(Actor, Speed)` is how Unreal writes `Actor->Open(Speed)`.
                let is_interface_call = data.name.of(self.text).starts_with("Execute_");
                self.add(data, |this| {
                    for (position, (_, value)) in arguments.into_iter().flat_map(fields).enumerate()
                    {
                        let is_object = is_interface_call && position == 0;
                        this.expression(
                            value,
                            if is_object { Role::Object } else { Role::Argument },
                        );
                    }
                });
            }
            _ => {
                self.add(data, |this| {
                    this.expression(callee, Role::Object);
                    arguments.into_iter().for_each(|list| this.arguments(list));
                });
            }
        }
    }

    fn member(&mut self, mut data: NodeData, access: Syntax<'_>, arguments: Option<Syntax<'_>>) {
        let Path { name, qualifier } =
            access.child_by_field_id(field!("field")).map(Path::of).unwrap_or_default();
        if access
            .child_by_field_id(field!("operator"))
            .is_some_and(|operator| operator.kind() == "->")
        {
            data.flags.set(Flags::ARROW);
        }
        self.add(NodeData { name, extra: qualifier, ..data }, |this| {
            if let Some(object) = access.child_by_field_id(field!("argument")) {
                this.expression(object, Role::Object);
            }
            arguments.into_iter().for_each(|list| this.arguments(list));
        });
    }

    fn text_literal(&mut self, syntax: Syntax<'_>, role: Role) {
        let mut data = NodeData::new(Kind::Text, role, syntax);
        let literal = data.span.of(self.text);
        if let (Some(open), Some(close)) = (literal.find('"'), literal.rfind('"')) {
            data.name = Span {
                start: data.span.start + open as u32 + 1,
                end: data.span.start + close as u32,
            };
        }
        // The mask hid `TEXT(` and `)`, but they belong to the expression that a fix may copy.
        let is_wrapped = self
            .text
            .get(..data.span.start as usize)
            .is_some_and(|before| before.ends_with("TEXT("));
        if is_wrapped && self.text.as_bytes().get(data.span.end as usize) == Some(&b')') {
            data.span =
                Span { start: data.span.start - "TEXT(".len() as u32, end: data.span.end + 1 };
        }
        self.add(data, |_| {});
    }
}
