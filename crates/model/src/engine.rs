//! The engine's class tree and callbacks, read from `engine.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use crate::Machines;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Engine {
    pub mutators: FxHashSet<String>,
    argument_mutators: Vec<(String, String)>,
    pub swaps: FxHashSet<String>,
    pub element_accessors: FxHashSet<String>,
    pub pointers: FxHashSet<String>,
    pub set_up: FxHashSet<String>,
    pub teardown: FxHashSet<String>,
    pub replicated_classes: Vec<String>,
    pub children: BTreeMap<String, Vec<String>>,
    pub roles: Vec<ClassRole>,
    pub callbacks: Vec<Callbacks>,
    pub tests: Vec<Tests>,
    pub delegates: Vec<Delegates>,
    gives: BTreeMap<String, Vec<String>>,
    #[serde(skip)]
    given_by: FxHashMap<String, String>,
}

#[derive(Deserialize)]
pub(crate) struct ClassRole {
    pub classes: Vec<String>,
    pub on: Machines,
    pub certain: bool,
    pub why: String,
}

#[derive(Deserialize)]
pub(crate) struct Callbacks {
    pub classes: Vec<String>,
    pub names: FxHashSet<String>,
    pub on: Machines,
    #[serde(default)]
    pub networked: bool,
    pub why: String,
}

#[derive(Deserialize)]
pub(crate) struct Tests {
    pub names: FxHashSet<String>,
    pub when_true: Machines,
    pub when_false: Machines,
}

#[derive(Deserialize)]
pub(crate) struct Delegates {
    pub names: FxHashSet<String>,
    pub on: Machines,
}

pub(crate) static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut engine: Engine =
        toml::from_str(include_str!("engine.toml")).expect("the engine table is valid");
    let pairs = engine
        .gives
        .iter()
        .flat_map(|(class, names)| names.iter().map(move |name| (name.clone(), class.clone())));
    engine.given_by = pairs.collect();
    engine
});

impl Engine {
    pub fn changes_first_argument(&self, scope: &str, function: &str) -> bool {
        self.argument_mutators.iter().any(|(within, name)| name == function && within == scope)
    }

    /// The class that an engine getter or member of this name gives.
    pub fn class_given_by(&self, name: &str) -> Option<&str> {
        self.given_by.get(name).map(String::as_str)
    }
}
