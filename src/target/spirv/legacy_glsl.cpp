#include "target/spirv/legacy_glsl.h"

#include "ir/queries.h"
#include "ir/walk.h"
#include "target/spirv/intrinsics.h"
#include "target/spirv/messages.h"

namespace hlsl2x::spirv {
namespace {

using ir::BinaryOp;
using ir::Expr;
using ir::ExprKind;
using ir::Intrinsic;

bool usesBits(const Expr& expr) {
  if (expr.is(ExprKind::Unary)) return expr.unary == ir::UnaryOp::Complement;
  if (expr.is(ExprKind::Binary) || expr.is(ExprKind::Assign))
    return expr.binary >= BinaryOp::ShiftLeft && expr.binary <= BinaryOp::Xor && ir::isInteger(expr.type->scalar);
  return expr.is(ExprKind::Intrinsic) && expr.intrinsic >= Intrinsic::Bitcast &&
         expr.intrinsic <= Intrinsic::ReverseBits;
}

/// What the node needs that the version does not have, or null.
const char* lackedBy(const Expr& expr, bool es) {
  const ir::Type* type = expr.type;
  if (usesBits(expr)) return "operations on bits";
  // A literal index is written as an int.
  if (type->isNumeric() && !expr.is(ExprKind::Literal) && type->scalar != ir::ScalarKind::Bool &&
      type->scalar != ir::ScalarKind::Int && type->scalar != ir::ScalarKind::Float)
    return "numbers other than int and float";
  if (type->is(ir::ObjectKind::Texture) && (type->object.writable() || type->object.multisampled ||
                                            type->object.arrayed || ir::texelKind(type) != ir::ScalarKind::Float))
    return "writable, multisampled, layered or integer textures";
  if (expr.is(Intrinsic::Gather)) return "gathers";
  if (!es) return nullptr;
  if (type->isMatrix() && type->rows != type->columns) return "matrices that are not square";
  const bool isWholeArray = expr.is(ExprKind::Construct) || expr.is(ExprKind::Zero) || expr.is(ExprKind::Assign);
  return type->isArray() && isWholeArray ? "values of whole arrays" : nullptr;
}

}  // namespace

bool isLegacyGlsl(const Options& options) {
  const unsigned version = options.openGl.version;
  return version != 0 &&
         ((options.target == Target::Glsl && version < 130) || (options.target == Target::Essl && version < 300));
}

std::string legacyBody(const Expr& use) {
  const bool integers = use.type->isNumeric() && ir::isInteger(use.type->scalar);
  switch (use.intrinsic) {
    case Intrinsic::Trunc: return "return select(a < 0, ceil(a), floor(a));";
    case Intrinsic::Round: return "T up = floor(a + 0.5); return select(up - a == 0.5, 2 * floor(up * 0.5), up);";
    case Intrinsic::Sinh: return "return (exp(a) - exp(-a)) * 0.5;";
    case Intrinsic::Cosh: return "return (exp(a) + exp(-a)) * 0.5;";
    case Intrinsic::Tanh: return "return 1 - 2 / (exp(2 * a) + 1);";
    case Intrinsic::IsNan: return "return a != a;";
    case Intrinsic::IsInf: return "return and(a != 0, a * 2 == a);";
    case Intrinsic::IsFinite: return "return !or(isnan(a), isinf(a));";
    case Intrinsic::DdxCoarse:
    case Intrinsic::DdxFine: return "return ddx(a);";
    case Intrinsic::DdyCoarse:
    case Intrinsic::DdyFine: return "return ddy(a);";
    case Intrinsic::Abs: return integers ? "return select(a < 0, -a, a);" : "";
    case Intrinsic::Min: return integers ? "return select(a < b, a, b);" : "";
    case Intrinsic::Max: return integers ? "return select(a > b, a, b);" : "";
    case Intrinsic::Clamp: return integers ? "return min(max(a, b), c);" : "";
    default: return missingBody(use);
  }
}

void checkLegacyGlsl(lower::Context& context) {
  const bool es = context.options.target == Target::Essl;
  const ir::EntryPoint& entry = *context.module.entryPoints.front();
  const char* version = es ? "GLSL ES 1.00" : "GLSL 1.20";
  if (entry.stage != Stage::Vertex && entry.stage != Stage::Pixel)
    context.diagnostics.fatal(entry.function->range, NotInLegacyGlsl, version, describe(entry.stage) + " shaders");
  ir::forEachExpr(context.module, [&](Expr*& expr) {
    if (const char* lacked = lackedBy(*expr, es))
      context.diagnostics.fatal(expr->range, NotInLegacyGlsl, version, lacked);
  });
}

}  // namespace hlsl2x::spirv
