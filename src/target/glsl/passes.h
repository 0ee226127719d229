// The passes that only GLSL needs. Each may add Sequence nodes.
#pragma once

#include "ir/builder.h"
#include "lower/context.h"
#include "target/glsl/dialect.h"

namespace hlsl2x::glsl {

/// Restates what GLSL's expressions and statements lack, and applies ArithmeticLegaliser and LongZeros on the way.
///
///     select(c, a, b)  =>  c ? a : b, where nothing can tell that only one arm runs; `and` and `or` likewise
///
/// Needs:  lowerMatrices. It must come before expandIntrinsics.
/// Leaves: switches on 32-bit integers, no compound assignment of bools, no constant index out of bounds, no
///         index into a swizzle, and only whole float variables as interpolants.
void legaliseExpressions(lower::Context& context);

/// Restates texture operations with those that the dialect has.
///
/// Needs:  lowerTexels.
/// Leaves: at most one Offset, and none on a load. A SampleExplicit has a level or gradients.
///         An operation with a Status is the whole initialiser of a local.
///         In ESSL, which has no 1D textures, their operands are those of a 2D texture one texel high.
void legaliseTextures(lower::Context& context, const Dialect& dialect);

/// Where OpenGL allows only a constant or a uniform index into an array of resources, switches among the elements.
///
///     maps[i].Sample(uv)   =>   (switch (i) { case 0: texel = maps[0].Sample(uv); break; ... } texel)
///
/// Needs: lineariseResourceArrays and pairSamplers.
void switchOnResourceIndices(lower::Context& context, const Dialect& dialect);

/// Cuts long `else if` chains into pieces that follow one another. To a GLSL compiler each `else` is a level of
/// nesting, of which drivers take few.
///
/// Needs: flattenSequences.
void splitLongChains(lower::Context& context);

inline constexpr unsigned kLongestConditional = 32;
/// Turns each `?:` chain with more arms than that into an `else if` chain, which splitLongChains can cut.
void spellOutConditionals(ir::Builder& b, const ir::Block& block);

/// HLSL's `precise` reaches back through calls and out of fields, and GLSL's only through one function's variables.
/// This qualifies the other variables on the way, or all of them under --strict-ieee.
///
///     return a * b + c;   =>   precise float exact = a * b + c; return exact;
///
/// Needs: flattenSequences.
void spreadPrecise(lower::Context& context);

/// Whether a lane that has discarded may still be needed by its neighbours, for derivatives or quad operations.
bool needsHelperLanes(ir::Module& module);

/// For dialects whose `discard` ends the lane: keeps it running, without side effects, until the shader's end.
///
///     discard;         =>   discarded = true;
///     buffer[i] = x;   =>   if (!discarded) buffer[i] = x;
///     (at the end)     =>   if (discarded) discard;
///
/// Needs: expandIntrinsics, which spells out `clip`.
void deferDiscards(lower::Context& context);

}  // namespace hlsl2x::glsl
