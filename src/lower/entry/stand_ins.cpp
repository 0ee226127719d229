#include "lower/entry/stand_ins.h"

#include <llvm/ADT/STLExtras.h>

#include "ir/fold.h"
#include "ir/queries.h"

namespace hlsl2x::lower {

using namespace ir;

const StandIn* standInFor(const EntryPoint& entry, const Expr* place) {
  const Variable* root = rootVariable(place);
  const auto found = llvm::find_if(entry.standIns, [&](const StandIn& each) { return each.variable == root; });
  return found == entry.standIns.end() ? nullptr : &*found;
}

AccessStep stepOf(const Expr* access) {
  if (access->is(ExprKind::Member)) return {access->field};
  const std::optional<int64_t> known = evaluateInteger(access->operand(1));
  return known ? AccessStep{static_cast<uint32_t>(*known)} : AccessStep{0, access->operand(1)};
}

AccessSteps with(AccessSteps steps, uint32_t index) {
  steps.push_back({index});
  return steps;
}

bool leadsThrough(const Wire& wire, llvm::ArrayRef<AccessStep> steps) {
  return wire.path.size() <= steps.size() &&
         llvm::equal(wire.path, steps.take_front(wire.path.size()),
                     [](uint32_t index, const AccessStep& step) { return !step.computed && step.index == index; });
}

Expr* follow(Builder& b, Expr* base, llvm::ArrayRef<AccessStep> steps) {
  for (const AccessStep& step : steps)
    base = step.computed ? b.index(base, b.clone(step.computed)) : b.part(base, step.index);
  return base;
}

Expr* isIndex(Builder& b, const Expr* computed, uint32_t index) {
  return b.binary(BinaryOp::Equal, b.clone(computed), b.integer(computed->type, index));
}

}  // namespace hlsl2x::lower
