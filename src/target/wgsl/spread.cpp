#include "target/wgsl/spread.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include "ir/queries.h"

namespace hlsl2x::wgsl {

using namespace ir;

bool SpreadParts::hasParts(const Type* type) {
  if (!type->isStruct()) return type->isVector() || type->isArray();
  if (!fieldSums_.contains(type)) {
    uint64_t sum = 0;
    for (const Field& field : type->record->fields) sum += countOf(field.type);
    fieldSums_[type] = sum;
  }
  return fieldSums_[type] != 0 && fieldSums_[type] <= 64;
}

unsigned SpreadParts::countOf(const Type* type) {
  type = type->withoutArrays();
  return !hasParts(type) ? 1 : type->isStruct() ? fieldSums_[type] : type->columns;
}

uint64_t SpreadParts::maskOf(const Type* type) { return llvm::maxUIntN(countOf(type)); }

std::optional<unsigned> SpreadParts::firstOf(const Expr& access) {
  const Type* base = access.operand(0)->type;
  if (!hasParts(base) || (base->isVector() && !access.is(ExprKind::Swizzle))) return std::nullopt;
  if (access.is(ExprKind::Swizzle)) return access.components[0];
  unsigned first = 0;
  for (unsigned field = 0; access.is(ExprKind::Member) && field < access.field; ++field)
    first += countOf(partType(base, field));
  return first;
}

Spread SpreadParts::select(const Expr& access, Spread whole) {
  whole.varying &= maskOf(access.operand(0)->type);
  const std::optional<unsigned> first = whole.varying != 0 ? firstOf(access) : std::nullopt;
  if (!first) return whole.mixed();
  if (!access.is(ExprKind::Swizzle)) return {whole.varying >> *first & maskOf(access.type), true};
  Spread picked = {0, true};
  for (unsigned index = 0; index < access.type->columns; ++index)
    picked.varying |= (whole.varying >> access.components[index] & 1) << index;
  return picked;
}

Spread SpreadParts::construct(const Type* type, llvm::ArrayRef<Expr*> operands, llvm::ArrayRef<Spread> spreads) {
  Spread whole;
  unsigned first = 0;
  for (const auto [operand, spread] : llvm::zip(operands, spreads)) {
    const Spread part = {spread.varying & maskOf(operand->type), spread.doubted};
    whole |= hasParts(type) ? Spread{part.varying << first, part.doubted} : part.mixed();
    if (hasParts(type) && !type->isArray()) first += countOf(operand->type);
  }
  return whole;
}

Spread SpreadParts::afterStore(const Expr& place, Spread variable, Spread value) {
  if (!isAccess(&place)) return value;
  uint64_t replaced = maskOf(place.type);
  value.varying &= replaced;
  for (const Expr* step = &place; isAccess(step); step = step->operand(0)) {
    const std::optional<unsigned> first = firstOf(*step);
    value.varying = first ? value.varying << *first : value.mixed().varying & maskOf(step->operand(0)->type);
    replaced = first && !step->is(ExprKind::Index) ? replaced << *first : 0;
  }
  variable.varying &= maskOf(rootVariable(&place)->type) & ~replaced;
  return variable | value;
}

}  // namespace hlsl2x::wgsl
