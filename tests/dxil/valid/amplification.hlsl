// args: -T as_6_5
struct Payload { uint count; float3 offsets[4]; float2x3 turn; bool flags[2][2]; };
groupshared Payload payload;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupThreadID) {
  payload.offsets[i] = i;
  payload.turn[1] = 2;
  payload.flags[1][i & 1] = true;
  InterlockedAdd(payload.count, 1);
  DispatchMesh(payload.count, 1, 1, payload);
}
