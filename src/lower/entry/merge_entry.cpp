#include "lower/entry/merge_entry.h"

#include <llvm/ADT/DenseMap.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "support/containers.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// Where a statement holds the call that it is little more than, or null.
Expr** callIn(Stmt& stmt) {
  Expr** value = stmt.is(StmtKind::Declare) ? &stmt.variable->initialiser
                 : stmt.is(StmtKind::Expr)  ? &stmt.expr
                                            : nullptr;
  if (value == nullptr || *value == nullptr) return nullptr;
  if ((*value)->is(ExprKind::Assign) && (*value)->binary == BinaryOp::None) value = &(*value)->operand(1);
  return (*value)->is(ExprKind::Call) ? value : nullptr;
}

bool isWholeLocal(const Expr* expr) { return expr->is(ExprKind::Variable) && !expr->variable->isGlobal(); }

class Merger {
 public:
  Merger(Module& module, EntryPoint& entry)
      : b_(module), entry_(entry), wrapper_(*entry.function), isUsed_(module.variableCount()) {}

  void run() {
    for (size_t position = 0; position < wrapper_.body.size(); ++position) {
      Expr** call = callIn(*wrapper_.body[position]);
      if (call == nullptr || (*call)->function->name != entry_.name) continue;
      const Function* callee = (*call)->function;
      unsigned calls = 0;
      forEachExpr(b_.module, [&](Expr*& expr) {
        if (expr->is(ExprKind::Variable) && expr->variable->storage == Storage::Parameter)
          isUsed_[expr->variable->id] = true;
        if (expr->is(ExprKind::Call) && expr->function == callee) ++calls;
      });
      if (calls == 1 && canMerge(**call, position + 1 == wrapper_.body.size())) merge(position, *call);
      return;
    }
  }

 private:
  bool canMerge(const Expr& call, bool endsWrapper) const {
    const Function& callee = *call.function;
    if (callee.annotations->precise) return false;
    for (const auto [argument, parameter] : llvm::zip(call.operands, callee.parameters))
      if (parameter->annotations->precise || (parameter->direction != Direction::In && !isWholeLocal(argument)))
        return false;
    unsigned returns = 0;
    forEachOuterStmt(callee.body, [&](Stmt& stmt) { returns += stmt.is(StmtKind::Return) ? 1 : 0; });
    if (returns == 0) return callee.result->isVoid();
    if (returns == 1 && callee.body.back()->is(StmtKind::Return)) return true;
    return endsWrapper && callee.result->isVoid() && llvm::none_of(entry_.interface, [](const Variable* variable) {
             return variable->storage == Storage::Output;
           });
  }

  void merge(size_t position, Expr*& call) {
    Function& callee = *call->function;
    Block merged;
    llvm::DenseMap<const Variable*, Variable*> replaced;
    for (const auto [argument, parameter] : llvm::zip(call->operands, callee.parameters)) {
      // The wrapper reads an input again only where it calls a patch constant function.
      if (isWholeLocal(argument) && (parameter->direction != Direction::In || entry_.stage != Stage::Hull)) {
        replaced[parameter] = argument->variable;
        if (!parameter->name.empty()) adoptName(*argument->variable, *parameter);
      } else if (isUsed_[parameter->id] || hasSideEffects(argument)) {
        parameter->storage = Storage::Local;
        parameter->initialiser = argument;
        merged.push_back(b_.at(argument).declare(parameter));
      }
    }
    llvm::append_range(merged, std::exchange(callee.body, {}));

    Stmt* caller = wrapper_.body[position];
    Expr* result = nullptr;
    if (!merged.empty() && merged.back()->is(StmtKind::Return)) {
      result = merged.back()->expr;
      merged.pop_back();
    }
    if (result != nullptr && caller->is(StmtKind::Declare) && isWholeLocal(result)) {
      replaced[caller->variable] = lookupOr(replaced, result->variable, result->variable);
    } else if (result != nullptr) {
      call = result;
      merged.push_back(caller);
    }
    const auto at = wrapper_.body.erase(wrapper_.body.begin() + static_cast<ptrdiff_t>(position));
    wrapper_.body.insert(at, merged.begin(), merged.end());
    forEachExpr(wrapper_.body, [&](Expr*& expr) {
      if (expr->is(ExprKind::Variable)) expr->variable = lookupOr(replaced, expr->variable, expr->variable);
    });

    Annotations* annotations = b_.module.arena.make<Annotations>(*wrapper_.annotations);
    annotations->comment = callee.annotations->comment;
    wrapper_.annotations = annotations;
  }

  static void adoptName(Variable& local, const Variable& parameter) {
    local.name = parameter.name;
    local.generated = parameter.generated;
  }

  Builder b_;
  const EntryPoint& entry_;
  Function& wrapper_;
  std::vector<bool> isUsed_;  ///< Of parameters, by id.
};

}  // namespace

void mergeEntry(Context& context, bool onlyMain) {
  for (EntryPoint* entry : context.module.entryPoints)
    if (!onlyMain || entry->name == "main") Merger(context.module, *entry).run();
}

}  // namespace hlsl2x::lower
