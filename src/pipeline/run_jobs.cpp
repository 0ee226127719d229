#include <mutex>

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

#include "driver/workers.h"
#include "hlsl2x/job.h"
#include "pipeline/render.h"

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

std::string reproducer(driver::Session& session, const Job& job) {
  Request request = job.request;
  request.task = Task::Preprocess;
  std::string command = job.commandLine;
  std::ranges::replace_if(command, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  const Result result = session.compile(request);
  const std::string heading =
      "// For hlsl2x " + std::string(version()) + ", in place of the source in \"" + command + "\"\n";
  if (result) return heading + result.output;
  if (request.text) return heading + *request.text;
  const auto source = pipeline::readBytes(request.path);
  return heading + (source ? source->getBuffer().str() : "");
}

void deliver(std::vector<OutputFile> files, JobResult& outcome) {
  for (const OutputFile& file : files) {
    if (file.path == kPrinted) outcome.printed += file.bytes;
  }
  std::erase_if(files, [](const OutputFile& file) { return file.path == kPrinted; });
  if (std::optional<Diagnostic> error = pipeline::replaceFiles(files)) {
    outcome.diagnostics.push_back(std::move(*error));
    outcome.status = std::max(outcome.status, Status::ShaderError);
  }
}

JobResult runJob(driver::Session& session, const Job& job) {
  JobResult outcome{.diagnostics = job.warnings};
  if (!job.files.reproducer.empty()) deliver({{job.files.reproducer, reproducer(session, job)}}, outcome);

  auto [result, files] = pipeline::render(session, job);
  outcome.status = std::max(outcome.status, result.status);
  llvm::append_range(outcome.diagnostics, result.diagnostics);
  if (!job.files.messages.empty())
    files.push_back({job.files.messages, formatDiagnostics(outcome.diagnostics, job.diagnosticFormat)});
  deliver(std::move(files), outcome);

  if (job.listIncludes && !result.dependencies.empty()) {
    for (const std::string& path : llvm::drop_begin(result.dependencies)) outcome.remarks += "included " + path + "\n";
  }
  if (job.reportTimes) outcome.remarks += timeReport(result.phases);
  return outcome;
}

/// Where each run of jobs that may share a front end starts, and then the number of jobs.
std::vector<size_t> sessionBounds(std::span<const Job> jobs) {
  std::vector<size_t> bounds;
  for (size_t index = 0; index < jobs.size(); ++index) {
    if (index == 0 || index - bounds.back() == kMaxJobsInSession ||
        !driver::mayShareFrontEnd(jobs[index - 1].request, jobs[index].request))
      bounds.push_back(index);
  }
  bounds.push_back(jobs.size());
  return bounds;
}

}  // namespace

void runJobs(std::span<const Job> jobs, unsigned threads,
             const std::function<void(size_t, const JobResult&)>& finished) {
  FileCache files;
  std::mutex mutex;
  std::vector<std::optional<JobResult>> waiting(jobs.size());
  size_t told = 0;
  const std::vector<size_t> bounds = sessionBounds(jobs);
  if (jobs.size() == 1) {
    driver::Session session(files);
    driver::runInPlace([&] { waiting[0] = runJob(session, jobs[0]); });
    return finished(0, *waiting[0]);
  }
  driver::runOnWorkers(bounds.size() - 1, threads, [&](size_t run) {
    driver::Session session(files);
    for (size_t index = bounds[run]; index < bounds[run + 1]; ++index) {
      JobResult outcome = runJob(session, jobs[index]);
      const std::scoped_lock lock(mutex);
      waiting[index] = std::move(outcome);
      for (; told < jobs.size() && waiting[told]; ++told) finished(told, *std::exchange(waiting[told], std::nullopt));
    }
  });
}

}  // namespace hlsl2x
