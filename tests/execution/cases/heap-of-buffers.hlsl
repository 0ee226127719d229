// One heap is seen as several types. Each lane reaches another element, through a struct and a function's result.
// args: -T cs_6_6
// needs: resource-indexing heaps
// refused: opengl es webgpu
// buffer ResourceDescriptorHeap[0]: 2 1 3
// buffer ResourceDescriptorHeap[1]: 10.0 11.0 12.0 13.0
// buffer ResourceDescriptorHeap[2]: 20.0 21.0 22.0 23.0
// expect ResourceDescriptorHeap[3]: 23.0 13.0
struct Source { StructuredBuffer<float4> values; };

Source sourceOf(uint lane) {
  ByteAddressBuffer table = ResourceDescriptorHeap[0];
  Source source;
  source.values = ResourceDescriptorHeap[NonUniformResourceIndex(table.Load(4 * lane))];
  return source;
}

[numthreads(2, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  ByteAddressBuffer table = ResourceDescriptorHeap[0];
  uint offset = 4;
  RWStructuredBuffer<float> result;
  result = (offset *= 2, ResourceDescriptorHeap[table.Load(offset)]);
  result[lane] = sourceOf(lane).values[0].w;
}
