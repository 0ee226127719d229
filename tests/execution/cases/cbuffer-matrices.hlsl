// Both orientations in one struct, and their products.
// buffer camera: 1.0 2.0 _ _  3.0 4.0 _ _  5.0 6.0 _ _
// buffer camera: 1.0 0.0 _ _  0.0 1.0 _ _  2.0 2.0 _ _
// buffer camera: 1.0 2.0 3.0 _  4.0 5.0 6.0 _  7.0 8.0 10.0 _
// expect result: 531.0 642.0  21.0 43.0 65.0  11.0 14.0  4.0 6.0  102.0 169.0 741.0 321.0
struct Matrices { float2x3 byColumns; row_major float3x2 byRows; float3x3 square; };
struct Camera { Matrices m; };
ConstantBuffer<Camera> camera;
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  float3x3 squared = mul(camera.m.square, camera.m.square);
  float values[13] = {mul(camera.m.byColumns, float3(1, 10, 100)), mul(float2(1, 10), camera.m.byColumns),
                      mul(camera.m.byColumns, camera.m.byRows)._11_21, camera.m.byColumns[zero + 1].yz,
                      squared._13 - 7, squared._33, mul(camera.m.square, float3(1, 10, 100)).x,
                      mul(float3(1, 10, 100), camera.m.square).x};
  for (int i = 0; i < 13; ++i) result[i] = values[i];
}
