// How Metal says each intrinsic. Texture operations, atomics and barriers are the printer's.
#pragma once

#include <string>

#include "target/msl/program.h"

namespace hlsl2x::msl {

/// For expandIntrinsics: a body in HLSL, or nothing if Metal has a spelling for this use.
std::string bodyOf(const ir::Expr& use, const Program& program);

/// For SourcePrinter::writePattern; empty if there is none. `#` stands for `committed` or `candidate`.
llvm::StringRef patternOf(const ir::Expr& use);

/// The pattern with `precise::` variants: of the functions whose fast ones lose NaN and, if the source asks for a
/// precise result, of all.
std::string withPreciseFunctions(llvm::StringRef pattern, const ir::Expr& use, const Program& program);

}  // namespace hlsl2x::msl
