cbuffer Frame : register(b0) {
  float4x4 viewProjection;
  float time;   // In seconds.
  float3 tint;
};

/// What the vertex shader hands to the pixel shader.
struct Sprite {
  float4 position : SV_Position;
  float2 uv : TEXCOORD0;
  nointerpolation uint layer : LAYER;
};
