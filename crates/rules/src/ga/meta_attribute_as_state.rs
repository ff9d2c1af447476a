use uelint_model::{AttributeUse, Class, Function, Kind, Node, Property, Role, has_word};

use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "GA-09",
    name: "meta-attribute-as-state",
    level: Level::Warning,
    summary: "An attribute that only carries an amount into another is treated as lasting state.",
    problem: "`PostGameplayEffectExecute` adds this attribute to another or subtracts it, as with incoming damage and health. Yet it \
              is never set back to zero, is replicated, or is read outside the execution.",
    silence: "To the engine it is an attribute like any other, and the first hit gives the right result.",
    symptom: "Each hit also deals all earlier hits again, or clients and other readers only ever see zero.",
    guardrail: "Zero it as you convert it, keep it out of replication, and send the amount in an event to whoever needs it.",
    bad: "SetHealth(GetHealth() - GetIncoming());",
    good: "SetHealth(GetHealth() - GetIncoming());\nSetIncoming(0.0f);",
    limits: "Reads and resets in Blueprints, which attribute a general helper zeroes, and effect assets that override the attribute instead of adding to it.",
    fix: None,
};

/// How many locals an amount is followed through, and how many callers are searched for its branch.
const DEPTH: u32 = 4;

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for set in cx.classes().filter(|class| class.is_attribute_set()) {
        let Some(hook) = set.function("PostGameplayEffectExecute") else { continue };
        let execution = hook.with_own_helpers(2);
        if execution.iter().all(|function| function.is_sound() || function.definition().is_none()) {
            findings
                .extend(set.attributes().filter_map(|attribute| finding(attribute, &execution)));
        }
    }
    findings
}

fn finding<'a>(meta: Property<'a>, execution: &[Function<'a>]) -> Option<Finding> {
    let nodes = execution.iter().flat_map(|function| function.nodes());
    let conversion =
        nodes.filter_map(Node::as_attribute_use).find(|&write| converts(meta, write))?;
    let uses = meta.attribute_uses();
    let in_play =
        |found: &&AttributeUse<'a>| found.node.function().is_some_and(|f| !f.is_constructor());
    let values: Vec<_> =
        uses.iter().filter(in_play).filter_map(|found| found.written_value()).collect();
    if is_state(meta, &values, execution) {
        return None;
    }
    let (name, target) = (meta.name(), conversion.attribute.name());
    let outside_read =
        uses.iter().find(|found| found.is_read() && is_outside_execution(found.node, meta));
    if values.is_empty() && (is_overwritten(meta) || sets_any_attribute(execution)) {
        return None;
    }
    let (location, fault) = if values.is_empty() {
        (
            conversion.node.location(),
            "is never set back to zero, so each effect applies all earlier ones again. Zero it here.",
        )
    } else if meta.is_replicated() {
        (
            meta.location(),
            "is zeroed at once, so replicating it tells clients nothing. Take it out of replication.",
        )
    } else if outside_read.is_some() {
        (
            meta.location(),
            "is zeroed at once, so code that reads it elsewhere gets zero. Send the amount in an event.",
        )
    } else {
        return None;
    };
    let message = format!("`{name}` is converted into `{target}` and {fault}");
    let finding = Finding::new(&RULE, location, meta.qualified_name(), message)
        .related(conversion.node.location(), "converted here");
    let reads = outside_read.into_iter();
    Some(reads.fold(finding, |finding, read| finding.related(read.node.location(), "read here")))
}

/// Whether the write moves another attribute by the amount of `meta`, because an effect changed `meta`.
fn converts<'a>(meta: Property<'a>, write: AttributeUse<'a>) -> bool {
    let Some(value) = write.written_value().filter(|_| write.attribute != meta) else {
        return false;
    };
    // `Min(GetHealth(), Most - GetReserved())` is a ceiling, and does nothing the second time.
    let is_target = |it: Node<'a>| {
        it.origin().as_attribute_use().is_some_and(|read| read.attribute == write.attribute)
    };
    let bound = Some(value.origin()).filter(|it| it.is_call_to(&["Min", "Max"]));
    if bound.is_some_and(|it| {
        it.arguments().any(is_target)
            && it.descendants().filter(|&part| is_target(part)).count() == 1
    }) {
        return false;
    }
    let mut terms = Vec::new();
    collect_terms(value, false, DEPTH, &mut terms);
    terms.contains(&Term { attribute: meta, is_summed: true })
        && terms.iter().any(|term| term.attribute == write.attribute)
        && runs_for(write.node, meta, DEPTH)
}

