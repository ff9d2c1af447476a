//! Finding and reading projects, and what a team adds to them: settings, comments, baselines, rules.

mod baselines;
mod cache;
mod discovery;
mod house_rules;
mod limits;
mod saved_files;
mod settings;
mod suppressions;

use crate::harness::Sandbox;

const HEADER: &str = "\
UCLASS()
class AGun : public AActor
{
    GENERATED_BODY()
    UFUNCTION(Server, Reliable, WithValidation)
    void ServerFire(int32 Rounds);
};
";

/// With `HEADER`, an NA-02 warning on line 1.
const SOURCE: &str = "\
bool AGun::ServerFire_Validate(int32 Rounds) { return true; }
void AGun::ServerFire_Implementation(int32 Rounds) { Spend(Rounds); }
";

/// A house rule that needs no model, for tests that put findings wherever they like.
const BANNED: &str = r#"; id: GAME-01
; message: `{finding}` is banned.
; guardrail: Call something else.
((identifier) @finding (#eq? @finding "Banned"))
"#;

const CALL: &str = "void Run() { Banned(); }\n";
const NONE: [&str; 0] = [];

/// A project whose one fault is NA-02 at `Source/Gun.cpp:1`.
fn gun() -> Sandbox {
    Sandbox::project(&[("Source/Gun.h", HEADER), ("Source/Gun.cpp", SOURCE)])
}

const BROKEN_GLOW: &str = "void AOven::Glow() { if ( }";

/// A project whose one fault is NA-04 on the line of `comment`, in a function that calls into `Source/Glow.cpp`.
fn oven(comment: &str) -> Sandbox {
    let header = "UCLASS() class AOven : public APawn { UPROPERTY(Replicated) float Heat; void Glow(); void Tick(float Seconds) override; };";
    let source = format!("void AOven::Tick(float Seconds) {{\nHeat = 1; {comment}\nGlow(); }}");
    let source = source + "\nvoid AOven::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
        { Super::GetLifetimeReplicatedProps(OutLifetimeProps); DOREPLIFETIME(AOven, Heat); }";
    Sandbox::project(&[
        ("Source/Oven.h", header),
        ("Source/Oven.cpp", &source),
        ("Source/Glow.cpp", "void AOven::Glow() {}"),
    ])
}

/// Makes the declaration of `Heat` unreadable.
fn break_oven_header(sandbox: &Sandbox) {
    sandbox.write("Source/Oven.h", sandbox.read("Source/Oven.h").replace("Heat;", "Heat + ;"));
}

/// A project with the rule `BANNED`, these further settings and these files.
fn with_ban(settings: &str, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::project(files);
    sandbox.write("Lint/banned.scm", BANNED);
    configure(&sandbox, settings);
    sandbox
}

fn configure(sandbox: &Sandbox, settings: &str) {
    sandbox.write("uelint.toml", format!("house-rules = \"Lint\"\n{settings}"));
}

/// Each skipped file as `path: reason`.
fn skipped(report: &serde_json::Value) -> Vec<String> {
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let skipped = report["summary"]["skipped"].as_array().unwrap().iter();
    skipped.map(|file| format!("{}: {}", text(&file["path"]), text(&file["reason"]))).collect()
}

/// A Markdown page's code blocks in one language.
fn examples<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)).collect()
}
