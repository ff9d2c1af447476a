//! What the result of a test says about which machine this is.

use super::helpers::{Meaning, code_truth, helper_truth};
use super::homes::Home;
use super::macro_sense::macro_sense;
use super::roles::{comparison, equality};
use super::{Machines, Reach};
use crate::engine::ENGINE;
use crate::words::has_word;
use crate::{Condition, Kind, Node, Role};

/// How many helpers and locals a test is followed through.
pub(crate) const DEPTH: u32 = 4;

/// The machines on which a test can be true, and those on which it can be false.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Truth {
    pub when_true: Reach,
    pub when_false: Reach,
}

impl Truth {
    pub const NEUTRAL: Truth =
        Truth { when_true: Reach::EVERYWHERE, when_false: Reach::EVERYWHERE };
    pub const AUTHORITY: Truth = Truth::exactly(Machines::AUTHORITY, Machines::CLIENTS);
    /// Named like an authority test, with no body to confirm it: enough to withhold a claim, not to make one.
    const DOUBTFUL: Truth = Truth {
        when_true: Reach::at_least(Machines::AUTHORITY),
        when_false: Reach::at_least(Machines::NONE),
    };

    pub const fn exactly(when_true: Machines, when_false: Machines) -> Truth {
        Truth { when_true: Reach::exactly(when_true), when_false: Reach::exactly(when_false) }
    }

    pub fn constant(result: bool) -> Truth {
        let always = Truth::exactly(Machines::ALL, Machines::NONE);
        if result { always } else { always.negated() }
    }

    pub fn when(self, result: bool) -> Reach {
        if result { self.when_true } else { self.when_false }
    }

    pub fn negated(self) -> Truth {
        Truth { when_true: self.when_false, when_false: self.when_true }
    }

    fn and(self, other: Truth) -> Truth {
        Truth {
            when_true: self.when_true & other.when_true,
            when_false: either(self.when_false, other.when_false),
        }
    }

    /// Whether the result depends on the machine at all.
    pub fn is_about_machines(self) -> bool {
        [self.when_true, self.when_false]
            .iter()
            .any(|&side| side != Reach::EVERYWHERE && side != Reach::NOWHERE)
    }
}

/// One of two tests passed. In `HasAuthority() || bOffline`, a client may pass, but nothing shows that one does.
pub(super) fn either(a: Reach, b: Reach) -> Reach {
    let known = match (a, b) {
        (Reach::EVERYWHERE, narrow) | (narrow, Reach::EVERYWHERE) if narrow != Reach::NOWHERE => {
            narrow.known
        }
        _ => a.known | b.known,
    };
    Reach { known, possible: a.possible | b.possible }
}

pub(super) fn truth(test: Node<'_>, depth: u32) -> Truth {
    let condition = test.as_condition(true);
    let truth = plain_truth(condition.test, depth).unwrap_or(Truth::NEUTRAL);
    if condition.holds { truth } else { truth.negated() }
}

