#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hlsl2x/reflection.h"
#include "tests/dxil/read_container.h"
#include "tests/support/compile.h"
#include "tests/support/dxil_validator.h"
#include "tests/support/files.h"
#include "tests/support/tools.h"

namespace hlsl2x::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::string sourceOf(const std::string& name) { return readFile(sourcePath("tests/dxil/libraries/" + name + ".hlsl")); }

RuntimeData runtimeDataOf(std::string_view source, const std::string& flags = "") {
  return readContainer(compileOrThrow(source, "dxc -T lib_6_5 " + flags)).library;
}

TEST(DxilLibrary, TheValidatorAcceptsEachInEveryModel) {
  REQUIRE_TOOL(hasDxilValidator(), "validate-dxil");
  std::vector<std::string> names, containers;
  const auto add = [&](const std::string& source, const std::string& name, const std::string& flags) {
    names.push_back(name + " " + flags);
    containers.push_back(compileOrThrow(source, "--target dxil " + flags));
  };
  for (const char* name : {"pipeline", "functions", "stages"})
    for (const char* flags : {"-T lib", "-T lib_6_5", "-T lib_6_6 -Od", "-T lib_6_7 -enable-16bit-types",
                              "-T lib_6_8 -Qstrip_reflect -auto-binding-space 2"})
      add(sourceOf(name), name, flags);
  add(sourceOf("pipeline"), "pipeline", "-E shade");
  add(sourceOf("stages"), "stages", "-T lib_6_5 -exports a,b=hull;c,d=mesh");
  add("", "an empty source", "-T lib_6_3");
  const std::vector<std::string> faults = validateDxil(containers);
  for (size_t i = 0; i < faults.size(); ++i) EXPECT_EQ(faults[i], "") << names[i];
}

TEST(DxilLibrary, ListsEachShaderWithItsSizesAndResources) {
  const Container container = compileContainer(sourceOf("pipeline"), "-T lib_6_3");
  EXPECT_THAT(container.parts, ElementsAre("SFI0", "RDAT", "STAT", "HASH", "DXIL"));
  const RuntimeData& data = container.library;
  EXPECT_THAT(data.plainNames(), ElementsAre("generate", "intersect", "cutOut", "shade", "sky", "dim"));
  EXPECT_THAT(data["generate"].resources, ElementsAre("scene", "frames", "queue"));
  EXPECT_THAT(data["shade"].resources, ElementsAre("Material", "smooth", "images", "lights"));
  EXPECT_THAT(data["cutOut"].resources, IsEmpty());
  EXPECT_EQ(data["shade"].name, "\01?shade@@YAXUPayload@@UBuiltInTriangleIntersectionAttributes@@@Z");
  EXPECT_EQ(data["shade"].kind, 10U);
  EXPECT_EQ(data["shade"].payloadBytes, 44U);
  EXPECT_EQ(data["shade"].attributeBytes, 8U);
  EXPECT_EQ(data["dim"].payloadBytes, 16U);
  EXPECT_THAT(container.code, HasSubstr("%struct.Payload = type { <3 x float>, %class.matrix.float.3.2, [2 x i32] }"));
  EXPECT_THAT(container.code, HasSubstr("!dx.nonuniform"));
  // The payload's type must not take the name that reflection gives.
  EXPECT_THAT(container.reflection, HasSubstr("%struct.Light = type { double, <2 x float> }"));
}

TEST(DxilLibrary, ListsSubobjectsAndMarksALocalRootSignature) {
  EXPECT_THAT(runtimeDataOf(sourceOf("pipeline")).subobjects,
              ElementsAre("1 root 0", "2 record 128", "11 triangles 0 'cutOut' 'shade' ''",
                          "11 spheres 1 '' '' 'intersect'", "8 recordUsers 'record' 'triangles' 'sky'", "9 sizes 44 16",
                          "10 depth 2 0", "12 depthAndFlags 2 512", "0 config 4 0"));
}

TEST(DxilLibrary, WritesPayloadQualifiersWhereTheyAreEnabled) {
  const auto codeWith = [](const char* flags) { return compileContainer(sourceOf("pipeline"), flags).code; };
  for (const char* flags : {"-T lib", "-T lib_6_7", "-T lib_6_6 -enable-payload-qualifiers"}) {
    const std::string code = codeWith(flags);
    EXPECT_THAT(code, HasSubstr("!dx.dxrPayloadAnnotations")) << flags;
    for (const int access : {0x233, 0x21, 0x3003})
      EXPECT_THAT(code, HasSubstr("!{i32 0, i32 " + std::to_string(access) + "}")) << flags;
  }
  for (const char* flags : {"-T lib_6_6", "-T lib_6_7 -disable-payload-qualifiers"})
    EXPECT_THAT(codeWith(flags), Not(HasSubstr("!dx.dxrPayloadAnnotations"))) << flags;
}

