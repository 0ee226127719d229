// The Interlocked functions, and the methods of byte-address buffers that mirror them.
#include "ir/queries.h"
#include "sema/builtins.h"
#include "sema/conversions.h"
#include "sema/expressions.h"

namespace hlsl2x::sema {
namespace {

using ir::ExprKind;
using ir::Intrinsic;
using ir::ScalarKind;

HLSL2X_ERROR(PrivateDestination, "atomic-destination", "'{0}' works only on groupshared memory and writable resources");
HLSL2X_ERROR(PartialDestination, "atomic-destination", "'{0}' cannot work on {1}");

struct Atomic {
  Intrinsic intrinsic = Intrinsic::AtomicAdd;
  bool returnsOriginal = true;
  bool isWide = false;
  bool isFloat = false;

  size_t valueCount() const { return intrinsic == Intrinsic::AtomicCompareExchange ? 2 : 1; }
  bool needsOriginal() const {
    return returnsOriginal && isOneOf(intrinsic, Intrinsic::AtomicExchange, Intrinsic::AtomicCompareExchange);
  }
};

std::optional<Atomic> parseName(llvm::StringRef name) {
  constexpr llvm::StringLiteral kPrefix = "Interlocked";
  if (!name.consume_front(kPrefix)) return std::nullopt;
  Atomic atomic;
  atomic.isWide = name.consume_back("64");
  atomic.isFloat =
      !atomic.isWide && (name.starts_with("Compare") ? name.consume_back("FloatBitwise")
                                                     : name == "ExchangeFloat" && name.consume_back("Float"));
  atomic.returnsOriginal = name != "CompareStore";
  if (!atomic.returnsOriginal) name = "CompareExchange";
  for (; ir::isAtomic(atomic.intrinsic); atomic.intrinsic = Intrinsic(static_cast<unsigned>(atomic.intrinsic) + 1))
    if (llvm::StringRef(ir::infoOf(atomic.intrinsic).name).substr(kPrefix.size()) == name) return atomic;
  return std::nullopt;
}

/// The element of a byte-address buffer. Its type is the value's, which decides whether Min and Max are signed.
ir::Expr* elementAtOffset(BuiltinCall& builder, const Call& call, const Atomic& atomic) {
  const ir::Expr* value = call.arguments[1];
  const bool orders = atomic.intrinsic == Intrinsic::AtomicMin || atomic.intrinsic == Intrinsic::AtomicMax;
  const bool isUnsignedLiteral = isLiteral(value->type) && value->is(ExprKind::Literal) && value->value.asInt() >= 0;
  const ScalarKind given = settledType(value)->scalar;
  const bool isSigned = orders && !isUnsignedLiteral && (ir::isSigned(given) || !ir::isInteger(given));
  const ScalarKind kind = atomic.isFloat ? ScalarKind::Float : ir::integerKind(atomic.isWide ? 64 : 32, isSigned);

  ir::Builder& build = builder.build;
  ir::Expr* offset = builder.input(0, ir::uintType());
  if (isError(offset)) return offset;
  const unsigned size = atomic.isWide ? 8 : 4;
  ir::Expr* index = offset->is(ExprKind::Literal) ? build.u32(offset->value.asInt() / size)
                                                  : build.binary(ir::BinaryOp::Divide, offset, build.u32(size));
  return build.make(ExprKind::Index, ir::scalarType(kind), {call.object, index});
}

ir::Expr* checkedDestination(Context& cx, const Call& call, const Atomic& atomic) {
  ir::Expr* place = call.arguments[0];
  const ScalarKind kind = place->type->scalar;
  const bool takesFloat = atomic.isFloat || atomic.intrinsic == Intrinsic::AtomicExchange;
  const bool fits = kind == ScalarKind::Float ? takesFloat
                                              : !atomic.isFloat && isOneOf(kind, ScalarKind::Int, ScalarKind::UInt,
                                                                           ScalarKind::Int64, ScalarKind::UInt64);
  if (!isArithmetic(place->type) || place->type->components() != 1 || !fits)
    return wrongArgument(cx, call, 0, atomic.isFloat ? "a 'float'" : "a 32- or 64-bit integer");
  if (!requireWritable(cx, place, call.location)) return cx.at(call.range).error();
  if (place->is(ExprKind::BitField)) return cx.fail(call.location, PartialDestination, call.name, "a bit-field");

  // An `inout` parameter passes: each call's argument decides.
  const ir::Variable* root = ir::rootVariable(place);
  if (ir::addressSpaceOf(place) == ir::AddressSpace::Thread && root && root->direction == ir::Direction::In)
    return cx.fail(call.location, PrivateDestination, call.name);
  if (ir::addressSpaceOf(place) == ir::AddressSpace::Texture && !place->is(ExprKind::Texel)) {
    place = place->operand(0);
    if (place->type->components() != 1) return cx.fail(call.location, PartialDestination, call.name, "part of a texel");
  }
  return place;
}

}  // namespace

ir::Expr* callAtomic(Context& cx, Call& call, unsigned) {
  const std::optional<Atomic> atomic = parseName(call.name);
  if (!atomic) return nullptr;
  BuiltinCall builder(cx, call);
  const size_t original = 1 + atomic->valueCount();
  if (!requireArgumentCount(cx, call, original + (atomic->needsOriginal() ? 1 : 0),
                            original + (atomic->returnsOriginal ? 1 : 0)))
    return builder.build.error();

  ir::ExprList operands = {call.object ? elementAtOffset(builder, call, *atomic)
                                       : checkedDestination(cx, call, *atomic)};
  if (isError(operands[0])) return operands[0];
  const ir::Type* type = operands[0]->type;
  for (size_t index = 1; index < original; ++index)
    operands.push_back(coerce(cx, builder.input(index, withoutEnum(type)), type));
  if (builder.failed()) return builder.build.error();

  ir::Expr* operation = builder.build.intrinsic(atomic->intrinsic, type, operands);
  builder.run(original < call.arguments.size() ? builder.assignTo(original, operation) : operation);
  return builder.finish();
}

}  // namespace hlsl2x::sema
