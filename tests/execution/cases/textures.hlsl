// texture colours rgba32f 2x1 levels=2: 0.0 1.0 2.0 3.0  4.0 5.0 6.0 7.0  8.0..11.0
// refused: es
// texture heights r32f 2x2: 1.0..4.0
// texture layers r32u array 1x1x3: 7 8 9
// texture volume r32f 3d 1x1x2: 5.0 6.0
// texture sky r32f cube 1x1x6: 1.0..6.0
// texture shadows depth 2x1: 0.25 0.75
// sampler nearest:
// sampler smooth: linear
// sampler tiled: repeat
// sampler comparing: less
// expect result: 4.0..7.0  ~2.0 ~3.0 ~4.0 ~5.0  8.0..11.0  3.0 4.0 2.0 1.0  1.0 2.0 9.0 6.0  4.0 0.0 1.0 2.0
Texture2D colours;
Texture2D<float> heights, shadows;
Texture2DArray<uint> layers;
Texture3D<float> volume;
TextureCube<float> sky;
SamplerState nearest, smooth, tiled;
SamplerComparisonState comparing;
RWStructuredBuffer<float4> result;

[numthreads(1, 1, 1)]
void main() {
  result[0] = colours.SampleLevel(nearest, float2(0.75, 0.5), 0);
  result[1] = colours.SampleLevel(smooth, 0.5, 0);
  result[2] = colours.mips[1][uint2(0, 0)];
  result[3] = heights.Gather(nearest, 0.5);
  result[4] = float4(heights.SampleLevel(tiled, 1.25, 0), heights.Load(int3(0, 0, 0), int2(1, 0)),
                     layers[uint3(0, 0, 2)], volume.SampleLevel(nearest, float3(0.5, 0.5, 0.75), 0));
  uint width, height, levels;
  colours.GetDimensions(0, width, height, levels);
  result[5] = float4(sky.SampleLevel(nearest, float3(0, -1, 0), 0), shadows.SampleCmpLevelZero(comparing, 0.25, 0.5),
                     shadows.SampleCmpLevelZero(comparing, 0.75, 0.5), levels);
}
