// What many compiles do only once must change none of their results.
#include <atomic>
#include <map>

#include <gmock/gmock.h>

#include "driver/front_end.h"
#include "driver/session.h"
#include "driver/shared_work.h"
#include "driver/workers.h"
#include "hlsl2x/reflection.h"
#include "tests/support/changing_engine.h"
#include "tests/support/compile.h"
#include "tests/support/generated.h"

namespace hlsl2x::test {
namespace {

bool hasPhase(const Result& result, std::string_view name) {
  return llvm::any_of(result.phases, [&](const PhaseTime& phase) { return phase.name == name; });
}

void expectEqual(const Result& shared, const Result& alone) {
  EXPECT_NE(alone.status, Status::InternalError) << formatDiagnostics(alone.diagnostics);
  EXPECT_EQ(shared.status, alone.status);
  EXPECT_EQ(shared.output, alone.output);
  EXPECT_EQ(formatDiagnostics(shared.diagnostics), formatDiagnostics(alone.diagnostics));
  EXPECT_EQ(shared.dependencies, alone.dependencies);
  EXPECT_EQ(shared.stage, alone.stage);
  EXPECT_EQ(shared.reflection ? toJson(*shared.reflection) : "", alone.reflection ? toJson(*alone.reflection) : "");
}

class Reuse : public testing::Test {
 protected:
  /// The files are read anew and freed afterwards, so that a sanitizer sees anything kept that points into them.
  Result compileWith(driver::SharedWork* work, const Request& request,
                     const std::map<std::string, std::string>& texts) {
    FileCache files(
        [&](const std::string& path) { return texts.contains(path) ? std::optional(texts.at(path)) : std::nullopt; });
    Result result;
    driver::runOnWorker([&] {
      driver::Session session(files, work);
      result = session.compile(request);
      if (work) reusedTokens = session.front().reuse.reusedTokens();
    });
    return result;
  }

  /// Compares the result with that of a compile that shares nothing.
  Result compile(const Request& request, const std::map<std::string, std::string>& texts = {}) {
    Result result = compileWith(&shared, request, texts);
    expectEqual(result, compileWith(nullptr, request, texts));
    return result;
  }

