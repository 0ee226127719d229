#pragma once

#include <optional>

#include "link/layout.h"
#include "lower/context.h"

namespace hlsl2x::lower {

/// What a target can say about the contents of a buffer.
///
///                    constant, storage     offsets       columnMajor   also
///     SPIR-V         RelaxedStd140, 430    Anywhere      Anywhere      anyLayout if it may
///     Vulkan GLSL    Std140, Std430        BlockMembers  BlockMembers  scalarLayout if it may
///     OpenGL         Std140, Std430        from 4.40     BlockMembers  pushConstantRule is Std140
///     Metal          Metal                 Nowhere       Nowhere       packedVectors, wholeBlocks
///     WebGPU         WebGpuUniform, Std430 Nowhere       Nowhere       wholeBlocks
struct BufferDialect {
  enum class Reach : uint8_t {
    Nowhere,
    BlockMembers,  ///< On the members of a constant or texture buffer; an orientation also on a structured buffer.
    Anywhere,
  };

  ir::LayoutRule constantRule = ir::LayoutRule::Std140;
  ir::LayoutRule storageRule = ir::LayoutRule::Std430;  ///< Also for texture buffers and shader records.
  ir::LayoutRule pushConstantRule = ir::LayoutRule::Std430;
  Reach offsets = Reach::Nowhere;      ///< Where `Field::offset` can be declared. Elsewhere, fields pad.
  Reach columnMajor = Reach::Nowhere;  ///< Where a matrix can be other than `rowMajor`, whose rows are contiguous.
  bool scalarLayout = false;           ///< A buffer may have LayoutRule::Scalar, where that keeps its declared types.
  bool anyLayout = false;              ///< Every buffer has link::chosenRule: all offsets and strides are declared.
  bool packedVectors = false;          ///< See `isPackedVector`.
  bool wholeBlocks = false;            ///< The Contents of a constant or texture buffer can be read as one value.
};

/// Gives each buffer contents whose bytes, as the target lays them out, are those that the options chose.
///
///     cbuffer { float a; float3 b; }   ...b...   =>   { float a, b_x, b_y, b_z; }   ...float3(b_x, b_y, b_z)...
///
/// Types that have the right bytes already stay. The others get storage types, and accesses convert.
///
/// Afterwards, for each buffer among the globals, `link::Layouts::contentsOf(type, binding->rule)` is what to declare;
/// for a buffer pointer the rule is `pointerRule`. A printer of text needs no numbers: it names the rule, and prints
/// `Field::offset` where there is one. Fields are in the order of their offsets. Contents have no bool, empty struct or
/// matrix that lowerMatrices replaces. A struct that stays may also be the type of locals, or be in buffers of other
/// rules, and may be loaded and stored whole.
void lowerBufferLayout(Context& context, const BufferDialect& dialect);
inline constexpr Contract lowerBufferLayoutContract = {
    .needs = Form::NoRawAccesses | Form::Bound,
    .leaves = Form::StorageTypes,
    .undoes = Form::Pruned | Form::NoSequences | Form::NativeMatrices};

/// The rule by which the target declares what buffer pointers point to.
ir::LayoutRule pointerRule(const Options& options, const BufferDialect& dialect);

/// Whether the first matrix in a type is row-major in HLSL's terms; none if it has no matrix. `rowMajor` is the flag
/// of the field or object that has the type. With Reach::BlockMembers, all the matrices of one member agree.
std::optional<bool> matrixOrderIn(const ir::Type* type, bool rowMajor);

/// Whether this vector is a place that has the size and alignment of its scalars: one in a `Field::packed` field, or
/// an element of a structured buffer whose rule is LayoutRule::Scalar. For dialects with `packedVectors`.
/// An array of such vectors is never used whole.
bool isPackedVector(const ir::Expr* expr);

}  // namespace hlsl2x::lower
