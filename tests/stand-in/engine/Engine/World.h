#pragma once

#include "CoreMinimal.h"

class UWorld : public UObject
{
public:
	ENetMode GetNetMode() const;
	template <class T> T* SpawnActor();
};
