#pragma once

#include <llvm/ADT/StringRef.h>

namespace hlsl2x::msl {

/// Whether nothing of the source's may have this name.
bool isReserved(llvm::StringRef name);

/// Whether `using namespace metal` brings in this name. A local may have it, and then hides the library's.
bool isLibraryName(llvm::StringRef name);

}  // namespace hlsl2x::msl
