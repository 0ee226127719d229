// Each stage's entry point, execution modes and built-ins.
#include "tests/spirv/assembly.h"

namespace hlsl2x::test {
namespace {

TEST(PixelShader, DeclaresItsSystemValuesAndInterpolation) {
  const std::string text = assembly(R"(
      struct In {
        centroid noperspective float2 uv : UV;
        uint material : MATERIAL;
        uint coverage : SV_Coverage;
        float3 weights : SV_Barycentrics;
        nointerpolation float corner : CORNER;
      };
      float4 main(In input, out float depth : SV_DepthLessEqual, out uint mask : SV_Coverage) : SV_Target {
        depth = input.weights.x + GetAttributeAtVertex(input.corner, 1);
        mask = input.coverage & input.material;
        return EvaluateAttributeSnapped(input.uv, int2(-2, 3)).xyyx;
      })",
                                    "-T ps_6_1");
  for (const char* part : {"%in_var_UV Centroid", "%in_var_UV NoPerspective", "%in_var_MATERIAL Flat", "SampleMask",
                           "BaryCoordKHR", "%in_var_CORNER PerVertex", "DepthLess", "InterpolateAtOffset"})
    EXPECT_THAT(text, HasSubstr(part));
}

TEST(PixelShader, DeclaresTheHelperBuiltInOnce) {
  const std::string text = assembly(R"(
      float main([[vk::builtin("HelperInvocation")]] bool helper : HELPER) : SV_Target { return helper + IsHelperLane(); })",
                                    "-T ps_6_6 --vulkan-version 1.3");
  EXPECT_EQ(occurrences(text, "BuiltIn HelperInvocation"), 1U);
}

TEST(PixelShader, OrdersItsViewsWithOneInterlock) {
  const std::string text = assembly(R"(
      RasterizerOrderedTexture2D<float> layers;
      void main(float4 p : SV_Position) { if (p.z > 0) layers[p.xy] += 1; else layers[p.xy] = 0; })",
                                    "-T ps_6_0");
  EXPECT_EQ(occurrences(text, "OpBeginInvocationInterlockEXT"), 1U);
  EXPECT_THAT(text, AllOf(HasSubstr("PixelInterlockOrderedEXT"), HasSubstr("Coherent")));
}

TEST(ComputeShader, GroupsItsLanesForDerivatives) {
  const char* const source = R"(
      RWBuffer<float> result;
      [numthreads(4, HEIGHT, 1)] void main(uint i : SV_GroupIndex) { result[i] = ddx(float(i)); })";
  const std::string arguments = "-T cs_6_6 --spirv-extension SPV_NV_compute_shader_derivatives -D HEIGHT=";
  EXPECT_THAT(assembly(source, arguments + "1"), HasSubstr(" DerivativeGroupLinear"));
  EXPECT_THAT(assembly(source, arguments + "2"), HasSubstr(" DerivativeGroupQuads"));
  EXPECT_THAT(assembly(source, "-T cs_6_6 -D HEIGHT=2"), HasSubstr("SPV_KHR_compute_shader_derivatives"));
}

TEST(GeometryShader, EmitsOnSeveralStreams) {
  const std::string text = assembly(R"(
      struct A { float4 position : SV_Position; };
      struct B { float size : SIZE; };
      [maxvertexcount(2)] [instance(3)]
      void main(lineadj A corners[4], inout PointStream<A> first, inout PointStream<B> second) {
        first.Append(corners[1]);
        B b = {corners[2].position.w};
        second.Append(b);
      })",
                                    "-T gs_6_0");
  for (const char* part : {"InputLinesAdjacency", "Invocations 3", "OutputPoints", "Stream 1", "OpEmitStreamVertex"})
    EXPECT_THAT(text, HasSubstr(part));
}

TEST(HullShader, WaitsForAllControlPoints) {
  const std::string text = assembly(R"(
      struct Point { float3 position : POSITION; };
      struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float3 centre : CENTRE; };
      Patch constants(OutputPatch<Point, 3> points) { Patch patch = {1, 2, 3, 4, points[2].position}; return patch; }
      [domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
      [patchconstantfunc("constants")]
      Point main(InputPatch<Point, 3> points, uint i : SV_OutputControlPointID) { return points[i]; })",
                                    "-T hs_6_0");
  for (const char* part : {"SpacingFractionalOdd", "VertexOrderCw", "OpControlBarrier", "%out_var_CENTRE Patch"})
    EXPECT_THAT(text, HasSubstr(part));
}

