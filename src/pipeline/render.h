#pragma once

#include <span>
#include <string>
#include <vector>

#include "driver/session.h"
#include "hlsl2x/job.h"
#include "pipeline/output_files.h"

namespace hlsl2x::pipeline {

/// A job that has been compiled, with the contents of its files not yet written.
struct RenderedJob {
  Result result;
  std::vector<OutputFile> files;  ///< Empty if the compile failed.
};

/// The files that the job writes if it succeeds, other than its reproducer.
std::vector<std::string> outputPaths(const Job& job);

/// Takes a job that is alone, or the jobs of one program.
std::vector<RenderedJob> render(driver::Session& session, std::span<const Job> jobs);

/// With the stage's name for each kStagePlaceholder.
std::string withStage(std::string text, Stage stage);

}  // namespace hlsl2x::pipeline
