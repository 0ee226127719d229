#include "lower/entry/importer.h"

#include <llvm/Support/SaveAndRestore.h>

#include "ir/fold.h"
#include "ir/queries.h"
#include "lower/entry/bound_loop.h"
#include "lower/rewrites.h"
#include "support/internal_error.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

bool endsInReturn(const Block& block) {
  HLSL2X_ENSURE_STACK(endsInReturn(block));
  return !block.empty() && (block.back()->is(StmtKind::Return) ||
                            (block.back()->is(StmtKind::Block) && endsInReturn(block.back()->body)));
}

/// Whether the value holds resources, and reads nothing that can change.
bool reassemblesResources(const Expr* value) {
  const auto isFixed = [](const Expr* expr, const auto& self) -> bool {
    HLSL2X_ENSURE_STACK(self(expr, self));
    if (expr->is(ExprKind::Variable)) return expr->variable->storage == Storage::Resource;
    return !hasSideEffects(expr) &&
           llvm::all_of(expr->operands, [&](const Expr* operand) { return self(operand, self); });
  };
  return containsHandle(value->type) && isFixed(value, isFixed);
}

/// The value of a condition whose own logic has been decided already, as far as it can be.
std::optional<bool> decide(const Expr* copy, const Expr* source) {
  if (copy->is(ExprKind::Literal)) return copy->value.bits != 0;
  if (isLogic(source)) return std::nullopt;
  const std::optional<int64_t> value = evaluateInteger(source);
  return value ? std::optional(*value != 0) : std::nullopt;
}

/// Where a constant path leads in a global struct or array that sema has split into resources, or null. Going
/// straight there leaves the other elements unused, so that they need no descriptors.
const Expr* partOfSplitGlobal(const Expr* expr) {
  HLSL2X_ENSURE_STACK(partOfSplitGlobal(expr));
  if (expr->is(ExprKind::Variable))
    return expr->variable->isConst && expr->variable->isGlobal() ? expr->variable->initialiser : nullptr;
  const Expr* whole =
      expr->is(ExprKind::Member) || expr->is(ExprKind::Index) ? partOfSplitGlobal(expr->operand(0)) : nullptr;
  if (whole == nullptr || !whole->is(ExprKind::Construct) || whole->type->isNumeric()) return nullptr;
  if (expr->is(ExprKind::Member)) return whole->operand(expr->field);
  const std::optional<Constant> index = evaluate(expr->operand(1));
  return index && index->front().bits < whole->operands.size() ? whole->operand(index->front().bits) : nullptr;
}

/// Moves the statements out of a write's destination, so that passes see what it changes.
Expr* withPlainDestination(Builder& b, Expr* write) {
  Block setup;
  if (write->is(ExprKind::Assign)) write->operand(1) = b.save(setup, write->operand(1));
  write->operand(0) = b.pinPlace(setup, write->operand(0));
  return b.sequence(std::move(setup), write);
}

}  // namespace

void Importer::complete() {
  while (!pendingFunctions_.empty() || !pendingGlobals_.empty()) {
    for (const auto& [source, copy] : std::exchange(pendingFunctions_, {})) {
      called_.clear();
      cloneInto(*source, *copy);
      callees_[copy] = called_;
    }
    for (Variable* global : std::exchange(pendingGlobals_, {}))
      global->initialiser = clone(global->declared->initialiser);
  }
  // Only now, since a condition may name a constant that had no initialiser yet.
  for (Stmt* loop : std::exchange(boundedLoops_, {})) boundLoop(builder_.module, *loop);
}

std::vector<Function*> Importer::calleesFirst() const {
  std::vector<Function*> order;
  std::vector<bool> seen(builder_.module.functionCount());
  const auto add = [&](Function* function, const auto& self) -> void {
    HLSL2X_ENSURE_STACK(self(function, self));
    if (seen[function->id]) return;
    seen[function->id] = true;
    for (Function* callee : callees_.at(function)) self(callee, self);
    order.push_back(function);
  };
  for (Function* function : builder_.module.functions) add(function, add);
  return order;
}

const Type* Importer::mapType(const Type* type) {
  HLSL2X_ENSURE_STACK(Importer::mapType(type));
  if (type->isLongVector()) builder_.module.hasLongVectors = true;
  if (type->isMatrix()) return withScalar(type, machineKind(type->scalar));
  if (type->isNumeric() || type->isEnum()) return scalarOrVectorType(machineKind(type->scalar), type->columns);
  if (!type->isArray() && !type->isStruct() && !type->isObject()) return type;
  if (const Type* known = types_.lookup(type)) return known;
  if (type->isStruct()) return mapStruct(*type->record);

  Module& module = builder_.module;
  const Type* element = type->element != nullptr ? mapType(type->element) : nullptr;
  if (type->isArray()) return types_[type] = module.arrayType(element, type->length);
  if (type->is(ObjectKind::InputPatch) || type->is(ObjectKind::OutputPatch))
    return types_[type] = module.arrayType(element, type->object.parameter);
  Object object = type->object;
  if (object.spirv != nullptr) {
    auto* definition = module.arena.make<SpirvTypeDefinition>(*object.spirv);
    for (SpirvTypeDefinition::Operand& operand : definition->operands) operand.type = mapType(operand.type);
    object.spirv = definition;
  }
  return types_[type] = module.objectType(object, element);
}

