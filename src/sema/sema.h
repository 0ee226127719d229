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
/// The same in steps, for a caller that keeps the context and its symbols. For an editor the unit may be damaged.
/// sema/analysed_prefix.h has what can take the place of the first.
void begin(Context& cx);
void analyseUpTo(Context& cx, size_t declarationCount);
void finish(Context& cx);

/// Whether a report follows from the flow of control, which in a damaged unit may not be what was meant.
bool isAboutFlow(const Report& report);

}  // namespace hlsl2x::sema
