#pragma once

#include <string>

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
    return runProgram({"bash", "-c", "PATH=$0:$PATH\n" + command, buildPath("")}, path(), input);
  }
};

}  // namespace hlsl2x::test
