#include "target/routes/spirv_cross/legacy_glsl.h"

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "target/routes/messages.h"
#include "target/spirv/intrinsics.h"

namespace hlsl2x::routes {
namespace {

using namespace spirv;
using ir::Expr;
using ir::ExprKind;
using ir::Intrinsic;
using ir::ScalarKind;
using ir::SystemValue;

bool usesBits(const Expr& expr) {
  if (expr.is(ExprKind::Unary)) return expr.unary == ir::UnaryOp::Complement;
  if (expr.is(ExprKind::Binary) || expr.is(ExprKind::Assign))
    return (ir::isShift(expr.binary) || ir::isBitwise(expr.binary)) && ir::isInteger(expr.type->scalar);
  return expr.is(ir::Family::Bits);
}

/// What the type needs that the version does not have, or null.
const char* lackedBy(const ir::Type* type, bool es) {
  const auto has = [&](auto test) { return ir::contains(type, test); };
  if (has([](const ir::Type* part) {
        return part->isNumeric() && part->scalar != ScalarKind::Bool && part->scalar != ScalarKind::Int &&
               part->scalar != ScalarKind::Float;
      }))
    return "numbers other than int and float";
  if (es && has([](const ir::Type* part) { return part->isMatrix() && part->rows != part->columns; }))
    return "matrices that are not square";
  if (type->is(ir::ObjectKind::ConstantBuffer)) return lackedBy(type->element, es);
  if (type->isResource() && type->element && !type->is(ir::ObjectKind::Texture)) return "storage buffers";
  const ir::Object& texture = type->object;
  const bool unusual =
      type->is(ir::ObjectKind::Texture) &&
      (texture.writable() || texture.multisampled || texture.arrayed || ir::texelKind(type) != ScalarKind::Float);
  return unusual ? "writable, multisampled, layered or integer textures" : nullptr;
}

const char* lackedBy(const Expr& expr, bool es) {
  if (usesBits(expr)) return "operations on bits";
  if (expr.is(Intrinsic::Gather) || expr.is(Intrinsic::TexelLoad)) return "loads or gathers of texels";
  const ir::Varying* varying = expr.is(ExprKind::Variable) ? expr.variable->varying : nullptr;
  if (es && varying && ir::isDepth(varying->systemValue)) return "depth output";
  const bool isWhole = expr.is(ExprKind::Construct) || expr.is(ExprKind::Zero) || expr.is(ExprKind::Assign);
  if (es && expr.type->isArray() && isWhole) return "values of whole arrays";
  // A literal index is written as an int.
  return expr.is(ExprKind::Literal) ? nullptr : lackedBy(expr.type, es);
}

/// gl_FragData always has four.
void widenTargets(ir::Module& module) {
  const ir::Type* float4 = ir::vectorType(ScalarKind::Float, 4);
  ir::Builder b(module);
  ir::forEachExpr(module, [&](Expr*& expr) {
    const ir::Varying* varying = expr->is(ExprKind::Variable) ? expr->variable->varying : nullptr;
    if (!varying || varying->systemValue != SystemValue::Target || expr->type->isArray() || expr->type == float4)
      return;
    expr->variable->type = float4;
    expr = b.at(expr).slice(b.use(expr->variable), 0, expr->type->columns);
  });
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

void prepareLegacyGlsl(lower::Context& context) {
  const bool es = context.options.target == Target::Essl;
  const ir::EntryPoint& entry = *context.module.entryPoints.front();
  const char* version = es ? "GLSL ES 1.00" : "GLSL 1.20";
  if (entry.stage != Stage::Vertex && entry.stage != Stage::Pixel)
    context.diagnostics.fatal(entry.function->range, NotInLegacyGlsl, version, describe(entry.stage) + " shaders");
  ir::forEachExpr(context.module, [&](Expr*& expr) {
    if (const char* lacked = lackedBy(*expr, es))
      context.diagnostics.fatal(expr->range, NotInLegacyGlsl, version, lacked);
  });
  // SPIRV-Cross spells a switch out only for ES.
  for (const ir::Function* function : context.module.functions)
    ir::forEachStmt(function->body, [&](ir::Stmt& stmt) {
      if (!es && stmt.is(ir::StmtKind::Switch))
        context.diagnostics.fatal(stmt.range, NotInLegacyGlsl, version, "switch");
    });
  widenTargets(context.module);
}

}  // namespace hlsl2x::routes
