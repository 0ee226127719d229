// Statements and control flow.
#include <llvm/IR/CFG.h>
#include <llvm/Support/SaveAndRestore.h>

#include "ir/queries.h"
#include "ir/walk.h"
#include "target/dxil/emitter.h"

namespace hlsl2x::dxil {
namespace {

using ir::ControlHint;
using ir::StmtKind;
using llvm::BasicBlock;
using llvm::Value;

constexpr unsigned kMaxUnrolledIterations = 1024;

/// The constant that was stored in a variable a moment ago, if any.
Value* lastStored(BasicBlock& block, const Value* slot) {
  constexpr unsigned kReach = 32;
  unsigned distance = 0;
  for (llvm::Instruction& instruction : llvm::reverse(block)) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    if (store && store->getPointerOperand() == slot) return llvm::dyn_cast<llvm::Constant>(store->getValueOperand());
    if (++distance == kReach) break;
  }
  return nullptr;
}

/// A node whose first operand is itself, as LLVM wants for hints.
llvm::MDNode* selfReferring(llvm::LLVMContext& context, llvm::ArrayRef<llvm::Metadata*> rest) {
  llvm::SmallVector<llvm::Metadata*, 3> operands = {nullptr};
  llvm::append_range(operands, rest);
  llvm::MDNode* node = llvm::MDNode::getDistinct(context, operands);
  node->replaceOperandWith(0, node);
  return node;
}

}  // namespace

BasicBlock* Emitter::newBlock(const char* name) {
  return BasicBlock::Create(program_.llvmContext, name, builder_.GetInsertBlock()->getParent());
}

/// Blocks lie in the order in which they are filled, so each comes after those that dominate it.
void Emitter::startBlock(BasicBlock* block) {
  if (block != &block->getParent()->back()) block->moveAfter(&block->getParent()->back());
  builder_.SetInsertPoint(block);
}

bool Emitter::isUnreachable() const { return llvm::pred_empty(builder_.GetInsertBlock()); }

llvm::Instruction* Emitter::jump(BasicBlock* target) {
  if (isUnreachable()) return builder_.CreateUnreachable();
  return builder_.CreateBr(target);
}

void Emitter::statements(llvm::ArrayRef<ir::Stmt*> block) {
  for (const ir::Stmt* stmt : block) {
    if (isUnreachable()) return;
    statement(*stmt);
  }
}

void Emitter::statement(const ir::Stmt& stmt) {
  if (stmt.range.begin) range_ = stmt.range;
  charge(1);
  switch (stmt.kind) {
    case StmtKind::Block: return statements(stmt.body);
    case StmtKind::Expr: place(stmt.expr); return;
    case StmtKind::Declare: {
      const ir::Variable& variable = *stmt.variable;
      if (variable.initialiser) return bind(variable, place(variable.initialiser), false);
      Place own = allocate(variable.type, variable.name, true);
      own.isPrecise = variable.annotations->precise;
      places_[&variable] = own;
      return;
    }
    case StmtKind::If: return ifStatement(stmt);
    case StmtKind::For:
    case StmtKind::While:
    case StmtKind::DoWhile: return loop(stmt);
    case StmtKind::Switch: return switchStatement(stmt);
    case StmtKind::Discard: return discard();
    case StmtKind::Break:
      if (targets_.breakLeavesLoop)
        leaveLoop(targets_.onBreak);
      else
        jump(targets_.onBreak);
      break;
    case StmtKind::Continue: jump(targets_.onContinue); break;
    case StmtKind::Return:
      if (stmt.expr) copy(*targets_.result, place(stmt.expr));
      leaveLoop(targets_.onReturn);
      break;
  }
  startBlock(newBlock("unreachable"));
}

/// Code that only leads out of a loop is no part of it, so a driver may run it later, when all the lanes have left.
/// After a wave operation that changes the result. An edge back into the loop, never taken, keeps the code inside.
void Emitter::leaveLoop(BasicBlock* target) {
  if (targets_.wavesBeforeLoop.value_or(waveCount_) == waveCount_ || isUnreachable())
    jump(target);
  else
    builder_.CreateCondBr(operation(Op::OpaqueTrue, {}), target, targets_.onContinue);
}

void Emitter::discard() {
  if (helperFlag_) builder_.CreateStore(builder_.getTrue(), helperFlag_);
  operation(Op::Discard, {builder_.getTrue()});
}

void Emitter::addHint(llvm::Instruction* branch, const ir::Stmt& stmt) {
  llvm::LLVMContext& context = program_.llvmContext;
  const auto text = [&](const char* word) { return llvm::MDString::get(context, word); };
  const auto number = [&](uint32_t value) { return llvm::ConstantAsMetadata::get(builder_.getInt32(value)); };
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

void Emitter::ifStatement(const ir::Stmt& stmt) {
  Value* condition = scalar(stmt.expr);
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition))
    return statements(known->isOne() ? stmt.body : stmt.otherwise);
  BasicBlock* then = newBlock("then");
  BasicBlock* after = newBlock("endif");
  BasicBlock* otherwise = stmt.otherwise.empty() ? after : newBlock("else");
  addHint(builder_.CreateCondBr(condition, then, otherwise), stmt);
  startBlock(then);
  statements(stmt.body);
  jump(after);
  if (otherwise != after) {
    startBlock(otherwise);
    statements(stmt.otherwise);
    jump(after);
  }
  startBlock(after);
}