TEST(MeshShaders, PassAPayloadAndWritePrimitives) {
  const std::string text = assembly(R"(
      struct Payload { uint first; };
      struct Vertex { float4 position : SV_Position; };
      struct Face { uint material : MATERIAL; };
      groupshared Payload shared_payload;
      [shader("amplification")] [numthreads(1, 1, 1)]
      void cull() { shared_payload.first = 2; DispatchMesh(4, 1, 1, shared_payload); }
      [shader("mesh")] [numthreads(3, 1, 1)] [outputtopology("triangle")]
      void draw(uint i : SV_GroupIndex, in payload Payload data, out vertices Vertex corners[3],
                out indices uint3 triangles[1], out primitives Face faces[1]) {
        SetMeshOutputCounts(3, 1);
        corners[i].position = i;
        triangles[0] = uint3(0, 1, 2);
        faces[0].material = data.first;
      })",
                                    "-T lib_6_5");
  for (const char* part : {"OpEmitMeshTasksEXT", "PrimitiveTriangleIndicesEXT", "%out_var_MATERIAL PerPrimitive"})
    EXPECT_THAT(text, HasSubstr(part));
}

TEST(AmplificationShader, GoesOnAfterDispatchMesh) {
  const std::string text = assembly(R"(
      struct Payload { uint first; };
      RWBuffer<uint> launches;
      [numthreads(1, 1, 1)] void main() { Payload data = {1}; DispatchMesh(4, 1, 1, data); launches[0] = 1; })",
                                    "-T as_6_5 --optimise");
  EXPECT_THAT(text, ContainsPattern("OpImageWrite.*OpEmitMeshTasksEXT"));
}

TEST(AnyHitShader, MayEndInsideALoop) {
  const std::string text = assembly(R"(
      struct Payload { uint hits; };
      [shader("anyhit")] void main(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
        while (payload.hits > 4) AcceptHitAndEndSearch();
        do IgnoreHit(); while (hit.barycentrics.x > 0);
      })",
                                    "-T lib_6_3");
  EXPECT_THAT(text, AllOf(HasSubstr("OpTerminateRayKHR"), HasSubstr("OpIgnoreIntersectionKHR")));
}

TEST(Library, WritesASharedFunctionForEachKindOfStage) {
  const std::string text = assembly(R"(
      float lane() { return WaveGetLaneIndex() + IsHelperLane(); }
      [shader("pixel")] float ps() : SV_Target { return lane(); }
      [shader("vertex")] float4 vs() : SV_Position { return lane(); })",
                                    "-T lib_6_6");
  EXPECT_EQ(occurrences(text, "BuiltIn SubgroupLocalInvocationId"), 2U);
  EXPECT_EQ(occurrences(text, " Flat"), 1U);
}

TEST(Library, NeedsAnEntryPoint) {
  const Result result = compile("export float twice(float x) { return 2 * x; }", "-T lib_6_3");
  ASSERT_EQ(result.status, Status::ShaderError);
  EXPECT_EQ(result.diagnostics.back().name, "spirv-no-entry");
}

constexpr const char* kRayLibrary = R"(
    struct Payload { float3 colour; };
    struct Hit { float2 where; };
    RaytracingAccelerationStructure scene;
    RWTexture2D<float4> image;
    [shader("raygeneration")] void generate() {
      RayDesc ray = {0, 0, 0, 0, 0, 0, 1, 100};
      Payload payload = {0, 0, 0};
      TraceRay(scene, RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES, 0xFF, 0, 1, 0, ray, payload);
      image[DispatchRaysIndex().xy] = payload.colour.xyzz;
    }
    [shader("intersection")] void intersect() { Hit hit = {1, 2}; ReportHit(RayTCurrent(), 0, hit); }
    [shader("anyhit")] void test(inout Payload payload, Hit hit) { if (hit.where.x > 1) IgnoreHit(); }
    [shader("closesthit")] void shade(inout Payload payload, Hit hit) { payload.colour = ObjectToWorld3x4()[0].xyz; }
    [shader("miss")] void sky(inout Payload payload) { CallShader(0, payload); }
    [shader("callable")] void tint(inout Payload payload) { payload.colour *= 2; })";

