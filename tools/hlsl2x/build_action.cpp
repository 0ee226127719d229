#include <charconv>
#include <chrono>

#include "actions.h"
#include "hlsl2x/settings.h"

namespace hlsl2x::tool {
namespace {

constexpr std::string_view kClearLine = "\r\033[K";

void readShard(const std::string& text, BuildOptions& options) {
  const char* end = text.data() + text.size();
  const char* slash = std::from_chars(text.data(), end, options.shard).ptr;
  const bool isWhole = slash != text.data() && end - slash > 1 && *slash == '/' &&
                       std::from_chars(slash + 1, end, options.shards).ptr == end;
  if (!isWhole || options.shard < 1 || options.shard > options.shards)
    throw UsageError("'" + text + "' is not a shard; of four, they are 1/4 to 4/4");
}

class ProgressLine {
 public:
  void operator()(size_t done, size_t total) {
    const Clock::time_point now = Clock::now();
    if (now - shown_ < std::chrono::milliseconds(100)) return;
    shown_ = now;
    printError(std::string(kClearLine) + "[" + std::to_string(done) + "/" + std::to_string(total) + "]");
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point shown_;
};

std::string summaryLine(const BuildSummary& summary) {
  char line[160];
  std::snprintf(line, sizeof line, "%zu compiled, %zu cached, %zu failed; %zu file%s written in %.2f s\n",
                summary.compiled, summary.cached, summary.failed, summary.filesWritten,
                summary.filesWritten == 1 ? "" : "s", summary.seconds);
  return line;
}

}  // namespace

ExitStatus buildManifest(BuildArguments arguments) {
  BuildOptions& options = arguments.options;
  if (!arguments.shard.empty()) readShard(arguments.shard, options);
  if (!arguments.quiet && takesEscapeCodes(stderr)) options.progress = ProgressLine();

  ExitStatus status = Succeeded;
  const auto report = [&](const BuildSummary& summary) {
    if (options.progress) printError(kClearLine);
    printError(formatDiagnostics(summary.diagnostics, arguments.diagnosticFormat,
                                 arguments.colour.value_or(wantsColour(stderr))));
    const bool ran = summary.compiled + summary.cached + summary.failed > 0 || summary.status == Status::Success;
    std::string lines;
    if (arguments.watch)
      for (const std::string& path : summary.changed) lines += "changed: " + path + "\n";
    if (ran && !arguments.quiet) lines += summaryLine(summary);
    status = std::max(exitStatusOf(summary.status), print(lines));
  };
  if (arguments.watch)
    watch(options, report, [] { return true; });
  else
    report(build(options));
  return status;
}

}  // namespace hlsl2x::tool
