// Where values lie in a buffer. One type may be in buffers of several kinds, so this is a table beside the types.
#pragma once

#include <cstdint>
#include <utility>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include "hlsl2x/options.h"
#include "ir/module.h"
#include "support/diagnostics.h"

namespace hlsl2x::link {

using ir::LayoutRule;

inline constexpr uint32_t kRegisterSize = 16;

/// The bytes of one type under one rule. A bool takes four; a resource takes none.
struct Layout {
  struct Member {
    uint32_t offset = 0;
    const Layout* layout = nullptr;
  };

  const ir::Type* type = nullptr;
  /// Up to where the next member may start. Under Direct3DConstant that leaves out the last register's unused tail.
  uint32_t size = 0;
  uint32_t alignment = 1;

  /// An array is `count` elements, a vector `count` scalars, and a matrix `count` lines, each `stride` bytes apart.
  /// A line is a row if `rowMajor`, and otherwise a column; its type is a vector, or a scalar if it has one component.
  const Layout* element = nullptr;
  uint32_t count = 0;
  uint32_t stride = 0;
  bool rowMajor = false;  ///< In HLSL's terms, for a matrix or an array of them.

  llvm::ArrayRef<Member> members;  ///< One for each field of a struct.

  /// The layout without its arrays, whose `stride` is a matrix's.
  const Layout& innermost() const { return type->isArray() ? element->innermost() : *this; }
  /// Within a matrix.
  uint32_t offsetOfComponent(unsigned row, unsigned column) const;
};

/// Computes each layout once. A struct must not change after its layout is asked for.
///
/// `Field::offset` holds under every rule, and a `Field::packed` one is laid out by LayoutRule::Scalar.
class Layouts {
 public:
  /// `rowMajor` is the orientation of a matrix that is not inside a struct.
  const Layout& of(const ir::Type* type, LayoutRule rule, bool rowMajor = false);

  /// What a constant buffer, texture buffer or buffer pointer holds; for a structured buffer, an array of no length.
  /// Arrays around the buffer's type are ignored.
  const Layout& contentsOf(const ir::Type* buffer, LayoutRule rule);

 private:
  Layout compute(const ir::Type* type, LayoutRule rule, bool rowMajor);
  Layout ofMatrix(const ir::Type* type, LayoutRule rule, bool rowMajor);
  Layout ofStruct(const ir::Type* type, LayoutRule rule);

  ir::Module scratch_;  ///< Owns the layouts, and the array types of structured buffers.
  llvm::DenseMap<std::pair<const ir::Type*, unsigned>, const Layout*> known_;
};

/// Whether arrays, matrices and structs start on a register.
bool usesRegisters(LayoutRule rule);
/// False for an empty struct, a resource, and arrays of them.
bool hasBytes(const Layout& layout);

/// The first offset from `cursor` on at which the rule lets a member of this layout start.
uint32_t placeMember(uint32_t cursor, const Layout& member, LayoutRule rule);

/// The rule that the options choose for the bytes of a buffer, an array of buffers, or a buffer pointer.
/// DXIL always has Direct3D's, whatever `options.layout` says.
LayoutRule chosenRule(const ir::Type* buffer, ir::ResourceRole role, const Options& options);

/// Whether the type, without its arrays, is a buffer whose contents have a layout: constant, texture or structured.
bool hasTypedContents(const ir::Type* type);

/// Visits each scalar of a value with its offset, in the order of ir::Constant: a matrix row by row, and a unit of
/// bit-fields as one. A buffer pointer counts as a uint64_t.
void forEachScalar(const Layout& layout, uint32_t offset, llvm::function_ref<void(ir::ScalarKind, uint32_t)> visit);

/// The indices of a struct's members, in the order in which they lie.
llvm::SmallVector<unsigned, 16> membersByOffset(const Layout& layout);

/// Reports members that overlap or lie where the rule forbids, and buffers beyond our limit of size.
/// It takes sema's unit, so it serves a run that only checks too.
void checkLayouts(const ir::Module& unit, const Options& options, Diagnostics& diagnostics);

/// Reports a constant buffer or an element of a structured buffer that is larger than Direct3D allows.
void checkDirect3DLimits(const ir::Variable& resource, Layouts& layouts, Diagnostics& diagnostics);

}  // namespace hlsl2x::link
