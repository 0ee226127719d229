// Each pair of expressions has the same text, or nearly, and a different value.
// buffer inputs: 1 1 5 3
// buffer result: 10 20 0*12
// expect result: 10 21 20 21 2 4294967294 0 1 7 9 8 15 6 4
StructuredBuffer<uint> inputs;
RWStructuredBuffer<uint> result;
groupshared uint tile[2];

[numthreads(1, 1, 1)] void main() {
  const uint i = inputs[0], j = inputs[1], a = inputs[2], b = inputs[3];

  const uint before = result[i];
  result[j] = before + 1;
  const uint after = result[i];
  result[2] = before;
  result[3] = after;

  result[4] = a - b;
  result[5] = b - a;
  result[6] = a < b;
  result[7] = b < a;

  // Two addresses of one element, and a store on only one path.
  tile[i] = 7;
  const uint first = tile[i];
  tile[j] = 9;
  const uint second = tile[i];
  if (a > b) tile[j] = 8;
  const uint third = tile[i];
  result[8] = first;
  result[9] = second;
  result[10] = third;

  // A loop's later iterations see its own stores.
  tile[i] = 0;
  [loop] for (uint k = 0; k < b; ++k) tile[i] += a;
  result[11] = tile[i];

  // What a branch shows holds only inside it.
  if (a < b) result[12] = a < b ? 1 : 2;
  else result[12] = a < b ? 5 : 6;
  result[13] = a < b ? 3 : 4;
}
