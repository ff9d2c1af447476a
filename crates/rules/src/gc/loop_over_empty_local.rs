use uelint_model::{Kind, Node, Role, has_identifier, identifiers};

use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "GC-13",
    name: "loop-over-empty-local",
    level: Level::Warning,
    summary: "A loop runs over a local container that is always empty.",
    problem: "The container is declared empty, and nothing touches it before the loop. The loop's body has never run. It is info where \
              a comment shows that its author knows: a TODO on the container, or the call that filled it.",
    silence: "The variable is used, so the compiler has nothing to say, and an empty loop is not an error.",
    symptom: "A feature that reads as finished, such as a list of cues to preload, does nothing.",
    guardrail: "Fill the container, or drop the loop.",
    bad: "TArray<FName> CuesToPreload;\nfor (const FName Cue : CuesToPreload)\n{\n\tPreload(Cue);\n}",
    good: "const TArray<FName> CuesToPreload = Settings->AlwaysLoadedCues;\nfor (const FName Cue : CuesToPreload)\n{\n\tPreload(Cue);\n}",
    limits: "Only the engine's arrays, sets, maps and tag containers, and `std::vector`. Any earlier mention counts as filling it.",
    fix: None,
};

const CONTAINERS: &[&str] =
    &["TArray", "TSet", "TMap", "TMultiMap", "TSortedMap", "FGameplayTagContainer", "vector"];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let loops = cx
        .functions()
        .flat_map(|it| it.nodes())
        .filter(|it| matches!(it.kind(), Kind::RangeFor | Kind::Loop));
    loops.filter_map(finding).collect()
}

/// The container of a range, or of a `for` that counts up to its size, down from it, or with its iterator.
fn iterated(repeat: Node<'_>) -> Option<Node<'_>> {
    repeat.child(Role::Range).or_else(|| {
        let test = repeat.child(Role::Condition).filter(|_| repeat.name() == "for")?;
        let start = || {
            test.child(Role::Left)
                .unwrap_or(test)
                .local()
                .filter(|it| repeat.contains(*it))?
                .value()
        };
        let bound = match (test.name(), test.operands()) {
            ("<", Some((_, size))) => size,
            (">=", Some((_, zero))) if zero.as_number() == Some(0.0) => {
                start().filter(|last| last.name() == "-")?.child(Role::Left)?
            }
            _ if test.kind() == Kind::Name => start()?,
            _ => return None,
        };
        bound
            .object()
            .filter(|_| bound.is_call_to(&["Num", "CreateIterator", "CreateConstIterator"]))
    })
}

fn finding(repeat: Node<'_>) -> Option<Finding> {
    let mention = iterated(repeat).filter(|it| it.kind() == Kind::Name)?;
    let local = mention.local().filter(|it| starts_empty(*it))?;
    if local.uses().next() != Some(mention)
        || may_run_again(repeat, local)
        || is_named_unseen(local, mention)
    {
        return None;
    }
    let (name, function) = (local.name(), repeat.function()?);
    let message = format!(
        "`{name}` is declared empty and nothing fills it, so this loop in `{}` never runs. Fill it, or drop the loop.",
        function.name()
    );
    let finding = Finding::new(
        &RULE,
        mention.location(),
        format!("{} {name}", function.qualified_name()),
        message,
    );
    let is_known = local.comments_around().any(|it| it.is_provisional() || it.says(&["todo"]))
        || is_filled_in_a_comment(local, mention);
    Some(finding.warning_if(!is_known).related(local.location(), "declared empty here"))
}

/// `// Gather(Cues);`
fn is_filled_in_a_comment(local: Node<'_>, mention: Node<'_>) -> bool {
    let mut between = local.file().comments_in(local.span().to(mention.span()));
    between.any(|it| it.text().contains(");") && has_identifier(it.text(), local.name()))
}

fn starts_empty(local: Node<'_>) -> bool {
    let is_empty = |value: Node<'_>| {
        (value.kind() == Kind::List || value.is_call_to(CONTAINERS))
            && value.children().next().is_none()
    };
    local.kind() == Kind::Variable
        && local.role() == Role::Item
        && local.parent().is_some_and(|it| it.kind() == Kind::Declaration)
        && !local.is_static()
        && !local.is_reference()
        && local.children().all(is_empty)
        && CONTAINERS.contains(&local.declared_type().name())
}

/// An outer loop, a lambda or a `goto` can come back after later code has filled the container.
fn may_run_again(repeat: Node<'_>, local: Node<'_>) -> bool {
    let mut between = repeat.ancestors().take_while(|around| !around.contains(local));
    let repeats = between.any(|it| matches!(it.kind(), Kind::Loop | Kind::RangeFor | Kind::Lambda))
        || repeat.root().descendants().any(|it| it.kind() == Kind::Goto);
    repeats && local.uses().nth(1).is_some()
}

