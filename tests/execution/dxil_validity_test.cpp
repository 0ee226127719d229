// Running DXIL needs a translator that few machines have, so here every case at least meets Microsoft's validator.
#include <gtest/gtest.h>
#include <llvm/ADT/STLExtras.h>

#include "support/parts.h"
#include "tests/execution/case.h"
#include "tests/support/compile.h"
#include "tests/support/container_parts.h"
#include "tests/support/dxil_validator.h"
#include "tests/support/files.h"
#include "tests/support/tools.h"

namespace hlsl2x::execution {
namespace {

TEST(CasesAsDxil, CompileAndAreValid) {
  if (!kHasDxil) GTEST_SKIP() << "this build has no DXIL";
  const std::string folder = test::sourcePath("tests/execution/cases");
  std::vector<std::string> names, containers;
  for (const std::string& file : test::listFiles(folder, ".hlsl")) {
    const Case parsed = parseCase(test::readFile(folder + "/" + file));
    const auto stages =
        parsed.isDraw ? std::vector{"-T vs -E vertexMain", "-T ps -E pixelMain"} : std::vector{"-T cs -E main"};
    std::vector<Request> requests;
    for (const char* stage : stages)
      requests.push_back(test::makeRequest(parsed.source, parsed.arguments + " --target dxil " + stage));
    const auto compileAll = [&] { return parsed.isLinked ? Compiler().link(requests) : Compiler().compile(requests); };
    std::vector<Result> results = compileAll();
    for (Request& request : requests) request.options.debugInfo = true;
    std::vector<Result> withDebugInfo = compileAll();
    bool isRefused = false;
    for (auto [stage, result, described] : llvm::zip_equal(stages, results, withDebugInfo)) {
      isRefused |= result.status == Status::ShaderError;
      if (!llvm::is_contained(parsed.refusedBy, "dxil")) {
        EXPECT_TRUE(result) << file << formatDiagnostics(result.diagnostics);
      }
      if (!result) continue;
      ASSERT_TRUE(described) << file << formatDiagnostics(described.diagnostics);
      EXPECT_TRUE(test::partOf(described.output, "DXIL") == test::partOf(result.output, "DXIL")) << file;
      names.insert(names.end(), {file + " " + stage, file + " -g " + stage});
      containers.insert(containers.end(), {std::move(result.output), std::move(described.output)});
    }
    EXPECT_EQ(isRefused, llvm::is_contained(parsed.refusedBy, "dxil")) << file;
  }
  ASSERT_FALSE(containers.empty());

  REQUIRE_TOOL(test::hasDxilValidator(), "validate-dxil");
  const std::vector<std::string> faults = test::validateDxil(containers);
  for (const auto [name, fault] : llvm::zip_equal(names, faults)) EXPECT_EQ(fault, "") << name;
}

}  // namespace
}  // namespace hlsl2x::execution
