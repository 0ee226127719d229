// args: -T ps_6_0 --target glsl
Texture2D albedo;
SamplerState smooth;
float4 main(float2 uv : UV) : SV_Target { return albedo.Sample(smooth, uv); }

/* The pass:
+ also used smooth
*/
