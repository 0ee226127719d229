// buffer inputs: 1
// expect results: 0 1 0  0 1 0  4 5 6
// expect points: 4.5 5.5 6.5
StructuredBuffer<int> inputs;
RWStructuredBuffer<int3> results;
RWStructuredBuffer<float3> points;

[numthreads(1, 1, 1)]
void main() {
  int1x3 row = 0;
  row._m01_m00.yx[inputs[0]] = 1;
  results[0] = row[0];
  bool3 flags = false;
  flags.yzx.x = true;
  results[1] = flags;
  results[2] = (int3)(points[0] = float3(4.5, 5.5, 6.5));
}
