// An offset may come from any computation that constants decide.
// texture image r32f 2d 4x1: 1.0 10.0 100.0 1000.0
// sampler nearest:
// buffer result: 0.0*8
// expect result: 1100.0 1111.0 1110.0 1010.0 113.0 102.0 211.0 1101.0
Texture2D<float> image;
SamplerState nearest;
RWStructuredBuffer<float> result;
static const int2 row[4] = {-1, 0, 0, 0, 1, 0, 2, 0};

#define TAP(offset) image.SampleLevel(nearest, float2(0.375, 0.5), 0, offset)

int2 offsetOf(int texel) {
  int2 offset = int2(-1, 0);
  for (int i = 0; i < texel; ++i) offset.x++;
  return offset;
}

float edge(bool left) {
  int2 offset;
  if (left) offset = row[0];
  else offset = row[3];
  return TAP(offset);
}

float third() { return TAP(offsetOf(2)); }

[numthreads(1, 1, 1)]
void main() {
  int2 moved = 0;
  moved.x = 1;
  result[0] = TAP(moved);
  moved.yx += int2(0, 1);
  result[0] += TAP(moved);

  for (int texel = 0; texel < 4; ++texel) result[1] += TAP(offsetOf(texel));

  int2 table[3];
  for (int entry = 0; entry < 3; ++entry) table[entry] = int2(entry, 0);
  for (int tap = 0; tap < 3; ++tap) result[2] += TAP(table[tap]);

  for (int x = 0, left = 2; left > 0; x += 2, --left) result[3] += TAP(int2(x, 0));

  int next = 0;
  while (next < 3) {
    const float value = TAP(row[next++]);
    result[4] += value;
  }
  result[4] += next - 1;

  int count = 0;
  for (int y = 0; y < 2; ++y)
    for (int z = 0; z < 2; ++z) {
      switch (count++) {
        case 1: continue;
        case 2: moved.x = 1; break;
        default: moved.x = -1;
      }
      result[5] += TAP(moved);
    }

  // The last iteration's offset is outside the table, and never used.
  for (int at = 0; at < 5; ++at)
    if (at < 3) result[6] += TAP(row[at]);

  int stop = 2, reached = 0;
  for (; reached < 4; ++reached)
    if (reached == stop) break;
  result[6] += TAP(row[reached]);

  result[7] = edge(true) + edge(false) + third();
}
