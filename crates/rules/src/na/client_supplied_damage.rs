use uelint_model::{Flow, Function, Kind, Node, Project, Sink, Type, Write, has_word};

use super::client_authored_state::takes_client_input;
use crate::prose::list;
use crate::{Context, Finding, Level, Rule};

pub(super) static RULE: Rule = Rule {
    id: "NA-05",
    name: "client-supplied-damage",
    level: Level::Warning,
    summary: "The server works out damage from values that a client chose.",
    problem: "A Server RPC's parameter becomes the amount, origin or target of damage, a set-by-caller magnitude or a change of \
              health, and nothing bounds it: a warning. Or an execution calculation scales its output by the hit result, in a \
              project whose clients send target data: info.",
    silence: "The arithmetic is correct and runs on the server. Only its inputs are the client's, and honest clients send true ones.",
    symptom: "A modified client kills in one shot, hits from anywhere, or lands only headshots.",
    guardrail: "Take the amount from the server's weapon data, and confirm the target and the hit from the server's own state.",
    bad: "void ABow::ServerHit_Implementation(AActor* Victim, float Damage)\n{\n\tUGameplayStatics::ApplyDamage(Victim, Damage, nullptr, this, nullptr);\n}",
    good: "void ABow::ServerHit_Implementation(AActor* Victim)\n{\n\tif (IsInRangeAndSight(Victim))\n\t{\n\t\tUGameplayStatics::ApplyDamage(Victim, ArrowDamage, nullptr, this, nullptr);\n\t}\n}",
    limits: "Whether a check is a good one, damage applied in Blueprints, and which abilities feed which calculation.",
    fix: None,
};

/// Engine calls, with the positions of the arguments that decide who is hurt and how much.
const DAMAGE_CALLS: &[(&str, &[usize])] = &[
    ("ApplyDamage", &[0, 1]),
    ("ApplyPointDamage", &[0, 1]),
    ("ApplyRadialDamage", &[1, 2, 3]),
    ("ApplyRadialDamageWithFalloff", &[1, 2, 3, 4, 5]),
    ("SetSetByCallerMagnitude", &[1]),
    ("AssignSetByCallerMagnitude", &[2]),
    ("AssignTagSetByCallerMagnitude", &[2]),
    ("SetHealth", &[0]),
];
/// The parts of a hit result that say where and what was hit.
const HIT_FIELDS: &[&str] =
    &["ImpactPoint", "Location", "Distance", "TraceStart", "BoneName", "PhysMaterial"];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let rpcs = cx.functions().filter(|&function| takes_client_input(function));
    let outputs = cx.calls_named(&["AddOutputModifier"]);
    rpcs.filter_map(trusting_rpc).chain(outputs.into_iter().filter_map(trusting_output)).collect()
}

/// The flows that feed damage with no bound on them, each with the call or the health that it feeds.
pub(super) fn damage_flows<'f, 'a>(
    flows: &'f [Flow<'a>],
) -> impl Iterator<Item = (&'f Flow<'a>, Node<'a>)> {
    let unbounded = flows.iter().filter(|flow| flow.check.is_none_or(|check| check.is_partial));
    let shipped = unbounded.filter(|flow| flow.value.ships() != Some(false));
    let fed = shipped.filter_map(|flow| Some((flow, damage_fed(flow.sink)?)));
    fed.filter(|&(flow, sink)| !is_scaled_by_own_trace(flow, sink) && !only_steers(flow))
}

/// Whether the client's value counts only as a direction, or as an offset of limited length.
fn only_steers(flow: &Flow<'_>) -> bool {
    const BOUNDED: [&str; 7] = [
        "Vector",
        "GetForwardVector",
        "GetSafeNormal",
        "GetSafeNormal2D",
        "GetClampedToMaxSize",
        "GetClampedToMaxSize2D",
        "GetClampedToSize",
    ];
    let inputs = flow.value.influences();
    let calls = inputs.iter().filter(|it| it.is_call_to(&BOUNDED));
    let bounded: Vec<_> = calls.filter_map(|it| it.object()).flat_map(Node::influences).collect();
    let mut sent = inputs.iter().filter(|&&it| flow.is_parameter(it)).peekable();
    sent.peek().is_some() && sent.all(|it| bounded.contains(it))
}

/// Whether the server traces for the client's target, and works the amount out from what it finds.
fn is_scaled_by_own_trace<'a>(flow: &Flow<'a>, damage: Node<'a>) -> bool {
    let is_target = !matches!(flow.sink, Sink::Write(_)) && !flow.value.ty().is_some_and(is_number);
    let traces = |call: Node<'_>| {
        let reached = call.callee().map(|it| it.with_callees(2)).unwrap_or_default();
        reached.into_iter().flat_map(Function::calls).any(Node::is_trace)
    };
    let takes_target = |call: Node<'a>| call.arguments().any(|it| flow.is_parameter(it));
    is_target
        && damage.influences_and_choices().into_iter().any(|it| takes_target(it) && traces(it))
}

fn is_number(ty: Type<'_>) -> bool {
    matches!(ty.name(), "float" | "double" | "int" | "int32")
}

