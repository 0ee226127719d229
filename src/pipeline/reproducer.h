#pragma once

#include <string>

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringSet.h>

#include "driver/session.h"
#include "hlsl2x/job.h"

namespace hlsl2x::pipeline {

/// Writes each job's reproducer before it is compiled, so that a crash does not lose it. Jobs may name one file: as
/// they run one at a time, it is left with the first that has an internal error, or else with the last.
class Reproducers {
 public:
  /// `write` puts text in the job's `files.reproducer`, and may be called twice.
  void prepare(driver::Session& session, FileCache& files, const Job& job,
               llvm::function_ref<void(std::string text)> write) const;
  void finish(const Job& job, Status status);

 private:
  llvm::StringSet<> showingAFault_;
};

}  // namespace hlsl2x::pipeline
