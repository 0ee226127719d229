#include "hlsl2x/build.h"

#include <chrono>
#include <functional>
#include <mutex>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "driver/front_end.h"
#include "driver/shared_work.h"
#include "driver/words.h"
#include "driver/workers.h"
#include "hlsl2x/reflection.h"
#include "pipeline/cache.h"
#include "pipeline/delivery.h"
#include "pipeline/depfile.h"
#include "pipeline/render.h"
#include "pipeline/reproducer.h"
#include "pipeline/shared_diagnostics.h"
#include "pipeline/shared_header.h"
#include "support/folder_path.h"
#include "support/platform/threads.h"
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
        inputs_(options.sourceFolder == "." ? "" : orManifestFolder(options.sourceFolder)),
        outputFolder_(orManifestFolder(options.outputFolder)),
        cache_(options.cacheFolder.empty() ? pathIn(outputFolder_, ".hlsl2x-cache") : options.cacheFolder, inputs_) {}

  BuildSummary run() {
    if (!plan()) return std::move(summary_);
    for (const Variant& variant : variants_) total_ += variant.set->targets.size();
    const unsigned threads = options_.reproducer.empty() ? options_.threads : 1;
    driver::runOnWorkers(variants_.size(), threads, [this](size_t index) { buildVariant(index); });
    reproducers_.deliverRest(delivery_,
                             [&](size_t, Delivery::Receipt receipt) { takeLooseReceipt(std::move(receipt)); });
    deliverSharedHeader();
    if (!options_.depfile.empty())
      delivery_.add(variants_.size() * kMaxCompiles + 1, {depfile()}, Delivery::Unchanged::Dated,
                    std::bind_front(&Round::takeLooseReceipt, this));
    if (offeredInputs_)
      delivery_.add(variants_.size() * kMaxCompiles + 2, {unusedInputs()}, Delivery::Unchanged::Dated,
                    std::bind_front(&Round::takeLooseReceipt, this));
    delivery_.finish(threads);
    cache_.trim(options_.cacheBytes);
    const std::vector<Diagnostic> ofCompiles = diagnostics_.take(inputs_.folder());
    summary_.diagnostics.insert(summary_.diagnostics.begin(), ofCompiles.begin(), ofCompiles.end());
    return std::move(summary_);
  }

  bool isOutdated() const { return inputs_.changed(); }
  /// Whether the system refused a write, which may succeed later though no input changes.
  bool wasRefused() const { return wasRefused_; }

 private:
  std::string orManifestFolder(const std::string& folder) const {
    return folder.empty() ? llvm::sys::path::parent_path(options_.manifest).str() : folder;
  }

  /// Reads a file that the options name as an input of the build. Null after an error.
  const SourceFile* readInput(const std::string& path, llvm::StringRef what) {
    llvm::SmallString<128> name(path);
    if (options_.sourceFolder.empty() && path == options_.manifest)
      name = llvm::sys::path::filename(path);
    else
      std::ignore = llvm::sys::fs::make_absolute(name);
    inputs_.fingerprint(name);
    const SourceFile* file = inputs_.files().find(name);
    const std::optional<std::string> cause = file ? driver::faultInText(*file) : "there is no such file";
    if (!cause) return file;
    fail({.name = "manifest", .message = ("cannot read " + what + " '" + path + "': " + *cause).str()});
    return nullptr;
  }

  void fail(Diagnostic error) {
    summary_.status = std::max(summary_.status, Status::ShaderError);
    summary_.diagnostics.push_back(std::move(error));
  }

  bool plan() {
    if (options_.shard < 1 || options_.shard > options_.shards) {
      fail({.name = "shard", .message = "the shard must be from 1 to the number of shards"});
      return false;
    }
    const SourceFile* manifest = readInput(options_.manifest, "the manifest");
    if (!options_.unusedInputs.empty()) offeredInputs_ = readInput(options_.offeredInputs, "the list of inputs");
    if (summary_.status != Status::Success) return false;
    try {
      sets_ = readManifest(manifest->text());
      FileClaims claims;
      variants_ = planVariants(sets_, inputs_, claims, outputFolder_, options_.shard, options_.shards);
      for (const std::string& path : {options_.depfile, options_.reproducer, options_.unusedInputs}) {
        if (const std::optional<FileClaims::Claim> earlier = path.empty() ? std::nullopt : claims.addOutput(path))
          fail(cannotWrite(
              path, earlier->use == FileClaims::Use::Source ? "it is also an input" : "two outputs are this file"));
      }
    } catch (const ManifestError& error) {
      fail(describe(error, *manifest, options_.manifest));
    }
    return summary_.status == Status::Success;
  }

  /// The first stage of a program builds all of it.
  void buildVariant(size_t first) {
    if (variants_[first].linking == Linking::NextStage) return;
    size_t end = first + 1;
    while (end < variants_.size() && variants_[end].linking == Linking::NextStage) ++end;
    driver::Session session(inputs_.files(), &shared_);
    for (const auto& [position, target] : llvm::enumerate(variants_[first].set->targets)) {
      const std::vector<PlannedJob> planned =
          planJobs(std::span(variants_).subspan(first, end - first), target, options_.reproducer);
      std::vector<Outcome> outcomes = findInCache(planned);
      if (outcomes.empty()) outcomes = compile(session, planned);
      for (size_t stage = 0; stage < planned.size(); ++stage)
        record(std::move(outcomes[stage]), (first + stage) * kMaxCompiles + position, planned[stage]);
    }
  }

  /// All of them, or none.
  std::vector<Outcome> findInCache(const std::vector<PlannedJob>& planned) {
    std::vector<Outcome> outcomes;
    for (const PlannedJob& each : planned) {
      std::optional<Products> products = options_.useCache ? cache_.find(each) : std::nullopt;
      if (!products) return {};
      outcomes.push_back({.wasCached = true, .products = std::move(*products)});
    }
    return outcomes;
  }

  std::vector<Outcome> compile(driver::Session& session, const std::vector<PlannedJob>& planned) {
    std::vector<Job> jobs;
    for (const PlannedJob& each : planned) jobs.push_back(each.job);
    std::string unprinted;
    std::vector<Outcome> outcomes;
    std::vector<std::string> paths;
    for (auto& [result, files] : reproducers_.render(session, jobs, 0, unprinted)) {
      llvm::append_range(paths, result.dependencies);
      llvm::append_range(paths, session.front(outcomes.size()).sources.missingPaths());
      const PlannedJob& own = planned[outcomes.size()];
      outcomes.push_back({.status = result.status, .products = {std::move(result.diagnostics), std::move(files)}});
      if (!result || own.headerPlace.set == nullptr) continue;
      outcomes.back().products.reflection = toJson(*result.reflection);
      if (own.job.embedInHeader) outcomes.back().products.code = std::move(result.output);
    }
    llvm::sort(paths);
    paths.erase(llvm::unique(paths), paths.end());
    // Those of a failed compile too: watching must notice the edit that mends it.
    for (const std::string& path : paths) inputs_.fingerprint(path);

    for (auto [each, outcome] : llvm::zip(planned, outcomes)) {
      if (outcome.status != Status::Success || !options_.useCache) continue;
      if (std::optional<Diagnostic> error = cache_.store(each, paths, outcome.products)) {
        const std::string reason = error->message.substr(error->message.rfind(':'));
        outcome.products.diagnostics.push_back({Severity::Warning, "cache", "cannot add to the cache" + reason});
      }
    }
    return outcomes;
  }

  void record(Outcome outcome, size_t order, const PlannedJob& planned) {
    const std::string& label = planned.label;
    if (outcome.status == Status::Success) {
      if (planned.headerPlace.set)
        sharedHeader_.add(order, planned, outcome.products.reflection, std::move(outcome.products.code));
      std::vector<OutputFile>& files = outcome.products.files;
      for (OutputFile& file : files) file.path = pathIn(outputFolder_, file.path);
      delivery_.add(order, std::move(files), Delivery::Unchanged::LeftAlone,
                    std::bind_front(&Round::takeReceipt, this, order, label, outcome.wasCached));
    }
    const std::scoped_lock lock(mutex_);
    diagnostics_.add(outcome.products.diagnostics, order, label);
    summary_.status = std::max(summary_.status, outcome.status);
    if (outcome.status != Status::Success) ++summary_.failed;
    if (options_.progress) options_.progress(++done_, total_);
  }

  void takeReceipt(size_t order, const std::string& label, bool wasCached, const Delivery::Receipt& receipt) {
    ++(receipt.error ? summary_.failed : wasCached ? summary_.cached : summary_.compiled);
    llvm::append_range(summary_.changed, receipt.written);
    wasRefused_ |= receipt.systemRefused;
    if (!receipt.error) return;
    summary_.status = std::max(summary_.status, Status::ShaderError);
    diagnostics_.add(*receipt.error, order, label);
  }

  /// Empty if there is none, and in a shard, which has only some of the compiles.
  std::string sharedHeaderPath() const {
    const bool isWanted = !sets_.empty() && !sets_.front().sharedHeader.text.empty() && options_.shards == 1;
    return isWanted ? pathIn(outputFolder_, sets_.front().sharedHeader.text) : "";
  }

  void deliverSharedHeader() {
    const std::string path = sharedHeaderPath();
    if (path.empty() || summary_.status != Status::Success) return;
    delivery_.add(variants_.size() * kMaxCompiles, {sharedHeader_.finish(path)}, Delivery::Unchanged::LeftAlone,
                  [this](Delivery::Receipt receipt) {
                    llvm::append_range(summary_.changed, receipt.written);
                    takeLooseReceipt(std::move(receipt));
                  });
  }

  void takeLooseReceipt(Delivery::Receipt receipt) {
    wasRefused_ |= receipt.systemRefused;
    if (receipt.error) fail(std::move(*receipt.error));
  }

  OutputFile depfile() {
    std::vector<std::string> outputs, inputs = inputs_.existingPaths();
    for (std::string& input : inputs) input = pathIn(inputs_.folder(), input);
    for (const Variant& variant : variants_) {
      for (const Settings& target : variant.set->targets) {
        const JobFiles files = filesOf(variant, target);
        for (const std::string& path :
             {files.code, files.reflection, files.header, namesFolder(files.pdb) ? "" : files.pdb}) {
          if (!path.empty()) outputs.push_back(pathIn(outputFolder_, path));
        }
      }
    }
    if (const std::string path = sharedHeaderPath(); !path.empty()) outputs.push_back(path);
    if (!options_.depfileTarget.empty()) outputs = {options_.depfileTarget};
    if (outputs.empty()) outputs = {options_.depfile};
    return {options_.depfile, depfileRules(outputs, inputs, EmptyRules::Yes)};
  }

  /// Files are compared, not paths, which an include may spell in many ways.
  OutputFile unusedInputs() {
    OutputFile list{options_.unusedInputs};
    for (llvm::StringRef line : llvm::split(offeredInputs_->text(), '\n')) {
      line = line.rtrim('\r');
      llvm::sys::fs::UniqueID identity{};
      if (!llvm::sys::fs::getUniqueID(line, identity) && !inputs_.files().pathRead(identity))
        (list.bytes += line) += '\n';
    }
    return list;
  }

  const BuildOptions& options_;
  Inputs inputs_;
  std::string outputFolder_;
  Cache cache_;
  const SourceFile* offeredInputs_ = nullptr;
  std::vector<ShaderSet> sets_;
  std::vector<Variant> variants_;
  size_t total_ = 0;
  Reproducers reproducers_{inputs_.files()};
  Delivery delivery_{inputs_.files()};
  SharedHeader sharedHeader_;
  driver::SharedWork shared_;
  bool wasRefused_ = false;

  std::mutex mutex_;
  SharedDiagnostics diagnostics_;
  BuildSummary summary_;
  size_t done_ = 0;
};

