#pragma once

#include "CoreMinimal.h"

struct FGameplayAttributeData {};

class UAttributeSet : public UObject
{
public:
	class AActor* GetOwningActor() const;
	class UAbilitySystemComponent* GetSystem() const;
};

#define GAMEPLAYATTRIBUTE_REPNOTIFY(Class, Name, Old) { (void)&Class::Name; GetSystem()->NoteArrival(Name, Old); }
