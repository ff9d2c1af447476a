#pragma once

#include "CoreMinimal.h"

struct FGameplayAbilityActivationInfo {};
struct FGameplayAbilityActorInfo { bool IsNetAuthority() const; };

struct FGameplayAbilityTargetData
{
	virtual ~FGameplayAbilityTargetData() = default;
	virtual class UScriptStruct* GetScriptStruct() const;
};

class UGameplayAbility : public UObject
{
public:
	bool HasAuthority(const FGameplayAbilityActivationInfo* Info) const;
	const FGameplayAbilityActorInfo* GetCurrentActorInfo() const;

protected:
	bool K2_CommitAbility();
	void K2_EndAbility();
	FGameplayAbilityActivationInfo CurrentActivationInfo;
};
