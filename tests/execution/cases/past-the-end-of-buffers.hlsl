// dxil-spirv leaves this to robust access, which the tests do not turn on.
// skipped: dxil
// buffer places: 1 2 400000000 -1
// buffer lights: 1.0..16.0
// buffer words: 10..13
// buffer cells: 20..23
// buffer angles: 9.0 9.0
// counter queue: 1
// expect cells: 20 28 5 1
// expect words: 10 11 12 7
// expect angles: 9.0 1.0
// expect queue: _ 3
// expect-counter queue: 3
// expect floats: 11.0 0.0 0.0 0.0 0.0 16.0 0.0
// expect results: 12 13 0 0  0 0 6 0  1 0 21 4  3
struct Light {
  float3 colour;
  float range;
  float2x2 turn;
};
StructuredBuffer<int> places;
StructuredBuffer<Light> lights;
RWByteAddressBuffer words;
RWStructuredBuffer<uint> cells, results;
RWStructuredBuffer<float> floats, angles;
AppendStructuredBuffer<uint> queue;

static uint calls = 0;
uint counted() { return ++calls; }
void bump(inout uint value) { value += 5; }

[numthreads(1, 1, 1)]
void main() {
  const int last = places[0], next = places[1], far = places[2], negative = places[3];

  floats[0] = lights[last].colour.z;
  floats[1] = lights[next].colour.z;
  floats[2] = lights[negative].turn[1][1];
  Light whole = lights[far];
  floats[3] = whole.range;
  floats[4] = mul(lights[far].turn, float2(1, 1)).x;
  floats[5] = lights[places[places[far]]].turn[1][1];

  // Each word of a wide access is inside or outside on its own.
  const uint4 straddling = words.Load4(next * 4);
  for (int i = 0; i < 4; ++i) results[i] = straddling[i];
  words.Store2(next * 4 + 4, uint2(7, 8));
  words.InterlockedAdd(far * 4, 1);

  // The value of a write that is dropped is still computed.
  results[4] = cells[far]++;
  results[5] = cells[far];
  results[6] = cells[far] += 6;
  results[7] = cells[negative];
  results[8] = cells[far] = counted();
  InterlockedAdd(cells[far], counted(), results[9]);
  InterlockedAdd(cells[last], counted() - 1, results[10]);
  cells[far + counted()] = 1;
  results[11] = calls;
  bump(cells[far]);
  bump(cells[last]);
  cells[next] = cells[far] + 5;
  cells[3] = cells[4] + 1;

  sincos(0.0, angles[far], angles[last]);
  floats[6] = angles[far];

  uint steps = 0;
  while (cells[last + steps] != 0) ++steps;
  results[12] = steps;
  queue.Append(steps);
  queue.Append(99);
}
