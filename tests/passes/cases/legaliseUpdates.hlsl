// args: -T ps_6_0 --target msl
float4 main(float2 uv : UV) : SV_Target { ++uv; return uv.xyxy; }

/* The pass:
-   (pre++:float2 uv)
+   (+=:float2 uv (splat:float2 1:float))
*/
