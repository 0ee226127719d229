#include <algorithm>

#include <llvm/ADT/SetVector.h>

#include "ir/queries.h"
#include "ir/walk.h"
#include "link/bindings.h"
#include "link/layout.h"

namespace hlsl2x::link {

using ir::ObjectKind;

char registerClassOf(const ir::Type* type) {
  const ir::Object& object = type->withoutArrays()->object;
  if (object.kind == ObjectKind::Sampler || object.kind == ObjectKind::ComparisonSampler) return 's';
  if (object.kind == ObjectKind::ConstantBuffer) return 'b';
  return object.writable() ? 'u' : 't';
}

uint32_t descriptorCount(const ir::Type* type) {
  uint64_t count = 1;
  for (; type->isArray(); type = type->element) count = std::min<uint64_t>(count * type->length, UINT32_MAX);
  return static_cast<uint32_t>(count);
}

bool hasTypedContents(const ir::Type* type) {
  type = type->withoutArrays();
  return type->is(ObjectKind::ConstantBuffer) || type->is(ObjectKind::TextureBuffer) ||
         type->is(ObjectKind::StructuredBuffer);
}

std::vector<ir::Variable*> buffersWithCounters(ir::Module& module) {
  if (!module.hasIntrinsic(ir::Family::Counter)) return {};
  llvm::SetVector<ir::Variable*, std::vector<ir::Variable*>> buffers;
  for (const ir::Function* function : llvm::reverse(module.functions))
    ir::forEachExpr(function->body, [&](ir::Expr*& expr) {
      if (expr->is(ir::Intrinsic::IncrementCounter) || expr->is(ir::Intrinsic::DecrementCounter))
        buffers.insert(ir::rootVariable(expr->operand(0)));
    });
  return buffers.takeVector();
}

}  // namespace hlsl2x::link
