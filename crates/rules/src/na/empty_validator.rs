mod cures;
mod usage;
mod values;

use std::cell::LazyCell;

use uelint_model::{
    Class, Condition, Function, Kind, Machines, Node, Role, Rpc, is_macro_name, words,
};

use self::usage::{is_acted_on, is_tested, replays_a_move};
use self::values::can_be_impossible;
use super::owner::clients_can_send;
use crate::prose::list;
use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "NA-02",
    name: "empty-validator",
    level: Level::Warning,
    summary: "An RPC's validator accepts everything.",
    problem: "The declaration says `WithValidation`, but no path through `_Validate` can return false; a test of authority cannot, on the server. It is a warning when a Server RPC \
              that a client can send has parameters that `_Implementation` uses in a shipping build and does not test either, and info otherwise. \
              These need no test: a bool, colour, rotator or random seed; an enum or an 8- or 16-bit ID that indexes nothing; a pointer that is only stored; \
              a packed angle or fraction; a struct that its `NetSerialize` quantises; an ability's handle; the name of a montage section; a move that character movement plays again. Before engine 4.25, which may demand a validator, \
              an info with no check to add is shown only when the rule is selected.",
    silence: "The engine asks only that the function exists. Honest clients send good values, so play never tests it.",
    symptom: "A modified client sends NaN, a negative count or a huge string, and the server acts on it. Reviewers see the specifier \
              and assume a check.",
    guardrail: "Reject in the validator only what no honest client sends, since false disconnects the player. Test state, range and \
                rate in `_Implementation`, with a quiet return.",
    bad: "bool AGun::ServerAim_Validate(FVector Target)\n{\n\treturn true;\n}",
    good: "bool AGun::ServerAim_Validate(FVector Target)\n{\n\treturn !Target.ContainsNaN();\n}",
    limits: "Whether the tests that are there are the right ones, and tests made in Blueprints or outside the project.",
    fix: Some(
        "Adds checks that suit the parameters' types, or drops the validator and its specifier. Dropping is not offered as the only \
         cure for unchecked input, nor before engine 4.25, which may demand a validator.",
    ),
};

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    // Telling the engine's age can take a walk over the whole project.
    let is_old_engine = LazyCell::new(|| cx.project.may_be_on_old_engine());
    let finding =
        |empty: EmptyValidator<'_>| empty.finding(!empty.goes_to_clients() && *is_old_engine);
    cx.functions().filter_map(EmptyValidator::of).map(finding).collect()
}

/// The hover paragraph for an empty validator, or for its RPC.
pub(crate) fn describe(function: Function<'_>) -> Option<String> {
    let empty = EmptyValidator::of(function.validator().unwrap_or(function))?;
    let verdict = |(position, parameter): (usize, Node<'_>)| {
        let verdict = if empty.unchecked().any(|other| other == parameter) {
            "unchecked"
        } else if empty.rpc.is_some_and(|rpc| is_tested(rpc, position)) {
            "tested only in `_Implementation`"
        } else {
            "not checked by the validator"
        };
        format!("\n- `{}`: {verdict}", parameter.name())
    };
    let parameters: String = empty.parameters().enumerate().map(verdict).collect();
    Some(format!(
        "**Empty validator (NA-02):** every path through `{}` returns true, so it rejects nothing.{parameters}",
        empty.validator.name()
    ))
}

#[derive(Clone, Copy)]
struct EmptyValidator<'a> {
    validator: Function<'a>,
    /// Absent when neither its declaration nor its body is indexed.
    rpc: Option<Function<'a>>,
}

