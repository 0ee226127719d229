#include "lower/expressions/expand_intrinsics.h"

#include <functional>
#include <numbers>

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/raw_ostream.h>

#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/calls/copy_out_arguments.h"
#include "lower/entry/importer.h"
#include "lower/expressions/expand_aggregates.h"
#include "lower/expressions/formulas.h"
#include "lower/expressions/portable_bodies.h"
#include "support/internal_error.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// Makes a use of an intrinsic of one operand, or what stands for it if the target lacks that.
using ApplyIntrinsic = llvm::function_ref<Expr*(Intrinsic function, const Type* result, Expr* operand)>;

/// The intrinsics that are short enough to write out where they stand; null for the others.
Expr* writeOut(Builder& b, Expr* use, ApplyIntrinsic applyAs) {
  Expr* first = use->operands.empty() ? nullptr : use->operand(0);
  const auto apply = [&](Intrinsic function, Expr* operand) { return applyAs(function, operand->type, operand); };
  Block setup;
  switch (use->intrinsic) {
    case Intrinsic::All:
    case Intrinsic::Any: return first->type->isScalar() ? first : nullptr;
    case Intrinsic::Dot:
      return first->type->isScalar() ? b.binary(BinaryOp::Multiply, first, use->operand(1)) : nullptr;
    case Intrinsic::Rcp: return b.binary(BinaryOp::Divide, b.number(use->type, 1), first);
    case Intrinsic::Ldexp: return b.binary(BinaryOp::Multiply, first, apply(Intrinsic::Exp2, use->operand(1)));
    case Intrinsic::Log10:
      return b.binary(BinaryOp::Multiply, apply(Intrinsic::Log2, first),
                      b.number(use->type, std::numbers::ln2 / std::numbers::ln10));
    case Intrinsic::Clip: {
      Expr* outside = b.binary(BinaryOp::Less, first, b.number(first->type, 0));
      if (!outside->type->isScalar()) outside = applyAs(Intrinsic::Any, boolType(), outside);
      return b.sequence({b.branch(outside, {b.statement(StmtKind::Discard)})}, nullptr);
    }
    case Intrinsic::SinCos:
    case Intrinsic::Modf: {
      const bool overwritten = !isPlace(first) || rootVariable(first) == rootVariable(use->operand(1));
      first = overwritten ? b.save(setup, first) : b.reusable(setup, first);
      if (use->is(Intrinsic::Modf)) {
        setup.push_back(b.store(use->operand(1), apply(Intrinsic::Trunc, b.clone(first))));
        return b.sequence(std::move(setup), b.binary(BinaryOp::Subtract, first, b.clone(use->operand(1))));
      }
      setup.push_back(b.store(use->operand(1), apply(Intrinsic::Sin, b.clone(first))));
      setup.push_back(b.store(use->operand(2), apply(Intrinsic::Cos, first)));
      return b.sequence(std::move(setup), nullptr);
    }
    default: return nullptr;
  }
}

/// The HLSL of a helper function, with the type names that bodies rely on.
std::string helperSource(const Expr& use, llvm::StringRef body) {
  const Type* first = use.operands.empty() ? use.type : use.operand(0)->type;
  std::string source;
  llvm::raw_string_ostream out(source);
  const auto alias = [&](char name, const Type* type) { out << "typedef " << describe(type) << ' ' << name << ";\n"; };
  if (!use.type->isVoid()) alias('R', use.type);
  if (first->isNumeric()) {
    alias('T', first);
    alias('S', scalarType(first->scalar));
    alias('B', withScalar(first, ScalarKind::Bool));
    alias('I', withScalar(first, ScalarKind::Int));
    alias('U', withScalar(first, ScalarKind::UInt));
    alias('F', withScalar(first, ScalarKind::Float));
  }
  out << describe(use.type) << " helper(";
  for (unsigned index = 0; index < use.operands.size(); ++index)
    out << (index != 0 ? ", " : "") << (writesOperand(&use, index) ? "out " : "") << describe(use.operand(index)->type)
        << ' ' << static_cast<char>('a' + index);
  out << ") {\n" << body << "\n}\n";
  return source;
}

class Expander {
 public:
  Expander(Context& context, BodyChooser choose, const OperatorSupport& operators)
      : context_(context),
        b_(context.module),
        choose_(choose),
        operators_(operators),
        formulas_(context.module, operators_, finish_) {}