/// An attribute whose value goes into an amount.
#[derive(PartialEq)]
struct Term<'a> {
    attribute: Property<'a>,
    /// Added or subtracted, and not only compared or scaled.
    is_summed: bool,
}

fn collect_terms<'a>(value: Node<'a>, is_summed: bool, depth: u32, terms: &mut Vec<Term<'a>>) {
    if let Some(read) = value.as_attribute_use().filter(|found| found.is_read()) {
        return terms.push(Term { attribute: read.attribute, is_summed });
    }
    if let Some((local, deeper)) = value.local().zip(depth.checked_sub(1)) {
        let assignments = local.uses().filter(|it| it.is_assigned()).filter_map(Node::parent);
        for source in local.initializer().into_iter().chain(assignments).chain(given_for(local)) {
            collect_terms(source, is_summed, deeper, terms);
        }
        return;
    }
    let is_summed = is_summed || matches!(value.name(), "+" | "-" | "+=" | "-=");
    let is_part = |child: &Node<'a>| match (value.kind(), value.name()) {
        (Kind::Assign, _) => child.role() == Role::Right,
        (Kind::Binary, "/") => child.role() == Role::Left,
        (Kind::Call, "Clamp") => Some(*child) == value.argument(0),
        _ => child.role() != Role::Condition,
    };
    for part in value.children().filter(is_part) {
        collect_terms(part, is_summed, depth, terms);
    }
}

/// What the callers of a helper pass for one of its parameters.
fn given_for(parameter: Node<'_>) -> Vec<Node<'_>> {
    let Some(helper) = parameter.function() else { return Vec::new() };
    let position = parameter.parameter_position();
    helper.callers().filter_map(|caller| caller.site.argument(position?)).collect()
}

fn runs_for<'a>(node: Node<'a>, attribute: Property<'a>, depth: u32) -> bool {
    let mut callers = node.function().into_iter().flat_map(Function::callers);
    node.selected_attributes().contains(&attribute)
        || depth > 0 && callers.any(|caller| runs_for(caller.site, attribute, depth - 1))
}

/// A maximum that tops its pool up, and a shield whose overflow hurts, keep a value of their own.
fn is_state<'a>(attribute: Property<'a>, values: &[Node<'a>], execution: &[Function<'a>]) -> bool {
    let reads_it = |node: Node<'a>| {
        node.origin().as_attribute_use().is_some_and(|found| found.attribute == attribute)
    };
    let is_overflow_test = |node: Node<'a>| {
        node.name() == "<"
            && node
                .operands()
                .is_some_and(|(left, right)| reads_it(left) && right.as_number() == Some(0.0))
    };
    let is_bound =
        |call: Node<'a>| call.is_call_to(&["Clamp"]) && call.arguments().skip(1).any(reads_it);
    let is_zeroed = values.iter().any(|value| value.origin().as_number() == Some(0.0));
    has_word(attribute.name(), &["Max", "Maximum", "Min", "Minimum"])
        || !values.is_empty() && !is_zeroed
        || values.iter().any(|value| {
            value.conditions().iter().any(|known| known.holds && is_overflow_test(known.test))
        })
        || execution.iter().flat_map(|function| function.calls()).any(is_bound)
}

/// Whether the code may zero an attribute that it holds in a variable, which could be any.
fn sets_any_attribute(execution: &[Function<'_>]) -> bool {
    let zeroes_any = |call: Node<'_>| {
        let target = match call.name() {
            "SetNumericAttributeBase" => call.argument(0),
            "SetBaseValue" | "SetCurrentValue" => call.object(),
            _ => None,
        };
        let may_be_zero = |value: Node<'_>| value.is_blank() || value.names_parameter();
        target.and_then(Node::local).is_some()
            && call.as_attribute_use().is_none()
            && call.arguments().last().is_some_and(may_be_zero)
    };
    execution.iter().flat_map(|function| function.calls()).any(zeroes_any)
}

/// An execution that overrides the attribute leaves nothing of the last amount in it.
fn is_overwritten(meta: Property<'_>) -> bool {
    let overrides = meta.file().project().mentions("Override");
    let modifiers =
        overrides.filter(|op| op.qualifier() == "EGameplayModOp").filter_map(Node::statement);
    let spellings = [format!("{}Property", meta.name()), format!("{}Def", meta.name())];
    modifiers.flat_map(Node::descendants).any(|node| {
        node.identified_attribute() == Some(meta)
            || spellings.iter().any(|name| name == node.name())
    })
}

