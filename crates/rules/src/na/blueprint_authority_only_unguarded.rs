use uelint_model::{Function, Node, Reach, ReplicatedWrite};

use super::unguarded_replicated_write::{advising, with_callers};
use crate::fix::with_guard;
use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "NA-03",
    name: "blueprint-authority-only-unguarded",
    level: Level::Warning,
    summary: "A `BlueprintAuthorityOnly` function changes replicated state and relies on the specifier alone.",
    problem: "The specifier stops Blueprint calls on a client. A C++ call goes straight to the body, which changes replicated state \
              with no test of its own. It is a warning when a C++ caller can run on a client, and info otherwise, or where \
              that client mirrors or predicts the server, or sets up or tears down its own copy.",
    silence: "The declaration reads as a guard, and holds for every Blueprint that is tried against it.",
    symptom: "A client's inventory, score or stack count differs from the server's after some C++ path runs there.",
    guardrail: "Test authority in the body as well.",
    bad: "UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly)\nvoid AddCoins(int32 Count) { Coins += Count; }",
    good: "UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly)\nvoid AddCoins(int32 Count)\n{\n\tif (HasAuthority())\n\t{\n\t\tCoins += Count;\n\t}\n}",
    limits: "Changes made more than two calls away, or by code outside the project.",
    fix: Some("Adds the authority test that compiles in the class."),
};

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    cx.functions()
        .filter(|function| {
            function.has_specifier("BlueprintAuthorityOnly") && !is_dispatched(*function)
        })
        .filter_map(finding)
        .collect()
}

/// C++ calls a native event through the engine, which may honour the specifier, unless it names the `_Implementation`.
fn is_dispatched(function: Function<'_>) -> bool {
    let is_direct = |site: Node<'_>| site.name() != site.callee_name() && !site.is_super_call();
    function.has_specifier("BlueprintNativeEvent")
        && !function.callers().any(|it| is_direct(it.site))
}

/// Each unguarded change, with the node in `function` that leads to it.
fn changes(function: Function<'_>, depth: u32) -> Vec<(Node<'_>, ReplicatedWrite<'_>)> {
    let own = function.unguarded_writes().map(|found| (found.mention, found));
    let calls = function
        .calls()
        .filter(|call| depth > 0 && call.rpc().is_none() && call.gate() == Reach::EVERYWHERE)
        .filter(|call| !call.object().is_some_and(Node::is_new_object));
    // A callee with the specifier gets its own finding, and a guard there mends both.
    let callees = calls.filter_map(|call| {
        Some((
            call,
            call.callee().filter(|callee| !callee.has_specifier("BlueprintAuthorityOnly"))?,
        ))
    });
    // A callee that asks the server for the same change is made to be run by clients.
    let in_callees = callees.filter_map(|(call, callee)| {
        let mut inner = changes(callee, depth - 1).into_iter().map(|(_, found)| found);
        Some((call, inner.find(|found| !callee.predicts(found.property))?))
    });
    own.chain(in_callees).collect()
}

