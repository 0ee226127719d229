// args: -T ps_6_6
// targets: msl

[[vk::constant_id(3)]] const float kReach = 100;

cbuffer Material { uint albedo; uint shadow; float3 toSun; };
RaytracingAccelerationStructure scene;
SamplerState trilinear;
SamplerComparisonState less;

float4 main(float3 world : POSITION, float2 uv : TEXCOORD0) : SV_Target {
  Texture2D<float4> colours = ResourceDescriptorHeap[albedo];
  Texture2DArray<float> depths = ResourceDescriptorHeap[shadow];
  float4 colour = colours.Sample(trilinear, EvaluateAttributeCentroid(uv));

  RayDesc ray = {world, 0.01, toSun, kReach};
  RayQuery<RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH> query;
  query.TraceRayInline(scene, RAY_FLAG_FORCE_OPAQUE, 0xFF, ray);
  query.Proceed();
  if (query.CommittedStatus() != COMMITTED_NOTHING) return 0;
  return colour * depths.SampleCmpLevelZero(less, float3(uv, 1), world.z);
}
