#include <map>

#include <gmock/gmock.h>

#include "hlsl2x/reflection.h"
#include "tests/support/compile.h"
#include "tests/support/patterns.h"

namespace hlsl2x {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Locations = std::map<std::string, uint32_t>;

ReflectedEntryPoint entryOf(const std::string& source, const std::string& arguments) {
  const Result result = test::compile(source, arguments + " --verify");
  if (!result) throw std::runtime_error(formatDiagnostics(result.diagnostics));
  return result.reflection->entryPoints.at(0);
}

Locations locationsOf(const std::vector<ReflectedVarying>& varyings) {
  Locations locations;
  for (const ReflectedVarying& varying : varyings)
    if (varying.location) locations[varying.semantic + std::to_string(varying.semanticIndex)] = *varying.location;
  return locations;
}

/// Also compiles it to validated SPIR-V, both directly and through glslang, and to DXIL.
std::string glslOf(const std::string& source, const std::string& arguments) {
  for (const char* other : {" --verify", " --verify --via glslang", " --target dxil"})
    test::compileOrThrow(source, arguments + other);
  return test::compileOrThrow(source, arguments + " --target vulkan-glsl");
}

constexpr const char* kPair = R"(
struct Varyings { float4 position : SV_Position; float3 normal : NORMAL; float2 uv[2] : TEXCOORD1; float fog : FOG; };
Varyings vertex(float4 position : POSITION, float2x3 skin : SKIN) {
  Varyings result = (Varyings)skin[0][0];
  result.position = position;
  return result;
}
float4 pixel(float fog : fog0, float2 uv : TEXCOORD2, float3 unread : NORMAL) : SV_Target1 { return uv.xyxy * fog; })";

TEST(Locations, GoInOrderOfDeclaration) {
  EXPECT_EQ(locationsOf(entryOf(kPair, "-E vertex").outputs),
            (Locations{{"NORMAL0", 0}, {"TEXCOORD1", 1}, {"TEXCOORD2", 2}, {"FOG0", 3}}));
  const ReflectedEntryPoint pixel = entryOf(kPair, "-E pixel -Wno-varying-location");
  EXPECT_EQ(locationsOf(pixel.inputs), (Locations{{"fog0", 0}, {"TEXCOORD2", 1}}));
  EXPECT_EQ(locationsOf(pixel.outputs), (Locations{{"SV_Target1", 1}}));
}

TEST(Registers, MustBeThoseOfAnEarlierStageInTheSource) {
  const auto messagesFor = [](const std::string& inputs, const std::string& arguments = "") {
    const std::string source = R"(
        struct Varyings { float4 position : SV_Position; float2 uv : UV; uint id : ID; half2 wind : WIND; };
        Varyings vertex(float4 position : POSITION) { return (Varyings)position.x; }
        float4 pixel()" + inputs +
                               ") : SV_Target { return 1; }";
    return formatDiagnostics(test::compile(source, arguments + " -T ps_6_0 -E pixel --target dxil").diagnostics);
  };
  EXPECT_EQ(messagesFor("Varyings input, bool front : SV_IsFrontFace"), "");
  // The integer has a register to itself, so leaving it out moves nothing.
  EXPECT_EQ(messagesFor("float4 position : SV_Position, float2 uv : UV, half2 wind : WIND"), "");
  EXPECT_THAT(messagesFor("float2 uv : UV"),
              AllOf(HasSubstr("is at register 0.x here and at 1.x in 'vertex'"), HasSubstr("hlsl2x link")));
  EXPECT_THAT(messagesFor("float4 position : SV_Position, half2 wind : WIND"), HasSubstr("1.x here and at 1.z"));
  EXPECT_EQ(messagesFor("float2 other : FROM_ANOTHER_FILE"), "");
  EXPECT_EQ(messagesFor("float2 uv : UV", "dxc"), "");
}

TEST(Locations, OfVertexInputsGoInOrderWithAColumnInEach) {
  EXPECT_EQ(locationsOf(entryOf(kPair, "-E vertex").inputs),
            (Locations{{"POSITION0", 0}, {"SKIN0", 1}, {"SKIN1", 2}, {"SKIN2", 3}}));
  EXPECT_EQ(locationsOf(entryOf(kPair, "-E vertex -Zpr").inputs),
            (Locations{{"POSITION0", 0}, {"SKIN0", 1}, {"SKIN1", 2}}));
}

