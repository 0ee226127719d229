// With Direct3D's sizes these take 32,068 bytes. Padding a vector of three, or the struct, would pass the limit.
// Mesa pads the vectors too.
// skipped: opengl es
// expect result: 1499.0 2.0 3.0 1.0  9.0 4.0 5.0 1.0  1.0 0.0 1.0 1.0  1.0 0.0 1.0 0.0
struct Probe { float4 colour; float3 place; bool lit; };
struct Flags { bool2 pair; };
groupshared float3 points[1500];
groupshared Probe probes[439];
groupshared bool done, seen[2];
groupshared Flags flags;
RWStructuredBuffer<float4> result;

void light(inout bool lit, inout float3 place) {
  lit = !lit;
  place.x += 6;
}

[numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) {
  for (uint i = t; i < 1500; i += 4) points[i] = float3(i, 2, 3);
  Probe probe = {float4(1, 1, 1, 1), float3(t, 4, 5), false};
  light(probe.lit, probe.place);
  probes[t * 146] = probe;
  if (t < 2) seen[t] = t == 0;
  if (t == 3) {
    Flags both = {bool2(t == 3, t == 3)};
    flags = both;
    flags.pair.y = false;
    done = any(flags.pair);
  }
  GroupMemoryBarrierWithGroupSync();
  if (t != 0) return;
  result[0] = float4(mul(float3x3(1, 0, 0, 0, 1, 0, 0, 0, 1), points[1499]), done);
  result[1] = float4(probes[438].place, probes[438].lit);
  result[2] = float4(seen[0], seen[1], select(done, 1.0, 0.0), probes[146].colour.w);
  result[3] = float4(flags.pair, !flags.pair.yx);
}
