// buffer inputs: 1..8
// expect results: 3 8 15 24 35 48  1 0 1 0 1 0  -2 -3 -4 -5 -6 -7  4 8 12 16 20 24
// expect results: 2 3 4 5 6 7  3 4 5 6 7 8  6 8 10 12 14 16  6 7 8 9 10 11
// expect results: 7 7 7 7 7 7  1 2 3 0 1 2  5 6 7 8 9 10  1 1 2 2 3 3  9 1 0 91
ByteAddressBuffer inputs : register(t0);
RWByteAddressBuffer results : register(u1);

typedef vector<int, 6> Six;
static uint written = 0;
static Six kept;

void put(Six value) {
  results.Store(written, value);
  written += sizeof(Six);
}

Six replaceKept(Six value) {
  kept = value;
  return 4;
}

[numthreads(1, 1, 1)]
void main() {
  const Six a = inputs.Load<Six>(0), b = inputs.Load<Six>(8);
  put(a * b);
  put((a & 1) != 0);
  put(~a);
  put(a << 2);

  Six c = a + 1;
  put(c++);
  put(c);
  c *= c[0] - 1;  // The factor is read once, though its component changes first.
  put(c);
  put(c = b + 3);

  put(a[0] == 1 ? (Six)7 : b);
  put(a % 4);
  kept = a;
  put(kept + replaceKept(b));  // The left operand is read before the call changes it.
  c = a;
  c *= 0.5;
  c += a & 1;
  put(c);
  results.Store4(written, int4((a + b)[2] + 1, all(a < b), any(a == b), dot(a, a)));
}
