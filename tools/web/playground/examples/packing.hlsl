// Direct3D packs a constant buffer in ways that other APIs forbid.
// Every target's output reads these same bytes.
struct Light {
  float3 direction;
  float range;
  float3 colour;
};

cbuffer Object : register(b0) {
  float scale;
  float3 offset;             // Not aligned to 16.
  row_major float2x3 uvTransform;
  bool skinned;              // In the tail of the matrix.
  float weights[3];          // 16 bytes apart.
  float2 jitter;             // In the tail of the array.
  Light light;
  float4x4 worldToClip;
};

struct Surface {
  float4 clip : SV_Position;
  float2 uv : TEXCOORD0;
  float3 colour : COLOR;
};

Surface main(float3 position : POSITION, float3 normal : NORMAL,
             float2 uv : TEXCOORD0) {
  float3 world = position * scale + offset;
  if (skinned) world *= float3(weights[0], weights[1], weights[2]);

  Surface surface;
  surface.clip = mul(worldToClip, float4(world, 1));
  surface.clip.xy += jitter * surface.clip.w;
  surface.uv = mul(uvTransform, float3(uv, 1));
  surface.colour = light.colour * saturate(dot(normal, -light.direction));
  return surface;
}
