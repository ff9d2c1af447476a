#pragma once

#include "AttributeSet.h"
#include "Components/ActorComponent.h"

enum class EGameplayEffectReplicationMode { Minimal, Mixed, Full };

class UAbilitySystemComponent : public UActorComponent
{
public:
	bool IsOwnerActorAuthoritative() const;
	void SetReplicationMode(EGameplayEffectReplicationMode Mode);
	void NoteArrival(const FGameplayAttributeData& New, const FGameplayAttributeData& Old);
};
