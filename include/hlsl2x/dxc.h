// DXC's command line. Every function throws UsageError (settings.h) for a wrong one.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hlsl2x/api.h"
#include "hlsl2x/job.h"

namespace hlsl2x {

struct DxcCommand {
  Job job;
  std::string batchFile;
  unsigned threads = 0;
  bool showHelp = false;
  bool showVersion = false;
  std::optional<bool> colour;
};

/// Reads DXC's flags, and any setting as `--name value`, with DXC's defaults. `@FILE` stands for the words in FILE.
HLSL2X_API DxcCommand parseDxcArguments(std::span<const std::string> words);

/// What a call of DXC's library asks for. The library writes no files: the job's paths only name its outputs.
struct DxcLibraryCall {
  Job job;
  bool wideText = false;          ///< -encoding wide
  std::string rootSignatureFile;  ///< -setrootsignature
  std::string privateDataFile;    ///< -setprivate
};

/// As parseDxcArguments, for the arguments of IDxcCompiler3::Compile. They need not name the source.
HLSL2X_API DxcLibraryCall parseDxcLibraryArguments(std::span<const std::string> words);

/// The jobs of a file that has one command line on each line, quoted as for a POSIX shell. Each comes after the words
/// of `common`. Empty lines, and those that start with '#', are skipped.
HLSL2X_API std::vector<Job> readDxcBatch(const std::string& path, std::span<const std::string> common = {});

/// The words as a line of such a file, or as a command for a POSIX shell.
HLSL2X_API std::string joinShellWords(std::span<const std::string> words);

}  // namespace hlsl2x
