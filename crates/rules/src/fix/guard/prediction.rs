//! When a guard would take from clients something that they need.

use uelint_model::{Class, Function, Kind, Node, Write, has_word};

/// Why clients must keep running the function, if they must.
pub(super) fn needed_on_clients(function: Function<'_>) -> Option<String> {
    let is_control = |it: Function<'_>| it.is_in("UWidget") || it.is_in("AHUD");
    let serves_control = || function.stray_client_path().is_some_and(|it| is_control(it.origin()));
    if is_control(function) || serves_control() {
        return Some(
            "A guard here would turn the control off for clients. Send a Server RPC instead."
                .to_owned(),
        );
    }
    if function.name().starts_with("OnRep_")
        || function.class().is_some_and(Class::is_simulated_task)
    {
        return Some("Clients run this by design, so a guard would break them.".to_owned());
    }
    // An actor under construction has authority, but a component may not have an owner to ask yet.
    let constructs = |it: &Function<'_>| it.is_constructor() || it.name() == "PostInitProperties";
    if !function.is_in("AActor")
        && let Some(caller) = function.callers().map(|it| it.function).find(constructs)
    {
        let name = if caller.is_constructor() { "A constructor" } else { "`PostInitProperties`" };
        return Some(format!(
            "{name} calls this to set a default, and a guard would stop that. Guard the other callers."
        ));
    }
    let is_editors = |it: Function<'_>| {
        it.name().starts_with("PostEditChange")
            || it.definition().is_some_and(Node::is_editor_only)
            || it.has_specifier("CallInEditor")
            || it.file().is_in_editor_folder() && !function.file().is_in_editor_folder()
    };
    if !function.is_in("AActor")
        && (is_editors(function) || function.callers().any(|caller| is_editors(caller.function)))
    {
        return Some(
            "The editor runs this on templates that have no owner, and a guard would stop that. Guard the other callers."
                .to_owned(),
        );
    }
    if function.writes().any(|write| write.is_on_self() && write.node.gate().is_client_only()) {
        return Some(
            "This has a branch that changes state on clients, so it is written for them too. Guard only what is the server's."
                .to_owned(),
        );
    }
    let callers = function.client_callers();
    // An OnRep's name shows its purpose even where nothing in sight binds it.
    let calls = function.direct_callers().filter(|it| !it.site.is_guarded());
    let on_rep = || calls.map(|it| it.function).find(|it| it.name().starts_with("OnRep_"));
    if let Some(possible) =
        callers.iter().copied().find(|caller| caller.is_replay()).or_else(on_rep)
    {
        // A virtual call makes a caller of every override, and only a whole path shows which one it gets to.
        let mut origins = function.client_paths().map(|it| it.origin());
        let shown = origins.find(|it| it.is_replay() && *it != function);
        let (caller, runs) = shown.map_or((possible, "may run"), |it| (it, "runs"));
        return Some(format!(
            "`{}` {runs} this on clients on purpose, so a guard would break them. Split it: a guarded part that changes the state, and a part that only reacts to it.",
            caller.name()
        ));
    }
    if let Some(caller) = callers.iter().find(|caller| caller.is_teardown()) {
        return Some(format!(
            "`{}` runs this on clients to clean up, and a guard would stop that. Guard the other callers.",
            caller.name()
        ));
    }
    if function.is_in("UCharacterMovementComponent") && function.runs_on().reaches_client() {
        return Some(
            "Movement code runs on clients to predict, so a guard would break that.".to_owned(),
        );
    }
    if function.calls().any(|call| call.is_call_to(&["AddMovementInput", "AddInputVector"])) {
        return Some(
            "This steers the pawn on its player's machine, so a guard could stop a remote player moving. If only that machine needs the value, do not replicate it."
                .to_owned(),
        );
    }
    let predicts =
        |caller: &&Function<'_>| caller.is_predicted() && !function.is_in("UGameplayAbility");
    // A caller that sends a Server RPC, or an ability, may be on a client though no path shows it.
    let unplaced = function.direct_callers().filter(|it| it.site.runs_on().is_unknown());
    let callers: Vec<_> = callers.into_iter().chain(unplaced.map(|it| it.function)).collect();
    let caller = callers.iter().filter(|it| !it.file().is_test_code()).find(predicts)?;
    Some(format!(
        "`{}` can run this on a client ahead of the server, so a guard would remove that prediction. If it is not meant, guard the call.",
        caller.name()
    ))
}

/// Whether a client that called this would get something that no replication brings it.
pub(super) fn has_local_effects(function: Function<'_>) -> bool {
    const STARTS: [&str; 10] = [
        "PlayAnimMontage",
        "Montage_Play",
        "PlaySound",
        "SpawnSound",
        "SpawnEmitter",
        "SpawnSystem",
        "EnableInput",
        "DisableInput",
        "AddToViewport",
        "MaxWalkSpeed",
    ];
    let is_local = |node: Node<'_>| {
        (node.kind() == Kind::Call || node.is_assigned())
            && STARTS.iter().any(|start| node.name().starts_with(start))
    };
    let keeps_argument = |write: Write<'_>| {
        write.is_on_self()
            && write.replicated().is_none()
            && write.value().is_some_and(Node::names_parameter)
    };
    let sets_up = has_word(function.name(), &["Init", "Initialize", "Initialise", "Setup"]);
    // The project's own steps may be the server's too, and must not run without the change.
    let is_step = |callee: Function<'_>| !callee.is_const() && !callee.is_rep_notify();
    !function.runs_on().is_server_only()
        && !function.calls().filter(|it| !it.is_super_call()).filter_map(Node::callee).any(is_step)
        && (function.nodes().any(is_local) || sets_up && function.writes().any(keeps_argument))
}

/// A struct's method may also work out the fields that are not sent, and clients get those no other way.
pub(super) fn fills_unsent_fields(function: Function<'_>, sites: &[Node<'_>]) -> Option<String> {
    let methods = sites.iter().filter_map(|site| site.callee());
    let own = methods.flat_map(Function::writes).filter(|write| write.is_on_self());
    let field = own.filter_map(Write::property).find(|field| field.stays_local())?;
    function.client_path().is_some_and(|path| path.origin().is_tick()).then(|| {
        format!("Clients get `{}` only by running this, so a guard would leave it stale. Change the replicated fields apart from it.", field.name())
    })
}

/// A Blueprint may call this on a client to finish, or to take part in, a prediction.
pub(super) fn predicted_elsewhere(function: Function<'_>, sites: &[Node<'_>]) -> Option<String> {
    let written = sites.iter().filter_map(|site| Some(site.as_write()?.replicated()?.0));
    let property =
        written.filter(|_| function.is_blueprint_callable()).find(|it| it.is_predicted())?;
    Some(format!(
        "Clients seem to predict `{}`, so a guard could break a Blueprint that calls this for them. Add one only if none does.",
        property.name()
    ))
}

/// Whether an unguarded chain of calls leads here from what looks like an engine callback, in a
/// class whose parents are not indexed. Clients may well run it.
pub(super) fn is_below_unplaced_callback(function: Function<'_>, depth: u32) -> bool {
    let is_callback = |it: Function<'_>| {
        (it.is_named_as_callback() || it.is_set_up() && !it.is_constructor())
            && it.class().is_some_and(|class| !class.has_known_ancestry())
    };
    let mut calls = function.direct_callers().filter(|it| !it.site.is_guarded());
    calls.any(|call| {
        is_callback(call.function)
            || depth > 1 && is_below_unplaced_callback(call.function, depth - 1)
    })
}
