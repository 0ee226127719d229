// Traversals. They go through the initialisers of locals and, unless they say otherwise, through Sequence nodes.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include "ir/module.h"

namespace hlsl2x::ir {

/// May replace the expression that it is given.
using ExprVisitor = llvm::function_ref<void(Expr*&)>;

/// Visits operands before their parent. A replacement is not visited again.
void forEachExpr(Expr*& root, ExprVisitor visit);
void forEachExpr(const Block& block, ExprVisitor visit);
/// Every function that the module has when the walk starts, and the initialisers of globals.
void forEachExpr(Module& module, ExprVisitor visit);

/// Visits only the expressions that statements hold themselves, for passes that choose their own way down.
/// `used` is false where the value is thrown away. It does not enter Sequence nodes.
void forEachRootExpr(const Block& block, llvm::function_ref<void(Expr*&, bool used)> visit);

/// As forEachExpr, and says whether each value is used.
void forEachExprWithUse(const Block& block, llvm::function_ref<void(Expr*&, bool used)> visit);

/// Visits a statement before those inside it.
void forEachStmt(const Block& block, llvm::function_ref<void(Stmt&)> visit);
/// The same without entering Sequence nodes. That is much quicker, and misses nothing after flattenSequences.
void forEachOuterStmt(const Block& block, llvm::function_ref<void(Stmt&)> visit);
/// forEachStmt and forEachExpr in one walk. A statement comes before its expressions.
void forEachNode(const Block& block, llvm::function_ref<void(Stmt&)> visitStmt, ExprVisitor visitExpr);
/// The blocks directly inside a statement, in source order.
void forEachChildBlock(Stmt& stmt, llvm::function_ref<void(Block&)> visit);
/// Visits inner blocks first, then this one. The visitor may edit the list.
void forEachBlock(Block& block, llvm::function_ref<void(Block&)> visit);

/// Globals, parameters and locals.
void forEachVariable(Module& module, llvm::function_ref<void(Variable&)> visit);

using VariableSet = llvm::DenseSet<const Variable*>;
/// The variables that the block assigns to or passes as outputs. A store into a buffer does not count for its handle.
VariableSet writtenVariables(const Block& block);
/// The local scalar that a `for` loop's step changes, if the header changes nothing else and the body leaves it alone.
const Variable* counterOf(const Stmt& loop);

/// The functions that the roots can call, themselves included, callees first. It ends on recursive code too.
std::vector<Function*> reachableFunctions(llvm::ArrayRef<Function*> roots);
/// An entry point's function, patch constant function and prologue.
llvm::SmallVector<Function*, 3> rootsOf(const EntryPoint& entry);
/// Those of all the entry points.
std::vector<Function*> rootsOf(const Module& module);

/// The structs that the module's variables, functions and expressions use, each after those that it holds.
std::vector<Struct*> usedStructs(Module& module);

}  // namespace hlsl2x::ir
