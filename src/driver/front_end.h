#pragma once

#include <memory>

#include "driver/stopwatch.h"
#include "hlsl2x/compiler.h"
#include "ir/module.h"
#include "support/diagnostics.h"
#include "support/source_manager.h"
#include "syntax/parse.h"

namespace hlsl2x::driver {

/// Turns a source into a typed tree, which any number of targets may then copy from.
struct FrontEnd {
  FrontEnd(FileCache& files, Request original) : request(std::move(original)), sources(files) {}

  /// Each leaves its errors in `diagnostics`. `module` is set only if there are none.
  void analyse(Stopwatch& stopwatch);
  std::string preprocess();
  /// Ends `analyse`, for a caller that has parsed `unit` and run sema itself. It may leave `analysed` with the caller.
  /// Sema's reports start at `firstReport`.
  void adopt(std::unique_ptr<ir::Module>& analysed, size_t firstReport);

  /// Whether analysing `other` would give the same tree and the same diagnostics.
  bool serves(const Request& other) const;

  Request request;
  SourceManager sources;
  Diagnostics diagnostics;
  std::unique_ptr<syntax::Unit> unit;
  std::unique_ptr<ir::Module> module;
};

/// See lower::Context::compileLibrary.
std::shared_ptr<const ir::Module> compileLibrary(FileCache& files, llvm::StringRef source, bool use16BitTypes);

}  // namespace hlsl2x::driver
