use super::RULE;
use crate::testing::check;

fn sale(expected: &str, body: &str) -> String {
    format!(
            "
//- Miner.h
USTRUCT() struct FPurse {{ UPROPERTY() int32 Coins; }};
UCLASS() class UWallet : public UAttributeSet {{ UPROPERTY(Replicated) FGameplayAttributeData Cash; }};
UCLASS() class AMiner : public APawn {{
    UPROPERTY(Replicated) int32 Gold;
    UPROPERTY(Replicated) int32 Health;
    UPROPERTY(Replicated) int32 Hat;
    UPROPERTY(Replicated) int32 Lean;
    UPROPERTY(Replicated) FPurse Purse;
    UPROPERTY(Replicated) bool bReady;
    UWallet* Wallet;
    int32 Tally;
    UFUNCTION(Server, Reliable) void ServerSell(int32 Amount);
    void AddGold(int32 More) {{ Gold += More; }}
}};
//- Miner.cpp
void AMiner::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const {{
    DOREPLIFETIME_CONDITION(AMiner, Lean, COND_SkipOwner);
}}
void AMiner::ServerSell_Implementation(int32 Amount) {{
{expected}
{body}
}}"
        )
}

#[test]
fn outcome_taken_from_the_client() {
    for body in [
        "Gold = Amount;",
        "AddGold(Amount * 2);",
        "Purse.Coins += Amount;",
        "bool bIsNew = false; if (Amount != Gold) bIsNew = true; if (bIsNew) Gold = Amount;",
        "COMPARE_ASSIGN_AND_MARK_PROPERTY_DIRTY(AMiner, Gold, Amount, this);",
        "Wallet->SetCash(Amount);",
        "System->SetNumericAttributeBase(UWallet::GetCashAttribute(), Amount);",
    ] {
        check(&RULE, &sale("// ^ warning `Amount`", body));
    }
}

#[test]
fn the_way_there_is_listed() {
    let findings = check(&RULE, &sale("// ^ warning `Amount`", "AddGold(Amount);"));
    let related: Vec<_> = findings[0].related.iter().map(|it| it.message.as_str()).collect();
    assert_eq!(related, ["passed to `AddGold`", "`Gold` takes the value here"]);
}

#[test]
fn info_for_other_state() {
    check(&RULE, &sale("// ^ info `Amount`", "if (Hat != Amount) Hat = Amount;"));
}

#[test]
fn quiet_when_checked_recomputed_or_not_replicated() {
    for body in [
        "if (Amount > Tally) return; AddGold(Amount);",
        "Gold = FMath::Clamp(Amount, 0, 9);",
        "Gold += Prices.FindRef(Amount);",
        "Tally = Amount;",
    ] {
        check(&RULE, &sale("", body));
    }
}

#[test]
fn quiet_when_relayed_on_purpose() {
    check(&RULE, &sale("", "Lean = Amount;"));
    check(&RULE, &sale("", "bReady = Amount;"));
}

#[test]
fn being_able_to_pay_does_not_check_a_price() {
    let purchase = |expected, body| sale(expected, body).replace("Amount", "Price");
    check(&RULE, &purchase("// ^ warning `Price`", "if (Gold >= Price) Gold -= Price;"));
    check(&RULE, &purchase("", "if (Gold >= Price && Price == Tally) Gold -= Price;"));
}

#[test]
fn quiet_on_an_ai_which_no_client_can_send_to() {
    check(&RULE, &sale("", "Gold = Amount;").replace("AMiner", "AEnemyMiner"));
}

#[test]
fn an_interface_for_ai_does_not_make_an_ai() {
    let code = sale("// ^ warning `Amount`", "Gold = Amount;");
    check(
        &RULE,
        &(code.replace("public APawn", "public APawn, public IAITarget") + "\nclass IAITarget {};"),
    );
}

#[test]
fn damage_is_left_to_its_own_rule() {
    check(&RULE, &sale("", "Health -= Amount;"));
}

#[test]
fn only_audited_where_the_sender_sets_its_own_copy_first() {
    let sender = "void AMiner::Wear(int32 New) { Hat = New; ServerSell(New); }";
    check(&RULE, &format!("{}\n{sender}", sale("// ^ off `Amount`", "Hat = Amount;")));
}

#[test]
fn a_score_is_an_outcome_in_an_attribute_and_in_a_player_state() {
    let warning = "// ^ warning `Amount`";
    check(&RULE, &sale(warning, "Wallet->SetCash(Amount);").replace("Cash", "Score"));
    check(&RULE, &sale(warning, "GetPlayerState()->SetScore(Amount);"));
    check(&RULE, &sale("", "Board->SetScore(Amount);"));
}

#[test]
fn quiet_on_a_plain_object_whose_rpcs_cannot_travel() {
    check(&RULE, &sale("", "Gold = Amount;").replace("APawn", "UObject"));
}

#[test]
fn info_for_a_save_that_the_player_brings() {
    let code = sale("// ^ info `Amount`", "Gold = Amount.Earned;");
    check(&RULE, &code.replace("int32 Amount", "FMinerSave Amount"));
}

#[test]
fn only_audited_for_a_view_angle_or_a_preference() {
    let code = sale("// ^ off `Amount`", "Hat = Amount;");
    check(&RULE, &code.replace("int32 Amount", "FRotator Amount"));
    check(&RULE, &code.replace("ServerSell", "ServerSaveSettings"));
}

