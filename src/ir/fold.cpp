#include "ir/fold.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include "ir/queries.h"
#include "support/containers.h"
#include "support/platform/stack.h"

namespace hlsl2x::ir {
namespace {

constexpr uint64_t kMaxConstantScalars = 1 << 22;

using Result = std::optional<Constant>;

uint64_t scalarCount(const Type* type) {
  if (type->isArray()) return type->length * scalarCount(type->element);
  if (!type->isStruct()) return type->components();
  uint64_t count = 0;
  for (const Field& field : type->record->fields) count += scalarCount(field.type);
  return count;
}

bool canBeConstant(const Type* type) {
  return leafCount(type) <= kMaxConstantScalars && !contains(type, [](const Type* part) { return part->isObject(); });
}

Scalar extractBits(Scalar unit, unsigned offset, unsigned width, ScalarKind kind) {
  const uint64_t bits = unit.bits >> offset & llvm::maxUIntN(width);
  return isSigned(kind) ? Scalar::ofInt(llvm::SignExtend64(bits, width)) : Scalar{bits};
}

struct Leaf {
  Scalar value;
  ScalarKind kind;
};

void splitLeaves(const Type* type, llvm::ArrayRef<Scalar>& scalars, std::vector<Leaf>& leaves) {
  if (!type->isArray() && !type->isStruct()) {
    for (unsigned index = 0; index < type->components(); ++index) leaves.push_back({takeFirst(scalars), type->scalar});
    return;
  }
  for (unsigned index = 0; index < partCount(type); ++index) {
    if (type->isArray() || type->record->fields[index].bitFields.empty()) {
      splitLeaves(partType(type, index), scalars, leaves);
      continue;
    }
    const Scalar unit = takeFirst(scalars);
    for (const BitField& bits : type->record->fields[index].bitFields)
      if (!bits.name.empty())
        leaves.push_back({extractBits(unit, bits.offset, bits.width, bits.type->scalar), bits.type->scalar});
  }
}

void joinLeaves(const Type* type, llvm::function_ref<Scalar(ScalarKind)> next, Constant& scalars) {
  if (!type->isArray() && !type->isStruct()) {
    for (unsigned index = 0; index < type->components(); ++index) scalars.push_back(next(type->scalar));
    return;
  }
  for (unsigned index = 0; index < partCount(type); ++index) {
    if (type->isArray() || type->record->fields[index].bitFields.empty()) {
      joinLeaves(partType(type, index), next, scalars);
      continue;
    }
    uint64_t unit = 0;
    for (const BitField& bits : type->record->fields[index].bitFields)
      if (!bits.name.empty()) unit |= (next(bits.type->scalar).bits & llvm::maxUIntN(bits.width)) << bits.offset;
    scalars.push_back(fromStoredBits(unit, partType(type, index)->scalar));
  }
}

bool hasFixedValue(const Variable& variable) {
  return variable.isConst && variable.initialiser != nullptr &&
         (variable.storage == Storage::Local || variable.storage == Storage::Static);
}

class Evaluator {
 public:
  explicit Evaluator(const KnownValues& given) : given_(given) {}

  Result value(const Expr* expr) {
    HLSL2X_ENSURE_STACK(value(expr));
    if (const auto given = given_.find(expr); given != given_.end()) return given->second;
    switch (expr->kind) {
      case ExprKind::Literal: return Constant{expr->value};
      case ExprKind::Zero:
        return canBeConstant(expr->type) ? Result(Constant(scalarCount(expr->type), Scalar{0})) : std::nullopt;
      case ExprKind::Variable: return Result(variable(expr->variable));
      case ExprKind::Member:
      case ExprKind::Index: {
        Result whole;
        return Result(scalarsOf(expr, whole));
      }
      case ExprKind::Conditional: {
        const Result condition = value(expr->operand(0));
        return condition ? value(expr->operand(condition->front().bits != 0 ? 1 : 2)) : std::nullopt;
      }
      case ExprKind::Sequence: return sequence(expr);
      case ExprKind::Binary:
        if (isLogic(expr)) return shortCircuit(expr);
        return fromOperands(expr);
      case ExprKind::BitField:
      case ExprKind::Swizzle:
      case ExprKind::MatrixSwizzle:
      case ExprKind::Unary:
      case ExprKind::Convert:
      case ExprKind::Splat:
      case ExprKind::Construct:
      case ExprKind::Flatten:
      case ExprKind::Intrinsic: return fromOperands(expr);
      case ExprKind::Error:
      case ExprKind::Absent:
      case ExprKind::String:
      case ExprKind::Texel:
      case ExprKind::Contents:
      case ExprKind::Assign:
      case ExprKind::Call: break;
    }
    return std::nullopt;
  }

