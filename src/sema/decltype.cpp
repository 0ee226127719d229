// `decltype`. HLSL cannot spell a reference, but `decltype` of a place is one, and libraries of traits tell it apart.
#include "ir/queries.h"
#include "sema/conversions.h"
#include "sema/expressions.h"
#include "sema/lookup.h"
#include "sema/types.h"
#include "syntax/parse.h"
#include "syntax/token.h"

namespace hlsl2x::sema {
namespace {

using syntax::ExprKind;

/// The field that a name or a member access means, or null.
const Symbol* fieldNamed(Context& cx, const syntax::Expr& operand, const ir::Expr* value) {
  if (value->is(ir::ExprKind::BitField)) value = value->operand(0);
  if (!value->is(ir::ExprKind::Member) || !(operand.is(ExprKind::Name) || operand.is(ExprKind::Member))) return nullptr;
  const Record* owner = cx.recordOf(value->operand(0)->type);
  const Symbol* symbol = owner ? owner->members->find(operand.name->identifier()) : nullptr;
  return symbol && symbol->is(SymbolKind::Field) ? symbol : nullptr;
}

/// The tree drops what changes nothing, such as `+x` or a cast to the same type, so the syntax must say.
bool mayNamePlace(const syntax::Expr& written) {
  const syntax::Expr& bare = withoutParentheses(written);
  return bare.is(ExprKind::Name) || bare.is(ExprKind::This) ||
         ((bare.is(ExprKind::Member) || bare.is(ExprKind::Index)) && !bare.operands[0]->is(ExprKind::Cast));
}

/// A resource variable cannot be assigned to, but its type is not const.
bool isConstPlace(const Context& cx, const ir::Expr* place) {
  const ir::Variable* root = ir::rootVariable(place);
  return !isWritable(cx, place) && !(isDescriptor(place->type) && root && root->storage == ir::Storage::Resource);
}

}  // namespace

const syntax::Expr* operandOfDecltype(const syntax::NamePart& part) {
  const bool isDecltype = part.identifier->keyword == static_cast<uint8_t>(syntax::TokenKind::Decltype);
  return isDecltype && part.arguments.size() == 1 ? part.arguments.front().value : nullptr;
}

bool usesDecltype(const Context& cx) {
  return cx.unit.identifiers.find("__decltype") || cx.unit.identifiers.find("decltype");
}

QualType declaredTypeOf(Context& cx, const syntax::Expr& operand) {
  const llvm::SaveAndRestore unevaluated(cx.isUnevaluated, true);
  ir::Expr* value = analyseExpr(cx, operand);
  QualType type{settledType(value)};
  // Unlike C++, HLSL makes an assignment a value.
  if (isError(value) || withoutParentheses(operand).is(ExprKind::Assign)) return type;
  if (const Symbol* field = fieldNamed(cx, operand, value)) return {.type = type.type, .isConst = field->type.isConst};

  ir::Block effects;
  const ir::Expr* place = placeAfterEffects(cx, value, effects);
  const bool isSwizzle = place->is(ir::ExprKind::Swizzle) || place->is(ir::ExprKind::MatrixSwizzle);
  if ((effects.empty() && !mayNamePlace(operand)) || !ir::isPlace(place) || (isSwizzle && repeatsComponent(place)))
    return type;
  type.isConst = isConstPlace(cx, place);
  const bool isOutput = place->is(ir::ExprKind::Variable) && place->variable->direction != ir::Direction::In;
  type.isReference = !operand.is(ExprKind::Name) || (isOutput && !type->isArray());
  return type;
}

}  // namespace hlsl2x::sema
