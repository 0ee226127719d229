// As root constants, these are packed like a cbuffer.
// buffer draw: 1.0 2.0 3.0 4.0  5.0 _ _ _  6.0 7.0
// expect result: 1.0..7.0
// dxil-spirv does not translate this case's DXIL faithfully.
// skipped: dxil
struct Draw { float scale; float3 offset; float fade[2]; float depth; };
[[vk::push_constant]] ConstantBuffer<Draw> draw;
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main() {
  float values[7] = {(Draw)draw};
  for (int i = 0; i < 7; ++i) result[i] = values[i];
}
