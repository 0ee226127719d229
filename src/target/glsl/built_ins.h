#pragma once

#include <optional>

#include "ir/tree.h"
#include "target/glsl/dialect.h"

namespace hlsl2x::glsl {

/// The GLSL variable behind a system value.
struct BuiltIn {
  const char* name = nullptr;
  Feature feature = Feature::None;
  std::optional<ir::ScalarKind> kind;  ///< GLSL's, where it is not the tree's.
  const char* array = nullptr;         ///< The array of blocks, such as `gl_in`, of which it is a member.
};

/// Whether an Input or Output variable is one of GLSL's own. Other variables are not.
bool isBuiltIn(const ir::Variable& variable);
BuiltIn builtInOf(const ir::Variable& variable, const ir::EntryPoint& entry, const Dialect& dialect);

}  // namespace hlsl2x::glsl
