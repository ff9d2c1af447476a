//! The part of a project that one run of the rules looks at.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use uelint_model::{Class, ConfigFile, Cue, File, Function, Kind, Node, Project, Property};

/// Rules start from the items here, and may then ask the model anything.
///
/// A finding must lie in a file of the item that it was found from, or of that item's class. That
/// is what lets the server check one file without checking the project.
pub(crate) struct Context<'a> {
    pub project: &'a Project,
    requested: Option<&'a [Arc<Path>]>,
    files: Vec<File<'a>>,
    functions: Vec<Function<'a>>,
    writers: OnceLock<Vec<Function<'a>>>,
    senders: OnceLock<Vec<Function<'a>>>,
    pointer_calls: OnceLock<Vec<Node<'a>>>,
    cues: OnceLock<Vec<Cue<'a>>>,
}

impl<'a> Context<'a> {
    pub fn new(project: &'a Project, requested: Option<&'a [Arc<Path>]>) -> Self {
        let files: Vec<File<'a>> = match requested {
            None => project.files().collect(),
            Some(paths) => {
                sorted(paths.iter().filter_map(|path| project.file(path)).flat_map(with_siblings))
            }
        };
        let functions = sorted(
            files.iter().flat_map(|file| file.functions()).filter(|function| function.is_sound()),
        );
        let (writers, senders, pointer_calls, cues) = Default::default();
        Self { project, requested, files, functions, writers, senders, pointer_calls, cues }
    }

    /// Whether findings in `path` are wanted.
    pub fn covers(&self, path: &Path) -> bool {
        self.requested.is_none_or(|paths| {
            paths.iter().any(|requested| requested.as_os_str() == path.as_os_str())
        })
    }

    pub fn files(&self) -> impl Iterator<Item = File<'a>> {
        self.files.iter().copied()
    }

    pub fn configs(&self) -> impl Iterator<Item = &'a ConfigFile> {
        self.project.configs().filter(|config| self.covers(&config.path))
    }

    pub fn classes(&self) -> impl Iterator<Item = Class<'a>> {
        self.files().flat_map(File::classes)
    }

    /// The functions that have a body, all of which parsed.
    pub fn functions(&self) -> impl Iterator<Item = Function<'a>> {
        self.functions.iter().copied()
    }

    /// Those of [`Self::functions`] that write a replicated property.
    pub fn writers(&self) -> impl Iterator<Item = Function<'a>> {
        let writes = |function: &Function<'a>| function.replicated_writes().next().is_some();
        self.writers.get_or_init(|| self.functions().filter(writes).collect()).iter().copied()
    }

    /// Those of [`Self::functions`] that call an RPC.
    pub fn senders(&self) -> impl Iterator<Item = Function<'a>> {
        let sends = |function: &Function<'a>| function.calls().any(|call| call.rpc().is_some());
        self.senders.get_or_init(|| self.functions().filter(sends).collect()).iter().copied()
    }

    /// Each call of a function that returns a pointer, with each call of one of `names` in that function.
    pub fn calls_relaying(&self, names: &[&str]) -> Vec<(Node<'a>, Node<'a>)> {
        let calls = self.pointer_calls.get_or_init(|| {
            let gives_pointer =
                |call: &Node<'a>| call.callee().is_some_and(|it| it.declaration().is_pointer());
            self.functions().flat_map(Function::calls).filter(gives_pointer).collect()
        });
        let pairs = calls.iter().flat_map(|&call| {
            call.callee().into_iter().flat_map(Function::calls).map(move |inner| (call, inner))
        });
        pairs.filter(|(_, inner)| inner.is_call_to(names)).collect()
    }

    pub fn properties(&self) -> impl Iterator<Item = Property<'a>> {
        self.files().flat_map(File::properties)
    }

    /// The whole project's cue join, made once for all the rules that need it.
    pub fn cues(&self) -> &[Cue<'a>] {
        self.cues.get_or_init(|| self.project.cues())
    }

    /// The calls of any of `names`, found without walking any function.
    pub fn calls_named(&self, names: &[&str]) -> Vec<Node<'a>> {
        let mut calls = Vec::new();
        for name in names {
            match self.requested {
                None => calls.extend(self.project.calls_named(name)),
                Some(_) => calls.extend(
                    self.files()
                        .flat_map(|file| file.mentions(name))
                        .filter(|node| node.kind() == Kind::Call),
                ),
            }
        }
        calls.sort();
        calls
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort();
    items.dedup();
    items
}

/// A file, and every file that holds a piece of one of its classes or functions.
fn with_siblings(file: File<'_>) -> Vec<File<'_>> {
    let classes = sorted(file.classes().chain(file.functions().filter_map(Function::class)));
    let functions = classes.iter().flat_map(|class| class.functions()).chain(file.functions());
    let pieces =
        functions.flat_map(|function| function.definitions().chain([function.declaration()]));
    pieces
        .map(Node::file)
        .chain(classes.iter().filter_map(|class| class.file()))
        .chain([file])
        .collect()
}