fn finding(function: Function<'_>) -> Option<Finding> {
    let exists_only_on_server =
        function.class().is_some_and(|class| class.is_any(&["AGameModeBase", "AAIController"]));
    let changes = changes(function, 2);
    let (site, change) =
        changes.first().filter(|_| !exists_only_on_server && function.rpc().is_none())?;
    let (name, property) = (function.name(), change.property.name());
    let path = function.stray_client_path();
    let consequence = match &path {
        Some(path) => format!("C++ calls bypass it, and one runs on clients ({})", path.reason()),
        None => "A C++ call on a client would bypass it".to_owned(),
    };
    let message = format!(
        "`{name}` changes replicated `{property}` with only `BlueprintAuthorityOnly` to guard it. {consequence}."
    );
    let finding = Finding::new(&RULE, function.location(), function.qualified_name(), message)
        .warning_if(path.is_some())
        .related(site.location(), format!("`{property}` changes here"));
    let finding = match &path {
        Some(path) => finding.because(path),
        None => with_callers(finding, function),
    };
    let sites: Vec<_> = changes.iter().map(|(site, _)| *site).collect();
    Some(advising(with_guard(finding, function, &sites), "Test authority in the body."))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{check, check_fix};

    const BAG: &str = "
//- Bag.h
USTRUCT() struct FCoins {
    UPROPERTY() TArray<int32> Piles;
    void Add(int32 Count) { Piles.Add(Count); }
    int32 Total() const { return Piles.Num(); }
};
UCLASS() class UBag : public UActorComponent {
public:
    UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly) void Earn(int32 Count);
    void BeginPlay() override;
    UPROPERTY(Replicated) FCoins Coins;
private:
    void Store(int32 Count);
};
//- Bag.cpp
";

    #[test]
    fn change_through_a_method_of_the_struct() {
        check(
            &RULE,
            &format!("{BAG}void UBag::Earn(int32 Count) {{ Coins.Add(Count); }}\n// ^ info `Earn`"),
        );
    }

    #[test]
    fn caller_on_a_client_makes_it_a_warning() {
        let code = "void UBag::BeginPlay() { Earn(1); }
void UBag::Store(int32 Count) { Coins.Add(Count); }
void UBag::Earn(int32 Count) { Store(Count); }
// ^ warning `Earn`";
        check(&RULE, &format!("{BAG}{code}"));
    }

    #[test]
    fn quiet_for_a_query() {
        check(&RULE, &format!("{BAG}void UBag::Earn(int32 Count) {{ Coins.Total(); }}"));
    }

    #[test]
    fn quiet_when_the_callee_guards() {
        let code =
            "void UBag::Store(int32 Count) { if (GetOwner()->HasAuthority()) Coins.Add(Count); }
void UBag::Earn(int32 Count) { Store(Count); }";
        check(&RULE, &format!("{BAG}{code}"));
    }

    #[test]
    fn fix_adds_the_guard() {
        check_fix(
            &RULE,
            &format!("{BAG}void UBag::Earn(int32 Count) {{ Coins.Add(Count); }}"),
            "//- Bag.cpp\nvoid UBag::Earn(int32 Count) { if (GetOwnerRole() != ROLE_Authority) { return; } Coins.Add(Count); }",
        );
    }

    #[test]
    fn a_native_event_counts_only_where_its_body_is_called_by_name() {
        let header = BAG.replace("BlueprintCallable", "BlueprintNativeEvent");
        let body = "void UBag::Earn_Implementation(int32 Count) { Coins.Add(Count); }";
        check(&RULE, &format!("{header}void UBag::Store(int32 Count) {{ Earn(1); }}\n{body}"));
        let direct = "void UBag::Store(int32 Count) { Earn_Implementation(1); }";
        check(&RULE, &format!("{header}{direct}\n{body}\n// ^ info `Earn_Implementation`"));
    }

    #[test]
    fn the_message_asks_for_a_guard_only_where_one_would_do() {
        let earn = "void UBag::Earn(int32 Count) { Coins.Add(Count); }\n// ^ info `Earn`";
        let message = |code: &str| check(&RULE, &format!("{BAG}{code}{earn}")).remove(0).message;
        assert!(message("").ends_with("bypass it. Test authority in the body."));
        let as_default = message("UBag::UBag() { Earn(5); }\n");
        assert!(as_default.ends_with("bypass it. Keep the change on the server."));
    }

    #[test]
    fn quiet_when_the_callee_asks_the_server_too() {
        let header = BAG.replace(
            "private:",
            "private: UFUNCTION(Server, Reliable) void ServerStore(int32 Count);",
        );
        let code = "void UBag::Store(int32 Count) { if (GetOwnerRole() < ROLE_Authority) ServerStore(Count); Coins.Add(Count); }
void UBag::Earn(int32 Count) { Store(Count); }";
        check(&RULE, &format!("{header}{code}"));
    }

    #[test]
    fn quiet_for_filling_an_object_that_it_has_just_made() {
        let code = "void UBag::Store(int32 Count) { Coins.Add(Count); }
void UBag::Earn(int32 Count) { UBag* Spare = NewObject<UBag>(this); Spare->Store(Count); }";
        check(&RULE, &format!("{BAG}{code}"));
    }
}
