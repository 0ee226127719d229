// Needs Metal Shading Language 3.0 or later.
#if __METAL_VERSION__ >= 320
#pragma METAL fp math_mode(relaxed)
#endif
#include <metal_stdlib>
#include <metal_raytracing>
using namespace metal;

template <typename T>
struct Descriptor {
    T value;
};

using RayQuery = raytracing::intersection_query<raytracing::instancing, raytracing::triangle_data>;

static raytracing::intersection_params toRayParams(uint flags) {
    using namespace raytracing;
    intersection_params params;
    if (flags & 0x1) params.force_opacity(forced_opacity::opaque);
    if (flags & 0x2) params.force_opacity(forced_opacity::non_opaque);
    if (flags & 0x4) params.accept_any_intersection(true);
    if (flags & 0x10) params.set_triangle_cull_mode(triangle_cull_mode::back);
    if (flags & 0x20) params.set_triangle_cull_mode(triangle_cull_mode::front);
    if (flags & 0x40) params.set_opacity_cull_mode(opacity_cull_mode::opaque);
    if (flags & 0x80) params.set_opacity_cull_mode(opacity_cull_mode::non_opaque);
    if (flags & 0x100) params.set_geometry_cull_mode(geometry_cull_mode::triangle);
    if (flags & 0x200) params.set_geometry_cull_mode(geometry_cull_mode::bounding_box);
    return params;
}

struct Material {
    uint albedo;
    uint shadow;
    float3 toSun;
};

struct FragmentIn {
    float3 world [[user(POSITION0)]];
    interpolant<float2, interpolation::perspective> uv [[user(TEXCOORD0)]];
};

struct FragmentOut {
    float4 target [[color(0)]];
};

struct RayDesc {
    float3 Origin;
    float TMin;
    float3 Direction;
    float TMax;
};

constant float kReach_override [[function_constant(3)]];
constant float kReach = is_function_constant_defined(kReach_override) ? kReach_override : 100.0;

static float4 main_body(
        float3 world,
        constant Material& material,
        raytracing::instance_acceleration_structure scene,
        sampler trilinear,
        sampler less,
        const device Descriptor<texture2d<float>>* heap_Texture2D_float4,
        const device Descriptor<depth2d_array<float>>* heap_Texture2DArray_float,
        thread float2& uv,
        thread RayQuery& query,
        thread FragmentIn& in) {
    float2 uv_2 = uv;
    uint colours = material.albedo;
    uint depths = material.shadow;
    float4 colour = heap_Texture2D_float4[colours].value.sample(trilinear, in.uv.interpolate_at_centroid());

    RayDesc ray = {world, 0.01, material.toSun, kReach};
    query.reset(raytracing::ray(ray.Origin, ray.Direction, ray.TMin, ray.TMax), scene, 255u, toRayParams(5u));
    query.next();
    if (uint(query.get_committed_intersection_type()) != 0u) {
        return float4(0.0);
    }
    return colour * heap_Texture2DArray_float[depths].value.sample_compare(less, uv_2, 1u, world.z, level(0.0));
}

fragment FragmentOut main0(
        FragmentIn in [[stage_in]],
        constant Material& material [[buffer(0)]],
        raytracing::instance_acceleration_structure scene [[buffer(1)]],
        sampler trilinear [[sampler(0)]],
        sampler less [[sampler(1)]],
        const device void* resourceHeap [[buffer(2)]]) {
    auto heap_Texture2D_float4 = static_cast<const device Descriptor<texture2d<float>>*>(resourceHeap);
    auto heap_Texture2DArray_float = static_cast<const device Descriptor<depth2d_array<float>>*>(resourceHeap);
    float3 world = {};
    float2 uv = {};
    RayQuery query;
    FragmentOut out = {};
    world = in.world;
    uv = in.uv.interpolate_at_center();
    out.target = main_body(world, material, scene, trilinear, less, heap_Texture2D_float4, heap_Texture2DArray_float, uv, query, in);
    return out;
}
