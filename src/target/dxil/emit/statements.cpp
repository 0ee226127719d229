#include "target/dxil/emit/statements.h"

#include <llvm/Support/SaveAndRestore.h>

#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"
#include "target/dxil/emit/code_size.h"
#include "target/dxil/emit/source_point.h"

namespace hlsl2x::dxil {
namespace {

using ir::ControlHint;
using ir::StmtKind;
using llvm::BasicBlock;
using llvm::Value;

constexpr unsigned kMaxUnrolledIterations = 1024;
/// In scalar instructions: a whole loop that is unrolled unasked, and a condition that is written twice.
constexpr uint32_t kMaxUnrolledSize = 150, kMaxRepeatedTestSize = 16;

/// A node whose first operand is itself, as LLVM wants for hints.
llvm::MDNode* selfReferring(llvm::LLVMContext& context, llvm::ArrayRef<llvm::Metadata*> rest) {
  llvm::SmallVector<llvm::Metadata*, 3> operands = {nullptr};
  llvm::append_range(operands, rest);
  llvm::MDNode* node = llvm::MDNode::getDistinct(context, operands);
  node->replaceOperandWith(0, node);
  return node;
}

}  // namespace

Place Statements::body(const ir::Function& function) {
  llvm::ArrayRef<ir::Stmt*> block = function.body;
  const ir::Stmt* last = !block.empty() && block.back()->is(ir::StmtKind::Return) ? block.back() : nullptr;
  bool returnsEarly = false;
  ir::forEachOuterStmt(function.body,
                       [&](ir::Stmt& stmt) { returnsEarly |= stmt.is(ir::StmtKind::Return) && &stmt != last; });
  llvm::SaveAndRestore outer(targets_, Targets{});
  code_.charge(1);
  const SourcePoint inFunction(code_.debug, function);
  for (const ir::Variable* parameter : function.parameters) variables_.show(*parameter);

  if (!returnsEarly && !function.annotations->precise && (last || function.result->isVoid())) {
    statements(block.drop_back(last ? 1 : 0));
    if (!last || !last->expr || code_.isUnreachable())
      return places_.placeOf(function.result, types_.zeros(function.result));
    const SourcePoint atReturn(code_.debug, last->range);
    Place result = expressions_.place(last->expr);
    // Nothing can reach a local any more, so it need not be copied.
    const ir::Variable* root = ir::rootVariable(last->expr);
    result.isImmutable |= root && root->storage == ir::Storage::Local;
    return places_.stabilise(result);
  }
  Place result = places_.allocate(function.result, "result", true);
  result.isPrecise = function.annotations->precise;
  targets_.result = &result;
  targets_.onReturn = code_.newBlock("return");
  statements(block);
  code_.jump(targets_.onReturn);
  code_.startBlock(targets_.onReturn);
  result.isImmutable = true;
  return places_.stabilise(result);
}

void Statements::statements(llvm::ArrayRef<ir::Stmt*> block) {
  HLSL2X_ENSURE_STACK(statements(block));
  for (const ir::Stmt* stmt : block) {
    if (code_.isUnreachable()) return;
    statement(*stmt);
  }
}

void Statements::scope(llvm::ArrayRef<ir::Stmt*> block, SourceRange range) {
  const SourcePoint inScope(code_.debug, range, block);
  statements(block);
}

void Statements::declaration(const ir::Variable& variable) {
  if (variable.initialiser)
    variables_.bind(variable, expressions_.place(variable.initialiser), false);
  else
    variables_.declare(variable);
  variables_.show(variable);
}

void Statements::statement(const ir::Stmt& stmt) {
  if (stmt.range.begin) code_.range = stmt.range;
  const SourcePoint point(code_.debug, stmt.range);
  code_.charge(1);
  switch (stmt.kind) {
    case StmtKind::Block: return scope(stmt.body, stmt.range);
    case StmtKind::Expr: expressions_.place(stmt.expr); return;
    case StmtKind::Declare: return declaration(*stmt.variable);
    case StmtKind::If: return ifStatement(stmt);
    case StmtKind::For:
    case StmtKind::While:
    case StmtKind::DoWhile: return loop(stmt);
    case StmtKind::Switch: return switchStatement(stmt);
    case StmtKind::Discard: return stage_.discard();
    case StmtKind::Break:
      if (targets_.breakLeavesLoop)
        leaveLoop(targets_.onBreak);
      else
        code_.jump(targets_.onBreak);
      break;
    case StmtKind::Continue: code_.jump(targets_.onContinue); break;
    case StmtKind::Return:
      if (stmt.expr) places_.copy(*targets_.result, expressions_.place(stmt.expr));
      leaveLoop(targets_.onReturn);
      break;
  }
  code_.startBlock(code_.newBlock("unreachable"));
}

/// Code that only leads out of a loop is no part of it, so a driver may run it later, when all the lanes have left.
/// After a wave operation that changes the result. An edge back into the loop, never taken, keeps the code inside.
void Statements::leaveLoop(BasicBlock* target) {
  if (targets_.wavesBeforeLoop.value_or(code_.waveCount()) == code_.waveCount() || code_.isUnreachable())
    code_.jump(target);
  else
    code_.CreateCondBr(code_.operation(Op::OpaqueTrue, {}), target, targets_.onContinue);
}

void Statements::addHint(llvm::Instruction* branch, const ir::Stmt& stmt) {
  llvm::LLVMContext& context = code_.getContext();
  const auto text = [&](const char* word) { return llvm::MDString::get(context, word); };
  const auto number = [&](uint32_t value) { return llvm::ConstantAsMetadata::get(code_.getInt32(value)); };
  if (stmt.hint == ControlHint::None) return;
  if (!stmt.isLoop()) {
    if (stmt.hint != ControlHint::Branch && stmt.hint != ControlHint::Flatten) return;
    const char* kind = "dx.controlflow.hints";
    branch->setMetadata(kind, selfReferring(context, {text(kind), number(stmt.hint == ControlHint::Branch ? 1 : 2)}));
    return;
  }
  llvm::SmallVector<llvm::Metadata*, 2> request;
  if (stmt.hint != ControlHint::Unroll)
    request = {text("llvm.loop.unroll.disable")};
  else if (stmt.unrollCount == 0)
    request = {text("llvm.loop.unroll.full")};
  else
    request = {text("llvm.loop.unroll.count"), number(stmt.unrollCount)};
  branch->setMetadata(llvm::LLVMContext::MD_loop, selfReferring(context, {llvm::MDNode::get(context, request)}));
}

void Statements::ifStatement(const ir::Stmt& stmt) {
  Value* condition = expressions_.scalar(stmt.expr);
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition))
    return scope(known->isOne() ? stmt.body : stmt.otherwise, stmt.range);
  BasicBlock* then = code_.newBlock("then");
  BasicBlock* after = code_.newBlock("endif");
  BasicBlock* otherwise = stmt.otherwise.empty() ? after : code_.newBlock("else");
  addHint(code_.CreateCondBr(condition, then, otherwise), stmt);
  code_.startBlock(then);
  scope(stmt.body, stmt.range);
  code_.jump(after);
  if (otherwise != after) {
    code_.startBlock(otherwise);
    scope(stmt.otherwise, stmt.range);
    code_.jump(after);
  }
  code_.startBlock(after);
}

