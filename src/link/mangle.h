// The names by which Direct3D's libraries link: those of Microsoft's C++, as DXC applies them to HLSL.
#pragma once

#include <string>

#include <llvm/ADT/StringRef.h>

#include "ir/tree.h"

namespace hlsl2x::link {

/// The name of one of sema's functions, with `rename` in place of its own unless that is empty.
///
///     void hit(inout Payload p, Attributes a)   =>   \01?hit@@YAXUPayload@@UAttributes@@@Z
std::string mangle(const ir::Function& function, llvm::StringRef rename = {});
/// The name of one of sema's resources.
std::string mangle(const ir::Variable& resource);

/// The name of an entry point in a library. Only a stage that has a profile of its own keeps its plain name.
std::string linkedName(const ir::Function& function, llvm::StringRef name, Stage stage);

/// A mangled name without its scopes and types. Any other name is given back.
llvm::StringRef unmangle(llvm::StringRef name);

}  // namespace hlsl2x::link
