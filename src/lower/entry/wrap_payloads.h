#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Gives TraceRay, CallShader, ReportHit and DispatchMesh variables of the right storage as their operands, and lists
/// those in the interfaces of the entry points that reach them.
void wrapPayloads(Context& context);

}  // namespace hlsl2x::lower
