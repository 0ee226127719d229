// A textured floor in perspective, raised by a height map, lit by a point light and shadowed.
// The stages share a constant buffer and a texture, which they read through different samplers.
//
// draw: 48x32 6
// attribute POSITION0: -1.0 0.0 -1.0 1.0  -1.0 0.0 1.0 1.0  1.0 0.0 1.0 1.0
// attribute POSITION0: -1.0 0.0 -1.0 1.0  1.0 0.0 1.0 1.0  1.0 0.0 -1.0 1.0
// buffer Scene: 1.2 0.0 0.0 0.0  0.0 1.5 -0.5 -0.6  0.0 0.9 0.7 0.8  0.0 0.1 1.6 2.2
// buffer Scene: 0.15  0.3 0.8 0.2  1.0 0.9 0.7 12.0  1 0 0 0
// texture albedo rgba32f 2d 2x2: 1.0 0.2 0.2 1.0  0.2 1.0 0.2 1.0  0.2 0.2 1.0 1.0  1.0 1.0 0.2 1.0
// texture heights r32f 2d 2x2: 0.0 0.1 0.2 0.05
// texture shadowMap depth 2d 2x2: 0.2 0.9 0.9 0.9
// sampler smooth: linear repeat
// sampler nearest:
// sampler shadowTest: linear less
// expect pixels: _

cbuffer Scene : register(b1) {
  float4x4 viewProjection;
  float ambient;
  float3 lightPosition;
  float3 lightColour;
  float shininess;
  bool castsShadows;
};

Texture2D albedo : register(t0);
Texture2D<float> heights : register(t1);
Texture2D<float> shadowMap : register(t2);
SamplerState smooth : register(s0);
SamplerState nearest : register(s3);
SamplerComparisonState shadowTest : register(s2);

struct Surface {
  float4 position : SV_Position;
  float3 world : WORLD;
  float2 uv : TEXCOORD0;
};

Surface vertexMain(float4 position : POSITION) {
  Surface surface;
  surface.uv = position.xz * 0.5 + 0.5;
  surface.world = position.xyz + float3(0, heights.SampleLevel(nearest, surface.uv, 0), 0);
  surface.position = mul(viewProjection, float4(surface.world, 1));
  return surface;
}

float4 pixelMain(Surface surface) : SV_Target {
  float3 normal = normalize(cross(ddx(surface.world), ddy(surface.world)));
  float3 toLight = normalize(lightPosition - surface.world);
  float diffuse = saturate(dot(normal, toLight));
  float lit = castsShadows ? shadowMap.SampleCmpLevelZero(shadowTest, surface.uv, 0.5) : 1;
  float3 colour = albedo.Sample(smooth, surface.uv * 2).rgb * (1 - heights.Sample(smooth, surface.uv));
  return float4(colour * (ambient + lit * lightColour * (diffuse + pow(diffuse, shininess))), surface.position.y / 32);
}
