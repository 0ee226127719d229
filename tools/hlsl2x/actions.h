// What our own commands do, once their words are parsed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "console.h"
#include "hlsl2x/build.h"

namespace hlsl2x::tool {

struct CompileArguments {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  Job job;
  bool namesTarget = false;
  bool preprocess = false;
  bool dumpTree = false;
  bool json = false;
  std::optional<bool> colour;
};

struct BuildArguments {
  BuildOptions options;
  std::string shard;
  bool watch = false;
  bool quiet = false;
  DiagnosticFormat diagnosticFormat = DiagnosticFormat::Clang;
  std::optional<bool> colour;
};

[[noreturn]] void compileShader(CompileArguments arguments);
[[noreturn]] void linkShaders(CompileArguments arguments);
[[noreturn]] void checkShaders(CompileArguments arguments);
[[noreturn]] void reflectShader(CompileArguments arguments);
ExitStatus buildManifest(BuildArguments arguments);

/// Fails if the editor ends it without asking for `shutdown`, as the protocol has it.
ExitStatus serveEditor();

}  // namespace hlsl2x::tool
