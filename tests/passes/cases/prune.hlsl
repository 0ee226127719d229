// args: -T ps_6_0
Texture2D unused;
float4 main(float2 uv : UV) : SV_Target { return uv.x; }

/* The pass:
- resource Texture2D<float4> unused
*/
