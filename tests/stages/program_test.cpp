#include <map>

#include <gmock/gmock.h>

#include "hlsl2x/reflection.h"
#include "tests/support/compile.h"

namespace hlsl2x {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

struct StageText {
  std::string entry, source;
};

/// Each stage's file is named after its entry point, unless it has the text of the stage before.
std::vector<Result> linkStages(const std::vector<StageText>& stages, const std::string& arguments = "") {
  std::vector<Request> requests;
  for (const auto& [entry, source] : stages) {
    Request request = test::makeRequest(source, arguments + " --verify -E " + entry);
    request.path = !requests.empty() && requests.back().text == source ? requests.back().path : entry + ".hlsl";
    requests.push_back(std::move(request));
  }
  return Compiler().link(requests);
}

std::string messagesOf(const std::vector<Result>& results) {
  std::string text;
  for (const Result& result : results) text += formatDiagnostics(result.diagnostics);
  return text;
}

std::vector<Result> linkOrThrow(const std::vector<StageText>& stages, const std::string& arguments = "") {
  std::vector<Result> results = linkStages(stages, arguments);
  if (!results.front()) throw std::runtime_error(arguments + ": " + messagesOf(results));
  return results;
}

std::vector<StageText> stagesOf(const std::string& source, const std::vector<std::string>& entries) {
  std::vector<StageText> stages;
  for (const std::string& entry : entries) stages.push_back({entry, source});
  return stages;
}

/// The user semantics, as "UV0 float4 @1".
std::vector<std::string> describeAll(const std::vector<ReflectedVarying>& varyings) {
  std::map<uint32_t, std::string> byLocation;
  for (const ReflectedVarying& varying : varyings)
    if (varying.location)
      byLocation[*varying.location] = varying.semantic + std::to_string(varying.semanticIndex) + " " + varying.type;
  std::vector<std::string> all;
  for (const auto& [location, text] : byLocation) all.push_back(text + " @" + std::to_string(location));
  return all;
}

const ReflectedEntryPoint& entryOf(const Result& result) { return result.reflection->entryPoints.at(0); }

uint32_t slotOf(const Result& result, const std::string& name) {
  return result.reflection->findResource(name)->slot.value().binding;
}

const StageText kVertex = {"vertex", R"(
struct Out { float4 position : SV_Position; float3 normal : NORMAL; float4 uv[2] : UV; int material : MATERIAL; };
Out vertex() { return (Out)1; })"};

TEST(Programs, MatchBySemanticAndDropWhatIsNotRead) {
  const std::vector<Result> results = linkOrThrow(
      {{"pixel",
        "float4 pixel(uint m : material0, float3 n : NORMAL, float2 uv : UV1) : SV_Target { return uv.xyxy * m; }"},
       kVertex});
  EXPECT_EQ(results[0].stage, Stage::Pixel);
  EXPECT_THAT(describeAll(entryOf(results[1]).outputs), testing::ElementsAre("UV1 float4 @0", "MATERIAL0 int @1"));
  EXPECT_THAT(describeAll(entryOf(results[0]).inputs), testing::ElementsAre("UV1 float4 @0", "material0 int @1"));
}

TEST(Programs, GiveTheWriterTheReadersInterpolation) {
  const std::vector<Result> results =
      linkOrThrow({kVertex, {"pixel", "float4 pixel(nointerpolation float3 n : NORMAL) : SV_Target { return n.x; }"}},
                  "--target webgl2");
  EXPECT_THAT(results[0].output, HasSubstr("flat out vec3 v_NORMAL0;"));
  EXPECT_THAT(results[1].output, HasSubstr("flat in vec3 v_NORMAL0;"));
}

TEST(Programs, MatchByLocationWhereBothSidesGiveOne) {
  const std::vector<StageText> stages = {
      {"vertex",
       "float4 vertex(out float a : A, [[vk::location(3)]] out float b : B) : SV_Position { a = b = 1; return 0; }"},
      {"pixel",
       "float4 pixel([[vk::location(3)]] float c : C, [[vk::location(5)]] float a : A) : SV_Target { return c + a; }"}};
  EXPECT_THAT(describeAll(entryOf(linkOrThrow(stages)[0]).outputs), testing::ElementsAre("B0 float @3", "A0 float @5"));
  for (const Result& result : linkOrThrow(stages, "--target msl"))
    EXPECT_THAT(result.output, AllOf(HasSubstr("user(locn3)"), HasSubstr("user(locn5)")));
}

TEST(Programs, ShowBothLinesOfALikelyTypo) {
  const std::vector<Result> results =
      linkStages({kVertex, {"pixel", "\n\n\nfloat4 pixel(float3 n : NORMALS) : SV_Target { return n.x; }"}});
  EXPECT_THAT(
      messagesOf(results),
      AllOf(
          HasSubstr("pixel.hlsl:4:25: error: the pixel shader reads 'NORMALS', which the vertex shader does not write"),
          HasSubstr("vertex.hlsl:2:61: note: did you mean 'NORMAL'")));
  EXPECT_EQ(results[1].diagnostics.at(0).suggestion, "NORMAL");
  EXPECT_TRUE(results[0].status == Status::ShaderError && results[0].output.empty());
}

TEST(Programs, RefuseInputsThatCannotBeFed) {
  const auto messagesFor = [](const std::string& parameter) {
    return messagesOf(linkStages({kVertex, {"pixel", "float4 pixel(" + parameter + ") : SV_Target { return x.x; }"}}));
  };
  EXPECT_THAT(messagesFor("float x : FOG"), HasSubstr("'vertex' writes SV_Position, NORMAL, UV, UV1, MATERIAL"));
  EXPECT_THAT(messagesFor("float4 x : NORMAL"), HasSubstr("as 'float4', but the vertex shader writes it as 'float3'"));
  EXPECT_THAT(messagesFor("float x : MATERIAL"), HasSubstr("writes it as 'int'"));
  EXPECT_THAT(messagesFor("float x : SV_ClipDistance"), HasSubstr("does not write"));
  EXPECT_EQ(messagesFor("uint x : SV_RenderTargetArrayIndex"), "");
}

constexpr const char* kEveryStage = R"(
struct Vertex { float4 position : SV_Position; float4 uv : UV; float2 clip : SV_ClipDistance0; float edge : SV_ClipDistance1; };
struct Layered { Vertex vertex; uint layer : SV_RenderTargetArrayIndex; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float3 centre : CENTRE; float spare : SPARE; };
struct Primitive { uint id : ID; uint spare : SPARE; };
struct Payload { uint count; };
Layered vertex() { return (Layered)1; }
Factors factors(OutputPatch<Layered, 3> patch) { return (Factors)patch[0].vertex.uv.x; }
[outputcontrolpoints(3)] [patchconstantfunc("factors")] [outputtopology("triangle_cw")] HULL
Layered hull(InputPatch<Layered, 3> patch, uint id : SV_OutputControlPointID) { return patch[id]; }
[domain("tri")] [partitioning("fractional_odd")]
Layered domain(const OutputPatch<Layered, 3> patch, Factors factors, float3 at : SV_DomainLocation) {
  Layered result = patch[0];
  result.vertex.uv.xyz += factors.centre * at;
  return result;
}
[maxvertexcount(1)] void geometry(triangle Layered corners[3], inout PointStream<Layered> points) { points.Append(corners[1]); }
[numthreads(1, 1, 1)] void amplification() { DispatchMesh(1, 1, 1, (Payload)1); }
[numthreads(1, 1, 1)] [outputtopology("triangle")]
void mesh(in payload Payload sent, out vertices Vertex v[3], out primitives Primitive p[1], out indices uint3 t[1]) {
  SetMeshOutputCounts(3, 1);
  v[sent.count] = (Vertex)1;
  p[0].spare = 2;
  p[0].id = 7;
  t[0] = uint3(0, 1, 2);
}
float4 pixel(float edge : SV_ClipDistance1, float2 uv : UV) : SV_Target { return uv.xyxy * edge; }
float4 pixelOfMesh(uint id : ID, float2 uv : UV) : SV_Target { return uv.xyxy * id; }
[numthreads(1, 1, 1)] void compute() {})";

