// The part of FunctionWriter that turns statements into structured control flow.

#include "ir/queries.h"
#include "support/platform/stack.h"
#include "target/spirv/function_writer.h"
#include "target/spirv/messages.h"

namespace hlsl2x::spirv {
namespace {

using ir::Stmt;
using ir::StmtKind;

constexpr size_t kMostLabels = 16383;

uint32_t loopControl(ir::ControlHint hint) {
  return hint == ir::ControlHint::Unroll ? SpvLoopControlUnrollMask
         : hint == ir::ControlHint::Loop ? SpvLoopControlDontUnrollMask
                                         : SpvLoopControlMaskNone;
}

}  // namespace

void FunctionWriter::writeBlock(const ir::Block& block) {
  HLSL2X_ENSURE_STACK(writeBlock(block));
  for (const Stmt* stmt : block) {
    if (block_ == 0) return;
    writeStatement(*stmt);
  }
}

template <typename Scope>
llvm::SaveAndRestore<Id> FunctionWriter::enterScope(const Scope& scope, SourceRange range) {
  return {cursor_.scope,
          cursor_.scope == 0 ? 0 : state.debug->scopeOf(cursor_.scope, debug::firstWatched(scope), range)};
}

void FunctionWriter::writeScope(const ir::Block& block, SourceRange range) {
  const auto scope = enterScope(block, range);
  writeBlock(block);
}

void FunctionWriter::writeNested(const ir::Block& block, SourceRange range) {
  const auto nested = nest();
  writeScope(block, range);
}

void FunctionWriter::writeStatement(const Stmt& stmt) {
  if (stmt.range.begin) features.where = stmt.range;
  switch (stmt.kind) {
    case StmtKind::Block: return writeScope(stmt.body, stmt.range);
    case StmtKind::Expr: return run(stmt.expr);
    case StmtKind::Declare:
      return define(*stmt.variable, stmt.variable->initialiser ? value(stmt.variable->initialiser) : 0);
    case StmtKind::If: return writeIf(stmt);
    case StmtKind::For:
    case StmtKind::While:
    case StmtKind::DoWhile: return writeLoop(stmt);
    case StmtKind::Switch: return writeSwitch(stmt);
    case StmtKind::Break: return endBlock(SpvOpBranch, {targets_.onBreak});
    case StmtKind::Continue: return endBlock(SpvOpBranch, {targets_.onContinue});
    case StmtKind::Return: return writeReturn(stmt.expr ? value(stmt.expr) : 0);
    case StmtKind::Discard: return writeDiscard();
  }
}

void FunctionWriter::writeIf(const Stmt& stmt) {
  if (const std::optional<int64_t> known = ir::evaluateInteger(stmt.expr))
    return writeScope(*known ? stmt.body : stmt.otherwise, stmt.range);

  const Id condition = value(stmt.expr);
  const Id then = assembler.newId();
  const Id merge = assembler.newId();
  const Id otherwise = stmt.otherwise.empty() ? merge : assembler.newId();
  fork(condition, then, otherwise, merge, stmt.hint);
  startBlock(then);
  writeNested(stmt.body, stmt.range);
  bool merges = block_ != 0 || stmt.otherwise.empty();
  jump(merge);
  if (!stmt.otherwise.empty()) {
    startBlock(otherwise);
    writeNested(stmt.otherwise, stmt.range);
    merges = merges || block_ != 0;
    jump(merge);
  }
  startBlock(merge);
  if (!merges) endBlock(SpvOpUnreachable);
}

void FunctionWriter::writeLoop(const Stmt& loop) {
  const auto scope = enterScope(loop.setup, loop.range);
  writeBlock(loop.setup);
  const Id header = assembler.newId();
  const Id first = assembler.newId();
  const Id next = assembler.newId();
  const Id merge = assembler.newId();
  const bool testsLast = loop.is(StmtKind::DoWhile);
  jump(header);
  startBlock(header);
  effect(SpvOpLoopMerge, {merge, next, loopControl(loop.hint)});
  jump(first);

  startBlock(first);
  if (loop.expr && !testsLast) {
    const Id condition = value(loop.expr);
    const Id body = assembler.newId();
    endBlock(SpvOpBranchConditional, {condition, body, merge});
    startBlock(body);
  }
  const llvm::SaveAndRestore inLoop(targets_, {merge, next});
  writeNested(loop.body, loop.range);
  jump(next);

  startBlock(next);
  if (testsLast) features.where = loop.expr->range;
  if (loop.step) run(loop.step);
  if (block_ == 0) refuse("ending the shader in the step of a loop");
  if (testsLast) endBlock(SpvOpBranchConditional, {value(loop.expr), header, merge});
  jump(header);
  startBlock(merge);
}

void FunctionWriter::writeSwitch(const Stmt& stmt) {
  const Id selector = value(stmt.expr);
  const Id merge = assembler.newId();
  WordList operands{selector, merge};
  WordList labels;
  size_t labelCount = 0;
  for (const ir::SwitchCase& each : stmt.cases) {
    labels.push_back(assembler.newId());
    if (each.isDefault) operands[1] = labels.back();
    for (const ir::Scalar label : each.labels) {
      operands.append(literalWords(stmt.expr->type->scalar, label));
      operands.push_back(labels.back());
    }
    labelCount += each.labels.size();
  }
  if (labelCount > kMostLabels) state.context.diagnostics.fatal(stmt.range, PastLimit, kMostLabels, "case labels");

  effect(SpvOpSelectionMerge, {merge, SpvSelectionControlMaskNone});
  endBlock(SpvOpSwitch, operands);
  const auto scope = enterScope(stmt.cases, stmt.range);
  const llvm::SaveAndRestore inSwitch(targets_.onBreak, merge);
  for (const auto& [each, label] : llvm::zip(stmt.cases, labels)) {
    jump(label);
    startBlock(label);
    const auto nested = nest();
    writeBlock(each.body);
  }
  jump(merge);
  startBlock(merge);
}

void FunctionWriter::writeReturn(Id result) {
  if (interlocked_) effect(SpvOpEndInvocationInterlockEXT);
  if (function_.result->isVoid()) return endBlock(SpvOpReturn);
  endBlock(SpvOpReturnValue, {result != 0 ? result : op(SpvOpUndef, function_.result)});
}

void FunctionWriter::writeDiscard() {
  if (!features.demotes()) return endBlock(SpvOpKill);
  effect(SpvOpDemoteToHelperInvocation);
}

}  // namespace hlsl2x::spirv
