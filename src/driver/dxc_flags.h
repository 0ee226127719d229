#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "driver/dxc_debug.h"
#include "hlsl2x/dxc.h"

namespace hlsl2x::driver {

/// What the flags say, before the defaults that depend on several of them are settled.
struct DxcFlags {
  DxcCommand command;
  std::optional<DxcLibraryCall> call;  ///< All but its job, if the flags are given to the library.
  std::vector<std::string> inputs;
  std::vector<std::string> otherWords;  ///< The flags that a reproducer's command needs.
  std::vector<std::string> dxcWords;    ///< DXC's own flags, each with one dash and apart from its values.
  DxcDebugFlags debug;
  bool spirv = false;
  bool namesTarget = false;
  bool namesLanguage = false;
  bool namesLayout = false;
  bool columnMajor = false;
  bool preprocess = false;
  size_t inputsBeforePreprocess = 0;
  std::string preprocessedFile;
  bool printDependencies = false;
  bool writeDependencies = false;
  bool ignoreUnknown = false;
  std::string unsupportedForDxil;   ///< One that would change a container in a way that we cannot.
  std::string unsupportedForSpirv;  ///< Likewise for a SPIR-V module.

  Job& job() { return command.job; }
  Options& options() { return command.job.request.options; }
};

/// Applies each of DXC's flags, and each `--setting`, to `flags`. Throws UsageError.
void readDxcFlags(std::span<const std::string> words, DxcFlags& flags);

}  // namespace hlsl2x::driver
