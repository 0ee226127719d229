// What control can reach, and whether a function returns its result and writes its outputs.
#include <set>

#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "sema/sema.h"
#include "sema/statements.h"
#include "sema/types.h"
#include "support/platform/stack.h"

namespace hlsl2x::sema {
namespace {

using ir::StmtKind;

constexpr DiagnosticKind MissingReturn{.level = Level::Warning,
                                       .name = "return-type",
                                       .text = "'{0}' must return a '{1}', but can end without doing so",
                                       .failsByDefault = true};
HLSL2X_WARNING(UnwrittenOutput, "parameter-usage", "'out' parameter '{0}' is never written");

/// How control can leave a statement, other than by returning.
struct Exits {
  bool ends = false;
  bool breaks = false;
  bool continues = false;
};

/// Follows control flow, taking into account constant conditions and the values of an enum.
class FlowFollower {
 public:
  using Visitor = llvm::function_ref<void(const ir::Expr*)>;

  /// `visitReached` is given each expression that can be evaluated.
  explicit FlowFollower(const Context& cx, Visitor visitReached = {}) : cx_(cx), visitReached_(visitReached) {}

  Exits follow(const ir::Block& block) const {
    Exits exits{.ends = true};
    for (const ir::Stmt* stmt : block) {
      const Exits inner = follow(*stmt);
      exits = {inner.ends, exits.breaks || inner.breaks, exits.continues || inner.continues};
      if (!exits.ends) break;
    }
    return exits;
  }

 private:
  static bool canBe(const ir::Expr* condition, bool wanted) {
    const std::optional<int64_t> value = condition ? ir::evaluateInteger(condition) : 1;
    return !value || (*value != 0) == wanted;
  }

  void reach(const ir::Expr* expr) const {
    HLSL2X_ENSURE_STACK(reach(expr));
    if (!expr || !visitReached_) return;
    visitReached_(expr);
    if (expr->is(ir::ExprKind::Sequence)) follow(*expr->statements);
    const bool isOr = expr->is(ir::BinaryOp::LogicalOr);
    const bool chooses = ir::isLogic(expr) || expr->is(ir::ExprKind::Conditional);
    for (const auto& [index, operand] : llvm::enumerate(expr->operands))
      if (index == 0 || !chooses || canBe(expr->operand(0), index == 1 && !isOr)) reach(operand);
  }

  Exits followIf(const ir::Stmt& stmt) const {
    const Exits then = canBe(stmt.expr, true) ? follow(stmt.body) : Exits();
    const Exits otherwise = canBe(stmt.expr, false) ? follow(stmt.otherwise) : Exits();
    return {then.ends || otherwise.ends, then.breaks || otherwise.breaks, then.continues || otherwise.continues};
  }

  Exits followLoop(const ir::Stmt& stmt) const {
    follow(stmt.setup);
    const Exits body = stmt.is(StmtKind::DoWhile) || canBe(stmt.expr, true) ? follow(stmt.body) : Exits();
    const bool repeats = body.ends || body.continues;
    if (repeats) reach(stmt.step);
    const bool reachesTest = repeats || !stmt.is(StmtKind::DoWhile);
    return {.ends = body.breaks || (reachesTest && canBe(stmt.expr, false))};
  }

  bool coversEverySelector(const ir::Stmt& stmt) const {
    if (llvm::any_of(stmt.cases, [](const ir::SwitchCase& each) { return each.isDefault; })) return true;
    std::set<uint64_t> labels;
    for (const ir::SwitchCase& each : stmt.cases)
      for (const ir::Scalar label : each.labels) labels.insert(label.bits);
    const ir::Type* type = stmt.expr->is(ir::ExprKind::Convert) ? stmt.expr->operand(0)->type : stmt.expr->type;
    if (!type->isEnum()) return false;
    for (const Symbol* enumerator = cx_.recordOf(type)->members->newest; enumerator; enumerator = enumerator->older)
      if (!labels.contains(enumerator->constant->value.bits)) return false;
    return true;
  }

