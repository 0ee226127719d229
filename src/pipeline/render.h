#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>

#include "driver/session.h"
#include "hlsl2x/job.h"
#include "pipeline/output_files.h"

namespace hlsl2x::pipeline {

/// A job that has been compiled, with the contents of its files not yet written.
struct RenderedJob {
  Result result;
  std::vector<OutputFile> files;  ///< Empty if the compile failed.
};

RenderedJob render(driver::Session& session, const Job& job);

/// One rule, as Make and Ninja read it.
std::string depfileRule(llvm::ArrayRef<std::string> targets, llvm::ArrayRef<std::string> dependencies);

}  // namespace hlsl2x::pipeline
