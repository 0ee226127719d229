// args: -T ps_6_0 --target glsl
float along(float a, float b) { return a * b + a; }
float4 main(float2 uv : UV) : SV_Target { precise float x = along(uv.x, uv.y); return x; }

/* The pass:
-   return (+:float (*:float a b) a)
+   precise float exact# = (+:float (*:float a b) a)
+   return exact#
*/
