// Needs Metal Shading Language 2.1 or later.
#if __METAL_VERSION__ >= 320
#pragma METAL fp math_mode(relaxed)
#endif
#include <metal_stdlib>
using namespace metal;

struct Light {
    float3 tint;
    float exposure;
};

struct FragmentIn {
    float2 uv [[user(TEXCOORD0)]];
    float shade [[user(SHADE0)]];
};

struct FragmentOut {
    float4 target [[color(0)]];
};

static half hlsl_saturate(half a) {
    return half(precise::saturate(float(a)));
}

fragment FragmentOut main0(
        FragmentIn in [[stage_in]],
        constant Light& light [[buffer(0)]],
        texture2d<float> albedo [[texture(0)]],
        sampler smooth [[sampler(0)]]) {
    FragmentOut out = {};
    float2 uv = in.uv;
    half shade = half(in.shade);
    half3 colour = half3(albedo.sample(smooth, uv).rgb) * half3(light.tint) * hlsl_saturate(shade);
    out.target = float4(float3(colour) * 100000.0 * light.exposure, 1.0);
    return out;
}