TEST(Programs, TakeEveryChainOfStagesOnEveryTargetThatHasThem) {
  const std::pair<std::vector<std::string>, std::vector<std::string>> chains[] = {
      {{"vertex"}, {"msl", "glsl"}},
      {{"compute"}, {"msl", "glsl"}},
      {{"vertex", "pixel"}, {"msl", "glsl"}},
      {{"vertex", "geometry", "pixel"}, {"glsl"}},
      {{"pixel", "domain", "hull", "vertex"}, {"msl", "glsl"}},
      {{"vertex", "hull", "domain", "geometry", "pixel"}, {"glsl"}},
      {{"amplification", "mesh", "pixelOfMesh"}, {"msl"}}};
  for (auto [entries, targets] : chains) {
    targets.insert(targets.end(), {"spirv", "spirv --via glslang", "dxil"});
    for (const std::string& target : targets)
      EXPECT_EQ(messagesOf(linkStages(stagesOf(kEveryStage, entries), "-D HULL= --target " + target)), "") << target;
  }
}

TEST(Programs, NeedAWholeChain) {
  const std::pair<std::vector<std::string>, const char*> chains[] = {
      {{"pixel"}, "needs a vertex or mesh shader before it"},
      {{"vertex", "hull", "pixel"}, "hull shader needs a domain shader after it"},
      {{"vertex", "domain"}, "domain shader needs a hull shader before it"},
      {{"amplification"}, "needs a mesh shader after it"},
      {{"vertex", "pixel", "pixelOfMesh"}, "has another pixel shader"},
      {{"vertex", "mesh"}, "cannot have both mesh and vertex shaders"},
      {{"vertex", "missing"}, "entry point 'missing' is not defined"}};
  for (const auto& [entries, message] : chains)
    EXPECT_THAT(messagesOf(linkStages(stagesOf(kEveryStage, entries), "-D HULL=")), HasSubstr(message));
}

