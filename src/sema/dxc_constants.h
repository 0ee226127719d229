#pragma once

#include "sema/context.h"

namespace hlsl2x::sema {

/// What DXC lets a constant read besides integer variables.
enum class MayRead : uint8_t { OnlyIntegers, FloatsToo };

/// As constantInteger, where C++ wants a constant expression. Under `hlsl2x dxc`, that cannot read a part of a vector,
/// an array or a struct.
std::optional<int64_t> strictConstant(Context& cx, ir::Expr* value, llvm::StringRef what,
                                      MayRead mayRead = MayRead::OnlyIntegers);

}  // namespace hlsl2x::sema