TEST(Locations, GoInOrderUnderDxcsConvention) {
  const std::string arguments = "dxc -spirv -T vs_6_0 -E vertex";
  EXPECT_EQ(locationsOf(entryOf(kPair, arguments).outputs), (Locations{{"NORMAL0", 0}, {"TEXCOORD1", 1}, {"FOG0", 3}}));
  EXPECT_EQ(locationsOf(entryOf(kPair, arguments + " -fvk-stage-io-order=alpha").outputs),
            (Locations{{"FOG0", 0}, {"NORMAL0", 1}, {"TEXCOORD1", 2}}));
}

TEST(Locations, CanBeListed) {
  EXPECT_EQ(locationsOf(entryOf(kPair, "-E pixel --varyings NORMAL,TEXCOORD2,FOG").inputs),
            (Locations{{"TEXCOORD2", 1}, {"fog0", 2}}));
  EXPECT_EQ(test::compile(kPair, "-E pixel --varyings NORMAL,FOG").diagnostics.at(0).name, "varyings-list");
}

TEST(Locations, ThatDifferFromTheEarlierStageInTheSourcePointToLink) {
  const Result result = test::compile(kPair, "-E pixel --no-warnings");
  EXPECT_FALSE(result);
  EXPECT_THAT(formatDiagnostics(result.diagnostics),
              AllOf(HasSubstr("test.hlsl:8:26: error: 'fog' is at location 0 here and at 3 in 'vertex'"),
                    HasSubstr("test.hlsl:2:"), HasSubstr("'hlsl2x link'")));
}

TEST(Locations, MayDifferWhereStagesLinkByNameOrAnotherStageFits) {
  for (const std::string target : {"msl", "glsl", "webgl2"})
    EXPECT_THAT(test::compile(kPair, "-E pixel --target " + target).diagnostics, testing::IsEmpty()) << target;
  const std::string fitting =
      "float4 other(out float fog : FOG, out float2 uv : TEXCOORD2) : SV_Position { fog = 0; uv = 0; return 0; }";
  EXPECT_THAT(test::compile(kPair + fitting, "-E pixel").diagnostics, testing::IsEmpty());
}

TEST(Inputs, TakeTheirWidthAndRateFromTheEarlierStageInTheSource) {
  const std::string source = R"(
    struct Vertex { float4 position : SV_Position; float4 uv : UV; };
    struct Primitive { uint id : ID; };
    [numthreads(1, 1, 1)] [outputtopology("triangle")]
    void mesh(out primitives Primitive p[1], out vertices Vertex v[3], out indices uint3 t[1]) { SetMeshOutputCounts(0, 0); }
    float4 pixel(Primitive p, float2 uv : UV) : SV_Target { return uv.xyxy * p.id; })";
  EXPECT_THAT(glslOf(source, "-E pixel"), AllOf(HasSubstr("layout(location = 0) in vec4 in_uv;"),
                                                HasSubstr("layout(location = 1) perprimitiveEXT flat in uint in_id;")));
  EXPECT_THAT(test::compileOrThrow(source, "-E pixel --target glsl"), Not(HasSubstr("perprimitive")));
}

TEST(Inputs, ThatOnlyDirect3DCarriesMoveNothingAndNeedAProgram) {
  const std::string source = R"(
    struct Vertex { uint layer : SV_RenderTargetArrayIndex; float fog : FOG; };
    Vertex vertex() { return (Vertex)1; }
    [maxvertexcount(1)] void geometry(point Vertex given[1], inout PointStream<Vertex> points) { points.Append((Vertex)given[0].READ); })";
  EXPECT_EQ(locationsOf(entryOf(source, "-E geometry -D READ=fog").inputs), (Locations{{"FOG0", 0}}));
  EXPECT_THAT(test::compile(source, "-E geometry -D READ=layer").diagnostics.at(0).message, HasSubstr("'hlsl2x link'"));
}

