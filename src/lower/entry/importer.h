#pragma once

#include <utility>
#include <vector>

#include <llvm/ADT/DenseMap.h>

#include "ir/cloner.h"

namespace hlsl2x::lower {

/// Copies functions and globals, with all that they use, from a module that sema built into one that is being lowered.
/// Types lose what only sema needs, and branches whose condition is constant are decided.
class Importer final : public ir::Cloner {
 public:
  using Cloner::clone;
  using Cloner::Cloner;

  ir::Function* import(ir::Function* function) { return mapFunction(function); }
  ir::Variable* import(ir::Variable* global) { return mapVariable(global); }
  const ir::Type* import(const ir::Type* type) { return mapType(type); }
  /// Copies the bodies and initialisers of everything imported so far.
  void complete();
  /// The module's functions, all of which `complete` has copied, with callees before their callers.
  std::vector<ir::Function*> calleesFirst() const;

  ir::Expr* clone(const ir::Expr* expr) override;

 private:
  bool readsSema() const override { return true; }
  const ir::Type* mapType(const ir::Type* type) override;
  const ir::Type* mapStruct(const ir::Struct& source);
  ir::Variable* mapVariable(ir::Variable* variable) override;
  ir::Function* mapFunction(ir::Function* function) override;
  ir::Expr* finish(ir::Expr* copy) override;
  void cloneStatement(const ir::Stmt& stmt, ir::Block& block) override;
  ir::Expr* cloneLogic(const ir::Expr* expr);

  llvm::DenseMap<const ir::Type*, const ir::Type*> types_;
  llvm::DenseMap<const ir::Function*, ir::Function*> functions_;
  std::vector<std::pair<const ir::Function*, ir::Function*>> pendingFunctions_;
  std::vector<ir::Variable*> pendingGlobals_;
  std::vector<ir::Function*> called_;  ///< By the function that is being copied.
  llvm::DenseMap<const ir::Function*, std::vector<ir::Function*>> callees_;
  llvm::DenseMap<const ir::Variable*, ir::Variable*> globals_;
  std::vector<ir::Stmt*> boundedLoops_;  ///< The copies of those with `[unroll(n)]`.
  bool isInSwitch_ = false;
};

}  // namespace hlsl2x::lower
