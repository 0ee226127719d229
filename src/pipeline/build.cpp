#include "hlsl2x/build.h"

#include <chrono>
#include <mutex>
#include <thread>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include "driver/words.h"
#include "driver/workers.h"
#include "pipeline/cache.h"
#include "pipeline/depfile.h"
#include "pipeline/render.h"
#include "pipeline/reproducer.h"
#include "pipeline/shared_diagnostics.h"
#include "support/source_manager.h"

namespace hlsl2x {
namespace {

using namespace pipeline;
using Clock = std::chrono::steady_clock;

/// How often a build starts again because its inputs changed under it.
constexpr unsigned kMaxRounds = 10;

struct Outcome {
  Status status = Status::Success;
  bool wasCached = false;
  Products products;
  size_t filesWritten = 0;
};

Diagnostic describe(const ManifestError& error, const SourceFile& manifest, const std::string& path) {
  const uint32_t line = manifest.lineOf(error.range.offset);
  const llvm::StringRef text = manifest.lineText(line);
  const auto column = static_cast<uint32_t>(error.range.offset - (text.data() - manifest.text().data()) + 1);
  return {.name = "manifest",
          .message = error.message,
          .place = {path, line, column},
          .length = static_cast<uint32_t>(error.range.length),
          .sourceLine = text.str()};
}

/// One pass over a manifest, with one view of the disk.
class Round {
 public:
  explicit Round(const BuildOptions& options)
      : options_(options),
        inputs_(llvm::sys::path::parent_path(options.manifest).str()),
        outputFolder_(options.outputFolder.empty() ? inputs_.folder() : options.outputFolder),
        cache_(options.cacheFolder.empty() ? pathIn(outputFolder_, ".hlsl2x-cache") : options.cacheFolder, inputs_) {}

  BuildSummary run() {
    if (!plan()) return std::move(summary_);
    for (const Variant& variant : variants_) total_ += variant.set->targets.size();
    const unsigned threads = options_.reproducer.empty() ? options_.threads : 1;
    driver::runOnWorkers(variants_.size(), threads, [this](size_t index) { buildVariant(index); });
    cache_.trim(options_.cacheBytes);
    summary_.diagnostics = diagnostics_.take(inputs_.folder());
    if (!options_.depfile.empty()) writeDepfile();
    return std::move(summary_);
  }

  bool isOutdated() const { return inputs_.changed(); }

 private:
  void fail(Diagnostic error) {
    summary_.status = std::max(summary_.status, Status::ShaderError);
    summary_.diagnostics.push_back(std::move(error));
  }

  bool plan() {
    if (options_.shard < 1 || options_.shard > options_.shards) {
      fail({.name = "shard", .message = "the shard must be from 1 to the number of shards"});
      return false;
    }
    const llvm::StringRef name = llvm::sys::path::filename(options_.manifest);
    inputs_.fingerprint(name);
    const SourceFile* manifest = inputs_.files().find(name);
    if (const char* cause = manifest ? driver::faultInText(*manifest) : "there is no such file") {
      fail({.name = "manifest", .message = "cannot read the manifest '" + options_.manifest + "': " + cause});
      return false;
    }
    try {
      sets_ = readManifest(manifest->text());
      variants_ = planVariants(sets_, inputs_, options_.shard, options_.shards);
    } catch (const ManifestError& error) {
      fail(describe(error, *manifest, options_.manifest));
    }
    return summary_.status == Status::Success;
  }

  void buildVariant(size_t index) {
    const Variant& variant = variants_[index];
    driver::Session session(inputs_.files());
    for (const auto& [position, target] : llvm::enumerate(variant.set->targets)) {
      const PlannedJob planned = planJob(variant, target, options_.reproducer);
      Outcome outcome = obtain(session, planned);
      install(outcome);
      record(outcome, index * kMaxCompiles + position, planned.label);
    }
  }

  Outcome obtain(driver::Session& session, const PlannedJob& planned) {
    if (options_.useCache) {
      if (std::optional<Products> products = cache_.find(planned))
        return {.wasCached = true, .products = std::move(*products)};
    }
    prepareReproducer(session, planned.job);
    auto [result, files] = render(session, planned.job);
    reproducers_.finish(planned.job, result.status);
    if (std::optional<Diagnostic> error = findClash(files, result.dependencies)) {
      result.status = Status::ShaderError;
      result.diagnostics.push_back(std::move(*error));
      files.clear();
    }
    Outcome outcome{.status = result.status, .products = {std::move(result.diagnostics), std::move(files)}};

    std::vector<std::string> paths = std::move(result.dependencies);
    llvm::append_range(paths, session.sources().missingPaths());
    llvm::sort(paths);
    paths.erase(llvm::unique(paths), paths.end());
    // Those of a failed compile too: watching must notice the edit that mends it.
    for (const std::string& path : paths) inputs_.fingerprint(path);
    if (!result || !options_.useCache) return outcome;

    if (std::optional<Diagnostic> error = cache_.store(planned, paths, outcome.products)) {
      const std::string reason = error->message.substr(error->message.rfind(':'));
      outcome.products.diagnostics.push_back({Severity::Warning, "cache", "cannot add to the cache" + reason});
    }
    return outcome;
  }

