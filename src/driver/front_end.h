#pragma once

#include <memory>

#include "driver/prefix_reuse.h"
#include "driver/stopwatch.h"
#include "hlsl2x/compiler.h"
#include "ir/module.h"
#include "support/diagnostics.h"
#include "support/source_manager.h"
#include "syntax/parse.h"

namespace hlsl2x::driver {

/// Turns a source into a typed tree, which any number of targets may then copy from.
struct FrontEnd {
  FrontEnd(FileCache& files, Request original, PrefixPool* prefixes = nullptr)
      : reuse(prefixes), request(std::move(original)), sources(files) {}

  /// Each leaves its errors in `diagnostics`. `module` is set only if there are none.
  void analyse(Stopwatch& stopwatch) {
    if (readTokens(stopwatch)) analyseTokens(stopwatch);
  }
  /// The two halves of that. The first is false after a fatal error.
  bool readTokens(Stopwatch& stopwatch);
  void analyseTokens(Stopwatch& stopwatch);
  std::string preprocess();
  /// Ends `analyse`, for a caller that has parsed `unit` and run sema itself. It may leave `analysed` with the caller.
  /// Sema's reports start at `firstReport`.
  void adopt(std::unique_ptr<ir::Module>& analysed, size_t firstReport);

  /// Whether analysing `other` would give the same tree and the same diagnostics.
  bool serves(const Request& other) const;

  PrefixReuse reuse;  ///< First, since the trees below may live in its store.
  Request request;
  SourceManager sources;
  Diagnostics diagnostics;
  std::unique_ptr<syntax::Unit> unit;
  std::unique_ptr<ir::Module> module;
  /// With a pool: the digest of the tokens, and the number of reports that the preprocessor has made.
  std::optional<Digest> tokenDigest;
  size_t preprocessorReports = 0;
};

/// See lower::Context::compileLibrary.
std::shared_ptr<const ir::Module> compileLibrary(FileCache& files, llvm::StringRef source, bool use16BitTypes);

}  // namespace hlsl2x::driver
