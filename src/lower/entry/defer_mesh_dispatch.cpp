#include "lower/entry/defer_mesh_dispatch.h"

#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/walk.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

bool endsWithDispatch(const Block& block) {
  HLSL2X_ENSURE_STACK(endsWithDispatch(block));
  if (block.empty() || !block.back()->is(StmtKind::Expr)) return false;
  const Expr* last = block.back()->expr;
  return last->is(Intrinsic::DispatchMesh) || (last->is(ExprKind::Call) && endsWithDispatch(last->function->body));
}

void storeCounts(Builder& b, Block& block, Variable* groups) {
  for (auto at = block.begin(); at != block.end(); ++at) {
    Expr* call = (*at)->is(StmtKind::Expr) ? (*at)->expr : nullptr;
    if (!call || !call->is(Intrinsic::DispatchMesh)) continue;
    (*at)->expr = b.at(call).intrinsic(Intrinsic::Barrier, voidType(),
                                       {b.u32(kGroupSharedMemory), b.u32(kGroupSync | kGroupScope)});
    at = block.insert(at, b.store(b.use(groups), b.construct(groups->type, call->operands.drop_back())));
  }
}

void dispatchAtEnd(Builder& b, const EntryPoint& entry, Variable* groups) {
  b.range = entry.function->range;
  const auto payload = llvm::find_if(
      entry.interface, [](const Variable* variable) { return variable->storage == Storage::TaskPayload; });
  const auto count = [&](unsigned axis) { return b.part(b.use(groups), axis); };
  entry.function->body.push_back(b.run(
      b.intrinsic(Intrinsic::DispatchMesh, voidType(),
                  {count(0), count(1), count(2), payload == entry.interface.end() ? b.absent() : b.use(*payload)})));
}

}  // namespace

void deferMeshDispatch(Context& context, bool keepLast) {
  Module& module = context.module;
  const auto entries = llvm::make_filter_range(
      module.entryPoints, [](const EntryPoint* entry) { return entry->stage == Stage::Amplification; });
  // Entry points may share the function that has the call, so all keep it or none.
  if (llvm::all_of(entries,
                   [&](const EntryPoint* entry) { return keepLast && endsWithDispatch(entry->function->body); }))
    return;

  Builder b(module, (*entries.begin())->function->range);
  Variable* groups = module.addVariable("meshGroups", vectorType(ScalarKind::UInt, 3), Storage::Static, b.range);
  groups->generated = true;
  groups->initialiser = b.zero(groups->type);
  for (Function* function : module.functions)
    forEachBlock(function->body, [&](Block& block) { storeCounts(b, block, groups); });
  for (const EntryPoint* entry : entries) dispatchAtEnd(b, *entry, groups);
}

}  // namespace hlsl2x::lower
