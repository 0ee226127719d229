// args: -T cs_6_0 --target msl
groupshared uint lane;
[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) { lane = WaveGetLaneIndex(); }

/* The pass:
+ input uint laneIndex#
-   (=:uint lane (WaveLaneIndex:uint))
+   (=:uint lane laneIndex#)
*/
