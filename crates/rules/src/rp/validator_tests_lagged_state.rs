use uelint_model::{Condition, Function, Kind, Node, Property, Role, Rpc, Write, has_word, words};

use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "RP-13",
    name: "validator-tests-lagged-state",
    level: Level::Warning,
    summary: "A validator's result depends on state, time or distance that lag can change.",
    problem: "A validator that returns false disconnects the player. This one tests something that may have changed on the server \
              while the call was on its way, so an honest client can fail it.",
    silence: "With no latency, the client and the server always agree.",
    symptom: "Players on poor connections are dropped mid-fight, with no cheat involved.",
    guardrail: "Reject only impossible input in the validator. Test state, rate and range in `_Implementation`, and return quietly.",
    bad: "bool AGun::ServerFire_Validate()\n{\n\treturn Ammo > 0;\n}",
    good: "void AGun::ServerFire_Implementation()\n{\n\tif (Ammo <= 0)\n\t{\n\t\treturn;\n\t}\n\n\tFire();\n}",
    limits: "State that only Blueprints change, and how much slack a limit leaves, unless it is a distance of 100 m or more.",
    fix: None,
};

/// How many locals and getters a result is followed through.
const DEPTH: u32 = 4;
const CLOCKS: [&str; 6] = [
    "GetTimeSeconds",
    "GetRealTimeSeconds",
    "GetServerWorldTimeSeconds",
    "TimeSince",
    "TimeSeconds",
    "IsTimerActive",
];
const MATCH_STATE: [&str; 4] =
    ["HasMatchEnded", "HasMatchStarted", "IsMatchInProgress", "GetMatchState"];
const ABILITY_STATE: [&str; 4] = [
    "HasMatchingGameplayTag",
    "HasAnyMatchingGameplayTags",
    "HasAllMatchingGameplayTags",
    "GetTagCount",
];
const MOTION: [&str; 10] = [
    "IsMovingOnGround",
    "IsOverlappingActor",
    "GetActorLocation",
    "GetComponentLocation",
    "GetPawnViewLocation",
    "GetDistanceTo",
    "GetSquaredDistanceTo",
    "GetHorizontalDistanceTo",
    "GetVelocity",
    "IsFalling",
];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let is_validator = |function: &Function<'_>| {
        function
            .validated()
            .is_some_and(|rpc| rpc.rpc() == Some(Rpc::Server) && !rpc.is_called_only_by_server())
    };
    cx.functions().filter(is_validator).filter_map(finding).collect()
}

/// The expressions that can make `function` give anything but true.
fn deciders(function: Function<'_>) -> Vec<Node<'_>> {
    let by_macro = function.calls().filter(|call| call.name() == "RPC_VALIDATE");
    let mut found: Vec<_> = by_macro.filter_map(|call| call.argument(0)).collect();
    let last = function.body().and_then(Node::last_statement);
    let refuses_last =
        last.filter(|it| it.kind() == Kind::Return).and_then(Node::value).and_then(Node::as_bool)
            == Some(false);
    for value in function.returns().filter_map(Node::value) {
        match value.as_bool() {
            Some(true) if !refuses_last => {}
            Some(_) => found.extend(value.conditions().iter().map(|condition| condition.test)),
            None => found.push(value),
        }
    }
    found.sort();
    found
}

/// Whether a tag's first part says who the player is, which lag does not change.
fn names_standing(tag: Node<'_>) -> bool {
    let tag = tag.origin();
    let name = tag.descendants().find(|it| it.kind() == Kind::Text).unwrap_or(tag).name();
    let first = words(name).find(|word| !word.eq_ignore_ascii_case("Tag"));
    first.is_some_and(|word| has_word(word, &["Role", "Admin", "Team", "Faction"]))
}

fn changes_in_play(property: Property<'_>) -> bool {
    let is_limit = has_word(property.name(), &["Max", "Maximum", "Min", "Minimum", "Limit"]);
    // No honest player loses a privilege, or commits a violation, by lag.
    let is_standing = has_word(property.name(), &["Admin", "Violations"]);
    let is_set_up = |function: Function<'_>| {
        function.is_outside_replication()
            || function.name() == "BeginPlay"
            || has_word(function.name(), &["Init", "Initialize", "Setup", "Login"])
    };
    let is_attribute = property.ty().is_a("FGameplayAttributeData");
    let is_written = || {
        property
            .writes()
            .iter()
            .any(|write| !write.node.function().is_some_and(|it| it.is_part_of(is_set_up)))
    };
    property.class().is_some() && !is_limit && !is_standing && (is_attribute || is_written())
}

