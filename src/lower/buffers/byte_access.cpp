#include "lower/buffers/byte_access.h"

#include "ir/fold.h"
#include "ir/queries.h"
#include "lower/rewrites.h"

namespace hlsl2x::lower {
namespace {

using ir::BinaryOp;
using ir::Expr;
using ir::Intrinsic;
using ir::ScalarKind;
using link::Layout;

/// The parts of one value. They lie at constant distances from one run-time offset.
class ByteCursor {
 public:
  ByteCursor(ir::Builder& builder, ir::Block& block, MemoryUnit memory, const Layout& layout, Expr* offset)
      : b_(builder), block_(block), memory_(memory), single_(layout.type->isScalar() && layout.size <= 4) {
    const std::optional<int64_t> known = ir::evaluateInteger(offset);
    offset_ = known ? b_.u32(*known) : b_.convert(offset, ir::uintType());
    // A vector needs the offset only once, to find its first unit.
    consumesOffset_ = layout.type->isNumeric();
    if (!consumesOffset_) offset_ = b_.reusable(block_, offset_);
  }

  Expr* load(const Layout& layout, uint32_t at) {
    const ir::Type* type = layout.type;
    if (!link::hasBytes(layout)) return b_.zero(type);
    if (type->isScalar()) return loadScalar(type->scalar, at);
    if (type->isObject()) return b_.intrinsic(Intrinsic::PointerCast, type, loadScalar(ScalarKind::UInt64, at));
    if (type->isVector()) return loadVector(type, at, layout.stride);
    if (type->isArray() && layout.count > kMaxUnrolledElements) return loadByLoop(layout, at);
    return b_.constructEach(type, [&](unsigned part) {
      if (type->isStruct()) return load(*layout.members[part].layout, at + layout.members[part].offset);
      if (type->isArray()) return load(*layout.element, at + part * layout.stride);
      return loadVector(ir::partType(type), at + layout.offsetOfComponent(part, 0), layout.offsetOfComponent(0, 1));
    });
  }

  void store(const Layout& layout, uint32_t at, Expr* value) {
    const ir::Type* type = layout.type;
    if (!link::hasBytes(layout)) return;
    if (type->isScalar()) return storeScalar(at, value);
    if (type->isObject())
      return storeScalar(at, b_.intrinsic(Intrinsic::PointerCast, ir::scalarType(ScalarKind::UInt64), value));
    if (type->isArray() && layout.count > kMaxUnrolledElements) return storeByLoop(layout, at, value);
    if (type->isStruct()) value = shortened(b_, block_, value);
    for (unsigned index = 0; index < ir::partCount(type); ++index) {
      Expr* part = b_.part(b_.clone(value), index);
      if (type->isStruct())
        store(*layout.members[index].layout, at + layout.members[index].offset, part);
      else if (!type->isMatrix())
        store(*layout.element, at + index * layout.stride, part);
      else
        for (unsigned column = 0; column < type->columns; ++column)
          storeScalar(at + layout.offsetOfComponent(index, column), b_.part(b_.clone(part), column));
    }
  }

 private:
  Expr* unit(ScalarKind kind, uint32_t at) {
    const unsigned shift = kind == ScalarKind::UInt ? 2 : 1;
    if (const std::optional<ir::Scalar> known = ir::literalValue(offset_))
      return memory_(kind, b_.u32((known->bits >> shift) + (at >> shift)));
    Expr*& first = kind == ScalarKind::UInt ? firstWord_ : firstHalfWord_;
    if (first == nullptr) {
      first = b_.binary(BinaryOp::ShiftRight, consumesOffset_ ? offset_ : b_.clone(offset_), b_.u32(shift));
      if (single_) return memory_(kind, first);
      first = b_.use(b_.local(block_, shift == 2 ? "word" : "halfWord", ir::uintType(), first));
    }
    return memory_(kind, addOffset(b_, b_.clone(first), at >> shift));
  }

  Expr* fromBits(Expr* bits, ScalarKind kind) {
    return ir::isFloat(kind) ? b_.bitcast(bits, kind) : b_.convert(bits, kind);
  }

  Expr* loadScalar(ScalarKind kind, uint32_t at) {
    if (ir::bitWidth(kind) < 64) return fromBits(unit(ir::integerKind(ir::bitWidth(kind), false), at), kind);
    Expr* low = unit(ScalarKind::UInt, at);
    Expr* high = unit(ScalarKind::UInt, at + 4);
    if (kind == ScalarKind::Double) return b_.intrinsic(Intrinsic::MakeDouble, ir::scalarType(kind), {low, high});
    const ir::Type* wide = ir::scalarType(ScalarKind::UInt64);
    Expr* raised = b_.binary(BinaryOp::ShiftLeft, b_.convert(high, wide), b_.integer(wide, 32));
    return b_.convert(b_.binary(BinaryOp::Or, b_.convert(low, wide), raised), kind);
  }

