#include <llvm/ADT/STLExtras.h>

#include "ir/walk.h"
#include "lower/analysis/precise.h"
#include "target/glsl/passes.h"

namespace hlsl2x::glsl {
namespace {

constexpr DiagnosticKind PreciseLost{
    .level = Level::Warning,
    .name = "precise-lost",
    .text = "a precise value depends on this operation, but {0} has no 'precise' and may fuse or reorder it",
    .failsByDefault = true};
HLSL2X_NOTE(AllowImprecise, "a precise SV_Position is kept, as 'invariant'; pass -Wno-precise-lost to drop the others");
constexpr DiagnosticKind TessellatorUnknown{
    .level = Level::Warning,
    .name = "tessellator-unknown",
    .text = "OpenGL takes the partitioning and the winding from the domain shader, and nothing gives those of '{0}'",
    .failsByDefault = true};
HLSL2X_NOTE(DescribeTessellator,
            "repeat the hull shader's [partitioning] and [outputtopology] here, or pass -Wno-tessellator-unknown for "
            "equal spacing and counter-clockwise");

void checkPrecise(lower::Context& context, const Dialect& dialect, const ir::EntryPoint& entry) {
  const auto isInvariant = [](const ir::Variable* variable) {
    return variable->varying && variable->varying->systemValue == ir::SystemValue::Position &&
           variable->annotations->precise;
  };
  if (llvm::any_of(entry.interface, isInvariant)) return;
  const llvm::DenseSet<const ir::Expr*> precise = lower::findPreciseExprs(context.module);
  if (precise.empty()) return;
  const ir::Expr* first = nullptr;
  ir::forEachExpr(context.module, [&](ir::Expr*& expr) {
    if (first == nullptr && isFloatOperation(expr) && precise.contains(expr)) first = expr;
  });
  if (first != nullptr)
    context.diagnostics.report(first->range, PreciseLost, dialect).note(first->range, AllowImprecise);
}

}  // namespace

void checkMeaning(lower::Context& context, const Dialect& dialect) {
  if (dialect.isVulkan()) return;
  const ir::EntryPoint& entry = *context.module.entryPoints.front();
  if (!dialect.allows(Feature::Precise)) checkPrecise(context, dialect, entry);
  if (entry.stage == Stage::Domain && entry.outputPrimitive == ir::Primitive::None)
    context.diagnostics.report(entry.function->range, TessellatorUnknown, entry.name)
        .note(entry.function->range, DescribeTessellator);
}

}  // namespace hlsl2x::glsl
