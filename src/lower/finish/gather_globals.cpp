#include "lower/finish/gather_globals.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "ir/walk.h"

namespace hlsl2x::lower {
namespace {

using ir::Variable;

constexpr size_t kMostPassedOneByOne = 32;

/// Hands out names that nothing in the module has. Most modules need none, so it looks only when first asked.
class FreshNames {
 public:
  explicit FreshNames(ir::Module& module) : module_(module) {}

  llvm::StringRef after(llvm::StringRef name) {
    if (taken_.empty()) {
      ir::forEachVariable(module_, [&](Variable& variable) { taken_.insert(variable.name); });
      for (const ir::Function* function : module_.functions) taken_.insert(function->name);
      for (const ir::Struct* record : ir::usedStructs(module_)) taken_.insert(record->name);
    }
    for (;;) {
      const llvm::StringRef fresh = module_.arena.save(name.rtrim('_') + "_" + llvm::Twine(++lastSuffix_[name]));
      if (taken_.insert(fresh).second) return fresh;
    }
  }

 private:
  ir::Module& module_;
  llvm::DenseSet<llvm::StringRef> taken_;
  llvm::DenseMap<llvm::StringRef, unsigned> lastSuffix_;
};

void renameHidingLocals(ir::Function& function, llvm::ArrayRef<Variable*> passed, FreshNames& names) {
  if (passed.empty()) return;
  llvm::SmallDenseSet<llvm::StringRef, 16> passedNames;
  for (const Variable* global : passed) passedNames.insert(global->name);
  const auto rename = [&](Variable* local) {
    if (local != nullptr && passedNames.contains(local->name)) local->name = names.after(local->name);
  };
  llvm::for_each(function.parameters, rename);
  ir::forEachOuterStmt(function.body, [&](ir::Stmt& stmt) { rename(stmt.variable); });
}

/// With globals added, two overloads of different lengths could come to have the same parameters.
void renameClashingOverloads(ir::Module& module, const GatheredGlobals& gathered, FreshNames& names) {
  llvm::DenseMap<std::pair<llvm::StringRef, size_t>, size_t> ownCounts;
  for (ir::Function* function : module.functions) {
    const auto& [globals, takesBundle] = gathered.functions[function->id];
    const size_t own = function->parameters.size(), all = own + (takesBundle ? 1 : globals.size());
    if (ownCounts.try_emplace({function->name, all}, own).first->second != own)
      function->name = names.after(function->name);
  }
}

}  // namespace

void gatherGlobals(Context& context, llvm::function_ref<bool(const Variable&)> isPassed, GatheredGlobals& gathered) {
  ir::Module& module = context.module;
  std::vector<size_t> position(module.variableCount());
  for (const auto [index, global] : llvm::enumerate(module.globals)) position[global->id] = index;
  std::vector<const ir::Function*> lastUser(module.variableCount()), lastCaller(module.functionCount());
  FreshNames names(module);
  const auto byPosition = [&](const Variable* a, const Variable* b) { return position[a->id] < position[b->id]; };

  gathered.functions.assign(module.functionCount(), {});
  for (ir::Function* function : module.functions) {
    GatheredGlobals::OfFunction& own = gathered.functions[function->id];
    const auto add = [&](Variable* global) {
      if (std::exchange(lastUser[global->id], function) != function) own.globals.push_back(global);
    };
    ir::forEachExpr(function->body, [&](ir::Expr*& expr) {
      if (expr->is(ir::ExprKind::Variable) && expr->variable->isGlobal() && isPassed(*expr->variable))
        add(expr->variable);
      if (!expr->is(ir::ExprKind::Call) || std::exchange(lastCaller[expr->function->id], function) == function) return;
      const GatheredGlobals::OfFunction& callee = gathered.functions[expr->function->id];
      own.takesBundle |= callee.takesBundle;
      if (!callee.takesBundle) llvm::for_each(callee.globals, add);
    });
    own.takesBundle |= own.globals.size() > kMostPassedOneByOne;
    llvm::sort(own.globals, byPosition);

    // The entry point declares every global, whether it is used or not.
    const bool isEntry = function == module.entryPoints.front()->function;
    renameHidingLocals(*function, isEntry ? module.globals : own.globals, names);
    if (own.takesBundle && !isEntry) llvm::append_range(gathered.bundle, own.globals);
  }
  llvm::sort(gathered.bundle, byPosition);
  gathered.bundle.erase(llvm::unique(gathered.bundle), gathered.bundle.end());
  renameClashingOverloads(module, gathered, names);
}

}  // namespace hlsl2x::lower
