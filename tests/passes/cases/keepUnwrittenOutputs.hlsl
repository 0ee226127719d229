// args: -T ps_6_0 --target glsl
void trace(float distance, out float hit) { if (distance > 0) hit = distance; }
float4 main(float2 uv : UV) : SV_Target { float hit = 1; trace(uv.x, hit); return hit; }

/* The pass:
- void trace(float distance, out float hit)
+ void trace(float distance, inout float hit)
*/
