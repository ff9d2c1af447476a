//! Functions that use `co_await` and `co_return`.

use super::{HEADER, each};
use crate::testing::project;

const SMELT: &str = "FVoidCoroutine Smelt();";

#[test]
fn co_return_ends_a_guard() {
    each(
        "NA-04",
        SMELT,
        "void AForge::Tick(float Seconds) { Smelt(); }
         FVoidCoroutine AForge::Smelt() { if (!HasAuthority()) PART; co_await Seconds(1); Heat = 1; }",
        &[("Glow()", "warning"), ("co_return", ""), ("{ Glow(); co_return; }", "")],
    );
}

#[test]
fn a_loop_that_waits_does_not_send_without_pause() {
    each(
        "NA-12",
        SMELT,
        "FVoidCoroutine AForge::Smelt() { while (true) { ServerPump(); PART; } }",
        &[("Glow()", "warning"), ("co_await Seconds(5)", "")],
    );
}

#[test]
fn no_guard_brings_a_plain_return() {
    for (step, returns) in
        [("Glow();", true), ("co_await Seconds(1);", false), ("co_return;", false)]
    {
        let code = format!(
            "USTRUCT() struct FVoidCoroutine {{}};\nFVoidCoroutine AForge::Smelt()\n{{\n\tHeat = 1;\n\t{step}\n}}"
        );
        let project = project(&(HEADER.replace("MEMBERS", SMELT) + &code));
        let findings = crate::check(&project, &[crate::find("NA-04").unwrap()], None).findings;
        let mut edits = findings[0].fixes.iter().flat_map(|fix| &fix.edits);
        assert_eq!(edits.any(|edit| edit.text.contains("return")), returns, "{step}");
    }
}