fn plain_truth(test: Node<'_>, depth: u32) -> Option<Truth> {
    let side = |role| test.child(role).map(|side| truth(side, depth));
    match (test.kind(), test.name()) {
        (Kind::Bool, "true") => Some(Truth::constant(true)),
        _ if test.is_blank() => Some(Truth::constant(false)),
        (Kind::Binary, "&&") => Some(side(Role::Left)?.and(side(Role::Right)?)),
        (Kind::Binary, "||") => {
            Some(side(Role::Left)?.negated().and(side(Role::Right)?.negated()).negated())
        }
        (Kind::Binary, operator) => {
            let (left, right) = test.operands()?;
            comparison(left, operator, right, false)
                .or_else(|| comparison(right, operator, left, true))
                .or_else(|| count_truth(left, operator, right, depth))
                .or_else(|| {
                    equality(
                        operator,
                        verdict_truth(left, right, depth)
                            .or_else(|| verdict_truth(right, left, depth))?,
                    )
                })
        }
        (Kind::Ternary, _) => {
            let (choice, then, otherwise) =
                (side(Role::Condition)?, side(Role::Then)?, side(Role::Else)?);
            let pick = |a: Reach, b: Reach| either(choice.when_true & a, choice.when_false & b);
            Some(Truth {
                when_true: pick(then.when_true, otherwise.when_true),
                when_false: pick(then.when_false, otherwise.when_false),
            })
        }
        (Kind::Call, _) => call_truth(test, depth).or_else(|| object_truth(test, depth)),
        (Kind::Assign, "=") => side(Role::Right),
        (Kind::Variable, _) => variable_truth(test, depth),
        // An attribute's change names its effect only where that was executed, and not where it was replicated.
        (Kind::Member, "GEModData") => Some(Truth::exactly(Machines::AUTHORITY, Machines::ALL)),
        (Kind::Member, "ServerConnection") if test.property().is_none() => {
            Some(Truth::AUTHORITY.negated())
        }
        (Kind::Name | Kind::Member, name) => match test.local() {
            Some(local) => variable_truth(local, depth),
            None => {
                macro_truth(test).or_else(|| object_truth(test, depth)).or_else(|| flag_truth(name))
            }
        },
        _ => None,
    }
}

/// `Added > 0`, where the helper that counted gives zero on some machines.
fn count_truth(count: Node<'_>, operator: &str, limit: Node<'_>, depth: u32) -> Option<Truth> {
    let helper = (limit.as_number() == Some(0.0)).then(|| count.origin().callee())??;
    let some = helper_truth(helper, depth.checked_sub(1)?)?.when_true;
    let truth = Truth { when_true: some, when_false: Reach::EVERYWHERE };
    match operator {
        ">" | "!=" => Some(truth),
        "<=" | "==" => Some(truth.negated()),
        _ => None,
    }
}

/// `Check() == EResult::Ok`, where the helper refuses some machines with another enumerator.
fn verdict_truth(result: Node<'_>, constant: Node<'_>, depth: u32) -> Option<Truth> {
    let helper = (constant.kind() == Kind::Name).then(|| result.origin().callee())??;
    let is_enumerator = helper.return_type().enumerators()?.contains(&constant.name());
    let meaning = is_enumerator.then(|| Meaning::of(helper, depth.checked_sub(1)?))??;
    meaning.verdicts.as_ref()?.equal_to(constant.name())
}

fn call_truth(call: Node<'_>, depth: u32) -> Option<Truth> {
    if let Some(truth) = call.called_lambda().and_then(|it| code_truth(it, depth.checked_sub(1)?)) {
        return Some(truth);
    }
    let name = call.name();
    if call.project().inputs.conventions.authority_tests.iter().any(|test| test == name) {
        return Some(Truth::AUTHORITY);
    }
    if let Some(helper) = call.callee().filter(|helper| helper.definition().is_some()) {
        // A body that reads a cached flag shows nothing, and leaves the name to speak.
        let by_name = || flag_truth(name).filter(|_| call.argument(0).is_none());
        return helper_truth(helper, depth.checked_sub(1)?).or_else(by_name);
    }
    if let Some(test) = ENGINE.tests.iter().find(|tests| tests.names.contains(name)) {
        return Some(Truth::exactly(test.when_true, test.when_false));
    }
    match name {
        "IsNetMode" => comparison(call, "==", call.arguments().last()?, false),
        // In `Data.Get(0)`, the argument is an index or a default.
        "IsValid" | "Get" => Some(truth(call.object().xor(call.argument(0))?, depth)),
        "Cast" | "CastChecked" => {
            let class = object_truth(call, depth).unwrap_or(Truth::NEUTRAL);
            let when_true = truth(call.argument(0)?, depth).when_true & class.when_true;
            let operand = Truth { when_true, when_false: Reach::EVERYWHERE };
            Some(operand).filter(|operand| operand.is_about_machines())
        }
        _ => macro_truth(call).or_else(|| flag_truth(name)).or_else(|| lost_truth(call)),
    }
}

