//! Net context: which machines run each function and statement, and the evidence for it.
//!
//! [`seeds`] say where the engine starts a function, [`gates`] say what its guards let through, and
//! [`solve`] carries both along the [`edges`] of the call graph until nothing changes.

mod bindings;
mod edges;
mod evidence;
mod gates;
mod helpers;
mod homes;
mod machines;
mod macro_sense;
mod receivers;
mod roles;
mod seeds;
mod solve;
mod stops;
mod toggles;
mod truth;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

pub use self::bindings::Link;
use self::edges::FileEdges;
pub use self::evidence::{Caller, Evidence, Step};
pub(crate) use self::helpers::Meaning;
use self::helpers::can_be_helper;
pub use self::machines::{Machines, Reach};
use self::seeds::Seed;
use self::solve::{Graph, Solution};
use self::toggles::Toggle;
pub(crate) use self::truth::DEPTH;
use crate::placement::{OwnCopies, Placement};
use crate::{Class, File, Function, Node, Project};

/// The methods that a call on an object of unknown type might mean.
type MethodsByName = FxHashMap<SmolStr, Vec<u32>>;

#[derive(Default)]
pub(crate) struct Net {
    seeds: Vec<Seed>,
    files: Vec<FileEdges>,
    methods: MethodsByName,
    solution: Solution,
}

impl Net {
    pub fn new(project: &Project) -> Net {
        let methods = methods_by_name(project);
        let file_ids = 0..project.inputs.sources.len() as u32;
        let files: Vec<_> = file_ids
            .into_par_iter()
            .map(|id| FileEdges::of(project.file_by_id(id), &methods))
            .collect();
        let function_ids = 0..project.index.functions.len() as u32;
        let copies = OwnCopies::of(project);
        let seeds: Vec<_> = function_ids
            .into_par_iter()
            .map(|id| Seed::of(Function { project, id }, &copies))
            .collect();
        let solution =
            Solution::new(Graph { seeds: &seeds, files: &files }, project.index.properties.len());
        Net { seeds, files, methods, solution }
    }

    /// Finds the file's edges again, after an edit that left the index and the seeds as they were.
    pub fn update(&mut self, file: File<'_>) {
        let new = FileEdges::of(file, &self.methods);
        let old = std::mem::replace(&mut self.files[file.id as usize], new);
        if old.edges != self.files[file.id as usize].edges {
            let graph = Graph { seeds: &self.seeds, files: &self.files };
            self.solution.update(graph, file.id, &old.edges);
        }
    }
}

fn methods_by_name(project: &Project) -> MethodsByName {
    /// A name shared by more methods than this, such as `Get`, says nothing about which is meant.
    const MOST_NAMESAKES: usize = 12;
    let mut methods = MethodsByName::default();
    for (function, id) in
        project.index.functions.iter().zip(0..).filter(|(function, _)| function.class.is_some())
    {
        methods.entry(function.name.clone()).or_default().push(id);
    }
    methods.retain(|_, namesakes| namesakes.len() <= MOST_NAMESAKES);
    methods
}

/// All that a function's body contributes to the gates and seeds of other functions.
#[derive(PartialEq)]
pub(crate) struct Behaviour {
    meanings: [Option<Meaning>; DEPTH as usize],
    asserted: [Reach; DEPTH as usize],
    pub for_seeds: SeedBehaviour,
}

#[derive(PartialEq)]
pub(crate) struct SeedBehaviour {
    overrides_external: bool,
    /// For a constructor: whether its class replicates.
    replicates: Option<bool>,
    /// For a constructor: its class's execution policy, and whether that is its own.
    policy: Option<(String, bool)>,
    toggles: Vec<Toggle>,
    placement: Placement,
}

impl Behaviour {
    pub fn of(function: Function<'_>) -> Behaviour {
        let made = function.class().filter(|_| function.is_constructor());
        Behaviour {
            meanings: std::array::from_fn(|depth| Meaning::of(function, depth as u32).cloned()),
            asserted: std::array::from_fn(|depth| stops::asserted_on_entry(function, depth as u32)),
            for_seeds: SeedBehaviour {
                overrides_external: function.overrides_external(),
                replicates: made.and_then(Class::replicates_by_default),
                policy: made
                    .and_then(seeds::execution_policy)
                    .map(|(name, is_own)| (name.to_owned(), is_own)),
                toggles: Toggle::all_in(function),
                placement: Placement::of(function),
            },
        }
    }
}

impl Function<'_> {
    /// Whether the function's shape lets it be a test of the machine, or assert one on entry.
    pub(crate) fn may_act_as_guard(self) -> bool {
        let first = self.body().and_then(|body| body.statements().next());
        can_be_helper(self) || first.and_then(Node::value).and_then(Node::asserted).is_some()
    }

    /// Whether it switches a tick or a collision, or admits a subsystem, and so bears on where other functions run.
    pub(crate) fn decides_seeds(self) -> bool {
        self.decides_home() || !Toggle::all_in(self).is_empty()
    }

    /// Where this function is entered.
    pub fn runs_on(self) -> Reach {
        self.project.net.solution.reach[self.id as usize]
    }

    /// Where the engine enters this function of its own accord, and why: "a Server RPC".
    pub fn entry(self) -> Option<(Reach, &'static str)> {
        let seed = self.project.net.seeds[self.id as usize];
        (seed.reach != Reach::NOWHERE).then_some((seed.reach, seed.why))
    }
}

impl Node<'_> {
    /// Where this node runs: its function's context, narrowed by the guards that dominate it.
    pub fn runs_on(self) -> Reach {
        self.function().map_or(Reach::UNKNOWN, |function| function.runs_on() & self.gate())
    }
}
