// The target has four components, and the output two. The quad's uncovered pixels still give derivatives.
// draw: 2x2 3
// texture levels r32f 4x4 levels=3: 0.0*16 1.0*4 2.0
// sampler nearest:
// expect pixels: 1.0 ~0.5 _ _  0.0*12
Texture2D<float> levels;
SamplerState nearest;

float4 vertexMain(uint id : SV_VertexID, out float2 uv : TEXCOORD) : SV_Position {
  uv = float2(id == 1, id == 2) * 0.75;
  return float4(uv * float2(2, -2) + float2(-1, 1), 0.5, 1);
}

float2 pixelMain(float4 position : SV_Position, float2 uv : TEXCOORD) : SV_Target {
  return float2(levels.Sample(nearest, uv), ddx(uv.x));
}
