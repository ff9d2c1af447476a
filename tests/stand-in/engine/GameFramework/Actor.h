#pragma once

#include "CoreMinimal.h"

class AActor : public UObject
{
public:
	bool HasAuthority() const { return GIsOnServer; }
	ENetRole GetLocalRole() const { return CurrentRole(); }
	virtual void BeginPlay() {}
	virtual void Tick(float) {}

protected:
	bool bReplicates = false;
};

class APawn : public AActor {};
class APlayerState : public AActor {};
