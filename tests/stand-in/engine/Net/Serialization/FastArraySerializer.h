#pragma once

#include "CoreMinimal.h"

struct FFastArraySerializerItem {};

struct FFastArraySerializer
{
	void MarkItemDirty(FFastArraySerializerItem&) { GIsMarked = true; }
	void MarkArrayDirty() { GIsMarked = true; }
};
