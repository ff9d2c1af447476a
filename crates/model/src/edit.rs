//! Takes in an edited file, and redoes only what depends on the edit.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::memo::Memo;
use crate::net::Behaviour;
use crate::project::note_mentions;
use crate::{Function, Project, SourceFile, Span};

impl Project {
    /// Swaps in a new version of a known file.
    pub fn replace_source(&mut self, source: Arc<SourceFile>) {
        let Some(id) = self.file(&source.path).map(|file| file.id) else { return };
        if !self.replace_bodies(id, &source) {
            self.inputs.sources[id as usize] = source;
            *self = Project::new(std::mem::take(&mut self.inputs));
        }
    }

    /// Fails where the edit reaches the index or the seeds of the net context.
    fn replace_bodies(&mut self, id: u32, source: &Arc<SourceFile>) -> bool {
        let old = &self.inputs.sources[id as usize];
        if !declares_the_same(old, source) {
            return false;
        }
        let functions = &self.index.files[id as usize].functions;
        let versions = bodies(old).zip(bodies(source)).zip(functions);
        let edited: Vec<u32> = versions.filter(|((a, b), _)| a != b).map(|(_, &id)| id).collect();
        let behaviours = |project: &Project| -> Vec<_> {
            edited.iter().map(|&id| Behaviour::of(Function { project, id })).collect()
        };

        let before = behaviours(self);
        self.inputs.sources[id as usize] = source.clone();
        note_mentions(&mut self.files_by_mention, source, id);
        self.redo_files(&[id]);
        let changes = before.into_iter().zip(behaviours(self)).zip(&edited);
        let mut tests = Vec::new();
        for ((before, after), &id) in changes {
            let decides_home = Function { project: self, id }.decides_home();
            if before.for_seeds != after.for_seeds || decides_home && before != after {
                return false;
            }
            tests.extend((before != after).then_some(id));
        }
        let Some(files) = self.files_that_test_with(tests) else { return false };
        self.redo_files(&Vec::from_iter(files));
        true
    }

    fn redo_files(&mut self, ids: &[u32]) {
        // All first, since one file's guards may rest on what another remembers.
        for &id in ids {
            self.memos[id as usize] = Memo::new(&self.inputs.sources[id as usize].facts);
        }
        let mut net = std::mem::take(&mut self.net);
        ids.iter().for_each(|&id| net.update(self.file_by_id(id)));
        self.net = net;
    }

    /// The files whose guards may rest on these functions, directly or through other helpers.
    /// `None` where such a guard may decide a seed.
    fn files_that_test_with(&self, mut helpers: Vec<u32>) -> Option<FxHashSet<u32>> {
        let (mut files, mut seen) = (FxHashSet::default(), FxHashSet::default());
        while let Some(id) = helpers.pop() {
            for caller in (Function { project: self, id }).all_callers() {
                if caller.function.decides_seeds() {
                    return None;
                }
                files.insert(caller.site.file().id);
                if caller.function.may_act_as_guard() && seen.insert(caller.function) {
                    helpers.push(caller.function.id);
                }
            }
        }
        Some(files)
    }
}

fn bodies(source: &SourceFile) -> impl Iterator<Item = Option<&str>> {
    source.facts.functions.iter().map(|function| Some(function.body?.of(&source.text)))
}

