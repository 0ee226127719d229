// needs: int64
// refused: es webgpu
// expect result: 1 2 3
// dxil-spirv does not translate this case's DXIL faithfully.
// skipped: dxil
RWStructuredBuffer<int> result;

int classify(uint64_t key) {
  switch (key) {
    case 1: return 1;
    case 0x100000001ull: return 2;
    default: return 3;
  }
}

[numthreads(3, 1, 1)]
void main(uint index : SV_GroupIndex) { result[index] = classify((uint64_t(index) << 32) + 1); }
