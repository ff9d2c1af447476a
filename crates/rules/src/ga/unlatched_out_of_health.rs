mod listeners;

use uelint_model::{
    Class, Condition, Function, Kind, Link, Node, Property, Role, has_word, names_death,
    names_health,
};

use self::listeners::{listeners_latch, reads_back_a_change};
use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "GA-10",
    name: "unlatched-out-of-health",
    level: Level::Warning,
    summary: "A death signal fires on every change at zero health, or only once ever.",
    problem: "A handler of health changes broadcasts whenever health is zero, and neither it nor its listeners remember that they \
              already did. Or an attribute set's latch is set and never cleared, though the set can outlive a death. \
              It is info when the handler also marks the death, since whatever deals damage may test that mark, \
              and when other code of the class keeps damage from the dead.",
    silence: "One hit at a time kills once. It takes a second pellet, a burn tick or a respawn to show.",
    symptom: "One death pays out twice, or a respawned player cannot die.",
    guardrail: "Latch the signal, and clear the latch when health recovers.",
    bad: "if (GetHealth() <= 0.0f)\n{\n\tOnDepleted.Broadcast();\n}",
    good: "if (GetHealth() <= 0.0f && !bDepleted)\n{\n\tOnDepleted.Broadcast();\n}\nbDepleted = GetHealth() <= 0.0f;",
    limits: "Latches in Blueprint listeners, and immunity that an effect grants on death. A listener that only starts an ability is taken as latched, as is one that leaves early on engine state which it goes on to set.",
    fix: None,
};

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let signals = cx.calls_named(&["Broadcast", "BroadcastMessage"]);
    let mut findings: Vec<_> = signals.into_iter().filter_map(finding).collect();
    findings.dedup_by(|later, earlier| later.symbol == earlier.symbol);
    findings
}

fn finding(signal: Node<'_>) -> Option<Finding> {
    let site = deciding_site(signal)?;
    let conditions = site.conditions();
    let emptied = conditions.iter().find(|&&known| health_is_empty(known) == Some(true))?;
    let handler = site.function().filter(|&function| handles_change(function))?;
    if let Some((latch, test)) = conditions.iter().find_map(|&known| stuck_latch(known)) {
        let message = format!(
            "`{}` is set at the first death and never cleared, so after a respawn or revival `{}` stays silent. Clear it when health recovers.",
            latch.name(),
            handler.name()
        );
        return Some(Finding::new(&RULE, test.location(), latch.qualified_name(), message));
    }
    if falls_past_zero(emptied.test.origin(), handler)
        || is_latched(signal, 2)
        || [signal, site].into_iter().any(stops_further_changes)
        || listeners_latch(signal)
    {
        return None;
    }
    let delegate = signal.object().filter(|_| signal.name() == "Broadcast").unwrap_or(signal);
    let reports_change =
        has_word(delegate.name(), &["Changed", "Change", "Updated", "Damaged", "Hit"]);
    if reports_change && !names_death(delegate.name()) {
        return None;
    }
    let message = format!(
        "`{}` fires `{}` on every change that leaves health at zero, so a second hit on the dead counts as a second death. Latch it, and clear the latch when health recovers.",
        handler.name(),
        delegate.name()
    );
    let finding = Finding::new(&RULE, delegate.location(), handler.qualified_name(), message);
    let finding = finding
        .warning_if(!marks_death(signal) && !marks_death(site) && !turns_damage_away(handler));
    Some(finding.related(emptied.test.location(), "true again on each later change"))
}

/// The signal, or the one call of a helper that does nothing else.
fn deciding_site(signal: Node<'_>) -> Option<Node<'_>> {
    let function = signal.function()?;
    let is_idle = |call: Node<'_>| {
        signal.contains(call) || call.is_in_logging() || call.is_call_to(&["IsBound"])
    };
    let only_signals = || {
        function.calls().all(is_idle)
            && function.writes().next().is_none()
            && function.overriders().next().is_none()
    };
    match Vec::from_iter(function.all_callers().take(2)).as_slice() {
        [only] if only.link == Link::Call && only.site.is_on_self() && only_signals() => {
            Some(only.site)
        }
        _ => Some(signal),
    }
}

