// args: -T cs_6_0 --target wgsl
RWStructuredBuffer<uint> result;
[numthreads(1, 1, 1)] void main() { result[0] = uint(uint64_t(result[1]) * 3 >> 32); }

/* The pass:
line 3: WGSL has no 64-bit integers
*/
