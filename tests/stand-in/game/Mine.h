// One fault for each fix. The comment on a type names the rules that it is here for.
#pragma once

#include "Abilities/GameplayAbility.h"
#include "Components/ActorComponent.h"
#include "GameFramework/Actor.h"
#include "Net/Serialization/FastArraySerializer.h"
#include "Mine.generated.h"

class UAbilitySystemComponent;

// RP-15, AB-06
USTRUCT()
struct FSeamTarget : public FGameplayAbilityTargetData
{
	GENERATED_USTRUCT_BODY()
	bool NetSerialize(class FArchive& Ar, class UPackageMap* Map, bool& bOutSuccess) { return true; }
};

USTRUCT()
struct FLoad : public FFastArraySerializerItem
{
	GENERATED_USTRUCT_BODY()
	UPROPERTY() int32 Weight = 0;
};

// RP-07
USTRUCT()
struct FLoads : public FFastArraySerializer
{
	GENERATED_USTRUCT_BODY()
	void Take(const FLoad& Load);
	void Drop(int32 Index);
	void Wet(FLoad* Load);
	UPROPERTY() TArray<FLoad> Items;
};

// RP-01, RP-06
UCLASS()
class ACart : public AActor
{
	GENERATED_BODY()
public:
	ACart();

private:
	UPROPERTY(Replicated) FLoads Loads;
};

// RP-01, RP-02, RP-11, NA-02, NA-03, NA-04, NA-10, NA-12
UCLASS()
class AMiner : public APawn
{
	GENERATED_BODY()
public:
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& Out) const override;
	void BeginPlay() override;
	void Tick(float Seconds) override;
	UFUNCTION(BlueprintCallable) bool Spend(int32 Cost);
	UFUNCTION(BlueprintCallable) FVector Rest();
	UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly) void Tire(bool& bDone);

	UFUNCTION(Server, Reliable, WithValidation) void ServerDig(FVector At, float Force, int32 Count);
	void ServerDig_Implementation(FVector At, float Force, int32 Count);
	bool ServerDig_Validate(FVector At, float Force, int32 Count);

	UFUNCTION(Server, Reliable, WithValidation) void ServerWave();
	void ServerWave_Implementation() {}
	bool ServerWave_Validate();

	UFUNCTION(Server, Reliable) void ServerCheatGold();
	void ServerCheatGold_Implementation();

	UFUNCTION(Server, Reliable) void ServerLean(float Angle);
	void ServerLean_Implementation(float Angle) { Lean = Angle; }

private:
	void Strike(FVector At, float Force, int32 Count);
	UPROPERTY(Replicated) int32 Gold = 0;
	UPROPERTY(Replicated) int32 Fatigue = 0;
	float Lean = 0;
};

// NA-16
UCLASS()
class AEnemyMole : public APawn
{
	GENERATED_BODY()
public:
	AEnemyMole();
	UPROPERTY() UAbilitySystemComponent* Abilities;
};

// AB-02, AB-04
UCLASS()
class UBlast : public UGameplayAbility
{
	GENERATED_BODY()
	void ActivateAbility();
	void Explode();
};
