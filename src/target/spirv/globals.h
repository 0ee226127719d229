#pragma once

#include <deque>
#include <tuple>
#include <vector>

#include <llvm/ADT/DenseMap.h>

#include "lower/context.h"
#include "target/spirv/types.h"
#include "target/spirv/variable_uses.h"

namespace hlsl2x::spirv {

/// A global as it was declared.
struct Global {
  Id id = 0;  ///< The variable, or the value of a constant.
  bool inMemory = true;
  uint32_t storage = SpvStorageClassPrivate;
  bool wrapped = false;  ///< What the tree sees is member or element 0.

  // For a resource, or each of an array of them.
  Id resourceType = 0;
  Id imageType = 0;  ///< Differs from `resourceType` if the image is combined with a sampler.
  const ir::Type* resource = nullptr;
  const link::Layout* contents = nullptr;
  bool formatless = false;
  bool coherent = false;
};

/// Declares each global when it is first asked for, so that the module holds only what its code uses.
class Globals {
 public:
  Globals(lower::Context& context, Assembler& assembler, Types& types, llvm::ArrayRef<VariableUse> uses,
          ir::LayoutRule pointerRule);

  const Global& of(const ir::Variable& variable);
  /// Null if it has not been asked for.
  const Global* find(const ir::Variable& variable) const { return byVariable_[variable.id]; }
  /// A byte-address buffer as an array of this kind. Each kind has a variable of its own, on the same binding.
  const Global& viewOf(const ir::Variable& buffer, ir::ScalarKind kind);
  const Global& counterOf(const ir::Variable& buffer);
  /// An input that an intrinsic reads, or that inline SPIR-V declares.
  const Global& builtIn(uint32_t which, const ir::Type* type);
  /// A variable that holds a constant, for indexing it.
  const Global& tableOf(Id constant, const ir::Type* type);
  /// A variable for a local that inline SPIR-V puts in another storage class.
  const Global& addVariable(uint32_t storage, const ir::Type* type);
  /// What a buffer pointer of this type points to. It has no `id`.
  const Global& pointeeOf(const ir::Type* pointer);

  /// The ir::traits::Stages that are being written. Each group of them has built-ins of its own.
  void beginStages(unsigned stages);
  unsigned stages() const { return stages_; }
  bool hasStage(unsigned stages) const { return (stages_ & stages) != 0; }

 private:
  Global declare(const ir::Variable& variable);
  Global declarePlain(const ir::Variable& variable, uint32_t storage);
  Global declareStatic(const ir::Variable& variable);
  Global declareSpecConstant(const ir::Variable& variable);
  Global declareVarying(const ir::Variable& variable);
  Global declareResource(const ir::Variable& variable);
  Global declareBuffer(const ir::Variable& variable, const link::Layout& contents, const llvm::Twine& typeName);
  Global describeTexture(const ir::Variable& variable);
  void bind(Global& global, const ir::Variable& variable, DescriptorSlot slot, const llvm::Twine& name);
  void finishResource(Global& global, const ir::Variable& variable);
  void require16BitAccess(const ir::Type* type, uint32_t capability);
  const link::Layout& layoutOfArray(ir::ScalarKind kind);
  const Global* keep(const Global& global) { return &store_.emplace_back(global); }

  lower::Context& context_;
  Assembler& assembler_;
  Types& types_;
  llvm::ArrayRef<VariableUse> uses_;
  ir::LayoutRule pointerRule_;
  link::Layouts layouts_;
  unsigned stages_ = 0;

  std::deque<Global> store_;
  std::vector<const Global*> byVariable_;
  llvm::DenseMap<const ir::Variable*, Stage> stageOf_;
  llvm::DenseMap<const ir::Variable*, llvm::SmallVector<const Global*, 1>> views_;
  llvm::DenseMap<const ir::Variable*, const Global*> counters_;
  llvm::DenseMap<std::pair<uint32_t, const ir::Type*>, const Global*> builtIns_;
  llvm::DenseMap<Id, const Global*> tables_;
  llvm::DenseMap<const ir::Type*, const Global*> pointees_;
};

}  // namespace hlsl2x::spirv
