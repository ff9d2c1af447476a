//! Whether the tests before a node keep it from running frame after frame. A test that cannot be
//! read is taken to be a limit.

use rustc_hash::FxHashSet;

use super::sources::is_fast;
use crate::{Condition, Function, Kind, Link, Node, Property, Role, Type, Write, has_word};

/// How many calls away a write can still be what closes a latch.
const LATCH_DEPTH: usize = 4;

const CLOCKS: &[&str] =
    &["Time", "Timer", "Seconds", "Cooldown", "Elapsed", "Interval", "Rand", "Just", "Counter"];
/// Engine questions whose answer holds for many frames.
const LASTING: &[&str] = &[
    "IsFalling",
    "IsFlying",
    "IsSwimming",
    "IsCrouching",
    "IsMovingOnGround",
    "IsInputKeyDown",
    "IsNearlyZero",
    "IsZero",
    "IsPlayerControlled",
    "IsReplicatingMovement",
    "IsSimulatingPhysics",
    "GetIsReplicated",
    "GetHitResultUnderCursor",
];
const STOPS: &[&str] = &[
    "SetActorTickEnabled",
    "SetComponentTickEnabled",
    "SetTickFunctionEnable",
    "ClearTimer",
    "Destroy",
    "EndTask",
    "FinishLatentTask",
];

#[derive(Clone, Copy)]
pub(super) enum Pace<'a> {
    Steady,
    /// Behind this test that a position or rotation has changed.
    WhileMoving(Node<'a>),
    Limited,
}

pub(super) fn pace(site: Node<'_>) -> Pace<'_> {
    if site.ships() == Some(false) || stops_its_driver(site) || drains_a_queue(site) {
        return Pace::Limited;
    }
    let switches = site.ancestors().filter(|node| node.kind() == Kind::Switch);
    let subjects = switches.filter_map(|switch| switch.child(Role::Condition));
    let conditions =
        site.conditions().into_iter().chain(subjects.map(|test| Condition { test, holds: true }));
    // What held when a lambda was bound says nothing about each time that it runs.
    let is_own = |it: &Condition<'_>| site.lambda().is_none_or(|lambda| lambda.contains(it.test));
    let mut pace = Pace::Steady;
    for condition in conditions.filter(is_own) {
        if is_short_wait(condition)
            || is_long_press(condition)
            || sends_either_way(condition.test, site)
        {
            continue;
        } else if is_movement_test(condition) {
            pace = Pace::WhileMoving(condition.test);
        } else if !can_keep_holding(condition.test, site) || is_latch(condition.test) {
            return Pace::Limited;
        }
    }
    pace
}

/// Whether the branch that holds `site` also turns the tick or timer off.
fn stops_its_driver(site: Node<'_>) -> bool {
    let block = site.ancestors().find_map(Node::list);
    let mut statements = block.into_iter().flat_map(Node::statements);
    let stops = |call: Node<'_>| {
        call.is_call_to(STOPS) || call.is_call_to(&["Deactivate"]) && call.is_on_self()
    };
    statements.any(|statement| statement.value().is_some_and(stops))
}

/// Whether `site` is in a loop over a list that the same function empties, so that each item is sent once.
fn drains_a_queue(site: Node<'_>) -> bool {
    let Some(around) = site.enclosing_loop() else { return false };
    let head = around.child(Role::Range).or_else(|| around.child(Role::Condition));
    let mut lists = head.into_iter().flat_map(Node::influences).filter_map(Node::property);
    let copy = head.and_then(Node::local);
    // One that is emptied first is filled afresh each time.
    let follows_read = |call: Node<'_>| {
        around.precedes(call) || copy.is_some_and(|it| !it.is_reference() && it.precedes(call))
    };
    let is_swapped_in = |mention: Node<'_>| {
        let swap = mention.parent().filter(|it| it.is_swap());
        swap.is_some_and(|it| {
            it.precedes(around) && it.arguments().any(|other| other.property().is_some())
        })
    };
    let empties = |mention: Node<'_>| {
        mention.root() == site.root()
            && mention.parent().is_some_and(|call| {
                call.is_call_to(&["MoveTemp"])
                    || call.is_call_to(&["Reset", "Empty"]) && follows_read(call)
            })
    };
    lists.any(|list| list.ty().element().is_some() && list.uses().any(empties))
        || copy.is_some_and(|it| it.uses().any(is_swapped_in))
}