TEST(Coordinates, AreConvertedUnlessTheApplicationSetsTheState) {
  const auto textOf = [](const std::string& arguments) {
    return test::compileOrThrow("float4 main(float4 p : P) : SV_Position { return p; }", arguments);
  };
  const auto flips = test::ContainsPattern("-[a-z_0-9]+\\.y");
  const auto remaps = HasSubstr("2.0 * ");
  EXPECT_THAT(textOf("--target webgl2"),
              AllOf(HasSubstr("#version 300 es"), flips, remaps, HasSubstr("gl_PointSize = 1.0")));
  EXPECT_THAT(textOf("--target vulkan-glsl"), AllOf(flips, Not(remaps), HasSubstr("gl_PointSize = 1.0")));
  EXPECT_THAT(textOf("--target glsl --depth-range zero-to-one"),
              AllOf(flips, Not(remaps), Not(HasSubstr("PointSize"))));
  for (const char* plain :
       {"--target msl", "--target vulkan-glsl --flip-y=false --point-size=false", "dxc -T vs_6_0 --target essl"})
    EXPECT_THAT(textOf(plain), AllOf(Not(flips), Not(remaps), Not(HasSubstr("ize")))) << plain;
}

TEST(Coordinates, OfAPixelAreItsCentreUnlessThePositionIsMarked) {
  const std::string rest = " float4 p : SV_Position, uint s : SV_SampleIndex) : SV_Target { return p.x + s; }";
  EXPECT_THAT(glslOf("float4 main(" + rest, ""), HasSubstr("floor(gl_FragCoord.xy) + 0.5"));
  EXPECT_THAT(glslOf("float4 main(sample" + rest, ""), HasSubstr("floor(gl_FragCoord.xy) + gl_SamplePosition"));
}

TEST(VertexIds, CountFromAUniformOnOpenGl) {
  const std::string source = "float4 main(uint id : SV_VertexID) : SV_Position { return id; }";
  EXPECT_THAT(test::compileOrThrow(source, "--target webgl2"),
              AllOf(HasSubstr("uniform int hlsl_firstVertex;"), HasSubstr("- uint(hlsl_firstVertex)")));
  EXPECT_THAT(test::compileOrThrow(source, "--target glsl --glsl-version 460"),
              HasSubstr("gl_BaseVertex + hlsl_firstVertex"));
  EXPECT_THAT(test::compileOrThrow(source, "--target webgl2 --native-vertex-id"), Not(HasSubstr("uniform")));
}

TEST(Choice, IsTheOnlyCandidateOrAListOfThem) {
  EXPECT_EQ(entryOf(kPair, "-T ps_6_0 -Wno-varying-location").name, "pixel");
  EXPECT_EQ(entryOf(kPair, "-E vertex").stage, Stage::Vertex);
  EXPECT_THAT(test::compile(kPair).diagnostics.at(0).message, HasSubstr("'vertex' (vertex), 'pixel' (pixel)"));
  EXPECT_EQ(
      entryOf("struct Out { float4 c : SV_Target; }; Out make() { return (Out)1; } Out shade() { return make(); }", "")
          .name,
      "shade");
}

TEST(Wrapper, PassesPlainInputsStraightOn) {
  EXPECT_THAT(glslOf(kPair, "-E pixel -Wno-varying-location"),
              HasSubstr("out_target = pixel(in_fog, in_uv, vec3(0.0));"));
}

TEST(Wrapper, InvertsWOnlyIfItIsRead) {
  const std::string start = "struct In { float4 p : SV_Position; }; float2 part(In i) { return i.p.";
  const std::string end = "; } float2 main(In i) : SV_Target { return part(i); }";
  EXPECT_THAT(glslOf(start + "xy" + end, ""), Not(HasSubstr("gl_FragCoord.w")));
  EXPECT_THAT(glslOf(start + "zw" + end, ""), HasSubstr("1.0 / gl_FragCoord.w"));
}

TEST(Wrapper, JoinsClipDistancesByIndex) {
  EXPECT_THAT(
      glslOf("float4 main(out float last : SV_ClipDistance1, out float2 first : SV_ClipDistance0) : SV_Position {"
             "  last = 1; first = 2; return 0; }",
             ""),
      AllOf(HasSubstr("gl_ClipDistance[2] = last"), HasSubstr("gl_ClipDistance[1] = first.y")));
}

