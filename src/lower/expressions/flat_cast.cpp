#include "lower/expressions/flat_cast.h"

#include <llvm/Support/MathExtras.h>

#include "ir/queries.h"
#include "lower/rewrites.h"
#include "support/internal_error.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

bool hasBitFields(const Type* type) {
  return type->isStruct() &&
         llvm::any_of(type->record->fields, [](const Field& field) { return !field.bitFields.empty(); });
}

/// Hands out the leaves of some values in order, splitting a value only when a request ends inside it.
class LeafSource {
 public:
  LeafSource(Builder& b, LeafCounts& counts, Block& setup, llvm::ArrayRef<Expr*> values, bool repeats)
      : b_(b), counts_(counts), setup_(setup), pending_(values.rbegin(), values.rend()), repeats_(repeats) {}

  Expr* take(const Type* type) {
    if (!repeats_ && counts_.of(type) != 0) {
      while (!type->isNumeric() && next()->type != type && !next()->type->isNumeric() && !next()->type->isObject() &&
             counts_.of(next()->type) > counts_.of(type))
        split();
      if (next()->type == type) return pending_.pop_back_val();
    }
    if (type->isStruct() || type->isArray() || type->isMatrix())
      return b_.constructEach(type, [&](unsigned index) { return takePart(type, index); });
    if (repeats_) return b_.convert(b_.clone(next()), type);
    return type->isVector() ? takeVector(type) : b_.convert(takeAtMost(1), type);
  }

 private:
  Expr* next() const {
    require(!pending_.empty(), "a flat cast has too few components");
    return pending_.back();
  }

  Expr* takePart(const Type* type, unsigned index) {
    const Type* part = partType(type, index);
    if (!type->isStruct() || type->record->fields[index].bitFields.empty()) return take(part);
    Expr* unit = nullptr;
    for (const BitField& field : type->record->fields[index].bitFields) {
      if (field.name.empty()) continue;
      Expr* bits = placeBits(b_, take(field.type), part, field.offset, field.width);
      unit = unit != nullptr ? b_.binary(BinaryOp::Or, unit, bits) : bits;
    }
    return unit != nullptr ? unit : b_.zero(part);
  }

  Expr* takeVector(const Type* type) {
    ExprList parts;
    for (unsigned missing = type->columns; missing > 0; missing -= parts.back()->type->columns)
      parts.push_back(b_.convert(takeAtMost(missing), type->scalar));
    return b_.construct(type, parts);
  }

  /// An object, a scalar, or a vector of up to `count` components.
  Expr* takeAtMost(unsigned count) {
    while (next()->type->isStruct() || next()->type->isArray() || next()->type->isMatrix()) split();
    Expr* value = pending_.pop_back_val();
    const unsigned size = value->type->columns;
    if (size <= count) return value;
    value = b_.reusable(setup_, value);
    pending_.push_back(b_.slice(b_.clone(value), count, size - count));
    return b_.slice(value, 0, count);
  }

  void split() {
    Expr* whole = b_.reusable(setup_, shortened(b_, setup_, pending_.pop_back_val()));
    const Type* type = whole->type;
    for (unsigned index = partCount(type); index-- > 0;) {
      if (!type->isStruct() || type->record->fields[index].bitFields.empty()) {
        pending_.push_back(b_.part(b_.clone(whole), index));
        continue;
      }
      for (const BitField& field : llvm::reverse(type->record->fields[index].bitFields))
        if (!field.name.empty()) pending_.push_back(b_.bitField(b_.part(b_.clone(whole), index), field));
    }
  }

  Builder& b_;
  LeafCounts& counts_;
  Block& setup_;
  ExprList pending_;  ///< Last first.
  bool repeats_;
};

bool hasOperandForEachPart(LeafCounts& counts, const Type* type, llvm::ArrayRef<Expr*> operands) {
  if (type->isScalar() || type->isObject() || hasBitFields(type) || operands.size() != partCount(type)) return false;
  return llvm::all_of(llvm::enumerate(operands), [&](auto operand) {
    return counts.of(operand.value()->type) == counts.of(partType(type, operand.index()));
  });
}

Expr* expand(Builder& b, LeafCounts& counts, const Type* type, llvm::MutableArrayRef<Expr*> operands) {
  if (operands.size() == 1 && operands[0]->type == type) return operands[0];
  if (hasOperandForEachPart(counts, type, operands))
    return b.constructEach(type,
                           [&](unsigned index) { return expand(b, counts, partType(type, index), operands[index]); });

  Block setup;
  const bool repeats = operands.size() == 1 && operands[0]->type->isScalar() && counts.of(type) != 1;
  const bool staysInOrder =
      !repeats && llvm::all_of(operands, [](const Expr* operand) { return operand->type->isScalar(); });
  if (repeats || (!staysInOrder && llvm::any_of(operands, hasSideEffects))) makeReusable(b, setup, operands);
  Expr* value = LeafSource(b, counts, setup, operands, repeats).take(type);
  return b.sequence(std::move(setup), value);
}

}  // namespace

Expr* placeBits(Builder& b, Expr* value, const Type* unit, unsigned offset, unsigned width) {
  Expr* bits = b.convert(value, unit);
  const uint64_t mask = llvm::maxUIntN(width);
  if (const std::optional<Scalar> literal = literalValue(bits))
    return b.integer(unit, static_cast<int64_t>((literal->bits & mask) << offset));
  if (offset + width < bitWidth(unit->scalar))
    bits = b.binary(BinaryOp::And, bits, b.integer(unit, static_cast<int64_t>(mask)));
  return offset != 0 ? b.binary(BinaryOp::ShiftLeft, bits, b.integer(unit, offset)) : bits;
}

Expr* expandFlatten(Builder& b, const Type* type, llvm::MutableArrayRef<Expr*> operands) {
  LeafCounts counts;
  return expand(b, counts, type, operands);
}

}  // namespace hlsl2x::lower