TEST(DxilLibrary, SaysWhatEachFunctionNeeds) {
  constexpr uint64_t kRayQueries = 1 << 20, kDerivatives = uint64_t{1} << 40, kGroup = uint64_t{1} << 41;
  const RuntimeData functions = runtimeDataOf(sourceOf("functions"));
  EXPECT_EQ(functions["random"].stages, 0xFFFFU);
  EXPECT_EQ(functions["random"].shaderModel, 60U);
  EXPECT_EQ(functions["fetch"].features, kDerivatives);
  EXPECT_EQ(functions["add"].features, kGroup);
  EXPECT_EQ(functions["add"].stages, 0xE060U);
  EXPECT_THAT(functions["main"].callees, ElementsAre(HasSubstr("?perturb@"), HasSubstr("?frameOf@")));
  const RuntimeData stages = runtimeDataOf(sourceOf("stages"));
  EXPECT_EQ(stages["pixel"].name, "pixel");
  EXPECT_NE(stages["compute"].features & kRayQueries, 0U);
  EXPECT_EQ(stages["other"].features & kRayQueries, 0U);
}

TEST(DxilLibrary, NamesFunctionsAsDxcDoes) {
  const std::pair<const char*, const char*> kNames[] = {
      {"export void f() {}", "f@@YAXXZ"},
      {"export float3 f(float3 a, inout float3 b, out float3 c) { return c = a; }",
       "f@@YA?AV?$vector@M$02@@V1@AIAV1@1@Z"},
      {"export bool f(bool a, const bool b, bool c, half d, uint64_t e) { return a; }", "f@@YA_N_N_N0$halff@_K@Z"},
      {"namespace a { struct S { int x; }; enum E { e }; export void f(S s, inout S t[2][11], E k) {} }",
       "f@a@@YAXUS@1@Y11L@$$CAU21@W4E@1@@Z"},
      {"class C { int x; }; template <typename T, int N> struct B { T v; }; export void f(B<C, -17> b, C c) {}",
       "f@@YAXU?$B@VC@@$0?BB@@@VC@@@Z"},
  };
  for (const auto& [source, name] : kNames) EXPECT_EQ(runtimeDataOf(source)["f"].name, std::string("\01?") + name);
}

TEST(DxilLibrary, OptionsChooseAndRenameTheExports) {
  const char* source = R"(
    static int hidden() { return 1; }
    inline int inlined() { return 2; }
    int plain() { return hidden() + inlined(); }
    export int marked(int x) { return x; }
    export int marked(float x) { return x; }
    [shader("raygeneration")] void shader() {})";
  const auto namesWith = [&](const char* flags) { return runtimeDataOf(source, flags).plainNames(); };
  EXPECT_THAT(namesWith(""), ElementsAre("shader", "marked", "marked"));
  EXPECT_THAT(namesWith("-export-shaders-only"), ElementsAre("shader"));
  EXPECT_THAT(namesWith("-default-linkage external"), ElementsAre("shader", "plain", "marked", "marked"));
  EXPECT_THAT(namesWith("-T lib_6_x"), ElementsAre("shader", "plain", "marked", "marked"));
  EXPECT_THAT(namesWith("-exports one,two=shader;plain -exports marked"),
              ElementsAre("one", "two", "plain", "marked", "marked"));
  EXPECT_EQ(runtimeDataOf(source, "-exports shader;other=shader")["other"].name, "\01?other@@YAXXZ");

  Request request = makeRequest(source, "dxc -T lib_6_3");
  request.options.dxil.exports = {{"whole", "\01?marked@@YAHH@Z"}};
  EXPECT_THAT(readContainer(Compiler().compile(request).output).library.plainNames(), ElementsAre("whole"));
}

TEST(DxilLibrary, LeavesRegistersToALinkerOnlyAsDxc) {
  const char* source = R"(
    Buffer<float> first, placed : register(t0), spaced : register(space3);
    float loose;
    export float sum() { return first[0] + placed[0] + spaced[0] + loose; })";
  EXPECT_THAT(runtimeDataOf(source).resources,
              ElementsAre("$Globals b? space0", "first t? space?", "placed t0 space0", "spaced t? space3"));
  EXPECT_THAT(runtimeDataOf(source, "-auto-binding-space 5").resources,
              ElementsAre("$Globals b0 space0", "first t0 space5", "placed t0 space0", "spaced t0 space3"));
  EXPECT_THAT(compileContainer(source, "-T lib_6_3").library.resources,
              ElementsAre("$Globals b0 space0", "first t1 space0", "placed t0 space0", "spaced t0 space3"));
  EXPECT_FALSE(compile(source, "dxc -T lib_6_3").reflection->findResource("first")->hlslRegister);
}

TEST(DxilLibrary, AStaticKeepsItsValueBetweenCallsOfExportedFunctions) {
  const std::string code = compileContainer(sourceOf("functions"), "-T lib_6_3").code;
  EXPECT_THAT(code, HasSubstr("@seed = internal global i32"));
  EXPECT_THAT(code, HasSubstr("@staticsAreReady = internal global i32 0"));
  EXPECT_THAT(compileContainer(sourceOf("functions"), "-T lib_6_3 -export-shaders-only").code, Not(HasSubstr("@seed")));
}

TEST(DxilLibrary, ReflectionListsItsShadersAndNeedsRayTracing) {
  const Result result = compile(sourceOf("pipeline") + "export void helper() {}", "--target dxil -T lib_6_3");
  ASSERT_TRUE(result);
  ASSERT_EQ(result.reflection->entryPoints.size(), 6U);
  EXPECT_EQ(result.reflection->entryPoints.front().outputName, "generate");
  EXPECT_THAT(toJson(*result.reflection), HasSubstr("D3D12_RAYTRACING_TIER_1_0"));
}

}  // namespace
}  // namespace hlsl2x::test
