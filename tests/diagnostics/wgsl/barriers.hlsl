// args: -T cs_6_0 --target wgsl
[numthreads(64, 1, 1)] void main(uint index : SV_GroupIndex) {
  if (index < 32)                       // note: this may differ from thread to thread
    GroupMemoryBarrierWithGroupSync();  // error[wgsl-uniformity]: every thread of a group must reach a barrier
}

//--- -T cs_6_0 --target wgsl
struct Ids { uint3 group : SV_GroupID; uint3 thread : SV_GroupThreadID; };
static uint column;
void meet() {
  GroupMemoryBarrierWithGroupSync();  // error[wgsl-uniformity]: some may not reach this one
}
[numthreads(64, 1, 1)] void main(Ids ids) {
  column = ids.thread.x;
  if (ids.group.x + ids.thread.y == 0) GroupMemoryBarrierWithGroupSync();
  for (uint i = 0; i < column; ++i)  // note: this may differ
    meet();                          // note: reached through this call
}

//--- -T cs_6_0 --target wgsl
groupshared uint counts[64];
[numthreads(64, 1, 1)] void main(uint index : SV_GroupIndex) {
  uint rounds = 1;
  for (uint i = 0; i < 4; ++i) {
    if (rounds > 2)          // note: this may differ
      GroupMemoryBarrier();  // error[wgsl-uniformity]: every thread // note: no barrier that only orders memory
    rounds = counts[index];
  }
}
