// The comment that belongs to a declaration or a macro, with its markers. Each is empty if there is none.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace hlsl2x::syntax {

/// The one that has the lines just above the end of the text to itself.
llvm::StringRef commentAbove(llvm::StringRef text);
/// The one that starts on the text's first line, with only blanks before it.
llvm::StringRef commentBeside(llvm::StringRef text);

}  // namespace hlsl2x::syntax
