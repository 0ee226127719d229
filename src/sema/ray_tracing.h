// What the calls of TraceRay, of a RayQuery's methods and of a hit object's share.
#pragma once

#include "sema/builtins.h"

namespace hlsl2x::sema {

/// The 4x3 matrix that the intrinsic gives, or its transpose.
ir::Expr* rayTransform(ir::Builder& build, ir::Intrinsic intrinsic, llvm::ArrayRef<ir::Expr*> operands,
                       bool transposed);
/// Appends the four parts of an argument that is a RayDesc.
void appendRay(Context& cx, BuiltinCall& builder, size_t index, ir::ExprList& operands);
/// False after an error.
bool appendTraceRayOperands(Context& cx, BuiltinCall& builder, Call& call, ir::ExprList& operands);
/// The last argument, which passes between shaders: a payload, a callable shader's data or a hit's attributes.
ir::Expr* userStruct(Context& cx, const Call& call, bool written);
/// Reports ray flags that the shader model, or the query if there is one, does not allow.
bool checkRayFlags(Context& cx, uint64_t flags, const ir::Object* query, SourceRange where);

}  // namespace hlsl2x::sema
