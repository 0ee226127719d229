#pragma once

#include <vector>

#include "editor/run.h"

namespace hlsl2x::editor {

/// What the front end and the checks that need no target report, without the errors that follow from half-typed code.
std::vector<Problem> findProblems(Run& run);

/// Compiles the run's files. `reflection` is set if it is given and the compile succeeds.
Compiled compileFor(Run& run, const Options& options, std::shared_ptr<const Reflection>* reflection = nullptr);

Problem internalProblem(const Shader& shader, llvm::StringRef what);

}  // namespace hlsl2x::editor
