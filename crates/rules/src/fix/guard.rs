//! The authority guard: the test that compiles in the enclosing class, placed where it skips nothing that must run.

mod authority_test;
mod dependents;
mod loops;
mod pointers;
mod prediction;
mod refusal;

use uelint_model::{Function, Kind, Node, Role, Rpc, words};

use self::authority_test::Test;
use self::dependents::relied_on;
use self::pointers::{left_half_spawned, left_null, with_set_up};
use self::prediction::{
    fills_unsent_fields, has_local_effects, is_below_unplaced_callback, needed_on_clients,
    predicted_elsewhere,
};
use self::refusal::{failed_outputs, refusal};
use super::{
    Layout, are_built_together, include, insert_after, is_built_whole, prepend_to_block, replace,
};
use crate::{Edit, Finding, Fix, Safety};

/// Adds the guard that keeps clients from `sites`, or says what to do where no guard would be correct.
pub(crate) fn with_guard<'a>(
    finding: Finding,
    function: Function<'a>,
    sites: &[Node<'a>],
) -> Finding {
    match guard(function, sites) {
        Ok(fix) => finding.fix(fix),
        Err(advice) => finding.help(advice),
    }
}

fn guard<'a>(function: Function<'a>, sites: &[Node<'a>]) -> Result<Fix, String> {
    let is_players_own = sites.iter().any(|it| it.is_left_to_own_player());
    let never_on_server = "The server does not get here for a remote player, so a guard would leave the change to nobody. Send a Server RPC, and make it there.";
    if let Some(advice) = needed_on_clients(function)
        .or_else(|| is_players_own.then(|| never_on_server.to_owned()))
        .or_else(|| predicted_elsewhere(function, sites))
        .or_else(|| fills_unsent_fields(function, sites))
    {
        return Err(advice);
    }
    let test = Test::inside(function, sites).ok_or(
        "No authority test is known to compile here. Guard the callers, or ask the owning actor, as in `GetTypedOuter<AActor>()->HasAuthority()` where it is the outer.",
    )?;
    let has_other_work = function.overrides_external()
        || function.rpc().is_some()
        || function.nodes().any(asks_role)
        || (function.is_run_by_clients()
            || is_below_unplaced_callback(function, 2)
            || !reports_outcome(function) && has_local_effects(function))
            && !is_all_about(function, sites);
    let early = || {
        let skipped: Vec<_> = function.body().into_iter().collect();
        Some((vec![early_return(function, &test)?], skipped))
    };
    let around = || {
        let skipped = with_set_up(sites)?;
        Some((wrap(&skipped, &test)?, skipped))
    };
    let placed = if has_other_work {
        around().or_else(|| early().filter(|_| is_all_about(function, sites)))
    } else {
        // With only the change skipped, a result would still tell the caller that it was made.
        early().or_else(|| around().filter(|_| !reports_outcome(function)))
    };
    let (edits, skipped) = placed.ok_or_else(|| {
        if !has_other_work && reports_outcome(function) {
            return format!("Return a result that means failure where `{}`.", test.fails);
        }
        let why = match function.runs_on().is_server_only() {
            true => "No early return fits here",
            false => "An early return would skip code that clients may need",
        };
        format!("{why}. Put the change inside `if ({})`.", test.holds)
    })?;
    if let Some(advice) = left_null(function, &skipped)
        .or_else(|| left_half_spawned(&skipped))
        .or_else(|| relied_on(function, &skipped))
    {
        return Err(advice);
    }
    let header = test.header.and_then(|header| include(function.definition()?, header, []));
    Ok(Fix::new(
        format!("Add an authority guard to `{}`", function.name()),
        Safety::Unsafe,
        header.into_iter().chain(edits),
    ))
}

fn asks_role(node: Node<'_>) -> bool {
    let parts_machines = |result: bool| {
        node.machines_where(result).is_server_only()
            && node.machines_where(!result).is_client_only()
    };
    match node.kind() {
        Kind::Call => node.is_net_test() && !node.is_existence_test(),
        // Where there is a result, an early return is the better guard.
        _ => {
            matches!(node.name(), "==" | "!=" | "<")
                && !node.function().is_some_and(reports_outcome)
                && node.children().all(|it| it.kind() != Kind::Null)
                && [true, false].into_iter().any(parts_machines)
        }
    }
}

fn is_super_statement(statement: Node<'_>) -> bool {
    matches!(statement.kind(), Kind::Statement | Kind::Declaration)
        && statement.calls().any(Node::is_super_call)
}

/// Whether the statement only leaves early, or announces a change.
fn is_bookkeeping(statement: Node<'_>) -> bool {
    let announces = |call: Node<'_>| {
        call.is_logging()
            || call.callee().is_some_and(|callee| {
                callee.is_rep_notify() || callee.callers().any(|it| it.function.is_rep_notify())
            })
            || call.name().contains("DIRTY")
            || call.is_call_to(&[
                "Broadcast",
                "ForceNetUpdate",
                "FlushNetDormancy",
                "MarkItemDirty",
                "MarkArrayDirty",
            ])
    };
    match statement.kind() {
        Kind::Return => true,
        Kind::Statement => {
            statement.value().is_some_and(|value| value.asserted().is_some() || announces(value))
        }
        Kind::If => {
            statement.child(Role::Else).is_none()
                && statement
                    .child(Role::Then)
                    .is_some_and(|then| then.statements().all(is_bookkeeping))
        }
        _ => false,
    }
}

