#include "target/glsl/usage.h"

#include <llvm/ADT/STLExtras.h>

#include "ir/queries.h"
#include "ir/walk.h"

namespace hlsl2x::glsl {
namespace {

using ir::Expr;
using ir::ExprKind;
using ir::Intrinsic;

void noteIntrinsic(const Expr& use, Usage& usage) {
  const auto resource = [&]() -> VariableUsage& { return usage.variables[ir::rootVariable(use.operand(0))->id]; };
  if (use.is(Intrinsic::TexelStore))
    resource().written = true;
  else if (ir::takesTexOperands(use.intrinsic))
    (use.given(ir::Tex::Compare) ? resource().compared : resource().read) = true;
  else if (use.is(Intrinsic::IncrementCounter) || use.is(Intrinsic::DecrementCounter))
    resource().counted = true;
  else if (use.is(Intrinsic::ExecutionMode) || use.is(Intrinsic::ExecutionModeId))
    usage.executionModes.push_back(&use);
  else if (use.is(Intrinsic::Barrier))
    usage.hasDeviceBarrier |= (use.operand(0)->value.bits & ir::kUavMemory) != 0;
}

void note(const Expr& expr, Usage& usage) {
  if (expr.is(ExprKind::Variable)) {
    usage.variables[expr.variable->id].used = true;
  } else if (expr.is(ExprKind::Intrinsic)) {
    noteIntrinsic(expr, usage);
  } else if (expr.is(ExprKind::Texel)) {
    VariableUsage& texture = usage.variables[ir::rootVariable(&expr)->id];
    texture.read = texture.written = texture.atomics = true;
  } else if (expr.is(ExprKind::Index) && expr.operand(0)->type->is(ir::ObjectKind::ByteAddressBuffer)) {
    usage.variables[ir::rootVariable(&expr)->id].wordKinds |= 1u << static_cast<unsigned>(expr.type->scalar);
  }
}

}  // namespace

Usage findUsage(ir::Module& module, const ir::EntryPoint& entry) {
  Usage usage;
  usage.variables.resize(module.variableCount());
  if (module.entryPoints.size() == 1)
    llvm::append_range(usage.functions, module.functions);
  else
    llvm::append_range(usage.functions, ir::reachableFunctions(ir::rootsOf(entry)));

  const auto visit = [&](Expr*& expr) { note(*expr, usage); };
  for (const ir::Function* function : usage.functions) ir::forEachExpr(function->body, visit);
  // An initialiser names only earlier globals.
  for (ir::Variable* global : llvm::reverse(module.globals))
    if (global->initialiser && usage.of(*global).used) ir::forEachExpr(global->initialiser, visit);
  return usage;
}

}  // namespace hlsl2x::glsl
