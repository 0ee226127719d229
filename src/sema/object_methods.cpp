// The methods of buffers, streams and pointers.
#include "sema/builtins.h"
#include "sema/conversions.h"
#include "sema/dxc_rules.h"
#include "sema/hit_objects.h"
#include "sema/types.h"

namespace hlsl2x::sema {
namespace {

using ir::Access;
using ir::Intrinsic;
using ir::ObjectKind;

HLSL2X_ERROR(TemplatedAccessVersion, "language-version", "'{0}<T>' needs HLSL 2018 or later");
HLSL2X_ERROR(NotData, "resource-element", "a byte-address buffer holds only numbers, not '{0}'");

/// Assigns the result of each query on the buffer to the next argument.
ir::Expr* getBufferDimensions(Context& cx, Call& call, llvm::ArrayRef<Intrinsic> queries) {
  BuiltinCall builder(cx, call);
  ir::Builder& build = builder.build;
  if (!requireArgumentCount(cx, call, queries.size(), queries.size())) return build.error();
  for (const auto& [index, argument] : llvm::enumerate(call.arguments))
    if (followsDxc(cx) && ir::isFloat(argument->type->scalar))
      return wrongArgument(cx, call, index, "a 'uint' variable");
  const ir::Expr* buffer = builder.reusable(call.object);
  for (const auto& [index, query] : llvm::enumerate(queries))
    builder.run(builder.assignTo(index, build.intrinsic(query, ir::uintType(), {build.clone(buffer)})));
  return builder.finish();
}

/// The type that `Load`, `Load3`, `Store<T>` and the like move, given what follows the verb. Null if nothing does.
std::optional<QualType> rawType(Context& cx, const Call& call, llvm::StringRef suffix, const ir::Type* fallback) {
  if (suffix.size() == 1 && suffix[0] >= '2' && suffix[0] <= '4') {
    if (call.hasTemplateArguments()) refuseTemplateArguments(cx, call);
    return QualType{ir::vectorType(ir::ScalarKind::UInt, suffix[0] - '0')};
  }
  if (!suffix.empty()) return std::nullopt;
  if (call.hasTemplateArguments() && cx.version() < kHlsl2018)
    cx.report(call.location, TemplatedAccessVersion, call.name);
  const QualType type = templateTypeOf(cx, call, fallback);
  if (isPlainData(type.type) && !(type->isArray() && type->length == 0)) return type;
  cx.report(call.location, NotData, type.type);
  return QualType{};
}

/// The order with which a matrix was declared. Operators keep that of their first operand.
bool isDeclaredRowMajor(const Context& cx, const ir::Expr* matrix) {
  while (isOneOf(matrix->kind, ir::ExprKind::Unary, ir::ExprKind::Binary) ||
         (matrix->is(ir::ExprKind::Index) && matrix->operand(0)->type->isArray()))
    matrix = matrix->operand(0);
  if (matrix->is(ir::ExprKind::Member)) return matrix->operand(0)->type->record->fields[matrix->field].rowMajor;
  if (matrix->is(ir::ExprKind::Variable)) return matrix->variable->annotations->rowMajor;
  return matrix->is(ir::ExprKind::Call) ? matrix->function->annotations->rowMajor : cx.isRowMajor({matrix->type});
}

ir::Expr* moveRaw(Context& cx, Call& call, const QualType& type, bool stores) {
  BuiltinCall builder(cx, call);
  if (type->isError() || !requireArgumentCount(cx, call, stores ? 2 : 1, 2)) return builder.build.error();
  // It would store only the first component.
  if (stores && cx.version() < kHlsl2018 && type->isScalar() && call.arguments[1]->type->components() != 1)
    return wrongArgument(cx, call, 1, "a scalar before HLSL 2018");
  const ir::ExprList operands = {call.object, builder.input(0, ir::uintType()),
                                 stores ? builder.input(1, type.type) : builder.status(1)};
  ir::Expr* operation = stores ? builder.build.intrinsic(Intrinsic::RawStore, ir::voidType(), operands)
                               : builder.build.intrinsic(Intrinsic::RawLoad, type.type, operands);
  // DXC's DXIL loads a bare matrix by rows whatever its orientation, and stores one of a deduced type as it was
  // declared. A build that swaps us in has its data so.
  const bool followsDxil = type->isMatrix() && cx.options.convention == Convention::Dxc && cx.targetsDirect3D();
  if (followsDxil && !call.hasTemplateArguments())
    operation->rowMajor = isDeclaredRowMajor(cx, operands.back());
  else
    operation->rowMajor = (followsDxil && !stores) || cx.isRowMajor(type);
  return builder.finish(operation);
}

const ir::Type* storedType(Context& cx, Call& call) {
  if (call.arguments.size() < 2 || cx.version() < kHlsl2018) return ir::uintType();
  if (call.arguments[1]->type->scalar == ir::ScalarKind::LiteralInt)
    return ir::withScalar(call.arguments[1]->type, ir::ScalarKind::UInt);
  call.arguments[1] = unwrapBuffer(cx, call.arguments[1]);
  return settledType(call.arguments[1]);
}

ir::Expr* callByteAddressMethod(Context& cx, Call& call) {
  if (call.hasTemplateArguments() && (call.name == "GetDimensions" || call.name.starts_with("Interlocked")))
    return refuseTemplateArguments(cx, call);
  if (call.name == "GetDimensions") return getBufferDimensions(cx, call, {Intrinsic::BufferLength});
  llvm::StringRef suffix = call.name;
  if (suffix.consume_front("Load"))
    if (const std::optional<QualType> type = rawType(cx, call, suffix, ir::uintType()))
      return moveRaw(cx, call, *type, false);
  if (!call.object->type->object.writable()) return unknownMethod(cx, call, {"Load", "GetDimensions"});

  if (suffix.consume_front("Store"))
    if (const std::optional<QualType> type = rawType(cx, call, suffix, storedType(cx, call)))
      return moveRaw(cx, call, *type, true);
  ir::Expr* atomic = callAtomic(cx, call);
  return atomic ? atomic : unknownMethod(cx, call, {"Load", "Store", "GetDimensions", "InterlockedAdd"});
}

ir::Expr* loadElement(Context& cx, Call& call) {
  BuiltinCall builder(cx, call);
  if (!requireArgumentCount(cx, call, 1, 2)) return builder.build.error();
  if (call.arguments.size() == 2)
    return builder.finish(Intrinsic::StructuredLoad, call.object->type->element,
                          {call.object, builder.input(0, ir::uintType()), builder.status(1)});
  ir::Expr* index = builder.integers(0, 1);
  return isError(index) ? index : builder.build.index(call.object, index);
}

/// Append and Consume: the element at the counter, which moves.
ir::Expr* accessAtCounter(Context& cx, Call& call, bool appends) {
  BuiltinCall builder(cx, call);
  ir::Builder& build = builder.build;
  if (!requireArgumentCount(cx, call, appends ? 1 : 0, appends ? 1 : 0)) return build.error();
  ir::Expr* buffer = builder.reusable(call.object);
  ir::Expr* position = build.intrinsic(appends ? Intrinsic::IncrementCounter : Intrinsic::DecrementCounter,
                                       ir::uintType(), {build.clone(buffer)});
  ir::Expr* element = build.index(buffer, position);
  if (!appends) return builder.finish(element);
  ir::Expr* value = builder.input(0, element->type);
  if (!builder.failed()) builder.run(build.assign(element, value));
  return builder.finish();
}

ir::Expr* callWithoutArguments(Context& cx, const Call& call, Intrinsic intrinsic, const ir::Type* result) {
  ir::Builder build = cx.at(call.range);
  return requireArgumentCount(cx, call, 0, 0) ? build.intrinsic(intrinsic, result, {call.object}) : build.error();
}

ir::Expr* callStructuredMethod(Context& cx, Call& call) {
  const Access access = call.object->type->object.access;
  if (call.name == "GetDimensions")
    return getBufferDimensions(cx, call, {Intrinsic::BufferLength, Intrinsic::BufferStride});
  if (access == Access::Append)
    return call.name == "Append" ? accessAtCounter(cx, call, true) : unknownMethod(cx, call, {"Append"});
  if (access == Access::Consume)
    return call.name == "Consume" ? accessAtCounter(cx, call, false) : unknownMethod(cx, call, {"Consume"});
  if (call.name == "Load") return loadElement(cx, call);
  if (access == Access::Read) return unknownMethod(cx, call, {"Load", "GetDimensions"});
  if (call.name == "IncrementCounter")
    return callWithoutArguments(cx, call, Intrinsic::IncrementCounter, ir::uintType());
  if (call.name == "DecrementCounter")
    return callWithoutArguments(cx, call, Intrinsic::DecrementCounter, ir::uintType());
  return unknownMethod(cx, call, {"Load", "GetDimensions", "IncrementCounter", "DecrementCounter"});
}

ir::Expr* callStreamMethod(Context& cx, Call& call) {
  if (call.name == "RestartStrip") return callWithoutArguments(cx, call, Intrinsic::StreamRestart, ir::voidType());
  if (call.name != "Append") return unknownMethod(cx, call, {"Append", "RestartStrip"});
  BuiltinCall builder(cx, call);
  if (!requireArgumentCount(cx, call, 1, 1)) return builder.build.error();
  return builder.finish(Intrinsic::StreamAppend, ir::voidType(),
                        {call.object, builder.input(0, call.object->type->element)});
}

ir::Expr* callPointerMethod(Context& cx, const Call& call) {
  if (call.name != "Get") return unknownMethod(cx, call, {"Get"});
  ir::Builder build = cx.at(call.range);
  const bool valid =
      requireArgumentCount(cx, call, 0, 0) && requireComplete(cx, call.object->type->element, call.location);
  return valid ? build.contents(call.object) : build.error();
}

}  // namespace

ir::Expr* callBuiltinMethod(Context& cx, Call& call) {
  const ir::Type* type = call.object->type;
  if (type->is(ObjectKind::ByteAddressBuffer)) return callByteAddressMethod(cx, call);
  if (call.hasTemplateArguments()) return refuseTemplateArguments(cx, call);
  if (type->is(ObjectKind::Texture)) return callTextureMethod(cx, call);
  if (type->is(ObjectKind::StructuredBuffer)) return callStructuredMethod(cx, call);
  if (type->is(ObjectKind::RayQuery)) return callRayQueryMethod(cx, call);
  if (type->is(ObjectKind::HitObject)) return callHitObjectMethod(cx, call);
  if (type->is(ObjectKind::BufferPointer)) return callPointerMethod(cx, call);
  return type->isStream() ? callStreamMethod(cx, call) : unknownMethod(cx, call);
}

}  // namespace hlsl2x::sema
