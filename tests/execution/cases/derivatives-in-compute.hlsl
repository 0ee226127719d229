// In a group of two dimensions, a quad is two threads by two.
// needs: compute-derivatives
// refused: es webgpu
// texture levels r32f 2d 2x2 levels=2: 1.0*4 2.0
// sampler nearest:
// expect result: 1.0 10.0 2.0 1.0 10.0 2.0 5.0 10.0 2.0 5.0 10.0 2.0
// expect result: 1.0 10.0 2.0 1.0 10.0 2.0 5.0 10.0 2.0 5.0 10.0 2.0
Texture2D<float> levels;
SamplerState nearest;
RWStructuredBuffer<float3> result;

[numthreads(4, 2, 1)]
void main(uint2 id : SV_DispatchThreadID, uint index : SV_GroupIndex) {
  const float height = id.x * id.x + 10 * id.y;
  result[index] = float3(ddx_fine(height), ddy(height), levels.Sample(nearest, float2(id)));
}
