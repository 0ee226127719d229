#include "lower/handles/non_uniform.h"

#include <llvm/ADT/BitVector.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// Which values flow into which. Marking too much is safe, so order and callers are ignored.
/// A node is a variable, a function's result, or one that `addNode` made.
class ValueFlow {
 public:
  explicit ValueFlow(const Module& module)
      : firstResult_(module.variableCount()),
        marks_(firstResult_ + module.functionCount()),
        lastEdge_(marks_ + 1, kNone) {}

  void follow(const Function& function, const Stmt& stmt) {
    if (stmt.variable != nullptr && stmt.variable->initialiser != nullptr)
      connect(stmt.variable->initialiser, stmt.variable->id);
    if (stmt.is(StmtKind::Return) && stmt.expr != nullptr) connect(stmt.expr, firstResult_ + function.id);
  }

  void follow(const Expr* expr) {
    if (const Variable* root = expr->is(ExprKind::Assign) ? rootVariable(expr->operand(0)) : nullptr)
      connect(expr->operand(1), root->id);
    if (!expr->is(ExprKind::Call)) return;
    for (const auto [argument, parameter] : llvm::zip(expr->operands, expr->function->parameters)) {
      connect(argument, parameter->id);
      if (const Variable* root = parameter->direction != Direction::In ? rootVariable(argument) : nullptr)
        addEdge(parameter->id, root->id);
    }
  }

  uint32_t addNode(const Expr* value) {
    const uint32_t node = lastEdge_.size();
    lastEdge_.push_back(kNone);
    connect(value, node);
    return node;
  }

  llvm::BitVector reachedByMarks() const {
    llvm::BitVector reached(lastEdge_.size());
    for (std::vector<uint32_t> pending = {marks_}; !pending.empty();) {
      const uint32_t node = pending.back();
      pending.pop_back();
      if (reached[node]) continue;
      reached.set(node);
      for (uint32_t edge = lastEdge_[node]; edge != kNone; edge = edges_[edge].previous)
        pending.push_back(edges_[edge].to);
    }
    return reached;
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Edge {
    uint32_t to;
    uint32_t previous;  ///< From the same node.
  };

  void addEdge(uint32_t from, uint32_t to) {
    edges_.push_back({to, lastEdge_[from]});
    lastEdge_[from] = edges_.size() - 1;
  }

  void connect(const Expr* value, uint32_t to) {
    HLSL2X_ENSURE_STACK(connect(value, to));
    if (value->is(Intrinsic::NonUniformIndex)) return addEdge(marks_, to);
    if (value->is(ExprKind::Variable)) return addEdge(value->variable->id, to);
    if (value->is(ExprKind::Call)) return addEdge(firstResult_ + value->function->id, to);
    // What is read from a resource is not the index that chose it.
    if (value->type->isResource()) return;
    for (const Expr* operand : value->operands) connect(operand, to);
  }

  const uint32_t firstResult_;
  const uint32_t marks_;  ///< The node that stands for every NonUniformIndex.
  std::vector<uint32_t> lastEdge_;
  std::vector<Edge> edges_;
};

}  // namespace

void placeNonUniformMarks(Module& module) {
  if (!module.hasIntrinsic(Intrinsic::NonUniformIndex)) return;
  ValueFlow flow(module);
  std::vector<Expr**> marks;
  std::vector<std::pair<const Expr*, uint32_t>> subscripts;
  const auto visit = [&](Expr*& expr) {
    flow.follow(expr);
    if (expr->is(Intrinsic::NonUniformIndex)) marks.push_back(&expr);
    if (expr->is(ExprKind::Index) && expr->type->withoutArrays()->isResource())
      subscripts.emplace_back(expr, flow.addNode(expr->operand(1)));
  };
  for (const Function* function : module.functions)
    forEachNode(function->body, [&](Stmt& stmt) { flow.follow(*function, stmt); }, visit);

  for (Expr** mark : marks) *mark = (*mark)->operand(0);
  const llvm::BitVector reached = flow.reachedByMarks();
  Builder b(module);
  for (const auto& [subscript, node] : subscripts) {
    Expr*& index = subscript->operand(1);
    if (reached[node] && !index->is(ExprKind::Literal))
      index = b.at(index).intrinsic(Intrinsic::NonUniformIndex, index->type, index);
  }
}

}  // namespace hlsl2x::lower