impl<'a> EmptyValidator<'a> {
    fn of(validator: Function<'a>) -> Option<Self> {
        if !validator.name().ends_with("_Validate")
            || validator.return_type().name() != "bool"
            || !validator.is_sound()
        {
            return None;
        }
        let rpc = validator.validated();
        let is_promised = validator.class()?.file().is_none()
            || rpc?.has_specifier("WithValidation") && rpc?.rpc().is_some();
        let may_hide_return = |call: Node<'_>| {
            is_macro_name(call.name())
                && !call.is_logging()
                && call.role() == Role::Value
                && call.asserted().is_none()
        };
        let accepts = |exit: Node<'_>| {
            exit.value().is_some_and(|value| always_passes(value, rpc.and_then(Function::rpc)))
        };
        let is_empty = validator.returns().next().is_some()
            && validator.returns().all(accepts)
            && !validator.calls().any(may_hide_return);
        (is_promised && is_empty).then_some(Self { validator, rpc })
    }

    fn goes_to_clients(self) -> bool {
        match self.rpc.and_then(Function::rpc) {
            Some(rpc) => rpc != Rpc::Server,
            // With no header, only the name can tell.
            None => matches!(words(self.validator.name()).next(), Some("Client" | "Multicast")),
        }
    }

    fn is_sent_by_server(self) -> bool {
        self.goes_to_clients()
            || self.rpc.is_some_and(|rpc| rpc.rpc() == Some(Rpc::Server) && !clients_can_send(rpc))
    }

    fn parameters(self) -> impl Iterator<Item = Node<'a>> {
        self.rpc.unwrap_or(self.validator).parameters()
    }

    /// The parameters that the implementation uses and never tests.
    fn unchecked(self) -> impl Iterator<Item = Node<'a>> {
        let rpc = self.rpc.filter(|rpc| rpc.is_sound() && !self.is_sent_by_server());
        let rpc = rpc.filter(|it| !it.class().is_some_and(Class::replicates_only_in_development));
        let rpc = rpc.filter(|&it| !replays_a_move(it));
        let is_unchecked = move |(position, parameter): &(usize, Node<'a>)| {
            rpc.is_some_and(|rpc| {
                can_be_impossible(*parameter)
                    && is_acted_on(*parameter, 2)
                    && !is_tested(rpc, *position)
            })
        };
        self.parameters().enumerate().filter(is_unchecked).map(|(_, parameter)| parameter)
    }

    fn finding(self, may_be_mandatory: bool) -> Finding {
        let (name, unchecked) = (self.validator.name(), list(self.unchecked().map(Node::name)));
        let message = if !unchecked.is_empty() {
            format!(
                "`{name}` accepts everything, and the implementation does not test {unchecked} either, so a modified client can send any value. Reject impossible input here; test state and rate in the implementation."
            )
        } else if self.is_sent_by_server() {
            let why = match self.goes_to_clients() {
                true => "Only the server sends this RPC",
                false => "No client seems to own the object, so none can send this RPC",
            };
            format!(
                "`{name}` accepts everything, though `WithValidation` promises a check. {why}: drop the validator."
            )
        } else if self.parameters().any(|it| it.declared_type().name() != "bool") {
            let or_drop = if may_be_mandatory { "" } else { ", or drop the validator" };
            format!(
                "`{name}` accepts everything, though `WithValidation` promises a check. Reject impossible input here{or_drop}."
            )
        } else {
            format!(
                "`{name}` has nothing to check, though `WithValidation` promises a check. Drop the validator; test state and rate in the implementation."
            )
        };
        let checks = self.add_checks().filter(|_| !self.is_sent_by_server());
        let finding = Finding::new(
            &RULE,
            self.validator.location(),
            self.validator.qualified_name(),
            message,
        )
        .level(match checks {
            _ if !unchecked.is_empty() => Level::Warning,
            None if may_be_mandatory => Level::Off,
            _ => Level::Info,
        });
        let finding = match self.rpc.filter(|rpc| rpc.reflection().is_some()) {
            Some(rpc) => {
                finding.related(rpc.declaration().location(), "declared `WithValidation` here")
            }
            None => finding,
        };
        let tests =
            self.validator.returns().filter_map(Node::value).filter(|it| !it.origin().is_literal());
        let finding = tests.fold(finding, |finding, test| {
            finding.related(test.location(), "always true, since only the server runs this")
        });
        // Dropping the validator would silence a warning and leave the input as open as before.
        if checks.is_none() && !unchecked.is_empty() {
            return finding.help(format!(
                "Return false for values of {unchecked} that no honest client sends. If every value is legal, drop the validator and `WithValidation`."
            ));
        }
        let finding = finding.fix(checks).fix(self.drop_validator().filter(|_| !may_be_mandatory));
        match unchecked.is_empty() {
            true => finding,
            false => finding.help("The fix rejects only what no game allows. Add the limits of yours, such as a largest value."),
        }
    }
}

/// `true`, or a test of authority in a Server RPC's validator, which only the authority runs.
fn always_passes(result: Node<'_>, rpc: Option<Rpc>) -> bool {
    let test = result.origin();
    let is_own_owner = |it: Node<'_>| {
        it.is_call_to(&["GetOwner"])
            && it.is_on_self()
            && it.class().is_some_and(|class| class.is_a("UActorComponent"))
    };
    let is_certain = |Condition { test, holds }: Condition<'_>| {
        // A helper, a parameter or another object may tell of more than this machine.
        let is_own = test.descendants().all(|it| {
            it.callee().is_none()
                && it.local().is_none()
                && it
                    .object()
                    .is_none_or(|object| object.kind() == Kind::This || is_own_owner(object))
        });
        holds && is_own_owner(test)
            || is_own && !test.machines_where(!holds).possible.intersects(Machines::AUTHORITY)
    };
    !is_passed_on(result)
        && (test.as_bool() == Some(true)
            || rpc == Some(Rpc::Server)
                && !test.is_literal()
                && test.simple_conditions(true).all(is_certain))
}

/// Whether a local is handed to a call, which may change it.
fn is_passed_on(value: Node<'_>) -> bool {
    value.local().is_some_and(|local| local.uses().any(|mention| mention.role() == Role::Argument))
}

#[cfg(test)]
mod tests;
