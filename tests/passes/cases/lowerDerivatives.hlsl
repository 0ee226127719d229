// args: -T cs_6_6 --target msl
Texture2D albedo;
SamplerState smooth;
groupshared float4 colour;
[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) { colour = albedo.Sample(smooth, i); }

/* The pass:
-   (=:float4 colour (Sample:float4 albedo smooth (splat:float2 (convert:float i)) _ _ _ _ _ _ _ _ _ _ _ _ _ _))
+   (=:float4 colour (sequence:float4
+     float i# = (convert:float i) (SampleExplicit:float4 albedo smooth (splat:float2 i#) _ _ _ (Ddx:float2 (splat:float2 i#)) (Ddy:float2 (splat:float2 i#)) _ _ _ _ _ _ _ _ _)))
*/
