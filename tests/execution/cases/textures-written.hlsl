// refused: webgpu
// texture image r32f 2x1: 1.0 2.0
// texture counts r32u 1x1: 5
// expect image: 11.0 12.0
// expect counts: 7
RWTexture2D<float> image;
RWTexture2D<uint> counts;

[numthreads(2, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) {
  image[id] += 10;
  InterlockedAdd(counts[uint2(0, 0)], 1);
}
