// args: -T ps_6_0 --target msl
Texture2D albedo : register(t7);
SamplerState smooth : register(s3);
float4 main(float2 uv : UV) : SV_Target { return albedo.Sample(smooth, uv); }

/* The pass:
- resource Texture2D<float4> albedo : t7
- resource SamplerState smooth : s3
+ resource Texture2D<float4> albedo : t7 at 0.0
+ resource SamplerState smooth : s3 at 0.0
*/
