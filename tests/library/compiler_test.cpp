#include "hlsl2x/compiler.h"

#include <atomic>
#include <map>
#include <thread>

#include <gmock/gmock.h>

#include "hlsl2x/hlsl2x.h"
#include "hlsl2x/reflection.h"
#include "tests/support/compile.h"
#include "tests/support/files.h"

namespace hlsl2x::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kTinted = "#include \"tint.hlsli\"\nfloat4 main() : SV_Target { return tint * N; }\n";
constexpr Target kTargets[] = {Target::Spirv, Target::VulkanGlsl, Target::Glsl, Target::Msl, Target::Dxil};

std::optional<std::string> readTint(const std::string& path) {
  return path == "tint.hlsli" ? std::optional("cbuffer Tint { float4 tint; };") : std::nullopt;
}

bool ranFrontEnd(const Result& result) { return result.phases.front().name == "preprocess"; }

TEST(Compiler, TakesIncludesFromTheReaderOnceEach) {
  std::atomic<int> reads = 0;
  const Compiler compiler([&](const std::string& path) { return ++reads, readTint(path); });
  for (const char* arguments : {"-D N=1", "-D N=2"}) {
    const Result result = compiler.compile(makeRequest(kTinted, arguments));
    ASSERT_TRUE(result) << formatDiagnostics(result.diagnostics);
    EXPECT_THAT(result.dependencies, ElementsAre("test.hlsl", "tint.hlsli"));
    EXPECT_EQ(result.reflection->resources.at(0).name, "Tint");
  }
  EXPECT_EQ(reads, 1);
}

TEST(Compiler, SeesEditsWhenItCompilesAfresh) {
  const TemporaryFolder folder;
  const Compiler compiler;
  Request request = makeRequest(kTinted, "-D N=1");
  request.path = folder.path("tinted.hlsl");
  for (const std::string name : {"Aaaa", "Aaaa", "Bbbb"}) {
    folder.write("tint.hlsli", "cbuffer " + name + " { float4 tint; };");
    const Result result = compiler.compileAfresh(request);
    ASSERT_TRUE(result) << formatDiagnostics(result.diagnostics);
    EXPECT_EQ(result.reflection->resources.at(0).name, name);
  }
}

TEST(Compiler, GivesStructuredDiagnosticsAndNoOutput) {
  const Result result = compile("float4 main() : SV_Target {\n  return colour;\n}\n");
  EXPECT_EQ(result.status, Status::ShaderError);
  EXPECT_EQ(result.output, "");
  ASSERT_EQ(result.diagnostics.size(), 1U);
  EXPECT_EQ(result.diagnostics[0].place, (SourcePlace{"test.hlsl", 2, 10}));
  EXPECT_EQ(result.diagnostics[0].length, 6U);
  EXPECT_EQ(result.diagnostics[0].sourceLine, "  return colour;");
}

TEST(Compiler, TurnsAnExceptionIntoAnInternalError) {
  const Compiler compiler(
      [](const std::string&) -> std::optional<std::string> { throw std::runtime_error("no disk"); });
  const Result result = compiler.compile(makeRequest(kTinted));
  EXPECT_EQ(result.status, Status::InternalError);
  EXPECT_THAT(formatDiagnostics(result.diagnostics), AllOf(HasSubstr("no disk"), HasSubstr("--reproducer")));
}

TEST(Compiler, SharesTheFrontEndWithoutChangingAnyOutput) {
  const Compiler compiler;
  std::vector<Request> requests;
  for (const Target target : kTargets) {
    Request& request = requests.emplace_back(Request{.path = sourcePath("examples/lit.hlsl")});
    request.options.entryPoint = "PixelMain";
    request.options.target = target;
  }
  const std::vector<Result> together = compiler.compile(requests);
  for (size_t index = 0; index < requests.size(); ++index) {
    ASSERT_TRUE(together[index]) << formatDiagnostics(together[index].diagnostics);
    EXPECT_EQ(together[index].output, compiler.compile(requests[index]).output);
  }
  EXPECT_TRUE(ranFrontEnd(together[0]));
  EXPECT_FALSE(ranFrontEnd(together[3]));
}

TEST(Compiler, RunsTheFrontEndAgainForASourceThatAsksForItsTarget) {
  const char* source = "float4 main() : SV_Target {\n#ifdef __spirv__\n  return 11;\n#else\n  return 22;\n#endif\n}\n";
  const Request requests[] = {makeRequest(source, "--target vulkan-glsl"), makeRequest(source, "--target llvm")};
  const std::vector<Result> results = Compiler().compile(requests);
  EXPECT_TRUE(ranFrontEnd(results[1]));
  EXPECT_EQ(results[1].output, Compiler().compile(requests[1]).output);
}

