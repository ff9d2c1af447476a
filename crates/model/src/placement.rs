//! Actors that a designer puts in a level, and components that a constructor puts on an actor.
//! Each machine makes its own copy, replicated or not.

use std::sync::OnceLock;

use smol_str::SmolStr;

use crate::{
    Class, Function, Node, Project, Property, SPAWN_FUNCTIONS, has_word, names_front_end, words,
};

const PLACED_BASES: [&str; 3] = ["ATriggerBase", "AVolume", "ATargetPoint"];
const MAKES_PART: &str = "CreateDefaultSubobject";

/// Tells which of a project's classes clients have without being sent them.
pub(crate) struct OwnCopies<'a> {
    project: &'a Project,
    /// Each is found once, and only if some class asks.
    spawned: OnceLock<Vec<Class<'a>>>,
    parts: OnceLock<Vec<Class<'a>>>,
}

impl<'a> OwnCopies<'a> {
    pub fn of(project: &'a Project) -> Self {
        OwnCopies { project, spawned: OnceLock::new(), parts: OnceLock::new() }
    }

    /// Whether clients run `callback` on objects of `class` that come with a level, or with another actor.
    /// Other classes often decide where a component ticks.
    pub fn run_on_clients(&self, class: Class<'a>, callback: Function<'a>) -> bool {
        self.come_with_level(class) || !callback.is_tick() && self.come_with_actor(class)
    }

    /// Whether `class` is a component that the constructor of a networked actor makes.
    fn come_with_actor(&self, class: Class<'a>) -> bool {
        let is_sent = |actor: Class<'a>| {
            actor.is_a("AActor")
                && actor.is_networked()
                && !actor.is_any(&["AGameModeBase", "AAIController"])
                && !actor.lineage().any(|it| names_front_end(it.own_name()))
        };
        let find = || {
            let calls = self.project.calls_named(MAKES_PART);
            calls.filter(|it| it.class().is_some_and(is_sent)).filter_map(part_made).collect()
        };
        class.is_a("UActorComponent")
            && self.parts.get_or_init(find).iter().any(|part| part.derives_from(class))
    }

    /// Whether `class` is an actor made for a level, which clients load and no C++ spawns.
    fn come_with_level(&self, class: Class<'a>) -> bool {
        let find = || self.project.spawns().filter_map(Node::spawned_class).collect();
        class.is_a("AActor")
            && class.is_made_for_levels()
            && class.loads_on_clients()
            && !self.spawned.get_or_init(find).iter().any(|&spawned| class.overlaps(spawned))
    }
}

impl Class<'_> {
    fn is_made_for_levels(self) -> bool {
        self.is_any(&PLACED_BASES)
            || self.lineage().any(|it| names_level_actor(it.name()))
            || self.lineage().flat_map(Class::properties).any(is_set_in_level)
    }

    /// Whether an actor declared as this class can be one that is made for levels.
    fn may_be_level_actor(self) -> bool {
        self.is_made_for_levels()
            || !self.is_engine() && self.descendants().into_iter().any(Class::is_made_for_levels)
    }

    fn loads_on_clients(self) -> bool {
        self.default("bNetLoadOnClient").is_none_or(|it| it.as_bool() == Some(true))
    }
}

/// The class of the component that a constructor makes on every machine.
fn part_made(call: Node<'_>) -> Option<Class<'_>> {
    let is_certain = call.is_call_to(&[MAKES_PART])
        && call.function().is_some_and(Function::is_constructor)
        && call.conditions().is_empty()
        && call.file().branch_around(call.span()).is_none();
    call.template_argument().filter(|_| is_certain)?.class()
}

fn names_level_actor(class: &str) -> bool {
    match words(class).last() {
        Some("Box" | "Point" | "Volume" | "Zone") => has_word(class, &["Spawn", "Trigger"]),
        last => matches!(last, Some("Spawner" | "Trigger")),
    }
}

/// Only a level can give a value to one instance, or point it at a trigger, volume or target point.
fn is_set_in_level(property: Property<'_>) -> bool {
    let ty = property.ty();
    let held = ty.element().unwrap_or(ty);
    property.has_specifier("EditInstanceOnly")
        || property.has_specifier("EditAnywhere")
            && held.class().is_some_and(|it| it.is_any(&PLACED_BASES))
}

/// What a function's body adds to [`OwnCopies`].
#[derive(PartialEq)]
pub(crate) struct Placement {
    spawned: Vec<SmolStr>,
    parts: Vec<SmolStr>,
    /// For a constructor: whether clients load its class.
    loads_on_clients: Option<bool>,
}

impl Placement {
    pub fn of(function: Function<'_>) -> Placement {
        let spawns = function.calls().filter(|call| call.is_call_to(&SPAWN_FUNCTIONS));
        let made = function.class().filter(|_| function.is_constructor());
        let spawned = spawns.filter_map(Node::spawned_class).filter(|it| it.may_be_level_actor());
        Placement {
            spawned: spawned.map(|it| it.name().into()).collect(),
            parts: function.calls().filter_map(part_made).map(|it| it.name().into()).collect(),
            loads_on_clients: made.map(Class::loads_on_clients),
        }
    }
}
