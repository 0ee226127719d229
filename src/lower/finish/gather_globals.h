#pragma once

#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>

#include "lower/context.h"

namespace hlsl2x::lower {

/// For each Function::id, globals in the order of `Module::globals`.
using GatheredGlobals = std::vector<std::vector<ir::Variable*>>;

/// For targets without mutable globals: finds those that each function or its callees use, of the ones that `isPassed`
/// picks. The printer declares them in the entry point, and adds them to parameters and arguments under their own
/// names. A local that would hide one from a call is renamed, and so is an overload that would become ambiguous.
void gatherGlobals(Context& context, llvm::function_ref<bool(const ir::Variable&)> isPassed, GatheredGlobals& gathered);
inline constexpr Contract gatherGlobalsContract = {.needs = Form::Pruned | Form::Named};

}  // namespace hlsl2x::lower
