//! What a [`Project`](crate::Project) is built from. Reading it from disk is someone else's job.

use std::path::Path;
use std::sync::Arc;

use uelint_formats::build_cs;
use uelint_formats::ini::{self, Ini};

use crate::{Content, Facts, Span};

#[derive(Clone, Debug)]
pub struct Inputs {
    pub root: Arc<Path>,
    /// Sorted by path.
    pub sources: Vec<Arc<SourceFile>>,
    pub configs: Vec<Arc<ConfigFile>>,
    pub modules: Vec<Module>,
    pub content: Arc<Content>,
    pub conventions: Conventions,
    /// Major and minor, where the .uproject names them.
    pub engine_version: Option<(u32, u32)>,
}

impl Default for Inputs {
    fn default() -> Self {
        Self {
            root: Path::new("").into(),
            sources: Vec::new(),
            configs: Vec::new(),
            modules: Vec::new(),
            content: Arc::default(),
            conventions: Conventions::default(),
            engine_version: None,
        }
    }
}

#[derive(Debug)]
pub struct SourceFile {
    pub path: Arc<Path>,
    pub text: Arc<str>,
    pub facts: Facts,
}

#[derive(Debug)]
pub struct ConfigFile {
    pub path: Arc<Path>,
    pub text: Arc<str>,
    pub ini: Ini,
}

impl ConfigFile {
    pub fn new(path: Arc<Path>, text: Arc<str>) -> Self {
        Self { ini: ini::parse(&text), path, text }
    }
}

/// One `*.Build.cs`. It owns the sources in its folder and below.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Module {
    pub build_file: Arc<Path>,
    pub text: Arc<str>,
    pub dependencies: Vec<String>,
}

impl Module {
    pub fn new(build_file: Arc<Path>, text: Arc<str>) -> Self {
        Self { dependencies: build_cs::dependencies(&text), build_file, text }
    }

    pub(crate) fn name(&self) -> &str {
        let file = self.build_file.file_name().and_then(|it| it.to_str()).unwrap_or_default();
        file.split('.').next().unwrap_or(file)
    }

    pub fn depends_on(&self, module: &str) -> bool {
        self.dependencies.iter().any(|name| name == module)
    }

    /// A statement after which another dependency can be added for every build.
    pub fn dependency_statement(&self) -> Option<Span> {
        build_cs::first_dependency_statement(&self.text).map(Span::from)
    }
}

/// Names whose meaning a studio states, because their definitions cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conventions {
    /// Functions and macros that are true only on the authority.
    pub authority_tests: Vec<String>,
    /// Functions and macros past which only the authority runs.
    pub authority_guards: Vec<String>,
    /// Functions that grant an ability set and can hand back its handles.
    pub grant_functions: Vec<String>,
}

impl Default for Conventions {
    fn default() -> Self {
        let grant_functions = vec!["GiveToAbilitySystem".to_owned()];
        Self { authority_tests: Vec::new(), authority_guards: Vec::new(), grant_functions }
    }
}
