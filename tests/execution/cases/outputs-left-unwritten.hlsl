// buffer result: 0*7
// expect result: 1 2 3 4 5 7 8
RWStructuredBuffer<int> result;

// As in DXC, a local keeps what the callee leaves alone.
struct Pair { int first, second; };
void setSecond(out Pair pair) { pair.second = 2; }
void setIf(bool wanted, out int value) { if (wanted) value = -1; }
void passOn(bool wanted, out int value) { setIf(wanted, value); }
void leaveEarly(uint count, out int value) {
  for (uint i = 0; i <= count; ++i)
    if (i == count) return;
  value = -1;
}
void addTo(out int value) { value += 1; }
void setEither(bool which, out int value) { if (which) value = -1; else value = 8; }

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  Pair pair = {1, 0};
  setSecond(pair);
  result[0] = pair.first;
  result[1] = pair.second;

  int values[5] = {3, 4, 5, 6, 7};
  setIf(zero > 0, values[0]);
  passOn(zero > 0, values[1]);
  leaveEarly(zero, values[2]);
  addTo(values[3]);
  setEither(zero > 0, values[4]);
  for (int i = 0; i < 5; ++i) result[2 + i] = values[i];
}
