#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/analysis/precise.h"
#include "support/platform/stack.h"
#include "target/glsl/passes.h"

namespace hlsl2x::glsl {
namespace {

using namespace ir;

class Spreader {
 public:
  explicit Spreader(lower::Context& context)
      : b_(context.module), all_(context.options.language.strictIeee), precise_(lower::findPreciseExprs(b_.module)) {}

  void run() {
    if (!all_ && precise_.empty()) return;
    for (Function* function : b_.module.functions) spread(function->body);
  }

 private:
  void spread(Block& block) {
    HLSL2X_ENSURE_STACK(spread(block));
    for (Stmt* stmt : std::exchange(block, {})) {
      spread(*stmt, block);
      block.push_back(stmt);
    }
  }

  void spread(Stmt& stmt, Block& before) {
    if (stmt.is(StmtKind::Declare)) {
      if (hasPreciseOperation(stmt.variable->initialiser)) qualify(*stmt.variable);
    } else if (stmt.is(StmtKind::Return)) {
      if (hasPreciseOperation(stmt.expr)) computeFirst(stmt.expr, before);
    } else if (stmt.is(StmtKind::Expr) && stmt.expr->is(ExprKind::Assign) && hasPreciseOperation(stmt.expr)) {
      Variable* root = accessedBuffer(stmt.expr->operand(0)) ? nullptr : rootVariable(stmt.expr->operand(0));
      if (root && !root->isGlobal())
        qualify(*root);
      else if (hasPreciseOperation(stmt.expr->operand(1)))
        computeFirst(stmt.expr->operand(1), before);
    }
    // A loop's header has no room for more statements.
    forEachChildBlock(stmt, [&](Block& inner) {
      if (&inner != &stmt.setup) spread(inner);
    });
  }

  bool hasPreciseOperation(Expr* root) const {
    bool found = false;
    if (root)
      forEachExpr(root, [&](Expr*& expr) { found |= isFloatOperation(expr) && (all_ || precise_.contains(expr)); });
    return found;
  }

  void computeFirst(Expr*& value, Block& before) {
    Variable* exact = b_.at(value).local(before, "exact", value->type, value);
    qualify(*exact);
    value = b_.use(exact);
  }

  void qualify(Variable& variable) {
    if (variable.annotations->precise || contains(variable.type, [](const Type* part) { return part->isObject(); }))
      return;
    Annotations* annotations = b_.module.arena.make<Annotations>(*variable.annotations);
    annotations->precise = true;
    variable.annotations = annotations;
  }

  Builder b_;
  const bool all_;
  const llvm::DenseSet<const Expr*> precise_;
};

}  // namespace

bool isFloatOperation(const Expr* expr) {
  const bool operates = expr->is(ExprKind::Binary) || expr->is(ExprKind::Intrinsic) ||
                        (expr->is(ExprKind::Assign) && expr->binary != BinaryOp::None);
  return operates && expr->type->isNumeric() && isFloat(expr->type->scalar);
}

void spreadPrecise(lower::Context& context) { Spreader(context).run(); }

}  // namespace hlsl2x::glsl
