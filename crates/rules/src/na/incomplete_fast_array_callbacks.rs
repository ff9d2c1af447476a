use uelint_model::{Class, Function, Node, Property, Write};

use crate::prose::list;
use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "NA-13",
    name: "incomplete-fast-array-callbacks",
    level: Level::Warning,
    summary: "One of a fast array's callbacks is empty while the others do work.",
    problem: "Clients learn of a fast array's changes through three callbacks, and here one has no code. It is a warning when \
              additions fill a local container and the removal callback, empty or absent, never takes anything out. Otherwise \
              it is shown only when the rule is selected, since such a stub is seldom a fault.",
    silence: "The callbacks are optional and never run on the server, so a host or a standalone game behaves correctly.",
    symptom: "On clients only, removed items linger or changed items keep their old values, in caches and on screen.",
    guardrail: "Make each callback keep the derived state true. Delete one that has nothing to do.",
    bad: "void FBag::PostReplicatedAdd(const TArrayView<int32> Added, int32 Size)\n{\n\tfor (int32 Index : Added)\n\t{\n\t\tCounts.Add(Items[Index].Id, Items[Index].Count);\n\t}\n}\n\nvoid FBag::PreReplicatedRemove(const TArrayView<int32> Removed, int32 Size)\n{\n}",
    good: "void FBag::PreReplicatedRemove(const TArrayView<int32> Removed, int32 Size)\n{\n\tfor (int32 Index : Removed)\n\t{\n\t\tCounts.Remove(Items[Index].Id);\n\t}\n}",
    limits: "Whether items are ever changed, and state kept by whoever listens to a delegate.",
    fix: None,
};

const REMOVE: &str = "PreReplicatedRemove";
const REMOVERS: &[&str] = &["Remove", "Reset", "Empty", "Pop"];
/// Each callback, with what it reports.
const CALLBACKS: [(&str, &str); 3] =
    [(REMOVE, "removals"), ("PostReplicatedAdd", "additions"), ("PostReplicatedChange", "changes")];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let is_fast =
        |class: &Class<'_>| class.is_any(&["FFastArraySerializer", "FFastArraySerializerItem"]);
    cx.classes().filter(is_fast).filter_map(finding).collect()
}

fn is_empty(callback: Function<'_>) -> bool {
    callback.is_sound()
        && callback.body().is_some_and(|body| body.statements().all(Node::is_logging))
}

fn finding(class: Class<'_>) -> Option<Finding> {
    let declared = CALLBACKS.iter().filter_map(|&(name, what)| Some((class.function(name)?, what)));
    let (empty, working): (Vec<_>, Vec<_>) = declared.partition(|&(it, _)| is_empty(it));
    let worker = working.iter().find(|(it, _)| it.is_sound())?.0;
    let removal = class.find_function(REMOVE);
    let leak = working.iter().find_map(|&(it, _)| Some((it, leaked_cache(it)?)));
    if let Some((filler, cache)) =
        leak.filter(|_| removal.map_or_else(|| loses_items(class), is_empty))
    {
        let message = format!(
            "`{}` fills `{}`, and `{REMOVE}` of `{}` is {}, so on clients removed items stay in it. Take them out there.",
            filler.name(),
            cache.name(),
            class.name(),
            if removal.is_some() { "empty" } else { "missing" }
        );
        let place = class.function(REMOVE).unwrap_or(filler);
        let finding = Finding::new(&RULE, place.location(), class.name(), message);
        return Some(finding.related(cache.location(), "never cleared on clients"));
    }
    let (callback, what) = empty.into_iter().find(|&(it, _)| !is_done_by_partner(class, it))?;
    let message = format!(
        "`{}` of `{}` is empty beside {}, so clients do nothing about {what}. Handle them, or delete the callback.",
        callback.name(),
        class.name(),
        list(working.iter().map(|(it, _)| it.name()))
    );
    let finding = Finding::new(&RULE, callback.location(), class.name(), message).level(Level::Off);
    Some(finding.related(worker.location(), "this one is implemented"))
}

/// The engine calls both the item and its array, and one of them is enough.
fn is_done_by_partner(class: Class<'_>, callback: Function<'_>) -> bool {
    let partners =
        class.file().into_iter().flat_map(|file| file.properties()).filter_map(|items| {
            let pair = [items.class()?, items.ty().element()?.class()?];
            pair.into_iter().find(|&it| it != class).filter(|_| pair.contains(&class))
        });
    partners.filter_map(|it| it.function(callback.name())).any(|it| !is_empty(it))
}

