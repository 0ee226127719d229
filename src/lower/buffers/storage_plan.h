// The first half of lowerBufferLayout: which types give a buffer's bytes on a target.
#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include <llvm/ADT/SmallVector.h>

#include "link/layout.h"
#include "lower/buffers/lower_buffer_layout.h"

namespace hlsl2x::lower {

/// How values of one layout are kept in a buffer. In every shape, a uint carries a bool.
struct Stored {
  enum class Shape : uint8_t {
    Direct,      ///< As it is declared.
    Nothing,     ///< It has no bytes.
    Widened,     ///< A scalar or vector, as the first components of a longer vector. Only for reading.
    Components,  ///< A vector, as an array of scalars.
    Scattered,   ///< A vector, as a field for each component. Only for reading.
    Transposed,  ///< A column-major matrix, as the row-major matrix of its columns.
    Lines,       ///< A matrix, as an array of `inner` lines; a single line is not put in an array.
    Array,       ///< Of `inner` elements.
    Wrapped,     ///< `inner`, as the first field of a struct that pads it or also holds the members in its tail.
    Struct,      ///< `members`
    Words,       ///< A whole constant buffer, as one array of uint4.
  };

  struct Member {
    const Stored* stored = nullptr;
    /// Fields and elements, from the storage struct down. A member that lies in the unused tail of an earlier one
    /// is declared in that one's last element, since no target lets two declarations share a register.
    llvm::SmallVector<uint32_t, 2> path;
  };

  Shape shape = Shape::Direct;
  const link::Layout* source = nullptr;   ///< The value's type, and the bytes that are wanted.
  const ir::Type* type = nullptr;         ///< What is declared.
  bool rowMajor = false, packed = false;  ///< For the field that declares it.
  uint32_t fieldCount = 1;                ///< How many such fields.
  const Stored* inner = nullptr;
  std::vector<Member> members;  ///< One for each field of the value's struct.

  uint32_t alignment = 1;
  uint32_t extent = 0;       ///< Up to where the target lets nothing else start.
  uint32_t conversions = 0;  ///< How far it is from the declared type, to choose between plans.
  bool padded = false;       ///< Has fields that stand for nothing.

  bool keepsType() const { return shape == Shape::Direct && type == source->type && !packed; }
};

/// Plans storage under the target's rule `rule` for layouts that were made by `sourceRule`.
class StoragePlanner {
 public:
  StoragePlanner(ir::Module& module, link::Layouts& layouts, const BufferDialect& dialect, ir::LayoutRule sourceRule,
                 ir::LayoutRule rule, bool exact);

  // These give null if the rule cannot reach the layout.

  /// For a constant or texture buffer. The shape is Struct even if the type stays.
  const Stored* planBlock(const link::Layout& layout);
  /// For the array that a structured buffer is, or for what a pointer points to.
  const Stored* planValue(const link::Layout& layout);

 private:
  /// What the surroundings ask of a value.
  struct Demands {
    uint32_t maxAlignment = 0;
    uint32_t stride = 0;       ///< If not 0, the value is an element of an array.
    bool columnMajor = false;  ///< Such a matrix can be declared here.
  };
  /// A member that is to be given a field, at an offset from the start of what is being planned.
  struct PendingMember {
    ir::Field field;
    const link::Layout* layout = nullptr;
    uint32_t offset = 0;
    Stored::Member* result = nullptr;
  };
  using PendingMembers = llvm::ArrayRef<PendingMember>;
  class FieldList;

  const Stored* plan(const link::Layout& layout, Demands demands);
  const Stored* planAnew(const link::Layout& layout, Demands demands, PendingMembers inTail);
  const Stored* planVector(const link::Layout& layout, Demands demands);
  const Stored* planMatrix(const link::Layout& layout, Demands demands, PendingMembers inTail);
  const Stored* planSequence(const link::Layout& layout, Demands demands, PendingMembers inTail);
  const Stored* planElement(const link::Layout& layout, Demands demands, PendingMembers inTail);
  const Stored* planWrapper(const link::Layout& layout, Demands demands, PendingMembers inTail);
  const Stored* planStruct(const link::Layout& layout, Demands demands, PendingMembers inTail, bool isBlock);
  bool placeMembers(PendingMembers members, Demands demands, bool isBlock, FieldList& fields, Stored& record);
  size_t placeFirst(PendingMembers members, Demands demands, Stored& record);
  bool canKeep(const Stored& stored, Demands demands, bool isBlock);

  bool declaresOffsets(bool isBlock) const;
  bool allowsColumnMajor(const link::Layout& blockMember) const;
  bool padsTails() const;
  const link::Layout& naturalLayout(const Stored& stored);
  uint32_t strideOf(const Stored& element);
  const Stored* finish(Stored stored);

  ir::Module& module_;
  link::Layouts& layouts_;
  const BufferDialect& dialect_;
  const ir::LayoutRule sourceRule_, rule_;
  const bool exact_;  ///< The target declares the source's rule itself, so alignment is no concern.
  std::map<std::tuple<const link::Layout*, uint32_t, uint32_t, bool>, const Stored*> known_;
};

}  // namespace hlsl2x::lower
