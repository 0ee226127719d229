#include <functional>
#include <map>
#include <mutex>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

#include "driver/shared_work.h"
#include "driver/workers.h"
#include "hlsl2x/job.h"
#include "pipeline/delivery.h"
#include "pipeline/file_claims.h"
#include "pipeline/remarks.h"
#include "pipeline/render.h"
#include "pipeline/reproducer.h"

namespace hlsl2x {
namespace {

using pipeline::Delivery;
using pipeline::OutputFile;

/// Keeps the cores busy when a long run of jobs has one source.
constexpr size_t kMaxJobsInSession = 8;

bool joinsPrevious(const Job& job) { return job.joinsPrevious || job.linking == Linking::NextStage; }

/// Which stages a program has is known only once it is compiled, so it claims a path for each that it could have.
constexpr Stage kProgramStages[] = {Stage::Vertex, Stage::Hull,    Stage::Domain,        Stage::Geometry,
                                    Stage::Pixel,  Stage::Compute, Stage::Amplification, Stage::Mesh};

bool namesReproducer(const Job& job) { return !job.files.reproducer.empty(); }

std::string remarksOn(const Job& job, const Result& result) {
  return (job.listIncludes ? pipeline::includeReport(result) : "") +
         (job.reportTimes ? pipeline::timeReport(result) : "");
}

void addError(JobResult& outcome, std::optional<Diagnostic> error) {
  if (!error) return;
  if (!llvm::is_contained(outcome.diagnostics, *error)) outcome.diagnostics.push_back(std::move(*error));
  outcome.status = std::max(outcome.status, Status::ShaderError);
}

class JobRunner {
 public:
  using Finished = std::function<void(size_t, const JobResult&)>;

  JobRunner(std::span<const Job> jobs, const Finished& finished)
      : jobs_(jobs), finished_(finished), outcomes_(jobs.size()), isDone_(jobs.size()) {
    noteInputs();
    findClashes();
  }

  FileCache& files() { return files_; }

  /// Runs a job and those that join it, and returns the index of the next.
  size_t runGroup(driver::Session& session, size_t first) {
    std::vector<OutputFile> products;
    size_t end = first;
    do {
      end = compile(session, end, products);
    } while (end < jobs_.size() && joinsPrevious(jobs_[end]));

    const std::span<JobResult> outcomes = std::span(outcomes_).subspan(first, end - first);
    if (llvm::any_of(outcomes, [](const JobResult& each) { return each.status != Status::Success; })) products.clear();
    for (size_t index = first; index < end; ++index) {
      const Job& job = jobs_[index];
      if (!job.files.messages.empty() && !clashes_.contains(index))
        products.push_back({job.files.messages, formatDiagnostics(outcomes_[index].diagnostics, job.diagnosticFormat)});
    }
    deliver(std::move(products), first, end);
    return end;
  }

  /// Tells of the first jobs, as far as they are done and have no files to wait for.
  void tellFinished() {
    const std::scoped_lock lock(mutex_);
    for (; told_ < jobs_.size() && isDone_[told_]; ++told_) finished_(told_, std::exchange(outcomes_[told_], {}));
  }

  /// Once every group has run.
  void finish(unsigned threads) {
    reproducers_.deliverRest(delivery_, std::bind_front(&JobRunner::takeReceipt, this));
    delivery_.finish(threads);
    isDone_.assign(jobs_.size(), true);
    tellFinished();
  }

 private:
  void noteInputs() {
    llvm::StringSet<> noted;
    const auto note = [&](const std::string& path) {
      if (noted.insert(path).second) files_.noteRead(path);
    };
    const bool hasReproducer = llvm::any_of(jobs_, namesReproducer);
    for (const Job& job : jobs_) {
      llvm::for_each(job.otherInputs, note);
      // The compile will note its source, but not if it has the text already, and not before a reproducer is written.
      if (job.request.text || hasReproducer) note(job.request.path);
    }
  }

  /// Jobs that would write one file all fail, so that the file does not depend on their order.
  void findClashes() {
    std::vector<std::pair<std::string, size_t>> outputs;
    llvm::StringSet<> reproducers, patterns;
    for (const auto& [index, job] : llvm::enumerate(jobs_)) {
      if (job.linking != Linking::NextStage) patterns.clear();
      for (std::string& path : pipeline::outputPaths(job)) {
        if (job.linking == Linking::Alone || path.find(kStagePlaceholder) == std::string::npos)
          outputs.emplace_back(std::move(path), index);
        else if (patterns.insert(path).second)
          for (const Stage stage : kProgramStages) outputs.emplace_back(pipeline::withStage(path, stage), index);
      }
      if (namesReproducer(job) && job.files.reproducer != kPrinted && reproducers.insert(job.files.reproducer).second)
        outputs.emplace_back(job.files.reproducer, index);
    }
    if (outputs.size() < 2) return;
    pipeline::FileClaims claims;
    for (const auto& [number, output] : llvm::enumerate(outputs)) {
      const std::optional<pipeline::FileClaims::Claim> earlier = claims.addOutput(output.first, number);
      if (!earlier) continue;
      const auto& other = outputs[earlier->owner];
      const std::string reason =
          other.first == output.first ? "two outputs have this name" : "it is also the output '" + other.first + "'";
      clashes_[other.second] = clashes_[output.second] = pipeline::cannotWrite(output.first, reason);
      reproducerClashes_ |= reproducers.contains(output.first) || reproducers.contains(other.first);
    }
  }

