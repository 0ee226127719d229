// A vector needs only its component's alignment, but never crosses a register.
// buffer Frame: 1.0 2.0 3.0 4.0  5.0 6.0 7.0 _  8.0 9.0 7 0
// expect result: 1.0 4.0 3.0 2.0 3.0 6.0 7.0 9.0 1.0 0.0
cbuffer Frame { float a; float3 b; float c; float2 d; float2 e; bool2 flags; };
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  result[0] = a;
  float3 reversed = b.zyx;
  for (int i = 0; i < 3; ++i) result[1 + i] = reversed[i];
  result[4] = b[zero + 1];
  result[5] = d.yx[zero + 1];
  result[6] = d.y;
  result[7] = e.y;
  result[8] = flags.x;
  result[9] = flags[zero + 1];
}
