//! Which parameters can arrive with a value that a validator should reject.

use uelint_model::{Class, Function, Kind, Node, Role, has_word, words};

use super::usage::is_subscript;
use crate::na::owner::runs_for_clients;

/// How many calls and locals an index is followed through.
const DEPTH: u32 = 4;
/// How many setters a pointer is followed through.
const SETTERS: u32 = 2;

/// Any bool, colour, packed normal, rotator or random seed is legal, as is a short ID or an enum that indexes nothing.
/// So is a packed angle or fraction. The engine ignores an ability's handle or a section's name that it does not find, and a credential is sent in order
/// to be tested elsewhere.
pub(super) fn can_be_impossible(parameter: Node<'_>) -> bool {
    let (name, ty) = (parameter.name(), parameter.declared_type());
    match ty.name() {
        "bool" | "FColor" | "FLinearColor" | "FRotator" | "FVector_NetQuantizeNormal" => false,
        "int" | "int32" | "uint32" if words(name).last() == Some("Seed") => false,
        "uint8" | "uint16" if has_word(name, &["ID"]) => is_an_index(parameter, DEPTH),
        "int8" | "uint8" | "int16" | "uint16" => !parameter.uses().all(is_unpacked),
        "FGameplayAbilitySpecHandle" | "FPredictionKey" => false,
        "FName" if has_word(name, &["Section"]) => false,
        _ if ty.is_enum() => is_an_index(parameter, DEPTH),
        _ if parameter.is_pointer() => !is_only_remembered(parameter, SETTERS),
        _ if ty.class().is_some_and(packs_itself) => false,
        _ => !has_word(name, &["Token", "Password"]),
    }
}

/// `DecompressAxisFromShort(Pitch)` or `Steering / 127.f`.
fn is_unpacked(mention: Node<'_>) -> bool {
    const RANGES: [f64; 4] = [127.0, 255.0, 32767.0, 65535.0];
    mention.parent().is_some_and(|user| {
        let divisor = user.child(Role::Right).filter(|_| user.name() == "/");
        has_word(user.name(), &["Decompress"])
            || divisor.and_then(Node::constant_number).is_some_and(|it| RANGES.contains(&it))
    })
}

/// Whether a struct's own serializer quantises or clamps, and so bounds what can arrive.
fn packs_itself(class: Class<'_>) -> bool {
    let mut calls = class.function("NetSerialize").into_iter().flat_map(Function::calls);
    calls.any(|it| has_word(it.name(), &["Packed", "Compress", "Compressed", "Fixed", "Clamp"]))
}

fn is_an_index(variable: Node<'_>, depth: u32) -> bool {
    variable.uses().any(|mention| picks_an_element(mention, depth))
}

/// Whether `mention` is part of a subscript, here or by way of the local, member or callee that takes it.
fn picks_an_element(mention: Node<'_>, depth: u32) -> bool {
    let goes_on = |value: Node<'_>| {
        let (parent, deeper) = (value.parent()?, depth.checked_sub(1)?);
        Some(match (value.kind(), value.role()) {
            (Kind::Variable, _) => is_an_index(value, deeper),
            (_, Role::Right) if parent.kind() == Kind::Assign => {
                parent.child(Role::Left)?.property()?.uses().any(|it| picks_an_element(it, 0))
            }
            _ => {
                let position = value.argument_position()?;
                is_an_index(parent.callee()?.parameters().nth(position)?, deeper)
            }
        })
    };
    mention.expressions_around().any(|it| is_subscript(it) || goes_on(it) == Some(true))
}

/// Whether a pointer is just kept in a member of the RPC's own object, by a setter too. The engine has checked its class.
fn is_only_remembered(pointer: Node<'_>, depth: u32) -> bool {
    let is_kept_by_setter = |mention: Node<'_>| {
        let setter =
            mention.parent().filter(|it| it.is_on_self() && it.rpc().is_none())?.callee()?;
        let parameter = setter.parameters().nth(mention.argument_position()?)?;
        let is_certain = setter.is_sound() && setter.overriders().next().is_none();
        Some(is_certain && is_only_remembered(parameter, depth.checked_sub(1)?))
    };
    let is_in_rpc = pointer.function().is_some_and(|it| it.rpc().is_some());
    pointer.uses().all(|mention| {
        let write = mention.parent().and_then(Node::as_write);
        mention.is_in_logging()
            || !runs_for_clients(mention)
            || mention.role() == Role::Right
                && write.is_some_and(|it| it.is_on_self() && (is_in_rpc || it.place.is_on_self()))
            || is_kept_by_setter(mention) == Some(true)
    })
}
