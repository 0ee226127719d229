#pragma once

#include "lower/context.h"
#include "lower/textures/lower_texels.h"

namespace hlsl2x::lower {

/// The passes that every target runs after wrapEntry.
void runCommonPasses(Context& context, const TexelOptions& texels = {});

/// Before those, for the targets that have hit objects but cannot copy them.
void runHitObjectPasses(Context& context);

/// What runCommonPasses and expandIntrinsics leave, and so what every printer and writer may count on.
inline constexpr Form kLowered = Form::MachineTypes | Form::WrappedEntry | Form::NoReferences |
                                 Form::PlainOutArguments | Form::NoAggregateOperations | Form::ResolvedHandles |
                                 Form::NoStageOperations | Form::NoTexelSubscripts | Form::ExpandedIntrinsics;
/// The same for the targets that have vectors, typed buffers and structured control flow: all but DXIL.
inline constexpr Form kStructured = kLowered | Form::Bound | Form::LinearResourceArrays | Form::NoRawAccesses |
                                    Form::StorageTypes | Form::NativeMatrices | Form::NoSequences | Form::Pruned;

/// For a target's call of link's `assign` functions, which go by `Binding::used`.
inline constexpr Contract kBindingContract = {.needs = Form::ResolvedHandles | Form::Pruned, .leaves = Form::Bound};

}  // namespace hlsl2x::lower
