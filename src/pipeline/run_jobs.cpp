#include <mutex>

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

#include "driver/workers.h"
#include "hlsl2x/job.h"
#include "pipeline/render.h"
#include "pipeline/reproducer.h"

namespace hlsl2x {
namespace {

using pipeline::OutputFile;

/// Keeps the cores busy when a long run of jobs has one source.
constexpr size_t kMaxJobsInSession = 8;

std::string timeReport(const std::vector<PhaseTime>& phases) {
  llvm::MapVector<llvm::StringRef, double> sums;
  double total = 0;
  for (const PhaseTime& phase : phases) {
    sums[phase.name] += phase.seconds;
    total += phase.seconds;
  }
  sums["total"] = total;
  std::string report;
  llvm::raw_string_ostream out(report);
  for (const auto& [name, seconds] : sums)
    out << llvm::format("%9.3f ms %4.0f%%  ", seconds * 1e3, total > 0 ? 100 * seconds / total : 0) << name << '\n';
  return report;
}

std::string remarksOn(const Job& job, const Result& result) {
  std::string remarks;
  if (job.listIncludes && !result.dependencies.empty()) {
    for (const std::string& path : llvm::drop_begin(result.dependencies)) remarks += "included " + path + "\n";
  }
  return job.reportTimes ? remarks + timeReport(result.phases) : remarks;
}

/// Prints or writes the files. If that fails, it is the outcome's error.
void deliver(std::vector<OutputFile> files, llvm::ArrayRef<std::string> inputs, JobResult& outcome) {
  for (const OutputFile& file : files) {
    if (file.path == kPrinted) outcome.printed += file.bytes;
  }
  std::erase_if(files, [](const OutputFile& file) { return file.path == kPrinted; });
  std::optional<Diagnostic> error = pipeline::findClash(files, inputs);
  if (!error) error = pipeline::replaceFiles(files);
  if (!error) return;
  if (!llvm::is_contained(outcome.diagnostics, *error)) outcome.diagnostics.push_back(std::move(*error));
  outcome.status = std::max(outcome.status, Status::ShaderError);
}

class JobRunner {
 public:
  explicit JobRunner(std::span<const Job> jobs) : jobs_(jobs), outcomes_(jobs.size()) {}

  FileCache& files() { return files_; }
  JobResult takeOutcome(size_t index) { return std::move(outcomes_[index]); }

  /// Runs a job and those that join it, and returns the index of the next.
  size_t runGroup(driver::Session& session, size_t first) {
    std::vector<OutputFile> products;
    std::vector<std::string> inputs;
    size_t end = first;
    do {
      auto [result, files] = compile(session, jobs_[end], outcomes_[end]);
      std::ranges::move(files, std::back_inserter(products));
      std::ranges::move(result.dependencies, std::back_inserter(inputs));
    } while (++end < jobs_.size() && jobs_[end].joinsPrevious);

    const std::span<JobResult> outcomes = std::span(outcomes_).subspan(first, end - first);
    if (llvm::any_of(outcomes, [](const JobResult& each) { return each.status != Status::Success; })) products.clear();
    for (const auto& [job, outcome] : llvm::zip(jobs_.subspan(first), outcomes)) {
      if (!job.files.messages.empty())
        products.push_back({job.files.messages, formatDiagnostics(outcome.diagnostics, job.diagnosticFormat)});
    }
    deliver(std::move(products), inputs, outcomes.back());
    return end;
  }

 private:
  pipeline::RenderedJob compile(driver::Session& session, const Job& job, JobResult& outcome) {
    outcome.diagnostics = job.warnings;
    reproducers_.prepare(session, files_, job, [&](std::string text) {
      outcome.printed.clear();
      deliver({{job.files.reproducer, std::move(text)}}, job.request.path, outcome);
    });
    pipeline::RenderedJob rendered = pipeline::render(session, job);
    const Result& result = rendered.result;
    reproducers_.finish(job, result.status);
    outcome.status = std::max(outcome.status, result.status);
    llvm::append_range(outcome.diagnostics, result.diagnostics);
    outcome.remarks = remarksOn(job, result);
    return rendered;
  }

  std::span<const Job> jobs_;
  std::vector<JobResult> outcomes_;
  FileCache files_;
  pipeline::Reproducers reproducers_;
};

/// Where each run of jobs that one session takes starts, and then the number of jobs.
std::vector<size_t> sessionBounds(std::span<const Job> jobs) {
  std::vector<size_t> bounds;
  const auto followsOn = [&](size_t index) {
    return jobs[index].joinsPrevious || (index - bounds.back() < kMaxJobsInSession &&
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
  JobRunner runner(jobs);
  if (!jobs.empty() && llvm::all_of(jobs.subspan(1), [](const Job& job) { return job.joinsPrevious; })) {
    driver::Session session(runner.files());
    driver::runInPlace([&] { runner.runGroup(session, 0); });
    for (size_t index = 0; index < jobs.size(); ++index) finished(index, runner.takeOutcome(index));
    return;
  }

  if (llvm::any_of(jobs, [](const Job& job) { return !job.files.reproducer.empty(); })) threads = 1;
  const std::vector<size_t> bounds = sessionBounds(jobs);
  std::mutex mutex;
  std::vector<bool> isDone(jobs.size());
  size_t told = 0;
  driver::runOnWorkers(bounds.size() - 1, threads, [&](size_t run) {
    driver::Session session(runner.files());
    for (size_t index = bounds[run]; index < bounds[run + 1];) {
      const size_t end = runner.runGroup(session, index);
      const std::scoped_lock lock(mutex);
      while (index < end) isDone[index++] = true;
      for (; told < jobs.size() && isDone[told]; ++told) finished(told, runner.takeOutcome(told));
    }
  });
}

}  // namespace hlsl2x
