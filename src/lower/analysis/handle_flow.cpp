#include "lower/analysis/handle_flow.h"

#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/calls/function_clones.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// Returns how many roots were new.
unsigned merge(llvm::MutableArrayRef<Roots> into, llvm::ArrayRef<Roots> from) {
  unsigned added = 0;
  for (const auto [known, more] : llvm::zip(into, from))
    for (Variable* root : more) {
      auto* const at =
          llvm::lower_bound(known, root, [](const Variable* a, const Variable* b) { return a->id < b->id; });
      if (at != known.end() && *at == root) continue;
      known.insert(at, root);
      ++added;
    }
  return added;
}

}  // namespace

bool isHandleRoot(const Variable& variable) {
  const Type* type = variable.type->withoutArrays();
  return variable.storage == Storage::Resource || (variable.isGlobal() && type->isHandle() && !type->isResource());
}

bool namesRoot(const Expr* expr) {
  while (expr->is(ExprKind::Index) && expr->operand(0)->type->isArray()) expr = expr->operand(0);
  return expr->is(ExprKind::Variable) && isHandleRoot(*expr->variable);
}

HandleFlow::HandleFlow(Context& context) : context_(context) {
  for (const Function* function : context.module.functions)
    if (function->defined) findMoves(*function);
}

void HandleFlow::findMoves(const Function& function) {
  const bool returnsHandles = handleCount(function.result) != 0;
  const auto holdsHandles = [&](const Variable* variable) { return handleCount(variable->type) != 0; };
  bool involved = returnsHandles || llvm::any_of(function.parameters, holdsHandles);
  std::vector<Move> moves;
  const auto visitStmt = [&](Stmt& stmt) {
    if (stmt.variable != nullptr ? holdsHandles(stmt.variable) : returnsHandles && stmt.is(StmtKind::Return))
      moves.push_back({.stmt = &stmt});
  };
  forEachNode(function.body, visitStmt, [&](Expr*& expr) {
    const bool hasHandles = !expr->type->isNumeric() && handleCount(expr->type) != 0;
    involved |= hasHandles && !namesRoot(expr);
    if (expr->is(ExprKind::Call) ? involves(expr->function) : hasHandles && expr->is(ExprKind::Assign))
      moves.push_back({.expr = expr});
  });
  if (involved || !moves.empty()) involved_[&function] = std::move(moves);
}

unsigned HandleFlow::handleCount(const Type* type) {
  type = type->withoutArrays();
  if (!type->isStruct()) return type->isHandle() ? 1 : 0;
  if (const auto known = starts_.find(type); known != starts_.end()) return known->second.back();
  std::vector<unsigned> starts = {0};
  for (const Field& field : type->record->fields) starts.push_back(starts.back() + handleCount(field.type));
  return (starts_[type] = std::move(starts)).back();
}

void HandleFlow::solve(llvm::ArrayRef<Function*> entries) {
  uint64_t before = 0;
  do {
    before = staticGrowth_;
    ++round_;
    for (const Function* entry : entries)
      if (involves(entry)) instanceOf(*entry);
  } while (staticGrowth_ != before);
}

HandleFlow::Instance& HandleFlow::instanceOf(const Function& entry) { return instance(entry, {}, entry.range); }

HandleFlow::Instance& HandleFlow::calleeOf(Instance& caller, const Expr* call) {
  std::vector<HandleValue> arguments;
  for (const auto [argument, parameter] : llvm::zip(call->operands, call->function->parameters))
    arguments.push_back(parameter->direction == Direction::Out ? HandleValue() : valueOf(caller, argument));
  return instance(*call->function, std::move(arguments), call->range);
}

HandleFlow::Instance& HandleFlow::instance(const Function& function, std::vector<HandleValue> arguments,
                                           SourceRange call) {
  HLSL2X_ENSURE_STACK(instance(function, arguments, call));
  std::vector<uint32_t> key = {function.id};
  for (const HandleValue& argument : arguments)
    for (const Roots& roots : argument) {
      key.push_back(roots.size());
      for (const Variable* root : roots) key.push_back(root->id);
    }
  Instance& found = instances_[key];
  if (found.function == nullptr) {
    if (instances_.size() > involved_.size())
      checkCloneLimit(context_.diagnostics, instances_.size() - involved_.size(), function, call);
    found.function = &function;
    found.firstCall = call;
    found.result.resize(handleCount(function.result));
    for (const auto [argument, parameter] : llvm::zip(arguments, function.parameters))
      if (!argument.empty()) valueOf(found, *parameter) = argument;
    found.arguments = std::move(arguments);
  }
  if (found.round != round_) analyse(found);
  return found;
}

