#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Spells out loads and stores of byte-address buffers, one scalar at a time, with Direct3D's bytes.
///
///     data.Load<float2>(at)   =>   float2(asfloat(data[at >> 2]), asfloat(data[(at >> 2) + 1]))
///
/// Without sparse buffers, a status that a buffer's load is asked for is always 1. A target must therefore give
/// the status of a texture as 0 or 1 too, and take FullyMapped to mean that it is not 0.
///
/// Afterwards: no RawLoad, RawStore, StructuredLoad or BufferStride. The Index nodes that it makes are uint, or
/// uint16_t for 16-bit values; the destinations of atomics keep their types. The BufferLength of a byte-address buffer
/// counts words.
void lowerRawBuffers(Context& context);
inline constexpr Contract lowerRawBuffersContract = {.needs = Form::ResolvedHandles | Form::NoAggregateOperations,
                                                     .leaves = Form::NoRawAccesses,
                                                     .undoes = Form::NoSequences | Form::StorageTypes};

}  // namespace hlsl2x::lower
