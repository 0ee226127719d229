// All six stages, with each kind of subobject and of resource.
struct [raypayload] Payload {
  float3 colour : read(caller, closesthit) : write(caller, closesthit, miss);
  float3x2 frame : read(caller) : write(closesthit);
  uint steps[2] : read(caller, anyhit) : write(caller, anyhit);
};
struct Sphere { float3 normal; bool inside; };
struct Light { double power; float2 direction; };

RaytracingAccelerationStructure scene : register(t0);
Texture2D images[] : register(t0, space1);
StructuredBuffer<Light> lights : register(t1);
RWTexture2D<float4> frames[2] : register(u0);
RWStructuredBuffer<uint> queue : register(u2);
SamplerState smooth : register(s0);
cbuffer Material : register(b1) { float4 tint; uint image; }

GlobalRootSignature root = {"SRV(t0), DescriptorTable(UAV(u0, numDescriptors = 3))"};
LocalRootSignature record = {"RootConstants(num32BitConstants = 5, b1)"};
TriangleHitGroup triangles = {"cutOut", "shade"};
ProceduralPrimitiveHitGroup spheres = {"", "", "intersect"};
SubobjectToExportsAssociation recordUsers = {"record", "triangles;sky"};
RaytracingShaderConfig sizes = {44, 16};
RaytracingPipelineConfig depth = {2};
RaytracingPipelineConfig1 depthAndFlags = {2, RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES};
StateObjectConfig config = {STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS};

[shader("raygeneration")] void generate() {
  const uint3 pixel = DispatchRaysIndex();
  const RayDesc ray = {float3(pixel), 0, float3(0, 0, 1), 100};
  Payload payload = (Payload)0;
  TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, payload);
  frames[pixel.z][pixel.xy] += float4(payload.colour, payload.frame[pixel.x % 3].y + payload.steps[1]);
  queue[queue.IncrementCounter()] = pixel.x;
}

[shader("intersection")] void intersect() {
  const Sphere sphere = {ObjectRayOrigin(), true};
  ReportHit(RayTMin() + 1, 0, sphere);
}

void count(inout Payload payload, float weight) {
  payload.steps[weight > 0.5]++;
  if (weight < 0.1) IgnoreHit();
}
[shader("anyhit")] void cutOut(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
  count(payload, hit.barycentrics.x);
  AcceptHitAndEndSearch();
}

[shader("closesthit")] void shade(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
  Light light = lights[InstanceID()];
  CallShader(0, light);
  payload.colour *= images[NonUniformResourceIndex(image)].SampleLevel(smooth, light.direction, 0).rgb;
  payload.frame = (float3x2)ObjectToWorld3x4();
}

[shader("miss")] void sky(inout Payload payload) { payload.colour = tint.rgb * images[3].Load(0).r; }

[shader("callable")] void dim(inout Light light) { light.power /= 3; }
