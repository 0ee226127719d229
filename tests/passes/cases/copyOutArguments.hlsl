// args: -T ps_6_0
void bump(inout float2 pair) { pair += 1; }
float4 main(float2 uv : UV) : SV_Target { float4 v = 0; bump(v.zx); return v; }

/* The pass:
-   (call bump:void (.zx:float2 v))
+   (sequence:void
+     float2 pair# = (.zx:float2 v)
+     (call bump:void pair#)
+     (=:float2 (.zx:float2 v) pair#))
*/
