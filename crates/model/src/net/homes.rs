//! Classes whose objects exist only on some machines.

use super::Machines;
use super::helpers::helper_truth;
use crate::engine::ENGINE;
use crate::{Class, Function};

const CREATION_TEST: &str = "ShouldCreateSubsystem";

pub(super) struct Home {
    pub on: Machines,
    /// Completes "`Fire` is …", where the class's code is sure to run there.
    pub why: Option<&'static str>,
}

impl Home {
    pub fn of(class: Class<'_>, depth: u32) -> Option<Home> {
        match ENGINE.roles.iter().find(|role| class.is_any(&role.classes)) {
            Some(role) => Some(Home { on: role.on, why: role.certain.then_some(&role.why) }),
            None => is_servers_subsystem(class, depth).then_some(Home {
                on: Machines::AUTHORITY,
                why: Some("a member of a subsystem that only the server creates"),
            }),
        }
    }
}

/// Other subsystems are made before the game knows whether it will be a client.
fn is_servers_subsystem(class: Class<'_>, depth: u32) -> bool {
    let test = class.is_a("UWorldSubsystem").then(|| class.find_function(CREATION_TEST)).flatten();
    let refuses_clients = |test: Function<'_>| {
        let truth = depth.checked_sub(1).and_then(|depth| helper_truth(test, depth));
        truth.is_some_and(|it| it.when_true.is_server_only())
    };
    test.is_some_and(|it| refuses_clients(it) && it.overriders().all(refuses_clients))
}

impl Function<'_> {
    /// Whether this decides which machines have its class.
    pub(crate) fn decides_home(self) -> bool {
        self.name() == CREATION_TEST
    }
}
