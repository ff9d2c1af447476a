use uelint_model::{Class, Function, Kind, Link, Node, Property};

use super::hooks::{Hook, is_fully_read, with_own_methods};
use super::lasting::Lasting;
use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "GC-05",
    name: "looping-cue-not-cleaned",
    level: Level::Warning,
    summary: "A gameplay-cue notify starts a lasting effect that its removal does not stop.",
    problem: "`OnActive` or `WhileActive` starts particles, a sound, a component or an actor, and nothing that `OnRemove` runs ends \
              it. It is info when the effect may be a one-shot, when it is a component of a notify that ends itself, or when a \
              Blueprint child may do the cleaning.",
    silence: "Removing a cue only calls the hook. The engine does not know what the notify started.",
    symptom: "An aura or hum stays after the buff has gone, and another is added each time.",
    guardrail: "Keep what you start in a member, and stop it in `OnRemove`, which may also run when nothing was started.",
    bad: "// WhileActive\nHum = UGameplayStatics::SpawnSoundAttached(HumSound, Target->GetRootComponent());\n// OnRemove\nreturn true;",
    good: "// OnRemove\nif (Hum)\n{\n\tHum->Stop();\n\tHum = nullptr;\n}\nreturn true;",
    limits: "Whether a particle or sound asset loops, and notifies written in Blueprint.",
    fix: None,
};

const STOPPERS: &[&str] = &[
    "Deactivate",
    "DeactivateImmediate",
    "DeactivateSystem",
    "Destroy",
    "DestroyComponent",
    "DestroyInstance",
    "FadeOut",
    "ReleaseToPool",
    "RemoveFromParent",
    "SetActive",
    "SetHiddenInGame",
    "SetLifeSpan",
    "SetVisibility",
    "Stop",
    "StopDelayed",
    "UnregisterComponent",
];

/// Calls with which a notify actor ends or hides itself, and so its components.
const ENDERS: &[&str] = &[
    "Destroy",
    "K2_DestroyActor",
    "K2_EndGameplayCue",
    "GameplayCueFinishedCallback",
    "SetLifeSpan",
    "SetActorHiddenInGame",
];

/// Besides `OnRemove`, these run once a cue is over, or carry out a fade that it began.
const LATER: &[&str] = &["Tick", "Recycle", "GameplayCueFinishedCallback", "K2_EndGameplayCue"];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    cx.classes()
        .filter(|class| class.is_cue_notify() && is_fully_read(*class))
        .flat_map(findings)
        .collect()
}

fn findings(class: Class<'_>) -> Vec<Finding> {
    let cleanup: Vec<_> =
        class.descendants().into_iter().chain([class]).flat_map(cleanup).collect();
    let mut reported: Vec<Lasting<'_>> = Vec::new();
    let mut findings = Vec::new();
    for hook in [Hook::WhileActive, Hook::OnActive] {
        let nodes = hook.nodes(class);
        let own = nodes.iter().filter(|node| node.class() == Some(class));
        for effect in own.filter_map(|&call| Lasting::started_by(call, hook == Hook::WhileActive)) {
            let is_same = |it: &Lasting<'_>| {
                it.call == effect.call || it.holder.is_some() && it.holder == effect.holder
            };
            let is_ended = effect.is_own_component && ends_on_removal(class, &cleanup);
            if !is_ended && !is_stopped(effect, &cleanup) && !reported.iter().any(is_same) {
                reported.push(effect);
                let expires = effect.is_own_component && nodes.iter().any(|node| ends_self(*node));
                findings.push(finding(class, hook, effect).warning_if(
                    effect.is_certain && !expires && !blueprint_may_clean(class, effect),
                ));
            }
        }
    }
    findings
}

fn cleanup(class: Class<'_>) -> Vec<Node<'_>> {
    let mut names = LATER.to_vec();
    if auto_destroys(class) {
        names.extend(["EndPlay", "Destroyed"]);
    }
    let is_callback = |function: &Function<'_>| {
        function.callers().any(|it| matches!(it.link, Link::Timer | Link::Delegate))
    };
    let callbacks = class.lineage().flat_map(Class::functions).filter(is_callback);
    let later = names.into_iter().filter_map(|name| class.find_function(name));
    let later = later.chain(callbacks).filter_map(Function::body);
    let mut nodes = with_own_methods(class, later.collect());
    // A tick also steers a running effect, so only its plain stops count.
    nodes.retain(|node| node.is_call_to(STOPPERS) || node.is_call_to(ENDERS));
    nodes.extend(Hook::OnRemove.nodes(class));
    nodes
}

