//! Lowers statements and the declarations inside functions.

use tree_sitter::Node as Syntax;

use super::declarator::{Declarator, Path};
use super::tree::{Lowering, fields, span};
use super::{Flags, Kind, NodeData, Role};

impl Lowering<'_> {
    pub(super) fn statement(&mut self, syntax: Syntax<'_>, role: Role) {
        let kind = match syntax.kind() {
            "compound_statement" | "labeled_statement" | "try_statement" => Kind::Block,
            // `[[unlikely]]` changes nothing about the statement after it.
            "attributed_statement" => {
                return fields(syntax)
                    .last()
                    .into_iter()
                    .for_each(|(_, it)| self.statement(it, role));
            }
            "expression_statement" => Kind::Statement,
            "declaration" => Kind::Declaration,
            "if_statement" => Kind::If,
            "for_statement" | "while_statement" | "do_statement" => Kind::Loop,
            "for_range_loop" => Kind::RangeFor,
            "switch_statement" => Kind::Switch,
            "case_statement" => Kind::Case,
            "return_statement" | "co_return_statement" => Kind::Return,
            "break_statement" => Kind::Break,
            "continue_statement" => Kind::Continue,
            "goto_statement" => Kind::Goto,
            "struct_specifier" | "class_specifier" => return self.local_type(syntax, role),
            _ => return self.expression(syntax, role),
        };
        let mut data = NodeData::new(kind, role, syntax);
        // The mask ends a bare macro with a semicolon, in place of the blank or comment after it.
        let written = self.text.get(syntax.byte_range()).unwrap_or_default();
        let borrowed = written.len() - written.trim_end_matches([' ', '\t', '\r', '\n', '/']).len();
        data.span.end -= borrowed as u32;
        if self.after_macro == Some(syntax.id()) {
            data.flags.set(Flags::AFTER_MACRO);
        }
        if !matches!(kind, Kind::Block | Kind::Statement | Kind::Declaration) {
            data.name = syntax.child(0).map_or(data.name, span);
        }
        self.add(data, |this| match kind {
            Kind::Declaration => this.locals(syntax, Role::Item),
            Kind::RangeFor => this.range_for(syntax),
            Kind::Statement | Kind::Return => {
                fields(syntax).for_each(|(_, value)| this.expression(value, Role::Value))
            }
            _ => fields(syntax).for_each(|(field, child)| this.part(field, child)),
        });
        if kind == Kind::Statement && role == Role::Item && !written.ends_with(';') {
            self.after_macro = syntax.next_sibling().map(|it| it.id());
        }
    }

    fn part(&mut self, field: &str, syntax: Syntax<'_>) {
        match field {
            "condition" if syntax.kind() == "condition_clause" => {
                for (field, child) in fields(syntax) {
                    match (field, child.kind()) {
                        ("initializer", _) => {
                            fields(child).for_each(|(_, init)| self.statement(init, Role::Init))
                        }
                        (_, "declaration") => self.locals(child, Role::Condition),
                        _ => self.expression(child, Role::Condition),
                    }
                }
            }
            "condition" => self.expression(syntax, Role::Condition),
            "consequence" => self.statement(syntax, Role::Then),
            "alternative" => {
                fields(syntax).for_each(|(_, inner)| self.statement(inner, Role::Else))
            }
            "initializer" => self.statement(syntax, Role::Init),
            "update" => self.expression(syntax, Role::Update),
            "value" => self.expression(syntax, Role::Value),
            "body" => self.statement(syntax, Role::Body),
            "label" => {}
            _ => self.statement(syntax, Role::Item),
        }
    }

    fn range_for(&mut self, syntax: Syntax<'_>) {
        // The range comes first, because the loop variable is not in scope there.
        if let Some(range) = syntax.child_by_field_id(field!("right")) {
            self.expression(range, Role::Range);
        }
        for declarator in Declarator::all(syntax, self.text) {
            let node = self.variable(syntax, declarator, Kind::Variable, Role::Init);
            self.nodes[node as usize].span = declarator.ty.to(declarator.path.name);
            self.bindings(declarator);
        }
        if let Some(body) = syntax.child_by_field_id(field!("body")) {
            self.statement(body, Role::Body);
        }
    }

    fn locals(&mut self, syntax: Syntax<'_>, role: Role) {
        for declarator in Declarator::all(syntax, self.text) {
            self.variable(syntax, declarator, Kind::Variable, role);
            self.bindings(declarator);
        }
    }

    pub(super) fn variable(
        &mut self,
        syntax: Syntax<'_>,
        declarator: Declarator<'_>,
        kind: Kind,
        role: Role,
    ) -> u32 {
        let Declarator { path, ty, flags, .. } = declarator;
        let value = declarator.plain_value(self.text);
        self.add(
            NodeData { name: path.name, extra: ty, flags, ..NodeData::new(kind, role, syntax) },
            |this| {
                match value {
                    Some(list) if list.kind() == "argument_list" => this.arguments(list),
                    Some(value) => this.expression(value, Role::Value),
                    // In a body, `FScope Lock(Mutex);` constructs an object, though it parses as a prototype.
                    None => declarator.parameters.into_iter().flat_map(fields).for_each(
                        |(_, argument)| {
                            this.name(
                                argument.child_by_field_id(field!("type")).unwrap_or(argument),
                                Role::Argument,
                            );
                        },
                    ),
                }
            },
        )
    }

    pub(super) fn parameters(&mut self, list: Option<Syntax<'_>>) {
        for (_, parameter) in list.into_iter().flat_map(fields) {
            if span(parameter).of(self.text) != "void" {
                for declarator in Declarator::all(parameter, self.text) {
                    self.variable(
                        parameter,
                        Declarator { parameters: None, ..declarator },
                        Kind::Parameter,
                        Role::Item,
                    );
                }
            }
        }
    }

    pub(super) fn initializers(&mut self, definition: Syntax<'_>) {
        let lists =
            fields(definition).filter(|(_, child)| child.kind() == "field_initializer_list");
        for (_, initializer) in lists.flat_map(|(_, list)| fields(list)) {
            let mut parts = fields(initializer).map(|(_, part)| part);
            let Some(name) = parts.next().map(|member| Path::of(member).name) else { continue };
            let data =
                NodeData { name, ..NodeData::new(Kind::Initializer, Role::Item, initializer) };
            self.add(data, |this| parts.for_each(|list| this.arguments(list)));
        }
    }
}