void Statements::switchStatement(const ir::Stmt& stmt) {
  Value* selector = expressions_.scalar(stmt.expr);
  const ir::ScalarKind kind = stmt.expr->type->scalar;
  const SourcePoint inScope(code_.debug, stmt.range, stmt.cases);
  // A case may use what an earlier one declares without running it.
  for (const ir::SwitchCase& arm : stmt.cases)
    for (const ir::Stmt* inner : arm.body)
      if (inner->is(StmtKind::Declare) && &arm != &stmt.cases.back()) {
        variables_.keepInMemory(*inner->variable);
        variables_.declare(*inner->variable);
      }

  BasicBlock* after = code_.newBlock("endswitch");
  llvm::SwitchInst* dispatch = code_.CreateSwitch(selector, after);
  addHint(dispatch, stmt);
  llvm::SaveAndRestore outer(targets_);
  targets_.onBreak = after;
  targets_.breakLeavesLoop = false;
  for (const ir::SwitchCase& arm : stmt.cases) {
    BasicBlock* block = code_.newBlock("case");
    if (&arm != &stmt.cases.front()) code_.jump(block);
    if (arm.isDefault)
      dispatch->setDefaultDest(block);
    else
      for (ir::Scalar label : arm.labels)
        dispatch->addCase(llvm::cast<llvm::ConstantInt>(code_.constant(kind, label)), block);
    code_.startBlock(block);
    statements(arm.body);
  }
  if (!stmt.cases.empty()) code_.jump(after);
  code_.startBlock(after);
}

