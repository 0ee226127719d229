// args: -T ms_6_5
// targets: vulkan-glsl

struct Vertex { float4 position : SV_Position; float2 uv : TEXCOORD0; };
struct Primitive { uint layer : SV_RenderTargetArrayIndex; };

[numthreads(3, 1, 1)]
[outputtopology("triangle")]
void main(uint index : SV_GroupIndex, uint3 group : SV_GroupID, out vertices Vertex corners[3],
          out indices uint3 triangles[1], out primitives Primitive faces[1]) {
  SetMeshOutputCounts(3, 1);
  float2 uv = float2(index & 1, index >> 1) * 2;
  corners[index].position = float4(uv * 2 - 1, 0, 1);
  corners[index].uv = uv;
  triangles[0] = uint3(0, 1, 2);
  faces[0].layer = group.x;
}