/// The first node beneath `expression` whose value lag can change, and what that value is.
fn lagged(expression: Node<'_>, depth: u32) -> Option<(Node<'_>, String)> {
    let deeper = depth.checked_sub(1)?;
    expression.descendants().find_map(|node| {
        if let Some(local) = node.local().filter(|local| local.kind() == Kind::Variable) {
            let sources = local.sources().filter(|it| !local.is_pointer() && it.precedes(node));
            let mut inputs = sources.flat_map(|it| choices_of(it, node).chain([it]));
            return inputs.find_map(|it| lagged(it, deeper));
        }
        if node.object().is_some() && is_part_of_local(node) {
            return None;
        }
        let what = if let Some(getter) = node.callee().filter(|_| !is_only_a_way_in(node)) {
            deciders(getter).into_iter().find_map(|inner| lagged(inner, deeper))?.1
        } else if let Some(property) = node.property_read() {
            let counts =
                !is_only_a_way_in(node) || property.is_replicated() && picks_what_to_match(node);
            (counts && changes_in_play(property)).then(|| format!("`{}`", property.name()))?
        } else if let Some(read) = node.as_attribute_use() {
            changes_in_play(read.attribute).then(|| format!("`{}`", read.attribute.name()))?
        } else if node.is_call_to(&ABILITY_STATE)
            && node.object().is_some_and(|it| it.is_a("UAbilitySystemComponent"))
            && !node.argument(0).is_some_and(names_standing)
        {
            "an ability system's tags".to_owned()
        } else if node.is_call_to(&MATCH_STATE) {
            "the state of the match".to_owned()
        } else if node.kind() != Kind::Name && CLOCKS.contains(&node.name()) {
            (!bounds_the_future(node)).then(|| "the clock".to_owned())?
        } else {
            (node.is_call_to(&MOTION) && !has_wide_margin(node))
                .then(|| "an actor's movement".to_owned())?
        };
        Some((node, what))
    })
}

/// The tests that decide whether a flag is given `value` before `mention`.
fn choices_of<'a>(value: Node<'a>, mention: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let around =
        value.ancestors().take_while(move |it| value.as_bool().is_some() && !it.contains(mention));
    around.filter_map(|it| it.child(Role::Condition))
}

/// `Stamp <= Now + Slack`, which a late call passes all the more easily.
fn bounds_the_future(clock: Node<'_>) -> bool {
    let kept = clock.parent().filter(|it| it.kind() == Kind::Variable);
    let needed = clock.function().map(requirements).unwrap_or_default();
    let is_bound = |now: Node<'_>| {
        let has_slack = |sum: Node<'_>| {
            sum.name() == "+"
                && sum.children().filter_map(Node::constant_number).any(|it| it >= 1.0)
        };
        let mut orders = needed.iter().filter_map(|it| it.test.ordered_operands(it.holds));
        orders.any(|(sum, stamp)| {
            now.parent() == Some(sum) && has_slack(sum) && stamp.names_parameter()
        })
    };
    kept.map_or_else(|| is_bound(clock), |local| local.uses().all(is_bound))
}

/// Whether `motion` is held against a distance that nobody covers while a call is on its way.
fn has_wide_margin(motion: Node<'_>) -> bool {
    const CENTIMETRES: f64 = 10_000.0;
    let is_comparison = |it: &Node<'_>| matches!(it.name(), "<" | "<=" | ">" | ">=");
    let kept = motion.ancestors().find(|it| it.kind() == Kind::Variable);
    let is_flag = |it: &Node<'_>| it.descendants().any(|it| is_comparison(&it));
    let motion = kept.filter(|it| !is_flag(it)).and_then(|it| it.uses().next()).unwrap_or(motion);
    let sides = motion.ancestors().find(is_comparison).and_then(Node::operands);
    let distance = sides.and_then(|(left, right)| {
        let (measured, limit) = if left.contains(motion) { (left, right) } else { (right, left) };
        let is_squared = |it: Node<'_>| has_word(it.origin().name(), &["Squared", "Square"]);
        let is_world_size = limit.descendants().any(|it| it.name().ends_with("WORLD_MAX"));
        let number = limit.constant_number().or(is_world_size.then_some(f64::MAX))?;
        Some(if is_squared(measured) || is_squared(limit) { number.sqrt() } else { number })
    });
    distance.is_some_and(|it| it >= CENTIMETRES)
}

