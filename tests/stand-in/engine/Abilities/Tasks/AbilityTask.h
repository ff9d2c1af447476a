#pragma once

#include "CoreMinimal.h"

class UGameplayAbility;

class UAbilityTask : public UObject
{
public:
	void ReadyForActivation();
	UGameplayAbility* Ability;
};

class UAbilityTask_WaitDelay : public UAbilityTask
{
public:
	static UAbilityTask_WaitDelay* WaitDelay(UGameplayAbility* Owner, float Seconds);
};
