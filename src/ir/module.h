#pragma once

#include <bitset>
#include <memory>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include "ir/forms.h"
#include "ir/subobject.h"
#include "ir/tree.h"
#include "support/arena.h"

namespace hlsl2x::ir {

struct HostNeeds;

/// All of a Module but the nodes that it points to.
class ModuleContents {
 public:
  std::vector<Variable*> globals;        ///< In declaration order.
  std::vector<Function*> functions;      ///< After extractEntry and after prune, callees come before their callers.
  std::vector<EntryPoint*> entryPoints;  ///< Empty until extractEntry.
  /// Every resource that the source declares or a pass adds, for reflection. Unlike `globals`, it is never pruned.
  std::vector<Variable*> resources;
  std::vector<Subobject> subobjects;  ///< Only in a library for Direct3D.
  bool hasMinPrecision = false;       ///< Some code was of a min-precision type. Set by extractEntry.
  bool hasLongVectors = false;        ///< Set by extractEntry, and cleared by lowerLongVectors.
  HostNeeds* hostNeeds = nullptr;     ///< Null unless the compile asks for reflection. See ir/host_needs.h.
  Form forms = Form::None;            ///< Kept by lower::Context::run.

 private:
  friend class Module;

  llvm::DenseMap<std::pair<const Type*, uint32_t>, const Type*> arrays_;
  llvm::DenseMap<const Type*, llvm::SmallVector<const Type*, 2>> objectsByElement_;
  std::vector<std::shared_ptr<const void>> retained_;
  std::bitset<kIntrinsicCount> intrinsics_;
  Family families_ = {};
  uint32_t objectKinds_ = 0;
  uint32_t variableCount_ = 0;
  uint32_t functionCount_ = 0;
};

/// A translation unit as sema built it, or what extractEntry copied out of one for a target to lower.
/// The copy shares names and annotations with the original, which must outlive it.
class Module : public ModuleContents {
 public:
  /// Expressions, statements and local variables. Sema never changes those of a declaration that it has finished.
  Arena code;
  Arena arena;  ///< Everything else.

  struct Snapshot {
    ModuleContents contents;
    Arena::Snapshot code, arena;
  };
  /// Between two declarations of the unit. See Arena.
  Snapshot snapshot() { return {*this, code.snapshotOfSettled(), arena.snapshot()}; }
  void goOnFrom(const Snapshot& snapshot);

  const Type* arrayType(const Type* element, uint32_t length);
  const Type* objectType(const Object& object, const Type* element = nullptr);
  /// Whether any type of this kind has been made, so that a pass can skip a module that has none.
  bool hasObjectType(ObjectKind kind) const { return (objectKinds_ >> static_cast<unsigned>(kind) & 1) != 0; }
  /// Likewise, whether the Builder or a Cloner has made a use of this intrinsic, or of any in these families.
  bool hasIntrinsic(Intrinsic which) const { return intrinsics_[static_cast<size_t>(which)]; }
  bool hasIntrinsic(Family families) const { return overlap(families_, families); }
  void noteIntrinsic(Intrinsic which) {
    intrinsics_[static_cast<size_t>(which)] = true;
    families_ = families_ | infoOf(which).family;
  }
  /// A new struct, whose fields the caller adds.
  Struct* addStruct(llvm::StringRef name, SourceRange range = {});
  const Type* addEnum(llvm::StringRef name, ScalarKind underlying);

  /// A global is also listed in `globals`; a resource gets a Binding, and is listed in `resources` too.
  Variable* addVariable(llvm::StringRef name, const Type* type, Storage storage, SourceRange range = {});
  Function* addFunction(llvm::StringRef name, const Type* result, SourceRange range = {});

  /// One more than the largest id.
  uint32_t variableCount() const { return variableCount_; }
  uint32_t functionCount() const { return functionCount_; }

  /// Keeps alive something that the tree points into.
  void retain(std::shared_ptr<const void> owner) { retained_.push_back(std::move(owner)); }
};

}  // namespace hlsl2x::ir
