// args: -T ps_6_0 --target essl
Texture2D maps[2];
SamplerState smooth;
float4 main(uint i : INDEX) : SV_Target { return maps[i].SampleLevel(smooth, 0, 0); }

/* The pass:
-   return (SampleExplicit:float4 (index:vk::SampledTexture2D<float4> maps i) _ (splat:float2 0:float) _ _ 0:float _ _ _ _ _ _ _ _ _ _ _)
+   return (sequence:float4
+     float4 texel#
+     switch i
+     case 0
+       (=:float4 texel# (SampleExplicit:float4 (index:vk::SampledTexture2D<float4> maps 0:int) _ (splat:float2 0:float) _ _ 0:float _ _ _ _ _ _ _ _ _ _ _))
+       break
+     default
+       (=:float4 texel# (SampleExplicit:float4 (index:vk::SampledTexture2D<float4> maps 1:int) _ (splat:float2 0:float) _ _ 0:float _ _ _ _ _ _ _ _ _ _ _))
+       break texel#)
*/
