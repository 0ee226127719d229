#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Metadata.h>
#include <llvm/IR/Module.h>

namespace hlsl2x::dxil {

class DebugRecords;

using Record = llvm::SmallVector<uint64_t, 16>;

/// Numbers the types, values and metadata of a module as LLVM 3.7 would.
///
/// Its pointers had types, which are worked out again from what each points into.
class BitcodeTables {
 public:
  struct TypeRecord {
    unsigned code;
    Record operands;
    llvm::StringRef name;
  };

  /// Without `debug`, the module's debug information is left out.
  BitcodeTables(const llvm::Module& module, const DebugRecords* debug);

  unsigned typeId(llvm::Type* type);
  unsigned typeIdOf(const llvm::Value* value);
  /// The function's own type, not that of a pointer to it.
  unsigned signatureId(const llvm::Function& function);
  unsigned valueId(const llvm::Value* value) const { return valueIds_.at(value); }
  /// Counts from 1; null is 0.
  unsigned metadataId(const llvm::Metadata* metadata) const { return metadata ? metadataIds_.at(metadata) : 0; }

  /// Numbers a function's blocks, and its parameters and instructions after the module's values. Returns the number
  /// of the first instruction.
  unsigned enterFunction(const llvm::Function& function);

  std::vector<TypeRecord> types;
  std::vector<const llvm::GlobalVariable*> variables;
  /// Includes the unused declarations that stand for resources in metadata. Each is written as a cast of the variable
  /// that `castSourceOf` gives, or else as an undefined pointer.
  std::vector<const llvm::Constant*> constants;
  std::vector<const llvm::Metadata*> metadata;
  std::vector<const llvm::NamedMDNode*> namedMetadata;
  /// The values of the current function that its debug calls name. Their ids follow those of `metadata`.
  std::vector<const llvm::ValueAsMetadata*> localMetadata;

 private:
  unsigned pointerId(unsigned pointee, unsigned addressSpace);
  TypeRecord describeType(llvm::Type* type);
  void addConstant(const llvm::Constant* constant);
  void addMetadata(const llvm::Metadata* item);
  void addInstruction(const llvm::Instruction& instruction);
  void addLocation(const llvm::DILocation* location);
  void numberLocalMetadata(const llvm::Function& function);

  const DebugRecords* debug_;
  llvm::DenseMap<llvm::Type*, unsigned> typeIds_;
  llvm::DenseMap<std::pair<unsigned, unsigned>, unsigned> pointerIds_;
  llvm::DenseMap<const llvm::Function*, unsigned> signatureIds_;
  llvm::DenseMap<const llvm::Value*, unsigned> valueIds_;
  llvm::DenseMap<const llvm::Metadata*, unsigned> metadataIds_;
  unsigned valueCount_ = 0;
};

/// Whether an array's record holds its numbers. LLVM 3.7 lists halves as constants of their own instead.
bool isWrittenAsData(const llvm::Constant* constant);

/// The variable that a declaration is `associated` with, or null.
const llvm::Constant* castSourceOf(const llvm::Constant* constant);

[[noreturn]] void notDxil(const llvm::Twine& what);

}  // namespace hlsl2x::dxil
