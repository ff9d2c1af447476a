#include "Vitals.h"

#include "Net/UnrealNetwork.h"

void UVitals::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(UVitals, Air);
}

void UVitals::OnRep_Air(const FGameplayAttributeData& Old)
{
}
