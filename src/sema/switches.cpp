// The labels of a `switch`, which the tree has only at the top of its block.
#include <set>

#include "ir/fold.h"
#include "sema/conversions.h"
#include "sema/dxc_constants.h"
#include "sema/dxc_rules.h"
#include "sema/expressions.h"
#include "sema/statements.h"
#include "support/platform/stack.h"

namespace hlsl2x::sema {
namespace {

using ir::BinaryOp;
using syntax::StmtKind;

HLSL2X_ERROR(BadSelector, "condition", "'switch' needs a scalar, not '{0}'");
HLSL2X_ERROR(SkipsInitialiser, "skipped-initialiser",
             "this label jumps over the initialiser of '{0}'; put the case before it in braces");
HLSL2X_ERROR(LabelType, "conversion", "this label is a '{0}', but the 'switch' is on a '{1}'; add a cast");
HLSL2X_ERROR(DuplicateLabel, "duplicate-case", "this 'switch' already has {0}");

bool isLabel(const syntax::Stmt* stmt) { return stmt->is(StmtKind::Case) || stmt->is(StmtKind::Default); }

ir::Expr* convertSelector(Context& cx, ir::Expr* value) {
  if (isError(value)) return value;
  if (!isArithmetic(value->type) || value->type->components() != 1)
    return cx.fail(value->range, BadSelector, settledType(value));
  const ir::ScalarKind kind = ir::machineKind(settledType(value)->scalar);
  const bool becomesInt = !ir::isInteger(kind) || ir::bitWidth(kind) < 32;
  return coerce(cx, value, becomesInt ? ir::intType() : ir::scalarType(kind));
}

/// Makes control reach the labels that stand inside an `if`, a loop or a block. They are numbered from 1. A variable
/// holds the number of the one that is sought, and everything on the way is skipped until that label sets it to 0.
class LabelFinder {
 public:
  LabelFinder(Context& cx, SourceRange where) : cx_(cx), build_(cx.at(where)) {}

  size_t count() const { return labels_.size(); }

  /// Gives the statement that ends the search.
  ir::Stmt* add(ir::SwitchCase label, SourceRange where) {
    if (!sought_) sought_ = build_.local(declaration_, "soughtLabel", ir::intType(), build_.i32(0));
    ir::Stmt* arrival = cx_.at(where).store(build_.use(sought_), build_.i32(0));
    label.body = {build_.store(build_.use(sought_), build_.i32(static_cast<int64_t>(count()) + 1)),
                  build_.statement(ir::StmtKind::Break)};
    labels_.push_back(std::move(label));
    arrivals_[arrival] = count();
    return arrival;
  }

  /// Gives a case all the labels past the first `count`.
  void enterAt(ir::SwitchCase& entry, size_t count) const {
    for (const ir::SwitchCase& label : llvm::drop_begin(labels_, count)) {
      llvm::append_range(entry.labels, label.labels);
      entry.isDefault |= label.isDefault;
    }
  }

  /// Widens the conditions around each label, and sets the variable in `before`. `outer` are the values of the other
  /// labels.
  void finish(ir::Stmt& whole, std::vector<ir::Scalar> outer, ir::Block& before) {
    for (ir::SwitchCase& each : whole.cases) open(each.body);
    if (!outer.empty()) labels_.push_back({std::move(outer), false, {build_.statement(ir::StmtKind::Break)}});
    whole.expr = build_.save(before, whole.expr);
    llvm::append_range(before, declaration_);
    before.push_back(build_.statement(ir::StmtKind::Switch, build_.clone(whole.expr)));
    before.back()->cases = std::move(labels_);
  }

 private:
  struct Label {
    size_t number = 0;
    SourceRange range;
  };

  ir::Expr* compareSought(BinaryOp op, size_t number) {
    return build_.binary(op, build_.use(sought_), build_.i32(static_cast<int64_t>(number)));
  }

