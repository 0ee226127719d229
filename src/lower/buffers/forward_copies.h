#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Reads a large value where it lies, instead of from a local copy that nothing changes.
///
///     Cluster c = clusters[i]; use(c.vertices[j]);   =>   uint at = i; use(clusters[at].vertices[j]);
///
/// A driver keeps a copy that is indexed at run time in scratch memory, and takes long to compile it. Only memory that
/// cannot change is read in place, so the result is the same.
void forwardCopies(Context& context);
inline constexpr Contract forwardCopiesContract = {.needs = Form::ResolvedHandles};

}  // namespace hlsl2x::lower
