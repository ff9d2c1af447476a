//! Code that exists but cannot be read: a body that is half typed, or whose file is not in the project.
//! What a rule finds missing may be there.

use crate::{Class, File, Function, Node, Span};

impl<'a> File<'a> {
    /// The function that `span` lies in.
    pub fn function_around(self, span: Span) -> Option<Function<'a>> {
        let mut roots = self.facts().functions.iter().map(|function| self.node(function.node));
        roots.find(|root| root.span().contains(span))?.function()
    }

    /// Whether `span` lies in a function that did not parse in full.
    pub fn is_in_broken_function(self, span: Span) -> bool {
        self.broken_functions().any(|root| root.span().contains(span))
    }

    pub fn has_syntax_errors(self) -> bool {
        self.facts().has_syntax_errors()
    }

    /// Whether a syntax error may hide a declaration that this file uses: in itself if it is a header,
    /// in one that it includes, or in that of one of its classes' ancestors.
    pub fn rests_on_broken_header(self) -> bool {
        let is_used = |header: File<'a>| {
            let name = header.path().file_name().unwrap_or_default();
            let mut included = self.includes().filter_map(|(_, it)| it.rsplit(['/', '\\']).next());
            let classes = self.classes().chain(self.functions().filter_map(Function::class));
            header == self
                || included.any(|it| name.eq_ignore_ascii_case(it))
                || classes.flat_map(Class::lineage).any(|it| it.file() == Some(header))
        };
        let broken = self.project().files().filter(|it| it.has_syntax_errors());
        broken.filter(|it| it.is_header()).any(is_used)
    }

    /// The root of each function that did not parse in full.
    pub fn broken_functions(self) -> impl Iterator<Item = Node<'a>> {
        let facts = self.facts();
        let may_have_some = facts.has_syntax_errors() || facts.skipped().is_some();
        let functions = if may_have_some { &facts.functions[..] } else { &[] };
        functions.iter().filter(|it| it.has_errors).map(move |it| self.node(it.node))
    }
}

impl Function<'_> {
    /// Whether it has a body, of which some part does not parse.
    pub fn is_broken(self) -> bool {
        self.definition().is_some() && !self.is_sound()
    }

    /// Whether it has no body though its class's other functions have, as between a cut and a paste.
    pub(crate) fn lacks_body(self) -> bool {
        self.definition().is_none()
            && !self.has_specifier("BlueprintImplementableEvent")
            && !self.is_virtual()
            && self.class().is_some_and(Class::has_its_code)
    }

    /// Whether this runs C++ that cannot be read: it is broken, or only its class's header is here.
    pub fn is_unread(self) -> bool {
        self.is_broken()
            || self.definition().is_none()
                && self.class().is_some_and(|class| !class.has_its_code())
                && !self.has_specifier("BlueprintImplementableEvent")
                // It may be pure.
&& (!self.is_virtual() || self.overrides_external())
    }
}

impl Class<'_> {
    /// False for a header without its .cpp.
    pub fn has_its_code(self) -> bool {
        let is_defined_elsewhere = |it: &Function<'_>| it.definition() != Some(it.declaration());
        let mut declared = self.functions().filter(is_defined_elsewhere).peekable();
        declared.peek().is_none() || declared.any(|function| function.definition().is_some())
    }
}
