#pragma once

#include <string>

#include "dxcompiler/arguments.h"
#include "dxcompiler/result.h"
#include "hlsl2x/compiler.h"

namespace hlsl2x::dxcompiler {

/// Whether the client's method has a way to return a PDB. If not, -Zi puts the debug information in the container.
enum class ReturnsPdb : bool { No, Yes };

/// One compile, as any of the interfaces asks for it. `includes` may be null. A wrong command line is a Failure.
Ref<CallResult> compileSource(const Compiler& compiler, std::string source, const Words& words,
                              IDxcIncludeHandler* includes, ReturnsPdb returnsPdb);

}  // namespace hlsl2x::dxcompiler
