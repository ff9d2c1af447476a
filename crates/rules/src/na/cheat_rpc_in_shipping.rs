use uelint_model::{Class, Function, Kind, Node, Rpc, Span, has_phrase, has_word};

use super::owner::{players_can_send, runs_for_clients};
use crate::fix::{Layout, replace};
use crate::{Context, Finding, Fix, Level, Rule, Safety};

pub(super) static RULE: Rule = Rule {
    id: "NA-10",
    name: "cheat-rpc-in-shipping",
    level: Level::Warning,
    summary: "A Server RPC that cheats, or runs a client's console command, is in shipping builds.",
    problem: "Any client can call any Server RPC on an actor that it owns. This one runs a command string, or is a cheat or debug \
              entry by its name and effect. It is a warning when the body ships unprotected, and info when a test at run time \
              protects it, only its class, its category or the word `Dev` marks it, or it forwards a client to an ordinary function. Where \
              the body is compiled out already, nothing is left to change, so it is shown only when the rule is selected.",
    silence: "Hiding the menu, key or console removes the way in for honest players only.",
    symptom: "A modified client gives itself items, kills others or runs server commands in the released game.",
    guardrail: "Compile the body out of shipping builds, and confirm it in a packaged build. The declaration has to stay: \
                UnrealHeaderTool rejects a `UFUNCTION` inside `#if !UE_BUILD_SHIPPING`.",
    bad: "void AHero::ServerCheatHeal_Implementation()\n{\n\tHealth = MaxHealth;\n}",
    good: "void AHero::ServerCheatHeal_Implementation()\n{\n#if !UE_BUILD_SHIPPING\n\tHealth = MaxHealth;\n#endif\n}",
    limits: "Cheats with innocent names, macros set in Build.cs, and whether a permission test in the body is a good one.",
    fix: Some(
        "Wraps the inside of `_Implementation` in `#if !UE_BUILD_SHIPPING`. It is not offered where the RPC may be an ordinary one, is for administrators or the host, or changes the map.",
    ),
};

const RUNS_COMMAND: &[&str] = &[
    "ConsoleCommand",
    "ExecuteConsoleCommand",
    "Exec",
    "ProcessConsoleExec",
    "CallFunctionByNameWithArguments",
];

const PRIVILEGES: &[&str] = &[
    "Admin",
    "Admins",
    "Password",
    "Permission",
    "Moderator",
    "Access Level",
    "Is Host",
    "Lobby Leader",
];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    cx.functions().filter(|&function| players_can_send(function)).filter_map(finding).collect()
}

fn runs_client_command(call: &Node<'_>) -> bool {
    let is_parameter = |node: Node<'_>| {
        node.local().is_some_and(|local| {
            local.kind() == Kind::Parameter && local.declared_type().name() == "FString"
        })
    };
    let from_client = |node: Node<'_>| node.origin().descendants().any(is_parameter);
    call.is_call_to(RUNS_COMMAND) && call.arguments().flat_map(Node::descendants).any(from_client)
}

/// Whether the name of the RPC, its class or its category hints that it is not for players.
pub(super) fn is_developers_tool(rpc: Function<'_>) -> bool {
    let category = rpc.reflection().and_then(|it| it.value("Category"));
    let mut names = rpc.class().map(Class::own_name).into_iter().chain([rpc.name()]);
    names.any(|it| has_word(it, &["Cheat", "Cheats", "Debug", "Dev", "Developer"]))
        || category.is_some_and(|it| has_word(it, &["Cheat", "Cheats"]))
}

fn is_named_as_cheat(rpc: Function<'_>) -> bool {
    has_word(rpc.name(), &["Cheat", "Cheats", "Debug"])
        || has_phrase(rpc.name(), &["God Mode", "No Clip"])
}

/// Whether the RPC is the client's way into an ordinary function, which a host calls directly.
fn only_forwards(rpc: Function<'_>) -> bool {
    let mut callees = rpc.calls().filter_map(Node::callee);
    callees.any(|callee| {
        rpc.callers().any(|caller| caller.function == callee)
            && !is_named_as_cheat(callee)
            && !callee.has_specifier("Exec")
    })
}

/// The statements that do something, where the name says that the RPC is a cheat.
fn cheat_effects(rpc: Function<'_>) -> Vec<Node<'_>> {
    let is_named = is_named_as_cheat(rpc) || is_developers_tool(rpc);
    let is_defence = has_word(&rpc.qualified_name(), &["Anti", "Report", "Detected"]);
    let changes_game = |statement: &Node<'_>| {
        let only_shows = |value: Node<'_>| {
            value.rpc() == Some(Rpc::Client)
                || has_word(value.name(), &["Draw", "Print", "Log", "Dump"])
        };
        statement.kind() == Kind::Statement
            && !statement.is_logging()
            && !statement.value().is_none_or(only_shows)
    };
    rpc.nodes().filter(|_| is_named && !is_defence).filter(changes_game).collect()
}

/// Whether the test fails in a shipping game, or asks for a privilege.
fn is_lock(test: Node<'_>) -> bool {
    const BUILDS: &[&str] = &["Cheat Manager", "Cheats", "Editor", "Shipping", "Developer"];
    let mut names = test
        .descendants()
        .filter(|it| it.kind() != Kind::Text)
        .flat_map(|it| [it.name(), it.origin().name()]);
    names.any(|name| has_phrase(name, BUILDS) || has_phrase(name, PRIVILEGES))
}

/// Whether `node` runs only once such a test has passed. A comparison can be written either way round.
fn is_behind_lock(node: Node<'_>) -> bool {
    node.conditions().iter().any(|known| {
        let is_either_way =
            known.test.kind() == Kind::Binary || has_word(known.test.name(), &["Shipping"]);
        (known.holds || is_either_way) && is_lock(known.test)
    })
}

