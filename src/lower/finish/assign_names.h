#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "lower/context.h"

namespace hlsl2x::lower {

/// Gives every struct, field, function and variable a C identifier that the target does not reserve, and that hides
/// nothing which its scope uses. Names that already qualify stay, and the source's own are assigned first.
/// With `blockMembersAreGlobal`, members of cbuffers and of $Globals count as globals, as they do in GLSL.
/// Without `hasOverloads`, no two functions share a name.
///
/// The wrapper of an entry point is named by the caller, and keeps its name even if reserved.
void assignNames(Context& context, llvm::function_ref<bool(llvm::StringRef)> isReserved,
                 bool blockMembersAreGlobal = true, bool hasOverloads = true);
inline constexpr Contract assignNamesContract = {.needs = Form::NoSequences, .leaves = Form::Named};

}  // namespace hlsl2x::lower
