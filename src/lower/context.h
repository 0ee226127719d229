#pragma once

#include <functional>
#include <memory>

#include <llvm/ADT/STLFunctionalExtras.h>

#include "hlsl2x/options.h"
#include "ir/module.h"
#include "support/diagnostics.h"

namespace hlsl2x {
class SourceManager;
}

namespace hlsl2x::lower {

using ir::Form;

/// What a pass asks of the module, and what it makes true. It keeps every other form.
struct Contract {
  Form needs = Form::None;
  Form leaves = Form::None;
  Form undoes = Form::None;  ///< Those that may no longer hold. The pass that leaves one must come later.
};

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

  /// Runs a pass, and stops the compile if it reported an error. A pass that runs without the forms that it needs is
  /// an internal error, and so, with `Options::verifyPasses`, is a tree that then lacks one of the module's forms.
  void run(const char* name, const Contract& contract, llvm::function_ref<void(Context&)> pass);
};

/// Runs `pass(context, arguments...)` under its own name, and the contract `passContract` that is declared beside it.
#define HLSL2X_RUN(context, pass, ...) \
  (context).run(#pass, pass##Contract, [&](::hlsl2x::lower::Context& self) { pass(self __VA_OPT__(, ) __VA_ARGS__); })

}  // namespace hlsl2x::lower
