#include "lower/bounds/check_bounds.h"
#include "target/msl/passes.h"

namespace hlsl2x::msl {

void guardBuffers(lower::Context& context, Program& program) {
  if (program.checkedBuffers.empty()) return;
  const auto isChecked = [&](const ir::Variable& buffer) { return program.checkedBuffers.contains(&buffer); };
  lower::checkBounds(context, {.constants = false,
                               .textures = false,
                               .imageReads = false,
                               .imageWrites = false,
                               .levelSizes = false,
                               .testsElements = isChecked});
}

}  // namespace hlsl2x::msl
