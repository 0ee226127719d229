// Direct3D takes a matrix of bools for min precision, so it shares no register with its neighbours.
// buffer Frame: 7 _ _ _  1 0 _ _  8 _ _ _  0 5 _ _  1 1 _ _  9
// expect result: 7 1 0 8 0 1 1 1 9
cbuffer Frame { uint a; bool2x1 column; uint b; bool2x2 square; uint c; };
RWStructuredBuffer<uint> result;

[numthreads(1, 1, 1)]
void main() {
  uint values[9] = {a, column, b, square, c};
  for (int i = 0; i < 9; ++i) result[i] = values[i];
}
