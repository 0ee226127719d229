// args: -T cs_6_6
cbuffer Slots { uint source; };
RWStructuredBuffer<uint> totals;
groupshared uint bins[64];

[numthreads(64, 1, 1)]
void main(uint i : SV_GroupIndex) {
  ByteAddressBuffer values = ResourceDescriptorHeap[source];
  InterlockedAdd(bins[values.Load(i * 4) & 63], 1);
  GroupMemoryBarrierWithGroupSync();
  [branch] if (bins[i] != 0) InterlockedAdd(totals[i], bins[i]);
}
