// args: -T ps_6_0 --target essl
Texture1D ramp;
SamplerState smooth;
float4 main(float2 uv : UV) : SV_Target { return ramp.Sample(smooth, uv.x); }

/* The pass:
-   return (Sample:float4 ramp _ (.x:float uv) _ _ _ _ _ _ _ _ _ _ _ _ _ _)
+   return (Sample:float4 ramp _ (construct:float2 (.x:float uv) 0.5:float) _ _ _ _ _ _ _ _ _ _ _ _ _ _)
*/
