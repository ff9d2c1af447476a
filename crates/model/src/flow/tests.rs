use crate::frame::tests::project;

/// For each flow into replicated state: its steps, the property, and how it is checked.
fn flows(body: &str, rest: &str) -> Vec<String> {
    let project = project(&format!(
        "USTRUCT() struct FCargo {{ UPROPERTY() int32 Weight; }};
        UCLASS() class ACart : public AActor {{
            UPROPERTY(Replicated) int32 Load;
            UPROPERTY(Replicated) TArray<FCargo> Cargo;
            UFUNCTION(Server, Reliable) void ServerLoad(int32 Amount);
            {rest}
        }};
        void ACart::ServerLoad_Implementation(int32 Amount) {{ {body} }}"
    ));
    let rpc = project.class("ACart").unwrap().function("ServerLoad").unwrap();
    let describe = |flow: &super::Flow<'_>| {
        let steps: String = flow.steps().iter().map(|it| format!("{}, ", it.message)).collect();
        let check = flow.check.map_or("", |it| if it.is_partial { " partly" } else { " checked" });
        Some(format!("{steps}{}{check}", flow.replicated()?.0.name()))
    };
    rpc.flows().iter().filter_map(describe).collect()
}

#[test]
fn follows_locals_calls_returns_and_fields() {
    let helpers = "int32 Twice(int32 N) { return N * 2; } void Put(int32 N) { Load += N; }";
    assert_eq!(
        flows("const int32 Sum = Twice(Amount); Put(Sum);", helpers),
        ["passed to `Twice`, returned by `Twice`, stored in `Sum`, passed to `Put`, Load"]
    );
    assert_eq!(
        flows("FCargo New; New.Weight = Amount; Cargo.Add(New);", ""),
        ["stored in `New`, Cargo"]
    );
}

#[test]
fn ends_where_the_server_supplies_the_value() {
    for body in ["Load = Prices[Amount];", "Amount = 1; Load = Amount;", "Cargo.RemoveAt(Amount);"]
    {
        assert_eq!(flows(body, ""), [""; 0], "{body}");
    }
}

#[test]
fn grades_tests_and_clamps() {
    for (body, expected) in [
        ("if (Amount == Load) return; Load = Amount;", "Load"),
        ("if (Amount > 9) Creak(); Load = Amount;", "Load"),
        ("if (Amount <= 0) return; Load = Amount;", "Load partly"),
        ("Load = FMath::Clamp(Load + Amount, 0, 9);", "Load partly"),
        ("Load = FMath::Clamp(Amount, 0, 9);", "Load checked"),
        ("Load = FMath::Fmod(Amount, 9);", "Load checked"),
        ("Load = FMath::Fmod(9, Amount);", "Load"),
        ("Load = FMath::Frac(Amount);", "Load checked"),
        ("Load = UKismetMathLibrary::NormalizeAxis(Amount);", "Load checked"),
        ("if (Amount > 9) Amount = 9; Load = Amount;", "Load checked"),
        ("const bool bFits = Fits(Amount); if (bFits) Load = Amount;", "Load checked"),
        ("Amount = FMath::Min(Amount, 9); Load = Amount;", "stored in `Amount`, Load checked"),
    ] {
        assert_eq!(flows(body, ""), [expected], "{body}");
    }
}

#[test]
fn a_validator_checks_only_what_it_tests() {
    let validator = |test| format!("bool ServerLoad_Validate(int32 N) {{ return {test}; }}");
    assert_eq!(flows("Load = Amount;", &validator("N < 9")), ["Load checked"]);
    assert_eq!(flows("Load = Amount;", &validator("true")), ["Load"]);
}

#[test]
fn recursion_ends() {
    let helpers = "int32 Ping(int32 N) { return Pong(N) + Pong(N); }
        int32 Pong(int32 N) { Load = N; return Ping(N); }";
    assert_eq!(flows("Ping(Amount);", helpers)[0], "passed to `Ping`, passed to `Pong`, Load");
}

#[test]
fn an_interface_call_takes_its_object_first() {
    let event = "UFUNCTION(BlueprintNativeEvent) void Stow(int32 Count, int32 Shelf);
        void Stow_Implementation(int32 Count, int32 Shelf) { Load = Count; }";
    assert_eq!(flows("Execute_Stow(this, Amount, 0);", event).len(), 1);
    assert_eq!(flows("Execute_Stow(this, 0, Amount);", event).len(), 0);
}

