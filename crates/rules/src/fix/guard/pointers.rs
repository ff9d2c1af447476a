//! A guard leaves a pointer unset on clients. Code that follows it there would crash, or stop working.

use uelint_model::{Function, Kind, Node, Property, Role};

/// The statement of each site, with the statements right after it that set up the object it stored:
/// `Sword = Spawn(); Sword->Attach();`.
pub(super) fn with_set_up<'a>(sites: &[Node<'a>]) -> Option<Vec<Node<'a>>> {
    let mut statements: Vec<_> = sites.iter().map(|it| it.statement()).collect::<Option<_>>()?;
    for statement in statements.clone() {
        let copies: Vec<_> = stored_pointers(statement).flat_map(Node::copies).collect();
        let sets_up = |next: &Node<'a>| {
            let subject = next.value().map(|it| it.child(Role::Left).unwrap_or(it));
            next.kind() == Kind::Statement
                && next.parent() == statement.parent()
                && std::iter::successors(subject, |it| it.object())
                    .any(|it| it.is_dereferenced() && copies.contains(&it))
        };
        statements.extend(statement.following().into_iter().take_while(sets_up));
    }
    statements.sort();
    statements.dedup();
    Some(statements)
}

/// Why clients, which run `function` today, cannot do without the `skipped` statements.
pub(super) fn left_null<'a>(function: Function<'a>, skipped: &[Node<'a>]) -> Option<String> {
    let is_skipped = |node: Node<'_>| skipped.iter().any(|it| it.contains(node));
    let crashes =
        |pointer: &Node<'_>| must_be_set(*pointer) && !is_skipped(*pointer) && !is_tested(*pointer);
    let stored = Vec::from_iter(skipped.iter().copied().flat_map(stored_pointers));
    let member_of = |value: &Node<'a>| value.parent()?.child(Role::Left)?.property();
    let members = Vec::from_iter(stored.iter().filter_map(member_of));
    let in_helpers = in_later_helpers(skipped)
        .filter(|it| it.property().is_some_and(|member| members.contains(&member)));
    let copies = stored.iter().flat_map(|it| it.copies());
    let later = copies.chain(in_helpers).filter(|it| !it.is_guarded());
    // A replicated pointer arrives in time for all but the code that clients are known to run by themselves.
    let elsewhere = members.iter().flat_map(|&member| {
        member.uses().flat_map(with_getter_results).filter(move |it| match member.is_replicated() {
            true => it.runs_on().reaches_client() && it.function() != member.rep_notify(),
            false => !it.runs_on().is_server_only(),
        })
    });
    let refuses = function.returns().any(is_skipped);
    let calls = function.direct_callers().filter(|_| refuses);
    let results = calls.flat_map(|it| it.site.copies()).filter(|it| it.runs_on().reaches_client());
    let outside = function.runs_on().reaches_client().then(|| elsewhere.chain(results));
    let Some(pointer) = later.chain(outside.into_iter().flatten()).find(crashes) else {
        return never_arrives(function, &members);
    };
    Some(format!(
        "A guard would leave `{}` null on clients, and `{}` uses it with no test. Test it there, then keep this on the server.",
        pointer.name(),
        pointer.root().name()
    ))
}

/// A replicated member soon holds the server's actor, so a test of it does not keep a client from the rest of a deferred spawn.
pub(super) fn left_half_spawned(skipped: &[Node<'_>]) -> Option<String> {
    let copies = skipped.iter().copied().flat_map(stored_pointers).flat_map(Node::copies);
    let sent = copies.filter(|it| it.property().is_some_and(Property::is_replicated));
    let mut users = sent.filter_map(Node::parent).filter(|it| !it.is_guarded());
    let finish = users.find(|user| {
        user.name().starts_with("FinishSpawning") && !skipped.iter().any(|it| it.contains(*user))
    })?;
    Some(format!(
        "Keep everything from the spawn to `{}` on the server. A guard around the spawn alone would have clients finish the server's actor again.",
        finish.name()
    ))
}

/// The code of the object's own functions that a client goes on to call after the `skipped` statements.
pub(super) fn in_later_helpers<'a>(skipped: &[Node<'a>]) -> impl Iterator<Item = Node<'a>> {
    let is_left =
        |call: &Node<'a>| !skipped.iter().any(|it| it.contains(*call)) && !call.is_guarded();
    let calls = skipped.iter().flat_map(|it| it.following()).flat_map(Node::calls).filter(is_left);
    calls.filter_map(Node::own_helper).flat_map(Function::nodes)
}

/// Clients that test a member before they use it do not crash. But unless it replicates, they never use it again.
fn never_arrives(function: Function<'_>, members: &[Property<'_>]) -> Option<String> {
    let is_lost = |it: &Node<'_>| {
        let is_for_blueprints = getter_of(*it).is_some_and(Function::is_blueprint_callable)
            && it.is_existence_test()
            && !it.runs_on().is_server_only();
        it.function() != Some(function)
            && (is_for_blueprints || it.is_dereferenced() && it.runs_on().reaches_client())
    };
    let mut uses = members.iter().filter(|it| !it.is_replicated()).flat_map(|it| it.uses());
    let pointer = uses.find(is_lost).filter(|_| function.runs_on().reaches_client())?;
    Some(format!(
        "A guard would leave `{}` null on clients, where `{}` needs it. Replicate it, then keep this on the server.",
        pointer.name(),
        pointer.root().name()
    ))
}

/// The values that `statement` assigns, other than null.
fn stored_pointers(statement: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let assignments = statement.descendants().filter(|it| it.kind() == Kind::Assign);
    assignments.filter_map(|it| it.child(Role::Right)).filter(|it| it.kind() != Kind::Null)
}

/// The function that returns `mention` as it is.
fn getter_of(mention: Node<'_>) -> Option<Function<'_>> {
    mention.parent().filter(|it| it.kind() == Kind::Return)?.function()
}

/// `mention`, and where a getter returns it, what that getter's callers receive.
fn with_getter_results(mention: Node<'_>) -> Vec<Node<'_>> {
    let calls = getter_of(mention).into_iter().flat_map(Function::direct_callers);
    calls.flat_map(|it| it.site.copies()).chain([mention]).collect()
}

/// Whether `pointer` is followed or asserted, here or by the function that it is passed to.
fn must_be_set(pointer: Node<'_>) -> bool {
    let is_needed = |it: Node<'_>| {
        it.is_dereferenced()
            || is_asserted(it) && it.is_existence_test() && it.role() != Role::Object
    };
    let parameter = || {
        let call = pointer.parent().filter(|it| it.kind() == Kind::Call && it.rpc().is_none())?;
        call.callee()?.parameters().nth(pointer.argument_position()?)
    };
    is_needed(pointer)
        || parameter()
            .into_iter()
            .flat_map(Node::uses)
            .any(|it| is_needed(it) && !is_tested(it) && !it.is_guarded())
}

/// Whether `node` is in an assertion that stands alone, and so turns nothing away.
fn is_asserted(node: Node<'_>) -> bool {
    let statement = node.statement().filter(|it| it.kind() == Kind::Statement);
    statement.and_then(Node::value).and_then(Node::asserted).is_some()
}

fn is_tested(pointer: Node<'_>) -> bool {
    let tests = pointer.conditions().into_iter().map(|it| it.test);
    let mut tests = tests.filter(|&it| !is_asserted(it)).flat_map(Node::descendants);
    tests.any(|it| Some(it) == pointer.local() || it.reads_as(pointer) && !it.is_dereferenced())
}
