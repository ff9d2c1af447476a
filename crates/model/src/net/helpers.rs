//! What the result of a project's own function or lambda says about the machine, judged by its body.

use smol_str::SmolStr;

use super::gates::Gates;
use super::truth::{Truth, either, truth};
use super::{Machines, Reach};
use crate::{Function, Kind, Node, Role};

/// A longer function is doing more than asking which machine this is. Only the guards in this many of
/// its first nodes are read.
const LARGEST_HELPER: u32 = 160;

impl Node<'_> {
    pub(super) fn is_short(self) -> bool {
        self.data.size <= LARGEST_HELPER
    }
}

/// Each value that a function or lambda returns, with who gets there.
fn results(code: Node<'_>, depth: u32) -> Option<Vec<(Node<'_>, Reach)>> {
    let gates = Gates::of_first(code, LARGEST_HELPER, depth);
    let own_lambda = Some(code).filter(|it| it.kind() == Kind::Lambda);
    let exits = code.descendants().filter(|it| it.kind() == Kind::Return);
    let own = exits.filter(|it| it.lambda() == own_lambda);
    own.map(|exit| Some((exit.value()?, gates.at(exit)))).collect()
}

/// Where some of the `outcomes` come about, each for those who get to it.
fn joined(outcomes: impl Iterator<Item = (Truth, Reach)>) -> Truth {
    outcomes.fold(Truth::exactly(Machines::NONE, Machines::NONE), |all, (result, gate)| Truth {
        when_true: either(all.when_true, gate & result.when_true),
        when_false: either(all.when_false, gate & result.when_false),
    })
}

/// Keeps of `truth` only a result that the authority alone can get.
fn if_authority(truth: Truth) -> Truth {
    let kept = |side: Reach| if side.is_server_only() { side } else { Reach::EVERYWHERE };
    Truth { when_true: kept(truth.when_true), when_false: kept(truth.when_false) }
}

/// The result of a function's definition or of a lambda, as a test.
pub(super) fn code_truth(code: Node<'_>, depth: u32) -> Option<Truth> {
    let results = results(code, depth)?.into_iter();
    let total = joined(results.map(|(value, gate)| (truth(value, depth), gate)));
    let is_plain_helper = code.kind() == Kind::Function && code.is_short();
    // `if (HasAuthority()) return A; return B;` can give either result anywhere.
    Some(if is_plain_helper { total } else { if_authority(total) })
        .filter(|it| it.is_about_machines())
}

fn gives_flag(function: Function<'_>) -> bool {
    function.definition().is_some_and(|root| {
        root.is_pointer() || matches!(function.return_type().name(), "bool" | "int32" | "auto")
    })
}

pub(super) fn can_be_helper(function: Function<'_>) -> bool {
    gives_flag(function) || function.return_type().enumerators().is_some()
}

/// What a helper's result says about the machine, whatever the helper is called.
#[derive(Clone, PartialEq)]
pub(crate) struct Meaning {
    pub(super) as_test: Option<Truth>,
    pub(super) verdicts: Option<Verdicts>,
    /// Only a short helper is a mere test, so its callers must hear when it grows.
    is_short: bool,
}

impl Meaning {
    /// Remembered, or a helper that calls itself would cost a power of its length.
    pub(super) fn of(helper: Function<'_>, depth: u32) -> Option<&Meaning> {
        let root = helper.definition().filter(|_| can_be_helper(helper))?;
        let judge = || Meaning {
            as_test: gives_flag(helper).then(|| code_truth(root, depth)).flatten(),
            verdicts: Verdicts::of(helper, depth),
            is_short: root.is_short(),
        };
        Some(helper.project.memos[root.file.id as usize].meaning(root.data.link, depth, judge))
    }
}

pub(super) fn helper_truth(helper: Function<'_>, depth: u32) -> Option<Truth> {
    Meaning::of(helper, depth)?.as_test
}

/// The enumerators that a helper returns, `None` for any other value, each with who can get it.
#[derive(Clone, PartialEq)]
pub(super) struct Verdicts(Vec<(Option<SmolStr>, Reach)>);

impl Verdicts {
    fn of(helper: Function<'_>, depth: u32) -> Option<Verdicts> {
        let names = helper.return_type().enumerators()?;
        let (mut pending, mut found) = (results(helper.definition()?, depth)?, Vec::new());
        while let Some((value, gate)) = pending.pop() {
            if let Some(choice) = value.child(Role::Condition).map(|it| truth(it, depth)) {
                pending.push((value.child(Role::Then)?, gate & choice.when_true));
                pending.push((value.child(Role::Else)?, gate & choice.when_false));
            } else {
                let is_constant = value.kind() == Kind::Name
                    && value.variable().is_none()
                    && names.contains(&value.name());
                found.push((is_constant.then(|| value.name().into()), gate));
            }
        }
        Some(Verdicts(found))
    }

    /// `Helper() == enumerator`, as a test.
    pub fn equal_to(&self, enumerator: &str) -> Option<Truth> {
        let outcome = |(name, gate): &(Option<SmolStr>, Reach)| match name {
            Some(name) => (Truth::constant(name == enumerator), *gate),
            None => (Truth::NEUTRAL, *gate),
        };
        Some(if_authority(joined(self.0.iter().map(outcome)))).filter(|it| it.is_about_machines())
    }
}
