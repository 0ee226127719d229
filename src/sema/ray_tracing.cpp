// The ray-tracing functions that take structs, and the methods of RayQuery.
#include "sema/ray_tracing.h"

#include "sema/conversions.h"
#include "sema/expressions.h"
#include "sema/ray_payloads.h"
#include "sema/types.h"

namespace hlsl2x::sema {
namespace {

using ir::Intrinsic;
using ir::ScalarKind;

HLSL2X_ERROR(MicromapsNeedModel, "opacity-micromaps", "the flags of opacity micromaps need shader model 6.9 or later");
HLSL2X_ERROR(
    QueryWithoutMicromaps, "opacity-micromaps",
    "RAY_FLAG_FORCE_OMM_2_STATE needs RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS as the RayQuery's second argument");

/// Which of a query's two hits a method has a version for.
enum class Hits : uint8_t { Neither, Candidate, Committed, Both };

struct QueryMethod {
  llvm::StringLiteral name;  ///< For Hits::Both, what follows "Candidate" or "Committed".
  Intrinsic intrinsic;
  Hits hits;
  std::optional<ScalarKind> result;
  uint8_t columns = 1;
  uint8_t rows = 1;
};

constexpr QueryMethod kQueryMethods[] = {
    {"Proceed", Intrinsic::QueryProceed, Hits::Neither, ScalarKind::Bool},
    {"Abort", Intrinsic::QueryAbort, Hits::Neither},
    {"CommitNonOpaqueTriangleHit", Intrinsic::QueryCommitTriangle, Hits::Neither},
    {"CandidateProceduralPrimitiveNonOpaque", Intrinsic::QueryNonOpaque, Hits::Neither, ScalarKind::Bool},
    {"RayFlags", Intrinsic::QueryRayFlags, Hits::Neither, ScalarKind::UInt},
    {"RayTMin", Intrinsic::QueryRayTMin, Hits::Neither, ScalarKind::Float},
    {"WorldRayOrigin", Intrinsic::QueryWorldRayOrigin, Hits::Neither, ScalarKind::Float, 3},
    {"WorldRayDirection", Intrinsic::QueryWorldRayDirection, Hits::Neither, ScalarKind::Float, 3},
    {"CandidateType", Intrinsic::QueryHitType, Hits::Candidate, ScalarKind::UInt},
    {"CommittedStatus", Intrinsic::QueryHitType, Hits::Committed, ScalarKind::UInt},
    {"CandidateTriangleRayT", Intrinsic::QueryRayT, Hits::Candidate, ScalarKind::Float},
    {"CommittedRayT", Intrinsic::QueryRayT, Hits::Committed, ScalarKind::Float},
    {"InstanceIndex", Intrinsic::QueryInstanceIndex, Hits::Both, ScalarKind::UInt},
    {"InstanceID", Intrinsic::QueryInstanceId, Hits::Both, ScalarKind::UInt},
    {"InstanceContributionToHitGroupIndex", Intrinsic::QueryHitGroupOffset, Hits::Both, ScalarKind::UInt},
    {"GeometryIndex", Intrinsic::QueryGeometryIndex, Hits::Both, ScalarKind::UInt},
    {"PrimitiveIndex", Intrinsic::QueryPrimitiveIndex, Hits::Both, ScalarKind::UInt},
    {"ObjectRayOrigin", Intrinsic::QueryObjectRayOrigin, Hits::Both, ScalarKind::Float, 3},
    {"ObjectRayDirection", Intrinsic::QueryObjectRayDirection, Hits::Both, ScalarKind::Float, 3},
    {"ObjectToWorld4x3", Intrinsic::QueryObjectToWorld, Hits::Both, ScalarKind::Float, 3, 4},
    {"ObjectToWorld3x4", Intrinsic::QueryObjectToWorld, Hits::Both, ScalarKind::Float, 4, 3},
    {"WorldToObject4x3", Intrinsic::QueryWorldToObject, Hits::Both, ScalarKind::Float, 3, 4},
    {"WorldToObject3x4", Intrinsic::QueryWorldToObject, Hits::Both, ScalarKind::Float, 4, 3},
    {"TriangleBarycentrics", Intrinsic::QueryBarycentrics, Hits::Both, ScalarKind::Float, 2},
    {"TriangleFrontFace", Intrinsic::QueryFrontFace, Hits::Both, ScalarKind::Bool},
};

/// Appends the scene, the `numbers` uints after it, and the four parts of the ray after those.
void appendTraceOperands(Context& cx, BuiltinCall& builder, size_t numbers, ir::ExprList& operands) {
  operands.push_back(builder.input(0, cx.module.objectType({.kind = ir::ObjectKind::AccelerationStructure})));
  for (size_t index = 1; index <= numbers; ++index) operands.push_back(builder.input(index, ir::uintType()));
  appendRay(cx, builder, numbers + 1, operands);
}

bool checkFlagsArgument(Context& cx, const Call& call, const ir::Object* query) {
  return checkRayFlags(cx, knownInteger(call.arguments[1]).value_or(0), query, call.arguments[1]->range);
}

ir::Expr* callAccessor(Context& cx, const Call& call, const QueryMethod& method, bool committed) {
  ir::Builder build = cx.at(call.range);
  if (!requireArgumentCount(cx, call, 0, 0)) return build.error();
  ir::ExprList operands = {call.object};
  if (method.hits != Hits::Neither) operands.push_back(build.boolean(committed));
  if (method.rows != 1) return rayTransform(build, method.intrinsic, operands, method.rows == 3);
  return build.intrinsic(method.intrinsic,
                         method.result ? ir::scalarOrVectorType(*method.result, method.columns) : ir::voidType(),
                         operands);
}

}  // namespace

ir::Expr* rayTransform(ir::Builder& build, Intrinsic intrinsic, llvm::ArrayRef<ir::Expr*> operands, bool transposed) {
  ir::Expr* matrix = build.intrinsic(intrinsic, ir::matrixType(ScalarKind::Float, 4, 3), operands);
  return transposed ? build.intrinsic(Intrinsic::Transpose, ir::matrixType(ScalarKind::Float, 3, 4), {matrix}) : matrix;
}

void appendRay(Context& cx, BuiltinCall& builder, size_t index, ir::ExprList& operands) {
  const ir::Expr* ray = builder.reusable(builder.input(index, rayDescType(cx)));
  if (builder.failed()) return;
  for (unsigned field = 0; field < ir::partCount(ray->type); ++field)
    operands.push_back(builder.build.member(builder.build.clone(ray), field));
}

bool appendTraceRayOperands(Context& cx, BuiltinCall& builder, Call& call, ir::ExprList& operands) {
  if (!requireArgumentCount(cx, call, 8, 8) || !checkFlagsArgument(cx, call, nullptr)) return false;
  appendTraceOperands(cx, builder, 5, operands);
  operands.push_back(userStruct(cx, call, true));
  checkTracedPayload(cx, operands.back());
  return !isError(operands.back());
}

ir::Expr* userStruct(Context& cx, const Call& call, bool written) {
  const size_t index = call.arguments.size() - 1;
  ir::Expr* argument = unwrapBuffer(cx, call.arguments[index]);
  if (!argument->type->isStruct() || !isPlainData(argument->type))
    return wrongArgument(cx, call, index, "a struct of numbers");
  if (!refuseLongVectors(cx, argument->type, "what passes between shaders", argument->range) &&
      (!written || requireWritable(cx, argument, argument->range)))
    return argument;
  return cx.at(call.range).error();
}

bool checkRayFlags(Context& cx, uint64_t flags, const ir::Object* query, SourceRange where) {
  const bool forcesTwoStates = (flags & ir::kForceMicromapTwoState) != 0;
  if ((forcesTwoStates || (query && query->allowsMicromaps)) && !cx.allowsModel(kShaderModel6_9))
    cx.report(where, MicromapsNeedModel);
  else if (forcesTwoStates && query && !query->allowsMicromaps)
    cx.report(where, QueryWithoutMicromaps);
  else
    return true;
  return false;
}

ir::Expr* callTraceRay(Context& cx, Call& call, unsigned) {
  BuiltinCall builder(cx, call);
  ir::ExprList operands;
  return appendTraceRayOperands(cx, builder, call, operands)
             ? builder.finish(Intrinsic::TraceRay, ir::voidType(), operands)
             : builder.build.error();
}

ir::Expr* callCallShader(Context& cx, Call& call, unsigned) {
  BuiltinCall builder(cx, call);
  if (!requireArgumentCount(cx, call, 2, 2)) return builder.build.error();
  ir::Expr* data = userStruct(cx, call, true);
  if (isError(data)) return data;
  return builder.finish(Intrinsic::CallShader, ir::voidType(), {builder.input(0, ir::uintType()), data});
}

ir::Expr* callReportHit(Context& cx, Call& call, unsigned) {
  BuiltinCall builder(cx, call);
  if (!requireArgumentCount(cx, call, 3, 3)) return builder.build.error();
  ir::Expr* attributes = userStruct(cx, call, false);
  if (isError(attributes)) return attributes;
  return builder.finish(Intrinsic::ReportHit, ir::boolType(),
                        {builder.input(0, ir::floatType()), builder.input(1, ir::uintType()), attributes});
}

ir::Expr* callTransposedTransform(Context& cx, Call& call, unsigned detail) {
  ir::Builder build = cx.at(call.range);
  return requireArgumentCount(cx, call, 0, 0) ? rayTransform(build, static_cast<Intrinsic>(detail), {}, true)
                                              : build.error();
}

ir::Expr* callRayQueryMethod(Context& cx, Call& call) {
  BuiltinCall builder(cx, call);
  if (call.name == "TraceRayInline") {
    if (!requireArgumentCount(cx, call, 4, 4)) return builder.build.error();
    if (!checkFlagsArgument(cx, call, &call.object->type->object)) return builder.build.error();
    ir::ExprList operands = {call.object};
    appendTraceOperands(cx, builder, 2, operands);
    return builder.finish(Intrinsic::QueryTrace, ir::voidType(), operands);
  }
  if (call.name == "CommitProceduralPrimitiveHit") {
    if (!requireArgumentCount(cx, call, 1, 1)) return builder.build.error();
    return builder.finish(Intrinsic::QueryCommitProcedural, ir::voidType(),
                          {call.object, builder.input(0, ir::floatType())});
  }
  llvm::StringRef property = call.name;
  const bool committed = property.consume_front("Committed");
  const bool namesHit = committed || property.consume_front("Candidate");
  for (const QueryMethod& method : kQueryMethods)
    if (method.hits == Hits::Both ? namesHit && method.name == property : method.name == call.name)
      return callAccessor(cx, call, method, committed);
  return unknownMethod(cx, call, {"TraceRayInline", "Proceed", "CommittedStatus", "CandidateType"});
}

}  // namespace hlsl2x::sema
