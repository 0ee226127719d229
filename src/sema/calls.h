// Calls of the shader's own functions, methods and operators.
#pragma once

#include "sema/context.h"

namespace hlsl2x::sema {

/// What a built-in function wants as one argument.
struct WantedArgument {
  const ir::Type* type = nullptr;
  bool isOutput = false;
  std::optional<ir::Tex> role;
};

/// A call whose operands have been analysed without errors.
struct Call {
  llvm::StringRef name;
  SourceLocation location;  ///< Of the name.
  SourceRange range;
  const syntax::NamePart* part = nullptr;  ///< Has the explicit template arguments, if any.
  ir::Expr* object = nullptr;
  ir::ExprList arguments;
  const Callable* chosen = nullptr;  ///< Set once one of the shader's own functions is.
  /// Empty, unless an editor makes a trial call to learn a signature. Then there is one for each argument.
  llvm::MutableArrayRef<WantedArgument> wanted;

  bool hasTemplateArguments() const { return part && part->hasArguments; }
  /// "(float3, int)"
  std::string argumentTypes() const;
};

ir::Expr* analyseCall(Context& cx, const syntax::Expr& expr);
/// Calls the operator that a struct among the operands overloads. Gives null if there is none of that name.
ir::Expr* callOperator(Context& cx, const syntax::Expr& expr, syntax::Operator op, llvm::ArrayRef<ir::Expr*> operands);
/// Analyses the default argument the first time, and gives a copy of it.
ir::Expr* defaultArgument(Context& cx, Parameter& parameter);

}  // namespace hlsl2x::sema
