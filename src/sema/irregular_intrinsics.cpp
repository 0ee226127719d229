// The built-in functions whose types a signature in intrinsics.def cannot express.
#include "ir/barrier_marks.h"
#include "sema/builtins.h"
#include "sema/conversions.h"
#include "sema/expressions.h"
#include "sema/types.h"

namespace hlsl2x::sema {
namespace {

using ir::Intrinsic;
using ir::ScalarKind;

HLSL2X_ERROR(Unsupported, "unsupported-intrinsic", "'{0}' does not exist in shader model 6{1}");
HLSL2X_ERROR(BadBarrierFlags, "barrier-flags", "{0} is not a combination of {1}");

/// Checks the count, and that every argument is a scalar, vector or matrix.
bool requireNumbers(Context& cx, const Call& call, size_t count) {
  if (!requireArgumentCount(cx, call, count, count)) return false;
  for (const auto& [index, argument] : llvm::enumerate(call.arguments)) {
    if (isArithmetic(argument->type)) continue;
    wrongArgument(cx, call, index, "a scalar, vector or matrix");
    return false;
  }
  return true;
}

ir::Expr* pack(Context& cx, Call& call, Intrinsic intrinsic, ScalarKind packed) {
  if (!requireNumbers(cx, call, 1)) return cx.at(call.range).error();
  ScalarKind kind = ir::machineKind(settledType(call.arguments[0])->scalar);
  const bool isInteger = ir::isInteger(kind) && ir::bitWidth(kind) <= 32;
  if (intrinsic != Intrinsic::Pack8 && (!isInteger || !ir::isSigned(kind)))
    return wrongArgument(cx, call, 0, "four signed integers of 16 or 32 bits");
  if (!isInteger) kind = ScalarKind::Int;
  BuiltinCall builder(cx, call);
  ir::Expr* bits = builder.finish(intrinsic, ir::uintType(), {builder.input(0, ir::vectorType(kind, 4))});
  return coerce(cx, bits, packed);
}

ir::Expr* barrier(Context& cx, const Call& call, unsigned memory, unsigned scope) {
  ir::Builder build = cx.at(call.range);
  return build.intrinsic(Intrinsic::Barrier, ir::voidType(), {build.u32(memory), build.u32(scope)});
}

}  // namespace

ir::Expr* callMul(Context& cx, Call& call, unsigned) {
  BuiltinCall builder(cx, call);
  if (!requireNumbers(cx, call, 2)) return builder.build.error();
  const ir::Type* left = withoutEnum(call.arguments[0]->type);
  const ir::Type* right = withoutEnum(call.arguments[1]->type);
  ScalarKind kind = commonKind(call.arguments[0]->type, call.arguments[1]->type);
  if (kind == ScalarKind::Bool) kind = ScalarKind::Float;

  if (left->isScalar() || right->isScalar()) {
    const ir::Type* type = ir::withScalar(left->isScalar() ? right : left, kind);
    ir::Expr* first = builder.input(0, type);
    return builder.build.binary(ir::BinaryOp::Multiply, first, builder.input(1, type));
  }
  const unsigned inner = std::min<unsigned>(left->columns, right->isVector() ? right->columns : right->rows);
  const ir::Type* vector = ir::vectorType(kind, inner);
  const ir::ExprList operands = {
      builder.input(0, left->isVector() ? vector : ir::matrixType(kind, left->rows, inner)),
      builder.input(1, right->isVector() ? vector : ir::matrixType(kind, inner, right->columns))};
  if (left->isVector() && right->isVector()) return builder.finish(Intrinsic::Dot, ir::scalarType(kind), operands);
  if (left->isMatrix() && right->isMatrix())
    return builder.finish(Intrinsic::Mul, ir::matrixType(kind, left->rows, right->columns), operands);
  return builder.finish(Intrinsic::Mul, ir::vectorType(kind, left->isVector() ? right->columns : left->rows), operands);
}

ir::Expr* callTranspose(Context& cx, Call& call, unsigned) {
  BuiltinCall builder(cx, call);
  if (!requireNumbers(cx, call, 1)) return builder.build.error();
  const ir::Type* type = settledType(call.arguments[0]);
  if (type->isVector()) return wrongArgument(cx, call, 0, "a matrix");
  return builder.finish(Intrinsic::Transpose, ir::matrixType(type->scalar, type->columns, type->rows),
                        {builder.input(0, ir::matrixType(type->scalar, type->rows, type->columns))});
}

ir::Expr* callBitcast(Context& cx, Call& call, unsigned detail) {
  const auto kind = static_cast<ScalarKind>(detail);
  if (kind == ScalarKind::UInt && call.arguments.size() == 3) return callRegular(cx, call, Intrinsic::SplitDouble);
  ir::Builder build = cx.at(call.range);
  if (!requireNumbers(cx, call, 1)) return build.error();

  const unsigned bits = ir::bitWidth(kind);
  ScalarKind from = call.arguments[0]->type->scalar;
  if (from == ScalarKind::LiteralFloat) from = bits == 16 ? ScalarKind::Half : ScalarKind::Float;
  if (from == ScalarKind::LiteralInt) from = ir::integerKind(bits, ir::isSigned(kind));
  if (from == ScalarKind::Bool || ir::isMinPrecision(from) || ir::bitWidth(from) != bits)
    return wrongArgument(cx, call, 0, "made of " + std::to_string(bits) + "-bit numbers");
  ir::Expr* value = coerce(cx, call.arguments[0], ir::machineKind(from));
  return value->type->scalar == kind ? value : build.bitcast(value, kind);
}

ir::Expr* callLogical(Context& cx, Call& call, unsigned detail) {
  BuiltinCall builder(cx, call);
  if (!requireNumbers(cx, call, 2)) return builder.build.error();
  const ir::Type* first = withoutEnum(call.arguments[0]->type);
  const ir::Type* shape = commonShape(first, withoutEnum(call.arguments[1]->type));
  const ir::Type* type = ir::withScalar(shape ? shape : first, ScalarKind::Bool);
  ir::Expr* left = builder.input(0, type);
  ir::Expr* right = builder.input(1, type);
  return builder.failed() ? builder.build.error()
                          : builder.build.binary(static_cast<ir::BinaryOp>(detail), left, right);
}

ir::Expr* callSelect(Context& cx, Call& call, unsigned) {
  if (call.arguments.size() != 3 || !call.arguments[1]->type->isResource())
    return callRegular(cx, call, Intrinsic::Select);
  BuiltinCall builder(cx, call);
  ir::Expr* condition = builder.reusable(builder.input(0, ir::boolType()));
  ir::Expr* then = builder.reusable(call.arguments[1]);
  ir::Expr* otherwise = builder.reusable(builder.input(2, then->type));
  return builder.failed() ? builder.build.error()
                          : builder.finish(builder.build.conditional(condition, then, otherwise));
}

ir::Expr* callUnpack(Context& cx, Call& call, unsigned detail) {
  BuiltinCall builder(cx, call);
  if (!requireNumbers(cx, call, 1)) return builder.build.error();
  const auto kind = static_cast<ScalarKind>(detail);
  return builder.finish(Intrinsic::Unpack8, ir::vectorType(kind, 4), {builder.input(0, ir::uintType())});
}

ir::Expr* callPack(Context& cx, Call& call, unsigned detail) {
  return pack(cx, call, Intrinsic::Pack8, static_cast<ScalarKind>(detail));
}

ir::Expr* callPackClamped(Context& cx, Call& call, unsigned detail) {
  const auto packed = static_cast<ScalarKind>(detail);
  return pack(cx, call, packed == ScalarKind::PackedInt8 ? Intrinsic::PackClampS8 : Intrinsic::PackClampU8, packed);
}

ir::Expr* callFixedBarrier(Context& cx, Call& call, unsigned detail) {
  return requireArgumentCount(cx, call, 0, 0) ? barrier(cx, call, detail >> 8, detail & 0xFF)
                                              : cx.at(call.range).error();
}

ir::Expr* callBarrier(Context& cx, Call& call, unsigned) {
  constexpr int64_t kEveryMemory = 15;
  const bool mayReorder = cx.allowsModel(kShaderModel6_9);
  const int64_t everyScope = ir::kGroupSync | ir::kGroupScope | ir::kDeviceScope | (mayReorder ? ir::kReorderScope : 0);
  if (!requireArgumentCount(cx, call, 2, 2)) return cx.at(call.range).error();
  const ir::Type* first = call.arguments[0]->type;
  if (first->isObject() && !first->object.writable()) return wrongArgument(cx, call, 0, "flags or a writable resource");

  const std::optional<int64_t> memory = first->isObject()
                                            ? int64_t{ir::kUavMemory}
                                            : constantInteger(cx, call.arguments[0], "a barrier's kind of memory");
  const std::optional<int64_t> scope = constantInteger(cx, call.arguments[1], "a barrier's scope");
  if (!memory || !scope) return cx.at(call.range).error();
  if ((*memory & ~kEveryMemory) != 0)
    return cx.fail(call.arguments[0]->range, BadBarrierFlags, *memory, "MEMORY_TYPE_FLAG values");
  if ((*scope & ~everyScope) != 0)
    return cx.fail(call.arguments[1]->range, BadBarrierFlags, *scope,
                   mayReorder ? "BARRIER_SEMANTIC_FLAG values" : "GROUP_SYNC, GROUP_SCOPE and DEVICE_SCOPE");

  const unsigned kinds = *memory & (ir::kUavMemory | ir::kGroupSharedMemory);
  unsigned marks = ir::kWrittenAsBarrier;
  if (*memory != kEveryMemory && (*memory & ir::kGroupSharedMemory) != 0) marks |= ir::kNamesGroupMemory;
  if (*memory != kEveryMemory && *memory != kinds) marks |= ir::kNamesNodeMemory;
  return barrier(cx, call, kinds, *scope | marks);
}

ir::Expr* callPrintf(Context& cx, Call& call, unsigned) {
  if (!requireArgumentCount(cx, call, 1, SIZE_MAX)) return cx.at(call.range).error();
  if (!call.arguments[0]->is(ir::ExprKind::String)) return wrongArgument(cx, call, 0, "a string");
  for (size_t index = 1; index < call.arguments.size(); ++index) {
    ir::Expr*& argument = call.arguments[index];
    if (!isArithmetic(argument->type) || argument->type->isLongVector())
      return wrongArgument(cx, call, index, "a scalar or a vector of up to four");
    argument = coerce(cx, argument, settledType(argument)->scalar);
  }
  return cx.at(call.range).intrinsic(Intrinsic::Printf, ir::voidType(), call.arguments);
}

ir::Expr* callDispatchMesh(Context& cx, Call& call, unsigned) {
  BuiltinCall builder(cx, call);
  if (!requireArgumentCount(cx, call, 4, 4)) return builder.build.error();
  ir::Expr* payload = unwrapBuffer(cx, call.arguments[3]);
  if (!payload->type->isStruct() || !isPlainData(payload->type))
    return wrongArgument(cx, call, 3, "a struct of numbers");
  if (refuseLongVectors(cx, payload->type, "what passes between shaders", payload->range)) return builder.build.error();
  const ir::Type* count = ir::uintType();
  return builder.finish(Intrinsic::DispatchMesh, ir::voidType(),
                        {builder.input(0, count), builder.input(1, count), builder.input(2, count), payload});
}

ir::Expr* callUnsupported(Context& cx, Call& call, unsigned) {
  return cx.fail(call.location, Unsupported, call.name,
                 call.name.starts_with("tex") ? "; use the methods of a texture, with a SamplerState" : "");
}

}  // namespace hlsl2x::sema
