use uelint_model::{Cue, CueStatus};

use crate::prose::list;
use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "GC-02",
    name: "cue-without-notify",
    level: Level::Warning,
    summary: "A gameplay cue is fired, and no notify answers it.",
    problem: "C++ or an asset uses the tag, but no notify claims it or one of its parents, or the notify lies outside every folder in \
              `GameplayCueNotifyPaths`. It is info when the tag is only a C++ default that an asset may replace.",
    silence: "The tag is valid, so it compiles and replicates. The cue manager passes over a tag that it has no notify for.",
    symptom: "The ability works but has no sound or particles, often after a tag or a folder was renamed.",
    guardrail: "Give the tag a notify in a scanned folder, and check the join in CI with the assets present.",
    bad: "// The only notify claims GameplayCue.Door.Open.\n\
          AbilitySystem->ExecuteGameplayCue(FGameplayTag::RequestGameplayTag(\"GameplayCue.Door.Opened\"));",
    good: "AbilitySystem->ExecuteGameplayCue(FGameplayTag::RequestGameplayTag(\"GameplayCue.Door.Open\"));",
    limits: "Nothing is reported unless every asset was read. Tags built at run time are not seen, and neither is whether a \
             Blueprint ever reaches the node that holds a tag.",
    fix: None,
};

/// A tag this many edits away is more likely another cue than a slip.
const MOST_EDITS: usize = 4;

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    if !cx.project.content().is_complete() {
        return Vec::new();
    }
    let cues = cx.cues();
    let unanswered = cues.iter().filter(|cue| cue.status == CueStatus::NoNotify);
    let wanted = unanswered.filter(|cue| cue.location().is_some_and(|it| cx.covers(&it.path)));
    wanted.filter_map(|cue| finding(cue, cues)).collect()
}

fn finding(cue: &Cue<'_>, all: &[Cue<'_>]) -> Option<Finding> {
    let (tag, users) = (cue.tag, list(cue.firings().map(|it| it.user)));
    let message = match (cue.notifies.first(), nearest(cue, all)) {
        (Some(notify), _) => format!(
            "`{tag}` is used by {users}, but its notify `{}` is outside every scanned folder, so nothing plays. \
             Move the notify, or add its folder to `GameplayCueNotifyPaths`.",
            notify.name
        ),
        (None, Some(other)) => format!(
            "`{tag}` is used by {users}, but no notify claims it or a parent tag, so nothing plays. \
             The nearest tag with a notify is `{other}`."
        ),
        (None, None) => format!(
            "`{tag}` is used by {users}, but no notify claims it or a parent tag, so nothing plays. Add a notify, or drop the cue."
        ),
    };
    let mut finding = Finding::new(&RULE, cue.location()?, tag, message)
        .warning_if(cue.firings().any(|it| !it.is_default));
    for it in cue.firings() {
        finding = finding.related(it.location.clone(), format!("`{}` uses it", it.user));
    }
    for notify in &cue.notifies {
        finding =
            finding.related(notify.location.clone(), "this notify is not in a scanned folder");
    }
    Some(finding)
}

