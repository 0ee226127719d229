// buffer first: 1 2
// buffer second: 10 20
// buffer tables.scale: 3
// expect result: 3 30 60 2
struct Tables { StructuredBuffer<int> scale; };
struct Reader {
  StructuredBuffer<int> from;
  int sum() { return from[0] + from[1]; }
};
StructuredBuffer<int> first, second;
Tables tables;
RWStructuredBuffer<int> result;

StructuredBuffer<int> choose(bool wantsSecond) {
  if (wantsSecond) return second;
  return first;
}

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  for (uint i = zero; i < 2; ++i) {
    Reader reader = {choose(i == 1)};
    result[i] = reader.sum();
  }
  result[2] = second[1] * tables.scale[0];
  StructuredBuffer<int> local = first;
  result[3] = local[1];
}
