#pragma once

#include "lower/context.h"
#include "target/wgsl/program.h"

// The passes that only WGSL has, in the order in which they run.
namespace hlsl2x::wgsl {

using lower::Form;

/// Reaches the halves in byte-address buffers through whole words, since WGSL has no 16-bit integer to hold their bits.
///
///     data.Load<half>(2)   =>   half(f16tof32(data[0] >> 16))
void keepHalvesInWords(lower::Context& context);
inline constexpr lower::Contract keepHalvesInWordsContract = {.needs = Form::NoRawAccesses,
                                                              .undoes = Form::NoSequences};

/// Refuses the types and resources that WGSL lacks. A resource that nothing uses is dropped instead, and a buffer may
/// have members of such types if nothing touches them.
void checkExpressible(lower::Context& context, Program& program);
inline constexpr lower::Contract checkExpressibleContract = {.needs = Form::NoRawAccesses | Form::Pruned,
                                                             .leaves = Form::LinearResourceArrays};

/// Fills `Program::uses`, makes read-only the buffers that nothing writes, and gives storage textures their formats.
/// Adds what WebGPU binds apart: counters, and the samplers of combined textures. Gives a barrier one kind of memory.
///
///     queue.IncrementCounter()   =>   InterlockedAdd(queue_counter[0], 1)
void settleResources(lower::Context& context, Program& program);
inline constexpr lower::Contract settleResourcesContract = {.needs = Form::LinearResourceArrays,
                                                            .undoes = Form::NoSequences};

/// Makes each typed buffer a structured one, whose elements the shader converts from and to the buffer's format.
///
///     Buffer<unorm float4> colours; colours[i]   =>   float4((colours[i] >> uint4(0, 8, 16, 24)) & 255) / 255
void lowerTypedBuffers(lower::Context& context, Program& program);
inline constexpr lower::Contract lowerTypedBuffersContract = {
    .needs = Form::LinearResourceArrays | Form::NoTexelSubscripts, .undoes = Form::NoSequences};

/// Where groupshared memory would pass WebGPU's default limit, gives its arrays Direct3D's size.
///
///     groupshared float3 points[1200];   =>   groupshared float points[1200][3];
void tightenGroupshared(lower::Context& context, Program& program);
inline constexpr lower::Contract tightenGroupsharedContract = {
    .needs = Form::NoAggregateOperations | Form::PlainOutArguments, .undoes = Form::Pruned | Form::NoSequences};

/// Gives texture operations the operands and results of WGSL's functions, and refuses those that it lacks.
///
/// Afterwards: 2D operands for 1D textures, the layer in `kLayer`, constant offsets from -8 to 7, no MinLod or Status,
/// and a scalar result where a depth texture is sampled or loaded. A TextureSize is a vector without the layers, or
/// else a scalar that counts them.
void arrangeTextureOperands(lower::Context& context, Program& program);
inline constexpr lower::Contract arrangeTextureOperandsContract = {
    .needs = Form::NoTexelSubscripts | Form::LinearResourceArrays, .undoes = Form::NoSequences};

/// Restates the expressions that are statements in WGSL, or that it lacks.
///
///     a[i++] = v.xy = e   =>   (v = float4(e, v.zw); old = i; i = old + 1; a[old] = e)
///
/// Afterwards: no use of the value of an assignment or increment, no store to several components, only whole locals as
/// outputs of calls, and a Conditional only where both arms may be evaluated.
void separateWrites(lower::Context& context);
inline constexpr lower::Contract separateWritesContract = {
    .needs = Form::NativeMatrices | Form::PlainOutArguments | Form::ExpandedIntrinsics, .undoes = Form::NoSequences};

/// Gives what atomic operations reach WGSL's atomic types, in copies of the structs on the way, and has every other
/// access reach those one scalar at a time. Fills `Program::atomicVariables` and `atomicFields`.
///
///     InterlockedAdd(bins[i].count, 1); Bin b = bins[j];   =>   ...; Bin b = {bins[j].count, bins[j].weight};
///
/// AtomicCompareExchange becomes the weak one, in a loop. Every atomic operation is done in the type that is stored.
void separateAtomics(lower::Context& context, Program& program);
inline constexpr lower::Contract separateAtomicsContract = {.needs = Form::StorageTypes | Form::NativeMatrices,
                                                            .undoes = Form::NoSequences};

/// Afterwards: no write to an In parameter, no case that falls through or ends in `break`, a default in each switch, at
/// most one statement in a loop's set-up, a condition on each loop, and a `return` wherever WGSL asks for one.
void legaliseStatements(lower::Context& context, Program& program);
inline constexpr lower::Contract legaliseStatementsContract = {.needs = Form::NoSequences | Form::Pruned};

/// Sets `isConst` on exactly the locals and statics that keep their first values. Folds, or leaves to run time, each
/// constant that WGSL would refuse or compute differently.
///
///     1.0 / 0.0   =>   asfloat(hlsl_atRunTime(0x7F800000))
void settleConstants(lower::Context& context, Program& program);
inline constexpr lower::Contract settleConstantsContract = {.needs = Form::NoSequences | Form::Pruned};

/// Where a barrier depends on a condition that is the same in all threads but that WGSL cannot tell to be so, has the
/// first thread hand it to the others. A condition that may differ is an error.
///
///     if (count > 0) GroupMemoryBarrierWithGroupSync();   =>   if (hlsl_uniform(count > 0)) ...
void makeBarriersUniform(lower::Context& context, Program& program);
inline constexpr lower::Contract makeBarriersUniformContract = {.needs = Form::NoSequences | Form::Pruned |
                                                                         Form::WrappedEntry};

/// Makes the Input variables parameters of the entry point, and the Output variables fields of its result. Fills
/// `Program::attributes`. Afterwards: no WaveLaneIndex, WaveLaneCount or IsHelperLane.
void passInterface(lower::Context& context, Program& program);
inline constexpr lower::Contract passInterfaceContract = {.needs = Form::NoSequences | Form::WrappedEntry,
                                                          .undoes = Form::WrappedEntry};

/// Gives each resource its group and binding, and fills `Program::layouts`.
void layOutBindGroups(lower::Context& context, Program& program);
inline constexpr lower::Contract layOutBindGroupsContract = {.needs = Form::Bound | Form::Pruned | Form::StorageTypes};

/// Tells reflection the layouts, and the features and limits to request. Printing settles the extensions.
void recordRequirements(Program& program);

}  // namespace hlsl2x::wgsl
