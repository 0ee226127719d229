#pragma once

#include <string>

#include <llvm/ADT/StringRef.h>

namespace hlsl2x::dxil {

/// A struct's name as DXC's reflection gives it, which for a template's arguments is Clang's spelling.
///
///     Pair<uint2, Box<float>>   =>   Pair<vector<unsigned int, 2>, Box<float> >
std::string clangSpelling(llvm::StringRef name);

}  // namespace hlsl2x::dxil
