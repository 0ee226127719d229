#include "target/wgsl/passes.h"
#include "target/wgsl/uniformity.h"

namespace hlsl2x::wgsl {
namespace {

using namespace ir;

/// The printer reads `Program::agreed` with workgroupUniformLoad, which has a barrier on each side.
Function* addBroadcast(Builder& b, Program& program) {
  Module& module = program.module;
  program.agreed = module.addVariable("hlsl_agreed", uintType(), Storage::Groupshared, b.range);
  program.agreed->generated = true;
  Function* function = module.addFunction("hlsl_uniform", uintType(), b.range);
  function->defined = true;
  Variable* value = b.addParameter(function, "value", uintType());
  Expr* isFirst = b.binary(BinaryOp::Equal, b.use(program.mirrorOf("local_invocation_index")), b.u32(0));
  function->body = {b.branch(isFirst, {b.store(b.use(program.agreed), b.use(value))}),
                    b.statement(StmtKind::Return, b.use(program.agreed))};
  // Callees come first.
  std::ranges::rotate(module.functions, module.functions.end() - 1);
  return function;
}

}  // namespace

void makeBarriersUniform(lower::Context& context, Program& program) {
  if (!context.module.hasIntrinsic(Intrinsic::Barrier) || program.entry.stage != Stage::Compute) return;
  const llvm::SetVector<Expr**> conditions = findDoubtedConditions(program);
  if (conditions.empty()) return;
  Builder b(context.module, (*conditions.front())->range);
  Function* broadcast = addBroadcast(b, program);
  for (Expr** condition : conditions) {
    const Type* type = (*condition)->type;
    *condition = b.at(*condition).convert(b.call(broadcast, b.convert(*condition, uintType())), type);
  }
}

}  // namespace hlsl2x::wgsl
