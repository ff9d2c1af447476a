//! Which builds compile a piece of code, going by the `#if`s around it.

use std::cell::Cell;

use uelint_syntax::{Branch, evaluate_condition};

use crate::{Condition, File, Node, Project, Span};

/// How many `#define`s are read for one macro. They may refer to each other in a ring.
const MOST_DEFINES: u32 = 32;

/// The engine's build macros in a shipping game.
fn shipping_value(name: &str) -> Option<bool> {
    match name {
        "UE_BUILD_SHIPPING" | "NO_LOGGING" => Some(true),
        "UE_BUILD_DEBUG"
        | "UE_BUILD_DEVELOPMENT"
        | "UE_BUILD_TEST"
        | "UE_BUILD_DEBUGGAME"
        | "UE_EDITOR"
        | "WITH_EDITOR"
        | "WITH_EDITORONLY_DATA"
        | "UE_WITH_CHEAT_MANAGER"
        | "ALLOW_CONSOLE"
        | "DO_CHECK"
        | "ENABLE_DRAW_DEBUG"
        | "UE_ENABLE_DEBUG_DRAWING"
        | "ENABLE_VISUAL_LOG"
        | "WITH_AUTOMATION_TESTS"
        | "WITH_DEV_AUTOMATION_TESTS"
        | "WITH_GAMEPLAY_DEBUGGER" => Some(false),
        _ => None,
    }
}

impl Project {
    /// A macro's value in a shipping game, following the project's own `#define`s while `fuel` lasts.
    fn shipping_value(&self, name: &str, fuel: &Cell<u32>) -> Option<bool> {
        shipping_value(name).or_else(|| {
            let mut values = self.index.defines.get(name)?.iter().filter_map(|at| {
                let file = self.file_by_id(at.file);
                let define = file.facts().directives.defines[at.index as usize];
                let body = define.body.of(file.text());
                let value = if body.trim().is_empty() {
                    Some(true)
                } else {
                    fuel.get().checked_sub(1).and_then(|left| {
                        fuel.set(left);
                        evaluate_condition(body, &|inner| self.shipping_value(inner, fuel))
                    })
                };
                (file.is_compiled(define.name, &shipping_value) != Some(false)).then_some(value)
            });
            let first = values.next().unwrap_or(Some(false));
            values.all(|other| other == first).then_some(first).flatten()
        })
    }
}

impl<'a> File<'a> {
    fn branches_around(self, span: Span) -> impl Iterator<Item = &'a Branch> {
        let branches = self.facts().directives.branches.iter();
        branches
            .take_while(move |branch| branch.span.start <= span.start)
            .filter(move |branch| branch.span.contains(span))
    }

    /// The innermost `#if` branch around `span`.
    pub fn branch_around(self, span: Span) -> Option<Span> {
        self.branches_around(span).last().map(|branch| branch.span)
    }

    /// Whether `span` is compiled, or `None` when that depends on a macro that `known` cannot answer for.
    pub(crate) fn is_compiled(
        self,
        span: Span,
        known: &dyn Fn(&str) -> Option<bool>,
    ) -> Option<bool> {
        let mut verdict = Some(true);
        for (test, wanted) in self.branches_around(span).flat_map(|branch| &branch.tests) {
            match evaluate_condition(test.of(self.text()), known) {
                Some(value) if value != *wanted => return Some(false),
                Some(_) => {}
                None => verdict = None,
            }
        }
        verdict
    }
}

fn rules_out_dedicated(known: Condition<'_>) -> bool {
    let Condition { test, holds } = known.test.origin().as_condition(known.holds);
    let names_mode = || test.children().any(|it| it.name() == "NM_DedicatedServer");
    match test.name() {
        "&&" | "||" => test.children().any(|it| rules_out_dedicated(it.as_condition(holds))),
        "==" | "IsNetMode" => !holds && names_mode(),
        "!=" => holds && names_mode(),
        "IsRunningDedicatedServer" | "IsDedicatedServer" | "IsDedicatedServerInstance" => !holds,
        "CanEverRender" => holds,
        _ => false,
    }
}

impl Node<'_> {
    pub fn is_editor_only(self) -> bool {
        let known =
            |name: &str| matches!(name, "WITH_EDITOR" | "WITH_EDITORONLY_DATA").then_some(false);
        self.file.is_compiled(self.span(), &known) == Some(false)
    }

    /// Whether a test or an `#if` seems to keep a dedicated server from this. Gates cannot say so,
    /// since their server is also a listen server that acts for a remote player.
    pub fn avoids_dedicated_servers(self) -> bool {
        let as_server = |name: &str| (name == "UE_SERVER").then_some(true);
        self.conditions_through_helpers().any(rules_out_dedicated)
            || self.file.is_compiled(self.span(), &as_server) == Some(false)
    }

    /// Whether a shipping game compiles this node; `None` when an unknown macro decides.
    pub fn ships(self) -> Option<bool> {
        let project = self.project();
        let known = |name: &str| match name {
            "WITH_SERVER_CODE" => Some(true),
            _ => project.shipping_value(name, &Cell::new(MOST_DEFINES)),
        };
        self.file.is_compiled(self.span(), &known)
    }
}
