#include "lower/expressions/lower_matrices.h"

#include <llvm/ADT/DenseSet.h>

#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/rewrites.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

bool isThin(const Type* type) { return type->isMatrix() && (type->rows == 1 || type->columns == 1); }
/// A matrix that does not become a scalar or vector.
bool isWide(const Type* type) { return type->isMatrix() && !isThin(type); }

/// Restates operations on matrices as operations on their rows. Types do not change.
class RowSplitter {
 public:
  explicit RowSplitter(Module& module) : b_(module) {}

  void split(Expr*& expr, bool used) {
    HLSL2X_ENSURE_STACK(split(expr, used));
    if (!expr->type->isMatrix() &&
        llvm::none_of(expr->operands, [](const Expr* operand) { return operand->type->isMatrix(); }))
      return;
    b_.at(expr);
    if ((expr->is(ExprKind::Assign) && expr->binary != BinaryOp::None) || isIncrement(expr)) {
      if (isWide(expr->type)) expr = expandUpdate(b_, expr, used, [&](Expr*& operation) { split(operation, true); });
    } else if (expr->is(ExprKind::Construct)) {
      groupRows(expr);
    } else if (expr->is(Intrinsic::Mul)) {
      expr = multiply(expr);
    } else if (expr->is(Intrinsic::Transpose)) {
      expr = transpose(expr);
    } else if (isComponentwise(expr) && !keepNative(expr)) {
      expr = byRows(expr);
    }
  }

  /// Afterwards, for the splats that no operation has taken apart.
  void splitSplat(Expr*& expr) {
    if (!expr->is(ExprKind::Splat) || !isWide(expr->type) || scales_.contains(expr)) return;
    Block setup;
    Expr* splat = b_.at(expr).reusable(setup, expr);
    Expr* rows = b_.constructEach(splat->type, [&](unsigned row) { return b_.part(b_.clone(splat), row); });
    expr = b_.sequence(std::move(setup), rows);
  }

 private:
  static bool isComponentwise(const Expr* expr) {
    if (!isWide(expr->type) && (expr->operands.empty() || !isWide(expr->operand(0)->type))) return false;
    if (expr->is(ExprKind::Intrinsic))
      return expr->is(Intrinsic::Bitcast) || infoOf(expr->intrinsic).shapes == traits::AnyShape;
    return expr->is(ExprKind::Unary) || expr->is(ExprKind::Convert) ||
           (expr->is(ExprKind::Binary) && !expr->is(BinaryOp::Comma));
  }

  bool keepNative(Expr* expr) {
    if (!expr->is(ExprKind::Binary) || !isNativeMatrix(expr->type)) return false;
    Expr*& left = expr->operand(0);
    Expr*& right = expr->operand(1);
    if (!expr->is(BinaryOp::Multiply))
      return (expr->is(BinaryOp::Add) || expr->is(BinaryOp::Subtract)) && !left->is(ExprKind::Splat) &&
             !right->is(ExprKind::Splat);
    if (left->is(ExprKind::Splat) && (literalValue(left) || (!hasSideEffects(left) && !hasSideEffects(right))))
      std::swap(left, right);
    if (!right->is(ExprKind::Splat)) return false;
    scales_.insert(right);
    return true;
  }

  void groupRows(Expr*& construct) {
    const Type* type = construct->type;
    if (!type->isMatrix() || construct->operand(0)->type == partType(type)) return;
    construct = b_.constructEach(type, [&](unsigned row) {
      return b_.construct(partType(type), construct->operands.slice(size_t{row} * type->columns, type->columns));
    });
  }

  Expr* byRows(Expr* expr) {
    Block setup;
    makeReusable(b_, setup, expr->operands);
    const Type* shape = expr->type->isMatrix() ? expr->type : expr->operand(0)->type;
    ExprList rows;
    for (unsigned row = 0; row < shape->rows; ++row) {
      Expr* copy = rows.emplace_back(b_.clone(expr));
      if (copy->type->isMatrix()) copy->type = partType(copy->type);
      for (Expr*& operand : copy->operands)
        if (operand->type->isMatrix()) operand = b_.part(operand, row);
    }
    Expr* result = nullptr;
    if (expr->type->isMatrix()) {
      result = b_.construct(expr->type, rows);
    } else if (expr->type->isVoid()) {
      for (Expr* row : rows) setup.push_back(b_.run(row));
    } else {
      // any, all and WaveMatch.
      const BinaryOp join = expr->is(Intrinsic::Any) ? BinaryOp::Or : BinaryOp::And;
      for (Expr* row : rows) result = result != nullptr ? b_.binary(join, result, row) : row;
    }
    return b_.sequence(std::move(setup), result);
  }

  /// The sum of a matrix's rows, each scaled by a component of the vector.
  Expr* combineRows(const Expr* weights, const Expr* matrix) {
    Expr* sum = nullptr;
    for (unsigned row = 0; row < matrix->type->rows; ++row) {
      Expr* term = b_.binary(BinaryOp::Multiply, b_.part(b_.clone(weights), row), b_.part(b_.clone(matrix), row));
      sum = sum != nullptr ? b_.binary(BinaryOp::Add, sum, term) : term;
    }
    return sum;
  }

