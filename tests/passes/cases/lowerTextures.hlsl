// args: -T ps_6_0 --target msl
Texture2DArray layers;
SamplerState smooth;
float4 main(float3 at : UV) : SV_Target { return layers.Sample(smooth, at); }

/* The pass:
-   return (Sample:float4 layers smooth at _ _ _ _ _ _ _ _ _ _ _ _ _ _)
+   return (Sample:float4 layers smooth (.xy:float2 at) _ _ _ _ _ _ (convert:uint (Round:float (Max:float (.z:float at) 0:float))) _ _ _ _ _ _ _)
*/
