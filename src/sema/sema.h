#pragma once

#include <memory>

#include "hlsl2x/options.h"
#include "ir/module.h"
#include "support/diagnostics.h"

namespace hlsl2x::syntax {
struct Unit;
}

namespace hlsl2x::sema {

/// Decides what a program means: resolves its names, types and overloads, instantiates its templates, and checks
/// HLSL's rules. The module is never null, but only one made without errors may be linked or lowered. It refers to the
/// names in the syntax tree, which must outlive it.
std::unique_ptr<ir::Module> analyse(const syntax::Unit& unit, const Options& options, Diagnostics& diagnostics);

struct Context;
/// The same for an editor, which keeps the context and its symbols. The unit may be damaged.
void analyse(Context& cx);

}  // namespace hlsl2x::sema