pub(super) fn damage_fed(sink: Sink<'_>) -> Option<Node<'_>> {
    match sink {
        Sink::Argument { call, position: 0 } | Sink::Receiver(call) if is_take_damage(call) => {
            Some(call)
        }
        Sink::Argument { call, position } => {
            let (_, positions) = DAMAGE_CALLS.iter().find(|(name, _)| *name == call.name())?;
            (call.callee().is_none() && positions.contains(&position)).then_some(call)
        }
        Sink::Write(write) => health_changed(write),
        Sink::Receiver(_) => None,
    }
}

fn is_take_damage(call: Node<'_>) -> bool {
    call.is_call_to(&["TakeDamage"]) && call.callee().is_none_or(Function::overrides_external)
}

/// The mention of a health member that a write raises or lowers. Setting it outright is NA-01's.
fn health_changed(write: Write<'_>) -> Option<Node<'_>> {
    let (property, mention) = *write.path().first()?;
    let builds_on_itself = || {
        let inputs = write.value().map(Node::influences).unwrap_or_default();
        inputs.into_iter().any(|input| input.property() == Some(property))
    };
    let is_health =
        has_word(property.name(), &["Health", "HP"]) && !has_word(property.name(), &["Max"]);
    (is_health && (write.as_increment().is_some() || builds_on_itself())).then_some(mention)
}

fn trusting_rpc(rpc: Function<'_>) -> Option<Finding> {
    let flows = rpc.flows();
    let fed: Vec<_> = damage_flows(&flows).collect();
    let &(first, sink) = fed.first()?;
    let only_picks = fed.iter().all(|(flow, _)| flow.value.is_a("AActor"));
    let outcome = match only_picks {
        true => "who is hurt. Confirm the target on the server, by range and sight",
        false => "the damage or healing. Recompute it from the server's state",
    };
    let message = format!(
        "`{}` feeds the client's {} to `{}` with nothing to bound or confirm it, so a modified client decides {outcome}.",
        rpc.name(),
        list(fed.iter().map(|(flow, _)| flow.parameter.name())),
        sink.name()
    );
    let finding = Finding::new(&RULE, first.parameter.location(), rpc.qualified_name(), message);
    Some(finding.via(first.steps()).related(sink.location(), "the value is used here"))
}

fn trusting_output(output: Node<'_>) -> Option<Finding> {
    let calculation =
        output.function().filter(|it| it.is_in("UGameplayEffectExecutionCalculation"))?;
    let inputs = output.influences_and_choices();
    let hit = inputs.iter().copied().filter(|&input| reads_hit_result(input)).min()?;
    let fields =
        inputs.iter().filter(|it| it.kind() == Kind::Member && HIT_FIELDS.contains(&it.name()));
    let getters = inputs.iter().filter(|&&it| it.callee().is_some() && reads_hit_result(it));
    let used = list(fields.chain(getters).map(|input| input.name()));
    let sender = target_data_sender(output.project()).filter(|_| !used.is_empty())?;
    let message = format!(
        "`{}` scales its output by the hit result's {used}, and clients of this project send their own hit results, so a modified client can choose them. Confirm the hit on the server first.",
        calculation.class()?.name()
    );
    let finding = Finding::new(&RULE, hit.location(), calculation.qualified_name(), message);
    Some(finding.level(Level::Info).related(sender.location(), "a client sends target data here"))
}

/// `GetHitResult()`, or a getter of the project's effect context that looks into it.
fn reads_hit_result(node: Node<'_>) -> bool {
    let is_read = |call: Node<'_>| call.is_call_to(&["GetHitResult"]);
    let getter = node.callee().filter(|getter| getter.is_in("FGameplayEffectContext"));
    is_read(node) || getter.is_some_and(|getter| getter.calls().any(is_read))
}

fn target_data_sender(project: &Project) -> Option<Node<'_>> {
    let names = ["CallServerSetReplicatedTargetData", "ServerSetReplicatedTargetData"];
    names.into_iter().find_map(|name| project.calls_named(name).next())
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::check;

    fn hit(expected: &str, body: &str) -> String {
        format!(
            "
//- Bow.h
UCLASS() class ABow : public AActor {{
    float Health;
    UFUNCTION(Server, Reliable) void ServerHit(AActor* Victim, float Force, FHitResult Hit);
    int32 CountHits(AActor* On) {{ return World->LineTraceTestByChannel(Eye, On->Head); }}
    void Wound(float By) {{ Health = FMath::Clamp(Health - By, 0.f, 100.f); }}
}};
//- Bow.cpp
void ABow::ServerHit_Implementation(AActor* Victim, float Force, FHitResult Hit) {{
{expected}
{body}
}}"
        )
    }

    #[test]
    fn amount_from_the_client() {
        for body in [
            "if (Force > 0) UGameplayStatics::ApplyDamage(GetOwner(), Force * 2, nullptr, this, nullptr);",
            "Spec.Data->SetSetByCallerMagnitude(Tag, -Force);",
            "Wound(Force);",
        ] {
            check(&RULE, &hit("// ^ warning `Force`", body));
        }
    }

    #[test]
    fn target_from_the_client() {
        let cast = "if (APawn* Pawn = Cast<APawn>(Victim)) Pawn->TakeDamage(9, {}, nullptr, this);";
        check(&RULE, &hit("// ^ warning `Victim`", cast));
        let from_hit = "UGameplayStatics::ApplyDamage(Hit.GetActor(), 9, nullptr, this, nullptr);";
        check(&RULE, &hit("// ^ warning `Hit`", from_hit));
        let once = "if (!Struck.Contains(Victim)) Victim->TakeDamage(9, {}, nullptr, this);";
        check(&RULE, &hit("// ^ warning `Victim`", once));
    }

    #[test]
    fn quiet_when_retraced_bounded_or_cosmetic() {
        for body in [
            "FHitResult Own; GetWorld()->LineTraceSingleByChannel(Own, Eye, Hit.Location, ECC_Pawn);
             if (Own.GetActor() == Victim) Victim->TakeDamage(9, {}, nullptr, this);",
            "const FVerdict Verdict = Replay(Victim); if (Verdict.bHit) Victim->TakeDamage(9, {}, nullptr, this);",
            "const int32 Hits = CountHits(Victim); Victim->TakeDamage(Hits * 9, {}, nullptr, this);",
            "Wound(FMath::Min(Force, 50.f));",
            "UGameplayStatics::ApplyPointDamage(GetOwner(), 9, Hit.Normal, Hit, nullptr, this, nullptr);",
            "ShakeCamera(Force);",
            "FBlow Blow; Blow.Push = Force; GetOwner()->TakeDamage(Blow.Amount, {}, nullptr, this);",
        ] {
            check(&RULE, &hit("", body));
        }
    }

    fn calculation(expected: &str, scaling: &str, sender: &str) -> String {
        format!(
            "
//- Calc.cpp
UCLASS() class UArrowCalc : public UGameplayEffectExecutionCalculation {{}};
void UArrowCalc::Execute_Implementation(const FParams& In, FOutput& Out) const {{
    const FHitResult* Hit = In.GetOwningSpec().GetContext().GetHitResult();
    {expected}
    float Damage = 9;
    {scaling}
    Out.AddOutputModifier(FGameplayModifierEvaluatedData(Attribute, EGameplayModOp::Additive, Damage));
}}
void UAim::Send() {{ {sender} }}"
        )
    }

    #[test]
    fn calculation_scaled_by_a_hit_that_clients_send() {
        let (headshot, send) = (
            "if (Hit->BoneName == Head) Damage *= 2;",
            "System->ServerSetReplicatedTargetData(Data);",
        );
        check(&RULE, &calculation("// ^ info `GetHitResult`", headshot, send));
        check(&RULE, &calculation("", headshot, ""));
        check(&RULE, &calculation("", "Sparks(Hit->ImpactPoint);", send));
    }

    #[test]
    fn quiet_for_an_origin_that_stays_near_the_servers_pawn() {
        let blast = |expected: &str, centre: &str| {
            let body = format!(
                "const FVector At = {centre}; UGameplayStatics::ApplyRadialDamage(this, 9, At, 200, nullptr, {{}});"
            );
            check(&RULE, &hit(expected, &body).replace("FHitResult Hit", "FVector Aim"));
        };
        blast("", "GetActorLocation() + Aim.GetSafeNormal() * 150");
        blast("", "GetActorLocation() + (Aim - GetActorLocation()).GetClampedToMaxSize(800)");
        blast("// ^ warning `Aim`", "Aim + Aim.GetSafeNormal()");
        blast("// ^ warning `Aim`", "Aim + GetActorRotation().Vector()");
    }

    #[test]
    fn quiet_where_only_the_hosts_own_call_gets_through() {
        check(&RULE, &hit("", "if (!HasLocalNetOwner()) return; Wound(Force);"));
    }

    #[test]
    fn the_message_tells_a_target_from_an_amount() {
        let message = |parameter: &str, arguments: &str| {
            let code = format!(
                "//- Fist.h
UCLASS() class AFist : public APawn {{ UFUNCTION(Server, Reliable) void ServerPunch({parameter} Sent); }};
//- Fist.cpp
void AFist::ServerPunch_Implementation({parameter} Sent) {{ UGameplayStatics::ApplyDamage({arguments}, nullptr, this, nullptr); }}
// ^ warning `Sent`"
            );
            check(&RULE, &code).remove(0).message
        };
        assert!(message("AActor*", "Sent, 1.f").contains("decides who is hurt"));
        assert!(message("float", "Foe, Sent").contains("decides the damage"));
    }

    #[test]
    fn amount_that_goes_through_an_interface() {
        let foe = "
class IHurt { UFUNCTION(BlueprintNativeEvent) void Hurt(float By); };
class AFoe : public AActor, public IHurt { float Health; void Hurt_Implementation(float By) override { Health -= By; } };";
        check(
            &RULE,
            &(hit("// ^ warning `Force`", "IHurt::Execute_Hurt(GetOwner(), Force);") + foe),
        );
    }
}
