// args: -T ps_6_0
float4 main(float2 uv : UV) : SV_Target { float x = uv.x; return x + (x *= 2); }

/* The pass:
-   return (splat:float4 (+:float x (*=:float x 2:float)))
+   float x# = x
+   return (splat:float4 (+:float x# (*=:float x 2:float)))
*/
