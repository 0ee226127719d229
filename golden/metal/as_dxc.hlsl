// args: dxc -T ps_6_0
// targets: msl
Texture1DArray<float> shadowRows;
SamplerComparisonState nearer;
StructuredBuffer<float4> tints;
row_major float4x4 left, right;

// As SPIRV-Cross's applications expect, varyings are named by location and there is no table of sizes.
float4 main(float2 at : TEXCOORD0, nointerpolation uint2 tile : TILE) : SV_Target {
  float4x4 grading = at.x < 0 ? left : right;
  return mul(tints[tile.x % tile.y], grading) * shadowRows.SampleCmp(nearer, at, 0.5, 1);
}
