// args: -T ps_6_0 --target msl
static float gain;
float amplified() { return gain; }
float shade(float gain) { return gain * amplified(); }
float4 main(float2 uv : UV) : SV_Target { gain = uv.y; return shade(uv.x); }

/* The pass:
- float shade(float gain)
-   return (*:float gain (call amplified:float))
+ float shade(float gain_1)
+   return (*:float gain_1 (call amplified:float))
*/
