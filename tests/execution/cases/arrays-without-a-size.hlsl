// expect result: 3 30 4 6 2 5
RWStructuredBuffer<int> result;

int second(int list[]) { return list[1]; }
void scale(inout int list[], int by) { list[0] *= by; }
void bump(inout int x) { ++x; }

[numthreads(1, 1, 1)]
void main() {
  int two[] = {2, 3};
  int three[] = {int2(10, 30), 50};
  result[0] = second(two);
  result[1] = second(three);
  scale(two, 2);
  result[2] = two[0];
  bump(++(++two[1]));
  result[3] = two[1];
  int3x1 column = {1, 2, 3};
  result[4] = column[1][0];
  switch (result[4] + 0.5) {
    case 2: result[5] = 5; break;
    default: result[5] = 0;
  }
}
