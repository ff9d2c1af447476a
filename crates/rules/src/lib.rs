//! The rule catalogue and its fixes.
//!
//! A rule is one file: its explanation, its check, its fix and its tests. See `docs/writing-rules.md`.

#[macro_use]
mod catalogue;

mod ab;
mod context;
mod describe;
mod finding;
mod fix;
mod ga;
mod gc;
mod na;
mod prose;
mod rp;
mod rule;
mod run;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod withheld;

pub use catalogue::{catalogue, find};
use context::Context;
pub use describe::{Description, Hint, describe, hints};
pub use finding::{Edit, Finding, Fix, Related, Safety};
pub use rule::{Level, Listing, Rule};
pub use run::{Checked, check};