const Type* Importer::mapStruct(const Struct& source) {
  Struct* copy = builder_.module.addStruct(source.name, source.range);
  types_[source.type] = copy->type;  // First, since a field may point back to it.
  copy->annotations = source.annotations;
  copy->isClass = source.isClass;
  copy->fields = source.fields;
  for (Field& field : copy->fields) {
    field.minPrecision |= hasMinPrecision(field.type);
    field.type = mapType(field.type);
    for (BitField& bits : field.bitFields) bits.type = mapType(bits.type);
  }
  return copy->type;
}

Variable* Importer::mapVariable(Variable* variable) {
  require(variable->isGlobal(), "a local is used outside its function");
  if (Variable* known = globals_.lookup(variable)) return known;
  Variable* copy = cloneVariable(*variable);
  copy->declared = variable;
  // Direct3D ignores the initialiser of a groupshared variable.
  if (variable->storage == Storage::Static || variable->storage == Storage::SpecConstant)
    pendingGlobals_.push_back(copy);
  return globals_[variable] = copy;
}

Function* Importer::mapFunction(Function* function) {
  Function*& copy = functions_[function];
  if (copy == nullptr) {
    copy = builder_.module.addFunction(function->name, mapType(function->result), function->range);
    copy->declared = function;
    pendingFunctions_.emplace_back(function, copy);
  }
  called_.push_back(copy);
  return copy;
}

// DXC drops a resource that only dead code uses, and engines leave such resources unbound.
void Importer::cloneStatement(const Stmt& stmt, Block& block) {
  if (endsInReturn(block)) {
    // A later case may use the variable.
    if (!stmt.is(StmtKind::Declare) || !isInSwitch_) return;
    Variable* unset = cloneVariable(*stmt.variable);
    unset->isConst = false;
    block.insert(block.end() - 1, builder_.declare(unset));
    return;
  }
  const llvm::SaveAndRestore inSwitch(isInSwitch_, isInSwitch_ || stmt.is(StmtKind::Switch));
  if (!stmt.is(StmtKind::If)) {
    Cloner::cloneStatement(stmt, block);
    if (stmt.unrollCount != 0) boundedLoops_.push_back(block.back());
    return;
  }
  Expr* condition = clone(stmt.expr);
  builder_.range = stmt.range;
  const std::optional<bool> known = decide(condition, stmt.expr);
  Stmt* copy = known ? builder_.statement(StmtKind::Block) : builder_.statement(StmtKind::If, condition);
  copy->body = clone(known.value_or(true) ? stmt.body : stmt.otherwise);
  if (!known) {
    copy->hint = stmt.hint;
    copy->otherwise = clone(stmt.otherwise);
  }
  if (known && llvm::none_of(copy->body, [](const Stmt* inner) { return inner->is(StmtKind::Declare); }))
    llvm::append_range(block, copy->body);
  else
    block.push_back(copy);
}

Expr* Importer::clone(const Expr* expr) {
  HLSL2X_ENSURE_STACK(Importer::clone(expr));
  if (expr != nullptr && (isLogic(expr) || expr->is(ExprKind::Conditional))) return cloneLogic(expr);
  const bool mayBeSplit = expr != nullptr && isAccess(expr) && !expr->type->isNumeric();
  const Expr* part = mayBeSplit ? partOfSplitGlobal(expr) : nullptr;
  return Cloner::clone(part != nullptr && reassemblesResources(part) ? part : expr);
}

Expr* Importer::cloneLogic(const Expr* expr) {
  HLSL2X_ENSURE_STACK(cloneLogic(expr));
  Expr* first = clone(expr->operand(0));
  const std::optional<bool> known = decide(first, expr->operand(0));
  if (expr->is(ExprKind::Conditional)) {
    if (known) return clone(expr->operand(*known ? 1 : 2));
    Expr* then = clone(expr->operand(1));
    Expr* otherwise = clone(expr->operand(2));
    return builder_.at(expr).conditional(first, then, otherwise);
  }
  const bool decisive = expr->is(BinaryOp::LogicalOr);
  if (known == decisive) return builder_.at(expr).boolean(decisive);
  Expr* second = clone(expr->operand(1));
  const std::optional<bool> other = decide(second, expr->operand(1));
  if (other && (known || (*other == decisive && !hasSideEffects(first)))) return builder_.at(expr).boolean(*other);
  return known ? second : builder_.at(expr).binary(expr->binary, first, second);
}

/// Removes what the simpler types have made pointless.
Expr* Importer::finish(Expr* copy) {
  const Type* type = copy->type;
  if (copy->is(ExprKind::Literal) && (type == floatType() || type == intType()))
    copy->value = convertScalar(copy->value, type == intType() ? ScalarKind::Int64 : ScalarKind::Double, type->scalar);
  if (copy->is(ExprKind::Zero)) return builder_.at(copy).zero(type);
  if (copy->operands.empty()) return copy;

  Expr* first = copy->operand(0);
  const bool converts = copy->is(ExprKind::Convert) || copy->is(ExprKind::Splat) || copy->is(ExprKind::Construct) ||
                        copy->is(ExprKind::Flatten) || copy->is(Intrinsic::Bitcast);
  if (converts && copy->operands.size() == 1 && first->type == type) return first;
  if (copy->is(ExprKind::Swizzle) && first->type->isScalar()) return builder_.at(copy).splat(first, type);
  if (copy->is(ExprKind::Index) && first->type->isScalar()) return withoutIndex(builder_, copy);
  if (first->is(ExprKind::Sequence) && !copy->is(ExprKind::Call) && writesOperand(copy, 0))
    return withPlainDestination(builder_.at(copy), copy);
  return copy;
}

}  // namespace hlsl2x::lower
