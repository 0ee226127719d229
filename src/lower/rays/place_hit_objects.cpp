#include "lower/rays/place_hit_objects.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/rays/hit_object_defaults.h"
#include "lower/rays/track_hit_records.h"
#include "lower/retype.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

HLSL2X_ERROR(HitObjectCopy, "hit-object-copy",
             "Vulkan cannot copy a hit object, and {0}; make it in the variable that keeps it, and pass it as 'inout'");

/// Whether every `return` among the statements gives this variable, and there is one.
bool isAllThatIsReturned(const Variable* local, llvm::ArrayRef<Stmt*> statements) {
  bool returnsIt = false, returnsOther = false;
  forEachOuterStmt(statements.vec(), [&](Stmt& stmt) {
    if (stmt.is(StmtKind::Return))
      (stmt.expr->is(ExprKind::Variable) && stmt.expr->variable == local ? returnsIt : returnsOther) = true;
  });
  return returnsIt && !returnsOther;
}

class Placer {
 public:
  explicit Placer(Context& context) : context_(context), b_(context.module) {}

  /// Its callees must have been placed.
  void place(Function& function) {
    if (containsHitObject(function.result)) returnThroughParameter(function);
    written_ = writtenVariables(function.body);
    for (const Variable* parameter : function.parameters)
      if (parameter->direction == Direction::In && written_.contains(parameter)) changedParameters_.insert(parameter);
    forEachBlock(function.body, [&](Block& block) { separateInitialisers(block); });
    visit(function.body);
  }

 private:
  [[noreturn]] void refuse(const Expr* value, const char* reason) {
    context_.diagnostics.fatal(value->range, HitObjectCopy, reason);
  }

  void replaceUses(const Block& block, const Variable* variable, const Expr* place) {
    forEachExpr(block, [&](Expr*& use) {
      if (!use->is(ExprKind::Variable) || use->variable != variable) return;
      const SourceRange range = use->range;
      (use = b_.clone(place))->range = range;
    });
  }

  /// A local that is all that the function can return while it lives is the result itself.
  void returnThroughParameter(Function& function) {
    b_.range = function.range;
    Variable* result = b_.addParameter(&function, "hit", std::exchange(function.result, voidType()), Direction::InOut);
    forEachBlock(function.body, [&](Block& block) {
      for (size_t index = 0; index < block.size(); ++index) {
        const Variable* local = block[index]->variable;
        if (local == nullptr || !isAllThatIsReturned(local, llvm::ArrayRef(block).drop_front(index + 1))) continue;
        replaceUses(block, local, b_.use(result));
        b_.range = local->range;
        if (local->initialiser != nullptr)
          block[index] = b_.store(b_.use(result), local->initialiser);
        else
          block.erase(block.begin() + static_cast<ptrdiff_t>(index));
        return;
      }
    });
    forEachBlock(function.body, [&](Block& block) {
      for (auto at = block.begin(); at != block.end(); ++at) {
        Expr* value = (*at)->is(StmtKind::Return) ? std::exchange((*at)->expr, nullptr) : nullptr;
        if (value == nullptr || (value->is(ExprKind::Variable) && value->variable == result)) continue;
        at = block.insert(at, b_.at(value).store(b_.use(result), value)) + 1;
      }
    });
  }

  /// A copy that never changes, of what never changes, may stay: it becomes a second name for the slot.
  bool isSecondName(const Variable& local) const {
    const Variable* original = rootVariable(local.initialiser);
    return original != nullptr && !original->isGlobal() && original->direction == Direction::In &&
           !written_.contains(original) && !written_.contains(&local);
  }

  void separateInitialisers(Block& block) {
    Block separated;
    for (Stmt* stmt : block) {
      separated.push_back(stmt);
      Variable* local = stmt->variable;
      if (local == nullptr || local->initialiser == nullptr || !containsHitObject(local->type) || isSecondName(*local))
        continue;
      b_.range = stmt->range;
      separated.push_back(b_.store(b_.use(local), std::exchange(local->initialiser, nullptr)));
      local->isConst = false;
    }
    block = std::move(separated);
  }

  void visit(const Block& block) {
    forEachRootExpr(block, [&](Expr*& root, bool) { visit(root); });
  }

