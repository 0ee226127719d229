// `decltype`. HLSL cannot spell a reference, but `decltype` of a place is one, and libraries of traits tell it apart.
#include "ir/queries.h"
#include "sema/conversions.h"
#include "sema/expressions.h"
#include "sema/lookup.h"
#include "sema/types.h"
#include "support/platform/stack.h"
#include "syntax/parse.h"
#include "syntax/token.h"

namespace hlsl2x::sema {
namespace {

using syntax::ExprKind;

HLSL2X_ERROR(ScalarMember, "swizzle", "in a template's declaration, a '{0}' has no member '{1}'");

/// Traits tell a vector from a scalar by asking for `decltype(value.x)`, which DXC refuses for a scalar in a template.
ir::Expr* analyseOperand(Context& cx, const syntax::Expr& operand) {
  if (!operand.is(ExprKind::Member) || cx.body || cx.scope->horizon == UINT32_MAX) return analyseExpr(cx, operand);
  ir::Expr* object = analyseExpr(cx, *operand.operands[0]);
  if (object->type->isScalar())
    return cx.fail(operand.location, ScalarMember, settledType(object), operand.name->text());
  return selectMember(cx, object, operand);
}

/// The field that a name or a member access means, or null.
const Symbol* fieldNamed(Context& cx, const syntax::Expr& operand, const ir::Expr* value) {
  if (value->is(ir::ExprKind::BitField)) value = value->operand(0);
  if (!value->is(ir::ExprKind::Member) || !(operand.is(ExprKind::Name) || operand.is(ExprKind::Member))) return nullptr;
  const Record* owner = cx.recordOf(value->operand(0)->type);
  const Symbol* symbol = owner ? owner->members->find(operand.name->identifier()) : nullptr;
  return symbol && symbol->is(SymbolKind::Field) ? symbol : nullptr;
}

/// The place that an expression names, or null. The tree drops what changes nothing, such as `+x`, so the syntax
/// counts.
const ir::Expr* placeNamed(const syntax::Expr& written, const ir::Expr* value) {
  HLSL2X_ENSURE_STACK(placeNamed(written, value));
  const syntax::Expr& bare = withoutParentheses(written);
  if (bare.is(ExprKind::Conditional) && value->is(ir::ExprKind::Conditional))
    return placeNamed(*bare.operands[2], value->operand(2)) ? placeNamed(*bare.operands[1], value->operand(1))
                                                            : nullptr;
  const bool updates = value->is(ir::ExprKind::Assign) ? value->binary != ir::BinaryOp::None
                                                       : ir::isIncrement(value) && !ir::isPostfix(value);
  if (updates) return value->operand(0);
  if (!isOneOf(bare.kind, ExprKind::Name, ExprKind::This, ExprKind::Member, ExprKind::Index, ExprKind::Cast))
    return nullptr;
  if (isOneOf(value->kind, ir::ExprKind::Swizzle, ir::ExprKind::MatrixSwizzle) && repeatsComponent(value))
    return nullptr;
  const bool isElement = value->is(ir::ExprKind::Index) && value->operand(0)->type->isArray();
  return isElement || ir::isPlace(value) ? value : nullptr;
}

/// A resource variable cannot be assigned to, but its type is not const.
bool isConstPlace(const Context& cx, const ir::Expr* place) {
  const ir::Variable* root = ir::rootVariable(place);
  return ir::isPlace(place) && !isWritable(cx, place) &&
         !(isDescriptor(place->type) && root && root->storage == ir::Storage::Resource);
}

}  // namespace

const syntax::Expr* operandOfDecltype(const syntax::NamePart& part) {
  const bool isDecltype = part.identifier->keyword == static_cast<uint8_t>(syntax::TokenKind::Decltype);
  return isDecltype && part.arguments.size() == 1 ? part.arguments.front().value : nullptr;
}

QualType declaredTypeOf(Context& cx, const syntax::Expr& operand) {
  const llvm::SaveAndRestore unevaluated(cx.isUnevaluated, true);
  const ir::Expr* value = analyseOperand(cx, operand);
  QualType type{settledType(value)};
  if (isError(value)) return type;
  if (const Symbol* field = fieldNamed(cx, operand, value)) return {.type = type.type, .isConst = field->type.isConst};

  const ir::Expr* place = placeNamed(operand, value);
  if (!place) return type;
  type.isConst = isConstPlace(cx, place);
  const bool isOutput = place->is(ir::ExprKind::Variable) && place->variable->direction != ir::Direction::In;
  type.isReference = !operand.is(ExprKind::Name) || (isOutput && isArithmetic(type.type));
  return type;
}

}  // namespace hlsl2x::sema
