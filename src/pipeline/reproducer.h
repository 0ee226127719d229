#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>

#include <llvm/ADT/StringSet.h>

#include "driver/session.h"
#include "hlsl2x/job.h"
#include "pipeline/delivery.h"
#include "pipeline/render.h"

namespace hlsl2x::pipeline {

/// Writes each job's reproducer before it is compiled, so that a crash does not lose it. Jobs may name one file: as
/// they run one at a time, it is left with the first that has an internal error, or else with the last.
///
/// A file that is there already and is not a reproducer may be an input of a later job. It is replaced only at the end.
class Reproducers {
 public:
  explicit Reproducers(FileCache& files) : files_(files) {}

  /// Returns the text if the reproducer is kPrinted, and otherwise an empty one.
  std::string prepare(driver::Session& session, const Job& job, size_t order);
  void finish(const Job& job, Status status);

  /// Renders a job or the jobs of a program, between `prepare` and `finish`. A reproducer has one stage.
  /// The text of one that is kPrinted goes to `printed`.
  std::vector<RenderedJob> render(driver::Session& session, std::span<const Job> jobs, size_t order,
                                  std::string& printed);

  /// Once every job has run: passes on what could not be written at once. `notify` gets the `order` of the job whose
  /// reproducer it is.
  void deliverRest(Delivery& delivery, const std::function<void(size_t order, Delivery::Receipt)>& notify);

 private:
  struct Waiting {
    size_t order;
    std::string text;
  };

  void save(const std::string& path, std::string text, size_t order);

  FileCache& files_;
  llvm::StringSet<> showingAFault_;
  std::map<std::string, Waiting> waiting_;
};

}  // namespace hlsl2x::pipeline