TEST(Interpolants, AreTracedThroughCallsCopiesAndIndices) {
  EXPECT_THAT(glslOf(R"(
    struct In { float2 uv[2] : UV; nointerpolation uint which : WHICH; nointerpolation float3 tint : COLOR; };
    float2 inside(float2 value) { return EvaluateAttributeCentroid(value); }
    float4 main(In input) : SV_Target {
      float2 copy = input.uv[1];
      return float4(inside(copy), EvaluateAttributeAtSample(input.uv[input.which].y, 2), GetAttributeAtVertex(input.tint, 1).r);
    })",
                     ""),
              AllOf(HasSubstr("interpolateAtCentroid(in_uv1)"), HasSubstr("interpolateAtSample(in_uv0"),
                    HasSubstr("in_tint[1].")));
  EXPECT_EQ(test::compile("float main(float a : A) : SV_Target { return EvaluateAttributeCentroid(sin(a)); }")
                .diagnostics.at(0)
                .name,
            "interpolant-operand");
}

TEST(Interpolants, MayBeReplacedThroughAnInOutParameter) {
  EXPECT_THAT(
      glslOf(R"(
    struct In { float2 uv : UV; float fog : FOG; };
    bool resample(inout In input, uint index) {
      if (index == 0) return false;
      input.uv = EvaluateAttributeAtSample(input.uv, index) * input.fog;
      return true;
    }
    float2 main(In input, uint index : SV_SampleIndex) : SV_Target {
      input.fog += 1;
      resample(input, index);
      return input.uv;
    })",
             ""),
      AllOf(HasSubstr("interpolateAtSample(in_uv"), HasSubstr("inout In inputChanged"), HasSubstr("inputChanged = ")));
}

TEST(Streams, StoreEachOutputBeforeEmitting) {
  EXPECT_THAT(glslOf(R"(
    struct Vertex { float4 position : SV_Position; uint layer : SV_RenderTargetArrayIndex; };
    void add(inout TriangleStream<Vertex> strip, float4 position) { Vertex v = {position, 1}; strip.Append(v); }
    [maxvertexcount(1)] void main(point float4 points[1] : SV_Position, inout TriangleStream<Vertex> strip) {
      add(strip, points[0]);
      strip.RestartStrip();
    })",
                     "--flip-y"),
              AllOf(HasSubstr("-v.position.y"), HasSubstr("gl_Layer = int(v.layer);\n    EmitVertex();"),
                    HasSubstr("EndPrimitive();")));
}

TEST(Tessellation, RunsThePatchFunctionOnceAndAgreesOnLocations) {
  const std::string source = R"(
    struct Point { float3 position : POSITION; };
    struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float3 centre : CENTRE; };
    Patch constants(OutputPatch<Point, 3> points) { Patch patch = {1, 2, 3, 4, points[1].position}; return patch; }
    [domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_ccw")] [outputcontrolpoints(3)] [patchconstantfunc("constants")]
    Point hull(InputPatch<Point, 3> points, uint index : SV_OutputControlPointID) { return points[index]; }
    [domain("tri")] float4 domain(OutputPatch<Point, 3> points, Patch patch) : SV_Position { return float4(points[0].position + patch.centre, 1); })";
  EXPECT_THAT(glslOf(source, "-E hull"), test::ContainsPattern("barrier\\(\\);\n    if .*gl_TessLevelInner\\[0\\] ="));
  EXPECT_THAT(glslOf(source, "-E domain"), HasSubstr("fractional_odd_spacing, ccw"));
  for (const std::string prefix : {"", "dxc -spirv "})
    EXPECT_EQ(locationsOf(entryOf(source, prefix + "-T hs_6_0 -E hull").outputs),
              locationsOf(entryOf(source, prefix + "-T ds_6_0 -E domain").inputs));
}

TEST(MeshOutputs, AreWrittenInPlace) {
  EXPECT_THAT(
      glslOf(R"(
    struct Vertex { float4 position : SV_Position; float3 colour : COLOR; float weights[2] : WEIGHT; };
    void paint(out Vertex vertex) { vertex = (Vertex)1; }
    [numthreads(3, 1, 1)] [outputtopology("triangle")]
    void main(uint i : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
      SetMeshOutputCounts(3, 1);
      paint(corners[i]);
      corners[i].colour.rb = 0.5;
      corners[i].position.y = 3;
      corners[i].weights[i & 1] = 2;
      triangles[0] = uint3(0, 1, 2);
    })",
             "--flip-y"),
      AllOf(HasSubstr("out_colour[i].xz ="), HasSubstr("gl_Position.y = -3.0"), HasSubstr("out_weights1[i] = 2.0")));
}

