#include "lower/entry/wrap_payloads.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "link/entry_signature.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

class PayloadWrapper {
 public:
  explicit PayloadWrapper(Module& module) : module_(module), b_(module) {}

  void run(EntryPoint& entry) {
    const std::vector<Function*> functions = reachableFunctions(entry.function);
    for (Function* function : functions) {
      if (wrapped_.insert(function).second) forEachExpr(function->body, [&](Expr*& expr) { wrap(expr); });
      forEachExpr(function->body, [&](Expr*& expr) {
        if (expr->is(ExprKind::Variable) && isPayload(expr->variable->storage) &&
            !llvm::is_contained(entry.interface, expr->variable))
          entry.interface.push_back(expr->variable);
      });
    }
    if (entry.stage == Stage::AnyHit) passPayloadByReference(entry, functions);
  }

 private:
  void wrap(Expr*& expr) {
    if (expr->is(Intrinsic::TraceRay) || expr->is(Intrinsic::HitObjectTraceRay) || expr->is(Intrinsic::HitObjectInvoke))
      copyThrough(expr, Storage::RayPayload, "rayPayload", true);
    if (expr->is(Intrinsic::HitObjectAttributes) || (expr->is(Intrinsic::HitObjectFromQuery) && expr->given(3U)))
      copyThrough(expr, Storage::HitObjectAttribute, "hitObjectAttributes", expr->is(Intrinsic::HitObjectAttributes));
    if (expr->is(Intrinsic::CallShader)) copyThrough(expr, Storage::CallableData, "callableData", true);
    if (expr->is(Intrinsic::ReportHit)) copyThrough(expr, Storage::HitAttribute, "hitAttributes", false);
    if (!expr->is(Intrinsic::DispatchMesh)) return;
    const Expr* payload = expr->operands.back();
    if (payload->is(ExprKind::Variable) && payload->variable->storage == Storage::Groupshared)
      payload->variable->storage = Storage::TaskPayload;
    else if (!payload->is(ExprKind::Variable) || payload->variable->storage != Storage::TaskPayload)
      copyThrough(expr, Storage::TaskPayload, "taskPayload", false);
  }

  void copyThrough(Expr*& call, Storage storage, llvm::StringRef name, bool copiesBack) {
    Expr*& argument = call->operands.back();
    Variable*& variable = variables_[{argument->type, static_cast<unsigned>(storage)}];
    if (!variable) {
      variable = module_.addVariable(name, argument->type, storage, argument->range);
      variable->generated = true;
    }
    b_.at(call);
    Block block;
    if (hasSideEffects(argument) || llvm::any_of(call->operands.drop_back(), hasSideEffects))
      for (Expr*& operand : call->operands.drop_back()) operand = b_.save(block, operand);
    // DispatchMesh waits for the group's writes, so a copy must too.
    if (storage == Storage::TaskPayload && addressSpaceOf(argument) != AddressSpace::Thread)
      block.push_back(b_.run(b_.intrinsic(Intrinsic::Barrier, voidType(),
                                          {b_.u32(kGroupSharedMemory), b_.u32(kGroupSync | kGroupScope)})));
    Expr* source = copiesBack ? b_.pinPlace(block, argument) : argument;
    if (!call->is(Intrinsic::HitObjectAttributes)) block.push_back(b_.store(b_.use(variable), source));
    argument = b_.use(variable);
    if (!copiesBack) {
      call = b_.sequence(std::move(block), call);
      return;
    }
    block.push_back(b_.run(call));
    block.push_back(b_.store(b_.clone(source), b_.use(variable)));
    call = b_.sequence(std::move(block), nullptr);
  }

  /// IgnoreHit and AcceptHitAndEndSearch never return, so a copy of the payload would not be written back.
  static void passPayloadByReference(const EntryPoint& entry, llvm::ArrayRef<Function*> calleesFirst) {
    const Type* payload = entry.function->parameters[0]->type;
    llvm::DenseSet<const Function*> ending;
    for (Function* function : calleesFirst) {
      forEachExpr(function->body, [&](Expr*& expr) {
        if (expr->is(Intrinsic::IgnoreHit) || expr->is(Intrinsic::AcceptHitAndEndSearch) ||
            (expr->is(ExprKind::Call) && ending.contains(expr->function)))
          ending.insert(function);
      });
      for (Variable* parameter : function->parameters)
        if (ending.contains(function) && parameter->type == payload && parameter->direction == Direction::InOut)
          parameter->direction = Direction::Reference;
    }
  }

  Module& module_;
  Builder b_;
  llvm::DenseSet<const Function*> wrapped_;
  llvm::DenseMap<std::pair<const Type*, unsigned>, Variable*> variables_;
};

}  // namespace

void wrapPayloads(Context& context) {
  PayloadWrapper wrapper(context.module);
  for (EntryPoint* entry : context.module.entryPoints)
    if (isRayStage(entry->stage) || isOneOf(entry->stage, Stage::Amplification, Stage::Library)) wrapper.run(*entry);
}

}  // namespace hlsl2x::lower