  /// Compiles a job or a program, and returns the index of the next job. Also a job that clashes is compiled: what it
  /// includes must be kept from the other jobs.
  size_t compile(driver::Session& session, size_t first, std::vector<OutputFile>& products) {
    size_t end = first + 1;
    while (jobs_[first].linking != Linking::Alone && end < jobs_.size() && jobs_[end].linking == Linking::NextStage)
      ++end;
    const std::span<const Job> jobs = jobs_.subspan(first, end - first);
    std::vector<pipeline::RenderedJob> rendered =
        reproducerClashes_ ? pipeline::render(session, jobs)
                           : reproducers_.render(session, jobs, first, outcomes_[first].printed);
    for (size_t index = first; index < end; ++index) {
      auto& [result, files] = rendered[index - first];
      JobResult& outcome = outcomes_[index];
      outcome.status = result.status;
      outcome.diagnostics = jobs_[index].warnings;
      llvm::append_range(outcome.diagnostics, result.diagnostics);
      outcome.remarks = remarksOn(jobs_[index], result);
      if (clashes_.contains(index)) addError(outcome, clashes_.at(index));
      std::ranges::move(files, std::back_inserter(products));
    }
    return end;
  }

  void deliver(std::vector<OutputFile> files, size_t first, size_t end) {
    const size_t last = end - 1;
    for (const OutputFile& file : files) {
      if (file.path == kPrinted) outcomes_[last].printed += file.bytes;
    }
    std::erase_if(files, [](const OutputFile& file) { return file.path == kPrinted; });
    if (!files.empty()) {
      delivery_.add(last, std::move(files), Delivery::Unchanged::Dated,
                    std::bind_front(&JobRunner::takeReceipt, this, last));
    } else if (llvm::none_of(jobs_.subspan(first, end - first), namesReproducer)) {
      const std::scoped_lock lock(mutex_);
      for (size_t index = first; index < end; ++index) isDone_[index] = true;
    }
  }

  void takeReceipt(size_t index, Delivery::Receipt receipt) { addError(outcomes_[index], std::move(receipt.error)); }

  std::span<const Job> jobs_;
  const Finished& finished_;
  std::vector<JobResult> outcomes_;
  std::map<size_t, Diagnostic> clashes_;  ///< By job.
  bool reproducerClashes_ = false;
  FileCache files_;
  pipeline::Reproducers reproducers_{files_};
  Delivery delivery_{files_};

  std::mutex mutex_;
  std::vector<bool> isDone_;
  size_t told_ = 0;
};

/// Where each run of jobs that one session takes starts, and then the number of jobs.
std::vector<size_t> sessionBounds(std::span<const Job> jobs) {
  std::vector<size_t> bounds;
  const auto followsOn = [&](size_t index) {
    return joinsPrevious(jobs[index]) || (index - bounds.back() < kMaxJobsInSession &&
                                          driver::mayShareFrontEnd(jobs[index - 1].request, jobs[index].request));
  };
  for (size_t index = 0; index < jobs.size(); ++index) {
    if (index == 0 || !followsOn(index)) bounds.push_back(index);
  }
  bounds.push_back(jobs.size());
  return bounds;
}

}  // namespace

void runJobs(std::span<const Job> jobs, unsigned threads,
             const std::function<void(size_t, const JobResult&)>& finished) {
  JobRunner runner(jobs, finished);
  if (!jobs.empty() && llvm::all_of(jobs.subspan(1), joinsPrevious)) {
    // The session outlives `finished`, from which a program may exit.
    driver::Session session(runner.files(), nullptr);
    driver::runInPlace([&] { runner.runGroup(session, 0); });
    return runner.finish(1);
  }

  if (llvm::any_of(jobs, namesReproducer)) threads = 1;
  const std::vector<size_t> bounds = sessionBounds(jobs);
  driver::SharedWork shared;
  driver::runOnWorkers(bounds.size() - 1, threads, [&](size_t run) {
    driver::Session session(runner.files(), &shared);
    for (size_t index = bounds[run]; index < bounds[run + 1];) {
      index = runner.runGroup(session, index);
      runner.tellFinished();
    }
  });
  runner.finish(threads);
}

}  // namespace hlsl2x
