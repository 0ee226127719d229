// Both stages share a constant buffer, which only one of them uses in full.
// draw: 2x2 6
// attribute POSITION: -2.0 -2.0 0.0 1.0  -2.0 2.0 0.0 1.0  2.0 2.0 0.0 1.0  -2.0 -2.0 0.0 1.0  2.0 2.0 0.0 1.0  2.0 -2.0 0.0 1.0
// buffer Scene: 0.5 0.0*4 0.5 0.0*4 1.0 0.0*4 1.0  0.1 0.0 0.6 0.8
// buffer Material: 2.0
// texture albedo rgba32f 2x2: 1.0 0.0 0.0 1.0  0.0 1.0 0.0 1.0  0.0 0.0 1.0 1.0  1.0 1.0 1.0 0.5
// sampler nearest:
// expect pixels: ~1.8 ~0.0 ~0.0 1.0  ~0.0 ~1.8 ~0.0 1.0  ~0.0 ~0.0 ~1.8 1.0  ~1.8 ~1.8 ~1.8 0.5
cbuffer Material { float gain; };
cbuffer Scene { float4x4 viewProjection; float ambient; float3 toLight; };
Texture2D albedo;
SamplerState nearest;

struct Varyings { float4 position : SV_Position; float2 uv : TEXCOORD; float3 normal : NORMAL; };

Varyings vertexMain(float4 position : POSITION) {
  Varyings output;
  output.position = mul(viewProjection, position);
  output.uv = output.position.xy * float2(0.5, -0.5) + 0.5;
  output.normal = float3(0, 0, 3);
  return output;
}

float4 pixelMain(Varyings input) : SV_Target {
  float4 colour = albedo.Sample(nearest, input.uv);
  colour.rgb *= gain * (ambient + saturate(dot(normalize(input.normal), toLight)));
  return colour;
}
