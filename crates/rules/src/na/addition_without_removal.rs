use uelint_model::{Class, Function, Kind, Node, Property, Role, Write, has_phrase, has_word};

use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "NA-18",
    name: "addition-without-removal",
    level: Level::Info,
    summary: "Something is added on a path that can repeat, and nothing takes it away.",
    problem: "Equipping, activating, entering or possessing grants an ability, applies an infinite effect, registers a listener, \
              binds input or adds a cue path. Its handle is dropped or never read, or the function that should undo it is empty.",
    silence: "The first cycle works. The leak needs a second one, and a short test has only the first.",
    symptom: "After re-equipping or respawning, an ability exists twice, a bonus stacks, or a handler fires twice.",
    guardrail: "Keep the handle of everything that is added, and remove exactly those on the way out.",
    bad: "void UWand::OnEquipped()\n{\n\tAbilities->GiveAbility(FGameplayAbilitySpec(Zap));\n}",
    good: "void UWand::OnEquipped()\n{\n\tZapHandle = Abilities->GiveAbility(FGameplayAbilitySpec(Zap));\n}\n\nvoid UWand::OnUnequipped()\n{\n\tAbilities->ClearAbility(ZapHandle);\n}",
    limits: "Removal in Blueprints, and the duration of an effect that is an asset. A path counts as repeatable by its name.",
    fix: None,
};

/// A kind of thing that can be added.
struct Addition {
    what: &'static str,
    adders: &'static [&'static str],
    /// Calls that take it away with no need of the stored handle.
    removers: &'static [&'static str],
}

const EFFECT: &str = "applies an effect";
const CUE_PATH: &str = "adds a cue path";
const ADDITIONS: &[Addition] = &[
    Addition {
        what: "grants an ability",
        adders: &["GiveAbility"],
        removers: &[
            "ClearAbility",
            "ClearAllAbilities",
            "SetRemoveAbilityOnEnd",
            "RemoveAfterActivation",
        ],
    },
    Addition {
        what: EFFECT,
        adders: &[
            "ApplyGameplayEffectToSelf",
            "ApplyGameplayEffectSpecToSelf",
            "ApplyGameplayEffectSpecToTarget",
            "ApplyGameplayEffectToOwner",
            "ApplyGameplayEffectSpecToOwner",
            "BP_ApplyGameplayEffectToOwner",
            "K2_ApplyGameplayEffectSpecToOwner",
        ],
        removers: &["RemoveActiveGameplayEffect", "RemoveActiveEffects", "BP_RemoveGameplayEffect"],
    },
    Addition {
        what: "registers a listener",
        adders: &["RegisterListener"],
        removers: &["Unregister"],
    },
    Addition {
        what: "binds input",
        adders: &["BindAction", "AddMappingContext"],
        removers: &[
            "RemoveBinding",
            "RemoveActionBinding",
            "RemoveActionEventBinding",
            "ClearActionBindings",
            "ClearActionEventBindings",
            "ClearBindings",
            "RemoveMappingContext",
            "ClearAllMappings",
        ],
    },
    Addition {
        what: CUE_PATH,
        adders: &["AddGameplayCueNotifyPath"],
        removers: &["RemoveGameplayCueNotifyPath"],
    },
];
/// Words that start a function's name, and those that start the name of its undoing.
const PAIRS: &[(&str, &str)] = &[
    ("Add", "Remove"),
    ("Grant", "Remove"),
    ("Grant", "Revoke"),
    ("Give", "Remove"),
    ("Apply", "Remove"),
    ("Register", "Unregister"),
    ("Bind", "Unbind"),
    ("Equip", "Unequip"),
    ("Equip", "UnEquip"),
    ("Activat", "Deactivat"),
];
const REPEATABLE: &[&str] = &[
    "Equip",
    "Equipped",
    "Activating",
    "Activated",
    "Activate Ability",
    "Begin Overlap",
    "Overlap Begin",
    "Enter",
    "Respawn",
    "Native Construct",
    "Possessed By",
    "On Possess",
];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let unpaired = cx.functions().filter_map(empty_undo);
    let calls = ADDITIONS.iter().flat_map(|kind| cx.calls_named(kind.adders));
    unpaired.chain(calls.filter_map(leak)).collect()
}

