#include "sema/dxc_constants.h"

#include "ir/queries.h"
#include "sema/dxc_rules.h"
#include "sema/expressions.h"

namespace hlsl2x::sema {
namespace {

HLSL2X_ERROR(NotConstantToDxc, "not-constant",
             "to DXC {0} is not a constant if it reads {1}; use an integer constant or a macro");

/// Beyond these the rule is waived, since a long chain of constants would be walked again for each link.
constexpr unsigned kMostNodes = 64;

/// The first thing in the value, or in the constants behind it, that DXC does not evaluate. Empty if there is none.
llvm::StringRef findOpaque(const ir::Expr* value, MayRead mayRead, unsigned& budget) {
  if (!value || budget == 0) return {};
  --budget;
  if (ir::isAccess(value)) return "a part of a vector, a matrix, an array or a struct";
  if (value->is(ir::ExprKind::Variable)) {
    if (!value->type->isScalar() && !value->type->isEnum()) return "a variable that is not a scalar";
    if (ir::isFloat(value->type->scalar) && mayRead == MayRead::OnlyIntegers) return "a floating-point variable";
    return findOpaque(value->variable->initialiser, mayRead, budget);
  }
  // Only the first operand of these is sure to be evaluated.
  const bool mayStop = value->is(ir::ExprKind::Conditional) || ir::isLogic(value);
  for (const ir::Expr* operand : value->operands.take_front(mayStop ? 1 : value->operands.size()))
    if (const llvm::StringRef found = findOpaque(operand, mayRead, budget); !found.empty()) return found;
  return {};
}

}  // namespace

std::optional<int64_t> strictConstant(Context& cx, ir::Expr* value, llvm::StringRef what, MayRead mayRead) {
  const std::optional<int64_t> result = constantInteger(cx, value, what);
  if (!result || !followsDxc(cx)) return result;
  if (!value->type->isScalar() && !value->type->isEnum()) {
    cx.report(value->range, NotConstantToDxc, what, "a vector or a matrix");
    return result;
  }
  // From 202x a float may be `constexpr`, which the tree does not tell from `const`.
  if (cx.version() > kHlsl2021) mayRead = MayRead::FloatsToo;
  unsigned budget = kMostNodes;
  if (const llvm::StringRef opaque = findOpaque(value, mayRead, budget); !opaque.empty())
    cx.report(value->range, NotConstantToDxc, what, opaque);
  return result;
}

}  // namespace hlsl2x::sema
