// args: -T ps_6_0 --target wgsl
Texture1DArray ramps;
SamplerState linearSampler;
float4 main(float2 uv : UV) : SV_Target { return ramps.Sample(linearSampler, uv); }

/* The pass:
-   return (Sample:float4 ramps linearSampler uv _ _ _ _ _ _ _ _ _ _ _ _ _ _)
+   return (sequence:float4
+     float3 value# = (construct:float3 (.x:float uv) 0.5:float (.y:float uv)) (Sample:float4 ramps linearSampler (.xy:float2 value#) _ _ _ _ _ _ (convert:int (Round:float (.z:float value#))) _ _ _ _ _ _ _))
*/
