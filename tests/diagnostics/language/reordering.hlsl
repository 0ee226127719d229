// args: -T lib_6_9
struct Holder { dx::HitObject hit; };
dx::HitObject supplied;              // error[uniform-type]: cannot supply
groupshared Holder together;         // error[groupshared]: cannot hold
StructuredBuffer<Holder> stored;     // error[resource-element]: not plain data
RaytracingAccelerationStructure scene;

void use(dx::HitObject hit, const dx::HitObject fixed) {
  Holder holder;
  dx::HitObject::Invoke(hit, holder);    // error[argument-type]: a struct of numbers
  dx::HitObject::FromRayQuery(hit);      // error[argument-type]: a RayQuery
  dx::MaybeReorderThread(1);             // error[argument-type]: 'dx::HitObject'
  MaybeReorderThread(1, 2);              // error[undeclared-name]: MaybeReorderThread
  fixed.SetShaderTableIndex(1);          // error: const
  hit.GetInstanceId();                   // error[unknown-member]: did you mean 'GetInstanceID'
  hit.GetClusterID();                    // error[shader-model]: preview of shader model 6.10

  RayQuery<RAY_FLAG_FORCE_OMM_2_STATE> forced;  // error[opacity-micromaps]: needs RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS
  RayQuery<0> plain;
  plain.TraceRayInline(scene, RAY_FLAG_FORCE_OMM_2_STATE, 0, (RayDesc)0);  // error[opacity-micromaps]: second argument
}

//--- -T lib_6_9
struct [raypayload] Payload;
struct [raypayload] Payload { float light : read(caller) : write(miss); };
[shader("miss")] void sky(inout Payload payload) {
  dx::MaybeReorderThread(1, 1);          // error: 'MaybeReorderThread'
  Barrier(UAV_MEMORY, REORDER_SCOPE);    // error: a barrier with REORDER_SCOPE
  payload.light = dx::HitObject::MakeNop().IsHit();
}

//--- -T lib_6_8
void use() {
  RayQuery<0, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query;  // error[opacity-micromaps]: shader model 6.9
  Barrier(UAV_MEMORY, REORDER_SCOPE);    // error[barrier-flags]: 8 is not
}

//--- -T lib_6_9 --target spirv
[shader("raygeneration")] void castRays() {
  dx::HitObject best;
  for (uint i = 0; i < DispatchRaysIndex().x; ++i) {
    dx::HitObject next = dx::HitObject::MakeMiss(0, i, (RayDesc)0);
    if (i % 2) best = next;              // error[hit-object-copy]: this needs a second one
  }
  dx::MaybeReorderThread(best);
}

//--- -T lib_6_9 --target spirv
dx::HitObject again(dx::HitObject old) {
  dx::HitObject made = dx::HitObject::MakeMiss(0, 1, (RayDesc)0);
  made.SetShaderTableIndex(old.GetShaderTableIndex());
  return made;
}
[shader("raygeneration")] void castRays() {
  dx::HitObject hit;
  hit = again(hit);                      // error[hit-object-copy]: while it still needs it
}

//--- -T lib_6_9 --target spirv --spirv-extension KHR --spirv-extension SPV_NV_shader_invocation_reorder
[shader("raygeneration")] void castRays() {
  dx::HitObject hit;
  hit.SetShaderTableIndex(1);            // error[reordering-extension]: needs SPV_EXT_shader_invocation_reorder
}

//--- -T cs_6_9 --target msl
RaytracingAccelerationStructure scene;
[numthreads(1, 1, 1)] void main() {
  RayQuery<0, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query;
  query.TraceRayInline(scene, 0, 0xFF, (RayDesc)0);  // error: opacity micromaps
}
