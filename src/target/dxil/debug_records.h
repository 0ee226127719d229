// LLVM's debug metadata and debug records, as LLVM 3.7 had them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Module.h>

namespace hlsl2x::dxil {

inline constexpr const char* kLayoutMetadata = "dx.dbg.varlayout";

/// The record of a node that is no tuple.
struct NodeRecord {
  struct Field {
    uint64_t number = 0;  ///< If there is an `item`, what to take from its id.
    const llvm::Metadata* item = nullptr;
  };

  unsigned code = 0;
  llvm::SmallVector<Field, 16> fields;
};

/// A call of llvm.dbg.value or llvm.dbg.declare, which today's LLVM keeps beside the instructions.
struct DebugCall {
  const llvm::Function* callee = nullptr;
  const llvm::ValueAsMetadata* value = nullptr;
  const llvm::Constant* offset = nullptr;  ///< Only llvm.dbg.value has one, which is zero.
  const llvm::MDNode* variable = nullptr;
  const llvm::MDNode* piece = nullptr;
  const llvm::DILocation* location = nullptr;
  const llvm::MDNode* layout = nullptr;  ///< For kLayoutMetadata, if the scalars of an array are not neighbours.
};

/// While it lives, the module declares the functions that the calls need.
class DebugRecords {
 public:
  explicit DebugRecords(llvm::Module& module);
  DebugRecords(const DebugRecords&) = delete;
  DebugRecords& operator=(const DebugRecords&) = delete;
  ~DebugRecords();

  NodeRecord recordOf(const llvm::MDNode& node) const;
  llvm::ArrayRef<DebugCall> callsBefore(const llvm::Instruction& instruction) const;

 private:
  void findCalls(const llvm::Function& function);
  llvm::Function* declaration(bool isDeclare);
  NodeRecord typeRecord(const llvm::DIType& type) const;
  NodeRecord scopeRecord(const llvm::DIScope& scope) const;

  llvm::Module& module_;
  llvm::Function *value_ = nullptr, *declare_ = nullptr;
  llvm::MDTuple* subprograms_ = nullptr;
  /// The function of a subprogram, and the storage of a global. The links now go the other way.
  llvm::DenseMap<const llvm::MDNode*, const llvm::Metadata*> definitions_;
  llvm::DenseMap<const llvm::Instruction*, std::vector<DebugCall>> calls_;
};

/// As `writeBitcode`, with the module's debug information.
std::string writeDebugBitcode(llvm::Module& module);

/// Whether named metadata belongs only in the debug module.
bool isForDebuggers(const llvm::NamedMDNode& named);

}  // namespace hlsl2x::dxil