/// The counter's value in each iteration and then after the loop, if all are constants.
std::optional<Scalars> Statements::counterValues(const ir::Stmt& stmt, const ir::Variable& counter, Value* first,
                                                 unsigned most) {
  const llvm::SaveAndRestore distrust(code_.trustsKnownValues, false);
  Scalars values = {first};
  while (llvm::isa_and_nonnull<llvm::Constant>(values.back()) && values.size() <= most + 1) {
    variables_.setPlace(counter, places_.placeOf(counter.type, values.back()));
    const auto* goesOn = llvm::dyn_cast<llvm::ConstantInt>(expressions_.scalar(stmt.expr));
    if (!goesOn) break;
    if (goesOn->isZero()) return values;
    const Scalars operand = ir::isIncrement(stmt.step) ? Scalars() : expressions_.value(stmt.step->operand(1));
    values.push_back(expressions_.updated(*stmt.step, values.back(), operand).front());
  }
  return std::nullopt;
}

bool Statements::unroll(const ir::Stmt& stmt, unsigned most) {
  const ir::Variable* counter = ir::counterOf(stmt);
  if (!counter) return false;
  const Place storage = variables_.variablePlace(*counter);
  if (storage.kind != Place::Kind::Memory || storage.inArray || storage.offset.variable) return false;
  Value* first = code_.knownValue(storage.slots[storage.offset.constant]);
  const std::optional<Scalars> values = counterValues(stmt, *counter, first, most);
  variables_.setPlace(*counter, storage);
  if (!values) return false;

  const bool isScoped = llvm::any_of(stmt.setup, [&](const ir::Stmt* setup) { return setup->variable == counter; });
  llvm::SaveAndRestore outer(targets_);
  targets_.onBreak = code_.newBlock("endloop");
  targets_.breakLeavesLoop = false;
  targets_.wavesBeforeLoop.reset();
  for (unsigned i = 0; i + 1 < values->size() && !code_.isUnreachable(); ++i) {
    targets_.onContinue = code_.newBlock("next");
    variables_.setPlace(*counter, places_.placeOf(counter->type, (*values)[i]));
    if (isScoped) variables_.show(*counter);
    scope(stmt.body, stmt.range);
    code_.jump(targets_.onContinue);
    code_.startBlock(targets_.onContinue);
    if (!isScoped) places_.store(storage, (*values)[i + 1]);
  }
  variables_.setPlace(*counter, storage);
  code_.jump(targets_.onBreak);
  code_.startBlock(targets_.onBreak);
  return true;
}

