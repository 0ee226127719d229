// Needs Metal Shading Language 2.1 or later.
#if __METAL_VERSION__ >= 320
#pragma METAL fp math_mode(relaxed)
#endif
#include <metal_stdlib>
using namespace metal;

// Direct3D clamps a float to the integer's range. Metal's conversion promises nothing outside it.
template <typename To, typename From>
static To toUint(From x) {
    return select(select(To(x), To(UINT_MAX), x >= From(4294967296.0)), To(0u), x <= From(0.0));
}

struct Globals {
    float4x4 left;
    float4x4 right;
};

struct FragmentIn {
    float2 at [[user(locn0)]];
    uint2 tile [[user(locn1), flat]];
};

struct FragmentOut {
    float4 target [[color(0)]];
};

static uint hlsl_umod(uint a, uint b) {
    return select(a % max(b, 1u), 0xFFFFFFFFu, b == 0u);
}

// As SPIRV-Cross's applications expect, varyings are named by location and there is no table of sizes.
fragment FragmentOut main0(
        FragmentIn in [[stage_in]],
        constant Globals& globals [[buffer(0)]],
        depth2d_array<float> shadowRows [[texture(0)]],
        const device float4* tints [[buffer(1)]],
        sampler nearer [[sampler(0)]]) {
    FragmentOut out = {};
    float2 at = in.at;
    uint2 tile = in.tile;
    float4x4 grading = at.x < 0.0 ? float4x4(globals.left) : float4x4(globals.right);
    out.target = grading * tints[hlsl_umod(tile.x, tile.y)] * shadowRows.sample_compare(nearer, float2(at.x, 0.5), toUint<uint>(rint(precise::max(at.y, 0.0))), 0.5, int2(1, 0));
    return out;
}
