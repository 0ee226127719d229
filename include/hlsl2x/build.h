// Builds the shaders that a manifest lists, on every core and with a cache. docs/pipeline.md describes manifests.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "hlsl2x/api.h"
#include "hlsl2x/compiler.h"

namespace hlsl2x {

struct BuildOptions {
  std::string manifest;
  std::string outputFolder;  ///< Where the manifest's output paths start; by default its own folder.
  std::string cacheFolder;   ///< By default .hlsl2x-cache in the output folder.
  bool useCache = true;
  uint64_t cacheBytes = uint64_t{1} << 30;  ///< Past this, the entries used least recently go.
  unsigned threads = 0;                     ///< 0 means one a core.
  unsigned shard = 1, shards = 1;           ///< Build only this part, counted from 1, of so many.
  std::string depfile;                      ///< Gets one rule, with every output and every input.
  std::string depfileTarget;                ///< The rule's target, in place of the outputs.
  /// Called from one thread at a time.
  std::function<void(size_t done, size_t total)> progress;
  /// Gets each shader, as one file, before it is compiled, and keeps the first that has an internal error. The build
  /// then runs on one thread.
  std::string reproducer;
  std::string sourceFolder;  ///< Where the manifest's sources and include folders start; by default its own folder.
  /// `offeredInputs` lists files, one on each line. `unusedInputs` gets the lines of those that no compile has read.
  std::string offeredInputs, unusedInputs;
};

struct BuildSummary {
  Status status = Status::Success;  ///< The worst of any compile. A wrong manifest is a ShaderError too.
  /// In the manifest's order. One that many compiles share is here once, with a note that says which.
  std::vector<Diagnostic> diagnostics;
  size_t compiled = 0, cached = 0, failed = 0;
  size_t filesWritten = 0;  ///< A file that already has the right bytes is left alone.
  double seconds = 0;
  std::vector<std::string> changed;  ///< Those files, each once, in the manifest's order.
};

HLSL2X_API BuildSummary build(const BuildOptions& options);

/// Builds, and builds again whenever an input changes, telling `built` each time. Between looks at the files, up to ten
/// a second, it asks `keepWatching`.
HLSL2X_API void watch(const BuildOptions& options, const std::function<void(const BuildSummary&)>& built,
                      const std::function<bool()>& keepWatching);

}  // namespace hlsl2x
