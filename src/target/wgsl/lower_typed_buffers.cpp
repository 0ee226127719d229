#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Support/MathExtras.h>

#include "ir/host_needs.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/rewrites.h"
#include "support/one_of.h"
#include "target/wgsl/formats.h"
#include "target/wgsl/passes.h"

namespace hlsl2x::wgsl {
namespace {

using namespace ir;
using Encoding = Format::Encoding;

constexpr unsigned kWordBits = 32;

/// The accesses of one typed buffer. Channels of 32 bits are stored as they are, and others in uints.
class TexelCoder {
 public:
  TexelCoder(Builder& b, Variable& buffer, Format format)
      : b_(b), buffer_(&buffer), format_(std::move(format)), kind_(texelKind(buffer.type)) {}

  bool holdsWords() const { return format_.bits[0] == kWordBits; }
  bool hasOneChannel() const { return format_.bits.size() == 1; }

  const Type* elementType() const {
    if (!holdsWords()) return scalarOrVectorType(ScalarKind::UInt, llvm::divideCeil(format_.texelBits(), kWordBits));
    // A vector of three would take the room of four.
    return format_.bits.size() == 3 ? b_.module.arrayType(scalarType(kind_), 3)
                                    : scalarOrVectorType(kind_, format_.bits.size());
  }

  Expr* element(Expr* index) { return b_.index(b_.use(buffer_), index); }

  Expr* length() {
    Expr* elements = b_.intrinsic(Intrinsic::BufferLength, uintType(), b_.use(buffer_));
    return texelsInWord() == 1 ? elements : b_.binary(BinaryOp::Multiply, elements, b_.u32(texelsInWord()));
  }

  /// Gives four components, with Direct3D's defaults for those that the format lacks.
  Expr* load(Expr* index) {
    const Type* type = vectorType(kind_, 4);
    if (elementType() == type) return element(index);
    Block setup;
    Expr* stored = nullptr;
    if (texelsInWord() == 1) {
      stored = element(index);
    } else {
      const auto [word, shift] = locate(index, setup);
      stored = b_.binary(BinaryOp::ShiftRight, element(word), shift);
    }
    ExprList parts;
    if (holdsWords() && !stored->type->isArray()) {
      parts.push_back(stored);
    } else {
      stored = b_.save(setup, stored);
      for (unsigned channel = 0; channel < format_.bits.size(); ++channel)
        parts.push_back(holdsWords() ? b_.part(b_.clone(stored), channel) : decode(b_.clone(stored), channel));
    }
    for (unsigned channel = format_.bits.size(); channel < 4; ++channel)
      parts.push_back(b_.integer(scalarType(kind_), channel == 3 ? 1 : 0));
    return b_.sequence(std::move(setup), b_.construct(type, parts));
  }

  Expr* store(Expr* index, Expr* texel) {
    Block steps;
    if (hasSideEffects(index) || hasSideEffects(texel)) index = b_.save(steps, index);
    const Type* type = elementType();
    if (holdsWords() && !type->isArray()) {
      steps.push_back(b_.store(element(index), b_.slice(texel, 0, type->columns)));
      return b_.sequence(std::move(steps), nullptr);
    }
    texel = b_.save(steps, texel);
    Expr* stored = b_.constructEach(
        type, [&](unsigned word) { return holdsWords() ? b_.part(b_.clone(texel), word) : encodeWord(texel, word); });
    if (texelsInWord() == 1) {
      steps.push_back(b_.store(element(index), stored));
      return b_.sequence(std::move(steps), nullptr);
    }
    // Other threads may be writing the word's other texels.
    const auto [word, shift] = locate(index, steps);
    Expr* mask = b_.binary(BinaryOp::ShiftLeft, b_.u32(llvm::maxUIntN(format_.texelBits())), b_.clone(shift));
    steps.push_back(
        b_.run(apply(Intrinsic::AtomicAnd, {element(b_.clone(word)), b_.unary(UnaryOp::Complement, mask)})));
    steps.push_back(b_.run(apply(Intrinsic::AtomicOr, {element(word), b_.binary(BinaryOp::ShiftLeft, stored, shift)})));
    return b_.sequence(std::move(steps), nullptr);
  }

 private:
  unsigned texelsInWord() const { return std::max(kWordBits / format_.texelBits(), 1U); }
  unsigned firstBitOf(unsigned channel) const {
    return Format{.bits = {format_.bits.begin(), format_.bits.begin() + channel}}.texelBits();
  }

  Expr* apply(Intrinsic intrinsic, llvm::ArrayRef<Expr*> operands) {
    return b_.intrinsic(intrinsic, operands[0]->type, operands);
  }
  Expr* shift(BinaryOp op, Expr* value, unsigned count) {
    return count == 0 ? value : b_.binary(op, value, b_.integer(value->type, count));
  }
  Expr* clamp(Expr* value, double least, double most) {
    return apply(Intrinsic::Clamp, {value, b_.number(value->type, least), b_.number(value->type, most)});
  }

  /// The word that holds a texel smaller than one, and the texel's first bit in it.
  std::pair<Expr*, Expr*> locate(Expr* index, Block& setup) {
    index = b_.save(setup, b_.convert(index, uintType()));
    Expr* within = b_.binary(BinaryOp::Remainder, b_.clone(index), b_.u32(texelsInWord()));
    return {b_.binary(BinaryOp::Divide, index, b_.u32(texelsInWord())),
            b_.binary(BinaryOp::Multiply, within, b_.u32(format_.texelBits()))};
  }

