// args: -T ms_6_5
struct Payload { uint count; float3 offsets[4]; float2x3 turn; bool flags[2][2]; };
struct Vertex { float4 position : SV_Position; float2 uv[2] : UV; };
struct Face { uint id : SV_PrimitiveID; bool culled : SV_CullPrimitive; };

[numthreads(3, 1, 1)] [outputtopology("triangle")]
void main(uint i : SV_GroupThreadID, in payload Payload task, out vertices Vertex points[3],
          out indices uint3 triangles[1], out primitives Face faces[1]) {
  SetMeshOutputCounts(3, 1);
  points[i].position = float4(task.offsets[i] + task.turn[1], 1);
  points[i].uv[i & 1][i >> 1] = 1;
  triangles[0] = uint3(0, 1, 2);
  faces[0].id = task.count;
  faces[0].culled = task.flags[1][0];
}
