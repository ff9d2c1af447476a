//! State that replicates only after code marks it dirty, and whether each change gets its mark.

mod fast_array;
mod item_changes;
mod items;
mod owner;
mod push_model;

pub use self::item_changes::{ItemChange, ItemEdit};
use crate::{Caller, Class, Function, Kind, Link, Machines, Node, Role, Rpc, Write, has_word};

/// How many helpers, and how many callers, a mark is looked for in.
const DEPTH: u32 = 3;

/// What counts as a change of one piece of state, and as its mark.
trait Marking<'a> {
    fn is_mark(&self, call: Node<'a>) -> bool;

    fn is_change(&self, node: Node<'a>) -> bool;

    /// Whether `call` leads to the change only in a copy that is never sent.
    fn changes_a_copy(&self, _call: Node<'a>) -> bool {
        false
    }

    /// Whether a mark goes with the change at `site`: in its function, in a helper, or in every caller.
    fn is_marked(&self, site: Node<'a>, depth: u32) -> bool {
        self.is_marked_nearby(site, false)
            || self.is_marked_above(site, depth)
            || site.class().is_some_and(|class| self.marks_at_scope_end(class, depth))
    }

    /// Whether `class` is a scope guard whose destructor marks.
    fn marks_at_scope_end(&self, class: Class<'a>, depth: u32) -> bool {
        let destructors = class.functions().filter(|it| it.name().starts_with('~'));
        let mut bodies = destructors.flat_map(Function::definitions);
        !class.is_a("UObject") && depth > 0 && bodies.any(|it| self.marks(it, false, depth - 1))
    }

    fn is_marked_above(&self, site: Node<'a>, depth: u32) -> bool {
        site.function()
            .zip(depth.checked_sub(1))
            .is_some_and(|(function, deeper)| self.is_marked_by_callers(function, deeper))
    }

    fn is_marked_by_callers(&self, function: Function<'a>, depth: u32) -> bool {
        // A call that only shares the name is no evidence where some call is certain.
        let is_called = function.callers().next().is_some();
        let mut callers = function
            .all_callers()
            .filter(|it| !is_called || it.link != Link::PossibleCall)
            .peekable();
        // All of a new object is sent, marked or not.
        let is_replicating = |site: Node<'a>| {
            may_be_replicating(site)
                && !site.object().is_some_and(Node::is_new_object)
                && !goes_to_a_pool(site)
                && !self.changes_a_copy(site)
        };
        // What is bound during set-up runs later.
        let counts = |caller: &Caller<'a>| caller.binder().is_some() || is_replicating(caller.site);
        function.entry().is_none()
            && callers.peek().is_some()
            && callers.filter(counts).all(|caller| {
                matches!(caller.link, Link::Call | Link::PossibleCall)
                    && (self.is_marked_nearby(caller.site, true)
                        || self.is_marked_above(caller.site, depth))
            })
    }

    /// Looks along the paths through `site`. The engine reads marks at the end of the frame, so one may come first.
    /// For a caller, the marks inside the call are those that were found not to serve.
    fn is_marked_nearby(&self, site: Node<'a>, is_caller: bool) -> bool {
        let marks_around_site = |node: Node<'a>| match is_caller && node.contains(site) {
            true => node.calls().any(|call| !call.contains(site) && self.marks(call, false, DEPTH)),
            false => self.marks(node, false, DEPTH),
        };
        let mut has_returned = false;
        for (child, parent) in std::iter::once(site).chain(site.ancestors()).zip(site.ancestors()) {
            let is_marked = match (parent.kind(), child.role()) {
                _ if child.list() == Some(parent) && child.kind() != Kind::Case => {
                    let mut earlier = parent.statements().take_while(|other| other.precedes(site));
                    let mut is_marked = earlier.any(|other| self.marks(other, true, DEPTH));
                    for later in parent.statements().filter(|&other| site.precedes(other)) {
                        is_marked |= !has_returned && self.marks(later, false, DEPTH);
                        has_returned |= later.ends_way_from(site);
                    }
                    is_marked
                }
                (Kind::Statement | Kind::Declaration | Kind::Return, _) => {
                    has_returned |= parent.kind() == Kind::Return;
                    marks_around_site(parent)
                }
                (Kind::If | Kind::Loop | Kind::RangeFor, Role::Then | Role::Else | Role::Body) => {
                    let mut head = parent.children().filter(|part| is_head(*part));
                    head.any(|part| self.marks(part, true, DEPTH))
                }
                (Kind::If | Kind::Loop, _) => parent.children().any(marks_around_site),
                (Kind::Lambda, _) => {
                    has_returned = false;
                    false
                }
                _ => false,
            };
            if is_marked {
                return true;
            }
        }
        false
    }

    /// Whether running `node` gives a mark that other changes can rely on. One in a branch with a
    /// change of its own belongs to that change.
    fn marks(&self, node: Node<'a>, comes_first: bool, depth: u32) -> bool {
        let marks = |inner: Node<'a>| self.marks(inner, comes_first, depth);
        let is_shared = |branch: Node<'a>| {
            let leaves_first = comes_first && branch.always_exits();
            let has_own_change = || branch.descendants().any(|inner| self.is_change(inner));
            !leaves_first && (is_always_taken_by_authority(branch) || !has_own_change())
        };
        match node.kind() {
            Kind::If | Kind::Loop | Kind::RangeFor => {
                let (head, branches): (Vec<_>, Vec<_>) = node.children().partition(|p| is_head(*p));
                let marking: Vec<_> =
                    branches.into_iter().filter(|&branch| marks(branch)).collect();
                marking.len() == 2
                    || marking.into_iter().any(is_shared)
                    || head.into_iter().any(marks)
            }
            Kind::Switch => {
                let cases = || node.child(Role::Body).into_iter().flat_map(Node::statements);
                let falls_through = |case: &Node<'a>| case.statements().next().is_none();
                cases().any(marks) && cases().filter(|case| !falls_through(case)).all(marks)
                    || cases()
                        .any(|case| marks(case) && !case.descendants().any(|n| self.is_change(n)))
            }
            Kind::Call if self.is_mark(node) => !node.shuts_out_authority(),
            Kind::Call => {
                let in_helper = || {
                    let helper = node.callee().or_else(|| node.timer_callback());
                    let (helper, deeper) = helper.zip(depth.checked_sub(1))?;
                    let mut bodies = helper.definitions();
                    Some(
                        may_mark_unseen(node, helper)
                            || bodies.any(|root| self.marks(root, false, deeper)),
                    )
                };
                node.children().any(marks)
                    || in_helper() == Some(true) && !node.shuts_out_authority()
            }
            Kind::Variable if !node.is_pointer() && !node.is_reference() => {
                let guard = node.declared_type().class();
                guard.is_some_and(|it| self.marks_at_scope_end(it, depth))
                    || node.children().any(marks)
            }
            _ => node.children().any(marks),
        }
    }
}