 private:
  /// The scalars last until the next evaluation.
  std::optional<llvm::ArrayRef<Scalar>> variable(const Variable* variable) {
    if (hasFixedValue(*variable) && variable->value) return variable->value->empty() ? std::nullopt : variable->value;
    if (!known_.contains(variable)) {
      if (!hasFixedValue(*variable)) return std::nullopt;
      known_[variable] = std::nullopt;  // An initialiser may name its own variable.
      Result result = value(variable->initialiser);
      known_[variable] = std::move(result);
    }
    return known_[variable];
  }

  /// A table is not copied to read one entry. What must be computed is kept in `whole`.
  std::optional<llvm::ArrayRef<Scalar>> scalarsOf(const Expr* expr, Result& whole) {
    if (const auto given = given_.find(expr); given != given_.end()) return given->second;
    if (expr->is(ExprKind::Variable)) return variable(expr->variable);
    if (!expr->is(ExprKind::Member) && !expr->is(ExprKind::Index)) return whole = value(expr);
    const Expr* base = expr->operand(0);
    if (base->type->isObject() || base->type->isError()) return std::nullopt;
    uint64_t position = expr->field;
    if (expr->is(ExprKind::Index)) {
      const Result index = value(expr->operand(1));
      if (!index || index->front().bits >= partCount(base->type)) return std::nullopt;
      position = index->front().bits;
    }
    const std::optional<llvm::ArrayRef<Scalar>> outer = scalarsOf(base, whole);
    if (!outer) return std::nullopt;
    const uint64_t count = scalarCount(expr->type);
    uint64_t first = expr->is(ExprKind::Index) ? position * count : 0;
    for (unsigned field = 0; expr->is(ExprKind::Member) && field < position; ++field)
      first += scalarCount(partType(base->type, field));
    return outer->slice(first, count);
  }

  /// Only the kind that saves values for reuse.
  Result sequence(const Expr* expr) {
    for (const Stmt* stmt : *expr->statements) {
      if (!stmt->is(StmtKind::Declare) || stmt->variable->initialiser == nullptr) return std::nullopt;
      Result saved = value(stmt->variable->initialiser);
      if (!saved) return std::nullopt;
      known_[stmt->variable] = std::move(saved);
    }
    return expr->operands.empty() ? std::nullopt : value(expr->operand(0));
  }

  Result shortCircuit(const Expr* expr) {
    Result left = value(expr->operand(0));
    if (!left || (left->front().bits != 0) == expr->is(BinaryOp::LogicalOr)) return left;
    return value(expr->operand(1));
  }

  Result fromOperands(const Expr* expr) {
    if (expr->type->isError() || isIncrement(expr)) return std::nullopt;
    llvm::SmallVector<Constant, 3> operands;
    for (const Expr* operand : expr->operands) {
      Result result = value(operand);
      if (!result) return std::nullopt;
      operands.push_back(std::move(*result));
    }
    if (expr->is(ExprKind::Intrinsic)) return foldIntrinsic(*expr, operands);
    if (expr->is(ExprKind::Flatten)) return flatten(expr, operands);
    if (expr->is(BinaryOp::Comma)) return operands[1];
    Constant result;
    if (expr->is(ExprKind::Construct)) {
      for (const Constant& operand : operands) result.append(operand);
      return result;
    }
    for (unsigned index = 0; index < expr->type->components(); ++index) {
      const std::optional<Scalar> next = component(expr, operands, index);
      if (!next) return std::nullopt;
      result.push_back(*next);
    }
    return result;
  }

