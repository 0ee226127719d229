// buffer indices: 2 0
// expect result: 0 1 1 0
StructuredBuffer<uint> indices;
RWStructuredBuffer<uint4> result;

[numthreads(1, 1, 1)] void main() {
  bool3 flags = bool3(true, true, false);
  flags[indices[0]] = true;
  bool stored = flags[indices[1]] = false;
  result[0] = uint4(flags, stored);
}
