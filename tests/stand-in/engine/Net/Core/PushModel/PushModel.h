#pragma once

#include "CoreMinimal.h"

inline void NoteMark(const UObject*) { GIsMarked = true; }

#define MARK_PROPERTY_DIRTY_FROM_NAME(Class, Name, Object) { (void)&Class::Name; NoteMark(Object); }