TEST(Compiler, GivesTheSameBytesOnManyThreadsAtOnce) {
  const Compiler compiler(readTint);
  const auto compileAll = [&](std::vector<std::string>& outputs) {
    for (const char* arguments : {"-D N=1", "-D N=sin(tint)", "-D N=fmod(tint,2)"}) {
      for (const Target target : kTargets) {
        Request request = makeRequest(kTinted, arguments);
        request.options.target = target;
        outputs.push_back(compiler.compile(request).output);
      }
    }
  };
  std::vector<std::vector<std::string>> outputs(4);
  std::vector<std::jthread> threads;
  threads.reserve(outputs.size());
  for (std::vector<std::string>& own : outputs) threads.emplace_back(compileAll, std::ref(own));
  threads.clear();
  EXPECT_THAT(outputs[0], testing::Each(Not("")));
  EXPECT_THAT(outputs, testing::Each(outputs[0]));
}

TEST(Compiler, RefusesOptionsThatDxilsShaderModelLacks) {
  const char* source = "half4 main() : SV_Target { return 1; }";
  for (const std::string option : {"--enable-16bit-types", "--denormals ftz"}) {
    EXPECT_THAT(formatDiagnostics(compile(source, "--target dxil -T ps_6_1 " + option).diagnostics),
                HasSubstr("needs shader model 6.2"));
    EXPECT_TRUE(compile(source, "--target dxil -T ps_6_2 " + option));
  }
}

TEST(Compiler, DumpsTheTreeAfterAPassOrListsThePasses) {
  const char* source = "float helper() { return 1; }\nfloat4 main() : SV_Target { return 2; }";
  EXPECT_THAT(compileOrThrow(source, "--dump-ast"), HasSubstr("helper"));
  EXPECT_THAT(compileOrThrow(source, "--dump-after extractEntry"), AllOf(HasSubstr("main"), Not(HasSubstr("helper"))));
  EXPECT_THAT(formatDiagnostics(compile(source, "--dump-after wrap").diagnostics), HasSubstr("wrapEntry"));
}

TEST(CApi, CompilesWithAReader) {
  const auto reader = [](void* context, const char* path, size_t* size) -> const char* {
    std::string& bytes = *static_cast<std::string*>(context) = readTint(path).value_or("");
    *size = bytes.size();
    return bytes.empty() ? nullptr : bytes.data();
  };
  std::string buffer;
  hlsl2x_compiler* compiler = hlsl2x_compiler_create(reader, &buffer);
  hlsl2x_request* request = hlsl2x_request_create(HLSL2X_COMPILE, "a.hlsl", kTinted, strlen(kTinted));
  EXPECT_THAT(hlsl2x_request_set(request, "targt", "msl"), HasSubstr("did you mean 'target'"));
  EXPECT_EQ(hlsl2x_request_set(request, "target", "msl"), nullptr);

  hlsl2x_result* failed = hlsl2x_compile(compiler, request);
  EXPECT_EQ(hlsl2x_result_status(failed), HLSL2X_SHADER_ERROR);
  EXPECT_THAT(hlsl2x_result_diagnostics(failed, HLSL2X_FORMAT_MSVC), testing::StartsWith("a.hlsl(2,43): error"));
  EXPECT_EQ(hlsl2x_result_reflection(failed), nullptr);

  hlsl2x_request_set(request, "define", "N=2");
  hlsl2x_result* result = hlsl2x_compile(compiler, request);
  size_t size = 0;
  EXPECT_THAT(hlsl2x_result_output(result, &size), HasSubstr("fragment"));
  EXPECT_GT(size, 0U);
  EXPECT_THAT(hlsl2x_result_reflection(result), HasSubstr("\"Tint\""));
  EXPECT_STREQ(hlsl2x_result_dependency(result, 1), "tint.hlsli");
  EXPECT_EQ(hlsl2x_result_dependency(result, 2), nullptr);

  hlsl2x_result_destroy(failed);
  hlsl2x_result_destroy(result);
  hlsl2x_request_destroy(request);
  hlsl2x_compiler_destroy(compiler);
}

TEST(CApi, LinksAProgram) {
  const std::string source =
      "float4 vertex(out float a : A, out float b : B) : SV_Position { a = b = 1; return 0; }"
      "float4 pixel(float b : B) : SV_Target { return b; }";
  hlsl2x_compiler* compiler = hlsl2x_compiler_create(nullptr, nullptr);
  std::vector<hlsl2x_request*> stages;
  for (const char* entry : {"pixel", "vertex"}) {
    stages.push_back(hlsl2x_request_create(HLSL2X_COMPILE, "a.hlsl", source.data(), source.size()));
    hlsl2x_request_set(stages.back(), "entry", entry);
    hlsl2x_request_set(stages.back(), "target", "vulkan-glsl");
  }
  hlsl2x_result* results[2];
  ASSERT_EQ(hlsl2x_link(compiler, stages.data(), stages.size(), results), 1);
  EXPECT_STREQ(hlsl2x_result_stage(results[1]), "vertex");
  EXPECT_THAT(hlsl2x_result_output(results[1], nullptr), HasSubstr("layout(location = 0) out float out_b;"));

  for (hlsl2x_result* result : results) hlsl2x_result_destroy(result);
  for (hlsl2x_request* stage : stages) hlsl2x_request_destroy(stage);
  hlsl2x_compiler_destroy(compiler);
}

}  // namespace
}  // namespace hlsl2x::test