void HandleFlow::analyse(Instance& instance) {
  instance.round = round_;
  const uint64_t outerGrowth = growth_;
  do {
    growth_ = 0;
    for (const Move& move : involved_.at(instance.function)) {
      if (move.stmt != nullptr)
        flow(instance, *move.stmt);
      else
        flow(instance, move.expr);
    }
  } while (growth_ != 0);
  growth_ = outerGrowth;
}

void HandleFlow::flow(Instance& instance, const Stmt& stmt) {
  if (stmt.is(StmtKind::Return)) {
    merge(instance.result, valueOf(instance, stmt.expr));
  } else if (stmt.variable->initialiser != nullptr) {
    const HandleValue value = valueOf(instance, stmt.variable->initialiser);
    growth_ += merge(valueOf(instance, *stmt.variable), value);
  }
}

void HandleFlow::flow(Instance& instance, const Expr* expr) {
  if (expr->is(ExprKind::Assign)) return store(instance, expr->operand(0), valueOf(instance, expr->operand(1)));
  Instance& callee = calleeOf(instance, expr);
  for (const auto [argument, parameter] : llvm::zip(expr->operands, expr->function->parameters)) {
    if (parameter->direction == Direction::In || handleCount(parameter->type) == 0) continue;
    outputs_.insert(rootVariable(argument));
    store(instance, argument, valueOf(callee, *parameter));
  }
}

void HandleFlow::store(Instance& instance, const Expr* place, const HandleValue& value) {
  unsigned first = 0;
  for (; isAccess(place); place = place->operand(0)) first += place->is(ExprKind::Member) ? firstHandleOf(place) : 0;
  if (!place->is(ExprKind::Variable) || isHandleRoot(*place->variable)) return;
  const unsigned added = merge(llvm::MutableArrayRef(valueOf(instance, *place->variable)).drop_front(first), value);
  (place->variable->isGlobal() ? staticGrowth_ : growth_) += added;
}

unsigned HandleFlow::firstHandleOf(const Expr* member) {
  const Type* type = member->operand(0)->type;
  return handleCount(type) != 0 ? starts_.at(type)[member->field] : 0;
}

HandleValue& HandleFlow::valueOf(Instance& instance, const Variable& variable) {
  HandleValue& value = variable.isGlobal() ? statics_[variable.id] : instance.variables[&variable];
  value.resize(handleCount(variable.type));
  return value;
}

HandleValue HandleFlow::valueOfParts(Instance& instance, const Expr* construct) {
  HandleValue value(construct->type->isStruct() ? 0 : handleCount(construct->type));
  for (const Expr* part : construct->operands) {
    if (construct->type->isStruct())
      value.append(valueOf(instance, part));
    else
      merge(value, valueOf(instance, part));
  }
  return value;
}

HandleValue HandleFlow::valueOf(Instance& instance, const Expr* expr) {
  HLSL2X_ENSURE_STACK(valueOf(instance, expr));
  const unsigned count = handleCount(expr->type);
  if (count == 0) return {};
  switch (expr->kind) {
    case ExprKind::Variable:
      return isHandleRoot(*expr->variable) ? HandleValue{Roots{expr->variable}} : valueOf(instance, *expr->variable);
    case ExprKind::Member:
      return HandleValue(llvm::ArrayRef(valueOf(instance, expr->operand(0))).slice(firstHandleOf(expr), count));
    case ExprKind::Index:
    case ExprKind::Sequence:
    case ExprKind::Assign: return valueOf(instance, expr->operand(0));
    case ExprKind::Binary: return valueOf(instance, expr->operand(1));
    case ExprKind::Construct: return valueOfParts(instance, expr);
    case ExprKind::Call: return involves(expr->function) ? calleeOf(instance, expr).result : HandleValue(count);
    default: break;
  }
  if (!expr->is(ExprKind::Conditional) && !expr->is(Intrinsic::Select)) return HandleValue(count);
  HandleValue value = valueOf(instance, expr->operand(1));
  merge(value, valueOf(instance, expr->operand(2)));
  return value;
}

}  // namespace hlsl2x::lower