/// Whether code that left no node, such as another `#if` branch or a macro's argument, names the local.
fn is_named_unseen(local: Node<'_>, mention: Node<'_>) -> bool {
    let file = local.file();
    let between = uelint_model::Span { start: local.span().end, end: mention.span().start };
    let count = |text: &str| identifiers(text).filter(|it| *it == local.name()).count();
    let in_comments: usize = file.comments_in(between).map(|comment| count(comment.text())).sum();
    let is_conditional =
        file.branch_around(local.span()).is_some_and(|branch| !branch.contains(mention.span()));
    // A scope guard's body runs last, and a macro's body can name the local.
    let hides_a_use = |word: &str| {
        word == "ON_SCOPE_EXIT" || file.project().defines(word).any(|body| count(body) > 0)
    };
    let text = between.of(file.text());
    is_conditional || count(text) > in_comments || identifiers(text).any(hides_a_use)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check;

    fn load(body: &str) -> String {
        format!("//- Loader.cpp\nvoid ULoader::Load() {{\n{body}\n}}")
    }

    #[test]
    fn a_range_or_counting_up() {
        check(
            &RULE,
            &load(
                "TArray<FName> Cues;\n// Load the Cues now.\nfor (FName Cue : Cues) Preload(Cue);\n// ^ warning `Cues`",
            ),
        );
        check(
            &RULE,
            &load(
                "TArray<FName> Cues = {};\nfor (int32 At = 0; At < Cues.Num(); ++At) Preload(Cues[At]);\n// ^ warning `Cues`",
            ),
        );
    }

    #[test]
    fn info_for_a_marked_placeholder() {
        for (comment, level) in
            [("@TODO: list them", "info"), ("Empty for now.", "info"), ("The cues.", "warning")]
        {
            let code = "TArray<FName> Cues;\nfor (FName Cue : Cues) Preload(Cue);";
            check(&RULE, &load(&format!("// {comment}\n{code}\n// ^ {level} `Cues`")));
        }
    }

    #[test]
    fn counting_down_and_iterators() {
        for header in [
            "int32 At = Cues.Num() - 1; At >= 0; --At",
            "auto At = Cues.CreateIterator(); At; ++At",
        ] {
            let start = "TArray<FName> Cues = TArray<FName>();";
            check(
                &RULE,
                &load(&format!("{start}\nfor ({header}) Preload(At);\n// ^ warning `Cues`")),
            );
        }
        check(
            &RULE,
            &load("TArray<FName> Cues; for (int32 At = Cues.Num(); At >= 0; --At) Preload(At);"),
        );
    }

    #[test]
    fn quiet_when_anything_may_fill_it() {
        for start in [
            "TArray<FName> Cues; Gather(Cues);",
            "TArray<FName> Cues; FBuilder Builder(Cues);",
            "TArray<FName> Cues = { First };",
            "TArray<FName> Cues(Defaults);",
            "static TArray<FName> Cues;",
            "#if WITH_EDITOR\nTArray<FName> Cues = All();\n#else\nTArray<FName> Cues;\n#endif",
        ] {
            check(&RULE, &load(&format!("{start}\nfor (FName Cue : Cues) Preload(Cue);")));
        }
    }

    #[test]
    fn quiet_when_an_outer_loop_fills_it_for_the_next_turn() {
        check(
            &RULE,
            &load(
                "TArray<FName> Seen;\nfor (FName Cue : All) { for (FName Old : Seen) Compare(Cue, Old); Seen.Add(Cue); }",
            ),
        );
    }

    #[test]
    fn info_where_the_filling_call_is_commented_out() {
        for (call, level) in [
            ("Gather(Cues);", "info"),
            ("Gather(Sounds);", "warning"),
            ("Gather(OtherCues);", "warning"),
        ] {
            let code =
                format!("TArray<FName> Cues;\n// {call}\nfor (FName Cue : Cues) Preload(Cue);");
            check(&RULE, &load(&format!("{code}\n// ^ {level} `Cues`")));
        }
    }

    #[test]
    fn quiet_for_scope_guards_macros_and_thread_locals() {
        let repeat = "for (FName Cue : Cues) Preload(Cue);";
        for body in [
            format!("TArray<FName> Cues; ON_SCOPE_EXIT {{ {repeat} }}; Cues.Add(Hit);"),
            format!("#define WANT(Name) Cues.Add(Name)\nTArray<FName> Cues; WANT(Hit); {repeat}"),
            format!("thread_local TArray<FName> Cues; {repeat} Cues.Add(Hit);"),
        ] {
            check(&RULE, &load(&body));
        }
    }
}
