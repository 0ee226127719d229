// A chain this long is written without nesting, and only its first true arm may run.
// expect result: 0 131 150 -1 7
// Through dxil-spirv, this nests deeper than lavapipe allows.
// skipped: dxil
RWStructuredBuffer<int> result;

#define ARM(n) else if (key <= (n)) found = (n);
#define ARMS5(n) ARM(n) ARM(n + 1) ARM(n + 2) ARM(n + 3) ARM(n + 4)
#define ARMS25(n) ARMS5(n) ARMS5(n + 5) ARMS5(n + 10) ARMS5(n + 15) ARMS5(n + 20)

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
}
