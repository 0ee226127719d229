#pragma once

#include <cstdint>
#include <vector>

#include "ir/module.h"

namespace hlsl2x::glsl {

/// What a shader does with one global. GLSL says much of it in the declaration.
struct VariableUsage {
  bool used = false;
  bool read = false, written = false, atomics = false;  ///< Of a texture.
  bool compared = false;                                ///< Of a texture, for which such a use is not `read`.
  bool counted = false;                                 ///< Of a structured buffer.
  uint32_t wordKinds = 0;  ///< Of a byte-address buffer: a bit for each ScalarKind that it is indexed as.
};

/// What one entry point reaches.
struct Usage {
  std::vector<const ir::Function*> functions;  ///< Callees first.
  std::vector<VariableUsage> variables;        ///< By id.
  std::vector<const ir::Expr*> executionModes;
  bool hasDeviceBarrier = false;

  const VariableUsage& of(const ir::Variable& variable) const { return variables[variable.id]; }
};

Usage findUsage(ir::Module& module, const ir::EntryPoint& entry);

}  // namespace hlsl2x::glsl
