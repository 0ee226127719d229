// Every operation that shader model 6.9 adds for rays.
struct [raypayload] Payload {
  float3 light : read(caller, closesthit, miss) : write(caller, closesthit, miss);
};
struct Attributes { float2 uv; uint face; };
struct Path { dx::HitObject hit; float weight; };

RaytracingPipelineConfig1 config = {1, RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS};
RaytracingAccelerationStructure scene;
reordercoherent RWStructuredBuffer<float> results;

Path start(RayDesc ray, inout Payload payload) {
  Path path = {dx::HitObject::TraceRay(scene, RAY_FLAG_FORCE_OMM_2_STATE, 0xFF, 0, 1, 0, ray, payload), 2};
  return path;
}

float describe(dx::HitObject hit) {
  float sum = hit.IsHit() + hit.IsMiss() + hit.IsNop() + hit.GetRayFlags() + hit.GetRayTMin() + hit.GetRayTCurrent();
  sum += hit.GetWorldRayOrigin().y + hit.GetWorldRayDirection().z;
  sum += hit.GetObjectRayOrigin().x + hit.GetObjectRayDirection().y;
  sum += hit.GetObjectToWorld3x4()[1][3] + hit.GetWorldToObject4x3()[3][2];
  sum += hit.GetGeometryIndex() + hit.GetInstanceIndex() + hit.GetInstanceID() + hit.GetPrimitiveIndex();
  return sum + hit.GetHitKind() + hit.GetShaderTableIndex() + hit.LoadLocalRootTableConstant(8);
}

[shader("raygeneration")]
void generate() {
  Payload payload = (Payload)0;
  const RayDesc ray = {0, 0, 0, 0, 0, 0, 1, 9};
  dx::HitObject best = start(ray, payload).hit;

  RayQuery<RAY_FLAG_FORCE_OMM_2_STATE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query;
  query.TraceRayInline(scene, 0, 0xFF, ray);
  query.Proceed();
  Attributes attributes = {1, 2, 3};
  dx::HitObject others[3];
  others[0] = dx::HitObject::FromRayQuery(query);
  others[1] = dx::HitObject::FromRayQuery(query, 5, attributes);
  if (results[9] > 0) others[2] = dx::HitObject::MakeMiss(1, 2, ray);
  for (uint i = 0; i < DispatchRaysIndex().x; ++i)
    if (others[i].GetRayTCurrent() < best.GetRayTCurrent()) best = others[i];

  results[1] = 1;
  Barrier(results, REORDER_SCOPE);
  dx::MaybeReorderThread(best);
  dx::MaybeReorderThread(3, 4);
  dx::MaybeReorderThread(best, 5, 6);
  best.SetShaderTableIndex(4);
  best.GetAttributes(attributes);
  dx::HitObject::Invoke(best, payload);
  results[0] = payload.light.x + attributes.face + describe(best);
}

[shader("miss")]
void sky(inout Payload payload) {
  dx::HitObject nothing;
  dx::HitObject::Invoke(nothing, payload);
}