/// Whether any code takes items out of the array, or out of one that holds this item.
fn loses_items(class: Class<'_>) -> bool {
    let holds_items = |array: &Property<'_>| {
        let item = array.ty().element().and_then(|it| it.class());
        item.is_some_and(|it| it == class || array.class() == Some(class))
    };
    let arrays = class.file().into_iter().flat_map(|file| file.properties()).filter(holds_items);
    arrays.flat_map(Property::writes).any(|write| is_named(&write, REMOVERS))
}

fn is_named(write: &Write<'_>, verbs: &[&str]) -> bool {
    verbs.iter().any(|it| write.node.name().starts_with(it))
}

/// A local container that the callback adds to, and that no client takes anything out of.
fn leaked_cache(callback: Function<'_>) -> Option<Property<'_>> {
    let writes = callback.with_callees(2).into_iter().flat_map(Function::writes);
    let additions = writes.filter(|write| is_named(write, &["Add", "Emplace", "FindOrAdd"]));
    let is_cleared = |cache: Property<'_>| {
        let mut writes = cache.writes().into_iter();
        writes.any(|it| is_named(&it, REMOVERS) && it.node.runs_on().reaches_client())
    };
    let is_in_item =
        |cache: Property<'_>| cache.class().is_some_and(|it| it.is_a("FFastArraySerializerItem"));
    let mut caches =
        additions.filter(|write| write.replicated().is_none()).filter_map(|it| it.place.property());
    // A class from another header keeps and empties its containers by its own rules.
    let is_foreign = |cache: Property<'_>| {
        Some(cache.file()) != callback.class().and_then(Class::file)
            && cache.writes().iter().any(|it| is_named(it, REMOVERS))
    };
    caches.find(|&cache| !is_in_item(cache) && !is_foreign(cache) && !is_cleared(cache))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check;

    fn bag(add: &str, change: &str, remove: &str) -> String {
        format!(
            "
//- Bag.h
USTRUCT() struct FSlot : public FFastArraySerializerItem {{}};
USTRUCT() struct FBag : public FFastArraySerializer {{
    UPROPERTY() TArray<FSlot> Slots;
    TMap<int32, int32> Counts;
    void PostReplicatedAdd(const TArrayView<int32> Added, int32 Size) {add}
    void PostReplicatedChange(const TArrayView<int32> Changed, int32 Size) {change}
    {remove}
}};"
        )
    }

    const FILL: &str = "{ Counts.Add(Added[0], 1); }";
    const TELL: &str = "{ Tell(); }";
    const REMOVE: &str = "void PreReplicatedRemove(const TArrayView<int32> Gone, int32 Size)";

    #[test]
    fn cache_that_removal_never_clears() {
        let empty = format!(
            "{REMOVE} {{ /* Counts.Remove(Gone[0]); */ }}\n// ^ warning `PreReplicatedRemove`"
        );
        check(&RULE, &bag(FILL, TELL, &empty));
        check(
            &RULE,
            &bag(
                &format!("{FILL}\n// ^ warning `PostReplicatedAdd`"),
                TELL,
                "void Drop() { Slots.RemoveAt(0); }",
            ),
        );
    }

    #[test]
    fn an_array_that_only_grows_needs_no_removal_callback() {
        check(&RULE, &bag(FILL, TELL, ""));
    }

    #[test]
    fn only_selected_for_another_empty_callback() {
        let remove = format!("{REMOVE} {{ Counts.Remove(Gone[0]); }}");
        check(&RULE, &bag(FILL, "{}\n// ^ off `PostReplicatedChange`", &remove));
    }

    #[test]
    fn quiet_when_all_or_none_are_implemented() {
        check(&RULE, &bag(FILL, TELL, &format!("{REMOVE} {{ Counts.Remove(Gone[0]); }}")));
        check(&RULE, &bag("{}", "{}", &format!("{REMOVE} {{}}")));
    }

    #[test]
    fn quiet_when_the_cache_is_rebuilt_after_each_update() {
        check(
            &RULE,
            &bag(FILL, TELL, "void PostReplicatedReceive(FParams Params) { Counts.Reset(); }"),
        );
    }

    #[test]
    fn quiet_when_the_item_does_what_the_array_leaves_out() {
        let item = "Item { void PreReplicatedRemove(const FBag& Bag) { Tell(); } };";
        check(&RULE, &bag(TELL, TELL, &format!("{REMOVE} {{}}")).replace("Item {};", item));
    }

    #[test]
    fn a_foreign_queue_is_no_cache_of_items() {
        let news = "\n//- News.h\nUCLASS() class UNews : public UWorldSubsystem { TArray<int32> Queue; void Post(int32 Id) { Queue.Add(Id); } void Drain() { Queue.Reset(); } };";
        let post = "{ UNews* News = Find(); News->Post(Added[0]); }";
        check(&RULE, &(bag(post, TELL, "void Drop() { Slots.RemoveAt(0); }") + news));
    }
}
