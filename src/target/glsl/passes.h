// The passes that only GLSL needs. Each may add Sequence nodes.
#pragma once

#include "lower/context.h"
#include "target/glsl/dialect.h"

namespace hlsl2x::glsl {

/// Restates what GLSL's expressions and statements lack, and applies ArithmeticLegaliser and LongZeros on the way.
///
///     select(c, a, b)  =>  c ? a : b, where nothing can tell that only one arm runs; `and` and `or` likewise
///
/// Afterwards: switches on 32-bit integers, no compound assignment of bools, no constant index out of bounds, no
/// index into a swizzle, and only whole float variables as interpolants.
void legaliseExpressions(lower::Context& context);
inline constexpr lower::Contract legaliseExpressionsContract = {
    .needs = lower::Form::NativeMatrices,
    .undoes = lower::Form::Pruned | lower::Form::NoSequences | lower::Form::ExpandedIntrinsics};

/// Restates texture operations with those that the dialect has.
///
/// It needs `TexelOptions::spellsOutOffsets`. It leaves each SampleExplicit with a level or gradients.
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

/// HLSL's `precise` reaches back through calls and out of fields, and GLSL's only through one function's variables.
/// This qualifies the other variables on the way, or all of them under --strict-ieee.
///
///     return a * b + c;   =>   precise float exact = a * b + c; return exact;
void spreadPrecise(lower::Context& context);
inline constexpr lower::Contract spreadPreciseContract = {.needs = lower::Form::NoSequences};
/// Whether `precise` makes a difference to the node.
bool isFloatOperation(const ir::Expr* expr);

/// Refuses what would print as valid text for OpenGL and then go wrong: `precise` where the dialect lacks it, a domain
/// shader whose tessellator nothing describes, helper lanes that must count, and what is too large for WebGL.
void checkMeaning(lower::Context& context, const Dialect& dialect);
inline constexpr lower::Contract checkMeaningContract = {.needs = lower::Form::NoSequences | lower::Form::Pruned};

/// Makes ESSL compute in mediump just the operations that the source has in min precision.
///
///     float(a) * float(b)   =>   hlsl_highp(a) * b, where `a` and `b` are min16float
///
/// It does the same for the results of built-in functions that ESSL declares mediump or lowp.
void settlePrecision(lower::Context& context);
inline constexpr lower::Contract settlePrecisionContract = {.needs = lower::Form::NoSequences | lower::Form::Pruned};
/// Whether values of the type, or its elements, take a precision qualifier.
bool hasPrecision(const ir::Type* type);
/// Whether ESSL declares the variable mediump.
bool isMediump(const ir::Variable& variable);

/// Keeps structs and uniform blocks within the four levels that WebGL 2 takes, with the same bytes.
///
///     struct Frame { Scene scene; }   ...frame.scene.sun...   =>   struct Frame { Sun scene_sun; }
///     ...frame.scene_sun...
void limitStructDepth(lower::Context& context);
inline constexpr lower::Contract limitStructDepthContract = {
    .needs = lower::Form::StorageTypes | lower::Form::PlainOutArguments, .undoes = lower::Form::NoSequences};

}  // namespace hlsl2x::glsl
