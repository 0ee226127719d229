#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"
#include "target/glsl/passes.h"

namespace hlsl2x::glsl {
namespace {

using namespace ir;

/// No OpenGL binds more resources of one kind than this.
constexpr uint32_t kLongestSwitch = 192;

/// The element of an array of resources that a chain of accesses starts from, or null.
Expr* resourceElementIn(Expr* expr) {
  for (; isAccess(expr); expr = expr->operand(0))
    if (expr->is(ExprKind::Index) && expr->type->isResource()) return expr;
  return nullptr;
}

bool operatesOnPlace(const Expr* expr) {
  if (expr->operands.empty()) return false;
  return isWrite(expr) || (expr->is(ExprKind::Intrinsic) && expr->operand(0)->type->isResource());
}

class IndexSwitcher {
 public:
  IndexSwitcher(lower::Context& context, const Dialect& dialect)
      : context_(context), b_(context.module), dialect_(dialect) {}

  void visit(const Block& block) {
    forEachRootExpr(block, [&](Expr*& root, bool used) { visit(root, used); });
  }

 private:
  void visit(Expr*& expr, bool used) {
    HLSL2X_ENSURE_STACK(visit(expr, used));
    if (expr->is(ExprKind::Sequence)) visit(*expr->statements);
    const bool hasPlace = operatesOnPlace(expr);
    Expr* place = hasPlace ? expr->operand(0) : isAccess(expr) ? expr : nullptr;
    if (place) visitIndices(hasPlace ? expr->operand(0) : expr);
    if (hasPlace || !place)
      for (Expr*& operand : expr->operands.drop_front(hasPlace ? 1 : 0)) visit(operand, true);
    if (Expr* element = place ? resourceElementIn(place) : nullptr; element && needsSwitch(element))
      expr = makeSwitch(expr, place, element, used);
  }

  void visitIndices(Expr*& place) {
    HLSL2X_ENSURE_STACK(visitIndices(place));
    if (!isAccess(place)) return visit(place, true);
    visitIndices(place->operand(0));
    for (Expr*& index : place->operands.drop_front()) visit(index, true);
  }

  bool needsSwitch(Expr* element) {
    Expr*& index = element->operand(1);
    const uint32_t length = element->operand(0)->type->length;
    if (length == 0) return false;
    const bool nonUniform = index->is(Intrinsic::NonUniformIndex);
    if (nonUniform) index = index->operand(0);
    if (const std::optional<int64_t> known = evaluateInteger(index)) {
      index = b_.at(index).i32(*known);
      return false;
    }
    const Object& object = element->type->object;
    const bool isReadOnlyUniform =
        object.kind == ObjectKind::ConstantBuffer || (object.kind == ObjectKind::Texture && !object.writable());
    if (!nonUniform && dialect_.has(Feature::DynamicIndexing) && (isReadOnlyUniform || !dialect_.isEs())) return false;
    if (length > kLongestSwitch)
      context_.diagnostics.fatal(index->range, Inexpressible,
                                 "this index into an array of " + std::to_string(length) + " resources", dialect_);
    return true;
  }

  Expr* makeSwitch(Expr* use, Expr* place, Expr* element, bool used) {
    Block setup;
    b_.at(use).pinPlace(setup, place);
    for (unsigned index = 1; use != place && index < use->operands.size(); ++index)
      if (!writesOperand(use, index) && !evaluate(use->operand(index)))
        use->operand(index) = b_.reusable(setup, use->operand(index));
    Variable* result = used && !use->type->isVoid() ? b_.local(setup, suggestName(use), use->type) : nullptr;

    Stmt* choice = setup.emplace_back(b_.statement(StmtKind::Switch, element->operand(1)));
    const uint32_t length = element->operand(0)->type->length;
    for (uint32_t position = 0; position < length; ++position) {
      element->operand(1) = b_.i32(position);
      SwitchCase& branch = choice->cases.emplace_back();
      branch.isDefault = position + 1 == length;
      if (!branch.isDefault) branch.labels = {Scalar::ofInt(position)};
      Expr* copy = b_.clone(use);
      // A read with a status must stay the initialiser of a local.
      if (result && use->is(ExprKind::Intrinsic) && takesTexOperands(use->intrinsic) && use->given(Tex::Status))
        copy = b_.save(branch.body, copy);
      branch.body.push_back(result ? b_.store(b_.use(result), copy) : b_.run(copy));
      branch.body.push_back(b_.statement(StmtKind::Break));
    }
    return b_.sequence(std::move(setup), result ? b_.use(result) : nullptr);
  }

  lower::Context& context_;
  Builder b_;
  const Dialect& dialect_;
};

}  // namespace

void switchOnResourceIndices(lower::Context& context, const Dialect& dialect) {
  Module& module = context.module;
  if (llvm::none_of(module.globals, [](const Variable* global) { return global->binding && global->type->isArray(); }))
    return;
  IndexSwitcher switcher(context, dialect);
  for (const Function* function : module.functions) switcher.visit(function->body);
}

}  // namespace hlsl2x::glsl
