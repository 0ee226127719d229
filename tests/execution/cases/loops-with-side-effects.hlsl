// Each header passes a component as `inout`, which takes statements that no loop header can hold.
// buffer result: 0*6
// expect result: 6 4 8 5 12 7
RWStructuredBuffer<int> result;

int advance(inout int value) { return ++value; }

[numthreads(1, 1, 1)]
void main() {
  int4 count = 0;
  int sum = 0;
  while (advance(count.x) < 4) sum += count.x;
  result[0] = sum;

  for (sum = 0; count.y < 4; advance(count.y)) {
    if (count.y % 2 == 0) continue;
    sum += count.y;
  }
  result[1] = sum;

  sum = 0;
  do {
    switch (count.z) {
      case 2: continue;
      default: break;
    }
    sum += count.z;
  } while (advance(count.z) < 5);
  result[2] = sum;
  result[3] = count.z;

  sum = 0;
  for (int up = 0, down = 6; up < down; ++up, --down) sum += down - up;
  result[4] = sum;

  switch (count.w) {
    case 0:
      int carried;
      carried = 6;
    case 1:
      result[5] = carried + 1;
      break;
  }
}