/// `Elapsed >= Interval` or `Now > Last + Interval`, with an interval of about a frame.
fn is_short_wait(Condition { test, holds }: Condition<'_>) -> bool {
    test.ordered_operands(holds).is_some_and(|(elapsed, limit)| {
        let is_frame_time = |node: &Node<'_>| has_word(node.name(), &["Seconds", "Delta", "Dt"]);
        let sums = elapsed.property().map(|sum| sum.writes()).unwrap_or_default();
        let added = sums.into_iter().filter_map(|write| write.value());
        let is_time =
            added.chain([elapsed]).flat_map(Node::influences).any(|it| is_frame_time(&it));
        let interval = if limit.name() == "+" { limit.child(Role::Right) } else { Some(limit) };
        is_time && interval.is_some_and(is_fast)
    })
}

/// `Held += DeltaSeconds; if (Held > 0.2f)`, where only the player's next press or release sets the time back.
fn is_long_press(Condition { test, holds }: Condition<'_>) -> bool {
    let Some((elapsed, limit)) = test.ordered_operands(holds) else { return false };
    let Some(clock) = elapsed.property().filter(|it| !it.is_blueprint_visible()) else {
        return false;
    };
    let is_at_start =
        |write: &Write<'_>| write.node.function().is_some_and(Function::runs_at_start);
    let is_fixed = || {
        limit.is_literal() || limit.property().is_some_and(|it| it.writes().iter().all(is_at_start))
    };
    let (own, others): (Vec<_>, Vec<_>) =
        clock.writes().into_iter().partition(|it| it.node.root() == test.root());
    let adds_time = |write: &Write<'_>| {
        let step = write.as_increment().filter(|it| it.is_up).and_then(|it| it.amount);
        step.is_some_and(Node::names_parameter)
    };
    let is_input = |it: Function<'_>| {
        it.callers().next().is_some() && it.callers().all(|caller| caller.link == Link::Input)
    };
    let writers = others.iter().filter_map(|it| it.node.function());
    let mut resets = writers.filter(|it| !it.runs_at_start()).peekable();
    !own.is_empty()
        && own.iter().all(adds_time)
        && resets.peek().is_some()
        && resets.all(is_input)
        && is_fixed()
}

/// Whether both arms of the `if` that makes `test` have the same call as `site`.
fn sends_either_way<'a>(test: Node<'a>, site: Node<'a>) -> bool {
    let sends = |arm: Node<'_>| {
        arm.statements().filter_map(Node::value).any(|call| call.is_call_to(&[site.name()]))
    };
    let choice = test.deciding_statement(site).filter(|choice| choice.contains(site));
    choice.is_some_and(|it| {
        [Role::Then, Role::Else].iter().all(|&arm| it.child(arm).is_some_and(sends))
    })
}

/// `A != B` or `!A.Equals(B)` on vectors or rotations, with no tolerance to wait for.
fn is_movement_test(Condition { test, holds }: Condition<'_>) -> bool {
    let is_tolerance = |it: Node<'_>| it.is_literal() && it.as_number().is_none_or(|it| it > 0.01);
    let tests_change = match (test.kind(), test.name()) {
        (Kind::Binary, "||" | "&&") => {
            return test.children().any(|side| is_movement_test(side.as_condition(holds)));
        }
        (Kind::Binary, "!=") => holds,
        (Kind::Binary, "==") => !holds,
        (Kind::Call, "Equals") => !holds && !test.argument(1).is_some_and(is_tolerance),
        _ => false,
    };
    let is_pose = |side: Node<'_>| {
        side.ty().map_or_else(|| has_word(side.name(), &["Location", "Rotation"]), is_spatial)
    };
    tests_change && test.children().take(2).any(is_pose)
}

fn is_spatial(ty: Type<'_>) -> bool {
    let is_engine_type = |ty: Type<'_>| {
        let prefixes = ["FVector", "FRotator", "FQuat", "FTransform", "FRepMovement"];
        prefixes.iter().any(|prefix| ty.name().starts_with(prefix))
    };
    let fields = ty.class().filter(|class| !class.is_a("UObject")).map(|class| class.properties());
    is_engine_type(ty) || fields.into_iter().flatten().any(|field| is_engine_type(field.ty()))
}