/// What a known result says about health, if it is about health.
fn health_is_empty(known: Condition<'_>) -> Option<bool> {
    known.with_helpers_tests().into_iter().find_map(|known| {
        let known = known.test.origin().as_condition(known.holds);
        Some(known.test.as_health_test()?.when_empty == known.holds)
    })
}

/// A test for exactly zero passes once at most, where the handler subtracts from health and never bounds it.
fn falls_past_zero<'a>(test: Node<'a>, handler: Function<'a>) -> bool {
    let test = test.as_condition(true).test;
    let test =
        test.callee().and_then(Function::only_result).unwrap_or(test).as_condition(true).test;
    let Some(health) = test.as_health_test().and_then(|it| it.health.property()) else {
        return false;
    };
    let mut changes = handler.writes().filter(|it| it.property() == Some(health)).peekable();
    matches!(test.name(), "==" | "IsNearlyZero")
        && changes.peek().is_some()
        && changes.all(|it| it.as_increment().is_some_and(|step| !step.is_up))
}

/// A plain property's OnRep runs only when the value differs, so it is its own latch.
fn handles_change(function: Function<'_>) -> bool {
    function.is_attribute_listener()
        || function.class().is_some_and(Class::is_attribute_set)
        || changes_health(function)
}

fn changes_health(function: Function<'_>) -> bool {
    function.nodes().any(|node| match node.as_attribute_use() {
        Some(found) => found.written_value().is_some() && names_health(found.attribute.name()),
        None => node
            .as_write()
            .and_then(|write| write.property())
            .is_some_and(|p| names_health(p.name())),
    })
}

/// Whether a test here, or in every caller, can tell the first time from the second.
fn is_latched(site: Node<'_>, depth: u32) -> bool {
    let Some(function) = site.function() else { return false };
    let callers: Vec<_> = function.direct_callers().collect();
    let in_callers = || {
        depth > 0
            && !callers.is_empty()
            && callers.iter().all(|caller| is_latched(caller.site, depth - 1))
    };
    let vetoes = || {
        let gate =
            function.class().and_then(|class| class.find_function("PreGameplayEffectExecute"));
        let is_verdict =
            |node: Node<'_>| node.statement().is_some_and(|it| it.kind() == Kind::Return);
        let mut tests = gate
            .into_iter()
            .flat_map(Function::nodes)
            .filter(|&it| it.is_tested() || is_verdict(it));
        tests.any(|node| names_death(node.name()) || node.as_health_test().is_some())
    };
    let tests = site.conditions().into_iter().filter(|it| !it.test.is_call_to(&["IsBound"]));
    tests.flat_map(Condition::with_helpers_tests).any(remembers) || in_callers() || vetoes()
}

fn remembers(known: Condition<'_>) -> bool {
    let is_memory = |node: Node<'_>| {
        let name = node.name();
        let is_flag = node.property().is_some_and(|member| {
            matches!(member.ty().name(), "bool" | "uint8" | "uint32")
                || member.ty().enumerators().is_some()
        });
        is_flag
            || names_death(name)
            || reads_back_a_change(node)
            || name.starts_with("Has") && has_word(name, &["Tag", "Tags"])
            || has_word(
                name,
                &["Old", "Previous", "Prev", "Last", "Before", "Was", "Delta", "Changed", "Actual"],
            )
    };
    let differs = match known.holds {
        true => known.test.name() == "!=",
        false => matches!(known.test.name(), "==" | "IsNearlyEqual"),
    };
    // `Min(Amount, Health)` is zero once health is.
    let is_taken = |node: Node<'_>| {
        node.is_call_to(&["Min"]) && node.arguments().any(|it| names_health(it.name()))
    };
    let is_change_test = differs && known.test.descendants().any(|node| names_health(node.name()))
        || known.test.children().map(Node::origin).any(is_taken);
    match health_is_empty(known) {
        Some(is_empty) => !is_empty,
        None => {
            is_change_test
                || known
                    .test
                    .descendants()
                    .flat_map(|node| [node].into_iter().chain(node.origin().descendants()))
                    .any(is_memory)
        }
    }
}

