// DXC's default: std140 and std430, with vectors relaxed.
// args: --layout vulkan
// buffer Frame: 1.0 2.0 3.0 4.0  5.0 _ _ _  6.0 _ _ _  7.0
// buffer items: _*8  8.0 9.0 10.0 11.0 12.0 13.0 _ _
// buffer grids: _*6 14 16 18 15 17 19
// expect result: 1.0..19.0
// DXIL has only Direct3D's layout.
// skipped: dxil
cbuffer Frame { float a; float3 b; float c[2]; float d; };
struct Item { float a; float3 b; float c[2]; };
StructuredBuffer<Item> items;
StructuredBuffer<int3x2> grids;
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main() {
  float values[19] = {a, b, c, d, items[1], grids[1]};
  for (int i = 0; i < 19; ++i) result[i] = values[i];
}
