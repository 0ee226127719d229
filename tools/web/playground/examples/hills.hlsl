// The picture fills in time, resolution and mouse.
// Other members keep their initial values.
cbuffer Frame : register(b0) {
  float time;
  float2 resolution;  // At byte 4, as in Direct3D.
  float3 haze = float3(1.0, 0.55, 0.4);
  float sun = 0.13;
  float3 shade = float3(0.1, 0.06, 0.25);
  int ridges = 5;
};

float ridge(float x) {
  float3 waves = sin(x * float3(2.3, 5.1, 11.7) + float3(0, 1, 4));
  return dot(waves, float3(0.06, 0.025, 0.008));
}

// From 0 outside an edge to 1 inside it, over one pixel.
float inside(float depth) { return saturate(depth * resolution.y); }

float4 main(float4 position : SV_Position) : SV_Target {
  float2 p = position.xy / resolution.y;
  float3 colour = lerp(float3(0.3, 0.2, 0.6), haze, p.y * 2);
  colour += 0.5 * inside(sun - distance(p, float2(0.9, 0.38)));

  for (int i = 1; i <= ridges; ++i) {
    float near = float(i) / ridges;
    float top = 0.38 + 0.48 * near + ridge(p.x + time * near / 8 + 7 * i);
    colour = lerp(colour, lerp(haze, shade, near), inside(p.y - top));
  }
  return float4(colour, 1);
}
