// Signed arithmetic wraps around, in every form that it can be written in.
// buffer numbers: 0x7fffffff 0x80000000 0x12345678 -7 3
// expect result: 0x80000000 0x7fffffff 0x1df4d840 0x80000000 0x80000000  0x80000001 0x80000000 0x7fffffff -2
// expect result: 0x80000000 0x80000001  0x80000002 0x1df4d841 0x1df4d840  3  -1 -1 -1 1  0x1df4d840
StructuredBuffer<int> numbers;
RWStructuredBuffer<int> result;

[numthreads(1, 1, 1)] void main() {
  int most = numbers[0], least = numbers[1], seed = numbers[2], negative = numbers[3], three = numbers[4];
  result[0] = most + 1;
  result[1] = least - 1;
  result[2] = seed * seed;
  result[3] = -least;
  result[4] = abs(least);

  int a = most, b = most, c = most;
  a += 2;
  result[5] = a;
  result[7] = b++;
  result[6] = b;
  c *= 2;
  result[8] = c;

  int2 pair = most;
  pair += int2(1, 2);
  result[9] = pair.x;
  result[10] = pair.y;
  result[11] = (++pair).y;
  result[12] = mad(seed, seed, 1);
  result[13] = dot(int2(seed, 0), int2(seed, 1));

  int steps = 0;
  for (int i = most - 2; i > 0 && steps < 9; ++i) ++steps;
  result[14] = steps;

  int2 rest = negative;
  rest %= int2(three, -three);
  result[15] = negative % three;
  result[16] = rest.x;
  result[17] = rest.y;
  result[18] = (negative & 7) % three;
  result[19] = seed;
  result[19] *= seed;
}
