// buffer choice: 1
// expect result: 7.0 10.0  5.0 6.0  8.0 6.0  4.0 9.0  2.0 3.0
struct Frame { float2x2 basis; float scale; };
static const float2x2 kTurn = {1, 2, 3, 4};
static const float2x2 kSteps[2] = {float2x2(1, 2, 3, 4), float2x2(5, 6, 7, 8)};
static const float2x2 kCopied[2] = {float2x2(0, 0, 0, 0), float2x2(0, 2, 3, 0)};
static const Frame kFrame = {float2x2(1, 2, 3, 4), 9};
StructuredBuffer<uint> choice;
RWStructuredBuffer<float2> result;

float2 corners(float2x2 all[2], uint i) { return float2(all[i]._12, all[i]._21); }

[numthreads(1, 1, 1)] void main() {
  uint i = choice[0];
  result[0] = mul(float2(1, 2), kTurn);
  result[1] = kSteps[i][0];
  result[2] = float2(kSteps[i]._22, transpose(kSteps[i++])[1][0]);
  result[3] = float2(kFrame.basis[i - 1].y, kFrame.scale);
  result[4] = corners(kCopied, i - 1);
}
