//! The predicates of a house rule that ask the project model.
//!
//! Where the model does not know, a predicate and its `not-` form are both false.

use tree_sitter::{QueryPredicate, QueryPredicateArg};
use uelint_model::{Class, Project, SourceFile, Span};

use super::Match;
use crate::spelling;

const OPERATORS: [(&str, Question, bool); 7] = [
    ("#runs-on?", Question::RunsOn, true),
    ("#in-class?", Question::InClass, true),
    ("#not-in-class?", Question::InClass, false),
    ("#is-a?", Question::IsA, true),
    ("#not-is-a?", Question::IsA, false),
    ("#in-function?", Question::InFunction, true),
    ("#not-in-function?", Question::InFunction, false),
];

/// Those that tree-sitter answers itself, listed for spelling suggestions.
const TEXT_OPERATORS: [&str; 6] =
    ["#eq?", "#not-eq?", "#match?", "#not-match?", "#any-of?", "#not-any-of?"];

const CONTEXTS: [&str; 4] = ["server-only", "client", "client-only", "unknown"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    RunsOn,
    InClass,
    IsA,
    InFunction,
}

/// Asks whether a capture fits any of the arguments.
pub(super) struct Predicate {
    question: Question,
    wanted: bool,
    capture: u32,
    arguments: Vec<String>,
}

impl Predicate {
    pub fn new(written: &QueryPredicate) -> Result<Self, String> {
        let operator = format!("#{}", written.operator);
        let Some(&(_, question, wanted)) = OPERATORS.iter().find(|known| known.0 == operator)
        else {
            let known = [&OPERATORS.map(|known| known.0)[..], &TEXT_OPERATORS].concat();
            return Err(spelling::unknown("predicate", &operator, &known));
        };
        let usage = || format!("`{operator}` takes a capture, then one or more names");
        let [QueryPredicateArg::Capture(capture), rest @ ..] = &*written.args else {
            return Err(usage());
        };
        let names = rest.iter().map(|argument| match argument {
            QueryPredicateArg::String(name) => Some(name.to_string()),
            QueryPredicateArg::Capture(_) => None,
        });
        let arguments: Option<Vec<_>> = names.collect();
        let arguments = arguments.filter(|names| !names.is_empty()).ok_or_else(usage)?;
        let is_unknown =
            |name: &&String| question == Question::RunsOn && !CONTEXTS.contains(&&***name);
        match arguments.iter().find(is_unknown) {
            Some(name) => Err(spelling::unknown("net context", name, &CONTEXTS)),
            None => Ok(Self { question, wanted, capture: *capture, arguments }),
        }
    }

    pub fn holds(&self, found: &Match, project: &Project, file: &SourceFile) -> bool {
        let answer = found.capture(self.capture).and_then(|span| self.ask(span, project, file));
        answer == Some(self.wanted)
    }

    /// A base that is not indexed could derive from anything.
    fn is_ancestor_of(&self, class: Class<'_>) -> Option<bool> {
        let found = class.is_any(&self.arguments);
        (found || class.has_known_ancestry()).then_some(found)
    }

    fn ask(&self, span: Span, project: &Project, file: &SourceFile) -> Option<bool> {
        let mut names = self.arguments.iter().map(String::as_str);
        match self.question {
            Question::RunsOn => {
                let node = project.node_at(&file.path, span)?;
                let reach = node.runs_on();
                // A branch for clients is theirs, even where no caller is known.
                let is_clients = !reach.possible.is_empty() && node.is_behind_client_test();
                Some(names.any(|context| match context {
                    "server-only" => reach.is_server_only(),
                    "client" => reach.reaches_client() || is_clients,
                    "client-only" => reach.is_client_only() || is_clients,
                    _ => reach.is_unknown() && !is_clients,
                }))
            }
            Question::InClass => self.is_ancestor_of(project.class_at(&file.path, span.start)?),
            Question::IsA => {
                let name = span.of(&file.text);
                let class = project.class(name);
                let is_plain =
                    class.is_some_and(|it| it.file().is_some() && it.reflection().is_none());
                let by_prefix =
                    !is_plain && names.any(|it| ancestors_by_prefix(name).contains(&it));
                class.and_then(|class| self.is_ancestor_of(class)).or(by_prefix.then_some(true))
            }
            Question::InFunction => {
                let function = project.function_at(&file.path, span.start)?;
                let suffix = function
                    .definition()
                    .unwrap_or(function.declaration())
                    .name()
                    .strip_prefix(function.name())
                    .unwrap_or_default();
                let mut names = names.map(|name| name.strip_suffix(suffix).unwrap_or(name));
                Some(names.any(|name| function.name() == name || function.qualified_name() == name))
            }
        }
    }
}

/// Unreal's header tool makes a class's prefix show these.
fn ancestors_by_prefix(name: &str) -> &'static [&'static str] {
    let is_one_word = name.chars().all(char::is_alphanumeric) && name.contains(char::is_lowercase);
    match name.as_bytes() {
        [b'A', b'A'..=b'Z', ..] if is_one_word => &["AActor", "UObject"],
        [b'U', b'A'..=b'Z', ..] if is_one_word => &["UObject"],
        _ => &[],
    }
}
