// args: -T lib_6_3
// targets: vulkan-glsl

struct Payload { float3 colour; };
struct Shadow { bool blocked; };

RaytracingAccelerationStructure scene;
Texture2D materials[] : register(t0, space1);
SamplerState smoothly;

[shader("closesthit")]
void main(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
  RayDesc ray = {WorldRayOrigin() + WorldRayDirection() * RayTCurrent(), 0.01, float3(0, 1, 0), 100};
  Shadow shadow = {true};
  TraceRay(scene, RAY_FLAG_SKIP_CLOSEST_HIT_SHADER, 0xFF, 0, 1, 1, ray, shadow);
  if (!shadow.blocked)
    payload.colour = materials[NonUniformResourceIndex(InstanceID())].SampleLevel(smoothly, hit.barycentrics, 0).rgb;
}
