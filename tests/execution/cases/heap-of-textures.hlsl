// A handle is either a declared texture or an element of the heap.
// args: -T cs_6_6
// needs: resource-indexing heaps
// refused: opengl es webgpu
// texture ResourceDescriptorHeap[0] r32f 2d 2x1: 1.0 2.0
// texture ResourceDescriptorHeap[1] r32f 2d 2x1: 3.0 4.0
// texture fallback r32f 2d 2x1: 5.0 6.0
// sampler SamplerDescriptorHeap[0]:
// sampler SamplerDescriptorHeap[1]: repeat
// expect result: 2.0 1.0  4.0 3.0  6.0 5.0
Texture2D<float> fallback;
RWStructuredBuffer<float2> result;

float beyondEdge(Texture2D<float> map, uint samplerIndex) {
  SamplerState state = SamplerDescriptorHeap[samplerIndex];
  return map.SampleLevel(state, float2(1.25, 0.5), 0);
}

[numthreads(3, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  Texture2D<float> map = fallback;
  if (lane < 2) map = ResourceDescriptorHeap[NonUniformResourceIndex(lane)];
  result[lane] = float2(beyondEdge(map, 0), beyondEdge(map, 1));
}
