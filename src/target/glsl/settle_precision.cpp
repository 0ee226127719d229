// In ESSL an operation has the highest precision of its operands, whatever its result is stored in, and a literal has
// none. In HLSL it has the precision of its type. This pass mends the operations where the two differ.
#include <algorithm>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"
#include "target/glsl/passes.h"

namespace hlsl2x::glsl {
namespace {

using namespace ir;

enum class Precision : uint8_t { None, Medium, High };

Precision higherOf(Precision a, Precision b) { return a == Precision::High || b == Precision::None ? a : b; }

/// The functions and variables that ESSL declares with less than highp.
constexpr Intrinsic kNarrowResults[] = {Intrinsic::F16ToF32,         Intrinsic::CountBits,     Intrinsic::FirstBitHigh,
                                        Intrinsic::FirstBitLow,      Intrinsic::WaveLaneIndex, Intrinsic::WaveLaneCount,
                                        Intrinsic::TargetSampleCount};

bool isSampleIndex(const Variable* variable) {
  return variable->varying != nullptr && variable->varying->systemValue == SystemValue::SampleIndex;
}

Precision declaredAs(bool minPrecision) { return minPrecision ? Precision::Medium : Precision::High; }

/// Whether an operand that has no precision of its own keeps its value at mediump.
bool fitsMedium(const Expr* operand) {
  if (operand->minPrecision || !hasPrecision(operand->type)) return true;
  const std::optional<Constant> value = evaluate(operand);
  const ScalarKind kind = operand->type->scalar;
  const ScalarKind narrow = isFloat(kind) ? ScalarKind::Half : integerKind(16, isSigned(kind));
  return value && llvm::all_of(*value, [&](Scalar each) { return convertScalar(each, kind, narrow) == each; });
}

/// Whether the node only moves or compares its operands' values, so that it loses nothing at their precision.
bool isExact(const Expr* expr) {
  if (expr->is(ExprKind::Intrinsic))
    return !hasPrecision(expr->type) ||
           isOneOf(expr->intrinsic, Intrinsic::Select, Intrinsic::Transpose, Intrinsic::Min, Intrinsic::Max);
  // A vector's constructor is printed without the conversions of its parts.
  return !hasPrecision(expr->type) || isOneOf(expr->kind, ExprKind::Construct, ExprKind::Splat, ExprKind::Conditional);
}

class PrecisionSettler {
 public:
  explicit PrecisionSettler(Module& module) : module_(module), b_(module) {}

  void run() {
    for (Variable* global : module_.globals) {
      const Variable* texture = global->binding != nullptr ? global->binding->pairedTexture : nullptr;
      if (texture != nullptr && texture->declared != nullptr)
        global->minPrecision = hasMinPrecision(texture->declared->type->withoutArrays()->element);
    }
    const size_t count = module_.functions.size();
    for (size_t index = 0; index < count; ++index) {
      const Block& body = module_.functions[index]->body;
      narrowTemporaries(body);
      forEachRootExpr(body, [&](Expr*& root, bool) { settle(root); });
    }
    // Callees come first.
    std::ranges::rotate(module_.functions, module_.functions.begin() + static_cast<ptrdiff_t>(count));
  }

 private:
  static void narrowTemporaries(const Block& body) {
    const VariableSet written = writtenVariables(body);
    forEachOuterStmt(body, [&](Stmt& stmt) {
      Variable* local = stmt.variable;
      if (local != nullptr && local->generated && local->initialiser != nullptr && !written.contains(local))
        local->minPrecision |= local->initialiser->minPrecision;
    });
  }

  /// Returns the precision that ESSL gives the expression.
  Precision settle(Expr* expr) {
    HLSL2X_ENSURE_STACK(settle(expr));
    llvm::SmallVector<Precision, 4> operands;
    for (Expr* operand : expr->operands) operands.push_back(settle(operand));
    const std::optional<Precision> fixed = fixedPrecision(*expr, operands);
    const Precision result = fixed ? *fixed : settleOperation(*expr, operands);
    return hasPrecision(expr->type) || expr->type->withoutArrays()->isResource() ? result : Precision::None;
  }

