#pragma once

#include <cstdint>

namespace hlsl2x::ir {

/// What passes have made true of a module. `|` makes a set. lower/check_forms.cpp tests a tree for each.
enum class Form : uint32_t {
  None = 0,
  /// No enum, literal or min-precision kind, vector of one or patch.
  MachineTypes = 1U << 0,
  /// Each entry point's function is `void()`, and reaches the stage's values through globals.
  WrappedEntry = 1U << 1,
  /// No parameter is a Direction::Reference, except on inline SPIR-V functions.
  NoReferences = 1U << 2,
  /// Each Out and InOut argument has the parameter's type, and is no swizzle or texel.
  PlainOutArguments = 1U << 3,
  /// No Flatten, MatrixSwizzle or BitField, and a compound assignment is done in its destination's type.
  NoAggregateOperations = 1U << 4,
  /// Each handle is a global, indexed down through its arrays. No parameter is one.
  ResolvedHandles = 1U << 5,
  /// No StreamAppend or StreamRestart.
  NoStageOperations = 1U << 6,
  /// A Texel stands only as the destination of an atomic operation.
  NoTexelSubscripts = 1U << 7,
  /// Each function is reached from an entry point, and comes after those that it calls.
  Pruned = 1U << 8,
  /// Each resource that is used, but for heaps and what a pass adds, has a register class or a slot.
  Bound = 1U << 9,
  /// Arrays of resources have one dimension.
  LinearResourceArrays = 1U << 10,
  /// No texture operation has a Sampler operand.
  PairedSamplers = 1U << 11,
  /// No RawLoad, RawStore, StructuredLoad or BufferStride.
  NoRawAccesses = 1U << 12,
  /// Buffers hold the types that the target declares, and so no bool.
  StorageTypes = 1U << 13,
  /// Every matrix is of floats, and has at least two rows and two columns.
  NativeMatrices = 1U << 14,
  /// Intrinsics and operators are those that the target has: no Clip, SinCos, Lit or Remainder of floats, among others.
  ExpandedIntrinsics = 1U << 15,
  /// No Sequence.
  NoSequences = 1U << 16,
  /// Functions and variables are named by C identifiers.
  Named = 1U << 17,
};

constexpr Form operator|(Form a, Form b) { return Form{static_cast<uint32_t>(a) | static_cast<uint32_t>(b)}; }
constexpr Form without(Form a, Form b) { return Form{static_cast<uint32_t>(a) & ~static_cast<uint32_t>(b)}; }
constexpr bool includes(Form set, Form wanted) { return without(wanted, set) == Form::None; }

}  // namespace hlsl2x::ir
