#include "defaults.hlsli"

RWStructuredBuffer<uint> data;

[numthreads(TAPS, 1, 1)] void Fill(uint i : SV_GroupIndex) { data[i] = VALUE; }
#ifdef BOTH
[numthreads(TAPS, 1, 1)] void Clear(uint i : SV_GroupIndex) { data[i] = 0; }
#endif