  driver::SharedWork shared;
  size_t reusedTokens = 0;
};

TEST_F(Reuse, NoMacroIncludeOrderOrEditMakesAResultDifferFromThatOfALoneCompile) {
  constexpr unsigned kSteps = 400;
  ChangingEngine engine(21);
  unsigned resumed = 0, repeated = 0, succeeded = 0;
  for (unsigned step = 0; step < kSteps && !HasFailure(); ++step) {
    const Request request = engine.next();
    SCOPED_TRACE("step " + std::to_string(step) + ":\n" + engine.files[request.path]);
    const Result result = compile(request, engine.files);
    resumed += reusedTokens != 0;
    repeated += hasPhase(result, "reuse");
    succeeded += static_cast<bool>(result);
  }
  EXPECT_GT(resumed, kSteps / 4);
  EXPECT_GT(repeated, 5);
  EXPECT_GT(succeeded, kSteps / 3);
  EXPECT_LT(succeeded, kSteps);
}

const std::string kManyFunctions = numbered("float f@(float x) { return x * @ + SCALE; }\n", 40);

TEST_F(Reuse, AHeaderServesShadersWhoseOtherMacrosAndOwnTextDiffer) {
  const std::map<std::string, std::string> texts = {{"big.hlsli", "#if LEVEL > 5\n#endif\n" + kManyFunctions}};
  for (const std::string level : {"1", "2", "(1+2)"}) {
    const std::string source =
        "// " + level + "\n#include \"big.hlsli\"\nfloat4 main() : SV_Target { return f3(LEVEL); }";
    EXPECT_TRUE(compile(makeRequest(source, "-D 'LEVEL=" + level + "' -D SCALE=2"), texts));
  }
  EXPECT_GT(reusedTokens, 400);
}

TEST_F(Reuse, AHeaderServesEveryShaderModelThatItDoesNotTellApart) {
  // Integers can be sampled from 6.7 on.
  const std::string source =
      "Texture2D<uint> counts; SamplerState nearest;\n"
      "uint countAt(float2 at) { return counts.Sample(nearest, at); }\n#define SCALE 2\n" +
      kManyFunctions + "float4 main() : SV_Target { return f3(NUMBER); }";
  unsigned number = 0;
  const auto compileFor = [&](const std::string& profile) {
    return compile(makeRequest(source, "-T " + profile + " -D NUMBER=" + std::to_string(++number)));
  };
  EXPECT_TRUE(compileFor("ps_6_8"));
  EXPECT_TRUE(compileFor("ps_6_8"));
  EXPECT_TRUE(compileFor("ps_6_7"));
  EXPECT_GT(reusedTokens, 400);
  EXPECT_THAT(formatDiagnostics(compileFor("ps_6_6").diagnostics), testing::HasSubstr("before shader model 6.7"));
}

TEST_F(Reuse, WhatAnOlderShaderModelMakesOfAHeaderDoesNotServeANewer) {
  // Payload qualifiers are ignored before 6.7.
  const std::string source = "struct [raypayload] Payload { float distance; };\n#define SCALE 2\n" + kManyFunctions +
                             "float4 main() : SV_Target { return f3(NUMBER); }";
  for (const char* flags : {"-T ps_6_6 -D NUMBER=1", "-T ps_6_6 -D NUMBER=2", "-T ps_6_0 -D NUMBER=3"})
    EXPECT_TRUE(compile(makeRequest(source, flags)));
  EXPECT_GT(reusedTokens, 400);
  compile(makeRequest(source, "-T ps_6_7 -D NUMBER=4"));
  EXPECT_EQ(reusedTokens, 0);
}

TEST_F(Reuse, PermutationsWithTheSameTokensAreCompiledOnceAndKeepTheirOwnMessages) {
  const std::string source = "#ifdef LOUD\n#warning loud\n#endif\nint4 main() : SV_Target { int x = VALUE; return x; }";
  EXPECT_TRUE(hasPhase(compile(makeRequest(source, "-D VALUE=1.5")), "analyse"));
  const Result loud = compile(makeRequest(source, "-D LOUD -D VALUE=1.5"));
  EXPECT_FALSE(hasPhase(loud, "analyse"));
  EXPECT_THAT(formatDiagnostics(loud.diagnostics), AllOf(testing::HasSubstr("loud"), testing::HasSubstr("VALUE")));
  for (const char* other :
       {"-D VALUE=2.5", "-D VALUE=1.5 --target msl", "-D VALUE=1.5 -Zi", "-D VALUE=1.5 -Zi -D LOUD"})
    EXPECT_TRUE(hasPhase(compile(makeRequest(source, other)), "analyse")) << other;
}

TEST_F(Reuse, ARootSignatureThatOnlyAMacroHoldsTellsPermutationsApart) {
  const std::string source = "float4 main() : SV_Target { return 1; }", flags = "--target dxil -rootsig-define RS ";
  const Result first = compile(makeRequest(source, flags + "'-DRS=\"CBV(b0)\"'"));
  const Result second = compile(makeRequest(source, flags + "'-DRS=\"CBV(b1)\"'"));
  EXPECT_NE(first.output, second.output);
}

TEST_F(Reuse, EachStageOfAProgramGoesOnFromAPrefixOfItsOwn) {
  const std::string start = "#define SCALE 2\n" + kManyFunctions;
  const Request stages[] = {makeRequest(start + "float4 main() : SV_Position { return f1(1); }", "-T vs_6_0"),
                            makeRequest(start + "float4 main() : SV_Target { return f2(2); }", "-T ps_6_0")};
  const Compiler compiler;
  const std::vector<Result> first = compiler.link(stages);
  ASSERT_TRUE(first[0] && first[1]);
  for (int round = 0; round < 5; ++round)
    for (const auto& [again, earlier] : llvm::zip(compiler.link(stages), first)) expectEqual(again, earlier);
}

TEST(Workers, TakeEachIndexOnceWhateverTheirNumber) {
  for (const unsigned threads : {1, 2, 7}) {
    std::vector<std::atomic<int>> taken(100);
    driver::runOnWorkers(taken.size(), threads, [&](size_t index) { ++taken[index]; });
    EXPECT_TRUE(llvm::all_of(taken, [](const std::atomic<int>& count) { return count == 1; }));
  }
}

}  // namespace
}  // namespace hlsl2x::test
