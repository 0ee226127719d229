// buffer result: 0*15
// expect result: 5 6 3 10 20 3 7 6 1 18 8 9 12 9 13
RWStructuredBuffer<int> result;

[numthreads(1, 1, 1)]
void main() {
  int list[3] = {1, 2, 3};
  int pair[2] = {5, 6};
  (int[2])list = pair;
  for (int i = 0; i < 3; ++i) result[i] = list[i];

  float3x3 frames[2] = {float3x3(1, 2, 3, 4, 5, 6, 7, 8, 9), (float3x3)0};
  int at = 0;
  (float2x2)frames[at++] = float2x2(10, 20, 30, 40);
  result[3] = frames[0][0][0];
  result[4] = frames[0][0][1];
  result[5] = frames[0][0][2];
  result[6] = frames[0][2][0];
  (float2x2)frames[0] *= 0.2;
  result[7] = round(frames[0][1][0]);
  result[8] = at;

  int2 rows[2] = {0, 0, 0, 9};
  (int3)rows = int3(18, 4, 8);
  result[9] = rows[0].x;
  result[10] = rows[1].x;
  result[11] = rows[1].y;

  ((float3x2)frames[0])[at + 1] = float2(11, 12);
  ((int[2])list)[at] = 13;
  result[12] = frames[0][2][1];
  result[13] = frames[0][2][2];
  result[14] = list[1];
}
