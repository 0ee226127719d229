#pragma once

#include <array>
#include <cstdint>

#include "support/arena.h"
#include "target/dxil/emit/code_builder.h"

namespace hlsl2x::dxil {

/// The ways to hold a value, which index SlotCounts.
enum SlotForm : uint8_t {
  kAsValues,  ///< A slot is a scalar.
  kInMemory,  ///< A slot is a variable for one scalar, or a flat array for a numeric field in an array.
  kInArray,   ///< As an element of an array: a slot is a flat array for a numeric field.
};
using SlotCounts = std::array<uint32_t, 3>;

inline SlotForm memoryForm(bool inArray) { return inArray ? kInArray : kInMemory; }

struct TypeInfo {
  SlotCounts slots = {};
  bool hasArray = false;
  bool hasPreciseField = false;
  llvm::ArrayRef<SlotCounts> fieldStarts;

  uint32_t scalars() const { return slots[kAsValues]; }
};

/// Works out, and remembers, how each type of the tree is split into scalars and flat arrays.
class TypeSlots {
 public:
  explicit TypeSlots(CodeBuilder& code) : code_(code) {}

  TypeInfo infoOf(const ir::Type* type);
  /// Visits each scalar, with the vector, matrix or object that it is of.
  void forEachLeaf(const ir::Type* type, llvm::function_ref<void(const ir::Type*)> visit);
  Scalars zeros(const ir::Type* type);
  void slotTypes(const ir::Type* type, uint64_t copies, bool inArray, llvm::SmallVectorImpl<llvm::Type*>& types);
  llvm::SmallVector<llvm::Constant*, 4> slotConstants(const ir::Type* type, ScalarList values);
  llvm::StructType* payloadType(const ir::Variable& variable);
  /// A type as DXC has it where libraries meet.
  llvm::Type* linkedType(const ir::Type* type) { return recordType(type, true); }

 private:
  llvm::Type* recordType(const ir::Type* type, bool hasVectors);

  CodeBuilder& code_;
  Arena arena_;
  llvm::DenseMap<const ir::Type*, TypeInfo> typeInfos_;
  llvm::DenseMap<std::pair<const ir::Type*, unsigned>, llvm::Type*> recordTypes_;
};

}  // namespace hlsl2x::dxil
