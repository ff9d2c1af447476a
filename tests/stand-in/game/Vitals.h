// AB-03
#pragma once

#include "AttributeSet.h"
#include "Vitals.generated.h"

UCLASS()
class UVitals : public UAttributeSet
{
	GENERATED_BODY()
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override;
	UFUNCTION() void OnRep_Air(const FGameplayAttributeData& Old);
	UPROPERTY(ReplicatedUsing = OnRep_Air) FGameplayAttributeData Air;
};
