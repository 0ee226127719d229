// Loads and stores outside textures and typed buffers, for the targets that have no atomics on them.
// dxil-spirv leaves this to robust access, which the tests do not turn on.
// skipped: dxil
// buffer at: 1 2 -1
// texture colours r32f 2d 2x2 levels=2: 1.0..5.0
// texture layers r32u array 1x1x2: 6 7
// texture image r32f 2d 2x1: 8.0 9.0
// texture painted rgba32f 2d 1x2: 0.0*8
// typed words r32u: 10 11
// expect result: 4.0 0.0 0.0 5.0 0.0  7.0 0.0  9.0 0.0  11.0 0.0
// expect image: 8.0 18.0
// expect painted: 0.0*4 1.0..4.0
StructuredBuffer<int> at;
Texture2D<float> colours;
Texture2DArray<uint> layers;
RWTexture2D<float> image;
RWTexture2D<float4> painted;
Buffer<uint> words;
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)] void main() {
  const int one = at[0], two = at[1], back = at[2];
  result[0] = colours[int2(one, one)];
  result[1] = colours[int2(two, 0)];
  result[2] = colours[int2(0, back)];
  result[3] = colours.Load(int3(0, 0, one));
  result[4] = colours.Load(int3(0, 0, two));
  result[5] = layers[int3(0, 0, one)];
  result[6] = layers[int3(0, 0, two)];
  result[7] = image[int2(one, 0)];
  result[8] = image[int2(two, 0)];
  result[9] = words[one];
  result[10] = words[two];
  image[int2(one, 0)] *= 2;
  image[int2(two, 0)] = 3;
  painted[int2(0, one)] = float4(1, 2, 3, 4);
  painted[int2(0, two)] = 5;
}
