//! The report's content. Its JSON is a promise to scripts: add fields, and change none.

use serde::Serialize;
use uelint_rules::Level;

pub const VERSION: u32 = 1;

/// Who can change one project's replicated state.
#[derive(Serialize)]
pub struct Report {
    pub(crate) version: u32,
    pub(crate) project: String,
    /// The folder that every path is relative to.
    pub(crate) root: String,
    pub(crate) properties: Vec<Property>,
    pub(crate) rpcs: Vec<Rpc>,
    pub(crate) engine_inputs: Vec<EngineInput>,
    pub(crate) cues: Vec<Cue>,
    /// Findings about trust in clients that belong to no RPC or engine input.
    pub(crate) findings: Vec<Finding>,
    /// What could not be read.
    pub(crate) notes: Vec<String>,
}

/// Counts from 1. A place in a binary asset has no line.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Place {
    pub path: String,
    pub line: Option<u32>,
    /// The source line, trimmed.
    pub code: Option<String>,
}

/// A place with a few words on its part in a chain.
#[derive(Clone, PartialEq, Serialize)]
pub struct Step {
    pub label: String,
    #[serde(flatten)]
    pub place: Place,
}

#[derive(Serialize)]
pub struct Property {
    pub name: String,
    #[serde(rename = "type")]
    pub type_name: String,
    #[serde(flatten)]
    pub place: Place,
    /// `COND_None` when it goes to everyone, and nothing when no registration was found.
    pub condition: Option<String>,
    /// Whether it surely has no registration, not even through a macro.
    pub unregistered: bool,
    pub on_rep: Option<String>,
    pub source: Source,
    /// Gameplay effects can change it too, and are not among its writers.
    pub attribute: bool,
    pub writers: Vec<Writer>,
}

/// Where a property's value comes from, with the most trust in clients first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Relayed,
    Validated,
    Predicted,
    ServerComputed,
    Unknown,
}

#[derive(Serialize)]
pub struct Writer {
    pub function: String,
    #[serde(flatten)]
    pub place: Place,
    pub runs_on: Machines,
    pub why: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Machines {
    Server,
    Clients,
    Both,
    Unknown,
}

#[derive(Serialize)]
pub struct Rpc {
    pub name: String,
    #[serde(flatten)]
    pub place: Place,
    pub direction: Direction,
    pub reliable: bool,
    pub validation: Validation,
    pub parameters: Vec<Parameter>,
    /// The calls by which it is sent each frame, if it is.
    pub per_frame: Vec<Step>,
    pub callers: Vec<Step>,
    /// For a Server RPC, the replicated properties that its caller can affect.
    pub paths: Vec<InputPath>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    Server,
    Client,
    Multicast,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Validation {
    None,
    /// The validator cannot return false.
    Empty,
    Checks,
    /// The validator's body was not found.
    Unknown,
}

#[derive(Serialize)]
pub struct Parameter {
    pub name: String,
    #[serde(rename = "type")]
    pub type_name: String,
}

/// A function that takes a client's data from one of the engine's own RPCs.
#[derive(Serialize)]
pub struct EngineInput {
    pub name: String,
    #[serde(flatten)]
    pub place: Place,
    pub channel: Channel,
    /// The members, replicated or not, that it assigns from that data.
    pub sets: Vec<Step>,
    pub paths: Vec<InputPath>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Channel {
    TargetData,
    Movement,
}

/// One way from a client's input to a write of a replicated property.
#[derive(Serialize)]
pub struct InputPath {
    /// Nothing when the call alone causes the write.
    pub parameter: Option<String>,
    /// The calls and assignments in between.
    pub steps: Vec<Step>,
    pub property: String,
    pub write: Place,
    pub control: Control,
    /// The strictest test or clamp on the way. On a relayed path, one that sets no limit.
    pub check: Option<Step>,
}

/// How much of a write the client decides, most first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Control {
    /// The value, with nothing on the way that limits it.
    Relayed,
    /// The value, past a test or clamp.
    Validated,
    /// Only when it happens.
    Triggered,
}

#[derive(Serialize)]
pub struct Cue {
    pub tag: String,
    pub declaration: Option<Place>,
    pub users: Vec<CueUser>,
    /// Those that claim this tag, else its nearest claimed parent.
    pub notifies: Vec<Notify>,
    /// Functions of the cue interface that answer it.
    pub handlers: Vec<Step>,
    pub status: CueStatus,
}

#[derive(Serialize)]
pub struct CueUser {
    pub route: Route,
    #[serde(flatten)]
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Route {
    Call,
    Effect,
    Stored,
    Mention,
}

#[derive(Serialize)]
pub struct Notify {
    pub tag: String,
    #[serde(flatten)]
    pub place: Place,
    /// False when it lies outside the folders where the engine looks.
    pub scanned: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CueStatus {
    NoNotify,
    Unused,
    Joined,
    /// One side was not found, but could be in an unread asset or in code that routes cues.
    Unknown,
}

#[derive(Serialize)]
pub struct Finding {
    pub rule: &'static str,
    pub level: Level,
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
}
