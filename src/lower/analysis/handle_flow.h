// Which globals each handle can be. Calls with different arguments are analysed apart; statement order is ignored.
#pragma once

#include <map>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>

#include "lower/context.h"

namespace hlsl2x::lower {

/// Global handles or arrays of them, in order of id.
using Roots = llvm::SmallVector<ir::Variable*, 1>;
/// The roots of each handle in a value. The elements of an array count as one.
using HandleValue = llvm::SmallVector<Roots, 1>;

bool isHandleRoot(const ir::Variable& variable);
/// Whether the expression is a root, or indexes down through its arrays.
bool namesRoot(const ir::Expr* expr);

class HandleFlow {
 public:
  /// A function as it is called with certain handles.
  struct Instance {
    const ir::Function* function = nullptr;
    SourceRange firstCall;
    llvm::DenseMap<const ir::Variable*, HandleValue> variables;
    HandleValue result;
    std::vector<HandleValue> arguments;
    unsigned round = 0;
  };

  explicit HandleFlow(Context& context);

  /// Whether the function, or one that it calls, has a handle that does not name its root.
  bool involves(const ir::Function* function) const { return involved_.contains(function); }
  bool involvesAny() const { return !involved_.empty(); }
  /// Follows the handles from these functions on, until nothing new is found.
  void solve(llvm::ArrayRef<ir::Function*> entries);

  Instance& instanceOf(const ir::Function& entry);
  Instance& calleeOf(Instance& caller, const ir::Expr* call);
  HandleValue valueOf(Instance& instance, const ir::Expr* expr);
  HandleValue& valueOf(Instance& instance, const ir::Variable& variable);

  bool isPassedAsOutput(const ir::Variable& variable) const { return outputs_.contains(&variable); }
  unsigned handleCount(const ir::Type* type);

 private:
  /// Where handles move: a declaration or a return, or else an assignment or a call.
  struct Move {
    const ir::Stmt* stmt = nullptr;
    const ir::Expr* expr = nullptr;
  };

  void findMoves(const ir::Function& function);
  Instance& instance(const ir::Function& function, std::vector<HandleValue> arguments, SourceRange call);
  void analyse(Instance& instance);
  void flow(Instance& instance, const ir::Stmt& stmt);
  void flow(Instance& instance, const ir::Expr* expr);
  void store(Instance& instance, const ir::Expr* place, const HandleValue& value);
  unsigned firstHandleOf(const ir::Expr* member);
  HandleValue valueOfParts(Instance& instance, const ir::Expr* construct);

  Context& context_;
  /// For a struct, how many handles come before each field, and then how many it has.
  llvm::DenseMap<const ir::Type*, std::vector<unsigned>> starts_;
  llvm::DenseMap<const ir::Function*, std::vector<Move>> involved_;  ///< With their moves, in source order.
  llvm::DenseSet<const ir::Variable*> outputs_;
  std::map<std::vector<uint32_t>, Instance> instances_;
  std::map<uint32_t, HandleValue> statics_;  ///< By id.
  unsigned round_ = 0;
  uint64_t growth_ = 0, staticGrowth_ = 0;  ///< How often a local's or a static's roots have grown.
};

}  // namespace hlsl2x::lower
