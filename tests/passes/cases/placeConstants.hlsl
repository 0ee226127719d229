// args: -T ps_6_0 --target msl
static float weights[2] = {0.25, 0.75};
float4 main(uint i : INDEX) : SV_Target { return weights[i]; }

/* The pass:
- static float[2] weights = (construct:float[2] 0.25:float 0.75:float)
+ static const float[2] weights = (construct:float[2] 0.25:float 0.75:float)
*/
