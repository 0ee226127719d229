// buffer result: 1 2 0*5
// expect result: 2 1 5 11 3 7 2
RWStructuredBuffer<int> result;
static int shared_ = 1;

void exchange(inout int a, inout int b) { int first = a; a = b; b = first; }
int readsGlobal(inout int value) { value = 11; return shared_ + 4; }
void giveFloat(out float value) { value = 3.75; }
void giveTwo(out int2 value) { value = int2(7, 2); }

[numthreads(1, 1, 1)]
void main() {
  exchange(result[0], result[1]);
  result[2] = readsGlobal(shared_);
  result[3] = shared_;
  giveFloat(result[4]);
  int3 v = 0;
  giveTwo(v.zx);
  result[5] = v.z;
  result[6] = v.x;
}