  /// Appends statements that run only when no label is sought. Their variables stay in scope for what follows.
  void appendSkippable(ir::Block& block, llvm::ArrayRef<ir::Stmt*> statements, SourceRange label) {
    ir::Block skipped;
    for (ir::Stmt* stmt : statements) {
      const ir::Variable* declared = stmt->is(ir::StmtKind::Declare) ? stmt->variable : nullptr;
      if (declared && declared->initialiser && !declared->generated)
        cx_.report(label, SkipsInitialiser, declared->name);
      (declared && !declared->initialiser ? block : skipped).push_back(stmt);
    }
    if (!skipped.empty()) block.push_back(build_.branch(compareSought(BinaryOp::Equal, 0), std::move(skipped)));
  }

  /// Gives the last label in the block, if any.
  Label open(ir::Block& block) {
    llvm::SmallVector<std::pair<size_t, Label>, 2> holders;
    for (size_t index = 0; index < block.size(); ++index)
      if (const Label last = open(*block[index]); last.number != 0) holders.emplace_back(index, last);
    if (holders.empty()) return {};

    ir::Block opened;
    size_t next = 0;
    for (const auto& [index, last] : holders) {
      ir::Stmt* holder = block[index];
      appendSkippable(opened, llvm::ArrayRef(block).slice(next, index - next), last.range);
      appendSkippable(opened, std::exchange(holder->setup, {}), last.range);
      const bool mayPass = index != holders.back().first;
      opened.push_back(mayPass ? build_.branch(compareSought(BinaryOp::LessEqual, last.number), {holder}) : holder);
      next = index + 1;
    }
    llvm::append_range(opened, llvm::drop_begin(block, next));
    block = std::move(opened);
    return holders.back().second;
  }

  Label open(ir::Stmt& stmt) {
    HLSL2X_ENSURE_STACK(open(stmt));
    if (const size_t number = arrivals_.lookup(&stmt)) return {number, stmt.range};
    const Label inBody = open(stmt.body);
    const Label inOtherwise = open(stmt.otherwise);
    const Label last = inOtherwise.number != 0 ? inOtherwise : inBody;
    if (last.number == 0 || !stmt.expr || stmt.is(ir::StmtKind::DoWhile)) return last;
    if (stmt.is(ir::StmtKind::If))
      stmt.expr = build_.conditional(compareSought(BinaryOp::Equal, 0), stmt.expr,
                                     compareSought(BinaryOp::LessEqual, inBody.number));
    else if (ir::evaluateInteger(stmt.expr) != 1)
      stmt.expr = build_.binary(BinaryOp::LogicalOr, compareSought(BinaryOp::NotEqual, 0), stmt.expr);
    return last;
  }

  Context& cx_;
  ir::Builder build_;
  ir::Block declaration_;
  ir::Variable* sought_ = nullptr;
  std::vector<ir::SwitchCase> labels_;
  llvm::DenseMap<const ir::Stmt*, size_t> arrivals_;
};

}  // namespace

class SwitchBuilder {
 public:
  SwitchBuilder(Context& cx, ir::Stmt& result, const ir::Type* selectorType)
      : cx_(cx), result_(result), selectorType_(selectorType), finder_(cx, result.range) {}

  void add(syntax::List<syntax::Stmt> statements) {
    HLSL2X_ENSURE_STACK(add(statements));
    for (const syntax::Stmt* stmt : statements) {
      if (isLabel(stmt)) {
        const ir::SwitchCase label = readLabel(*stmt);
        ir::SwitchCase& entry = startCase();
        llvm::append_range(entry.labels, label.labels);
        llvm::append_range(outerValues_, label.labels);
        entry.isDefault |= label.isDefault;
      } else if (stmt->is(StmtKind::Block) && llvm::any_of(stmt->statements, isLabel)) {
        const InScope scope(cx_);
        add(stmt->statements);
        initialised_ = nullptr;
      } else {
        addStatement(*stmt);
      }
    }
  }

  ir::Stmt* addInnerLabel(const syntax::Stmt& label) { return finder_.add(readLabel(label), label.range); }