/// What `call` adds, unless it is an effect that ends by itself.
fn added_by(call: Node<'_>) -> Option<&'static Addition> {
    let kind = ADDITIONS.iter().find(|kind| call.is_call_to(kind.adders))?;
    (kind.what != EFFECT || is_infinite(call) != Some(false)).then_some(kind)
}

/// Whether this rule reports that `member` keeps a handle which nothing reads.
pub(crate) fn reports_unread(member: Property<'_>) -> bool {
    let mut calls = member.writes().into_iter().flat_map(|write| write.node.root().calls());
    calls.any(|call| {
        leak(call).is_some()
            && matches!(handle_of(call), Some(Handle::Unread(kept)) if kept == member)
    })
}

fn is_empty(function: Function<'_>) -> bool {
    let is_idle = |statement: Node<'_>| {
        statement.is_logging() || statement.value().is_some_and(Node::is_super_call)
    };
    function.is_sound() && function.body().is_some_and(|body| body.statements().all(is_idle))
}

/// The function of the same class whose name says that it undoes this one.
fn undo_of(function: Function<'_>) -> Option<Function<'_>> {
    let pairs = PAIRS.iter().filter(|(verb, _)| function.name().contains(verb));
    pairs.into_iter().find_map(|(verb, undo)| {
        function.class()?.function(&function.name().replacen(verb, undo, 1))
    })
}

fn empty_undo(adder: Function<'_>) -> Option<Finding> {
    let undo =
        undo_of(adder).filter(|&undo| is_empty(undo) && undo.overriders().next().is_none())?;
    let mut calls = adder.with_callees(2).into_iter().flat_map(Function::calls);
    let (kind, call) = calls.find_map(|call| Some((added_by(call)?, call)))?;
    let message = format!(
        "`{}` is empty, though `{}` {}, so each further cycle adds another. Keep the handles, and remove them here.",
        undo.name(),
        adder.name(),
        kind.what
    );
    let finding = Finding::new(&RULE, undo.location(), undo.qualified_name(), message);
    let is_undone_above = undo.super_calls().any(|call| call.callee().is_some());
    (!is_undone_above).then(|| finding.related(call.location(), "added here"))
}

fn leak(call: Node<'_>) -> Option<Finding> {
    let kind = added_by(call)?;
    let function = call.function().filter(|it| it.is_sound() && empty_undo(*it).is_none())?;
    let class = function.class()?;
    let mut cure = "Keep the handle, and remove it on the way out";
    let fate = match handle_of(call)? {
        Handle::Dropped if kind.what == EFFECT && is_infinite(call).is_none() => return None,
        Handle::Dropped if kind.what == CUE_PATH => {
            cure = "Remove the same path on the way out";
            "its class never removes one".to_owned()
        }
        Handle::Dropped => "drops its handle".to_owned(),
        Handle::Unread(member) => {
            format!("keeps its handle in `{}`, which nothing reads", member.name())
        }
    };
    // Adding a mapping context again only replaces it.
    if call.name() == "AddMappingContext" || is_removed(kind, class, call) || is_once_only(call) {
        return None;
    }
    let cycle = repeatable_entry(function, 2)?;
    let message = format!(
        "`{}` {} and {fate}, and `{}` can run again, so each cycle adds another. {cure}.",
        function.name(),
        kind.what,
        cycle.name()
    );
    let finding = Finding::new(&RULE, call.location(), function.qualified_name(), message);
    Some(finding.related(cycle.location(), "can run more than once"))
}

enum Handle<'a> {
    Dropped,
    Unread(Property<'a>),
}

/// `None` when the handle goes somewhere that may remove it.
fn handle_of(call: Node<'_>) -> Option<Handle<'_>> {
    let parent = call.parent()?;
    match parent.kind() {
        Kind::Statement => Some(Handle::Dropped),
        Kind::Variable => match Vec::from_iter(parent.uses())[..] {
            [] => Some(Handle::Dropped),
            [only] => handle_of(only).filter(|it| matches!(it, Handle::Unread(_))),
            _ => None,
        },
        Kind::Call if parent.name() == "GetHandle" => handle_of(parent),
        _ => {
            let [(member, _)] = parent.as_write()?.path()[..] else { return None };
            // `Pop` and its kin hand the handle on.
            let is_written = |mention: Node<'_>| {
                let write = mention.parent().and_then(Node::as_write);
                write.is_some_and(|Write { node, place }| {
                    place == mention
                        && node.parent().is_some_and(|it| it.kind() == Kind::Statement)
                        && !has_word(node.name(), &["Copy", "Dequeue"])
                })
            };
            let is_seen = member.is_blueprint_visible() || member.is_replicated();
            (!is_seen && member.uses().all(is_written)).then_some(Handle::Unread(member))
        }
    }
}

/// Whether the effect lasts until it is removed, if it is a C++ class that says.
fn is_infinite(application: Node<'_>) -> Option<bool> {
    let named = application.influences().into_iter().filter_map(|node| match node.name() {
        "StaticClass" => node.receiver_class(),
        _ => node.template_argument()?.class(),
    });
    let policies = named.filter_map(|class| class.default("DurationPolicy"));
    policies.map(|policy| policy.name() == "Infinite").max()
}

fn is_removed<'a>(kind: &Addition, class: Class<'a>, addition: Node<'a>) -> bool {
    let family = class.lineage().chain(class.descendants()).flat_map(Class::functions);
    let mut nodes = family.flat_map(|function| function.with_callees(1)).flat_map(Function::nodes);
    let removes = |node: Node<'_>| kind.removers.iter().any(|it| node.name().starts_with(it));
    nodes.any(|node| removes(node) && !looks_up_another(node, addition))
        || kind.removers.contains(&"ClearAllAbilities")
            && class.project().calls_named("ClearAllAbilities").next().is_some()
}

