// A tbuffer is packed as a cbuffer is.
// buffer Bones: 1.0 2.0 _ _  3.0 4.0 5.0 6.0  7.0 8.0 9.0
// expect result: 1.0..9.0
// dxil-spirv does not translate this case's DXIL faithfully.
// skipped: dxil
tbuffer Bones { float2 weights[2]; float2 bias; float3 origin; };
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main() {
  float values[9] = {weights, bias, origin};
  for (int i = 0; i < 9; ++i) result[i] = values[i];
}
