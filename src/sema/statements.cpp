#include "sema/statements.h"

#include "sema/annotations.h"
#include "sema/conversions.h"
#include "sema/declarations.h"
#include "sema/dxc_rules.h"
#include "sema/expressions.h"
#include "sema/lookup.h"
#include "support/platform/stack.h"

namespace hlsl2x::sema {
namespace {

using syntax::StmtKind;

HLSL2X_ERROR(VectorCondition, "condition", "the condition of '{0}' must be a scalar, not '{1}'; use any() or all()");
HLSL2X_ERROR(MisplacedJump, "misplaced-statement", "'{0}' must be inside a {1}");
HLSL2X_ERROR(LabelAtEnd, "misplaced-statement", "a label needs a statement after it; add 'break;'");
HLSL2X_ERROR(ReturnNeedsValue, "return-value", "'{0}' must return a '{1}'");
HLSL2X_ERROR(ReturnHasValue, "return-value", "'{0}' is void, so it cannot return a value");
HLSL2X_ERROR(ResultsDiffer, "return-value", "'auto' is '{0}' here, but '{1}' in an earlier 'return'");
HLSL2X_WARNING(UnusedComparison, "unused-comparison", "the result of this comparison is unused; was '=' meant?");
HLSL2X_WARNING(AssignmentAsCondition, "parentheses",
               "this condition is an assignment; was '==' meant? Parentheses around it say that it was not");
HLSL2X_WARNING(
    ForRedefinition, "for-redefinition",
    "'{0}' hides an earlier variable of that name, since before HLSL 2021 a 'for' variable outlives its loop");

/// The body of an `if` or a loop, which is a scope even without braces.
void analyseNested(Context& cx, const syntax::Stmt* stmt, ir::Block& block) {
  // An `if` declares nothing here, and a scope for each `else if` would make every name cost the chain's length.
  const InScope scope(cx, stmt->is(StmtKind::If) ? cx.scope : cx.newScope(ScopeKind::Block, cx.scope));
  if (stmt->is(StmtKind::Block)) applyStatementAttributes(cx, *stmt, nullptr);
  analyseStatements(cx, stmt->is(StmtKind::Block) ? stmt->statements : syntax::List<syntax::Stmt>(stmt), block);
}

/// What a statement tests. A variable that it declares for the purpose goes in `block`.
ir::Expr* testedValue(Context& cx, const syntax::Stmt& stmt, ir::Block& block) {
  if (!stmt.declaration) return analyseExpr(cx, *stmt.expr);
  analyseDeclaration(cx, *stmt.declaration, &block);
  return analyseName(cx, stmt.declaration->declarators.front().name);
}

ir::Expr* analyseCondition(Context& cx, const syntax::Stmt& stmt, llvm::StringRef keyword, ir::Block& block) {
  if (stmt.expr && stmt.expr->is(syntax::ExprKind::Assign) && stmt.expr->op == syntax::Operator::None)
    cx.report(stmt.expr->location, AssignmentAsCondition);
  ir::Expr* value = testedValue(cx, stmt, block);
  if (value->type->isNumeric() && value->type->components() != 1)
    return cx.fail(value->range, VectorCondition, keyword, settledType(value));
  return convert(cx, value, ir::boolType());
}

/// Appends a statement, in a block of its own with the variable that its condition declares.
void appendAfter(Context& cx, ir::Block before, ir::Stmt* stmt, ir::Block& block) {
  if (before.empty()) return block.push_back(stmt);
  before.push_back(stmt);
  block.push_back(cx.at(stmt->range).statement(ir::StmtKind::Block));
  block.back()->body = std::move(before);
}

ir::Stmt* analyseIf(Context& cx, const syntax::Stmt& stmt, ir::Block& block) {
  const InScope scope(cx, stmt.declaration ? cx.newScope(ScopeKind::Block, cx.scope) : cx.scope);
  ir::Block before;
  ir::Stmt* result = cx.at(stmt.range).statement(ir::StmtKind::If, analyseCondition(cx, stmt, "if", before));
  analyseNested(cx, stmt.body, result->body);
  if (stmt.otherwise) analyseNested(cx, stmt.otherwise, result->otherwise);
  appendAfter(cx, std::move(before), result, block);
  return result;
}

void analyseLoopBody(Context& cx, const syntax::Stmt& stmt, ir::Stmt& loop) {
  ++cx.body->loopDepth;
  analyseNested(cx, stmt.body, loop.body);
  --cx.body->loopDepth;
}

/// A condition that declares a variable is tested at the top of the body.
void analyseLoopCondition(Context& cx, const syntax::Stmt& stmt, llvm::StringRef keyword, ir::Stmt& loop) {
  if (!stmt.expr && !stmt.declaration) return;
  loop.expr = analyseCondition(cx, stmt, keyword, loop.body);
  if (!stmt.declaration || isError(loop.expr)) return;
  ir::Builder build = cx.at(stmt.range);
  loop.body.push_back(build.branch(build.unary(ir::UnaryOp::Not, loop.expr), {build.statement(ir::StmtKind::Break)}));
  loop.expr = build.boolean(true);
}

void leakLoopVariables(Context& cx, const Scope& loopScope, ir::Stmt* loop) {
  for (const Symbol* symbol = loopScope.newest; symbol; symbol = symbol->older) {
    if (!symbol->is(SymbolKind::Variable)) continue;
    const Symbol* earlier = cx.scope->find(symbol->name);
    if (earlier) cx.report(symbol->location, ForRedefinition, symbol->name->text);
    Symbol* leaked = cx.arena.make<Symbol>(*symbol);
    leaked->scope = cx.scope;
    leaked->endedLoop = loop;
    cx.scope->add(cx.arena, leaked);
  }
}

ir::Stmt* analyseFor(Context& cx, const syntax::Stmt& stmt) {
  ir::Stmt* loop = cx.at(stmt.range).statement(ir::StmtKind::For);
  Scope* setupScope = cx.newScope(ScopeKind::Block, cx.scope);
  {
    const InScope inSetup(cx, setupScope);
    if (stmt.setup) analyseStatement(cx, *stmt.setup, loop->setup);
    if (stmt.step) loop->step = discardValue(cx, analyseExpr(cx, *stmt.step));
    const InScope inCondition(cx);
    analyseLoopCondition(cx, stmt, "for", *loop);
    analyseLoopBody(cx, stmt, *loop);
  }
  if (cx.version() < kHlsl2021) leakLoopVariables(cx, *setupScope, loop);
  return loop;
}

ir::Stmt* analyseWhile(Context& cx, const syntax::Stmt& stmt) {
  const InScope scope(cx);
  ir::Stmt* loop = cx.at(stmt.range).statement(ir::StmtKind::While);
  analyseLoopCondition(cx, stmt, "while", *loop);
  analyseLoopBody(cx, stmt, *loop);
  return loop;
}

ir::Stmt* analyseDoWhile(Context& cx, const syntax::Stmt& stmt) {
  ir::Stmt* loop = cx.at(stmt.range).statement(ir::StmtKind::DoWhile);
  analyseLoopBody(cx, stmt, *loop);
  analyseLoopCondition(cx, stmt, "do", *loop);
  return loop;
}

ir::Stmt* analyseSwitch(Context& cx, const syntax::Stmt& stmt, ir::Block& block) {
  const InScope scope(cx);
  ir::Block before;
  const syntax::List<syntax::Stmt> cases = stmt.body->statements;
  if (followsDxc(cx) && !cases.empty() && (cases.back()->is(StmtKind::Case) || cases.back()->is(StmtKind::Default)))
    cx.report(cases.back()->range, LabelAtEnd);
  ir::Stmt* result = analyseCases(cx, stmt, testedValue(cx, stmt, before), before);
  appendAfter(cx, std::move(before), result, block);
  return result;
}

void deduceResult(Context& cx, const ir::Type* type, SourceRange where) {
  Callable& callable = cx.body->callable;
  if (callable.result->isError())
    callable.function->result = callable.result.type = type;
  else if (callable.result.type != type && !type->isError())
    cx.report(where, ResultsDiffer, type, callable.result.type);
}

void analyseReturn(Context& cx, const syntax::Stmt& stmt, ir::Block& block) {
  ir::Builder build = cx.at(stmt.range);
  const Callable& callable = cx.body->callable;
  ir::Expr* value = stmt.expr ? analyseExpr(cx, *stmt.expr) : nullptr;
  if (callable.deducesResult) deduceResult(cx, value ? settledType(value) : ir::voidType(), stmt.range);

  const ir::Type* result = callable.result.type;
  if (!value) {
    if (!result->isVoid() && !result->isError()) cx.report(stmt.range, ReturnNeedsValue, callable.name, result);
  } else if (result->isVoid()) {
    if (!value->type->isVoid() && !isError(value)) cx.report(stmt.range, ReturnHasValue, callable.name);
    block.push_back(build.run(std::exchange(value, nullptr)));
  } else {
    value = convert(cx, value, result);
    passCoherence(cx, value, callable.result.globallyCoherent);
  }
  block.push_back(build.statement(ir::StmtKind::Return, value));
}

void analyseExpressionStatement(Context& cx, const syntax::Stmt& stmt, ir::Block& block) {
  ir::Expr* value = discardValue(cx, analyseExpr(cx, *stmt.expr));
  if (value->is(ir::BinaryOp::Equal)) cx.report(stmt.expr->location, UnusedComparison);
  if (value->is(ir::ExprKind::Sequence) && value->operands.empty())
    llvm::append_range(block, *value->statements);
  else
    block.push_back(cx.at(stmt.range).run(value));
}

}  // namespace

void hoistOutlivingVariables(const Body& body, ir::Block& block) {
  if (body.outlivedLoops.empty()) return;
  ir::Block result;
  for (ir::Stmt* stmt : block) {
    if (body.outlivedLoops.contains(stmt)) llvm::append_range(result, std::exchange(stmt->setup, {}));
    result.push_back(stmt);
  }
  block = std::move(result);
}

void analyseStatement(Context& cx, const syntax::Stmt& stmt, ir::Block& block) {
  HLSL2X_ENSURE_STACK(analyseStatement(cx, stmt, block));
  ir::Builder build = cx.at(stmt.range);
  ir::Stmt* control = nullptr;
  switch (stmt.kind) {
    case StmtKind::Empty: break;
    case StmtKind::Block: {
      ir::Stmt* nested = block.emplace_back(build.statement(ir::StmtKind::Block));
      return analyseNested(cx, &stmt, nested->body);
    }
    case StmtKind::Expr: analyseExpressionStatement(cx, stmt, block); break;
    case StmtKind::Declaration: analyseDeclaration(cx, *stmt.declaration, &block); break;
    case StmtKind::If: control = analyseIf(cx, stmt, block); break;
    case StmtKind::For: control = block.emplace_back(analyseFor(cx, stmt)); break;
    case StmtKind::While: control = block.emplace_back(analyseWhile(cx, stmt)); break;
    case StmtKind::DoWhile: control = block.emplace_back(analyseDoWhile(cx, stmt)); break;
    case StmtKind::Switch: control = analyseSwitch(cx, stmt, block); break;
    case StmtKind::Case:
    case StmtKind::Default:
      if (cx.body->innermostSwitch)
        block.push_back(analyseInnerLabel(*cx.body->innermostSwitch, stmt));
      else
        cx.report(stmt.range, MisplacedJump, stmt.is(StmtKind::Case) ? "case" : "default", "'switch'");
      break;
    case StmtKind::Break:
      if (cx.body->loopDepth == 0 && !cx.body->innermostSwitch)
        cx.report(stmt.range, MisplacedJump, "break", "loop or a 'switch'");
      block.push_back(build.statement(ir::StmtKind::Break));
      break;
    case StmtKind::Continue:
      if (cx.body->loopDepth == 0) cx.report(stmt.range, MisplacedJump, "continue", "loop");
      block.push_back(build.statement(ir::StmtKind::Continue));
      break;
    case StmtKind::Return: analyseReturn(cx, stmt, block); break;
    case StmtKind::Discard: block.push_back(build.statement(ir::StmtKind::Discard)); break;
  }
  if (control && followsDxc(cx)) checkControlAsDxc(cx, stmt);
  if (!stmt.attributes.empty()) applyStatementAttributes(cx, stmt, control);
}

void analyseStatements(Context& cx, syntax::List<syntax::Stmt> statements, ir::Block& block) {
  block.reserve(block.size() + statements.size());
  for (const syntax::Stmt* stmt : statements) analyseStatement(cx, *stmt, block);
  hoistOutlivingVariables(*cx.body, block);
}

}  // namespace hlsl2x::sema
