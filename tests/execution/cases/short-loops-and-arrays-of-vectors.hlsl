// Loops that a target may unroll or test at their end, and local arrays that it may split by component.
// buffer data: 2 0 5
// buffer result: 0*7
// expect result: 3 4 0 4 22 104 9
RWStructuredBuffer<int> data;
RWStructuredBuffer<int> result;

[numthreads(1, 1, 1)]
void main() {
  // The bound is a constant where the loop starts, but not while it runs.
  int bound = 4, turns = 0;
  for (int i = 0; i < bound; ++i) {
    if (i == 1) bound = data[0] + 1;
    ++turns;
  }
  result[0] = turns;

  int sum = 0, last;
  for (last = 0; last < 6; ++last) {
    if (last == data[0]) continue;
    if (last + 1 == data[2]) break;
    sum += last;
  }
  result[1] = sum;

  turns = 0;
  for (int j = 0; j < data[1]; ++j) ++turns;
  result[2] = turns;
  result[3] = last;

  int3 points[4];
  [loop] for (int k = 0; k < 4; ++k) points[k] = int3(k, k * 10, k * 100);
  points[0].x = 9;
  points[data[0] - 1].z += 4;
  result[4] = points[data[0]].x + points[data[0]].y;
  result[5] = points[1].z;
  result[6] = points[data[1]].x;
}
