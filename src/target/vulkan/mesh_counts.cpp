#include "target/vulkan/mesh_counts.h"

#include <algorithm>
#include <array>

#include <llvm/ADT/STLExtras.h>

#include "ir/fold.h"
#include "target/vulkan/messages.h"

namespace hlsl2x::vulkan {

void checkMeshOutputCounts(lower::Context& context, const ir::Expr& use) {
  std::array<int64_t, 2> room = {};
  for (const ir::EntryPoint* entry : context.module.entryPoints)
    room = {std::max<int64_t>(room[0], entry->maxVertices), std::max<int64_t>(room[1], entry->maxPrimitives)};
  for (const auto& [count, most] : llvm::zip(use.operands, room))
    if (const int64_t known = ir::evaluateInteger(count).value_or(0); known > std::max<int64_t>(most, 1))
      context.diagnostics.report(count->range, TooManyMeshOutputs, known, most);
}

}  // namespace hlsl2x::vulkan
