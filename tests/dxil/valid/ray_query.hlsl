// args: -T cs_6_5
RaytracingAccelerationStructure scene;
RWTexture2D<float4> image;

float3 trace(RayDesc ray) {
  RayQuery<RAY_FLAG_CULL_BACK_FACING_TRIANGLES> query;
  query.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, ray);
  while (query.Proceed()) {
    if (query.CandidateType() == CANDIDATE_PROCEDURAL_PRIMITIVE) query.CommitProceduralPrimitiveHit(1);
    else if (query.CandidateTriangleBarycentrics().x > 0.5) query.CommitNonOpaqueTriangleHit();
  }
  if (query.CommittedStatus() == COMMITTED_NOTHING) return query.WorldRayDirection();
  return mul(query.CommittedObjectToWorld3x4(), float4(query.CommittedObjectRayOrigin(), query.CommittedRayT()));
}

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
  RayDesc ray = {float3(pixel, 0), 0, float3(0, 0, 1), 100};
  image[pixel] = trace(ray).xyzz;
}