  Expr* decode(Expr* stored, unsigned channel) {
    const unsigned bits = format_.bits[channel], first = firstBitOf(channel);
    const bool hasSign = isOneOf(format_.encoding, Encoding::Snorm, Encoding::Int);
    Expr* word = b_.part(stored, first / kWordBits);
    Expr* raised = shift(BinaryOp::ShiftLeft, word, kWordBits - first % kWordBits - bits);
    Expr* value = shift(BinaryOp::ShiftRight, hasSign ? b_.convert(raised, intType()) : raised, kWordBits - bits);
    // The floats of 10 and 11 bits are halves without a sign and the low bits.
    if (format_.encoding == Encoding::Float)
      return b_.intrinsic(Intrinsic::F16ToF32, floatType(),
                          shift(BinaryOp::ShiftLeft, value, bits < 16 ? 15 - bits : 0));
    if (!isFloat(kind_)) return value;
    value = b_.binary(BinaryOp::Divide, b_.convert(value, floatType()), b_.f32(largest(bits, hasSign)));
    return hasSign ? apply(Intrinsic::Max, {value, b_.f32(-1)}) : value;
  }

  Expr* encode(Expr* value, unsigned bits) {
    const bool hasSign = isOneOf(format_.encoding, Encoding::Snorm, Encoding::Int);
    const double most = largest(bits, hasSign);
    if (format_.encoding == Encoding::Float) {
      if (bits < 16) value = apply(Intrinsic::Max, {value, b_.f32(0)});
      value =
          shift(BinaryOp::ShiftRight, b_.intrinsic(Intrinsic::F32ToF16, uintType(), value), bits < 16 ? 15 - bits : 0);
    } else if (isFloat(kind_)) {
      Expr* scaled = b_.binary(BinaryOp::Multiply, clamp(value, hasSign ? -1 : 0, 1), b_.f32(most));
      value = b_.convert(apply(Intrinsic::Round, scaled), intType());
    } else {
      value = clamp(value, hasSign ? -most - 1 : 0, most);
    }
    return b_.binary(BinaryOp::And, b_.convert(value, uintType()), b_.u32(llvm::maxUIntN(bits)));
  }

  Expr* encodeWord(const Expr* texel, unsigned word) {
    Expr* packed = nullptr;
    for (unsigned channel = 0; channel < format_.bits.size(); ++channel) {
      if (firstBitOf(channel) / kWordBits != word) continue;
      Expr* bits = encode(b_.part(b_.clone(texel), channel), format_.bits[channel]);
      bits = shift(BinaryOp::ShiftLeft, bits, firstBitOf(channel) % kWordBits);
      packed = packed ? b_.binary(BinaryOp::Or, packed, bits) : bits;
    }
    return packed;
  }

  static double largest(unsigned bits, bool hasSign) { return static_cast<double>(llvm::maxUIntN(bits - hasSign)); }

  Builder& b_;
  Variable* buffer_;
  Format format_;
  ScalarKind kind_;
};

Expr* restate(Builder& b, Expr* use, TexelCoder& coder, const Program& program) {
  b.at(use);
  if (use->is(Intrinsic::TextureSize)) return coder.length();
  if (use->is(Intrinsic::TexelStore)) return coder.store(use->operand(Tex::Coordinate), use->operand(Tex::Value));
  if (use->is(ExprKind::Texel)) {
    if (!coder.holdsWords() || !coder.hasOneChannel())
      program.refuse(use->range, "atomic operations on a format other than one channel of 32 bits");
    return coder.element(use->operand(1));
  }
  Expr* texel = coder.load(use->operand(Tex::Coordinate));
  return use->given(Tex::Status) ? lower::withStatusMapped(b, *use, texel) : texel;
}

}  // namespace

void lowerTypedBuffers(lower::Context& context, Program& program) {
  Module& module = context.module;
  Builder b(module);
  std::map<uint32_t, TexelCoder> coders;
  for (Variable* global : module.globals) {
    if (!global->type->is(ObjectKind::Texture) || global->type->object.dimension != Dimension::Buffer) continue;
    const Format format = formatOf(*global, program.uses.lookup(global), program);
    needImageFormat(module, *global, format.name);
    const TexelCoder& coder = coders.try_emplace(global->id, b, *global, format).first->second;
    global->type = module.objectType({.kind = ObjectKind::StructuredBuffer, .access = global->type->object.access},
                                     coder.elementType());
  }
  if (coders.empty()) return;
  forEachExpr(module, [&](Expr*& expr) {
    // Where a format has fewer channels than a load gives, the source picks them out again.
    if (expr->is(ExprKind::Swizzle) && expr->operand(0)->is(ExprKind::Construct) && expr->components[0] == 0) {
      const Expr* whole = expr->operand(0);
      const auto isLiteral = [](const Expr* part) { return part->is(ExprKind::Literal); };
      if (expr->type == whole->operand(0)->type && llvm::all_of(whole->operands.drop_front(), isLiteral) &&
          llvm::equal(llvm::ArrayRef(expr->components).take_front(expr->type->columns),
                      llvm::seq<uint8_t>(0, expr->type->columns)))
        expr = whole->operand(0);
      return;
    }
    if (expr->operands.empty() || !expr->operand(0)->is(ExprKind::Variable)) return;
    if (const auto coder = coders.find(expr->operand(0)->variable->id); coder != coders.end())
      expr = restate(b, expr, coder->second, program);
  });
}

}  // namespace hlsl2x::wgsl