fn auto_destroys(class: Class<'_>) -> bool {
    match class.default("bAutoDestroyOnRemove") {
        Some(value) => value.as_bool() != Some(false),
        None => class.is_any(&["AGameplayCueNotify_Looping", "AGameplayCueNotify_BurstLatent"]),
    }
}

fn ends_self(node: Node<'_>) -> bool {
    node.is_call_to(ENDERS) && node.is_on_self()
}

fn ends_on_removal(class: Class<'_>, cleanup: &[Node<'_>]) -> bool {
    auto_destroys(class) || cleanup.iter().any(|node| ends_self(*node))
}

fn is_stopped(effect: Lasting<'_>, cleanup: &[Node<'_>]) -> bool {
    let has_other_handle = effect.has_other_handle();
    let is_kept_here = effect.holder.and_then(Property::class).is_some_and(Class::is_cue_notify);
    cleanup.iter().any(|&node| {
        let stopped = node.object().filter(|_| node.is_call_to(STOPPERS)).map(kept_in);
        // What is stopped through a search could be anything.
        let stops_it = stopped
            .is_some_and(|member| member.is_none() || member == effect.holder || has_other_handle);
        stops_it
            || effect.holder.is_some_and(|holder| acts_on(node, holder))
            || (has_other_handle || !is_kept_here) && has_another_class_stop(node)
    })
}

/// The member that `object` was taken from, through locals, weak pointers and containers.
fn kept_in<'a>(object: Node<'a>) -> Option<Property<'a>> {
    let source = |node: &Node<'a>| match node.local() {
        Some(local) => {
            local.initializer().filter(|it| it.precedes(*node) && !local.is_reassigned())
        }
        None if node.kind() == Kind::Index || node.is_call_to(&["Get", "Find", "FindRef"]) => {
            node.object()
        }
        None => None,
    };
    std::iter::successors(Some(object), source).last()?.property_read()
}

/// Whether `node` does more with the member than test or forget it.
fn acts_on(node: Node<'_>, holder: Property<'_>) -> bool {
    let is_forgotten = |parent: Node<'_>| {
        let is_emptied = parent.is_call_to(&["Reset", "Empty", "Remove"]) && !parent.is_arrow();
        node.is_assigned() || is_emptied && parent.callee().is_none()
    };
    node.property_read() == Some(holder)
        && !node.is_tested()
        && !node.parent().is_some_and(is_forgotten)
}

fn has_another_class_stop(node: Node<'_>) -> bool {
    let is_elsewhere = |callee: Function<'_>| {
        !callee.is_in_cue_notify()
            && callee
                .with_callees(1)
                .into_iter()
                .flat_map(Function::calls)
                .any(|it| it.is_call_to(STOPPERS))
    };
    node.callee().is_some_and(is_elsewhere)
}

fn blueprint_may_clean<'a>(class: Class<'a>, effect: Lasting<'a>) -> bool {
    let may_change = |name| class.project().content().may_override(class.name(), name);
    let is_exposed = |holder: &Property<'_>| holder.is_blueprint_visible();
    let is_unset = class.default("bAutoDestroyOnRemove").is_none();
    let ends =
        ["EndPlay", "Destroyed"].into_iter().filter_map(|it| class.find_function(it)?.body());
    let ends_with_actor =
        effect.is_own_component || is_stopped(effect, &with_own_methods(class, ends.collect()));
    ends_with_actor && is_unset && may_change("bAutoDestroyOnRemove")
        || effect.holder.filter(is_exposed).is_some_and(|it| may_change(it.name()))
            && may_change("OnRemove")
}

fn finding(class: Class<'_>, hook: Hook, effect: Lasting<'_>) -> Finding {
    let doubt = if effect.is_certain { "" } else { "if it loops " };
    let message = format!(
        "`{}` starts {} in `{}`, and `OnRemove` never stops it, so {doubt}it outlives the cue. Stop it on removal.",
        class.name(),
        effect.subject(),
        hook.name(),
    );
    let symbol =
        format!("{}::{}", class.name(), effect.holder.map_or(effect.call.name(), Property::name));
    let finding = Finding::new(&RULE, effect.call.location(), symbol, message);
    match class.find_function("OnRemove") {
        Some(removal) => finding.related(removal.location(), "this does not stop it"),
        None => finding,
    }
}

#[cfg(test)]
mod tests;
