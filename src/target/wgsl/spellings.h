#pragma once

#include <string>

#include "target/wgsl/program.h"

namespace hlsl2x::wgsl {

/// A pattern for SourcePrinter::writePattern, or the bare name of a function that takes the operands as they are.
/// Empty for what the printer spells in code, and for what WGSL lacks.
llvm::StringRef spellingOf(const ir::Expr& use);

/// The lower::BodyChooser. It refuses what has neither a spelling nor a body.
std::string bodyOf(const ir::Expr& use, const Program& program);

/// "2d", "3d" or "cube". A 1D texture is declared as a 2D one, since WebGPU's own have no levels or layers.
llvm::StringRef dimensionOf(const ir::Object& texture);

}  // namespace hlsl2x::wgsl
