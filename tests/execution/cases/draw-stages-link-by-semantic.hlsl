// The pixel shader omits one varying and reorders the others.
// draw: 2x2 3
// attribute POSITION: -1.0 -1.0 0.0 1.0  -1.0 3.0 0.0 1.0  3.0 -1.0 0.0 1.0
// attribute COLOR: 5.0 6.0 7.0 8.0  5.0 6.0 7.0 8.0  5.0 6.0 7.0 8.0
// expect pixels: ~0.25 ~0.25 ~6.0 9.0  ~0.75 ~0.25 ~6.0 9.0  ~0.25 ~0.75 ~6.0 9.0  ~0.75 ~0.75 ~6.0 9.0
// stages: linked
struct Varyings {
  float4 position : SV_Position;
  float3 normal : NORMAL;
  float2 uv : TEXCOORD0;
  nointerpolation uint material : TEXCOORD3;
  float4 colour : COLOR0;
};

Varyings vertexMain(float4 colour : COLOR, float4 position : POSITION) {
  Varyings output = {position, float3(-1, -2, -3), position.xy * float2(0.5, -0.5) + 0.5, 9, colour};
  return output;
}

float4 pixelMain(float4 colour : COLOR, nointerpolation uint material : texcoord3, float2 uv : TEXCOORD) : SV_Target {
  return float4(uv, colour.y, material);
}
