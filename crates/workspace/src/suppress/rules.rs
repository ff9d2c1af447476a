//! The two rules about `allow` comments themselves.

use uelint_rules::{Level, Rule};

pub(crate) const RULES: [&Rule; 2] = [&UNKNOWN, &UNUSED];

pub(super) static UNKNOWN: Rule = Rule {
    id: "UL-01",
    name: "unknown-suppression",
    level: Level::Info,
    summary: "A `uelint:` comment names no known rule, or cannot be read.",
    problem: "The comment looks like a suppression and silences nothing.",
    silence: "",
    symptom: "The finding that it was meant for is still reported.",
    guardrail: "Write `uelint: allow(RULE)` or `uelint: allow-file(RULE)`, with IDs or names from \
                `uelint rules`.",
    bad: "// uelint: allow(NA-4) predicted on purpose\nAmmo -= 1;",
    good: "// uelint: allow(NA-04) predicted on purpose\nAmmo -= 1;",
    limits: "",
    fix: None,
};

pub(super) static UNUSED: Rule = Rule {
    id: "UL-02",
    name: "unused-suppression",
    level: Level::Info,
    summary: "An `allow` comment covers no finding.",
    problem: "The code was mended or moved, and the comment stayed behind.",
    silence: "",
    symptom: "A later fault in the same place is never reported.",
    guardrail: "Remove the comment, or move it to the code that it was meant for.",
    bad: "// uelint: allow(NA-04)\nif (HasAuthority()) { Ammo -= 1; }",
    good: "if (HasAuthority()) { Ammo -= 1; }",
    limits: "A comment is judged only when its rule ran and neither the file nor a header that it includes or inherits from has a syntax error. One for a \
             rule that reads assets is judged only when every asset was read. One that names a family is judged \
             without that family's audits, unless they run: name an audit by its ID.",
    fix: Some("Removes a line comment that names one rule."),
};
