// args: -T ps_6_0 --target glsl
Texture2D albedo;
SamplerState smooth;
SamplerState sharp;
float4 main(float2 uv : UV) : SV_Target { return albedo.Sample(smooth, uv) + albedo.Sample(sharp, uv); }

/* The pass:
- resource Texture2D<float4> albedo : t0
+ resource vk::SampledTexture2D<float4> albedo : t0 at 0.0
+ resource vk::SampledTexture2D<float4> albedo_sharp at 0.1
-   return (+:float4 (Sample:float4 albedo smooth uv _ _ _ _ _ _ _ _ _ _ _ _ _ _) (Sample:float4 albedo sharp uv _ _ _ _ _ _ _ _ _ _ _ _ _ _))
+   return (+:float4 (Sample:float4 albedo _ uv _ _ _ _ _ _ _ _ _ _ _ _ _ _) (Sample:float4 albedo_sharp _ uv _ _ _ _ _ _ _ _ _ _ _ _ _ _))
*/
