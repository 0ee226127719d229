struct Surface {
  float4 clip : SV_Position;
  float3 world : POSITION;
  float3 normal : NORMAL;
  float2 uv : TEXCOORD0;
  nointerpolation float3 colour : COLOR0;
};

struct Targets {
  float4 colour : SV_Target0;
  float4 glow : SV_Target1;
};