  /// The case that a constant selector chooses, or the end of the cases.
  static auto chosenCase(const ir::Stmt& stmt, int64_t selector) {
    const auto labelled = llvm::find_if(stmt.cases, [&](const ir::SwitchCase& each) {
      return llvm::is_contained(each.labels, ir::Scalar::ofInt(selector));
    });
    if (labelled != stmt.cases.end()) return labelled;
    return llvm::find_if(stmt.cases, [](const ir::SwitchCase& each) { return each.isDefault; });
  }

  Exits followSwitch(const ir::Stmt& stmt) const {
    const std::optional<int64_t> selector = ir::evaluateInteger(stmt.expr);
    auto at = selector ? chosenCase(stmt, *selector) : stmt.cases.begin();
    Exits exits{.ends = at == stmt.cases.end() || (!selector && !coversEverySelector(stmt))};
    for (; at != stmt.cases.end(); ++at) {
      const Exits inner = follow(at->body);
      exits.ends |= inner.breaks || (inner.ends && at + 1 == stmt.cases.end());
      exits.continues |= inner.continues;
      if (selector && !inner.ends) break;
    }
    return exits;
  }

  Exits follow(const ir::Stmt& stmt) const {
    HLSL2X_ENSURE_STACK(follow(stmt));
    reach(stmt.is(StmtKind::Declare) ? stmt.variable->initialiser : stmt.expr);
    switch (stmt.kind) {
      case StmtKind::Expr:
      case StmtKind::Declare:
      case StmtKind::Discard: return {.ends = true};
      case StmtKind::Block: return follow(stmt.body);
      case StmtKind::If: return followIf(stmt);
      case StmtKind::For:
      case StmtKind::While:
      case StmtKind::DoWhile: return followLoop(stmt);
      case StmtKind::Switch: return followSwitch(stmt);
      case StmtKind::Break: return {.breaks = true};
      case StmtKind::Continue: return {.continues = true};
      case StmtKind::Return: break;
    }
    return {};
  }

  const Context& cx_;
  Visitor visitReached_;
};

void checkReturns(Context& cx, ir::Function& function, SourceLocation end) {
  if (function.result->isVoid() || !ir::fallsThrough(function.body)) return;
  if (FlowFollower(cx).follow(function.body).ends) cx.report(end, MissingReturn, function.name, function.result);
  // The targets want every path to return, whether or not it can be taken.
  ir::Builder build = cx.at(end);
  ir::Expr* value = isPlainData(function.result) ? build.zero(function.result)
                                                 : build.use(build.local(function.body, "undefined", function.result));
  function.body.push_back(build.statement(StmtKind::Return, value));
}

}  // namespace

void reportReachedFaults(Context& cx, const Body& body) {
  if (body.faultsIfReached.empty()) return;
  // A literal that the tree no longer holds, as in the size of an array, counts as reached.
  const ir::Block& statements = body.callable.function->body;
  std::set<uint32_t> ruledOut;
  ir::forEachExpr(statements, [&](ir::Expr*& expr) {
    if (expr->is(ir::ExprKind::Literal)) ruledOut.insert(expr->range.begin.id);
  });
  FlowFollower(cx, [&](const ir::Expr* expr) {
    if (expr->is(ir::ExprKind::Literal)) ruledOut.erase(expr->range.begin.id);
  }).follow(statements);
  for (const Report& fault : body.faultsIfReached)
    if (!ruledOut.contains(fault.range.begin.id)) cx.report(fault);
}

bool isAboutFlow(const Report& report) { return report.kind == &MissingReturn || report.kind == &UnwrittenOutput; }

void checkFlow(Context& cx, const Body& body) {
  ir::Function& function = *body.callable.function;
  checkReturns(cx, function, body.callable.declaration->body->range.end);
  // A failed expression may have hidden a write.
  if (cx.diagnostics.hasErrors()) return;
  for (const ir::Variable* parameter : function.parameters) {
    // DXC follows only scalars, and a build that swaps us in may treat warnings as errors.
    const bool isFollowed =
        cx.options.convention == Convention::Dxc ? parameter->type->isScalar() : parameter->type->isNumeric();
    if (parameter->direction == ir::Direction::Out && isFollowed && !body.writtenParameters.contains(parameter))
      cx.report(parameter->range, UnwrittenOutput, parameter->name);
  }
}

}  // namespace hlsl2x::sema
