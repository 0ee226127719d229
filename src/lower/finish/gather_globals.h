#pragma once

#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>

#include "lower/context.h"

namespace hlsl2x::lower {

/// Every list is in the order of `Module::globals`.
struct GatheredGlobals {
  struct OfFunction {
    /// What it takes as parameters; or, with `takesBundle`, what it copies out of the bundle at its start.
    std::vector<ir::Variable*> globals;
    bool takesBundle = false;
  };

  std::vector<OfFunction> functions;  ///< By Function::id.
  std::vector<ir::Variable*> bundle;  ///< The members of a struct of references, which the entry point fills.
};

/// For targets without mutable globals: finds those that each function or its callees use, of the ones that `isPassed`
/// picks. The printer declares them in the entry point, and adds them to parameters and arguments under their own
/// names. A local that would hide one from a call is renamed, and so is an overload that would become ambiguous.
///
/// A function that needs more than 32 takes one bundle in their place. Otherwise N globals under N calls would give
/// N * N arguments.
void gatherGlobals(Context& context, llvm::function_ref<bool(const ir::Variable&)> isPassed, GatheredGlobals& gathered);
inline constexpr Contract gatherGlobalsContract = {.needs = Form::Pruned | Form::Named};

}  // namespace hlsl2x::lower
