// args: -T ps_6_0 --target wgsl
Texture2D far : register(t3, space5);
float4 main() : SV_Target { return far[uint2(0, 0)]; }

/* The pass:
- resource Texture2D<float4> far : t3 space5
+ resource Texture2D<float4> far : t3 space5 at 1.603
*/
