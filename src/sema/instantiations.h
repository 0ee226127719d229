#pragma once

#include "sema/context.h"

namespace hlsl2x::sema {

/// `template struct Pair<int>;` declares nothing new, but DXC makes the instance and reports its mistakes.
void instantiateExplicitly(Context& cx, const syntax::Decl& decl);

}  // namespace hlsl2x::sema
