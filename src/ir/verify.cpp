#include "ir/verify.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "ir/dump.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "support/containers.h"
#include "support/internal_error.h"

namespace hlsl2x::ir {
namespace {

bool sameShape(const Type* a, const Type* b) { return a->rows == b->rows && a->columns == b->columns; }

/// A handle may be given one whose element differs only in how it is stored, since its root takes its place.
bool fits(const Type* a, const Type* b) {
  if (a == b) return true;
  if (a->isArray() && b->isArray()) return a->length == b->length && fits(a->element, b->element);
  if (!a->isResource() || !b->isResource() || a->element != b->element) return false;
  Object other = b->object;
  other.normalisation = a->object.normalisation;
  other.rowMajor = a->object.rowMajor;
  return a->object == other;
}

bool constructIsValid(const Expr* expr) {
  const Type* type = expr->type;
  if (type->isVector() || (type->isMatrix() && expr->operands.size() != type->rows)) {
    unsigned count = 0;
    for (const Expr* part : expr->operands) count += part->type->scalar == type->scalar ? part->type->components() : 99;
    return count == type->components();
  }
  return expr->operands.size() == partCount(type) && llvm::all_of(llvm::enumerate(expr->operands), [&](auto part) {
           return fits(part.value()->type, partType(type, part.index()));
         });
}

bool callIsValid(const Expr* expr) {
  const Function* callee = expr->function;
  if (expr->operands.size() != callee->parameters.size() || expr->type != callee->result) return false;
  return llvm::all_of(llvm::zip(expr->operands, callee->parameters), [](auto pair) {
    const auto [argument, parameter] = pair;
    const bool written = parameter->direction == Direction::Out || parameter->direction == Direction::InOut;
    return written || fits(argument->type, parameter->type);
  });
}

bool typesAgree(const Expr* expr) {
  const Type* type = expr->type;
  const auto typeOf = [&](unsigned index) { return expr->operand(index)->type; };
  switch (expr->kind) {
    case ExprKind::Error: return false;
    case ExprKind::Literal: return type->isScalar() || type->isEnum();
    case ExprKind::Variable: return type == expr->variable->type;
    case ExprKind::Member:
      return typeOf(0)->isStruct() && expr->field < partCount(typeOf(0)) && type == partType(typeOf(0), expr->field);
    case ExprKind::Index:
      return typeOf(1)->components() == 1 && isInteger(typeOf(1)->scalar) &&
             (typeOf(0)->is(ObjectKind::ByteAddressBuffer) || type == partType(typeOf(0)));
    case ExprKind::Contents: return type == typeOf(0)->element;
    case ExprKind::Swizzle:
    case ExprKind::MatrixSwizzle: return typeOf(0)->isNumeric() && type->scalar == typeOf(0)->scalar;
    case ExprKind::Unary: return type == typeOf(0);
    case ExprKind::Binary:
      if (expr->binary == BinaryOp::Comma) return type == typeOf(1);
      return typeOf(0) == typeOf(1) &&
             type == (isComparison(expr->binary) ? withScalar(typeOf(0), ScalarKind::Bool) : typeOf(0));
    case ExprKind::Assign: return type == typeOf(0) && (expr->binary != BinaryOp::None || fits(type, typeOf(1)));
    case ExprKind::Conditional: return typeOf(0) == boolType() && fits(type, typeOf(1)) && fits(type, typeOf(2));
    case ExprKind::Convert: return sameShape(type, typeOf(0));
    case ExprKind::Splat: return type->isNumeric() && typeOf(0) == scalarType(type->scalar);
    case ExprKind::Construct: return constructIsValid(expr);
    case ExprKind::Call: return callIsValid(expr);
    case ExprKind::Intrinsic: return !takesTexOperands(expr->intrinsic) || expr->operands.size() == kTexOperandCount;
    case ExprKind::Sequence: return expr->operands.empty() ? type->isVoid() : type == typeOf(0);
    case ExprKind::Absent:
    case ExprKind::String:
    case ExprKind::Zero:
    case ExprKind::BitField:
    case ExprKind::Texel:
    case ExprKind::Flatten: break;
  }
  return true;
}

class Verifier {
 public:
  explicit Verifier(llvm::StringRef after) : after_(after) {}

  void verify(const Function& function) {
    function_ = &function;
    declared_.clear();
    insertAll(declared_, function.parameters);
    forEachStmt(function.body, [&](Stmt& stmt) { verify(stmt); });
    forEachExpr(function.body, [&](Expr*& expr) { verify(expr); });
  }

 private:
  void verify(const Stmt& stmt) {
    if (stmt.variable != nullptr) {
      const Expr* initialiser = stmt.variable->initialiser;
      if (!declared_.insert(stmt.variable).second) fail("a variable is declared twice", initialiser);
      if (initialiser != nullptr && !fits(initialiser->type, stmt.variable->type))
        fail("an initialiser has the wrong type", initialiser);
    }
    if ((stmt.is(StmtKind::If) || stmt.isLoop()) && stmt.expr != nullptr && stmt.expr->type != boolType())
      fail("a condition is not a bool", stmt.expr);
    if (stmt.is(StmtKind::Return) && !fits(stmt.expr != nullptr ? stmt.expr->type : voidType(), function_->result))
      fail("a return has the wrong type", stmt.expr);
  }

  void verify(const Expr* expr) {
    if (!seen_.insert(expr).second && !expr->is(ExprKind::Absent)) fail("a node has two parents", expr);
    if (!typesAgree(expr)) fail("a node's types disagree", expr);
    if (expr->is(ExprKind::Variable) && !expr->variable->isGlobal() && !declared_.contains(expr->variable))
      fail("a variable is not declared", expr);
  }

  void fail(llvm::StringRef what, const Expr* expr) const {
    internalError("after " + after_ + ", in " + function_->name + ", " + what +
                  (expr != nullptr ? ": " + dump(expr).substr(0, 400) : ""));
  }

  llvm::StringRef after_;
  const Function* function_ = nullptr;
  llvm::DenseSet<const Expr*> seen_;
  llvm::DenseSet<const Variable*> declared_;
};

}  // namespace

void verify(Module& module, llvm::StringRef after) {
  Verifier verifier(after);
  for (const Function* function : module.functions) verifier.verify(*function);
}

}  // namespace hlsl2x::ir
