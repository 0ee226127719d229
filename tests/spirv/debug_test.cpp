// What a module tells a debugger. `.ci/check-debugger` tries it in one.
#include <llvm/Support/JSON.h>
#include <llvm/Support/Regex.h>

#include "tests/spirv/assembly.h"

namespace hlsl2x::test {
namespace {

constexpr const char* kShader = R"hlsl(enum Mode { Plain, Fancy };
struct Light { float3 direction; min16float power; Mode mode; };
static float2x3 turn;
float shade(Light light, out float facing) {
  facing = light.direction.x + turn[0].y;
  return light.power > 0 ? sin(ddx(facing)) : 0;
}
float main(float x : X) : SV_Target {
  turn[0].y = x;
  Light lights[2] = (Light[2])x;
  for (uint i = 0; i < 2; ++i) {
    const float twice = shade(lights[i], x) * 2;
    x += twice;
  }
  return x;
})hlsl";

/// The disassembly, with each string in place of its id.
std::string described(std::string_view source, const std::string& arguments) {
  std::string text = assembly(source, arguments);
  const std::string original = text;
  llvm::SmallVector<llvm::StringRef> found;
  for (llvm::StringRef rest = original; llvm::Regex(R"((%[0-9]+) = OpString ("[^"]*"))").match(rest, &found);
       rest = {found[0].end(), static_cast<size_t>(rest.end() - found[0].end())}) {
    const std::string use = " " + found[1].str() + " ";
    for (size_t at = 0; (at = text.find(use, at)) != std::string::npos;)
      text.replace(at + 1, found[1].size(), found[2]);
  }
  return text;
}

TEST(DebugInfo, NamesFunctionsVariablesAndTypesAsTheSourceDoes) {
  const std::string text = described(kShader, "-T ps_6_0 --debug-variables");
  for (const char* wanted :
       {R"(DebugFunction "shade" %[0-9]+ %[0-9]+ %uint_4 )", "DebugEntryPoint", R"(DebugTypeComposite "Light")",
        R"(DebugTypeMember "direction")", R"(DebugTypeBasic "min16float")", R"(DebugTypeBasic "Mode")",
        "DebugTypeMatrix %[0-9]+ %uint_2 %true", R"(DebugGlobalVariable "turn" .* %turn )",
        R"(DebugLocalVariable "facing" [^"]* %uint_2[[:space:]])", "DebugDeclare %[0-9]+ %facing",
        "DebugValue %[0-9]+ %twice", "DebugLexicalBlock %[0-9]+ %uint_11 ",
        "DebugLine %[0-9]+ %uint_13 %uint_13 %uint_5 "})
    EXPECT_THAT(text, ContainsPattern(wanted));
  EXPECT_THAT(text, Not(HasSubstr("OpLine")));
}

TEST(DebugInfo, HasWhatEachOfDxcsCategoriesHas) {
  const auto contents = [](const std::string& flags) {
    const std::string text = assembly(kShader, "dxc -spirv -T ps_6_0 -fspv-target-env=vulkan1.1 " + flags);
    std::string found;
    for (const auto& [sign, name] : {std::pair{"\"test.hlsl\"", "file "},
                                     {"enum Mode", "text "},
                                     {"OpLine", "line "},
                                     {"OpModuleProcessed", "tool "},
                                     {"OpenCL.Debug", "rich "},
                                     {"DebugLine", "vulkan "}})
      if (text.find(sign) != std::string::npos) found += name;
    return found;
  };
  EXPECT_EQ(contents("-Zi"), "file text line tool ");
  EXPECT_EQ(contents("-Zi -fspv-debug=file"), "file ");
  EXPECT_EQ(contents("-fspv-debug=source -fspv-debug=tool"), "file text tool ");
  EXPECT_EQ(contents("-fspv-debug=line"), "file text line ");
  EXPECT_EQ(contents("-fspv-debug=rich"), "file line rich ");
  EXPECT_EQ(contents("-fspv-debug=rich-with-source"), "file text line rich ");
  EXPECT_EQ(contents("-fspv-debug=vulkan"), "file vulkan ");
  EXPECT_EQ(contents("-fspv-debug=vulkan-with-source"), "file text vulkan ");
}

TEST(DebugInfo, SplitsLongTextBetweenCharacters) {
  std::string comment;
  for (int i = 0; i < 100'000; ++i) comment += "\xE2\x82\xAC";
  for (const char* start : {"//", "// ", "//  "}) {
    for (const auto& [flags, sign] :
         {std::pair{"-Zi", "OpSourceContinued"}, {"--debug-variables", "DebugSourceContinued"}}) {
      const std::string text = assembly(start + comment + "\nvoid main() {}", std::string("-T ps_6_0 ") + flags);
      EXPECT_TRUE(llvm::json::isUTF8(text));
      EXPECT_EQ(occurrences(text, sign), 1U);
      EXPECT_EQ(occurrences(text, "\xE2\x82\xAC"), 100'000U);
    }
  }
}

TEST(DebugInfo, GivesNoTextToALineThatTheFileLacks) {
  const std::string text =
      described("float main(float x : X) : SV_Target {\n#line 900\n  return x * 2;\n}", "-T ps_6_0 --debug-variables");
  EXPECT_EQ(occurrences(text, "DebugSource "), 2U);
  EXPECT_THAT(text, ContainsPattern("DebugLine %[0-9]+ %uint_900 "));
}

TEST(DebugInfo, DescribesEachShaderOfARayTracingLibrary) {
  const std::string text = described(R"(
      struct Payload { float3 colour; };
      float3 sky() { const float3 blue = WorldRayDirection(); return blue; }
      [shader("miss")] void missed(inout Payload payload) { payload.colour = sky(); }
      [shader("closesthit")] void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
        payload.colour = sky() * attributes.barycentrics.x;
      })",
                                     "-T lib_6_3 --debug-variables");
  EXPECT_EQ(occurrences(text, "DebugEntryPoint"), 2U);
  EXPECT_THAT(text, AllOf(HasSubstr("DebugGlobalVariable \"payload\""), HasSubstr("DebugLocalVariable \"blue\"")));
}

TEST(DebugInfo, SurvivesTheOptimiser) {
  EXPECT_THAT(assembly(kShader, "-T ps_6_0 --debug-variables --optimise"), HasSubstr("DebugInlinedAt"));
}

}  // namespace
}  // namespace hlsl2x::test