  void visit(Expr*& expr) {
    HLSL2X_ENSURE_STACK(visit(expr));
    if (expr->is(ExprKind::Call)) checkArguments(*expr);
    const bool isMade = isOneOf(expr->kind, ExprKind::Call, ExprKind::Construct, ExprKind::Flatten);
    if ((isMade || expr->is(ExprKind::Assign)) && containsHitObject(expr->type)) {
      Block steps;
      b_.at(expr);
      // A value that goes into no variable still needs a slot.
      Expr* place = isMade ? b_.use(b_.local(steps, "hit", expr->type)) : b_.pinPlace(steps, expr->operand(0), false);
      makeIn(steps, place, isMade ? expr : expr->operand(1));
      expr = b_.sequence(std::move(steps), place);
    }
    if (expr->is(ExprKind::Sequence)) visit(*expr->statements);
    for (Expr*& operand : expr->operands) visit(operand);
  }

  /// Adds the statements that leave the value in the place.
  void makeIn(Block& steps, const Expr* place, Expr* value) {
    HLSL2X_ENSURE_STACK(makeIn(steps, place, value));
    if (!containsHitObject(value->type)) return steps.push_back(b_.store(b_.clone(place), value));
    if (value->is(ExprKind::Sequence)) return makeSequenceIn(steps, place, *value->statements, value->operand(0));
    if (value->is(BinaryOp::Comma)) {
      steps.push_back(b_.run(value->operand(0)));
      makeIn(steps, place, value->operand(1));
    } else if (value->is(ExprKind::Conditional)) {
      Stmt* choice = steps.emplace_back(b_.branch(value->operand(0), {}));
      makeIn(choice->body, place, value->operand(1));
      makeIn(choice->otherwise, place, value->operand(2));
    } else if (value->is(ExprKind::Construct)) {
      for (const auto [index, part] : llvm::enumerate(value->operands))
        makeIn(steps, b_.part(b_.clone(place), index), part);
    } else if (value->is(ExprKind::Call)) {
      ExprList arguments(value->operands);
      arguments.push_back(b_.clone(place));
      steps.push_back(b_.run(b_.at(value).call(value->function, arguments)));
    } else {
      refuse(value, "this needs a second one");
    }
  }

  /// The temporary that a Sequence gives is replaced by the place.
  void makeSequenceIn(Block& steps, const Expr* place, Block& statements, Expr* value) {
    const auto declaration = llvm::find_if(statements, [&](const Stmt* stmt) {
      return value->is(ExprKind::Variable) && stmt->variable == value->variable &&
             stmt->variable->initialiser == nullptr;
    });
    const bool isTemporary = declaration != statements.end();
    if (isTemporary) {
      statements.erase(declaration);
      replaceUses(statements, value->variable, place);
    }
    llvm::append_range(steps, statements);
    if (!isTemporary) makeIn(steps, place, value);
  }

  /// An `in` parameter is the caller's own object, so nothing may change that during the call.
  void checkArguments(const Expr& call) {
    const std::vector<Variable*>& parameters = call.function->parameters;
    for (const auto [index, argument] : llvm::enumerate(call.operands)) {
      if (!containsHitObject(argument->type)) continue;
      if (changedParameters_.contains(parameters[index]) &&
          !isOneOf(argument->kind, ExprKind::Call, ExprKind::Sequence))
        refuse(argument, "the function changes its own copy of this one");
      const Variable* root = rootVariable(argument);
      if (root == nullptr) continue;
      if (root->isGlobal()) refuse(argument, "the function could also reach this one by its name");
      for (const auto [otherIndex, other] : llvm::enumerate(call.operands))
        if (otherIndex != index && writesOperand(&call, otherIndex) && rootVariable(other) == root &&
            containsHitObject(other->type) && !areDisjoint(argument, other))
          refuse(argument, "the call replaces this one while it still needs it");
    }
  }

  Context& context_;
  Builder b_;
  VariableSet written_;  ///< By the current function.
  VariableSet changedParameters_;
};

}  // namespace

void placeHitObjects(Context& context) {
  Module& module = context.module;
  Placer placer(context);
  for (Function* function : reachableFunctions(module.functions)) placer.place(*function);

  const Type* slot = module.objectType({.kind = ObjectKind::HitObjectSlot});
  trackHitRecords(module, slot);
  addHitObjectDefaults(module);
  retype(module, [&](const Type* type) { return type->is(ObjectKind::HitObject) ? slot : type; });
  for (const Function* function : module.functions)
    for (Variable* parameter : function->parameters)
      if (parameter->type == slot) parameter->direction = Direction::In;
}

}  // namespace hlsl2x::lower
