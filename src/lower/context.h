#pragma once

#include <functional>
#include <memory>

#include "hlsl2x/options.h"
#include "ir/module.h"
#include "support/diagnostics.h"

namespace hlsl2x {
class SourceManager;
}

namespace hlsl2x::lower {

/// What a target's passes and printer work with. Passes read options, but leave `options.target` to link.
struct Context {
  ir::Module& module;  ///< From extractEntry.
  const Options& options;
  Diagnostics& diagnostics;
  const SourceManager& sources;
  /// Runs the front end on HLSL of our own, as HLSL 2021 for shader model 6.8. The driver supplies it, since passes
  /// may not depend on sema. With `use16BitTypes`, `half` is 16 bits wide.
  std::function<std::shared_ptr<const ir::Module>(llvm::StringRef source, bool use16BitTypes)> compileLibrary;
  /// Told the name of each pass that ends: the driver times it, and may verify or dump the tree.
  std::function<void(const char* pass)> passEnded;

  /// Runs a pass, and stops the compile if it reported an error.
  template <typename Pass>
  void run(const char* name, const Pass& pass) {
    pass(*this);
    if (diagnostics.hasErrors()) throw CompilationStopped{};
    passEnded(name);
  }
};

/// Runs `pass(context, arguments...)` under its own name.
#define HLSL2X_RUN(context, pass, ...) \
  (context).run(#pass, [&](::hlsl2x::lower::Context& self) { pass(self __VA_OPT__(, ) __VA_ARGS__); })

}  // namespace hlsl2x::lower