/// Whether the function does nothing but make the changes at `sites`.
fn is_all_about(function: Function<'_>, sites: &[Node<'_>]) -> bool {
    let mut statements = function
        .body()
        .into_iter()
        .flat_map(Node::statements)
        .skip_while(|&statement| is_super_statement(statement));
    statements.all(|statement| serves(statement, sites))
}

/// Whether the statement makes one of the changes at `sites`, prepares it or announces it, and does nothing else.
fn serves(statement: Node<'_>, sites: &[Node<'_>]) -> bool {
    let uses_site = |node: Node<'_>| {
        node.local().is_some_and(|local| sites.iter().any(|&site| local.contains(site)))
    };
    let is_branch = |part: &Node<'_>| matches!(part.role(), Role::Then | Role::Else | Role::Body);
    let mut inner = statement.children().filter(is_branch).flat_map(Node::statements);
    statement.kind() == Kind::Declaration
        || is_bookkeeping(statement)
        || sites.iter().any(|&site| statement.contains(site)) && inner.all(|it| serves(it, sites))
        || statement.descendants().any(uses_site)
}

/// Clients ask a getter too, whatever it sets up on the way.
fn is_getter(function: Function<'_>) -> bool {
    words(function.name()).next() == Some("Get")
        && function.returns().any(|it| it.value().is_some())
}

fn is_coroutine(function: Function<'_>) -> bool {
    function.nodes().any(|it| it.is_coroutine_step() && it.lambda().is_none())
}

fn reports_outcome(function: Function<'_>) -> bool {
    let gives_nothing = function.returns_void()
        || is_coroutine(function) && function.returns().all(|it| it.value().is_none());
    !gives_nothing && !function.declaration().is_reference() && !is_getter(function)
}

fn early_return(function: Function<'_>, test: &Test) -> Option<Edit> {
    let body = function.body().filter(|_| function.definitions().count() == 1)?;
    let is_unconditional = |statement: Node<'_>| are_built_together(statement, body);
    let leading = body
        .children()
        .take_while(|&statement| is_super_statement(statement) && is_unconditional(statement))
        .last();
    let is_skipped = |call: &Node<'_>| leading.is_none_or(|leading| leading.precedes(*call));
    let is_needed = |call: Node<'_>| {
        call.is_super_call()
            || call.is_call_to(&["EndAbility", "K2_EndAbility"])
            || call.rpc() == Some(Rpc::Server) && !call.is_guarded()
    };
    if is_getter(function)
        || is_coroutine(function)
        || function.calls().filter(is_skipped).any(is_needed)
    {
        return None;
    }
    let (outputs, value) = (failed_outputs(function)?, refusal(function)?);
    let snippet = format!("if ({})\n{{\n{outputs}\treturn{value};\n}}", test.fails);
    Some(match leading {
        Some(statement) => insert_after(statement, &format!("\n{snippet}")),
        None => prepend_to_block(body, &format!("{snippet}\n")),
    })
}

/// Puts each statement inside `if (authority)`; neighbours share one.
fn wrap(statements: &[Node<'_>], test: &Test) -> Option<Vec<Edit>> {
    let file = statements.first()?.file();
    let layout = Layout::of(file);
    let is_movable = |statement: &Node<'_>| {
        let span = statement.span();
        statement.kind() == Kind::Statement
            && statement.lambda().is_none()
            && statement.parent().is_some_and(|parent| parent.kind() == Kind::Block)
            && !statement.is_macros_body()
            && is_built_whole(*statement)
            && layout.starts_line(span.start)
            && layout.ends_line(span.end)
    };
    let are_neighbours = |a: &Node<'_>, b: &Node<'_>| {
        layout.line_stop(a.span().end) + layout.line_end.len() as u32
            == layout.line_start(b.span().start)
    };
    let edit = |run: &[Node<'_>]| {
        let span = uelint_model::Span {
            start: run[0].span().start,
            end: layout.line_stop(run[run.len() - 1].span().end),
        };
        let indentation = layout.indentation(span.start);
        let body: Vec<String> = span
            .of(file.text())
            .lines()
            .map(|line| format!("\t{}", line.strip_prefix(indentation).unwrap_or(line)))
            .collect();
        let code =
            layout.lines(&format!("if ({})\n{{\n{}\n}}", test.holds, body.join("\n")), indentation);
        replace(file, span, code.trim_start())
    };
    // Guards around some steps of a longer change would leave clients with half of it.
    let is_whole = statements.chunk_by(are_neighbours).count() == 1
        || statements[0].function()?.overrides_external();
    (is_whole && statements.iter().all(is_movable))
        .then(|| statements.chunk_by(are_neighbours).map(edit).collect())
}

#[cfg(test)]
mod tests;
