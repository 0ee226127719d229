#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/lower_buffer_layout.h"
#include "target/msl/passes.h"

namespace hlsl2x::msl {

void copyPackedArguments(lower::Context& context) {
  ir::Builder build(context.module);
  ir::forEachExpr(context.module, [&](ir::Expr*& call) {
    if (!call->is(ir::ExprKind::Call)) return;
    ir::Block before, after;
    for (unsigned index = 0; index < call->operands.size(); ++index) {
      ir::Expr*& argument = call->operand(index);
      if (!ir::writesOperand(call, index) || !lower::isPackedVector(argument)) continue;
      ir::Expr* place = build.at(argument).pinPlace(before, argument, false);
      ir::Variable* copy = build.local(before, ir::suggestName(place), place->type, build.clone(place));
      argument = build.use(copy);
      after.push_back(build.store(place, build.use(copy)));
    }
    if (after.empty()) return;
    ir::Expr* result = call->type->isVoid() ? nullptr : build.save(before, call);
    if (result == nullptr) before.push_back(build.run(call));
    llvm::append_range(before, after);
    call = build.sequence(std::move(before), result);
  });
}

}  // namespace hlsl2x::msl
