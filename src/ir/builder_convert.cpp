// Builder::convert: HLSL's conversions, as the simplest nodes that express each.
#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/fold.h"
#include "ir/queries.h"

namespace hlsl2x::ir {
namespace {

bool isScalarOrEnum(const Type* type) { return type->isScalar() || type->isEnum(); }

/// Between two types of one shape.
Expr* convertKind(Builder& b, Expr* value, const Type* type) {
  if (value->type == type) return value;
  if (std::optional<Scalar> literal = literalValue(value))
    return b.literal(type, convertScalar(*literal, value->type->scalar, type->scalar));
  if (value->is(ExprKind::Splat)) return b.splat(convertKind(b, value->operand(0), scalarType(type->scalar)), type);
  if (value->is(ExprKind::Construct) &&
      llvm::all_of(value->operands, [](Expr* part) { return literalValue(part).has_value(); })) {
    ExprList parts;
    for (Expr* part : value->operands) parts.push_back(b.convert(part, type->scalar));
    return b.construct(type, parts);
  }
  return b.make(ExprKind::Convert, type, value);
}

Expr* truncateMatrix(Builder& b, Expr* value, const Type* type) {
  Block setup;
  Expr* whole = b.reusable(setup, value);
  Expr* corner =
      b.constructEach(type, [&](unsigned row) { return b.convert(b.part(b.clone(whole), row), partType(type)); });
  return b.sequence(std::move(setup), corner);
}

bool derivesFrom(const Type* type, const Type* base) {
  while (type != base && type->isStruct() && partCount(type) > 0 && type->record->fields[0].isBase)
    type = partType(type);
  return type == base;
}

bool hasBitFields(const Type* type) {
  return contains(type, [](const Type* part) {
    return part->isStruct() &&
           llvm::any_of(part->record->fields, [](const Field& field) { return !field.bitFields.empty(); });
  });
}

llvm::ArrayRef<BitField> bitFieldsOf(const Type* type, unsigned part) {
  if (!type->isStruct()) return {};
  return type->record->fields[part].bitFields;
}

/// In a cast, Direct3D reads and writes the whole word that holds a bit-field: `(uint)packed` is all its bits.
class WordCast {
 public:
  WordCast(Builder& b, Expr* value, const Type* type) : b_(b), type_(type), repeats_(leafCount(value->type) == 1) {
    split(b.reusable(setup_, value), std::max<uint64_t>(leafCount(type), 1));
  }

  Expr* finish() {
    Expr* result = join(type_);
    return b_.sequence(std::move(setup_), result);
  }

 private:
  void split(Expr* whole, uint64_t wanted) {
    const Type* type = whole->type;
    if (isScalarOrEnum(type) || type->isObject()) return leaves_.push_back(whole);
    for (unsigned index = 0; index < partCount(type) && leaves_.size() < wanted; ++index) {
      const llvm::ArrayRef<BitField> fields = bitFieldsOf(type, index);
      if (fields.empty()) split(b_.part(b_.clone(whole), index), wanted);
      for (const BitField& field : fields)
        if (!field.name.empty()) leaves_.push_back(b_.convert(b_.part(b_.clone(whole), index), field.type));
    }
  }

  Expr* take() { return repeats_ ? b_.clone(leaves_.front()) : leaves_[taken_++]; }

  Expr* join(const Type* type) {
    if (isScalarOrEnum(type) || type->isObject()) return b_.convert(take(), type);
    return b_.constructEach(type, [&](unsigned index) {
      const llvm::ArrayRef<BitField> fields = bitFieldsOf(type, index);
      if (fields.empty()) return join(partType(type, index));
      // The last field of a word overwrites the others.
      Expr* word = b_.zero(partType(type, index));
      for (const BitField& field : fields)
        if (!field.name.empty()) word = b_.convert(b_.convert(take(), field.type), word->type);
      return word;
    });
  }

  Builder& b_;
  const Type* type_;
  bool repeats_;
  Block setup_;
  ExprList leaves_;
  size_t taken_ = 0;
};

}  // namespace

Expr* Builder::convert(Expr* value, const Type* type) {
  const Type* from = value->type;
  if (from == type) return value;
  if (from->isError() || type->isError()) return error();

  if (isScalarOrEnum(from) && isScalarOrEnum(type)) return convertKind(*this, value, type);
  if (isScalarOrEnum(from) && type->isNumeric())
    return splat(convertKind(*this, value, scalarType(type->scalar)), type);
  if (from->isNumeric() && from->kind == type->kind && from->rows == type->rows && from->columns == type->columns)
    return convertKind(*this, value, type);
  if ((from->isVector() || from->isMatrix()) && (from->components() == 1 || isScalarOrEnum(type)))
    return convert(part(value, 0), type);
  if (from->isVector() && type->isVector() && type->columns < from->columns)
    return convert(slice(value, 0, type->columns), type);
  if (from->isMatrix() && type->isMatrix() && type->rows <= from->rows && type->columns <= from->columns)
    return truncateMatrix(*this, value, type);
  if (from->isMatrix() && from->rows == 1 && type->isVector()) return convert(part(value, 0), type);
  if (derivesFrom(from, type)) return convert(member(value, 0), type);
  if (value->is(ExprKind::Literal) && value->value.bits == 0) return zero(type);
  if (hasBitFields(from) || hasBitFields(type)) return WordCast(*this, value, type).finish();
  return make(ExprKind::Flatten, type, value);
}

}  // namespace hlsl2x::ir
