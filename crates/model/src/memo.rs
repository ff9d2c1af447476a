//! Answers about one file's nodes, worked out on first use and dropped when the file changes.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::net::{DEPTH, Meaning};
use crate::{Facts, Reach};

/// What a name, member access or call refers to in the project.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Nothing,
    Property(u32),
    Function(u32),
}

type ByDepth<T> = [OnceLock<T>; DEPTH as usize + 1];

pub(crate) struct Memo {
    /// By node; 0 until resolved.
    targets: Box<[AtomicU32]>,
    /// By function fact: what the guards let through to each of its nodes.
    gates: Box<[OnceLock<Box<[Reach]>>]>,
    /// By function fact: what its result says about the machine.
    meanings: Box<[OnceLock<Box<ByDepth<Meaning>>>]>,
}

impl Memo {
    pub fn new(facts: &Facts) -> Memo {
        Memo {
            targets: facts.nodes.iter().map(|_| AtomicU32::new(0)).collect(),
            gates: facts.functions.iter().map(|_| OnceLock::new()).collect(),
            meanings: facts.functions.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn target(&self, node: u32, resolve: impl FnOnce() -> Target) -> Target {
        let slot = &self.targets[node as usize];
        let packed = slot.load(Ordering::Relaxed);
        match packed & 3 {
            1 => Target::Nothing,
            2 => Target::Property(packed >> 2),
            3 => Target::Function(packed >> 2),
            _ => {
                let target = resolve();
                let packed = match target {
                    Target::Nothing => 1,
                    Target::Property(id) => id << 2 | 2,
                    Target::Function(id) => id << 2 | 3,
                };
                slot.store(packed, Ordering::Relaxed);
                target
            }
        }
    }

    /// `judge` may ask again only at a lesser depth.
    pub fn meaning(&self, function: u32, depth: u32, judge: impl FnOnce() -> Meaning) -> &Meaning {
        self.meanings[function as usize].get_or_init(Box::default)[depth as usize]
            .get_or_init(judge)
    }

    pub fn gates(&self, function: u32, compute: impl FnOnce() -> Box<[Reach]>) -> &[Reach] {
        self.gates[function as usize].get_or_init(compute)
    }
}
