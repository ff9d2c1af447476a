//! The arguments that a project's function changes through its references.

use crate::{Function, Node};

impl<'a> Node<'a> {
    /// The members, and references, that this call passes by reference for `callee` to change.
    pub(super) fn output_arguments(
        self,
        callee: Function<'a>,
        depth: u32,
    ) -> impl Iterator<Item = Node<'a>> {
        let is_changed = move |parameter: Node<'a>| {
            let Some(deeper) = depth.checked_sub(1) else { return false };
            parameter.uses().any(|mention| {
                let mut holders = mention.ancestors().take_while(|it| !it.kind().is_statement());
                holders.any(|holder| {
                    holder
                        .write_within(deeper)
                        .is_some_and(|write| write.variable() == mention && write.is_sent())
                        && !holder.is_guarded()
                        && !self.rules_out(holder)
                        && !self.passes_guard_of(holder)
                })
            })
        };
        let is_output = move |&(argument, parameter): &(Node<'a>, Node<'a>)| {
            parameter.is_reference()
                && !parameter.is_const()
                && (argument.property().is_some()
                    || argument.local().is_some_and(Node::is_reference))
                && is_changed(parameter)
        };
        self.arguments().zip(callee.parameters()).filter(is_output).map(|(argument, _)| argument)
    }

    /// Whether this call gives an authority test for a flag that `site`, in its callee, depends on.
    fn passes_guard_of(self, site: Node<'a>) -> bool {
        site.conditions().into_iter().any(|known| {
            let flag = self.passed_for(known.test);
            flag.is_some_and(|it| it.machines_where(known.holds).is_server_only())
        })
    }
}
