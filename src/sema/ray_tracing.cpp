// The ray-tracing functions that take structs, and the methods of RayQuery.
#include "sema/builtins.h"
#include "sema/conversions.h"
#include "sema/expressions.h"
#include "sema/ray_payloads.h"
#include "sema/types.h"

namespace hlsl2x::sema {
namespace {

using ir::Intrinsic;
using ir::ScalarKind;

HLSL2X_ERROR(MicromapFlag, "opacity-micromaps",
             "RAY_FLAG_FORCE_OMM_2_STATE needs opacity micromaps, which belong to shader model 6.9; remove the flag");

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

ir::Expr* transform(ir::Builder& build, Intrinsic intrinsic, llvm::ArrayRef<ir::Expr*> operands, bool transposed) {
  ir::Expr* matrix = build.intrinsic(intrinsic, ir::matrixType(ScalarKind::Float, 4, 3), operands);
  return transposed ? build.intrinsic(Intrinsic::Transpose, ir::matrixType(ScalarKind::Float, 3, 4), {matrix}) : matrix;
}

/// Appends the scene, the `numbers` uints after it, and the four parts of the ray after those.
void appendTraceOperands(Context& cx, BuiltinCall& builder, size_t numbers, ir::ExprList& operands) {
  operands.push_back(builder.input(0, cx.module.objectType({.kind = ir::ObjectKind::AccelerationStructure})));
  for (size_t index = 1; index <= numbers; ++index) operands.push_back(builder.input(index, ir::uintType()));
  const ir::Expr* ray = builder.reusable(builder.input(numbers + 1, rayDescType(cx)));
  if (builder.failed()) return;
  for (unsigned field = 0; field < ir::partCount(ray->type); ++field)
    operands.push_back(builder.build.member(builder.build.clone(ray), field));
}

ir::Expr* userStruct(Context& cx, const Call& call, bool written) {
  const size_t index = call.arguments.size() - 1;
  ir::Expr* argument = unwrapBuffer(cx, call.arguments[index]);
  if (!argument->type->isStruct() || !isPlainData(argument->type))
    return wrongArgument(cx, call, index, "a struct of numbers");
  return !written || requireWritable(cx, argument, argument->range) ? argument : cx.at(call.range).error();
}

ir::Expr* callAccessor(Context& cx, const Call& call, const QueryMethod& method, bool committed) {
  ir::Builder build = cx.at(call.range);
  if (!requireArgumentCount(cx, call, 0, 0)) return build.error();
  ir::ExprList operands = {call.object};
  if (method.hits != Hits::Neither) operands.push_back(build.boolean(committed));
  if (method.rows != 1) return transform(build, method.intrinsic, operands, method.rows == 3);
  return build.intrinsic(method.intrinsic,
                         method.result ? ir::scalarOrVectorType(*method.result, method.columns) : ir::voidType(),
                         operands);
}

}  // namespace

ir::Expr* callTraceRay(Context& cx, Call& call, unsigned) {
  BuiltinCall builder(cx, call);
  if (!requireArgumentCount(cx, call, 8, 8)) return builder.build.error();
  ir::ExprList operands;
  appendTraceOperands(cx, builder, 5, operands);
  operands.push_back(userStruct(cx, call, true));
  checkTracedPayload(cx, operands.back());
  return isError(operands.back()) ? operands.back() : builder.finish(Intrinsic::TraceRay, ir::voidType(), operands);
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
  return requireArgumentCount(cx, call, 0, 0) ? transform(build, static_cast<Intrinsic>(detail), {}, true)
                                              : build.error();
}

ir::Expr* callRayQueryMethod(Context& cx, Call& call) {
  BuiltinCall builder(cx, call);
  if (call.name == "TraceRayInline") {
    if (!requireArgumentCount(cx, call, 4, 4)) return builder.build.error();
    constexpr int64_t kForceMicromapState = 0x400;
    if ((knownInteger(call.arguments[1]).value_or(0) & kForceMicromapState) != 0)
      return cx.fail(call.arguments[1]->range, MicromapFlag);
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
