#include "lower/calls/copy_out_arguments.h"

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// A local, or a field or array element of one: what every target can pass by reference.
bool isAddressableLocal(const Expr* place) {
  while (place->is(ExprKind::Member) || (place->is(ExprKind::Index) && place->operand(0)->type->isArray()))
    place = place->operand(0);
  return place->is(ExprKind::Variable) && !place->variable->isGlobal();
}

bool mayWrite(Expr* value, const Variable* variable) {
  bool found = false;
  forEachExpr(value, [&](Expr*& expr) {
    for (unsigned index = 0; index < expr->operands.size(); ++index)
      found |= writesOperand(expr, index) && rootVariable(expr->operand(index)) == variable;
  });
  return found;
}

bool isCopiedOut(const Variable* parameter) {
  return parameter->direction == Direction::Out || parameter->direction == Direction::InOut;
}

/// Whether the argument stands for a place until the call starts. A method's object does even if it is only read.
bool isPassedAsPlace(const Expr* call, unsigned position) {
  return isCopiedOut(call->function->parameters[position]) ||
         (position == 0 && call->function->isMethod && rootVariable(call->operand(0)) != nullptr);
}

bool needsCopy(const Expr* call, unsigned position) {
  const Variable* parameter = call->function->parameters[position];
  if (!isCopiedOut(parameter)) return false;
  const Expr* argument = call->operand(position);
  if (argument->type != parameter->type || !isAddressableLocal(argument)) return true;
  const Variable* root = rootVariable(argument);
  for (unsigned index = 0; index < call->operands.size(); ++index) {
    const Expr* other = call->operand(index);
    if (index == position) continue;
    if (writesOperand(call, index) && rootVariable(other) == root && !areDisjoint(argument, other)) return true;
  }
  return false;
}

/// How many arguments must be evaluated ahead of the call: up to the last copy, and up to the last one that changes a
/// local passed before it. As in DXC, the callee sees that change.
size_t countHoisted(const Expr* call, llvm::ArrayRef<bool> copied) {
  for (size_t count = copied.size(); count != 0; --count) {
    if (copied[count - 1]) return count;
    for (size_t earlier = 0; earlier + 1 < count; ++earlier)
      if (isPassedAsPlace(call, earlier) && !copied[earlier] &&
          mayWrite(call->operands[count - 1], rootVariable(call->operands[earlier])))
        return count;
  }
  return 0;
}

/// A derived object that is passed as its base gets back only that part, and a longer vector only its first components.
Expr* partGivenBack(Builder& b, Expr* argument, const Type* parameter) {
  const bool narrows =
      argument->type->isVector() && parameter->isVector() && parameter->columns < argument->type->columns;
  if (narrows) return b.slice(argument, 0, parameter->columns);
  Expr* base = argument->type->isStruct() ? b.convert(argument, parameter) : argument;
  return isPlace(base) ? base : argument;
}

}  // namespace

void copyOutArgumentsOf(Builder& b, Expr*& call, bool used, llvm::function_ref<bool(const Expr*)> alsoCopies) {
  llvm::SmallVector<bool, 8> copied;
  for (unsigned index = 0; index < call->operands.size(); ++index)
    copied.push_back(needsCopy(call, index) ||
                     (alsoCopies && writesOperand(call, index) && alsoCopies(call->operand(index))));
  const size_t hoisted = countHoisted(call, copied);
  if (hoisted == 0) return;

  const bool ordered = llvm::any_of(call->operands.take_front(hoisted), hasSideEffects);
  Block statements, copiesBack;
  b.at(call);
  for (unsigned index = 0; index < hoisted; ++index) {
    Expr*& argument = call->operand(index);
    const Variable* parameter = call->function->parameters[index];
    if (parameter->direction != Direction::Reference && !isPassedAsPlace(call, index)) {
      if (ordered) argument = b.save(statements, argument);
      continue;
    }
    if (copied[index] || ordered) argument = b.pinPlace(statements, argument, false);
    if (!copied[index]) continue;
    Expr* initialiser =
        parameter->direction == Direction::InOut ? b.convert(b.clone(argument), parameter->type) : nullptr;
    Variable* copy =
        b.local(statements, parameter->name.empty() ? "argument" : parameter->name, parameter->type, initialiser);
    Expr* place = partGivenBack(b, argument, parameter->type);
    copiesBack.push_back(b.store(place, b.convert(b.use(copy), place->type)));
    argument = b.use(copy);
  }
  Expr* result = nullptr;
  if (used && !call->type->isVoid())
    result = b.save(statements, call);
  else
    statements.push_back(b.run(call));
  llvm::append_range(statements, copiesBack);
  call = b.sequence(std::move(statements), result);
}

void copyOutArguments(Context& context) {
  const auto takesPlaces = [](const Function* function) {
    return function->isMethod || llvm::any_of(function->parameters, isCopiedOut);
  };
  if (llvm::none_of(context.module.functions, takesPlaces)) return;
  Builder b(context.module);
  for (Function* function : context.module.functions)
    forEachExprWithUse(function->body, [&](Expr*& expr, bool used) {
      if (expr->is(ExprKind::Call)) copyOutArgumentsOf(b, expr, used);
    });
}

}  // namespace hlsl2x::lower