#[test]
fn a_real_validator_excuses_a_number_that_decides_nothing() {
    let with = |expected, body, answer: &str| {
        let code = sale(expected, body).replace("Reliable", "Reliable, WithValidation");
        format!("{code}\nbool AMiner::ServerSell_Validate(int32 Amount) {{ return {answer}; }}")
    };
    check(&RULE, &with("// ^ off `Amount`", "Hat = Amount;", "Wallet != nullptr"));
    check(&RULE, &with("// ^ info `Amount`", "Hat = Amount;", "true"));
    check(&RULE, &with("// ^ warning `Amount`", "Gold = Amount;", "Wallet != nullptr"));
}

#[test]
fn quiet_after_a_search_that_can_refuse() {
    check(
        &RULE,
        &sale("", "for (AMiner* Other : Crew) { if (Other->Hat == Amount) return; } Hat = Amount;"),
    );
}

#[test]
fn quiet_for_a_list_that_is_emptied_before_it_is_sent() {
    let with = |expected, body| {
        let members = "UPROPERTY(Replicated) TArray<int32> Sold; void Flush() { Sold.Empty(); }";
        sale(expected, body).replace("int32 Tally;", members)
    };
    check(&RULE, &with("", "Sold.Add(Amount); Flush();"));
    check(&RULE, &with("// ^ info `Amount`", "Flush(); Sold.Add(Amount);"));
}

#[test]
fn info_for_a_team_that_the_player_asks_to_join() {
    let code = |expected, rpc| {
        sale(expected, "Gold = Amount;").replace("Gold", "Team").replace("ServerSell", rpc)
    };
    check(&RULE, &code("// ^ info `Amount`", "ServerJoinTeam"));
    check(&RULE, &code("// ^ warning `Amount`", "ServerSetTeam"));
    check(&RULE, &code("// ^ info `Amount`", "ServerJoinGame").replace("Amount", "NewTeam"));
}

#[test]
fn a_switch_that_refuses_or_corrects_is_a_check() {
    for (otherwise, expected) in
        [("return;", ""), ("Amount = 1;", ""), ("Tally++;", "// ^ warning `Amount`")]
    {
        let body = format!(
            "switch (Amount) {{ case 1: case 5: break; default: {otherwise} }} Gold += Amount;"
        );
        check(&RULE, &sale(expected, &body));
    }
}

#[test]
fn a_players_name_and_chat_are_the_players_to_choose() {
    for (state, level) in [("PlayerName", "off"), ("LastChatLine", "off"), ("NextMap", "info")] {
        let code = format!(
            "//- Miner.h
UCLASS() class AMiner : public APawn {{
    UPROPERTY(Replicated) FString {state};
    UFUNCTION(Server, Reliable) void ServerSay(const FString& Text);
}};
//- Miner.cpp
void AMiner::ServerSay_Implementation(const FString& Text) {{ {state} = Text; }}
// ^ {level} `Text`"
        );
        check(&RULE, &code);
    }
}

#[test]
fn info_for_a_selector_and_for_an_administrator() {
    check(&RULE, &sale("// ^ info `Amount`", "Hat = Amount;").replace("Hat", "AmmoType"));
    check(&RULE, &sale("// ^ info `Amount`", "if (!bIsAdmin) return; Gold = Amount;"));
}

#[test]
fn limits_in_a_flag_a_macro_or_the_next_line() {
    for body in [
        "bool bIsLegal = true; if (Amount < 0 || Amount > 99) bIsLegal = false; if (bIsLegal) Gold = Amount;",
        "#define REFUSE_IF(Test) if (Test) return\nREFUSE_IF(Amount > 99); Gold = Amount;",
        "Gold = Amount; Gold = FMath::Clamp(Gold, 0, 99);",
    ] {
        check(&RULE, &sale("", body));
    }
}

#[test]
fn info_for_an_untested_field_beside_a_tested_one() {
    for (test, expected) in
        [("true", "// ^ warning `Bid`"), ("Bid.Lot < 9", "// ^ info `Bid`"), ("Bid.Coins < 9", "")]
    {
        let code = format!(
            "//- Bidder.h
USTRUCT() struct FBid {{ UPROPERTY() int32 Lot; UPROPERTY() int32 Coins; }};
UCLASS() class ABidder : public APawn {{
    UPROPERTY(Replicated) int32 Gold;
    UFUNCTION(Server, Reliable) void ServerBid(FBid Bid);
    void ServerBid_Implementation(FBid Bid) {{ if ({test}) Gold += Bid.Coins; }}
    {expected}
}};"
        );
        check(&RULE, &code);
    }
}

#[test]
fn a_cap_right_after_the_write_limits_it_and_a_floor_does_not() {
    for (then, expected) in [
        ("if (Gold > Tally) Gold = Tally;", ""),
        ("if (99 < Gold) { Gold = 99; }", ""),
        ("if (Gold < 0) Gold = 0;", "// ^ warning `Amount`"),
        ("if (Gold > 99) Hat = 99;", "// ^ warning `Amount`"),
    ] {
        check(&RULE, &sale(expected, &format!("Gold = Amount; {then}")));
    }
}
