#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "lower/context.h"

namespace hlsl2x::lower {

/// Which accesses a target leaves undefined out of range, and what it has to test them with.
struct BoundsOptions {
  bool buffers = true;          ///< Structured and byte-address buffers.
  bool constants = true;        ///< Arrays in constant and texture buffers.
  bool textures = true;         ///< Read-only textures and typed buffers.
  bool imageReads = true;       ///< Writable ones.
  bool imageWrites = true;      ///< Their stores and atomics.
  bool levelSizes = true;       ///< The size of a level that a texture lacks.
  bool hasLevelCount = true;    ///< Otherwise a texture counts as having all its levels.
  bool hasSampleCount = true;   ///< Otherwise a sample's index is not tested.
  bool hasUnsigned = true;      ///< Otherwise an index is compared with both ends, and used only as it was written.
  bool makesFunctions = false;  ///< For text: the tests of loads and stores go in a function for each resource.
  /// For a target whose buffers may be empty, and test the reads and stores of whole elements themselves: says which
  /// buffers do. The others are not checked. Each Index that the pass tests gets `Expr::inBounds`.
  llvm::function_ref<bool(const ir::Variable& buffer)> testsElements = nullptr;
};

/// Whether the options ask for bounds checks.
bool checksBounds(const Options& options);

/// Gives accesses out of range Direct3D's results: a read gives zero, and a write or an atomic operation does nothing.
///
///     data[i].x = data[j].y   =>   if (i < data.length()) data[i].x = data_load(j).y
///
/// This covers the elements of buffers, each word of a byte-address buffer on its own, arrays in constant buffers, and
/// the coordinates, layers, levels and samples of textures. The size of a level that does not exist is zero too.
/// An index that is plainly inside is not tested: see IntegerRanges. Nor is the first element or texel, which every
/// view has.
///
/// A load must have no Offset. The pass does not ask `checksBounds`: its caller does.
void checkBounds(Context& context, const BoundsOptions& options);
inline constexpr Contract checkBoundsContract = {
    .needs = Form::ResolvedHandles | Form::PlainOutArguments | Form::NoAggregateOperations | Form::NoTexelSubscripts,
    .undoes = Form::NoSequences};

}  // namespace hlsl2x::lower