  /// For the nodes whose precision is not that of an operation on their operands.
  std::optional<Precision> fixedPrecision(Expr& expr, llvm::ArrayRef<Precision> operands) {
    if (expr.is(ExprKind::Variable)) return declaredAs(isMediump(*expr.variable) || isSampleIndex(expr.variable));
    if (expr.is(ExprKind::Member)) return declaredAs(expr.operand(0)->type->record->fields[expr.field].minPrecision);
    if (expr.is(ExprKind::Call)) return declaredAs(expr.function->minPrecision);
    if (expr.is(ExprKind::Assign) && expr.binary != BinaryOp::None && operands[0] == Precision::Medium &&
        operands[1] != Precision::High && !expr.operand(1)->minPrecision)
      convert(expr.operand(1), Precision::High);
    if (isAccess(&expr) || expr.is(ExprKind::Assign) || isIncrement(&expr)) return operands.front();
    if (expr.is(BinaryOp::Comma)) return operands.back();
    if (expr.is(ExprKind::Construct) && expr.type->isStruct()) return Precision::None;
    if (!expr.is(ExprKind::Intrinsic)) return std::nullopt;
    if (llvm::is_contained(kNarrowResults, expr.intrinsic)) return Precision::Medium;
    if (takesTexOperands(expr.intrinsic) || readsInterpolant(&expr)) return operands.front();
    if (isIn(expr.intrinsic, Family::Math | Family::Geometric | Family::Derivative | Family::WaveValue | Family::Quad))
      return std::nullopt;
    return Precision::High;
  }

  Precision settleOperation(Expr& expr, llvm::ArrayRef<Precision> operands) {
    // The count of a shift has no part in its precision, and that of a lane's index is not to be relied on.
    const bool onlyFirstCounts = (expr.is(ExprKind::Binary) && isShift(expr.binary)) ||
                                 expr.is(Intrinsic::WaveReadLaneAt) || expr.is(Intrinsic::QuadReadLaneAt);
    if (onlyFirstCounts && operands.front() != Precision::None) operands = operands.take_front(1);
    Precision highest = Precision::None;
    for (const Precision each : operands) highest = higherOf(highest, each);

    if (expr.minPrecision && !isExact(&expr) && !expr.is(ExprKind::Convert) && !expr.is(ExprKind::Unary)) {
      for (const auto [operand, precision] : llvm::zip(expr.operands, operands))
        if (precision == Precision::High) convert(operand, Precision::Medium);
      return highest == Precision::None ? highest : Precision::Medium;
    }
    if (expr.minPrecision || highest != Precision::Medium) return highest;
    const auto isKept = [](const auto& each) {
      return std::get<1>(each) == Precision::Medium || fitsMedium(std::get<0>(each));
    };
    if (isExact(&expr) && llvm::all_of(llvm::zip(expr.operands, operands), isKept)) return highest;
    const bool shiftsLiteral = onlyFirstCounts && operands.front() == Precision::None;
    convert(expr.operand(shiftsLiteral ? 0 : llvm::find(operands, Precision::Medium) - operands.begin()),
            Precision::High);
    return Precision::High;
  }

  /// A constructor keeps the precision of its operand, so only a variable or a function can change it.
  void convert(Expr*& value, Precision precision) {
    HLSL2X_ENSURE_STACK(convert(value, precision));
    if (value->is(ExprKind::Splat)) return convert(value->operand(0), precision);
    const bool narrows = precision == Precision::Medium;
    Function*& function = conversions_[{value->type, narrows ? 1 : 0}];
    b_.at(value);
    if (function == nullptr) {
      function = module_.addFunction(narrows ? "hlsl_mediump" : "hlsl_highp", value->type, b_.range);
      Variable* parameter = b_.addParameter(function, "a", value->type);
      function->minPrecision = parameter->minPrecision = narrows;
      function->defined = true;
      function->body = {b_.statement(StmtKind::Return, b_.use(parameter))};
    }
    value = b_.call(function, value);
  }

  Module& module_;
  Builder b_;
  llvm::DenseMap<std::pair<const Type*, unsigned>, Function*> conversions_;
};

}  // namespace

bool hasPrecision(const Type* type) {
  type = type->withoutArrays();
  return type->isNumeric() && type->scalar != ScalarKind::Bool;
}

bool isMediump(const Variable& variable) {
  const bool isBuiltIn =
      variable.varying != nullptr && !isOneOf(variable.varying->systemValue, SystemValue::None, SystemValue::Target);
  return variable.minPrecision && !isBuiltIn;
}

void settlePrecision(lower::Context& context) {
  Module& module = context.module;
  const bool hasNarrowValues = module.hasMinPrecision || llvm::any_of(module.globals, isSampleIndex) ||
                               llvm::any_of(kNarrowResults, [&](Intrinsic each) { return module.hasIntrinsic(each); });
  if (hasNarrowValues) PrecisionSettler(module).run();
}

}  // namespace hlsl2x::glsl
