#include "surface.hlsli"

cbuffer Camera : register(b0) { float4x4 worldToClip; };
cbuffer Skeleton : register(b1) { float3x4 bones[3]; };
Texture2D<float3> tints : register(t0);

struct Vertex {
  float3 position : POSITION;
  float3 normal : NORMAL;
  float2 uv : TEXCOORD0;
  float3 colour : COLOR0;
};

Surface place(Vertex vertex) {
  Surface surface = {mul(worldToClip, float4(vertex.position, 1)), vertex};
  return surface;
}

Surface Instanced(Vertex vertex, float4 centreAndSize : PLACE, uint instance : SV_InstanceID) {
  vertex.position = vertex.position * centreAndSize.w + centreAndSize.xyz;
  vertex.colour *= tints[uint2(instance, 0)];
  return place(vertex);
}

Surface Skinned(Vertex vertex, uint2 joints : BLENDINDICES, float weight : BLENDWEIGHT) {
  float3x4 skin = lerp(bones[joints.x], bones[joints.y], weight);
  vertex.position = mul(skin, float4(vertex.position, 1));
  vertex.normal = mul((float3x3)skin, vertex.normal);
  return place(vertex);
}