  Expr* loadVector(const ir::Type* type, uint32_t at, uint32_t step) {
    const unsigned bits = ir::bitWidth(type->scalar);
    if (type->isScalar()) return loadScalar(type->scalar, at);
    if (bits == 64) return b_.constructEach(type, [&](unsigned i) { return loadScalar(type->scalar, at + i * step); });
    const ScalarKind kind = ir::integerKind(bits, false);
    Expr* units = b_.constructEach(ir::withScalar(type, kind), [&](unsigned i) { return unit(kind, at + i * step); });
    return fromBits(units, type->scalar);
  }

  void storeScalar(uint32_t at, Expr* value) {
    const ScalarKind kind = value->type->scalar;
    if (ir::bitWidth(kind) < 64) {
      const ScalarKind bits = ir::integerKind(ir::bitWidth(kind), false);
      Expr* place = unit(bits, at);
      block_.push_back(b_.store(place, ir::isFloat(kind) ? b_.bitcast(value, bits) : b_.convert(value, bits)));
    } else if (kind == ScalarKind::Double) {
      ir::Variable* low = b_.local(block_, "low", ir::uintType());
      ir::Variable* high = b_.local(block_, "high", ir::uintType());
      block_.push_back(
          b_.run(b_.intrinsic(Intrinsic::SplitDouble, ir::voidType(), {value, b_.use(low), b_.use(high)})));
      storeScalar(at, b_.use(low));
      storeScalar(at + 4, b_.use(high));
    } else {
      Expr* high = b_.binary(BinaryOp::ShiftRight, b_.clone(value), b_.integer(value->type, 32));
      storeScalar(at, b_.convert(value, ScalarKind::UInt));
      storeScalar(at + 4, b_.convert(high, ScalarKind::UInt));
    }
  }

  Expr* elementOffset(const Layout& array, uint32_t at, ir::Variable* index) {
    return addStrides(b_, addOffset(b_, b_.clone(offset_), at), b_.use(index), array.stride);
  }

  Expr* loadByLoop(const Layout& layout, uint32_t at) {
    ir::Variable* elements = b_.local(block_, "elements", layout.type);
    block_.push_back(b_.countedLoop(layout.count, [&](ir::Variable* index, ir::Block& body) {
      Expr* element = loadBytes(b_, body, memory_, *layout.element, elementOffset(layout, at, index));
      body.push_back(b_.store(b_.index(b_.use(elements), b_.use(index)), element));
    }));
    return b_.use(elements);
  }

  void storeByLoop(const Layout& layout, uint32_t at, Expr* value) {
    block_.push_back(b_.countedLoop(layout.count, [&](ir::Variable* index, ir::Block& body) {
      storeBytes(b_, body, memory_, *layout.element, elementOffset(layout, at, index), b_.index(value, b_.use(index)));
    }));
  }

  ir::Builder& b_;
  ir::Block& block_;
  const MemoryUnit memory_;
  const bool single_;  ///< The value is one unit.
  bool consumesOffset_ = false;
  Expr* offset_ = nullptr;
  Expr* firstWord_ = nullptr;
  Expr* firstHalfWord_ = nullptr;
};

}  // namespace

Expr* loadBytes(ir::Builder& builder, ir::Block& block, MemoryUnit memory, const Layout& layout, Expr* offset) {
  return ByteCursor(builder, block, memory, layout, offset).load(layout, 0);
}

void storeBytes(ir::Builder& builder, ir::Block& block, MemoryUnit memory, const Layout& layout, Expr* offset,
                Expr* value) {
  ByteCursor(builder, block, memory, layout, offset).store(layout, 0, value);
}

Expr* addOffset(ir::Builder& builder, Expr* value, uint32_t amount) {
  if (const std::optional<ir::Scalar> known = ir::literalValue(value)) return builder.u32(known->bits + amount);
  return amount == 0 ? value : builder.binary(BinaryOp::Add, value, builder.u32(amount));
}

Expr* addStrides(ir::Builder& builder, Expr* offset, Expr* index, uint32_t stride) {
  if (const std::optional<ir::Scalar> known = ir::literalValue(index))
    return addOffset(builder, offset, known->bits * stride);
  Expr* distance = builder.binary(BinaryOp::Multiply, builder.convert(index, ir::uintType()), builder.u32(stride));
  return ir::literalValue(offset) == ir::Scalar{0} ? distance : builder.binary(BinaryOp::Add, offset, distance);
}

}  // namespace hlsl2x::lower
