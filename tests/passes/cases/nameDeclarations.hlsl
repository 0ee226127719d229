// args: -T ps_6_0 --target msl
float shade(float kernel) { return kernel; }
float4 main(float2 uv : UV) : SV_Target { return shade(uv.x); }

/* The pass:
- float shade(float kernel)
-   return kernel
- void main()
+ float shade(float kernel_)
+   return kernel_
+ void main0()
*/
