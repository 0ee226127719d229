// Needs Metal Shading Language 3.0 or later.
#if __METAL_VERSION__ >= 320
#pragma METAL fp math_mode(relaxed)
#endif
#include <metal_stdlib>
using namespace metal;

// As in Direct3D, past the end a read gives zero and a write does nothing.
template <typename T, typename Pointer = const device T*>
struct StructuredBuffer {
    Pointer data;
    uint size;

    uint length() const { return size / uint(sizeof(T)); }
    T operator[](uint i) const {
        if (i < length()) return data[i];
        return T{};
    }
    void store(uint i, T value) const {
        if (i < length()) data[i] = value;
    }
};

struct Camera {
    float4x4 worldToClip;
};

struct Payload {
    uint first;
};

struct VertexOut {
    float4 position [[position]];
    float clipDistance [[clip_distance]] [1];
    float clip0 [[user(clip0)]];
};

struct PrimitiveOut {
    uint primitiveID [[primitive_id]];
};

static void Expand_body(
        uint corner,
        constant Camera& camera,
        StructuredBuffer<packed_float3> positions,
        const object_data Payload& work,
        threadgroup array<VertexOut, 3>& vertices,
        threadgroup array<PrimitiveOut, 1>& primitives,
        threadgroup array<uint3, 1>& indices,
        threadgroup uint2& meshCounts) {
    meshCounts = uint2(3u, 1u);
    vertices[corner].position = camera.worldToClip * float4(float3(positions[work.first + corner]), 1.0);
    vertices[corner].clipDistance[0] = 1.0;
    indices[0u] = uint3(0u, 1u, 2u);
    primitives[0u].primitiveID = work.first / 3u;
}

struct Space0 {
    constant Camera* camera [[id(0)]];
    const device packed_float3* positions [[id(1)]];
};

using MeshOutput = mesh<VertexOut, PrimitiveOut, 3, 1, topology::triangle>;

// Dispatch with threadgroups of 3 x 1 x 1.
[[max_total_threads_per_threadgroup(3)]]
[[mesh]] void Expand(
        MeshOutput meshOutput,
        const object_data Payload& work [[payload]],
        uint groupIndex [[thread_index_in_threadgroup]],
        constant uint* bufferSizes [[buffer(1)]],
        constant Space0& space0 [[buffer(0)]]) {
    constant Camera& camera = *space0.camera;
    StructuredBuffer<packed_float3> positions = {space0.positions, bufferSizes[0]};
    threadgroup array<VertexOut, 3> vertices;
    threadgroup array<PrimitiveOut, 1> primitives;
    threadgroup array<uint3, 1> indices;
    threadgroup uint2 meshCounts;
    meshCounts = uint2(0u);
    threadgroup_barrier(mem_flags::mem_threadgroup);
    Expand_body(groupIndex, camera, positions, work, vertices, primitives, indices, meshCounts);

    threadgroup_barrier(mem_flags::mem_threadgroup);
    if (groupIndex == 0u) meshOutput.set_primitive_count(meshCounts.y);
    for (uint meshElement = groupIndex; meshElement < meshCounts.x; meshElement += 3u) {
        vertices[meshElement].clip0 = vertices[meshElement].clipDistance[0];
        meshOutput.set_vertex(meshElement, vertices[meshElement]);
    }
    for (uint meshElement = groupIndex; meshElement < meshCounts.y; meshElement += 3u) {
        meshOutput.set_primitive(meshElement, primitives[meshElement]);
        meshOutput.set_index(meshElement * 3u + 0u, uchar(indices[meshElement].x));
        meshOutput.set_index(meshElement * 3u + 1u, uchar(indices[meshElement].y));
        meshOutput.set_index(meshElement * 3u + 2u, uchar(indices[meshElement].z));
    }
}
