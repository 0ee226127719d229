#pragma once

#include <llvm/ADT/StringRef.h>

namespace hlsl2x::syntax {

/// The text of a header that comes with the compiler, such as `vk/spirv.h`. Empty if there is none of that name.
llvm::StringRef builtinHeader(llvm::StringRef name);

}  // namespace hlsl2x::syntax
