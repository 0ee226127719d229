#include "target/dxil/fold_before_expansion.h"

#include <cmath>

#include "ir/builder.h"
#include "ir/fold.h"
#include "ir/walk.h"

namespace hlsl2x::dxil {

using ir::Intrinsic;

void foldBeforeExpansion(lower::Context& context) {
  ir::Module& module = context.module;
  // Before HLSL 2017, a constant half rounds away from zero.
  const bool roundsAway = context.options.language.version <= kHlsl2016 && module.hasIntrinsic(Intrinsic::Round);
  if (!roundsAway && !module.hasIntrinsic(Intrinsic::Atan2) && !module.hasIntrinsic(Intrinsic::Log10)) return;
  ir::Builder build(module);
  ir::forEachExpr(module, [&](ir::Expr*& use) {
    const bool rounds = roundsAway && use->is(Intrinsic::Round);
    if (!rounds && !use->is(Intrinsic::Atan2) && !use->is(Intrinsic::Log10)) return;
    std::optional<ir::Constant> known = ir::evaluate(rounds ? use->operand(0) : use);
    if (!known) return;
    for (ir::Scalar& component : *known)
      component = rounds ? ir::Scalar::ofFloat(std::round(component.asFloat())) : component;
    use = build.at(use).constant(use->type, *known);
  });
}

}  // namespace hlsl2x::dxil