/// Whether `removal` finds its ability by a member that holds one class, and `addition` grants those of another member.
fn looks_up_another<'a>(removal: Node<'a>, addition: Node<'a>) -> bool {
    let inputs = removal.influences().into_iter();
    let mut look_ups = inputs.filter(|it| it.is_call_to(&["FindAbilitySpecFromClass"]));
    let Some(sought) =
        look_ups.find_map(|it| it.argument(0).filter(|it| it.is_on_self())?.property())
    else {
        return false;
    };
    let granted = Vec::from_iter(addition.influences().into_iter().filter_map(Node::property));
    sought.writes().is_empty()
        && !granted.contains(&sought)
        && granted.iter().any(|it| it.ty().element().is_some())
}

/// Whether a flag or a look-up keeps the addition from happening twice.
fn is_once_only(site: Node<'_>) -> bool {
    let mut inputs = site.conditions().into_iter().flat_map(|it| it.test.influences());
    inputs.any(|input| {
        input.property().is_some_and(|it| matches!(it.ty().name(), "bool" | "uint8"))
            || input.kind() == Kind::Call
                && has_word(input.name(), &["Find", "Contains", "Has", "Already"])
                && !input.is_net_test()
    })
}

/// The function, at most `depth` calls back, whose name shows that it runs once per cycle.
fn repeatable_entry(function: Function<'_>, depth: u32) -> Option<Function<'_>> {
    if has_phrase(function.name(), REPEATABLE) {
        return Some(function)
            .filter(|&it| !has_word(it.name(), &["Possessed", "Possess"]) || outlives_pawn(it));
    }
    let callers = function.direct_callers().filter(|it| !is_once_only(it.site));
    callers.into_iter().find_map(|caller| repeatable_entry(caller.function, depth.checked_sub(1)?))
}

/// Whether possession works on the player state's ability system, which the next pawn gets too.
fn outlives_pawn(possession: Function<'_>) -> bool {
    let mut calls = possession.with_callees(1).into_iter().flat_map(Function::calls);
    calls.any(|call| {
        let mut owner =
            call.children().filter(|it| matches!(it.role(), Role::Object | Role::Argument));
        has_phrase(call.name(), &["Ability System Component", "Init Ability Actor Info"])
            && owner.any(|it| it.is_a("APlayerState"))
    })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check;

    fn wand(members: &str) -> String {
        format!(
            "
//- Wand.h
UCLASS() class UGlow : public UGameplayEffect {{ UGlow() {{ DurationPolicy = EGameplayEffectDurationType::Infinite; }} }};
UCLASS() class UWand : public UObject {{
    FGameplayAbilitySpecHandle Handle;
    bool bGranted;
{members}
}};"
        )
    }

    #[test]
    fn handle_dropped_or_never_read() {
        check(
            &RULE,
            &wand("void OnEquipped() { System->GiveAbility(Zap); }\n// ^ info `GiveAbility`"),
        );
        let through_helper = "void OnEquipped() { Arm(); }
            void Arm() { Handle = System->GiveAbility(Zap); }\n// ^ info `GiveAbility`";
        check(&RULE, &wand(through_helper));
    }

    #[test]
    fn only_a_lasting_effect_counts() {
        let apply = |effect| {
            format!(
                "void OnEquipped() {{ System->ApplyGameplayEffectToSelf({effect}, 1, Context); }}"
            )
        };
        check(
            &RULE,
            &wand(&(apply("GetDefault<UGlow>()") + "\n// ^ info `ApplyGameplayEffectToSelf`")),
        );
        check(&RULE, &wand(&apply("Heal")));
    }

    #[test]
    fn empty_counterpart() {
        let pair = "void AddKeys() { Input->BindAction(Zap, this, &UWand::Fire); }
            void RemoveKeys() { /* later */ }\n// ^ info `RemoveKeys`";
        check(&RULE, &wand(pair));
    }

    #[test]
    fn quiet_when_removed_latched_or_not_repeated() {
        for members in [
            "void OnEquipped() { Handle = System->GiveAbility(Zap); } void Drop() { System->ClearAbility(Handle); }",
            "void OnEquipped() { if (bGranted) return; System->GiveAbility(Zap); bGranted = true; }",
            "void OnEquipped() { Keep(Messages.RegisterListener(Tag, this, &UWand::Fire)); }",
            "void BeginPlay() { System->GiveAbility(Zap); }",
        ] {
            check(&RULE, &wand(members));
        }
    }

    #[test]
    fn taking_back_one_ability_does_not_take_back_a_list() {
        let grant =
            "TArray<TSubclassOf<UGameplayAbility>> Basics; TSubclassOf<UGameplayAbility> Special;
            void OnEquipped() { for (auto& Basic : Basics) System->GiveAbility(Basic); }";
        let drop = |start: &str, sought: &str| {
            format!(
                "\nvoid Drop() {{ {start} System->ClearAbility(System->FindAbilitySpecFromClass({sought})->Handle); }}"
            )
        };
        check(&RULE, &wand(&format!("{grant}\n// ^ info `GiveAbility`{}", drop("", "Special"))));
        check(&RULE, &wand(&format!("{grant}{}", drop("for (auto& Basic : Basics)", "Basic"))));
        let rows = "struct FRow { TSubclassOf<UGameplayAbility> Ability; }; TArray<FRow> Rows;
            void OnEquipped() { for (FRow& Row : Rows) System->GiveAbility(Row.MakeSpec()); }";
        check(&RULE, &wand(&format!("{rows}{}", drop("for (FRow& Row : Rows)", "Row.Ability"))));
        check(&RULE, &wand(&format!("{grant}{}", drop("Special = Basics[0];", "Special"))));
    }

    #[test]
    fn possession_repeats_only_for_a_player_state_s_system() {
        let possessed = |owner| {
            format!(
                "void PossessedBy(AController* By) {{ {owner}GetAbilitySystemComponent()->GiveAbility(Zap); }}"
            )
        };
        check(&RULE, &wand(&(possessed("GetPlayerState()->") + "\n// ^ info `GiveAbility`")));
        check(&RULE, &wand(&possessed("")));
    }

    #[test]
    fn a_handle_is_followed_to_the_member_that_keeps_it() {
        let binds = |exit: &str| {
            format!(
                "UPROPERTY() TArray<uint32> Bindings; void OnUnequipped() {{ {exit} Bindings.Reset(); }}
                void OnEquipped() {{ const auto& Binding = Input->BindAction(Fire, this, &UWand::Zap); const uint32 Id = Binding.GetHandle(); Bindings.Add(Id); }}"
            )
        };
        check(&RULE, &wand(&(binds("") + "\n// ^ info `BindAction`")));
        check(&RULE, &wand(&binds("for (uint32 Id : Bindings) Forget(Id);")));
        check(&RULE, &wand(&binds("").replace("UPROPERTY()", "UPROPERTY(BlueprintReadOnly)")));
    }

    #[test]
    fn an_abilitys_effect_on_its_owner_is_one_finding() {
        let sprint = |mark: &str, end: &str| {
            format!(
                "//- Sprint.h
UCLASS() class USprint : public UGameplayAbility {{
    void ActivateAbility() override {{ Boost = ApplyGameplayEffectSpecToOwner(Handle, Info, Activation, Spec); }}
{mark}
    void EndAbility() override {{ {end} }}
    UPROPERTY() FActiveGameplayEffectHandle Boost;
}};"
            )
        };
        check(&RULE, &sprint("// ^ info `ApplyGameplayEffectSpecToOwner`", ""));
        check(&RULE, &sprint("", "BP_RemoveGameplayEffectFromOwnerWithGrantedTags(Tags);"));

        let write_only = crate::find("GA-06").unwrap();
        check(write_only, &sprint("", ""));
        let once = sprint("", "").replace("ActivateAbility", "OnGiveAbility");
        check(write_only, &once.replace("Boost;", "Boost;\n// ^ info `Boost`"));
    }

    #[test]
    fn a_cue_path_has_no_handle_to_keep() {
        let code = "void OnEquipped() { Cues->AddGameplayCueNotifyPath(Path); }
// ^ info `AddGameplayCueNotifyPath`";
        assert!(
            check(&RULE, &wand(code))[0].message.ends_with("Remove the same path on the way out.")
        );
    }

    #[test]
    fn quiet_for_a_handle_that_is_taken_out_or_kept_in_a_struct() {
        for members in [
            "TArray<FHandle> Kept; void OnEquipped() { Kept.Add(System->GiveAbility(Zap)); } void Drop() { Strip(Kept.Pop()); }",
            "TMap<int32, FHandle> Kept; void OnEquipped() { Kept.Add(1, System->GiveAbility(Zap)); }
            void Drop() { FHandle Old; Kept.RemoveAndCopyValue(1, Old); Strip(Old); }",
            "struct FKept { TArray<FHandle> All; }; FKept Kept; void Drop() { Strip(Kept); }
            void OnEquipped() { Kept.All.Add(System->GiveAbility(Zap)); }",
            "TArray<uint32> Kept; void OnEquipped() { Kept.Add(Input->BindAction(Fire, this, &UWand::Zap).GetHandle()); }
            void Drop() { Input->ClearActionEventBindings(); }",
        ] {
            check(&RULE, &wand(members));
        }
    }

    #[test]
    fn quiet_for_an_effect_that_ends_by_itself() {
        let apply = "System->ApplyGameplayEffectToSelf(GetDefault<UGlow>(), 1, Context);";
        for members in [
            format!("void OnEquipped() {{ Handle = {apply} }}"),
            format!("void OnActivated() {{ {apply} }} void OnDeactivated() {{}}"),
        ] {
            for policy in ["Instant", "HasDuration"] {
                check(&RULE, &wand(&members).replace("Infinite", policy));
            }
        }
    }
}
