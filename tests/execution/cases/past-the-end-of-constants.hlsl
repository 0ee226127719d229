// Every index below lands on another member's bytes, which are not zero, unless it is tested.
// DXIL reads those bytes, as Direct3D does: only past the end of the whole buffer does it promise zero.
// skipped: dxil
// buffer Scene: 1.0..48.0
// buffer places: 1 2 -1
// expect results: 9.0 0.0 0.0  31.0 0.0 0.0  0.0 41.0 0.0  14.0 5.0 9.0
struct Light {
  float4 ramp[2];
};
cbuffer Scene {
  float4 before;
  float4 tints[2];
  float4 between;
  Light lights[2];
  row_major float1x4 rows[3];
  float4 after;
};
StructuredBuffer<int> places;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() {
  const int last = places[0], next = places[1], negative = places[2];
  results[0] = tints[last].x;
  results[1] = tints[next].x;
  results[2] = tints[negative].x;

  results[3] = lights[last].ramp[last].z;
  results[4] = lights[0].ramp[next].z;
  results[5] = lights[next].ramp[0].z;

  Light whole = lights[negative];
  results[6] = whole.ramp[last].x;
  results[7] = rows[next][0][0];
  results[8] = rows[next + 1][0][0];

  // The loop takes one turn too many.
  float sum = 0;
  for (int i = 0; i <= 2; ++i) sum += tints[i].x;
  results[9] = sum;
  results[10] = tints[next & 1].x;
  results[11] = tints[clamp(next, 0, 1)].x;
}
