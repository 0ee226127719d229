#include <algorithm>
#include <vector>

#include <llvm/ADT/STLExtras.h>

#include "ir/walk.h"
#include "lower/analysis/precise.h"
#include "support/platform/stack.h"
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

constexpr DiagnosticKind PastWebGlLimit{
    .level = Level::Warning,
    .name = "webgl-limit",
    .text = "browsers refuse {0} in WebGL 2; for OpenGL ES itself, pass -Wno-webgl-limit",
    .failsByDefault = true};

/// The limits of ANGLE, which every browser compiles WebGL's shaders with.
class WebGlLimits {
 public:
  explicit WebGlLimits(lower::Context& context) : context_(context), callDepths_(context.module.functionCount()) {}

  void check() {
    for (const ir::Variable* global : context_.module.globals)
      if (global->storage == ir::Storage::Static) checkSize(*global);
    for (const ir::Function* function : context_.module.functions) {
      deepestCallee_ = 0;
      ir::forEachRootExpr(function->body, [&](ir::Expr*& root, bool) {
        if (depthOf(root) > kDeepest) report(root->range, "an expression more than 256 operations deep");
      });
      ir::forEachOuterStmt(function->body, [&](ir::Stmt& stmt) {
        if (stmt.variable != nullptr) checkSize(*stmt.variable);
      });
      callDepths_[function->id] = deepestCallee_ + 1;
      if (deepestCallee_ == kDeepest) report(function->range, "calls more than 256 deep");
      if (function->parameters.size() > kMostParameters) report(function->range, "more than 255 parameters");
    }
  }

 private:
  static constexpr unsigned kDeepest = 256, kMostParameters = 255, kMostScalars = 16384;

  void report(SourceRange range, const char* what) { context_.diagnostics.report(range, PastWebGlLimit, what); }

  void checkSize(const ir::Variable& variable) {
    if (!variable.type->isNumeric() && ir::leafCount(variable.type) > kMostScalars)
      report(variable.range, "a variable of more than 64 KB");
  }

  unsigned depthOf(const ir::Expr* expr) {
    HLSL2X_ENSURE_STACK(depthOf(expr));
    if (expr->is(ir::ExprKind::Call)) deepestCallee_ = std::max(deepestCallee_, callDepths_[expr->function->id]);
    unsigned deepest = 0;
    for (const ir::Expr* operand : expr->operands) deepest = std::max(deepest, depthOf(operand));
    return deepest + 1;
  }

  lower::Context& context_;
  std::vector<unsigned> callDepths_;  ///< By id.
  unsigned deepestCallee_ = 0;        ///< Of the current function.
};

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
  if (dialect.isEs() && dialect.version == 300) WebGlLimits(context).check();
  if (entry.stage == Stage::Pixel && entry.waveOpsIncludeHelperLanes &&
      context.module.hasIntrinsic(ir::Family::WaveVote | ir::Family::WaveValue | ir::Family::WavePartition))
    context.diagnostics.report(entry.function->range, Inexpressible, "[WaveOpsIncludeHelperLanes]", dialect);
  if (entry.stage == Stage::Domain && entry.outputPrimitive == ir::Primitive::None)
    context.diagnostics.report(entry.function->range, TessellatorUnknown, entry.name)
        .note(entry.function->range, DescribeTessellator);
}

}  // namespace hlsl2x::glsl
