#include "target/dxil/root_signature.h"

#include <bit>
#include <cfloat>
#include <cstring>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/dxil/read_container.h"

namespace hlsl2x::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<uint32_t> wordsOf(const std::string& bytes) {
  std::vector<uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

std::vector<uint32_t> serialised(const char* text) {
  Diagnostics diagnostics;
  return wordsOf(dxil::serialise(dxil::parseRootSignature(text, {}, diagnostics).value()));
}

std::string errorOf(const char* text) {
  Diagnostics diagnostics;
  return dxil::parseRootSignature(text, {}, diagnostics) ? "" : diagnostics.reports().front().message;
}

TEST(RootSignatures, AnEmptyOneIsOnlyAHeader) { EXPECT_THAT(serialised(""), ElementsAre(2, 0, 24, 0, 24, 0)); }

TEST(RootSignatures, ParametersKeepTheirOrder) {
  const char* text =
      "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | DENY_HULL_SHADER_ROOT_ACCESS),\n"
      "RootConstants(num32BitConstants = 7, b3, space = 1),\n"
      "DescriptorTable(SRV(t2, numDescriptors = unbounded, flags = DATA_VOLATILE), visibility = "
      "SHADER_VISIBILITY_PIXEL),\n"
      "uav(u5, FLAGS = data_static),";
  // clang-format off
  EXPECT_THAT(serialised(text), testing::ElementsAreArray<uint32_t>({
      2, 3, 24, 0, 116, 5,            // The header.
      1, 0, 60,  0, 5, 72,  4, 0, 104,  // The kind, visibility and offset of each parameter.
      3, 1, 7,
      1, 80,  0, UINT32_MAX, 2, 0, 2, UINT32_MAX,
      5, 0, 8}));
  // clang-format on
}

TEST(RootSignatures, Version1_0HasNoFlags) {
  Diagnostics diagnostics;
  const auto parse = [&](const char* text) {
    return dxil::parseRootSignature(text, {}, diagnostics, dxil::kRootSignature1_0);
  };
  // clang-format off
  EXPECT_THAT(wordsOf(dxil::serialise(parse("UAV(u5), DescriptorTable(SRV(t2))").value())), testing::ElementsAreArray<uint32_t>({
      1, 2, 24, 0, 84, 0,
      4, 0, 48,  0, 0, 56,
      5, 0,
      1, 64,  0, 1, 2, 0, UINT32_MAX}));
  // clang-format on
  EXPECT_FALSE(parse("UAV(u5, flags = DATA_STATIC)"));
}

TEST(RootSignatures, AStaticSamplerHasDirect3DsDefaults) {
  EXPECT_THAT(serialised("StaticSampler(s1, addressV = TEXTURE_ADDRESS_MIRROR_ONCE, mipLODBias = -1.5f)"),
              ElementsAre(2, 0, 24, 1, 24, 0, 0x55, 1, 5, 1, std::bit_cast<uint32_t>(-1.5F), 16, 4, 2, 0,
                          std::bit_cast<uint32_t>(FLT_MAX), 1, 0, 0));
}

TEST(RootSignatures, EachMistakeIsNamed) {
  const std::pair<const char*, const char*> cases[] = {
      {"CBV(t0)", "expected one 'b' register, found 't0'"},
      {"CBV(b0", "expected ')', but the text ends"},
      {"CBV(b0) SRV(t0)", "expected ',', found 'SRV'"},
      {"CBV(space = 1)", "expected a 'b' register"},
      {"CBV(b0, space = 1, space = 2)", "'space' is given twice"},
      {"CBV(b0, space = 4294967296)", "expected a number from 0 to 4294967295"},
      {"CBV(b0, space = 4294967280)", "reserved for the system"},
      {"CBV(b0, numDescriptors = 2)", "no argument 'numDescriptors' here"},
      {"SRV(t0, flags = DATA_STATIC | DATA_VOLATILE)", "only one DATA_ flag"},
      {"RootConstants(b0)", "needs 'num32BitConstants'"},
      {"RootFlags(0), RootFlags(0)", "given twice"},
      {"DescriptorTable(SRV(t0), Sampler(s0))", "cannot mix samplers"},
      {"DescriptorTable(SRV(t0, numDescriptors = 0))", "cannot be 0"},
      {"DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0))", "needs an offset"},
      {"DescriptorTable(SRV(t4294967294, numDescriptors = 3))", "runs past the last register"},
      {"DescriptorTable(SRV(t0, numDescriptors = 4)), SRV(t3, visibility = SHADER_VISIBILITY_MESH)",
       "t3, space0 overlaps"},
      {"StaticSampler(s0, filter = FILTER_SHARP)", "expected a FILTER_ value"},
      {"StaticSampler(s0, maxAnisotropy = 17)", "from 0 to 16"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(errorOf(text), HasSubstr(message)) << text;
}

TEST(RootSignatures, StagesMayBindOneRegisterDifferently) {
  EXPECT_EQ(errorOf("SRV(t0, visibility = SHADER_VISIBILITY_VERTEX), SRV(t0, visibility = SHADER_VISIBILITY_PIXEL)"),
            "");
}

TEST(RootSignatures, TheMacroOverridesTheAttributeAndEitherCanBeStripped) {
  const char* source = R"hlsl(
    #define SHARED "CBV(b0), " "SRV(t0)"
    [RootSignature("CBV(b0)")] float4 main() : SV_Target { return 1; })hlsl";
  EXPECT_EQ(wordsOf(compileContainer(source, "-T ps_6_0").rootSignature), serialised("CBV(b0)"));
  EXPECT_EQ(wordsOf(compileContainer(source, "-T ps_6_0 -rootsig-define SHARED").rootSignature),
            serialised("CBV(b0), SRV(t0)"));
  EXPECT_EQ(compileContainer(source, "-T ps_6_0 -Qstrip_rootsignature").rootSignature, "");
}

}  // namespace
}  // namespace hlsl2x::test
