use uelint_model::Node;

use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "RP-14",
    name: "meaningless-authority-test",
    level: Level::Info,
    summary: "An actor tests its own authority where the answer is always yes.",
    problem: "An actor's role is authority until the network says otherwise, which is after its constructor. A cue notify is spawned \
              by each machine for itself, so it keeps that role for good.",
    silence: "The test compiles, reads as a guard, and passes on the server as expected.",
    symptom: "What was meant for the server runs on every client too.",
    guardrail: "Test in `BeginPlay` or later. In a cue, ask the target actor.",
    bad: "AMine::AMine()\n{\n\tif (HasAuthority())\n\t{\n\t\tOnActorHit.AddDynamic(this, &AMine::Explode);\n\t}\n}",
    good: "void AMine::BeginPlay()\n{\n\tSuper::BeginPlay();\n\tif (HasAuthority())\n\t{\n\t\tOnActorHit.AddDynamic(this, &AMine::Explode);\n\t}\n}",
    limits: "A test in a helper that the constructor calls, and other actors that a client spawns for itself.",
    fix: None,
};

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    cx.calls_named(&["HasAuthority", "GetLocalRole"]).into_iter().filter_map(finding).collect()
}

fn finding(call: Node<'_>) -> Option<Finding> {
    // No client has a game mode, so the test misleads nobody there.
    let function = call.function().filter(|it| it.is_in("AActor") && !it.is_in("AGameModeBase"))?;
    let is_test = call.name() == "HasAuthority" || call.parent().is_some_and(Node::is_net_test);
    if !is_test || !call.is_on_self() || call.callee().is_some() {
        return None;
    }
    let (place, advice) = if function.is_constructor() && call.lambda().is_none() {
        let mut guarded = call.statement().into_iter().flat_map(Node::descendants);
        let advice = match guarded.any(|it| {
            it.is_call_to(&["CreateDefaultSubobject"])
                || it.name().starts_with("SetReplicat")
                || it.name().starts_with("bReplicate")
        }) {
            true => "Delete the test, since every machine needs the same defaults",
            false => "Move the test to `BeginPlay`",
        };
        ("a constructor", advice)
    } else if function.is_in("AGameplayCueNotify_Actor") {
        ("a cue notify", "Ask the cue's target instead")
    } else {
        return None;
    };
    let message = format!(
        "In {place}, `{}` reports authority on every machine, so this test does not tell clients from the server. {advice}.",
        call.name()
    );
    Some(Finding::new(&RULE, call.location(), function.qualified_name(), message))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check;

    #[test]
    fn only_the_own_role_in_a_constructor_or_a_cue() {
        check(
            &RULE,
            "//- Game.h
UCLASS() class AMine : public AActor {
    AMine() { if (GetLocalRole() == ROLE_Authority) Arm(); }
    // ^ info `GetLocalRole`
    AMine(int32 Fuse) { OnArmed.AddLambda([this] { if (HasAuthority()) Arm(); }); }
    void BeginPlay() override { if (HasAuthority()) Arm(); }
};
UCLASS() class ABurn : public AGameplayCueNotify_Actor {
    void Ignite(AActor* Target) { if (Target->HasAuthority()) Mark(); }
    void Fade() { if (HasAuthority()) Mark(); }
    // ^ info `HasAuthority`
};",
        );
    }

    #[test]
    fn defaults_cannot_move_to_begin_play() {
        for (statement, advice) in [
            ("Fuse = CreateDefaultSubobject<UFuse>(Name);", "Delete the test"),
            ("bReplicates = true;", "Delete the test"),
            ("Arm();", "Move the test"),
        ] {
            let code = format!(
                "//- Mine.h
UCLASS() class AMine : public AActor {{ AMine() {{ if (HasAuthority()) {{ {statement} }} }} }};
// ^ info `HasAuthority`"
            );
            assert!(check(&RULE, &code)[0].message.contains(advice), "{statement}");
        }
    }

    #[test]
    fn quiet_in_a_game_mode() {
        let code = "//- Mode.h\nUCLASS() class AMode : public AGameMode { AMode() { if (HasAuthority()) Seat(); } };";
        check(&RULE, code);
        check(
            &RULE,
            &(code.replace("public AGameMode", "public AActor") + "\n// ^ info `HasAuthority`"),
        );
    }
}
