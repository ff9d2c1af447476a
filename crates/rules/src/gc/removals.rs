//! Which of a project's removals can end a cue that C++ adds.

use uelint_model::{
    Class, CueAction, CueCall, Function, Kind, Node, Property, Role, cue_function_names,
};

use super::teardown_without_avatar_check::tears_down;

pub(super) enum Ending<'c, 'a> {
    /// These removals name the same tag.
    Removed(Vec<&'c CueCall<'a>>),
    /// A remove-all, a Blueprint, or code that was given the tag takes care of it.
    Swept,
    /// Only a removal whose tag the source does not show could end it.
    Doubtful,
    Never,
}

pub(super) fn ending<'c, 'a>(add: &CueCall<'a>, calls: &'c [CueCall<'a>]) -> Ending<'c, 'a> {
    let removals = || calls.iter().filter(|call| call.action == CueAction::Remove);
    let remove_alls = || add.site.project().calls_named("RemoveAllGameplayCues");
    let is_near =
        |call: Node<'_>| are_related(call, add.site) || are_related(call, add.engine_call);
    // As a timer's callback, its tag is out of sight among the delegate's arguments.
    let mut bound_removals =
        add.site.project().mentions("RemoveGameplayCue").filter(|it| it.kind() == Kind::Name);
    if remove_alls().any(is_near)
        || bound_removals.any(is_near)
        || is_tracked_by_ability(add)
        || blueprint_removes(add, calls)
    {
        return Ending::Swept;
    }
    let matching: Vec<_> = removals().filter(|removal| undoes(removal, add)).collect();
    if !matching.is_empty() {
        return Ending::Removed(matching);
    }

    // A removal that pairs with no addition by name is there for one that it reaches another way.
    let is_spare = |removal: &CueCall<'a>| {
        !calls
            .iter()
            .any(|it| it.action == CueAction::Add && !it.is_forwarding && undoes(removal, it))
    };
    let mut ending = Ending::Never;
    for removal in removals().filter(|it| !it.is_forwarding || add.is_forwarding) {
        let is_general = removal.tags.is_computed;
        if is_near(removal.site)
            && (is_general && is_handed_on(add, calls) || add.tags.is_computed && is_spare(removal))
        {
            return Ending::Swept;
        }
        let is_in_ability = removal.site.function().is_some_and(|it| it.is_in("UGameplayAbility"));
        if is_general && (is_near(removal.site) || !is_in_ability)
            || !(add.tags.is_exact() && removal.tags.is_exact()) && is_spare(removal)
        {
            ending = Ending::Doubtful;
        }
    }
    // Teardown clears every cue as the pawn goes, which is too late to count.
    let is_swept_in_play = remove_alls().any(|call| !call.function().is_some_and(tears_down));
    if is_swept_in_play { Ending::Doubtful } else { ending }
}

pub(super) fn are_related(a: Node<'_>, b: Node<'_>) -> bool {
    let related = |(a, b): (Class<'_>, Class<'_>)| a.is_kin_of(b);
    a.class().zip(b.class()).map_or(a.file() == b.file(), related)
}

/// The member that holds the call's tag.
fn holder<'a>(call: &CueCall<'a>) -> Option<Property<'a>> {
    call.argument.origin().property().filter(|property| property.class().is_some())
}

fn undoes(removal: &CueCall<'_>, add: &CueCall<'_>) -> bool {
    if add.tags.known.iter().any(|tag| removal.tags.contains(tag)) {
        return true;
    }
    if add.tags.is_exact() || removal.tags.is_exact() || removal.is_forwarding {
        return false;
    }
    // Two classes' `CueTag` are two tags, even when both inherit the member.
    let is_own = |call: &CueCall<'_>| {
        let origin = call.argument.origin();
        origin.local().is_some() || holder(call).is_some() && origin.is_on_self()
    };
    let is_alike = removal.argument.origin().name() == add.argument.origin().name()
        || add.tags.holders.iter().any(|it| removal.tags.holders.contains(it));
    is_alike && (are_related(removal.site, add.site) || !is_own(add) || !is_own(removal))
}

/// The engine removes an ability's `TrackedGameplayCues` when it ends.
fn is_tracked_by_ability(add: &CueCall<'_>) -> bool {
    let tracks = |call: Node<'_>| {
        call.object().is_some_and(|it| it.name() == "TrackedGameplayCues")
            && call
                .arguments()
                .any(|tag| add.engine_call.arguments().any(|it| it.origin().reads_as(tag.origin())))
    };
    add.engine_call
        .function()
        .is_some_and(|it| it.is_in("UGameplayAbility") && it.calls().any(tracks))
}

/// Whether a wrapper gets the tag, or the adding class stores it, returns it or passes it on.
fn is_handed_on(add: &CueCall<'_>, calls: &[CueCall<'_>]) -> bool {
    let origin = add.argument.origin();
    let spelled = origin.descendants().find(|it| it.kind() == Kind::Text).unwrap_or(origin);
    let hands_on = |node: Node<'_>| {
        node.kind() == spelled.kind() && node.name() == spelled.name()
            || add.argument.local().is_some_and(|local| node.local() == Some(local))
    };
    let is_value = |node: &Node<'_>| {
        node.kind() != Kind::Variable
            && !matches!(node.role(), Role::Object | Role::Left)
            && !origin.contains(*node)
            && !calls.iter().any(|call| call.argument.contains(*node))
    };
    let classes = add.site.class().into_iter().flat_map(Class::lineage);
    let functions = classes.flat_map(Class::functions).chain(add.site.function());
    add.site != add.engine_call
        || functions.flat_map(Function::nodes).filter(|it| hands_on(*it)).any(|it| is_value(&it))
}

fn blueprint_removes(add: &CueCall<'_>, calls: &[CueCall<'_>]) -> bool {
    let content = add.site.project().content();
    let names = add.tags.known.iter().copied().chain(holder(add).map(Property::name));
    let mut assets = names.flat_map(|name| content.naming(name));
    assets
        .any(|asset| cue_function_names(calls, CueAction::Remove).iter().any(|it| asset.names(it)))
}
