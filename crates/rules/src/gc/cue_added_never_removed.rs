use uelint_model::{Class, CueAction, CueCall, Function, Kind, Node, has_word};

use super::hooks::with_own_methods;
use super::lasting::is_subobject;
use super::removals::{Ending, are_related, ending};
use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "GC-08",
    name: "cue-added-never-removed",
    level: Level::Warning,
    summary: "A gameplay cue is added, and nothing removes it.",
    problem: "A cue added by hand stays on the ability system until code removes that tag. It is info when a removal exists but \
              some exits miss it, or when a remove-all or a tag that the source does not show could end it. So it is for \
              a bare cue event, a tag worked out at run time, and a short-lived actor's own ability system.",
    silence: "The first use looks right, and a notify with a life span hides the entry that stays behind.",
    symptom: "A loop that never stops, a cue that fails to play a second time, and old effects that replay for late joiners.",
    guardrail: "Remove the tag on every way out, or put the cue on a gameplay effect. For a one-shot, use `ExecuteGameplayCue`.",
    bad: "void UBeam::ActivateAbility(/* .. */)\n{\n\tAbilitySystem->AddGameplayCue(Tags::Cue_Beam);\n}",
    good: "void UBeam::EndAbility(/* .. */)\n{\n\tAbilitySystem->RemoveGameplayCue(Tags::Cue_Beam);\n\tSuper::EndAbility(/* .. */);\n}",
    limits: "Whether the removal runs on the same ability system. A removal in a Blueprint is seen only when assets are read.",
    fix: None,
};

/// The functions that run however an ability ends.
const ABILITY_ENDS: &[&str] = &["EndAbility", "OnGameplayTaskDeactivated", "OnDestroy"];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let calls = cx.project.tag_table().cue_calls();
    let mut findings: Vec<Finding> = Vec::new();
    for add in calls.iter().filter(|call| needs_removal(call, &calls)) {
        let finding = match ending(add, &calls) {
            Ending::Swept => None,
            Ending::Removed(removals) => {
                missed_exit(add, &removals).map(|exit| sometimes_removed(add, exit))
            }
            Ending::Doubtful => Some(never_removed(add).level(Level::Info)),
            Ending::Never => Some(never_removed(add).warning_if(surely_stays(add))),
        };
        let Some(finding) = finding else { continue };
        match findings.iter_mut().find(|earlier| earlier.symbol == finding.symbol) {
            Some(earlier) => {
                *earlier = earlier.clone().related(finding.location, "it is added here too")
            }
            None => findings.push(finding),
        }
    }
    findings
}

fn needs_removal(call: &CueCall<'_>, calls: &[CueCall<'_>]) -> bool {
    let engine = call.engine_call;
    // An ability's own functions remove the cue when it ends, unless told not to.
    let ends_with_ability = engine.name().starts_with("K2_")
        && engine.argument(2).and_then(Node::as_bool) != Some(false);
    let is_judged_at_callers = || {
        let outer = |it: &CueCall<'_>| it.engine_call == engine && it.site != engine;
        call.is_forwarding && calls.iter().any(outer)
    };
    call.action == CueAction::Add
        && !ends_with_ability
        && !is_judged_at_callers()
        && call.site.ships() != Some(false)
        && !call.site.file().is_test_code()
        && call.site.function().is_some_and(|it| it.is_sound() && !is_relay(it))
}

/// A replication proxy only passes on the events of cues that the ability system added.
fn is_relay(function: Function<'_>) -> bool {
    let prefixes = ["NetMulticast_InvokeGameplayCue", "Call_InvokeGameplayCue"];
    prefixes.iter().any(|it| function.name().starts_with(it))
}

fn surely_stays(add: &CueCall<'_>) -> bool {
    let engine = add.engine_call;
    // A bare event leaves no entry on the ability system.
    let is_entry = engine.name().contains("AddGameplayCue");
    is_entry && !ends_with_actor(add) && !add.tags.is_computed
}

