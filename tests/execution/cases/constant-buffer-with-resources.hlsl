// The resources are bound on their own, and take no room in the buffer.
// buffer material: 2.0 3.0 _ _  4.0
// buffer material.weights: 10.0 20.0
// texture material.layer.map r32f 2d 1x1: 5.0
// expect result: 43.0 20.0
struct Layer { Texture2D<float> map; float strength; };
struct Material { float scale; StructuredBuffer<float> weights; float bias; Layer layer; };
ConstantBuffer<Material> material : register(b1);
RWStructuredBuffer<float> result;

float shade(Layer layer) { return layer.map[uint2(0, 0)] * layer.strength; }

[numthreads(1, 1, 1)]
void main() {
  result[0] = material.weights[1] * material.scale + material.bias;
  Material copy = material;
  result[1] = shade(copy.layer);
}