  /// Variables declared before the first label are in scope, though nothing there runs.
  void finish(ir::Block& before) {
    for (ir::SwitchCase& each : result_.cases) hoistOutlivingVariables(*cx_.body, each.body);
    hoistOutlivingVariables(*cx_.body, unreachable_);
    for (ir::Stmt* stmt : unreachable_)
      if (stmt->is(ir::StmtKind::Declare)) before.push_back(stmt);
    if (finder_.count() != 0 && !isError(result_.expr)) finder_.finish(result_, std::move(outerValues_), before);
  }

 private:
  ir::SwitchCase& startCase() {
    if (result_.cases.empty() || !result_.cases.back().body.empty()) result_.cases.emplace_back();
    return result_.cases.back();
  }

  void addStatement(const syntax::Stmt& stmt) {
    const size_t innerLabels = finder_.count();
    const Symbol* const earlier = cx_.scope->newest;
    ir::Block analysed;
    analyseStatement(cx_, stmt, analysed);
    if (finder_.count() != innerLabels) finder_.enterAt(startCase(), innerLabels);
    llvm::append_range(result_.cases.empty() ? unreachable_ : result_.cases.back().body, analysed);
    if (!stmt.is(StmtKind::Declaration)) return;
    for (const Symbol* each = cx_.scope->newest; each != earlier; each = each->older)
      if (each->hasInitialiser && each->variable && !each->variable->isGlobal()) initialised_ = each;
  }

  /// A case with only this label.
  ir::SwitchCase readLabel(const syntax::Stmt& label) {
    if (const Symbol* skipped = std::exchange(initialised_, nullptr))
      cx_.report(label.range, SkipsInitialiser, skipped->name->text);
    if (label.is(StmtKind::Default)) {
      if (std::exchange(hasDefault_, true)) cx_.report(label.range, DuplicateLabel, "a 'default'");
      return {.isDefault = true};
    }
    ir::Expr* written = analyseExpr(cx_, *label.expr);
    if (followsDxc(cx_) && !isError(written) && !selectorType_->isError() && written->type != selectorType_ &&
        (isScopedEnum(cx_, written->type) || isScopedEnum(cx_, selectorType_)))
      cx_.report(written->range, LabelType, settledType(written), selectorType_);
    const std::optional<int64_t> value = strictConstant(cx_, written, "a 'case'");
    if (!value || isError(result_.expr)) return {};
    const ir::Scalar converted =
        ir::convertScalar(ir::Scalar::ofInt(*value), ir::ScalarKind::Int64, result_.expr->type->scalar);
    if (!values_.insert(converted.bits).second)
      cx_.report(label.expr->range, DuplicateLabel, "a case " + std::to_string(*value));
    return {{converted}};
  }

  Context& cx_;
  ir::Stmt& result_;
  const ir::Type* selectorType_;  ///< Before it is converted to an integer.
  LabelFinder finder_;
  ir::Block unreachable_;
  std::set<uint64_t> values_;
  std::vector<ir::Scalar> outerValues_;  ///< Those of the labels that are not inner ones.
  const Symbol* initialised_ = nullptr;  ///< A variable whose initialiser the next label would jump over.
  bool hasDefault_ = false;
};

ir::Stmt* analyseCases(Context& cx, const syntax::Stmt& stmt, ir::Expr* selector, ir::Block& before) {
  const ir::Type* selectorType = settledType(selector);
  ir::Stmt* result = cx.at(stmt.range).statement(ir::StmtKind::Switch, convertSelector(cx, selector));
  const InScope inner(cx);
  SwitchBuilder builder(cx, *result, selectorType);
  const llvm::SaveAndRestore innermost(cx.body->innermostSwitch, &builder);
  builder.add(stmt.body->is(StmtKind::Block) ? stmt.body->statements : syntax::List<syntax::Stmt>(stmt.body));
  builder.finish(before);
  return result;
}

ir::Stmt* analyseInnerLabel(SwitchBuilder& owner, const syntax::Stmt& label) { return owner.addInnerLabel(label); }

}  // namespace hlsl2x::sema