TEST(Programs, ShareTessellationStateWhicheverDeclaresIt) {
  const std::vector<StageText> stages = stagesOf(kEveryStage, {"vertex", "hull", "domain"});
  const std::vector<Result> results = linkOrThrow(stages, "-D HULL= --target vulkan-glsl");
  EXPECT_THAT(results[1].output, HasSubstr("fractional_odd_spacing"));
  EXPECT_THAT(results[2].output, HasSubstr("layout(triangles, fractional_odd_spacing, cw) in;"));
  EXPECT_THAT(messagesOf(linkStages(stages, "-D 'HULL=[partitioning(\"integer\")]'")),
              AllOf(HasSubstr("disagree on the partitioning"), HasSubstr("note: the hull shader is here")));
}

TEST(Programs, ConvertPositionsAndRouteLayersOnlyInTheLastStage) {
  const std::vector<Result> results =
      linkOrThrow(stagesOf(kEveryStage, {"vertex", "geometry", "pixel"}), "-D HULL= --target glsl");
  EXPECT_THAT(results[0].output, AllOf(Not(HasSubstr("2.0 *")), Not(HasSubstr("gl_Layer"))));
  EXPECT_THAT(results[1].output, AllOf(HasSubstr("2.0 *"), Not(HasSubstr("0.5 *")), HasSubstr("gl_Layer")));
  EXPECT_THAT(results[2].output, HasSubstr("gl_ClipDistance[2]"));
}

TEST(Programs, MarkAPrimitivesInputs) {
  const std::vector<Result> results =
      linkOrThrow(stagesOf(kEveryStage, {"mesh", "pixelOfMesh"}), "-D HULL= --target vulkan-glsl");
  EXPECT_THAT(results[0].output,
              AllOf(HasSubstr("layout(location = 1) perprimitiveEXT flat out uint"), Not(HasSubstr("out_spare"))));
  EXPECT_THAT(results[1].output, HasSubstr("layout(location = 1) perprimitiveEXT flat in uint"));
}

TEST(Programs, CheckAMeshShadersPayload) {
  EXPECT_THAT(
      messagesOf(linkStages(
          {{"amplification",
            "struct P { float2 a; }; [numthreads(1, 1, 1)] void amplification() { DispatchMesh(1, 1, 1, (P)1); }"},
           {"mesh", kEveryStage}},
          "-D HULL=")),
      HasSubstr("disagree on the payload's members"));
}

