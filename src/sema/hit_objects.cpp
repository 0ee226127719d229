#include "sema/hit_objects.h"

#include "ir/queries.h"
#include "sema/builtins.h"
#include "sema/conversions.h"
#include "sema/expressions.h"
#include "sema/ray_payloads.h"
#include "sema/ray_tracing.h"
#include "syntax/parse.h"

namespace hlsl2x::sema {
namespace {

using ir::Intrinsic;
using ir::ScalarKind;

HLSL2X_ERROR(OnlyInPreview, "shader-model",
             "'{0}' belongs to the preview of shader model 6.10, which is not supported");

struct Getter {
  llvm::StringLiteral name;
  Intrinsic intrinsic;
  ScalarKind result;
  uint8_t columns = 1;
  uint8_t rows = 1;
};

constexpr Getter kGetters[] = {
    {"IsMiss", Intrinsic::HitObjectIsMiss, ScalarKind::Bool},
    {"IsHit", Intrinsic::HitObjectIsHit, ScalarKind::Bool},
    {"IsNop", Intrinsic::HitObjectIsNop, ScalarKind::Bool},
    {"GetRayFlags", Intrinsic::HitObjectRayFlags, ScalarKind::UInt},
    {"GetRayTMin", Intrinsic::HitObjectRayTMin, ScalarKind::Float},
    {"GetRayTCurrent", Intrinsic::HitObjectRayTCurrent, ScalarKind::Float},
    {"GetWorldRayOrigin", Intrinsic::HitObjectWorldRayOrigin, ScalarKind::Float, 3},
    {"GetWorldRayDirection", Intrinsic::HitObjectWorldRayDirection, ScalarKind::Float, 3},
    {"GetObjectRayOrigin", Intrinsic::HitObjectObjectRayOrigin, ScalarKind::Float, 3},
    {"GetObjectRayDirection", Intrinsic::HitObjectObjectRayDirection, ScalarKind::Float, 3},
    {"GetObjectToWorld4x3", Intrinsic::HitObjectObjectToWorld, ScalarKind::Float, 3, 4},
    {"GetObjectToWorld3x4", Intrinsic::HitObjectObjectToWorld, ScalarKind::Float, 4, 3},
    {"GetWorldToObject4x3", Intrinsic::HitObjectWorldToObject, ScalarKind::Float, 3, 4},
    {"GetWorldToObject3x4", Intrinsic::HitObjectWorldToObject, ScalarKind::Float, 4, 3},
    {"GetGeometryIndex", Intrinsic::HitObjectGeometryIndex, ScalarKind::UInt},
    {"GetInstanceIndex", Intrinsic::HitObjectInstanceIndex, ScalarKind::UInt},
    {"GetInstanceID", Intrinsic::HitObjectInstanceId, ScalarKind::UInt},
    {"GetPrimitiveIndex", Intrinsic::HitObjectPrimitiveIndex, ScalarKind::UInt},
    {"GetHitKind", Intrinsic::HitObjectHitKind, ScalarKind::UInt},
    {"GetShaderTableIndex", Intrinsic::HitObjectTableIndex, ScalarKind::UInt},
};

const ir::Type* hitObjectType(Context& cx) { return cx.module.objectType({.kind = ir::ObjectKind::HitObject}); }

/// Evaluates the operands that have side effects, so that no pass needs to save the hit object before them.
void evaluateOperands(BuiltinCall& builder, llvm::MutableArrayRef<ir::Expr*> operands, bool lastIsPlace) {
  if (builder.failed() || llvm::none_of(operands, ir::hasSideEffects)) return;
  for (ir::Expr*& operand : operands)
    operand = lastIsPlace && &operand == &operands.back() ? builder.pinned(operand) : builder.saved(operand);
}

/// Makes a hit object in a temporary, which is then the value.
ir::Expr* make(Context& cx, BuiltinCall& builder, Intrinsic intrinsic, ir::ExprList operands) {
  if (builder.failed() || llvm::any_of(operands, isError)) return builder.build.error();
  evaluateOperands(builder, operands, intrinsic == Intrinsic::HitObjectTraceRay);
  ir::Variable* hit = builder.local("hit", hitObjectType(cx));
  operands.insert(operands.begin(), builder.build.use(hit));
  builder.run(builder.build.intrinsic(intrinsic, ir::voidType(), operands));
  return builder.finish(builder.build.use(hit));
}

ir::Expr* makeFromQuery(Context& cx, BuiltinCall& builder, Call& call) {
  const size_t count = call.arguments.size() <= 1 ? 1 : 3;
  if (!requireArgumentCount(cx, call, count, count)) return builder.build.error();
  ir::Expr* query = call.arguments[0];
  if (!query->type->is(ir::ObjectKind::RayQuery)) return wrongArgument(cx, call, 0, "a RayQuery");
  if (count == 1)
    return make(cx, builder, Intrinsic::HitObjectFromQuery, {query, builder.build.absent(), builder.build.absent()});
  return make(cx, builder, Intrinsic::HitObjectFromQuery,
              {query, builder.input(1, ir::uintType()), userStruct(cx, call, false)});
}

ir::Expr* invoke(Context& cx, BuiltinCall& builder, Call& call) {
  if (!requireArgumentCount(cx, call, 2, 2)) return builder.build.error();
  ir::ExprList operands = {builder.input(0, hitObjectType(cx)), userStruct(cx, call, true)};
  if (isError(operands.back())) return operands.back();
  checkTracedPayload(cx, operands.back());
  return builder.finish(Intrinsic::HitObjectInvoke, ir::voidType(), operands);
}

/// Null if there is none of that name.
ir::Expr* callStaticMethod(Context& cx, Call& call) {
  BuiltinCall builder(cx, call);
  ir::ExprList operands;
  if (call.name == "Invoke") return invoke(cx, builder, call);
  if (call.name == "FromRayQuery") return makeFromQuery(cx, builder, call);
  if (call.name == "MakeNop")
    return requireArgumentCount(cx, call, 0, 0) ? make(cx, builder, Intrinsic::HitObjectMakeNop, {})
                                                : builder.build.error();
  if (call.name == "MakeMiss") {
    if (!requireArgumentCount(cx, call, 3, 3)) return builder.build.error();
    operands = {builder.input(0, ir::uintType()), builder.input(1, ir::uintType())};
    appendRay(cx, builder, 2, operands);
    return make(cx, builder, Intrinsic::HitObjectMakeMiss, std::move(operands));
  }
  if (call.name != "TraceRay") return nullptr;
  return appendTraceRayOperands(cx, builder, call, operands)
             ? make(cx, builder, Intrinsic::HitObjectTraceRay, std::move(operands))
             : builder.build.error();
}

ir::Expr* reorder(Context& cx, Call& call) {
  BuiltinCall builder(cx, call);
  ir::Builder& build = builder.build;
  if (!requireArgumentCount(cx, call, 1, 3)) return build.error();
  const size_t count = call.arguments.size();
  ir::ExprList operands = {count == 2 ? build.absent() : builder.input(0, hitObjectType(cx))};
  for (const size_t fromEnd : {2, 1})
    operands.push_back(count == 1 ? build.absent() : builder.input(count - fromEnd, ir::uintType()));
  return builder.finish(Intrinsic::ReorderThread, ir::voidType(), operands);
}

ir::Expr* callWithOneArgument(Context& cx, Call& call, Intrinsic intrinsic) {
  BuiltinCall builder(cx, call);
  if (!requireArgumentCount(cx, call, 1, 1)) return builder.build.error();
  ir::Expr* hit = call.object;
  if (intrinsic == Intrinsic::HitObjectSetTableIndex) {
    // As with a struct's method, a value that is in no variable is changed to no effect.
    if (!ir::isPlace(hit)) hit = builder.saved(hit);
    if (!requireWritable(cx, hit, call.range)) return builder.build.error();
  }
  ir::Expr* argument =
      intrinsic == Intrinsic::HitObjectAttributes ? userStruct(cx, call, true) : builder.input(0, ir::uintType());
  if (isError(argument)) return argument;
  if (intrinsic == Intrinsic::HitObjectSetTableIndex && ir::hasSideEffects(argument))
    argument = builder.saved(argument);
  return builder.finish(intrinsic, intrinsic == Intrinsic::HitObjectRootConstant ? ir::uintType() : ir::voidType(),
                        {hit, argument});
}

}  // namespace

void declareHitObject(Context& cx) {
  const syntax::Identifier* name = cx.unit.identifiers.get("HitObject");
  cx.growNameTables();
  const ir::Type* type = hitObjectType(cx);
  const InScope inDx(cx, cx.dxScope);
  declareName(cx, SymbolKind::Type, name, {})->type = {type};
  // The record only opens a scope for the names of the static methods.
  Record* record = cx.arena.make<Record>(type, cx.newScope(ScopeKind::Record, cx.dxScope), Record::State::Complete);
  record->members->record = record;
  record->members->prefix = "dx::HitObject::";
  cx.records[type] = record;
}

ir::Expr* callDxFunction(Context& cx, const Found& found, Call& call) {
  const auto isHitObject = [](const ir::Type* type) { return type->is(ir::ObjectKind::HitObject); };
  if (found.qualifier && found.qualifier->record)
    return isHitObject(found.qualifier->record->type) ? callStaticMethod(cx, call) : nullptr;
  const bool isFoundByArgument = !found.qualifier && !call.arguments.empty() && isHitObject(call.arguments[0]->type);
  if (!isFoundByArgument && !reachesNamespace(cx, found, cx.dxScope)) return nullptr;
  if (call.name == "IsDebuggingEnabled") return cx.fail(call.location, OnlyInPreview, call.name);
  return call.name == "MaybeReorderThread" ? reorder(cx, call) : nullptr;
}

ir::Expr* callHitObjectMethod(Context& cx, Call& call) {
  ir::Builder build = cx.at(call.range);
  if (call.name == "GetAttributes") return callWithOneArgument(cx, call, Intrinsic::HitObjectAttributes);
  if (call.name == "SetShaderTableIndex") return callWithOneArgument(cx, call, Intrinsic::HitObjectSetTableIndex);
  if (call.name == "LoadLocalRootTableConstant") return callWithOneArgument(cx, call, Intrinsic::HitObjectRootConstant);
  if (call.name == "GetClusterID" || call.name == "TriangleObjectPositions")
    return cx.fail(call.location, OnlyInPreview, call.name);
  llvm::SmallVector<llvm::StringRef, std::size(kGetters)> names;
  for (const Getter& getter : kGetters) {
    names.push_back(getter.name);
    if (getter.name != call.name) continue;
    if (!requireArgumentCount(cx, call, 0, 0)) return build.error();
    if (getter.rows != 1) return rayTransform(build, getter.intrinsic, call.object, getter.rows == 3);
    return build.intrinsic(getter.intrinsic, ir::scalarOrVectorType(getter.result, getter.columns), call.object);
  }
  ir::Expr* result = callStaticMethod(cx, call);
  if (!result) return unknownMethod(cx, call, names);
  return isError(result) || !ir::hasSideEffects(call.object) ? result
                                                             : build.sequence({build.run(call.object)}, result);
}

}  // namespace hlsl2x::sema
