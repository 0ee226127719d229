// args: -T cs_6_0 --target msl
groupshared float3x3 frames[900];
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { frames[i] = 0; }

/* The pass:
line 2: with 'frames', the shader needs 43200 bytes of threadgroup memory, and Apple's GPUs have 32768
*/
