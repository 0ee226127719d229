#include <gmock/gmock.h>

#include "hlsl2x/dxc.h"
#include "hlsl2x/settings.h"
#include "tests/support/files.h"

namespace hlsl2x::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<std::string>;

Job parse(Words words) {
  words.insert(words.begin(), {"a.hlsl", "-Tps_6_2"});
  return parseDxcArguments(words).job;
}

Options optionsOf(const Words& words) { return parse(words).request.options; }

std::string refusal(const Words& words) {
  try {
    parse(words);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(DxcArguments, HaveDxcsDefaults) {
  const Options dxil = optionsOf({}), spirv = optionsOf({"-spirv", "-O3"});
  EXPECT_EQ(dxil.target, Target::Dxil);
  EXPECT_EQ(dxil.layout, BufferLayout::Direct3D);
  EXPECT_EQ(dxil.entryPoint, "main");
  EXPECT_EQ(spirv.layout, BufferLayout::Vulkan);
  EXPECT_EQ(spirv.vulkan.version, 10U);
  EXPECT_FALSE(spirv.vulkan.optimise);
  EXPECT_FALSE(spirv.stageInterface.direct3DPositionW);
  EXPECT_EQ(optionsOf({"-Gec"}).language.version, 2016U);
  EXPECT_EQ(optionsOf({"-T", "vs_5_0"}).shaderModel, 60U);
  EXPECT_EQ(parse({}).files.listing, kPrinted);
}

TEST(DxcArguments, AreTakenAsBuildsSpellThem) {
  const Job job =
      parse({"/Tcs_6_6", "", "-HV 2018", "/E", "Blur", "-DA", "-D", "B=", "/DC=x=y", "-I my folder", "-spirv",
             "-fvk-t-shift 100 all", "-fvk-bind-globals", "3", "1", "-Foout.spv", "/Zpr ", "--target=msl"});
  const Options& options = job.request.options;
  EXPECT_EQ(options.stage, Stage::Compute);
  EXPECT_EQ(options.shaderModel, 66U);
  EXPECT_EQ(options.language.version, 2018U);
  EXPECT_EQ(options.entryPoint, "Blur");
  EXPECT_THAT(options.language.macros,
              ElementsAre(MacroDefinition{"A", "1"}, MacroDefinition{"B", ""}, MacroDefinition{"C", "x=y"}));
  EXPECT_THAT(options.language.includeFolders, ElementsAre("my folder"));
  EXPECT_EQ(options.bindings.shifts.at(0).amount, 100);
  EXPECT_EQ(options.bindings.shifts.at(0).space, std::nullopt);
  EXPECT_EQ(options.bindings.globals->binding, 3U);
  EXPECT_EQ(options.bindings.globals->set, 1U);
  EXPECT_TRUE(options.language.rowMajorMatrices);
  EXPECT_EQ(options.target, Target::Msl);
  EXPECT_EQ(job.files.code, "out.spv");
}

TEST(DxcArguments, NameWhatIsWrong) {
  EXPECT_THAT(refusal({"-spriv"}), HasSubstr("did you mean '-spirv'"));
  EXPECT_EQ(refusal({"-spriv", "-Qunused-arguments"}), "accepted");
  EXPECT_THAT(refusal({"-fcgl"}), HasSubstr("does not support DXC's flag '-fcgl'"));
  EXPECT_THAT(refusal({"-Fd", "a.pdb"}), HasSubstr("-Fd needs -Zi or -Zs"));
  EXPECT_THAT(refusal({"-Qembed_debug"}), HasSubstr("needs -Zi"));
  EXPECT_THAT(refusal({"-Zi", "-Zs"}), HasSubstr("contradict"));
  EXPECT_THAT(refusal({"-precise-output", "A"}), HasSubstr("for DXIL"));
  EXPECT_EQ(refusal({"-precise-output", "A", "-spirv"}), "accepted");
  EXPECT_THAT(refusal({"-fvk-b-shift", "1"}), HasSubstr("needs 2 values"));
  EXPECT_THAT(refusal({"-HV", "2020"}), HasSubstr("2016, 2017, 2018, 2021, 202x"));
  EXPECT_THAT(refusal({"-Zpr", "-Zpc"}), HasSubstr("contradict"));
  EXPECT_THAT(refusal({"-T", "ps_6_0", "-enable-16bit-types"}), HasSubstr("shader model 6.2"));
}

TEST(DxcArguments, ChooseTheFilesAsDxcDoes) {
  EXPECT_EQ(parse({"b.hlsl"}).request.path, "b.hlsl");
  EXPECT_THAT(parse({"b.hlsl"}).warnings.at(0).message, HasSubstr("ignoring 'a.hlsl'"));
  EXPECT_EQ(parse({"-P"}).files.code, "a.i");
  EXPECT_EQ(parse({"-P", "-Fi", "b.i"}).files.code, "b.i");
  EXPECT_EQ(parse({"-P", "c.i"}).files.code, "c.i");
  EXPECT_EQ(parse({"-MD", "-Fo", "a.dxil"}).files.depfile, "a.d");
  const Job listed = parse({"-M", "-Fo", "a.dxil"});
  EXPECT_EQ(listed.files.depfile, kPrinted);
  EXPECT_EQ(listed.files.code, "");
  EXPECT_EQ(listed.depfileTarget, "a.dxil");
}

TEST(DxcArguments, ComeFromResponseFiles) {
  const TemporaryFolder folder;
  const std::string inner = folder.write("inner", std::string("\xFF\xFE-\0Z\0i\0", 8));
  const std::string outer = folder.write("outer", "\xEF\xBB\xBF# flags\r\n-I \"C:\\my shaders\\lib\"\r\n@" + inner);
  const Options options = optionsOf({"@" + outer});
  EXPECT_THAT(options.language.includeFolders, ElementsAre("C:\\my shaders\\lib"));
  EXPECT_TRUE(options.debugInfo);
  EXPECT_THAT(refusal({"@" + folder.write("loop", "@" + folder.path("loop"))}), HasSubstr("name itself"));
  EXPECT_THAT(refusal({"@" + folder.path("absent")}), HasSubstr("cannot read"));
}

TEST(DxcBatch, IsQuotedAsForAShellAndNamesAWrongLine) {
  const TemporaryFolder folder;
  const std::string lines = "# two\r\n'a b.hlsl' -D 'X=\\'\"'\" -T ps_6_0\r\n\r\nc\\ d.hlsl -T vs_6_0";
  const std::vector<Job> jobs = readDxcBatch(folder.write("batch", lines), Words{"-spirv"});
  ASSERT_EQ(jobs.size(), 2U);
  EXPECT_EQ(jobs[0].request.path, "a b.hlsl");
  EXPECT_THAT(jobs[0].request.options.language.macros, ElementsAre(MacroDefinition{"X", "\\'"}));
  EXPECT_EQ(jobs[1].request.path, "c d.hlsl");
  EXPECT_EQ(jobs[1].request.options.target, Target::Spirv);
  EXPECT_THAT([&] { readDxcBatch(folder.write("batch", lines + "\n'open")); },
              testing::ThrowsMessage<UsageError>(HasSubstr("batch:5: a quotation mark is not closed")));
}

TEST(Settings, PlaceAndShiftBindings) {
  Options options;
  applySetting(options, "shift", "u:2=16");
  applySetting(options, "bind", "t5:1=3:7");
  const BindingShift shift = options.bindings.shifts.at(0);
  EXPECT_EQ(std::tuple(shift.registerClass, shift.space, shift.amount), std::tuple('u', std::optional(2U), 16));
  const BindingOverride bound = options.bindings.overrides.at(0);
  EXPECT_EQ(std::tuple(bound.registerClass, bound.number, bound.space, bound.slot.set, bound.slot.binding),
            std::tuple('t', 5U, 1U, 3U, 7U));
  for (const char* wrong : {"", "t", "x=1", "t=-1", "t=1x"})
    EXPECT_THROW(applySetting(options, "shift", wrong), UsageError);
}

TEST(Settings, KnowEachTargetByItsNameAndItsFiles) {
  for (const Target target :
       {Target::VulkanGlsl, Target::Glsl, Target::Essl, Target::Msl, Target::Spirv, Target::Dxil, Target::Llvm}) {
    Options options;
    applySetting(options, "target", targetName(target));
    EXPECT_EQ(options.target, target);
    EXPECT_EQ(targetOfFile("a." + std::string(targetExtension(target))), target);
  }
}

}  // namespace
}  // namespace hlsl2x::test
