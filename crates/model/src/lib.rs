//! What a project declares, what its code does, and where that code runs.
//!
//! [`Facts`] are what one file says. A [`Project`] joins them, and hands out small `Copy` views
//! ([`Class`], [`Function`], [`Property`], [`Node`]) that answer the questions rules ask.

#[macro_use]
mod identity;

mod abilities;
mod attributes;
mod authority;
mod builds;
mod changes;
mod class;
mod client_paths;
mod comments;
mod content;
mod control;
mod copies;
mod cues;
mod dirty;
mod edit;
mod engine;
mod exit_macros;
mod facts;
mod file;
mod flow;
mod frame;
mod function;
mod head_macros;
mod health;
mod held;
mod increments;
mod index;
mod infer;
mod inputs;
mod likeness;
mod literals;
mod locals;
mod location;
mod macros;
mod made;
mod memo;
mod net;
mod node;
mod placement;
mod project;
mod property;
mod purpose;
mod registration;
mod resolve;
mod server_state;
mod spawning;
mod switches;
mod tags;
mod timers;
mod ty;
mod unread;
mod words;
mod writes;

pub use attributes::{AttributeAccess, AttributeUse};
pub use authority::ReplicatedWrite;
pub use changes::{Change, changes_sent_field};
pub use class::Class;
pub use comments::Comment;
pub use content::{Asset, Content};
pub use control::Condition;
pub use cues::{
    Cue, CueAction, CueCall, CueHandler, CueRoute, CueStatus, CueUse, Notify, cue_function_names,
};
pub use dirty::{ItemChange, ItemEdit};
pub use facts::{Access, Facts, Kind, Role};
pub use file::File;
pub use flow::{Check, Flow, Hop, Sink};
pub use frame::{Driver, EveryFrame};
pub use function::{Function, Rpc};
pub use health::{HealthTest, names_death, names_health};
pub use increments::Increment;
pub use inputs::{ConfigFile, Conventions, Inputs, Module, SourceFile};
pub use likeness::read_alike;
pub use location::Location;
pub use macros::Macro;
pub use net::{Caller, Evidence, Link, Machines, Reach, Step};
pub use node::Node;
pub use project::Project;
pub use property::Property;
pub use purpose::names_front_end;
pub use registration::{Lifetime, Registration};
pub use spawning::SPAWN_FUNCTIONS;
pub use tags::{TagDeclaration, TagTable, Tags, is_cue_tag, tag_is_within};
pub use ty::Type;
pub use uelint_syntax::{Span, is_macro_name};
pub use words::{has_identifier, has_phrase, has_word, identifiers, words};
pub use writes::Write;
