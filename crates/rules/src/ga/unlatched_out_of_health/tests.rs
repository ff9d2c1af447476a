use super::RULE;
use crate::testing::check;

fn vitals(body: &str) -> String {
    format!(
        "
//- Vitals.h
UCLASS() class UVitals : public UAttributeSet {{
    FGameplayAttributeData Health;
    FGameplayAttributeData MaxHealth;
    FEvent OnGone;
    bool bGone = false;
    void PostGameplayEffectExecute(const FGameplayEffectModCallbackData& Data) override {{
        {body}
    }}
}};
"
    )
}

const BARE: &str = "if (GetHealth() <= 0.f) OnGone.Broadcast();";
const MARK: &str = "\n// ^ warning `OnGone`";

#[test]
fn signal_with_no_latch() {
    check(&RULE, &vitals(&format!("{BARE}{MARK}")));
    let through_locals = "const float Left = FMath::Clamp(GetHealth(), 0, 9); const bool bFatal = Left <= 0; if (bFatal) OnGone.Broadcast();";
    check(&RULE, &vitals(&format!("{through_locals}{MARK}")));
    let listener = "//- Hero.cpp\nvoid AHero::HealthChanged(const FOnAttributeChangeData& Data) { if (Data.NewValue > 0) return; OnGone.Broadcast(); }";
    check(&RULE, &format!("{listener}{MARK}"));
}

#[test]
fn latch_that_never_clears() {
    let body = "if (GetHealth() <= 0.f && !bGone) { bGone = true; OnGone.Broadcast(); }";
    check(&RULE, &vitals(&format!("{body}\n// ^ warning `bGone`")));
    let rat =
        "UCLASS() class ARat : public APawn { ARat() { CreateDefaultSubobject<UVitals>(Name); } };";
    check(&RULE, &(vitals(body) + rat));
}

#[test]
fn two_signals_of_one_death_are_one_finding() {
    let body = "if (GetHealth() <= 0.f) { OnGone.Broadcast(); OnLoot.Broadcast(); }";
    check(&RULE, &vitals(&format!("{body}{MARK}")));
}

#[test]
fn quiet_when_latched() {
    for body in [
        "if (GetHealth() <= 0.f && !bGone) OnGone.Broadcast(); bGone = GetHealth() <= 0.f;",
        "if (GetHealth() <= 0.f && OldHealth > 0.f) OnGone.Broadcast();",
        "if (GetHealth() <= 0.f) return; SetHealth(Less()); if (GetHealth() <= 0.f) OnGone.Broadcast();",
        "if (GetHealth() <= 0.f && !Data.Target.HasMatchingGameplayTag(Tag)) OnGone.Broadcast();",
        "if (GetMaxHealth() <= 0.f) OnGone.Broadcast();",
    ] {
        check(&RULE, &vitals(body));
    }
}

#[test]
fn quiet_when_the_listener_latches() {
    let rat = "class ARat { void Watch(UVitals* Set) { Set->OnGone.AddUObject(this, &ARat::Fall); }
            void Fall() { if (bIsDead) return; bIsDead = true; } };";
    check(&RULE, &(vitals(BARE) + rat));
}

#[test]
fn info_when_the_death_is_marked() {
    let body =
        "if (GetHealth() <= 0.f) { Data.Target.AddLooseGameplayTag(Tag); OnGone.Broadcast(); }";
    check(&RULE, &vitals(&format!("{body}\n// ^ info `OnGone`")));
}

#[test]
fn quiet_for_a_signal_that_is_no_death() {
    check(&RULE, &vitals("if (GetHealth() <= 0.f) OnBarChanged.Broadcast(0);"));
}

#[test]
fn a_death_flag_is_consulted_on_either_side_of_an_operator() {
    for test in ["bDead || bGone", "bGone || bDead"] {
        let body =
            "if (GetHealth() <= 0.f) { bDead = true; OnGone.Broadcast(); }\n// ^ info `OnGone`";
        let members = format!("bool bGone; bool bDead; bool IsOut() const {{ return {test}; }}");
        check(&RULE, &vitals(body).replace("bool bGone = false;", &members));
    }
}

#[test]
fn quiet_where_the_listener_unbinds_itself() {
    let rat = |body: &str| {
        format!(
            "UCLASS() class ARat : public APawn {{
    UVitals* Vitals;
    void BeginPlay() override {{ Vitals->OnGone.AddUObject(this, &ARat::Fall); }}
    void Fall() {{ {body} DropLoot(); }}
}};"
        )
    };
    check(&RULE, &(vitals(BARE) + &rat("Vitals->OnGone.RemoveAll(this);")));
    check(&RULE, &(vitals(&format!("{BARE}{MARK}")) + &rat("OnTouch.RemoveAll(this);")));
}

