// args: -T ps_6_0 --target glsl
float4 main(float2 uv : UV) : SV_Target { if (uv.x < 0) discard; return ddx(uv.y); }

/* The pass:
+ static bool discarded# = 0:bool
-     discard
+     (=:bool discarded# 1:bool)
+   if discarded#
+     discard
*/
