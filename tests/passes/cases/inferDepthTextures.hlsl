// args: -T ps_6_0 --target msl
Texture2D<float> shadows;
SamplerComparisonState nearer;
float4 main(float2 uv : UV) : SV_Target { return shadows.SampleCmpLevelZero(nearer, uv, 0.5); }

/* The pass:
- resource Texture2D<float> shadows : t0
+ resource depth Texture2D<float> shadows : t0
*/