/// A field or method of a parameter, or of a local that starts with a value, is as lagged as the whole.
fn is_part_of_local(field: Node<'_>) -> bool {
    let parts = std::iter::successors(Some(field), |it| it.object().filter(|_| !it.is_arrow()));
    let local = parts.last().and_then(Node::local);
    local.is_some_and(|it| it.kind() == Kind::Parameter || it.initializer().is_some())
}

/// Whether `node` only leads to the value that counts: an object, a pointer, or a container asked for its size.
fn is_only_a_way_in(node: Node<'_>) -> bool {
    let is_pointer = node.ty().is_some_and(|ty| ty.is_a("UObject"))
        || node.property().is_some_and(|it| it.declaration().is_pointer());
    let is_sized =
        node.parent().is_some_and(|call| call.is_call_to(&["Num", "Max", "IsValidIndex"]));
    is_pointer || is_sized
}

/// Whether `pointer`, or something behind it, must equal another value, as in `Weapon->Delay == Delay`.
/// That may be fixed for each object, but the client can still be holding the last one.
fn picks_what_to_match(pointer: Node<'_>) -> bool {
    let field = pointer.parent().filter(|it| it.object() == Some(pointer));
    let side = field.unwrap_or(pointer);
    side.parent().is_some_and(|test| {
        (matches!(test.name(), "==" | "!=") || test.is_call_to(&["IsNearlyEqual"]))
            && test.children().take(2).all(|it| it.kind() != Kind::Null && !it.is_literal())
    })
}

/// Whether the test is of a sum of what the client has sent through this RPC, such as the time that it has simulated.
/// A late call adds nothing to that.
fn checks_a_tally<'a>(test: Node<'a>, rpc: Function<'a>) -> bool {
    let added = |write: &Write<'a>| write.as_increment().filter(|it| it.is_up)?.amount;
    let adds_input = |write: &Write<'a>| {
        write.node.function().is_some_and(|it| it.is_part_of(|whole| whole == rpc))
            && added(write).is_some_and(|it| it.descendants().any(Node::names_parameter))
    };
    let mut members =
        test.influences().into_iter().filter(|it| it.is_on_self()).filter_map(Node::property);
    members.any(|member| {
        let mut writes = member.writes();
        writes.retain(|it| !it.node.function().is_some_and(Function::is_set_up));
        !writes.is_empty() && writes.iter().all(adds_input)
    })
}

/// A replicated pointer without which the validator refuses, and which the server clears in play.
fn lost_object(validator: Function<'_>) -> Option<(Node<'_>, String)> {
    // The client's own requests arrive in order, so it knows what they have cleared.
    let is_servers_doing = |function: Function<'_>| {
        !function.is_part_of(|it| {
            it.is_outside_replication() || it.rpc().is_some() && !it.is_called_only_by_server()
        })
    };
    let clears = |write: Write<'_>| {
        write.value().is_some_and(|it| it.kind() == Kind::Null)
            && write.node.function().is_some_and(is_servers_doing)
    };
    requirements(validator).into_iter().filter(|it| it.holds).find_map(|known| {
        let pointer = known.test.tested_pointer();
        let member = pointer
            .property_read()
            .filter(|it| it.is_replicated() && it.writes().into_iter().any(clears))?;
        Some((pointer, format!("`{}`", member.name())))
    })
}

/// What is known on every path on which `validator` accepts.
fn requirements<'a>(validator: Function<'a>) -> Vec<Condition<'a>> {
    let accepting =
        validator.returns().filter_map(Node::value).filter(|it| it.as_bool() != Some(false));
    let holding = |value: Node<'a>| -> Vec<Condition<'a>> {
        value.conditions().into_iter().chain(value.implied_conditions(true)).collect()
    };
    let common = |mut all: Vec<Condition<'a>>, next: Vec<Condition<'a>>| {
        all.retain(|known| next.iter().any(|it| (it.test, it.holds) == (known.test, known.holds)));
        all
    };
    accepting.map(holding).reduce(common).unwrap_or_default()
}

fn finding(validator: Function<'_>) -> Option<Finding> {
    let rpc = validator.validated()?;
    let mut deciders = deciders(validator).into_iter().filter(|&it| !checks_a_tally(it, rpc));
    let (node, what) =
        deciders.find_map(|decider| lagged(decider, DEPTH)).or_else(|| lost_object(validator))?;
    let message = format!(
        "`{}` depends on {what}, which can differ on the server by the time the call arrives, so lag can disconnect an honest player. Test it in `_Implementation`, and return quietly.",
        validator.name()
    );
    Some(Finding::new(&RULE, node.location(), validator.qualified_name(), message))
}

#[cfg(test)]
mod tests;