#[test]
fn quiet_where_the_listener_leaves_the_death_to_an_ability() {
    let rat = |body: &str| {
        format!(
            "UCLASS() class ARat : public APawn {{
    int32 Falls;
    void Watch(UVitals* Set) {{ Set->OnGone.AddUObject(this, &ARat::Fall); }}
    void Fall(APlayerState* Killer) {{ {body} }}
}};"
        )
    };
    for body in [
        "System->TryActivateAbilityByClass(Collapse);",
        "FGameplayEventData Event; Event.Target = this; Event.TargetTags.AddTag(Tag); System->HandleGameplayEvent(Tag, &Event);",
    ] {
        check(&RULE, &(vitals(BARE) + &rat(body)));
        for payout in [
            "DropLoot();",
            "Killer->AddPoint();",
            "++Falls;",
            "UNews& News = UNews::Get(this); News.Announce(Killer);",
        ] {
            check(&RULE, &(vitals(&format!("{BARE}{MARK}")) + &rat(&format!("{body} {payout}"))));
        }
    }
}

#[test]
fn info_when_other_code_of_the_class_keeps_damage_from_the_dead() {
    for (other, level) in [
        ("void Fall() { GetOwningActor()->SetCanBeDamaged(false); }", "info"),
        ("void Hit() { if (GetHealth() <= 0) return; Hurt(); }", "info"),
        ("void Hit() { Hurt(); }", "warning"),
    ] {
        let members =
            format!("void Hurt() {{ SetHealth(GetHealth() - 1); }} {other} FEvent OnGone;");
        let code = vitals(&format!("{BARE}\n// ^ {level} `OnGone`"));
        check(&RULE, &code.replace("FEvent OnGone;", &members));
    }
}

#[test]
fn an_exact_test_repeats_only_where_health_stays_at_zero() {
    let hurt = |change: &str, test: &str| {
        format!(
            "//- Crate.h\nclass ACrate : public AActor {{ float Health; FEvent OnGone;
void Hurt(float Amount) {{ {change}; if ({test}) OnGone.Broadcast(); }} }};"
        )
    };
    check(&RULE, &hurt("Health -= Amount", "Health == 0"));
    check(&RULE, &hurt("Health = Health - Amount", "FMath::IsNearlyZero(Health)"));
    check(&RULE, &(hurt("Health -= Amount", "Health <= 0") + MARK));
    check(&RULE, &(hurt("Health = FMath::Max(Health - Amount, 0.f)", "Health == 0") + MARK));
}

fn hero(members: &str, body: &str) -> String {
    format!(
        "//- Hero.h
UCLASS() class AHero : public APawn {{
    float Health; bool bIsShielded; bool bIsDead; FEvent OnDeath;
    {members}
    void Hurt(float Amount) {{ {body}
    }}
}};"
    )
}

const HIT: &str = "Health -= Amount; if (Health <= 0)";

#[test]
fn signal_in_a_helper_or_behind_one() {
    let mark = "\n// ^ warning `OnDeath`";
    let die = format!("void Die() {{ OnDeath.Broadcast(); }}{mark}");
    check(&RULE, &hero(&die, &format!("{HIT} Die();")));
    check(&RULE, &hero("", &format!("{HIT} if (OnDeath.IsBound()) OnDeath.Broadcast();{mark}")));
    let test = "bool IsDead() const { return Health <= 0; }";
    let body = "Health -= Amount; if (IsDead()) OnDeath.Broadcast();";
    check(&RULE, &hero(test, &format!("{body}{mark}")));
    check(&RULE, &hero(test, &format!("if (IsDead()) return; {body}")));
}

#[test]
fn quiet_for_a_guard_in_a_helper_a_refill_and_a_latching_lambda() {
    let guard = "bool CanBeHurt() const { return !bIsShielded && Health > 0; }";
    check(&RULE, &hero(guard, &format!("if (!CanBeHurt()) return; {HIT} OnDeath.Broadcast();")));
    check(&RULE, &hero("", &format!("{HIT} {{ OnDeath.Broadcast(); Health = MaxHealth; }}")));
    let bind =
        "void Watch() { OnDeath.AddLambda([this] { if (bIsDead) return; bIsDead = true; }); }";
    check(&RULE, &hero(bind, &format!("{HIT} OnDeath.Broadcast();")));
}

#[test]
fn quiet_behind_a_test_that_nothing_changed() {
    for test in [
        "if (FMath::IsNearlyEqual(FMath::Max(Health - Amount, 0), Health)) return;",
        "const float Taken = FMath::Min(Amount, Health); if (Taken <= 0) return;",
    ] {
        check(&RULE, &hero("", &format!("{test} {HIT} OnDeath.Broadcast();")));
    }
}

#[test]
fn zero_by_another_name() {
    for zero in ["UE_KINDA_SMALL_NUMBER", "Floor"] {
        let body = format!(
            "const float Floor = 0; Health -= Amount; if (Health <= {zero}) OnDeath.Broadcast();"
        );
        check(&RULE, &hero("", &format!("{body}\n// ^ warning `OnDeath`")));
    }
}

#[test]
fn a_refill_that_comes_later_or_only_sometimes_is_no_latch() {
    for refill in
        ["SetTimer(Wait, [this] { Health = MaxHealth; }, 5);", "if (Lives) Health = MaxHealth;"]
    {
        let body = format!("{HIT} {{ OnDeath.Broadcast(); {refill} }}\n// ^ warning `OnDeath`");
        check(&RULE, &hero("", &body));
    }
}
