#include "ir/footprint.h"

#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"

namespace hlsl2x::ir {
namespace {

constexpr unsigned kLocalGroups = 41, kGlobalGroups = 21;
constexpr uint64_t kLocals = (uint64_t{1} << kLocalGroups) - 1;
constexpr uint64_t kMemory = uint64_t{1} << 62;
constexpr uint64_t kActiveLanes = uint64_t{1} << 63;

uint64_t bitOf(const Variable& variable) {
  if (variable.isConst || variable.storage == Storage::Resource || variable.storage == Storage::Input) return 0;
  if (!variable.isGlobal()) return uint64_t{1} << variable.id % kLocalGroups;
  // Intrinsics read and write the other storages without naming them.
  return variable.storage == Storage::Static ? uint64_t{1} << (kLocalGroups + variable.id % kGlobalGroups) : kMemory;
}

uint64_t bitOfPlace(const Expr* place) {
  if (const Expr* buffer = accessedBuffer(place))
    return buffer->type->object.writable() || buffer->type->is(ObjectKind::BufferPointer) ? kMemory : 0;
  const Variable* root = rootVariable(place);
  return root != nullptr ? bitOf(*root) : 0;
}

Footprint ofIntrinsic(const Expr* use) {
  switch (infoOf(use->intrinsic).effects) {
    case Effects::Pure: return {};
    case Effects::Convergent: return {kActiveLanes, 0};
    case Effects::Writes: return {kMemory | kActiveLanes, use->is(Intrinsic::Clip) ? kActiveLanes : kMemory};
    case Effects::Reads: break;
  }
  const Type* object = use->operands.empty() ? voidType() : use->operand(0)->type;
  return {object->isResource() && !object->object.writable() ? 0 : kMemory | kActiveLanes, 0};
}

}  // namespace

Footprint Footprints::ofReading(const Expr* place) { return {bitOfPlace(place), 0}; }

Footprint Footprints::ofDiscard() { return {0, kActiveLanes}; }

Footprint Footprints::ofNode(const Expr* expr) {
  if (expr->is(ExprKind::Variable) || isAccess(expr)) return ofReading(expr);
  Footprint result;
  if (expr->is(ExprKind::Call)) result = of(*expr->function);
  if (expr->is(ExprKind::Intrinsic)) result = ofIntrinsic(expr);
  for (unsigned index = 0; index < expr->operands.size(); ++index)
    if (writesOperand(expr, index)) result.writes |= bitOfPlace(expr->operand(index));
  // A discarded lane's stores have no effect.
  if ((result.writes & kMemory) != 0) result.reads |= kActiveLanes;
  return result;
}

Footprint Footprints::of(const Expr* expr) {
  HLSL2X_ENSURE_STACK(of(expr));
  Footprint result = expr->is(ExprKind::Sequence) ? of(*expr->statements) : ofNode(expr);
  for (const Expr* operand : expr->operands) result |= of(operand);
  return result;
}

bool Footprints::writesGlobals(const Expr* expr) { return (of(expr).writes & ~kLocals) != 0; }

Footprint Footprints::of(const Block& block) {
  Footprint result;
  const auto addStatement = [&](Stmt& stmt) {
    if (stmt.is(StmtKind::Discard)) result |= ofDiscard();
  };
  forEachNode(block, addStatement, [&](Expr*& expr) { result |= ofNode(expr); });
  return result;
}

Footprint Footprints::of(const Function& function) {
  if (const auto known = functions_.find(&function); known != functions_.end()) return known->second;
  functions_[&function] = {};  // Code that no entry point reaches may be recursive.
  return remember(function, of(function.body));
}

Footprint Footprints::remember(const Function& function, Footprint body) {
  // A function without a body is an inline SPIR-V instruction, which may do anything.
  if (function.body.empty() && !function.defined) body = {kMemory | kActiveLanes, kMemory};
  return functions_[&function] = {body.reads & ~kLocals, body.writes & ~kLocals};
}

std::vector<Variable*> staticsThatMustRun(const Module& unit) {
  std::vector<Variable*> statics;
  Footprints footprints;
  for (Variable* global : unit.globals) {
    const bool isConstant = global->value && !global->value->empty();
    if (global->storage != Storage::Static || global->initialiser == nullptr || isConstant) continue;
    if (hasSideEffects(global->initialiser) && footprints.writesGlobals(global->initialiser)) statics.push_back(global);
  }
  return statics;
}

}  // namespace hlsl2x::ir
