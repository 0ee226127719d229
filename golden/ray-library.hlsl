// args: -T lib_6_5
// targets: spirv
struct Payload { float distance; };

RaytracingAccelerationStructure scene : register(t0);
RWTexture2D<float> depths : register(u1);

[shader("raygeneration")]
void generate() {
  const uint2 pixel = DispatchRaysIndex().xy;
  RayDesc ray = {float3(pixel, 0), 0, float3(0, 0, 1), 100};
  Payload payload = {-1};
  TraceRay(scene, RAY_FLAG_FORCE_OPAQUE, 0xFF, 0, 1, 0, ray, payload);
  depths[pixel] = payload.distance;
}

[shader("closesthit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
  payload.distance = RayTCurrent();
}
