// OpenGL ES declares twice an image that is both read and written, and indexes arrays of images only by constants.
// refused: webgpu
// texture colours rgba32f 2d 2x1: 1.0..8.0
// texture counts[0] r32u 2d 1x1: 10
// texture counts[1] r32u 2d 1x1: 20
// buffer totals[0]: 1
// buffer totals[1]: 2
// buffer Choice: 1 0 0 0
// expect colours: 1.0..4.0 6.0 8.0 10.0 12.0
// expect counts[0]: 10
// expect counts[1]: 23
// expect totals[0]: 1
// expect totals[1]: 22
cbuffer Choice { uint chosen; };
RWTexture2D<float4> colours;
RWTexture2D<uint> counts[2];
RWStructuredBuffer<uint> totals[2];

[numthreads(1, 1, 1)]
void main() {
  colours[uint2(1, 0)] += colours[uint2(0, 0)];
  uint before;
  InterlockedAdd(counts[chosen][uint2(0, 0)], 3, before);
  totals[chosen][0] += before;
}