/// The tag with a notify that was most likely meant: a near spelling, else a child.
fn nearest<'a>(cue: &Cue<'_>, all: &[Cue<'a>]) -> Option<&'a str> {
    let claimed = all.iter().filter(|other| other.own_notifies().any(|notify| notify.is_scanned));
    let edits =
        |tag: &str| strsim::damerau_levenshtein(&tag.to_lowercase(), &cue.tag.to_lowercase());
    let candidates = claimed.map(|other| (edits(other.tag), other.tag));
    let is_near = |&(edits, tag): &(usize, &str)| {
        edits <= MOST_EDITS || uelint_model::tag_is_within(tag, cue.tag)
    };
    candidates.filter(is_near).min().map(|(_, tag)| tag)
}

#[cfg(test)]
mod tests {
    use uelint_model::Content;

    use super::RULE;
    use crate::gc::fixtures::*;
    use crate::testing::check_with_content as check;

    const OPEN: &str = "GameplayCue.Door.Open";

    fn door() -> Content {
        content([("Content/Cues/GC_Open", notify(OPEN))])
    }

    fn fires(tag: &str) -> String {
        format!(
            "//- Door.cpp\nvoid ADoor::Open() {{ Asc->ExecuteGameplayCue(FGameplayTag::RequestGameplayTag(FName(\"{tag}\"))); }}\n"
        )
    }

    fn faulty(tag: &str) -> String {
        format!("{}// ^ warning `{tag}`\n", fires(tag))
    }

    #[test]
    fn a_misspelt_tag_gets_a_suggestion() {
        let found = check(&RULE, &faulty("GameplayCue.Door.Opne"), &door());
        assert!(found[0].message.contains("nearest tag with a notify is `GameplayCue.Door.Open`"));
    }

    #[test]
    fn a_tag_from_a_helper_of_any_name() {
        let tags = |beside: &str, before: &str, mark: &str| {
            format!(
                "//- Door.cpp
FGameplayTag Slam;
{beside}
void Declare() {{ {before} Enrol(Slam, \"GameplayCue.Slam\"); }}
void ADoor::Shut() {{ Asc->ExecuteGameplayCue(Slam); }}
{mark}"
            )
        };
        let rest = |name: &str| {
            format!(
                "(FGameplayTag& Out, FName Name) {{ Out = Tags.AddNativeGameplayTag({name}); }}"
            )
        };
        let warning = "// ^ warning `Slam`";
        check(&RULE, &tags(&format!("void Enrol{}", rest("Name")), "", warning), &door());
        check(
            &RULE,
            &tags("", &format!("auto Enrol = [&]{};", rest("FName(Name)")), warning),
            &door(),
        );
        check(&RULE, &tags(&format!("void Enrol{}", rest("Root + Name")), "", ""), &door());
        let namesake = tags(&format!("void Enrol{}", rest("Name")), "Roll.", "");
        check(&RULE, &namesake, &door());
    }

    #[test]
    fn a_childs_notify_does_not_answer_its_parent() {
        check(&RULE, &faulty("GameplayCue.Door"), &door());
    }

    #[test]
    fn quiet_for_a_parents_notify_in_any_letter_case() {
        check(&RULE, &fires("gameplaycue.door.OPEN.Slowly"), &door());
    }

    #[test]
    fn quiet_unless_every_asset_was_read() {
        check(&RULE, &fires("GameplayCue.Gate"), &Content::default());
        check(&RULE, &fires("GameplayCue.Gate"), &with_unread_asset(door()));
    }

    #[test]
    fn native_tags_are_told_apart_by_namespace() {
        let code = r#"
//- Tags.cpp
namespace Tags {
namespace Cue { namespace Door { UE_DEFINE_GAMEPLAY_TAG(Open, "GameplayCue.Door.Open"); } }
namespace Cue::Gate { GAME_API UE_DEFINE_GAMEPLAY_TAG_COMMENT(Open, TEXT("GameplayCue.Gate.Raise"), "Up"); }
}
//- Door.cpp
void ADoor::Open() {
    Asc->ExecuteGameplayCue(Tags::Cue::Door::Open);
    Asc->ExecuteGameplayCue(Tags::Cue::Gate::Open);
    // ^ warning `Open`
}"#;
        assert_eq!(check(&RULE, code, &door())[0].symbol, "GameplayCue.Gate.Raise");
    }

    #[test]
    fn a_tag_is_followed_through_members_and_wrappers() {
        let code = r#"
//- Door.h
struct FTags {
    static const FTags& Get();
    void Init() { Slam = Manager.AddNativeGameplayTag(FName("GameplayCue.Slam"), FString("Bang")); AddTag(Creak, "GameplayCue.Creak", ""); }
    FGameplayTag Slam;
    FGameplayTag Creak;
};
class ADoor : public AActor {
    void Play(FGameplayTag Tag) { Manager->HandleGameplayCue(this, Tag, EGameplayCueEvent::Type::Executed, Params); }
    void Shut() { Play(FTags::Get().Slam); }
    // ^ warning `Slam`
    void Nudge() { Play(FTags::Get().Creak); }
    // ^ warning `Creak`
};"#;
        check(&RULE, code, &door());
    }

    #[test]
    fn a_tag_is_followed_through_a_cue_tag_struct() {
        let code = r#"
//- Door.h
class ADoor : public AActor {
    ADoor() { Cue.GameplayCueTag = FGameplayTag::RequestGameplayTag("GameplayCue.Slam"); }
    void Shut() { Asc->ExecuteGameplayCue(Cue.GameplayCueTag); }
    // ^ warning `GameplayCueTag`
    void Nudge() {
        FGameplayCueTag Soft;
        Soft.GameplayCueTag = FGameplayTag::RequestGameplayTag("GameplayCue.Creak");
        Asc->ExecuteGameplayCue(Soft.GameplayCueTag);
        // ^ warning `GameplayCueTag`
    }
    void Knock() { Asc->ExecuteGameplayCue(Chosen.GameplayCueTag); }
    FGameplayCueTag Cue;
    UPROPERTY(EditAnywhere) FGameplayCueTag Chosen;
};"#;
        check(&RULE, code, &door());
    }

    #[test]
    fn a_default_that_an_asset_replaces_is_info() {
        let code = r#"
//- Door.h
class ADoor : public AActor {
    ADoor() { Cue = FGameplayTag::RequestGameplayTag("GameplayCue.Slam"); }
    void Shut() { Asc->ExecuteGameplayCue(Cue); }
    // ^ info `Cue`
    UPROPERTY(EditAnywhere) FGameplayTag Cue;
};"#;
        check(&RULE, code, &content([("Content/B_Door", naming(&["Cue"]))]));
        check(&RULE, &code.replace("^ info", "^ warning"), &door());
    }

    #[test]
    fn an_assets_use_is_reported_on_the_declaration_else_on_the_asset() {
        let assets = content([("Content/GE_Burn", effect("GameplayCue.Burn"))]);
        let tags = "//- Config/DefaultGameplayTags.ini\n[Tags]\n+GameplayTagList=(Tag=\"GameplayCue.Burn\")\n; ^ warning `GameplayCue.Burn`";
        check(&RULE, tags, &assets);
        assert!(check(&RULE, "", &assets)[0].location.path.ends_with("GE_Burn.uasset"));
    }

    #[test]
    fn quiet_for_declarations_filters_and_queries() {
        let code = r#"
//- Config/DefaultGameplayTags.ini
+GameplayTagList=(Tag="GameplayCue.Spare")
//- Door.cpp
bool ADoor::IsBusy() { return Asc->IsGameplayCueActive(FGameplayTag::RequestGameplayTag("GameplayCue.Busy")); }"#;
        let assets = content([
            ("Content/GC_Open", notify(OPEN).names(&["GameplayCue.Old"])),
            ("Content/DT_Tags", naming(&["GameplayTagTableRow", "GameplayCue.Listed"])),
            ("Content/DA_Filter", naming(&["GameplayCue.Door"])),
        ]);
        assert!(check(&RULE, code, &assets).is_empty());
    }

    #[test]
    fn quiet_for_a_redirected_or_numbered_tag() {
        let redirect = "//- Config/DefaultGameplayTags.ini\n+GameplayTagRedirects=(OldTagName=\"GameplayCue.Ajar\",NewTagName=\"GameplayCue.Door.Open\")";
        let assets = content([
            ("Content/GC_Open", notify(OPEN)),
            ("Content/GC_Step", notify("GameplayCue.Step_2")),
            ("Content/GA_Walk", caller("GameplayCue.Ajar").names(&["GameplayCue.Step"])),
        ]);
        assert!(check(&RULE, redirect, &assets).is_empty());
    }

    #[test]
    fn quiet_when_the_cue_interface_or_a_cpp_notify_answers() {
        let answers = [
            "class AHero : public APawn, public IGameplayCueInterface { UFUNCTION() void GameplayCue_Gate(int32 Event); };",
            "class AHero : public APawn, public IGameplayCueInterface { void GameplayCueDefaultHandler(int32 Event) { Play(); } };",
            "class UGate : public UGameplayCueNotify_Static { UGate() { GameplayCueTag = FGameplayTag::RequestGameplayTag(\"GameplayCue.Gate\"); } };",
        ];
        for answer in answers {
            check(&RULE, &(fires("GameplayCue.Gate.Raise") + answer), &door());
        }
        let handler = naming(&["EGameplayCueEvent", "GameplayCue_Gate"]);
        check(&RULE, &fires("GameplayCue.Gate.Raise"), &content([("Content/B_Hero", handler)]));
    }

    #[test]
    fn a_notify_outside_the_scanned_folders() {
        let paths = |path| {
            format!("//- Config/DefaultGame.ini\n[Globals]\n+GameplayCueNotifyPaths={path}\n")
        };
        check(&RULE, &(paths("/Game/Cues/") + &fires(OPEN)), &door());
        let found = check(&RULE, &(paths("/Game/Cue") + &faulty(OPEN)), &door());
        assert!(found[0].message.contains("`GC_Open` is outside every scanned folder"));
    }

    #[test]
    fn a_plugins_notify_needs_a_path_or_a_game_feature() {
        let assets = content([("Plugins/Doors/Content/Cues/GC_Open", notify(OPEN))]);
        check(&RULE, &faulty(OPEN), &assets);
        let feature = "void UObserver::OnGameFeatureRegistering(FString Path) { Manager->AddGameplayCueNotifyPath(Path); }";
        check(&RULE, &(fires(OPEN) + feature), &assets);
    }

    #[test]
    fn quiet_when_a_scanned_plugin_is_not_in_the_project() {
        let paths = "//- Config/DefaultGame.ini\n+GameplayCueNotifyPaths=/BoughtKit/Cues\n";
        check(&RULE, &(fires("GameplayCue.Gate") + paths), &door());
    }
}