/// How many iterations may be written out. Like DXC, it takes a short loop as marked [unroll].
unsigned Statements::mostUnrolled(const ir::Stmt& stmt) const {
  if (code_.calls == Calls::Kept) return 0;
  if (stmt.hint == ControlHint::Unroll) return kMaxUnrolledIterations;
  if (stmt.hint == ControlHint::Loop || !stmt.step || !code_.program.context.options.dxil.optimise) return 0;
  const uint32_t size = sizeOfIteration(stmt, kMaxUnrolledSize);
  return kMaxUnrolledSize / std::max(size, 1U);
}

/// A loop that tests at its end takes one branch in each iteration, not two. It needs a second test before it.
bool Statements::movesTestToEnd(const ir::Stmt& stmt) const {
  if (stmt.is(StmtKind::DoWhile) || !stmt.expr || code_.calls == Calls::Kept ||
      !code_.program.context.options.dxil.optimise ||
      sizeOfValue(stmt.expr, kMaxRepeatedTestSize) > kMaxRepeatedTestSize)
    return false;
  // A test that the loop cannot change would be known to hold, and the validator refuses a loop with no way out.
  ir::VariableSet written = ir::writtenVariables(stmt.body);
  if (ir::Expr* step = stmt.step)
    ir::forEachExpr(step, [&](ir::Expr*& each) {
      if (ir::isWrite(each)) written.insert(ir::rootVariable(each->operand(0)));
    });
  bool changes = false;
  ir::Expr* condition = stmt.expr;
  ir::forEachExpr(condition, [&](ir::Expr*& use) {
    changes |= use->is(ir::ExprKind::Variable) && written.contains(use->variable);
  });
  return changes;
}

void Statements::loop(const ir::Stmt& stmt) {
  const SourcePoint inScope(code_.debug, stmt.range, stmt.setup);
  statements(stmt.setup);
  if (const unsigned most = mostUnrolled(stmt); most != 0 && unroll(stmt, most)) return;
  if (!movesTestToEnd(stmt)) return iterations(stmt, stmt.is(StmtKind::DoWhile));
  BasicBlock* after = code_.newBlock("skiploop");
  goOnIf(stmt.expr, "enterloop", after);
  if (!code_.isUnreachable()) iterations(stmt, true);
  code_.jump(after);
  code_.startBlock(after);
}

/// A null condition holds.
void Statements::goOnIf(const ir::Expr* condition, const char* name, BasicBlock* otherwise) {
  Value* holds = condition ? expressions_.scalar(condition) : code_.getTrue();
  if (holds == code_.getTrue()) return;
  BasicBlock* next = code_.newBlock(name);
  if (holds == code_.getFalse())
    code_.jump(otherwise);
  else
    code_.CreateCondBr(holds, next, otherwise);
  code_.startBlock(next);
}

void Statements::iterations(const ir::Stmt& stmt, bool testsAtEnd) {
  BasicBlock* header = code_.newBlock("loop");
  llvm::SaveAndRestore outer(targets_);
  targets_.onContinue = code_.newBlock("next");
  targets_.onBreak = code_.newBlock("endloop");
  targets_.breakLeavesLoop = true;
  targets_.wavesBeforeLoop = code_.waveCount();

  code_.jump(header);
  code_.startBlock(header);
  if (!testsAtEnd) goOnIf(stmt.expr, "body", targets_.onBreak);
  scope(stmt.body, stmt.range);
  code_.jump(targets_.onContinue);
  code_.startBlock(targets_.onContinue);
  Value* repeats = code_.getTrue();
  if (!code_.isUnreachable()) {
    if (stmt.step) expressions_.place(stmt.step);
    if (testsAtEnd) repeats = expressions_.scalar(stmt.expr);
  }
  if (repeats == code_.getFalse()) {
    code_.jump(targets_.onBreak);
  } else {
    llvm::Instruction* backEdge =
        repeats == code_.getTrue() ? code_.jump(header) : code_.CreateCondBr(repeats, header, targets_.onBreak);
    addHint(backEdge, stmt);
    code_.program.sources[backEdge] = stmt.range;
  }
  code_.startBlock(targets_.onBreak);
}

}  // namespace hlsl2x::dxil
