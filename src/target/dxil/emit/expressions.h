#pragma once

#include "target/dxil/emit/handles.h"
#include "target/dxil/emit/places.h"
#include "target/dxil/emit/variables.h"

namespace hlsl2x::dxil {

class Functions;
class Statements;

/// Evaluates an expression of the tree to its scalars, its place or its handle.
class Expressions {
 public:
  Expressions(CodeBuilder& code, TypeSlots& types, Places& places, Variables& variables, Handles& handles,
              StageIo& stage, Statements& statements, Functions& functions)
      : code_(code),
        types_(types),
        places_(places),
        variables_(variables),
        handles_(handles),
        stage_(stage),
        statements_(statements),
        functions_(functions) {}

  Scalars value(const ir::Expr* expr);
  llvm::Value* scalar(const ir::Expr* expr) { return value(expr).front(); }
  /// The value as a uint.
  llvm::Value* index(const ir::Expr* expr);
  Place place(const ir::Expr* expr);
  Handle handle(const ir::Expr* expr);
  Place bufferPlace(const ir::Expr* buffer, const ir::Type* type, const ir::Expr* position = nullptr,
                    bool rowMajor = false);
  Scalars updated(const ir::Expr& update, ScalarList old, ScalarList operand);

 private:
  Scalars compute(const ir::Expr* expr);
  Scalars assign(const ir::Expr& expr);
  Scalars unary(const ir::Expr& expr);
  Scalars binary(const ir::Expr& expr);
  Scalars choose(const ir::Expr* condition, const ir::Expr* then, const ir::Expr* otherwise, bool missingArm);

  CodeBuilder& code_;
  TypeSlots& types_;
  Places& places_;
  Variables& variables_;
  Handles& handles_;
  StageIo& stage_;
  Statements& statements_;
  Functions& functions_;
};

}  // namespace hlsl2x::dxil
