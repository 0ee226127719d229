// args: -T ms_6_5 --metal-argument-buffers
// targets: msl

struct Payload { uint first; };
struct Vertex { float4 position : SV_Position; float fade : SV_ClipDistance; };
struct Face { uint id : SV_PrimitiveID; };

StructuredBuffer<float3> positions : register(t0);
cbuffer Camera : register(b0) { float4x4 worldToClip; };

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void Expand(uint corner : SV_GroupIndex, in payload Payload work, out vertices Vertex corners[3],
            out indices uint3 triangles[1], out primitives Face faces[1]) {
  SetMeshOutputCounts(3, 1);
  corners[corner].position = mul(worldToClip, float4(positions[work.first + corner], 1));
  corners[corner].fade = 1;
  triangles[0] = uint3(0, 1, 2);
  faces[0].id = work.first / 3;
}