/// Whether two versions of a file differ only in function bodies, comments and the space around lines.
fn declares_the_same(old: &SourceFile, new: &SourceFile) -> bool {
    fn between_bodies(source: &SourceFile) -> impl Iterator<Item = &str> {
        let bodies = source.facts.functions.iter().filter_map(|function| function.body);
        let mut left_out = Vec::from_iter(bodies.chain(source.facts.comments().iter().copied()));
        left_out.push(Span::at(source.text.len() as u32));
        left_out.sort();
        let gaps = left_out.into_iter().scan(0, |start, next| {
            let gap = Span { start: *start, end: next.start.max(*start) };
            *start = next.end.max(*start);
            Some(gap.of(&source.text))
        });
        gaps.flat_map(str::lines).map(str::trim).filter(|line| !line.is_empty())
    }
    fn defines(source: &SourceFile) -> impl Iterator<Item = &str> {
        source
            .facts
            .directives
            .defines
            .iter()
            .map(|define| define.name.to(define.body).of(&source.text))
    }
    let counts = |SourceFile { facts, .. }: &SourceFile| {
        [
            facts.classes.len(),
            facts.functions.len(),
            facts.variables.len(),
            facts.aliases.len(),
            facts.enums.len(),
            facts.macros.len(),
        ]
    };
    counts(old) == counts(new)
        && between_bodies(old).eq(between_bodies(new))
        && defines(old).eq(defines(new))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Facts, Inputs};

    fn source(path: &str, text: &str) -> Arc<SourceFile> {
        let facts = Facts::extract(&uelint_syntax::parse(text, None).unwrap(), text);
        Arc::new(SourceFile { path: std::path::Path::new(path).into(), text: text.into(), facts })
    }

    fn helper(test: &str) -> Arc<SourceFile> {
        source("Boss.cpp", &format!("bool AGun::IsBoss() {{ return {test}; }}"))
    }

    fn project() -> Project {
        let header = "class AGun : public APawn { bool IsBoss(); bool MayFire(); void Fire(); };";
        let sources = vec![
            helper("true"),
            source("Gun.h", header),
            source("May.cpp", "bool AGun::MayFire() { return IsBoss(); }"),
            source("Use.cpp", "void AGun::Use() { if (MayFire()) Fire(); }"),
        ];
        Project::new(Inputs { sources, ..Inputs::default() })
    }

    #[test]
    fn a_helper_that_becomes_a_guard_reaches_other_files_with_no_rebuild() {
        let mut project = project();
        for (test, is_server_only) in [("HasAuthority()", true), ("bLoaded", false)] {
            assert!(project.replace_bodies(0, &helper(test)));
            let fire = project.class("AGun").unwrap().function("Fire").unwrap();
            assert_eq!(fire.runs_on().is_server_only(), is_server_only);
        }
    }

    #[test]
    fn a_tick_follows_edits_of_its_switch_and_of_that_switchs_guard() {
        let start = |on: &str| {
            source("Start.cpp", &format!("void AGun::BeginPlay() {{ SetActorTickEnabled({on}); }}"))
        };
        let header = "class AGun : public APawn { bool IsBoss(); void Tick(float) override {} };";
        let sources = vec![helper("HasAuthority()"), source("Gun.h", header), start("true")];
        let mut project = Project::new(Inputs { sources, ..Inputs::default() });
        for (edit, is_server_only) in [(start("IsBoss()"), true), (helper("bLoaded"), false)] {
            project.replace_source(edit);
            let tick = project.class("AGun").unwrap().function("Tick").unwrap();
            assert_eq!(tick.runs_on().is_server_only(), is_server_only);
        }
    }

    #[test]
    fn a_comment_needs_no_rebuild_and_a_declaration_does() {
        let with = |line: &str| source("Boss.cpp", &format!("{line}\n\n{}", helper("true").text));
        assert!(project().replace_bodies(0, &with("// Who decides.")));
        assert!(!project().replace_bodies(0, &with("static int32 Bosses;")));
    }

    #[test]
    fn a_spawner_follows_edits_that_keep_it_from_clients() {
        let body =
            |code: &str| source("Make.cpp", &format!("ABotSpawner::ABotSpawner() {{ {code} }}"));
        let header =
            "class ABotSpawner : public AActor { ABotSpawner(); void BeginPlay() override {} };";
        let sources = vec![body(""), source("Spawner.h", header)];
        let mut project = Project::new(Inputs { sources, ..Inputs::default() });
        for code in ["bNetLoadOnClient = false;", "", "World->SpawnActor<ABotSpawner>();", ""] {
            project.replace_source(body(code));
            let start = project.class("ABotSpawner").unwrap().function("BeginPlay").unwrap();
            assert_eq!(start.runs_on().reaches_client(), code.is_empty(), "{code}");
        }
    }

    #[test]
    fn a_component_follows_edits_of_the_constructor_that_makes_it() {
        let body = |code: &str| source("Make.cpp", &format!("ARover::ARover() {{ {code} }}"));
        let header = "class ARover : public APawn { ARover(); };
                      class UDrill : public UActorComponent { void BeginPlay() override {} };";
        let sources = vec![body(""), source("Rover.h", header)];
        let mut project = Project::new(Inputs { sources, ..Inputs::default() });
        for code in ["CreateDefaultSubobject<UDrill>(Name);", ""] {
            project.replace_source(body(code));
            let start = project.class("UDrill").unwrap().function("BeginPlay").unwrap();
            assert_eq!(start.runs_on().reaches_client(), !code.is_empty(), "{code}");
        }
    }

    #[test]
    fn only_a_spawn_of_a_level_actor_or_its_parent_needs_a_rebuild() {
        let header = "class AShell : public AActor {}; class AProp : public AActor {};
                      class ABotSpawner : public AProp {};";
        let body = |code: &str| source("Make.cpp", &format!("void Make() {{ {code} }}"));
        for (class, is_kept) in [("AShell", true), ("AProp", false), ("ABotSpawner", false)] {
            let sources = vec![body(""), source("Actors.h", header)];
            let mut project = Project::new(Inputs { sources, ..Inputs::default() });
            let edited = body(&format!("World->SpawnActor<{class}>();"));
            assert_eq!(project.replace_bodies(0, &edited), is_kept, "{class}");
        }
    }

    #[test]
    fn a_subsystem_and_a_verdict_follow_edits_of_what_they_ask() {
        for (declared, test) in [
            (
                "class ULoot : public UWorldSubsystem { AGun* Gun;
                 bool ShouldCreateSubsystem(UObject*) const override { return Gun->IsBoss(); } };",
                "GetSubsystem<ULoot>()",
            ),
            (
                "enum class EMay { Yes, No }; EMay Ask(AGun* Gun) { return Gun->IsBoss() ? EMay::Yes : EMay::No; }",
                "Ask(this) == EMay::Yes",
            ),
        ] {
            let user = source("Use.cpp", &format!("void AGun::Use() {{ if ({test}) Fire(); }}"));
            let mut sources = project().inputs.sources[..2].to_vec();
            sources.extend([source("Ask.h", declared), user]);
            let mut project = Project::new(Inputs { sources, ..Inputs::default() });
            for (body, is_server_only) in [("HasAuthority()", true), ("bLoaded", false)] {
                project.replace_source(helper(body));
                let fire = project.class("AGun").unwrap().function("Fire").unwrap();
                assert_eq!(fire.runs_on().is_server_only(), is_server_only, "{test}");
            }
        }
    }

    #[test]
    fn an_edit_of_a_subsystems_own_test_moves_its_functions() {
        let header =
            "class ULoot : public UWorldSubsystem { UFUNCTION(BlueprintCallable) void Drop() {} };";
        let body = |test: &str| {
            source(
                "Loot.cpp",
                &format!("bool ULoot::ShouldCreateSubsystem(UObject*) const {{ return {test}; }}"),
            )
        };
        let sources = vec![body("true"), source("Loot.h", header)];
        let mut project = Project::new(Inputs { sources, ..Inputs::default() });
        for (test, is_server_only) in [("GetNetMode() != NM_Client", true), ("true", false)] {
            project.replace_source(body(test));
            let drop = project.class("ULoot").unwrap().function("Drop").unwrap();
            assert_eq!(drop.runs_on().is_server_only(), is_server_only);
        }
    }

    #[test]
    fn a_tick_follows_a_helper_that_grows_past_a_mere_test() {
        let boss = |work: &str| {
            source(
                "Boss.cpp",
                &format!("bool AGun::IsBoss() {{ {work} return GetAuthGameMode(); }}"),
            )
        };
        let header = "class AGun : public APawn { bool IsBoss(); void Tick(float) override {}
            void BeginPlay() override { if (IsBoss()) return; SetActorTickEnabled(HasAuthority()); } };";
        let sources = vec![boss(""), source("Gun.h", header)];
        let mut project = Project::new(Inputs { sources, ..Inputs::default() });
        for statements in [0, 40] {
            project.replace_source(boss(&"Count = Count + Weight * 2;".repeat(statements)));
            let tick = project.class("AGun").unwrap().function("Tick").unwrap();
            assert_eq!(tick.runs_on().is_server_only(), statements == 0);
        }
    }
}