/// A file may be saved while a round runs, and another build may already have written the newer output that this one
/// then replaces. So a round that wrote anything counts only if its inputs are still as it saw them.
BuildSummary buildUntilSettled(const BuildOptions& options, std::unique_ptr<Round>& round) {
  const Clock::time_point start = Clock::now();
  BuildSummary summary;
  std::vector<std::string> changed;
  llvm::StringSet<> seen;
  for (unsigned count = 0; count < kMaxRounds; ++count) {
    round = std::make_unique<Round>(options);
    summary = round->run();
    for (const std::string& path : summary.changed)
      if (seen.insert(path).second) changed.push_back(path);
    if (summary.changed.empty() || !round->isOutdated()) break;
    if (count + 1 == kMaxRounds) {
      summary.status = std::max(summary.status, Status::ShaderError);
      summary.diagnostics.push_back({.name = "unsettled", .message = "the inputs keep changing while they are built"});
    }
  }
  summary.filesWritten = changed.size();
  summary.changed = std::move(changed);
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
  constexpr int kRestToWork = 20;
  // Nothing tells when a full disk has room again, so a write that failed is tried again after a while.
  constexpr std::chrono::duration<double> kShortestRetry(1), kLongestRetry(10);
  std::unique_ptr<Round> round;
  BuildSummary last = buildUntilSettled(options, round);
  Clock::time_point lastEnd = Clock::now();
  built(last);
  for (Clock::duration pause = kShortestPause; keepWatching();) {
    platform::sleepFor(pause);
    const Clock::time_point start = Clock::now();
    const bool isOutdated = round->isOutdated();
    pause = std::max(kShortestPause, kRestToWork * (Clock::now() - start));
    const auto retryAfter =
        std::clamp(std::chrono::duration<double>(kRestToWork * last.seconds), kShortestRetry, kLongestRetry);
    if (!isOutdated && !(round->wasRefused() && start - lastEnd >= retryAfter)) continue;

    BuildSummary summary = buildUntilSettled(options, round);
    lastEnd = Clock::now();
    const bool isNews = isOutdated || summary.filesWritten != 0 || summary.diagnostics != last.diagnostics;
    last = std::move(summary);
    if (isNews) built(last);
  }
}

}  // namespace hlsl2x
