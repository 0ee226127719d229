#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Joins each texture with the samplers that it is used with, for targets that bind both to one texture unit.
///
///     albedo.Sample(linear, uv); albedo.Sample(point, uv)   =>   albedo.Sample(uv); albedo_point.Sample(uv)
///
/// A texture stands itself for the pair with its usual sampler: that of the same register number, or else the first.
///
/// Afterwards: every read-only texture that is used is `combined`, and `depth` if it is compared against. It has a
/// slot, and `Binding::pairedTexture`. No operation has a Sampler.
void pairSamplers(Context& context);
inline constexpr Contract pairSamplersContract = {
    .needs = Form::LinearResourceArrays | Form::Bound, .leaves = Form::PairedSamplers, .undoes = Form::Pruned};

/// After the last prune: marks as used the textures and samplers that the pairs in use stand for.
void markPairedResources(Context& context);
inline constexpr Contract markPairedResourcesContract = {.needs = Form::Pruned};

}  // namespace hlsl2x::lower
