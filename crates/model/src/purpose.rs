//! What a project, a file, a class or a property is for, where that changes what is worth saying.

use crate::{Class, File, Function, Kind, Node, Project, Property, Rpc, Span, has_phrase, words};

/// Whether a name speaks of the screens shown before any connection.
pub fn names_front_end(name: &str) -> bool {
    const SCREENS: [&str; 11] = [
        "MainMenu",
        "StartMenu",
        "MenuGameMode",
        "Title",
        "Login",
        "FrontEnd",
        "Intro",
        "Tutorial",
        "Offline",
        "SinglePlayer",
        "Standalone",
    ];
    has_phrase(name, &SCREENS)
}

impl Project {
    /// Whether the engine may be older than 4.25, where some of today's spellings do not compile.
    pub fn may_be_on_old_engine(&self) -> bool {
        // `AActor::Role` was last public in such engines.
        let is_actors_role = |role: Node<'_>| {
            role.local().is_none()
                && role.property().is_none()
                && role
                    .parent()
                    .is_some_and(|test| test.kind() == Kind::Binary && test.is_net_test())
        };
        match self.inputs.engine_version {
            Some(version) => version < (4, 25),
            None => {
                self.mentions("Role").any(is_actors_role)
                    || self.validates_every_rpc() && !self.uses_newer_engine()
            }
        }
    }

    /// Whether the project names an engine older than Unreal 5.
    pub fn is_on_unreal_4(&self) -> bool {
        self.inputs.engine_version.is_some_and(|(major, _)| major < 5)
    }

    /// The push model came with 4.25, and `TObjectPtr` later.
    fn uses_newer_engine(&self) -> bool {
        self.calls_named("MARK_PROPERTY_DIRTY_FROM_NAME").next().is_some()
            || self.properties().any(|it| it.declaration().declared_type().name() == "TObjectPtr")
    }

    /// As old engines demand. With few RPCs, that may be by choice.
    fn validates_every_rpc(&self) -> bool {
        const FEWEST: usize = 10;
        let mut rpcs = self.functions().filter(|it| it.rpc() == Some(Rpc::Server));
        let count =
            rpcs.try_fold(0, |count, rpc| rpc.has_specifier("WithValidation").then_some(count + 1));
        count.is_some_and(|count| count >= FEWEST)
    }
}

impl<'a> File<'a> {
    /// The names of the folders between the project's root and this file.
    pub fn folders(self) -> impl Iterator<Item = &'a str> {
        let inside = self.path().strip_prefix(&self.project.inputs.root).unwrap_or(self.path());
        inside.parent().into_iter().flatten().filter_map(|name| name.to_str())
    }

    /// Whether this is in a module that extends the editor. A game's own level editor needs none of the editor's modules.
    pub fn is_in_editor_module(self) -> bool {
        let is_editors = |name: &String| name == "UnrealEd" || name.contains("Editor");
        let Some(module) = self.module() else {
            return self.folders().any(|name| name.ends_with("Editor"));
        };
        module.build_file.to_string_lossy().to_lowercase().ends_with("editor.build.cs")
            && module.dependencies.iter().any(is_editors)
    }

    /// Whether this is in a plugin, whose users may be out of sight.
    pub fn is_in_plugin(self) -> bool {
        let is_lone_plugin = || {
            self.module().is_some()
                && !self.project.configs().any(|config| config.path.ends_with("DefaultEngine.ini"))
        };
        self.folders().any(|folder| folder.eq_ignore_ascii_case("Plugins")) || is_lone_plugin()
    }

    /// Whether a tool wrote this so that a project links, as in a modding kit: it says so at the top, and most bodies are empty.
    fn is_stub(self) -> bool {
        let heading = self.comments_around(Span::at(0)).next();
        let is_empty =
            |it: &Function<'_>| it.body().is_none_or(|it| it.statements().nth(1).is_none());
        !self.is_header()
            && heading.is_some_and(|it| it.says(&["generated"]))
            && 2 * self.functions().filter(is_empty).count() > self.functions().count()
    }

    /// Whether this is a spec, or lies in a folder of automated tests, whose actors are not built for play.
    pub fn is_test_code(self) -> bool {
        // Directly under `Source`, `Test` is a module, and often the whole of a first project.
        let is_inner = |(parent, name): (&str, &str)| name == "Test" && parent != "Source";
        self.folders().any(|name| words(name).last() == Some("Tests") || name == "TestSuite")
            || self.folders().zip(self.folders().skip(1)).any(is_inner)
            || self.path().to_string_lossy().ends_with(".spec.cpp")
    }
}

impl Class<'_> {
    /// Whether the class's real code is elsewhere, and only generated stubs stand for it here.
    pub fn is_stubbed(self) -> bool {
        let mut bodies = self.functions().flat_map(Function::definitions).map(Node::file);
        bodies.find(|file| !file.is_header()).is_some_and(File::is_stub)
    }

    /// Whether this is a widget of the front end, or one from which a player hosts or joins a game, and so is not yet a client.
    pub(crate) fn is_session_screen(self) -> bool {
        const ACTIONS: [&str; 11] = [
            "HostGame",
            "HostServer",
            "HostSession",
            "CreateSession",
            "FindSession",
            "FindSessions",
            "JoinGame",
            "JoinServer",
            "JoinSession",
            "ServerList",
            "ServerBrowser",
        ];
        self.is_a("UWidget")
            && (names_front_end(self.name())
                || self.functions().any(|function| has_phrase(function.name(), &ACTIONS)))
    }

    /// Whether the class turns its tick off as it starts, so that it ticks only where something turns it on.
    pub(crate) fn starts_without_tick(self) -> bool {
        let stops = |node: Node<'_>| {
            let value = match node.operands() {
                Some((place, value)) if place.name() == "bStartWithTickEnabled" => Some(value),
                _ => node.argument(0).filter(|_| {
                    node.is_call_to(&["SetActorTickEnabled", "SetComponentTickEnabled"])
                        && node.is_on_self()
                }),
            };
            value.and_then(Node::as_bool) == Some(false) && node.conditions().is_empty()
        };
        let starts = |it: &Function<'_>| it.runs_at_start();
        self.functions().filter(starts).flat_map(Function::nodes).any(stops)
    }

    /// A controller, and a component that only controllers create, reach no client but their own, at once.
    pub fn reaches_only_its_player(self) -> bool {
        let creations = self.project().calls_named("CreateDefaultSubobject");
        let of_class =
            |call: &Node<'_>| call.template_argument().and_then(|ty| ty.class()) == Some(self);
        let mut owners = creations.filter(of_class).filter_map(Node::class).peekable();
        self.is_any(&["AController", "UControllerComponent"])
            || owners.peek().is_some() && owners.all(|owner| owner.is_a("AController"))
    }
}

impl Property<'_> {
    /// Whether this flag turns the replication of its object or of other properties on and off, so that only the server's copy counts.
    pub fn is_replication_switch(self) -> bool {
        let switches = |mention: Node<'_>| {
            mention.parent().is_some_and(|call| {
                call.name().contains("ACTIVE_OVERRIDE") && call.argument(2) == Some(mention)
            })
        };
        self.name() == "bReplicates" || self.uses().any(switches)
    }
}
