#pragma once

#define DECLARE_MAP(type, name, slot) Texture2D<type> name##Map : register(t##slot)

enum class LightKind : uint { Point, Spot, Tube };

struct Light {
  float3 position;
  float range;
  float3 colour;
  LightKind kind;
  float3 axis;
  float halfLength;
  float2 cone;
  int cookie;
  float radius;
};

struct Probe {
  float3 low;
  float blend;
  float3 high;
  float slice;
  float3 centre;
  float strength;
};

cbuffer View : register(b0) {
  float4x4 worldToClip;
  float4x4 previousWorldToClip;
  float4x4 worldToCascade[4];
  float4 cascadeEnds;
  float4 irradiance[9];
  float3 eye;
  float exposure;
  float3 sunDirection;
  float shadowTexel;
  float3 sunColour;
  uint frame;
  uint3 clusterCounts;
  uint probeCount;
  float2 inverseViewport;
  float2 depthToSlice;
  float3 fogColour;
  float fogDensity;
  float fogFalloff;
};

cbuffer Material : register(b1) {
  float4 baseTint;
  float3 emission;
  float alphaCutoff;
  float3 sheenColour;
  float heightScale;
  float coatStrength;
  float coatRoughness;
  float4 detailScales;
};

DECLARE_MAP(float4, base, 2);
DECLARE_MAP(float2, normal, 3);
DECLARE_MAP(float4, surface, 4);
DECLARE_MAP(float2, splitSum, 5);
Texture2DArray<float4> details : register(t6);
Texture2DArray<float> cascades : register(t7);
Texture2DArray<float3> cookies : register(t8);
TextureCubeArray<float3> reflections : register(t9);
StructuredBuffer<Light> lights : register(t10);
StructuredBuffer<Probe> probes : register(t11);
ByteAddressBuffer clusters : register(t12);
SamplerState wrapped : register(s13);
SamplerState clamped : register(s14);
SamplerComparisonState nearer : register(s15);
