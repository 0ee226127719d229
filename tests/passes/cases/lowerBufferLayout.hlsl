// args: -T ps_6_0 --target glsl
cbuffer Light { float range; float3 colour; };
float4 main(float2 uv : UV) : SV_Target { return float4(colour, range); }

/* The pass:
-   return (construct:float4 (.colour:float3 (contents:Light Light)) (.range:float (contents:Light Light)))
+   return (construct:float4 (construct:float3 (.colour_x:float (contents:Light Light)) (.colour_y:float (contents:Light Light)) (.colour_z:float (contents:Light Light))) (.range:float (contents:Light Light)))
*/
