// Constants, results of calls and swizzles have no memory of their own, and still take any index.
// buffer given: 0 1 2
// expect result: 30 6 3 1 9 4 8 12
StructuredBuffer<int> given;
RWStructuredBuffer<int> result;

struct Row { int cells[3]; };
static const Row kRows[2] = {{10, 20, 30}, {4, 5, 6}};

Row multiples(int n) { Row row = {n, 2 * n, 3 * n}; return row; }
void addOne(inout int value) { value += 1; }

[numthreads(1, 1, 1)]
void main() {
  const int zero = given[0], one = given[1], two = given[2];
  result[0] = kRows[0].cells[two];
  result[1] = kRows[one].cells[2];
  result[2] = multiples(one).cells[two];
  int4 v = int4(1, 2, 3, 4);
  result[3] = v.wzx[two];
  v.zy[zero] = 9;
  result[4] = v.z;
  result[5] = v.w;
  Row row = multiples(4);
  addOne(row.cells[zero]);
  result[6] = row.cells[1];
  result[7] = row.cells[0] == 5 ? row.cells[two] : -1;
}