/// Whether `site` takes back an earlier change as its function gives up, which leaves what clients have.
fn rolls_back(site: Node<'_>) -> bool {
    let Some(write) = site.as_write() else { return false };
    let is_same = |place: Node<'_>| place.reads_as(write.place);
    let restores = site.name() == "="
        && write.value().is_some_and(|it| it.local().is_some() && is_same(it.origin()));
    let takes_out = site.is_call_to(&["Pop", "RemoveAt", "Remove"]);
    let takes_last = site.is_call_to(&["Pop"])
        || site.argument(0).is_some_and(|it| it.calls().any(|call| call.is_call_to(&["Num"])));
    let is_undone = |earlier: Write<'_>| {
        let adds = ["Add", "Emplace", "Push"].iter().any(|it| earlier.node.name().starts_with(it));
        let steps = earlier.as_increment().zip(write.as_increment());
        let steps_back =
            steps.is_some_and(|(a, b)| a.is_up != b.is_up && crate::read_alike(a.amount, b.amount));
        is_same(earlier.place)
            && (earlier.node.shares_block_with(site) || takes_last)
            && earlier.node.precedes(site)
            && (restores || steps_back || takes_out && adds)
    };
    let mut branches = site.ancestors().filter(|it| it.role() == Role::Then);
    branches.any(Node::always_exits) && site.root().writes().any(is_undone)
}

