#pragma once

#include <string>

#include <gtest/gtest.h>

#include "tests/support/files.h"

namespace hlsl2x::test {

/// A copy of examples/, where shell commands run with the program on PATH.
struct Shell : TemporaryFolder {
  Shell() {
    for (const std::string& name : listFiles(sourcePath("examples"))) {
      if (!name.starts_with("out/") && !name.starts_with(".")) write(name, readFile(sourcePath("examples/" + name)));
    }
  }

  ProgramRun run(const std::string& command, std::string_view input = "") const {
    return runProgram({"bash", "-c", "PATH=$0:$PATH\n" + command, commandFolder()}, path(), input);
  }
};

class Command : public testing::Test, public Shell {
 protected:
  /// Returns what it printed.
  std::string succeed(const std::string& command, std::string_view input = "") const {
    const ProgramRun result = run(command, input);
    EXPECT_EQ(result.status, 0) << command << "\n" << result.errors;
    return result.output;
  }

  /// Returns its messages.
  std::string fail(int status, const std::string& command) const {
    const ProgramRun result = run(command);
    EXPECT_EQ(result.status, status) << command << "\n" << result.errors;
    return result.errors;
  }
};

}  // namespace hlsl2x::test