  Expr* multiply(Expr* expr) {
    const auto fits = [](const Expr* operand) { return operand->type->isVector() || isNativeMatrix(operand->type); };
    if (llvm::all_of(expr->operands, fits)) return expr;
    Block setup;
    makeReusable(b_, setup, expr->operands);
    const Expr* left = expr->operand(0);
    const Expr* right = expr->operand(1);
    Expr* product =
        !left->type->isMatrix() ? combineRows(left, right) : b_.constructEach(expr->type, [&](unsigned index) {
          Expr* row = b_.part(b_.clone(left), index);
          if (right->type->isMatrix()) return combineRows(row, right);
          return b_.intrinsic(Intrinsic::Dot, scalarType(expr->type->scalar), {row, b_.clone(right)});
        });
    return b_.sequence(std::move(setup), product);
  }

  Expr* transpose(Expr* expr) {
    if (isNativeMatrix(expr->type) || isThin(expr->type)) return expr;
    Block setup;
    const Expr* matrix = b_.reusable(setup, expr->operand(0));
    Expr* result = b_.constructEach(expr->type, [&](unsigned row) {
      return b_.constructEach(partType(expr->type),
                              [&](unsigned column) { return b_.part(b_.part(b_.clone(matrix), column), row); });
    });
    return b_.sequence(std::move(setup), result);
  }

  Builder b_;
  llvm::DenseSet<const Expr*> scales_;  ///< The splats that stay, as the scalar that a matrix is multiplied by.
};

/// Replaces the matrix types that targets lack, once only their rows are operated on.
class Retyper {
 public:
  explicit Retyper(Module& module) : b_(module) {}

  const Type* map(const Type* type) {
    HLSL2X_ENSURE_STACK(map(type));
    if (isThin(type)) return scalarOrVectorType(type->scalar, type->components());
    if (type->isMatrix()) return isNativeMatrix(type) ? type : b_.module.arrayType(partType(type), type->rows);
    if (type->isArray()) return b_.module.arrayType(map(type->element), type->length);
    if (type->isStruct() && structs_.insert(type->record).second)
      for (Field& field : type->record->fields) field.type = map(field.type);
    return type;
  }

  /// Whether the type, or a part of it, is one that `map` replaces.
  bool changes(const Type* type) {
    HLSL2X_ENSURE_STACK(changes(type));
    type = type->withoutArrays();
    if (!type->isStruct()) return type->isMatrix() && !isNativeMatrix(type);
    if (const auto known = changing_.find(type); known != changing_.end()) return known->second;
    const bool result = llvm::any_of(type->record->fields, [&](const Field& field) { return changes(field.type); });
    return changing_[type] = result;
  }

  void retype(Expr*& expr) {
    const bool wasThin = isThin(expr->type);
    expr->type = map(expr->type);
    if (wasThin && expr->is(ExprKind::Zero)) expr = b_.at(expr).zero(expr->type);
    if (expr->operands.empty()) return;
    Expr* first = expr->operand(0);
    const bool reshapes = expr->is(ExprKind::Index) || expr->is(ExprKind::Splat) || expr->is(ExprKind::Construct) ||
                          expr->is(Intrinsic::Transpose) || expr->is(Intrinsic::Determinant);
    if (reshapes && first->type == expr->type && !first->type->isMatrix())
      expr = expr->is(ExprKind::Index) ? withoutIndex(b_, expr) : first;
  }

 private:
  Builder b_;
  llvm::DenseSet<const Struct*> structs_;
  llvm::DenseMap<const Type*, bool> changing_;
};

}  // namespace

void lowerMatrices(Context& context) {
  Module& module = context.module;
  RowSplitter splitter(module);
  Retyper retyper(module);
  llvm::DenseSet<const Function*> retyped;
  for (Function* function : module.functions) {
    bool hasSplats = false, changesTypes = false;
    forEachExprWithUse(function->body, [&](Expr*& expr, bool used) {
      if (!expr->type->isScalar() && !expr->type->isVector()) {
        hasSplats |= expr->is(ExprKind::Splat);
        changesTypes |= retyper.changes(expr->type);
      }
      splitter.split(expr, used);
    });
    if (hasSplats) forEachExpr(function->body, [&](Expr*& expr) { splitter.splitSplat(expr); });
    if (changesTypes) retyped.insert(function);
  }

  const auto retypeExpr = [&](Expr*& expr) { retyper.retype(expr); };
  const auto retypeLocal = [&](Stmt& stmt) {
    if (stmt.variable != nullptr) stmt.variable->type = retyper.map(stmt.variable->type);
  };
  for (Variable* global : module.globals) {
    global->type = retyper.map(global->type);
    if (global->initialiser == nullptr) continue;
    if (const Type* leaf = global->initialiser->type->withoutArrays(); !leaf->isMatrix() && !leaf->isStruct()) continue;
    forEachExpr(global->initialiser, [&](Expr*& expr) { splitter.split(expr, true); });
    forEachExpr(global->initialiser, [&](Expr*& expr) { splitter.splitSplat(expr); });
    forEachExpr(global->initialiser, retypeExpr);
  }
  for (Function* function : module.functions) {
    function->result = retyper.map(function->result);
    for (Variable* parameter : function->parameters) parameter->type = retyper.map(parameter->type);
    // A local that nothing uses has a type all the same.
    if (retyped.contains(function))
      forEachNode(function->body, retypeLocal, retypeExpr);
    else
      forEachOuterStmt(function->body, retypeLocal);
  }
}

}  // namespace hlsl2x::lower
