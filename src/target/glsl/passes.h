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
/// It leaves switches on 32-bit integers, no compound assignment of bools, no constant index out of bounds, no
/// index into a swizzle, and only whole float variables as interpolants.
void legaliseExpressions(lower::Context& context);
inline constexpr lower::Contract legaliseExpressionsContract = {
    .needs = lower::Form::NativeMatrices,
    .undoes = lower::Form::Pruned | lower::Form::NoSequences | lower::Form::ExpandedIntrinsics};

/// Restates texture operations with those that the dialect has.
///
/// It leaves at most one Offset, and none on a load. A SampleExplicit has a level or gradients.
/// An operation with a Status is the whole initialiser of a local.
/// In ESSL, which has no 1D textures, their operands are those of a 2D texture one texel high.
void legaliseTextures(lower::Context& context, const Dialect& dialect);
inline constexpr lower::Contract legaliseTexturesContract = {
    .needs = lower::Form::NoTexelSubscripts, .undoes = lower::Form::NoSequences | lower::Form::ExpandedIntrinsics};

/// Where OpenGL allows only a constant or a uniform index into an array of resources, switches among the elements.
///
///     maps[i].Sample(uv)   =>   (switch (i) { case 0: texel = maps[0].Sample(uv); break; ... } texel)
void switchOnResourceIndices(lower::Context& context, const Dialect& dialect);
inline constexpr lower::Contract switchOnResourceIndicesContract = {
    .needs = lower::Form::LinearResourceArrays | lower::Form::PairedSamplers, .undoes = lower::Form::NoSequences};

/// Cuts long `else if` chains into pieces that follow one another. To a GLSL compiler each `else` is a level of
/// nesting, of which drivers take few.
void splitLongChains(lower::Context& context);
inline constexpr lower::Contract splitLongChainsContract = {.needs = lower::Form::NoSequences};

inline constexpr unsigned kLongestConditional = 32;
/// Turns each `?:` chain with more arms than that into an `else if` chain, which splitLongChains can cut.
void spellOutConditionals(ir::Builder& b, const ir::Block& block);

/// HLSL's `precise` reaches back through calls and out of fields, and GLSL's only through one function's variables.
/// This qualifies the other variables on the way, or all of them under --strict-ieee.
///
///     return a * b + c;   =>   precise float exact = a * b + c; return exact;
void spreadPrecise(lower::Context& context);
inline constexpr lower::Contract spreadPreciseContract = {.needs = lower::Form::NoSequences};

/// Whether a lane that has discarded may still be needed by its neighbours, for derivatives or quad operations.
bool needsHelperLanes(ir::Module& module);

/// For dialects whose `discard` ends the lane: keeps it running, without side effects, until the shader's end.
///
///     discard;         =>   discarded = true;
///     buffer[i] = x;   =>   if (!discarded) buffer[i] = x;
///     (at the end)     =>   if (discarded) discard;
void deferDiscards(lower::Context& context);
inline constexpr lower::Contract deferDiscardsContract = {.needs = lower::Form::ExpandedIntrinsics,
                                                          .undoes = lower::Form::NoSequences};

}  // namespace hlsl2x::glsl
