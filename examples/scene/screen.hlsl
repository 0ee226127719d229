// One triangle that covers the target, at the far plane.
cbuffer View : register(b0) { float3x3 screenToWorld; };

void Screen(uint corner : SV_VertexID, out float4 clip : SV_Position, out float2 uv : TEXCOORD0, out float3 ray : RAY) {
  uv = float2(corner & 1, corner >> 1) * 2;
  clip = float4(uv * float2(2, -2) + float2(-1, 1), 1, 1);
  ray = mul(screenToWorld, clip.xyz);
}
