//! Lowers the names that a body brings in without a plain declaration. Unbound, each would be taken for a member.

use tree_sitter::Node as Syntax;

use super::declarator::Declarator;
use super::tree::{Lowering, fields, span};
use super::{Flags, Kind, NodeData, Role};

impl Lowering<'_> {
    /// `[Weak = MakeWeak(this)]` declares a local of the lambda.
    pub(super) fn captures(&mut self, list: Syntax<'_>) {
        for (_, capture) in fields(list) {
            let name = capture.child_by_field_id(field!("left"));
            let Some((name, value)) = name.zip(capture.child_by_field_id(field!("right"))) else {
                continue;
            };
            let mut data =
                NodeData { name: span(name), ..NodeData::new(Kind::Variable, Role::Item, capture) };
            if data.span.of(self.text).starts_with('&') {
                data.flags.set(Flags::REFERENCE);
            }
            self.add(data, |this| this.expression(value, Role::Value));
        }
    }

    /// Each name of `auto [Id, Count]`, as a local of which nothing is known.
    pub(super) fn bindings(&mut self, declarator: Declarator<'_>) {
        for (_, name) in declarator.bindings.into_iter().flat_map(fields) {
            self.add(
                NodeData { name: span(name), ..NodeData::new(Kind::Variable, Role::Item, name) },
                |_| {},
            );
        }
    }

    /// A struct inside a function. Its fields are read as locals, and its methods as lambdas with a name.
    pub(super) fn local_type(&mut self, syntax: Syntax<'_>, role: Role) {
        let members = || {
            syntax.child_by_field_id(field!("body")).into_iter().flat_map(fields).map(|(_, it)| it)
        };
        self.add(NodeData::new(Kind::Other, role, syntax), |this| {
            for member in members().filter(|it| it.kind() == "field_declaration") {
                for declarator in Declarator::all(member, this.text) {
                    // Each object has its own value, whatever the default.
                    let unknown = Declarator { value: None, parameters: None, ..declarator };
                    this.variable(member, unknown, Kind::Variable, Role::Item);
                }
            }
            for method in members() {
                let Some(body) = method.child_by_field_id(field!("body")) else { continue };
                let Declarator { path, parameters, .. } = Declarator::all(method, this.text)[0];
                this.add(
                    NodeData { name: path.name, ..NodeData::new(Kind::Lambda, Role::Item, method) },
                    |this| {
                        this.parameters(parameters);
                        this.statement(body, Role::Body);
                    },
                );
            }
        });
    }
}
