// Needs Metal Shading Language 2.1 or later.
#if __METAL_VERSION__ >= 320
#pragma METAL fp math_mode(relaxed)
#endif
#include <metal_stdlib>
using namespace metal;

struct ControlPoint_storage {
    packed_float3 POSITION0;
};

struct PatchConstants {
    array<float, 4> SV_TESSFACTOR0;
    array<float, 2> SV_INSIDETESSFACTOR0;
};

struct VertexIn {
    float3 position [[attribute(0)]];
};

struct Point {
    float3 position;
};

struct Factors {
    array<float, 4> edges;
    array<float, 2> inside;
};

static Point Subdivide_body(array<Point, 2> diagonal, uint corner) {
    Point result = diagonal[corner / 2u];
    result.position.x = diagonal[corner % 2u].position.x;
    return result;
}

static Factors measure(array<Point, 4> corners) {
    float value = distance(corners[0].position, corners[2].position);
    return Factors{array<float, 4>{value, value, value, value}, array<float, 2>{value, value}};
}

// In the render pipeline's descriptor, set:
//     tessellationPartitionMode = MTLTessellationPartitionModeFractionalOdd
//     tessellationOutputWindingOrder = MTLWindingCounterClockwise
//     maxTessellationFactor = 64
// Dispatch with threadgroups of 2 x 1 x 1.
[[max_total_threads_per_threadgroup(2)]]
kernel void Subdivide(
        VertexIn in [[stage_in]],
        uint threadIndex [[thread_index_in_threadgroup]],
        uint patchId [[threadgroup_position_in_grid]],
        device half* tessellationFactors [[buffer(0)]],
        device ControlPoint_storage* controlPoints [[buffer(1)]],
        device PatchConstants* patchConstants [[buffer(2)]]) {
    threadgroup array<packed_float3, 2> in_position;
    in_position[threadIndex] = in.position;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    for (uint controlPointId = threadIndex; controlPointId < 4u; controlPointId += 2u) {
        array<Point, 2> diagonal;
        for (int i = 0; i < 2; ++i) {
            diagonal[i].position = float3(in_position[i]);
        }
        Point result = Subdivide_body(diagonal, controlPointId);
        controlPoints[patchId * 4u + controlPointId].POSITION0 = result.position;
    }
    threadgroup_barrier(mem_flags::mem_device | mem_flags::mem_texture);
    if (threadIndex == 0u) {
        array<Point, 4> corners;
        for (int i = 0; i < 4; ++i) {
            corners[i].position = float3(controlPoints[patchId * 4u + uint(i)].POSITION0);
        }
        Factors result = measure(corners);
        patchConstants[patchId].SV_TESSFACTOR0[0] = result.edges[0];
        patchConstants[patchId].SV_TESSFACTOR0[1] = result.edges[1];
        patchConstants[patchId].SV_TESSFACTOR0[2] = result.edges[2];
        patchConstants[patchId].SV_TESSFACTOR0[3] = result.edges[3];
        patchConstants[patchId].SV_INSIDETESSFACTOR0[0] = result.inside[0];
        patchConstants[patchId].SV_INSIDETESSFACTOR0[1] = result.inside[1];
        tessellationFactors[patchId * 6u + 0u] = half(patchConstants[patchId].SV_TESSFACTOR0[0]);
        tessellationFactors[patchId * 6u + 1u] = half(patchConstants[patchId].SV_TESSFACTOR0[1]);
        tessellationFactors[patchId * 6u + 2u] = half(patchConstants[patchId].SV_TESSFACTOR0[2]);
        tessellationFactors[patchId * 6u + 3u] = half(patchConstants[patchId].SV_TESSFACTOR0[3]);
        tessellationFactors[patchId * 6u + 4u] = half(patchConstants[patchId].SV_INSIDETESSFACTOR0[0]);
        tessellationFactors[patchId * 6u + 5u] = half(patchConstants[patchId].SV_INSIDETESSFACTOR0[1]);
    }
}
