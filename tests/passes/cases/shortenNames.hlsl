// args: -T ps_6_0 --target glsl --minify
float brighten(float level) { return level * 2; }
float4 main(float2 uv : UV) : SV_Target { return brighten(uv.x); }

/* The pass:
- float brighten(float level)
-   return (*:float level 2:float)
+ float A(float a)
+   return (*:float a 2:float)
-   float2 uv : UV = v_UV0#
-   (=:float4 out_target# (splat:float4 (call brighten:float (.x:float uv))))
+   float2 a : UV = v_UV0#
+   (=:float4 out_target# (splat:float4 (call A:float (.x:float a))))
*/
