//! The things that run code every frame.

use crate::{Caller, Class, Condition, Function, Kind, Link, Node, Role, has_word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    Tick,
    /// An axis, or `Triggered` on an action that is held or moved.
    Input,
    Timer,
    Loop,
}

/// A timer of this many seconds or fewer fires on most frames of a 30 Hz server.
const FAST_TIMER: f64 = 0.05;

const TICKS: &[&str] = &[
    "Tick",
    "TickActor",
    "TickComponent",
    "PlayerTick",
    "NativeTick",
    "TickTask",
    "NotifyTick",
    "NativeUpdateAnimation",
    "AsyncPhysicsTickActor",
    "OnMovementUpdated",
    "PostProcessInput",
    "UpdateRotation",
    "PerformMovement",
    "ReplicateMoveToServer",
    "PhysCustom",
    "UpdateCharacterStateBeforeMovement",
    "UpdateCharacterStateAfterMovement",
    "DrawHUD",
];
const CONTINUOUS: &[&str] =
    &["Move", "Movement", "Look", "Turn", "Steer", "Steering", "Throttle", "Pitch", "Yaw", "Held"];
/// Calls that make sense only when they are made frame after frame.
const STEERING: &[&str] = &[
    "AddMovementInput",
    "AddInputVector",
    "AddControllerYawInput",
    "AddControllerPitchInput",
    "AddYawInput",
    "AddPitchInput",
    "GetDeltaSeconds",
    "GetWorldDeltaSeconds",
];
/// Axes that move in single notches.
const NOTCHED: &[&str] = &["Wheel", "Scroll", "Switch", "Cycle", "Select", "Zoom"];
/// Words that make a button of a name such as `EndTurn` or `ClickToMove`.
const BUTTONS: &[&str] = &[
    "Click", "Start", "Stop", "End", "Toggle", "Pressed", "Released", "Item", "To", "Order",
    "Command",
];

pub(super) fn is_tick(function: Function<'_>) -> bool {
    TICKS.contains(&function.name()) && function.overrides_external()
}

/// What runs `site` every frame without another call in between, and where to show it.
pub(super) fn driver_of(site: Node<'_>) -> Option<(Driver, Node<'_>)> {
    if let Some(endless) = site.enclosing_loop().filter(|&around| repeats_freely(around, site)) {
        return Some((Driver::Loop, endless));
    }
    if let Some(lambda) = site.lambda() {
        return Some((lambda_driver(lambda)?, lambda));
    }
    let function = site.function()?;
    if is_tick(function) {
        return (!function.class().is_some_and(ticks_seldom)).then(|| (Driver::Tick, site.root()));
    }
    function.callers().find_map(|caller| Some((binding_driver(caller, function)?, caller.site)))
}

/// Whether the class turns its own tick off for good, or gives it an interval that may be long.
fn ticks_seldom(class: Class<'_>) -> bool {
    let setting = |name: &str, setters: &[&str]| {
        class.lineage().find_map(|class| {
            let nodes = class.functions().flat_map(Function::nodes);
            let values = nodes.filter_map(|node| match node.operands() {
                Some((place, value)) if node.kind() == Kind::Assign && place.name() == name => {
                    place.object().filter(|tick| tick.is_on_self()).and(Some(value))
                }
                _ => node.argument(0).filter(|_| node.is_call_to(setters) && node.is_on_self()),
            });
            values.last()
        })
    };
    let interval = setting("TickInterval", &["SetActorTickInterval", "SetComponentTickInterval"]);
    interval.is_some_and(|it| it.constant_number() != Some(0.0) && !is_fast(it))
        || setting("bCanEverTick", &[]).and_then(Node::as_bool) == Some(false)
}

/// Whether a period in seconds is known to be about a frame.
pub(super) fn is_fast(period: Node<'_>) -> bool {
    period.origin().name() == "GetDeltaSeconds"
        || period.constant_number().is_some_and(|period| period > 0.0 && period <= FAST_TIMER)
}

fn repeats_freely(around: Node<'_>, site: Node<'_>) -> bool {
    let is_endless = around.kind() == Kind::Loop
        && around.child(Role::Condition).is_none_or(|test| test.as_bool() == Some(true));
    let leaves = |later: &Node<'_>| {
        around.contains(*later) && matches!(later.kind(), Kind::Return | Kind::Break)
    };
    let has_limit = |known: &Condition<'_>| {
        let bound = known.test.operands().filter(|_| around.contains(known.test));
        bound.is_some_and(|(_, limit)| limit.constant_number().is_some_and(|it| it > 0.0))
    };
    let waits = |it: Node<'_>| {
        it.is_coroutine_step() && it.kind() != Kind::Return && !it.text().contains("NextTick")
    };
    is_endless
        && !around.descendants().any(waits)
        && !site.following().iter().any(leaves)
        && !site.conditions().iter().any(has_limit)
}

fn lambda_driver(lambda: Node<'_>) -> Option<Driver> {
    let mut around = lambda.ancestors().take_while(|node| !node.kind().is_statement());
    around.find_map(|user| match user.child(Role::Left) {
        // The replication graph asks for the shared movement update once per frame.
        Some(slot) => (slot.name() == "FastSharedReplicationFunc").then_some(Driver::Tick),
        None => is_fast_timer(user).then_some(Driver::Timer),
    })
}

fn binding_driver(caller: Caller<'_>, callback: Function<'_>) -> Option<Driver> {
    let binder = caller.binder()?;
    match caller.link {
        Link::Input => is_continuous(binder, callback).then_some(Driver::Input),
        Link::Timer => {
            let rearms = binder.name() == "SetTimerForNextTick"
                && caller.function == callback
                && binder.conditions().is_empty();
            (rearms || is_fast_timer(binder)).then_some(Driver::Timer)
        }
        _ => None,
    }
}

/// `SetTimer(.., Rate, true)` with a short rate.
fn is_fast_timer(call: Node<'_>) -> bool {
    call.looping_period().is_some_and(is_fast)
}

/// An action's triggers are in its asset, so `Triggered` alone shows nothing: a button may fire once.
fn is_continuous(binder: Node<'_>, handler: Function<'_>) -> bool {
    let is_triggered = binder.arguments().any(|argument| argument.name() == "Triggered");
    let action_or_handler = |words| {
        has_word(handler.name(), words)
            || binder.argument(0).is_some_and(|it| has_word(it.name(), words))
    };
    let reads_direction = || {
        let mut reads = handler.calls().filter(|call| call.name() == "Get");
        reads
            .any(|read| read.template_argument().is_some_and(|ty| ty.name().starts_with("FVector")))
    };
    // Arrow keys that nudge by a fixed step give a vector too.
    let steers = || {
        let mut calls = handler.with_callees(1).into_iter().flat_map(Function::calls);
        calls.any(|call| call.is_call_to(STEERING))
    };
    let binds_all = binder.enclosing_loop().is_some();
    if action_or_handler(NOTCHED) {
        return false;
    }
    has_word(binder.name(), &["Axis"])
        || is_triggered
            && (action_or_handler(CONTINUOUS) && !action_or_handler(BUTTONS)
                || reads_direction() && (steers() || binds_all))
}
