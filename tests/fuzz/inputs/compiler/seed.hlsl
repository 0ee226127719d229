template <typename T> struct Pair {
  T first;
  T second;
  T operator[](int index) { return index == 0 ? first : second; }
};
cbuffer Frame { float scale; float3 tint; float2x2 turn; Pair<int> range; };
Texture2D map;
SamplerState bilinear;
RWStructuredBuffer<uint> counts;

void bump(inout float2 value, out int steps) {
  for (steps = 0; steps < range[1]; steps += 1) {
    if (value.x < 0.5) continue;
    value = mul(turn, value) + abs(scale);
  }
}

float4 main(float4 position : SV_Position, float2 uv : TEXCOORD, uint id : ID) : SV_Target {
  int steps;
  bump(uv, steps);
  InterlockedAdd(counts[id % 4], steps << 1);
  return map.Sample(bilinear, uv) * float4(min(tint, position.xyz), 1);
}
