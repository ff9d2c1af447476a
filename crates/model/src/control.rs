//! Control flow within one function: what must hold, and what has run, at a node.

use crate::{Function, Kind, Node, Role, has_word, is_macro_name};

/// A test that is known to have had a certain result.
#[derive(Clone, Copy, Debug)]
pub struct Condition<'a> {
    /// With `!`, `== false` and `ensure(..)` taken off.
    pub test: Node<'a>,
    pub holds: bool,
}

impl<'a> Condition<'a> {
    /// This condition, then what it implies inside a helper that only returns a test.
    pub fn with_helpers_tests(self) -> Vec<Condition<'a>> {
        let call = self.test.origin().as_condition(self.holds);
        let test = call.test.callee().and_then(Function::only_result);
        let inner = test.into_iter().flat_map(|it| it.implied_conditions(call.holds));
        std::iter::once(self).chain(inner).collect()
    }
}

impl<'a> Node<'a> {
    /// The tested expression of a `check`, `verify` or `ensure`.
    pub fn asserted(self) -> Option<Node<'a>> {
        let rest = ["check", "verify", "ensure"]
            .iter()
            .find_map(|prefix| self.name().strip_prefix(prefix))?;
        let is_assertion =
            matches!(rest, "" | "f" | "Slow" | "fSlow" | "Msgf" | "Always" | "AlwaysMsgf");
        (self.kind() == Kind::Call && is_assertion).then(|| self.argument(0)).flatten()
    }

    /// Takes off what only restates a test: `!`, `== false`, `!= nullptr`, `ensure(..)`.
    pub fn as_condition(self, holds: bool) -> Condition<'a> {
        let truthiness =
            |node: Node<'_>| node.as_bool().or((node.kind() == Kind::Null).then_some(false));
        let inner = match (self.kind(), self.name()) {
            (Kind::Unary, "!") => self.value().map(|value| (value, !holds)),
            (Kind::Binary, operator @ ("==" | "!=")) => {
                self.operands().and_then(|(left, right)| {
                    let (value, literal) = truthiness(right)
                        .map(|literal| (left, literal))
                        .or(Some(right).zip(truthiness(left)))?;
                    Some((value, holds == (literal == (operator == "=="))))
                })
            }
            _ => self.asserted().map(|value| (value, holds)),
        };
        inner.map_or(Condition { test: self, holds }, |(value, holds)| value.as_condition(holds))
    }

    /// The sides of a `<`, `>` or their kin that gave `holds`, the larger first.
    pub fn ordered_operands(self, holds: bool) -> Option<(Node<'a>, Node<'a>)> {
        let (left, right) = self.operands()?;
        match (self.name(), holds) {
            (">" | ">=", true) | ("<" | "<=", false) => Some((left, right)),
            ("<" | "<=", true) | (">" | ">=", false) => Some((right, left)),
            _ => None,
        }
    }

    /// For `&&` or `||`: what the left side must give for the right side to run.
    pub(crate) fn continues_on(self) -> Option<bool> {
        match (self.kind(), self.name()) {
            (Kind::Binary, "&&") => Some(true),
            (Kind::Binary, "||") => Some(false),
            _ => None,
        }
    }

    /// The simple tests that must each have a known result for this one to give `holds`.
    /// A local flag is followed by the tests that it stands for.
    pub fn implied_conditions(self, holds: bool) -> Vec<Condition<'a>> {
        let condition = self.as_condition(holds);
        match condition.test.operands() {
            Some((left, right)) if condition.test.continues_on() == Some(condition.holds) => {
                [left, right]
                    .into_iter()
                    .flat_map(|side| side.implied_conditions(condition.holds))
                    .collect()
            }
            _ => {
                let named = condition.test.named_test();
                let meant = named.map(|test| test.implied_conditions(condition.holds));
                std::iter::once(condition).chain(meant.into_iter().flatten()).collect()
            }
        }
    }

    /// [`Node::implied_conditions`] without the flags that only name others.
    pub fn simple_conditions(self, holds: bool) -> impl Iterator<Item = Condition<'a>> {
        self.implied_conditions(holds).into_iter().filter(|it| it.test.named_test().is_none())
    }

    /// Everything in this code, each as the test that it restates, but for `&&` and `||`.
    pub(crate) fn simple_parts(self) -> impl Iterator<Item = Node<'a>> {
        let parts = self.descendants().map(|it| it.as_condition(true).test);
        parts.filter(|it| it.continues_on().is_none())
    }

    /// The pointer that this tests: `P` for `IsValid(P)`, for `P.IsValid()` and for `P` itself.
    pub fn tested_pointer(self) -> Node<'a> {
        self.children().next().filter(|_| self.is_call_to(&["IsValid"])).unwrap_or(self)
    }

    /// Whether this declares a bool that starts afresh in each call and is no other's alias.
    pub(crate) fn is_local_flag(self) -> bool {
        self.kind() == Kind::Variable
            && self.declared_type().name() == "bool"
            && !self.is_static()
            && !self.is_reference()
    }

    /// What a local flag stands for, as in `const bool bIsDue = Waited > Period;`.
    fn named_test(self) -> Option<Node<'a>> {
        let flag = self.local().filter(|it| self.kind() == Kind::Name && it.is_local_flag())?;
        let test = flag.value().filter(|it| !it.is_literal() && it.precedes(self))?;
        (flag.is_const() || !flag.is_reassigned()).then_some(test)
    }

    /// The statement in which this test decides about `site`: its own, or the one that tests the flag which it sets.
    pub fn deciding_statement(self, site: Node<'a>) -> Option<Node<'a>> {
        let holds_it = |flag: &Node<'a>| flag.named_test().is_some_and(|it| it.contains(self));
        let flag = site.conditions().into_iter().map(|it| it.test).find(holds_it);
        flag.map_or_else(|| self.statement(), |flag| flag.deciding_statement(site))
    }

    /// Every test that dominates this node, innermost first: enclosing branches and loops, the left
    /// side of `&&` and `||`, and the early exits and assertions before it.
    pub fn conditions(self) -> Vec<Condition<'a>> {
        let mut tests = Vec::new();
        for (child, parent) in std::iter::once(self).chain(self.ancestors()).zip(self.ancestors()) {
            let own_test = || parent.child(Role::Condition);
            match (parent.kind(), child.role()) {
                (Kind::If | Kind::Ternary, role @ (Role::Then | Role::Else)) => {
                    tests.extend(own_test().zip(Some(role == Role::Then)))
                }
                (Kind::Loop, Role::Body) if parent.name() != "do" => {
                    tests.extend(own_test().zip(Some(true)))
                }
                (Kind::Binary, Role::Right) => {
                    tests.extend(parent.child(Role::Left).zip(parent.continues_on()));
                }
                (Kind::Block | Kind::Case, _) if child.list() == Some(parent) => {
                    parent
                        .statements()
                        .take_while(|earlier| earlier.precedes(self))
                        .for_each(|earlier| earlier.tests_passed(&mut tests));
                }
                _ => {}
            }
        }
        tests.into_iter().flat_map(|(test, holds)| test.implied_conditions(holds)).collect()
    }

    /// [`Node::conditions`], each followed by what it implies inside a helper that only returns a test.
    pub fn conditions_through_helpers(self) -> impl Iterator<Item = Condition<'a>> {
        self.conditions().into_iter().flat_map(Condition::with_helpers_tests)
    }

    /// The test of each `if` or `?:` that this is in an arm of, up to what holds `other` too.
    pub(crate) fn arms_apart_from(self, other: Node<'a>) -> impl Iterator<Item = (Node<'a>, bool)> {
        let around = self.ancestors().take_while(move |it| !it.contains(other));
        around.filter(|it| matches!(it.role(), Role::Then | Role::Else)).filter_map(|arm| {
            Some((arm.parent()?.child(Role::Condition)?, arm.role() == Role::Then))
        })
    }

    /// Adds the tests whose results are known once this statement has completed.
    fn tests_passed(self, tests: &mut Vec<(Node<'a>, bool)>) {
        match (self.kind(), self.child(Role::Condition)) {
            (Kind::Statement, _) => {
                let asserted = self.value().and_then(Node::asserted).zip(Some(true));
                tests.extend(asserted.or_else(|| self.value()?.exit_test()))
            }
            (Kind::If, Some(test)) => {
                for (leaving, staying, holds) in
                    [(Role::Then, Role::Else, false), (Role::Else, Role::Then, true)]
                {
                    if self.child(leaving).is_some_and(Node::always_exits) {
                        tests.push((test, holds));
                        self.child(staying)
                            .into_iter()
                            .flat_map(Node::statements)
                            .for_each(|inner| inner.tests_passed(tests));
                    }
                }
            }
            _ => {}
        }
    }

    /// Whether every path through this statement leaves by `return`, `break`, `continue` or `goto`.
    pub fn always_exits(self) -> bool {
        match self.kind() {
            Kind::Return | Kind::Break | Kind::Continue | Kind::Goto => true,
            Kind::Block | Kind::Case => self.statements().any(Node::always_exits),
            Kind::If => [Role::Then, Role::Else]
                .iter()
                .all(|&role| self.child(role).is_some_and(Node::always_exits)),
            Kind::Statement => self.value().is_some_and(Node::is_returning_macro),
            _ => false,
        }
    }

    /// Whether this comes before `later` in a block that holds both, and in no branch of its own.
    pub fn always_precedes(self, later: Node<'_>) -> bool {
        self.precedes(later)
            && self.statement().and_then(Node::list).is_some_and(|it| it.contains(later))
    }

    /// Whether the block or `case` that this stands directly in holds `other`, at any depth.
    pub(crate) fn shares_block_with(self, other: Node<'_>) -> bool {
        self.statement().and_then(Node::parent).is_some_and(|it| it.is_list() && it.contains(other))
    }

    /// The statements that can run after this node's own, in order, up to the first unconditional `return`.
    /// Further turns of a loop are not followed.
    pub fn following(self) -> Vec<Node<'a>> {
        let mut found = Vec::new();
        let steps = std::iter::once(self).chain(self.ancestors()).zip(self.ancestors());
        for (child, parent) in steps.take_while(|(_, parent)| parent.kind() != Kind::Lambda) {
            if child.list() == Some(parent) && child.kind() != Kind::Case {
                for later in parent.statements().filter(|&later| self.precedes(later)) {
                    found.push(later);
                    if later.ends_way_from(self) {
                        return found;
                    }
                }
            } else if parent.kind() == Kind::Return {
                break;
            }
        }
        found
    }

    /// Whether this is a `return` in a block around `site`. One in a scope of its own may be under `#if`.
    pub(crate) fn ends_way_from(self, site: Node<'_>) -> bool {
        self.kind() == Kind::Return && self.parent().is_some_and(|it| it.contains(site))
    }

    /// Whether this node helps to decide a branch: it lies in the test of an `if`, loop, `switch`, `?:` or assertion.
    pub fn is_tested(self) -> bool {
        self.expressions_around()
            .any(|node| node.role() == Role::Condition || node.asserted().is_some())
    }

    /// Whether this suspends or ends a coroutine, in which a plain `return` does not compile.
    pub fn is_coroutine_step(self) -> bool {
        let keywords = ["co_await", "co_yield", "co_return"];
        matches!(self.kind(), Kind::Other | Kind::Return)
            && keywords.iter().any(|keyword| self.text().starts_with(keyword))
    }

    /// The statement that ends this code's way when no early exit is taken, even from an `else`.
    pub fn last_statement(self) -> Option<Node<'a>> {
        let last = self.statements().last()?;
        let leaves = last.child(Role::Then).is_some_and(Node::always_exits);
        last.child(Role::Else).filter(|_| leaves).map_or(Some(last), Node::last_statement)
    }

    /// What this call gives for the parameter that `mention` names, unless the callee changes it.
    pub(crate) fn passed_for(self, mention: Node<'_>) -> Option<Node<'a>> {
        let parameter = mention.local().filter(|it| it.sources().next().is_none())?;
        let position = parameter.parameter_position()?;
        let default = || self.callee()?.declaration().parameters().nth(position)?.value();
        self.argument(position).or_else(default)
    }

    /// Whether this call passes a literal that keeps its callee from getting to `site`.
    pub fn rules_out(self, site: Node<'_>) -> bool {
        let passed = |test: Node<'_>| {
            let value = self.passed_for(test)?.origin();
            value.as_bool().or((value.kind() == Kind::Null).then_some(false))
        };
        self.kind() == Kind::Call
            && site.conditions().iter().any(|known| passed(known.test) == Some(!known.holds))
    }

    /// The innermost loop whose body holds this node.
    pub fn enclosing_loop(self) -> Option<Node<'a>> {
        let is_around = |node: &Node<'a>| {
            matches!(node.kind(), Kind::Loop | Kind::RangeFor)
                && node.child(Role::Body).is_some_and(|body| body.contains(self))
        };
        self.ancestors().find(is_around)
    }

    /// Whether this is a log, profiling or debug-draw call, or a statement that is only one.
    pub fn is_logging(self) -> bool {
        let call = if self.kind() == Kind::Statement { self.value() } else { Some(self) };
        call.is_some_and(|call| {
            let name = call.name();
            // `CLOG`, `VLOG` and `LOGFMT` log, and these do not.
            let is_other_word = |word: &str| {
                ["DIALOG", "LOGIN", "LOGOUT", "LOGIC"].iter().any(|it| word.contains(it))
            };
            call.kind() == Kind::Call
                && (is_macro_name(name)
                    && name.split('_').any(|word| word.contains("LOG") && !is_other_word(word))
                    || name.contains("Log") && call.is_projects_log_macro()
                    || is_profiling_macro(name)
                    || name.starts_with("DrawDebug")
                    || matches!(name, "AddOnScreenDebugMessage" | "PrintString"))
        })
    }

    /// A project may spell its own as `QuestLog_Debug` or `LogWarning`.
    fn is_projects_log_macro(self) -> bool {
        let logs = |text: &str| has_word(text, &["Log"]);
        logs(self.name()) && self.project().defines(self.name()).any(logs)
    }
}

fn is_profiling_macro(name: &str) -> bool {
    const PREFIXES: [&str; 7] = [
        "TRACE_CPUPROFILER_",
        "TRACE_BOOKMARK",
        "TRACE_COUNTER_",
        "CSV_SCOPED_",
        "CSV_CUSTOM_STAT",
        "SCOPED_NAMED_EVENT",
        "LLM_SCOPE",
    ];
    PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || name.contains("SCOPE_CYCLE_")
        || name.contains("_DWORD_STAT")
}
