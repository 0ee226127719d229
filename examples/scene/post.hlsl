// Adds the glow, blurred, and stamps a label in the top left corner.
Texture2D colour : register(t0);
Texture2D glow : register(t1);
Texture2D<uint> label : register(t2);
SamplerState clamped : register(s0);
int2 taps[4];

float4 Post(float4 position : SV_Position, float2 uv : TEXCOORD0) : SV_Target {
  int2 size;
  glow.GetDimensions(size.x, size.y);
  float3 sum = colour.Sample(clamped, uv).rgb;
  for (int i = 0; i < 4; ++i) sum += glow[clamp(int2(position.xy) + taps[i], 0, size - 1)].rgb / 4;

  uint2 cell = uint2(position.xy) / 3;
  if (cell.y < 8 && cell.x < 32 && (label[uint2(0, cell.y)] >> cell.x & 1) != 0) sum = 1;
  return float4(sum, 1);
}
