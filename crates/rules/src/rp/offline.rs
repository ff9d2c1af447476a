//! Code that is not meant to run on a client in a networked match.

use std::path::Path;

use uelint_model::{Class, File, Function, Node, Project, has_phrase, names_front_end};

pub(super) const ROLE_TESTS: [&str; 5] =
    ["HasAuthority", "GetLocalRole", "GetOwnerRole", "GetNetMode", "IsNetMode"];

/// Whether a game has grown large with no RPC and no test of its role, so that its replicated properties are likely left over.
/// The usual set-up of an ability system does not count: replicated attributes, and one guard around the grants.
pub(super) fn may_have_no_clients(project: &Project) -> bool {
    const FEWEST_FUNCTIONS: usize = 50;
    let tests =
        ROLE_TESTS.iter().chain(&["ROLE_Authority"]).flat_map(|name| project.mentions(name));
    let mut replicated = project.properties().filter(|it| it.is_replicated());
    let is_unaware = match tests.take(2).count() {
        0 => true,
        1 => replicated.all(|it| it.class().is_some_and(Class::is_attribute_set)),
        _ => false,
    };
    is_unaware
        && project.functions().nth(FEWEST_FUNCTIONS).is_some()
        && project.functions().all(|it| it.rpc().is_none())
}

/// Whether code in the same module, or the same folder where there is none, tests its role or declares what travels.
pub(super) fn is_among_network_code(node: Node<'_>) -> bool {
    fn home(file: File<'_>) -> Option<&Path> {
        file.module().map_or(file.path(), |module| &module.build_file).parent()
    }
    let project = node.project();
    let tests = ROLE_TESTS.iter().flat_map(|name| project.mentions(name)).map(Node::file);
    let classes = project.classes().filter(|it| it.has_network_members()).filter_map(Class::file);
    let own = home(node.file());
    tests.chain(classes).any(|file| home(file) == own)
}

/// Whether `node` belongs to a front end, a sample, a test or a cheat.
pub(super) fn is_outside_matches(node: Node<'_>) -> bool {
    let is_tooling = |name: &str| has_phrase(name, &["Test", "Tests", "Cheat", "Cheats", "Debug"]);
    let says_so =
        |class: Class<'_>| names_front_end(class.own_name()) || is_tooling(class.own_name());
    node.ships() == Some(false)
        || is_template_sample(node)
        || node.class().is_some_and(|class| class.lineage().any(says_so))
        || node.function().is_some_and(|f| is_tooling(f.name()) || f.has_specifier("Exec"))
}

/// The editor's project templates put their single-player samples in `Variant_…` folders.
pub(super) fn is_template_sample(node: Node<'_>) -> bool {
    node.file().folders().any(|folder| folder.starts_with("Variant_"))
        && !node.class().is_some_and(Class::has_network_members)
}

/// Whether `function` is in a widget that shows or enables some control on one side only, or binds it on the host alone.
pub(crate) fn is_in_host_panel(function: Function<'_>) -> bool {
    let is_role_test = |node: Node<'_>| {
        let sides = [true, false].map(|result| node.origin().machines_where(result));
        sides.iter().any(|side| side.is_server_only())
    };
    let depends_on_role = |call: Node<'_>| {
        call.is_call_to(&["SetVisibility", "SetIsEnabled"])
            && (call.is_guarded()
                || call.gate().is_client_only()
                || call.arguments().flat_map(Node::descendants).any(is_role_test))
    };
    let widget = function.class().filter(|class| class.is_a("UWidget"));
    let mut ways_in = function.callers().peekable();
    widget.is_some() && ways_in.peek().is_some() && ways_in.all(|it| it.site.is_guarded())
        || widget
            .into_iter()
            .flat_map(Class::functions)
            .flat_map(Function::calls)
            .any(depends_on_role)
}