/// `Shell->Reset(); Pool.Release(Shell);` scrubs an object that is leaving the game.
fn goes_to_a_pool(call: Node<'_>) -> bool {
    let Some(receiver) = call.object().and_then(Node::local) else { return false };
    call.following().into_iter().flat_map(Node::calls).any(|later| {
        later.object().is_some_and(|pool| has_word(pool.name(), &["Pool"]))
            && later.arguments().any(|argument| argument.local() == Some(receiver))
    })
}

/// Whether `call` is made for its effect on an object whose .cpp is not here, and may be about the change.
fn may_mark_unseen(call: Node<'_>, helper: Function<'_>) -> bool {
    call.parent().is_some_and(|it| it.kind() == Kind::Statement)
        && helper.definition().is_none()
        && (call.is_on_self() || has_word(call.name(), &["Dirty", "Changed"]))
        && !helper.is_static()
        && !helper.is_const()
        && helper.rpc().is_none()
        && helper.is_unread()
}

/// Whether this part of an `if` or a loop runs whichever way it goes.
fn is_head(part: Node<'_>) -> bool {
    !matches!(part.role(), Role::Then | Role::Else | Role::Body)
}

/// Whether `branch` is that of `if (HasAuthority())`, with no further test.
fn is_always_taken_by_authority(branch: Node<'_>) -> bool {
    let choice = branch.parent().filter(|it| it.kind() == Kind::If);
    choice.and_then(|it| it.child(Role::Condition)).is_some_and(|test| {
        !test.machines_where(branch.role() == Role::Else).possible.intersects(Machines::AUTHORITY)
    })
}

/// A write in a client's own entry point is at fault for more than its mark.
fn needs_mark(site: Node<'_>) -> bool {
    let is_clients =
        site.runs_on().is_client_only() && site.function().is_some_and(Function::is_client_entry);
    // The player state that takes the copy is new, so all of it is sent.
    let fills_a_copy = site.root().name() == "CopyProperties";
    may_be_replicating(site) && !is_clients && !fills_a_copy && !rolls_back(site)
}

/// Whether the server can run `site` while its object is being replicated.
fn may_be_replicating(site: Node<'_>) -> bool {
    site.runs_on().possible.intersects(Machines::AUTHORITY)
        && site.ships() != Some(false)
        && !site.file().is_test_code()
        && !extends_editor(site)
        && site.function().is_some_and(|function| {
            !function.is_rep_notify()
                && function.rpc() != Some(Rpc::Client)
                && !function.is_outside_replication()
        })
}

/// A game's own level editor needs none of the editor's modules, or shows where it runs.
fn extends_editor(site: Node<'_>) -> bool {
    let is_editors = |name: &String| name == "UnrealEd" || name.contains("Editor");
    site.file().is_in_editor_folder()
        && site.runs_on().known == Machines::NONE
        && site.file().module().is_some_and(|module| module.dependencies.iter().any(is_editors))
}

impl Function<'_> {
    /// Whether this runs only while its object is being built, loaded or torn down.
    pub fn is_outside_replication(self) -> bool {
        const OTHERS: [&str; 3] = ["InitGame", "InitGameState", "PreSave"];
        self.is_set_up()
            || self.is_teardown()
            || OTHERS.contains(&self.name())
            || has_word(self.name(), &["Serialize", "Deserialize", "Fixup"])
    }
}
