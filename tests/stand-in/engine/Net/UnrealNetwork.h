#pragma once

#include "CoreMinimal.h"

enum ELifetimeCondition { COND_None };
enum ELifetimeRepNotifyCondition { REPNOTIFY_OnChanged, REPNOTIFY_Always };
struct FDoRepLifetimeParams { bool bIsPushBased = false; };

#define DOREPLIFETIME(Class, Name) { (void)&Class::Name; OutLifetimeProps.Add({}); }
#define DOREPLIFETIME_WITH_PARAMS_FAST(Class, Name, Params) { (void)Params; DOREPLIFETIME(Class, Name) }
#define DOREPLIFETIME_CONDITION_NOTIFY(Class, Name, Condition, Policy) \
	{ (void)ELifetimeCondition{Condition}; (void)ELifetimeRepNotifyCondition{Policy}; DOREPLIFETIME(Class, Name) }
