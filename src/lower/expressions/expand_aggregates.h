#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Spells out the operations that only HLSL has, with plain accesses and constructors.
///
///     (Pair)v        =>   Pair(v.x, int(v.y))
///     m._m00_m11 = v =>   (m[0][0] = v.x; m[1][1] = v.y)
///     i *= 0.5       =>   i = int(float(i) * 0.5)
///
/// Afterwards: no Flatten, MatrixSwizzle or BitField, and compound assignments of one type.
void expandAggregates(Context& context);
inline constexpr Contract expandAggregatesContract = {
    .needs = Form::PlainOutArguments, .leaves = Form::NoAggregateOperations, .undoes = Form::NoSequences};
void expandAggregatesIn(ir::Module& module, ir::Function& function);

}  // namespace hlsl2x::lower
