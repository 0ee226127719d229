// dxil-spirv lists these cases in an order that SPIR-V does not allow.
// skipped: dxil
// buffer kinds: 0..6
// expect result: 1111 1110 1100 1000 1110 20 1100
StructuredBuffer<int> kinds;
RWStructuredBuffer<int> result;

[numthreads(7, 1, 1)] void main(uint index : SV_GroupIndex) {
  int kind = kinds[index], sum = 0;
  switch (kind) {
    case 0: sum += 1; kind = 3;
    case 1:
    case 4: sum += 10;
    default: sum += 100;
    case 3: sum += 1000; break;
    case 5: sum = 20;
      if (kind == 5) break;
    case 7: sum = -1;
  }
  result[index] = sum;
}