  void prepareReproducer(driver::Session& session, const Job& job) {
    reproducers_.prepare(session, inputs_.files(), job, [&](std::string text) {
      const OutputFile file{job.files.reproducer, std::move(text)};
      std::optional<Diagnostic> error =
          pipeline::findClash(file, {options_.manifest, pathIn(inputs_.folder(), job.request.path)});
      if (!error) error = replaceFiles(file);
      if (!error) return;
      summary_.status = std::max(summary_.status, Status::ShaderError);
      diagnostics_.add(*error, 0, job.request.path);
    });
  }

  /// As when "{name}.h" or "{name}.json" names a header that the shader includes, or the manifest.
  std::optional<Diagnostic> findClash(llvm::ArrayRef<OutputFile> files, llvm::ArrayRef<std::string> sources) const {
    std::vector<OutputFile> outputs;
    for (const OutputFile& file : files) outputs.push_back({pathIn(outputFolder_, file.path)});
    std::vector<std::string> inputs = {options_.manifest};
    for (const std::string& source : sources) inputs.push_back(pathIn(inputs_.folder(), source));
    return pipeline::findClash(outputs, inputs);
  }

  void install(Outcome& outcome) const {
    std::vector<OutputFile>& files = outcome.products.files;
    for (OutputFile& file : files) file.path = pathIn(outputFolder_, file.path);
    std::erase_if(files, isInPlace);
    if (std::optional<Diagnostic> error = replaceFiles(files)) {
      outcome.status = Status::ShaderError;
      outcome.products.diagnostics.push_back(std::move(*error));
    } else {
      outcome.filesWritten = files.size();
    }
  }

  void record(const Outcome& outcome, size_t order, const std::string& label) {
    const std::scoped_lock lock(mutex_);
    diagnostics_.add(outcome.products.diagnostics, order, label);
    summary_.status = std::max(summary_.status, outcome.status);
    summary_.filesWritten += outcome.filesWritten;
    ++(outcome.status != Status::Success ? summary_.failed : outcome.wasCached ? summary_.cached : summary_.compiled);
    if (options_.progress) options_.progress(summary_.failed + summary_.cached + summary_.compiled, total_);
  }

  void writeDepfile() {
    std::vector<std::string> outputs, inputs = inputs_.existingPaths();
    for (std::string& input : inputs) input = pathIn(inputs_.folder(), input);
    for (const Variant& variant : variants_) {
      for (const Settings& target : variant.set->targets) {
        const JobFiles files = filesOf(variant, target);
        for (const std::string& path : {files.code, files.reflection, files.header}) {
          if (!path.empty()) outputs.push_back(pathIn(outputFolder_, path));
        }
      }
    }
    if (!options_.depfileTarget.empty()) outputs = {options_.depfileTarget};
    if (outputs.empty()) outputs = {options_.depfile};
    if (std::optional<Diagnostic> error = replaceFiles(OutputFile{options_.depfile, depfileRule(outputs, inputs)}))
      fail(std::move(*error));
  }

  const BuildOptions& options_;
  Inputs inputs_;
  std::string outputFolder_;
  Cache cache_;
  std::vector<ShaderSet> sets_;
  std::vector<Variant> variants_;
  size_t total_ = 0;
  Reproducers reproducers_;

  std::mutex mutex_;
  SharedDiagnostics diagnostics_;
  BuildSummary summary_;
};

/// A file may be saved while a round runs, and another build may already have written the newer output that this one
/// then replaces. So a round that wrote anything counts only if its inputs are still as it saw them.
BuildSummary buildUntilSettled(const BuildOptions& options, std::unique_ptr<Round>& round) {
  const Clock::time_point start = Clock::now();
  BuildSummary summary;
  size_t filesWritten = 0;
  for (unsigned count = 0; count < kMaxRounds; ++count) {
    round = std::make_unique<Round>(options);
    summary = round->run();
    filesWritten += summary.filesWritten;
    if (summary.filesWritten == 0 || !round->isOutdated()) break;
    if (count + 1 == kMaxRounds) {
      summary.status = std::max(summary.status, Status::ShaderError);
      summary.diagnostics.push_back({.name = "unsettled", .message = "the inputs keep changing while they are built"});
    }
  }
  summary.filesWritten = filesWritten;
  summary.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return summary;
}

}  // namespace

BuildSummary build(const BuildOptions& options) {
  std::unique_ptr<Round> round;
  return buildUntilSettled(options, round);
}

void watch(const BuildOptions& options, const std::function<void(const BuildSummary&)>& built,
           const std::function<bool()>& keepWatching) {
  // Comparing contents works on every system and file system, however an editor saves. The pause grows with the
  // time that a look takes, so that a large project does not keep a core busy.
  constexpr Clock::duration kShortestPause = std::chrono::milliseconds(100);
  std::unique_ptr<Round> round;
  built(buildUntilSettled(options, round));
  for (Clock::duration pause = kShortestPause; keepWatching();) {
    std::this_thread::sleep_for(pause);
    const Clock::time_point start = Clock::now();
    const bool isOutdated = round->isOutdated();
    pause = std::max(kShortestPause, 20 * (Clock::now() - start));
    if (isOutdated) built(buildUntilSettled(options, round));
  }
}

}  // namespace hlsl2x
