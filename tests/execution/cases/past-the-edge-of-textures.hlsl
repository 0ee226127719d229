// dxil-spirv leaves this to robust access, which the tests do not turn on.
// refused: webgpu
// skipped: dxil
// buffer places: 1 2 -1
// texture colours rgba32f 2x2 levels=2: 1.0..20.0
// texture layers rgba32u array 1x1x2: 1..8
// texture volume r32f 3d 1x1x2: 5.0 6.0
// typed list rgba32f: 1.0..8.0
// texture canvas rgba32f 2x1: 1.0..8.0
// texture tallies r32u 2x1: 10 20
// expect canvas: 1.0..4.0 9.0*4
// expect tallies: 10 25
// expect results: 13.0..16.0  0.0*4  0.0*4  17.0..20.0  0.0*4  0.0*4  0.0*4  5.0..8.0
// expect results: 5.0..8.0  0.0*4  6.0 0.0 0.0 20.0  5.0..8.0  0.0*4  0.0*4  1.0 1.0 0.0 0.0
Texture2D<float4> colours;
Texture2DArray<uint4> layers;
Texture3D<float> volume;
Buffer<float4> list;
RWTexture2D<float4> canvas;
RWTexture2D<uint> tallies;
StructuredBuffer<int> places;
RWStructuredBuffer<float4> results;

[numthreads(1, 1, 1)]
void main() {
  const int last = places[0], next = places[1], negative = places[2];
  results[0] = colours[int2(last, last)];
  results[1] = colours[int2(next, 0)];
  results[2] = colours[int2(0, negative)];
  results[3] = colours.Load(int3(0, 0, last));
  results[4] = colours.Load(int3(last, 0, last));
  results[5] = colours.Load(int3(0, 0, next));
  // An offset counts before the test.
  results[6] = colours.Load(int3(last, 0, 0), int2(1, 0));
  results[7] = colours.Load(int3(next, 0, 0), int2(-1, 0));

  results[8] = layers[int3(0, 0, last)];
  results[9] = layers[int3(0, 0, next)];
  uint missed, found;
  InterlockedAdd(tallies[int2(next, 0)], 5, missed);
  InterlockedAdd(tallies[int2(last, 0)], 5, found);
  results[10] = float4(volume[int3(0, 0, last)], volume[int3(0, 0, next)], 0, found);
  results[11] = list[last];
  results[12] = list[next];

  canvas[int2(last, 0)] = 9;
  canvas[int2(next, 0)] = 7;
  canvas[int2(0, negative)] += 7;
  results[13] = canvas[int2(next, 0)];

  uint2 present, absent;
  uint levels;
  colours.GetDimensions(last, present.x, present.y, levels);
  colours.GetDimensions(next, absent.x, absent.y, levels);
  results[14] = float4(present, absent);
}
