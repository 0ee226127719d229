// The statements of a function's body.
#pragma once

#include "sema/context.h"

namespace hlsl2x::sema {

/// These analyse in the current scope, and append to the block.
void analyseStatements(Context& cx, syntax::List<syntax::Stmt> statements, ir::Block& block);
void analyseStatement(Context& cx, const syntax::Stmt& stmt, ir::Block& block);
/// Declares the variables of a `for` in front of it, where the code after the loop sees them.
void hoistOutlivingVariables(const Body& body, ir::Block& block);

// In switches.cpp.

/// The `switch` on a value. What must run or be declared before it goes in `before`.
ir::Stmt* analyseCases(Context& cx, const syntax::Stmt& stmt, ir::Expr* selector, ir::Block& before);
/// The statement that stands for a label inside another statement of its `switch`.
ir::Stmt* analyseInnerLabel(SwitchBuilder& owner, const syntax::Stmt& label);

// In flow.cpp.

/// Reports those of a finished body's `faultsIfReached` that control can reach.
void reportReachedFaults(Context& cx, const Body& body);
/// Checks that a finished body returns its result and writes its outputs.
void checkFlow(Context& cx, const Body& body);

}  // namespace hlsl2x::sema
