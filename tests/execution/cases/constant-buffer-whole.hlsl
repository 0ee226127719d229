// An array of constant buffers, one of them passed on as a value; with a base class, bit-fields and an empty member.
// buffer materials[0]: 0*8
// buffer materials[1]: 1.0 2.0 3.0 4.0  0xf5 1
// expect result: 1.0..5.0 -1.0 1.0
struct Empty {};
struct Base { float roughness; };
struct Material : Base { float3 tint; Empty nothing; uint layer : 4; int bias : 4; bool lit; };
ConstantBuffer<Material> materials[2];
RWStructuredBuffer<float> result;

void write(Material material) {
  float values[7] = {material.roughness, material.tint, material.layer, material.bias, material.lit};
  for (int i = 0; i < 7; ++i) result[i] = values[i];
}

[numthreads(1, 1, 1)]
void main() { write(materials[1]); }
