// Constructors and lists in braces. HLSL flattens both, so their nesting need not follow the type's.
#include "sema/conversions.h"
#include "sema/expressions.h"
#include "sema/types.h"

namespace hlsl2x::sema {
namespace {

using Operands = llvm::MutableArrayRef<ir::Expr*>;

HLSL2X_ERROR(WrongCount, "initialiser-count", "too {0} elements for '{1}': it takes {2}, and here are {3}");
HLSL2X_ERROR(UnevenCount, "initialiser-count", "{0} elements do not make a whole number of '{1}'");
HLSL2X_ERROR(LeafMismatch, "initialiser-type", "these elements do not have the types that '{0}' needs");
HLSL2X_ERROR(NoConstructor, "constructor",
             "only scalars, vectors and matrices have constructors; initialise '{0}' with braces");
HLSL2X_WARNING(CommaInInitialiser, "comma-in-init",
               "this is a comma expression, which gives only its last value; was a constructor meant?");

/// Takes from `rest` the operands that make up exactly one value of the type, if they end where its parts do.
bool skipAligned(const Context& cx, const ir::Type* type, Operands& rest) {
  if (!rest.empty() && (rest.front()->type == type || (type->isObject() && canConvert(cx, rest.front()->type, type)))) {
    rest = rest.drop_front();
    return true;
  }
  if (isArithmetic(type)) {
    unsigned taken = 0;
    for (; taken < type->components() && !rest.empty() && isArithmetic(rest.front()->type); rest = rest.drop_front())
      taken += rest.front()->type->components();
    return taken == type->components();
  }
  if (!type->isArray() && !type->isStruct()) return false;
  for (unsigned index = 0; index < ir::partCount(type); ++index) {
    if (type->isStruct() && !type->record->fields[index].bitFields.empty()) return false;
    if (!skipAligned(cx, ir::partType(type, index), rest)) return false;
  }
  return true;
}

ir::Expr* assembleNumeric(Context& cx, const ir::Type* type, Operands parts, SourceRange where) {
  if (parts.size() == 1 && canConvert(cx, parts[0]->type, type, Conversion::Explicit) &&
      !(type->isMatrix() && parts[0]->type->isMatrix() && parts[0]->type->rows != type->rows))
    return coerce(cx, parts[0], type);
  for (ir::Expr*& part : parts) part = coerce(cx, part, type->scalar);
  const auto all = [&](auto test) {
    return llvm::all_of(parts, [&](const ir::Expr* part) { return test(part->type); });
  };
  const bool direct = type->isMatrix() ? all([](const ir::Type* part) { return part->isScalar(); }) ||
                                             all([&](const ir::Type* part) { return part == ir::partType(type); })
                                       : all([](const ir::Type* part) { return !part->isMatrix(); });
  ir::Builder build = cx.at(where);
  return direct ? build.construct(type, parts) : build.make(ir::ExprKind::Flatten, type, parts);
}

/// Builds the value that `skipAligned` found.
ir::Expr* assembleAligned(Context& cx, const ir::Type* type, Operands& rest, SourceRange where) {
  const Operands start = rest;
  if (isArithmetic(type)) {
    skipAligned(cx, type, rest);
    return assembleNumeric(cx, type, start.drop_back(rest.size()), where);
  }
  if (!rest.empty() && (rest.front()->type == type || type->isObject())) {
    rest = rest.drop_front();
    return coerce(cx, start.front(), type);
  }
  ir::ExprList parts;
  for (unsigned index = 0; index < ir::partCount(type); ++index)
    parts.push_back(assembleAligned(cx, ir::partType(type, index), rest, where));
  return cx.at(where).make(ir::ExprKind::Construct, type, parts);
}

ir::Expr* assembleFlat(Context& cx, const ir::Type* type, Operands operands, SourceRange where) {
  LeafRuns source, target;
  for (const ir::Expr* operand : operands) appendLeaves(operand->type, source);
  appendLeaves(type, target);
  if (!leavesConvert(source, target)) return cx.fail(where, LeafMismatch, type);

  // A literal takes the kind of the leaf that it initialises.
  const LeafRun* run = target.begin();
  uint64_t position = 0;
  for (ir::Expr*& operand : operands) {
    if (isLiteral(operand->type)) {
      for (; position >= run->count; ++run) position -= run->count;
      operand = operand->type->isScalar() ? settleAs(cx, operand, run->type->scalar) : settle(cx, operand);
    }
    position += ir::leafCount(operand->type);
  }
  return cx.at(where).make(ir::ExprKind::Flatten, type, operands);
}

ir::Expr* assemble(Context& cx, const ir::Type* type, Operands operands, SourceRange where) {
  if (type->isError() || llvm::any_of(operands, isError)) return cx.at(where).error();
  uint64_t count = 0;
  for (ir::Expr*& operand : operands) {
    if (isConstantBuffer(operand->type) && !containsResource(type)) operand = unwrapBuffer(cx, operand);
    count += isHeapElement(cx, operand->type) ? 1 : ir::leafCount(operand->type);
  }
  if (type->isArray() && type->length == 0) {
    const uint64_t each = ir::leafCount(type->element);
    if (each == 0 || count == 0 || count % each != 0) return cx.fail(where, UnevenCount, count, type->element);
    type = checkedArrayType(cx, type->element, count / each, where);
    if (type->isError()) return cx.at(where).error();
  }
  const uint64_t wanted = ir::leafCount(type);
  if (count != wanted) return cx.fail(where, WrongCount, count < wanted ? "few" : "many", type, wanted, count);

  Operands rest = operands;
  if (!skipAligned(cx, type, rest) || !rest.empty()) return assembleFlat(cx, type, operands, where);
  return assembleAligned(cx, type, operands, where);
}

void gatherItems(Context& cx, const syntax::Expr& list, ir::ExprList& items) {
  for (const syntax::Expr* item : list.operands) {
    if (item->is(syntax::ExprKind::List))
      gatherItems(cx, *item, items);
    else
      items.push_back(analyseExpr(cx, *item));
  }
}

}  // namespace

ir::Expr* construct(Context& cx, const ir::Type* type, Operands arguments, SourceRange where) {
  if (type->is(ir::ObjectKind::BufferPointer) && arguments.size() == 1 && arguments[0]->type != type) {
    ir::Expr* address = convert(cx, arguments[0], ir::scalarType(ir::ScalarKind::UInt64));
    return isError(address) ? address : cx.at(where).intrinsic(ir::Intrinsic::PointerCast, type, {address});
  }
  const bool fromSeveral =
      arguments.size() == 1 && arguments[0]->type->isNumeric() && arguments[0]->type->components() > 1;
  if (type->isError() || type->isVector() || type->isMatrix() || (type->isScalar() && fromSeveral))
    return assemble(cx, type, arguments, where);
  if (arguments.empty() && (type->is(ir::ObjectKind::RayQuery) || type->is(ir::ObjectKind::HitObject)))
    return cx.at(where).zero(type);
  if (arguments.size() == 1) return cast(cx, arguments[0], type, where);
  return type->isScalar() ? assemble(cx, type, arguments, where) : cx.fail(where, NoConstructor, type);
}

ir::Expr* analyseInitialiser(Context& cx, const syntax::Expr& initialiser, const ir::Type* type) {
  if (initialiser.is(syntax::ExprKind::List)) {
    ir::ExprList items;
    gatherItems(cx, initialiser, items);
    return assemble(cx, type, items, initialiser.range);
  }
  const syntax::Expr& bare = withoutParentheses(initialiser);
  if (bare.is(syntax::ExprKind::Binary) && bare.op == syntax::Operator::Comma)
    cx.report(bare.location, CommaInInitialiser);
  ir::Expr* value = analyseExpr(cx, initialiser);
  if (type->isArray() && type->length == 0 && value->type->isArray() && value->type->length != 0)
    type = checkedArrayType(cx, type->element, value->type->length, initialiser.range);
  return convert(cx, value, type);
}

}  // namespace hlsl2x::sema
