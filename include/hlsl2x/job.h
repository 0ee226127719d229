// Compiles that end in files: what the command does, for tools that want to do the same in their own process.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hlsl2x/api.h"
#include "hlsl2x/compiler.h"

namespace hlsl2x {

/// In place of a path: the text goes to JobResult::printed.
inline constexpr std::string_view kPrinted = "-";

/// The files that a job writes; an empty path writes none. Either all are replaced, each at once, or none is.
struct JobFiles {
  std::string code;        ///< The target's text or bytes.
  std::string listing;     ///< The code as text: SPIR-V's disassembly, or LLVM IR for DXIL.
  std::string array;       ///< A C array of the code.
  std::string reflection;  ///< JSON.
  std::string table;       ///< Reflection for a person, with each cbuffer drawn in rows.
  std::string header;      ///< C++ structs that match the buffers, and the binding constants.
  std::string depfile;     ///< For Make and Ninja.
  std::string messages;    ///< The diagnostics. Written even if the compile fails.
  std::string reproducer;  ///< The shader as one file, for a bug report. Written before the compile starts.
  std::string dxilReflection, rootSignature, hash;  ///< See DxilParts.
  std::string pdb;  ///< DXIL's debug information. If this ends in a slash, it is the folder for `DxilParts::pdbName`.

  bool hasDxilParts() const {
    return !dxilReflection.empty() || !rootSignature.empty() || !hash.empty() || !pdb.empty();
  }
};

/// The jobs of a program are a FirstStage and the NextStages after it, which join it. See Compiler::link.
/// In the paths and names that they give, `{stage}` stands for the stage's name. A depfile covers all the stages.
enum class Linking : uint8_t { Alone, FirstStage, NextStage };

/// See Linking.
inline constexpr std::string_view kStagePlaceholder = "{stage}";

struct Job {
  Request request;
  JobFiles files;
  std::string arrayName;        ///< By default "g_" and the entry point's name.
  std::string headerNamespace;  ///< By default the source's name.
  bool embedInHeader = false;
  bool colourTable = false;
  std::string depfileTarget;  ///< By default the files that the job writes.
  /// Each file read also gets an empty rule in the depfile, so that Make goes on once that file is renamed.
  bool depfileHasEmptyRules = true;
  std::vector<std::string> otherInputs;  ///< Files that no job of the run may replace, such as response files.
  std::string commandLine;               ///< Without the source. It goes at the top of the reproducer.
  std::vector<Diagnostic> warnings;      ///< About the command line. They come before the shader's own diagnostics.
  DiagnosticFormat diagnosticFormat = DiagnosticFormat::Clang;
  bool listIncludes = false;
  bool reportTimes = false;
  bool joinsPrevious = false;  ///< This job and the one before replace their files only if both succeed.
  Linking linking = Linking::Alone;
};

struct JobResult {
  Status status = Status::Success;  ///< A file that cannot be written is a ShaderError too.
  std::vector<Diagnostic> diagnostics;
  std::string printed;
  std::string remarks;  ///< The includes and times, if the job asked for them.
};

/// Runs the jobs on `threads` threads (0 means one a core). `finished` is told of each in the order of `jobs`, from
/// one thread at a time. A program with nothing left to do may exit from it, and so skip freeing the last compile.
///
/// No job replaces a file that any of them reads, and jobs that would write one file fail. So a job that writes files
/// is finished only once all have been compiled.
///
/// If any job has a reproducer, they run one at a time, and one that shows an internal error is not replaced.
HLSL2X_API void runJobs(std::span<const Job> jobs, unsigned threads,
                        const std::function<void(size_t index, const JobResult& result)>& finished);

}  // namespace hlsl2x
