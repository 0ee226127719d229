#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_ray_tracing : require

struct Shadow {
    bool blocked;
};

struct Payload {
    vec3 colour;
};

struct BuiltInTriangleIntersectionAttributes {
    vec2 barycentrics;
};

struct RayDesc {
    vec3 Origin;
    float TMin;
    vec3 Direction;
    float TMax;
};

layout(set = 0, binding = 100) uniform accelerationStructureEXT scene;
layout(set = 1, binding = 100) uniform texture2D materials[];
layout(set = 0, binding = 200) uniform sampler smoothly;

layout(location = 0) rayPayloadEXT Shadow rayPayload;
layout(location = 1) rayPayloadInEXT Payload payload;
hitAttributeEXT BuiltInTriangleIntersectionAttributes hit;

void main() {
    BuiltInTriangleIntersectionAttributes hit_2 = hit;
    RayDesc ray = RayDesc(gl_WorldRayOriginEXT + gl_WorldRayDirectionEXT * gl_RayTmaxEXT, 0.01, vec3(0.0, 1.0, 0.0), 100.0);
    Shadow shadow = Shadow(true);
    rayPayload = shadow;
    traceRayEXT(scene, 8u, 0xFFu, 0u, 1u, 1u, ray.Origin, ray.TMin, ray.Direction, ray.TMax, 0);
    shadow = rayPayload;
    if (!shadow.blocked) {
        payload.colour = textureLod(nonuniformEXT(sampler2D(materials[nonuniformEXT(uint(gl_InstanceCustomIndexEXT))], smoothly)), hit_2.barycentrics, 0.0).rgb;
    }
}