constexpr const char* kShared = R"(
cbuffer Frame { float4 time; };
SamplerState smoothly;
Texture2D noise : register(t5);
)";
const std::vector<StageText> kTwoFiles = {
    {"vertex", std::string("cbuffer Object : register(b0) { float4 offset; }; Texture2D heights : register(t0);") +
                   kShared +
                   "float4 vertex() : SV_Position { return offset + time + heights[uint2(0, 0)] + "
                   "noise.SampleLevel(smoothly, 0, 0); }"},
    {"pixel", std::string("cbuffer Material : register(b0) { float4 tint; }; cbuffer Lights { float4 light; }; "
                          "Texture2D albedo : register(t0);") +
                  kShared +
                  "float4 pixel() : SV_Target { return tint + light + time + albedo.Sample(smoothly, 0) + "
                  "noise.Sample(smoothly, 0); }"}};

TEST(Programs, GiveEachResourceOneSlot) {
  for (const std::string target : {"spirv", "webgl2"}) {
    const std::vector<Result> results = linkOrThrow(kTwoFiles, "--target " + target);
    const Result &vertex = results[0], &pixel = results[1];
    EXPECT_EQ(slotOf(vertex, "Frame"), slotOf(pixel, "Frame"));
    EXPECT_EQ(slotOf(vertex, "noise"), slotOf(pixel, "noise"));
    EXPECT_EQ(slotOf(pixel, "Material"), 0U);
    EXPECT_EQ(slotOf(vertex, "Object"), 3U);
    EXPECT_EQ(slotOf(vertex, "heights"), target == "spirv" ? 101U : 2U);
  }
}

TEST(Programs, KeepApartBlocksOfOneNameWithOtherMembers) {
  const std::vector<Result> results = linkOrThrow({{"vertex", "float4 a; float4 vertex() : SV_Position { return a; }"},
                                                   {"pixel", "float4 b; float4 pixel() : SV_Target { return b; }"}});
  EXPECT_NE(slotOf(results[0], "$Globals"), slotOf(results[1], "$Globals"));
}

TEST(Programs, PutTheHeapsAfterEveryStagesSets) {
  const std::vector<Result> results = linkOrThrow(
      {{"vertex",
        "Buffer<float4> far : register(t0, space3); float4 vertex() : SV_Position { Buffer<float4> b = "
        "ResourceDescriptorHeap[0]; return far[0] + b[0]; }"},
       {"pixel", "float4 pixel() : SV_Target { Texture2D t = ResourceDescriptorHeap[1]; return t[uint2(0, 0)]; }"}});
  for (const Result& result : results) EXPECT_EQ(result.reflection->resources.back().slot, (ReflectedSlot{4, 0}));
}

TEST(Programs, RunTheFrontEndOnceForOneSource) {
  const auto parses = [](const std::string& parameters) {
    const std::string source =
        "float4 vertex() : SV_Position { return 0; } float4 pixel(" + parameters + ") : SV_Target { return 1; }";
    unsigned count = 0;
    for (const Result& result : linkOrThrow(stagesOf(source, {"vertex", "pixel"})))
      for (const PhaseTime& phase : result.phases) count += phase.name == "parse";
    return count;
  };
  EXPECT_EQ(parses(""), 1U);
  EXPECT_EQ(parses("uniform float gain"), 2U);
}

TEST(Programs, ReadTheSourceAsEachStageSeesIt) {
  const std::string entries =
      "float4 vertex() : SV_Position { return b[0]; } float4 pixel() : SV_Target { return b[1]; }";
  for (const std::string buffer :
       {"Buffer<float4> b : register(vs, t1) : register(ps, t2);",
        "#if __SHADER_TARGET_STAGE == __SHADER_STAGE_VERTEX\nBuffer<float4> b : register(t1);\n"
        "#else\nBuffer<float4> b : register(t2);\n#endif\n"}) {
    const std::vector<Result> results = linkOrThrow(stagesOf(buffer + entries, {"vertex", "pixel"}));
    EXPECT_EQ(slotOf(results[0], "b"), 101U);
    EXPECT_EQ(slotOf(results[1], "b"), 102U);
  }
}

}  // namespace
}  // namespace hlsl2x
