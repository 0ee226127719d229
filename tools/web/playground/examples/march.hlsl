// Templates, methods and matrices, as in HLSL 2021.
// Move the pointer over the picture.
cbuffer Frame : register(b0) {
  float2 resolution;
  float2 mouse;
  float3 sun = float3(0.48, 0.64, -0.6);
  float time;
};

struct Ball {
  float radius;
  float distanceTo(float3 p) { return length(p) - radius; }
};

struct Ring {
  float radius, thickness;
  float distanceTo(float3 p) {
    return length(float2(length(p.xz) - radius, p.y)) - thickness;
  }
};

template <typename A, typename B>
float blend(A a, B b, float3 p) {
  float x = a.distanceTo(p), y = b.distanceTo(p);
  float h = saturate(0.5 + (y - x) * 1.5);
  return lerp(y, x, h) - h * (1 - h) / 3;
}

float2x2 rotation(float angle) {
  float s, c;
  sincos(angle, s, c);
  return float2x2(c, -s, s, c);
}

float scene(float3 p) {
  p.yz = mul(rotation(0.6 + 2 * mouse.y / resolution.y), p.yz);
  p.xy = mul(rotation(time * 0.5 + 3 * mouse.x / resolution.x), p.xy);
  Ball ball = {0.55 + 0.12 * sin(time * 1.5)};
  Ring ring = {1.0, 0.16};
  return blend(ball, ring, p);
}

float4 main(float4 position : SV_Position) : SV_Target {
  float2 screen = (2 * position.xy - resolution) / resolution.y;
  float3 ray = normalize(float3(screen.x, -screen.y, 2.2));
  float3 p = float3(0, 0, -3.2);

  for (int i = 0; i < 96 && p.z < 2; ++i) {
    float gap = scene(p);
    if (gap < 0.003) {
      float2 e = float2(0.01, 0);
      float3 near = {scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)};
      float3 normal = normalize(near - gap);
      float shine = pow(saturate(dot(reflect(ray, normal), sun)), 24);
      float light = 0.2 + saturate(dot(normal, sun));
      return float4(float3(0.9, 0.45, 0.3) * light + shine, 1);
    }
    p += ray * gap;
  }
  return float4(0.2, 0.16, 0.33, 1) + 0.07 * screen.y;
}
