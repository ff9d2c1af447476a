use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use uelint_model::{Class, File, Project};

use crate::catalogue::{Entry, entries};
use crate::{Context, Finding, Level, Rule, Safety, withheld};

#[derive(Debug, Default)]
pub struct Checked {
    /// Sorted by place, then rule.
    pub findings: Vec<Finding>,
    /// What code that does not parse might settle. It is not shown, but what accepts it is still needed.
    pub withheld: Vec<Finding>,
    /// A message for each rule that panicked.
    pub failures: Vec<String>,
}

/// Runs the built-in rules among `rules`. With `files`, gives exactly the findings that lie in
/// them, at a cost that does not grow with the project, but for NA-08's search for a rewind,
/// RP-04's and RP-11's for the project's RPCs, RP-06's for classes like the one at fault, and one look at each file for broken code.
pub fn check(project: &Project, rules: &[&'static Rule], files: Option<&[Arc<Path>]>) -> Checked {
    let selected: Vec<&Entry> =
        entries().filter(|entry| rules.iter().any(|rule| rule.id == entry.rule.id)).collect();
    run(&selected, &Context::new(project, files))
}

fn run(entries: &[&Entry], context: &Context<'_>) -> Checked {
    let results: Vec<_> = entries
        .par_iter()
        .map(|entry| catch_unwind(AssertUnwindSafe(|| (entry.check)(context))))
        .collect();
    let mut checked = Checked::default();
    for (entry, result) in entries.iter().zip(results) {
        match result {
            Ok(findings) => checked.findings.extend(findings),
            Err(_) => checked.failures.push(format!(
                "rule {} failed, so its findings are missing; please report this",
                entry.rule.id
            )),
        }
    }
    checked.findings.retain_mut(|Finding { location, level, fixes, .. }| {
        let file = context.project.file(&location.path);
        if !context.covers(&location.path)
            || file.is_some_and(|file| file.is_in_broken_function(location.span))
        {
            return false;
        }
        // A test's actors cut corners on purpose, and a stub is not the real code, so both are left to an audit.
        let class = context.project.class_at(&location.path, location.span.start);
        if *level == Level::Info && file.is_some_and(File::is_test_code)
            || class.is_some_and(Class::is_stubbed)
        {
            *level = Level::Off;
        }
        // A name in a half-typed class may be half a name.
        if class.is_some_and(|it| !it.is_sound() && it.file().is_some()) {
            fixes.iter_mut().for_each(|fix| fix.safety = Safety::Unsafe);
        }
        true
    });
    checked.findings.sort_by(|a, b| {
        (&a.location, a.rule.id, &a.message).cmp(&(&b.location, b.rule.id, &b.message))
    });
    checked.findings.dedup_by(|a, b| {
        a.location == b.location && a.rule.id == b.rule.id && a.message == b.message
    });
    checked.withheld = withheld::take(context.project, &mut checked.findings);
    checked
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::project;

    #[test]
    fn a_panic_costs_only_its_own_rule() {
        let project =
            project("//- Gun.cpp\nbool AGun::ServerFire_Validate(int32 Rounds) { return true; }");
        let broken = Entry { rule: crate::find("NA-04").unwrap(), check: |_| panic!("on purpose") };
        let sound = entries().find(|entry| entry.rule.id == "NA-02").unwrap();
        let checked = run(&[&broken, sound], &Context::new(&project, None));
        assert_eq!(checked.findings.len(), 1);
        assert!(checked.failures[0].contains("NA-04"));
    }

    #[test]
    fn no_fix_is_safe_while_the_class_is_half_typed() {
        for (end, safety) in [(";", Safety::Safe), ("", Safety::Unsafe)] {
            let fixture = format!(
                "//- Clock.h
UCLASS() class AClock : public AActor {{ /* half-typed */
UPROPERTY(Replicated) int32 Ho{end}
void Ring();
}};
//- Clock.cpp
void AClock::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const {{}}"
            );
            let checked = check(&project(&fixture), &[crate::find("RP-01").unwrap()], None);
            assert_eq!(checked.findings[0].fixes[0].safety, safety);
        }
    }

    #[test]
    fn advice_about_test_code_is_left_to_an_audit() {
        for (file, level) in [
            ("GunTests/Gun", "off"),
            ("Gun.spec", "off"),
            ("Source/Arms/Test/Gun", "off"),
            ("Source/Test/Gun", "info"),
            ("GunTest/Gun", "info"),
            ("Contests/Gun", "info"),
        ] {
            let code = "bool AGun::ServerFire_Validate() { return true; }";
            let fixture = format!("//- {file}.cpp\n{code}\n// ^ {level} `ServerFire_Validate`");
            crate::testing::check(crate::find("NA-02").unwrap(), &fixture);
        }
    }

    #[test]
    fn a_class_that_generated_stubs_stand_for_is_left_to_an_audit() {
        let by_tool = "// Automatically generated from the headers.";
        for (heading, body, level) in [
            (by_tool, "{}", "off"),
            (by_tool, "{ return FTone(); }", "off"),
            (by_tool, "{ Hour = 0; }", "warning"),
            (by_tool, "{}\n//- Works.cpp", "warning"),
            ("// The clock of a generated town.", "{}", "warning"),
        ] {
            let last = body.lines().next().unwrap();
            let fixture = format!(
                "//- Clock.h
UCLASS() class AClock : public AActor {{ void Ring(); void Stop(); UPROPERTY(Replicated) int32 Hour; }};
// ^ {level} `Hour`
//- Clock.cpp
{heading}
void AClock::Ring() {body}
void AClock::Stop() {{}}
void AClock::Wind() {last}"
            );
            crate::testing::check(crate::find("RP-01").unwrap(), &fixture);
        }
    }
}
