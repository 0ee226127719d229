#pragma once

#include "target/dxil/simplify.h"

namespace hlsl2x::dxil {

/// The work that `shareValues` has made for other steps.
struct Leftovers {
  bool hasDeadCode = false;
  bool needsSimplifying = false;  ///< A branch is decided, or a loop's phi node can be simplified.
};

/// Computes each value once: an instruction gives way to an equal one that dominates it, a load to what was last
/// stored there, and a condition to what the branch on it has shown. It also folds, and simplifies what it changes.
///
/// Needs: no unreachable blocks.
Leftovers shareValues(llvm::Function& function, Folder fold);

}  // namespace hlsl2x::dxil