fn is_outside_execution(read: Node<'_>, meta: Property<'_>) -> bool {
    let executes = |class: Class<'_>| {
        class.is_a("UGameplayEffectCalculation")
            || meta.class().is_some_and(|set| class.derives_from(set))
    };
    !read.is_in_logging() && !read.file().is_test_code() && !read.class().is_some_and(executes)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check;

    fn vitals(declaration: &str, branch: &str) -> String {
        format!(
            "
//- Vitals.h
UCLASS() class UVitals : public UAttributeSet {{
    UPROPERTY(Replicated) FGameplayAttributeData Life;
    {declaration}
    void PostGameplayEffectExecute(const FGameplayEffectModCallbackData& Data) override {{
        if (Data.EvaluatedData.Attribute == GetHurtAttribute()) {{
            {branch}
        }}
    }}
    void Lose(float Amount) {{ SetLife(FMath::Max(GetLife() - Amount, 0.f)); }}
}};
"
        )
    }

    const PLAIN: &str = "UPROPERTY() FGameplayAttributeData Hurt;";
    const REPLICATED: &str = "UPROPERTY(Replicated) FGameplayAttributeData Hurt;";
    const SOUND: &str = "const float Amount = GetHurt(); SetHurt(0.f); Lose(Amount);";

    #[test]
    fn never_zeroed() {
        let branch = "float Left = GetLife(); Left -= GetHurt();\nSetLife(FMath::Clamp(Left, 0, 100));\n// ^ warning `SetLife`";
        check(&RULE, &vitals(PLAIN, branch));
    }

    #[test]
    fn replicated() {
        check(&RULE, &vitals(&format!("{REPLICATED}\n// ^ warning `Hurt`"), SOUND));
    }

    #[test]
    fn read_elsewhere() {
        let reader = "float Shown(UVitals* Vitals) { return Vitals->GetHurt(); }";
        check(&RULE, &(vitals(&format!("{PLAIN}\n// ^ warning `Hurt`"), SOUND) + reader));
    }

    #[test]
    fn quiet_when_converted_and_zeroed() {
        check(&RULE, &vitals(PLAIN, SOUND));
        check(&RULE, &vitals(PLAIN, "Lose(Hurt.GetCurrentValue()); Hurt.SetBaseValue(0);"));
    }

    #[test]
    fn quiet_for_state_that_affects_another_attribute() {
        for branch in [
            "SetLife(FMath::Clamp(GetLife(), 0.f, GetHurt()));",
            "SetLife(FMath::Min(GetLife(), GetHurt()));",
            "SetLife(GetHurt() * 10.f);",
            "if (GetHurt() < 0.f) { SetLife(GetLife() + GetHurt()); SetHurt(0.f); }",
        ] {
            check(&RULE, &vitals(REPLICATED, branch));
        }
    }

    #[test]
    fn quiet_when_each_execution_overrides_it() {
        let fixture = |target: &str, operation: &str, mark: &str| {
            vitals(PLAIN, &format!("SetLife(GetLife() - GetHurt());{mark}"))
                + &format!(
                    "void Run() {{ Out.AddOutputModifier(FGameplayModifierEvaluatedData({target}, EGameplayModOp::{operation}, 5)); }}"
                )
        };
        check(&RULE, &fixture("Captures().HurtProperty", "Override", ""));
        check(&RULE, &fixture("UVitals::GetHurtAttribute()", "Override", ""));
        check(&RULE, &fixture("Captures().HurtProperty", "Additive", "\n// ^ warning `SetLife`"));
    }

    #[test]
    fn quiet_when_only_a_test_reads_it() {
        let spec =
            "//- Vitals.spec.cpp\nvoid Try(UVitals* Vitals) { TestEqual(Vitals->GetHurt(), 0); }";
        check(&RULE, &(vitals(PLAIN, SOUND) + spec));
    }

    #[test]
    fn zeroed_as_the_attribute_that_was_evaluated() {
        let reset = "Data.Target.SetNumericAttributeBase(Data.EvaluatedData.Attribute, 0.f);";
        check(&RULE, &vitals("FGameplayAttributeData Hurt;", &format!("Lose(GetHurt()); {reset}")));
    }
}
