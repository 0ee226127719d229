// An offset must be an immediate, so the loops are unrolled and the helper is cloned.
// texture image r32f 2d 4x1: 1.0 10.0 100.0 1000.0
// sampler nearest:
// buffer result: 0.0*5
// expect result: 111.0 101.0 1000.0 330.0 1001.0
Texture2D<float> image;
SamplerState nearest;
RWStructuredBuffer<float> result;
static int2 ends[2] = {-1, 0, 2, 0};

float tap(int2 offset) { return image.SampleLevel(nearest, float2(0.375, 0.5), 0, offset); }

[numthreads(1, 1, 1)]
void main() {
  float sum = 0;
  [unroll] for (int x = -1; x <= 1; ++x) {
    int2 offset = int2(x, 0);
    sum += tap(offset);
  }
  result[0] = sum;

  sum = 0;
  [unroll] for (int step = -1; step <= 2; ++step) {
    if (step == 0) continue;
    if (sum > 100) break;
    sum += tap(int2(step, 0));
  }
  result[1] = sum;
  result[2] = image.Load(int3(1, 0, 0), int2(2, 0));

  sum = 0;
  [unroll] for (int at = 0, weight = at + 3; at < 2; ++at) {
    const int2 offset = int2(at, 0);
    sum += weight * tap(offset);
  }
  result[3] = sum;

  for (int end = 0; end < 2; ++end) result[4] += tap(ends[end]);
}
