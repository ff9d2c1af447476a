use uelint_model::{File, Node, Span};

use super::{Layout, replace};
use crate::Edit;

/// Adds `#include "header"` for new code in or after `site`, unless the file has it by then.
/// Where it has no such line at all, code that `needs_it` already shows that it comes another way.
pub(crate) fn include<'a>(
    site: Node<'a>,
    header: &str,
    needs_it: impl IntoIterator<Item = Node<'a>>,
) -> Option<Edit> {
    let file = site.file();
    let name = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase();
    let is_built_too =
        |span: Span| file.branch_around(span).is_none_or(|it| it.contains(site.span()));
    let lines = Vec::from_iter(file.includes().filter(|(_, path)| name(path) == name(header)));
    if lines.iter().any(|&(line, _)| line.start < site.span().start && is_built_too(line))
        || lines.is_empty()
            && needs_it.into_iter().any(|it| it.file() == file && is_built_too(it.span()))
    {
        return None;
    }
    let unconditional = || file.includes().filter(|(line, _)| file.branch_around(*line).is_none());
    let layout = Layout::of(file);
    let line = format!("#include \"{header}\"");
    let code_start = code_start(file);
    // A generated header must stay last, and an include among the code comes too late.
    let is_plain = |path: &str| !path.is_empty() && !name(path).ends_with(".generated.h");
    let last =
        unconditional().take_while(|(span, path)| span.end <= code_start && is_plain(path)).last();
    Some(match last {
        Some((span, _)) => replace(
            file,
            Span::at(layout.line_stop(span.end)),
            format!("{}{line}", layout.line_end),
        ),
        None => {
            let first = unconditional()
                .next()
                .filter(|(span, _)| span.end <= code_start)
                .map_or(0, |(span, _)| layout.line_start(span.start));
            replace(file, Span::at(first), format!("{line}{}", layout.line_end))
        }
    })
}

/// Where the first declaration starts, or the first namespace, which may be there to hold an include.
fn code_start(file: File<'_>) -> u32 {
    let (text, comments) = (file.text(), || file.comments_in(Span::new(0, file.text().len())));
    let scopes = ["\nnamespace", "\nextern"].into_iter().flat_map(|word| text.match_indices(word));
    let scopes =
        scopes.map(|(at, _)| at as u32 + 1).filter(|&at| comments().all(|it| !it.span.touches(at)));
    let first = file.nodes().next().map(|node| node.span().start);
    scopes.chain(first).min().unwrap_or(u32::MAX)
}

#[cfg(test)]
mod tests {
    use super::include;
    use crate::testing::project;

    /// The line after which `Net.h` goes, for new code in `Site`. `Use` needs that header.
    fn line(code: &str) -> Option<usize> {
        let project = project(&format!("//- A.cpp\n#include \"A.h\"\n{code}"));
        let site = project.functions().find(|it| it.name() == "Site")?.definition()?;
        let at = include(site, "Net.h", site.file().mentions("Use"))?.location.span.start;
        Some(site.file().text()[..at as usize].lines().count())
    }

    #[test]
    fn the_header_must_come_first_and_in_every_build_that_has_the_site() {
        for (code, expected) in [
            ("#include \"Net.h\"\nvoid Site() {}", None),
            ("void Site() {}\nvoid Other() { Use(); }", None),
            ("#if A\n#include \"Net.h\"\nvoid Site() {}\n#endif", None),
            ("void Site() {}\n#include \"Net.h\"\nvoid Other() { Use(); }", Some(1)),
            ("#if A\n#include \"Net.h\"\n#endif\nvoid Site() {}", Some(1)),
            ("void Site() {\n#if A\nUse();\n#endif\n}", Some(1)),
            ("/*\nexternal\n*/\n#include \"B.h\"\nvoid Site() {}", Some(5)),
            ("#include \"B.h\"\nnamespace Vendor {\n#include \"C.h\"\n}\nvoid Site() {}", Some(2)),
        ] {
            assert_eq!(line(code), expected, "{code}");
        }
    }
}
