#include "lower/expressions/narrow_min_precision.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

const Type* narrowed(const Type* type) {
  if (!type->isNumeric() || type->scalar == ScalarKind::Bool || bitWidth(type->scalar) != 32) return type;
  return withScalar(type, isFloat(type->scalar) ? ScalarKind::Half : integerKind(16, isSigned(type->scalar)));
}

/// Whether the node computes in the one kind that its operands of numbers have, and the source has that narrow.
bool computesNarrow(const Expr* expr) {
  if (expr->is(ExprKind::Binary) && isComparison(expr->binary))
    return llvm::all_of(expr->operands, [](const Expr* operand) { return operand->minPrecision; });
  if (!expr->minPrecision || !expr->type->isNumeric()) return false;
  if (!expr->is(ExprKind::Intrinsic))
    return isOneOf(expr->kind, ExprKind::Unary, ExprKind::Binary, ExprKind::Conditional, ExprKind::Splat,
                   ExprKind::Construct);
  const bool hasOutputs = expr->is(Intrinsic::Modf) || expr->is(Intrinsic::Frexp);
  return !hasOutputs && isIn(expr->intrinsic, Family::Math | Family::Geometric | Family::Derivative);
}

class Narrower {
 public:
  explicit Narrower(Module& module) : module_(module), b_(module) {}

  void run() {
    findWhatStaysWide();
    for (Struct* record : usedStructs(module_)) {
      if (wideTypes_.contains(record->type)) continue;
      for (Field& field : record->fields)
        if (field.minPrecision && field.bitFields.empty()) field.type = narrowed(field.type);
    }
    forEachVariable(module_, [&](Variable& variable) {
      if (variable.minPrecision && !wideVariables_.contains(&variable)) variable.type = narrowed(variable.type);
    });
    for (Function* function : module_.functions)
      if (function->minPrecision) function->result = narrowed(function->result);
    for (const Function* function : module_.functions) {
      result_ = function->result;
      retype(function->body);
    }
  }

 private:
  void keepWide(const Type* type) {
    if (!wideTypes_.insert(type).second) return;
    if (type->element != nullptr) keepWide(type->element);
    if (type->isStruct())
      for (const Field& field : type->record->fields) keepWide(field.type);
  }

  void keepWide(const Variable* variable) {
    if (variable == nullptr) return;
    wideVariables_.insert(variable);
    keepWide(variable->type);
  }

  void findWhatStaysWide() {
    for (const Variable* resource : module_.resources) keepWide(resource);
    forEachVariable(module_, [&](Variable& variable) {
      const bool isConstant = variable.value && !variable.value->empty();
      const bool isReferred = variable.direction == Direction::Reference && variable.type->isNumeric();
      if (variable.isGlobal() || isConstant || isReferred) keepWide(&variable);
    });
    forEachExpr(module_, [&](Expr*& expr) {
      if (expr->type->isObject() || expr->is(Intrinsic::RawLoad)) keepWide(expr->type);
      if (expr->is(Intrinsic::RawStore)) keepWide(expr->operand(2)->type);
      for (unsigned index = 0; expr->is(ExprKind::Intrinsic) && index < expr->operands.size(); ++index)
        if (writesOperand(expr, index)) keepWide(rootVariable(expr->operand(index)));
    });
  }

  void retype(const Block& block) {
    HLSL2X_ENSURE_STACK(retype(block));
    for (Stmt* stmt : block) {
      if (stmt->variable != nullptr && stmt->variable->initialiser != nullptr)
        retypeAs(stmt->variable->initialiser, stmt->variable->type);
      if (stmt->is(StmtKind::Expr))
        retype(stmt->expr);
      else if (stmt->expr != nullptr)
        retypeAs(stmt->expr, stmt->is(StmtKind::Return) ? result_ : stmt->expr->type);
      if (stmt->step != nullptr) retype(stmt->step);
      forEachChildBlock(*stmt, [&](Block& inner) { retype(inner); });
    }
  }

  void retypeAs(Expr*& expr, const Type* type) {
    retype(expr);
    if (type->isNumeric()) expr = b_.at(expr).convert(expr, type);
  }

  void retype(Expr*& expr) {
    HLSL2X_ENSURE_STACK(retype(expr));
    if (expr->is(ExprKind::Sequence)) retype(*expr->statements);
    if (expr->is(ExprKind::Variable)) {
      expr->type = expr->variable->type;
    } else if (isAccess(expr)) {
      retypeAccess(*expr);
    } else if (expr->is(ExprKind::Assign) || isIncrement(expr)) {
      retypeWrite(*expr);
    } else if (expr->is(ExprKind::Sequence) || expr->is(BinaryOp::Comma)) {
      for (Expr*& operand : expr->operands) retype(operand);
      if (!expr->operands.empty()) expr->type = expr->operands.back()->type;
    } else if (expr->is(ExprKind::Convert) || expr->is(ExprKind::Flatten)) {
      for (Expr*& operand : expr->operands) retype(operand);
      if (expr->minPrecision) expr->type = narrowed(expr->type);
      if (expr->operands.size() == 1 && expr->operand(0)->type == expr->type) expr = expr->operand(0);
    } else {
      retypeOperation(*expr);
    }
  }

  void retypeAccess(Expr& access) {
    retype(access.operand(0));
    for (Expr*& index : access.operands.drop_front()) retypeAs(index, index->type);
    const Type* base = access.operand(0)->type;
    if (access.is(ExprKind::Member))
      access.type = partType(base, access.field);
    else if (base->isNumeric() && !access.is(ExprKind::BitField))
      access.type = withScalar(access.type, base->scalar);
  }

  void retypeWrite(Expr& write) {
    retype(write.operand(0));
    const Type* declared = std::exchange(write.type, write.operand(0)->type);
    if (!write.is(ExprKind::Assign)) return;
    // An update is computed in the type of its value.
    Expr*& value = write.operand(1);
    const bool isAlike = write.binary == BinaryOp::None || (value->minPrecision && value->type == declared);
    retypeAs(value, isAlike ? write.type : value->type);
  }

  void retypeOperation(Expr& expr) {
    const bool isNarrow = computesNarrow(&expr);
    for (unsigned index = 0; index < expr.operands.size(); ++index) {
      Expr*& operand = expr.operand(index);
      if (writesOperand(&expr, index))
        retype(operand);
      else if (expr.is(ExprKind::Call))
        retypeAs(operand, expr.function->parameters[index]->type);
      else if (expr.is(ExprKind::Construct) && expr.type->isStruct())
        retypeAs(operand, partType(expr.type, index));
      else
        retypeAs(operand, isNarrow ? narrowed(operand->type) : operand->type);
    }
    if (expr.is(ExprKind::Call)) expr.type = expr.function->result;
    if (isNarrow) expr.type = narrowed(expr.type);
  }

  Module& module_;
  Builder b_;
  llvm::DenseSet<const Type*> wideTypes_;
  VariableSet wideVariables_;
  const Type* result_ = nullptr;  ///< Of the current function.
};

}  // namespace

void narrowMinPrecision(Context& context) {
  Module& module = context.module;
  if (!module.hasMinPrecision || context.options.language.strictIeee || module.hasIntrinsic(Family::Interpolant))
    return;
  const auto isPlain = [](const EntryPoint* entry) {
    return isOneOf(entry->stage, Stage::Vertex, Stage::Pixel, Stage::Compute);
  };
  if (llvm::all_of(module.entryPoints, isPlain)) Narrower(module).run();
}

}  // namespace hlsl2x::lower
