#include "lower/analysis/precise.h"

#include <vector>

#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using ir::Expr;
using ir::ExprKind;

constexpr uint32_t kWhole = 0x7FFFFFFF;

/// A variable, or a function's result.
using Holder = const void*;

/// What gives a holder, or one of its fields, a value: an expression, or the parameter that it is passed to.
struct Source {
  uint32_t field = kWhole;
  const Expr* value = nullptr;
  Holder parameter = nullptr;
};

class Propagation {
 public:
  llvm::DenseSet<const Expr*> run(ir::Module& module) {
    ir::forEachVariable(module, [&](ir::Variable& variable) {
      if (variable.annotations->precise) demand(&variable, kWhole);
      if (variable.initialiser) sources_[&variable].push_back({kWhole, variable.initialiser});
    });
    for (ir::Function* function : module.functions) {
      if (function->annotations->precise) demand(function, kWhole);
      ir::forEachStmt(function->body, [&](ir::Stmt& stmt) {
        if (stmt.is(ir::StmtKind::Return) && stmt.expr) sources_[function].push_back({kWhole, stmt.expr});
      });
    }
    ir::forEachExpr(module, [&](Expr*& expr) { collect(expr); });

    while (!pending_.empty()) {
      const auto [holder, field] = pending_.pop_back_val();
      for (const Source& source : sources_.lookup(holder)) {
        if (field != kWhole && source.field != kWhole && field != source.field) continue;
        const uint32_t inner = source.field == kWhole ? field : kWhole;
        source.value ? mark(source.value, inner) : demand(source.parameter, inner);
      }
    }
    return std::move(precise_);
  }

 private:
  void collect(const Expr* expr) {
    if (expr->is(ExprKind::Construct) && expr->type->isStruct()) {
      for (const auto& [field, value] : llvm::zip(expr->type->record->fields, expr->operands))
        if (field.annotations->precise) mark(value, kWhole);
    }
    for (unsigned i = 0; i < expr->operands.size(); ++i) {
      const ir::Variable* parameter = expr->is(ExprKind::Call) ? expr->function->parameters[i] : nullptr;
      if (parameter && parameter->direction != ir::Direction::Out)
        sources_[parameter].push_back({kWhole, expr->operand(i)});
      if (ir::writesOperand(expr, i)) addWrite(expr->operand(i), {kWhole, parameter ? nullptr : expr, parameter});
    }
  }

  void addWrite(const Expr* place, Source source) {
    for (; ir::isAccess(place); place = place->operand(0)) {
      if (!place->is(ExprKind::Member)) continue;
      source.field = place->field;
      if (place->operand(0)->type->record->fields[place->field].annotations->precise)
        source.value ? mark(source.value, kWhole) : demand(source.parameter, kWhole);
    }
    if (place->is(ExprKind::Variable)) sources_[place->variable].push_back(source);
  }

  void demand(Holder holder, uint32_t field) {
    if (demanded_.insert({holder, field}).second) pending_.push_back({holder, field});
  }

  void mark(const Expr* expr, uint32_t field) {
    HLSL2X_ENSURE_STACK(mark(expr, field));
    switch (expr->kind) {
      case ExprKind::Variable: return demand(expr->variable, field);
      case ExprKind::Member: return mark(expr->operand(0), expr->field);
      case ExprKind::Index: return mark(expr->operand(0), field);
      case ExprKind::Call: return demand(expr->function, field);
      case ExprKind::Assign:
        if (expr->binary == ir::BinaryOp::None) return mark(expr->operand(1), field);
        break;
      default: break;
    }
    if (!precise_.insert(expr).second) return;
    for (const Expr* operand : expr->operands) mark(operand, kWhole);
  }

  llvm::DenseMap<Holder, llvm::SmallVector<Source, 2>> sources_;
  llvm::DenseSet<std::pair<Holder, uint32_t>> demanded_;
  llvm::SmallVector<std::pair<Holder, uint32_t>> pending_;
  llvm::DenseSet<const Expr*> precise_;
};

/// Most shaders do not, and then nothing needs to be traced.
bool saysPrecise(ir::Module& module) {
  bool found = false;
  llvm::SmallPtrSet<const ir::Type*, 16> seen;
  const auto hasPreciseField = [](const ir::Type* type) {
    return type->isStruct() &&
           llvm::any_of(type->record->fields, [](const ir::Field& field) { return field.annotations->precise; });
  };
  const auto note = [&](const ir::Annotations* annotations, const ir::Type* type) {
    type = type->withoutArrays();
    found = found || annotations->precise ||
            (type->isStruct() && seen.insert(type).second && ir::contains(type, hasPreciseField));
  };
  for (const ir::Variable* global : module.globals) note(global->annotations, global->type);
  for (const ir::Function* function : module.functions) {
    note(function->annotations, function->result);
    for (const ir::Variable* parameter : function->parameters) note(parameter->annotations, parameter->type);
    ir::forEachOuterStmt(function->body, [&](ir::Stmt& stmt) {
      if (stmt.variable) note(stmt.variable->annotations, stmt.variable->type);
    });
  }
  return found;
}

}  // namespace

llvm::DenseSet<const Expr*> findPreciseExprs(ir::Module& module) {
  return saysPrecise(module) ? Propagation().run(module) : llvm::DenseSet<const Expr*>();
}

}  // namespace hlsl2x::lower
