// Members, swizzles and subscripts.

#include "ir/queries.h"
#include "sema/builtins.h"
#include "sema/conversions.h"
#include "sema/dxc_rules.h"
#include "sema/expressions.h"
#include "sema/lookup.h"
#include "sema/observer.h"
#include "sema/templates.h"
#include "sema/types.h"

namespace hlsl2x::sema {
namespace {

using ir::ObjectKind;
using ir::ScalarKind;
using Components = llvm::SmallVector<uint8_t, 4>;

HLSL2X_ERROR(BadSwizzle, "swizzle", "'{0}' is not a swizzle: use up to four of 'xyzw', or of 'rgba'");
HLSL2X_ERROR(BadMatrixSwizzle, "swizzle",
             "'{0}' is not a matrix swizzle: use up to four of '_m00' to '_m33', or of '_11' to '_44'");
HLSL2X_ERROR(SwizzleOutOfRange, "swizzle", "'{0}' names a component that '{1}' does not have");
HLSL2X_ERROR(LongSwizzle, "swizzle", "'{0}' has more than four components, so it has no swizzles; use a subscript");

HLSL2X_ERROR(NotABase, "not-a-base", "'{0}' is not a base of '{1}'");
HLSL2X_ERROR(NotIndexable, "subscript", "a '{0}' cannot be subscripted");
HLSL2X_ERROR(BadIndex, "subscript", "an index must be a number, not '{0}'");
HLSL2X_ERROR(IndexOutOfRange, "index-out-of-range", "index {0} is outside '{1}'");
HLSL2X_ERROR(HeapNeedsType, "heap-element", "assign an element of a descriptor heap to a resource before using it");
HLSL2X_ERROR(HeapNeedsModel, "shader-model", "'{0}' needs shader model 6.6 or later");
HLSL2X_WARNING(ToleratedIndex, "array-bounds", "index {0} is outside '{1}'");

std::optional<Components> parseSwizzle(llvm::StringRef text) {
  const llvm::StringRef letters = text.front() >= 'w' ? "xyzw" : "rgba";
  Components components;
  for (const char letter : text) {
    const size_t index = letters.find(letter);
    if (index == llvm::StringRef::npos || components.size() == 4) return std::nullopt;
    components.push_back(index);
  }
  return components;
}

std::optional<Components> parseMatrixSwizzle(llvm::StringRef text) {
  const bool fromZero = text.starts_with("_m");
  const char first = fromZero ? '0' : '1';
  Components components;
  while (!text.empty()) {
    if (!text.consume_front(fromZero ? "_m" : "_") || text.size() < 2 || components.size() == 4) return std::nullopt;
    const unsigned row = text[0] - first;
    const unsigned column = text[1] - first;
    if (row > 3 || column > 3) return std::nullopt;
    components.push_back(row * 4 + column);
    text = text.drop_front(2);
  }
  return components;
}

ir::Expr* selectComponents(Context& cx, ir::Expr* object, const syntax::Expr& member) {
  const llvm::StringRef text = member.name->text();
  const ir::Type* type = object->type;
  if (type->isLongVector()) return cx.fail(member.location, LongSwizzle, type);
  const std::optional<Components> components = type->isMatrix() ? parseMatrixSwizzle(text) : parseSwizzle(text);
  if (!components) return cx.fail(member.location, type->isMatrix() ? BadMatrixSwizzle : BadSwizzle, text);
  if (llvm::any_of(*components, [&](uint8_t each) { return each / 4 >= type->rows || each % 4 >= type->columns; }))
    return cx.fail(member.location, SwizzleOutOfRange, text, settledType(object));

  ir::Builder build = cx.at(member.range);
  if (!type->isMatrix()) return build.swizzle(object, *components);
  ir::Expr* swizzle =
      build.make(ir::ExprKind::MatrixSwizzle, ir::scalarOrVectorType(type->scalar, components->size()), {object});
  swizzle->components = {};
  llvm::copy(*components, swizzle->components.begin());
  return swizzle;
}

ir::Expr* convertIndex(Context& cx, ir::Expr* index) {
  if (isError(index)) return index;
  if (!isArithmetic(index->type) || index->type->components() != 1 || isScopedEnum(cx, index->type))
    return cx.fail(index->range, BadIndex, index->type);
  const ScalarKind kind = index->type->scalar;
  return coerce(cx, index, ir::isSigned(kind) || isLiteral(kind) ? ir::intType() : ir::uintType());
}

/// Where an index out of range is let pass, its result is undefined, and it becomes one that every target accepts.
ir::Expr* checkRange(Context& cx, const ir::Type* type, ir::Expr* index, bool beforeMember, bool isField = true) {
  if (isError(index) || type->isObject() || (type->isArray() && type->length == 0)) return index;
  const int64_t size = type->isScalar() ? 1 : ir::partCount(type);
  const std::optional<int64_t> value = knownInteger(index);
  if (!value || (*value >= 0 && *value < size)) return index;

  const bool unchecked = beforeMember || (type->isArray() && size == 1 && (isField || !followsDxc(cx)));
  const DiagnosticKind& kind =
      unchecked || (type->isArray() && cx.version() <= kHlsl2016) ? ToleratedIndex : IndexOutOfRange;
  if (!cx.isUnevaluated && (!unchecked || cx.options.convention == Convention::Native)) {
    const Report fault{&kind, index->range, formatDiagnostic(kind, {*value, type})};
    if (cx.body)
      cx.body->faultsIfReached.push_back(fault);
    else
      cx.report(fault);
  }
  return cx.at(index->range).i32(std::clamp<int64_t>(*value, 0, size - 1));
}

bool isPatch(const ir::Type* type) { return type->is(ObjectKind::InputPatch) || type->is(ObjectKind::OutputPatch); }

/// The tree gives a matrix of one column scalars as rows, where HLSL has vectors of one.
bool isThinRow(const ir::Expr* value) {
  return value->type->isScalar() && value->is(ir::ExprKind::Index) && value->operand(0)->type->isMatrix();
}

bool hasElements(const ir::Expr* value) {
  const ir::Type* type = value->type;
  if (type->is(ObjectKind::StructuredBuffer)) return type->object.access < ir::Access::Append;
  return type->isArray() || type->isVector() || type->isMatrix() || isPatch(type) || isThinRow(value);
}

ir::Expr* subscript(Context& cx, ir::Expr* base, const syntax::Expr& expr, bool beforeMember = false) {
  ir::Builder build = cx.at(expr.range);
  ir::Expr* index = analyseExpr(cx, *expr.operands[1]);
  if (isError(base) || isError(index)) return build.error();
  if (base->type->is(ObjectKind::Texture)) return selectTexel(cx, base, index, "", nullptr, expr.range);
  if (!hasElements(base)) {
    if (base->type == cx.heapResource) return cx.fail(expr.location, HeapNeedsType);
    ir::Expr* call = callOperator(cx, expr, syntax::Operator::Subscript, {base, index});
    return call ? call : cx.fail(expr.location, NotIndexable, settledType(base));
  }

  index = checkRange(cx, base->type, convertIndex(cx, index), beforeMember, !base->is(ir::ExprKind::Variable));
  if (isError(index)) return index;
  if (!base->type->isScalar()) return build.index(base, index);
  if (ir::hasSideEffects(index)) base->operand(1) = build.binary(ir::BinaryOp::Comma, index, base->operand(1));
  return base;
}

/// `ResourceDescriptorHeap[i]` or `SamplerDescriptorHeap[i]`, or null for any other subscript.
ir::Expr* indexHeap(Context& cx, const syntax::Expr& base, const syntax::Expr& expr) {
  if (!base.is(syntax::ExprKind::Name)) return nullptr;
  const llvm::StringRef name = base.name->text();
  const bool isSampler = name == "SamplerDescriptorHeap";
  if ((!isSampler && name != "ResourceDescriptorHeap") || lookup(cx, *base.name).symbol) return nullptr;

  if (followsDxc(cx) && !cx.hasModel(kShaderModel6_6)) return cx.fail(base.range, HeapNeedsModel, name);
  const ir::Type*& type = isSampler ? cx.heapSampler : cx.heapResource;
  if (!type) type = cx.module.addStruct(cx.module.arena.save(name + "[]"))->type;
  ir::Expr* index = convert(cx, analyseExpr(cx, *expr.operands[1]), ir::uintType());
  ir::Builder build = cx.at(expr.range);
  return isError(index) ? index : build.intrinsic(ir::Intrinsic::HeapResource, type, {index, build.boolean(false)});
}

/// `texture.mips[level][position]` or `texture.sample[index][position]`, or null for any other subscript.
ir::Expr* indexTwice(Context& cx, const syntax::Expr& inner, const syntax::Expr& expr) {
  if (!inner.is(syntax::ExprKind::Index)) return nullptr;
  const syntax::Expr& member = withoutParentheses(*inner.operands[0]);
  if (!member.is(syntax::ExprKind::Member) || (member.name->text() != "mips" && member.name->text() != "sample"))
    return nullptr;
  ir::Expr* object = analyseExpr(cx, *member.operands[0]);
  if (!object->type->is(ObjectKind::Texture))
    return subscript(cx, subscript(cx, selectMember(cx, object, member), inner), expr);
  ir::Expr* selected = analyseExpr(cx, *inner.operands[1]);
  return selectTexel(cx, object, analyseExpr(cx, *expr.operands[1]), member.name->text(), selected, expr.range);
}

/// Whether each element or row of a cast to `view` is the same one of `whole`, or the first part of it.
bool keepsPositions(const ir::Type* whole, const ir::Type* view) {
  if (whole->isArray() && view->isArray())
    return whole->element == view->element && view->length != 0 && view->length < whole->length;
  return whole->isMatrix() && view->isMatrix() && view->columns > 1 && isPartialView(whole, view);
}

/// A row of `(float3x3)world` is taken from `world` itself, so that it can be written.
ir::Expr* indexCast(Context& cx, const syntax::Expr& base, const syntax::Expr& expr, bool beforeMember) {
  const ir::Type* view = resolveCompleteType(cx, *base.type).type;
  ir::Expr* whole = analyseExpr(cx, *base.operands[0]);
  if (!keepsPositions(whole->type, view)) return subscript(cx, cast(cx, whole, view, base.range), expr, beforeMember);
  ir::Expr* index = checkRange(cx, view, convertIndex(cx, analyseExpr(cx, *expr.operands[1])), beforeMember);
  ir::Builder build = cx.at(expr.range);
  return isError(index) ? index : build.convert(build.index(whole, index), ir::partType(view));
}

}  // namespace

ir::Expr* selectBase(Context& cx, ir::Expr* object, const ir::Type* base) {
  while (object->type != base) object = cx.at(object->range).member(object, 0);
  return object;
}

ir::Expr* selectField(Context& cx, ir::Expr* object, const Symbol& field, SourceRange where) {
  const ir::Type* owner = field.scope->record->type;
  if (const Symbol* holder = field.scope->record->holder; holder && object->type != owner)
    object = selectField(cx, object, *holder, where);
  ir::Builder build = cx.at(where);
  ir::Expr* member = build.member(selectBase(cx, object, owner), field.field);
  return field.bitField ? build.bitField(member, owner->record->fields[field.field].bitFields[*field.bitField])
                        : member;
}

Scope* memberScope(Context& cx, const ir::Type* type, const syntax::Name& name) {
  const Record* record = type->isStruct() ? cx.recordOf(type) : nullptr;
  if (!record) {
    if (type == cx.heapResource)
      cx.report(name.range(), HeapNeedsType);
    else
      reportUnknownMember(cx, name.last(), type);
    return nullptr;
  }
  if (!name.isQualified()) return record->members;

  const bool startsInside = lookupMember(record->members, name.parts.front().identifier, Want::Type) != nullptr;
  const InScope inside(cx, startsInside ? record->members : cx.scope);
  Scope* qualifier = lookup(cx, name).qualifier;
  if (!qualifier) return nullptr;
  if (qualifier->record == record || (qualifier->record && derivesFrom(type, qualifier->record->type)))
    return qualifier;
  cx.report(name.range(), NotABase, qualifier->prefix.rtrim(':'), type);
  return nullptr;
}

ir::Expr* selectMember(Context& cx, ir::Expr* object, const syntax::Expr& member) {
  if (cx.observer) [[unlikely]]
    cx.observer->selected(cx, *member.name, object->type);
  if (isError(object)) return object;
  if (object->type->isNumeric()) return selectComponents(cx, object, member);
  ir::Builder build = cx.at(member.range);
  if (member.name->text() == "Length" &&
      (isPatch(object->type) || (object->type->isArray() && cx.version() <= kHlsl2016)))
    return build.u32(object->type->isArray() ? object->type->length : object->type->object.parameter);

  object = unwrapBuffer(cx, object);
  Scope* scope = memberScope(cx, object->type, *member.name);
  if (!scope) return build.error();
  Symbol* symbol = lookupMember(scope, member.name->identifier());
  if (!symbol) {
    reportUnknownMember(cx, member.name->last(), object->type);
    return build.error();
  }
  if (symbol->is(SymbolKind::VariableTemplate) && member.name->last().hasArguments)
    symbol = instantiate(cx, *symbol->pattern, member.name->last());
  if (!symbol) return build.error();
  return symbol->is(SymbolKind::Field) ? selectField(cx, object, *symbol, member.range)
                                       : useSymbol(cx, *symbol, member.range);
}

ir::Expr* analyseMember(Context& cx, const syntax::Expr& expr) {
  const syntax::Expr& object = withoutParentheses(*expr.operands[0]);
  return selectMember(cx, object.is(syntax::ExprKind::Index) ? analyseIndex(cx, object, true) : analyseExpr(cx, object),
                      expr);
}

ir::Expr* analyseIndex(Context& cx, const syntax::Expr& expr, bool beforeMember) {
  const syntax::Expr& base = withoutParentheses(*expr.operands[0]);
  if (ir::Expr* resource = indexHeap(cx, base, expr)) return resource;
  if (ir::Expr* texel = indexTwice(cx, base, expr)) return texel;
  if (base.is(syntax::ExprKind::Cast) && base.type->modifiers.empty()) return indexCast(cx, base, expr, beforeMember);
  return subscript(cx, charactersOf(cx, analyseExpr(cx, base)), expr, beforeMember);
}

}  // namespace hlsl2x::sema
