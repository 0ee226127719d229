// Whether a function returns its result and writes its outputs.
#include "ir/fold.h"
#include "ir/queries.h"
#include "sema/declarations.h"
#include "sema/types.h"

namespace hlsl2x::sema {
namespace {

using ir::StmtKind;

HLSL2X_ERROR(MissingReturn, "return-type", "'{0}' must return a '{1}', but can end without doing so");
HLSL2X_WARNING(ToleratedMissingReturn, "return-type", "'{0}' must return a '{1}', but can end without doing so");
HLSL2X_WARNING(UnwrittenOutput, "parameter-usage", "'out' parameter '{0}' is never written");

/// How control can leave a statement, other than by returning.
struct Exits {
  bool ends = false;
  bool breaks = false;
  bool continues = false;
};

/// Follows control as a shader's author does, who knows constant conditions and the values of an enum.
class FlowFollower {
 public:
  explicit FlowFollower(const Context& cx) : cx_(cx) {}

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

  Exits followIf(const ir::Stmt& stmt) const {
    const Exits then = canBe(stmt.expr, true) ? follow(stmt.body) : Exits();
    const Exits otherwise = canBe(stmt.expr, false) ? follow(stmt.otherwise) : Exits();
    return {then.ends || otherwise.ends, then.breaks || otherwise.breaks, then.continues || otherwise.continues};
  }

  Exits followLoop(const ir::Stmt& stmt) const {
    const Exits body = follow(stmt.body);
    const bool reachesTest = !stmt.is(StmtKind::DoWhile) || body.ends || body.continues;
    return {.ends = body.breaks || (reachesTest && canBe(stmt.expr, false))};
  }

  bool coversEverySelector(const ir::Stmt& stmt) const {
    if (llvm::any_of(stmt.cases, [](const ir::SwitchCase& each) { return each.isDefault; })) return true;
    std::set<uint64_t> labels;
    for (const ir::SwitchCase& each : stmt.cases)
      for (const ir::Scalar label : each.labels) labels.insert(label.bits);
    if (const std::optional<int64_t> selector = ir::evaluateInteger(stmt.expr)) return labels.contains(*selector);

    const ir::Type* type = stmt.expr->is(ir::ExprKind::Convert) ? stmt.expr->operand(0)->type : stmt.expr->type;
    if (!type->isEnum()) return false;
    for (const Symbol* enumerator = cx_.recordOf(type)->members->newest; enumerator; enumerator = enumerator->older)
      if (!labels.contains(enumerator->constant->value.bits)) return false;
    return true;
  }

  Exits followSwitch(const ir::Stmt& stmt) const {
    Exits exits{.ends = stmt.cases.empty() || !coversEverySelector(stmt)};
    for (const ir::SwitchCase& each : stmt.cases) {
      const Exits inner = follow(each.body);
      exits.ends |= inner.breaks || (inner.ends && &each == &stmt.cases.back());
      exits.continues |= inner.continues;
    }
    return exits;
  }

  Exits follow(const ir::Stmt& stmt) const {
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
};

void checkReturns(Context& cx, ir::Function& function, SourceLocation end) {
  if (function.result->isVoid() || !ir::fallsThrough(function.body)) return;
  if (FlowFollower(cx).follow(function.body).ends) {
    const bool tolerated = llvm::any_of(cx.options.warnings.switches, [](const std::string& each) {
      return each == "no-return-type" || each == "no-error=return-type";
    });
    cx.report(end, tolerated ? ToleratedMissingReturn : MissingReturn, function.name, function.result);
  }
  // The targets want every path to return, whether or not it can be taken.
  ir::Builder build = cx.at(end);
  ir::Expr* value = isPlainData(function.result) ? build.zero(function.result)
                                                 : build.use(build.local(function.body, "undefined", function.result));
  function.body.push_back(build.statement(StmtKind::Return, value));
}

}  // namespace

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