/// A projectile, a pick-up or a dying pawn takes its own cues with it when it goes.
fn ends_with_actor(add: &CueCall<'_>) -> bool {
    let engine = add.engine_call;
    let is_own_system = |it: Node<'_>| it.is_on_self() && it.property().is_some_and(is_subobject);
    let is_on_itself = engine.object().map(Node::origin).is_some_and(is_own_system)
        || engine.argument(0).is_some_and(|it| it.kind() == Kind::This);
    let is_lasting = engine.class().is_some_and(|it| it.is_any(&["APawn", "AInfo", "AController"]));
    let is_dying = || {
        add.site.root().calls().any(|it| {
            it.is_call_to(&["SetLifeSpan"])
                && it.is_on_self()
                && !it.arguments().all(Node::is_blank)
        })
    };
    is_on_itself
        && (!is_lasting || is_dying() && engine.class().is_some_and(Class::creates_ability_system))
}

/// A way out that leaves the cue in place: an early `return`, or an end of the ability.
fn missed_exit<'a>(add: &CueCall<'a>, removals: &[&CueCall<'a>]) -> Option<Node<'a>> {
    let adder = add.site.function()?;
    let removes = |node: Node<'a>| {
        let callees = node.callee().into_iter().flat_map(|callee| callee.with_callees(2));
        removals.iter().any(|it| it.site == node)
            || callees
                .into_iter()
                .any(|callee| removals.iter().any(|it| it.site.function() == Some(callee)))
    };
    let is_cleaned = |exit: Node<'a>| {
        let nodes = exit.root().descendants();
        nodes.filter(|&node| removes(node)).any(|removal| {
            removal.precedes(exit) && is_on_the_way(removal, exit)
                || exit.kind() == Kind::Call && exit.precedes(removal)
        })
    };
    if removals.iter().all(|it| {
        it.site.function() == Some(adder)
            && add.site.precedes(it.site)
            && it.site.lambda().is_none()
    }) {
        let last = removals.last()?.site;
        let later = add.site.following().into_iter().flat_map(Node::descendants);
        let mut returns =
            later.filter(|node| node.kind() == Kind::Return && node.lambda().is_none());
        return returns.find(|&exit| exit.precedes(last) && !is_cleaned(exit));
    }
    let ability = adder.class().filter(|class| class.is_a("UGameplayAbility"))?;
    let is_end = |function: &Function<'a>| {
        ABILITY_ENDS.contains(&function.name())
            || function.callers().any(|it| {
                it.site.statement().is_some_and(|it| it.text().contains("OnGameplayAbilityEnded"))
            })
    };
    let ends = ability.lineage().flat_map(Class::functions).filter(is_end);
    let mut at_end = with_own_methods(ability, ends.filter_map(Function::body).collect());
    at_end.retain(|&it| removes(it));
    if !removals.iter().all(|it| are_related(it.site, add.site)) {
        return None;
    }
    if !at_end.is_empty() {
        // A helper's removal runs only if its call does.
        let own = at_end.iter().filter(|it| it.function().is_some_and(|it| is_end(&it)));
        let tests: Option<Vec<_>> = own.map(|&it| test_for_no_cancel(it)).collect();
        let is_only_at_end = |remover: Function<'a>| {
            is_end(&remover) || remover.callers().all(|it| is_end(&it.function))
        };
        let is_only_way =
            matches!(removals, [only] if only.site.function().is_some_and(is_only_at_end));
        return tests?.first().copied().filter(|_| is_only_way);
    }
    let others =
        ability.functions().filter(|it| *it != adder && !ABILITY_ENDS.contains(&it.name()));
    let mut exits = others.flat_map(Function::calls).filter(|call| {
        call.is_call_to(&["EndAbility", "K2_EndAbility", "CancelAbility", "K2_CancelAbility"])
            && call.is_on_self()
            && call.function().is_some_and(|it| it.name() != "ActivateAbility")
    });
    let on_cancel = ability.find_function("CancelAbility").and_then(Function::body);
    let cancel_removes =
        with_own_methods(ability, on_cancel.into_iter().collect()).into_iter().any(removes);
    exits.find(|&exit| {
        !(is_cleaned(exit) || cancel_removes && exit.name().ends_with("CancelAbility"))
    })
}

/// The test that keeps a cancelled ability from `site`.
fn test_for_no_cancel(site: Node<'_>) -> Option<Node<'_>> {
    let mut failed = site.conditions().into_iter().filter(|it| !it.holds).map(|it| it.test);
    failed.find(|it| it.names_parameter() && has_word(it.name(), &["Cancelled", "Canceled"]))
}

/// Whether `earlier` lies in no branch that has already left by the time of `later`.
fn is_on_the_way(earlier: Node<'_>, later: Node<'_>) -> bool {
    earlier.ancestors().take_while(|around| !around.contains(later)).all(|it| !it.always_exits())
}

fn subject<'a>(add: &CueCall<'a>) -> &'a str {
    match add.tags.known[..] {
        [tag] => tag,
        _ => add.argument.name(),
    }
}

