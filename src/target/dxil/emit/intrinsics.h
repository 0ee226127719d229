#pragma once

#include <optional>

#include "target/dxil/emit/expressions.h"

namespace hlsl2x::dxil {

/// What intrinsics are translated with. They keep no state of their own.
struct IntrinsicContext {
  CodeBuilder& code;
  Places& places;
  StageIo& stage;
  Expressions& expressions;
};

/// Any intrinsic. It passes each to one of the functions below.
Scalars intrinsic(const IntrinsicContext& cx, const ir::Expr& use);

/// Mathematics, bits and waves: those that need only the values of their operands.
Scalars mathIntrinsic(CodeBuilder& code, const ir::Expr& use, llvm::ArrayRef<Scalars> operands);
Scalars textureIntrinsic(const IntrinsicContext& cx, const ir::Expr& use);
Scalars textureQuery(const IntrinsicContext& cx, const ir::Expr& use);
llvm::Value* atomic(const IntrinsicContext& cx, const ir::Expr& use);
Scalars hitObjectIntrinsic(const IntrinsicContext& cx, const ir::Expr& use);
/// Appends the operands of a ray's operation. Gives the type of the payload or attributes among them, or null.
llvm::Type* appendRayOperands(const IntrinsicContext& cx, llvm::ArrayRef<ir::Expr*> given, Scalars& operands);
/// Calls such an operation for each scalar of its result, which a last operand of `componentType` chooses.
Scalars rayResult(CodeBuilder& code, Op op, const Scalars& operands, llvm::Type* record, const ir::Type* type,
                  llvm::Type* componentType);
/// Nothing if it is not one of those that only some stages have.
std::optional<Scalars> stageIntrinsic(const IntrinsicContext& cx, const ir::Expr& use);

}  // namespace hlsl2x::dxil
