#include "target/dxil/emit/code_size.h"

#include "ir/queries.h"

namespace hlsl2x::dxil {
namespace {

using ir::ExprKind;

/// Many nodes make no instruction, so the walk has a bound of its own. That also bounds its depth.
constexpr uint32_t kNodesForInstruction = 4;

class SizeCounter {
 public:
  explicit SizeCounter(uint32_t most) : most_(most), nodesLeft_(most * kNodesForInstruction) {}

  uint32_t size() const { return size_; }

  void add(const ir::Block& block) {
    for (const ir::Stmt* stmt : block) {
      if (!takeNode()) return;
      if (stmt->isLoop()) return giveUp();
      size_ += stmt->is(ir::StmtKind::If) || stmt->is(ir::StmtKind::Switch) ? 1 : 0;
      add(stmt->is(ir::StmtKind::Declare) ? stmt->variable->initialiser : stmt->expr);
      add(stmt->body);
      add(stmt->otherwise);
      for (const ir::SwitchCase& arm : stmt->cases) add(arm.body);
    }
  }

  void add(const ir::Expr* expr) {
    if (!expr || !takeNode()) return;
    if (expr->is(ExprKind::Index) && expr->type->withoutArrays()->isResource()) return giveUp();
    if (expr->is(ExprKind::Call)) add(expr->function->body);
    if (expr->is(ExprKind::Sequence)) add(*expr->statements);
    size_ += ownSize(*expr);
    for (const ir::Expr* operand : expr->operands) add(operand);
  }

 private:
  static uint32_t ownSize(const ir::Expr& expr) {
    const uint32_t scalars = expr.type->isNumeric() ? expr.type->components() : 1;
    switch (expr.kind) {
      case ExprKind::Assign: return expr.binary == ir::BinaryOp::None ? 0 : scalars;
      case ExprKind::Index: return ir::literalValue(expr.operand(1)) ? 0 : scalars + 1;
      case ExprKind::Texel:
      case ExprKind::Intrinsic: return scalars + 1;
      case ExprKind::Unary:
      case ExprKind::Binary:
      case ExprKind::Conditional:
      case ExprKind::Convert: return scalars;
      default: return 0;
    }
  }

  bool takeNode() {
    if (nodesLeft_ == 0) giveUp();
    if (size_ > most_) return false;
    --nodesLeft_;
    return true;
  }
  void giveUp() { size_ = most_ + 1; }

  uint32_t most_, nodesLeft_;
  uint32_t size_ = 0;
};

}  // namespace

uint32_t sizeOfIteration(const ir::Stmt& loop, uint32_t most) {
  SizeCounter counter(most);
  counter.add(loop.body);
  return counter.size();
}

uint32_t sizeOfValue(const ir::Expr* expr, uint32_t most) {
  SizeCounter counter(most);
  counter.add(expr);
  return counter.size();
}

}  // namespace hlsl2x::dxil