  void run() {
    for (std::vector<Function*> functions = context_.module.functions; !functions.empty();
         functions = compileRequested()) {
      for (Function* function : functions) {
        caller_ = function;
        forEachExprWithUse(function->body, [&](Expr*& expr, bool used) {
          if (expr->is(ExprKind::Intrinsic))
            expand(expr, used);
          else if (expr->is(ExprKind::Unary) || expr->is(ExprKind::Binary) || expr->is(ExprKind::Assign))
            legaliseOperator(b_, expr, used, operators_, finish_);
          else if (Expr* restated = expr->is(ExprKind::Convert) ? formulas_.restateConversion(expr) : nullptr)
            expr = restated;
        });
      }
      // Our own bodies keep their divisors from zero.
      operators_.zeroDivisors = true;
    }
  }

 private:
  /// For an intrinsic whose operands are finished.
  void expand(Expr*& expr, bool used) {
    HLSL2X_ENSURE_STACK(expand(expr, used));
    const auto apply = [&](Intrinsic function, const Type* result, Expr* operand) {
      Expr* made = b_.intrinsic(function, result, operand);
      expand(made, true);
      return made;
    };
    Expr* written = formulas_.restate(expr);
    if (written == nullptr) written = writeOut(b_.at(expr), expr, apply);
    if (written != nullptr) {
      written->minPrecision |= expr->minPrecision;
      expr = written;
      return;
    }
    std::string body = portableBody(*expr, context_.module);
    if (body.empty()) body = choose_(*expr);
    if (body.empty()) return;
    if (expr->is(Intrinsic::SamplePosition))
      expr->operand(0) = apply(Intrinsic::TextureSamples, uintType(), expr->operand(0));
    Function* helper = request(*expr, body);
    require(helper != caller_, "the body of an intrinsic calls itself");
    expr = b_.call(helper, expr->operands);
    copyOutArgumentsOf(b_, expr, used);
  }

  /// The helper's body comes later, so that the front end runs once for all that a round asks for.
  Function* request(const Expr& use, llvm::StringRef body) {
    const auto [entry, isNew] = helpers_.try_emplace(helperSource(use, body));
    if (!isNew) return entry->second;
    Function* helper = context_.module.addFunction(
        context_.module.arena.save(llvm::Twine("hlsl_") + infoOf(use.intrinsic).name), use.type, use.range);
    for (unsigned index = 0; index < use.operands.size(); ++index)
      b_.addParameter(helper, "", use.operand(index)->type,
                      writesOperand(&use, index) ? Direction::Out : Direction::In);
    source_ += "namespace n" + std::to_string(requested_.size()) + " {\n" + entry->first().str() + "}\n";
    requested_.push_back(helper);
    return entry->second = helper;
  }

  std::vector<Function*> compileRequested() {
    if (requested_.empty()) return {};
    const std::shared_ptr<const Module> library = context_.compileLibrary(std::exchange(source_, {}), true);
    context_.module.retain(library);
    require(library->functions.size() == requested_.size(), "the body of an intrinsic declares a function");
    Importer importer(context_.module);
    for (const auto [source, helper] : llvm::zip(library->functions, requested_)) {
      helper->parameters.clear();
      importer.cloneInto(*source, *helper);
      // The body has no place in the user's files, so whatever is said about it points at its first use.
      const SourceRange range = helper->range;
      const auto moveStmt = [&](Stmt& stmt) {
        stmt.range = range;
        if (stmt.variable != nullptr) stmt.variable->range = range;
      };
      forEachNode(helper->body, moveStmt, [&](Expr*& expr) { expr->range = range; });
      for (Variable* parameter : helper->parameters) parameter->range = range;
      expandAggregatesIn(context_.module, *helper);
    }
    return std::exchange(requested_, {});
  }

  Context& context_;
  Builder b_;
  BodyChooser choose_;
  OperatorSupport operators_;
  const std::function<void(Expr*&)> finish_ = [this](Expr*& made) { expand(made, true); };
  Formulas formulas_;
  const Function* caller_ = nullptr;
  llvm::StringMap<Function*> helpers_;  ///< By source.
  std::vector<Function*> requested_;
  std::string source_;
};

}  // namespace

void expandIntrinsics(Context& context, BodyChooser choose, const OperatorSupport& operators) {
  Expander(context, choose, operators).run();
}

}  // namespace hlsl2x::lower
