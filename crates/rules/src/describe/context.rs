//! Where a function is said to run, and why.
//!
//! This can say less than the net context. It names a machine only with a chain of calls to show for it.

use uelint_model::{Caller, Class, Condition, Evidence, Function, Link, Machines, Node, Reach};

use crate::prose::list;

/// A way to other clients is the likeliest to serve for the rest too, so it comes first.
const KINDS: [Machines; 3] = [Machines::OTHERS, Machines::SERVER, Machines::OWNER];

pub(super) struct Context<'a> {
    function: Function<'a>,
    pub reach: Reach,
    /// Between them, these get to every known machine. The server's comes first.
    ways: Vec<Evidence<'a>>,
}

impl<'a> Context<'a> {
    pub fn of(function: Function<'a>) -> Self {
        let mut reach = Reach { known: Machines::NONE, ..function.runs_on() };
        let mut ways = Vec::new();
        for machine in KINDS {
            let is_new = function.runs_on().known.intersects(machine)
                && !reach.known.intersects(machine)
                && !is_not_notified(function, machine);
            let find = || function.evidence_avoiding(machine, |it| stops(it, machine));
            if let Some(way) = is_new.then(find).flatten() {
                let arrived = arrivals(&way);
                reach.known = reach.known | arrived;
                ways.retain(|earlier| arrivals(earlier) | arrived != arrived);
                ways.push(way);
            }
        }
        if has_no_onlookers(function) {
            reach = reach & Reach::exactly(Machines::AUTHORITY | Machines::OWNER);
        }
        if guarded_in_vain(function, &ways).is_some() {
            reach.possible = Machines::ALL;
        }
        if reach.is_on_both_sides() && ways.iter().any(|way| is_shown_to_any_player(function, way))
        {
            reach.possible = reach.possible | Machines::OTHERS;
        }
        ways.sort_by_key(|way| !arrivals(way).intersects(Machines::SERVER));
        Context { function, reach, ways }
    }

    /// Completes "Runs on the server: …".
    pub fn reasons(&self) -> String {
        let function = self.function;
        if self.reach.is_unknown() {
            return self.why_unknown();
        }
        let as_host = self.ways.is_empty().then(|| function.evidence(Machines::HOST)).flatten();
        let ways: Vec<_> = self.ways.iter().chain(&as_host).collect();
        let starts_on_server = |way: &&Evidence<'_>| {
            way.origin().entry().is_some_and(|(reach, _)| reach.is_server_only())
        };
        if self.reach.is_server_only()
            && function.entry().is_none()
            && !ways.iter().any(starts_on_server)
            && function.callers().next().is_some()
        {
            let is_called = function.callers().all(|it| it.link == Link::Call);
            let callers = list(function.callers().map(|it| self.name(it.function)));
            let verb = if is_called { "called" } else { "reached" };
            return format!("{verb} only on the authority, from {callers}");
        }
        let mut reasons: Vec<_> = ways.into_iter().map(|way| self.reason(way)).collect();
        reasons.dedup();
        if reasons.is_empty() {
            "its class exists only there".to_owned()
        } else {
            reasons.join("; ")
        }
    }

    fn reason(&self, way: &Evidence<'a>) -> String {
        let mut text = way.reason_naming(|it| self.name(it));
        let narrowing = self.narrowing(way);
        if let ([nearest, _, ..], 0 | 1) = (way.calls(), self.ways.len()) {
            let name = format!("`{}`", self.name(nearest.function));
            if !narrowing.as_ref().is_some_and(|it| it.ends_with(&name)) {
                text += &format!(", through {name}");
            }
        }
        narrowing.into_iter().fold(text, |text, it| text + ", " + &it)
    }

    /// The first thing on the way that some of the origin's machines do not get past.
    fn narrowing(&self, way: &Evidence<'a>) -> Option<String> {
        let mut lost = KINDS
            .into_iter()
            .filter(|&it| start(way).intersects(it) && !arrivals(way).intersects(it));
        let machine = lost.next();
        if machine.is_none()
            && has_no_onlookers(self.function)
            && start(way).intersects(Machines::OTHERS)
        {
            return Some("and its actor is relevant only to its owner".to_owned());
        }
        let machine = machine?;
        let at = way.calls().iter().rposition(|&it| !passes(it, machine));
        let step = at.map(|at| way.calls()[at]);
        let reached = step.map_or(self.function, |it| it.function);
        Some(match step.filter(|_| reached.runs_on().known.intersects(machine)) {
            None => format!("wherever `{}` exists", reached.class()?.name()),
            Some(step) if step.site.gate().known.intersects(machine) && !stops(step, machine) => {
                "wherever the delegate fires".to_owned()
            }
            Some(_) => format!("past a test in `{}`", self.name(reached)),
        })
    }

    fn why_unknown(&self) -> String {
        let function = self.function;
        let may_bring_clients = |it: &Caller<'_>| it.carries.possible.intersects(Machines::CLIENTS);
        if let Some(constructor) = guarded_in_vain(function, &self.ways) {
            let name = self.name(constructor);
            return format!(
                "it is reached from the constructor `{name}`, where every machine has authority"
            );
        }
        match (function.entry(), function.all_callers().find(may_bring_clients)) {
            (Some((reach, why)), _) if reach.is_unknown() => {
                format!("it is {why}, and nothing shows on which machines")
            }
            (_, Some(caller)) if caller.carries.reaches_client() => format!(
                "it is reached from `{}`, but nothing shows that a client gets this far",
                self.name(caller.function)
            ),
            (_, Some(caller)) => format!(
                "it is reached from `{}`, whose own context is unknown",
                self.name(caller.function)
            ),
            _ if function.callers().next().is_some() => {
                "nothing shows that any of its callers gets to the call".to_owned()
            }
            _ => "no C++ in the project calls it".to_owned(),
        }
    }

    /// With its class where that is another, since many classes have a `BeginPlay`.
    fn name(&self, other: Function<'_>) -> String {
        if other.class() == self.function.class() {
            other.name().to_owned()
        } else {
            other.qualified_name()
        }
    }
}

