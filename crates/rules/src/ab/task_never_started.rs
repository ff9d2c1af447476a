use uelint_model::{Function, Kind, Node, Role, Span, has_word};

use crate::fix::{are_built_together, insert_after, replace};
use crate::{Context, Finding, Fix, Level, Rule, Safety};

pub(super) static RULE: Rule = Rule {
    id: "AB-04",
    name: "task-never-started",
    level: Level::Warning,
    summary: "An ability task is created and never started.",
    problem: "Code creates an ability task, never calls `ReadyForActivation()` on it, and hands it to nothing that could.",
    silence: "A Blueprint node makes that call for you, so it is easy to miss in C++. An idle task is not an error.",
    symptom: "The montage does not play or the event never comes, and the ability stays active while it waits.",
    guardrail: "Bind the task's delegates, then call `ReadyForActivation()`.",
    bad: "UAbilityTask_WaitDelay* Wait = UAbilityTask_WaitDelay::WaitDelay(this, 0.5f);\nWait->OnFinish.AddDynamic(this, &ThisClass::Land);",
    good: "UAbilityTask_WaitDelay* Wait = UAbilityTask_WaitDelay::WaitDelay(this, 0.5f);\nWait->OnFinish.AddDynamic(this, &ThisClass::Land);\n\
           Wait->ReadyForActivation();",
    limits: "Tasks that are returned, passed on or visible to Blueprints, and a start that only some paths reach.",
    fix: Some(
        "Adds the call after the task's last binding, unless the task also has an actor to spawn.",
    ),
};

/// Calling `Activate` or spawning by hand skips some bookkeeping, but the task does run.
const STARTS: &[&str] = &["ReadyForActivation", "Activate", "FinishSpawningActor"];

/// How many variables a task is followed through.
const HANDOVERS: u32 = 4;

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    cx.functions()
        .flat_map(possible_creations)
        .filter(|&call| creates_task(call) && !may_start(call, HANDOVERS))
        .filter_map(finding)
        .collect()
}

/// Outside abilities and tasks, only a call that names a task's class is worth resolving.
fn possible_creations(function: Function<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_in_ability =
        function.class().is_some_and(|it| it.is_ability() || it.is_a("UAbilityTask"));
    function.calls().filter(move |call| is_in_ability || call.qualifier().contains("AbilityTask"))
}

fn finding(creation: Node<'_>) -> Option<Finding> {
    let function = creation.function()?;
    let message = format!(
        "The task that `{}` creates is never started, so it does nothing and its delegates never fire. Call `ReadyForActivation()` after binding them.",
        creation.name()
    );
    let symbol = format!("{}::{}", function.qualified_name(), creation.name());
    let finding = Finding::new(&RULE, creation.location(), symbol, message);
    Some(match spawns_an_actor(creation) {
        true => finding.help(
            "This task spawns an actor. Call `BeginSpawningActor` and `FinishSpawningActor` on it as well.",
        ),
        false => finding.fix(start(creation)),
    })
}

/// A Blueprint node makes two more calls for such a task, without which it waits for ever.
fn spawns_an_actor(creation: Node<'_>) -> bool {
    match creation.callee() {
        None => creation.is_call_to(&["WaitTargetData", "VisualizeTargeting", "SpawnActor"]),
        Some(factory) => {
            factory.class().is_some_and(|it| it.find_function("BeginSpawningActor").is_some())
        }
    }
}

fn creates_task(call: Node<'_>) -> bool {
    if call.name() == "NewAbilityTask" {
        return true;
    }
    let is_owner = |owner: Node<'_>| {
        owner.kind() == Kind::This || owner.name() == "Ability" || owner.is_a("UGameplayAbility")
    };
    let Some(factory) = call.callee() else {
        // The engine has dozens of tasks, and plugins name theirs alike.
        return has_word(call.qualifier(), &["Task", "AT"])
            && call.qualifier().starts_with('U')
            && call.argument(0).is_some_and(is_owner)
            && (call.qualifier().starts_with("UAbilityTask_")
                || holder(call)
                    .and_then(Node::ty)
                    .is_some_and(|ty| ty.pointee().name() == call.qualifier()));
    };
    // A task may derive from one of the engine's that the model does not know.
    let makes_task = factory.return_type().is_a("UAbilityTask")
        || factory.calls().any(|call| call.name() == "NewAbilityTask");
    factory.is_static() && makes_task && !starts_a_task(factory)
}

