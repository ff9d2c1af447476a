#pragma once

#include "CoreMinimal.h"

class UActorComponent : public UObject
{
public:
	ENetRole GetOwnerRole() const { return CurrentRole(); }
	void SetIsReplicated(bool bOn);

protected:
	void SetIsReplicatedByDefault(bool bOn);
};
