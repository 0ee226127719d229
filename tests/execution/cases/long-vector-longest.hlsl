// Mesa's OpenGL takes too long over local arrays of this size.
// skipped: es opengl
// expect sums: 2046 1047552
RWStructuredBuffer<uint> sums : register(u0);

[numthreads(1, 1, 1)]
void main() {
  vector<uint, 1024> numbers;
  for (uint i = 0; i < 1024; ++i) numbers[i] = i;
  numbers *= 2;
  sums[0] = numbers[1023];
  sums[1] = dot(numbers, 1);
}
