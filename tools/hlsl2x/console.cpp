#include "console.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "support/platform/files.h"
#include "support/platform/heap.h"

namespace hlsl2x::tool {

ExitStatus exitStatusOf(Status status) {
  return status == Status::Success ? Succeeded : status == Status::ShaderError ? ShaderFailed : OurFault;
}

bool wantsColour(std::FILE* stream) {
  const char* refusal = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return (!refusal || !*refusal) && (!terminal || std::string_view(terminal) != "dumb") && takesEscapeCodes(stream);
}

ExitStatus print(std::string_view bytes) {
  if (bytes.empty()) return Succeeded;
  if (platform::writeNow(stdout, bytes)) return Succeeded;
  printError(std::string("hlsl2x: error: cannot write to standard output: ") + std::strerror(errno) + "\n");
  return ShaderFailed;
}

void printError(std::string_view text) {
  if (!text.empty()) platform::writeNow(stderr, text);
}

void takeStandardInput(Job& job) {
  Request& request = job.request;
  if (request.path != "-") return;
  job.otherInputs.push_back(platform::standardInputPath());
  request.path = "<stdin>";
  request.text.emplace();
  // Reading stops a little past the largest file that the compiler takes, which then refuses it by name.
  constexpr size_t kEnough = size_t{65} << 20;
  char block[1 << 14];
  while (request.text->size() < kEnough) {
    const size_t size = std::fread(block, 1, sizeof block, stdin);
    if (size == 0) break;
    request.text->append(block, size);
  }
}

void runAndExit(std::span<const Job> jobs, unsigned threads, std::optional<bool> colour) {
  if (threads == 1 || jobs.size() == 1) platform::useHugePages();
  ExitStatus worst = Succeeded;
  std::vector<Diagnostic> previous;
  runJobs(jobs, threads, [&](size_t index, const JobResult& result) {
    const Job& job = jobs[index];
    // One shader for several targets has the same mistakes in each.
    const bool isRepeat = result.diagnostics == previous;
    if (!result.diagnostics.empty() && !isRepeat && (job.files.messages.empty() || result.status != Status::Success))
      printError(formatDiagnostics(result.diagnostics, job.diagnosticFormat, colour ? *colour : wantsColour(stderr)));
    previous = result.diagnostics;
    printError(result.remarks);
    worst = std::max({worst, exitStatusOf(result.status), print(result.printed)});
    if (index + 1 == jobs.size()) std::_Exit(worst);
  });
  std::_Exit(worst);
}

}  // namespace hlsl2x::tool