fn finding(add: &CueCall<'_>, consequence: &str) -> Finding {
    let adder = add.site.function().map_or("", Function::name);
    let owner = add.site.class().map_or(adder, Class::name);
    let message = format!("`{adder}` adds the cue `{}`, {consequence}", subject(add));
    let symbol = format!("{owner} {}", subject(add));
    Finding::new(&RULE, add.site.location(), symbol, message)
        .related(add.engine_call.location(), "the wrapper adds it here")
}

fn never_removed(add: &CueCall<'_>) -> Finding {
    let consequence = "and no C++ removes that tag, so it stays active. \
                       Remove it, put it on an effect, or execute it if it is a one-shot.";
    finding(add, consequence)
}

fn sometimes_removed(add: &CueCall<'_>, exit: Node<'_>) -> Finding {
    finding(add, "and one way out leaves it active. Remove it on every exit.")
        .level(Level::Info)
        .related(exit.location(), "this leaves without removing it")
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::gc::fixtures::{content, naming};
    use crate::testing::{check, check_with_content};

    const ADD: &str = "void Start() { Asc->AddGameplayCue(TAG_Beam, Params); }\n";
    const ADD_MEMBER: &str = "void Start() { Asc->AddGameplayCue(LoopCue); }\n";
    const WARNING: &str = "// ^ warning `AddGameplayCue`\n";
    const INFO: &str = "// ^ info `AddGameplayCue`\n";

    fn ability(members: &[&str]) -> String {
        format!(
            "//- Beam.h
UE_DEFINE_GAMEPLAY_TAG_STATIC(TAG_Beam, \"GameplayCue.Beam\");
UE_DEFINE_GAMEPLAY_TAG_STATIC(TAG_Hum, \"GameplayCue.Hum\");
class UBeam : public UGameplayAbility {{
    UPROPERTY(EditAnywhere) FGameplayTag LoopCue;
    UPROPERTY(EditAnywhere) FGameplayTag OtherCue;
{}
}};\n",
            members.concat()
        )
    }

    #[test]
    fn removing_another_tag_does_not_count() {
        check(
            &RULE,
            &ability(&[ADD, WARNING, "void EndAbility() { Asc->RemoveGameplayCue(TAG_Hum); }"]),
        );
        let other =
            "void Hum() { Asc->AddGameplayCue(OtherCue); Asc->RemoveGameplayCue(OtherCue); }";
        check(&RULE, &ability(&[ADD_MEMBER, WARNING, other]));
        check(
            &RULE,
            &ability(&[ADD_MEMBER, "void EndAbility() { Asc->RemoveGameplayCue(LoopCue); }"]),
        );
    }

    #[test]
    fn a_designer_may_give_a_spare_removal_the_same_tag() {
        let spare = "void AHero::Land() { Asc->RemoveGameplayCue(TAG_Hum); }";
        check(&RULE, &(ability(&[ADD_MEMBER, INFO]) + spare));
    }

    #[test]
    fn another_classs_member_of_the_same_name_is_another_tag() {
        let sibling = "class UDash : public UGameplayAbility {
    UPROPERTY(EditAnywhere) FGameplayTag LoopCue;
    void Start() { Asc->AddGameplayCue(LoopCue); }
    void EndAbility() { Asc->RemoveGameplayCue(LoopCue); }
};";
        check(&RULE, &(ability(&[ADD_MEMBER, WARNING]) + sibling));
    }

    #[test]
    fn quiet_when_the_tag_is_remembered_for_later() {
        for members in [
            "FGameplayTag Shown; void Keep() { Shown = LoopCue; } void Stop() { Asc->RemoveGameplayCue(Shown); }",
            "void Keep() { All.Add(LoopCue); } void Stop() { for (auto Tag : All) Asc->RemoveGameplayCue(Tag); }",
        ] {
            check(&RULE, &ability(&[ADD_MEMBER, members]));
        }
        check(
            &RULE,
            &ability(&[
                "void Start() { Asc->AddGameplayCue(LoopCue); TrackedGameplayCues.Add(LoopCue); }",
            ]),
        );
    }

    #[test]
    fn a_wrapper_with_no_caller_needs_a_counterpart() {
        let show = "void Show(FGameplayTag Tag) { Asc->AddGameplayCue(Tag); }\n";
        check(&RULE, &ability(&[show, INFO]));
        check(
            &RULE,
            &ability(&[show, "void Hide(FGameplayTag Old) { Asc->RemoveGameplayCue(Old); }"]),
        );
    }

    #[test]
    fn a_bare_event_or_a_short_lived_owner_is_info() {
        let event = "void Start() { Asc->InvokeGameplayCueEvent(TAG_Beam, EGameplayCueEvent::OnActive); }\n// ^ info `InvokeGameplayCueEvent`";
        check(&RULE, &ability(&[event]));
        let mine = "class AMine : public AActor {
    UAbilitySystemComponent* Asc;
    AMine() { Asc = CreateDefaultSubobject<UAbilitySystemComponent>(\"Asc\"); }\n";
        check(&RULE, &[&ability(&[]), mine, ADD, INFO, "};"].concat());
    }

    #[test]
    fn quiet_when_the_end_reaches_the_removal_through_a_virtual_function() {
        let base = "virtual void Tidy() {} void EndAbility() override { Tidy(); }";
        let child = "class URay : public UBeam {
    void Tidy() override { Asc->RemoveGameplayCue(TAG_Beam); }
    void OnDone() { K2_EndAbility(); }\n";
        check(&RULE, &[&ability(&[base]), child, ADD, "};"].concat());
    }

    #[test]
    fn several_sites_in_one_class_give_one_finding() {
        let found = check(&RULE, &ability(&[ADD, WARNING, &ADD.replace("Start", "Restart")]));
        assert_eq!(found[0].related.len(), 1);
    }

    #[test]
    fn a_wrapper_is_reported_where_the_tag_is_chosen() {
        let wrappers = "void Show(FGameplayTag Tag) { Asc->AddGameplayCue(Tag); }
void Hide(FGameplayTag Tag) { Asc->RemoveGameplayCue(Tag); }
void Stop() { Hide(TAG_Hum); }
void Start() { Show(TAG_Hum); Show(TAG_Beam); }
// ^ warning `Show`";
        assert!(check(&RULE, &ability(&[wrappers]))[0].message.contains("GameplayCue.Beam"));
    }

    #[test]
    fn quiet_when_removed_by_another_spelling_elsewhere() {
        let removal = "void AHero::Die() { Asc->RemoveGameplayCue(FGameplayTag::RequestGameplayTag(FName{TEXT(\"gameplaycue.beam\")})); }";
        check(&RULE, &(ability(&[ADD]) + removal));
        let blueprint = naming(&["RemoveGameplayCueOnActor", "GameplayCue.Beam"]);
        check_with_content(&RULE, &ability(&[ADD]), &content([("Content/B_Hero", blueprint)]));
    }

    #[test]
    fn quiet_when_the_ability_removes_it_as_it_ends() {
        check(&RULE, &ability(&["void Start() { K2_AddGameplayCue(TAG_Beam, Context); }"]));
        let kept = "void Start() { K2_AddGameplayCue(TAG_Beam, Context, false); }\n// ^ warning `K2_AddGameplayCue`";
        check(&RULE, &ability(&[kept]));
    }

    #[test]
    fn remove_all_is_enough_nearby_and_a_doubt_elsewhere() {
        check(&RULE, &ability(&[ADD, "void Stop() { Asc->RemoveAllGameplayCues(); }"]));
        check(
            &RULE,
            &ability(&[
                ADD,
                INFO,
                "void Stop(TArray<FGameplayTag> All) { for (auto Tag : All) Asc->RemoveGameplayCue(Tag); }",
            ]),
        );
        check(
            &RULE,
            &(ability(&[ADD, INFO]) + "void AHero::Die() { Asc->RemoveAllGameplayCues(); }"),
        );
    }

    #[test]
    fn an_early_return_misses_the_removal() {
        let scan = |exit: &str, expected: &str| {
            format!(
                "void Scan() {{ Asc->AddGameplayCue(TAG_Beam);\n{expected}if (!Hit) {{ {exit} }} Asc->RemoveGameplayCue(TAG_Beam); }}"
            )
        };
        check(&RULE, &ability(&[&scan("return;", INFO)]));
        check(&RULE, &ability(&[&scan("Asc->RemoveGameplayCue(TAG_Beam); return;", "")]));
    }

    #[test]
    fn one_end_of_the_ability_misses_the_removal() {
        let done = "void OnDone() { Asc->RemoveGameplayCue(TAG_Beam); K2_EndAbility(); }\n";
        let interrupted = "void OnInterrupted() { K2_EndAbility(); }\n";
        check(&RULE, &ability(&[ADD, INFO, done, interrupted]));
        check(
            &RULE,
            &ability(&[
                ADD,
                "void EndAbility() { Asc->RemoveGameplayCue(TAG_Beam); }\n",
                interrupted,
            ]),
        );
    }

    #[test]
    fn quiet_for_a_longer_name() {
        check(&RULE, &ability(&["void Start() { Manager->AddGameplayCueNotifyPath(Path); }"]));
    }

    #[test]
    fn an_override_of_cancel_cleans_up_after_a_cancel_alone() {
        let cancel = "void CancelAbility() { Asc->RemoveGameplayCue(TAG_Beam); }\n";
        check(&RULE, &ability(&[ADD, cancel, "void OnReleased() { K2_CancelAbility(); }\n"]));
        check(&RULE, &ability(&[ADD, INFO, cancel, "void OnReleased() { K2_EndAbility(); }\n"]));
    }

    #[test]
    fn an_end_that_skips_the_removal_when_cancelled() {
        let stop = "void Stop() { Asc->RemoveGameplayCue(TAG_Beam); }\n";
        let end = |body: &str| format!("void EndAbility(bool bWasCancelled) {{ {body} }}\n");
        for body in ["if (!bWasCancelled) Stop();", "if (bWasCancelled) return; Stop();"] {
            check(&RULE, &ability(&[ADD, INFO, stop, &end(body)]));
            for other in [
                "void CancelAbility() { Stop(); }",
                "void Arm() { OnGameplayAbilityCancelled.AddUObject(this, &UBeam::Stop); }",
            ] {
                check(&RULE, &ability(&[ADD, stop, &end(body), other]));
            }
        }
        for body in ["if (bWasCancelled) Stop();", "if (bWasCancelled) Stop(); else Stop();"] {
            check(&RULE, &ability(&[ADD, stop, &end(body)]));
        }
    }

    #[test]
    fn quiet_in_a_replication_proxy() {
        let relay = |name: &str| {
            format!(
                "void {name}(FGameplayTag Tag) {{ Asc->InvokeGameplayCueEvent(LoopCue, EGameplayCueEvent::OnActive); }}\n"
            )
        };
        check(&RULE, &ability(&[&relay("NetMulticast_InvokeGameplayCueAdded_Implementation")]));
        check(&RULE, &ability(&[&relay("Show"), "// ^ info `InvokeGameplayCueEvent`\n"]));
    }

    #[test]
    fn quiet_for_a_removal_on_a_timer() {
        let later = "void Arm() { Timers.SetTimer(Handle, FTimerDelegate::CreateUObject(Asc, &UAbilitySystemComponent::RemoveGameplayCue, LoopCue), 2, false); }";
        check(&RULE, &ability(&[ADD_MEMBER, later]));
    }

    #[test]
    fn info_for_a_cue_on_an_actor_that_is_about_to_go() {
        let actor = |base: &str, body: &str, level: &str| {
            format!(
                "//- Foe.h
UE_DEFINE_GAMEPLAY_TAG_STATIC(TAG_Fade, \"GameplayCue.Fade\");
class AFoe : public {base} {{
    UAbilitySystemComponent* Asc;
    AFoe() {{ Asc = CreateDefaultSubobject<UAbilitySystemComponent>(\"Asc\"); }}
    void Die() {{ {body} }}
    // ^ {level}
}};"
            )
        };
        let add = "Asc->AddGameplayCue(TAG_Fade);";
        check(&RULE, &actor("APawn", add, "warning `AddGameplayCue`"));
        check(&RULE, &actor("APawn", &format!("{add} SetLifeSpan(3);"), "info `AddGameplayCue`"));
        let add = "UGameplayCueFunctionLibrary::AddGameplayCueOnActor(this, TAG_Fade, Params);";
        check(&RULE, &actor("AActor", add, "info `AddGameplayCueOnActor`"));
    }
}
