#include "Mine.h"

#include "Abilities/Tasks/AbilityTask.h"
#include "AbilitySystemComponent.h"
#include "Engine/World.h"

void FLoads::Take(const FLoad& Load)
{
	Items.Add(Load);
}

void FLoads::Drop(int32 Index)
{
	Items.RemoveAt(Index);
}

void FLoads::Wet(FLoad* Load)
{
	for (FLoad& Other : Items)
		Other.Weight += Load->Weight;
}

ACart::ACart()
{
}

void AMiner::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& Out) const
{
}

void AMiner::BeginPlay()
{
	Super::BeginPlay();
	GetWorld()->SpawnActor<AEnemyMole>();
}

void AMiner::Tick(float Seconds)
{
	ServerLean(Seconds);
}

bool AMiner::Spend(int32 Cost)
{
	Gold -= Cost;
	return true;
}

FVector AMiner::Rest()
{
	Fatigue = 0;
	return FVector();
}

void AMiner::Tire(bool& bDone)
{
	++Fatigue;
	bDone = true;
}

void AMiner::ServerDig_Implementation(FVector At, float Force, int32 Count)
{
	Strike(At, Force, Count);
}

bool AMiner::ServerDig_Validate(FVector At, float Force, int32 Count)
{
	return true;
}

bool AMiner::ServerWave_Validate()
{
	return true;
}

void AMiner::ServerCheatGold_Implementation()
{
	Gold = 999;
}

AEnemyMole::AEnemyMole()
{
	Abilities = CreateDefaultSubobject<UAbilitySystemComponent>("Abilities");
	Abilities->SetIsReplicated(true);
}

void UBlast::ActivateAbility()
{
	if (!K2_CommitAbility())
		K2_EndAbility();

	UAbilityTask_WaitDelay* Fuse = UAbilityTask_WaitDelay::WaitDelay(this, 1.f);
	Explode();
}
