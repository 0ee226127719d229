// args: -T ps_6_0 --target glsl
namespace fog { float amount(float mix) { return mix; } }
float4 main(float2 uv : UV) : SV_Target { return fog::amount(uv.x); }

/* The pass:
- float fog::amount(float mix)
-   return mix
+ float fog_amount(float mix_)
+   return mix_
-   (=:float4 out_target# (splat:float4 (call fog::amount:float (.x:float uv))))
+   (=:float4 out_target# (splat:float4 (call fog_amount:float (.x:float uv))))
*/
