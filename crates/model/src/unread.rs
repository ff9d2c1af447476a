//! Code that exists but cannot be read: a body that is half typed, or whose file is not in the project.
//! What a rule finds missing may be there.

use crate::{File, Function, Kind, Node, Project, Span, has_identifier};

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

    fn broken_functions(self) -> impl Iterator<Item = Node<'a>> {
        let facts = self.facts();
        let may_have_some = facts.has_syntax_errors() || facts.skipped().is_some();
        let functions = if may_have_some { &facts.functions[..] } else { &[] };
        functions.iter().filter(|it| it.has_errors).map(move |it| self.node(it.node))
    }
}

impl Project {
    /// Whether the body of a function that does not parse has this word, and so may use what it names.
    pub fn is_named_in_broken_code(&self, name: &str) -> bool {
        let mut roots = self.files().flat_map(File::broken_functions);
        roots.any(|root| {
            let body = root.children().last().filter(|it| it.kind() == Kind::Block);
            has_identifier(body.unwrap_or(root).text(), name)
        })
    }
}

impl Function<'_> {
    /// Whether it has a body, of which some part does not parse.
    pub fn is_broken(self) -> bool {
        self.definition().is_some() && !self.is_sound()
    }

    /// Whether a function that does not parse may call it.
    pub fn may_have_broken_caller(self) -> bool {
        self.project.is_named_in_broken_code(self.name())
    }

    /// Whether a call of this runs C++ that cannot be read.
    pub fn is_unread(self) -> bool {
        let may_have_no_body = || {
            let is_interface = self.class().is_some_and(|it| it.name().starts_with('I'));
            self.has_specifier("BlueprintImplementableEvent")
                || self.is_constructor()
                || is_interface
                || self.overriders().next().is_some()
        };
        self.is_broken() || self.definition().is_none() && !may_have_no_body()
    }
}
