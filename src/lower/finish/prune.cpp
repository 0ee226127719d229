#include "lower/finish/prune.h"

#include <llvm/ADT/BitVector.h>

#include "ir/builder.h"
#include "ir/footprint.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

class Pruner {
 public:
  explicit Pruner(Module& module)
      : module_(module), variables_(module.variableCount()), functions_(module.functionCount()) {}

  void run(bool keepResources) {
    for (const EntryPoint* entry : module_.entryPoints) prologue_ = entry->prologue;
    for (EntryPoint* entry : module_.entryPoints) {
      if (entry->patchConstantFunction != nullptr) reach(entry->patchConstantFunction);
      reach(entry->function);
      for (Variable* variable : entry->interface) reach(variable);
    }
    std::vector<Function*> others = std::exchange(order_, {});
    if (prologue_ != nullptr) prunePrologue();
    // What only the prologue calls may itself call what the others do.
    llvm::append_range(others, order_);
    module_.functions = order_.empty() ? std::move(others) : reachableFunctions(others);

    for (Variable* resource : module_.resources) resource->binding->used = variables_[resource->id];
    std::erase_if(module_.globals, [&](const Variable* global) {
      return !variables_[global->id] && !(keepResources && global->storage == Storage::Resource);
    });
  }

 private:
  void reach(Function* function) {
    if (functions_[function->id] || function == prologue_) return;
    functions_.set(function->id);
    std::vector<Variable*> skipped;
    dropUnreachableStatements(function->body, skipped);
    forEachExpr(function->body, [&](Expr*& expr) { reach(expr); });
    // A switch can jump over a declaration to a use.
    for (Variable* local : skipped) {
      local->initialiser = nullptr;
      if (variables_[local->id])
        function->body.insert(function->body.begin(), Builder(module_, local->range).declare(local));
    }
    order_.push_back(function);
  }

  void reach(const Expr* expr) {
    HLSL2X_ENSURE_STACK(reach(expr));
    if (expr->is(ExprKind::Call)) reach(expr->function);
    if (expr->is(ExprKind::Variable)) reach(expr->variable);
  }

  void reach(Variable* variable) {
    if (variables_[variable->id]) return;
    variables_.set(variable->id);
    if (variable->isGlobal() && variable->initialiser != nullptr)
      forEachExpr(variable->initialiser, [&](Expr*& expr) { reach(expr); });
  }

  /// Lists the variables whose declarations were among them. A Sequence has no jumps, so it has no such statements.
  static void dropUnreachableStatements(Block& block, std::vector<Variable*>& skipped) {
    HLSL2X_ENSURE_STACK(dropUnreachableStatements(block, skipped));
    for (size_t index = 0; index < block.size(); ++index) {
      Stmt* stmt = block[index];
      if (stmt->is(StmtKind::Expr) || stmt->is(StmtKind::Declare)) continue;
      forEachChildBlock(*stmt, [&](Block& inner) { dropUnreachableStatements(inner, skipped); });
      if (index + 1 == block.size() || fallsThrough(stmt)) continue;
      for (const Stmt* dead : llvm::drop_begin(block, index + 1))
        if (dead->variable != nullptr) skipped.push_back(dead->variable);
      block.resize(index + 1);
    }
  }

  /// Drops the initialisers of statics that nothing uses, since they may name resources that the shader does not need.
  void prunePrologue() {
    Block kept;
    for (Stmt* stmt : llvm::reverse(prologue_->body)) {
      const Expr* store = stmt->is(StmtKind::Expr) && stmt->expr->is(ExprKind::Assign) ? stmt->expr : nullptr;
      const Variable* target =
          store != nullptr && store->operand(0)->is(ExprKind::Variable) ? store->operand(0)->variable : nullptr;
      if (target != nullptr && target->isGlobal() && !variables_[target->id] &&
          !footprints_.writesGlobals(store->operand(1)))
        continue;
      forEachExpr(Block{stmt}, [&](Expr*& expr) { reach(expr); });
      kept.push_back(stmt);
    }
    prologue_->body.assign(kept.rbegin(), kept.rend());
    if (!kept.empty()) return order_.push_back(prologue_);

    for (EntryPoint* entry : module_.entryPoints) {
      entry->prologue = nullptr;
      for (Function* wrapper : rootsOf(*entry))
        forEachBlock(wrapper->body, [&](Block& block) {
          std::erase_if(block, [&](const Stmt* stmt) {
            return stmt->is(StmtKind::Expr) && stmt->expr->is(ExprKind::Call) && stmt->expr->function == prologue_;
          });
        });
    }
  }

  Module& module_;
  llvm::BitVector variables_, functions_;
  std::vector<Function*> order_;
  Function* prologue_ = nullptr;  ///< The entry points of a module share it.
  Footprints footprints_;
};

}  // namespace

void prune(Context& context) { Pruner(context.module).run(context.options.bindings.keepUnused); }

}  // namespace hlsl2x::lower
