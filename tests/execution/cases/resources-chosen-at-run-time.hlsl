// buffer choice: 1 0
// buffer first: 10 11 12
// buffer second: 20 21 22
// buffer left: 0 0 0
// buffer right: 0 0 0
// expect left: 0 11 0
// expect right: 25 0 12
// buffer result: 0*5
// expect result: 20 31 21 12 22
StructuredBuffer<uint> choice, first, second;
RWStructuredBuffer<uint> left, right, result;

struct Route {
  uint at;
  StructuredBuffer<uint> from;
  RWStructuredBuffer<uint> to;
  void copy() { to[at] = from[at]; }
};
static StructuredBuffer<uint> remembered;
static uint calls = 0;

StructuredBuffer<uint> pick(bool other) {
  if (other) return second;
  return first;
}
StructuredBuffer<uint> counted() { ++calls; return first; }
void give(out StructuredBuffer<uint> buffer) { buffer = second; }

[numthreads(1, 1, 1)]
void main() {
  result[0] = pick(choice[0])[0];

  StructuredBuffer<uint> both[2] = {first, second};
  result[1] = both[choice[1]][0] + both[choice[0]][1];

  RWStructuredBuffer<uint> target = left;
  if (choice[0] != 0) target = right;
  target[0] = 20;
  InterlockedAdd(target[0], 5);

  Route routes[2] = {{1, first, left}, {2, first, right}};
  for (int i = 0; i < 2; ++i) routes[i].copy();

  StructuredBuffer<uint> given = first;
  give(given);
  result[2] = given[1];
  result[3] = counted()[1] + calls;
  remembered = given;
  result[4] = remembered[2];
}
