struct [raypayload] Payload {
  float4 colour : write(closesthit, miss) : read(caller);
  float lost : write(miss);  // error[payload-access]: 'miss' writes 'lost', but no later stage reads it
  float early : write(miss) : read(anyhit, caller);  // error[payload-access]: 'anyhit' reads 'early'
  float split : write(caller) : read(miss) : read(anyhit);  // error[payload-access]: already has a 'read'
};

RWStructuredBuffer<float2> points;
RWByteAddressBuffer bytes;
RaytracingAccelerationStructure scene;
[[vk::push_constant]] [[vk::binding(1)]] RayDesc pushed;  // error[attribute]: cannot be used together

namespace near { static const int depth = 1; }
namespace far { static const int depth = 2; }
struct Counter { void add(inout int total) { ++total; } };

void use(const int total) {
  points.Load(0).x = 1;  // error[not-assignable]: 'Load' gives a copy
  bytes.InterlockedAdd<int>(0, 1);  // error[template-arguments]: takes no template arguments
  RayQuery<0> query;
  query.TraceRayInline(scene, RAY_FLAG_FORCE_OMM_2_STATE, 0, (RayDesc)0);  // error[opacity-micromaps]: shader model 6.9
  Counter counter;
  counter.add(total);  // warning[parameter-usage]: 'total' is const
  using namespace near;
  using namespace far;
  int which = depth;  // error[ambiguous-name]: write the one that is meant
}