/// A test whose body is missing may be a guard, either way round.
fn lost_truth(call: Node<'_>) -> Option<Truth> {
    let helper = call.callee().filter(|it| it.return_type().name() == "bool")?;
    let side = Reach::at_least(Machines::AUTHORITY);
    helper.lacks_body().then_some(Truth { when_true: side, when_false: side })
}

fn variable_truth(variable: Node<'_>, depth: u32) -> Option<Truth> {
    let initial = variable
        .initializer()
        .filter(|_| variable.kind() == Kind::Variable && variable.role() != Role::Init);
    let from_value = initial.zip(depth.checked_sub(1)).map(|(value, depth)| truth(value, depth));
    let from_value =
        from_value.filter(|truth| truth.is_about_machines() && !variable.is_reassigned());
    from_value
        .or_else(|| changing_flag_truth(variable, depth))
        .or_else(|| object_truth(variable, depth))
        .or_else(|| {
            flag_truth(variable.name())
                .filter(|_| matches!(variable.declared_type().name(), "bool" | ""))
        })
}

/// A local flag that is set more than once is a guard if only the authority can make it true.
fn changing_flag_truth(flag: Node<'_>, depth: u32) -> Option<Truth> {
    // Too shallow to come back here, so flags that feed each other cost no more than their length.
    const INNER: u32 = 1;
    if depth <= INNER || !flag.is_local_flag() || !flag.is_reassigned() {
        return None;
    }
    let mut when_true = flag.initializer().map_or(Reach::NOWHERE, |it| truth(it, INNER).when_true);
    for mention in flag.uses() {
        let user = mention.parent()?;
        let may_be_lent = user.kind() == Kind::Unary && user.name() == "&"
            || user.kind() == Kind::Call && !user.is_logging() && user.asserted().is_none();
        if may_be_lent || when_true.reaches_client() {
            return None;
        }
        let is_itself = |it: Condition<'_>| it.holds && it.test.local() == Some(flag);
        let only_narrows = |value: Node<'_>| {
            user.name() == "&=" || value.implied_conditions(true).into_iter().any(is_itself)
        };
        let assigned = user.child(Role::Right).filter(|_| mention.is_assigned());
        if let Some(value) = assigned.filter(|&it| !only_narrows(it)) {
            let tests = user.arms_apart_from(flag).chain([(value, true)]);
            let passing = tests.map(|(test, holds)| truth(test, INNER).when(holds));
            when_true = when_true | passing.fold(Reach::EVERYWHERE, |all, it| all & it);
        }
    }
    let truth = Truth { when_true, when_false: Reach::EVERYWHERE };
    Some(truth).filter(|it| it.is_about_machines() && !when_true.reaches_client())
}

/// A pointer to a game mode, an AI controller or a widget is set only where such objects exist.
fn object_truth(pointer: Node<'_>, depth: u32) -> Option<Truth> {
    let home = Home::of(pointer.ty()?.class()?, depth)?;
    Some(Truth::exactly(home.on, Machines::ALL))
}

fn flag_truth(name: &str) -> Option<Truth> {
    // The ability system caches its role under this name, and components copy the habit.
    if name.ends_with("IsNetSimulated") {
        return Some(Truth::AUTHORITY.negated());
    }
    let is_question = name.starts_with('b') || name.starts_with("Is") || name.starts_with("Has");
    let names_authority =
        || has_word(name, &["Authority", "Authoritative", "Auth"]) || name.ends_with("IsServer");
    (is_question && names_authority()).then_some(Truth::DOUBTFUL)
}

/// A project macro that stands for an authority test.
fn macro_truth(mention: Node<'_>) -> Option<Truth> {
    if mention
        .project()
        .inputs
        .conventions
        .authority_tests
        .iter()
        .any(|test| test == mention.name())
    {
        return Some(Truth::AUTHORITY);
    }
    let body = mention.project().defines(mention.name()).next()?;
    macro_sense(body).map(
        |is_authority| if is_authority { Truth::AUTHORITY } else { Truth::AUTHORITY.negated() },
    )
}
