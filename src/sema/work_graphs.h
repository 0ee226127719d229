#pragma once

#include "sema/context.h"

namespace hlsl2x::sema {

/// For a function's definition, with the attributes of all its declarations.
void checkNodeAsDxc(Context& cx, const syntax::Decl& function, llvm::ArrayRef<ir::Attribute> attributes);

}  // namespace hlsl2x::sema
