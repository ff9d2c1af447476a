//! Statements that stop some machines with no branch in sight: assertions, guard macros and fatal logs.

use super::macro_sense::macro_sense;
use super::truth::truth;
use super::{Machines, Reach};
use crate::{Function, Kind, Node, Role, has_word, is_macro_name};

/// Who gets past an expression statement: an assertion, a guard macro, or a helper that asserts.
pub(super) fn passes(expression: Node<'_>, depth: u32) -> Reach {
    if !matches!(expression.kind(), Kind::Call | Kind::Name) {
        return Reach::EVERYWHERE;
    }
    if never_returns(expression) && !stops_for_want_of_object(expression, depth) {
        return Reach::NOWHERE;
    }
    if let Some(test) = expression.asserted().or_else(|| asserted_by_name(expression)) {
        return if test.is_literal() { Reach::EVERYWHERE } else { truth(test, depth).when_true };
    }
    if let Some((test, holds)) = expression.exit_test() {
        return truth(test, depth).when(holds);
    }
    let (project, name) = (expression.project(), expression.name());
    let stops_clients = |body: &str| {
        let asserts = ["check", "ensure", "verify"].iter().any(|word| body.contains(word));
        macro_sense(body).is_some_and(|is_authority| {
            if body.contains("return") { !is_authority } else { asserts && is_authority }
        })
    };
    if project.inputs.conventions.authority_guards.iter().any(|guard| guard == name)
        || project.defines(name).any(stops_clients)
    {
        return Reach::exactly(Machines::AUTHORITY);
    }
    // A macro that may forward the call and return lets unknown clients past.
    let may_forward = |body: &str| body.contains("return") && body.contains("Server");
    if project.defines(name).any(may_forward) {
        return Reach::at_least(Machines::AUTHORITY);
    }
    let helper =
        expression.callee().filter(|_| expression.rpc().is_none()).zip(depth.checked_sub(1));
    helper.map_or(Reach::EVERYWHERE, |(helper, depth)| asserted_on_entry(helper, depth))
}

/// Some of these do return in a shipping build, as `check(HasAuthority())` does, but say as much of the author's intent.
fn never_returns(call: Node<'_>) -> bool {
    call.is_call_to(&["checkNoEntry", "unimplemented"])
        || call.is_call_to(&["UE_LOG", "UE_LOGFMT"])
            && call.argument(1).is_some_and(|it| it.name() == "Fatal")
}

/// To stop because this machine has no game mode is the crash, and no guard against it.
fn stops_for_want_of_object(stop: Node<'_>, depth: u32) -> bool {
    let test = stop.ancestors().find_map(|it| it.child(Role::Condition));
    let parts = test.into_iter().flat_map(Node::simple_parts);
    let mut asked = parts.filter(|&it| truth(it, depth).is_about_machines()).peekable();
    asked.peek().is_some() && asked.all(Node::is_existence_test)
}

/// The test of a studio's own assertion, such as `GAME_CHECK(..)`, which is often defined out of sight.
fn asserted_by_name(call: Node<'_>) -> Option<Node<'_>> {
    let test = call.argument(0).filter(|test| !test.is_literal())?;
    let name = call.name();
    let is_one_case = is_macro_name(name) || name.bytes().all(|byte| byte.is_ascii_lowercase());
    let asserts = || {
        let name = name.to_ascii_lowercase();
        ["check", "ensure", "verify", "assert"].iter().any(|word| name.contains(word))
            && !has_word(&name, &["false", "not"])
    };
    (is_one_case && asserts() && call.callee().is_none()).then_some(test)
}

/// Who survives the assertions that a function starts with.
pub(super) fn asserted_on_entry(function: Function<'_>, depth: u32) -> Reach {
    let statements = function.body().into_iter().flat_map(Node::statements);
    let tests = statements.map_while(|statement| {
        statement.value().filter(|_| statement.kind() == Kind::Statement)?.asserted()
    });
    tests
        .filter(|test| !test.is_literal())
        .fold(Reach::EVERYWHERE, |passing, test| passing & truth(test, depth).when_true)
}