fn starts_a_task(function: Function<'_>) -> bool {
    function
        .with_callees(1)
        .into_iter()
        .flat_map(Function::calls)
        .any(|call| call.is_call_to(STARTS))
}

/// Whether a method of a task starts it, or is the work that the engine's start would do.
fn sets_going(method: Function<'_>) -> bool {
    let is_start = |it: Function<'_>| matches!(it.name(), "Activate" | "InitSimulatedTask");
    starts_a_task(method)
        || !method.is_const()
            && method.callers().any(|it| it.site.is_on_self() && is_start(it.function))
}

/// The variable that `value` initialises, or the name that it is assigned to.
fn holder(value: Node<'_>) -> Option<Node<'_>> {
    let parent = value.parent()?;
    match (parent.kind(), value.role()) {
        (Kind::Variable, _) => Some(parent),
        (Kind::Assign, Role::Right) => parent.child(Role::Left),
        _ => None,
    }
}

/// Every mention of the holder, or `None` when code out of sight can reach it too.
fn mentions(holder: Node<'_>) -> Option<Vec<Node<'_>>> {
    let local = if holder.kind() == Kind::Variable { Some(holder) } else { holder.local() };
    if let Some(local) = local {
        return (local.kind() == Kind::Variable && !local.is_reference())
            .then(|| local.uses().collect());
    }
    let member = holder.property().filter(|_| holder.is_on_self())?;
    let is_exposed = member.is_blueprint_visible();
    // Code that binds the task's delegates has taken on starting it too.
    let is_bound =
        member.uses().filter_map(Node::parent).any(|access| access.kind() == Kind::Member);
    (!is_exposed || is_bound).then(|| member.uses().collect())
}

/// Whether the task that this expression gives is started, or goes where it might be.
fn may_start(task: Node<'_>, depth: u32) -> bool {
    let (Some(parent), Some(deeper)) = (task.parent(), depth.checked_sub(1)) else { return true };
    if let Some(holder) = holder(task) {
        let Some(mentions) = mentions(holder) else { return true };
        let is_this_task = |mention: &&Node<'_>| {
            let is_earlier = mention.root() == task.root() && mention.precedes(task);
            !is_earlier && !is_replaced_before(**mention, task, &mentions)
        };
        // In `auto* Wait = Kept = Make();` the assignment hands it on too.
        let mut others = mentions.iter().filter(is_this_task).copied();
        return parent.kind() == Kind::Assign && may_start(parent, deeper)
            || others.any(|mention| may_start(mention, deeper));
    }
    match (parent.kind(), task.role()) {
        (Kind::Call, Role::Object) if parent.name() == "Get" => may_start(parent, depth),
        (Kind::Call, Role::Object) => {
            parent.is_call_to(STARTS) || parent.callee().is_some_and(sets_going)
        }
        (Kind::Call, _) => {
            !(parent.is_call_to(&["IsValid", "RemoveAll"])
                || parent.asserted().is_some()
                || parent.is_in_logging())
        }
        (Kind::Ternary, Role::Then | Role::Else) => may_start(parent, depth),
        (Kind::Statement | Kind::Member | Kind::Binary | Kind::Assign, _) => false,
        (Kind::Unary, _) => parent.name() != "!",
        (_, role) => role != Role::Condition,
    }
}

/// Whether the holder has certainly been given another task by the time `mention` runs.
fn is_replaced_before(mention: Node<'_>, task: Node<'_>, mentions: &[Node<'_>]) -> bool {
    let mut assignments =
        mentions.iter().filter(|it| it.is_assigned()).filter_map(|it| it.parent());
    assignments.any(|assignment| {
        let is_later = assignment.root() != task.root() || task.precedes(assignment);
        is_later && assignment.always_precedes(mention)
    })
}

fn start(creation: Node<'_>) -> Option<Fix> {
    let edit = if creation.parent()?.kind() == Kind::Statement {
        replace(creation.file(), Span::at(creation.span().end), "->ReadyForActivation()")
    } else {
        let holder = holder(creation)?;
        let name = if holder.kind() == Kind::Variable { holder.name() } else { holder.text() };
        if holder.local().unwrap_or(holder).is_const() {
            return None;
        }
        let last = last_set_up(creation, holder).filter(|&it| are_built_together(it, creation))?;
        insert_after(last, &format!("{name}->ReadyForActivation();"))
    };
    Some(Fix::new("Start the task", Safety::Unsafe, [edit]))
}

/// The statement after which the task is fully bound, under no condition but its own null test.
fn last_set_up<'a>(creation: Node<'a>, holder: Node<'a>) -> Option<Node<'a>> {
    let (created, mentions) = (creation.statement()?, mentions(holder)?);
    let block = if created.kind() == Kind::If { created } else { created.parent()? };
    let is_binding = |mention: &Node<'a>| {
        mention.role() == Role::Object
            && mention.parent().is_some_and(|access| {
                access.kind() == Kind::Member || access.name().starts_with("Set")
            })
            && mention.lambda() == creation.lambda()
            && !is_replaced_before(*mention, creation, &mentions)
    };
    let later: Vec<_> = creation.following().into_iter().flat_map(Node::calls).collect();
    let helpers: Vec<_> = later.iter().filter_map(|it| it.own_helper()).collect();
    let (bindings, others): (Vec<_>, Vec<_>) = (mentions.iter().copied().filter(is_binding))
        .partition(|&it| creation.precedes(it) && block.contains(it));
    // A task can finish as it starts, and a later binding would miss that.
    let binds_later = |mention: Node<'a>| {
        later.iter().any(|call| call.contains(mention) && call.name().starts_with("Add"))
            || mention.function().is_some_and(|it| helpers.contains(&it))
    };
    if others.into_iter().any(binds_later) {
        return None;
    }
    let is_null_test = |branch: Node<'a>| {
        let tests = branch.child(Role::Condition).map(|test| test.implied_conditions(true));
        tests.is_some_and(|tests| {
            tests.iter().all(|known| {
                known.holds
                    && known
                        .test
                        .descendants()
                        .any(|node| node == holder || mentions.contains(&node))
            })
        })
    };
    let is_scope = |scope: Node<'a>| {
        scope == block
            || scope.role() == Role::Then
                && scope.parent().is_some_and(is_null_test)
                && bindings.iter().all(|&binding| scope.contains(binding))
    };
    let last = bindings.last().copied().unwrap_or(creation);
    let statement = last.ancestors().find(|node| node.parent().is_some_and(is_scope))?;
    let is_in_list = statement.parent().is_some_and(Node::is_list);
    (is_in_list && statement.kind().is_statement() && !statement.always_exits())
        .then_some(statement)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::ab::{ability, activation};
    use crate::testing::{check, check_fix};

    const NEW: &str = "UAbilityTask_WaitDelay::WaitDelay(this, 1.f)";
    const MARK: &str = "\n// ^ warning `WaitDelay`\n";

    fn dash(members: &str, body: &str) -> String {
        let members = format!("UPROPERTY() TObjectPtr<UAbilityTask_WaitDelay> Kept;\n{members}");
        ability(&members, &activation(body))
    }

    #[test]
    fn task_that_is_only_bound() {
        for body in [
            format!("auto* Wait = {NEW};{MARK}if (IsValid(Wait)) Wait->OnFinish.Add(Land);"),
            format!("Kept = {NEW};{MARK}Kept->OnFinish.Add(Land);"),
            format!("auto* Wait = {NEW};{MARK}Kept = Wait;"),
            format!("{NEW};{MARK}"),
        ] {
            check(&RULE, &dash("void Stop() { if (Kept) Kept->EndTask(); }", &body));
        }
    }

    #[test]
    fn starting_another_task_in_the_same_variable_does_not_count() {
        let again = format!("Kept = {NEW}; Kept->ReadyForActivation();");
        check(
            &RULE,
            &dash(&format!("void Again() {{ {again} }}"), &format!("Kept = {NEW};{MARK}")),
        );
        check(&RULE, &dash("", &format!("Kept = {NEW};{MARK}{again}")));
        check(&RULE, &dash("", &format!("{again} Kept = {NEW};{MARK}")));
    }

    #[test]
    fn task_of_the_project() {
        let task = "UCLASS() class UAim : public UAbilityTask { static UAim* Begin(UGameplayAbility* Owner); };\n";
        let body = activation("UAim* Aim = UAim::Begin(this);\n// ^ warning `Begin`");
        check(&RULE, &ability("", &format!("{task}{body}")));
    }

    #[test]
    fn quiet_when_started_or_handed_on() {
        for body in [
            format!("{NEW}->ReadyForActivation();"),
            format!("if (auto* Wait = {NEW}) {{ Wait->ReadyForActivation(); }}"),
            format!("auto* Wait = {NEW}; Kept = Wait; Kept->ReadyForActivation();"),
            format!("auto* Wait = {NEW}; Run(Wait);"),
            format!(
                "if (Event) {{ Kept = {NEW}; }} else {{ Kept = {NEW}; }} Kept->ReadyForActivation();"
            ),
        ] {
            check(&RULE, &dash("", &body));
        }
    }

    #[test]
    fn quiet_when_another_method_starts_it() {
        let earlier = "void UDash::Go() { Kept->ReadyForActivation(); }\n";
        let definitions = earlier.to_owned() + &activation(&format!("Kept = {NEW};"));
        check(&RULE, &ability("UAbilityTask* Kept; void Go();", &definitions));
    }

    #[test]
    fn fix_starts_it_after_the_bindings() {
        for (before, rest) in [
            (
                format!("\tKept = {NEW};\n\tKept->OnFinish.Add(Land);\n"),
                "\tKept->ReadyForActivation();\n|\tLeap();",
            ),
            (
                format!(
                    "\tKept = {NEW};\n\tif (Event)\n\t{{\n\t\tKept->OnFinish.Add(Land);\n\t}}\n"
                ),
                "\tKept->ReadyForActivation();\n|",
            ),
            (
                format!("\tif (auto* Wait = {NEW})\n\t{{\n\t\tWait->OnFinish.Add(Land);\n"),
                "\t\tWait->ReadyForActivation();\n|\t}",
            ),
            (
                format!("\tKept = {NEW};\n\tKept->SetLoud(true);\n"),
                "\tKept->ReadyForActivation();\n|",
            ),
            (format!("\t{NEW}"), "->ReadyForActivation()|;"),
        ] {
            let (added, after) = rest.split_once('|').unwrap();
            let fixed = format!("//- Dash.cpp\n{}", activation(&format!("{before}{added}{after}")));
            check_fix(&RULE, &dash("", &format!("{before}{after}")), &fixed);
        }
    }

    #[test]
    fn task_that_another_task_creates() {
        let fixture = "//- Aim.h\nclass UAim : public UAbilityTask {
            static UAim* Begin(UGameplayAbility* Owner) { UAim* Aim = NewAbilityTask<UAim>(Owner); return Aim; }
            void Activate() override { auto* Wait = UAbilityTask_WaitDelay::WaitDelay(Ability, 1.f); }
            // ^ warning `WaitDelay`
        };";
        check(&RULE, fixture);
    }

    #[test]
    fn a_task_below_an_unknown_base_that_is_only_unbound() {
        check(
            &RULE,
            "//- Dodge.h
class URoll : public UAbilityTask_RootMotion { static URoll* Begin(UGameplayAbility* By) { return NewAbilityTask<URoll>(By); } };
class UDodge : public UGameplayAbility {
    void Go() { URoll* Roll = URoll::Begin(this); OnCancelled.RemoveAll(Roll); }
    // ^ warning `Begin`
};",
        );
    }

    #[test]
    fn a_blueprint_may_start_only_what_is_not_bound_here() {
        let shown = "UPROPERTY(BlueprintReadOnly) UAbilityTask_WaitDelay* Shown;";
        check(&RULE, &dash(shown, &format!("Shown = {NEW};")));
        check(&RULE, &dash(shown, &format!("Shown = {NEW};{MARK}Shown->OnFinish.Add(Land);")));
    }

    #[test]
    fn quiet_when_the_work_of_its_start_is_called_by_hand() {
        let task = "UCLASS() class UShove : public UAbilityTask { static UShove* Make(UGameplayAbility* Owner);
            void Activate() override { Apply(); } void Apply(); void Aim(); };\n";
        let code = |rest: &str| {
            let body = activation(&format!("UShove* Shove = UShove::Make(this);{rest}"));
            ability("", &format!("{task}{body}"))
        };
        check(&RULE, &code("Shove->Apply();"));
        check(&RULE, &code("\n// ^ warning `Make`\nShove->Aim();"));
    }

    #[test]
    fn task_made_for_an_ability_by_a_helper() {
        let code = |rest: &str| {
            format!("//- Step.h\nclass UStep : public UObject {{ UGameplayAbility* Owner;
                void Run() {{ auto* Wait = UAbilityTask_WaitDelay::WaitDelay(Owner, 1.f);{rest} }} }};")
        };
        check(&RULE, &code(MARK));
        check(&RULE, &code("Wait->ReadyForActivation();"));
    }

    #[test]
    fn no_fix_for_a_task_that_spawns_an_actor() {
        let own = "UCLASS() class UAim : public UAbilityTask { static UAim* Begin(UGameplayAbility* Owner); bool BeginSpawningActor(); };\n";
        for (class, factory) in
            [("UAbilityTask_WaitTargetData", "WaitTargetData"), ("UAim", "Begin")]
        {
            let body = activation(&format!(
                "auto* Aim = {class}::{factory}(this);\n// ^ warning `{factory}`"
            ));
            assert_eq!(check(&RULE, &ability("", &format!("{own}{body}")))[0].fixes, []);
        }
    }

    #[test]
    fn no_start_that_only_some_builds_would_have() {
        let body = format!(
            "auto* Wait = {NEW};{MARK}#if WITH_EDITOR\nWait->OnFinish.Add(Trace);\n#endif\n"
        );
        assert_eq!(check(&RULE, &dash("", &body))[0].fixes, []);
    }

    #[test]
    fn a_task_given_in_one_branch_replaces_nothing_in_the_other() {
        let body =
            format!("Kept = {NEW};\nif (bIsLate) Kept = nullptr; else Kept->ReadyForActivation();");
        check(&RULE, &dash("bool bIsLate;", &body));
    }

    #[test]
    fn no_start_before_a_binding_that_comes_elsewhere() {
        let bind = "Kept->OnFinish.Add(Land);";
        for rest in [format!("}} if (Kept) {bind}"), "Listen(); }".to_owned()] {
            let body = format!("if (bIsSlow) {{ Kept = {NEW};{MARK}{rest}");
            let members = format!("bool bIsSlow; void Listen() {{ {bind} }}");
            assert_eq!(check(&RULE, &dash(&members, &body))[0].fixes, []);
        }
    }

    #[test]
    fn started_through_the_other_name_of_a_chained_assignment() {
        check(&RULE, &dash("", &format!("auto* Wait = Kept = {NEW}; Wait->ReadyForActivation();")));
    }
}
