// Needs Metal Shading Language 2.1 or later.
#if __METAL_VERSION__ >= 320
#pragma METAL fp math_mode(relaxed)
#endif
#include <metal_stdlib>
using namespace metal;

struct Blur {
    int radius;
    packed_int2 direction;
};

// Dispatch with threadgroups of 8 x 8 x 1.
[[max_total_threads_per_threadgroup(64)]]
kernel void main0(
        uint3 dispatchThreadID [[thread_position_in_grid]],
        constant Blur& blur [[buffer(0)]],
        texture2d<float> source [[texture(0)]],
        texture2d<float, access::write> result [[texture(1)]]) {
    int2 pixel = int2(dispatchThreadID.xy);
    float4 sum = float4(0.0);
    for (int i = int(-uint(blur.radius)); i <= blur.radius; ++i) {
        sum += source.read(uint2(pixel) + uint(i) * uint2(int2(blur.direction)));
    }
    result.write(sum / float(int(2u * uint(blur.radius) + 1u)), uint2(pixel));
}