  static std::optional<Scalar> component(const Expr* expr, llvm::ArrayRef<Constant> operands, unsigned index) {
    const Type* from = expr->operand(0)->type;
    const Constant& first = operands[0];
    switch (expr->kind) {
      case ExprKind::BitField: return extractBits(first[0], expr->bits.offset, expr->bits.width, expr->type->scalar);
      case ExprKind::Swizzle: return first[expr->components[index]];
      case ExprKind::MatrixSwizzle:
        return first[expr->components[index] / 4 * from->columns + expr->components[index] % 4];
      case ExprKind::Convert: return convertScalar(first[index], from->scalar, expr->type->scalar);
      case ExprKind::Splat: return first[0];
      case ExprKind::Binary: return foldBinary(expr->binary, from->scalar, first[index], operands[1][index]);
      default: break;
    }
    if (expr->unary == UnaryOp::Not) return Scalar::ofInt(first[index].bits == 0 ? 1 : 0);
    if (expr->unary == UnaryOp::Complement) return fromStoredBits(~first[index].bits, from->scalar);
    if (isFloat(from->scalar)) return Scalar::ofFloat(-first[index].asFloat());
    return foldBinary(BinaryOp::Subtract, from->scalar, {0}, first[index]);
  }

  static Result flatten(const Expr* expr, llvm::ArrayRef<Constant> operands) {
    if (!canBeConstant(expr->type)) return std::nullopt;
    std::vector<Leaf> leaves;
    for (unsigned index = 0; index < operands.size(); ++index) {
      llvm::ArrayRef<Scalar> scalars = operands[index];
      splitLeaves(expr->operand(index)->type, scalars, leaves);
    }
    if (leaves.size() != 1 && leaves.size() < leafCount(expr->type)) return std::nullopt;
    Constant result;
    size_t position = 0;
    joinLeaves(
        expr->type,
        [&](ScalarKind kind) {
          const Leaf& leaf = leaves[leaves.size() == 1 ? 0 : position++];
          return convertScalar(leaf.value, leaf.kind, kind);
        },
        result);
    return result;
  }

  const KnownValues& given_;
  llvm::DenseMap<const Variable*, Result> known_;
};

}  // namespace

std::optional<Constant> evaluate(const Expr* expr) { return evaluate(expr, KnownValues()); }

std::optional<Constant> evaluate(const Expr* expr, const KnownValues& known) { return Evaluator(known).value(expr); }

std::optional<bool> holdsForAny(const Expr* left, BinaryOp comparison, const Expr* right) {
  const Result lefts = evaluate(left);
  const Result rights = lefts ? evaluate(right) : std::nullopt;
  if (!rights) return std::nullopt;
  return !llvm::equal(*lefts, *rights, [&](Scalar a, Scalar b) {
    return foldBinary(comparison, left->type->scalar, a, b) == Scalar{0};
  });
}

bool isSquare(const Expr* expr) {
  const std::optional<Constant> exponent = expr->is(Intrinsic::Pow) ? evaluate(expr->operand(1)) : std::nullopt;
  return exponent && llvm::all_of(*exponent, [](Scalar component) { return component.asFloat() == 2; });
}

void rememberValue(Arena& arena, Variable& variable) {
  if (!hasFixedValue(variable)) return;
  const Result value = evaluate(variable.initialiser);
  if (!value || !value->empty()) variable.value = value ? arena.copy<Scalar>(*value) : llvm::ArrayRef<Scalar>();
}

std::optional<int64_t> evaluateInteger(const Expr* expr) {
  const Result value = evaluate(expr);
  if (!value || value->size() != 1 || expr->type->isStruct() || expr->type->isArray()) return std::nullopt;
  return convertScalar(value->front(), expr->type->scalar, ScalarKind::Int64).asInt();
}

}  // namespace hlsl2x::ir
