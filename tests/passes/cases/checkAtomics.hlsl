// args: -T cs_6_6 --target msl
RWStructuredBuffer<uint64_t> depths;
[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) { uint64_t old; InterlockedMax(depths[0], 1, old); depths[1] = old; }

/* The pass:
line 4: Metal has no 64-bit atomics but the unsigned minimum and maximum on a resource, with no result
*/
