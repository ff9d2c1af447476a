//! Functions that use `co_await` and `co_return`.

use super::{PUSHED, each, fixed_texts};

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
        &[("Glow()", "warning"), ("co_await NextTick()", "warning"), ("co_await Seconds(5)", "")],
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
        assert_eq!(fixed_texts("NA-04", SMELT, &code).contains("return"), returns, "{step}");
    }
}

#[test]
fn no_mark_comes_before_a_wait() {
    for (value, is_marked) in [("Ask()", true), ("co_await Ask()", false)] {
        let code =
            format!("{PUSHED}TCoroutine<int32> AForge::Count() {{ co_return Ingots = {value}; }}");
        let added = fixed_texts("RP-08", "TCoroutine<int32> Count();", &code);
        assert_eq!(added.contains("MARK_PROPERTY_DIRTY"), is_marked, "{value}");
    }
}