/// Whether `effect` is behind such a test, here or all through its helper, or one that only the host passes.
pub(super) fn is_locked(effect: Node<'_>) -> bool {
    let helper = effect.value().and_then(Node::callee).filter(|_| effect.kind() == Kind::Statement);
    let is_work = |it: &Node<'_>| it.kind() == Kind::Statement && !it.is_logging();
    let mut work = helper.into_iter().flat_map(Function::nodes).filter(is_work).peekable();
    !runs_for_clients(effect)
        || is_behind_lock(effect)
        || work.peek().is_some() && work.all(is_behind_lock)
}

/// Whether the validator turns the caller away. A test of the arguments lets anyone in who sends good ones.
fn refuses_caller(validator: Function<'_>) -> bool {
    let refuses = |value: Node<'_>| {
        value.as_bool() != Some(true)
            && (is_lock(value) || !value.descendants().any(Node::names_parameter))
    };
    validator.returns().any(|exit| {
        exit.ships() == Some(true)
            && exit.value().is_some_and(refuses)
            && exit.conditions().is_empty()
    })
}

/// Remote administration, the host's own console and a change of map are features of the released game.
fn is_a_feature(rpc: Function<'_>) -> bool {
    let mut nodes = rpc.nodes().chain(rpc.validator().into_iter().flat_map(Function::nodes));
    let shows_it = |it: Node<'_>| match it.kind() {
        Kind::Function => false,
        Kind::Text => {
            has_word(it.name(), &["Admin"])
                || has_word(it.name(), &["ServerTravel", "Travel"]) && !it.is_tested()
        }
        _ => {
            has_phrase(it.name(), PRIVILEGES)
                || !runs_for_clients(it) && it.is_call_to(RUNS_COMMAND)
        }
    };
    !is_named_as_cheat(rpc) && nodes.any(shows_it)
}

/// Whether a shipping game compiles `effect`, gets to it, and finds anything in the helper that it calls.
fn runs_in_shipping(effect: Node<'_>) -> Option<bool> {
    let is_shipped_exit = |it: Node<'_>| it.kind() == Kind::Return && it.ships() == Some(true);
    let statements = effect.function()?.body()?.statements();
    let returns_first = statements.take_while(|it| !it.contains(effect)).any(is_shipped_exit);
    let helper =
        effect.value().and_then(Node::callee).filter(|it| it.overriders().next().is_none());
    let is_emptied = helper.and_then(Function::body).is_some_and(|body| {
        let mut alive = body.statements().filter(|it| it.ships() != Some(false));
        body.statements().next().is_some()
            && alive.all(|it| it.kind() == Kind::Return && it.calls().next().is_none())
    });
    if returns_first || is_emptied { Some(false) } else { effect.ships() }
}

fn finding(rpc: Function<'_>) -> Option<Finding> {
    let commands: Vec<Node<'_>> = rpc.calls().filter(runs_client_command).collect();
    let what = if commands.is_empty() {
        "is a cheat or debug entry"
    } else {
        "runs a console command that the client chooses"
    };
    let is_certain = !commands.is_empty() || is_named_as_cheat(rpc) && !only_forwards(rpc);
    let effects = if commands.is_empty() { cheat_effects(rpc) } else { commands };
    let is_refused = rpc.validator().is_some_and(refuses_caller);
    let shipping = effects.iter().find(|effect| {
        runs_in_shipping(**effect) == Some(true) && !is_locked(**effect) && !is_refused
    });
    let (name, first) = (rpc.name(), effects.first()?);
    let message = match shipping {
        Some(_) => format!(
            "Server RPC `{name}` {what}, and its body is in shipping builds, where any client can call it. Compile the body out."
        ),
        None if runs_in_shipping(*first) == Some(true) => {
            format!(
                "Server RPC `{name}` {what}, and only a test at run time protects it in shipping builds. Compile the body out."
            )
        }
        None => format!(
            "Server RPC `{name}` {what}. Its body is under `#if`, but its declaration ships. Confirm in a packaged build that it does nothing."
        ),
    };
    let level = match shipping {
        Some(_) if is_certain => Level::Warning,
        _ if effects.iter().all(|it| runs_in_shipping(*it) == Some(false)) => Level::Off,
        _ => Level::Info,
    };
    let finding = Finding::new(&RULE, rpc.location(), rpc.qualified_name(), message)
        .level(level)
        .related(rpc.declaration().location(), "any owning client can call this");
    let is_needless = runs_in_shipping(*first) == Some(true) && is_certain && !is_a_feature(rpc);
    Some(finding.fix(compile_out(rpc).filter(|_| is_needless)))
}

fn compile_out(rpc: Function<'_>) -> Option<Fix> {
    let body = rpc.body().filter(|_| rpc.definitions().count() == 1)?;
    // The rest of the file may use a macro that is defined here.
    if body.text().contains("#define") {
        return None;
    }
    let (file, inside, close) = (body.file(), body.span().start + 1, body.span().end - 1);
    let layout = Layout::of(file);
    let (start, end) = ("#if !UE_BUILD_SHIPPING", layout.line_end);
    let opening = if layout.ends_line(inside) {
        (layout.line_stop(inside), format!("{end}{start}"))
    } else {
        (inside, format!("{end}{start}{end}"))
    };
    let closing = if layout.starts_line(close) {
        (layout.line_start(close), format!("#endif{end}"))
    } else {
        (close, format!("{end}#endif{end}"))
    };
    let edits = [opening, closing].map(|(offset, text)| replace(file, Span::at(offset), text));
    Some(Fix::new("Compile the body out of shipping builds", Safety::Unsafe, edits))
}

#[cfg(test)]
mod tests;
