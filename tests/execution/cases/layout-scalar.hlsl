// Tight constant buffers, which std140 cannot declare member by member.
// args: --layout scalar
// buffer Frame: 1.0..14.0
// expect result: 1.0..10.0 11.0 13.0 12.0 14.0 9.0
// DXIL has only Direct3D's layout.
// skipped: dxil
struct Pair { float2 a; float b; };
cbuffer Frame { float a; float b[3]; Pair pairs[2]; float2x2 turn; };
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  float values[15] = {a, b, pairs, turn, pairs[zero + 1].a.y};
  for (int i = 0; i < 15; ++i) result[i] = values[i];
}