TEST(Payloads, AreChangedInPlaceWhereTheShaderMayNotReturn) {
  EXPECT_THAT(test::compileOrThrow(R"(
    struct Payload { float light; };
    void shadow(inout Payload payload) { payload.light = 0; AcceptHitAndEndSearch(); }
    [shader("anyhit")] void hit(inout Payload result, BuiltInTriangleIntersectionAttributes attributes) { shadow(result); })",
                                   "--target vulkan-glsl"),
              HasSubstr("result.light = 0.0;"));
}

constexpr const char* kHullWithStatics = R"(
float scale;
static float level = 3, scaled = level * scale;
struct Point { float4 position : POSITION; };
struct Factors { float edges[2] : SV_TessFactor; };
Factors factors() {
  Factors result = {level, scaled};
  return result;
}
[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]
[patchconstantfunc("factors")]
Point main(InputPatch<Point, 2> patch, uint id : SV_OutputControlPointID) {
  level = 7;
  return patch[id];
})";

TEST(PatchConstantFunctions, StartWithFreshStatics) {
  const std::string glsl = glslOf(kHullWithStatics, "-T hs_6_0");
  const size_t barrier = glsl.find("barrier();");
  ASSERT_NE(barrier, std::string::npos);
  EXPECT_THAT(glsl.substr(barrier),
              test::ContainsPattern("level = 3.0;[[:space:]]+initialiseStatics\\(\\);.* factors\\(\\)"));
}

TEST(UniformParameters, AreGlobalsAlsoIfTheEntryPointIsNotNamed) {
  const std::string source = R"(
    float4 tint(uniform float4 colour) : SV_Target { return colour; }
    float4 shade(float2 uv : UV, uniform float gain, [[vk::binding(4)]] Texture2D image) : SV_Target {
      return tint(image[uv] * gain);
    })";
  const std::string text = glslOf(source, "-T ps_6_0");
  EXPECT_EQ(text, glslOf(source, "-T ps_6_0 -E shade"));
  EXPECT_THAT(text, AllOf(HasSubstr("binding = 4"), HasSubstr("tint(vec4 colour)")));
}

TEST(Interpolants, AHelperSeesTheFieldsThatItsCallerChanged) {
  const std::string text = glslOf(R"(
    struct In { float2 uv : UV; float2 normal : NORMAL; };
    float4 shade(In input) { return float4(EvaluateAttributeCentroid(input.uv), input.normal); }
    float4 main(In input, bool front : SV_IsFrontFace) : SV_Target {
      if (front) input.normal = EvaluateAttributeAtSample(input.normal, 0);
      else input.normal = EvaluateAttributeAtSample(input.normal, 1);
      return shade(input);
    })",
                                  "-T ps_6_0");
  EXPECT_THAT(text, AllOf(HasSubstr(".normal = inputChanged.normal;"), HasSubstr("interpolateAtCentroid(in_uv)")));
}

TEST(Stages, MayHoldWhatTheyLackInCodeThatNeverRuns) {
  const std::string text = glslOf(R"(
    static const bool kVertex = true;
    Texture2D image;
    SamplerState linearly;
    float4 main(float2 uv : UV) : SV_Position {
      if (!kVertex && image.Sample(linearly, uv).a < 0.5) return 0;
      if (kVertex) return image.SampleLevel(linearly, uv, 0);
      return image.Sample(linearly, uv);
    })",
                                  "-T vs_6_0");
  EXPECT_THAT(text, AllOf(HasSubstr("textureLod("), Not(HasSubstr("texture("))));
}

TEST(RayQueries, AreStartedThroughAnOutputParameter) {
  const std::string text = glslOf(R"(
    RaytracingAccelerationStructure scene;
    void start(out RayQuery<0> query) { query.TraceRayInline(scene, 0, 255, (RayDesc)1); }
    float main() : SV_Target { RayQuery<0> query; start(query); return query.Proceed(); })",
                                  "-T ps_6_5");
  EXPECT_THAT(text, HasSubstr("rayQueryInitializeEXT(query,"));
}

}  // namespace
}  // namespace hlsl2x
