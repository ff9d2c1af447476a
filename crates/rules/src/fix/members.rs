//! Adds a member function to a class.

use uelint_model::{Class, File, Function, Node, Span, has_identifier};

use super::{Layout, replace};
use crate::Edit;

/// Declares public members at the end of the class, where no other member's access changes.
pub(crate) fn declare_member(class: Class<'_>, snippet: &str) -> Option<Edit> {
    let (file, close) = (class.file()?, class.body().end - 1);
    let layout = Layout::of(file);
    let outer = layout.indentation(close);
    let member = class.macros().next().map_or("", |first| layout.indentation(first.span().start));
    let inner = if member.len() > outer.len() {
        member.to_owned()
    } else {
        format!("{outer}{}", layout.unit)
    };
    let label = layout.lines("public:", outer);
    let lines = format!("{label}{}{}", layout.lines(snippet, &inner), layout.line_end);
    layout.starts_line(close).then(|| replace(file, Span::at(layout.line_start(close)), lines))
}

/// Puts a definition after the class's last one in its own .cpp. Returns that last one too.
pub(crate) fn append_definition<'a>(class: Class<'a>, snippet: &str) -> Option<(Node<'a>, Edit)> {
    let stem = |file: File<'_>| file.path().file_stem().map(|it| it.to_ascii_lowercase());
    let definitions = class.functions().flat_map(Function::definitions);
    // A further .cpp may be for one platform only.
    let last = definitions
        .filter(|root| !root.file().is_header() && root.file().branch_around(root.span()).is_none())
        .max_by_key(|&root| (class.file().map(stem) == Some(stem(root.file())), root))?;
    let layout = Layout::of(last.file());
    let lines = layout.lines(&format!("\n{snippet}"), layout.indentation(last.span().start));
    let end = last.span().end;
    let rest = Span { start: end, end: layout.line_stop(end) };
    // What else is on the line may open a comment, or close a namespace.
    let is_plain = layout.ends_line(end) || rest.of(last.file().text()).trim() == ";";
    Some((last, replace(last.file(), Span::at(if is_plain { rest.end } else { end }), lines)))
}

/// The bodies of the project's macros that are called on `class`, or on the end of its name.
/// They may write members or traits that the model does not see.
pub(crate) fn macros_given(class: Class<'_>) -> impl Iterator<Item = &str> {
    let sources = class.functions().flat_map(Function::definitions).map(Node::file);
    let mut files: Vec<_> = sources.chain(class.file()).collect();
    files.sort();
    files.dedup();
    let names_it = move |it: &str| it == class.name() || class.name().get(1..) == Some(it);
    let calls =
        files.into_iter().flat_map(File::macros).filter(move |it| it.arguments().any(names_it));
    calls.flat_map(move |call| class.project().defines(call.name()))
}

/// What an override of `name` must repeat after its `const`, if anything.
pub(crate) fn exception_promise(class: Class<'_>, name: &str) -> &'static str {
    let inherited = class.parent().and_then(|parent| parent.find_function(name));
    let declared = inherited.and_then(|it| it.declaration().text().split('{').next());
    if declared.is_some_and(|it| has_identifier(it, "noexcept")) { " noexcept" } else { "" }
}
