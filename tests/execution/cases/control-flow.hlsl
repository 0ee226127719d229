// expect result: 111 110 100 -1 9 1 12 5
RWStructuredBuffer<int> result;
static int calls = 0;

bool counted() { ++calls; return true; }

int fallThrough(int selector) {
  int sum = 0;
  switch (selector) {
    case 0: sum += 1;
    case 1: sum += 10;
    case 2: sum += 100; break;
    default: return -1;
  }
  return sum;
}

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  for (int i = 0; i < 4; ++i) result[i] = fallThrough(i);
  int odd = 0, n = zero;
  do {
    if (n % 2 == 0) continue;
    odd += n;
  } while (++n < 6);
  result[4] = odd;
  bool unused = (zero == 1 && counted()) || counted() || counted();
  result[5] = calls;
  int step = 1;
  int2 ordered = int2(step++, step++);
  result[6] = ordered.x * 10 + ordered.y;
  switch (zero) {
    case 0: result[7] = 5;
    default: {}
  }
  switch (zero) {
    case 1: result[7] = 6;
    case 2: int unset;
  }
}
