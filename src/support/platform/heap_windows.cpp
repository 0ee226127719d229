// The system's heap has no such settings.
#include "support/platform/heap.h"

void hlsl2x::platform::keepFreedMemory() {}
void hlsl2x::platform::useHugePages() {}
void hlsl2x::platform::expectLargeHeap() {}