void Emitter::switchStatement(const ir::Stmt& stmt) {
  Value* selector = scalar(stmt.expr);
  const ir::ScalarKind kind = stmt.expr->type->scalar;
  // A case may use what an earlier one declares without running it.
  for (const ir::SwitchCase& arm : stmt.cases)
    for (const ir::Stmt* inner : arm.body)
      if (inner->is(StmtKind::Declare) && &arm != &stmt.cases.back()) {
        written_.insert(inner->variable);
        places_[inner->variable] = allocate(inner->variable->type, inner->variable->name, true);
      }

  BasicBlock* after = newBlock("endswitch");
  llvm::SwitchInst* dispatch = builder_.CreateSwitch(selector, after);
  addHint(dispatch, stmt);
  llvm::SaveAndRestore outer(targets_);
  targets_.onBreak = after;
  targets_.breakLeavesLoop = false;
  for (const ir::SwitchCase& arm : stmt.cases) {
    BasicBlock* block = newBlock("case");
    if (&arm != &stmt.cases.front()) jump(block);
    if (arm.isDefault)
      dispatch->setDefaultDest(block);
    else
      for (ir::Scalar label : arm.labels)
        dispatch->addCase(llvm::cast<llvm::ConstantInt>(constant(kind, label)), block);
    startBlock(block);
    statements(arm.body);
  }
  if (!stmt.cases.empty()) jump(after);
  startBlock(after);
}

/// The counter's value in each iteration and then after the loop, if all are constants.
std::optional<Scalars> Emitter::counterValues(const ir::Stmt& stmt, const ir::Variable& counter, Value* first) {
  Scalars values = {first};
  while (llvm::isa_and_nonnull<llvm::Constant>(values.back()) && values.size() <= kMaxUnrolledIterations + 1) {
    places_[&counter] = placeOf(counter.type, values.back());
    const auto* goesOn = llvm::dyn_cast<llvm::ConstantInt>(scalar(stmt.expr));
    if (!goesOn) break;
    if (goesOn->isZero()) return values;
    const Scalars operand = ir::isIncrement(stmt.step) ? Scalars() : value(stmt.step->operand(1));
    values.push_back(updated(*stmt.step, values.back(), operand).front());
  }
  return std::nullopt;
}

bool Emitter::unroll(const ir::Stmt& stmt) {
  const ir::Variable* counter = ir::counterOf(stmt);
  if (!counter) return false;
  const Place storage = places_.at(counter);
  if (storage.kind != Place::Kind::Memory || storage.inArray || storage.offset.variable) return false;
  Value* first = lastStored(*builder_.GetInsertBlock(), storage.slots[storage.offset.constant]);
  const std::optional<Scalars> values = counterValues(stmt, *counter, first);
  places_[counter] = storage;
  if (!values) return false;

  const bool isScoped = llvm::any_of(stmt.setup, [&](const ir::Stmt* setup) { return setup->variable == counter; });
  llvm::SaveAndRestore outer(targets_);
  targets_.onBreak = newBlock("endloop");
  targets_.breakLeavesLoop = false;
  targets_.wavesBeforeLoop.reset();
  for (unsigned i = 0; i + 1 < values->size() && !isUnreachable(); ++i) {
    targets_.onContinue = newBlock("next");
    places_[counter] = placeOf(counter->type, (*values)[i]);
    statements(stmt.body);
    jump(targets_.onContinue);
    startBlock(targets_.onContinue);
    if (!isScoped) store(storage, (*values)[i + 1]);
  }
  places_[counter] = storage;
  jump(targets_.onBreak);
  startBlock(targets_.onBreak);
  return true;
}

void Emitter::loop(const ir::Stmt& stmt) {
  statements(stmt.setup);
  if (stmt.hint == ControlHint::Unroll && calls_ == Calls::Inlined && unroll(stmt)) return;
  BasicBlock* header = newBlock("loop");
  llvm::SaveAndRestore outer(targets_);
  targets_.onContinue = newBlock("next");
  targets_.onBreak = newBlock("endloop");
  targets_.breakLeavesLoop = true;
  targets_.wavesBeforeLoop = waveCount_;
  const auto testAndGoOn = [&](const char* name) {
    Value* condition = stmt.expr ? scalar(stmt.expr) : builder_.getTrue();
    if (condition == builder_.getTrue()) return;
    BasicBlock* next = newBlock(name);
    if (condition == builder_.getFalse())
      jump(targets_.onBreak);
    else
      builder_.CreateCondBr(condition, next, targets_.onBreak);
    startBlock(next);
  };

  jump(header);
  startBlock(header);
  if (!stmt.is(StmtKind::DoWhile)) testAndGoOn("body");
  statements(stmt.body);
  jump(targets_.onContinue);
  startBlock(targets_.onContinue);
  if (!isUnreachable()) {
    if (stmt.step) place(stmt.step);
    if (stmt.is(StmtKind::DoWhile)) testAndGoOn("again");
  }
  llvm::Instruction* backEdge = jump(header);
  addHint(backEdge, stmt);
  program_.sources[backEdge] = stmt.range;
  startBlock(targets_.onBreak);
}

}  // namespace hlsl2x::dxil
