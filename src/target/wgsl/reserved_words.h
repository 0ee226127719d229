#pragma once

#include <llvm/ADT/StringRef.h>

namespace hlsl2x::wgsl {

/// Whether WGSL forbids the name, or predeclares it for something that the output may use.
bool isReserved(llvm::StringRef name);

}  // namespace hlsl2x::wgsl