fn branch_of(signal: Node<'_>) -> Option<Node<'_>> {
    let statement = signal.statement()?;
    statement.list().or(statement.parent())
}

/// Destroying the actor, unbinding the handler or refilling health leaves no second time.
fn stops_further_changes(signal: Node<'_>) -> bool {
    let branch = branch_of(signal);
    let refills = |node: Node<'_>| {
        let is_health = |it: Node<'_>| names_health(it.name());
        let value = match node.kind() {
            Kind::Assign if node.name() == "=" => {
                node.operands().filter(|it| is_health(it.0)).map(|it| it.1)
            }
            Kind::Call if node.name().starts_with("Set") && is_health(node) => node.argument(0),
            _ => None,
        };
        value.is_some_and(|it| has_word(it.name(), &["Max", "Default", "Starting", "Initial"]))
    };
    let mut steps = branch.into_iter().flat_map(Node::statements).filter_map(Node::value);
    let calls = || branch.into_iter().flat_map(Node::calls);
    let unbinds = |call: Node<'_>| {
        let delegate = call.object().filter(|_| call.name().starts_with("Remove"));
        let attribute = delegate.and_then(|it| it.origin().argument(0)?.identified_attribute());
        attribute.is_some_and(|it| names_health(it.name()))
    };
    steps.any(refills)
        || calls().filter_map(Node::own_helper).flat_map(Function::calls).any(unbinds)
        || calls().any(|call| {
            call.is_call_to(&[
                "Destroy",
                "SetCanBeDamaged",
                "SetActorEnableCollision",
                "Clear",
                "Remove",
                "RemoveAll",
                "RemoveDynamic",
            ])
        })
}

/// A flag or tag set beside the signal may keep further damage away, where that cannot be seen.
fn marks_death(signal: Node<'_>) -> bool {
    let Some(branch) = branch_of(signal) else { return false };
    let is_consulted = |flag: Property<'_>| {
        flag.is_replicated()
            || flag
                .uses()
                .any(|mention| !mention.is_assigned() && mention.kind() != Kind::Initializer)
    };
    let mut flags = branch.writes().filter_map(|write| write.property());
    flags.any(|flag| names_death(flag.name()) && is_consulted(flag))
        || branch.calls().any(|call| {
            call.name().starts_with("Add")
                && has_word(call.name(), &["Tag", "Tags"])
                && has_word(call.name(), &["Loose"])
        })
}

/// Whether other code of the class stops taking damage, or leaves early once health is gone.
fn turns_damage_away(handler: Function<'_>) -> bool {
    let refuses = |node: Node<'_>| {
        node.is_call_to(&["SetCanBeDamaged"])
            && node.argument(0).and_then(Node::as_bool) == Some(false)
    };
    let spares_the_dead = |call: Node<'_>| {
        call.callee().is_some_and(changes_health)
            && call.conditions().into_iter().any(|known| health_is_empty(known) == Some(false))
    };
    let mut calls =
        handler.class().into_iter().flat_map(Class::functions).flat_map(Function::calls);
    calls.any(|call| refuses(call) || spares_the_dead(call))
}

/// A flag of an attribute set that must be false here, and that play only ever sets to true.
fn stuck_latch(known: Condition<'_>) -> Option<(Property<'_>, Node<'_>)> {
    let latch =
        known.test.property().filter(|_| !known.holds && known.test.kind() == Kind::Name)?;
    let set = latch.class().filter(|class| class.is_attribute_set())?;
    let mut writes = latch.writes();
    writes.retain(|write| write.node.function().is_some_and(|function| !function.is_constructor()));
    let only_sets = writes.iter().all(|write| write.value().and_then(Node::as_bool) == Some(true));
    let escapes = latch.is_blueprint_writable()
        || latch.uses().any(|mention| mention.role() == Role::Argument && !mention.is_in_logging());
    (!writes.is_empty() && only_sets && !escapes && !dies_with_its_actor(set))
        .then_some((latch, known.test))
}

/// A set that only pawns and props create goes when they do. One on a player state stays.
fn dies_with_its_actor(set: Class<'_>) -> bool {
    let creates = |call: &Node<'_>| {
        call.template_argument()
            .and_then(|ty| ty.class())
            .is_some_and(|class| class.derives_from(set))
    };
    let creations = set.project().calls_named("CreateDefaultSubobject").filter(creates);
    let owners: Vec<_> = creations.filter_map(Node::class).collect();
    !owners.is_empty() && !owners.iter().any(|owner| owner.is_a("APlayerState"))
}

#[cfg(test)]
mod tests;
