#pragma once

#include <string>

#include "ir/tree.h"
#include "target/glsl/dialect.h"

namespace hlsl2x::glsl {

struct Spelling {
  const char* pattern = nullptr;  ///< See SourcePrinter::writePattern. Null if GLSL has no expression for the use.
  Feature feature = Feature::None;
};

/// For the intrinsics that need no more than a pattern.
Spelling spellingOf(const ir::Expr& use, const Dialect& dialect);

/// The lower::BodyChooser of a dialect.
std::string chooseBody(const ir::Expr& use, const Dialect& dialect);

}  // namespace hlsl2x::glsl
