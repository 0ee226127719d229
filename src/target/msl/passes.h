// The passes that only Metal has, in the order in which they run.
#pragma once

#include "target/msl/program.h"

namespace hlsl2x::msl {

/// Refuses the stages that Metal lacks.
void checkStage(lower::Context& context, Program& program);
inline constexpr lower::Contract checkStageContract = {};

/// Sets `isConst` on exactly the statics that can be declared at program scope, and folds their initialisers where
/// Metal would have to run code. A constant matrix becomes an array of its rows.
///
///     static const float2x2 m = ...;  mul(v, m)   =>   static const float2 m[2] = ...;  mul(v, float2x2(m[0], m[1]))
void placeConstants(lower::Context& context);
inline constexpr lower::Contract placeConstantsContract = {.needs = lower::Form::ResolvedHandles,
                                                           .undoes = lower::Form::NoSequences};

/// Fits Direct3D's tessellation stages to Metal's: a hull shader is a kernel with a threadgroup for each patch, and a
/// domain shader a post-tessellation vertex function. What feeds either is an attribute, and what comes before either
/// writes its outputs to buffers.
void lowerTessellation(lower::Context& context, Program& program);
inline constexpr lower::Contract lowerTessellationContract = {.needs = lower::Form::WrappedEntry |
                                                                       lower::Form::NoStageOperations};

/// Refuses the types and operations that Metal lacks, and notes the version that the others need. It runs before
/// intrinsics are expanded, so that its messages point at the user's code. An unused resource is dropped, not refused.
void checkSupport(lower::Context& context, Program& program);
inline constexpr lower::Contract checkSupportContract = {.needs = lower::Form::ResolvedHandles};

/// Spells out what Metal's resources do not hold, with a Companion for each. Fills `Program::checkedBuffers`.
///
///     queue.IncrementCounter()   =>   InterlockedAdd(queue_counter[0], 1)
///     data.GetDimensions(n)      =>   n = bufferSizes[0] / 16
///
/// Afterwards: no BufferLength, counter operation, QueryRayFlags, NonUniformIndex or subpass input. Every sampling has
/// a Sampler operand, and every QueryTrace all its flags. Arrays of handles have one dimension.
void lowerResources(lower::Context& context, Program& program);
inline constexpr lower::Contract lowerResourcesContract = {
    .needs = lower::Form::NoRawAccesses,
    .leaves = lower::Form::LinearResourceArrays,
    .undoes = lower::Form::NoSequences | lower::Form::StorageTypes};

/// Gives each resource its buffer, texture or sampler index by the rule in docs/metal.md, and fills `Program::bound`.
void assignIndices(lower::Context& context, Program& program);
inline constexpr lower::Contract assignIndicesContract = {.needs =
                                                              lower::Form::Bound | lower::Form::LinearResourceArrays};

/// Outside fragment functions, gives each implicit sampling its gradients, and numbers the threads so that Metal's
/// quads of four consecutive threads are Direct3D's of two by two.
void lowerDerivatives(lower::Context& context, Program& program);
inline constexpr lower::Contract lowerDerivativesContract = {
    .needs = lower::Form::NoTexelSubscripts, .undoes = lower::Form::NoSequences | lower::Form::ExpandedIntrinsics};

/// Gives texture operations the operands and results of Metal's functions, and fills `Program::textureUses`.
///
/// Afterwards: the layer in `kLayer`, unsigned texel coordinates, no offset on a load, one at most on a gather, and a
/// scalar result where a depth texture is sampled or loaded. A Texel is [texture, coordinate, layer or Absent].
void lowerTextures(lower::Context& context, Program& program);
inline constexpr lower::Contract lowerTexturesContract = {
    .needs = lower::Form::NoTexelSubscripts, .undoes = lower::Form::NoSequences | lower::Form::ExpandedIntrinsics};

/// Gives groupshared variables Direct3D's size where it can: vectors of three and those in padded structs are packed,
/// and bools are stored as uints. Sets `Field::packed`, and fills `Program::packedVariables`.
void packGroupshared(lower::Context& context, Program& program);
inline constexpr lower::Contract packGroupsharedContract = {.needs = lower::Form::StorageTypes |
                                                                     lower::Form::NativeMatrices};

/// Copies out-arguments that are packed vectors, to which a reference to a vector cannot bind. Turns `++` and `--` on
/// vectors into assignments, and a subscript or swizzle of a swizzle into one of its vector. Narrows doubles one at
/// a time. Splits a store to some components of a vector that other threads can write, so that it leaves the rest
/// alone.
///
///     shared.xy = v   =>   shared.x = v.x; shared.y = v.y
void legaliseUpdates(lower::Context& context, const Program& program);
inline constexpr lower::Contract legaliseUpdatesContract = {.needs = lower::Form::ExpandedIntrinsics,
                                                            .undoes = lower::Form::NoSequences};

/// Tests the index of each access to `Program::checkedBuffers` that their type in MSL cannot test itself: a write to a
/// part of an element, an update, an atomic operation, and a read that must not copy the element.
///
///     data[i].x = data[j].y   =>   if (i < data.length()) data[i].x = data[j].y
///
/// It needs the accesses in their last form, so only flattenSequences may still move them.
/// Afterwards: BufferLength, which counts what the buffer is declared to hold. No use of the value of a
/// `storesElement`.
void guardBuffers(lower::Context& context, Program& program);
inline constexpr lower::Contract guardBuffersContract = {
    .needs = lower::Form::StorageTypes | lower::Form::ExpandedIntrinsics, .undoes = lower::Form::NoSequences};

/// Does signed arithmetic on unsigned integers where it may overflow, which Metal leaves undefined.
///
///     a * b + 1   =>   int(uint(a) * uint(b) + 1u)
///
/// A scalar's compound assignment stays, for the printer. A remainder that may have a negative operand becomes an Fmod.
void wrapSignedArithmetic(lower::Context& context);
inline constexpr lower::Contract wrapSignedArithmeticContract = {.needs = lower::Form::ExpandedIntrinsics |
                                                                          lower::Form::NoSequences};

/// Turns the Input and Output variables into `Program::builtins` and the members of its stage structs.
///
/// Afterwards: no WaveLaneIndex, WaveLaneCount, SetMeshOutputCounts or DispatchMesh. An interpolant is read only by an
/// Evaluate operation, whose operand is the whole member. WaveBallot is given the number of lanes too.
void lowerInterface(lower::Context& context, Program& program);
inline constexpr lower::Contract lowerInterfaceContract = {.needs = lower::Form::NoSequences | lower::Form::Pruned};

/// Refuses the atomics that Metal has only in a form without a result.
void checkAtomics(lower::Context& context, Program& program);
inline constexpr lower::Contract checkAtomicsContract = {.needs = lower::Form::NoSequences};

/// Refuses more threadgroup memory than Apple's GPUs have. It counts a mesh's outputs, so it follows lowerInterface.
void checkThreadgroupMemory(lower::Context& context, Program& program);
inline constexpr lower::Contract checkThreadgroupMemoryContract = {.needs = lower::Form::Pruned};

/// Names the entry point, lists `Program::structs`, and runs assignNames with Metal's reserved words.
void nameDeclarations(lower::Context& context, Program& program);
inline constexpr lower::Contract nameDeclarationsContract = {.needs = lower::Form::NoSequences,
                                                             .leaves = lower::Form::Named};

/// Tells reflection what the application must set and what its device must have. Printing settles the version.
void recordHostNeeds(lower::Context& context, const Program& program);

}  // namespace hlsl2x::msl