fn start(way: &Evidence<'_>) -> Machines {
    let entered = || way.origin().entry().map_or(Machines::NONE, |(reach, _)| reach.known);
    let machines = if way.starts_at_input() { Machines::LOCAL } else { entered() };
    those(|it| machines.intersects(it) && !is_not_notified(way.origin(), it))
}

/// The machines that get to the end of `way`.
fn arrivals(way: &Evidence<'_>) -> Machines {
    let at_end = start(way) & way.function.runs_on().known;
    those(|machine| at_end.intersects(machine) && way.chain.iter().all(|&it| passes(it, machine)))
}

fn those(holds: impl Fn(Machines) -> bool) -> Machines {
    KINDS.into_iter().filter(|&it| holds(it)).fold(Machines::NONE, |all, it| all | it)
}

fn passes(caller: Caller<'_>, machine: Machines) -> bool {
    caller.carries.known.intersects(machine) && !stops(caller, machine)
}

/// Whether something that the net context leaves out may keep `machine` from this call.
fn stops(caller: Caller<'_>, machine: Machines) -> bool {
    if machine == Machines::SERVER {
        return caller.site.avoids_dedicated_servers();
    }
    is_not_notified(caller.function, machine)
}

/// Whether `function` is the OnRep of properties that this kind of client is never sent.
fn is_not_notified(function: Function<'_>, machine: Machines) -> bool {
    let mut properties = function.notified_properties().peekable();
    properties.peek().is_some()
        && properties.all(|it| match machine {
            Machines::OWNER => it.skips_owner(),
            Machines::OTHERS => it.is_owner_only(),
            _ => false,
        })
}

/// A widget runs for its own player, but may show an actor that is another's, or nobody's.
fn is_shown_to_any_player(function: Function<'_>, way: &Evidence<'_>) -> bool {
    way.origin().class().is_some_and(|it| it.is_any(&["UWidget", "AHUD"]))
        && function.class().is_some_and(|it| {
            it.is_networked() && !it.is_any(&["AController", "UControllerComponent"])
        })
}

/// Whether `function` is of an actor that only its owner is sent.
fn has_no_onlookers(function: Function<'_>) -> bool {
    let class = function.class().filter(|_| !function.is_static() && !function.is_constructor());
    let is_hidden =
        |it: Class<'_>| it.default("bOnlyRelevantToOwner").and_then(Node::as_bool) == Some(true);
    class.is_some_and(|it| is_hidden(it) && it.descendants().into_iter().all(is_hidden))
}

/// A constructor that tests authority, and calls `function` or is on one of the `ways` to it.
/// The net context takes that as meant, so that RP-14 alone reports it.
fn guarded_in_vain<'a>(function: Function<'a>, ways: &[Evidence<'a>]) -> Option<Function<'a>> {
    let asks_own_role = |known: Condition<'_>| {
        let is_question = |it: Node<'_>| it.is_call_to(&["HasAuthority", "GetLocalRole"]);
        known.test.machines_where(known.holds).is_server_only()
            && known.test.calls().any(|it| is_question(it) && it.is_on_self())
    };
    let is_tested = |site: Node<'_>| site.conditions().into_iter().any(asks_own_role);
    let mut callers = function.callers().chain(ways.iter().flat_map(|way| &way.chain).copied());
    Some(callers.find(|it| it.function.is_constructor() && is_tested(it.site))?.function)
}
