#version 460
#extension GL_EXT_mesh_shader : require

layout(local_size_x = 3) in;
layout(triangles, max_vertices = 3, max_primitives = 1) out;

layout(location = 0) out vec2 out_uv[];

void main() {
    uint index = gl_LocalInvocationIndex;
    uvec3 group = gl_WorkGroupID;
    SetMeshOutputsEXT(3u, 1u);
    vec2 uv = vec2(index & 1u, index >> 1) * 2.0;
    vec4 value = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
    gl_MeshVerticesEXT[index].gl_Position = vec4(value.x, -value.y, value.z, value.w);
    out_uv[index] = uv;
    gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0u, 1u, 2u);
    gl_MeshPrimitivesEXT[0].gl_Layer = int(group.x);
}
