#pragma once

#include <string>

#include <llvm/ADT/StringRef.h>

#include "dxcompiler/interfaces.h"
#include "dxcompiler/object.h"
#include "hlsl2x/compiler.h"

namespace hlsl2x::dxcompiler {

/// In any letter case, as on Windows. Throws a Failure.
std::string readFile(const std::string& path);

/// The handler that reads the disk.
IDxcIncludeHandler& defaultIncludeHandler();

/// Null if there is no handler, or it has no such file.
Ref<IDxcBlob> loadThrough(IDxcIncludeHandler* handler, llvm::StringRef path);

/// Compiles with the includes that `handler` gives. It is called on this thread, and may be null.
Result compileThrough(IDxcIncludeHandler* handler, const Compiler& compiler, const Request& request);

}  // namespace hlsl2x::dxcompiler
