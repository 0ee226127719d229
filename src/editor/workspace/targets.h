// What the project's targets make of a shader.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include "editor/workspace/workspace.h"

namespace hlsl2x::editor {

/// The names of the document's own targets, and then of all the others.
std::vector<std::string> targetNames(Workspace& workspace, const std::string& path);

/// The output of the document's shader as text, for one of `targetNames`: SPIR-V is disassembled, and DXIL is LLVM IR.
struct Listing {
  Target target = Target::Spirv;
  std::optional<std::string> text;
  std::vector<Problem> errors;  ///< Why there is none.
};
Listing listingOf(Workspace& workspace, const std::string& path, const std::string& targetName);

/// Compiles one shader for each of its targets and entry points, a compile at a time, and keeps what they report.
class TargetChecks {
 public:
  bool isDone(const Context& context) const { return version_ == context.version && waiting_.empty(); }
  /// Starts again if the context has changed.
  void step(Context& context, llvm::ArrayRef<std::string> defaultTargets);
  /// Keeps the problems in their places until they can be looked for again.
  void followEdit(const std::string& path, llvm::StringRef before, llvm::StringRef after);

  /// Those of the last whole check. Each message ends with the targets that it is about.
  const std::vector<Problem>& problems() const { return problems_; }

 private:
  struct Found {
    Problem problem;
    std::vector<std::string> targets;
  };

  std::optional<uint64_t> version_;
  std::vector<NamedTarget> waiting_;  ///< The next one last.
  std::vector<Found> found_;
  std::vector<Problem> problems_;
};

/// The problems to show in one file of a shader: its own, and at each `#include` the first error under it.
std::vector<Problem> problemsShownIn(const std::string& path, llvm::ArrayRef<Problem> problems);

}  // namespace hlsl2x::editor
