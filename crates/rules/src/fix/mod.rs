//! Edits that several fixes share. Each matches the style of the file that it lands in.

mod dependency;
mod guard;
mod include;
mod layout;
mod members;

pub(crate) use dependency::{calling_into, linking_with, module_lacking};
pub(crate) use guard::with_guard;
pub(crate) use include::include;
pub(crate) use layout::{
    Layout, are_built_together, insert_after, insert_before, is_built_whole, is_in_list,
    prepend_to_block, remove_declaration, replace,
};
pub(crate) use members::{append_definition, declare_member, exception_promise, macros_given};
