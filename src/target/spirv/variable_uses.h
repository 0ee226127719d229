#pragma once

#include <vector>

#include "ir/module.h"

namespace hlsl2x::spirv {

/// What a module does with a variable. One that is neither written nor addressed needs no memory.
struct VariableUse {
  bool written = false;    ///< Apart from its initialiser.
  bool addressed = false;  ///< An array or matrix in it has an index that is no literal.
  bool atomics = false;
};

/// Indexed by `Variable::id`.
std::vector<VariableUse> findVariableUses(ir::Module& module);

/// Whether inline SPIR-V takes this argument of a call as a pointer.
bool isInlineReference(const ir::Expr& call, unsigned argument);

}  // namespace hlsl2x::spirv