TEST(Library, HasAnEntryPointForEachShaderWithItsOwnInterface) {
  const std::string text = assembly(kRayLibrary, "-T lib_6_5");
  EXPECT_EQ(occurrences(text, "OpEntryPoint"), 6U);
  EXPECT_THAT(text, AllOf(ContainsPattern("\"generate\"[^\n]*%scene"), Not(ContainsPattern("\"sky\"[^\n]*%scene")),
                          HasSubstr("RayTraversalPrimitiveCullingKHR"), Not(HasSubstr("RayQuery"))));
}

TEST(Library, CanBeJoinedFromModules) {
  const std::vector<std::string> modules{compileOrThrow("float4 vs() : SV_Position { return 0; }", "-T vs_6_0 -E vs"),
                                         compileOrThrow("float4 ps() : SV_Target { return 1; }", "-T ps_6_0 -E ps")};
  const std::string joined = routes::join(modules, {});
  EXPECT_EQ(routes::validate(joined, {}), "");
  EXPECT_EQ(occurrences(routes::disassemble(joined), "OpEntryPoint"), 2U);
}

TEST(RayQuery, IsNewAtEachCallThatMakesOne) {
  const std::string text = assembly(R"(
      RaytracingAccelerationStructure scene;
      RayQuery<0> start(float3 to) {
        RayQuery<0> query;
        RayDesc ray = {0, 0, 0, 0, to, 100};
        query.TraceRayInline(scene, 0, 0xFF, ray);
        return query;
      }
      RayQuery<0> startAway(float3 from) { return start(-from); }
      float main(float3 to : TO) : SV_Target {
        RayQuery<0> ahead = start(to), behind = startAway(to), beside = startAway(to.yxz);
        return ahead.Proceed() + behind.Proceed() + beside.Proceed();
      })",
                                    "-T ps_6_5");
  EXPECT_EQ(occurrences(text, "OpRayQueryInitializeKHR"), 3U);
  EXPECT_EQ(occurrences(text, "OpVariable"), 6U) << "three queries, the scene, an input and an output";
}

TEST(RayQuery, AddsTheFlagsOfItsType) {
  const std::string text = assembly(R"(
      RaytracingAccelerationStructure scene;
      float main(float3 to : TO) : SV_Target {
        RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
        RayDesc ray = {0, 0, 0, 0, to, 100};
        query.TraceRayInline(scene, RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH, 0xFF, ray);
        while (query.Proceed()) query.CommitNonOpaqueTriangleHit();
        return query.CommittedStatus() == COMMITTED_TRIANGLE_HIT ? query.CommittedRayT() : 0;
      })",
                                    "-T ps_6_5");
  EXPECT_THAT(text, ContainsPattern("OpRayQueryInitializeKHR %[a-z0-9_]+ %[0-9]+ %uint_5 "));
}

TEST(GeometryShader, NamesTheFirstStreamIfThereAreOthers) {
  const std::string text = assembly(R"(
      struct Point { float4 at : AT; };
      [maxvertexcount(2)] void main(point Point input[1], inout PointStream<Point> first, inout PointStream<Point> second) {
        first.Append(input[0]);
        second.Append(input[0]);
      })",
                                    "-T gs_6_0");
  EXPECT_EQ(occurrences(text, "OpEmitStreamVertex"), 2U);
}

TEST(ComputeShader, ReadsAConstBuiltInOfInlineSpirv) {
  const std::string text = assembly(R"(
      [[vk::ext_builtin_input(28)]] static const uint3 thread;
      RWByteAddressBuffer words;
      [numthreads(1, 1, 1)] void main() { words.Store(thread.x * 4, 7); })",
                                    "-T cs_6_0");
  EXPECT_THAT(text, HasSubstr("BuiltIn GlobalInvocationId"));
}

}  // namespace
}  // namespace hlsl2x::test
