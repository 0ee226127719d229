#include "ir/queries.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include "support/platform/stack.h"

namespace hlsl2x::ir {
namespace {

bool completes(const Stmt* stmt) {
  const bool endless = stmt->isLoop() && (stmt->expr == nullptr || literalValue(stmt->expr) == Scalar{1});
  switch (stmt->kind) {
    case StmtKind::Expr:
    case StmtKind::Declare:
    case StmtKind::Discard: return true;
    case StmtKind::Break:
    case StmtKind::Continue:
    case StmtKind::Return: return false;
    case StmtKind::Block: return fallsThrough(stmt->body);
    case StmtKind::If: return fallsThrough(stmt->body) || fallsThrough(stmt->otherwise);
    case StmtKind::For:
    case StmtKind::While: return !endless || hasJump(stmt->body, StmtKind::Break);
    case StmtKind::DoWhile:
      return hasJump(stmt->body, StmtKind::Break) ||
             (!endless && (hasJump(stmt->body, StmtKind::Continue) || fallsThrough(stmt->body)));
    case StmtKind::Switch:
      return llvm::none_of(stmt->cases, [](const SwitchCase& branch) { return branch.isDefault; }) ||
             llvm::any_of(stmt->cases,
                          [](const SwitchCase& branch) { return hasJump(branch.body, StmtKind::Break); }) ||
             fallsThrough(stmt->cases.back().body);
  }
  return true;
}

}  // namespace

Expr* accessRoot(Expr* expr) {
  while (isAccess(expr)) expr = expr->operand(0);
  return expr;
}

const Expr* accessRoot(const Expr* expr) { return isAccess(expr) ? accessRoot(expr->operand(0)) : expr; }

Variable* rootVariable(const Expr* expr) {
  const Expr* root = accessRoot(expr);
  return root->is(ExprKind::Variable) ? root->variable : nullptr;
}

bool isPlace(const Expr* expr) { return rootVariable(expr) != nullptr || accessedBuffer(expr) != nullptr; }

bool isReadOnly(const Expr* place) {
  if (const Expr* buffer = accessedBuffer(place)) return buffer->type->isResource() && !buffer->type->object.writable();
  const Variable* root = rootVariable(place);
  return root != nullptr && root->isConst;
}

Expr* accessedBuffer(const Expr* expr) {
  for (; isAccess(expr); expr = expr->operand(0)) {
    const Type* base = expr->operand(0)->type;
    if (base->isResource() || base->is(ObjectKind::BufferPointer)) return expr->operand(0);
  }
  return nullptr;
}

bool areDisjoint(const Expr* first, const Expr* second) {
  const auto stepsOf = [](const Expr* place) {
    llvm::SmallVector<const Expr*, 4> steps;
    for (; isAccess(place); place = place->operand(0)) steps.insert(steps.begin(), place);
    return steps;
  };
  for (const auto [a, b] : llvm::zip(stepsOf(first), stepsOf(second))) {
    if (a->is(ExprKind::Member) && b->is(ExprKind::Member) && a->field != b->field) return true;
    if (a->is(ExprKind::Swizzle) && b->is(ExprKind::Swizzle))
      return llvm::none_of(llvm::ArrayRef(a->components).take_front(a->type->columns), [&](uint8_t component) {
        return llvm::is_contained(llvm::ArrayRef(b->components).take_front(b->type->columns), component);
      });
    if (a->kind != b->kind) break;
    if (!a->is(ExprKind::Index)) continue;
    const std::optional<Scalar> here = literalValue(a->operand(1));
    const std::optional<Scalar> there = literalValue(b->operand(1));
    if (here && there && *here != *there) return true;
  }
  return false;
}

AddressSpace addressSpaceOf(const Expr* expr) {
  if (const Expr* buffer = accessedBuffer(expr)) {
    if (buffer->type->is(ObjectKind::Texture)) return AddressSpace::Texture;
    return buffer->type->is(ObjectKind::ConstantBuffer) ? AddressSpace::Constant : AddressSpace::Device;
  }
  const Variable* root = rootVariable(expr);
  if (root == nullptr) return AddressSpace::Thread;
  if (root->storage == Storage::Groupshared) return AddressSpace::Groupshared;
  if (root->storage == Storage::TaskPayload) return AddressSpace::TaskPayload;
  return isInterface(root->storage) ? AddressSpace::Interface : AddressSpace::Thread;
}

bool isTable(const Type* type) {
  constexpr uint64_t kLeastScalars = 32;
  return !type->isNumeric() && leafCount(type) >= kLeastScalars &&
         contains(type, [](const Type* part) { return part->isArray(); });
}

BinaryOp operationOfUpdate(const Expr* update) {
  if (update->is(ExprKind::Assign)) return update->binary;
  const bool up = update->unary == UnaryOp::PreIncrement || update->unary == UnaryOp::PostIncrement;
  return up ? BinaryOp::Add : BinaryOp::Subtract;
}

bool isPostfix(const Expr* expr) {
  return expr->is(ExprKind::Unary) && isOneOf(expr->unary, UnaryOp::PostIncrement, UnaryOp::PostDecrement);
}

bool readsInterpolant(const Expr* expr) { return expr->is(Family::Interpolant); }

bool isArithmetic(BinaryOp op) {
  return isOneOf(op, BinaryOp::Add, BinaryOp::Subtract, BinaryOp::Multiply, BinaryOp::Divide, BinaryOp::Remainder);
}

bool isShift(BinaryOp op) { return isOneOf(op, BinaryOp::ShiftLeft, BinaryOp::ShiftRight); }

bool isBitwise(BinaryOp op) { return isOneOf(op, BinaryOp::And, BinaryOp::Or, BinaryOp::Xor); }

bool isComparison(BinaryOp op) {
  return isOneOf(op, BinaryOp::Less, BinaryOp::LessEqual, BinaryOp::Greater, BinaryOp::GreaterEqual, BinaryOp::Equal,
                 BinaryOp::NotEqual);
}

bool isWrite(const Expr* expr) {
  return expr->is(ExprKind::Assign) || isIncrement(expr) ||
         (expr->is(ExprKind::Intrinsic) && isAtomic(expr->intrinsic));
}

bool writesOperand(const Expr* expr, unsigned index) {
  if (expr->is(ExprKind::Call)) return expr->function->parameters[index]->direction != Direction::In;
  // A slot is a handle, which stays the same whatever is kept in it.
  if (expr->is(ExprKind::Intrinsic))
    return writesOperand(expr->intrinsic, index) && expr->given(index) != nullptr &&
           !expr->operand(index)->type->is(ObjectKind::HitObjectSlot);
  return index == 0 && (expr->is(ExprKind::Assign) || isIncrement(expr));
}

bool hasSideEffects(const Expr* expr) {
  HLSL2X_ENSURE_STACK(hasSideEffects(expr));
  if (expr->is(ExprKind::Call) || expr->is(ExprKind::Sequence)) return true;
  if (expr->is(ExprKind::Intrinsic) && infoOf(expr->intrinsic).effects == Effects::Writes) return true;
  for (unsigned index = 0; index < expr->operands.size(); ++index)
    if (writesOperand(expr, index) || hasSideEffects(expr->operand(index))) return true;
  return false;
}

bool isSimple(const Expr* expr) {
  HLSL2X_ENSURE_STACK(isSimple(expr));
  if (isOneOf(expr->kind, ExprKind::Absent, ExprKind::Literal, ExprKind::String, ExprKind::Zero, ExprKind::Variable))
    return true;
  const bool cheap = (isAccess(expr) && !expr->is(ExprKind::Texel)) || expr->is(ExprKind::Splat) ||
                     expr->is(Intrinsic::NonUniformIndex);
  return cheap && llvm::all_of(expr->operands, isSimple);
}

std::optional<Scalar> literalValue(const Expr* expr) {
  if (expr->is(ExprKind::Splat)) expr = expr->operand(0);
  if (!expr->is(ExprKind::Literal)) return std::nullopt;
  return expr->value;
}

Stmt* elseIf(const Stmt& stmt) {
  return stmt.otherwise.size() == 1 && stmt.otherwise[0]->is(StmtKind::If) ? stmt.otherwise[0] : nullptr;
}

bool hasJump(const Block& block, StmtKind jump) {
  HLSL2X_ENSURE_STACK(hasJump(block, jump));
  return llvm::any_of(block, [&](const Stmt* stmt) {
    if (stmt->is(jump)) return true;
    if (stmt->isLoop()) return false;
    if (stmt->is(StmtKind::Switch))
      return jump == StmtKind::Continue &&
             llvm::any_of(stmt->cases, [&](const SwitchCase& branch) { return hasJump(branch.body, jump); });
    return hasJump(stmt->body, jump) || hasJump(stmt->otherwise, jump);
  });
}

bool fallsThrough(llvm::ArrayRef<Stmt*> statements) {
  HLSL2X_ENSURE_STACK(fallsThrough(statements));
  return llvm::all_of(statements, completes);
}

}  // namespace hlsl2x::ir
