// The stages that have profiles of their own, side by side.
struct Point { float4 position : SV_Position; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
struct Task { float4 offset; };
Texture2D image : register(t0);
SamplerState smooth : register(s0);
RWBuffer<float4> results : register(u0);
RaytracingAccelerationStructure scene : register(t1);
groupshared Task task;
groupshared float large[8000], alsoLarge[8000];

[shader("vertex")] Point vertex(float4 position : POSITION) { return (Point)position; }

Factors factors(InputPatch<Point, 3> patch, uint id : SV_PrimitiveID) { return (Factors)(patch[1].position.x + id); }
[shader("hull")] [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("factors")]
Point hull(InputPatch<Point, 3> patch, uint i : SV_OutputControlPointID) { return patch[i]; }

[shader("domain")] [domain("tri")]
Point domain(Factors given, float3 at : SV_DomainLocation, OutputPatch<Point, 3> patch) {
  return (Point)(patch[0].position * at.x * given.inside);
}

[shader("geometry")] [maxvertexcount(1)]
void geometry(point Point given[1], inout PointStream<Point> stream) { stream.Append(given[0]); }

[shader("pixel")] [earlydepthstencil] float4 pixel(Point given) : SV_Target {
  if (given.position.x < 4) discard;
  return image.Sample(smooth, given.position.xy);
}

[shader("compute")] [numthreads(4, 1, 1)] void compute(uint i : SV_GroupIndex) {
  RayQuery<RAY_FLAG_NONE> query;
  query.TraceRayInline(scene, 0, 0xFF, (RayDesc)1);
  large[i] = query.Proceed();
  results[i] += large[i ^ 1];
}

[shader("compute")] [numthreads(4, 1, 1)] void other(uint i : SV_GroupIndex) {
  alsoLarge[i] = WaveActiveSum(i);
  results[i] = alsoLarge[i ^ 1];
}

[shader("amplification")] [numthreads(1, 1, 1)] void amplify() {
  task.offset = 1;
  DispatchMesh(1, 1, 1, task);
}

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("triangle")]
void mesh(in payload Task given, out vertices Point points[3], out indices uint3 corners[1]) {
  SetMeshOutputCounts(3, 1);
  for (uint i = 0; i < 3; ++i) points[i].position = given.offset * i;
  corners[0] = uint3(0, 1, 2);
}
