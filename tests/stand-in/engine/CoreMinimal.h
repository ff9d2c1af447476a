// A stand-in for the little of Unreal that fixes rely on. It keeps what decides whether they
// compile: constness, access, the shape of each macro, and the header that gives each name.
#pragma once

#include <cmath>
#include <cstdio>
#include <vector>

using int32 = int;

#define UCLASS(...)
#define USTRUCT(...)
#define UPROPERTY(...)
#define UFUNCTION(...)
#define UE_LOG(...) {}
#define GENERATED_USTRUCT_BODY() static class UScriptStruct* StaticStruct();

enum { INDEX_NONE = -1 };
enum ENetRole { ROLE_SimulatedProxy, ROLE_Authority };
enum ENetMode { NM_DedicatedServer, NM_Client };

// What a test sets and observes.
inline bool GIsOnServer = true;
inline bool GIsMarked = false;
inline ENetRole CurrentRole() { return GIsOnServer ? ROLE_Authority : ROLE_SimulatedProxy; }

template <class T> struct TArray : std::vector<T>
{
	int32 Num() const { return int32(this->size()); }
	void Add(const T& Item) { this->push_back(Item); }
	void RemoveAt(int32 Index) { this->erase(this->begin() + Index); }
	T& Last() { return this->back(); }
};

template <class T> struct TWeakObjectPtr
{
	T* Get() const;
	T* operator->() const;
};

template <class T> struct TStructOpsTypeTraitsBase2 {};
template <class T> struct TStructOpsTypeTraits : TStructOpsTypeTraitsBase2<T> {};

struct FMath { static bool IsFinite(float Value) { return std::isfinite(Value); } };
struct FVector { bool ContainsNaN() const; };
struct FLifetimeProperty {};

class UObject
{
public:
	virtual ~UObject() = default;
	virtual void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>&) const {}
	class UWorld* GetWorld() const;
	template <class T> T* CreateDefaultSubobject(const char* Name);
};