#[test]
fn a_test_that_takes_out_only_some_values_is_partial() {
    for (body, expected) in [
        ("if (Seen.Contains(Amount)) return; Load = Amount;", "Load partly"),
        ("if (!Allowed.Contains(Amount)) return; Load = Amount;", "Load checked"),
        ("for (int32 Old : Seen) { if (Old == Amount) return; } Load = Amount;", "Load partly"),
        ("for (int32 Cap : Caps) { if (Amount > Cap) return; } Load = Amount;", "Load checked"),
        ("if (Amount >= Cargo.Num()) Load = Amount;", "Load partly"),
        ("if (Amount < 100) return; Load = 900 / Amount;", "Load checked"),
        ("if (Amount < -9 || Amount > 0) return; Load += Amount;", "Load checked"),
        (
            "int32 Left = Load - Amount; if (Left < 1) return; Load = Left;",
            "stored in `Left`, Load checked",
        ),
        ("Load = Amount & 3;", "Load checked"),
        ("if (Amount.ContainsByPredicate(IsFar)) return; Load = Amount;", "Load checked"),
        ("if (Amount < 1 || Amount > 9) return; Load = Amount;", "Load checked"),
        ("if (Amount <= 9) Creak(); else Amount = 9; Load = Amount;", "Load checked"),
    ] {
        assert_eq!(flows(body, ""), [expected], "{body}");
    }
}

#[test]
fn a_value_flows_into_an_output_argument_and_a_flag_does_not() {
    let helper = "void AddUp(int32& Sum, int32 More) { Sum += More; }";
    assert_eq!(flows("AddUp(Load, Amount);", helper), ["Load"]);
    assert_eq!(flows("bool bRound = Amount; AddUp(Load, bRound);", helper), [""; 0]);
}

/// Whether the least checked flow of an `FOrder` into replicated state is checked: `Some(true)` for only in part.
fn order_check(body: &str, validator: &str) -> Option<bool> {
    let project = project(&format!(
        "USTRUCT() struct FOrder {{ UPROPERTY() int32 Shelf; UPROPERTY() int32 Count; UPROPERTY() bool bGift; AActor* Payer; }};
        UCLASS() class AShop : public AActor {{
            UPROPERTY(Replicated) int32 Stock;
            UPROPERTY(Replicated) FOrder Last;
            UPROPERTY(Replicated) FVector Spot;
            UPROPERTY(Replicated) AActor* Buyer;
            void Tame(int32& Given) {{ Given = FMath::Min(Given, 9); }}
            UFUNCTION(Server, Reliable) void ServerBuy(FOrder Order, FVector At);
            bool ServerBuy_Validate(FOrder Sent, FVector At) {{ return {validator}; }}
            void ServerBuy_Implementation(FOrder Order, FVector At) {{ {body} }}
            void Take(const FOrder& Given) {{ Stock = Given.Count; }}
        }};"
    ));
    let mut found = project.class("AShop").unwrap().function("ServerBuy").unwrap().flows();
    found.retain(|it| it.replicated().is_some());
    let checks = found.iter().map(|flow| flow.own_check.map(|it| it.is_partial));
    checks.min_by_key(|it| it.map(|is_partial| !is_partial)).expect(body)
}

#[test]
fn a_test_of_one_field_says_nothing_of_another() {
    let (unchecked, partly, checked) = (None, Some(true), Some(false));
    for (body, expected) in [
        ("if (Order.Shelf > 9) return; Stock = Order.Count;", unchecked),
        ("if (Order.Shelf > 9) return; Take(Order);", unchecked),
        ("FOrder Copy = Order; if (Copy.Shelf > 9) return; Stock = Copy.Count;", unchecked),
        ("if (Order.Shelf > 9) return; Last = Order;", partly),
        ("if (Order.Count > 9) return; Take(Order);", checked),
        ("if (Order.Shelf > 9 || Order.Count > 9) return; Last = Order;", checked),
        ("if (!IsLegal(Order)) return; Take(Order);", checked),
        ("int32 Count = Order.Count; if (Order.Count > 9) return; Stock = Count;", checked),
        ("FOrder New; New.Shelf = Order.Count; if (New.Shelf > 9) return; Last = New;", checked),
        ("if (Order.Count > 9) return; Stock = Order.GetCount();", checked),
        ("Order.Count = FMath::Min(Order.Count, 9); Stock = Order.Count;", checked),
        ("Order.Count = Order.Count * 2; Take(Order);", unchecked),
        ("Order.Count = 3; Take(Order);", checked),
        ("FOrder New; New.Count = Order.Count; New.Shelf = 3; Last = New;", unchecked),
        ("Order.Shelf = 3; Take(Order);", unchecked),
        ("int32 Count = Order.Count; Tame(Count); Stock = Count;", checked),
        ("At.Z = 0; Spot = At;", unchecked),
        ("Order.Shelf = 3; Buyer = Order.Payer;", unchecked),
        ("Order.Count = Fair(Order.Shelf); Take(Order);", checked),
        ("if (Order.Shelf > 9) return; Stock = 2 * Order.bGift;", checked),
        ("if (Order.Shelf > 9) return; Buyer = Order.Payer;", checked),
        ("if (At.Z > 9) return; Spot = At;", checked),
        ("if (At.Z > 9) return; Stock = At.X;", checked),
    ] {
        assert_eq!(order_check(body, "true"), expected, "{body}");
    }
    assert_eq!(order_check("Take(Order);", "Sent.Shelf < 9"), unchecked);
    assert_eq!(order_check("Take(Order);", "Sent.Shelf < 9 && Sent.Count < 9"), checked);
}
