// The mark reaches each subscript through a result, an output and a local.
// needs: resource-indexing heaps
// refused: opengl es webgpu
// texture maps[0] r32f 2d 1x1: 1.0
// texture maps[1] r32f 2d 1x1: 2.0
// texture maps[2] r32f 2d 1x1: 3.0
// buffer lists[0]: 0.0*2
// buffer lists[1]: 0.0*2
// counter lists[1]: 1
// expect lists[0]: 3.0 0.0
// expect lists[1]: 0.0 2.0
// expect-counter lists[0]: 1
// expect-counter lists[1]: 2
Texture2D<float> maps[] : register(t0, space1);
RWStructuredBuffer<float> lists[] : register(u0, space2);

uint choose(uint lane, out uint list) {
  list = NonUniformResourceIndex(lane);
  return 2 - list;
}

float read(Texture2D<float> all[], uint index) { return all[index][uint2(0, 0)]; }

[numthreads(2, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  uint which;
  float value = read(maps, choose(lane, which));
  RWStructuredBuffer<float> list = lists[which];
  list[list.IncrementCounter()] = value;
}
