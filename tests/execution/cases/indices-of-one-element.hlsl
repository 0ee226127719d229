// An index that can only be 0 is evaluated all the same.
// buffer flags: 0
// expect result: 9 13 8 4 5 7 1 3
RWStructuredBuffer<int> result;
RWStructuredBuffer<bool1> flags;
static int calls;
groupshared int1 total;

int zero() { return ++calls * 0; }
void add(inout int x) { x += 3; }
struct Box {
  int1 value;
  void grow() { add(value[zero()]); }
};

[numthreads(1, 1, 1)]
void main() {
  int1 single = 6;
  int1x2 row = int1x2(7, 9);
  result[1] = single[zero()] + row[zero()][0];
  single[zero()] += 2;
  row[zero()] = int2(4, 4);
  row[zero()][1]++;
  Box box = {4};
  box.grow();
  flags[0][zero()] = true;
  single[zero()];
  total = 1;
  InterlockedAdd(total[zero()], 2);
  result[0] = calls;
  result[2] = single;
  result[3] = row._11;
  result[4] = row._12;
  result[5] = box.value;
  result[6] = flags[0];
  result[7] = total;
}
