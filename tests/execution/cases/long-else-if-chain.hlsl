// Chains this long are written without nesting, and only their first true arm may run.
// dxil-spirv nests them again, and lavapipe follows only 80 levels.
// skipped: dxil
// expect result: 0 131 150 -1 7 0 131 -1 -1 0
RWStructuredBuffer<int> result;

#define ARM(n) else if (key <= (n)) found = (n);
#define ARMS5(n) ARM(n) ARM(n + 1) ARM(n + 2) ARM(n + 3) ARM(n + 4)
#define ARMS25(n) ARMS5(n) ARMS5(n + 5) ARMS5(n + 10) ARMS5(n + 15) ARMS5(n + 20)

#define PICK(n) key <= (n) ? (n) :
#define PICKS5(n) PICK(n) PICK(n + 1) PICK(n + 2) PICK(n + 3) PICK(n + 4)
#define PICKS25(n) PICKS5(n) PICKS5(n + 5) PICKS5(n + 10) PICKS5(n + 15) PICKS5(n + 20)

int pick(int key) { return PICKS25(0) PICKS25(25) PICKS25(50) PICKS25(75) PICKS25(100) PICKS5(125) PICKS5(130) -1; }

int classify(int key) {
  int found = 7;
  for (int once = 0; once < 1; ++once) {
    if (key < 0) break;
    ARMS25(0) ARMS25(25) ARMS25(50) ARMS25(75) ARMS25(100) ARMS25(125) ARM(150)
    else found = -1;
  }
  return found;
}

[numthreads(5, 1, 1)]
void main(uint i : SV_GroupIndex) {
  const int keys[5] = {0, 131, 150, 151, -4};
  result[i] = classify(keys[i]);
  result[5 + i] = pick(keys[i]);
}