/// Whether a test reads a state, not an event or a clock.
fn can_keep_holding<'a>(test: Node<'a>, site: Node<'a>) -> bool {
    let test = test.as_condition(true).test;
    if test.kind() == Kind::Binary && matches!(test.name(), "&&" | "||") {
        return test.children().all(|side| can_keep_holding(side, site));
    }
    // A flag that is set more than once may ask about more than the machine.
    if test.local().is_some_and(|it| it.declared_type().name() == "bool" && it.is_reassigned()) {
        return false;
    }
    let is_zero_test = test.is_call_to(&["IsNearlyEqual"])
        && test.arguments().take(2).any(|it| it.as_number() == Some(0.0));
    if is_zero_test
        || test.is_call_to(LASTING)
        || test.is_existence_test()
        || asks_only_machine(test)
    {
        return true;
    }
    if test.influences().iter().any(is_clock) || test.is_net_test() {
        return false;
    }
    // Code after an early exit is the usual case; code inside a branch may be the rare one.
    let is_early_exit = test.deciding_statement(site).is_some_and(|it| !it.contains(site));
    let origin = test.origin();
    match origin.kind() {
        _ if origin != test => can_keep_holding(origin, site),
        Kind::Name | Kind::Member => test.local().is_none_or(|it| it.kind() == Kind::Parameter),
        Kind::Bool => true,
        Kind::Binary => is_early_exit || compares_state(test),
        // Taking a snapshot of a movement works on every frame.
        Kind::Call if test.object().and_then(Node::local).is_some_and(is_snapshot) => true,
        Kind::Call => test.callee().is_some_and(|helper| {
            helper.is_sound()
                && (is_early_exit || helper.is_const())
                && !helper.nodes().any(|node| is_clock(&node))
        }),
        _ => false,
    }
}

fn is_clock(node: &Node<'_>) -> bool {
    node.name() == "%"
        || has_word(node.name(), CLOCKS)
        || node.local().is_some_and(|local| local.is_static())
}

/// Whether `test` asks which machine this is, with no lambda, and no helper that reads a clock or changes state.
fn asks_only_machine(test: Node<'_>) -> bool {
    let is_limit = |node: Node<'_>| {
        is_clock(&node) || node.as_write().is_some_and(|it| it.property().is_some())
    };
    let may_limit = |call: Node<'_>| {
        let helpers = call.callee().into_iter().flat_map(|it| it.with_callees(2));
        call.called_lambda().is_some() || helpers.flat_map(Function::nodes).any(is_limit)
    };
    test.is_net_test() && !test.origin().calls().any(may_limit)
}

fn is_snapshot(local: Node<'_>) -> bool {
    local.kind() == Kind::Variable && local.value().is_none() && is_spatial(local.declared_type())
}

/// `Mode == EMode::Flying`, `Axis != 0`, `Speed > 0`, `Abs(Axis) > DeadZone`.
fn compares_state(test: Node<'_>) -> bool {
    let Some((left, right)) = test.operands() else { return false };
    let compares = |state: Node<'_>, constant: Node<'_>, exceeds: &str| {
        let is_enumerator = constant.kind() == Kind::Name && !constant.qualifier().is_empty();
        let axis = state.argument(0).filter(|_| state.is_call_to(&["Abs"]));
        is_enumerator && state.local().is_none()
            || axis.is_some_and(Node::names_parameter) && test.name() == exceeds
            || constant.as_number() == Some(0.0) && ["!=", "==", exceeds].contains(&test.name())
    };
    compares(left, right, ">") || compares(right, left, "<")
}

/// Whether what the test reads is changed afterwards, here or by the code that it lets through.
fn is_latch(test: Node<'_>) -> bool {
    let reads = members_read(test);
    if reads.is_empty() {
        return false;
    }
    let changes = |write: Write<'_>, member: Property<'_>| {
        write.path().first().is_some_and(|(changed, _)| changed.id == member.id)
    };
    let is_closed_here = test.root().writes().any(|write| {
        let counts = !write.replaces_value();
        reads
            .iter()
            .any(|&(member, at)| changes(write, member) && (counts || !write.node.precedes(at)))
    });
    is_closed_here || {
        let later = test.statement().into_iter().chain(test.following());
        let functions: FxHashSet<_> = later.flat_map(|it| it.consequences(LATCH_DEPTH)).collect();
        let mut writes = functions.into_iter().flat_map(Function::writes);
        writes.any(|write| reads.iter().any(|&(member, _)| changes(write, member)))
    }
}

/// The members that a test depends on, through locals and helpers, each with where it is read.
fn members_read(test: Node<'_>) -> Vec<(Property<'_>, Node<'_>)> {
    if test.kind() != Kind::Binary && asks_only_machine(test) {
        return Vec::new();
    }
    let nodes =
        if test.is_existence_test() { test.descendants().collect() } else { test.influences() };
    let mut reads = Vec::new();
    for node in nodes {
        let helpers = node.callee().map(|helper| helper.with_callees(1)).unwrap_or_default();
        let mentions = helpers.into_iter().flat_map(Function::nodes).chain([node]);
        reads.extend(mentions.filter_map(Node::property).map(|member| (member, node)));
    }
    reads
}
